//! A cell as the text of an SVG template: `<tspan>` markup, line breaks and icons. All else is text.

use quick_xml::events::attributes::Attributes;

use super::style::declarations;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::limits::within;
use crate::data::pnpink::unsupported;
use crate::design::template::values::{FontWeight, FromText, invalid};
use crate::design::text::{Formatted, Icon, Paragraph, SUBSCRIPT_EM, SUPERSCRIPT_EM, Span, SpanStyle};
use crate::paint::scene::Color;
use crate::paint::svg::length;

/// No tag or icon is sought further than this, which keeps a long text linear.
const LONGEST_BYTES: usize = 2048;

pub struct Spans<'a> {
    pub source: Formatted<'a>,
    /// Points for each unit of the text element.
    pub pt_per_unit: f64,
    pub nesting: u64,
}

type FindIcon<'a> = dyn FnMut(&str, &SpanStyle) -> Result<Option<Icon>, Diagnostic> + 'a;

impl Spans<'_> {
    /// `icon` is asked about all that stands between two colons. It gives nothing for what is no icon.
    pub fn parse(&self, icon: &mut FindIcon) -> Result<Vec<Paragraph>, Diagnostic> {
        let Formatted { text: cell, base, .. } = self.source;
        let mut paragraphs = Vec::new();
        let mut line = Paragraph::default();
        let mut open = Vec::<SpanStyle>::new();
        let mut rest = cell;
        while let Some(at) = rest.find(['<', ':', '\n', '\\']) {
            let style = open.last().unwrap_or(base);
            self.source.write(&rest[..at], style, &mut line);
            rest = &rest[at..];
            let near = &rest[..rest.floor_char_boundary(LONGEST_BYTES)];
            let tag = near
                .strip_prefix("<tspan")
                .filter(|after| after.starts_with([' ', '>']))
                .and_then(|after| after.split_once('>'));
            let taken = if let Some(sign) = ["\n", "\\n"].into_iter().find(|sign| rest.starts_with(sign)) {
                paragraphs.push(std::mem::take(&mut line));
                sign.len()
            } else if let Some((attributes, _)) = tag {
                open.push(self.styled(style, attributes)?);
                within(open.len() as u64, "nesting", self.nesting, "tags inside each other")?;
                "<tspan>".len() + attributes.len()
            } else if rest.starts_with("</tspan>") {
                open.pop().ok_or_else(|| unsupported(cell, "A </tspan> has no <tspan> before it."))?;
                "</tspan>".len()
            } else if let Some(name) = between_colons(near)
                && let Some(icon) = icon(name, style)?
            {
                line.spans.push(Span::Icon(icon, style.clone()));
                name.len() + 2
            } else {
                self.source.write(&rest[..1], style, &mut line);
                1
            };
            rest = &rest[taken..];
        }
        if !open.is_empty() {
            return Err(unsupported(cell, "Close each <tspan> with </tspan>."));
        }
        self.source.write(rest, base, &mut line);
        paragraphs.push(line);
        Ok(paragraphs)
    }

    fn styled(&self, outer: &SpanStyle, attributes: &str) -> Result<SpanStyle, Diagnostic> {
        let mut given: Vec<(String, String)> = Vec::new();
        for attribute in Attributes::html(attributes, 0) {
            let attribute = attribute.map_err(|_| unsupported(attributes, "Write <tspan fill='red'>."))?;
            let key = attribute.key.as_ref().to_owned();
            let value = attribute.value.into_owned();
            match &*key {
                "style" => given.extend(declarations(&value).map(|(key, value)| (key.to_owned(), value.to_owned()))),
                _ => given.push((key, value)),
            }
        }
        // The others are measured against the size, and a stroke's width needs its colour.
        given.sort_by_key(|(key, _)| (key != "font-size", key == "stroke-width"));
        let mut style = outer.clone();
        for (key, value) in given.iter().filter(|(_, value)| !value.trim().is_empty()) {
            self.set(&mut style, outer, key, value.trim())?;
        }
        Ok(style)
    }

    fn set(&self, style: &mut SpanStyle, outer: &SpanStyle, key: &str, value: &str) -> Result<(), Diagnostic> {
        let in_pt = |em_pt: f64| {
            let pt = length(value, em_pt / self.pt_per_unit)
                .map(|units| units * self.pt_per_unit)
                .filter(|pt| pt.abs() <= 2000.0);
            pt.ok_or_else(|| invalid(value, &format!("a length for {key}"), "Write 12, 9pt or 80%."))
        };
        let color = || Color::from_text(value, Default::default());
        match (key, value) {
            ("fill", _) => style.color = color()?,
            ("fill-opacity" | "opacity", _) => {
                style.color = style.color.faded(in_pt(self.pt_per_unit)? / self.pt_per_unit)
            }
            ("stroke", _) => style.outline = Some((color()?, 0.5 * self.pt_per_unit / style.size_pt)),
            ("stroke-width", _) => {
                let reach_em = in_pt(style.size_pt)?.max(0.0) / 2.0 / style.size_pt;
                style.outline = style.outline.map(|(color, _)| (color, reach_em));
            }
            ("font-size", _) => style.size_pt = in_pt(outer.size_pt)?.max(0.1),
            ("font-family", _) => style.font = value.into(),
            ("font-weight", "bolder") => style.weight = (outer.weight + 300.0).min(900.0),
            ("font-weight", _) => style.weight = FontWeight::from_text(value, Default::default())?.0,
            ("font-style", _) => style.italic = value != "normal",
            ("text-decoration" | "text-decoration-line", _) => {
                style.underline |= value.contains("underline");
                style.strike |= value.contains("line-through");
            }
            ("letter-spacing", _) => style.letter_spacing_pt = in_pt(style.size_pt)?,
            ("baseline-shift", "super") => style.rise_pt = outer.rise_pt + SUPERSCRIPT_EM * outer.size_pt,
            ("baseline-shift", "sub") => style.rise_pt = outer.rise_pt + SUBSCRIPT_EM * outer.size_pt,
            ("baseline-shift", _) => style.rise_pt = outer.rise_pt + in_pt(outer.size_pt)?,
            // A span's stroke always lies beneath its letters, with round corners.
            ("id" | "paint-order" | "stroke-linejoin", _) => {}
            _ => {
                let hint = format!("A <tspan> takes colours, strokes and font properties, but not {}.", quoted(key));
                return Err(unsupported(&format!("{key}='{value}'"), &hint));
            }
        }
        Ok(())
    }
}

/// What stands between the colon that `text` starts with and the next one outside brackets, if it is one word.
fn between_colons(text: &str) -> Option<&str> {
    let inner = text.strip_prefix(':')?;
    let mut depth = 0;
    let end = inner.find(|letter: char| {
        depth += i32::from(matches!(letter, '[' | '{')) - i32::from(matches!(letter, ']' | '}'));
        depth <= 0 && (letter == ':' || letter.is_whitespace())
    })?;
    (end > 0 && inner[end..].starts_with(':')).then(|| &inner[..end])
}
