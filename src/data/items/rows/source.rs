//! The sheet that a Root names.

use std::sync::Arc;

use crate::base::diagnostic::{Code, Diagnostic, Pointer, quoted};
use crate::base::limits::Limits;
use crate::data::items::{DeckSpec, Settings, SheetId, filter};
use crate::data::sheet::{self, Loader, Reading, RowRule, Sheet};

/// `None` for a template with no data.
pub fn load(spec: &DeckSpec, loader: &Loader, limits: &Limits) -> Result<Option<Arc<Sheet>>, Diagnostic> {
    let settings = spec.settings;
    let Some((key, pointer)) = chosen_key(spec)? else { return Ok(None) };
    let reading = reading(spec)?;
    let sheet = match (key, &settings.sheet_file, &settings.csv_file) {
        ("SheetFile", Some(source), _) => loader.load_as(source, &pointer.file, &reading),
        ("CsvFile", _, Some(source)) => loader.load_file(source, &pointer.file, &reading),
        _ => sheet::from_rows(settings.rows.as_deref().unwrap_or_default(), &pointer, limits).map(Arc::new),
    };
    let sheet = sheet.map_err(|fault| match fault.code {
        Code::TabUnknown if reading.tab.is_some() => fault.at(&spec.pointer("SheetId")),
        _ => fault.at(&pointer),
    })?;
    Ok(Some(sheet))
}

/// How the deck's own sheet is read.
pub fn reading(spec: &DeckSpec) -> Result<Reading, Diagnostic> {
    let settings = spec.settings;
    let mut columns = spec.used_columns.names.clone();
    columns.extend(settings.merge_rows.clone());
    columns.extend(filter::of_template(settings).into_iter().map(|(column, _)| column));
    columns.extend(settings.skip_rows.iter().chain(&settings.keep_rows).flat_map(RowRule::columns).cloned());
    Ok(Reading {
        tab: settings.sheet_id.as_ref().map(SheetId::tab),
        orientation: settings.orientation,
        header_row: settings.header_row,
        separator: settings.separator().map_err(|fault| fault.at(&spec.pointer("CsvSeparator")))?,
        columns,
        needed: spec.used_columns.needed.clone(),
        ..spec.any_sheet()?
    })
}

impl DeckSpec<'_> {
    /// What holds for every sheet that the deck reads, its tables and lookups too.
    pub fn any_sheet(&self) -> Result<Reading, Diagnostic> {
        let encoding = self.settings.encoding.as_deref().map(sheet::named_encoding).transpose();
        let encoding = encoding.map_err(|fault| fault.at(&self.pointer("Encoding")))?;
        Ok(Reading { encoding, language: self.language.map(str::to_owned), ..Reading::default() })
    }
}

/// Which of the three sources counts. A deck's own wins over the project's.
pub fn chosen_key(spec: &DeckSpec) -> Result<Option<(&'static str, Pointer)>, Diagnostic> {
    let settings = spec.settings;
    let keys = [
        ("SheetFile", settings.sheet_file.is_some()),
        ("CsvFile", settings.csv_file.is_some()),
        ("Rows", settings.rows.is_some()),
    ];
    let mut given: Vec<_> = keys.iter().filter(|(_, given)| *given).map(|&(key, _)| (key, spec.pointer(key))).collect();
    if given.iter().any(|(key, _)| !spec.is_shared(key)) {
        given.retain(|(key, _)| !spec.is_shared(key));
    }
    match &given[..] {
        [(one, _), (other, pointer), ..] => {
            let message = format!("{one} and {other} are both given, and a deck has one source of rows.");
            Err(Diagnostic::new(Code::KeyConflict, message).hint("Remove one of them.").at(pointer))
        }
        _ => Ok(given.pop()),
    }
}

impl Settings {
    /// The `CsvSeparator`, if one is given.
    fn separator(&self) -> Result<Option<char>, Diagnostic> {
        let Some(typed) = &self.csv_separator else { return Ok(None) };
        match typed.parse::<char>() {
            Ok(separator) if separator.is_ascii() && !"\"\r\n".contains(separator) => Ok(Some(separator)),
            _ if typed == "\\t" || typed.eq_ignore_ascii_case("tab") => Ok(Some('\t')),
            _ => Err(Diagnostic::new(Code::ValueInvalid, format!("{} cannot be a separator.", quoted(typed)))
                .hint("Give one character, such as \";\" or \"\\t\".")),
        }
    }
}
