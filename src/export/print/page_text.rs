//! The line of text in a page's margin.

use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::output::Side;

const PLACEHOLDERS: [&str; 6] = ["{Page}", "{Pages}", "{Sheet}", "{Sheets}", "{Side}", "{File}"];
/// More would be too small to read.
const MOST_LETTERS: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub struct PageText(Vec<Part>);

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Text(String),
    /// By its position in [`PLACEHOLDERS`].
    Placeholder(usize),
}

/// Where a page stands in its file. Both numbers count from 1, and each comes with its total.
pub struct Position<'a> {
    pub page: (usize, usize),
    pub sheet: (usize, usize),
    pub side: Side,
    pub file: &'a str,
}

impl PageText {
    pub fn parse(typed: &str) -> Result<Self, Diagnostic> {
        if typed.chars().count() > MOST_LETTERS {
            let fault = Diagnostic::new(Code::ValueInvalid, format!("PageText is longer than {MOST_LETTERS} letters."));
            return Err(fault.hint("It is one line in the margin, so keep it short."));
        }
        let mut parts = Vec::new();
        let mut rest = typed;
        while let Some((start, end)) = rest.find('{').and_then(|start| Some((start, start + rest[start..].find('}')?)))
        {
            let name = &rest[start..=end];
            let known = PLACEHOLDERS.iter().position(|known| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
                Diagnostic::new(Code::ValueInvalid, format!("{} means nothing in PageText.", quoted(name)))
                    .suggest(name, PLACEHOLDERS)
            })?;
            parts.extend([Part::Text(rest[..start].to_owned()), Part::Placeholder(known)]);
            rest = &rest[end + 1..];
        }
        parts.push(Part::Text(rest.to_owned()));
        Ok(Self(parts))
    }

    pub fn fill(&self, Position { page, sheet, side, file }: &Position) -> String {
        let side = match side {
            Side::Front => "Front",
            Side::Back => "Back",
        };
        let values: [&dyn ToString; PLACEHOLDERS.len()] = [&page.0, &page.1, &sheet.0, &sheet.1, &side, file];
        let texts = self.0.iter().map(|part| match part {
            Part::Text(text) => text.clone(),
            Part::Placeholder(index) => values[*index].to_string(),
        });
        texts.collect()
    }
}
