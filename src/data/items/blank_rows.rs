//! Rows that would be cards only for a cell that nothing reads, such as a side note or a formula that was filled down.

use super::deck::DeckSpec;
use super::doubts::{columns, rows_of, used_columns};
use super::item::Item;
use super::rows::Dataset;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::data::sheet::Row;

pub fn report(spec: &DeckSpec, items: &[Item], faults: &mut Diagnostics) {
    for items in items.chunk_by(|one, next| one.source.dataset == next.source.dataset) {
        let dataset = items[0].dataset();
        let Some(read) = read_columns(spec, dataset) else { continue };
        let is_blank = |row: Row| read.iter().all(|&at| row.text(at).is_empty() && row.picture(at).is_none());
        let blank = items.iter().filter(|item| item.lines.iter().filter_map(|line| dataset.row(line)).all(is_blank));
        faults.extend(rows_of(blank).into_iter().map(|row| warning(spec, dataset, row)));
    }
}

/// Nothing if the template reads no column, as all its cards are then meant to be alike.
fn read_columns(spec: &DeckSpec, dataset: &Dataset) -> Option<Vec<usize>> {
    let mut read = if spec.has_svg_template {
        (0..dataset.columns.len()).filter(|&at| !dataset.columns[at].name.is_empty()).collect()
    } else if spec.used_columns.is_open || !columns(dataset, &spec.used_columns.names).is_empty() {
        used_columns(spec, dataset)
    } else {
        return None;
    };
    // Column A is the count.
    read.extend(dataset.is_pnpink.then_some(0));
    Some(read)
}

fn warning(spec: &DeckSpec, dataset: &Dataset, row: Row) -> Diagnostic {
    let line = if dataset.sheet().is_some_and(|sheet| sheet.is_transposed()) { "column" } else { "row" };
    let keeper = if spec.has_copies || dataset.is_pnpink {
        "a count of 1 or an $id"
    } else {
        "an $id, or a count of 1 in a column that the template's Copies reads"
    };
    let (first, _) = row.filled().next().unwrap_or_default();
    Diagnostic::new(Code::CardBlank, format!("The deck reads nothing in this {line}, so it makes a blank card."))
        .hint(format!("Delete the {line}, or clear its notes and formulas. To keep the card, give it {keeper}."))
        .at_cell(&row.cell(first))
}
