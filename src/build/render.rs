//! A whole render: every edition is read and laid out, and only then is anything written.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytes::Bytes;

use super::names::{self, FileName, Taken};
use super::owned::{self, Owned, Record};
use super::survey::{Allowance, Faces, Source};
use super::{Build, Outcome, Past, Side, Sources, Stats, pngs};
use crate::content::Hash;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::export::{self, Piece, Tabletop, Vendor};
use crate::items::{self, Deck, Drawn};
use crate::layout::Layout;
use crate::limits::within;
use crate::output::{OutputFile, OutputKind, Sink, write_failed};
use crate::raster::Painter;
use crate::sheet::Loader;
use crate::template::Edition;

/// One edition, ready to be written. The lists go deck by deck.
struct Planned<'a> {
    name: Option<&'a str>,
    layouts: Vec<Layout<'a>>,
    decks: Vec<Deck>,
    names: Vec<HashMap<usize, FileName>>,
    /// Empty for a deck of which nothing is drawn.
    faces: Vec<Vec<Faces>>,
    /// Every piece before the run's filter, where `changed_since` needs that.
    unfiltered: Option<Vec<Owned>>,
    /// What layout found.
    warnings: Diagnostics,
}

/// What the editions of a render add to.
struct Tally {
    stats: Stats,
    faults: Diagnostics,
    done: AtomicU64,
    total: u64,
}

impl<'a> Build<'a> {
    /// With no sink it stops before painting.
    pub(super) fn run(&self, past: &Past, sink: Option<&dyn Sink>) -> Result<Outcome, Diagnostics> {
        let (editions, loader, allowance) = (self.editions_with_decks()?, self.loader(), Allowance::default());
        let owned = past.owned.as_deref().map(Record::from_bytes).transpose()?;
        let (mut faults, mut uids, mut planned) = (Diagnostics::default(), past.uids.clone(), Vec::new());
        for edition in &editions {
            let Some(mut plan) = self.items(edition, &editions[0], &loader, &mut uids, &mut faults) else { continue };
            let laid_out = self.lay_out(&mut plan, owned.is_some(), sink.is_none(), &allowance);
            faults.extend(plan.warnings.iter().cloned());
            planned.extend(faults.keep(laid_out).map(|()| plan));
        }
        let items = || planned.iter().flat_map(|plan| &plan.decks).flat_map(|deck| &deck.items);
        let (total, copies) = (items().count() as u64, items().map(|item| u64::from(item.copies)).sum());
        faults.keep(within(total, "items", self.limits.items, "items"));
        faults.keep(within(copies, "copies", self.limits.copies, "copies"));
        self.verdict(&mut faults)?;

        self.monitor.set_progress(0, total);
        let mut tally =
            Tally { stats: Stats { items: total, copies, ..Stats::default() }, faults, done: 0.into(), total };
        let (mut record, mut catalog, mut folders, mut notes) = (Record::default(), None, Taken::default(), Vec::new());
        for plan in &planned {
            let prefix = plan.name.map_or(String::new(), |name| format!("{}/", folders.folder(name)));
            let pieces = plan.pieces();
            let had = owned.as_ref().map(|owned| self.owned_of(owned, plan.name));
            let lacking = had.as_ref().map(|had| owned::beyond(&pieces, had));
            notes.extend(
                lacking.as_ref().filter(|lacking| lacking.iter().all(|&copies| copies == 0)).map(|_| nothing_changed()),
            );
            let folder = sink.map(|sink| InFolder { sink, prefix: &prefix });
            let written = self.write(plan, folder.as_ref(), lacking, &mut tally);
            let paths = tally.faults.keep(written).unwrap_or_default();
            self.verdict(&mut tally.faults)?;
            if let Some(folder) = &folder {
                let manifest = plan.manifest(paths.clone(), "", &prefix);
                folder.put("items.json", None, manifest.json).map_err(write_failed)?;
                if catalog.is_none() && !prefix.is_empty() {
                    folder
                        .sink
                        .put("items.json", None, plan.manifest(paths, &prefix, "").json)
                        .map_err(write_failed)?;
                }
                catalog.get_or_insert(manifest.catalog);
                if let Some(had) = &had {
                    let csv = owned::discard_csv(had, plan.unfiltered.as_ref().unwrap_or(&pieces));
                    folder.put("discard.csv", None, csv).map_err(write_failed)?;
                }
            }
            record.pieces.extend(pieces);
        }
        self.monitor.set_progress(total, total);
        tally.faults.extend(notes);
        let (pieces, catalog, sources) =
            (record.to_bytes(), catalog.unwrap_or_default(), Sources::of(&editions, &loader));
        Ok(Outcome { stats: tally.stats, warnings: tally.faults, uids, pieces, catalog, sources })
    }

