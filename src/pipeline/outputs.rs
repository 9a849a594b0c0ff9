//! Hands an edition's decks to each kind of output.

use std::collections::BTreeSet;

use super::laid_out::{LaidOutDeck, LaidOutEdition};
use super::names::UniqueNames;
use super::pngs::{self, PngCounts};
use super::sections::{self, Printing, SectionPieces};
use super::{Build, Side};
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::output::{OutputKind, Sink};
use crate::base::project::url_path;
use crate::base::units::SizeMm;
use crate::data::items::{FacePaths, Item};
use crate::design::template::element::Property;
use crate::export::{self, Piece, Tabletop, Vendor};

pub struct Outputs<'a> {
    build: Build<'a>,
    pub edition: &'a LaidOutEdition<'a>,
    decks: Vec<DeckOutputs<'a>>,
}

struct DeckOutputs<'a> {
    deck: &'a LaidOutDeck<'a>,
    /// What exports call it, for each size of its pieces. Only an SVG template has more than one.
    folders: Vec<(SizeMm, String)>,
    /// For a reprint: the copies of each card that the PDF is to have.
    lacking: Option<&'a [u32]>,
}

enum Export {
    Pdf,
    Vendor(Vendor),
    Tabletop(Tabletop),
}

impl Export {
    fn of(kind: OutputKind) -> Option<Self> {
        Some(match kind {
            OutputKind::Items | OutputKind::Png => return None,
            OutputKind::Pdf => Self::Pdf,
            OutputKind::GameCrafter => Self::Vendor(Vendor::GameCrafter),
            OutputKind::Mpc => Self::Vendor(Vendor::Mpc),
            OutputKind::DriveThru => Self::Vendor(Vendor::DriveThru),
            OutputKind::Tts => Self::Tabletop(Tabletop::Tts),
            OutputKind::Screentop => Self::Tabletop(Tabletop::Screentop),
            OutputKind::PlayingCards => Self::Tabletop(Tabletop::PlayingCards),
            OutputKind::Foundry => Self::Tabletop(Tabletop::Foundry),
        })
    }
}

impl<'a> Outputs<'a> {
    /// For a reprint, `lacking` has a number of copies for each of the edition's pieces.
    pub fn new(build: Build<'a>, edition: &'a LaidOutEdition<'a>, mut lacking: Option<&'a [u32]>) -> Self {
        // Every deck has its own name before any takes a numbered one for a second size.
        let mut names = UniqueNames::default();
        let first_names: Vec<_> = edition.decks.iter().map(|deck| names.folder(&deck.prepared.data.name)).collect();
        let mut decks = Vec::new();
        for (deck, first_name) in edition.decks.iter().zip(first_names) {
            let prepared = &deck.prepared;
            let mut sizes = prepared.data.items.iter().map(|item| prepared.design.size_of(item));
            let mut folders = vec![(sizes.next().unwrap_or(prepared.template().nominal_size()), first_name)];
            for size in sizes {
                if folders.iter().all(|(known, _)| *known != size) {
                    folders.push((size, names.folder(&prepared.data.name)));
                }
            }
            let lacking = lacking.as_mut().and_then(|rest| rest.split_off(..deck.cards().count()));
            decks.push(DeckOutputs { deck, folders, lacking });
        }
        Self { build, edition, decks }
    }

    /// What the outputs would refuse or warn of, found before any slow work.
    pub fn check(&self) -> Diagnostics {
        let mut faults = Diagnostics::default();
        let painter = self.build.painter();
        for deck in self.decks.iter().filter(|deck| self.wants(deck, OutputKind::Png)) {
            let dpi = deck.deck.prepared.design.layout.dpi;
            faults.extend(deck.folders.iter().filter_map(|(size, _)| painter.allow(size.at_dpi(dpi)).err()));
        }
        for (kind, export) in self.exports() {
            let Some(decks) = faults.keep(self.decks(kind)).filter(|decks| !decks.is_empty()) else { continue };
            match export {
                Export::Pdf => faults.extend(export::check_pdf(&decks, self.build.options.paper.as_deref())),
                Export::Vendor(vendor) => faults.extend(vendor.check(&decks, &self.edition.warnings)),
                Export::Tabletop(_) => {}
            }
        }
        faults
    }

