//! Writes a tab's template, and reads the sheet through it as a render will, so that the plan's numbers are the render's.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value, json};

use super::choices::{TabChoices, parse_size};
use super::columns::{Column, Role, with_role};
use super::crowding::Crowding;
use super::designs::{Artwork, Design};
use super::plan::{ColumnPlan, TabPlan, shortened};
use super::understood::Understood;
use super::{Context, images, letters, orientation, writer};
use crate::base::content::Content;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, column_letters};
use crate::base::output::Monitor;
use crate::base::project::Project;
use crate::base::remote::Offline;
use crate::data::items::{self, FilledKey, Item, Rows, is_count_column, slug};
use crate::data::sheet::{Row, Sheet, Table};
use crate::design::template::{DECK_SUFFIX, Library, Overrides, Template};

/// A comment or none, a key of the Root, and its value.
pub type Entry = (&'static str, &'static str, Value);

/// The warnings that tell only what the plan does.
const TOLD: [Code; 4] = [Code::RowsSkipped, Code::HeadingRow, Code::CopiesUnbound, Code::EncodingGuessed];

/// Fills in a plan's design, columns, pictures, template and numbers. `source` has the keys that name the sheet, which
/// was read as `sheet`, before any turning.
pub fn complete(
    plan: &mut TabPlan,
    tab: &Understood,
    sheet: &Arc<Sheet>,
    source: Vec<Entry>,
    choices: &TabChoices,
    context: &Context,
) -> Result<(), Diagnostics> {
    let mut columns = tab.columns.clone();
    let look = look(plan, &mut columns, &tab.cards, choices, context)?;
    plan.columns =
        tab.columns.iter().zip(&columns).map(|(column, drawn)| described(column, drawn.reason.clone())).collect();
    if tab.cards.is_empty() {
        return Ok(());
    }

    // The header and the separator are named only if a render would not find them, so that rows may be added above.
    let rest: Vec<Entry> = card_keys(tab).into_iter().chain(look).collect();
    let mut source = source;
    let write = |source: &[Entry]| writer::root(&[source, &rest].concat());
    let template = parsed(&write(&source), context)?;
    let used = template.used_columns();
    let spec = template.data_spec(&used);
    let read = items::sheet(&spec, context.loader, context.limits).ok().flatten();
    let is_alike =
        read.as_ref().is_some_and(|read| read.hash() == orientation::by_rows(sheet, plan.orientation).hash());
    let wanted = items::reading(&spec)?.columns;
    let found = read.filter(|_| is_alike).and_then(|read| Table::new(read, &wanted, None).ok());
    if found.is_none_or(|found| found.header_row() != plan.header_row) {
        source.push(("The row with the headers. With 0 there is none.", "HeaderRow", plan.header_row.into()));
    }
    if let Some(separator) = sheet.separator.filter(|_| !is_alike || plan.header_row == 0) {
        source.push(("", "CsvSeparator", separator.to_string().into()));
    }
    plan.template = write(&source);
    count(plan, tab, &parsed(&plan.template, context)?, context);
    Ok(())
}

/// The keys of the design. `columns` are left as the template has them.
fn look<'a>(
    plan: &mut TabPlan,
    columns: &mut Vec<Column<'a>>,
    cards: &[Row],
    choices: &TabChoices,
    context: &'a Context,
) -> Result<Vec<Entry>, Diagnostic> {
    let by_title = images::by_title(columns, &context.images);
    images::loosen(columns, &context.images);
    // Pictures that may come later get their place, but have no say in the choice of a design.
    let (present, awaited) =
        if by_title.as_ref().is_some_and(|art| art.cells.is_empty()) { (None, by_title) } else { (by_title, None) };
    columns.extend(present);
    let find = |cell: &str| {
        let path = context.images.find(cell)?;
        Some((path.to_owned(), context.loader.project().get(path)?.clone()))
    };
    let artwork = Artwork::examine(columns, &find, context.limits, context.loader.caches());
    let crowding = Crowding::of(columns, cards);
    plan.design = choices.design.unwrap_or_else(|| crowding.design(Design::suggest(columns, &artwork)));
    let roomy = crowding.size(plan.design, plan.design.size_for(&artwork));
    plan.size_mm = choices.size.as_deref().map_or(Ok(roomy), parse_size)?;
    columns.extend(awaited);
    let look = plan.design.look(plan.size_mm, columns, &artwork);
    for &at in &look.unplaced {
        columns[at].reason = Some("this design has no place for it".into());
    }
    let placed = (0..columns.len()).filter(|at| !look.unplaced.contains(at));
    plan.pictures = images::survey(placed.map(|at| &columns[at]), &context.images);
    Ok(look.entries)
}