    /// `uids` goes from one edition to the next, so that they all share them.
    fn items<'t>(
        &self,
        edition: &'t Edition,
        first: &'t Edition,
        loader: &Loader<'_>,
        uids: &mut Option<Bytes>,
        faults: &mut Diagnostics,
    ) -> Option<Planned<'t>>
    where
        'a: 't,
    {
        let (layouts, mut decks) = self.read(edition, first, loader, faults)?;
        *uids = faults.keep(items::identify(&mut decks, uids.as_deref(), self.options.extent(), self.limits))?;
        let named = |(layout, deck): (&Layout<'_>, &Deck)| {
            let has_files = self.outputs(layout.template).iter().any(|kind| *kind != OutputKind::Items);
            if has_files { names::of_items(layout, deck, faults) } else { HashMap::new() }
        };
        let names = layouts.iter().zip(&decks).map(named).collect();
        let (name, warnings) = (edition.name.as_deref(), Diagnostics::default());
        Some(Planned { name, layouts, decks, names, faces: Vec::new(), unfiltered: None, warnings })
    }

    /// What is shared across a deck is settled before the run's filter, which therefore changes no card.
    fn lay_out(
        &self,
        plan: &mut Planned<'_>,
        compares: bool,
        checks: bool,
        allowance: &Allowance,
    ) -> Result<(), Diagnostic> {
        let is_drawn = |layout: &Layout<'_>| {
            compares || checks || self.outputs(layout.template).iter().any(|kind| *kind != OutputKind::Items)
        };
        for (layout, deck) in plan.layouts.iter_mut().zip(&plan.decks).filter(|(layout, _)| is_drawn(layout)) {
            layout.fit_groups = Source { layout, deck }.fit_groups()?;
        }
        let survey = |plan: &mut Planned<'_>| {
            let sources = plan.layouts.iter().zip(&plan.decks).map(|(layout, deck)| Source { layout, deck });
            let faces = sources.map(|source| {
                if is_drawn(source.layout) { source.survey(allowance, &mut plan.warnings) } else { Ok(Vec::new()) }
            });
            faces.collect::<Result<_, Diagnostic>>().map(|faces| plan.faces = faces)
        };
        if compares && !self.options.filter.is_empty() {
            survey(plan)?;
            plan.unfiltered = Some(plan.pieces());
            plan.warnings = std::mem::take(&mut plan.warnings).into_iter().filter(Diagnostic::is_error).collect();
        }
        items::narrow(&mut plan.decks, &self.options.filter)?;
        survey(plan)
    }

    /// What the owner has of one edition, and of the decks of this run.
    fn owned_of(&self, record: &Record, edition: Option<&str>) -> Vec<Owned> {
        let decks = &self.options.decks;
        let in_run = |piece: &&Owned| {
            decks.is_empty() || decks.iter().any(|deck| deck.to_lowercase() == piece.deck.to_lowercase())
        };
        record.pieces.iter().filter(|piece| piece.edition.as_deref() == edition).filter(in_run).cloned().collect()
    }

    /// Writes an edition's images and exports, and gives each deck's PNG paths. `lacking` holds the copies of each
    /// piece that the PDF is to have.
    fn write(
        &self,
        plan: &Planned<'_>,
        sink: Option<&InFolder<'_>>,
        lacking: Option<Vec<u32>>,
        tally: &mut Tally,
    ) -> Result<Vec<Vec<items::FacePaths>>, Diagnostics> {
        let mut folders = Taken::default();
        let names: Vec<String> = plan.layouts.iter().map(|layout| folders.folder(&layout.template.name)).collect();
        let pointers: Vec<_> = plan.layouts.iter().map(|layout| |key: &str| layout.template.pointer_of(key)).collect();
        let deck = |at: usize, kind| {
            let (layout, name, pointer_of) = (&plan.layouts[at], &names[at], &pointers[at]);
            let (settings, size, dpi) = (&layout.template.export, layout.template.size, layout.dpi);
            Ok::<_, Diagnostic>(export::Deck {
                name,
                settings,
                pointer_of,
                size,
                dpi,
                pieces: plan.export_pieces(at, kind)?,
                section: None,
            })
        };
        let wanting =
            |kind| (0..plan.decks.len()).filter(move |&at| self.outputs(plan.layouts[at].template).contains(&kind));
        let mut kinds: Vec<OutputKind> =
            plan.layouts.iter().flat_map(|layout| self.outputs(layout.template)).copied().collect();
        kinds.sort();
        kinds.dedup();

        let mut paths = vec![Vec::new(); plan.decks.len()];
        let painter = Painter::new(self.limits);
        // A vendor's refusal is known at once, so it comes before the slow work.
        for (kind, vendor) in kinds.iter().filter_map(|&kind| Some((kind, vendor(kind)?))) {
            let decks = wanting(kind).map(|at| deck(at, kind)).collect::<Result<Vec<_>, _>>()?;
            let found = vendor.check(&decks, &plan.warnings);
            if found.has_errors() || sink.is_none() {
                tally.faults.extend(found);
            }
        }
        let Some(sink) = sink.filter(|_| !tally.faults.has_errors()) else { return Ok(paths) };
        for kind in kinds.into_iter().filter(|kind| *kind != OutputKind::Items) {
            let mut decks = wanting(kind).map(|at| deck(at, kind)).collect::<Result<Vec<_>, _>>()?;
            if let (OutputKind::Pdf, Some(lacking)) = (kind, &lacking) {
                for (deck, at) in decks.iter_mut().zip(wanting(kind)) {
                    let own = &lacking[plan.faces[..at].iter().map(Vec::len).sum()..];
                    deck.pieces.iter_mut().zip(own).for_each(|(piece, &copies)| piece.copies = copies);
                    deck.pieces.retain(|piece| piece.copies > 0);
                }
            }
            if kind != OutputKind::Png {
                decks.retain(|deck| !deck.pieces.is_empty());
            }
            let (paper, base_url) = (self.options.paper.as_deref(), self.options.base_url.as_deref());
            let base_url =
                base_url.map(|url| format!("{}/{}", url.trim_end_matches('/'), crate::export::url_path(sink.prefix)));
            let run = export::Run {
                decks: &decks,
                sink,
                monitor: self.monitor,
                limits: self.limits,
                painter: &painter,
                paper,
                base_url: base_url.as_deref(),
                warnings: &plan.warnings,
            };
            match kind {
                OutputKind::Png => {
                    let (done, total) = (&tally.done, tally.total);
                    // The last step is left for the end, as other outputs may follow.
                    let advance = || self.monitor.set_progress((done.fetch_add(1, Relaxed) + 1).min(total - 1), total);
                    for (deck, at) in decks.iter().zip(wanting(kind)) {
                        paths[at] = pngs::write(&run, deck, &mut tally.stats, &advance)?;
                    }
                }
                _ if decks.is_empty() => {}
                other => tally.faults.extend(export(other, &run)?),
            }
        }
        Ok(paths)
    }
}

