//! Telling a folder's own files from what `deckpress render` wrote into it.

use std::io::Read;

use serde::Deserialize;

use super::clean_path;

/// In an output folder: the list of what was written there.
pub const OUTPUT_LIST: &str = ".deckpress/outputs.json";

#[derive(Default, Deserialize)]
struct List {
    records: Vec<Record>,
}

#[derive(Deserialize)]
struct Record {
    path: String,
}

/// The paths in an [`OUTPUT_LIST`], from its output folder. A damaged list names none.
pub fn listed_outputs(list: impl Read) -> impl Iterator<Item = String> {
    let List { records } = serde_json::from_reader(std::io::BufReader::new(list)).unwrap_or_default();
    records.into_iter().filter_map(|record| clean_path(&record.path).ok())
}
