//! Turns the rows that a plan leaves out into `SkipRows` and `KeepRows`. A rule goes by what a row holds, so that it
//! stays right when rows move. Only a row that nothing tells from another is named by its number.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexSet;

use super::columns::{Column, Role};
use super::rows::{Verdicts, Why};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::data::sheet::{Cards, Row, RowKind, RowRule, RowRules, Table};

#[derive(Default)]
pub struct Rules {
    pub skip: Vec<RowRule>,
    pub keep: Vec<RowRule>,
    /// The value of `HiddenRows`, if any row is hidden.
    pub hidden: Option<&'static str>,
}

/// Puts the designer's `choices`, which are by row number, over the guessed `verdicts`, and gives the rules for both.
pub fn settle(
    table: &Table,
    columns: &[Column],
    choices: &BTreeMap<u32, bool>,
    verdicts: &mut Verdicts,
) -> Result<Rules, Diagnostic> {
    let mut rules = Rules { skip: general_rules(table, verdicts)?, ..Rules::default() };
    for row in table.rows() {
        match choices.get(&(row.number() + 1)) {
            Some(false) => drop(verdicts.entry(row.position()).or_insert(Why::Chosen)),
            Some(true) if verdicts.get(&row.position()).is_some_and(Why::can_keep) => {
                verdicts.remove(&row.position());
            }
            _ => {}
        }
    }
    let (out, cards): (Vec<Row>, Vec<Row>) = table.rows().partition(|row| verdicts.contains_key(&row.position()));
    let prints_hidden = cards.iter().any(|row| row.is_hidden());
    rules.hidden = table.rows().any(Row::is_hidden).then_some(if prints_hidden { "Print" } else { "Skip" });

    // Merged headings and repeated headers go without a rule, but with a warning.
    let has_headings = !table.sheet().headings().is_empty() || verdicts.values().any(|why| *why == Why::RepeatsHeader);
    let headings = RowRule::Kind(RowKind::Headings);
    if has_headings && !rules.skip.contains(&headings) && !cards.iter().any(|&row| RowKind::Headings.fits(row)) {
        rules.skip.push(headings);
    }

    let general = RowRules::new(&rules.skip, table.index())?;
    let among_cards = Finder::new(columns, &cards);
    // A render doubts a heading that heads nothing, unless a rule has its very words.
    let judge = Cards::new(cards.iter().copied());
    let is_doubted = |row: Row| {
        matches!(verdicts[&row.position()], Why::Heading | Why::Note) && !judge.is_plainly_none(row, &general)
    };
    for &row in out.iter().filter(|row| !general.name(**row) || is_doubted(**row)) {
        let rule = match verdicts[&row.position()] {
            Why::RepeatsHeader | Why::NoCopies => continue,
            Why::Hidden if !prints_hidden => continue,
            Why::Hidden | Why::Chosen => among_cards.rule_for(row, None),
            // It becomes a card once it is filled in as one.
            _ => among_cards.rule_for(row, among_cards.usual_blank(row)),
        };
        rules.skip.extend(Some(rule).filter(|rule| !rules.skip.contains(rule)));
    }
    let among_out = Finder::new(columns, &out);
    let is_chosen = |row: &&Row| choices.get(&(row.number() + 1)) == Some(&true);
    for &row in cards.iter().filter(is_chosen) {
        let is_last = cards.last().is_some_and(|last| last.position() == row.position());
        let would_go = general.name(row) || row.repeats(table.header()) || RowKind::Totals.fits(row) || is_last;
        rules.keep.extend(would_go.then(|| among_out.rule_for(row, None)));
    }
    Ok(rules)
}

/// The rules for whole kinds of rows, as far as they fit a row that is left out, and no card.
fn general_rules(table: &Table, verdicts: &Verdicts) -> Result<Vec<RowRule>, Diagnostic> {
    let mut rules = Vec::new();
    for why in verdicts.values().collect::<IndexSet<_>>() {
        let Some(rule) = why.rule() else { continue };
        let found = RowRules::new(std::slice::from_ref(&rule), table.index())?;
        let mut named = table.rows().filter(|row| found.name(*row)).peekable();
        let is_sure = matches!(why, Why::BadCount(..));
        if is_sure || (named.peek().is_some() && named.all(|row| verdicts.contains_key(&row.position()))) {
            rules.push(rule);
        }
    }
    Ok(rules)
}

/// Tells a row from some others by its cells.
struct Finder<'a> {
    /// The title's first.
    columns: Vec<&'a Column<'a>>,
    /// The others, by each column and text in lower case.
    others: HashMap<(usize, String), Vec<Row<'a>>>,
}

impl<'a> Finder<'a> {
    fn new(columns: &'a [Column<'a>], rows: &[Row<'a>]) -> Self {
        let mut columns: Vec<&Column> = columns.iter().collect();
        columns.sort_by_key(|column| (!column.has(Role::Name), column.has(Role::Unused), column.has(Role::Count)));
        let mut others: HashMap<_, Vec<Row>> = HashMap::new();
        for &row in rows {
            for (column, text) in row.filled() {
                others.entry((column, text.to_lowercase())).or_default().push(row);
            }
        }
        Self { columns, others }
    }

    /// A column that cards fill, and this row does not.
    fn usual_blank(&self, row: Row) -> Option<&'a Column<'a>> {
        let blank = self.columns.iter().filter(|column| row.text(column.index).is_empty() && !column.has(Role::Unused));
        blank.min_by_key(|column| std::cmp::Reverse(column.cells.len())).copied()
    }

    fn rule_for(&self, row: Row, also: Option<&Column>) -> RowRule {
        let by_number = RowRule::Number(row.number() + 1);
        let text = |row: Row, column: &Column| row.text(column.index).to_lowercase();
        // A template would read `[[x]]` as a constant.
        let mut usable = self.columns.iter().copied().filter(|column| !row.text(column.index).contains("[["));
        let Some(first) = usable.clone().find(|column| !row.text(column.index).is_empty()) else { return by_number };
        let mut named: Vec<&Column> = [first].into_iter().chain(also).collect();
        let mut alike = self.others.get(&(first.index, text(row, first))).cloned().unwrap_or_default();
        loop {
            alike.retain(|other| named.iter().all(|column| text(*other, column) == text(row, column)));
            if alike.is_empty() {
                let cell = |column: &&Column| (column.name.clone(), row.text(column.index).to_owned());
                return RowRule::Cells(named.iter().map(cell).collect());
            }
            match usable.find(|column| alike.iter().any(|other| text(*other, column) != text(row, column))) {
                Some(column) => named.push(column),
                None => return by_number,
            }
        }
    }
}

/// The error for a row that a designer has named, but that cannot be had.
pub fn no_such_row(number: u32, table: &Table) -> Diagnostic {
    let numbers = || table.rows().map(|row| row.number() + 1);
    let hint = match numbers().min().zip(numbers().max()) {
        Some((first, last)) => format!("The cards are in rows {first} to {last}, counted as the spreadsheet does."),
        None => "Count rows from 1, as the spreadsheet does.".to_owned(),
    };
    Diagnostic::new(Code::OptionInvalid, format!("The sheet has nothing in row {number}.")).hint(hint)
}
