//! How many copies an item has.

use std::borrow::Cow;
use std::sync::Arc;

use super::deck::DeckSpec;
use super::item::Item;
use super::rows::Dataset;
use super::steps::{Described, FilledKeys};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::data::sheet::{RowRules, loose};

/// Whether a header is one that people give their column of copies.
pub fn is_count_column(header: &str) -> bool {
    const WORDS: [&str; 9] =
        ["count", "qty", "quantity", "copies", "anzahl", "quantité", "quantità", "quantidade", "cantidad"];
    const PHRASES: [&str; 7] =
        ["indeck", "ofcopies", "ofcards", "numberofcopies", "numberofcards", "deckcount", "cardcount"];
    let name = loose(header).replace(|sign: char| !sign.is_alphanumeric(), "");
    // Without its number sign, `In deck` names a deck or says yes or no.
    let is_phrase = PHRASES.contains(&&*name) && (name != "indeck" || header.contains('#'));
    WORDS.contains(&&*name) || is_phrase
}

impl Described<'_> {
    /// What `Copies` gives for each item, with the number that was typed where a cell's format hides or dresses it.
    pub fn typed_counts(&self, mut copies: FilledKeys) -> FilledKeys {
        for (key, item) in copies.iter_mut().zip(self.items()) {
            if let Ok(key) = key
                && let Some((sheet, cell)) = item.dataset.sheet().zip(key.cell.as_ref())
                && let Cow::Owned(count) = sheet.typed_count(cell, &key.text)
            {
                key.text = count;
            }
        }
        copies
    }
}

/// Points out a count that the Root does not read, and refuses two counts.
pub fn check_columns(spec: &DeckSpec, datasets: &[Arc<Dataset>], faults: &mut Diagnostics) -> Result<(), Diagnostic> {
    let has_copies = spec.has_copies;
    for (dataset, header) in datasets.iter().filter_map(|dataset| Some((dataset, dataset.header()?))) {
        if dataset.is_pnpink && has_copies {
            let fault =
                Diagnostic::new(Code::KeyConflict, "Column A of a PnPInk dataset is its count, so Copies cannot be.");
            return Err(fault.hint("Remove Copies, or set Dialect to Plain.").at(&spec.pointer("Copies")));
        }
        let counts = |name: &str| if dataset.is_pnpink { loose(name) == "copies" } else { is_count_column(name) };
        if let Some(column) = dataset.headers().iter().position(|name| counts(name)).filter(|_| !has_copies) {
            let name = &dataset.headers()[column];
            let hint = if dataset.is_pnpink {
                "Put the counts in column A.".to_owned()
            } else {
                format!("Add \"Copies\": \"{{{{{name}}}}}\" to the template, or \"Copies\": 1 for one of each.")
            };
            let message = format!("The column {} does not decide how many copies are printed.", quoted(name));
            faults.push(Diagnostic::new(Code::CopiesUnbound, message).hint(hint).at_cell(&header.cell(column)));
        }
    }
    Ok(())
}

/// People add up their counts under the table, which would double the deck with copies of one blank card. Such a row
/// has the sum as its count, and no words but "Total" or the like.
pub fn drop_total_row(spec: &DeckSpec, items: &mut Vec<Item>) -> Option<Diagnostic> {
    let (last, others) = items.split_last().filter(|(last, others)| others.len() > 1 && last.source.variant == 1)?;
    let words_of = |item: &Item| -> Vec<String> {
        item.typed_cells().map(|(_, text, _)| loose(text)).filter(|text| text.contains(char::is_alphabetic)).collect()
    };
    let is_label =
        |text: &String| ["total", "totals", "sum", "totalcards", "grandtotal"].contains(&text.trim_end_matches(':'));
    let is_sum = u64::from(last.copies) == others.iter().map(|item| u64::from(item.copies)).sum::<u64>();
    // In a deck of bare numbers, a row with no words is like any other.
    let stands_out = || match &words_of(last)[..] {
        [] => others.iter().all(|item| !words_of(item).is_empty()),
        words => words.iter().all(is_label),
    };
    // A spreadsheet's sum leaves out the blank counts and those typed as `x2`, so it may be less than ours.
    let is_called_total = || words_of(last).iter().any(|word| word.contains("total"));
    let is_partial_sum = || others.iter().all(|item| item.copies < last.copies) && is_called_total();
    let is_total = last.copies > 1 && (is_sum || is_partial_sum()) && stands_out();
    let kept = RowRules::new(&spec.settings.keep_rows, &last.dataset.index).ok()?;
    let is_kept = last.lines.iter().filter_map(|line| last.dataset.row(line)).any(|row| kept.name(row));
    let total = items.pop_if(|_| is_total && !is_kept)?;
    let fault = Diagnostic::new(Code::TotalRow, "The last row holds the sum of the counts above it, so it is no card.");
    Some(fault.hint("Move the sum to another tab. If the row is a card, move it up.").at_cell(&total.cell(0)))
}
