//! A CSV as its bytes have it. What is not changed stays: encoding, separator, quotes and line ends.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::data::sheet::{self, Reading, Sheet, parse_address};
use crate::pipeline::Build;

const LINE_ENDS: [&str; 3] = ["\r\n", "\n", "\r"];
const ELSEWHERE: &str = "Change it in a spreadsheet program, and upload the file again.";

#[derive(Clone)]
pub struct Csv {
    encoding: &'static Encoding,
    separator: char,
    /// The byte order mark, if there is one.
    head: String,
    lines: Vec<Line>,
    /// For lines that have none of their own.
    line_end: &'static str,
    /// Whether the last line has an end.
    is_ended: bool,
    /// What follows the rows and is not read: a Ctrl-Z, or a code fence.
    tail: String,
}

#[derive(Clone, Default)]
struct Line {
    /// With their quotes and spaces. An empty line has none.
    fields: Vec<String>,
    end: Option<&'static str>,
}

impl Csv {
    pub fn new(file: &str, bytes: &[u8], reading: &Reading) -> Result<Self, Diagnostic> {
        let (encoding, separator) = sheet::text_form(file, bytes, reading)
            .ok_or_else(|| refused("Only the cells of a CSV or TSV file can be written here.", ELSEWHERE))?;
        let text = encoding.decode_without_bom_handling(bytes).0;
        let unmarked = text.trim_start_matches('\u{feff}');
        let (mut rest, tail) = unmarked.split_at(tail_start(unmarked));
        let separator = char::from(separator);
        let mut lines = Vec::new();
        while !rest.is_empty() {
            lines.push(take_line(&mut rest, separator));
        }
        Ok(Self {
            encoding,
            separator,
            head: text[..text.len() - unmarked.len()].to_owned(),
            line_end: lines.first().and_then(|line| line.end).unwrap_or("\n"),
            is_ended: lines.last().is_none_or(|line| line.end.is_some()),
            lines,
            tail: tail.to_owned(),
        })
    }

    /// A file with no rows yet. Its byte order mark tells Excel that it is UTF-8.
    pub fn empty() -> Self {
        Self {
            encoding: encoding_rs::UTF_8,
            separator: ',',
            head: "\u{feff}".into(),
            lines: Vec::new(),
            line_end: "\n",
            is_ended: true,
            tail: String::new(),
        }
    }

    /// How many rows it has, and how many columns its widest has.
    pub fn size(&self) -> (usize, usize) {
        (self.lines.len(), self.lines.iter().map(|line| line.fields.len()).max().unwrap_or(0))
    }

    pub fn fields_in(&self, row: usize) -> usize {
        self.lines.get(row).map_or(0, |line| line.fields.len())
    }

    /// Each of `rows` and `columns` is a present one, or a new one. A line with fewer than `usual` fields stays short.
    pub fn rearranged(&self, rows: &[Option<usize>], columns: &[Option<usize>], usual: usize) -> Self {
        // A file of one column has no separator that anybody could type.
        let gains_separator = self.separator.is_control() && self.separator != '\t' && columns.len() > 1;
        let separator = if gains_separator { ',' } else { self.separator };
        let kept = |field: &String| match gains_separator && field.contains(',') && !field.ends_with('"') {
            true => in_quotes(field),
            false => field.clone(),
        };
        let line = |row: &Option<usize>| {
            let Some(old) = row.and_then(|row| self.lines.get(row)) else { return Line::default() };
            let field = |column: &Option<usize>| match column {
                Some(column) => old.fields.get(*column).map(kept),
                None => (old.fields.len() >= usual.max(1)).then(String::new),
            };
            let mut fields: Vec<Option<String>> = columns.iter().map(field).collect();
            while fields.pop_if(|field| field.is_none()).is_some() {}
            Line { fields: fields.into_iter().map(Option::unwrap_or_default).collect(), end: old.end }
        };
        let lines = rows.iter().map(line).collect();
        Self { separator, lines, head: self.head.clone(), tail: self.tail.clone(), ..*self }
    }

    /// Makes a row at least this wide. Rows are added up to it.
    pub fn widen(&mut self, row: usize, width: usize) {
        if self.lines.len() <= row {
            self.lines.resize_with(row + 1, Line::default);
        }
        if self.lines[row].fields.len() < width {
            self.lines[row].fields.resize(width, String::new());
        }
    }

