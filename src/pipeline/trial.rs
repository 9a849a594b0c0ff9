//! Who reads a sheet, and what they would make of it: for trying a change before it is saved.

use rayon::prelude::*;

use super::prepare::{Inputs, PreparedDeck};
use super::{Build, Options, Side};
use crate::base::content::Hash;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Pointer, SheetName};
use crate::base::remote::Tab;
use crate::data::items::{self, Item, Lookup, SheetId};
use crate::data::sheet::Loader;
use crate::design::layout::{FitSizes, Trace};
use crate::design::template::Template;

/// A deck in one edition, and how it stands to a sheet.
pub struct Reader {
    pub template: Template,
    /// It takes its items from the sheet.
    pub is_own: bool,
    pub tables: Vec<SideTable>,
}

/// A lookup or a balance table.
pub struct SideTable {
    /// Only a lookup has one.
    pub name: Option<String>,
    pub pointer: Pointer,
    /// It names no file, and so is a tab of its deck's workbook.
    pub follows_deck: bool,
    pub is_the_sheet: bool,
}

#[derive(Default)]
pub struct Trial {
    /// Of the items, and of the faces that were laid out. Like ones are not put together.
    pub faults: Vec<Diagnostic>,
    /// None if there is an error before any face.
    pub cards: Option<Vec<TriedCard>>,
}

#[derive(PartialEq)]
pub struct TriedCard {
    pub id: String,
    pub name: String,
    pub copies: u32,
    /// Its rows in the sheet, from 0. In a turned sheet they are the file's columns.
    pub rows: Vec<u32>,
    /// Of its faces, if they were laid out.
    pub looks: Vec<Hash>,
}

impl Reader {
    pub fn reads(&self) -> bool {
        self.is_own || self.tables.iter().any(|table| table.is_the_sheet)
    }
}

impl Trial {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.faults.iter().filter(|fault| fault.is_error())
    }
}

impl Build<'_> {
    /// Every deck of every edition.
    pub(crate) fn readers(&self, sheet: &SheetName) -> Result<Vec<Reader>, Diagnostics> {
        let loader = self.loader();
        let templates = self.editions()?.into_iter().flat_map(|edition| edition.decks);
        let reader = |template: Template| {
            let used_columns = template.used_columns();
            let own = items::sheet(&template.data_spec(&used_columns), &loader, self.limits);
            let is_own = own.ok().flatten().is_some_and(|own| **own.name() == *sheet);
            Reader { is_own, tables: self.side_tables(&template, sheet, &loader), template }
        };
        Ok(templates.map(reader).collect())
    }

    fn side_tables(&self, template: &Template, sheet: &SheetName, loader: &Loader<'_>) -> Vec<SideTable> {
        let table = |name: Option<String>, file: &Option<String>, tab: Option<Tab>, pointer: Pointer| {
            let is_the_sheet = file.as_ref().or(template.data.sheet_file.as_ref()).is_some_and(|source| {
                let is_the_file = self.project.find(source, &pointer.file).ok().flatten() == Some(&sheet.file);
                let loaded = || loader.load(source, &pointer.file, tab.as_ref(), None);
                is_the_file && (sheet.tab.is_none() || loaded().is_ok_and(|loaded| **loaded.name() == *sheet))
            });
            SideTable { name, pointer, follows_deck: file.is_none(), is_the_sheet }
        };
        let lookups = template.lookups.iter();
        let lookups = lookups.map(|one| table(Some(one.name.clone()), &one.sheet_file, one.tab(), one.pointer.clone()));
        let balance = template.data.tables.iter().enumerate().map(|(at, one)| {
            table(
                None,
                &one.sheet_file,
                one.sheet_id.as_ref().map(SheetId::tab),
                template.pointer_of("Tables").join(at),
            )
        });
        lookups.chain(balance).collect()
    }

    /// Prepares the decks that read `sheet`, and lays out the cards whose rows are wanted.
    pub(crate) fn trial(
        &self,
        sheet: &SheetName,
        readers: &[Reader],
        is_wanted: impl Fn(&[u32]) -> bool + Sync,
    ) -> Trial {
        let decks = readers.iter().filter(|reader| reader.reads()).map(|reader| reader.template.name.clone());
        let options = Options { decks: decks.collect(), ..Options::default() };
        if options.decks.is_empty() {
            return Trial::default();
        }
        let build = Build { options: &options, ..*self };
        let inputs = match Inputs::with_decks(build) {
            Ok(inputs) => inputs,
            Err(faults) => return Trial { faults: faults.into(), cards: None },
        };
        let mut trial = Trial { faults: Vec::new(), cards: Some(Vec::new()) };
        for edition in &inputs.editions {
            let mut faults = Diagnostics::default();
            let prepared = inputs.prepare(edition, None, &mut faults);
            trial.faults.extend(faults);
            let Some(prepared) = prepared else { return Trial { cards: None, ..trial } };
            for deck in &prepared.decks {
                let items = deck.data.items.par_iter().chain(&deck.data.backs).with_min_len(64);
                let tried: Vec<_> = items.map(|item| tried(deck, item, sheet, &is_wanted)).collect();
                for (card, faults) in tried {
                    trial.cards.get_or_insert_default().push(card);
                    trial.faults.extend(faults);
                }
            }
        }
        trial
    }
}

fn tried(
    deck: &PreparedDeck<'_>,
    item: &Item,
    sheet: &SheetName,
    is_wanted: impl Fn(&[u32]) -> bool,
) -> (TriedCard, Vec<Diagnostic>) {
    let rows = rows_of(item, sheet);
    let sides: &[Side] = if is_wanted(&rows) { &[Side::Front, Side::Back] } else { &[] };
    let mut looks = Vec::new();
    let mut faults = Vec::new();
    for face in sides.iter().filter_map(|&side| deck.face(item, side, &FitSizes::new(), Trace::Off)) {
        looks.push(face.scene.hash());
        faults.extend(face.diagnostics);
    }
    (TriedCard { id: item.id.clone(), name: item.name.clone(), copies: item.copies, rows, looks }, faults)
}

fn rows_of(item: &Item, sheet: &SheetName) -> Vec<u32> {
    let is_turned = item.cell(0).map(|cell| cell.row) != item.cell(1).map(|cell| cell.row);
    let merged = (1..item.merged_rows()).filter_map(|row| {
        let lookup = Lookup { merged_row: Some(row), ..Lookup::default() };
        item.columns().find_map(|name| item.value(name, lookup).ok()??.cell)
    });
    let cells = item.cell(0).into_iter().chain(merged).filter(|cell| *cell.sheet == *sheet);
    cells.map(|cell| if is_turned { cell.column } else { cell.row }).collect()
}
