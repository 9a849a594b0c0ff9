//! Finds the one property that a path, which may leave parts out, means for an item.

use serde_json::Value;

use super::path::{Locator, Step, fold, path_text, same};
use super::prefabs::Object;
use super::tree;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::data::items::Item;

/// The most candidates that a message lists.
const MOST_LISTED: usize = 20;

/// Every object from `root` down, with the names that lead to it.
fn objects<'a>(root: &'a Object, trail: &mut Vec<&'a str>, each: &mut dyn FnMut(&[&'a str], &'a Object)) {
    each(trail, root);
    for (name, child) in &root.children {
        trail.push(name);
        objects(child, trail, each);
        trail.pop();
    }
}

/// Whether `wanted` ends with the last of `names` and has its others among those before, in order.
fn leads_to<'a>(wanted: &[String], mut names: impl DoubleEndedIterator<Item = &'a str>) -> bool {
    let mut wanted = wanted.iter().rev();
    wanted.next().is_none_or(|last| names.next_back().is_some_and(|name| same(last, name)))
        && wanted.all(|outer| names.by_ref().rev().any(|name| same(outer, name)))
}

impl Item {
    /// The whole path of the property at `steps`, within the object and component that `within` names.
    pub(in crate::data::items) fn locate(
        &self,
        within: &Locator,
        steps: &[Step],
    ) -> Result<Option<Locator>, Diagnostic> {
        let mut found = self.candidates(within, steps);
        if found.len() < 2 {
            return Ok(found.pop());
        }
        let root = self.prefab.as_ref().map(|prefab| &prefab.name);
        let spelled = |spot: &Locator| match root.filter(|_| spot.objects.is_empty() && spot.component.is_some()) {
            Some(root) => format!("{root} / {spot}"),
            None => spot.to_string(),
        };
        let path = Locator { steps: steps.to_vec(), ..within.clone() };
        Err(ambiguous(&path.to_string(), found.iter().map(spelled)))
    }

    pub(super) fn candidates(&self, within: &Locator, steps: &[Step]) -> Vec<Locator> {
        let mut found = Vec::new();
        if within.objects.is_empty() && within.component.is_none() {
            let own = |steps| Locator { steps, ..Locator::default() };
            let trees = [&self.properties, &self.dataset.shape];
            if let Some(whole) = trees.iter().find_map(|tree| tree::spell(tree, steps)) {
                return vec![own(whole)];
            }
            found.extend(trees.iter().flat_map(|tree| tree::search(tree, steps)).map(own));
            found.sort_by_cached_key(|spot| fold(&path_text(&spot.steps)));
            found.dedup_by_key(|spot| fold(&path_text(&spot.steps)));
        }
        self.each_object(&within.objects, &mut |trail, object| {
            let is_wanted = |name: &str| within.component.as_ref().is_none_or(|wanted| same(wanted, name));
            for (name, properties) in object.components.iter().filter(|(name, _)| is_wanted(name)) {
                found.extend(tree::search(properties, steps).into_iter().map(|steps| Locator {
                    objects: trail.iter().map(|&name| name.to_owned()).collect(),
                    component: Some(name.clone()),
                    steps,
                }));
            }
        });
        found
    }

    /// The objects of its prefab that `wanted` can mean, which is all of them if it is empty. The outermost has the
    /// prefab's name.
    pub(super) fn each_object(&self, wanted: &[String], each: &mut dyn FnMut(&[&str], &Object)) {
        let Some(prefab) = &self.prefab else { return };
        objects(&prefab.root, &mut Vec::new(), &mut |trail, object| {
            if leads_to(wanted, std::iter::once(prefab.name.as_str()).chain(trail.iter().copied())) {
                each(trail, object);
            }
        });
    }

    /// The value at a whole path. A property whose cell is blank has none.
    pub(in crate::data::items) fn at(&self, spot: &Locator) -> Option<&Value> {
        let Some(component) = &spot.component else { return tree::get(&self.properties, &spot.steps) };
        let object =
            spot.objects.iter().try_fold(&self.prefab.as_ref()?.root, |object, name| object.children.get(name))?;
        tree::get(object.components.get(component)?, &spot.steps)
    }

    /// The error for a path that leads nowhere.
    pub(super) fn no_such_property(&self, path: &Locator) -> Diagnostic {
        let mut known = Vec::new();
        let mut list = |within: Locator, properties| {
            tree::visit(properties, &mut |steps, value| {
                if !value.is_object() && !matches!(steps.last(), Some(Step::Index(_))) {
                    known.push(Locator { steps: steps.to_vec(), ..within.clone() }.to_string());
                }
            });
        };
        list(Locator::default(), &self.dataset.shape);
        if let Some(prefab) = &self.prefab {
            objects(&prefab.root, &mut Vec::new(), &mut |trail, object| {
                for (name, properties) in &object.components {
                    let objects = trail.iter().map(|&name| name.to_owned()).collect();
                    list(Locator { objects, component: Some(name.clone()), steps: Vec::new() }, properties);
                }
            });
        }
        Diagnostic::new(
            Code::TargetUnknown,
            format!("{} has no property {}.", quoted(&self.name), quoted(&path.to_string())),
        )
        .hint("A table sets what a $ column, a field or a prefab provides.")
        .suggest(&path.to_string(), known)
    }
}

/// Candidates are listed whole, since their ends are what tells them apart.
pub fn ambiguous(typed: &str, candidates: impl ExactSizeIterator<Item = String>) -> Diagnostic {
    let more = if candidates.len() > MOST_LISTED { ", …" } else { "" };
    let listed: Vec<String> = candidates.take(MOST_LISTED).map(|candidate| format!("\"{candidate}\"")).collect();
    Diagnostic::new(Code::TargetAmbiguous, format!("{} could be any of {}{more}.", quoted(typed), listed.join(", ")))
        .hint("Write the one that is meant in full.")
}
