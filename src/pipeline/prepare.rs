//! The prepared deck: its items are read and identified, and any face of them can be laid out.

mod showcase;

use std::sync::Arc;

use bytes::Bytes;
use rayon::prelude::*;

use self::showcase::Showcase;
use super::items::ItemReader;
use super::{Build, Side};
use crate::base::diagnostic::Diagnostics;
use crate::data::items::{self, Deck, Item};
use crate::data::sheet::Loader;
use crate::design::DeckDesign;
use crate::design::assets::Assets;
use crate::design::layout::{Decks, Face, FaceRequest, FitSizes, Layout, References, Showing, Trace};
use crate::design::template::{Edition, Template, properties as props};

/// The templates of a run, and what reads their sheets. Prepared decks borrow from it.
pub struct Inputs<'a> {
    pub build: Build<'a>,
    pub editions: Vec<Edition>,
    pub loader: Loader<'a>,
}

pub struct PreparedEdition<'a> {
    /// None in a project with no variants.
    pub name: Option<&'a str>,
    pub decks: Vec<PreparedDeck<'a>>,
    /// The next `ids.json`, if the run has a past.
    pub uids: Option<Bytes>,
    /// What reading its sheets and drawings found.
    pub warnings: Diagnostics,
}

pub struct PreparedDeck<'a> {
    pub data: Deck,
    pub design: DeckDesign<'a>,
    /// None in an edition with no Card, and for a deck that is itself in the showcase.
    pub showcase: Option<Arc<Showcase<'a>>>,
}

impl<'a> Inputs<'a> {
    pub fn new(build: Build<'a>, editions: Vec<Edition>) -> Self {
        Self { build, editions, loader: build.loader() }
    }

    /// For a run that has nothing to do without a deck.
    pub fn with_decks(build: Build<'a>) -> Result<Self, Diagnostics> {
        Ok(Self::new(build, build.editions_with_decks()?))
    }

    /// The editions that the run makes.
    pub fn wanted(&self) -> impl Iterator<Item = &Edition> {
        self.editions.iter().filter(|edition| self.build.options.wants_edition(edition.name.as_deref()))
    }

    /// The edition that a look at one shows.
    pub fn shown(&self) -> &Edition {
        self.wanted().next().unwrap_or(&self.editions[0])
    }

