//! Text that has the formatting of a spreadsheet's cell.

use std::ops::Range;

use super::{Paragraph, SUBSCRIPT_EM, SUPERSCRIPT_EM, SpanStyle};
use crate::base::formatting::{Format, Formatting};

/// A text with its formatting, and the style that it has where there is none and no markup.
#[derive(Clone, Copy)]
pub struct Formatted<'a> {
    pub text: &'a str,
    pub formatting: &'a Formatting,
    pub base: &'a SpanStyle,
}

impl Formatted<'_> {
    /// Adds `part`, which is a slice of the text. `style` is what the markup around it gives.
    pub fn write(self, part: &str, style: &SpanStyle, line: &mut Paragraph) {
        if self.formatting.is_plain() {
            return line.push_text(part, style);
        }
        for (Range { start, end }, format) in self.formatting.of_part(self.text, part).runs(0..part.len()) {
            line.push_text(&part[start..end], &self.styled(style, format));
        }
    }

    fn styled(self, outer: &SpanStyle, format: Format) -> SpanStyle {
        let mut style = outer.clone();
        if format.has(Format::BOLD) {
            style.weight = style.weight.max(self.base.bolder());
        }
        style.italic |= format.has(Format::ITALIC);
        style.underline |= format.has(Format::UNDERLINE);
        style.strike |= format.has(Format::STRIKE);
        if format.has(Format::SUPERSCRIPT) {
            style.raise(SUPERSCRIPT_EM);
        } else if format.has(Format::SUBSCRIPT) {
            style.raise(SUBSCRIPT_EM);
        }
        style
    }
}

impl SpanStyle {
    pub fn bolder(&self) -> f32 {
        if self.weight < 700.0 { 700.0 } else { 900.0 }
    }

    /// Makes it a superscript, or a subscript.
    pub fn raise(&mut self, rise_em: f64) {
        self.rise_pt += self.size_pt * rise_em;
        self.size_pt = (self.size_pt * 0.65).max(1.0);
    }
}
