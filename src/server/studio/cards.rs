//! A render's items as the gallery shows them: searched, filtered, compared with a snapshot, and a page at a time.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use axum::extract::State;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::Result;
use crate::base::cache::{Reusable, Shelf};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::data::items::{Catalog, CellChange, Changes};
use crate::pipeline::{Outcome, PrintedDeck, PrintedPiece, copies_lacking};
use crate::server::http::App;
use crate::server::http::extract::{Json, Path, Query};

const LARGEST_PAGE: usize = 500;
/// About what one card of a listing takes, with its piece.
const CARD_BYTES: usize = 600;

struct Listing {
    cards: Vec<Card>,
    /// Those of every edition.
    pieces: Vec<PrintedPiece>,
}

#[derive(Clone, Default, Serialize)]
struct Card {
    deck: String,
    id: String,
    name: String,
    group: Option<String>,
    copies: u32,
    /// The paths of its PNGs.
    front: Option<String>,
    back: Option<String>,
    /// The codes of its warnings.
    warnings: Vec<Code>,
    #[serde(skip)]
    facts: Facts,
}

#[derive(Clone, Default)]
struct Facts {
    uid: Option<String>,
    tags: Vec<String>,
    /// What a search reads, in lower case.
    words: String,
    look: Option<Hash>,
    /// Its height over its width.
    shape: Option<f64>,
}

impl Reusable for Listing {
    const SHELF: Shelf = Shelf::Galleries;

    fn bytes(&self) -> usize {
        self.cards.len() * CARD_BYTES
    }
}

impl Listing {
    /// The pieces hold every item that was drawn, and the catalog knows more of those that `items.json` has.
    fn new(catalog: &Catalog, pieces: Vec<PrintedPiece>) -> Self {
        let described = catalog.items().into_iter().map(|(item, found)| {
            let [width, height] = item.size_mm.each_ref().map(serde_json::Number::as_f64);
            let words = [&item.id, &item.name, &found.text, &item.tags.join(" ")].map(|text| text.to_lowercase());
            let shape = height.zip(width).map(|(height, width)| height / width);
            let facts = Facts { uid: item.uid, tags: item.tags, words: words.join("\n"), look: None, shape };
            let key = (item.deck.clone(), item.id.clone());
            let card = Card {
                deck: item.deck,
                id: item.id,
                name: item.name,
                group: item.group,
                copies: item.copies,
                front: item.front,
                back: item.back,
                facts,
                warnings: Vec::new(),
            };
            (key, card)
        });
        let mut described: IndexMap<_, _> = described.collect();
        let drawn = pieces.iter().filter(|piece| piece.edition == pieces[0].edition).map(|piece| {
            let PrintedPiece { deck, id, name, uid, copies, look, warnings, .. } = piece.clone();
            let bare = || {
                let facts = Facts { uid, words: name.to_lowercase(), ..Facts::default() };
                Card { deck: deck.clone(), id: id.clone(), name: name.clone(), copies, facts, ..Card::default() }
            };
            let card = described.swap_remove(&(deck.clone(), id.clone())).unwrap_or_else(bare);
            Card { warnings, facts: Facts { look: Some(look), ..card.facts }, ..card }
        });
        let mut cards: Vec<Card> = drawn.collect();
        cards.extend(described.into_values());
        Self { cards, pieces }
    }

    async fn of(app: &App, job: &str) -> Result<Arc<Self>> {
        app.jobs.require_success(job).await?;
        let key = Hash::of(job.as_bytes());
        if let Some(listing) = app.jobs.caches().get(key) {
            return Ok(listing);
        }
        let catalog = app.jobs.catalog(job).await?;
        let pieces = app.store.pieces(job).await?.unwrap_or_default();
        // A render that drew nothing has no pieces.
        let list = move |_: &_| Self::new(&catalog, PrintedDeck::from_bytes(&pieces).unwrap_or_default().pieces);
        let listing = app.jobs.compute(list).await?;
        Ok(app.jobs.caches().keep(key, listing))
    }

