//! The Text and Textlist elements. A text is shaped once, when it is bound. It is measured as often as the flow asks,
//! and shrunk to its box when it is painted.

mod clearance;
mod style;

use std::sync::Arc;

use kurbo::{Rect, Size};

use self::clearance::Spot;
pub use self::clearance::Survey;
use super::Pass;
use super::block::BlockContent;
use super::collisions::TextLines;
use super::icons::FaceIcons;
use super::paint::Setting;
use super::resolver::Use;
use super::scope::{Filled, Scope};
use crate::base::axes::{Axes, Axis};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::design::template::choices::Kind;
use crate::design::template::properties as props;
use crate::design::text::{self, Align, Fit, Formatted, Shaped, markup};
use crate::paint::scene::{Node, Origin};

/// Print is hard to read below this.
const SMALLEST_PT: f64 = 5.0;
const AMONG_SHAPES_HINT: &str =
    "Shorten it, or leave it more room: an element with KeepClear or Clip takes some of its box.";

pub struct TextContent {
    shaped: Shaped,
    source: String,
    origin: Arc<Origin>,
    fit_group: Option<String>,
    /// The size that its group allows.
    group_pt: f64,
    /// The share of its full size that its column allows.
    pub scale: f64,
    /// The height that the shapes around it add to its own, for each point of its size.
    extra_mm_per_pt: f64,
    /// Where a survey found it.
    spot: Option<Box<Spot>>,
}

impl TextContent {
    pub fn measure(&mut self, width_mm: f64) -> Size {
        let size_pt = self.most_pt();
        let own = self.shaped.measure_squeezed(Some(width_mm), size_pt, self.scale_x());
        Size::new(own.width, own.height + self.extra_mm_per_pt * size_pt)
    }

    pub fn full_pt(&self) -> f64 {
        self.shaped.size_pt()
    }

    pub fn is_blank(&self) -> bool {
        self.source.trim().is_empty()
    }

    /// Whether it is aligned to the right, or to the bottom.
    pub fn lies_at_end(&self, axis: Axis) -> bool {
        let style = self.shaped.style();
        match axis {
            Axis::X => style.align == Align::Right,
            Axis::Y => style.valign == 1.0,
        }
    }

    /// In a column that is too full, it is squeezed as it shrinks.
    fn scale_x(&self) -> f64 {
        if self.scale < 1.0 { self.shaped.style().min_scale_x } else { 1.0 }
    }

    fn most_pt(&self) -> f64 {
        self.shaped.scaled_pt(self.scale).min(self.group_pt)
    }
}

