//! PlayingCards.io: an image for each face, and for each deck the CSV that its card editor imports.

use std::io;

use super::Folder;
use super::addresses::Addresses;
use super::gallery::{Framing, Gallery, ImageId};
use crate::base::diagnostic::Diagnostic;
use crate::export::{Piece, as_spreadsheet_text};

struct Card<'a> {
    piece: &'a Piece<'a>,
    front: ImageId,
    back: Option<ImageId>,
}

pub fn export(folder: &Folder) -> Result<Option<Diagnostic>, Diagnostic> {
    let mut gallery = Gallery::default();
    let decks = folder.decks().map(|deck| {
        let has_backs = deck.pieces.iter().any(|piece| piece.back.is_some());
        let cards = deck.pieces.iter().map(|piece| Card {
            piece,
            front: gallery.single(deck, Some(&piece.front), Framing::Cut),
            back: has_backs.then(|| gallery.single(deck, piece.back.as_ref(), Framing::Cut)),
        });
        (deck.name, cards.collect::<Vec<_>>())
    });
    let decks: Vec<_> = decks.collect();
    let addresses = folder.show(&gallery)?;
    for (name, cards) in decks {
        folder.put(&format!("{name}.csv"), table(&cards, &addresses))?;
        if let Some(back) = cards[0].back.filter(|_| !backs_differ(&cards)) {
            folder.put(&format!("{name}.back.txt"), Ok(format!("{}\n", addresses.get(back)).into()))?;
        }
    }
    Ok(addresses.only_local(folder.name))
}

fn backs_differ(cards: &[Card]) -> bool {
    cards.iter().any(|card| card.back != cards[0].back)
}

fn table(cards: &[Card], addresses: &Addresses) -> io::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    let lists_backs = backs_differ(cards);
    table
        .write_record(["image", "label", "item-count", "item-key"].into_iter().chain(lists_backs.then_some("back")))?;
    for Card { piece, front, back } in cards {
        let label = as_spreadsheet_text(&piece.item.name);
        let key = as_spreadsheet_text(&piece.item.id);
        let back = back.filter(|_| lists_backs).map(|back| addresses.get(back));
        table.write_record([addresses.get(*front), &label, &piece.copies.to_string(), &key].into_iter().chain(back))?;
    }
    table.into_inner().map_err(csv::IntoInnerError::into_error)
}
