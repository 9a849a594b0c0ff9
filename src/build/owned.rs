//! What the owner of a printed deck has, and so what `changed_since` prints and discards.
//!
//! Pieces are equal when both their faces look the same, whatever their ids and places.

use std::collections::HashMap;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::survey::Faces;
use crate::content::Hash;
use crate::diagnostic::Diagnostic;
use crate::export::as_spreadsheet_text;
use crate::items::Item;

/// The stored form of [`super::Outcome::pieces`].
#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub pieces: Vec<Owned>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Owned {
    pub edition: Option<String>,
    pub deck: String,
    pub id: String,
    pub name: String,
    pub look: Hash,
    pub copies: u32,
    /// The codes that its faces raised. Diagnostics fold repeats, and so do not name every item.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Owned {
    pub fn new(edition: Option<&str>, deck: &str, item: &Item, faces: &Faces) -> Self {
        let look = Hash::of_parts([&faces.front].into_iter().chain(&faces.back).map(|face| face.lasting));
        let (edition, deck) = (edition.map(str::to_owned), deck.to_owned());
        let warnings = faces.warnings.clone();
        Self { edition, deck, id: item.id.clone(), name: item.name.clone(), look, copies: item.copies, warnings }
    }
}

impl Record {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let unusable = || {
            Diagnostic::error(
                "CHANGES_UNKNOWN",
                "The render that changed_since names drew no cards, so there is nothing to compare with.",
            )
            .hint("Name a render that made PNGs or a PDF.")
        };
        serde_json::from_slice(bytes).ok().filter(|record: &Self| !record.pieces.is_empty()).ok_or_else(unusable)
    }

    /// The pieces of one edition, and of these decks if any are named.
    pub fn of(&self, edition: Option<&str>, decks: &[String]) -> Vec<Owned> {
        let is_named = |piece: &&Owned| {
            decks.is_empty() || decks.iter().any(|deck| deck.to_lowercase() == piece.deck.to_lowercase())
        };
        self.pieces.iter().filter(|piece| piece.edition.as_deref() == edition).filter(is_named).cloned().collect()
    }

    pub fn to_bytes(&self) -> Bytes {
        serde_json::to_vec(self).expect("a record is plain data").into()
    }
}

/// How many copies of each of `pieces` are not among `others`.
pub fn beyond<'a>(pieces: &[Owned], others: impl IntoIterator<Item = &'a Owned>) -> Vec<u32> {
    let mut spare: HashMap<Hash, u64> = HashMap::new();
    others.into_iter().for_each(|other| *spare.entry(other.look).or_default() += u64::from(other.copies));
    let lacking = |piece: &Owned| {
        let spare = spare.entry(piece.look).or_default();
        let covered = (*spare).min(piece.copies.into());
        *spare -= covered;
        piece.copies - covered as u32
    };
    pieces.iter().map(lacking).collect()
}

/// The cards of `owned` that are no longer in the deck.
pub fn discard_csv(owned: &[Owned], now: &[Owned]) -> Bytes {
    let mut csv = csv::Writer::from_writer(Vec::new());
    let gone = owned.iter().zip(beyond(owned, now)).filter(|(_, copies)| *copies > 0);
    let rows = gone.map(|(piece, copies)| {
        [&piece.deck, &piece.id, &piece.name, &copies.to_string()].map(|text| as_spreadsheet_text(text).into_owned())
    });
    for row in [["deck", "id", "name", "copies"].map(str::to_owned)].into_iter().chain(rows) {
        csv.write_record(row).expect("rows of one length can be written to memory");
    }
    csv.into_inner().unwrap_or_default().into()
}
