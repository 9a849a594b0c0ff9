//! The first stages: templates, then each deck's items.

use rayon::prelude::*;

use super::{Build, sections};
use crate::assets::{Assets, is_image};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::export;
use crate::items::{self, Dataset, Deck, DeckSpec, Directive, Filled, Formula, Formulas, Item};
use crate::layout::{Layout, Stencils, Tables};
use crate::limits::Limits;
use crate::output::OutputKind;
use crate::project::extension;
use crate::raster::Painter;
use crate::sheet::Loader;
use crate::stencil::Stencil;
use crate::template::element::Property;
use crate::template::{DECK_SUFFIX, Edition, Library, Overrides, Template, properties as props};
use crate::units::valid_dpi;

/// `limits.file_bytes`, for the kinds of file that a render reads. Others, such as a painter's working files, are free.
pub fn allow_project_file(path: &str, size: u64, limits: &Limits) -> Result<(), Diagnostic> {
    let is_read = ["json", "csv", "tsv", "xlsx", "ods", "ttf", "otf", "ttc", "otc"].contains(&&*extension(path));
    if is_read || is_image(path) { limits.allow_file(path, size) } else { Ok(()) }
}

impl<'a> Build<'a> {
    /// Every edition's templates, checked as far as they can be without their sheets.
    pub(super) fn editions(&self) -> Result<Vec<Edition>, Diagnostics> {
        self.project.files().try_for_each(|(path, file)| allow_project_file(path, file.size, self.limits))?;
        let overrides = Overrides { decks: &self.options.decks, constants: &self.options.constants };
        let editions = Library::new(self.project, self.remote, self.limits).editions(overrides)?;
        let mut faults = Diagnostics::default();
        faults.keep(self.options.dpi.map(valid_dpi).transpose());
        faults.keep(self.options.base_url.as_deref().map(export::check_base_url).transpose());
        for Edition { decks, .. } in &editions {
            faults.extend(decks.iter().filter_map(|deck| self.stencil(deck).err()));
            let paints = |deck: &&Template| {
                self.outputs(deck).iter().any(|kind| !matches!(kind, OutputKind::Items | OutputKind::Pdf))
            };
            for deck in decks.iter().filter(paints) {
                let allowed = Painter::new(self.limits).allow(deck.nominal_size().at_dpi(self.dpi(deck)));
                faults.keep(allowed.map_err(|limit| limit.at(&deck.pointer_of("SizeMM"))));
            }
            let printed: Vec<&Template> = decks
                .iter()
                .filter(|deck| deck.svg_file.is_none() && self.outputs(deck).contains(&OutputKind::Pdf))
                .collect();
            let pointers: Vec<_> = printed.iter().map(|deck| |key: &str| deck.pointer_of(key)).collect();
            let empty = printed.iter().zip(&pointers).map(|(deck, pointer_of)| export::Deck {
                name: &deck.name,
                settings: &deck.export,
                pointer_of,
                size: deck.nominal_size(),
                dpi: self.dpi(deck),
                pieces: Vec::new(),
                section: None,
            });
            if !printed.is_empty() {
                faults.extend(export::check_pdf(&empty.collect::<Vec<_>>(), self.options.paper.as_deref()));
            }
        }
        faults.into_result(editions)
    }

    /// As [`Self::editions`], for a run that has nothing to do without a deck.
    pub(super) fn editions_with_decks(&self) -> Result<Vec<Edition>, Diagnostics> {
        let none = || {
            Diagnostic::error("NO_DECK", "The project has no deck.")
                .hint(format!("Add a template named NAME{DECK_SUFFIX}, or NAME.svg beside NAME.csv."))
        };
        Some(self.editions()?).filter(|editions| !editions[0].decks.is_empty()).ok_or_else(|| none().into())
    }

    pub(super) fn outputs<'t>(&'t self, deck: &'t Template) -> &'t [OutputKind] {
        let chosen = Some(&self.options.outputs).filter(|outputs| !outputs.is_empty()).or(deck.outputs.as_ref());
        chosen.map_or(&[OutputKind::Png, OutputKind::Pdf], Vec::as_slice)
    }

    fn stencil(&self, deck: &Template) -> Result<Option<std::sync::Arc<Stencil>>, Diagnostic> {
        deck.svg_file.as_ref().map(|path| Stencil::of(self.project, path, self.limits)).transpose()
    }

    pub(super) fn dpi(&self, deck: &Template) -> f64 {
        self.options.dpi.unwrap_or(deck.dpi)
    }

