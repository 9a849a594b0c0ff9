//! A CSV of one column whose texts all have a comma or a semicolon looks like a table under a title. Read as one, it
//! would lose its first card to the header.

use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::data::sheet::{Loader, Reading, Row, Sheet, Table, loose};

/// The sheet, whose lines are left whole if the first is one cell and the rest do not show themselves to be a table.
pub fn load(source: &str, loader: &Loader, reading: &Reading) -> Result<Arc<Sheet>, Diagnostic> {
    let split = loader.load_as(source, "", reading)?;
    let Some(first) = split.rows().next().filter(|row| row.fields() == Some(1)) else { return Ok(split) };
    let table = Table::new(split.clone(), &[], None)?;
    if table.header().position() == 0 {
        return Ok(split);
    }
    let as_header = Reading { columns: vec![first.text(0).to_owned()], ..reading.clone() };
    let Ok(whole) = loader.load_as(source, "", &as_header) else { return Ok(split) };
    let line = whole.text(table.header().number(), 0);
    Ok(if is_header(line, &table, &reading.columns) { split } else { whole })
}

/// Whether `line`, which is the table's header as typed, is more likely that than a card's text.
fn is_header(line: &str, table: &Table, usual: &[String]) -> bool {
    let header = table.header();
    let is_prose = line.contains(", ") || line.contains("; ");
    let is_number = |row: Row, column| row.text(column).parse::<u32>().is_ok();
    let heads_numbers = |column| !is_number(header, column) && table.rows().any(|row| is_number(row, column));
    let signs = [
        header.number() as usize > header.position() + table.sheet().row(0).number() as usize,
        header.filled().any(|(column, _)| heads_numbers(column)),
        !is_prose && header.filled().len() > 2,
        line.contains(['\t', '|']),
    ];
    let known = header.filled().filter(|(_, name)| name.starts_with('$') || usual.contains(&loose(name))).count();
    known + signs.into_iter().filter(|&sign| sign).count() > usize::from(is_prose)
}
