//! What is checked of the styles that act on a shape or a letter.

use super::{Audit, EXPORT, MOST_REPORTED};
use crate::base::diagnostic::quoted;
use crate::paint::svg::reading::cascade::Scope;
use crate::paint::svg::reading::elements::{self, Role};
use crate::paint::svg::reading::properties::Reach;
use crate::paint::svg::reading::values;

impl<'a> Audit<'a, '_> {
    /// A shape, or the `letters` of a text.
    pub(super) fn painted(&mut self, scope: &Scope<'a>, letters: Option<&str>) {
        if !scope.is_visible() {
            return;
        }
        if self.is_in_clip {
            return self.refusals(scope, |reach| matches!(reach, Reach::Whole | Reach::Letters), letters);
        }
        let fill = scope.inherited("fill");
        let stroke = scope.inherited("stroke");
        for paint in [fill, stroke] {
            self.note_color(scope, paint);
            let Some(server) = paint.and_then(values::link).and_then(|id| self.follow(id)) else { continue };
            let tag = server.tag_name().name();
            if matches!(elements::role(server), Role::Idle | Role::Unknown) {
                let (what, hint) = elements::described(tag);
                self.report(scope.node, what, hint);
            }
        }
        for name in ["marker-start", "marker-mid", "marker-end"] {
            scope.inherited(name).and_then(values::link).and_then(|id| self.follow(id));
        }
        let is_refused =
            |name| scope.outwards().find_map(|outer| outer.set(name)).is_some_and(|set| set.refused.is_some());
        let counts = |reach| match reach {
            Reach::Fills => fill != Some("none") || is_refused("fill"),
            Reach::Strokes => stroke.is_some_and(|paint| paint != "none") || is_refused("stroke"),
            Reach::Parts => false,
            Reach::Whole | Reach::Shapes | Reach::Letters => true,
        };
        self.refusals(scope, counts, letters);
    }

    pub(super) fn note_color(&mut self, scope: &Scope<'a>, paint: Option<&str>) {
        self.found.takes_color |= paint == Some("currentColor") && scope.inherited("color").is_none();
    }

    /// Reports the values that cannot be drawn and that act on this element, each at the element that has it.
    pub(super) fn refusals(&mut self, scope: &Scope<'a>, counts: impl Fn(Reach) -> bool, letters: Option<&str>) {
        if !self.has_refused || self.found.unsupported.len() == MOST_REPORTED {
            return;
        }
        for outer in scope.outwards() {
            self.cascade.spend(outer.sets.len() / 8);
            for set in &outer.sets {
                let Some(value) = set.refused.as_ref().filter(|_| counts(set.reach)) else { continue };
                if self.cascade.spend(1 + scope.depth + value.len()).is_none() {
                    return;
                }
                let is_nearest = || scope.outwards().find(|one| one.set(set.name).is_some()).map(|one| one.depth);
                let acts = match (set.reach, set.name) {
                    (_, "transform-box") => outer.own("transform").is_some() || outer.node.has_attribute("transform"),
                    (Reach::Whole, _) => true,
                    (Reach::Letters, name) if !letters.is_some_and(|words| self.shows_in(scope, name, words)) => false,
                    _ => is_nearest() == Some(outer.depth),
                };
                if acts {
                    self.report(outer.node, format!("the style {}", quoted(&format!("{}: {value}", set.name))), EXPORT);
                }
            }
        }
    }
}
