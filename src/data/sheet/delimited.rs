//! CSV and TSV.

use encoding_rs::Encoding;

use super::builder::{Builder, with_plain_newlines};
use super::encoding::{Decoded, decode, has_lost_letter, misnamed};
use super::grid::Sheet;
use super::number::DecimalStyle;
use super::reading::Reading;
use super::separator;
use super::source::Source;
use super::workbook::unreadable;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits::Limits;
use crate::base::output::Monitor;
use crate::base::project::extension;

/// Ctrl-Z, with which old programs end a file.
const END_OF_FILE: char = '\x1a';

pub fn read(
    name: &str,
    bytes: &[u8],
    reading: &Reading,
    limits: &Limits,
    monitor: &Monitor,
) -> Result<Sheet, Diagnostic> {
    let Text { text, encoding, is_guess, is_misnamed, separator } = Text::of(name, bytes, reading)?;
    // A table that was copied from a chat ends with its code fence, which would be a card.
    let text = text.trim_end().strip_suffix("```").filter(|rest| rest.ends_with('\n')).unwrap_or(&text);
    let source = Source::new(text.as_bytes(), monitor);
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(source);
    let mut cells = Builder::new(name, None, limits);
    cells.marks.guessed = is_guess.then_some(encoding);
    let mut record = csv::StringRecord::new();
    let mut start = 0;
    let mut row = 0;
    while reader.read_record(&mut record).map_err(unreadable)? {
        let end = reader.position().byte() as usize;
        let line = text[start..end].trim_start_matches('\n');
        // The reader passes over empty lines, but a spreadsheet numbers them.
        row += (end - start - line.len()) as u32;
        let mut rest = line;
        for (column, field) in (0..).zip(&record) {
            let (typed, is_stray) = first_field(rest, field, separator);
            if is_misnamed && has_lost_letter(field) {
                return Err(misnamed(encoding).at_cell(&cells.cell(row, column)));
            }
            if is_stray && field.contains('\n') {
                return Err(unclosed_quote().at_cell(&cells.cell(row, column)));
            }
            cells.push(row, column, if is_stray { typed } else { field })?;
            rest = rest.get(typed.len() + 1..).unwrap_or_default();
        }
        if !record.as_slice().trim().is_empty() {
            cells.fields.push((row, record.len()));
        } else if record.len() > 1 {
            cells.separator_rows.push(row);
        }
        (start, row) = (end, row + 1);
    }
    // Spreadsheets separate with semicolons where the comma is taken by decimals.
    let mut sheet = cells.finish(if separator == b';' { DecimalStyle::Comma } else { DecimalStyle::Unsettled })?;
    sheet.separator = Some(separator.into());
    Ok(sheet)
}

/// The start of `line` that was read as `field`, and whether it opens with a quote that does not enclose it. The reader
/// drops such quotes, but those of `"Run!" she cried` are part of the text.
fn first_field<'a>(line: &'a str, field: &str, separator: u8) -> (&'a str, bool) {
    let Some(mut after) = line.strip_prefix('"') else { return (line.get(..field.len()).unwrap_or_default(), false) };
    loop {
        let Some((_, next)) = after.split_once('"') else { return (line, true) };
        match next.strip_prefix('"') {
            Some(after_doubled) => after = after_doubled,
            None => {
                let end = next.find([char::from(separator), '\n']).unwrap_or(next.len());
                return (&line[..line.len() - next.len() + end], !next[..end].trim().is_empty());
            }
        }
    }
}

pub struct Text {
    /// It ends with a line break, so that a quote that is left open always takes one in.
    text: String,
    pub encoding: &'static Encoding,
    is_guess: bool,
    is_misnamed: bool,
    pub separator: u8,
}

impl Text {
    pub fn of(name: &str, bytes: &[u8], reading: &Reading) -> Result<Self, Diagnostic> {
        let Decoded { text, encoding, is_guess, is_misnamed } = decode(bytes, reading);
        let text = with_plain_newlines(text.trim_end_matches([END_OF_FILE, '\r', '\n'])) + "\n";
        if text.contains('\0') {
            return Err(unreadable("it is neither a workbook nor text in a known encoding"));
        }
        let separator = match reading.separator {
            Some(given) => u8::try_from(given).ok().filter(u8::is_ascii).ok_or_else(|| {
                Diagnostic::new(Code::ValueInvalid, format!("\"{given}\" cannot be a separator."))
                    .hint("Use an ASCII character, such as ; or |.")
            })?,
            None if extension(name) == "tsv" => b'\t',
            None => separator::find(&text, &reading.columns),
        };
        Ok(Self { text, encoding, is_guess, is_misnamed, separator })
    }
}

fn unclosed_quote() -> Diagnostic {
    Diagnostic::new(Code::QuoteUnclosed, "The quote that opens this cell is not closed, so it takes in the rows below.")
        .hint("End the cell with a quote, and write a quote inside it twice: \"Say \"\"hi\"\"\".")
}
