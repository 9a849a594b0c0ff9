//! Finds the tags, icons and line breaks of a text.

use std::mem::{Discriminant, discriminant};
use std::ops::Range;

use super::emphasis::Emphasis;
use super::{Icons, unresolved};
use crate::base::diagnostic::{Diagnostic, nearest, quoted};
use crate::design::text::{OUTLINE_EM, SUBSCRIPT_EM, SUPERSCRIPT_EM, SpanStyle};
use crate::paint::scene::Color;

/// No tag or icon name is sought further than this, which keeps a long text with many `<` linear.
const LONGEST_BYTES: usize = 2048;
const HTML_HINT: &str =
    "Text is not HTML. Use <b>, <i>, <color=…>, <size=…> or <br>, and type other signs as they are.";
const VALUE_TAGS: [&str; 5] = ["color", "font", "size", "outline", "img"];

#[derive(Clone, Copy)]
pub enum Mark<'a> {
    Open(Tag<'a>),
    Close(Tag<'a>),
    Emphasis(Emphasis, bool),
    Entry,
    EntryEnd,
    Divider,
    Break {
        continues: bool,
    },
    Icon(&'a str),
    /// A sign with a backslash before it.
    Escaped(&'a str),
}

#[derive(Clone, Copy)]
pub enum Tag<'a> {
    Bold,
    Italic,
    Underline,
    Strike,
    Superscript,
    Subscript,
    Color(Color),
    Outline(Color),
    Font(&'a str),
    Size {
        pt: f64,
        relative: bool,
    },
    Bulleted,
    /// With the number of entries so far.
    Numbered(u32),
}

impl Tag<'_> {
    pub fn is_list(self) -> bool {
        matches!(self, Self::Bulleted | Self::Numbered(_))
    }

    pub fn is_like(self, other: Tag<'_>) -> bool {
        discriminant(&self) == discriminant(&other)
    }

    pub fn apply(self, style: &mut SpanStyle) {
        match self {
            Self::Bold => style.weight = style.bolder(),
            Self::Italic => style.italic = true,
            Self::Underline => style.underline = true,
            Self::Strike => style.strike = true,
            Self::Superscript => style.raise(SUPERSCRIPT_EM),
            Self::Subscript => style.raise(SUBSCRIPT_EM),
            Self::Color(color) => {
                style.color = color;
                style.has_gradient = false;
            }
            Self::Outline(color) => style.outline = Some((color, OUTLINE_EM)),
            Self::Font(family) => style.font = family.into(),
            Self::Size { pt, relative } => style.size_pt = (if relative { style.size_pt + pt } else { pt }).max(1.0),
            Self::Bulleted | Self::Numbered(_) => {}
        }
    }
}

/// The marks of `text` in order, each with its bytes. Every tag among them has its partner.
pub fn scan<'a>(text: &'a str, icons: &mut dyn Icons, faults: &mut Vec<Diagnostic>) -> Vec<(Range<usize>, Mark<'a>)> {
    let mut marks = Vec::new();
    let mut at = 0;
    while let Some(found) = text[at..].find(['<', ':', '{', '&', '\n', '\r', '\\', '\u{2028}']) {
        let start = at + found;
        let rest = &text[start..text.floor_char_boundary(start + LONGEST_BYTES)];
        let newline = ["\r\n", "\n", "\r", "\\n", "\u{2028}"].into_iter().find(|sign| rest.starts_with(sign));
        let read = match newline {
            Some(sign) => Ok(Some((sign.len(), Mark::Break { continues: false }))),
            None if rest.starts_with('\\') => {
                Ok(rest[1..].starts_with(['*', '_', '~']).then(|| (2, Mark::Escaped(&rest[1..2]))))
            }
            None if rest.starts_with('<') => tag(rest),
            None if rest.starts_with(':') => icon(rest, text[..start].ends_with(char::is_alphanumeric), icons),
            None => reference(rest).map(|()| None),
        };
        at = start + 1;
        match read {
            Ok(Some((length, mark))) => {
                at = start + length;
                marks.push((start..at, mark));
            }
            Ok(None) => {}
            Err(slip) => faults.push(slip),
        }
    }
    paired(text, marks, faults)
}

type Read<'a> = Result<Option<(usize, Mark<'a>)>, Diagnostic>;

