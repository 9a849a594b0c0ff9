//! Shaped text to scene nodes.
//!
//! The [`Pen`] draws straight lines of unsqueezed letters. A squeezed text is drawn wider than its box, and the nodes are
//! squeezed as one at the end. On an arc, each letter is put in its place as it is drawn.

mod letters;

use std::ops::Range;
use std::sync::Arc;

use kurbo::{Affine, Point, Rect, Vec2};
use parley::Line;

use super::arc::Bend;
use super::lines::{Room, Seat};
use super::shape::Block;
use super::{Align, Fonts, Shaped};
use crate::base::units::MM_PER_PT;
use crate::paint::scene::{Node, Origin, Paint, bounds};

/// Between a list's marker and its entry.
const MARKER_GAP_EM: f64 = 0.4;
const DIVIDER_THICKNESS_EM: f64 = 0.06;

#[derive(Default)]
pub struct Drawn {
    pub nodes: Vec<Node>,
    /// Each line's box, from its baseline to the top of its capitals. On an arc, each letter has one.
    pub lines: Vec<Rect>,
    /// Each icon's box.
    pub icons: Vec<Rect>,
}

impl Shaped {
    /// The text in `frame` at `size_pt`.
    pub fn draw(&mut self, frame: Rect, size_pt: f64, origin: Option<Arc<Origin>>) -> Drawn {
        let fonts = self.fonts.clone();
        let mut pen = Pen {
            fonts: &fonts,
            unit_mm: size_pt / self.size_pt() * MM_PER_PT,
            scale_x: self.scale_x(frame.size(), size_pt),
            bend: None,
            origin,
            outlines: Vec::new(),
            gradient_shapes: Vec::new(),
            drawn: Drawn::default(),
        };
        if self.is_plain() {
            self.draw_plain(&mut pen, frame, size_pt);
        } else {
            self.draw_seated(&mut pen, frame, size_pt);
        }
        if let Some(gradient) = &self.style.gradient {
            pen.paint_gradient(&**gradient);
        }
        pen.finish()
    }

    fn draw_plain(&mut self, pen: &mut Pen<'_>, frame: Rect, size_pt: f64) {
        let taken = self.break_lines(Some(frame.width()), size_pt / self.size_pt());
        let mut top = frame.y0 + (frame.height() - taken.height).max(0.0) * self.style.valign;
        let align = self.style.align;
        for index in 0..self.blocks.len() {
            top += self.gap_before(index) * pen.unit_mm;
            let block = &mut self.blocks[index];
            if align == Align::Justify && self.style.wraps() {
                block.justify();
            }
            for line in block.layout.lines() {
                pen.aligned(block, &line, block.indented(frame.x0..frame.x1, pen.unit_mm), top, align);
            }
            top += f64::from(block.layout.height()) * pen.unit_mm;
        }
    }

    fn draw_seated(&mut self, pen: &mut Pen<'_>, frame: Rect, size_pt: f64) {
        self.cut_into_pieces();
        let unit = self.unit(size_pt, pen.scale_x);
        let mut corner = frame.origin();
        let lines = match self.style.arc {
            Some(radius) => {
                let bent = self.bent(radius, frame.size(), unit);
                pen.bend = Some(bent.bend.moved(std::mem::take(&mut corner).to_vec2()));
                bent.lines
            }
            None => self.set_finally(Room { band: frame.size().to_rect(), contours: &self.contours, unit }),
        };
        let align = self.style.align;
        for seats in lines.seats.chunk_by(|one, next| one.block == next.block) {
            let block = &mut self.blocks[seats[0].block];
            if block.divider.is_none() {
                block.break_at(seats, unit.x, align);
            }
            for (number, Seat { span, baseline, .. }) in seats.iter().enumerate() {
                let span = (corner.x + span.start) / pen.scale_x..(corner.x + span.end) / pen.scale_x;
                let baseline = corner.y + baseline;
                if let Some(style) = &block.divider {
                    let half = DIVIDER_THICKNESS_EM * style.size_pt * unit.y / 2.0;
                    pen.bar(Rect::new(span.start, baseline - half, span.end, baseline + half), baseline, style);
                } else if let Some(line) = block.layout.get(number) {
                    pen.aligned(block, &line, span, baseline - f64::from(line.metrics().baseline) * unit.y, align);
                }
            }
        }
    }
}

