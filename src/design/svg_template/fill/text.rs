//! A cell as the text of an SVG's text element, in that element's style and place.

use std::sync::Arc;

use kurbo::{Affine, Rect, Shape as _, Size};

use super::{Card, Cell};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::units::{LONGEST_MM, MM_PER_PT};
use crate::data::pnpink::objects::{self, What};
use crate::data::pnpink::unsupported;
use crate::design::layout::Pass;
use crate::design::layout::collisions::TextLines;
use crate::design::layout::texts::fit_warning;
use crate::design::svg_template::ElementId;
use crate::design::svg_template::holes::{Hole, TextLook};
use crate::design::svg_template::spans::Spans;
use crate::design::svg_template::wrapping::Wrapping;
use crate::design::text::{Align, BlockStyle, Icon, Span, SpanStyle};
use crate::paint::fonts::DEFAULT_FONT;
use crate::paint::scene::{Color, Node, Paint};

/// Stands for the element's own fill where that is no plain colour, so that spans with their own can be told apart.
const OWN_PAINT: Color = Color { r: 1, g: 2, b: 3, a: 254 };

impl Pass<'_> {
    /// Gives the text's box on the page, and the size in points at which it was drawn.
    pub(super) fn svg_text(
        &mut self,
        cell: &Cell,
        hole: &Hole,
        look: &TextLook,
        element: ElementId,
        card: &Card<'_>,
        out: &mut Vec<Node>,
    ) -> Result<(Rect, Option<f64>), Diagnostic> {
        if look.is_unusual {
            return Err(unsupported("Text on a path, downwards or in a pattern", "Make it plain or flowed text."));
        }
        // The text is laid out in millimetres of the face, so that its sizes and warnings are true ones.
        let to_face = card.to_face * hole.to_page;
        let [.., c, d, _, _] = to_face.as_coeffs();
        let mm_per_unit = c.hypot(d);
        let (to_mm, pt_per_unit) = (Affine::scale(mm_per_unit), mm_per_unit / MM_PER_PT);
        let wrapping = Wrapping::of(&card.deck.template, element, card.overrides, look.size)?;
        let base = base_style(look, pt_per_unit);
        if cell.text.is_empty() || !(0.01..=20_000.0).contains(&base.size_pt) {
            return Ok((
                hole.to_page
                    .transform_rect_bbox(wrapping.inside.unwrap_or(Rect::from_origin_size(look.at, Size::ZERO))),
                None,
            ));
        }

        let spans = Spans { base: &base, pt_per_unit, nesting: self.layout.limits().nesting };
        let mut paragraphs = spans.parse(&cell.text, &mut |name, style| self.svg_icon(name, style, cell, card))?;
        self.resolver.count_blocks(paragraphs.len())?;
        for span in paragraphs.iter_mut().flat_map(|paragraph| &mut paragraph.spans) {
            if let (Span::Text(words, _), Some(change_case)) = (span, wrapping.change_case) {
                *words = change_case(words);
            }
        }
        let by_anchor = [Align::Left, Align::Center, Align::Right][(look.anchor * 2.0) as usize];
        let style = BlockStyle {
            align: wrapping.align.filter(|_| wrapping.inside.is_some()).unwrap_or(by_anchor),
            line_height: wrapping.line_height,
            wrap: wrapping.inside.is_some() || wrapping.inline_size.is_some(),
            language: self.language(),
            ..BlockStyle::new(base.clone())
        };
        let mut shaped = self.layout.assets.fonts.shape(paragraphs, style);
        // The drawing's own missing font is reported once, for the drawing.
        let is_own_font = |warning: &Diagnostic| {
            warning.code == Code::FontMissing && warning.message.contains(&crate::base::diagnostic::quoted(&base.font))
        };
        for warning in std::mem::take(&mut shaped.warnings).into_iter().filter(|warning| !is_own_font(warning)) {
            self.report(cell.origin.locate(warning));
        }

        let room = match (wrapping.inside, wrapping.inline_size) {
            (Some(inside), _) => to_mm.transform_rect_bbox(inside).size(),
            (None, width) => Size::new(width.map_or(LONGEST_MM, |width| width * mm_per_unit), LONGEST_MM),
        };
        let fit = shaped.fit(room, base.size_pt);
        fit_warning(fit, base.size_pt, &cell.text)
            .into_iter()
            .for_each(|warning| self.report(cell.origin.locate(warning)));
        let scale = fit.size_pt / base.size_pt;
        let frame = wrapping.inside.map(|inside| to_mm.transform_rect_bbox(inside)).unwrap_or_else(|| {
            let taken = shaped.measure(Some(room.width), fit.size_pt);
            let width = if wrapping.inline_size.is_some() { room.width } else { taken.width };
            let corner =
                to_mm * kurbo::Point::from(look.at) - (width * look.anchor, shaped.first_baseline_mm() * scale);
            Rect::from_origin_size(corner, (width, taken.height))
        });

        let origin = Arc::new(cell.origin.clone());
        let drawn = shaped.draw(frame, fit.size_pt, Some(origin.clone()));
        if !fit.overflows {
            self.lines.push(TextLines {
                source: cell.text.clone(),
                origin,
                lines: drawn.lines,
                transform: to_face * to_mm.inverse(),
            });
        }
        out.push(Node::transformed(to_mm.inverse(), painted(drawn.nodes, look, to_mm, scale)));
        Ok(((hole.to_page * to_mm.inverse()).transform_rect_bbox(frame), Some(fit.size_pt)))
    }

    /// Nothing if `typed` names no object or file.
    fn svg_icon(
        &mut self,
        typed: &str,
        style: &SpanStyle,
        cell: &Cell,
        card: &Card<'_>,
    ) -> Result<Option<Icon>, Diagnostic> {
        let (template, assets) = (&card.deck.template, &self.layout.assets);
        let name = typed.split(['~', '^', '|', '!']).next().unwrap_or(typed);
        let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
        if is_number || !(name.starts_with("@{") || template.by_id(name).is_some() || assets.has(name)) {
            if let Some(near) =
                template.near(name).or_else(|| assets.near(name)).filter(|_| name.len() > 2 && !is_number)
            {
                let warning = Diagnostic::new(
                    Code::MarkupUnresolved,
                    format!("There is no icon :{name}:, so it prints as typed."),
                );
                self.report(cell.origin.locate(warning.hint(format!("Did you mean :{near}:?"))));
            }
            return Ok(None);
        }
        let object = objects::object(typed, 0, self.layout.limits())?;
        let Some(loaded) = self.load(&object.what, &cell.origin, card)?.filter(|_| object.what != What::Default) else {
            return Ok(None);
        };
        // Its placeholder is its own shape at one em high, and it takes the room that it then needs.
        let em = style.size_pt * MM_PER_PT;
        let slot = Rect::new(0.0, 0.0, em * loaded.size.width / loaded.size.height, em);
        let placed = object.fit.place(loaded.size, slot);
        let taken = placed.transform.transform_rect_bbox(placed.rect);
        let frame = Rect::new(taken.x0, taken.y0.min(0.0), taken.x1, taken.y1.max(em));
        let nodes = vec![self.fitted(loaded, &object, &slot.to_path(0.0), &cell.origin)];
        Ok((frame.width() > 0.0).then(|| Icon {
            nodes,
            frame,
            height_em: frame.height() / em,
            shift_em: frame.center().y / em - 0.5,
        }))
    }
}

