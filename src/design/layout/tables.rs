//! The sheets that a template reads beside its own: its `Lookups`, and the one of `Replace`.

use std::collections::HashMap;
use std::sync::Arc;

use super::Filled;
use super::replace::Replace;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::data::sheet::{Loader, Reading, Row, Sheet, Table};
use crate::design::assets::NamedImages;
use crate::design::template::reference::{Lookup, Part};
use crate::design::template::{LookupSheet, Template, is_picture_of};

/// How many rows with one key are compared, as every card that looks it up pays for that.
const MOST_REPEATS: usize = 256;

#[derive(Default)]
pub struct Tables {
    lookups: Vec<Indexed>,
    /// Those that a Table shows whole, with their names.
    shown: Vec<(String, Arc<Table>)>,
    pub(super) replace: Replace,
    /// The project's, if the template asks for a picture by its name.
    pub(super) images: NamedImages,
    pub(super) warnings: Vec<Diagnostic>,
}

/// A lookup table, with its rows found by one column.
struct Indexed {
    name: String,
    key_column: String,
    table: Arc<Table>,
    column: usize,
    /// Rows of the sheet by their key in lower case.
    rows: HashMap<String, Vec<usize>>,
}

impl Tables {
    pub fn load(template: &Template, loader: &Loader<'_>) -> Result<Self, Diagnostics> {
        let mut tables = Self::default();
        let mut faults = Diagnostics::default();
        let mut used: Vec<&Lookup> = Vec::new();
        let mut seeks_pictures = false;
        template.parts(&mut |part| match part {
            Part::Lookup(lookup) => used.push(lookup),
            Part::Cell { column, .. } => seeks_pictures |= is_picture_of(column),
            _ => {}
        });
        if seeks_pictures {
            tables.images = NamedImages::new(loader.project().files().map(|(path, _)| path));
        }
        for sheet in &template.lookups {
            let own: Vec<_> =
                used.iter().copied().filter(|lookup| lookup.table.eq_ignore_ascii_case(&sheet.name)).collect();
            if !own.is_empty() || template.shows_sheet(&sheet.name) {
                faults.keep(tables.index(sheet, &own, template, loader).map_err(|fault| fault.at(&sheet.pointer)));
            }
        }
        tables.replace = Replace::load(template, loader, &mut faults);
        tables.warnings.extend(faults.iter().cloned());
        faults.into_result(tables)
    }

    fn index(
        &mut self,
        sheet: &LookupSheet,
        uses: &[&Lookup],
        template: &Template,
        loader: &Loader<'_>,
    ) -> Result<(), Diagnostic> {
        let own = template.data.sheet_file.as_deref().filter(|_| sheet.sheet_id.is_some());
        let file = sheet.sheet_file.as_deref().or(own).ok_or_else(|| {
            Diagnostic::new(Code::KeyMissing, format!("The lookup table {} has no SheetFile.", quoted(&sheet.name)))
                .hint("Give its SheetFile, or the SheetId of a tab of the deck's own workbook.")
        })?;

        // The columns that the template names show which row holds the headers.
        let named =
            uses.iter().flat_map(|lookup| [Some(lookup.key_column.as_str()), lookup.target.literal()]).flatten();
        let needed: Vec<Vec<String>> = named.map(|name| template.headers_of(name)).collect();
        let reading = Reading { tab: sheet.tab(), columns: needed.concat(), needed, ..template.any_sheet()? };
        let cells = loader.load_as(file, &sheet.pointer.file, &reading)?;
        let table = Arc::new(Table::new(cells, &reading.columns, None)?);
        let is_shown = template.shows_sheet(&sheet.name);
        self.shown.extend(is_shown.then(|| (sheet.name.clone(), table.clone())));
        let reads_any = is_shown || uses.iter().any(|lookup| lookup.target.literal().is_none());
        self.warnings.extend(doubts(&table, (!reads_any).then_some(&reading.columns)));
        if let Some(fault) = table.overflows().find(Diagnostic::is_error) {
            return Err(fault);
        }

        // One index for each column that is used as a key.
        for lookup in uses {
            if self.indexed(lookup).is_some() {
                continue;
            }
            let column =
                table.column(&lookup.key_column)?.ok_or_else(|| no_column(&sheet.name, &lookup.key_column, &table))?;
            let mut rows: HashMap<String, Vec<usize>> = HashMap::new();
            for row in table.rows().filter(|row| !row.text(column).is_empty()) {
                rows.entry(row.text(column).to_lowercase()).or_default().push(row.position());
            }
            let name = sheet.name.clone();
            let key_column = lookup.key_column.clone();
            self.lookups.push(Indexed { name, key_column, table: table.clone(), column, rows });
        }
        Ok(())
    }

    fn indexed(&self, lookup: &Lookup) -> Option<&Indexed> {
        self.lookups
            .iter()
            .find(|table| table.name.eq_ignore_ascii_case(&lookup.table) && table.key_column == lookup.key_column)
    }

