//! The decks that Card elements show. They are prepared apart from those that the run makes, so that its choice of
//! decks and its filter change no card.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use moka::policy::EvictionPolicy;
use moka::sync::Cache;

use super::{Inputs, PreparedDeck};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, listing, quoted};
use crate::data::items::{Item, Lookup};
use crate::design::layout::{Decks, FaceName, FitSizes, Showing, ShownFace, Within};
use crate::design::template::{Edition, deck_names, unknown_deck};

/// Faces are kept for the next Card that shows them, up to this many elements in all.
const KEPT_ELEMENTS: u64 = 200_000;
/// A large deck is not searched to its end for a near id, as every row of a sheet may miss.
const MOST_SUGGESTED: usize = 500;

pub struct Showcase<'a> {
    /// Of all the project's decks.
    names: Vec<String>,
    decks: Vec<ShownDeck<'a>>,
    /// The errors of those that could not be read, by name in lower case. They count only if a Card asks.
    unread: HashMap<String, Diagnostics>,
    /// One for each deck. While they are being found, cards are blank: only their size matters to the texts beside them.
    fit_sizes: OnceLock<Vec<FitSizes>>,
    faces: Cache<FaceName, Arc<ShownFace>>,
}

struct ShownDeck<'a> {
    prepared: PreparedDeck<'a>,
    by_id: HashMap<String, usize>,
    /// Also by the cell under `Id`. None for a name that several items have.
    by_name: HashMap<String, Option<usize>>,
    /// A number is then never taken for a position, which would show another card in place of a missing one.
    has_numbers_as_ids: bool,
}

impl Inputs<'_> {
    /// Reads the sheets of the decks that an edition shows. Nothing if it has no Card.
    pub fn showcase<'s>(&'s self, edition: &'s Edition) -> Option<Showcase<'s>> {
        let shown = Some(edition.shown_decks()).filter(|shown| !shown.is_empty())?;
        let mut decks = Vec::new();
        let mut unread = HashMap::new();
        let templates = edition.templates().zip(self.editions[0].templates());
        for (template, original) in templates.filter(|(template, _)| shown.has(&template.name)) {
            let mut faults = Diagnostics::default();
            if let Some((data, design)) = self.read_deck(template, original, &mut faults) {
                decks.push(ShownDeck::new(PreparedDeck { data, design, showcase: None }));
            } else {
                unread.insert(template.name.to_lowercase(), faults.into_iter().filter(Diagnostic::is_error).collect());
            }
        }
        let faces = Cache::builder()
            .max_capacity(KEPT_ELEMENTS)
            .weigher(|_, face: &Arc<ShownFace>| u32::try_from(face.cost.elements + 1).unwrap_or(u32::MAX))
            .eviction_policy(EvictionPolicy::lru())
            .build();
        Some(Showcase { names: deck_names(self.build.project), decks, unread, fit_sizes: OnceLock::new(), faces })
    }
}

impl Showcase<'_> {
    /// Finds the size of each deck's `FitGroup`s, after which its faces can be shown.
    pub fn settle(&self) -> Result<(), Diagnostic> {
        let sizes =
            self.decks.iter().map(|deck| deck.prepared.fit_sizes_showing(Showing { decks: Some(self), within: None }));
        let sizes = sizes.collect::<Result<_, _>>()?;
        self.fit_sizes.get_or_init(|| sizes);
        Ok(())
    }

    /// As [`crate::design::assets::Assets::fetch_wanted`], for all its decks.
    pub fn fetch_wanted(&self) -> bool {
        self.decks.iter().filter(|deck| deck.prepared.fetch_wanted()).count() > 0
    }
}

