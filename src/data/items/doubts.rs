//! What the cards of a deck may show otherwise than its sheet does: hidden rows, guessed letters, struck digits, and
//! pictures that are not drawn. Only the rows that are printed and the columns that are read count.

use std::collections::BTreeMap;

use super::deck::DeckSpec;
use super::filter;
use super::item::Item;
use super::rows::{Dataset, Role};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::base::formatting::Format;
use crate::data::sheet::{Flaw, Row, Sheet};

/// How many hidden rows are named.
const MOST_NAMED: usize = 8;

/// `left_out` are the items that the Root's `Filter` drops, which it may do for a misread word.
pub fn report<'a>(spec: &DeckSpec, items: impl Iterator<Item = &'a Item>, left_out: &[Item], faults: &mut Diagnostics) {
    let items: Vec<&Item> = items.collect();
    let sheet = items.first().copied().or(left_out.first()).and_then(|item| item.dataset.sheet());
    let Some(sheet) = sheet.filter(|sheet| !sheet.is_plain()) else { return };
    if spec.settings.hidden_rows.is_none() {
        faults.extend(hidden_rows(sheet, &rows_of(items.iter().copied())));
    }
    let mut guessed = None;
    for items in items.chunk_by(|one, next| one.source.dataset == next.source.dataset) {
        let dataset = items[0].dataset();
        let rows = rows_of(items.iter().copied());
        let used = used_columns(spec, dataset);
        let with_header = dataset.header().into_iter().chain(rows.iter().copied());
        let cells = with_header.flat_map(|row| used.iter().map(move |&column| (row, column)));
        let (words, others): (Vec<_>, _) =
            sheet.doubts(cells).into_iter().partition(|doubt| doubt.code == Code::EncodingGuessed);
        faults.extend(others);
        guessed = guessed.or(words.into_iter().next()).or_else(|| filled_in_word(sheet, items, &used));

        let art = columns(dataset, &spec.used_columns.art);
        let texts = columns(dataset, &spec.used_columns.texts);
        for &column in texts.iter().filter(|column| !art.contains(column)) {
            faults.extend(rows.iter().filter_map(|&row| picture_in_text(row, column)));
        }
        for &column in used.iter().filter(|column| !texts.contains(column) && !dataset.is_for_svg) {
            faults.extend(rows.iter().filter_map(|&row| struck_number(row, column)));
        }
        faults.extend(art.into_iter().filter_map(|column| withheld_pictures(sheet, dataset, column)));
    }
    let filtered = filter::of_template(spec.settings).into_iter().map(|(column, _)| column);
    let filtered: Vec<String> = filtered.chain(spec.settings.merge_rows.clone()).collect();
    let in_filter = |item: &Item| {
        let columns = columns(item.dataset(), &filtered);
        let rows = item.dataset.header().into_iter().chain(rows_of([item].into_iter()).into_iter().take(1));
        sheet.first_doubtful_word(rows.flat_map(|row| columns.iter().map(move |&column| (row, column))))
    };
    faults.extend(guessed.or_else(|| left_out.iter().chain(items).find_map(in_filter)));
}

/// In the order of the sheet, and each once.
pub(super) fn rows_of<'a>(items: impl Iterator<Item = &'a Item>) -> Vec<Row<'a>> {
    let rows = items.flat_map(|item| item.lines.iter().filter_map(|line| item.dataset.row(line)));
    rows.map(|row| (row.position(), row)).collect::<BTreeMap<_, _>>().into_values().collect()
}

pub(super) fn columns(dataset: &Dataset, names: &[String]) -> Vec<usize> {
    let both = |name: &String| [dataset.index.column(name), dataset.index.semantic_column(name)];
    let mut columns: Vec<usize> = names.iter().flat_map(both).filter_map(|found| found.ok()?).collect();
    columns.sort_unstable();
    columns.dedup();
    columns
}

