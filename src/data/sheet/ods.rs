//! OpenDocument spreadsheets. They store each cell's shown text beside its value, and that text is what is read.

use std::io::{BufRead, BufReader};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::grid::{Builder, Sheet, UNCALCULATED, is_error_value};
use super::number::DecimalStyle;
use super::source::Source;
use super::workbook::{archive, pick_tab, unreadable};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::{Limits, within};
use crate::base::remote::Tab;

pub fn tabs(source: &Source<'_>) -> Result<Vec<String>, Diagnostic> {
    let mut archive = archive(source)?;
    let mut content = ContentXml::new(BufReader::new(archive.by_name("content.xml").map_err(unreadable)?));
    let mut titles = Vec::new();
    while let Some(title) = content.next_tab()? {
        titles.push(title);
        content.skip("table:table")?;
    }
    Ok(titles)
}

pub fn read(name: &str, source: &Source<'_>, tab: Option<&Tab>, limits: &Limits) -> Result<Sheet, Diagnostic> {
    let position = if tab.is_some() { pick_tab(&tabs(source)?, tab)? } else { 0 };
    let mut archive = archive(source)?;
    let mut content = ContentXml::new(BufReader::new(archive.by_name("content.xml").map_err(unreadable)?));
    let mut titles = Vec::new();
    let mut cells = None;
    while let Some(title) = content.next_tab()? {
        if titles.len() == position {
            content.rows(cells.insert(Builder::new(name, Some(&title), limits)), limits)?;
        } else {
            content.skip("table:table")?;
        }
        titles.push(title);
    }
    let mut cells = cells.ok_or_else(|| unreadable("it has no tabs"))?;
    cells.tabs = titles;
    Ok(cells.finish(DecimalStyle::Unsettled))
}

/// What the start tag of a cell says.
#[derive(Default)]
struct CellTag {
    repeats: u32,
    /// The stored value, which stands in when a program saved no shown text.
    value: Option<String>,
    has_type: bool,
    is_formula: bool,
    is_error: bool,
}

impl CellTag {
    fn read(tag: &BytesStart) -> Result<Self, Diagnostic> {
        let mut cell = Self { repeats: 1, ..Self::default() };
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(unreadable)?;
            match attribute.key.local_name().into_inner() {
                "number-columns-repeated" => cell.repeats = attribute.value.parse().map_err(unreadable)?,
                "value" | "date-value" | "time-value" | "boolean-value" | "string-value" => {
                    let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(unreadable)?;
                    cell.value = Some(value.into_owned());
                }
                "value-type" => (cell.has_type, cell.is_error) = (true, cell.is_error || attribute.value == "error"),
                "formula" => cell.is_formula = true,
                _ => {}
            }
        }
        Ok(cell)
    }

    fn text(&self, shown: Option<String>) -> String {
        match shown {
            Some(text) if !self.is_error || is_error_value(&text) => text,
            _ if self.is_error => "#ERROR!".to_owned(),
            _ if self.is_formula && !self.has_type => UNCALCULATED.to_owned(),
            _ => self.value.clone().unwrap_or_default(),
        }
    }
}

struct ContentXml<R> {
    xml: Reader<R>,
    buffer: Vec<u8>,
}

impl<R: BufRead> ContentXml<R> {
    fn new(source: R) -> Self {
        let mut xml = Reader::from_reader(source);
        xml.config_mut().expand_empty_elements = true;
        Self { xml, buffer: Vec::new() }
    }