fn described(column: &Column, reason: Option<String>) -> ColumnPlan {
    let mut samples: Vec<String> = Vec::new();
    for sample in column.cells.iter().take(50).map(|cell| shortened(cell)) {
        samples.extend(Some(sample).filter(|sample| samples.len() < 3 && !samples.contains(sample)));
    }
    ColumnPlan {
        letter: column_letters(column.index),
        header: column.header.to_owned(),
        samples: if column.has_pictures { Vec::new() } else { samples },
        role: column.role.unwrap_or(Role::Unused),
        reason,
    }
}

/// The keys that say which rows are cards, how many of each there are, and what their files are called.
fn card_keys(tab: &Understood) -> Vec<Entry> {
    let rules = &tab.rules;
    let mut keys: Vec<Entry> = Vec::new();
    keys.extend(rules.hidden.map(|hidden| ("", "HiddenRows", hidden.into())));
    if !rules.skip.is_empty() {
        keys.push(("These rows are no cards.", "SkipRows", json!(rules.skip)));
    }
    if !rules.keep.is_empty() {
        keys.push(("These are cards all the same.", "KeepRows", json!(rules.keep)));
    }
    keys.push(("The name of each card's PNG.", "Output", file_name(&tab.columns).into()));
    match with_role(&tab.columns, Role::Count) {
        Some(count) => keys.push(("", "Copies", count.reference().into())),
        None if tab.columns.iter().any(|column| is_count_column(column.header)) => keys.push(("", "Copies", 1.into())),
        None => {}
    }
    keys
}

/// The card's name if that tells the files apart, so that a file keeps its name when rows move.
fn file_name(columns: &[Column]) -> String {
    const MOST_LETTERS: usize = 80;
    let title =
        with_role(columns, Role::Name).filter(|title| title.cells.iter().all(|cell| cell.len() <= MOST_LETTERS));
    let Some(title) = title else { return "{{ItemIndex|pad:3}}".into() };
    let name = format!("{{{{{}|slug}}}}", title.name);
    let slugs: BTreeSet<String> = title.cells.iter().map(|cell| slug(cell)).collect();
    let iterates = |cell: &&str| cell.starts_with('*') && cell.ends_with(']');
    let has_variants = columns.iter().any(|column| column.cells.iter().any(iterates));
    let is_distinct = !has_variants && !title.has_blanks && slugs.len() == title.cells.len() && !slugs.contains("");
    if is_distinct { name } else { format!("{{{{ItemIndex|pad:3}}}}-{name}") }
}

fn parsed(text: &str, context: &Context) -> Result<Template, Diagnostics> {
    let project = Project::from_iter([(format!("cards{DECK_SUFFIX}"), Content::in_memory(text.to_owned()))]);
    let library = Library::new(&project, &Offline, context.limits);
    Ok(library.editions(Overrides { decks: &[], constants: &[] })?.remove(0).decks.remove(0))
}

/// Makes the deck's items, for their number and their faults.
fn count(plan: &mut TabPlan, tab: &Understood, template: &Template, context: &Context) {
    let used = template.used_columns();
    let monitor = Monitor::default();
    let mut faults = Diagnostics::default();
    let copies_of = |item: &Item, column: &Column| {
        item.value_at(column.index).map(|value| FilledKey {
            text: value.text.into_owned(),
            cell: value.cell,
            decimals: value.decimals,
        })
    };
    let mut make = || {
        let rows = Rows::read(template.data_spec(&used), context.loader, context.limits, &monitor, &mut faults)?;
        let described = rows.expand(&Default::default())?.describe(&Vec::new())?;
        let count = with_role(&tab.columns, Role::Count);
        let copies = count.iter().flat_map(|count| described.items().iter().map(|item| copies_of(item, count)));
        let copies = described.typed_counts(copies.collect());
        described.finish(&copies, &Vec::new())
    };
    let deck = make();
    plan.cards = deck.as_ref().map_or(tab.cards.len(), |deck| deck.items.len());
    plan.copies = deck.map_or(plan.cards as u64, |deck| deck.items.iter().map(|item| u64::from(item.copies)).sum());

    let printed: Vec<usize> = tab.columns.iter().filter(|it| !it.has(Role::Unused)).map(|it| it.index).collect();
    let rows = [tab.table.header()].into_iter().chain(tab.cards.iter().copied());
    let cells = rows.flat_map(|row| printed.iter().map(move |&column| (row, column)));
    faults.extend(cells.clone().filter_map(|(row, column)| row.checked(column).err()));
    let is_news =
        |fault: &Diagnostic| fault.is_error() || !(TOLD.contains(&fault.code) || fault.code == Code::CellBeyondHeader);
    plan.problems = faults.into_iter().filter(is_news).collect();
    plan.problems.extend(letters::missing(tab, context.loader));
    let guessed = tab.table.sheet().first_doubtful_word(cells).filter(|doubt| doubt.code == Code::EncodingGuessed);
    plan.problems.extend(guessed.map(|doubt| doubt.hint("If that word is wrong, choose another encoding.")));
}