/// Those that the template reads, and those that go into `items.json`.
pub(super) fn used_columns(spec: &DeckSpec, dataset: &Dataset) -> Vec<usize> {
    let named = columns(dataset, &spec.used_columns.names);
    let reads_any = dataset.is_for_svg || spec.used_columns.is_open;
    let is_used = |&at: &usize| {
        let column = &dataset.columns[at];
        let is_data = !matches!(column.role, Role::Plain) || dataset.core.names.contains(&Some(at));
        !column.name.is_empty() && (reads_any || is_data || named.contains(&at))
    };
    (0..dataset.columns.len()).filter(is_used).collect()
}

/// A doubtful word that `${…}` brings into a used cell from another.
fn filled_in_word(sheet: &Sheet, items: &[&Item], used: &[usize]) -> Option<Diagnostic> {
    let cells = items.iter().flat_map(|item| used.iter().map(move |&column| (item, column)));
    cells.filter(|(item, column)| item.has_variables(*column)).find_map(|(item, column)| {
        let value = item.own_value(column).ok()?;
        Some(sheet.doubtful_word(&value.text)?.at_cell(&value.cell))
    })
}

fn hidden_rows(sheet: &Sheet, printed: &[Row]) -> Option<Diagnostic> {
    let hidden: Vec<Row> = printed.iter().copied().filter(|row| row.is_hidden()).collect();
    let first = hidden.first()?.cell(0);
    let name = |row: &Row| match row.cell(0).address() {
        address if sheet.is_transposed() => address.trim_end_matches(|sign: char| sign.is_ascii_digit()).to_owned(),
        _ => (row.number() + 1).to_string(),
    };
    let mut names = hidden.iter().take(MOST_NAMED).map(name).collect::<Vec<_>>().join(", ");
    if hidden.len() > MOST_NAMED {
        names += &format!(" and {} more", hidden.len() - MOST_NAMED);
    }
    let line = if sheet.is_transposed() { "Column" } else { "Row" };
    let subject = if hidden.len() == 1 { format!("{line} {names} is") } else { format!("{line}s {names} are") };
    let warning =
        Diagnostic::new(Code::RowsHidden, format!("{subject} hidden or filtered out in the sheet, but printed."));
    Some(warning.hint("Add \"HiddenRows\": \"Skip\" or \"HiddenRows\": \"Print\" to the template.").at_cell(&first))
}

/// A 2 that was struck through for a 3 would count as 23, in a column where no card shows the stroke.
fn struck_number(row: Row, column: usize) -> Option<Diagnostic> {
    let text = row.text(column);
    let is_struck = row.formatting(column).runs(0..text.len()).any(|(_, format)| format.has(Format::STRIKE));
    (is_struck && text.parse::<f64>().is_ok()).then(|| {
        let fault = Diagnostic::new(Code::NumberAmbiguous, format!("A part of the number {text} is struck through."));
        fault.hint("Delete the old value.").at_cell(&row.cell(column))
    })
}

fn picture_in_text(row: Row, column: usize) -> Option<Diagnostic> {
    row.picture(column).filter(|picture| !picture.source.is_empty())?;
    Some(Flaw::InText.warning().at_cell(&row.cell(column)))
}

/// A column of art in which no row has anything is most likely one of pasted pictures.
fn withheld_pictures(sheet: &Sheet, dataset: &Dataset, column: usize) -> Option<Diagnostic> {
    let mut rows = dataset.rows.iter().filter_map(|&position| dataset.row_at(position));
    if !sheet.lacks_pictures() || rows.any(|row| !row.text(column).is_empty() || row.picture(column).is_some()) {
        return None;
    }
    let header = dataset.header()?;
    let name = quoted(header.text(column));
    let message =
        format!("The column {name} reads as empty. Google's API leaves out pictures that were inserted in a sheet.");
    let hint = "Use =IMAGE(\"address\") or a file's name in each cell, or download the sheet as XLSX.";
    Some(Diagnostic::new(Code::ArtUnsupported, message).hint(hint).at_cell(&header.cell(column)))
}
