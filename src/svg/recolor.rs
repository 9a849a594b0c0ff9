//! Swaps colours in an SVG's text, so that they change inside filters, patterns and style sheets too.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::scene::Color;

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

fn hex(Color { r, g, b, a }: Color) -> String {
    format!("#{r:02x}{g:02x}{b:02x}{a:02x}")
}
