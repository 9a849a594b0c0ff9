//! The parts of a drawing as usvg reads them: a card's bounds, its group with holes in it, and objects of the library.

use kurbo::{Rect, Shape as _};

use super::excerpt::{Excerpt, element_of, id_of};
use super::holes::{Hole, Part};
use super::plan::{CardPlan, size_of};
use super::style::Overrides;
use super::{ElementId, ROOT, SvgTemplate};
use crate::base::diagnostic::{Code, Diagnostic, Pointer, Severity, listing, quoted};
use crate::base::units::{LONGEST_MM, SizeMm};
use crate::data::items::Dataset;
use crate::design::assets::{Art, Assets};
use crate::paint::scene::Color;
use crate::paint::svg::{Colors, Document, Source, Unsupported, Usage, strokes};

/// A card's group with a hole for each filling.
pub struct Cut {
    pub parts: Vec<Part>,
    pub warnings: Vec<Diagnostic>,
    pub has_fixed_strokes: bool,
    /// Of the text that it was made from.
    pub bytes: usize,
}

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
                listing(&self.ids(ROOT))
            ))
        };
        let element = self.named(name).ok_or_else(|| unknown("has no object"))?;
        let document =
            self.read_excerpt(Excerpt { boxes: &[element], ..Excerpt::of(self, element, &Overrides::new()) }, assets)?;
        let mut area = None;
        visit_holes(&document.with_holes(&[id_of(self, element)])?, &mut |hole| {
            area = Some(hole.outline.bounding_box())
        });
        let is_card = |area: &Rect| area.size().min_side() >= 1.0 && area.size().max_side() <= LONGEST_MM;
        Ok((element, area.filter(is_card).ok_or_else(|| unknown("gives no usable size for"))?))
    }

    /// The card's group with these styles.
    pub(super) fn cut(&self, plan: &CardPlan, overrides: &Overrides, assets: &Assets<'_>) -> Result<Cut, Diagnostic> {
        // Of what cells replace, usvg need only find a text's style and a placeholder's box.
        let mut texts = Vec::new();
        let mut boxes = Vec::new();
        for filling in &plan.fillings {
            if self[filling.element].is_text() {
                texts.push(filling.element);
            } else if !filling.keeps_visible {
                boxes.push(filling.element);
            }
        }
        let whole = Excerpt::of(self, self.card_around(plan.bounds), overrides);
        let document = self.read_excerpt(Excerpt { texts: &texts, boxes: &boxes, ..whole }, assets)?;
        let ids: Vec<String> = plan.fillings.iter().map(|filling| id_of(self, filling.element)).collect();
        let parts = document.with_holes(&ids)?;

        // Where cells set `display`, an element may be absent on purpose.
        let mut warnings = document.warnings;
        if !overrides.iter().any(|set| set.property == "display") {
            let mut has_hole = vec![false; ids.len()];
            visit_holes(&parts, &mut |hole| has_hole[hole.index] = true);
            for (filling, has_hole) in plan.fillings.iter().zip(has_hole) {
                if !has_hole {
                    warnings.push(self.not_drawn(filling.element));
                }
            }
        }
        let unfilled = plan.fillings.iter().filter(|filling| filling.columns.is_empty());
        warnings.extend(unfilled.filter_map(|filling| self.lost_styles(filling.element)));
        Ok(Cut { has_fixed_strokes: has_fixed_strokes(&parts), parts, warnings, bytes: document.text_bytes })
    }

    /// Flowed text that no column names is all drawn as its first letter is.
    fn lost_styles(&self, text: ElementId) -> Option<Diagnostic> {
        const LOOK: [&str; 5] = ["fill", "font-family", "font-size", "font-style", "font-weight"];
        let look = |span| LOOK.map(|name| self.outwards(span).find_map(|outer| self[outer].property(name)));
        let is_hidden = self.outwards(text).any(|outer| self[outer].property("display") == Some("none"));
        let mut spans = (text..self[text].end).filter(|&span| !self[span].own_text().trim().is_empty());
        let first = look(spans.next().filter(|_| !is_hidden)?);
        spans.any(|span| look(span) != first).then(|| {
            self.unsupported(Unsupported {
                what: "flowed text in several styles".to_owned(),
                hint: "In Inkscape, use Text > Convert to Text.",
                tag: self[text].tag.clone(),
                id: Some(id_of(self, text)),
                line: None,
            })
        })
    }

    /// The warning for a part of an excerpt, with the place that the part has in the drawing.
    fn unsupported(&self, part: Unsupported) -> Diagnostic {
        let Some(element) = part.id.as_deref().and_then(|id| element_of(self, id)) else {
            return Unsupported { line: None, ..part }.warning(&self.path).in_file(&self.path);
        };
        let id = self[element].id().map(str::to_owned);
        let line = self[element].line;
        let warning = Unsupported { id, line: Some(line), ..part }.warning(&self.path);
        match self[element].id() {
            Some(_) => warning.at(&self.pointer(element)),
            None => warning.in_file(&self.path).at_line(line as usize, 1),
        }
    }

    fn not_drawn(&self, element: ElementId) -> Diagnostic {
        let message =
            format!("{} is hidden or has no size, so its column is not drawn.", quoted(&id_of(self, element)));
        Diagnostic::new(Code::TargetUnknown, message)
            .with_severity(Severity::Warning)
            .hint("Show it in the drawing.")
            .at(&self.pointer(element))
    }

    /// An element of the drawing as art. Nothing if it draws nothing.
    pub(super) fn object(
        &self,
        element: ElementId,
        current: Option<Color>,
        assets: &Assets<'_>,
    ) -> Result<Option<Art>, Diagnostic> {
        let document =
            self.read_excerpt(Excerpt { current, ..Excerpt::of(self, element, &Overrides::new()) }, assets)?;
        match document.object(&id_of(self, element)) {
            Ok((drawing, frame)) => Ok(Some(Art::of_drawing(drawing, frame, &document, document.warnings.clone()))),
            Err(absent) if !absent.is_error() => Ok(None),
            Err(fault) => Err(fault),
        }
    }

    pub(super) fn pointer(&self, element: ElementId) -> Pointer {
        Pointer { file: self.path.as_str().into(), path: format!("#{}", id_of(self, element)).into() }
    }

    pub(super) fn read_excerpt(&self, excerpt: Excerpt<'_>, assets: &Assets<'_>) -> Result<Document, Diagnostic> {
        let links = |href: &str| assets.svg_link(href, &self.path);
        let ids = |elements: &[ElementId]| elements.iter().map(|&element| id_of(self, element)).collect::<Vec<_>>();
        let source = Source {
            name: &self.path,
            text: &excerpt.svg(),
            colors: Colors { current: excerpt.current, ..Colors::default() },
            usage: Usage { texts: &ids(excerpt.texts), boxes: &ids(excerpt.boxes), ..Usage::default() },
        };
        let mut document = Document::parse(source, &assets.fonts, &links, &assets.painter)?;
        document.warnings.extend(document.unsupported.drain(..).map(|part| self.unsupported(part)));
        Ok(document)
    }
}

fn has_fixed_strokes(parts: &[Part]) -> bool {
    parts.iter().any(|part| match part {
        Part::Fixed(node) => strokes::has_fixed(std::slice::from_ref(node)),
        Part::Around(_, inner) | Part::Through(_, inner) => has_fixed_strokes(inner),
        Part::Hole(hole) => strokes::has_fixed(&hole.original),
    })
}

fn visit_holes(parts: &[Part], see: &mut impl FnMut(&Hole)) {
    for part in parts {
        match part {
            Part::Fixed(_) => {}
            Part::Around(_, inner) | Part::Through(_, inner) => visit_holes(inner, see),
            Part::Hole(hole) => see(hole),
        }
    }
}
