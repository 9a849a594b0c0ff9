//! An edition with every face laid out: all that can go wrong with its cards has, and nothing is painted yet.

use std::sync::Arc;

use super::faces::{ItemFaces, LaidOutFace, SceneBudget};
use super::names::{self, FileName};
use super::prepare::{PreparedDeck, PreparedEdition};
use super::reprint::PrintedPiece;
use super::titles::Titles;
use super::{Build, OutputKind, Side};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::data::items::Item;
use crate::design::layout::{FitSizes, Trace};
use crate::export;

pub struct LaidOutEdition<'a> {
    pub name: Option<&'a str>,
    pub decks: Vec<LaidOutDeck<'a>>,
    /// What reading its sheets and laying it out found.
    pub warnings: Diagnostics,
}

pub struct LaidOutDeck<'a> {
    /// With only the items that the run's filter keeps.
    pub prepared: PreparedDeck<'a>,
    fit_sizes: FitSizes,
    /// One for each item, or none if nothing of the deck is drawn.
    cards: Vec<Card>,
    /// What the run's filter left out, if the run is a reprint. Those cards are still in the deck.
    left_out: Vec<PrintedPiece>,
}

pub struct Card {
    pub file_name: FileName,
    pub faces: ItemFaces,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A deck is laid out only if an output shows it.
    Outputs,
    /// Every card is, to be compared with those that were printed.
    Reprint,
}

/// Lays out the editions of one run.
pub struct LayoutRun<'a> {
    build: Build<'a>,
    purpose: Purpose,
    budget: SceneBudget,
}

impl<'a> LayoutRun<'a> {
    pub fn new(build: Build<'a>, purpose: Purpose) -> Self {
        Self { build, purpose, budget: SceneBudget::default() }
    }

    /// All that is found goes to `faults`. Nothing if the work could not be finished.
    pub fn edition<'e>(&self, edition: PreparedEdition<'e>, faults: &mut Diagnostics) -> Option<LaidOutEdition<'e>> {
        let matches = faults.keep(edition.matches(&self.build.options.filter))?;
        let mut warnings = Diagnostics::default();
        let decks = edition.decks.into_iter().zip(&matches);
        let decks = decks.map(|(deck, matches)| self.deck(edition.name, deck, matches, faults, &mut warnings));
        let decks: Result<Vec<_>, _> = decks.collect();
        faults.extend(warnings.iter().cloned());
        warnings.extend(edition.warnings);
        Some(LaidOutEdition { name: edition.name, decks: faults.keep(decks)?, warnings })
    }

    fn deck<'e>(
        &self,
        edition: Option<&str>,
        mut prepared: PreparedDeck<'e>,
        matches: &[bool],
        name_faults: &mut Diagnostics,
        layout_faults: &mut Diagnostics,
    ) -> Result<LaidOutDeck<'e>, Diagnostic> {
        let has_files = self.build.outputs(prepared.template()).iter().any(|kind| *kind != OutputKind::Items);
        if !has_files && self.purpose == Purpose::Outputs {
            prepared.data.narrow(matches);
            return Ok(LaidOutDeck { prepared, fit_sizes: FitSizes::new(), cards: Vec::new(), left_out: Vec::new() });
        }
        // What is shared across a deck is settled before the run's filter, which therefore changes no card.
        let (file_names, found) = names::of_items(&prepared);
        if has_files {
            name_faults.extend(found);
        }
        let fit_sizes = prepared.fit_sizes()?;

        let mut left_out = Vec::new();
        if self.purpose == Purpose::Reprint && matches.contains(&false) {
            let mut found = Diagnostics::default();
            let faces = prepared.lay_out_faces(&fit_sizes, &self.budget, &mut found)?;
            layout_faults.extend(found.into_iter().filter(Diagnostic::is_error));
            let others = prepared.data.items.iter().zip(&faces).zip(matches).filter(|(_, is_kept)| !**is_kept);
            left_out
                .extend(others.map(|((item, faces), _)| PrintedPiece::new(edition, &prepared.data.name, item, faces)));
        }

        prepared.data.narrow(matches);
        let file_names = file_names.into_iter().zip(matches).filter(|(_, is_kept)| **is_kept).map(|(name, _)| name);
        let faces = prepared.lay_out_faces(&fit_sizes, &self.budget, layout_faults)?;
        let cards = file_names.zip(faces).map(|(file_name, faces)| Card { file_name, faces }).collect();
        Ok(LaidOutDeck { prepared, fit_sizes, cards, left_out })
    }
}

impl LaidOutEdition<'_> {
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.decks.iter().flat_map(|deck| &deck.prepared.data.items)
    }

    /// Its cards, deck after deck.
    pub fn pieces(&self) -> impl Iterator<Item = PrintedPiece> {
        let edition = self.name;
        self.decks.iter().flat_map(move |deck| {
            let name = &deck.prepared.data.name;
            let titles = Titles::of(&deck.prepared);
            deck.cards().map(move |(item, card)| PrintedPiece {
                title: titles.other_than_name(item),
                ..PrintedPiece::new(edition, name, item, &card.faces)
            })
        })
    }

    /// As [`Self::pieces`], with those that a reprint's filter left out.
    pub fn unfiltered_pieces(&self) -> impl Iterator<Item = PrintedPiece> {
        self.pieces().chain(self.decks.iter().flat_map(|deck| deck.left_out.iter().cloned()))
    }
}

impl LaidOutDeck<'_> {
    pub fn cards(&self) -> impl Iterator<Item = (&Item, &Card)> {
        self.prepared.data.items.iter().zip(&self.cards)
    }

    /// A face as exports take it. If its scene was not kept, it is laid out again when it is needed.
    pub fn export_face<'s>(&'s self, item: &'s Item, side: Side, face: &'s LaidOutFace) -> export::Face<'s> {
        let again =
            move || self.prepared.face(item, side, &self.fit_sizes, Trace::Off).map(|face| Arc::new(face.scene));
        let make = move || {
            let gone = || Diagnostic::new(Code::Internal, "A face could not be laid out a second time.");
            let scene = face.scene.clone().or_else(again).ok_or_else(gone)?;
            // A layout that was stopped half way is not the face that was hashed.
            self.prepared.design.layout.references.monitor.proceed()?;
            Ok(scene)
        };
        export::Face::new(face.hash, Arc::new(make))
    }
}
