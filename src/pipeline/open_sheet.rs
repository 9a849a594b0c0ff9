//! A project's sheet as a table of cells, for looking at it and editing it.

use super::Build;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::base::project::extension;
use crate::base::remote::Tab;
use crate::data::items;
use crate::data::sheet::{Loader, Reading, Table};
use crate::design::template::Template;

pub struct OpenSheet {
    pub table: Table,
    /// The deck that takes its items from it.
    pub deck: Option<String>,
    /// Its URL or Google id, if it is not in the project.
    pub source: Option<String>,
    /// Its rows are written in a template.
    pub is_inline: bool,
    pub reading: Reading,
}

impl Build<'_> {
    /// The sheet that diagnostics call `file`, else that of the first deck. It stops short of preparing the deck, so
    /// that faults in the rows do not keep shut the sheet in which they are mended.
    pub fn sheet(&self, file: Option<&str>, tab: Option<&str>) -> Result<OpenSheet, Diagnostics> {
        let loader = self.loader();
        let Some(file) = file else {
            return Ok(self.sheet_of(&self.editions_with_decks()?[0].decks[0], &loader)?);
        };
        let editions = self.editions().unwrap_or_default();
        let is_wanted = |open: &OpenSheet| {
            let name = open.table.sheet().name();
            name.file == file && (tab.is_none() || tab == name.tab.as_deref())
        };
        let decks = editions.iter().flat_map(|edition| &edition.decks);
        match decks.clone().filter_map(|deck| self.sheet_of(deck, &loader).ok()).find(is_wanted) {
            Some(open) => Ok(open),
            None => {
                // A table or a lookup is in the encoding that its deck names.
                let readings = decks.filter_map(|deck| deck.any_sheet().ok());
                let any_sheet = readings.min_by_key(|reading| reading.encoding.is_none()).unwrap_or_default();
                Ok(self.sheet_of_no_deck(file, tab, any_sheet, &loader)?)
            }
        }
    }

    pub(super) fn sheet_of(&self, template: &Template, loader: &Loader<'_>) -> Result<OpenSheet, Diagnostic> {
        let settings = &template.data;
        let used_columns = template.used_columns();
        let spec = template.data_spec(&used_columns);
        let reading = items::reading(&spec)?;
        let sheet = items::sheet(&spec, loader, self.limits)?.ok_or_else(|| {
            Diagnostic::new(Code::NoSheet, format!("The deck {} has no sheet.", quoted(&template.name)))
                .hint("Give its template a SheetFile.")
        })?;
        let named = settings.sheet_file.as_ref().or(settings.csv_file.as_ref());
        Ok(OpenSheet {
            deck: Some(template.name.clone()),
            source: named.filter(|_| self.project.get(&sheet.name().file).is_none()).cloned(),
            is_inline: named.is_none(),
            table: Table::keeping(sheet, &reading.columns, settings.header_row, &settings.keep_rows)?,
            reading,
        })
    }

    fn sheet_of_no_deck(
        &self,
        file: &str,
        tab: Option<&str>,
        any_sheet: Reading,
        loader: &Loader<'_>,
    ) -> Result<OpenSheet, Diagnostic> {
        // Only what the project itself names is fetched.
        let mentions = |path| self.project.read(path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(file));
        let is_named = || self.project.files().any(|(path, _)| extension(path) == "json" && mentions(path));
        if self.project.get(file).is_none() && !is_named() {
            return Err(self.project.missing(file));
        }
        let reading = Reading { tab: tab.map(|tab| Tab::Title(tab.into())), ..any_sheet };
        let table = Table::new(loader.load_as(file, "", &reading)?, &[], None)?;
        let source = self.project.get(&table.sheet().name().file).is_none().then(|| file.to_owned());
        Ok(OpenSheet { table, deck: None, source, is_inline: false, reading })
    }
}
