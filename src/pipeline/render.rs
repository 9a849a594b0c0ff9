//! A whole render: every edition is read, laid out and checked, and only then is anything written.

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::laid_out::{LaidOutEdition, LayoutRun, Purpose};
use super::outputs::Outputs;
use super::pngs::PngCounts;
use super::prepare::{Inputs, PreparedEdition};
use super::reprint::{Coverage, PieceName, PrintedDeck, Reprint};
use super::writer::Writer;
use super::{Build, Options, Sources};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::base::limits::within;
use crate::base::output::Sink;

/// What earlier renders of a stored project or a local folder left for this one.
#[derive(Clone, Debug, Default)]
pub struct Past {
    /// The last [`Outcome::uids`]: empty before the first render, and `None` for a one-off render, which has no past.
    pub uids: Option<Bytes>,
    /// The [`Outcome::pieces`] of the render that `changed_since` names.
    pub printed: Option<Bytes>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Stats {
    pub items: u64,
    /// Physical pieces.
    pub copies: u64,
    /// PNG faces that were painted.
    pub rendered: u64,
    /// PNG faces that were taken from an earlier render.
    pub reused: u64,
}

/// A render that succeeded.
#[derive(Debug)]
pub struct Outcome {
    pub stats: Stats,
    pub warnings: Diagnostics,
    /// The text of `ids.json`, when the render had a past. Keep it only after a full render.
    pub uids: Option<Bytes>,
    /// What the owner of this render has, for a later `changed_since`. A snapshot keeps this.
    pub pieces: Bytes,
    /// It was a reprint, and found nothing to print and nothing to take out.
    pub is_idle_reprint: bool,
    /// What `items::Catalog::from_bytes` reads, to answer questions about the items.
    pub catalog: Bytes,
    /// As [`Build::sources`] gives it.
    pub sources: Sources,
}

impl Build<'_> {
    /// Writes every output to `sink`. On failure the diagnostics include the warnings.
    pub fn render(&self, past: &Past, sink: &dyn Sink) -> Result<Outcome, Diagnostics> {
        let build = *self;
        let inputs = Inputs::with_decks(build)?;
        let printed = past.printed.as_deref().map(PrintedDeck::from_bytes).transpose()?;
        let mut faults = Diagnostics::default();

        // Find every fault.
        let purpose = if printed.is_some() { Purpose::Reprint } else { Purpose::Outputs };
        let LaidOutRun { editions, uids, left_out } =
            inputs.lay_out_editions(purpose, past.uids.clone(), &mut faults)?;
        let items = editions.iter().flat_map(LaidOutEdition::items).count() as u64;
        let copies = editions.iter().flat_map(LaidOutEdition::items).map(|item| u64::from(item.copies)).sum();
        faults.keep(within(copies, "copies", build.limits.copies, "copies"));
        let reprint_of = |edition| Some(Reprint::new(printed.as_ref()?, edition, &build.options.decks));
        let reprints: Vec<Option<Reprint>> = editions.iter().map(reprint_of).collect();
        let mut outputs = Vec::new();
        for (edition, reprint) in editions.iter().zip(&reprints) {
            let of_edition = Outputs::new(build, edition, reprint.as_ref().map(|reprint| reprint.lacking.as_slice()));
            faults.extend(of_edition.check());
            outputs.push(of_edition);
        }
        build.verdict(&mut faults)?;

        // Write each edition into a folder of its own.
        build.monitor.set_progress(0, items);
        let mut writer = Writer::new(sink, items);
        for (outputs, reprint) in outputs.iter().zip(&reprints) {
            let written = writer.edition(outputs, reprint.as_ref(), &mut faults);
            faults.keep(written);
            build.verdict(&mut faults)?;
        }
        build.monitor.set_progress(items, items);

        // This comes after the verdict, so that `strict` lets it pass.
        if reprints.iter().flatten().any(Reprint::is_empty) {
            faults.push(nothing_changed());
        }
        let is_idle = |reprint: &Reprint| reprint.is_empty() && !reprint.has_discards;
        let pieces = editions.iter().flat_map(LaidOutEdition::pieces).collect();
        let PngCounts { rendered, reused, .. } = writer.counts;
        Ok(Outcome {
            stats: Stats { items, copies, rendered: rendered.into_inner(), reused: reused.into_inner() },
            warnings: faults,
            uids,
            pieces: PrintedDeck { pieces, coverage: coverage(build.options, left_out) }.to_bytes(),
            is_idle_reprint: printed.is_some() && reprints.iter().flatten().all(is_idle),
            catalog: writer.catalog.unwrap_or_default(),
            sources: inputs.sources(),
        })
    }
}

struct LaidOutRun<'a> {
    /// Those that could be laid out.
    editions: Vec<LaidOutEdition<'a>>,
    /// The next `ids.json`.
    uids: Option<Bytes>,
    /// The cards that the run's filter does not keep.
    left_out: Vec<PieceName>,
}

impl Inputs<'_> {
    /// `uids` goes from one edition to the next, so that they all share their uids.
    fn lay_out_editions(
        &self,
        purpose: Purpose,
        mut uids: Option<Bytes>,
        faults: &mut Diagnostics,
    ) -> Result<LaidOutRun<'_>, Diagnostic> {
        let layout = LayoutRun::new(self.build, purpose);
        let mut editions = Vec::new();
        let mut left_out = Vec::new();
        let mut items_read = 0;
        for edition in self.wanted() {
            let Some(prepared) = self.prepare(edition, uids.as_deref(), faults) else { continue };
            uids.clone_from(&prepared.uids);
            // Each edition counts, and laying one out is the slow part.
            items_read += prepared.decks.iter().map(|deck| deck.data.items.len() as u64).sum::<u64>();
            within(items_read, "items", self.build.limits.items, "items")?;
            left_out.extend(filtered_out(&prepared, self.build.options));
            editions.extend(layout.edition(prepared, faults));
        }
        Ok(LaidOutRun { editions, uids, left_out })
    }
}

fn filtered_out(edition: &PreparedEdition<'_>, options: &Options) -> Vec<PieceName> {
    let mut names = Vec::new();
    // A faulty filter is reported by the layout.
    for (deck, matches) in edition.decks.iter().zip(edition.matches(&options.filter).unwrap_or_default()) {
        let items = deck.data.items.iter().zip(matches).filter(|(_, is_kept)| !is_kept);
        names.extend(items.map(|(item, _)| PieceName::new(edition.name, &deck.data.name, item)));
    }
    names
}

fn coverage(options: &Options, left_out: Vec<PieceName>) -> Coverage {
    if !options.filter.is_empty() {
        return Coverage::Cards { left_out };
    }
    match (&options.edition, &options.decks[..]) {
        (None, []) => Coverage::Game,
        (None, _) => Coverage::Decks,
        (Some(_), []) => Coverage::Edition,
        (Some(_), _) => Coverage::DecksOfEdition,
    }
}

fn nothing_changed() -> Diagnostic {
    Diagnostic::new(Code::NothingChanged, "No card has changed, so there is no new PDF.")
        .hint("discard.csv lists any cards to take out.")
}
