//! Whether a floating picture looks as its file does. Only what is known to change nothing counts as plain.

use crate::data::sheet::xml::Element;

/// Crops are in thousandths of a percent. One below this is a slip of the mouse.
const LEAST_CROP: u64 = 1000;
const OPAQUE: i64 = 100_000;

pub fn is_plain(picture: &Element) -> bool {
    picture.list("blipFill").all(is_plain_fill) && picture.list("spPr").all(is_plain_frame)
}

/// Of a child of the properties of a picture's shape, or of its group's.
pub fn is_plain_frame(part: &Element) -> bool {
    match part.name() {
        "xfrm" => part.number("rot").unwrap_or(0) == 0i64 && !part.is("flipH") && !part.is("flipV"),
        "prstGeom" => part.get("prst").is_none_or(|shape| shape == "rect"),
        "ln" => part.children().all(|line| line.name() == "noFill" || !line.name().ends_with("Fill")),
        "solidFill" => part.children().all(is_white),
        "effectLst" => part.children().next().is_none(),
        name => matches!(name, "noFill" | "extLst"),
    }
}

/// A pasted picture often has the sheet's own white behind it.
fn is_white(color: &Element) -> bool {
    color.get("val").is_some_and(|name| matches!(&*name.to_ascii_lowercase(), "ffffff" | "white" | "bg1" | "window"))
}

fn is_plain_fill(part: &Element) -> bool {
    match part.name() {
        "blip" => part.children().all(is_idle_effect),
        "srcRect" => is_whole(part),
        "stretch" => part.children().all(is_whole),
        _ => false,
    }
}

fn is_whole(insets: &Element) -> bool {
    ["l", "t", "r", "b"].iter().all(|side| insets.number::<i64>(side).unwrap_or(0).unsigned_abs() < LEAST_CROP)
}

/// Google and LibreOffice write effects that are set to do nothing.
fn is_idle_effect(effect: &Element) -> bool {
    let is_at = |name, idle: i64| effect.get(name).is_none() || effect.number(name) == Some(idle);
    match effect.name() {
        "alphaModFix" => is_at("amt", OPAQUE),
        "lum" => is_at("bright", 0) && is_at("contrast", 0),
        name => name == "extLst",
    }
}