impl Pass<'_> {
    /// `anchor` is where the element is pinned, which is where its text lies unless it says otherwise.
    pub(super) fn text_content(&mut self, scope: &Scope<'_>, kind: Kind, anchor: Option<Axes<f64>>) -> BlockContent {
        let source = if kind == Kind::Textlist { self.textlist(scope) } else { self.markup_source(scope) };
        let style = self.block_style(scope, anchor.unwrap_or_default());
        let blank = || (Filled::default(), Origin { pointer: scope.element.pointer.clone(), cell: None });
        let (source, origin) = source.unwrap_or_else(blank);

        // From the source to paragraphs.
        let formatted = Formatted {
            text: &source.text,
            formatting: self.layout.template().drawn(&source.formatting),
            base: &style.base,
        };
        let paragraphs = if self.get(scope, props::RAW_TEXT) == Some(true) {
            text::plain(&source.text, &style.base)
        } else {
            let nesting = self.layout.limits().nesting;
            let mut icons = FaceIcons { pass: self, scope, origin: &origin };
            let (paragraphs, faults) = markup::parse(formatted, &mut icons, nesting);
            for fault in faults {
                self.report(origin.locate(fault));
            }
            paragraphs
        };
        // A paragraph costs as much as an element does.
        if let Err(limit) = self.resolver.count_blocks(paragraphs.len().saturating_sub(1)) {
            self.report(origin.locate(limit));
            return BlockContent::Nothing;
        }

        // A missing family is blamed on `Font` if that names it, and otherwise on the text's markup.
        let fonts = &self.layout.assets.fonts;
        let mut shaped = fonts.shape(paragraphs, style);
        for missing in std::mem::take(&mut shaped.missing) {
            let warning = missing.warning(fonts);
            match self.resolver.text(scope, props::FONT.name, Use::Value) {
                Some((font, font_origin)) if missing.is_family(font.text.trim()) => {
                    self.report(font_origin.locate(warning))
                }
                _ => self.report(origin.locate(warning)),
            }
        }

        if let Some(feature) = shaped.lacking_feature() {
            let warning =
                Diagnostic::new(Code::KeyUnused, format!("The feature {feature} has no effect, as the font lacks it."));
            self.report_at(scope, props::FEATURES.name, warning.hint("Remove it, or choose a Font that has it."));
        }

        // A text of a group is no larger than the size that the group shares.
        let fit_group = self.get(scope, props::FIT_GROUP);
        let shared = fit_group.as_ref().and_then(|group| self.fit_sizes.get(group));
        let group_pt = shared.map_or(shaped.size_pt(), |shared| shared.min(shaped.size_pt()));
        let origin = Arc::new(origin);
        BlockContent::Text(Box::new(TextContent {
            shaped,
            source: source.text,
            origin,
            fit_group,
            group_pt,
            scale: 1.0,
            extra_mm_per_pt: 0.0,
            spot: None,
        }))
    }

    fn markup_source(&mut self, scope: &Scope<'_>) -> Option<(Filled, Origin)> {
        let (filled, origin) = self.resolver.text(scope, props::SOURCE.name, Use::Markup)?;
        if let Err(limit) = self.count_text(filled.text.len()) {
            self.report(origin.locate(limit));
            return None;
        }
        Some((filled, origin))
    }

    /// The entries of a Textlist, joined into one markup text.
    fn textlist(&mut self, scope: &Scope<'_>) -> Option<(Filled, Origin)> {
        let (property, _) = scope.find(props::SOURCE.name)?;
        let pointer = property.pointer.clone();
        let entries = self.list_entries(scope);
        let cell = entries.first().and_then(|entry| entry.value.cell.clone());
        let per_line = self.get(scope, props::MAX_PER_LINE).map_or(1, |count| count.0);
        let spacer = self.resolver.text(scope, props::SPACER.name, Use::Value);
        let spacer = spacer.as_ref().map_or(" ", |(spacer, _)| &spacer.text);

        let mut source = Filled::default();
        let values = entries.into_iter().map(|entry| entry.value).filter(|value| !value.text.is_empty());
        for (index, value) in values.enumerate() {
            let before = match index {
                0 => "",
                _ if index % per_line == 0 => "\n",
                _ => spacer,
            };
            let entry = self.resolver.as_cell(value, Use::Markup);
            if let Err(limit) = self.count_text(before.len() + entry.text.len()) {
                self.report(limit.at(&pointer));
                return None;
            }
            source.text.push_str(before);
            source.push(&entry);
        }
        Some((source, Origin { pointer, cell }))
    }

    /// Gives the size in points at which the text was drawn.
    pub(super) fn paint_text(
        &mut self,
        text: &mut TextContent,
        area: Rect,
        setting: Setting,
        out: &mut Vec<Node>,
    ) -> f64 {
        if text.is_blank() {
            return text.most_pt();
        }
        let fit = text.shaped.fit(area.size(), text.most_pt());

        // A list that is too long scales all that is in it.
        let scale = setting.transform.determinant().abs().sqrt();
        let shown = Fit { size_pt: (fit.size_pt * scale * 100.0).round() / 100.0, ..fit };
        // Of the texts of a group, only one that fits at no larger size is what makes them all small.
        let is_cause = text.fit_group.is_none() || text.shaped.fit(area.size(), f64::MAX).size_pt <= fit.size_pt;
        let may_warn = fit.overflows || (setting.on_face && is_cause);
        if may_warn && let Some(warning) = fit_warning(shown, text.shaped.size_pt(), &text.source) {
            let warning = if text.shaped.contours.is_empty() { warning } else { warning.hint(AMONG_SHAPES_HINT) };
            self.report(text.origin.locate(warning));
        }
        if let Some(group) = text.fit_group.take() {
            self.fitted.push((group, fit.size_pt));
        }

        let drawn = text.shaped.draw(area, fit.size_pt, Some(text.origin.clone()));
        // A faint text is a watermark, which is meant to lie beneath others.
        let is_solid = setting.opacity * f64::from(text.shaped.color().a) >= 128.0;
        if setting.on_face && !fit.overflows && is_solid {
            let source = std::mem::take(&mut text.source);
            let origin = text.origin.clone();
            self.note_lines(TextLines {
                source,
                origin,
                lines: drawn.lines,
                icons: drawn.icons,
                transform: setting.transform,
            });
        }
        out.extend(drawn.nodes);
        fit.size_pt
    }
}

/// The warning for a text that does not fit, or that fits only by shrinking from `full_pt` to a size too small to read.
pub fn fit_warning(fit: Fit, full_pt: f64, source: &str) -> Option<Diagnostic> {
    let Fit { size_pt, overflows } = fit;
    if overflows {
        let message = format!("{} does not fit its box, even at {size_pt} pt.", quoted(source));
        let hint = "Shorten it, enlarge the box, or lower MinFontSize.";
        Some(Diagnostic::new(Code::TextOverflow, message).hint(hint))
    } else if size_pt < SMALLEST_PT && size_pt < full_pt {
        let message = format!("{} shrank to {size_pt} pt, which is hard to read.", quoted(source));
        Some(Diagnostic::new(Code::TextTooSmall, message).hint("Shorten it, or enlarge the box."))
    } else {
        None
    }
}
