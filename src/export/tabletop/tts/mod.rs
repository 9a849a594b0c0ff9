//! Tabletop Simulator: one saved object that holds every deck, tile and token.

mod object;

use std::collections::{BTreeMap, HashSet};

use kurbo::{PathEl, Shape as _};

use self::object::{Body, CustomImage, Object, Save, Sheet, Solid, Tint, Transform};
use super::Folder;
use super::addresses::Addresses;
use super::gallery::{Framing, Gallery, Image, ImageId, full_grid};
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::export::{Deck, Piece};

const LARGEST_GRID: (u32, u32) = (10, 7);
/// A card at scale 1 is about three of the table's units high, and is taken to be a poker card.
const CARD_MM: f64 = 88.0;
const UNIT_MM: f64 = CARD_MM / 3.0;
const PILES_IN_A_ROW: usize = 8;

/// In the order of `CustomTile.Type`.
#[derive(Clone, Copy)]
enum Shape {
    Rectangle,
    Hex,
    Circle,
}

/// What becomes one pile on the table.
enum Pile<'a> {
    Cards(Vec<CardSheet<'a>>),
    Loose { piece: &'a Piece<'a>, front: ImageId, back: Option<ImageId>, is_token: bool },
}

struct CardSheet<'a> {
    pieces: Vec<&'a Piece<'a>>,
    faces: ImageId,
    backs: ImageId,
    unique_back: bool,
}

pub fn export(folder: &Folder) -> Result<Option<Diagnostic>, Diagnostic> {
    let mut gallery = Gallery::default();
    let mut piles = Vec::new();
    for deck in folder.decks() {
        let shape = shape(&deck.pieces[0])?;
        piles.extend(sort(deck, shape, &mut gallery).into_iter().map(|pile| (deck, shape, pile)));
    }
    let addresses = folder.show(&gallery)?;
    let mut table = Table { gallery: &gallery, addresses: &addresses, sheets: 0, guids: HashSet::new() };
    let widest = folder.decks().map(|deck| deck.size.width.max(deck.size.height)).fold(0.0, f64::max);
    let step = (widest / UNIT_MM).ceil() + 1.0;
    let mut object_states = Vec::new();
    for (index, (deck, shape, pile)) in piles.iter().enumerate() {
        let column = (index % PILES_IN_A_ROW) as f64;
        let row = (index / PILES_IN_A_ROW) as f64;
        // Turned by 180 degrees, an object's top points away from the player who spawns it.
        let place = Transform { pos_x: column * step, pos_z: 0.0 - row * step, rot_y: 180.0, ..Transform::default() };
        object_states.extend(table.pile(deck, *shape, pile, place));
    }
    folder.put_json("saved-object.json", &Save { save_name: "", object_states })?;
    Ok(addresses.only_local(folder.name))
}

/// A hexagon fills 3/4 of its box and a circle a little more, and only the circle has curves.
fn shape(piece: &Piece) -> Result<Shape, Diagnostic> {
    let scene = piece.front.scene()?;
    Ok(match scene.outline.as_ref().filter(|outline| outline.area().abs() < 0.8 * scene.size.rect().area()) {
        Some(outline) if outline.iter().any(|step| matches!(step, PathEl::CurveTo(..))) => Shape::Circle,
        Some(_) => Shape::Hex,
        None => Shape::Rectangle,
    })
}

/// `SidewaysCard` only turns the zoomed view. It expects an upright cell, in which the design's top is at the right.
fn is_sideways(deck: &Deck, shape: Shape) -> bool {
    deck.size.width > deck.size.height && matches!(shape, Shape::Rectangle)
}

fn sort<'a>(deck: &'a Deck<'a>, shape: Shape, gallery: &mut Gallery<'a>) -> Vec<Pile<'a>> {
    let mut cards = Vec::new();
    let mut piles = Vec::new();
    for piece in deck.pieces.iter().filter(|piece| piece.copies > 0) {
        let (is_token, framing) = match piece.item.kind.to_lowercase().as_str() {
            "token" | "chip" => (true, Framing::Cut),
            "tile" | "board" => (false, Framing::Filled),
            _ => {
                cards.push(piece);
                continue;
            }
        };
        let front = gallery.single(deck, Some(&piece.front), framing);
        let back = piece.back.as_ref().map(|back| gallery.single(deck, Some(back), framing));
        piles.push(Pile::Loose { piece, front, back, is_token });
    }
    let framing = if is_sideways(deck, shape) { Framing::Sideways } else { Framing::Filled };
    let (columns, rows) = full_grid(deck, framing, LARGEST_GRID);
    let sheets = cards.chunks((columns * rows) as usize).map(|pieces| {
        let fronts = pieces.iter().map(|piece| Some(&piece.front)).collect();
        let mut backs: Vec<_> = pieces.iter().map(|piece| piece.back.as_ref()).collect();
        let unique_back = backs.iter().any(|back| back.map(|face| face.hash) != backs[0].map(|face| face.hash));
        backs.truncate(if unique_back { pieces.len() } else { 1 });
        let [faces, backs] = [fronts, backs].map(|faces| gallery.sheet(deck, faces, columns, framing));
        CardSheet { pieces: pieces.to_vec(), faces, backs, unique_back }
    });
    if !cards.is_empty() {
        piles.insert(0, Pile::Cards(sheets.collect()));
    }
    piles
}

