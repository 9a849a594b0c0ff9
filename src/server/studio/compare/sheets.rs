//! Which row and column of an earlier sheet each of a later one is. In a turned sheet, a row here is a card's column.

use std::sync::Arc;

use super::pairing::{Features, Pairs, Rules};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::remote::Tab;
use crate::data::sheet::{self, Reading, Row, Table, loose, number};
use crate::pipeline::OpenSheet;

const COLUMNS: Rules = Rules {
    anywhere: |old, new| old.is_namesake(new) && old.is_half_like(new),
    in_place: |old, new| old.is_namesake(new) || old.is_much_like(new),
};

/// Cards share many cells, so a row with another name is the same card only if nothing else about it has changed.
const ROWS: Rules = Rules {
    anywhere: |old, new| !old.name.is_empty() && old.is_namesake(new) && old.is_half_like(new),
    in_place: |old, new| {
        let is_renamed = !old.parts.is_empty() && old.parts == new.parts;
        is_renamed || (old.is_namesake(new) && (!old.name.is_empty() || old.is_half_like(new)))
    },
};

/// Whether each item is a column of the file.
pub fn is_turned(table: &Table) -> bool {
    table.header().cell(0).row != table.header().cell(1).row
}

/// Any state of the file that `open` is from, read in the same way.
pub fn read_like(open: &OpenSheet, bytes: &[u8], limits: &Limits) -> Result<Table, Diagnostic> {
    let name = open.table.sheet().name();
    let tab = name.tab.as_deref().map(|title| Tab::Title(title.into()));
    let sheet = sheet::read_as(&name.file, bytes, &Reading { tab, ..open.reading.clone() }, limits)?;
    let sheet = if is_turned(&open.table) { sheet.transposed() } else { sheet };
    Table::new(Arc::new(sheet), open.table.headers(), (open.table.header_row() == 0).then_some(0))
}

pub struct SheetPairs {
    pub columns: Pairs,
    /// By [`Row::position`].
    pub rows: Pairs,
}

impl SheetPairs {
    pub fn of(old: &Table, new: &Table) -> Self {
        let columns = Pairs::of(&column_features(old), &column_features(new), &COLUMNS);
        let kept = |old: usize| columns.new_of[old].map(|_| old);
        let naming = Naming::of(old);
        let old_rows = row_features(old, &naming, kept);
        let new_rows = row_features(new, &naming, |new| columns.old_of[new]);
        let rows = Pairs::of(&old_rows, &new_rows, &ROWS);
        Self { columns, rows }
    }
}

/// The columns that tell a table's cards apart.
pub struct Naming {
    ids: Vec<usize>,
    name: usize,
}

impl Naming {
    pub fn of(table: &Table) -> Self {
        let headers = table.headers();
        let called = |name: &str| headers.iter().position(|header| loose(header) == name);
        let is_id =
            |&column: &usize| headers[column].starts_with('$') && matches!(&*loose(&headers[column]), "id" | "uid");
        let is_word = |text: &str| number(text, table.sheet().decimals()).is_err();
        let first_of_words = || table.rows().next()?.filled().find(|(_, text)| is_word(text)).map(|(column, _)| column);
        let name = ["name", "title", "id"].into_iter().find_map(called).or_else(first_of_words);
        Self { ids: (0..headers.len()).filter(is_id).collect(), name: name.unwrap_or(0) }
    }

    /// What a designer calls the row.
    pub fn label(&self, row: Row<'_>) -> String {
        match row.text(self.name) {
            "" => format!("The row at {}", row.cell(0).address()),
            name => name.to_owned(),
        }
    }
}

fn column_features(table: &Table) -> Vec<Features> {
    let mut columns = Vec::new();
    for row in table.sheet().rows() {
        for (column, text) in row.filled() {
            if columns.len() <= column {
                columns.resize_with(column + 1, Features::default);
            }
            if row.position() == table.header().position() {
                columns[column].name = loose(text);
            } else {
                columns[column].parts.insert(text.to_owned());
            }
        }
    }
    columns
}

/// Only the columns that both sheets have count. `old_column` gives their places in the old one, as `naming` has them.
fn row_features(table: &Table, naming: &Naming, old_column: impl Fn(usize) -> Option<usize>) -> Vec<Features> {
    let of_row = |row: Row<'_>| {
        if row.position() == table.header().position() {
            return Features { kind: "header".into(), name: "header".into(), ..Features::default() };
        }
        let mut features = Features::default();
        for (column, text) in row.filled().filter_map(|(column, text)| Some((old_column(column)?, text))) {
            if naming.ids.contains(&column) {
                features.id.push_str(text);
            }
            if column == naming.name {
                features.name = text.to_owned();
            } else {
                features.parts.insert(format!("{column}={text}"));
            }
        }
        features
    };
    table.sheet().rows().map(of_row).collect()
}
