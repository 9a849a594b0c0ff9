//! Hands an edition's decks to each kind of output.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytes::Bytes;

use super::names::Taken;
use super::plan::Plan;
use super::sections::{self, Stretch};
use super::survey::Source;
use super::{Build, Side, Stats, pngs};
use crate::diagnostic::{Diagnostic, Diagnostics, Pointer};
use crate::export::{self, Piece, Tabletop, Vendor};
use crate::items::FacePaths;
use crate::output::{OutputKind, Sink};
use crate::raster::Painter;
use crate::units::SizeMm;

/// What the editions of a render add to.
#[derive(Default)]
pub struct Tally {
    pub stats: Stats,
    pub faults: Diagnostics,
    /// Warnings that `strict` lets pass.
    pub notes: Vec<Diagnostic>,
    /// The first edition's.
    pub catalog: Option<Bytes>,
    pub done: AtomicU64,
}

pub struct Outputs<'a> {
    build: Build<'a>,
    plan: &'a Plan<'a>,
    folders: Vec<Folder<'a>>,
    /// For `changed_since`: the copies of each piece that the PDF is to have.
    pub lacking: Option<Vec<u32>>,
}

/// What exports call a deck.
struct Folder<'a> {
    /// For each size of its pieces. Only an SVG template has more than one.
    names: Vec<(SizeMm, String)>,
    pointer_of: Box<dyn Fn(&str) -> Pointer + Sync + 'a>,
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
    pub fn new(build: Build<'a>, plan: &'a Plan<'a>) -> Self {
        let mut taken = Taken::default();
        let first_names: Vec<String> = plan.decks.iter().map(|deck| taken.folder(&deck.name)).collect();
        let folders = plan.layouts.iter().zip(&plan.decks).zip(first_names).map(|((layout, deck), name)| {
            let mut names =
                vec![(deck.items.first().map_or(layout.template.nominal_size(), |item| layout.size_of(item)), name)];
            for size in deck.items.iter().map(|item| layout.size_of(item)) {
                if !names.iter().any(|(known, _)| *known == size) {
                    names.push((size, taken.folder(&deck.name)));
                }
            }
            Folder { names, pointer_of: Box::new(|key| layout.template.pointer_of(key)) }
        });
        Self { build, plan, folders: folders.collect(), lacking: None }
    }

    /// What exports would refuse, found before any slow work. `with_warnings` adds what they would warn of.
    pub fn check(&self, with_warnings: bool) -> Diagnostics {
        let mut faults = Diagnostics::default();
        for (kind, export) in self.kinds().filter_map(|kind| Some((kind, Export::of(kind)?))) {
            let found = self.decks(kind).map(|decks| match export {
                _ if decks.is_empty() => Diagnostics::default(),
                Export::Pdf => export::check_pdf(&decks, self.build.options.paper.as_deref()),
                Export::Vendor(vendor) => vendor.check(&decks, &self.plan.warnings),
                Export::Tabletop(_) => Diagnostics::default(),
            });
            faults.extend(
                found.unwrap_or_else(Diagnostics::from).into_iter().filter(|fault| with_warnings || fault.is_error()),
            );
        }
        faults
    }

    /// Gives each deck's PNG paths. `prefix` is the sink's folder among all outputs.
    pub fn write(&self, sink: &dyn Sink, prefix: &str, tally: &mut Tally) -> Result<Vec<Vec<FacePaths>>, Diagnostics> {
        let Build { options, monitor, limits, .. } = self.build;
        let base_url =
            options.base_url.as_ref().map(|url| format!("{}/{}", url.trim_end_matches('/'), export::url_path(prefix)));
        let (paper, base_url, painter) = (options.paper.as_deref(), base_url.as_deref(), &Painter::new(limits));
        let run =
            export::Run { decks: &[], sink, monitor, limits, painter, paper, base_url, warnings: &self.plan.warnings };

        let mut paths = vec![Vec::new(); self.plan.decks.len()];
        let (done, total) = (&tally.done, tally.stats.items);
        // The last step is left for the end, as other outputs may follow.
        let advance = || monitor.set_progress((done.fetch_add(1, Relaxed) + 1).min(total - 1), total);
        for at in self.wanting(OutputKind::Png) {
            let (size, name) = &self.folders[at].names[0];
            let deck = self.deck(at, name, *size, self.pieces(at, OutputKind::Png)?);
            paths[at] = pngs::write(&run, &deck, &mut tally.stats, &advance)?;
        }
        for (kind, export) in self.kinds().filter_map(|kind| Some((kind, Export::of(kind)?))) {
            let decks = self.decks(kind)?;
            let run = export::Run { decks: &decks, ..run };
            tally.faults.extend(match export {
                _ if decks.is_empty() => continue,
                Export::Pdf => export::pdf(&run)?,
                Export::Vendor(vendor) => vendor.export(&run)?,
                Export::Tabletop(tabletop) => tabletop.export(&run)?,
            });
        }
        Ok(paths)
    }

    fn kinds(&self) -> impl Iterator<Item = OutputKind> {
        let all = self.plan.layouts.iter().flat_map(|layout| self.build.outputs(layout.template));
        all.copied().collect::<std::collections::BTreeSet<_>>().into_iter()
    }

    /// The places of the decks that ask for a kind of output.
    fn wanting(&self, kind: OutputKind) -> impl Iterator<Item = usize> {
        (0..self.plan.decks.len()).filter(move |&at| self.build.outputs(self.plan.layouts[at].template).contains(&kind))
    }

    /// The decks of an export, each with pieces of one size and at least one of them.
    pub fn decks(&self, kind: OutputKind) -> Result<Vec<export::Deck<'_>>, Diagnostic> {
        let mut decks = Vec::new();
        for at in self.wanting(kind) {
            let (layout, names, mut pieces) = (&self.plan.layouts[at], &self.folders[at].names, self.pieces(at, kind)?);
            if let (OutputKind::Pdf, Some(lacking)) = (kind, &self.lacking) {
                let own = &lacking[self.plan.faces[..at].iter().map(Vec::len).sum()..];
                pieces.iter_mut().zip(own).for_each(|(piece, &copies)| piece.copies = copies);
            }
            if kind == OutputKind::Pdf && layout.stencils.is_some() {
                for Stretch { size, section, pieces } in
                    sections::of(layout, &self.plan.decks[at], pieces, self.lacking.is_none())?
                {
                    decks.push(export::Deck { section: Some(section), ..self.deck(at, &names[0].1, size, pieces) });
                }
                continue;
            }
            for (size, name) in names {
                let of_size = pieces.extract_if(.., |piece| layout.size_of(piece.item) == *size);
                decks.push(self.deck(at, name, *size, of_size.filter(|piece| piece.copies > 0).collect()));
            }
        }
        decks.retain(|deck| !deck.pieces.is_empty());
        Ok(decks)
    }

    fn deck<'d>(&'d self, at: usize, name: &'d str, size: SizeMm, pieces: Vec<Piece<'d>>) -> export::Deck<'d> {
        let (layout, pointer_of) = (&self.plan.layouts[at], &*self.folders[at].pointer_of);
        export::Deck {
            name,
            settings: &layout.template.export,
            pointer_of,
            size,
            dpi: layout.dpi,
            pieces,
            section: None,
        }
    }

    fn pieces(&self, at: usize, kind: OutputKind) -> Result<Vec<Piece<'_>>, Diagnostic> {
        let source = Source { layout: &self.plan.layouts[at], deck: &self.plan.decks[at] };
        let is_labelled = matches!(Export::of(kind), Some(Export::Tabletop(_)));
        let pieces = source.deck.items.iter().zip(&self.plan.faces[at]).map(|(item, faces)| {
            let [nickname, description] = source.layout.template.tabletop_labels.each_ref().map(|pattern| {
                let filled = pattern.as_ref().filter(|_| is_labelled).map(|pattern| source.layout.fill(pattern, item));
                filled.transpose().map(|filled| filled.map(|filled| filled.text))
            });
            let name = self.plan.names[at][&item.index].clone();
            Ok(Piece {
                item,
                file_stem: name.stem,
                group_folder: name.folder,
                copies: item.copies,
                front: source.lazy(item, Side::Front, &faces.front),
                back: faces.back.as_ref().map(|back| source.lazy(item, Side::Back, back)),
                nickname: nickname?,
                description: description?,
            })
        });
        pieces.collect()
    }
}