    /// Gives the PNG paths of each deck's items. `prefix` is the sink's folder among all outputs.
    pub fn write(
        &self,
        sink: &dyn Sink,
        prefix: &str,
        counts: &PngCounts,
        warnings: &mut Diagnostics,
    ) -> Result<Vec<Vec<FacePaths>>, Diagnostics> {
        let Build { options, monitor, limits, .. } = self.build;
        let base_url =
            options.base_url.as_ref().map(|url| format!("{}/{}", url.trim_end_matches('/'), url_path(prefix)));
        let run = export::Run {
            decks: &[],
            sink,
            monitor,
            limits,
            painter: &self.build.painter(),
            paper: options.paper.as_deref(),
            base_url: base_url.as_deref(),
        };
        let mut paths = Vec::new();
        for deck in &self.decks {
            let wants_pngs = self.wants(deck, OutputKind::Png);
            paths.push(if wants_pngs { pngs::write(&run, deck.deck, deck.folder(), counts)? } else { Vec::new() });
        }
        for (kind, export) in self.exports() {
            let decks = self.decks(kind)?;
            let run = export::Run { decks: &decks, ..run };
            match export {
                _ if decks.is_empty() => {}
                Export::Pdf => export::pdf(&run)?,
                Export::Vendor(vendor) => vendor.export(&run)?,
                Export::Tabletop(tabletop) => warnings.extend(tabletop.export(&run)?),
            }
        }
        Ok(paths)
    }

    /// The decks of an export, each with pieces of one size and at least one of them.
    pub fn decks(&self, kind: OutputKind) -> Result<Vec<export::Deck<'_>>, Diagnostic> {
        let mut decks = Vec::new();
        for deck in self.decks.iter().filter(|deck| self.wants(deck, kind)) {
            decks.extend(deck.for_export(kind)?.into_iter().filter(|deck| !deck.pieces.is_empty()));
        }
        Ok(decks)
    }

    fn wants(&self, deck: &DeckOutputs<'_>, kind: OutputKind) -> bool {
        self.build.outputs(deck.deck.prepared.template()).contains(&kind)
    }

    /// Those that any deck asks for.
    fn exports(&self) -> impl Iterator<Item = (OutputKind, Export)> {
        let kinds = self.edition.decks.iter().flat_map(|deck| self.build.outputs(deck.prepared.template()));
        let kinds: BTreeSet<OutputKind> = kinds.copied().collect();
        kinds.into_iter().filter_map(|kind| Some((kind, Export::of(kind)?)))
    }
}

impl DeckOutputs<'_> {
    fn folder(&self) -> &str {
        &self.folders[0].1
    }

    fn for_export(&self, kind: OutputKind) -> Result<Vec<export::Deck<'_>>, Diagnostic> {
        let prepared = &self.deck.prepared;
        let template = prepared.template();
        let deck = |name, size, pieces, section| export::Deck {
            name,
            settings: &template.export,
            places: &template.places,
            size,
            bleed_mm: template.bleed_mm,
            dpi: prepared.design.layout.dpi,
            pieces,
            section,
        };
        let mut pieces = self.pieces(kind)?;
        if kind == OutputKind::Pdf && template.svg_file.is_some() {
            let printing = if self.lacking.is_some() { Printing::Reprint } else { Printing::WholeDeck };
            let sections = sections::of(prepared, pieces, printing).into_iter();
            let as_deck = |SectionPieces { size, section, pieces }| deck(self.folder(), size, pieces, Some(section));
            return Ok(sections.map(as_deck).collect());
        }
        pieces.retain(|piece| piece.copies > 0);
        let mut decks = Vec::new();
        for (size, name) in &self.folders {
            let of_size = pieces.extract_if(.., |piece| prepared.design.size_of(piece.item) == *size);
            decks.push(deck(name, *size, of_size.collect(), None));
        }
        Ok(decks)
    }

    fn pieces(&self, kind: OutputKind) -> Result<Vec<Piece<'_>>, Diagnostic> {
        let prepared = &self.deck.prepared;
        let [nickname, description] = &prepared.template().tabletop_labels;
        let is_labelled = matches!(Export::of(kind), Some(Export::Tabletop(_)));
        let label = |pattern: &Option<Property>, item: &Item| match pattern {
            Some(pattern) if is_labelled => prepared.design.layout.fill(pattern, item).map(|filled| Some(filled.text)),
            _ => Ok(None),
        };
        let lacking = self.lacking.filter(|_| kind == OutputKind::Pdf);
        let pieces = self.deck.cards().enumerate().map(|(place, (item, card))| {
            Ok(Piece {
                item,
                file_stem: card.file_name.stem.clone(),
                group_folder: card.file_name.folder.clone(),
                copies: lacking.map_or(item.copies, |lacking| lacking[place]),
                front: self.deck.export_face(item, Side::Front, &card.faces.front),
                back: card.faces.back.as_ref().map(|back| self.deck.export_face(item, Side::Back, back)),
                nickname: label(nickname, item)?,
                description: label(description, item)?,
            })
        });
        pieces.collect()
    }
}