    /// The cell of `target` in the row with this key. Letter case decides only between keys that differ in nothing
    /// else. `picked` is the row that is meant, if it is one of several with the key.
    pub(super) fn find(
        &self,
        lookup: &Lookup,
        key: &Filled,
        target: &str,
        picked: Option<usize>,
    ) -> Result<Option<Filled>, Diagnostic> {
        let Some(indexed) = self.indexed(lookup) else { return Ok(None) };
        let sheet = indexed.table.sheet();
        let key_text = key.text.trim();
        let Some(column) = indexed.table.column(target)? else { return Ok(None) };
        let alike = indexed.rows.get(&key_text.to_lowercase());
        let has_key = |row: &usize| alike.map_or(asks_for_every_row(lookup), |alike| alike.binary_search(row).is_ok());
        if let Some(row) = picked.filter(has_key) {
            return filled(sheet, sheet.row(row), column).map(Some);
        }
        let Some(alike) = alike else { return Ok(None) };
        let alike = alike.iter().take(MOST_REPEATS).map(|&row| sheet.row(row));
        let has_exact = alike.clone().any(|row| row.text(indexed.column) == key_text);
        let mut rows = alike.filter(|row| !has_exact || row.text(indexed.column) == key_text);
        let Some(row) = rows.next() else { return Ok(None) };

        // A key may repeat, as long as its rows agree.
        if let Some(other) = rows.find(|other| other.text(column) != row.text(column)) {
            let first = row.cell(indexed.column);
            let second = other.cell(indexed.column);
            let message = format!(
                "{} is in {} and in {}, with different values.",
                quoted(key_text),
                first.address(),
                second.address()
            );
            return Err(Diagnostic::new(Code::LookupAmbiguous, message).hint("Keep one of the rows.").at_cell(&second));
        }
        filled(sheet, row, column).map(Some)
    }

    /// The positions of all the rows with this key.
    pub(super) fn rows_with(&self, lookup: &Lookup, key: &Filled) -> Vec<usize> {
        let Some(indexed) = self.indexed(lookup) else { return Vec::new() };
        match indexed.rows.get(&key.text.trim().to_lowercase()) {
            Some(alike) => alike.clone(),
            None if asks_for_every_row(lookup) => {
                let keyed = indexed.table.rows().filter(|row| !row.text(indexed.column).is_empty());
                keyed.map(|row| row.position()).collect()
            }
            None => Vec::new(),
        }
    }

    /// The header and the rows of the lookup table of this name, in the columns that have a header.
    pub(super) fn whole(&self, name: &str) -> Option<impl Iterator<Item = Result<Vec<Filled>, Diagnostic>>> {
        let (_, table) = self.shown.iter().find(|(own, _)| own.eq_ignore_ascii_case(name.trim()))?;
        let columns = || (0..table.headers().len()).filter(|&column| !table.headers()[column].is_empty());
        let rows = [table.header()].into_iter().chain(table.rows());
        Some(rows.map(move |row| columns().map(|column| filled(table.sheet(), row, column)).collect()))
    }

    /// Why [`Self::find`] found nothing.
    pub(super) fn miss(&self, lookup: &Lookup, key: &Filled, target: &str) -> Diagnostic {
        let indexed = self.indexed(lookup);
        if let Some(indexed) = indexed.filter(|indexed| indexed.rows.contains_key(&key.text.trim().to_lowercase())) {
            return no_column(&lookup.table, target, &indexed.table);
        }
        // A large table is not searched for a near key, as every row of the deck may miss.
        let keys =
            indexed.into_iter().flat_map(|indexed| indexed.table.rows().take(500).map(|row| row.text(indexed.column)));
        let message =
            format!("The table {} has no row whose {} is {}.", lookup.table, lookup.key_column, quoted(&key.text));
        Diagnostic::new(Code::LookupMissing, message)
            .hint("Add the row, or give the lookup a fallback: {{{Table:Key=…:Column=fallback}}}.")
            .correct(&key.text, keys)
            .at_cell(&key.cell)
    }
}

/// In a Table, the key `*` finds every row that has a key, unless one has that very key.
pub(super) fn asks_for_every_row(lookup: &Lookup) -> bool {
    lookup.key.literal().is_some_and(|key| key.trim() == "*")
}

/// What may not be drawn as the table shows it, in the columns with these names or else in all.
fn doubts(table: &Table, names: Option<&Vec<String>>) -> Vec<Diagnostic> {
    let columns: Vec<usize> = match names {
        Some(names) => names.iter().filter_map(|name| table.column(name).ok()?).collect(),
        None => (0..table.headers().len()).collect(),
    };
    let sheet = table.sheet();
    let strays = sheet.warnings().iter().filter(|warning| warning.code != Code::HeadingRow).cloned();
    let rows = [table.header()].into_iter().chain(table.rows());
    strays.chain(sheet.doubts(rows.flat_map(|row| columns.iter().map(move |&column| (row, column))))).collect()
}

fn no_column(table_name: &str, column: &str, table: &Table) -> Diagnostic {
    let message = format!("The lookup table {table_name} has no column {}.", quoted(column));
    table.sheet().or_another_tab(Diagnostic::new(Code::ColumnUnknown, message).suggest(column, table.headers()))
}

fn filled(sheet: &Sheet, row: Row<'_>, column: usize) -> Result<Filled, Diagnostic> {
    Ok(Filled {
        text: row.checked(column)?.to_owned(),
        cell: Some(row.cell(column)),
        decimals: sheet.decimals(),
        formatting: row.formatting(column).clone(),
        picture: row.picture(column).cloned(),
    })
}