impl Planned<'_> {
    fn pieces(&self) -> Vec<Owned> {
        let decks = self.decks.iter().zip(&self.faces);
        let faces =
            decks.flat_map(|(deck, faces)| deck.items.iter().zip(faces).map(move |(item, faces)| (deck, item, faces)));
        faces.map(|(deck, item, faces)| Owned::new(self.name, &deck.name, item, faces)).collect()
    }

    fn export_pieces(&self, deck: usize, kind: OutputKind) -> Result<Vec<Piece<'_>>, Diagnostic> {
        let source = Source { layout: &self.layouts[deck], deck: &self.decks[deck] };
        let labels = &source.layout.template.tabletop_labels;
        let pieces = source.deck.items.iter().zip(&self.faces[deck]).map(|(item, faces)| {
            let label = |which: usize| {
                let pattern = labels[which].as_ref().filter(|_| tabletop(kind).is_some());
                pattern.map(|pattern| source.layout.fill(pattern, item).map(|filled| filled.text)).transpose()
            };
            let name = self.names[deck][&item.index].clone();
            Ok(Piece {
                item,
                file_stem: name.stem,
                group_folder: name.folder,
                copies: item.copies,
                front: source.lazy(item, Side::Front, &faces.front),
                back: faces.back.as_ref().map(|back| source.lazy(item, Side::Back, back)),
                nickname: label(0)?,
                description: label(1)?,
            })
        });
        pieces.collect()
    }

    /// `items.json`, with `prefix` before its paths; and the catalog, with `catalog_prefix` before those.
    fn manifest(&self, mut paths: Vec<Vec<items::FacePaths>>, prefix: &str, catalog_prefix: &str) -> items::Written {
        for faces in paths.iter_mut().flatten().filter(|_| !prefix.is_empty()) {
            faces.front.iter_mut().chain(&mut faces.back).for_each(|path| path.insert_str(0, prefix));
        }
        let decks = self.decks.iter().zip(&self.layouts).zip(paths);
        let drawn = decks.map(|((deck, layout), faces)| Drawn { deck, size_mm: layout.template.size.into(), faces });
        items::write(&drawn.collect::<Vec<_>>(), catalog_prefix)
    }
}

