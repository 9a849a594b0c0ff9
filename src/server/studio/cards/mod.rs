//! A render's items as the gallery shows them: searched, filtered, compared with a snapshot, and a page at a time.

mod listing;
mod query;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use axum::extract::State;
use indexmap::IndexSet;
use serde::Serialize;

use self::listing::{Card, EditionCards, Listing};
use self::query::{CardQuery, Column};
use super::Result;
use crate::base::diagnostic::Diagnostic;
use crate::data::items::{Catalog, CellChange};
use crate::pipeline::{Outcome, copies_lacking};
use crate::server::http::App;
use crate::server::http::extract::{Json, Path, Query};

const LARGEST_PAGE: usize = 500;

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
    /// In a comparison, the sums of [`EditionSummary`] for the query's edition, or for all if it names none.
    to_print: Option<u32>,
    to_discard: Option<u32>,
    /// The edition that these are of.
    edition: Option<String>,
    /// There is always one, which has no name in a project with no variants.
    editions: Vec<EditionSummary>,
    /// The rest is of all its cards, for the filters to offer.
    all: usize,
    warned: usize,
    decks: IndexSet<String>,
    groups: BTreeSet<String>,
    tags: BTreeSet<String>,
    /// These two are of the query's deck.
    columns: Vec<Column>,
    /// The greatest width and the greatest height.
    extent_mm: Option<[f64; 2]>,
}

/// How the query's deck differs from the earlier one. All is 0 unless it is a comparison.
#[derive(Default, Serialize)]
struct EditionSummary {
    name: Option<String>,
    changes: usize,
    /// The copies that the owner of the earlier deck lacks, and those that they should take out.
    to_print: u32,
    to_discard: u32,
}

/// An earlier render, and the catalogs of both.
struct Comparison<'a> {
    then: &'a Listing,
    new_catalog: Arc<Catalog>,
    old_catalog: Arc<Catalog>,
}

pub async fn list_cards(
    State(app): State<App>,
    Path(job): Path<String>,
    Query(query): Query<CardQuery>,
) -> Result<Json<CardPage>> {
    let now = Listing::of(&app, &job).await?;
    let Some(since) = &query.since else {
        return Ok(Json(app.jobs.compute(move |_| page(&now, None, &query)).await?));
    };
    let new_catalog = app.jobs.catalog(&job).await?;
    let old_catalog = app.jobs.catalog(since).await?;
    let then = Listing::printed(&app, since).await?;
    let compare = move |_: &_| page(&now, Some(Comparison { then: &then, new_catalog, old_catalog }), &query);
    Ok(Json(app.jobs.compute(compare).await?))
}

/// The cards that differ between two renders that were not stored.
pub fn compare_outcomes(now: &Outcome, then: &Outcome, offset: usize, limit: usize) -> Result<CardPage, Diagnostic> {
    let new_catalog = Arc::new(Catalog::from_bytes(now.catalog.clone())?);
    let old_catalog = Arc::new(Catalog::from_bytes(then.catalog.clone())?);
    let now = Listing::new(&new_catalog, &now.pieces);
    let then = Listing::new(&old_catalog, &then.pieces);
    Ok(page(&now, Some(Comparison { then: &then, new_catalog, old_catalog }), &CardQuery::page(offset, limit)))
}

type Pair<'a> = (Option<&'a Card>, Option<&'a Card>);

