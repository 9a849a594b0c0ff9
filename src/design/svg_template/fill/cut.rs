//! The parts of a drawing as usvg reads them: a card's bounds, its group with holes in it, and objects of the library.

use std::sync::Arc;

use kurbo::{Rect, Shape as _};

use super::plan::{CardPlan, Cut, SvgDeck, size_of};
use crate::base::diagnostic::{Code, Diagnostic, Severity, listing, quoted};
use crate::base::units::{LONGEST_MM, SizeMm};
use crate::data::items::Dataset;
use crate::design::assets::{Art, Assets, Look};
use crate::design::layout::Layout;
use crate::design::svg_template::excerpt::{Excerpt, id_of};
use crate::design::svg_template::holes::{Hole, Part};
use crate::design::svg_template::style::Overrides;
use crate::design::svg_template::{ElementId, SvgTemplate};
use crate::paint::svg::Document;

impl SvgTemplate {
    /// The size of the card that a dataset fills.
    pub fn card_size(&self, dataset: &Dataset, assets: &Assets<'_>) -> Result<SizeMm, Diagnostic> {
        let (name, cell) = dataset.bounds_id().unzip();
        let (_, area) = self.bounds(name.unwrap_or_default(), assets).map_err(|fault| fault.at_cell(&cell))?;
        Ok(size_of(area))
    }

    /// The element with this name, and the box around it on the page.
    pub(super) fn bounds(&self, name: &str, assets: &Assets<'_>) -> Result<(ElementId, Rect), Diagnostic> {
        let unknown = |fault: &str| {
            Diagnostic::new(Code::TemplateUnknown, format!("{} {fault} {}.", self.path, quoted(name))).hint(format!(
                "Column A's header names the object that gives the card's bounds. The ids are {}.",
                listing(&self.ids(0))
            ))
        };
        let element = self.named(name).ok_or_else(|| unknown("has no object"))?;
        let document =
            self.read_excerpt(Excerpt { boxes: &[element], ..Excerpt::of(self, element, &Overrides::new()) }, assets)?;
        let mut area = None;
        holes(&document.with_holes(&[id_of(self, element)])?, &mut |hole| area = Some(hole.outline.bounding_box()));
        let is_card = |area: &Rect| area.size().min_side() >= 1.0 && area.size().max_side() <= LONGEST_MM;
        Ok((element, area.filter(is_card).ok_or_else(|| unknown("gives no usable size for"))?))
    }

    pub(super) fn read_excerpt(&self, excerpt: Excerpt<'_>, assets: &Assets<'_>) -> Result<Document, Diagnostic> {
        let links = |href: &str| assets.svg_link(href, &self.path);
        Document::parse(&self.path, &excerpt.svg(), &assets.fonts, &links, &assets.painter)
    }
}

impl SvgDeck {
    /// The card's group with these styles, and a hole for each filling.
    pub fn cut(&self, plan: &CardPlan, overrides: &Overrides, layout: &Layout<'_>) -> Result<Arc<Cut>, Diagnostic> {
        let cut = || {
            let (template, filled) = (&self.template, || plan.fillings.iter().map(|filling| filling.element));
            let texts: Vec<_> = filled().filter(|&element| template[element].is_text()).collect();
            let covered = plan.fillings.iter().filter(|filling| !filling.keeps_visible).map(|filling| filling.element);
            let boxes: Vec<_> = covered.filter(|element| !texts.contains(element)).collect();
            let whole = Excerpt::of(template, template.card_around(plan.bounds), overrides);
            let document = template.read_excerpt(Excerpt { texts: &texts, boxes: &boxes, ..whole }, &layout.assets)?;
            let ids: Vec<String> = filled().map(|element| id_of(template, element)).collect();
            let (parts, mut warnings) = (document.with_holes(&ids)?, document.warnings);
            if !overrides.iter().any(|(_, property, _)| *property == "display") {
                let mut is_there = vec![false; ids.len()];
                holes(&parts, &mut |hole| is_there[hole.index] = true);
                for (element, _) in filled().zip(is_there).filter(|(_, is_there)| !is_there) {
                    let message = format!(
                        "{} is hidden or has no size, so its column is not drawn.",
                        quoted(&id_of(template, element))
                    );
                    warnings.push(
                        Diagnostic::new(Code::TargetUnknown, message)
                            .with_severity(Severity::Warning)
                            .hint("Show it in the drawing.")
                            .at(&self.pointer(element)),
                    );
                }
            }
            Ok(Arc::new(Cut { parts, warnings, bytes: document.text_bytes }))
        };
        self.cuts.try_get_with((plan.key, overrides.clone()), cut).map_err(Arc::unwrap_or_clone)
    }

    /// An element of the drawing as art. Nothing if it draws nothing.
    pub fn object(&self, element: ElementId, layout: &Layout<'_>) -> Result<Option<Art>, Diagnostic> {
        let read = || {
            let document =
                self.template.read_excerpt(Excerpt::of(&self.template, element, &Overrides::new()), &layout.assets)?;
            match document.object(&id_of(&self.template, element)) {
                Ok((drawing, frame)) => {
                    Ok(Some(Art { look: Look::Drawing(drawing), frame, warnings: document.warnings }))
                }
                Err(absent) if !absent.is_error() => Ok(None),
                Err(fault) => Err(fault),
            }
        };
        self.objects.try_get_with(element, read).map_err(Arc::unwrap_or_clone)
    }
}

fn holes(parts: &[Part], see: &mut impl FnMut(&Hole)) {
    for part in parts {
        match part {
            Part::Fixed(_) => {}
            Part::Around(_, inner) | Part::Through(_, inner) => holes(inner, see),
            Part::Hole(hole) => see(hole),
        }
    }
}
