//! A cell as the text of an SVG's text element, in that element's style and place.

use std::sync::Arc;

use kurbo::{Affine, Rect, Shape as _, Size, Stroke};

use super::length::Stretched;
use super::{Cell, Filler, Placed};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::units::{LONGEST_MM, MM_PER_PT};
use crate::data::pnpink::objects;
use crate::data::pnpink::unsupported;
use crate::data::sheet::Flaw;
use crate::design::layout::{TextLines, fit_warning};
use crate::design::svg_template::ElementId;
use crate::design::svg_template::holes::{Hole, TextLook};
use crate::design::svg_template::spans::Spans;
use crate::design::svg_template::wrapping::Wrapping;
use crate::design::text::{Align, BlockStyle, Formatted, Icon, Shaped, Span, SpanStyle, Wrap};
use crate::paint::fonts::DEFAULT_FONT;
use crate::paint::scene::{Color, Node, Paint};
use crate::paint::svg::strokes;

/// Stands for the element's own fill where that is a gradient, so that spans with a colour of their own can be told
/// apart. It has to be a colour: that is all of a fill that shaping carries, and a span's `opacity` acts on it.
const OWN_PAINT: Color = Color { r: 1, g: 2, b: 3, a: 254 };

impl Filler<'_> {
    /// Draws the cell where the element was.
    pub(super) fn text(
        &mut self,
        cell: &Cell,
        hole: &Hole,
        look: &TextLook,
        element: ElementId,
        out: &mut Vec<Node>,
    ) -> Result<Placed, Diagnostic> {
        if look.is_unusual {
            return Err(unsupported("Text on a path, downwards or in a pattern", "Make it plain or flowed text."));
        }
        if cell.picture.is_some() {
            self.pass.report(cell.origin.locate(Flaw::InText.warning()));
        }
        // The text is laid out in millimetres of the face, so that its sizes and warnings are true ones.
        let to_face = self.to_face * hole.to_page;
        let [.., c, d, _, _] = to_face.as_coeffs();
        let mm_per_unit = c.hypot(d);
        let pt_per_unit = mm_per_unit / MM_PER_PT;
        let to_mm = Affine::scale(mm_per_unit);
        let wrapping = Wrapping::of(self.template, element, &self.overrides, look.size)?;
        let base = base_style(look, pt_per_unit);
        if cell.text.is_empty() || !(0.01..=20_000.0).contains(&base.size_pt) {
            let area = wrapping.inside.unwrap_or(Rect::from_origin_size(look.at, Size::ZERO));
            return Ok(Placed { area: hole.to_page.transform_rect_bbox(area), size_pt: None });
        }
        // In a text that runs leftwards, the start is on the right.
        let anchor = if wrapping.runs_leftwards { 1.0 - look.anchor } else { look.anchor };
        let shape = |spacing_mm: f64| {
            let letter_spacing_pt = base.letter_spacing_pt + spacing_mm / MM_PER_PT;
            self.shape(cell, anchor, wrapping, &SpanStyle { letter_spacing_pt, ..base.clone() }, pt_per_unit)
        };
        let Stretched { mut shaped, trailing_mm, stretch } = Stretched::new(wrapping.length, mm_per_unit, shape)?;

        // It shrinks to fit its box, or its width if it has only that.
        let inside = wrapping.inside.map(|inside| to_mm.transform_rect_bbox(inside));
        let given_width = wrapping.inline_size.map(|width| width * mm_per_unit);
        let room = match inside {
            Some(inside) => inside.size(),
            None => Size::new(given_width.unwrap_or(LONGEST_MM), LONGEST_MM),
        };
        let fit = shaped.fit(room, base.size_pt);
        if let Some(warning) = fit_warning(fit, base.size_pt, &cell.text) {
            self.pass.report(cell.origin.locate(warning));
        }

        // Without a box, its first baseline stays where the element's was.
        let scale = fit.size_pt / base.size_pt;
        let frame = inside.unwrap_or_else(|| {
            let taken = shaped.measure(Some(room.width), fit.size_pt);
            let width = given_width.unwrap_or(taken.width);
            let corner = to_mm * look.at - ((width - trailing_mm) * anchor, shaped.first_baseline_mm() * scale);
            Rect::from_origin_size(corner, (width, taken.height))
        });

        let origin = Arc::new(cell.origin.clone());
        let drawn = shaped.draw(frame, fit.size_pt, Some(origin.clone()));
        let start = look.at.to_vec2();
        let stretch = Affine::translate(start) * Affine::scale_non_uniform(stretch, 1.0) * Affine::translate(-start);
        let from_mm = if wrapping.length.is_some() { stretch * to_mm.inverse() } else { to_mm.inverse() };
        if !fit.overflows {
            let transform = to_face * from_mm;
            self.pass.note_lines(TextLines {
                source: cell.text.clone(),
                origin,
                lines: drawn.lines,
                icons: drawn.icons,
                transform,
            });
        }
        out.push(Node::transformed(from_mm, painted(drawn.nodes, look, to_mm, scale)));
        Ok(Placed { area: (hole.to_page * from_mm).transform_rect_bbox(frame), size_pt: Some(fit.size_pt) })
    }

    fn shape(
        &mut self,
        cell: &Cell,
        anchor: f64,
        wrapping: Wrapping,
        base: &SpanStyle,
        pt_per_unit: f64,
    ) -> Result<Shaped, Diagnostic> {
        let layout = self.pass.layout;
        let source = Formatted { text: &cell.text, formatting: layout.template().drawn(&cell.formatting), base };
        let spans = Spans { source, pt_per_unit, nesting: layout.limits().nesting };
        let mut paragraphs = spans.parse(&mut |name, style| self.icon(name, style, cell))?;
        self.pass.count_blocks(paragraphs.len())?;
        if let Some(change_case) = wrapping.change_case {
            for span in paragraphs.iter_mut().flat_map(|paragraph| &mut paragraph.spans) {
                if let Span::Text(words, _) = span {
                    *words = change_case(words);
                }
            }
        }

        let align = match wrapping.align {
            Some(align) if wrapping.inside.is_some() => align,
            _ if anchor == 0.0 => Align::Left,
            _ if anchor == 0.5 => Align::Center,
            _ => Align::Right,
        };
        let style = BlockStyle {
            align,
            line_height: wrapping.line_height,
            wrap: if wrapping.inside.is_some() || wrapping.inline_size.is_some() { Wrap::Full } else { Wrap::Never },
            ..self.pass.root_text_style(base.clone())
        };
        let shaped = layout.assets.fonts.shape(paragraphs, style);
        // The drawing's own missing font is reported once, for the drawing.
        for missing in shaped.missing.iter().filter(|missing| !missing.is_family(&base.font)) {
            self.pass.report(cell.origin.locate(missing.warning(&layout.assets.fonts)));
        }
        Ok(shaped)
    }

    /// Nothing if `typed` names no object or file.
    fn icon(&mut self, typed: &str, style: &SpanStyle, cell: &Cell) -> Result<Option<Icon>, Diagnostic> {
        let template = self.template;
        let assets = &self.pass.layout.assets;
        let name = typed.split(['~', '^', '|', '!']).next().unwrap_or(typed);
        let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
        if is_number || !(name.starts_with("@{") || template.by_id(name).is_some() || assets.has(name)) {
            let may_be_slip = name.len() > 2 && !is_number;
            if may_be_slip && let Some(near) = template.near(name).or_else(|| assets.near(name)) {
                let message = format!("There is no icon :{name}:, so it prints as typed.");
                let warning = Diagnostic::new(Code::MarkupUnresolved, message);
                self.pass.report(cell.origin.locate(warning.hint(format!("Did you mean :{near}:?"))));
            }
            return Ok(None);
        }
        let object = objects::object(typed, 0, self.pass.layout.limits())?;
        let Some(loaded) = self.load(&object.what, Some(style.color), &cell.origin)? else {
            return Ok(None);
        };

        // Its placeholder is its own shape at one em high, and it takes the room that it then needs.
        let em = style.size_pt * MM_PER_PT;
        let slot = Rect::new(0.0, 0.0, em * loaded.size.width / loaded.size.height, em);
        let placed = object.fit.place(loaded.size, slot);
        let taken = placed.transform.transform_rect_bbox(placed.rect);
        let frame = Rect::new(taken.x0, taken.y0.min(0.0), taken.x1, taken.y1.max(em));
        let nodes = vec![self.fitted(loaded, object.fit, &slot.to_path(0.0), &cell.origin)];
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
    let mut fills = Vec::new();
    let mut strokes = Vec::new();
    for mut node in nodes {
        match (&mut node, &look.fill) {
            (Node::Text(run), fill) => {
                if let Some((paint, stroke)) = &look.stroke {
                    let factor = if strokes::is_fixed(stroke.width) { 1.0 } else { to_mm.as_coeffs()[0] * scale };
                    let dashes = stroke.dash_pattern.iter().map(|dash| dash * factor);
                    let stroke = Stroke { width: stroke.width * factor, ..stroke.clone() }
                        .with_dashes(stroke.dash_offset * factor, dashes);
                    strokes.push(Node::stroke(run.path(), in_mm(paint), stroke));
                }
                if let Some(paint) = fill.as_ref().filter(|_| run.color == OWN_PAINT) {
                    fills.push(Node::fill(run.path(), in_mm(paint)));
                    run.color = Color::TRANSPARENT;
                    run.outline = None;
                }
            }
            (Node::Shape(rule), Some(paint)) if rule.paint == Paint::Solid(OWN_PAINT) => rule.paint = in_mm(paint),
            _ => {}
        }
        fills.push(node);
    }
    if look.stroke_beneath { [strokes, fills].concat() } else { [fills, strokes].concat() }
}