    /// Each deck of an edition with its items. Nothing if any has an error. All editions take their ids from `first`.
    pub(super) fn read<'t>(
        &self,
        edition: &'t Edition,
        first: &'t Edition,
        loader: &Loader<'_>,
        faults: &mut Diagnostics,
    ) -> Option<(Vec<Layout<'t>>, Vec<Deck>)>
    where
        'a: 't,
    {
        let read = |(template, original): (&'t Template, &'t Template)| {
            let mut faults = Diagnostics::default();
            (self.read_deck(template, original, loader, &mut faults), faults)
        };
        let (decks, found): (Vec<_>, Vec<_>) = edition.decks.par_iter().zip(&first.decks).map(read).unzip();
        faults.extend(found.into_iter().flatten());
        decks.into_iter().collect()
    }

    fn read_deck<'t>(
        &self,
        template: &'t Template,
        original: &'t Template,
        loader: &Loader<'_>,
        faults: &mut Diagnostics,
    ) -> Option<(Layout<'t>, Deck)>
    where
        'a: 't,
    {
        let mut layout = faults.keep(self.layout(template, loader))?;
        faults.extend(layout.assets.fonts.unreadable.iter().cloned());
        let has_own_key = !std::ptr::eq(template, original) && original.front.property(props::KEY.name).is_some();
        let keyed = if has_own_key { Some(faults.keep(self.layout(original, loader))?) } else { None };
        let pageful = |directives: &[Directive], dataset: &Dataset| {
            let mut pages = export::Pages::default();
            directives.iter().try_for_each(|directive| sections::apply(&mut pages, directive))?;
            let drawn = layout.stencils.as_ref().map(|stencils| stencils.size(dataset, &layout.assets)).transpose()?;
            let size = pages.shape().or(template.size).or(drawn).unwrap_or(template.nominal_size());
            pages.capacity(size, &template.export, self.options.paper.as_deref())
        };
        let spec = DeckSpec {
            name: &template.name,
            settings: &template.data,
            pointer_of: &|key| template.pointer_of(key),
            used_columns: &template.used_columns(),
            svg: template.svg_file.is_some().then_some(&pageful),
            formulas: &RootFormulas { layout: &layout, keyed: keyed.as_ref().unwrap_or(&layout) },
        };
        let deck = items::read(spec, loader, self.limits, self.monitor, faults)?;
        layout.item_count = deck.total;
        if let Some(stencils) = &mut layout.stencils {
            stencils.add_plans(&deck, &layout.assets, faults);
            layout.sizes = faults.keep(sections::sizes(&deck))?;
            return (!faults.has_errors()).then_some((layout, deck));
        }
        Some((layout, deck))
    }

    fn layout<'t>(&self, template: &'t Template, loader: &Loader<'_>) -> Result<Layout<'t>, Diagnostics>
    where
        'a: 't,
    {
        let assets = Assets::new(self.project, &template.drive_folders, self.remote, self.limits);
        Ok(Layout {
            template,
            assets: assets.map_err(|fault| fault.at(&template.pointer_of("DriveFolders")))?,
            tables: Tables::load(template, loader)?,
            limits: self.limits,
            monitor: self.monitor,
            dpi: self.dpi(template),
            item_count: 0,
            fit_groups: Default::default(),
            stencils: self.stencil(template)?.map(Stencils::new),
            sizes: Default::default(),
        })
    }
}

struct RootFormulas<'a> {
    layout: &'a Layout<'a>,
    /// The first edition's, so that an id does not change with the language.
    keyed: &'a Layout<'a>,
}

impl RootFormulas<'_> {
    fn find(&self, formula: Formula) -> Option<(&Layout<'_>, &Property)> {
        let (layout, name) = match formula {
            Formula::Key => (self.keyed, props::KEY.name),
            Formula::Copies => (self.layout, props::COPIES.name),
            Formula::Group => (self.layout, props::GROUP.name),
        };
        Some((layout, layout.template.front.property(name)?))
    }
}

impl Formulas for RootFormulas<'_> {
    fn has(&self, formula: Formula) -> bool {
        self.find(formula).is_some()
    }

    fn fill(&self, formula: Formula, item: &Item) -> Result<Option<Filled>, Diagnostic> {
        let filled = self.find(formula).map(|(layout, property)| layout.fill(property, item)).transpose()?;
        Ok(filled.map(|filled| Filled { text: filled.text, cell: filled.cell }))
    }
}
