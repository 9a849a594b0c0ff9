//! The texts of an XLSX, and the styles of its cells.

use std::collections::HashMap;
use std::io::BufReader;
use std::ops::Range;

use super::formats::NumberStyle;
use crate::base::diagnostic::Diagnostic;
use crate::base::formatting::{Format, Formatting};
use crate::base::limits::{Limits, within};
use crate::data::sheet::workbook::Workbook;
use crate::data::sheet::xml::{Element, Xml};

#[derive(Default)]
pub struct RichText {
    pub text: String,
    /// Those that have a font of their own. All else is in the cell's.
    runs: Vec<(Range<usize>, Format)>,
}

impl RichText {
    /// A shared or an inline string. Its phonetic guides are no part of it.
    pub fn of(element: &Element) -> Self {
        let mut rich = Self::default();
        for child in element.children() {
            let start = rich.text.len();
            let words = if child.name() == "r" { child.child("t") } else { Some(child).filter(|t| t.name() == "t") };
            rich.text.push_str(&unescaped(words.map(Element::text).unwrap_or_default()));
            rich.runs.extend(child.child("rPr").map(|font| (start..rich.text.len(), font_format(font))));
        }
        rich
    }

    pub fn formatting(&self, of_cell: Format) -> Formatting {
        let mut formatting = Formatting::default();
        if self.runs.is_empty() {
            return formatting;
        }
        let mut done = 0;
        for (bytes, format) in &self.runs {
            formatting.set(done..bytes.start, of_cell);
            formatting.set(bytes.clone(), *format);
            done = bytes.end;
        }
        formatting.set(done..self.text.len(), of_cell);
        formatting.partial(&self.text)
    }
}

pub fn shared_texts(workbook: &mut Workbook, path: &str, limits: &Limits) -> Result<Vec<RichText>, Diagnostic> {
    let mut xml = Xml::new(BufReader::new(workbook.file(path)?));
    xml.root()?;
    let mut texts = Vec::new();
    let mut bytes = 0;
    while let Some(entry) = xml.child()? {
        let rich = RichText::of(&xml.whole(entry)?);
        bytes += rich.text.len() as u64;
        within(bytes, "upload_bytes", limits.upload_bytes, "bytes of text in the workbook")?;
        within(texts.len() as u64, "cells", limits.cells, "texts in the workbook")?;
        texts.push(rich);
    }
    Ok(texts)
}

pub struct Style {
    pub number: NumberStyle,
    pub font: Format,
    /// "Center Across Selection".
    pub is_centred_across: bool,
}

impl Style {
    pub const PLAIN: &Self = &Self { number: NumberStyle::General, font: Format::PLAIN, is_centred_across: false };
}

/// By the number that cells give.
pub fn styles(sheet: &Element) -> Vec<Style> {
    let code = |entry: &Element| Some((entry.number::<u32>("numFmtId")?, entry.get("formatCode")?.into_owned()));
    let codes: HashMap<u32, String> = sheet.list("numFmts").filter_map(code).collect();
    let fonts: Vec<Format> = sheet.list("fonts").map(font_format).collect();
    let style = |entry: &Element| {
        let id = entry.number("numFmtId").unwrap_or(0);
        let font = fonts.get(entry.number("fontId").unwrap_or(0)).copied().unwrap_or_default();
        let alignment = entry.child("alignment").and_then(|alignment| alignment.get("horizontal"));
        let is_centred_across = alignment.is_some_and(|alignment| alignment == "centerContinuous");
        Style { number: NumberStyle::of(id, codes.get(&id).map(String::as_str)), font, is_centred_across }
    };
    sheet.list("cellXfs").map(style).collect()
}

fn font_format(font: &Element) -> Format {
    let is_on = |name| font.child(name).map(|tag| !matches!(tag.get("val").as_deref(), Some("0" | "false" | "none")));
    let is_placed = |place: &str| font.child("vertAlign").and_then(|tag| tag.get("val")).map(|given| given == place);
    Format::PLAIN.changed([
        (Format::BOLD, is_on("b")),
        (Format::ITALIC, is_on("i")),
        (Format::UNDERLINE, is_on("u")),
        (Format::STRIKE, is_on("strike")),
        (Format::SUPERSCRIPT, is_placed("superscript")),
        (Format::SUBSCRIPT, is_placed("subscript")),
    ])
}

/// Excel writes a character that XML cannot hold as `_x000D_`.
pub fn unescaped(text: String) -> String {
    if !text.contains("_x") {
        return text;
    }
    let mut plain = String::new();
    let mut rest = text.as_str();
    while let Some((before, after)) = rest.split_once("_x") {
        let digits = after.get(..5).and_then(|escape| escape.strip_suffix('_'));
        let letter = digits.and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?));
        plain.push_str(before);
        match letter {
            Some(letter) => plain.push(letter),
            None => plain.push_str("_x"),
        }
        rest = if letter.is_some() { &after[5..] } else { after };
    }
    plain + rest
}