struct Table<'a> {
    gallery: &'a Gallery<'a>,
    addresses: &'a Addresses,
    /// How many sheets have a number. No two decks share one, or their cards would change faces when they are mixed.
    sheets: usize,
    guids: HashSet<String>,
}

impl<'a> Table<'a> {
    fn pile(&mut self, deck: &'a Deck, shape: Shape, pile: &'a Pile<'a>, place: Transform) -> Vec<Object<'a>> {
        let scaled = |scale: f64| Transform { scale_x: scale, scale_y: 1.0, scale_z: scale, pos_y: 1.0, ..place };
        let short = deck.size.width.min(deck.size.height);
        let long = deck.size.width.max(deck.size.height);
        let (piece, front, back, is_token) = match *pile {
            Pile::Cards(ref sheets) if is_sideways(deck, shape) => {
                let upright = Transform { rot_y: place.rot_y - 90.0, ..scaled(long / CARD_MM) };
                return vec![self.cards(deck, shape, sheets, upright)];
            }
            Pile::Cards(ref sheets) => {
                return vec![self.cards(deck, shape, sheets, scaled(deck.size.height / CARD_MM))];
            }
            Pile::Loose { piece, front, back, is_token } => (piece, front, back, is_token),
        };
        const THICKNESS: f64 = 0.1;
        let image = |solid| CustomImage {
            image_url: self.addresses.get(front),
            image_secondary_url: back.map_or("", |back| self.addresses.get(back)),
            image_scalar: 1.0,
            solid,
        };
        let (body, transform) = if is_token {
            let solid = Solid::CustomToken { thickness: THICKNESS, merge_distance_pixels: 15.0, stackable: false };
            (Body::Token { custom_image: image(solid) }, scaled(long / (4.0 * UNIT_MM)))
        } else {
            let solid = Solid::CustomTile { shape: shape as u8, thickness: THICKNESS, stackable: false, stretch: true };
            (Body::Tile { custom_image: image(solid) }, scaled(short / (2.0 * UNIT_MM)))
        };
        let stacked = |copy: u32| Transform { pos_y: 1.0 + 0.25 * f64::from(copy), ..transform };
        (0..piece.copies).map(|copy| self.piece(deck, piece, copy, body.clone(), stacked(copy))).collect()
    }

    /// A deck, face down, or the card itself if there is only one.
    fn cards(&mut self, deck: &'a Deck, shape: Shape, sheets: &'a [CardSheet<'a>], place: Transform) -> Object<'a> {
        let sideways_card = is_sideways(deck, shape);
        let mut custom_deck = BTreeMap::new();
        let mut deck_ids = Vec::new();
        let mut cards = Vec::new();
        for CardSheet { pieces, faces, backs, unique_back } in sheets {
            self.sheets += 1;
            let number = self.sheets;
            let &Image { columns, rows, .. } = self.gallery.get(*faces);
            let sheet = Sheet {
                face_url: self.addresses.get(*faces),
                back_url: self.addresses.get(*backs),
                num_width: columns,
                num_height: rows,
                back_is_hidden: true,
                unique_back: *unique_back,
                shape: match shape {
                    Shape::Rectangle => 0,
                    Shape::Hex => 3,
                    Shape::Circle => 4,
                },
            };
            custom_deck.insert(number, sheet);
            for (card_id, piece) in (100 * number..).zip(pieces) {
                for copy in 0..piece.copies {
                    let body = Body::Card { sideways_card, card_id, custom_deck: [(number, sheet)].into() };
                    cards.push(self.piece(deck, piece, copy, body, place));
                    deck_ids.push(card_id);
                }
            }
        }
        if cards.len() == 1 {
            return cards.remove(0);
        }
        let body = Body::Deck { sideways_card, deck_ids, custom_deck, contained_objects: cards };
        Object { nickname: deck.name, ..self.object(&[deck.name], body, Transform { rot_z: 180.0, ..place }) }
    }

    fn piece(&mut self, deck: &Deck, piece: &'a Piece, copy: u32, body: Body<'a>, place: Transform) -> Object<'a> {
        let item = piece.item;
        let notes =
            serde_json::json!({"id": item.id, "type": item.kind, "roles": item.roles, "properties": item.properties});
        Object {
            nickname: piece.label(),
            description: piece.description.as_deref().unwrap_or_default(),
            notes: notes.to_string(),
            tags: &item.tags,
            ..self.object(&[deck.name, &item.id, &copy.to_string()], body, place)
        }
    }

    /// Its GUID follows from `names`, so that scripts which use it survive a new export.
    fn object(&mut self, names: &[&str], body: Body<'a>, transform: Transform) -> Object<'a> {
        let mut hash = Hash::of_parts(names);
        // There are 16 million GUIDs. Past half of them, the game renumbers any that clash as it spawns them.
        while self.guids.len() < 1 << 23 && !self.guids.insert(format!("{hash:.6}")) {
            hash = Hash::of(&hash.0);
        }
        let is_card = matches!(body, Body::Card { .. } | Body::Deck { .. });
        Object {
            guid: format!("{hash:.6}"),
            hands: matches!(body, Body::Card { .. }),
            hide_when_face_down: is_card,
            body,
            transform,
            nickname: "",
            description: "",
            notes: String::new(),
            tags: &[],
            color_diffuse: Tint { r: 1.0, g: 1.0, b: 1.0 },
        }
    }
}
