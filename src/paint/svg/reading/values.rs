//! A property's value in the words that usvg knows.

use std::borrow::Cow;

use svgtypes::{FilterValueListParser, FuncIRI, Length, LengthListParser, PaintOrder, Transform, TransformOrigin};

use super::properties::Grammar;
use super::{colors, css};

/// The size of a drawing's text where it sets none.
const REM_PX: f64 = 16.0;

/// Nothing if it cannot be drawn.
pub fn plain(grammar: Grammar, text: &str) -> Option<Cow<'_, str>> {
    let own = |is_known: bool| is_known.then_some(Cow::Borrowed(text));
    let word = |words: &'static str| {
        words.split_ascii_whitespace().find(|word| word.eq_ignore_ascii_case(text)).map(Cow::Borrowed)
    };
    match grammar {
        Grammar::Any => own(true),
        Grammar::Color => colors::plain(text),
        Grammar::Families => own(svgtypes::parse_font_families(text).is_ok()).or_else(|| Some(families(text).into())),
        Grammar::Filter => word("none").or_else(|| filters(text)),
        Grammar::Length(words) => length(text).or_else(|| word(words)),
        Grammar::Lengths => word("none").or_else(|| own(LengthListParser::from(text).all(|length| length.is_ok()))),
        Grammar::Link => word("none").or_else(|| own(FuncIRI::from_str(text).is_ok())),
        Grammar::Number(words) => own(matches!(css::quantity(text), Some((_, "" | "%")))).or_else(|| word(words)),
        Grammar::Origin => own(text.parse::<TransformOrigin>().is_ok()),
        Grammar::Paint => word("none context-fill context-stroke").or_else(|| paint(text)),
        Grammar::PaintOrder => own(text.parse::<PaintOrder>().is_ok()),
        Grammar::Transform => own(text.parse::<Transform>().is_ok()).or_else(|| transform(text).map(Cow::Owned)),
        Grammar::Word(words) | Grammar::Only(words) => word(words),
        Grammar::Words(words) => own(text.split(' ').all(|one| words.split(' ').any(|word| word == one))),
    }
}

/// What programs write by mistake, and every reader passes over.
pub fn is_void(text: &str) -> bool {
    matches!(text, "" | "null" | "undefined" | "NaN" | "none" | "auto" | "normal")
}

/// The id in a value that starts with `url(#…)`.
pub fn link(text: &str) -> Option<&str> {
    let end = css::find(text.strip_prefix("url(")?, b")")?;
    Some(FuncIRI::from_str(&text[..="url(".len() + end]).ok()?.0)
}

fn length(text: &str) -> Option<Cow<'_, str>> {
    if text.parse::<Length>().is_ok() {
        return Some(text.into());
    }
    let converted = match css::quantity(text)? {
        (number, "rem") => (number * REM_PX).to_string(),
        _ => text.to_ascii_lowercase(),
    };
    converted.parse::<Length>().is_ok().then_some(converted.into())
}

fn paint(text: &str) -> Option<Cow<'_, str>> {
    if !text.starts_with("url(") {
        return colors::plain(text);
    }
    let id = link(text)?;
    if svgtypes::Paint::from_str(text).is_ok() {
        return Some(text.into());
    }
    Some(format!("url(#{id}) {}", colors::plain(css::words(text).nth(1)?)?).into())
}

/// Programs leave out the quotes that a name such as `Exo 2` needs.
fn families(text: &str) -> String {
    let quoted = text.split(',').map(|family| match family.trim().trim_matches(['"', '\'']) {
        generic @ ("serif" | "sans-serif" | "monospace") => generic.to_owned(),
        name => format!("\"{name}\""),
    });
    quoted.collect::<Vec<_>>().join(",")
}

fn filters(text: &str) -> Option<Cow<'_, str>> {
    let is_known = |text: &str| FilterValueListParser::from(text).all(|filter| filter.is_ok());
    if is_known(text) {
        return Some(text.into());
    }
    let with_plain_colors = |filter| {
        let (name, arguments) = css::call(filter)?;
        let arguments = css::words(arguments).map(|word| colors::plain(word).unwrap_or(word.into()));
        Some(format!("{name}({})", arguments.collect::<Vec<_>>().join(" ")))
    };
    let text = css::words(text).map(with_plain_colors).collect::<Option<Vec<_>>>()?.join(" ");
    is_known(&text).then_some(text.into())
}

/// A transform of CSS, which has units, as one of SVG.
fn transform(text: &str) -> Option<String> {
    if text == "none" {
        return Some("scale(1)".to_owned());
    }
    let mut steps = String::new();
    for step in text.split_inclusive(')') {
        let (name, arguments) = css::call(step.trim())?;
        let number = |argument| match css::quantity(argument)? {
            (number, "" | "px" | "deg") => Some(number),
            (turns, "turn") => Some(turns * 360.0),
            (radians, "rad") => Some(radians.to_degrees()),
            (percent, "%") if name.starts_with("scale") => Some(percent / 100.0),
            _ => None,
        };
        let numbers = css::split(arguments, b", ").map(|argument| Some(number(argument)?.to_string()));
        let numbers = numbers.collect::<Option<Vec<_>>>()?.join(" ");
        steps += &match name {
            "translateX" => format!("translate({numbers} 0)"),
            "translateY" => format!("translate(0 {numbers})"),
            "scaleX" => format!("scale({numbers} 1)"),
            "scaleY" => format!("scale(1 {numbers})"),
            "rotateZ" => format!("rotate({numbers})"),
            _ => format!("{name}({numbers})"),
        };
    }
    steps.parse::<Transform>().is_ok().then_some(steps)
}