fn tag(rest: &str) -> Read<'_> {
    let Some(end) = rest[1..].find(['>', '<', '\n']).filter(|&end| rest[1 + end..].starts_with('>')) else {
        return Ok(None);
    };
    let inner = &rest[1..=end];
    let typed = &rest[..end + 2];
    let (name, value) = inner.split_once('=').map_or((inner, None), |(name, value)| (name, Some(value)));
    let value = value.map(|value| value.trim().trim_matches(['"', '\'', '“', '”']));
    let name = name.trim_end_matches([' ', '/']).to_ascii_lowercase();
    let slip = |hint: &str| unresolved(&format!("{} is not a tag that can be read", quoted(typed)), hint);
    let color = |css| Color::parse(css).ok_or_else(|| slip("Give a CSS colour, such as red or #c0392b."));
    let mark = match (name.as_str(), value) {
        ("br", None) => Mark::Break { continues: true },
        ("hr", None) => Mark::Divider,
        ("li", None) => Mark::Entry,
        ("/li", None) => Mark::EntryEnd,
        ("img", Some(source)) => Mark::Icon(source),
        ("color", Some(css)) => Mark::Open(Tag::Color(color(css)?)),
        ("outline", Some(css)) => Mark::Open(Tag::Outline(color(css)?)),
        ("font", Some(family)) => Mark::Open(Tag::Font(family)),
        ("size", Some(size)) => {
            let pt = size.trim_end_matches("pt").parse().ok().filter(|pt: &f64| pt.abs() <= 2000.0);
            let pt = pt.ok_or_else(|| slip("Give a size in points, such as 20, or a change, such as -2."))?;
            Mark::Open(Tag::Size { pt, relative: size.starts_with(['+', '-']) })
        }
        ("/color", None) => Mark::Close(Tag::Color(Color::BLACK)),
        ("/outline", None) => Mark::Close(Tag::Outline(Color::BLACK)),
        ("/font", None) => Mark::Close(Tag::Font("")),
        ("/size", None) => Mark::Close(Tag::Size { pt: 0.0, relative: true }),
        (name, Some(_)) => {
            let near = nearest(name.split(' ').next().unwrap_or(name), VALUE_TAGS);
            return near.map_or(Ok(None), |near| Err(slip(&format!("Did you mean <{near}=…>?"))));
        }
        (name, None) => {
            let tag = match name.trim_start_matches('/') {
                "b" | "strong" => Tag::Bold,
                "i" | "em" => Tag::Italic,
                "u" => Tag::Underline,
                "s" => Tag::Strike,
                "sup" => Tag::Superscript,
                "sub" => Tag::Subscript,
                "span" | "div" | "p" | "center" | "small" | "big" => return Err(slip(HTML_HINT)),
                "ul" => Tag::Bulleted,
                "ol" => Tag::Numbered(0),
                _ => return Ok(None),
            };
            if name.starts_with('/') { Mark::Close(tag) } else { Mark::Open(tag) }
        }
    };
    Ok(Some((typed.len(), mark)))
}

fn icon<'a>(rest: &'a str, in_word: bool, icons: &mut dyn Icons) -> Read<'a> {
    let in_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-' | '+' | '.' | '/' | '#' | ' ');
    let after = rest[1..].trim_start_matches(in_name);
    let name = &rest[1..rest.len() - after.len()];
    // `10:30:00` is a time, even beside `30.png`.
    let is_time = name.bytes().all(|byte| byte.is_ascii_digit())
        && after.strip_prefix(':').is_some_and(|next| next.starts_with(char::is_numeric));
    if !after.starts_with(':') || name.is_empty() || name.trim() != name || is_time {
        return Ok(None);
    }
    if icons.has(name) {
        return Ok(Some((name.len() + 2, Mark::Icon(name))));
    }
    let is_word = name.len() > 2 && name.starts_with(char::is_alphabetic);
    let hint = match icons.near(name).filter(|_| is_word) {
        Some(near) => format!("Did you mean :{near}:?"),
        None if is_word && !in_word && !name.contains(' ') => format!("Add an image called {name} to the project."),
        None => return Ok(None),
    };
    Err(unresolved(&format!("There is no icon :{name}:"), hint))
}

fn reference(rest: &str) -> Result<(), Diagnostic> {
    if let Some(entity) =
        ["&amp;", "&nbsp;", "&lt;", "&gt;", "&quot;"].into_iter().find(|entity| rest.starts_with(entity))
    {
        return Err(unresolved(&format!("{entity} is HTML"), HTML_HINT));
    }
    match rest.strip_prefix("{{").and_then(|inner| inner.split_once("}}")) {
        Some((name, _)) if !name.contains('{') => Err(unresolved(
            &format!("{} is in a cell", quoted(&rest[..name.len() + 4])),
            format!("In a cell, another column is read as ${{{name}}}."),
        )),
        _ => Ok(()),
    }
}

/// Drops each tag that lacks its partner, so that it prints.
fn paired<'a>(
    text: &str,
    marks: Vec<(Range<usize>, Mark<'a>)>,
    faults: &mut Vec<Diagnostic>,
) -> Vec<(Range<usize>, Mark<'a>)> {
    let mut open: std::collections::HashMap<Discriminant<Tag<'a>>, Vec<usize>> = Default::default();
    let mut alone = vec![false; marks.len()];
    for (index, (_, mark)) in marks.iter().enumerate() {
        match mark {
            Mark::Open(tag) => open.entry(discriminant(tag)).or_default().push(index),
            Mark::Close(tag) => alone[index] = open.entry(discriminant(tag)).or_default().pop().is_none(),
            _ => {}
        }
    }
    open.into_values().flatten().for_each(|index| alone[index] = true);
    let keep = |((bytes, mark), alone): ((Range<usize>, Mark<'a>), bool)| {
        if alone {
            let what = format!("{} has no partner", quoted(&text[bytes.clone()]));
            faults.push(unresolved(&what, "Open and close each tag, as in <b>bold</b>."));
        }
        (!alone).then_some((bytes, mark))
    };
    marks.into_iter().zip(alone).filter_map(keep).collect()
}
