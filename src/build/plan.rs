//! One edition, read and laid out: all that can go wrong with it has, and nothing is written yet.

use std::collections::HashMap;

use bytes::Bytes;

use super::Build;
use super::names::{self, FileName};
use super::owned::Owned;
use super::survey::{Allowance, Faces, Source};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::items::{self, Deck, Drawn, FacePaths};
use crate::layout::Layout;
use crate::output::OutputKind;
use crate::sheet::Loader;
use crate::template::Edition;

/// The lists go deck by deck.
pub struct Plan<'a> {
    pub name: Option<&'a str>,
    pub layouts: Vec<Layout<'a>>,
    pub decks: Vec<Deck>,
    /// By item index.
    pub names: Vec<HashMap<usize, FileName>>,
    /// Empty for a deck of which nothing is drawn.
    pub faces: Vec<Vec<Faces>>,
    /// Every piece before the run's filter, where `changed_since` needs that.
    pub unfiltered: Option<Vec<Owned>>,
    /// What layout found.
    pub warnings: Diagnostics,
}

/// Why a deck's faces are laid out even though no output shows them.
#[derive(Clone, Copy)]
pub struct Purpose {
    pub compares: bool,
    pub checks: bool,
}

impl<'a> Build<'a> {
    /// `uids` goes from one edition to the next, so that they all share them.
    pub(super) fn plan<'t>(
        &self,
        edition: &'t Edition,
        first: &'t Edition,
        loader: &Loader<'_>,
        uids: &mut Option<Bytes>,
        faults: &mut Diagnostics,
    ) -> Option<Plan<'t>>
    where
        'a: 't,
    {
        let (layouts, mut decks) = self.read(edition, first, loader, faults)?;
        *uids = faults.keep(items::identify(&mut decks, uids.as_deref(), self.options.extent(), self.limits))?;
        let named = |(layout, deck)| {
            if self.has_files(layout) { names::of_items(layout, deck, faults) } else { HashMap::new() }
        };
        let names = layouts.iter().zip(&decks).map(named).collect();
        let (name, warnings) = (edition.name.as_deref(), Diagnostics::default());
        Some(Plan { name, layouts, decks, names, faces: Vec::new(), unfiltered: None, warnings })
    }

    fn has_files(&self, layout: &Layout<'_>) -> bool {
        self.outputs(layout.template).iter().any(|kind| *kind != OutputKind::Items)
    }

    /// What is shared across a deck is settled before the run's filter, which therefore changes no card.
    pub(super) fn lay_out(
        &self,
        plan: &mut Plan<'_>,
        purpose: Purpose,
        allowance: &Allowance,
    ) -> Result<(), Diagnostic> {
        let is_drawn = |layout: &Layout<'_>| purpose.compares || purpose.checks || self.has_files(layout);
        for (layout, deck) in plan.layouts.iter_mut().zip(&plan.decks).filter(|(layout, _)| is_drawn(layout)) {
            layout.fit_groups = Source { layout, deck }.fit_groups()?;
        }
        let survey = |plan: &mut Plan<'_>| {
            let sources = plan.layouts.iter().zip(&plan.decks).map(|(layout, deck)| Source { layout, deck });
            let faces = sources.map(|source| {
                if is_drawn(source.layout) { source.survey(allowance, &mut plan.warnings) } else { Ok(Vec::new()) }
            });
            faces.collect::<Result<_, Diagnostic>>().map(|faces| plan.faces = faces)
        };
        if purpose.compares && !self.options.filter.is_empty() {
            survey(plan)?;
            plan.unfiltered = Some(plan.pieces());
            plan.warnings = std::mem::take(&mut plan.warnings).into_iter().filter(Diagnostic::is_error).collect();
        }
        items::narrow(&mut plan.decks, &self.options.filter)?;
        survey(plan)
    }
}

impl Plan<'_> {
    pub fn pieces(&self) -> Vec<Owned> {
        let decks = self.decks.iter().zip(&self.faces);
        let faces =
            decks.flat_map(|(deck, faces)| deck.items.iter().zip(faces).map(move |(item, faces)| (deck, item, faces)));
        faces.map(|(deck, item, faces)| Owned::new(self.name, &deck.name, item, faces)).collect()
    }

    /// `items.json`, with `prefix` before its paths; and the catalog, with `catalog_prefix` before those.
    pub fn manifest(&self, paths: &[Vec<FacePaths>], prefix: &str, catalog_prefix: &str) -> items::Written {
        let drawn = self.decks.iter().zip(&self.layouts).zip(paths).map(|((deck, layout), paths)| {
            let prefixed = |path: &Option<String>| path.as_ref().map(|path| format!("{prefix}{path}"));
            let faces = deck.items.iter().enumerate().map(|(at, item)| FacePaths {
                front: paths.get(at).and_then(|paths| prefixed(&paths.front)),
                back: paths.get(at).and_then(|paths| prefixed(&paths.back)),
                size_mm: Some(layout.size_of(item).into()),
            });
            Drawn { deck, size_mm: layout.template.nominal_size().into(), faces: faces.collect() }
        });
        items::write(&drawn.collect::<Vec<_>>(), catalog_prefix)
    }
}
