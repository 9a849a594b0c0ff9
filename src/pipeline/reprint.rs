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
use crate::base::project::file_name;
use crate::data::items::Item;
use crate::export::as_spreadsheet_text;

pub const DISCARD_LIST: &str = "discard.csv";

/// Every piece of a render, of all its decks and editions. This is the stored form of [`super::Outcome::pieces`].
#[derive(Default, Serialize, Deserialize)]
pub struct PrintedDeck {
    pub pieces: Vec<PrintedPiece>,
    #[serde(default)]
    pub coverage: Coverage,
}

/// How much of its game a render drew.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Coverage {
    #[default]
    Game,
    /// All of the decks that it has pieces of.
    Decks,
    /// All of the edition that it has pieces of.
    Edition,
    /// Those decks, in that edition alone.
    DecksOfEdition,
    /// Only what its filter kept.
    Cards { left_out: Vec<PieceName> },
}

/// Which card a piece is.
#[derive(Serialize, Deserialize)]
pub struct PieceName {
    pub edition: Option<String>,
    pub deck: String,
    pub id: String,
    pub name: String,
    pub uid: Option<String>,
}

impl PieceName {
    pub fn new(edition: Option<&str>, deck: &str, item: &Item) -> Self {
        Self {
            edition: edition.map(str::to_owned),
            deck: deck.to_owned(),
            id: item.id.clone(),
            name: item.name.clone(),
            uid: item.uid.clone(),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PrintedPiece {
    pub edition: Option<String>,
    pub deck: String,
    pub id: String,
    pub name: String,
    /// What heads the card, where that is not its `name`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uid: Option<String>,
    pub look: Hash,
    pub copies: u32,
    /// The codes that its faces raised. Diagnostics fold repeats, and so do not name every item.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Code>,
}

impl PrintedPiece {
    pub fn new(edition: Option<&str>, deck: &str, item: &Item, faces: &ItemFaces) -> Self {
        let sides = [&faces.front].into_iter().chain(&faces.back);
        let look = Hash::of_parts(sides.map(|face| face.lasting_hash));
        let PieceName { edition, deck, id, name, uid } = PieceName::new(edition, deck, item);
        Self { edition, deck, id, name, title: None, uid, look, copies: item.copies, warnings: faces.codes.clone() }
    }

    pub(super) fn piece_name(&self) -> PieceName {
        let Self { edition, deck, id, name, uid, .. } = self.clone();
        PieceName { edition, deck, id, name, uid }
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
    pub has_discards: bool,
}

impl Reprint {
    /// Only the `decks` that the run names are compared, or all if it names none.
    pub fn new(printed: &PrintedDeck, edition: &LaidOutEdition<'_>, decks: &[String]) -> Self {
        let printed = printed.of(edition.name, decks);
        let pieces: Vec<PrintedPiece> = edition.pieces().collect();
        let whole_deck: Vec<PrintedPiece> = edition.unfiltered_pieces().collect();
        let surplus = copies_lacking(&printed, &whole_deck);
        Self {
            lacking: copies_lacking(&pieces, &printed),
            discard_csv: discard_csv(&printed, &surplus),
            has_discards: surplus.iter().any(|&copies| copies > 0),
        }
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

/// Whether an output is the list that a reprint, and no other render, writes for each edition.
pub fn is_discard_list(path: &str) -> bool {
    file_name(path) == DISCARD_LIST
}

/// The cards of `printed` that are no longer in the deck. `surplus` has the copies of each.
fn discard_csv(printed: &[PrintedPiece], surplus: &[u32]) -> Bytes {
    let mut csv = csv::Writer::from_writer(Vec::new());
    let gone = printed.iter().zip(surplus).filter(|(_, copies)| **copies > 0);
    let rows = gone.map(|(piece, copies)| {
        [&piece.deck, &piece.id, &piece.name, &copies.to_string()].map(|text| as_spreadsheet_text(text).into_owned())
    });
    for row in [["deck", "id", "name", "copies"].map(str::to_owned)].into_iter().chain(rows) {
        csv.write_record(row).expect("rows of one length can be written to memory");
    }
    csv.into_inner().unwrap_or_default().into()
}
