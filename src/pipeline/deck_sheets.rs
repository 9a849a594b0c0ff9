//! Where each deck has its rows from, the tabs that it could have them from, and a linked sheet as a file.

use bytes::Bytes;
use serde::Serialize;

use super::Build;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::base::project;
use crate::base::remote::{Link, RemoteSheet, TabTitle, is_google_id, is_url};
use crate::data::items::SheetId;
use crate::data::sheet::{self, Loader, Sheet};
use crate::design::template::Template;

#[derive(Serialize)]
pub struct DeckSheet {
    pub deck: String,
    /// The file that the deck is written or drawn in.
    pub template: String,
    /// The sheet as the template names it. None if it has no sheet, or holds its rows itself.
    pub source: Option<String>,
    pub is_linked: bool,
    /// What diagnostics call the sheet and its tab, if it can be read.
    pub file: Option<String>,
    pub tab: Option<String>,
}

/// A linked sheet, as a file that a project can hold.
pub enum SheetCopy {
    /// The deck's tab alone, with nothing but its texts.
    Csv(Bytes),
    /// With the title of the deck's tab.
    Workbook(Bytes, Option<String>),
}

impl Build<'_> {
    pub(crate) fn deck_sheets(&self) -> Result<Vec<DeckSheet>, Diagnostics> {
        let loader = self.loader();
        Ok(self.editions_with_decks()?[0].decks.iter().map(|deck| self.deck_sheet(deck, &loader)).collect())
    }

    fn deck_sheet(&self, deck: &Template, loader: &Loader<'_>) -> DeckSheet {
        let source = source_of(deck);
        let name = self.sheet_of(deck, loader).ok().map(|open| open.table.sheet().name().clone());
        DeckSheet {
            deck: deck.name.clone(),
            template: deck.front.pointer.file.to_string(),
            source: source.map(str::to_owned),
            is_linked: source.is_some_and(|source| self.is_link(source)),
            file: name.as_ref().map(|name| name.file.clone()),
            tab: name.and_then(|name| name.tab.clone()),
        }
    }

    fn is_link(&self, source: &str) -> bool {
        is_url(source) || (is_google_id(source) && self.project.get(source).is_none())
    }

    /// The titles of the tabs in the first deck's workbook, even if the deck names one that is not there.
    pub(crate) fn tab_titles(&self) -> Result<Vec<String>, Diagnostics> {
        let editions = self.editions_with_decks()?;
        let deck = &editions[0].decks[0];
        let tabs: Vec<TabTitle> = match self.whole_sheet(deck, None)? {
            RemoteSheet::Cells { marks, .. } => marks.tabs,
            RemoteSheet::File { name, bytes, .. } | RemoteSheet::Export { name, bytes, .. } => {
                sheet::tabs(&name, &bytes, self.limits)?
            }
        };
        Ok(tabs.into_iter().map(|tab| tab.title).collect())
    }

    /// The ways to keep the first deck's sheet, the likeliest to give the same cards first.
    pub(crate) fn sheet_copies(&self) -> Result<Vec<SheetCopy>, Diagnostics> {
        let editions = self.editions_with_decks()?;
        let deck = &editions[0].decks[0];
        let open = self.sheet_of(deck, &self.loader())?;
        let sheet = open.table.sheet();
        let mut copies = vec![SheetCopy::Csv(as_csv(sheet))];
        if let RemoteSheet::File { name, bytes, .. } | RemoteSheet::Export { name, bytes, .. } =
            self.whole_sheet(deck, deck.data.sheet_id.as_ref())?
            && !sheet::tabs(&name, &bytes, self.limits)?.is_empty()
        {
            copies.insert(usize::from(sheet.is_plain()), SheetCopy::Workbook(bytes, sheet.name().tab.clone()));
        }
        Ok(copies)
    }

    /// The deck's sheet as it arrives, before its cells are read.
    fn whole_sheet(&self, deck: &Template, tab: Option<&SheetId>) -> Result<RemoteSheet, Diagnostic> {
        let none = || Diagnostic::new(Code::NoSheet, format!("The deck {} has no sheet.", quoted(&deck.name)));
        let source = source_of(deck).ok_or_else(none)?;
        let file = |bytes| RemoteSheet::File { name: source.to_owned(), bytes, tab: None };
        if !self.is_link(source) {
            let path = self.project.find(source, &deck.pointer_of("SheetFile").file)?;
            self.project.read(path.unwrap_or(source)).map(file)
        } else if deck.data.sheet_file.is_none() && is_google_id(source) {
            project::read(&self.remote.file(&Link::Drive(source.to_owned()))?, source).map(file)
        } else {
            self.remote.sheet(source, tab.map(SheetId::tab).as_ref())
        }
    }
}

fn source_of(deck: &Template) -> Option<&str> {
    deck.data.sheet_file.as_deref().or(deck.data.csv_file.as_deref()).map(str::trim)
}

/// Every cell keeps its address.
fn as_csv(sheet: &Sheet) -> Bytes {
    let turned_back = sheet.is_transposed().then(|| sheet.transposed());
    let sheet = turned_back.as_ref().unwrap_or(sheet);
    let width = sheet.rows().filter_map(|row| row.filled().next_back()).map(|(column, _)| column + 1).max();
    let height = sheet.rows().last().map_or(0, |row| row.number() + 1);
    let mut csv = csv::Writer::from_writer(Vec::new());
    for row in 0..height {
        let cells = (0..width.unwrap_or(1)).map(|column| sheet.text(row, column));
        csv.write_record(cells).expect("rows of one length can be written to memory");
    }
    csv.into_inner().unwrap_or_default().into()
}
