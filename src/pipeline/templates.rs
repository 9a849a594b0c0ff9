//! The first stage: every edition's templates, checked as far as they can be without their sheets.

use std::sync::Arc;

use super::{Build, Options};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::base::limits::Limits;
use crate::base::output::OutputKind;
use crate::base::project::{ImageKind, extension};
use crate::base::units::valid_dpi;
use crate::design::svg_template::SvgTemplate;
use crate::design::template::{DECK_SUFFIX, Edition, Library, Overrides, Template};
use crate::export;
use crate::paint::fonts::is_font;

/// What is known of a project whose templates are sound.
#[derive(Debug)]
pub struct Templates {
    pub decks: Vec<String>,
    /// The names of the `Variants`.
    pub editions: Vec<String>,
    /// The smallest `PollSeconds` of any deck.
    pub poll_seconds: Option<u64>,
}

/// `limits.file_bytes`, for the kinds of file that a render reads. Others, such as a painter's working files, are free.
/// So is a TIFF until a card shows it, as it is often the master of a smaller picture.
pub fn allow_project_file(path: &str, size: u64, limits: &Limits) -> Result<(), Diagnostic> {
    let is_read = ["json", "csv", "tsv", "xlsx", "ods"].contains(&&*extension(path)) || is_font(path);
    if is_read || ImageKind::of(path) == Some(ImageKind::Common) { limits.allow_file(path, size) } else { Ok(()) }
}

impl Build<'_> {
    /// Checks the templates alone, reading no sheet. A project with no deck passes, with no `decks`.
    pub fn templates(&self) -> Result<Templates, Diagnostics> {
        let editions = self.editions()?;
        let decks = editions[0].decks.iter().map(|deck| deck.name.clone()).collect();
        let names = editions.iter().filter_map(|edition| edition.name.clone()).collect();
        Ok(Templates { decks, editions: names, poll_seconds: poll_seconds(&editions) })
    }

    /// There is always one: a project with no variants has an edition with no name.
    pub(super) fn editions(&self) -> Result<Vec<Edition>, Diagnostics> {
        for (path, file) in self.project.files() {
            allow_project_file(path, file.size, self.limits)?;
        }
        let editions = self.read_editions()?;
        let mut faults = Diagnostics::default();
        faults.keep(self.options.dpi.map(valid_dpi).transpose());
        faults.keep(self.options.base_url.as_deref().map(export::check_base_url).transpose());
        for Edition { decks, .. } in &editions {
            faults.extend(decks.iter().filter_map(|deck| self.svg_template(deck).err()));
            faults.extend(decks.iter().filter_map(|deck| self.allow_pixels(deck).err()));
            faults.extend(self.check_pdf_keys(decks));
        }
        faults.into_result(editions)
    }

    /// One of them is the edition that the run names, if it names any.
    fn read_editions(&self) -> Result<Vec<Edition>, Diagnostics> {
        let Options { decks, constants, edition, .. } = self.options;
        let library = Library::new(self.project, self.remote, self.limits);
        let has_wanted = |all: &[Edition]| all.iter().any(|one| self.options.wants_edition(one.name.as_deref()));
        let of_decks = library.editions_with_shown(Overrides { decks, constants })?;
        if has_wanted(&of_decks) {
            return Ok(of_decks);
        }
        // A deck is part of an edition that only another deck names.
        let mut of_game = library.editions(Overrides { decks: &[], constants })?;
        if !has_wanted(&of_game) {
            let typed = edition.as_deref().unwrap_or_default();
            let fault = Diagnostic::new(Code::OptionInvalid, format!("The project has no edition {}.", quoted(typed)));
            return Err(fault.suggest(typed, of_game.iter().filter_map(|one| one.name.as_ref())).into());
        }
        let is_made = |deck: &Template| of_decks[0].decks.iter().any(|wanted| wanted.name == deck.name);
        for edition in &mut of_game {
            edition.only_shown = edition.decks.extract_if(.., |deck| !is_made(deck)).collect();
        }
        Ok(of_game)
    }

    /// As [`Self::editions`], for a run that has nothing to do without a deck.
    pub(super) fn editions_with_decks(&self) -> Result<Vec<Edition>, Diagnostics> {
        let editions = self.editions()?;
        if editions[0].decks.is_empty() {
            let hint = format!("Add a template named NAME{DECK_SUFFIX}, or NAME.svg beside NAME.csv.");
            return Err(Diagnostic::new(Code::NoDeck, "The project has no deck.").hint(hint).into());
        }
        Ok(editions)
    }

    /// What is to be made of a deck: the run's choice, else the template's, else PNGs and a PDF.
    pub(super) fn outputs<'t>(&'t self, deck: &'t Template) -> &'t [OutputKind] {
        let chosen = Some(&self.options.outputs).filter(|outputs| !outputs.is_empty()).or(deck.outputs.as_ref());
        chosen.map_or(&[OutputKind::Png, OutputKind::Pdf], Vec::as_slice)
    }

    pub(super) fn dpi(&self, deck: &Template) -> f64 {
        self.options.dpi.unwrap_or(deck.dpi)
    }

    pub(super) fn svg_template(&self, deck: &Template) -> Result<Option<Arc<SvgTemplate>>, Diagnostic> {
        let load = |path| SvgTemplate::load(self.project, path, self.limits, self.caches);
        deck.svg_file.as_deref().map(load).transpose()
    }

    /// Refuses a deck whose faces would be too large to paint, if any output paints them.
    fn allow_pixels(&self, deck: &Template) -> Result<(), Diagnostic> {
        if self.outputs(deck).iter().all(|kind| matches!(kind, OutputKind::Items | OutputKind::Pdf)) {
            return Ok(());
        }
        let size = deck.nominal_size().at_dpi(self.dpi(deck));
        self.painter().allow(size).map_err(|limit| limit.at(&deck.pointer_of("SizeMM")))
    }

    /// The size of an SVG template's cards depends on its sheet, so those decks are checked later.
    fn check_pdf_keys(&self, decks: &[Template]) -> Diagnostics {
        let is_printed = |deck: &&Template| deck.svg_file.is_none() && self.outputs(deck).contains(&OutputKind::Pdf);
        let printed = decks.iter().filter(is_printed).map(|deck| export::Deck {
            name: &deck.name,
            settings: &deck.export,
            places: &deck.places,
            size: deck.nominal_size(),
            bleed_mm: deck.bleed_mm,
            dpi: self.dpi(deck),
            pieces: Vec::new(),
            section: None,
        });
        let printed: Vec<_> = printed.collect();
        if printed.is_empty() {
            return Diagnostics::default();
        }
        export::check_pdf(&printed, self.options.paper.as_deref())
    }
}

/// The smallest `PollSeconds` of any deck.
pub(super) fn poll_seconds(editions: &[Edition]) -> Option<u64> {
    editions.iter().flat_map(Edition::templates).filter_map(|deck| deck.poll_seconds).min()
}