impl Decks for Showcase<'_> {
    fn deck(&self, name: &str) -> Result<usize, Diagnostics> {
        let wanted = name.to_lowercase();
        let place = self.decks.iter().position(|deck| deck.prepared.data.name.to_lowercase() == wanted);
        place.ok_or_else(|| self.unread.get(&wanted).cloned().unwrap_or_else(|| unknown_deck(name, &self.names).into()))
    }

    fn ids(&self, deck: usize) -> Vec<&str> {
        self.decks[deck].items().iter().map(|item| item.id.as_str()).collect()
    }

    fn item(&self, deck: usize, id: Option<&str>) -> Result<usize, Diagnostic> {
        let deck = &self.decks[deck];
        let fault = |code, what: String| {
            Diagnostic::new(code, format!("The deck {} has {what}.", quoted(&deck.prepared.data.name)))
        };
        let Some(id) = id else {
            let none = || fault(Code::ItemUnknown, "no cards".to_owned()).hint("Add a row to its sheet.");
            return deck.items().first().map(|_| 0).ok_or_else(none);
        };
        match (deck.by_id.get(id), deck.by_name.get(id), deck.position(id)) {
            (Some(&place), ..) | (_, Some(&Some(place)), _) | (_, _, Some(place)) => Ok(place),
            (_, Some(None), _) => {
                let ids = deck.items().iter().filter(|item| names(item).any(|name| name == id));
                let ids = ids.map(|item| item.id.as_str());
                let ids: Vec<&str> = ids.take(MOST_SUGGESTED).collect();
                let hint = format!("Give the id of one: {}.", listing(&ids));
                Err(fault(Code::ItemAmbiguous, format!("several cards called {}", quoted(id))).hint(hint))
            }
            _ => {
                let items = deck.items().iter().take(MOST_SUGGESTED);
                let unknown = fault(Code::ItemUnknown, format!("no card {}", quoted(id)))
                    .hint("Give the card's position from 1, or give that deck a Key, as in \"Key\": \"{{Name}}\".");
                // An id that was made up from a position is no help.
                let ids =
                    items.clone().filter_map(|item| item.keyed.then(|| Cow::from(&item.id)).or_else(|| id_cell(item)));
                let known: Vec<_> =
                    items.flat_map(|item| [Cow::from(&item.id)].into_iter().chain(names(item))).collect();
                Err(unknown.suggest(id, ids).correct(id, known.iter().map(AsRef::as_ref)))
            }
        }
    }

    fn face(&self, within: &Within<'_>) -> Option<Arc<ShownFace>> {
        let FaceName { deck, item, side } = within.face;
        let prepared = &self.decks[deck].prepared;
        let item = &prepared.data.items[item];
        let Some(fit_sizes) = self.fit_sizes.get() else {
            return Some(Arc::new(ShownFace::blank(prepared.design.size_of(item).rect())));
        };
        if let Some(known) = self.faces.get(&within.face) {
            return Some(known);
        }
        // Two threads may lay out one face. Waiting for each other could never end, if their cards form a cycle.
        let showing = Showing { decks: Some(self), within: Some(within) };
        let face = Arc::new(ShownFace::of(prepared.side(side, prepared.request(item, &fit_sizes[deck], showing))?));
        if face.is_final() {
            self.faces.insert(within.face, face.clone());
        }
        Some(face)
    }
}

impl<'a> ShownDeck<'a> {
    fn new(prepared: PreparedDeck<'a>) -> Self {
        let mut by_id = HashMap::new();
        let mut by_name = HashMap::new();
        for (place, item) in prepared.data.items.iter().enumerate() {
            by_id.entry(item.id.clone()).or_insert(place);
            for name in names(item) {
                by_name.entry(name.into_owned()).and_modify(|only| *only = None).or_insert(Some(place));
            }
        }
        let is_number = |id: &str| id.parse::<usize>().is_ok();
        let has_numbers_as_ids = prepared
            .data
            .items
            .iter()
            .any(|item| is_number(&item.id) || id_cell(item).is_some_and(|id| is_number(&id)));
        Self { prepared, by_id, by_name, has_numbers_as_ids }
    }

    fn items(&self) -> &[Item] {
        &self.prepared.data.items
    }

    fn position(&self, id: &str) -> Option<usize> {
        let place = id.parse::<usize>().ok()?.checked_sub(1)?;
        (place < self.items().len() && !self.has_numbers_as_ids).then_some(place)
    }
}

/// What a column called `Id` says of an item that has no `Key` or `$id`.
fn id_cell(item: &Item) -> Option<Cow<'_, str>> {
    let column = item.columns().find(|column| column.eq_ignore_ascii_case("id")).filter(|_| !item.keyed)?;
    Some(item.value(column, Lookup::default()).ok()??.text).filter(|id| !id.is_empty())
}

/// What an item is known by, besides its id.
fn names(item: &Item) -> impl Iterator<Item = Cow<'_, str>> {
    id_cell(item).filter(|id| *id != item.name).into_iter().chain([Cow::from(&item.name)])
}
