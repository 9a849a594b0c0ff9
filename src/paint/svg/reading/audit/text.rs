//! What is checked of a drawing's texts.

use fontique::Attributes;

use super::{Audit, EXPORT};
use crate::base::diagnostic::quoted;
use crate::paint::svg::reading::cascade::Scope;
use crate::paint::svg::reading::faces::{self, Lack};
use crate::paint::svg::reading::rewrite::Clones;
use crate::paint::svg::reading::{elements, rewrite};

/// The pairs that fonts commonly join.
const LIGATURES: [&str; 6] = ["ff", "fi", "fl", "ft", "ti", "tt"];

impl<'a> Audit<'a, '_> {
    /// A text or one of its spans.
    pub(super) fn text(&mut self, scope: &Scope<'a>) {
        let node = scope.node;
        if node.attribute("side") == Some("right") && scope.is_visible() {
            self.report(node, "text on the right side of a path".to_owned(), "Reverse the path instead.");
        }
        // usvg fits only the letters that lie directly in the element with the length.
        if node.has_attribute("textLength") && !self.is_filled_in(scope) && scope.is_visible() {
            match &elements::words(node).take(2).collect::<Vec<_>>()[..] {
                [] => {}
                [only] => self.found.is_plain &= only.parent() == Some(node),
                _ => self.report(node, "one textLength for several spans".to_owned(), EXPORT),
            }
        }
        self.letters(scope);
    }

    /// Those that lie directly in an element.
    pub(super) fn letters(&mut self, scope: &Scope<'a>) {
        let pieces = scope.node.children().filter(|child| child.is_text()).filter_map(|child| child.text());
        let words: String = pieces.collect();
        if words.trim().is_empty() || !scope.is_visible() {
            return;
        }
        self.painted(scope, Some(&words));
        self.face(scope, &words);
        let has_loose_spaces = words.contains("  ") || words.trim() != words;
        self.found.is_plain &= !(has_loose_spaces && rewrite::must_keep_spaces(scope));
        self.found.is_plain &= self.is_filled_in(scope) || rewrite::in_case(scope, &words) == words;

        let family = scope.inherited("font-family").and_then(|families| families.split(',').next());
        if let Some(family) = family.map(|family| family.trim().trim_matches(['"', '\'']))
            && self.cascade.sheet.fonts.contains(&family)
            && self.fonts.nearest(family, Attributes::default()).is_none()
        {
            let what = format!("the font {} in a style sheet", quoted(family));
            self.report(scope.node, what, "Add the font's file to the project, or turn the text into paths.");
        }
    }

    /// A template's own layout makes up for a bold or an italic face, and `rewrite` for small capitals.
    fn face(&mut self, scope: &Scope<'a>, words: &str) {
        const HINT: &str = "Add a file of the font that has them to the project, or turn the text into paths.";
        let is_filled_in = self.is_filled_in(scope);
        for (family, lack) in faces::lacks(scope, words, self.fonts) {
            let letters = match lack {
                Lack::Bold | Lack::Italic if is_filled_in => continue,
                Lack::Bold => "bold letters",
                Lack::Italic => "italic letters",
                Lack::SmallCaps if is_filled_in || !can_mix_sizes(scope) => "small capitals",
                Lack::SmallCaps => {
                    self.found.is_plain = false;
                    self.found.small_caps.insert(scope.node.id());
                    if scope.outwards().any(|outer| outer.node.has_tag_name("use")) {
                        self.found.clones = Clones::Copied;
                    }
                    continue;
                }
            };
            self.report(scope.node, format!("{letters} that the font {} lacks", quoted(&family)), HINT);
        }
    }

    /// Whether a property of text that is not drawn would change these words.
    pub(super) fn shows_in(&self, scope: &Scope<'a>, property: &str, words: &str) -> bool {
        match property {
            "direction" => !self.is_filled_in(scope),
            // Inkscape saves each line of a wrapped text as a span in its place.
            "shape-inside" | "inline-size" => {
                let is_line = |span: &Scope<'_>| span.node.has_tag_name("tspan") && span.node.has_attribute("y");
                !self.is_filled_in(scope) && !scope.outwards().any(is_line)
            }
            "font-variant-ligatures" => LIGATURES.iter().any(|pair| words.contains(pair)),
            "text-orientation" | "glyph-orientation-vertical" => {
                scope.inherited("writing-mode").is_some_and(|mode| mode.starts_with("tb") || mode.starts_with("vert"))
            }
            _ => true,
        }
    }

    fn is_filled_in(&self, scope: &Scope<'a>) -> bool {
        let mut ids = scope.outwards().filter_map(|outer| outer.node.attribute("id"));
        !self.usage.texts.is_empty() && ids.any(|id| self.usage.texts.iter().any(|text| text == id))
    }
}

/// Whether spans of another size would stay on the line of a text, and within its length.
fn can_mix_sizes(scope: &Scope<'_>) -> bool {
    let is_on_line = |name| scope.inherited(name).is_none_or(|line| matches!(line, "auto" | "baseline" | "alphabetic"));
    ["dominant-baseline", "alignment-baseline"].into_iter().all(is_on_line)
        && !scope.outwards().any(|outer| outer.node.has_attribute("textLength"))
}
