//! Foundry VTT: an image for each face, and for each deck a Cards document to import.

use serde::Serialize;

use super::Folder;
use super::addresses::Addresses;
use super::gallery::{Framing, Gallery, ImageId};
use crate::base::diagnostic::Diagnostic;
use crate::data::items::Lookup;
use crate::export::Piece;

#[derive(Serialize)]
struct Stack<'a> {
    name: &'a str,
    #[serde(rename = "type")]
    kind: &'static str,
    img: &'a str,
    cards: Vec<Card<'a>>,
}

#[derive(Clone, Serialize)]
struct Card<'a> {
    name: &'a str,
    #[serde(rename = "type")]
    kind: &'static str,
    description: String,
    suit: String,
    value: Option<serde_json::Number>,
    faces: [Side<'a>; 1],
    back: Side<'a>,
    /// Which of `faces` is up.
    face: u8,
    sort: usize,
}

#[derive(Clone, Serialize)]
struct Side<'a> {
    name: &'a str,
    text: String,
    img: &'a str,
}

pub fn export(folder: &Folder) -> Result<Option<Diagnostic>, Diagnostic> {
    let mut gallery = Gallery::default();
    let decks = folder.decks().map(|deck| {
        let mut image = |face| gallery.single(deck, face, Framing::Cut);
        let images = deck.pieces.iter().map(|piece| [image(Some(&piece.front)), image(piece.back.as_ref())]);
        (deck, images.collect::<Vec<_>>())
    });
    let decks: Vec<_> = decks.collect();
    let addresses = folder.show(&gallery)?;
    for (deck, images) in decks {
        let mut cards = Vec::new();
        for (piece, &sides) in deck.pieces.iter().zip(&images) {
            let card = card(piece, deck.name, sides, &addresses);
            // Foundry has no quantity.
            for _ in 0..piece.copies {
                cards.push(Card { sort: cards.len(), ..card.clone() });
            }
        }
        let stack = Stack { name: deck.name, kind: "deck", img: addresses.get(images[0][1]), cards };
        folder.put_json(&format!("{}.json", deck.name), &stack)?;
    }
    // Foundry serves its own Data folder to every player, so paths are as good as URLs.
    Ok(addresses.only_local(folder.name).filter(|_| !addresses.are_paths()))
}

fn card<'a>(piece: &'a Piece, deck: &'a str, [front, back]: [ImageId; 2], addresses: &'a Addresses) -> Card<'a> {
    // These columns are optional, so one that cannot be read is one that is not there.
    let cell = |column| {
        let value = piece.item.value(column, Lookup { semantic_first: true, merged_row: None }).ok()??;
        Some(value.text.into_owned())
    };
    let text = html(piece.description.as_deref().unwrap_or_default());
    Card {
        name: piece.label(),
        kind: "base",
        description: text.clone(),
        suit: cell("suit").unwrap_or_default(),
        value: ["value", "rank"].into_iter().find_map(|column| cell(column)?.parse().ok()),
        faces: [Side { name: piece.label(), text, img: addresses.get(front) }],
        // Players see this name on a hidden card, so it must not give the card away.
        back: Side { name: deck, text: String::new(), img: addresses.get(back) },
        face: 0,
        sort: 0,
    }
}

fn html(text: &str) -> String {
    maud::html! { @for line in text.lines() { p { (line) } } }.into_string()
}
