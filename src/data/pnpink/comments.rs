//! The first step for the sheet of an SVG template: comments go, and snippets are expanded. Cells keep their addresses.

use std::collections::HashSet;

use super::markers::{is_comment, starts_dataset};
use super::snippets::Snippets;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::limits::Limits;
use crate::data::sheet::{Row, Sheet};

const BLOCK: &str = "####";
const REST_OF_ROW: &str = "###";
const REST_OF_CELL: &str = "##";

pub fn without_comments<'a>(sheet: &'a Sheet, limits: &Limits, faults: &mut Diagnostics) -> Result<Sheet, Diagnostic> {
    let (rows, disabled) = enabled_rows(sheet);
    let mut snippets = Snippets::new(limits);
    for &row in rows.iter().filter(|row| is_comment(**row) && !row.text(0).starts_with(REST_OF_CELL)) {
        // A definition that was typed without quotes has been split at its commas.
        let line = row.filled().map(|(_, text)| text).collect::<Vec<_>>().join(", ");
        let definition = line[1..].split(REST_OF_CELL).next().unwrap_or_default();
        faults.keep(snippets.define(definition).map_err(|fault| fault.at_cell(&row.cell(0))));
    }

    let mut cells = Vec::new();
    let mut columns = None;
    for row in rows.into_iter().filter(|row| !is_comment(*row)) {
        if starts_dataset(row) {
            columns = None;
        }
        let columns = columns.get_or_insert_with(|| Columns::under(row));
        for (column, text) in uncommented(row).filter(|(column, _)| columns.is_on(*column)) {
            cells.push((row, column, text));
        }
    }
    let expand = |(row, column, text): (Row<'a>, usize, &str)| {
        let at_cell = |fault: Diagnostic| fault.at_cell(&row.cell(column));
        let (text, warnings) = snippets.expand(text).map_err(at_cell)?;
        faults.extend(warnings.into_iter().map(at_cell));
        Ok((row, column, text))
    };
    let is_enabled = |number: u32| disabled.partition_point(|&mark| mark < number) % 2 == 0;
    sheet.with_cells(cells.into_iter().map(expand), is_enabled, limits)
}

/// The rows outside disabled blocks, and the numbers of the rows that open and close those.
fn enabled_rows(sheet: &Sheet) -> (Vec<Row<'_>>, Vec<u32>) {
    let mut rows = Vec::new();
    let mut marks = Vec::new();
    for row in sheet.rows() {
        if row.text(0).starts_with(BLOCK) {
            marks.push(row.number());
        } else if marks.len() % 2 == 0 {
            rows.push(row);
        }
    }
    (rows, marks)
}

fn uncommented(row: Row<'_>) -> impl Iterator<Item = (usize, &str)> {
    let last = row.filled().find(|(_, text)| text.contains(REST_OF_ROW)).map_or(usize::MAX, |(column, _)| column);
    let cells = row.filled().take_while(move |(column, _)| *column <= last);
    cells.map(|(column, text)| (column, text.split(REST_OF_CELL).next().unwrap_or_default()))
}

/// A comment in a header switches off what is under it.
struct Columns {
    off: HashSet<usize>,
    end: usize,
}

impl Columns {
    fn under(header: Row) -> Self {
        let off = header.filled().filter(|(_, text)| text.starts_with(REST_OF_CELL)).map(|(column, _)| column);
        let last = header.filled().find(|(_, text)| text.contains(REST_OF_ROW));
        Self { off: off.collect(), end: last.map_or(usize::MAX, |(column, _)| column + 1) }
    }

    fn is_on(&self, column: usize) -> bool {
        column < self.end && !self.off.contains(&column)
    }
}