fn vendor(kind: OutputKind) -> Option<Vendor> {
    match kind {
        OutputKind::GameCrafter => Some(Vendor::GameCrafter),
        OutputKind::Mpc => Some(Vendor::Mpc),
        OutputKind::DriveThru => Some(Vendor::DriveThru),
        _ => None,
    }
}

fn tabletop(kind: OutputKind) -> Option<Tabletop> {
    match kind {
        OutputKind::Tts => Some(Tabletop::Tts),
        OutputKind::Screentop => Some(Tabletop::Screentop),
        OutputKind::PlayingCards => Some(Tabletop::PlayingCards),
        OutputKind::Foundry => Some(Tabletop::Foundry),
        _ => None,
    }
}

fn export(kind: OutputKind, run: &export::Run<'_>) -> export::Exported {
    match (vendor(kind), tabletop(kind)) {
        (Some(vendor), _) => vendor.export(run),
        (_, Some(tabletop)) => tabletop.export(run),
        _ => export::pdf(run),
    }
}

fn nothing_changed() -> Diagnostic {
    Diagnostic::warning("NOTHING_CHANGED", "No card has changed, so there is no PDF.")
        .hint("discard.csv lists any cards to take out.")
}

/// An edition's folder of the outputs.
struct InFolder<'a> {
    sink: &'a dyn Sink,
    /// Empty, or ending in `/`.
    prefix: &'a str,
}

impl Sink for InFolder<'_> {
    fn reuse(&self, path: &str, key: &Hash) -> io::Result<bool> {
        self.sink.reuse(&format!("{}{path}", self.prefix), key)
    }

    fn create(&self, path: &str, key: Option<Hash>) -> io::Result<Box<dyn OutputFile + '_>> {
        self.sink.create(&format!("{}{path}", self.prefix), key)
    }

    fn publish(&self, path: &str) -> io::Result<Option<String>> {
        self.sink.publish(&format!("{}{path}", self.prefix))
    }
}
