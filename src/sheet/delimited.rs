//! CSV and TSV.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::grid::{Builder, Sheet, with_plain_newlines};
use super::number::DecimalStyle;
use super::workbook::unreadable;
use crate::diagnostic::Diagnostic;
use crate::limits::Limits;
use crate::project::extension;

/// How much of the text the separator is told from.
const SAMPLE_BYTES: usize = 16 * 1024;

pub fn read(name: &str, bytes: &[u8], separator: Option<char>, limits: &Limits) -> Result<Sheet, Diagnostic> {
    let (text, _, separator) = decode(name, bytes, separator)?;
    // A table that was copied from a chat ends with its code fence, which would be a card.
    let text = text.trim_end().strip_suffix("```").filter(|rest| rest.ends_with('\n')).unwrap_or(&text);
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let mut cells = Builder::new(name, None, limits);
    let (mut record, mut start, mut row) = (csv::StringRecord::new(), 0, 0);
    while reader.read_record(&mut record).map_err(unreadable)? {
        let end = reader.position().byte() as usize;
        let line = text[start..end].trim_start_matches('\n');
        // The reader passes over empty lines, but a spreadsheet numbers them.
        row += (end - start - line.len()) as u32;
        let mut unchecked = line;
        for (column, field) in (0..).zip(&record) {
            if field.contains('\n') {
                let written = format!("\"{}\"", field.trim_end_matches([' ', '\t']).replace('"', "\"\""));
                let exact = format!("\"{}\"", field.replace('"', "\"\""));
                let closed = unchecked.split_once(&exact).or_else(|| unchecked.split_once(&written));
                (_, unchecked) = closed.ok_or_else(|| unclosed_quote().at_cell(&cells.cell(row, column)))?;
            }
            cells.push(row, column, field)?;
        }
        if !record.as_slice().trim().is_empty() {
            cells.fields.push((row, record.len()));
        } else if record.len() > 1 {
            cells.separator_rows.push(row);
        }
        (start, row) = (end, row + 1);
    }
    // Spreadsheets separate with semicolons where the comma is taken by decimals.
    Ok(cells.finish(if separator == b';' { DecimalStyle::Comma } else { DecimalStyle::Unsettled }))
}

/// A file's text, its encoding and its separator. The text ends with a line break, so that a quote that is left open
/// always takes one in.
pub fn decode(
    name: &str,
    bytes: &[u8],
    separator: Option<char>,
) -> Result<(String, &'static Encoding, u8), Diagnostic> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    let text = with_plain_newlines(&text) + "\n";
    if text.contains('\0') {
        return Err(unreadable("it is neither a workbook nor text in a known encoding"));
    }
    let separator = match separator {
        Some(given) => u8::try_from(given).ok().filter(u8::is_ascii).ok_or_else(|| {
            Diagnostic::error("VALUE_INVALID", format!("\"{given}\" cannot be a separator."))
                .hint("Use an ASCII character, such as ; or |.")
        })?,
        None if extension(name) == "tsv" => b'\t',
        None => sniff(&text),
    };
    Ok((text, encoding, separator))
}

/// The sniffer also offers spaces and other characters of prose, and for ragged rows one that the text lacks.
fn sniff(text: &str) -> u8 {
    let sample = &text.as_bytes()[..text.floor_char_boundary(SAMPLE_BYTES)];
    let found = csv_nose::Sniffer::new().quote(csv_nose::Quote::Some(b'"')).sniff_bytes(sample);
    let is_plausible = |found: &u8| b";\t|".contains(found) && sample.contains(found);
    found.ok().map(|found| found.dialect.delimiter).filter(is_plausible).unwrap_or(b',')
}

fn unclosed_quote() -> Diagnostic {
    Diagnostic::error("QUOTE_UNCLOSED", "The quote that opens this cell is not closed, so it takes in the rows below.")
        .hint("End the cell with a quote, and write a quote inside it twice: \"Say \"\"hi\"\"\".")
}
