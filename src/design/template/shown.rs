//! Which decks a template's Card elements show, so that those are read even in a run that does not make them.

use std::collections::BTreeSet;

use super::choices::Kind;
use super::element::{Element, Property};
use super::properties as props;
use super::{Edition, Library, Overrides, Template, deck_names};
use crate::base::diagnostic::Diagnostics;

/// The decks whose faces some templates may show.
#[derive(Default)]
pub struct ShownDecks {
    /// In lower case.
    names: BTreeSet<String>,
    /// A reference names the deck, so it may be any.
    is_open: bool,
}

impl ShownDecks {
    pub fn is_empty(&self) -> bool {
        self.names.is_empty() && !self.is_open
    }

    pub fn has(&self, deck: &str) -> bool {
        self.is_open || self.names.contains(&deck.to_lowercase())
    }

    fn add(&mut self, template: &Template) {
        let mut is_showing = false;
        let mut waiting: Vec<&Element> = template.trees().collect();
        while let Some(element) = waiting.pop() {
            waiting.extend(element.cases.iter().chain(&element.children));
            let Some(typed) = element.property(props::TYPE.name) else { continue };
            let deck = element.property(props::DECK.name);
            let is_card = match typed.literal() {
                Some(name) if template.component(name).is_some() => continue,
                Some(name) => Kind::named(name) == Some(Kind::Card),
                None => deck.is_some() || element.property(props::ID.name).is_some(),
            };
            let is_list = typed.literal().and_then(Kind::named) == Some(Kind::List);
            is_showing |= is_card || (is_list && deck.is_some());
            if is_card && deck.and_then(Property::literal).is_none_or(|name| name.trim().is_empty()) {
                self.names.insert(template.name.to_lowercase());
            }
        }
        if !is_showing {
            return;
        }
        // A case, an instance or a parameter may name the deck too.
        template.properties(&mut |property| {
            if property.name == props::DECK.name {
                match property.literal() {
                    Some(name) => self.names.extend([name.trim().to_lowercase()]),
                    None => self.is_open = true,
                }
            }
        });
    }
}

impl Edition {
    /// Its decks, and then those that are only shown.
    pub fn templates(&self) -> impl Iterator<Item = &Template> + Clone {
        self.decks.iter().chain(&self.only_shown)
    }

    pub fn shown_decks(&self) -> ShownDecks {
        let mut shown = ShownDecks::default();
        self.templates().for_each(|template| shown.add(template));
        shown
    }
}

impl Library<'_> {
    /// As [`Self::editions`], with the decks that those show, and the editions of these.
    pub fn editions_with_shown(&self, overrides: Overrides<'_>) -> Result<Vec<Edition>, Diagnostics> {
        let mut editions = self.editions(overrides)?;
        if overrides.decks.is_empty() {
            return Ok(editions);
        }
        let is_among =
            |decks: &[String], name: &str| decks.iter().any(|deck| deck.to_lowercase() == name.to_lowercase());
        let mut read = overrides.decks.to_vec();
        loop {
            let shown: Vec<ShownDecks> =
                editions.iter().map(Edition::shown_decks).filter(|shown| !shown.is_empty()).collect();
            let names = if shown.is_empty() { Vec::new() } else { deck_names(self.project) };
            let is_new = |name: &String| shown.iter().any(|shown| shown.has(name)) && !is_among(&read, name);
            let more: Vec<String> = names.into_iter().filter(is_new).collect();
            if more.is_empty() {
                break;
            }
            read.extend(more);
            editions = self.editions(Overrides { decks: &read, ..overrides })?;
        }
        for edition in &mut editions {
            edition.only_shown = edition.decks.extract_if(.., |deck| !is_among(overrides.decks, &deck.name)).collect();
        }
        Ok(editions)
    }
}