fn base_style(look: &TextLook, pt_per_unit: f64) -> SpanStyle {
    SpanStyle {
        font: if look.families.is_empty() { DEFAULT_FONT.into() } else { look.families.join(",").into() },
        // To a hundredth, so that 12 pt that went through usvg's single precision is 12 pt again.
        size_pt: (look.size * pt_per_unit * 100.0).round() / 100.0,
        weight: look.weight.into(),
        italic: look.italic,
        width: look.width,
        small_caps: look.small_caps,
        word_spacing_pt: look.word_spacing * pt_per_unit,
        color: match look.fill {
            Some(Paint::Solid(color)) => color,
            Some(Paint::Gradient(_)) => OWN_PAINT,
            None => Color::TRANSPARENT,
        },
        underline: look.underline,
        strike: look.strike,
        letter_spacing_pt: look.letter_spacing * pt_per_unit,
        ..SpanStyle::default()
    }
}

/// The nodes with the element's gradient and stroke, which glyph runs do not have, drawn as paths.
fn painted(nodes: Vec<Node>, look: &TextLook, to_mm: Affine, scale: f64) -> Vec<Node> {
    let in_mm = |paint: &Paint| {
        let mut paint = paint.clone();
        if let Paint::Gradient(gradient) = &mut paint {
            gradient.transform = to_mm * gradient.transform;
        }
        paint
    };
    let (mut fills, mut strokes) = (Vec::new(), Vec::new());
    for mut node in nodes {
        match (&mut node, &look.fill) {
            (Node::Text(run), fill) => {
                if let Some((paint, stroke)) = &look.stroke {
                    let factor = to_mm.as_coeffs()[0] * scale;
                    let dashes = stroke.dash_pattern.iter().map(|dash| dash * factor);
                    let stroke = kurbo::Stroke { width: stroke.width * factor, ..stroke.clone() }
                        .with_dashes(stroke.dash_offset * factor, dashes);
                    strokes.push(Node::stroke(run.path(), in_mm(paint), stroke));
                }
                if let Some(paint) = fill.as_ref().filter(|_| run.color == OWN_PAINT) {
                    fills.push(Node::fill(run.path(), in_mm(paint)));
                    (run.color, run.outline) = (Color::TRANSPARENT, None);
                }
            }
            (Node::Shape(rule), Some(paint)) if rule.paint == Paint::Solid(OWN_PAINT) => rule.paint = in_mm(paint),
            _ => {}
        }
        fills.push(node);
    }
    if look.stroke_beneath { [strokes, fills].concat() } else { [fills, strokes].concat() }
}
