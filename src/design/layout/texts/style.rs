//! A text's properties, and those of the Root that hold for every text.

use std::sync::Arc;

use crate::base::axes::Axes;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::units::MM_PER_PT;
use crate::design::layout::Pass;
use crate::design::layout::resolver::Use;
use crate::design::layout::scope::Scope;
use crate::design::template::choices::{FontStyle, Mode, TextAlign};
use crate::design::template::fill::Fill;
use crate::design::template::properties::{self as props, Prop};
use crate::design::template::values::{Length, invalid};
use crate::design::text::{Align, BlockStyle, Hyphenation, Language, Quotes, Radius, SpanStyle, Wrap};
use crate::paint::fonts::DEFAULT_FONT;
use crate::paint::scene::Color;

const MOST_COLUMNS: usize = 100;
/// Languages that are written without hyphens, so that nothing is amiss where there are none.
const UNHYPHENATED: [&str; 12] = ["ar", "fa", "he", "ja", "km", "ko", "lo", "my", "th", "ur", "vi", "zh"];

impl Pass<'_> {
    pub(super) fn block_style(&mut self, scope: &Scope<'_>, anchor: Axes<f64>) -> BlockStyle {
        let fill = self.get(scope, props::COLOR).unwrap_or(Fill::Solid(Color::BLACK));
        let base = self.span_style(scope, &fill);
        let em_mm = base.size_pt * MM_PER_PT;
        let arc = self.get(scope, props::ARC).filter(|radius| radius.mm(1.0) != 0.0);
        let align = match self.get(scope, props::TEXT_ALIGN) {
            Some(TextAlign::Left) => Align::Left,
            Some(TextAlign::Center) => Align::Center,
            Some(TextAlign::Right) => Align::Right,
            Some(TextAlign::Justify) => Align::Justify,
            None if anchor.x == 0.0 => Align::Start,
            None if anchor.x == 0.5 => Align::Center,
            None => Align::Right,
        };
        let is_along_bottom = arc.is_some_and(|radius| radius.mm(1.0) < 0.0);
        let usual_valign = if is_along_bottom && anchor.y == 0.0 { 1.0 } else { anchor.y };
        let columns = if arc.is_some() { 1 } else { self.text_columns(scope) };
        let gap = if columns > 1 { self.get(scope, props::SPACING) } else { None };
        BlockStyle {
            align,
            valign: self.get(scope, props::TEXT_VALIGN).map_or(usual_valign, |align| align.share()),
            line_height: self.get(scope, props::LINE_HEIGHT).map(|multiple| multiple.0),
            paragraph_spacing_mm: self.get(scope, props::PARAGRAPH_SPACING).map_or(0.0, |spacing| spacing.0.mm(em_mm)),
            wrap: self.get(scope, props::WRAP).unwrap_or(Wrap::Full),
            min_size_pt: self.get(scope, props::MIN_FONT_SIZE).map_or(base.size_pt / 2.0, |size| size.0),
            min_scale_x: self.get(scope, props::MIN_SCALE_X).map_or(1.0, |share| share.0),
            columns,
            column_gap_mm: gap.map_or(em_mm, |gap| gap.mm(em_mm).max(0.0)),
            arc: arc.map(|radius| match radius {
                Length::Mm(mm) => Radius::Mm(mm),
                Length::Share(share) => Radius::Share(share),
            }),
            features: self.get(scope, props::FEATURES).map(|features| features.0).unwrap_or_default(),
            makes_small_caps: base.small_caps,
            gradient: base.has_gradient.then(|| Arc::new(move |area| fill.paint(area)) as _),
            ..self.in_language(scope, base)
        }
    }

    fn span_style(&mut self, scope: &Scope<'_>, fill: &Fill) -> SpanStyle {
        let size_pt = self.get(scope, props::FONT_SIZE).map_or(12.0, |size| size.0);
        let font_style = self.get(scope, props::STYLE).unwrap_or(FontStyle::Normal);
        let style_weight = if matches!(font_style, FontStyle::Bold | FontStyle::BoldItalic) { 700.0 } else { 400.0 };
        let em_mm = size_pt * MM_PER_PT;
        let outline = self.get(scope, props::OUTLINE).map(|outline| (outline.color, outline.width.mm(em_mm) / em_mm));
        SpanStyle {
            font: self.get(scope, props::FONT).as_deref().unwrap_or(DEFAULT_FONT).into(),
            size_pt,
            weight: self.get(scope, props::FONT_WEIGHT).map_or(style_weight, |weight| weight.0),
            italic: matches!(font_style, FontStyle::Italic | FontStyle::BoldItalic),
            small_caps: self.get(scope, props::SMALL_CAPS).unwrap_or(false),
            color: match fill {
                Fill::Solid(color) => *color,
                // The first of its most opaque colours.
                Fill::Gradient(_, stops) => {
                    stops.iter().rev().map(|stop| stop.1).max_by_key(|color| color.a).unwrap_or(Color::BLACK)
                }
            },
            has_gradient: matches!(fill, Fill::Gradient(..)),
            outline: outline.filter(|(color, reach_em)| color.a > 0 && *reach_em > 0.0),
            letter_spacing_pt: self
                .get(scope, props::LETTER_SPACING)
                .map_or(0.0, |spacing| spacing.mm(em_mm) / MM_PER_PT),
            ..SpanStyle::default()
        }
    }

    /// On a Grid, `Columns` are those of its children.
    fn text_columns(&mut self, scope: &Scope<'_>) -> usize {
        let Some(columns) = self.get(scope, props::COLUMNS) else { return 1 };
        let has_children = scope.layers().any(|layer| !layer.children().is_empty());
        if has_children && self.get(scope, props::MODE) == Some(Mode::Grid) {
            return 1;
        }
        if columns.0 > MOST_COLUMNS {
            let fault = invalid(
                &columns.0.to_string(),
                "a number of columns for a text",
                &format!("Give 1 to {MOST_COLUMNS}."),
            );
            self.report_at(scope, props::COLUMNS.name, fault);
        }
        columns.0.min(MOST_COLUMNS)
    }

    pub(super) fn report_at(&mut self, scope: &Scope<'_>, property: &str, fault: Diagnostic) {
        if let Some((_, origin)) = self.resolver.text(scope, property, Use::Value) {
            self.report(origin.locate(fault));
        }
    }

    /// For a text of an SVG template, of which only the Root has a say.
    pub fn root_text_style(&mut self, base: SpanStyle) -> BlockStyle {
        let root = self.resolver.root_scope();
        self.in_language(&root, base)
    }

    /// The plainest style, with all that follows from the deck's `Language`.
    fn in_language(&mut self, scope: &Scope<'_>, base: SpanStyle) -> BlockStyle {
        let typed = self.layout.template().language.as_deref();
        let mut style =
            BlockStyle { language: typed.and_then(|tag| Language::parse(tag).ok()), ..BlockStyle::new(base) };
        let hyphenating = self.turned_on(scope, props::HYPHENATE);
        let quoting = self.turned_on(scope, props::SMART_QUOTES);
        if hyphenating.is_none() && quoting.is_none() {
            return style;
        }

        let tag = typed.unwrap_or("en").trim().to_lowercase();
        let mut parts = tag.split(['-', '_']);
        let language = parts.next().unwrap_or_default();
        let is_raw = self.get(scope, props::RAW_TEXT) == Some(true);
        if let Some(asking) = quoting.filter(|asking| !(is_raw && asking.is_root())) {
            style.quotes = Some(Quotes::of(language, parts.next().unwrap_or_default()));
            if language.len() > 3 {
                let message =
                    format!("SmartQuotes does not know the language {}, and sets English ones.", quoted(&tag));
                self.report_at(asking, props::SMART_QUOTES.name, unknown_language(message));
            }
        }
        if let Some(asking) = hyphenating {
            style.hyphenation = language.as_bytes().try_into().ok().and_then(Hyphenation::from_iso);
            if style.hyphenation.is_none() && !UNHYPHENATED.contains(&language) {
                let message = format!("Hyphenate has no effect, as it has no rules for the language {}.", quoted(&tag));
                self.report_at(asking, props::HYPHENATE.name, unknown_language(message));
            }
        }
        style
    }

    /// The text's scope or else the Root's, if that turns the property on.
    fn turned_on<'s>(&mut self, scope: &'s Scope<'s>, prop: Prop<bool>) -> Option<&'s Scope<'s>> {
        let asking =
            if self.resolver.text(scope, prop.name, Use::Value).is_some_and(|(own, _)| !own.text.trim().is_empty()) {
                scope
            } else {
                scope.outwards().last()?
            };
        self.get(asking, prop)?.then_some(asking)
    }
}

fn unknown_language(message: String) -> Diagnostic {
    Diagnostic::new(Code::KeyUnused, message).hint("Give the Root's Language as a code, such as de or pt-BR.")
}
