//! The style properties that a header can name, as in `frame[fill]`.

use super::unsupported;
use crate::base::diagnostic::Diagnostic;

pub const COLORS: [&str; 5] = ["fill", "stroke", "color", "stop-color", "flood-color"];
pub const LENGTHS: [&str; 9] = [
    "stroke-width",
    "stroke-dashoffset",
    "opacity",
    "fill-opacity",
    "stroke-opacity",
    "stop-opacity",
    "font-size",
    "letter-spacing",
    "stroke-miterlimit",
];
/// These are attributes, and no part of a style.
pub const GEOMETRY: [&str; 9] = ["x", "y", "width", "height", "r", "rx", "ry", "cx", "cy"];
const OTHERS: [&str; 20] = [
    "display",
    "visibility",
    "stroke-dasharray",
    "stroke-linecap",
    "stroke-linejoin",
    "fill-rule",
    "paint-order",
    "filter",
    "mask",
    "clip-path",
    "mix-blend-mode",
    "font-family",
    "font-weight",
    "font-style",
    "text-anchor",
    "text-align",
    "text-decoration",
    "line-height",
    "shape-padding",
    "inline-size",
];

pub fn named(typed: &str) -> Result<&'static str, Diagnostic> {
    let known = || COLORS.into_iter().chain(LENGTHS).chain(GEOMETRY).chain(OTHERS);
    known()
        .find(|name| name.eq_ignore_ascii_case(typed))
        .ok_or_else(|| unsupported(&format!("[{typed}]"), "").suggest(typed, known()))
}
