//! What a text asks of its font. usvg takes the nearest face, and makes up for nothing that it lacks.

use std::sync::Arc;

use fontique::{Attributes, FontStyle, FontWeight, FontWidth};
use skrifa::{MetadataProvider, Tag};
use svgtypes::FontFamily;

use super::cascade::Scope;
use crate::paint::fonts::{DEFAULT_FONT, Fonts};
use crate::paint::scene::Font;

/// From this weight up, a face is a bold one.
const BOLD: f32 = 600.0;

#[derive(Clone, Copy)]
pub enum Lack {
    Bold,
    Italic,
    SmallCaps,
}

/// The family in which these words are set, with each thing that they ask of it in vain.
pub fn lacks(scope: &Scope<'_>, words: &str, fonts: &Fonts) -> Vec<(String, Lack)> {
    let weight = weight(scope);
    let slope = scope.inherited("font-style").filter(|slope| *slope != "normal");
    if weight < BOLD && slope.is_none() && !has_small_caps(scope) {
        return Vec::new();
    }
    let look = Attributes {
        width: scope.inherited("font-stretch").and_then(FontWidth::parse_css).unwrap_or_default(),
        style: if slope.is_some() { FontStyle::Italic } else { FontStyle::Normal },
        weight: FontWeight::new(weight),
    };
    let Some((family, font)) = chosen(scope, look, fonts) else { return Vec::new() };
    let Some(face) = font.face().filter(|_| !font.is_color) else { return Vec::new() };
    let own = face.attributes();
    let has_axis = |tag| face.axes().get_by_tag(Tag::new(tag)).is_some();
    let is_upright = own.style == skrifa::attribute::Style::Normal;
    let has_slope = |slope| !is_upright || has_axis(if slope == "italic" { b"ital" } else { b"slnt" });
    let all = [
        (weight >= BOLD && own.weight.value() < BOLD && !has_axis(b"wght")).then_some(Lack::Bold),
        slope.filter(|slope| !has_slope(*slope)).map(|_| Lack::Italic),
        (has_small_caps(scope) && words.contains(char::is_alphabetic) && !font.has_feature(Tag::new(b"smcp")))
            .then_some(Lack::SmallCaps),
    ];
    all.into_iter().flatten().map(|lack| (family.clone(), lack)).collect()
}

pub fn has_small_caps(scope: &Scope<'_>) -> bool {
    scope.inherited("font-variant") == Some("small-caps")
}

fn chosen(scope: &Scope<'_>, look: Attributes, fonts: &Fonts) -> Option<(String, Arc<Font>)> {
    let families = scope.inherited("font-family").and_then(|list| svgtypes::parse_font_families(list).ok());
    let named = families.into_iter().flatten().filter_map(|family| match family {
        FontFamily::Named(name) => Some(name),
        _ => None,
    });
    named.chain([DEFAULT_FONT.to_owned()]).find_map(|name| fonts.nearest(&name, look).map(|font| (name, font)))
}

fn weight(scope: &Scope<'_>) -> f32 {
    let written: Vec<&str> = scope.outwards().filter_map(|outer| outer.own("font-weight")).collect();
    written.into_iter().rev().fold(400.0, |outer, own| match own {
        "normal" => 400.0,
        "bold" => 700.0,
        "bolder" => f32::min(outer + 300.0, 900.0),
        "lighter" => f32::max(outer - 300.0, 100.0),
        number => number.parse().unwrap_or(outer),
    })
}
