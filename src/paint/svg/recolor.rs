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

/// `svg` with each first colour of `map` replaced by the second.
pub fn recolor(svg: &str, map: &[(Color, Color)]) -> String {
    let swapped = |from: Color| map.iter().find(|(old, _)| *old == from).map(|(_, new)| hex(*new));
    let mut svg = PROPERTY
        .replace_all(svg, |found: &Captures<'_>| {
            let new = found.get(2).and_then(|value| Color::parse(value.as_str().trim())).and_then(swapped);
            new.map_or_else(|| found[0].to_owned(), |new| format!("{}{new}", &found[1]))
        })
        .into_owned();
    // What names no colour is black, by inheriting from the top element.
    if let (Some(black), Some(top)) = (swapped(Color::BLACK), svg.find("<svg")) {
        let tag = svg[top..].split('>').next().unwrap_or_default().to_owned();
        let has = |name: &str| tag.split_whitespace().any(|attribute| attribute.split('=').next() == Some(name));
        for name in ["fill", "color"].into_iter().filter(|name| !has(name)) {
            svg.insert_str(top + "<svg".len(), &format!(" {name}=\"{black}\""));
        }
    }
    svg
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

fn hex(Color { r, g, b, a }: Color) -> String {
    format!("#{r:02x}{g:02x}{b:02x}{a:02x}")
}
