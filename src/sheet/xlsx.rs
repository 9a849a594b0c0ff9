//! Excel workbooks. They store a value and a number format, so the shown text is worked out here.

use std::collections::HashSet;
use std::io::Cursor;

use calamine::{DataRef, Reader, Style, Xlsx};
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use super::grid::{Builder, Sheet, UNCALCULATED, is_error_value};
use super::number::DecimalStyle;
use super::workbook::{pick_tab, unreadable};
use crate::diagnostic::Diagnostic;
use crate::limits::Limits;
use crate::remote::Tab;

/// Excel refuses a longer format.
const LONGEST_FORMAT: usize = 255;

/// Holds the place of `General` in a format such as `+General`, where the formatter would leave the number out.
const GENERAL: &str = "\u{e000}";

pub fn tabs(bytes: &[u8]) -> Result<Vec<String>, Diagnostic> {
    Ok(Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?.sheet_names())
}

pub fn read(name: &str, bytes: &[u8], tab: Option<&Tab>, limits: &Limits) -> Result<Sheet, Diagnostic> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let titles = workbook.sheet_names();
    let title = &titles[pick_tab(&titles, tab)?];
    let date_system = if workbook.has_1904_epoch() { DateSystem::Date1904 } else { DateSystem::Date1900 };
    let options = FormatOptions { date_system, ..FormatOptions::default() };
    let mut cells = Builder::new(name, Some(title), limits);
    let mut valueless = HashSet::new();

    let mut reader = workbook.worksheet_cells_reader(title).map_err(unreadable)?;
    let formats: Vec<Option<NumberFormat>> = reader.styles().iter().map(number_format).collect();
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
        let (row, column) = cell.get_position();
        let format = formats.get(style).and_then(Option::as_ref);
        let mut show = |value: f64| {
            let shown = format.map_or_else(|| general(value), |format| formatted(value, format, &options));
            cells.evidence.observe_value(shown.trim(), value);
            shown
        };
        let show_text = |text: &str| {
            format.map_or_else(|| text.to_owned(), |format| format.format_text(text, &options).replace(GENERAL, text))
        };
        let shown = match cell.get_value() {
            DataRef::Int(value) => show(*value as f64),
            DataRef::Float(value) => show(*value),
            DataRef::DateTime(date) => show(date.as_f64()),
            DataRef::SharedString(text) => show_text(text),
            DataRef::String(text) => show_text(text),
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
    Ok(cells.finish(DecimalStyle::Unsettled))
}

/// `None` is the General format. The built-in formats that follow the reader's region are given their US form.
fn number_format(style: &Style) -> Option<NumberFormat> {
    let format = style.number_format.as_ref()?;
    let code = match format.format_id {
        Some(14) => "m/d/yyyy",
        Some(22) => "m/d/yyyy h:mm",
        _ => &format.format_code,
    };
    let is_general = code.eq_ignore_ascii_case("General") || code == "@";
    if is_general || code.chars().count() > LONGEST_FORMAT {
        None
    } else {
        NumberFormat::parse(&code.replace("General", &format!("\"{GENERAL}\""))).ok()
    }
}

fn formatted(value: f64, format: &NumberFormat, options: &FormatOptions) -> String {
    // A spreadsheet rounds the 1.005 that was typed, not the 1.00499… that is stored.
    let typed = if value.fract() == 0.0 || format.is_date_format() { value } else { value * (1.0 + f64::EPSILON) };
    let shown = format.format(if format.has_condition() { value } else { typed }, options);
    let needs_sign = value < 0.0 && format.sections().len() == 1;
    if shown.contains(GENERAL) {
        let sign = if needs_sign { "-" } else { "" };
        format!("{sign}{}", shown.replace(GENERAL, &general(value.abs())))
    } else if needs_sign && !shown.contains(|digit| ('1'..='9').contains(&digit)) {
        shown.trim_start_matches('-').to_owned()
    } else {
        shown
    }
}

/// Excel shortens a long whole number to fit its column, which would spoil a barcode.
fn general(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        (value as i64).to_string()
    } else {
        ssfmt::format_default(value, "General").unwrap_or_else(|_| value.to_string())
    }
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
