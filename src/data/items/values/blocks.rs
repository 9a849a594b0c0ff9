//! The tables on one sheet, which empty rows and columns part.

use std::collections::BTreeSet;

use crate::base::diagnostic::Diagnostic;
use crate::base::output::Monitor;
use crate::data::sheet::{self, DecimalStyle, Row, Sheet};

/// A row's filled cells within one table.
#[derive(Clone)]
pub struct Strip<'a> {
    pub row: Row<'a>,
    pub cells: Vec<(usize, &'a str)>,
}

pub type Block<'a> = Vec<Strip<'a>>;

/// From the top down and from left to right. Each starts with its header row; titles and notes are left out.
pub fn tables<'a>(sheet: &'a Sheet, monitor: &Monitor) -> Result<Vec<Block<'a>>, Diagnostic> {
    let whole: Block = sheet.rows().map(|row| Strip { row, cells: row.filled().collect() }).collect();
    let mut open = vec![whole];
    let mut tables = Vec::new();
    while let Some(block) = open.pop() {
        monitor.proceed()?;
        let mut parts = bands(block);
        if parts.len() == 1 {
            parts = side_by_side(parts.remove(0));
        }
        if parts.len() == 1 {
            tables.extend(parts.pop().map(without_titles).filter(|table| !table.is_empty()));
        } else {
            open.extend(parts.into_iter().rev());
        }
    }
    Ok(tables)
}

/// Parts a block at its empty rows. What follows one is more of the same table if it cannot start with a header.
fn bands(block: Block) -> Vec<Block> {
    let mut bands: Vec<Block> = Vec::new();
    for band in block.chunk_by(|above, below| above.row.number() + 1 == below.row.number()) {
        let cells = &band[0].cells;
        let has_number = cells.iter().any(|(_, text)| sheet::number(text, DecimalStyle::Point).is_ok());
        match bands.last_mut().filter(|above| above.iter().any(|strip| strip.cells.len() > 1)) {
            Some(above) if cells.len() > 1 && (has_number || band.len() == 1) => above.extend_from_slice(band),
            _ => bands.push(band.to_vec()),
        }
    }
    bands
}

/// Parts a block at its empty columns.
fn side_by_side(block: Block) -> Vec<Block> {
    let used: BTreeSet<usize> = block.iter().flat_map(|strip| &strip.cells).map(|(column, _)| *column).collect();
    let starts: Vec<usize> =
        used.iter().copied().filter(|&column| column == 0 || !used.contains(&(column - 1))).collect();
    let part_of = |cell: &(usize, &str)| starts.partition_point(|&start| start <= cell.0) - 1;
    let mut parts = vec![Block::new(); starts.len()];
    for Strip { row, cells } in block {
        for cells in cells.chunk_by(|left, right| part_of(left) == part_of(right)) {
            parts[part_of(&cells[0])].push(Strip { row, cells: cells.to_vec() });
        }
    }
    parts
}

/// The column of a table's row headers.
pub fn left_edge(block: &[Strip]) -> usize {
    block.iter().map(|strip| strip.cells[0].0).min().unwrap_or(0)
}

fn without_titles(mut block: Block) -> Block {
    let left = left_edge(&block);
    let titles = block.iter().take_while(|strip| strip.cells.iter().all(|(column, _)| *column == left)).count();
    block.split_off(titles)
}
