//! Places in the files that users write.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

/// A place in a JSON file (RFC 6901).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub file: Arc<str>,
    pub path: Arc<str>,
}

impl Pointer {
    pub fn root(file: &str) -> Self {
        Self { file: file.into(), path: "".into() }
    }

    /// The place of a key or index inside this one.
    pub fn join(&self, step: impl fmt::Display) -> Self {
        let step = step.to_string().replace('~', "~0").replace('/', "~1");
        Self { file: self.file.clone(), path: format!("{}/{step}", self.path).into() }
    }
}

/// Where each key of a deck's Root is written: in the deck's own file, or in `project.json`.
#[derive(Clone, Debug, Default)]
pub struct KeyPlaces {
    pub root: Pointer,
    pub keys: HashMap<String, Pointer>,
}

impl KeyPlaces {
    /// The place of a key, or of the Root if the key is not given.
    pub fn of(&self, key: &str) -> Pointer {
        self.keys.get(key).unwrap_or(&self.root).clone()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SheetName {
    pub file: String,
    pub tab: Option<String>,
}

/// A cell of a sheet. Both numbers count from 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CellRef {
    pub sheet: Arc<SheetName>,
    pub row: u32,
    pub column: u32,
}

impl CellRef {
    /// As a spreadsheet names it, such as `AB7`.
    pub fn address(&self) -> String {
        format!("{}{}", column_letters(self.column as usize), u64::from(self.row) + 1)
    }
}

/// `AB` for the column 27, counted from 0.
pub fn column_letters(column: usize) -> String {
    let places = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1));
    let letters: Vec<char> = places.map(|place| char::from(b'A' + (place % 26) as u8)).collect();
    letters.iter().rev().collect()
}