    /// `uids` is the last `ids.json`, as in [`super::Past::uids`]. Nothing if an error was added to `faults`.
    pub fn prepare<'s>(
        &'s self,
        edition: &'s Edition,
        uids: Option<&[u8]>,
        faults: &mut Diagnostics,
    ) -> Option<PreparedEdition<'s>> {
        let mut warnings = Diagnostics::default();
        let read = self.read_decks(edition, &mut warnings);
        faults.extend(warnings.iter().cloned());
        let (mut decks, designs) = read?;
        let uids = faults.keep(items::identify(&mut decks, uids, self.build.options.extent(), self.build.limits))?;
        let showcase = self.showcase(edition).map(Arc::new);
        faults.keep(showcase.as_deref().map_or(Ok(()), Showcase::settle))?;
        let prepared = |(data, design)| PreparedDeck { data, design, showcase: showcase.clone() };
        let decks = decks.into_iter().zip(designs).map(prepared).collect();
        Some(PreparedEdition { name: edition.name.as_deref(), decks, uids, warnings })
    }

    /// For a look at one edition with no past. Also gives the warnings.
    pub fn prepare_alone<'s>(
        &'s self,
        edition: &'s Edition,
    ) -> Result<(PreparedEdition<'s>, Diagnostics), Diagnostics> {
        let mut faults = Diagnostics::default();
        match self.prepare(edition, None, &mut faults) {
            Some(prepared) => Ok((prepared, faults)),
            None => Err(faults),
        }
    }

    /// All decks side by side. Nothing if any has an error.
    pub fn read_decks<'s>(
        &'s self,
        edition: &'s Edition,
        faults: &mut Diagnostics,
    ) -> Option<(Vec<Deck>, Vec<DeckDesign<'s>>)> {
        let read = |(template, original): (&'s Template, &'s Template)| {
            let mut faults = Diagnostics::default();
            (self.read_deck(template, original, &mut faults), faults)
        };
        let (decks, found): (Vec<_>, Vec<_>) = edition.decks.par_iter().zip(&self.editions[0].decks).map(read).unzip();
        faults.extend(found.into_iter().flatten());
        decks.into_iter().collect()
    }

    /// `original` is the same deck in the first edition.
    pub fn read_deck<'s>(
        &'s self,
        template: &'s Template,
        original: &'s Template,
        faults: &mut Diagnostics,
    ) -> Option<(Deck, DeckDesign<'s>)> {
        let build = self.build;
        let assets = Assets::new(build.project, &template.drive_folders, build.remote, build.limits, build.painter());
        let assets = faults.keep(assets.map_err(|fault| fault.at(&template.pointer_of("DriveFolders"))))?;
        let assets = assets.with_pictures(self.loader.pictures());
        let load_references = |template| References::load(template, &self.loader, build.limits, build.monitor);
        let references = faults.keep(load_references(template))?;
        faults.extend(references.warnings().iter().cloned());
        let svg = faults.keep(build.svg_template(template))?;
        faults.extend(template.unused.iter().cloned());
        faults.extend(assets.fonts.unreadable.iter().cloned());

        let takes_keys_from_original =
            !std::ptr::eq(template, original) && original.front.property(props::KEY.name).is_some();
        let original = faults.keep(takes_keys_from_original.then(|| load_references(original)).transpose())?;
        let key_references = original.as_ref().unwrap_or(&references);
        let reader =
            ItemReader { build, references: &references, key_references, svg: svg.as_deref(), assets: &assets };
        let deck = reader.read(&self.loader, faults)?;

        let layout = Layout { references, assets, dpi: build.dpi(template), item_count: deck.total };
        let design = DeckDesign::new(layout, svg, &deck, faults);
        (!faults.has_errors()).then_some((deck, design))
    }
}

impl<'a> PreparedDeck<'a> {
    pub fn template(&self) -> &'a Template {
        self.design.layout.template()
    }

    pub fn showing(&self) -> Showing<'_> {
        Showing { decks: self.showcase.as_deref().map(|showcase| showcase as &dyn Decks), within: None }
    }

    /// Nothing for a back that the item does not have.
    pub fn face(&self, item: &Item, side: Side, fit_sizes: &FitSizes, trace: Trace) -> Option<Face> {
        let request = self.request(item, fit_sizes, self.showing());
        self.side(side, FaceRequest { trace, ..request })
    }

    pub fn request<'r>(&self, item: &'r Item, fit_sizes: &'r FitSizes, showing: Showing<'r>) -> FaceRequest<'r> {
        FaceRequest { item, size: self.design.size_of(item), fit_sizes, trace: Trace::Off, showing }
    }

    /// An `@back` row is drawn as a front is.
    pub fn side(&self, side: Side, request: FaceRequest<'_>) -> Option<Face> {
        match (side, request.item.back) {
            (Side::Front, _) => Some(self.design.front(request)),
            (Side::Back, Some(row)) => Some(self.design.front(FaceRequest { item: &self.data.backs[row], ..request })),
            (Side::Back, None) => self.design.back(request),
        }
    }

    /// Fetches the links that its faces, and those that they show, have met. False if there were none.
    pub fn fetch_wanted(&self) -> bool {
        self.design.layout.assets.fetch_wanted() | self.showcase.as_deref().is_some_and(Showcase::fetch_wanted)
    }
}

impl PreparedEdition<'_> {
    /// For each deck, which of its items the run's filter keeps.
    pub fn matches(&self, filter: &[(String, String)]) -> Result<Vec<Vec<bool>>, Diagnostics> {
        let decks: Vec<&Deck> = self.decks.iter().map(|deck| &deck.data).collect();
        Ok(items::matches(&decks, filter)?)
    }
}
