//! The cards of one render, edition by edition, with all that the gallery finds them by.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use crate::base::cache::{Reusable, Shelf};
use crate::base::content::Hash;
use crate::base::diagnostic::Code;
use crate::data::items::{Catalog, Record};
use crate::pipeline::{PrintedDeck, PrintedPiece};
use crate::server::http::App;
use crate::server::studio::Result;

/// About what one card of a listing takes with its piece, beside its cells.
const CARD_BYTES: usize = 600;

/// There is always one edition.
pub struct Listing {
    pub editions: Vec<EditionCards>,
}

#[derive(Default)]
pub struct EditionCards {
    /// None in a project with no variants.
    pub name: Option<String>,
    pub cards: Vec<Card>,
    pub pieces: Vec<PrintedPiece>,
    /// The headers of all decks.
    pub columns: IndexSet<String>,
}

#[derive(Clone, Default, Serialize)]
pub struct Card {
    pub deck: String,
    pub id: String,
    /// Its title.
    pub name: String,
    pub group: Option<String>,
    pub copies: u32,
    /// Width and height.
    pub size_mm: Option<[f64; 2]>,
    /// The paths of its PNGs.
    pub front: Option<String>,
    pub back: Option<String>,
    /// The codes of its warnings.
    pub warnings: Vec<Code>,
    #[serde(skip)]
    pub facts: Facts,
}

#[derive(Clone, Default)]
pub struct Facts {
    pub uid: Option<String>,
    pub tags: Vec<String>,
    /// What a search reads, in lower case.
    pub words: String,
    pub look: Option<Hash>,
    /// Each filled cell, with its place among the edition's `columns`.
    pub cells: Vec<(usize, String)>,
}

impl Card {
    /// Empty for a blank cell.
    pub fn cell(&self, column: Option<usize>) -> &str {
        self.facts.cells.iter().find(|(at, _)| Some(*at) == column).map_or("", |(_, text)| text)
    }

    fn described(item: Record, row: Vec<(String, String)>, columns: &mut IndexSet<String>) -> Self {
        let [width, height] = item.size_mm.each_ref().map(serde_json::Number::as_f64);
        let words = row.iter().map(|(_, text)| text).chain(&item.tags).chain([&item.name]);
        let words = words.map(|text| text.to_lowercase() + "\n").collect();
        let cells = row.into_iter().map(|(header, text)| (columns.insert_full(header).0, text)).collect();
        Self {
            // That is so for an item with no name. If it was drawn, its piece has a better title.
            name: if item.name == item.id { format!("Card {}", item.source.row) } else { item.name },
            deck: item.deck,
            id: item.id,
            group: item.group,
            copies: item.copies,
            size_mm: width.zip(height).map(Into::into),
            front: item.front,
            back: item.back,
            warnings: Vec::new(),
            facts: Facts { uid: item.uid, tags: item.tags, words, look: None, cells },
        }
    }

    fn drawn_as(mut self, piece: &PrintedPiece) -> Self {
        let PrintedPiece { deck, id, name, title, uid, copies, look, warnings, .. } = piece.clone();
        let name = title.unwrap_or(name);
        self.facts.words += &name.to_lowercase();
        Self { deck, id, name, copies, warnings, facts: Facts { uid, look: Some(look), ..self.facts }, ..self }
    }
}

impl EditionCards {
    /// The pieces hold every item that was drawn, and the catalog knows more of those that `items.json` has.
    fn new(name: Option<String>, catalog: Option<&Catalog>, pieces: Vec<PrintedPiece>) -> Self {
        let mut columns = IndexSet::new();
        let rows = catalog.into_iter().flat_map(Catalog::rows);
        let described = rows.map(|(item, row)| Card::described(item, row, &mut columns));
        let mut described: IndexMap<_, _> =
            described.map(|card| ((card.deck.clone(), card.id.clone()), Some(card))).collect();
        let sizes: HashMap<_, _> = described.values().flatten().map(|card| (card.deck.clone(), card.size_mm)).collect();
        let drawn = pieces.iter().map(|piece| {
            let known = described.get_mut(&(piece.deck.clone(), piece.id.clone())).and_then(Option::take);
            let bare = || Card { size_mm: sizes.get(&piece.deck).copied().flatten(), ..Card::default() };
            known.unwrap_or_else(bare).drawn_as(piece)
        });
        let mut cards: Vec<Card> = drawn.collect();
        cards.extend(described.into_values().flatten());
        Self { name, cards, pieces, columns }
    }
}

impl Reusable for Listing {
    const SHELF: Shelf = Shelf::Galleries;

    fn bytes(&self) -> usize {
        let cards = self.editions.iter().flat_map(|edition| &edition.cards);
        cards.map(|card| CARD_BYTES + 2 * card.facts.words.len()).sum()
    }
}

impl Listing {
    /// `pieces` is a stored [`PrintedDeck`]. A render that drew nothing has none.
    pub fn new(catalog: &Catalog, pieces: &[u8]) -> Self {
        let mut by_edition: IndexMap<Option<String>, Vec<PrintedPiece>> = IndexMap::new();
        for piece in PrintedDeck::from_bytes(pieces).unwrap_or_default().pieces {
            by_edition.entry(piece.edition.clone()).or_default().push(piece);
        }
        if by_edition.is_empty() {
            by_edition.insert(None, Vec::new());
        }
        let editions = by_edition.into_iter().enumerate().map(|(at, (name, pieces))| {
            let later = name.as_deref().and_then(|name| catalog.of_edition(name));
            EditionCards::new(name, if at == 0 { Some(catalog) } else { later.as_ref() }, pieces)
        });
        Self { editions: editions.collect() }
    }

    pub async fn of(app: &App, job: &str) -> Result<Arc<Self>> {
        app.jobs.require_success(job).await?;
        let key = Hash::of(job.as_bytes());
        if let Some(listing) = app.jobs.caches().get(key) {
            return Ok(listing);
        }
        let catalog = app.jobs.catalog(job).await?;
        let pieces = app.store.pieces(job).await?.unwrap_or_default();
        let listing = app.jobs.compute(move |_| Self::new(&catalog, &pieces)).await?;
        Ok(app.jobs.caches().keep(key, listing))
    }

    /// As [`Self::of`], but with all cards of the snapshot that the job took, though it drew only some.
    pub async fn printed(app: &App, job: &str) -> Result<Arc<Self>> {
        let Some(pieces) = app.store.merged_pieces(job).await? else { return Self::of(app, job).await };
        let catalog = app.jobs.catalog(job).await?;
        Ok(Arc::new(app.jobs.compute(move |_| Self::new(&catalog, &pieces)).await?))
    }

    pub fn edition(&self, name: Option<&str>) -> Option<&EditionCards> {
        self.editions.iter().find(|edition| edition.name.as_deref() == name)
    }

    /// The catalog that an edition's cards come from, of the render's own `catalog`.
    pub fn catalog_of(&self, name: Option<&str>, catalog: &Arc<Catalog>) -> Option<Arc<Catalog>> {
        if self.editions[0].name.as_deref() == name {
            return Some(catalog.clone());
        }
        catalog.of_edition(name?).map(Arc::new)
    }
}