    fn next(&mut self) -> Result<Event<'_>, Diagnostic> {
        self.buffer.clear();
        self.xml.read_event_into(&mut self.buffer).map_err(unreadable)
    }

    /// Passes over the rest of the element that has just begun.
    fn skip(&mut self, name: &str) -> Result<(), Diagnostic> {
        self.xml.read_to_end_into(quick_xml::name::QName(name), &mut self.buffer).map(drop).map_err(unreadable)
    }

    /// Moves to the start of the next tab and gives its title.
    fn next_tab(&mut self) -> Result<Option<String>, Diagnostic> {
        loop {
            match self.next()? {
                Event::Start(tag) if tag.name().0 == "table:table" => {
                    return Ok(Some(attribute(&tag, "table:name")?.unwrap_or_default()));
                }
                Event::Eof => return Ok(None),
                _ => {}
            }
        }
    }

    /// Reads to the end of the tab. Repeats are counted before they are made: a blank row can stand for a million.
    fn rows(&mut self, cells: &mut Builder, limits: &Limits) -> Result<(), Diagnostic> {
        let mut row = 0u32;
        let mut row_repeats = 1;
        let mut column = 0u32;
        loop {
            match self.next()? {
                Event::Start(tag) if tag.name().0 == "table:table-row" => {
                    (row_repeats, column) = (count(&tag, "table:number-rows-repeated")?, 0);
                }
                Event::End(tag) if tag.name().0 == "table:table-row" => row = row.saturating_add(row_repeats),
                Event::Start(tag) if tag.name().0 == "table:covered-table-cell" => {
                    column = column.saturating_add(CellTag::read(&tag)?.repeats);
                    self.skip("table:covered-table-cell")?;
                }
                Event::Start(tag) if tag.name().0 == "table:table-cell" => {
                    let tag = CellTag::read(&tag)?;
                    let text = tag.text(self.shown_text(limits)?);
                    let columns = column..column.saturating_add(tag.repeats);
                    column = columns.end;
                    if text.trim().is_empty() || columns.is_empty() {
                        continue;
                    }
                    if let Some(value) = tag.value.and_then(|value| value.parse().ok()) {
                        cells.evidence.observe_value(&text, value);
                    }
                    cells.make_room(u64::from(row_repeats) * u64::from(tag.repeats), text.len())?;
                    for row in row..row.saturating_add(row_repeats) {
                        columns.clone().try_for_each(|column| cells.push(row, column, &text))?;
                    }
                }
                Event::End(tag) if tag.name().0 == "table:table" => return Ok(()),
                Event::Eof => return Err(unreadable("it ends in the middle of a tab")),
                _ => {}
            }
        }
    }

    /// Reads to the end of a cell and gives its paragraphs, if it has any. Comments and drawings in it are no part.
    fn shown_text(&mut self, limits: &Limits) -> Result<Option<String>, Diagnostic> {
        let mut text = String::new();
        let mut paragraphs = 0;
        let mut depth = 0;
        loop {
            match self.next()? {
                Event::Start(tag) if !tag.name().0.starts_with("text:") => {
                    let name = tag.name().0.to_owned();
                    self.skip(&name)?;
                }
                Event::Start(tag) => {
                    depth += 1;
                    match tag.name().0 {
                        "text:p" | "text:h" => {
                            text.extend((paragraphs > 0).then_some('\n'));
                            paragraphs += 1;
                        }
                        "text:line-break" => text.push('\n'),
                        "text:tab" => text.push('\t'),
                        "text:s" => {
                            let spaces = count(&tag, "text:c")? as usize;
                            let bytes = (text.len() + spaces) as u64;
                            within(bytes, "face_text_bytes", limits.face_text_bytes, "bytes of text in a cell")?;
                            text.extend(std::iter::repeat_n(' ', spaces));
                        }
                        _ => {}
                    }
                }
                Event::End(_) if depth == 0 => return Ok((paragraphs > 0).then_some(text)),
                Event::End(_) => depth -= 1,
                Event::Text(part) if depth > 0 => text.push_str(&part),
                Event::CData(part) => text.push_str(&part),
                Event::GeneralRef(entity) => {
                    text.push_str(&quick_xml::escape::unescape(&format!("&{};", &*entity)).map_err(unreadable)?);
                }
                Event::Eof => return Err(unreadable("it ends in the middle of a cell")),
                _ => {}
            }
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>, Diagnostic> {
    let found = tag.try_get_attribute(name).map_err(unreadable)?;
    found.map(|found| found.normalized_value(XmlVersion::Implicit1_0).map(Into::into).map_err(unreadable)).transpose()
}

fn count(tag: &BytesStart, name: &str) -> Result<u32, Diagnostic> {
    attribute(tag, name)?.map_or(Ok(1), |count| count.parse().map_err(unreadable))
}
