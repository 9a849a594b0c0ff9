//! Shaped text to scene nodes.

use std::ops::Range;
use std::sync::Arc;

use kurbo::{Affine, Point, Rect, Shape as _, Vec2};
use parley::{Line, PositionedLayoutItem};
use skrifa::MetadataProvider;

use super::hyphens;
use super::shape::Block;
use super::{Align, DEFAULT_FONT, Fonts, Shaped, SpanStyle};
use crate::base::units::MM_PER_PT;
use crate::paint::scene::{Color, Effect, Glyph, GlyphRun, Group, Node, Origin, Paint, Picture};

/// How much a stroke thickens the letters of a font that has no bold.
const FAKE_BOLD_EM: f64 = 0.035;
/// Between a list's marker and its entry.
const MARKER_GAP_EM: f64 = 0.4;

#[derive(Default)]
pub struct Drawn {
    pub nodes: Vec<Node>,
    /// Each line's box, from its baseline to the top of its capitals.
    pub lines: Vec<Rect>,
    /// Each icon's box.
    pub icons: Vec<Rect>,
}

impl Shaped {
    /// The text in `frame` at `size_pt`.
    pub fn draw(&mut self, frame: Rect, size_pt: f64, origin: Option<Arc<Origin>>) -> Drawn {
        let scale = size_pt / self.size_pt();
        let unit_mm = scale * MM_PER_PT;
        let taken = self.break_lines(Some(frame.width()), scale);
        let mut top = frame.y0 + (frame.height() - taken.height).max(0.0) * self.style.valign;
        let fonts = self.fonts.clone();
        let align = self.style.align;
        let mut pen = Pen { fonts: &fonts, unit_mm, origin, outlines: Vec::new(), drawn: Drawn::default() };
        for index in 0..self.blocks.len() {
            top += self.gap_before(index) * unit_mm;
            let block = &mut self.blocks[index];
            if align == Align::Justify && self.style.wrap {
                block.justify();
            }
            pen.block(block, Rect { y0: top, ..frame }, align);
            top += f64::from(block.layout.height()) * unit_mm;
        }
        // Every outline lies beneath every letter, or it would bite into the run before it.
        pen.outlines.append(&mut pen.drawn.nodes);
        Drawn { nodes: pen.outlines, ..pen.drawn }
    }
}

struct Pen<'a> {
    fonts: &'a Fonts,
    /// Millimetres for each point of the layout.
    unit_mm: f64,
    origin: Option<Arc<Origin>>,
    outlines: Vec<Node>,
    drawn: Drawn,
}

