//! What the owner of a printed deck has, and so what `changed_since` prints and discards.
//!
//! Pieces are equal when both their faces look the same, whatever their ids and places.

use std::collections::HashMap;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::faces::ItemFaces;
use super::laid_out::LaidOutEdition;
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::data::items::Item;
use crate::export::as_spreadsheet_text;

/// Every piece of a render, of all its decks and editions. This is the stored form of [`super::Outcome::pieces`].
#[derive(Default, Serialize, Deserialize)]
pub struct PrintedDeck {
    pub pieces: Vec<PrintedPiece>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PrintedPiece {
    pub edition: Option<String>,
    pub deck: String,
    pub id: String,
    pub name: String,
    pub look: Hash,
    pub copies: u32,
    /// The codes that its faces raised. Diagnostics fold repeats, and so do not name every item.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Code>,
}

impl PrintedPiece {
    pub fn new(edition: Option<&str>, deck: &str, item: &Item, faces: &ItemFaces) -> Self {
        let sides = [&faces.front].into_iter().chain(&faces.back);
        Self {
            edition: edition.map(str::to_owned),
            deck: deck.to_owned(),
            id: item.id.clone(),
            name: item.name.clone(),
            look: Hash::of_parts(sides.map(|face| face.lasting_hash)),
            copies: item.copies,
            warnings: faces.codes.clone(),
        }
    }
}

impl PrintedDeck {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let unusable = || {
            Diagnostic::new(
                Code::ChangesUnknown,
                "The render that changed_since names drew no cards, so there is nothing to compare with.",
            )
            .hint("Name a render that made PNGs or a PDF.")
        };
        serde_json::from_slice(bytes).ok().filter(|record: &Self| !record.pieces.is_empty()).ok_or_else(unusable)
    }

    /// The pieces of one edition, and of these decks if any are named.
    fn of(&self, edition: Option<&str>, decks: &[String]) -> Vec<PrintedPiece> {
        let is_named = |piece: &&PrintedPiece| {
            decks.is_empty() || decks.iter().any(|deck| deck.to_lowercase() == piece.deck.to_lowercase())
        };
        self.pieces.iter().filter(|piece| piece.edition.as_deref() == edition).filter(is_named).cloned().collect()
    }

    pub fn to_bytes(&self) -> Bytes {
        serde_json::to_vec(self).expect("a record is plain data").into()
    }
}

/// What to print, and what to take out, to bring a printed deck up to date with an edition.
pub struct Reprint {
    /// For each of the edition's pieces, how many copies.
    pub lacking: Vec<u32>,
    pub discard_csv: Bytes,
}

impl Reprint {
    /// Only the `decks` that the run names are compared, or all if it names none.
    pub fn new(printed: &PrintedDeck, edition: &LaidOutEdition<'_>, decks: &[String]) -> Self {
        let printed = printed.of(edition.name, decks);
        let pieces: Vec<PrintedPiece> = edition.pieces().collect();
        let whole_deck: Vec<PrintedPiece> = edition.unfiltered_pieces().collect();
        Self { lacking: copies_lacking(&pieces, &printed), discard_csv: discard_csv(&printed, &whole_deck) }
    }

    pub fn is_empty(&self) -> bool {
        self.lacking.iter().all(|&copies| copies == 0)
    }
}

/// How many copies of each of `pieces` are not among `others`.
pub fn copies_lacking<'a>(pieces: &[PrintedPiece], others: impl IntoIterator<Item = &'a PrintedPiece>) -> Vec<u32> {
    let mut spare: HashMap<Hash, u64> = HashMap::new();
    for other in others {
        *spare.entry(other.look).or_default() += u64::from(other.copies);
    }
    let lacking = |piece: &PrintedPiece| {
        let spare = spare.entry(piece.look).or_default();
        let covered = (*spare).min(piece.copies.into());
        *spare -= covered;
        piece.copies - covered as u32
    };
    pieces.iter().map(lacking).collect()
}

/// The cards of `printed` that are no longer in the deck.
fn discard_csv(printed: &[PrintedPiece], now: &[PrintedPiece]) -> Bytes {
    let mut csv = csv::Writer::from_writer(Vec::new());
    let gone = printed.iter().zip(copies_lacking(printed, now)).filter(|(_, copies)| *copies > 0);
    let rows = gone.map(|(piece, copies)| {
        [&piece.deck, &piece.id, &piece.name, &copies.to_string()].map(|text| as_spreadsheet_text(text).into_owned())
    });
    for row in [["deck", "id", "name", "copies"].map(str::to_owned)].into_iter().chain(rows) {
        csv.write_record(row).expect("rows of one length can be written to memory");
    }
    csv.into_inner().unwrap_or_default().into()
}
