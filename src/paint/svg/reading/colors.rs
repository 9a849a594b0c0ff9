//! The colours of today's CSS, as sRGB.

use std::borrow::Cow;

use vello_cpu::color::{self, ColorSpaceTag, DynamicColor, HueDirection, Srgb};

use super::css;
use crate::paint::scene::Color;
use crate::paint::svg::recolor::hex;

/// Of colours that are made from colours.
const DEEPEST: usize = 8;

/// The colour in words that usvg knows, which are its own if they will do.
pub fn plain(text: &str) -> Option<Cow<'_, str>> {
    if text.eq_ignore_ascii_case("currentColor") {
        return Some("currentColor".into());
    }
    let known = text.parse::<svgtypes::Color>().ok();
    if known.is_some() && !text.contains('(') {
        return Some(text.into());
    }
    // Inkscape and Illustrator put a press's inks after the colour that they show.
    let shown = css::words(text).next().filter(|_| text.contains(" icc-color(") || text.contains(" device-cmyk("));
    let Some(exact) = parse(shown.unwrap_or(text), 0) else { return known.map(|_| text.into()) };
    let [r, g, b, a] = exact.to_alpha_color::<Srgb>().to_rgba8().to_u8_array();
    let is_same = |known: svgtypes::Color| {
        let channels = [known.red, known.green, known.blue, known.alpha];
        channels.into_iter().zip([r, g, b, a]).all(|(known, exact)| known.abs_diff(exact) <= 1)
    };
    Some(if known.is_some_and(is_same) { text.into() } else { hex(Color { r, g, b, a }).into() })
}

fn parse(text: &str, depth: usize) -> Option<DynamicColor> {
    let lower = text.to_ascii_lowercase();
    match css::call(&lower) {
        _ if depth == DEEPEST => None,
        // Paper is light.
        Some(("light-dark", both)) => parse(css::split(both, b",").next()?, depth + 1),
        Some(("color-mix", arguments)) => mix(arguments, depth + 1),
        None if matches!(&*lower, "canvastext" | "windowtext") => color::parse_color("black").ok(),
        None if matches!(&*lower, "canvas" | "window") => color::parse_color("white").ok(),
        _ => color::parse_color(&lower).ok(),
    }
}

/// The arguments are such as `in srgb, red 30%, blue`.
fn mix(arguments: &str, depth: usize) -> Option<DynamicColor> {
    let [space, first, second] = css::split(arguments, b",").collect::<Vec<_>>()[..] else { return None };
    let space: ColorSpaceTag = space.strip_prefix("in ")?.trim().parse().ok()?;
    let part = |text: &str| {
        let (shares, colors): (Vec<_>, Vec<_>) = css::words(text).partition(|word| word.ends_with('%'));
        let share = shares.first().and_then(|share| css::quantity(share)).map(|(percent, _)| percent as f32 / 100.0);
        Some((parse(colors.first()?, depth)?, share))
    };
    let (first, first_share) = part(first)?;
    let (second, second_share) = part(second)?;
    let first_share = first_share.unwrap_or(1.0 - second_share.unwrap_or(0.5));
    let second_share = second_share.unwrap_or(1.0 - first_share);
    let total = first_share + second_share;
    let mixed = || first.interpolate(second, space, HueDirection::Shorter).eval(second_share / total);
    (total > 0.0).then(|| mixed().multiply_alpha(total.min(1.0)))
}
