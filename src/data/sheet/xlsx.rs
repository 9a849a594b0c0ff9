//! Excel workbooks. They store a value and a number format, so the shown text has to be worked out.

use std::collections::HashSet;

use calamine::{DataRef, Reader, Xlsx};
use ssfmt::{DateSystem, FormatOptions};

use super::formats::Format;
use super::grid::{Builder, Sheet, UNCALCULATED, is_error_value};
use super::number::DecimalStyle;
use super::source::Source;
use super::workbook::{pick_tab, unreadable};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::remote::Tab;

pub fn tabs(source: &Source<'_>) -> Result<Vec<String>, Diagnostic> {
    Ok(Xlsx::new(source.clone()).map_err(unreadable)?.sheet_names())
}

pub fn read(name: &str, source: &Source<'_>, tab: Option<&Tab>, limits: &Limits) -> Result<Sheet, Diagnostic> {
    let mut workbook = Xlsx::new(source.clone()).map_err(unreadable)?;
    let titles = workbook.sheet_names();
    let title = &titles[pick_tab(&titles, tab)?];
    let date_system = if workbook.has_1904_epoch() { DateSystem::Date1904 } else { DateSystem::Date1900 };
    let options = FormatOptions { date_system, ..FormatOptions::default() };
    let mut cells = Builder::new(name, Some(title), limits);
    let mut valueless = HashSet::new();

    let mut reader = workbook.worksheet_cells_reader(title).map_err(unreadable)?;
    let formats: Vec<Format> = reader.styles().iter().map(Format::of).collect();
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
        let (row, column) = cell.get_position();
        let format = formats.get(style).unwrap_or(&Format::General);
        let mut show = |value: f64| {
            let shown = format.number(value, &options);
            cells.evidence.observe_value(shown.trim(), value);
            shown
        };
        let shown = match cell.get_value() {
            DataRef::Int(value) => show(*value as f64),
            DataRef::Float(value) => show(*value),
            DataRef::DateTime(date) => show(date.as_f64()),
            DataRef::SharedString(text) => format.text(text),
            DataRef::String(text) => format.text(text),
            DataRef::DateTimeIso(text) => serial_date(text, date_system).map_or_else(|| text.clone(), show),
            DataRef::DurationIso(text) => text.clone(),
            DataRef::Bool(value) => value.to_string().to_uppercase(),
            DataRef::Error(error) => Some(error.to_string()).filter(|e| is_error_value(e)).unwrap_or("#ERROR!".into()),
            DataRef::Empty => {
                cells.make_room(valueless.len() as u64, 0)?;
                valueless.insert((row, column));
                continue;
            }
        };
        cells.push(row, column, &shown)?;
    }
    drop(reader);

    // Scripts write formulas without results. Those must not pass for blank cells.
    if !valueless.is_empty() {
        let mut reader = workbook.worksheet_cells_reader(title).map_err(unreadable)?;
        while let Some(cell) = reader.next_formula().map_err(unreadable)? {
            let (row, column) = cell.get_position();
            if !cell.get_value().is_empty() && valueless.contains(&(row, column)) {
                cells.push(row, column, UNCALCULATED)?;
            }
        }
    }
    cells.tabs = titles;
    Ok(cells.finish(DecimalStyle::Unsettled))
}

/// The day number of a date that a strict workbook stores as ISO 8601.
fn serial_date(text: &str, system: DateSystem) -> Option<f64> {
    let epoch = match system {
        DateSystem::Date1900 => jiff::civil::date(1899, 12, 30),
        DateSystem::Date1904 => jiff::civil::date(1904, 1, 1),
    };
    let moment: jiff::civil::DateTime = text.trim_end_matches('Z').parse().ok()?;
    Some(moment.duration_since(epoch.at(0, 0, 0, 0)).as_secs_f64() / 86_400.0)
}