fn page(listing: &Listing, comparison: Option<Comparison<'_>>, query: &CardQuery) -> CardPage {
    let no_cards = EditionCards::default();
    let earlier = |edition: &EditionCards| {
        comparison.as_ref().map(|comparison| comparison.then.edition(edition.name.as_deref()).unwrap_or(&no_cards))
    };
    let editions: Vec<_> = listing.editions.iter().map(|edition| summary(edition, earlier(edition), query)).collect();
    let asked = editions.iter().position(|edition| edition.name.is_some() && edition.name == query.edition);
    let first_changed = editions.iter().position(|edition| edition.changes > 0);
    let now = &listing.editions[asked.or(first_changed).unwrap_or(0)];
    let then = earlier(now);

    let mut pairs: Vec<Pair<'_>> = match then {
        Some(then) => differences(&now.cards, &then.cards),
        None => now.cards.iter().map(|card| (Some(card), None)).collect(),
    };
    // A card that is gone has the columns of its own time.
    pairs.retain(|pair| newest(pair, now, then).is_some_and(|(card, edition)| query.passes(card, edition)));
    query.sort(&mut pairs, |pair| newest(pair, now, then));
    let mut cells = comparison.as_ref().and_then(|one| one.changed_cells(listing, now)).unwrap_or_default();
    let entries = pairs.iter().skip(query.offset).take(query.limit.min(LARGEST_PAGE)).map(|(now, before)| {
        let cells = now.and_then(|card| cells.remove(&(card.deck.clone(), card.id.clone()))).unwrap_or_default();
        ListedCard { now: now.cloned(), before: before.cloned(), cells }
    });

    let counted = asked.map_or(&editions[..], |at| &editions[at..=at]);
    let cards = || now.cards.iter();
    let of_deck =
        cards().chain(then.into_iter().flat_map(|then| &then.cards)).filter(|card| query.is_of_deck(&card.deck));
    let sizes = of_deck.filter_map(|card| card.size_mm);
    CardPage {
        entries: entries.collect(),
        total: pairs.len(),
        to_print: then.map(|_| counted.iter().map(|edition| edition.to_print).sum()),
        to_discard: then.map(|_| counted.iter().map(|edition| edition.to_discard).sum()),
        edition: now.name.clone(),
        editions,
        all: now.cards.len(),
        warned: cards().filter(|card| !card.warnings.is_empty()).count(),
        decks: cards().map(|card| &card.deck).collect::<IndexSet<_>>().into_iter().cloned().collect(),
        groups: cards().filter_map(|card| card.group.clone()).collect(),
        tags: cards().flat_map(|card| card.facts.tags.iter().cloned()).collect(),
        columns: if query.offset == 0 { query::columns(now, query) } else { Vec::new() },
        extent_mm: sizes.reduce(|[width, height], size| [width.max(size[0]), height.max(size[1])]),
    }
}

fn newest<'a>(
    &(card, before): &Pair<'a>,
    now: &'a EditionCards,
    then: Option<&'a EditionCards>,
) -> Option<(&'a Card, &'a EditionCards)> {
    card.map(|card| (card, now)).or(before.zip(then))
}

fn summary(now: &EditionCards, then: Option<&EditionCards>, query: &CardQuery) -> EditionSummary {
    let name = now.name.clone();
    let Some(then) = then else { return EditionSummary { name, ..EditionSummary::default() } };
    let is_of_deck = |(now, before): &Pair<'_>| now.or(*before).is_some_and(|card| query.is_of_deck(&card.deck));
    let [new, old] = [now, then].map(|edition| {
        edition.pieces.iter().filter(|piece| query.is_of_deck(&piece.deck)).cloned().collect::<Vec<_>>()
    });
    EditionSummary {
        name,
        changes: differences(&now.cards, &then.cards).into_iter().filter(is_of_deck).count(),
        to_print: copies_lacking(&new, &old).iter().sum(),
        to_discard: copies_lacking(&old, &new).iter().sum(),
    }
}

impl Comparison<'_> {
    /// By deck and id.
    fn changed_cells(
        &self,
        listing: &Listing,
        edition: &EditionCards,
    ) -> Option<HashMap<(String, String), Vec<CellChange>>> {
        let name = edition.name.as_deref();
        let new = listing.catalog_of(name, &self.new_catalog)?;
        let old = self.then.catalog_of(name, &self.old_catalog)?;
        Some(new.changes(&old).changed.into_iter().map(|change| ((change.deck, change.id), change.cells)).collect())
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
