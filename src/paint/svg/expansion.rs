//! What a drawing grows to once it is parsed, counted before the parser sees it.
//!
//! The parser copies what a clone shows, a marker for each corner of a path, and a mask, clip, filter or paint for each
//! shape that uses it. Each copy may hold more of the same, so a small file can fill any memory. This follows the same
//! links without copying anything, and gives up as soon as the count is too high.

use std::collections::HashMap;
use std::ops::AddAssign;

use roxmltree::{Document, Node};

use super::outline::{Element, Outline, Property, Value};

/// Of all copies together. The parser needs a few seconds for this much.
const MOST_COPIED_BYTES: f64 = (512 << 20) as f64;
/// Patterns are shared, but the parser still walks through one for each shape that it fills.
const MOST_VISITS: f64 = 4e6;
/// Each copy of an element is tried against each style rule.
const MOST_STYLE_STEPS: f64 = 3e8;
/// The parser looks for each paint, clip, mask and filter in a list of all that it has met.
const MOST_SEARCH_STEPS: f64 = 2e10;
/// Of groups and links together. The parser recurses once for each.
const DEEPEST: usize = 1000;

pub const TOO_MANY_COPIES: &str = "its clones, markers, patterns and masks add up to too many shapes";
pub const TOO_MANY_STYLES: &str = "its style sheet is too intricate";

#[derive(Clone, Copy, Debug, Default)]
pub struct Expansion {
    /// About how much memory the parsed drawing and its scene take.
    pub bytes: f64,
    /// The part of that which is not written out in the file.
    pub copied_bytes: f64,
    pub letters: f64,
    visits: f64,
    style_steps: f64,
    links_visited: f64,
    links_copied: f64,
}

impl Expansion {
    /// The count, or why it is too high.
    pub fn of<'a>(xml: &'a Document<'a>, outline: &'a Outline<'a>) -> Result<Self, &'static str> {
        let mut walk = Walk {
            outline,
            count: Self::default(),
            entered: Vec::new(),
            cloning: Vec::new(),
            seen: HashMap::new(),
            revisits: HashMap::new(),
            rings: 0,
        };
        let start = Visit { times: 1.0, role: Role::Original, depth: 0, inherited: Inherited::default() };
        walk.element(xml.root_element(), start)?;
        Ok(walk.count)
    }

    /// Something that the parser holds again for each use, such as an image.
    pub fn copy_of(bytes: f64) -> Self {
        Self { bytes, copied_bytes: bytes, ..Self::default() }
    }

    pub fn allow(&self) -> Result<(), &'static str> {
        if self.copied_bytes > MOST_COPIED_BYTES || self.visits > MOST_VISITS {
            Err(TOO_MANY_COPIES)
        } else if self.style_steps > MOST_STYLE_STEPS {
            Err(TOO_MANY_STYLES)
        } else if self.links_visited * self.links_copied > MOST_SEARCH_STEPS {
            Err("too many of its shapes have a gradient, clip, mask or filter")
        } else {
            Ok(())
        }
    }
}

impl AddAssign for Expansion {
    fn add_assign(&mut self, more: Self) {
        self.bytes += more.bytes;
        self.copied_bytes += more.copied_bytes;
        self.letters += more.letters;
        self.visits += more.visits;
        self.style_steps += more.style_steps;
        self.links_visited += more.links_visited;
        self.links_copied += more.links_copied;
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Original,
    Clone,
    /// Of a marker, mask, clip, filter or paint, whose styles have been matched already.
    Copy,
    /// Inside a pattern that has been copied before.
    Shared,
}

#[derive(Clone, Copy)]
struct Visit<'a> {
    times: f64,
    role: Role,
    depth: usize,
    inherited: Inherited<'a>,
}

/// The id that each [`Property`] names.
#[derive(Clone, Copy, Default)]
struct Inherited<'a> {
    ids: [Option<&'a str>; Property::ALL.len()],
    /// The fill and stroke of the clone or the marked shape that this is part of.
    context: [Option<&'a str>; 2],
}

impl<'a> Inherited<'a> {
    fn within(mut self, element: &'a Element) -> Self {
        for property in Property::ALL {
            let id = &mut self.ids[property as usize];
            match element.value(property) {
                None if property.is_inherited() => {}
                Some(Value::Inherit) => {}
                None | Some(Value::Plain) => *id = None,
                Some(Value::Link(link)) => *id = Some(link),
                Some(Value::ContextFill) => *id = self.context[0],
                Some(Value::ContextStroke) => *id = self.context[1],
            }
        }
        self
    }

    fn as_context(self) -> Self {
        Self { context: [Property::Fill, Property::Stroke].map(|paint| self.ids[paint as usize]), ..self }
    }
}

struct Walk<'a> {
    outline: &'a Outline<'a>,
    count: Expansion,
    /// The links being followed. The parser leaves out one that leads back into itself.
    entered: Vec<Node<'a, 'a>>,
    /// What is being cloned since the last of those. A shape may well be cloned again inside its own marker.
    cloning: Vec<Node<'a, 'a>>,
    /// Whether each pattern that has been met can be shared.
    seen: HashMap<roxmltree::NodeId, bool>,
    /// The visits and the links of one more use of each that is shared.
    revisits: HashMap<roxmltree::NodeId, (f64, f64)>,
    /// How many links have led back into themselves.
    rings: u64,
}

