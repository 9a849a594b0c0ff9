//! Taking a snapshot, alike in a folder and in the store.
//!
//! A snapshot is a [`PrintedDeck`] under a name. Taking it again updates the cards that the new render covers, and
//! what it held before stays as `NAME~1`, with still earlier states as `NAME~2` and so on.

use std::collections::{HashMap, HashSet};

use bytes::Bytes;

use super::reprint::{Coverage, PieceName, PrintedDeck, PrintedPiece};
use crate::base::content::Hash;

/// `("printed", 2)` of `printed~2`. The age of any other name is 0.
pub fn name_and_age(snapshot: &str) -> (&str, u32) {
    let split = snapshot.rsplit_once('~').and_then(|(name, age)| Some((name, age.parse().ok()?)));
    split.filter(|&(name, age)| aged(name, age) == snapshot).unwrap_or((snapshot, 0))
}

fn aged(name: &str, age: u32) -> String {
    if age == 0 { name.to_owned() } else { format!("{name}~{age}") }
}

/// What to do to take a snapshot.
pub struct SnapshotUpdate {
    /// First, each of these snapshots takes the name beside it, in this order.
    pub moves: Vec<(String, String)>,
    /// Then the name stands for this.
    pub record: Bytes,
}

impl SnapshotUpdate {
    /// `render` is an [`super::Outcome::pieces`], `present` is what `name` stands for now, and `exists` tells whether
    /// the project has a snapshot.
    pub fn new(name: &str, render: Bytes, present: Option<&[u8]>, exists: impl Fn(&str) -> bool) -> Self {
        let Some(present) = present else { return Self { moves: Vec::new(), record: render } };
        // A record that cannot be read has no cards, and so is moved aside as it is.
        let before = PrintedDeck::from_bytes(present).unwrap_or_default();
        let rendered = PrintedDeck::from_bytes(&render).unwrap_or_default();
        let kept = not_covered(&before, &rendered);
        let is_merged = !kept.is_empty();
        let after = PrintedDeck { pieces: [rendered.pieces, kept].concat(), coverage: Coverage::Game };
        let is_same = !before.pieces.is_empty() && copies_by_look(&before) == copies_by_look(&after);
        Self {
            moves: if is_same { Vec::new() } else { make_room(name, exists) },
            record: if is_merged { after.to_bytes() } else { render },
        }
    }
}

/// Each state grows one older, the oldest first. A gap that a deletion has left ends that.
fn make_room(name: &str, exists: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let taken = (0..).take_while(|&age| exists(&aged(name, age))).count() as u32;
    (0..taken).rev().map(|age| (aged(name, age), aged(name, age + 1))).collect()
}

fn copies_by_look(deck: &PrintedDeck) -> HashMap<(Option<&str>, Hash), u64> {
    let mut copies = HashMap::new();
    for piece in &deck.pieces {
        *copies.entry((piece.edition.as_deref(), piece.look)).or_default() += u64::from(piece.copies);
    }
    copies
}

/// The pieces of `before` that `render` says nothing about.
fn not_covered(before: &PrintedDeck, render: &PrintedDeck) -> Vec<PrintedPiece> {
    match &render.coverage {
        Coverage::Game => Vec::new(),
        Coverage::Decks => outside(before, render, |piece| piece.deck.to_lowercase()),
        Coverage::Edition => outside(before, render, |piece| piece.edition.clone()),
        Coverage::DecksOfEdition => outside(before, render, |piece| (piece.edition.clone(), piece.deck.to_lowercase())),
        Coverage::Cards { left_out } => {
            let of_piece = |piece: &PrintedPiece| signs(&piece.piece_name(), Some(piece.look));
            let drawn: HashSet<Hash> = render.pieces.iter().flat_map(of_piece).collect();
            let not_drawn: HashSet<Hash> = left_out.iter().flat_map(|name| signs(name, None)).collect();
            let was_drawn_again = |piece: &PrintedPiece| {
                let telling = of_piece(piece).into_iter().find(|sign| drawn.contains(sign) != not_drawn.contains(sign));
                telling.is_some_and(|sign| drawn.contains(&sign))
            };
            before.pieces.iter().filter(|piece| !was_drawn_again(piece)).cloned().collect()
        }
    }
}

/// The pieces of `before` in the parts of the game that `render` has no piece of.
fn outside<Part: Eq + std::hash::Hash>(
    before: &PrintedDeck,
    render: &PrintedDeck,
    part_of: fn(&PrintedPiece) -> Part,
) -> Vec<PrintedPiece> {
    let drawn: HashSet<Part> = render.pieces.iter().map(part_of).collect();
    before.pieces.iter().filter(|piece| !drawn.contains(&part_of(piece))).cloned().collect()
}

/// What a card is known again by, the surest first. Not every card has a uid, and an id may be only a position.
fn signs(PieceName { edition, deck, id, name, uid }: &PieceName, look: Option<Hash>) -> Vec<Hash> {
    let edition = edition.as_deref().unwrap_or_default();
    let look = look.map(|look| look.to_string());
    let signs = [
        uid.as_ref().map(|uid| Hash::of_parts([edition, "uid", uid])),
        look.as_ref().map(|look| Hash::of_parts([edition, deck, "name and look", name, look])),
        Some(Hash::of_parts([edition, deck, "name and id", name, id])),
        Some(Hash::of_parts([edition, deck, "name", name])),
        look.as_ref().map(|look| Hash::of_parts([edition, deck, "look", look])),
    ];
    signs.into_iter().flatten().collect()
}
