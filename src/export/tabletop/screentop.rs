//! Screentop: sheets to upload as assets, and a list of the numbers to type in beside them.

use indexmap::IndexMap;
use serde::Serialize;

use super::Folder;
use super::gallery::{Framing, Gallery, full_grid};
use crate::base::diagnostic::Diagnostic;
use crate::base::units::SizeMm;
use crate::export::{Deck, Face};

#[derive(Serialize)]
struct Listing<'a> {
    decks: Vec<ListedDeck<'a>>,
}

#[derive(Serialize)]
struct ListedDeck<'a> {
    name: &'a str,
    #[serde(rename = "sizeMM")]
    size_mm: SizeMm,
    sheets: Vec<Sheet>,
    items: Vec<ListedItem<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Sheet {
    file: String,
    columns: u32,
    rows: u32,
    cell_width: u32,
    cell_height: u32,
}

#[derive(Serialize)]
struct ListedItem<'a> {
    id: &'a str,
    name: &'a str,
    copies: u32,
    front: Cell,
    back: Option<Cell>,
}

#[derive(Serialize)]
struct Cell {
    file: String,
    /// From 1, along the rows.
    cell: usize,
}

pub fn export(folder: &Folder) -> Result<(), Diagnostic> {
    let mut gallery = Gallery::default();
    let decks = folder.decks().map(|deck| list(deck, &mut gallery)).collect();
    gallery.write(folder.name, folder.run)?;
    folder.put_json("screentop.json", &Listing { decks })
}

/// The fronts come first, in order, and then each distinct back.
fn list<'a>(deck: &'a Deck<'a>, gallery: &mut Gallery<'a>) -> ListedDeck<'a> {
    let backs = deck.pieces.iter().filter_map(|piece| piece.back.as_ref());
    let backs: IndexMap<_, &Face> = backs.map(|face| (face.hash, face)).collect();
    let faces: Vec<_> = deck.pieces.iter().map(|piece| &piece.front).chain(backs.values().copied()).map(Some).collect();
    let (columns, rows) = full_grid(deck, Framing::Cut, (u32::MAX, u32::MAX));
    let on_a_sheet = (columns * rows) as usize;
    let sheets = faces.chunks(on_a_sheet).map(|faces| {
        let id = gallery.sheet(deck, faces.to_vec(), columns, Framing::Cut);
        let image = gallery.get(id);
        let cell_width = image.cell.width;
        let cell_height = image.cell.height;
        Sheet { file: image.file.clone(), columns: image.columns, rows: image.rows, cell_width, cell_height }
    });
    let sheets: Vec<Sheet> = sheets.collect();
    let cell = |index: usize| Cell { file: sheets[index / on_a_sheet].file.clone(), cell: index % on_a_sheet + 1 };
    let items = deck.pieces.iter().enumerate().map(|(index, piece)| {
        let back = piece.back.as_ref().and_then(|face| backs.get_index_of(&face.hash));
        let back = back.map(|index| cell(deck.pieces.len() + index));
        ListedItem { id: &piece.item.id, name: &piece.item.name, copies: piece.copies, front: cell(index), back }
    });
    let items = items.collect();
    ListedDeck { name: deck.name, size_mm: deck.size, sheets, items }
}