impl<'a> Walk<'a> {
    fn element(&mut self, node: Node<'a, 'a>, mut visit: Visit<'a>) -> Result<(), &'static str> {
        let Some(element) = self.outline.element(node) else { return Ok(()) };
        visit.depth += 1;
        if visit.depth > DEEPEST {
            return Err("its groups, clones and masks lie too deep inside each other");
        }
        visit.inherited = visit.inherited.within(element);
        self.add(element, visit)?;

        for property in Property::ALL {
            if let Some(ids) = visit.inherited.ids[property as usize] {
                let times = visit.times * element.uses(property);
                for target in ids.split(' ').flat_map(|id| self.outline.with_id(id)) {
                    self.link(*target, property, Visit { times, ..visit })?;
                }
            }
        }
        for &target in element.href.iter().flat_map(|id| self.outline.named_by(node, id)) {
            let role = if visit.role == Role::Original { Role::Clone } else { visit.role };
            if node.has_tag_name("use") {
                self.clone_of(target, Visit { role, inherited: visit.inherited.as_context(), ..visit })?;
            } else {
                let inherited = self.above(target)?;
                self.enter(target, Visit { role, inherited, ..visit })?;
            }
        }
        node.children().try_for_each(|child| self.element(child, visit))
    }

    fn add(&mut self, element: &Element, Visit { times, role, .. }: Visit<'_>) -> Result<(), &'static str> {
        let count = &mut self.count;
        count.visits += times * element.visits;
        if role != Role::Shared {
            count.bytes += times * element.bytes;
            count.letters += times * element.letters;
        }
        if matches!(role, Role::Clone | Role::Copy) {
            count.copied_bytes += times * element.bytes;
        }
        if matches!(role, Role::Original | Role::Clone) {
            count.style_steps += element.style_steps;
        }
        count.allow()
    }

    fn link(&mut self, target: Node<'a, 'a>, property: Property, visit: Visit<'a>) -> Result<(), &'static str> {
        self.count.visits += 1.0;
        if visit.times == 0.0 || !property.can_name(target.tag_name().name()) {
            return self.count.allow();
        }
        let is_in_context = visit.inherited.context.contains(&visit.inherited.ids[property as usize]);
        let is_shared = visit.role == Role::Shared || (self.is_shared(target) && !is_in_context);
        self.count.links_visited += visit.times;
        if !is_shared {
            self.count.links_copied += if property.is_marker() { 1.0 } else { visit.times };
        }
        let context = if property.is_marker() { visit.inherited.as_context() } else { visit.inherited }.context;
        let inherited = Inherited { context, ..self.above(target)? };
        match is_shared {
            true if context == [None; 2] => self.revisit(target, Visit { role: Role::Shared, inherited, ..visit }),
            true => self.enter(target, Visit { role: Role::Shared, inherited, ..visit }),
            false => self.enter(target, Visit { role: Role::Copy, inherited, ..visit }),
        }
    }

    /// What is shared costs the same each time, unless a link in it was left out.
    fn revisit(&mut self, target: Node<'a, 'a>, visit: Visit<'a>) -> Result<(), &'static str> {
        if let Some((visits, links)) = self.revisits.get(&target.id()) {
            self.count.visits += visit.times * visits;
            self.count.links_visited += visit.times * links;
            return self.count.allow();
        }
        let before = self.count;
        let rings = self.rings;
        self.enter(target, visit)?;
        if self.rings == rings {
            let visits = (self.count.visits - before.visits) / visit.times;
            let links = (self.count.links_visited - before.links_visited) / visit.times;
            self.revisits.insert(target.id(), (visits, links));
        }
        Ok(())
    }

    fn enter(&mut self, target: Node<'a, 'a>, visit: Visit<'a>) -> Result<(), &'static str> {
        if self.entered.contains(&target) {
            self.rings += 1;
            return Ok(());
        }
        let outer_clones = std::mem::take(&mut self.cloning);
        self.entered.push(target);
        self.element(target, visit)?;
        self.entered.pop();
        self.cloning = outer_clones;
        Ok(())
    }

    fn clone_of(&mut self, target: Node<'a, 'a>, visit: Visit<'a>) -> Result<(), &'static str> {
        if !self.cloning.contains(&target) {
            self.cloning.push(target);
            self.element(target, visit)?;
            self.cloning.pop();
        }
        Ok(())
    }

    /// What an element inherits where it is written.
    fn above(&mut self, node: Node<'a, 'a>) -> Result<Inherited<'a>, &'static str> {
        let above: Vec<_> = node.ancestors().skip(1).filter_map(|node| self.outline.element(node)).collect();
        self.count.visits += above.len() as f64 / 8.0;
        self.count.allow()?;
        Ok(above.into_iter().rfold(Inherited::default(), Inherited::within))
    }

    /// A pattern is copied only for its first use, unless its size follows that of the shape.
    fn is_shared(&mut self, target: Node<'a, 'a>) -> bool {
        /// Inkscape's patterns take their units from another, a few links away.
        const MOST_LINKS: usize = 8;
        if !target.has_tag_name("pattern") {
            return false;
        }
        if let Some(&is_shared) = self.seen.get(&target.id()) {
            return is_shared;
        }
        let next =
            |node: &Node<'a, 'a>| self.outline.with_id(self.outline.element(*node)?.href.as_ref()?).last().copied();
        let chain = || std::iter::successors(Some(target), next).take(MOST_LINKS);
        let units = |name| chain().find_map(|pattern| pattern.attribute(name));
        let is_fixed = units("patternUnits") == Some("userSpaceOnUse")
            && units("patternContentUnits") != Some("objectBoundingBox");
        self.seen.insert(target.id(), is_fixed);
        false
    }
}