impl Pen<'_> {
    fn block(&mut self, block: &Block, frame: Rect, align: Align) {
        let rtl = block.layout.is_rtl();
        let indent = block.indent_pt * self.unit_mm;
        let room = if rtl { Rect { x1: frame.x1 - indent, ..frame } } else { Rect { x0: frame.x0 + indent, ..frame } };
        let share = match align {
            Align::Center => 0.5,
            Align::Right => 1.0,
            Align::Start | Align::Justify if rtl => 1.0,
            _ => 0.0,
        };
        for (number, line) in block.layout.lines().enumerate() {
            let inked = inked_span(&line, rtl);
            let hyphen = block.hyphen_after(&line);
            let hyphen_width = hyphen.map_or(0.0, |hyphen| f64::from(hyphen.layout.width())) * self.unit_mm;
            let width = (inked.end - inked.start) * self.unit_mm + hyphen_width;
            let left = room.x0 + (room.width() - width) * share;
            let (words_left, hyphen_left) =
                if rtl { (left + hyphen_width, left) } else { (left, left + width - hyphen_width) };
            self.line(block, &line, Point::new(words_left - inked.start * self.unit_mm, frame.y0));
            let baseline = frame.y0 + f64::from(line.metrics().baseline) * self.unit_mm;
            hyphen.into_iter().for_each(|hyphen| self.sign(hyphen, Point::new(hyphen_left, baseline)));
            let em = line.runs().map(|run| f64::from(run.font_size())).fold(0.0, f64::max) * self.unit_mm;
            if width > 0.0 {
                self.drawn.lines.push(Rect::new(left, baseline - 0.7 * em, left + width, baseline));
            }
            if let Some(marker) = block.marker.as_ref().filter(|_| number == 0) {
                let gap = MARKER_GAP_EM * em;
                let marker_width = f64::from(marker.layout.width()) * self.unit_mm;
                let x = if rtl { left + width + gap } else { left - gap - marker_width };
                self.sign(marker, Point::new(x, baseline));
            }
        }
    }

    /// A block of one line, with the left end of its baseline at `start`.
    fn sign(&mut self, sign: &Block, start: Point) {
        let Some(line) = sign.layout.lines().next() else { return };
        let own_start = Vec2::new(inked_span(&line, sign.layout.is_rtl()).start, line.metrics().baseline.into());
        self.line(sign, &line, start - own_start * self.unit_mm);
    }

    /// `corner` is where the origin of the block's layout lies.
    fn line(&mut self, block: &Block, line: &Line<'_, u32>, corner: Point) {
        let to_mm = Affine::translate(corner.to_vec2()) * Affine::scale(self.unit_mm);
        let mut letters = glyph_texts(line).into_iter();
        let inked = inked_span(line, block.layout.is_rtl());
        for item in line.items() {
            match item {
                PositionedLayoutItem::GlyphRun(run) => {
                    let style = &block.styles[run.style().brush as usize];
                    let to_mm = to_mm * Affine::translate((0.0, -style.rise_pt));
                    let glyphs = run.positioned_glyphs().zip(letters.by_ref()).map(|(glyph, text)| {
                        let at = to_mm * Point::new(glyph.x.into(), glyph.y.into());
                        Glyph { id: glyph.id, x: at.x as f32, y: at.y as f32, text }
                    });
                    let mut glyphs: Vec<Glyph> = glyphs.collect();
                    if !block.hyphens.is_empty() {
                        hyphens::drop_unseen(&mut glyphs, &block.text);
                    }
                    self.glyphs(glyphs, &run, style, &block.text);
                    self.rules(&run, style, inked.clone(), to_mm);
                }
                PositionedLayoutItem::InlineBox(place) => {
                    let icon = &block.icons[place.id as usize];
                    let into_line = Affine::translate(Vec2::new(place.x.into(), place.y.into()))
                        * Affine::scale(f64::from(place.height) / icon.frame.height())
                        * Affine::translate(-icon.frame.origin().to_vec2());
                    let transform = to_mm * into_line;
                    self.drawn.icons.push(transform.transform_rect_bbox(icon.frame));
                    self.drawn.nodes.push(Node::Group(Group {
                        transform,
                        is_icon: true,
                        ..Group::of(icon.nodes.clone())
                    }));
                }
            }
        }
    }

    fn glyphs(&mut self, glyphs: Vec<Glyph>, shaped: &parley::GlyphRun<'_, u32>, style: &SpanStyle, text: &Arc<str>) {
        let synthesis = shaped.run().synthesis();
        let size_mm = style.size_pt * self.unit_mm;
        let run = GlyphRun {
            font: self.fonts.face(shaped.run().font(), &synthesis),
            size_mm,
            color: style.color,
            outline: synthesis.embolden().then_some((style.color, FAKE_BOLD_EM * size_mm)),
            slant: synthesis.skew().map_or(0.0, |degrees| f64::from(degrees).to_radians().tan()),
            glyphs,
            text: text.clone(),
            origin: self.origin.clone(),
        };
        if run.font.is_color {
            return self.pictures(GlyphRun { outline: None, slant: 0.0, ..run });
        }
        if let Some((color, reach_em)) = style.outline {
            let width = 2.0 * reach_em * size_mm + run.outline.map_or(0.0, |(_, width)| width);
            self.outlines.push(Node::stroke(run.path(), Paint::Solid(color), kurbo::Stroke::new(width)));
        }
        self.drawn.nodes.push(Node::Text(run));
    }

    /// A colour glyph becomes an image, which both painters can draw, beneath unseen text that a PDF's reader can find.
    fn pictures(&mut self, mut run: GlyphRun) {
        for glyph in &run.glyphs {
            let glyphs = vec![Glyph { x: 0.0, y: 0.0, ..glyph.clone() }];
            let alone = GlyphRun { glyphs, ..run.clone() };
            if let Some(area) = alone.ink() {
                let picture = Picture::effect(vec![Node::Text(alone)], area, Effect::Flatten);
                let place = Affine::translate(Vec2::new(glyph.x.into(), glyph.y.into()));
                self.drawn.nodes.push(Node::transformed(place, vec![picture]));
            }
        }
        let Some(font) = Fonts::built_in().select(DEFAULT_FONT, 400.0, false) else { return };
        let blank = font.face().and_then(|face| face.charmap().map(' ')).unwrap_or_default();
        run.glyphs.iter_mut().for_each(|glyph| glyph.id = blank.to_u32());
        self.drawn.nodes.push(Node::Text(GlyphRun { font, color: Color::TRANSPARENT, ..run }));
    }

    /// Underline and strike-through, which stop where the line's ink does.
    fn rules(&mut self, run: &parley::GlyphRun<'_, u32>, style: &SpanStyle, inked: Range<f64>, to_mm: Affine) {
        let metrics = run.run().font_metrics();
        let underline = style.underline.then_some((metrics.underline_offset, metrics.underline_size));
        let strike = style.strike.then_some((metrics.strikethrough_offset, metrics.strikethrough_size));
        for (offset, thickness) in underline.into_iter().chain(strike) {
            let left = f64::from(run.offset());
            let top = f64::from(run.baseline() - offset);
            let right = (left + f64::from(run.advance())).min(inked.end);
            let bar = Rect::new(left.max(inked.start), top, right, top + f64::from(thickness));
            self.drawn.nodes.push(Node::fill(to_mm.transform_rect_bbox(bar).to_path(0.0), Paint::Solid(style.color)));
        }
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

/// The bytes of the paragraph that each glyph of a line shows, from left to right.
fn glyph_texts(line: &Line<'_, u32>) -> Vec<Range<u32>> {
    let mut texts: Vec<Range<u32>> = Vec::new();
    for run in line.runs() {
        // The glyph count and text of each cluster, with a ligature's further letters joined to its first.
        let mut clusters: Vec<(usize, Range<usize>)> = Vec::new();
        for cluster in run.clusters() {
            match clusters.last_mut() {
                Some((_, text)) if cluster.is_ligature_continuation() => text.end = cluster.text_range().end,
                _ => clusters.push((cluster.glyphs().count(), cluster.text_range())),
            }
        }
        if run.is_rtl() {
            clusters.reverse();
        }
        for (count, text) in clusters {
            let start = text.start as u32;
            let end = text.end as u32;
            texts.extend((0..count).map(|place| if place == 0 { start..end } else { end..end }));
        }
    }
    texts
}
