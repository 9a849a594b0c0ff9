//! The text that a cell of an ODS shows.

use super::styles::Styles;
use crate::base::diagnostic::Diagnostic;
use crate::base::formatting::{Format, Formatting};
use crate::base::limits::{Limits, within};
use crate::data::sheet::error_values::{UNCALCULATED, is_error_value};
use crate::data::sheet::xml::{Element, Part};

/// `format` is that of the whole cell.
pub fn shown(
    cell: &Element,
    format: Format,
    styles: &Styles,
    limits: &Limits,
) -> Result<(String, Formatting), Diagnostic> {
    let mut writer = Writer { text: String::new(), formatting: Formatting::default(), styles, limits };
    let mut paragraphs = 0;
    for paragraph in cell.children().filter(|child| matches!(child.name(), "p" | "h")) {
        writer.push(if paragraphs > 0 { "\n" } else { "" }, format);
        writer.parts(paragraph, format)?;
        paragraphs += 1;
    }
    let is_error = cell.all("value-type").any(|kind| kind == "error");
    let text = if is_error && !is_error_value(&writer.text) {
        "#ERROR!".to_owned()
    } else if paragraphs > 0 {
        let formatting = writer.formatting.partial(&writer.text);
        return Ok((writer.text, formatting));
    } else if cell.get("formula").is_some() && cell.get("value-type").is_none() {
        UNCALCULATED.to_owned()
    } else {
        // The stored value stands in when a program saved no shown text.
        let names = ["value", "date-value", "time-value", "boolean-value", "string-value"];
        names.into_iter().find_map(|name| cell.get(name)).unwrap_or_default().into_owned()
    };
    Ok((text, Formatting::default()))
}

struct Writer<'a> {
    text: String,
    formatting: Formatting,
    styles: &'a Styles,
    limits: &'a Limits,
}

impl Writer<'_> {
    fn push(&mut self, words: &str, format: Format) {
        self.formatting.set(self.text.len()..self.text.len() + words.len(), format);
        self.text.push_str(words);
    }

    /// Comments and drawings are no part of the text.
    fn parts(&mut self, element: &Element, format: Format) -> Result<(), Diagnostic> {
        for part in &element.parts {
            let inner = match part {
                Part::Text(words) => {
                    self.push(words, format);
                    continue;
                }
                Part::Element(inner) => inner,
            };
            match inner.name() {
                "line-break" => self.push("\n", format),
                "tab" => self.push("\t", format),
                "s" => {
                    let spaces: u32 = inner.number("c").unwrap_or(1);
                    let bytes = self.text.len() as u64 + u64::from(spaces);
                    within(bytes, "face_text_bytes", self.limits.face_text_bytes, "bytes of text in a cell")?;
                    self.push(&" ".repeat(spaces as usize), format);
                }
                "annotation" | "frame" | "ruby-text" => {}
                _ => self.parts(inner, self.styles.format("text", inner.get("style-name").as_deref(), format))?,
            }
        }
        Ok(())
    }
}
