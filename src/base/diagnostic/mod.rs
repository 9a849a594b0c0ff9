//! What is wrong with a user's input, and where.
//!
//! Low code makes a [`Diagnostic`] with a code and a message, its caller adds the place, and a stage reports all of
//! them together as [`Diagnostics`].

mod code;
mod list;
mod place;
mod wording;

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::code::Code;
pub use self::list::Diagnostics;
pub use self::place::{CellRef, KeyPlaces, Pointer, SheetName, column_letters};
pub use self::wording::{counted, listing, nearest, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Diagnostic {
    pub severity: Severity,
    /// A stable name for the kind of fault, such as `TEXT_OVERFLOW`.
    #[schema(value_type = String)]
    pub code: Code,
    pub message: String,
    /// How to mend it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    #[serde(flatten)]
    pub place: Box<Place>,
    /// How often this cause occurred, when more than once. The place is that of the first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Place {
    /// The sheet when there is a `cell`, else the file that holds the fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The workbook's tab.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tab: Option<String>,
    /// As a spreadsheet names it, such as `D7`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<String>,
    /// A JSON pointer into `template` if that is given, else into `file`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pointer: Option<String>,
    /// The file that `pointer` points into, when `file` is a sheet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub template: Option<String>,
    /// From 1, for a fault in a file's syntax.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    /// The id of the item that was being made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
}

impl Diagnostic {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { severity: code.severity(), code, message, hint: None, place: Box::default(), count: None }
    }

    /// For the few faults that weigh more in one place than in another.
    pub(crate) fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Hints at the candidate that `typed` is a slip for. If there is none, the hint stays.
    pub(crate) fn correct<'a>(self, typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(typed, candidates) {
            Some(near) => self.hint(format!("Did you mean \"{near}\"?")),
            None => self,
        }
    }

    /// Hints at the candidate nearest to what was typed, or lists the candidates when none is near.
    pub(crate) fn suggest<S: AsRef<str>>(mut self, typed: &str, candidates: impl IntoIterator<Item = S>) -> Self {
        let candidates: Vec<S> = candidates.into_iter().collect();
        let part = typed.to_lowercase();
        let holding =
            candidates.iter().map(AsRef::as_ref).filter(|name| part.len() > 3 && name.to_lowercase().contains(&part));
        let holding: Vec<&str> = holding.take(4).collect();
        if !holding.is_empty() {
            self.hint = Some(format!("Did you mean {}?", listing(&holding).replace("\", \"", "\" or \"")));
        } else if !candidates.is_empty() {
            self.hint = Some(format!("Choose from {}.", listing(&candidates)));
        }
        self.correct(typed, candidates.iter().map(AsRef::as_ref))
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, file: &str) -> Self {
        self.place.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// Says which file passed a limit. Any other fault stays as it is.
    pub(crate) fn caused_by(self, file: &str) -> Self {
        if self.code != Code::LimitExceeded {
            return self;
        }
        Self { message: format!("{file}: {}", self.message), ..self }.in_file(file)
    }

    /// Names the place in a JSON file, unless one is named already.
    pub fn at(mut self, pointer: &Pointer) -> Self {
        if self.place.pointer.is_none() {
            self.place.pointer = Some(pointer.path.to_string());
            match self.place.file.as_deref() {
                Some(file) if file != &*pointer.file => self.place.template = Some(pointer.file.to_string()),
                _ => self.place.file = Some(pointer.file.to_string()),
            }
        }
        self
    }

    /// Names the cell, unless one is named already.
    pub(crate) fn at_cell<'a>(mut self, cell: impl Into<Option<&'a CellRef>>) -> Self {
        if let (Some(cell), None) = (cell.into(), &self.place.cell) {
            let named = self.place.file.replace(cell.sheet.file.clone());
            if self.place.pointer.is_some() && self.place.template.is_none() {
                self.place.template = named;
            }
            self.place.tab.clone_from(&cell.sheet.tab);
            self.place.cell = Some(cell.address());
        }
        self
    }

    pub(crate) fn at_line(mut self, line: usize, column: usize) -> Self {
        (self.place.line, self.place.column) = (u32::try_from(line).ok(), u32::try_from(column).ok());
        self
    }

    pub(crate) fn of_item(mut self, id: &str) -> Self {
        self.place.item.get_or_insert_with(|| id.to_owned());
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Place { file, cell, pointer, .. } = &*self.place;
        for part in [file, if cell.is_some() { cell } else { pointer }].into_iter().flatten() {
            write!(f, "{part} ")?;
        }
        write!(f, "{}: {}", self.code, self.message)
    }
}

impl std::error::Error for Diagnostic {}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    fn cell(row: u32, column: u32) -> CellRef {
        CellRef { sheet: Arc::new(SheetName { file: "cards.csv".into(), tab: None }), row, column }
    }

    #[test]
    fn columns_are_lettered_as_in_a_spreadsheet() {
        let addresses = [(0, 0), (6, 3), (0, 25), (0, 26), (0, 701), (0, 702)].map(|(r, c)| cell(r, c).address());
        assert_eq!(addresses, ["A1", "D7", "Z1", "AA1", "ZZ1", "AAA1"]);
    }

    #[test]
    fn one_cause_in_three_cells_is_one_diagnostic_at_the_first() {
        let missing = |row| Diagnostic::new(Code::FontMissing, "no Futura").at_cell(&cell(row, 1));
        let all: Diagnostics = [1, 1, 2, 3].into_iter().map(missing).collect();
        assert_eq!((all.len(), all[0].count, all[0].place.cell.as_deref()), (1, Some(3), Some("B2")));
    }

    #[test]
    fn a_cell_and_a_pointer_each_keep_their_file_in_either_order() {
        let pointer = Pointer::root("cards.deck.json").join("a/b");
        let fault = Diagnostic::new(Code::ValueInvalid, "wrong");
        let both = fault.clone().at(&pointer).at_cell(&cell(0, 0));
        assert_eq!(both, fault.at_cell(&cell(0, 0)).at(&pointer));
        assert_eq!(both.place.file.as_deref(), Some("cards.csv"));
        assert_eq!(both.place.template.as_deref(), Some("cards.deck.json"));
        assert_eq!(both.place.pointer.as_deref(), Some("/a~1b"));
    }
}