    pub fn set(&mut self, row: usize, column: usize, text: &str) -> Result<(), Diagnostic> {
        if !text.is_ascii() && encode(text, self.encoding).is_none() {
            let why = format!("The file is saved as {}, which lacks a letter of this text.", self.encoding.name());
            return Err(refused(&why, "Save the sheet as CSV UTF-8, and upload it again."));
        }
        self.widen(row, column + 1);
        let field = &mut self.lines[row].fields[column];
        let needs_quotes = field.starts_with('"') || text.contains([self.separator, '"', '\n', '\r']);
        *field = if needs_quotes { in_quotes(text) } else { text.to_owned() };
        Ok(())
    }

    pub fn bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        let separator = self.separator.to_string();
        let mut text = self.head.clone();
        for (at, line) in self.lines.iter().enumerate() {
            let fields = line.fields.join(&separator);
            text.push_str(&fields);
            // An empty line is nothing but its end.
            if self.is_ended || at + 1 < self.lines.len() || fields.is_empty() {
                text.push_str(line.end.unwrap_or(self.line_end));
            }
        }
        text.push_str(&self.tail);
        encode(&text, self.encoding).ok_or_else(misread)
    }

    /// Fails if it was made from `bytes` with a loss, as when some of them are no letter in its encoding.
    pub fn exactly(self, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let lossy = || refused("The file has letters that cannot be read, and saving would lose them.", ELSEWHERE);
        if self.bytes().is_ok_and(|own| own == bytes) { Ok(self) } else { Err(lossy()) }
    }
}

/// `bytes`, which are some state of `file`, with `text` in one cell.
pub fn with_cell(build: Build<'_>, file: &str, bytes: &[u8], cell: &str, text: &str) -> Result<Vec<u8>, Diagnostic> {
    let (row, column) = parse_address(cell)?;
    let reading = build.sheet(Some(file), None).map(|open| open.reading).unwrap_or_default();
    let mut csv = Csv::new(file, bytes, &reading)?.exactly(bytes)?;
    if row as usize > csv.lines.len() + usize::from(csv.is_ended) {
        return Err(refused(&format!("The sheet ends before {cell}."), "Fill the rows in order."));
    }
    csv.set(row as usize, column as usize, text)?;
    let new = csv.bytes()?;

    // The encoding and the separator are told from the file's content, which has just changed.
    let read = |bytes: &[u8]| sheet::read_as(file, bytes, &reading, build.limits);
    let before = read(bytes)?;
    let after = read(&new)?;
    let at = (row, column as usize);
    if !is_read_as(text, after.text(at.0, at.1)) || !others(&before, at).eq(others(&after, at)) {
        return Err(misread());
    }
    Ok(new)
}

/// A reader trims a cell, and has one kind of line break.
pub fn is_read_as(typed: &str, read: &str) -> bool {
    typed == read || read.split_whitespace().eq(typed.split_whitespace())
}

pub fn refused(why: &str, hint: &str) -> Diagnostic {
    Diagnostic::new(Code::CellNotWritable, why).hint(hint)
}

pub fn misread() -> Diagnostic {
    refused("The file would not be read as it should be with this change.", ELSEWHERE)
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

fn in_quotes(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

fn tail_start(text: &str) -> usize {
    let rows = text.trim_end_matches(['\x1a', '\r', '\n']);
    match rows.trim_end().strip_suffix("```").filter(|rest| rest.ends_with(['\n', '\r'])) {
        Some(before_fence) => before_fence.len(),
        None => text[rows.len()..].find('\x1a').map_or(text.len(), |at| rows.len() + at),
    }
}

fn take_line(rest: &mut &str, separator: char) -> Line {
    let mut fields = Vec::new();
    loop {
        let (field, after) = rest.split_at(field_length(rest, separator));
        fields.push(field.to_owned());
        *rest = after.strip_prefix(separator).unwrap_or(after);
        if !after.starts_with(separator) {
            break;
        }
    }
    if fields == [""] {
        fields.clear();
    }
    let end = LINE_ENDS.into_iter().find(|end| rest.starts_with(end));
    *rest = &rest[end.map_or(0, str::len)..];
    Line { fields, end }
}

/// A quote counts only at the start of a field, and two of them inside it stand for one.
fn field_length(rest: &str, separator: char) -> usize {
    let mut quoted = 0;
    while rest[quoted..].starts_with('"') {
        quoted = rest[quoted + 1..].find('"').map_or(rest.len(), |closing| quoted + closing + 2);
    }
    rest[quoted..].find([separator, '\n', '\r']).map_or(rest.len(), |end| quoted + end)
}