struct Pen<'a> {
    fonts: &'a Fonts,
    /// Millimetres for each point of the layout.
    unit_mm: f64,
    scale_x: f64,
    bend: Option<Bend>,
    origin: Option<Arc<Origin>>,
    outlines: Vec<Node>,
    /// They are painted once it is known how far they reach.
    gradient_shapes: Vec<Node>,
    drawn: Drawn,
}

impl Pen<'_> {
    /// A line with its hyphen and marker. `top` is where the top of the block's layout lies.
    fn aligned(&mut self, block: &Block, line: &Line<'_, u32>, room: Range<f64>, top: f64, align: Align) {
        let rtl = block.layout.is_rtl();
        let share = match align {
            Align::Center => 0.5,
            Align::Right => 1.0,
            Align::Start | Align::Justify if rtl => 1.0,
            _ => 0.0,
        };
        let inked = inked_span(line, rtl);
        let hyphen = block.hyphen_after(line);
        let hyphen_width = hyphen.map_or(0.0, |hyphen| f64::from(hyphen.layout.width())) * self.unit_mm;
        let width = (inked.end - inked.start) * self.unit_mm + hyphen_width;
        let left = room.start + (room.end - room.start - width) * share;
        let (words_left, hyphen_left) =
            if rtl { (left + hyphen_width, left) } else { (left, left + width - hyphen_width) };
        self.line(block, line, Point::new(words_left - inked.start * self.unit_mm, top));
        let baseline = top + f64::from(line.metrics().baseline) * self.unit_mm;
        hyphen.into_iter().for_each(|hyphen| self.sign(hyphen, Point::new(hyphen_left, baseline)));
        let em = line.runs().map(|run| f64::from(run.font_size())).fold(0.0, f64::max) * self.unit_mm;
        if width > 0.0 && self.bend.is_none() {
            self.drawn.lines.push(Rect::new(left, baseline - 0.7 * em, left + width, baseline));
        }
        if let Some(marker) = block.marker.as_ref().filter(|_| line.text_range().start == 0) {
            let gap = MARKER_GAP_EM * em;
            let marker_width = f64::from(marker.layout.width()) * self.unit_mm;
            let x = if rtl { left + width + gap } else { left - gap - marker_width };
            self.sign(marker, Point::new(x, baseline));
        }
    }

    /// A block of one line, with the left end of its baseline at `start`.
    fn sign(&mut self, sign: &Block, start: Point) {
        let Some(line) = sign.layout.lines().next() else { return };
        let own_start = Vec2::new(inked_span(&line, sign.layout.is_rtl()).start, line.metrics().baseline.into());
        self.line(sign, &line, start - own_start * self.unit_mm);
    }

    fn squeeze(&self) -> Affine {
        Affine::scale_non_uniform(self.scale_x, 1.0)
    }

    /// Where an arc puts what is drawn around `x` on a baseline.
    fn place(&self, x: f64, baseline: f64) -> Option<Affine> {
        self.bend.map(|bend| bend.place(x * self.scale_x, baseline) * self.squeeze())
    }

    fn paint_gradient(&mut self, gradient: &dyn Fn(Rect) -> Paint) {
        let Some(paint) = bounds(&self.gradient_shapes).map(gradient) else { return };
        for node in &mut self.gradient_shapes {
            if let Node::Shape(shape) = node {
                shape.paint = paint.clone();
            }
        }
    }

    fn finish(mut self) -> Drawn {
        // Every outline lies beneath every letter, or it would bite into the run before it.
        self.outlines.append(&mut self.gradient_shapes);
        self.outlines.append(&mut self.drawn.nodes);
        let squeeze = self.squeeze();
        let mut drawn = Drawn { nodes: self.outlines, ..self.drawn };
        if self.scale_x < 1.0 && self.bend.is_none() {
            drawn.nodes = vec![Node::transformed(squeeze, drawn.nodes)];
            drawn.lines.iter_mut().chain(&mut drawn.icons).for_each(|area| *area = squeeze.transform_rect_bbox(*area));
        }
        drawn
    }
}

/// Where a line starts and ends in its layout, without the space that hangs at its end.
fn inked_span(line: &Line<'_, u32>, rtl: bool) -> Range<f64> {
    let metrics = line.metrics();
    let start = f64::from(metrics.inline_min_coord + metrics.offset);
    let end = start + line.runs().map(|run| f64::from(run.advance())).sum::<f64>();
    let hanging = f64::from(metrics.hanging_advance);
    if rtl { start + hanging..end } else { start..end - hanging }
}
