//! One tab as it is understood: its header, its cards and its columns.

use std::collections::HashMap;
use std::sync::Arc;

use super::choices::TabChoices;
use super::columns::{self, Column};
use super::header;
use super::plan::{LeftOut, RowText, shortened};
use super::rows::{self, Verdicts};
use super::rules::{self, Rules};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits::Limits;
use crate::data::sheet::{Row, RowRule, Sheet, Table, unnamed};
use crate::design::assets::NamedImages;

/// A sheet under its header, with every column that holds anything named.
pub struct Headed {
    pub table: Table,
    /// For the merged headings that are to be cards.
    kept: Vec<RowRule>,
    /// By column, for those that only a wider header above theirs tells apart.
    labels: HashMap<usize, String>,
}

pub struct Understood<'a> {
    pub table: &'a Table,
    pub cards: Vec<Row<'a>>,
    pub columns: Vec<Column<'a>>,
    pub rules: Rules,
    verdicts: Verdicts,
}

impl Headed {
    pub fn new(sheet: &Arc<Sheet>, choices: &TabChoices) -> Result<Self, Diagnostic> {
        let header_row = choices.header_row.unwrap_or_else(|| header::guess(sheet));
        if header_row > 0 && sheet.rows().all(|row| row.number() != header_row - 1) {
            let filled: Vec<String> = sheet.rows().take(5).map(|row| (row.number() + 1).to_string()).collect();
            return Err(Diagnostic::new(
                Code::OptionInvalid,
                format!("Row {header_row} is blank, so it is no header."),
            )
            .hint(format!("The first rows with cells are {}. With 0 there is no header.", filled.join(", "))));
        }
        let wanted: Vec<String> = sheet.filled_columns().into_iter().map(unnamed).collect();
        let table = Table::new(sheet.clone(), &wanted, Some(header_row))?;
        let is_there = |number: u32| sheet.rows().any(|row| row.number() + 1 == number);
        if let Some(&number) = choices.rows.keys().find(|&&number| !is_there(number)) {
            return Err(rules::no_such_row(number, &table));
        }
        if choices.rows.contains_key(&header_row) {
            let message = format!("Row {header_row} is no card to keep or skip: it is the header.");
            return Err(Diagnostic::new(Code::OptionInvalid, message).hint("Choose another header row, or none."));
        }
        let mut kept = Vec::new();
        for ((row, column), words) in table.sheet().headings() {
            if choices.rows.get(&(row + 1)) == Some(&true) {
                let name = table.index().reference(*column as usize).to_owned();
                kept.push(RowRule::Cells([(name, words.clone())].into()));
            }
        }
        let table =
            if kept.is_empty() { table } else { Table::keeping(sheet.clone(), &wanted, Some(header_row), &kept)? };
        Ok(Self { labels: grouped_labels(&table), table, kept })
    }

    pub fn understand(
        &self,
        choices: &TabChoices,
        images: &NamedImages,
        limits: &Limits,
    ) -> Result<Understood<'_>, Diagnostic> {
        let table = &self.table;
        let cards = |verdicts: &Verdicts| -> Vec<Row> {
            table.rows().filter(|row| !verdicts.contains_key(&row.position())).collect()
        };
        let mut verdicts = rows::by_shape(table);
        let likely = cards(&verdicts);
        let mut columns = Column::all_of(table, &likely);
        // What lies above the header, or only in a heading, makes no column.
        columns
            .retain(|column| !column.header.is_empty() || table.rows().any(|row| !row.text(column.index).is_empty()));
        let is_total = |row: &Row| verdicts.get(&row.position()) == Some(&rows::Why::Total);
        let totals: Vec<Row> = table.rows().filter(is_total).collect();
        columns::assign(&mut columns, likely.len(), &totals, images);
        for column in &mut columns {
            column.header = self.labels.get(&column.index).map_or(column.header, String::as_str);
        }
        columns::choose(&mut columns, &choices.roles)?;
        rows::by_roles(table, &columns, limits, &mut verdicts);
        let mut rules = rules::settle(table, &columns, &choices.rows, &mut verdicts)?;
        rules.keep.retain(|rule| !self.kept.contains(rule));
        rules.keep.extend(self.kept.iter().cloned());
        let cards = cards(&verdicts);
        columns.iter_mut().for_each(|column| column.read(&cards));
        Ok(Understood { table, cards, columns, rules, verdicts })
    }
}

/// `Gives Wood` and `Needs Wood`, for two columns headed `Wood`.
fn grouped_labels(table: &Table) -> HashMap<usize, String> {
    let header = table.header();
    let above = table.sheet().rows().find(|row| row.number() + 2 == table.header_row());
    let label = |(column, name): (usize, &str)| {
        let (_, group) = above?.filled().take_while(|&(start, _)| start <= column).last()?;
        let is_repeated = table.column(name).is_err();
        (is_repeated && group.chars().count() <= 20).then(|| (column, format!("{group} {name}")))
    };
    header.filled().filter_map(label).collect()
}

impl Understood<'_> {
    /// Every row that is neither the header nor a card, in order.
    pub fn left_out(&self) -> Vec<LeftOut> {
        let sheet = self.table.sheet();
        let entry = |row: Row, reason: String, can_keep| {
            let RowText { row, text } = RowText::of(row);
            LeftOut { row, text, reason, can_keep }
        };
        let above = sheet.rows().take_while(|row| row.number() + 1 < self.table.header_row());
        let mut left_out: Vec<LeftOut> = above.map(|row| entry(row, "it is above the header".into(), false)).collect();
        left_out.extend(self.verdicts.iter().map(|(&at, why)| entry(sheet.row(at), why.describe(), why.can_keep())));
        for ((row, _), words) in sheet.headings() {
            let reason = rows::Why::Heading.describe();
            left_out.push(LeftOut { row: row + 1, text: shortened(words), reason, can_keep: true });
        }
        left_out.sort_by_key(|entry| entry.row);
        left_out
    }
}
