//! A CSV with one cell changed. Every other byte stays: encoding, separator, quotes and line ends.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::data::sheet::{self, Sheet, parse_address};
use crate::pipeline::Build;

/// `bytes`, which are some state of `file`, with `text` in one cell.
pub fn with_cell(build: Build<'_>, file: &str, bytes: &[u8], cell: &str, text: &str) -> Result<Vec<u8>, Diagnostic> {
    let refused = |why: &str, hint: &str| Diagnostic::new(Code::CellNotWritable, why).hint(hint);
    let elsewhere = "Change it in a spreadsheet program, and upload the file again.";
    let (row, column) = parse_address(cell)?;
    let reading = build.sheet(Some(file), None).map(|open| open.reading).unwrap_or_default();
    let (encoding, separator) = sheet::text_form(file, bytes, &reading)
        .ok_or_else(|| refused("Only the cells of a CSV or TSV file can be written here.", elsewhere))?;

    let old = encoding.decode_without_bom_handling(bytes).0;
    let new = spliced(&old, char::from(separator), (row, column), text)
        .ok_or_else(|| refused(&format!("The sheet ends before {cell}."), "Fill the rows in order."))?;
    let new = encode(&new, encoding).ok_or_else(|| {
        let why = format!("The file is saved as {}, which lacks a letter of this text.", encoding.name());
        refused(&why, "Save the sheet as CSV UTF-8, and upload it again.")
    })?;

    // The encoding and the separator are told from the file's content, which has just changed.
    let read = |bytes: &[u8]| sheet::read_as(file, bytes, &reading, build.limits);
    let before = read(bytes)?;
    let after = read(&new)?;
    let at = (row, column as usize);
    let is_as_typed = after.text(at.0, at.1).split_whitespace().eq(text.split_whitespace());
    let is_rest_kept = encode(&old, encoding).as_deref() == Some(bytes) && others(&before, at).eq(others(&after, at));
    if !is_as_typed || !is_rest_kept {
        return Err(refused("The file would not be read as it should be with this text in it.", elsewhere));
    }
    Ok(new)
}

/// Every cell but one.
fn others(sheet: &Sheet, but: (u32, usize)) -> impl Iterator<Item = ((u32, usize), &str)> {
    let cells = sheet.rows().flat_map(|row| row.filled().map(move |(column, text)| ((row.number(), column), text)));
    cells.filter(move |(at, _)| *at != but)
}

fn encode(text: &str, encoding: &'static Encoding) -> Option<Vec<u8>> {
    if encoding == UTF_16LE || encoding == UTF_16BE {
        let unit = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        return Some(text.encode_utf16().flat_map(unit).collect());
    }
    let (bytes, _, has_gaps) = encoding.encode(text);
    (!has_gaps).then(|| bytes.into_owned())
}

/// `csv` with `text` in one field. A short row is filled up to it, and the row after the last is added.
fn spliced(csv: &str, separator: char, (row, column): (u32, u32), text: &str) -> Option<String> {
    let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| csv.contains(end)).unwrap_or("\n");
    let mut at = csv.len() - csv.trim_start_matches('\u{feff}').len();
    let mut place = (0, 0);
    let mut before = String::new();
    let mut after = "";
    let range: Range<usize> = loop {
        let end = at + field_length(&csv[at..], separator);
        let rest = &csv[end..];
        if place == (row, column) {
            break at..end;
        } else if rest.starts_with(separator) {
            (at, place.1) = (end + 1, place.1 + 1);
        } else if place.0 == row {
            before = separator.to_string().repeat((column - place.1) as usize);
            break end..end;
        } else if !rest.is_empty() {
            (at, place) = (end + if rest.starts_with("\r\n") { 2 } else { 1 }, (place.0 + 1, 0));
        } else if place.0 + 1 == row {
            before = format!("{line_end}{}", separator.to_string().repeat(column as usize));
            break end..end;
        } else {
            return None;
        }
    };
    if range.start == csv.len() && csv.ends_with(['\n', '\r']) {
        after = line_end;
    }
    let needs_quotes = csv[range.clone()].starts_with('"') || text.contains([separator, '"', '\n', '\r']);
    let field = if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.to_owned() };
    Some([&csv[..range.start], &before, &field, after, &csv[range.end..]].concat())
}

/// A quote counts only at the start of a field, and two of them inside it stand for one.
fn field_length(rest: &str, separator: char) -> usize {
    let mut quoted = 0;
    while rest[quoted..].starts_with('"') {
        quoted = rest[quoted + 1..].find('"').map_or(rest.len(), |closing| quoted + closing + 2);
    }
    rest[quoted..].find([separator, '\n', '\r']).map_or(rest.len(), |end| quoted + end)
}
