//! Where the headers and the data rows of a sheet are, in either dialect.

use std::sync::Arc;

use super::dataset::Dataset;
use super::source;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::base::limits::Limits;
use crate::data::items::DeckSpec;
use crate::data::items::settings::Dialect;
use crate::data::items::values::Fields;
use crate::data::pnpink::markers::{is_card_bbox, is_comment, sections, starts_dataset};
use crate::data::pnpink::without_comments;
use crate::data::sheet::{Cards, HEADER_SEARCH_ROWS, Headers, Loader, Row, RowKind, RowRule, RowRules, Table};

/// The datasets of a deck's sheet. A template with no sheet has none.
pub fn datasets(
    spec: &DeckSpec,
    fields: &Arc<Fields>,
    loader: &Loader,
    limits: &Limits,
    faults: &mut Diagnostics,
) -> Result<Vec<Arc<Dataset>>, Diagnostic> {
    let Some(mut sheet) = source::load(spec, loader, limits)? else { return Ok(Vec::new()) };
    let is_inline = matches!(source::chosen_key(spec)?, Some(("Rows", _)));
    let asked = spec.settings.dialect.or((spec.has_svg_template && !is_inline).then_some(Dialect::PnPInk));
    let is_for_svg = spec.has_svg_template && asked == Some(Dialect::PnPInk);
    if is_for_svg {
        sheet = Arc::new(without_comments(&sheet, limits, faults)?);
    }
    let header_row = if is_inline { sheet.rows().next().map(|_| 1) } else { spec.settings.header_row };
    let table = Table::keeping(sheet, &source::reading(spec)?.columns, header_row, &spec.settings.keep_rows)?;
    let sheet = table.sheet();
    let expects_headings = spec.settings.skip_rows.contains(&RowRule::Kind(RowKind::Headings));
    let is_news = |warning: &Diagnostic| !(expects_headings && warning.code == Code::HeadingRow);
    faults.extend(sheet.warnings().iter().filter(|warning| is_news(warning)).cloned());
    let header = table.header();

    let first_header = match header_row {
        Some(_) => Some(header),
        None => sheet.rows().find(|&row| !is_comment(row)),
    };
    // A title may stand above a PnPInk header, but a `{{…}}` further down can as well be a plain cell.
    let mut top = sheet.rows().take(HEADER_SEARCH_ROWS).filter(|_| header_row.is_none());
    let marked = first_header
        .filter(|&row| is_for_svg || starts_dataset(row))
        .or_else(|| top.find(|&row| is_card_bbox(row)))
        .or(Some(header).filter(|&row| starts_dataset(row)));
    let detected = if marked.is_some() { Dialect::PnPInk } else { Dialect::Plain };
    let dialect = asked.unwrap_or(detected);
    if dialect == Dialect::PnPInk && header_row == Some(0) {
        let fault = Diagnostic::new(Code::ValueInvalid, "HeaderRow is 0, but a PnPInk dataset has a header.");
        return Err(fault.hint("Remove HeaderRow, or set Dialect to Plain.").at(&spec.pointer("HeaderRow")));
    }
    let index_of = |header| if dialect == Dialect::Plain { table.index().clone() } else { Headers::new(header, 1) };
    let mut sections: Vec<(Row, Vec<usize>)> = match dialect {
        Dialect::Plain => vec![(header, table.rows().map(Row::position).collect())],
        Dialect::PnPInk => marked.or(first_header).map(|header| sections(sheet, header)).unwrap_or_default(),
    };
    let mut indexes = Vec::new();
    for (header, rows) in &mut sections {
        let index = index_of(*header);
        let rules = |rules, key| RowRules::new(rules, &index).map_err(|fault| fault.at(&spec.pointer(key)));
        let kept = rules(&spec.settings.keep_rows, "KeepRows")?;
        let skipped = rules(&spec.settings.skip_rows, "SkipRows")?;
        let mut take = |is_out: &dyn Fn(Row) -> bool| -> Vec<Row> {
            let goes = |position: &mut usize| is_out(sheet.row(*position)) && !kept.name(sheet.row(*position));
            rows.extract_if(.., goes).map(|position| sheet.row(position)).collect()
        };
        faults.extend(take(&|row| row.repeats(*header)).into_iter().map(repeated_header).filter(is_news));
        let mut out = take(&|row| skipped.name(row));
        if !out.is_empty() {
            let cards = Cards::new(rows.iter().map(|&position| sheet.row(position)));
            out.retain(|&row| !cards.is_plainly_none(row, &skipped));
        }
        faults.extend(skipped_rows(&out).map(|note| note.at(&spec.pointer("SkipRows"))));
        indexes.push(index);
    }
    if sections.iter().all(|(_, rows)| rows.is_empty()) {
        let fault = Diagnostic::new(Code::SheetEmpty, "The sheet has no rows below its header.");
        let fault = fault.hint("Add a row for each card. HeaderRow says which row is the header.");
        return Err(sheet.or_another_tab(fault).at_cell(&header.cell(0)));
    }
    let has_prefabs = spec.settings.prefabs.is_some();
    let dataset = |((header, rows), index)| {
        let mut blank = Dataset::without_rows(fields, limits);
        blank.is_for_svg = is_for_svg;
        blank.is_pnpink = dialect == Dialect::PnPInk;
        Arc::new(blank.with_rows(sheet.clone(), header, rows, index, has_prefabs, faults))
    };
    Ok(sections.into_iter().zip(indexes).map(dataset).collect())
}

/// A rule may come to fit a row that was meant as a card, so every render names those that may be.
fn skipped_rows(rows: &[Row]) -> Option<Diagnostic> {
    const MOST_NAMED: usize = 8;
    let first = rows.first()?;
    let name = |row: &Row| format!("{} ({})", row.number() + 1, quoted(row.filled().next().unwrap_or_default().1));
    let mut names = rows.iter().take(MOST_NAMED).map(name).collect::<Vec<_>>().join(", ");
    if rows.len() > MOST_NAMED {
        names += &format!(" and {} more", rows.len() - MOST_NAMED);
    }
    let message = match rows.len() {
        1 => format!("Row {names} is left out, and makes no card."),
        _ => format!("Rows {names} are left out, and make no cards."),
    };
    let hint = "If one is a card, fill in its other cells, or name it in the template's KeepRows.";
    Some(Diagnostic::new(Code::RowsSkipped, message).hint(hint).at_cell(&first.cell(0)))
}

fn repeated_header(row: Row) -> Diagnostic {
    Diagnostic::new(Code::HeadingRow, "This row repeats the header, so it makes no card.")
        .hint("Delete it. If it is a card, give a column another header.")
        .at_cell(&row.cell(0))
}