    /// As [`Self::of`], but with all cards of the snapshot that the job took, though it drew only some.
    async fn printed(app: &App, job: &str) -> Result<Arc<Self>> {
        let Some(pieces) = app.store.merged_pieces(job).await? else { return Self::of(app, job).await };
        let catalog = app.jobs.catalog(job).await?;
        let list = move |_: &_| Self::new(&catalog, PrintedDeck::from_bytes(&pieces).unwrap_or_default().pieces);
        Ok(Arc::new(app.jobs.compute(list).await?))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CardQuery {
    q: String,
    deck: Option<String>,
    group: Option<String>,
    tag: Option<String>,
    warned: bool,
    /// An earlier job. Only the cards that differ from it are listed.
    since: Option<String>,
    offset: usize,
    limit: usize,
}

impl CardQuery {
    fn passes(&self, card: &Card, words: &[String]) -> bool {
        self.deck.as_ref().is_none_or(|deck| *deck == card.deck)
            && (self.group.is_none() || self.group == card.group)
            && self.tag.as_ref().is_none_or(|tag| card.facts.tags.contains(tag))
            && (!self.warned || !card.warnings.is_empty())
            && words.iter().all(|word| card.facts.words.contains(word))
    }
}

/// One card. In a comparison, an added card has no `before` and a removed one no `now`.
#[derive(Serialize)]
struct ListedCard {
    now: Option<Card>,
    before: Option<Card>,
    cells: Vec<CellChange>,
}

#[derive(Serialize)]
pub struct CardPage {
    entries: Vec<ListedCard>,
    /// How many match the query.
    total: usize,
    /// In a comparison, the copies that the owner of the earlier deck lacks, and those that they should take out.
    to_print: Option<u32>,
    to_discard: Option<u32>,
    /// The rest is of all cards, for the filters to offer.
    all: usize,
    warned: usize,
    decks: IndexSet<String>,
    groups: BTreeSet<String>,
    tags: BTreeSet<String>,
    /// The greatest height over width.
    shape: Option<f64>,
}

pub async fn list_cards(
    State(app): State<App>,
    Path(job): Path<String>,
    Query(query): Query<CardQuery>,
) -> Result<Json<CardPage>> {
    let now = Listing::of(&app, &job).await?;
    let mut earlier = None;
    if let Some(since) = &query.since {
        let catalogs = (app.jobs.catalog(&job).await?, app.jobs.catalog(since).await?);
        earlier = Some((Listing::printed(&app, since).await?, catalogs));
    }
    let page = app.jobs.compute(move |_| {
        let earlier = earlier.as_ref().map(|(listing, (now, then))| (&**listing, now.changes(then)));
        page(&now, earlier, &query)
    });
    Ok(Json(page.await?))
}

/// The cards that differ between two renders that were not stored.
pub fn compare_outcomes(now: &Outcome, then: &Outcome, offset: usize, limit: usize) -> Result<CardPage, Diagnostic> {
    let read = |outcome: &Outcome| {
        let catalog = Catalog::from_bytes(outcome.catalog.clone())?;
        let pieces = PrintedDeck::from_bytes(&outcome.pieces).unwrap_or_default().pieces;
        Ok::<_, Diagnostic>((Listing::new(&catalog, pieces), catalog))
    };
    let (now, new_catalog) = read(now)?;
    let (then, old_catalog) = read(then)?;
    let query = CardQuery { offset, limit, ..CardQuery::default() };
    Ok(page(&now, Some((&then, new_catalog.changes(&old_catalog))), &query))
}

type Pair<'a> = (Option<&'a Card>, Option<&'a Card>);

fn page(now: &Listing, earlier: Option<(&Listing, Changes)>, query: &CardQuery) -> CardPage {
    let (then, changes) = earlier.unzip();
    let changed = changes.unwrap_or_default().changed.into_iter();
    let mut cells: HashMap<_, _> = changed.map(|change| ((change.deck, change.id), change.cells)).collect();
    let mut pairs: Vec<Pair<'_>> = match then {
        Some(then) => differences(&now.cards, &then.cards),
        None => now.cards.iter().map(|card| (Some(card), None)).collect(),
    };
    let words: Vec<String> = query.q.split_whitespace().map(str::to_lowercase).collect();
    pairs.retain(|(now, before)| now.or(*before).is_some_and(|card| query.passes(card, &words)));
    let entries = pairs.iter().skip(query.offset).take(query.limit.min(LARGEST_PAGE)).map(|(now, before)| {
        let cells = now.and_then(|card| cells.remove(&(card.deck.clone(), card.id.clone()))).unwrap_or_default();
        ListedCard { now: now.cloned(), before: before.cloned(), cells }
    });
    let cards = || now.cards.iter();
    CardPage {
        entries: entries.collect(),
        total: pairs.len(),
        to_print: then.map(|then| copies_lacking(&now.pieces, &then.pieces).iter().sum()),
        to_discard: then.map(|then| copies_lacking(&then.pieces, &now.pieces).iter().sum()),
        all: now.cards.len(),
        warned: cards().filter(|card| !card.warnings.is_empty()).count(),
        decks: cards().map(|card| &card.deck).collect::<IndexSet<_>>().into_iter().cloned().collect(),
        groups: cards().filter_map(|card| card.group.clone()).collect(),
        tags: cards().flat_map(|card| card.facts.tags.iter().cloned()).collect(),
        shape: cards().filter_map(|card| card.facts.shape).reduce(f64::max),
    }
}

/// The cards that look different or have another count, then those that are gone. A change to the template counts.
fn differences<'a>(now: &'a [Card], then: &'a [Card]) -> Vec<Pair<'a>> {
    let identity = |card: &'a Card| card.facts.uid.as_ref().ok_or((&card.deck, &card.id));
    let mut unpaired: HashMap<_, &Card> = then.iter().map(|card| (identity(card), card)).collect();
    let paired = now.iter().map(|card| (Some(card), unpaired.remove(&identity(card))));
    let state = |card: Option<&Card>| card.map(|card| (card.facts.look, card.copies));
    let mut pairs: Vec<Pair<'a>> = paired.filter(|&(now, before)| state(now) != state(before)).collect();
    pairs.extend(then.iter().filter(|card| unpaired.contains_key(&identity(card))).map(|card| (None, Some(card))));
    pairs
}
