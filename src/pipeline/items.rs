//! Takes a deck's sheet through the steps that make items of it, and works out between them what the template decides.

use rayon::prelude::*;

use super::Build;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::data::items::{Deck, FilledKey, FilledKeys, FullPage, Item, Rows};
use crate::data::sheet::Loader;
use crate::design::assets::Assets;
use crate::design::layout::References;
use crate::design::svg_template::SvgTemplate;
use crate::design::template::properties as props;
use crate::export;

pub struct ItemReader<'a> {
    pub build: Build<'a>,
    pub references: &'a References<'a>,
    /// The first edition's, so that an id does not change with the language.
    pub key_references: &'a References<'a>,
    pub svg: Option<&'a SvgTemplate>,
    pub assets: &'a Assets<'a>,
}

impl ItemReader<'_> {
    /// Nothing if there is an error among what was added to `faults`, which are this deck's alone.
    pub fn read(&self, loader: &Loader<'_>, faults: &mut Diagnostics) -> Option<Deck> {
        let template = self.references.template;
        let used_columns = template.used_columns();
        let spec = template.data_spec(&used_columns);
        let rows = Rows::read(spec, loader, self.build.limits, self.build.monitor, faults)?;

        let full_pages = rows.full_pages().into_iter().map(|page| (page.cell.clone(), self.cards_on(page))).collect();
        let variants = rows.expand(&full_pages)?;

        let keys = fill(self.key_references, props::KEY.name, variants.items());
        let described = variants.describe(&keys)?;

        let copies = described.typed_counts(fill(self.references, props::COPIES.name, described.items()));
        let groups = fill(self.references, props::GROUP.name, described.items());
        described.finish(&copies, &groups)
    }

    fn cards_on(&self, page: FullPage<'_>) -> Result<u32, Diagnostic> {
        let template = self.references.template;
        let drawn = self.svg.map(|svg| svg.card_size(page.dataset, self.assets)).transpose()?;
        let size = page.pages.shape().or(template.size).or(drawn).unwrap_or(template.nominal_size());
        export::page_capacity(page.pages, size, &template.export, self.build.options.paper.as_deref())
    }
}

/// What a key of the Root gives for each item.
fn fill(references: &References<'_>, key: &str, items: &[Item]) -> FilledKeys {
    let Some(property) = references.template.front.property(key) else { return FilledKeys::new() };
    let of_item = |item: &Item| {
        references.monitor.proceed()?;
        let filled = references.fill(property, item)?;
        // A count that looks blank may be a hidden 0, which no fallback must replace.
        let is_count = key == props::COPIES.name;
        let cell = filled.cell.or_else(|| is_count.then(|| references.only_cell(property, item))?);
        Ok(FilledKey { text: filled.text, cell, decimals: filled.decimals })
    };
    // Most keys are one cell, which is too little work to share out by the item.
    items.par_iter().with_min_len(512).map(of_item).collect()
}
