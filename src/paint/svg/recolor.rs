//! Swaps colours in an SVG's text, so that they change inside filters, patterns and style sheets too.

use std::sync::LazyLock;

use indexmap::IndexSet;
use kurbo::Affine;
use regex::{Captures, Regex};

use crate::base::diagnostic::{Code, Diagnostic, listing};
use crate::paint::scene::{Color, Drawing, Node, Paint, PictureSource, visit};

/// Colours that differ by no more than this in each channel look the same, so one is a slip for the other.
const ALIKE: u8 = 16;

/// A colour property as an attribute or in a style, then its value; or a whole mask, whose black and white
/// are not colours of the picture.
static PROPERTY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s:<mask\b.*?</mask>)|([\s;{"'](?:fill|stroke|color|stop-color|flood-color)\s*(?:=\s*["']|:)\s*)([^;"'}!]+)"#)
        .expect("valid")
});

/// The colours that a drawing is given from outside.
#[derive(Clone, Copy, Default)]
pub struct Colors<'a> {
    /// Each first colour is replaced by the second.
    pub recolor: &'a [(Color, Color)],
    /// That of the text around an icon, for its `currentColor`.
    pub current: Option<Color>,
}

impl Colors<'_> {
    /// The `currentColor` of a drawing that sets none.
    pub(super) fn current_color(&self) -> Color {
        self.swapped(Color::BLACK).or(self.current).unwrap_or(Color::BLACK)
    }

    fn swapped(&self, from: Color) -> Option<Color> {
        self.recolor.iter().find(|(old, _)| *old == from).map(|(_, new)| *new)
    }

    /// Nothing if there are none.
    pub(super) fn applied_to(&self, svg: &str) -> Option<String> {
        if self.recolor.is_empty() && self.current.is_none() {
            return None;
        }
        let swapped = |from| self.swapped(from);
        let mut svg = PROPERTY
            .replace_all(svg, |found: &Captures<'_>| {
                let new = found.get(2).and_then(|value| Color::parse(value.as_str().trim())).and_then(swapped);
                new.map_or_else(|| found[0].to_owned(), |new| format!("{}{}", &found[1], hex(new)))
            })
            .into_owned();
        // What names no colour is black, by inheriting from the top element.
        let black = swapped(Color::BLACK);
        if let Some(top) = svg.find("<svg") {
            let tag = svg[top..].split('>').next().unwrap_or_default().to_owned();
            let has = |name: &str| tag.split_whitespace().any(|attribute| attribute.split('=').next() == Some(name));
            for (name, color) in [("fill", black), ("color", black.or(self.current))] {
                if let Some(color) = color.filter(|_| !has(name)) {
                    svg.insert_str(top + "<svg".len(), &format!(" {name}=\"{}\"", hex(color)));
                }
            }
        }
        Some(svg)
    }
}

/// The warning for a map that misses a drawing's colours. Many drawings may share a map, so a colour that one lacks is
/// a fault only if the map leaves a colour that looks the same, or changes nothing in the only drawing that it is for.
pub fn idle_recolor(name: &str, plain: &Drawing, map: &[(Color, Color)], is_only: bool) -> Option<Diagnostic> {
    let rgb = |color: &Color| [color.r, color.g, color.b];
    let mut own = IndexSet::new();
    let mut is_known = true;
    visit(&plain.nodes, Affine::IDENTITY, &mut |node, _| match node {
        Node::Shape(shape) => match &shape.paint {
            Paint::Solid(color) => own.extend([rgb(color)]),
            Paint::Gradient(gradient) => own.extend(gradient.stops.iter().map(|(_, color)| rgb(color))),
        },
        // The colours beneath a filter are not in the scene.
        Node::Image(image) => is_known &= matches!(image.picture.source, PictureSource::Bitmap(_)),
        _ => {}
    });
    let wanted: IndexSet<[u8; 3]> = map.iter().map(|(from, _)| rgb(from)).collect();
    let is_slip = |lacking: &&[u8; 3]| {
        let is_alike = |left: &[u8; 3]| left.iter().zip(*lacking).all(|(one, other)| one.abs_diff(*other) <= ALIKE);
        (is_only && wanted.is_disjoint(&own)) || own.difference(&wanted).any(is_alike)
    };
    let spelt = |[r, g, b]: &[u8; 3]| format!("#{r:02x}{g:02x}{b:02x}");
    let lacking = spelt(wanted.difference(&own).find(is_slip).filter(|_| is_known)?);
    let warning =
        Diagnostic::new(Code::RecolorIgnored, format!("{name} has no colour {lacking} for Recolor to change."));
    Some(warning.hint(format!("Its colours are {}.", listing(&own.iter().map(spelt).collect::<Vec<_>>()))))
}

pub(super) fn hex(Color { r, g, b, a }: Color) -> String {
    format!("#{r:02x}{g:02x}{b:02x}{a:02x}")
}
