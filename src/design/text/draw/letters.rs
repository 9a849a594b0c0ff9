//! What stands in a line: letters with their outlines and gradient, colour emoji, icons and underlines.

use std::ops::Range;
use std::sync::Arc;

use kurbo::{Affine, BezPath, PathEl, Point, Rect, Shape as _, Stroke, Vec2};
use parley::{Line, PositionedInlineBox, PositionedLayoutItem};
use skrifa::MetadataProvider;

use super::{Pen, inked_span};
use crate::design::text::shape::Block;
use crate::design::text::{DEFAULT_FONT, Fonts, Icon, SpanStyle, hyphens};
use crate::paint::scene::{Color, Effect, Glyph, GlyphRun, Group, Node, Paint, Picture};

/// How much a stroke thickens the letters of a font that has no bold.
const FAKE_BOLD_EM: f64 = 0.035;
/// A bent underline has a corner this often.
const BAR_STEP_EM: f64 = 0.1;

impl Pen<'_> {
    /// `corner` is where the origin of the block's layout lies.
    pub(super) fn line(&mut self, block: &Block, line: &Line<'_, u32>, corner: Point) {
        let to_mm = Affine::translate(corner.to_vec2()) * Affine::scale(self.unit_mm);
        let baseline = corner.y + f64::from(line.metrics().baseline) * self.unit_mm;
        let mut letters = glyph_texts(line).into_iter();
        let inked = inked_span(line, block.layout.is_rtl());
        for item in line.items() {
            match item {
                PositionedLayoutItem::GlyphRun(shaped) => {
                    let style = &block.styles[shaped.style().brush as usize];
                    let to_mm = to_mm * Affine::translate((0.0, -style.rise_pt));
                    let glyphs = shaped.positioned_glyphs().zip(letters.by_ref()).map(|(glyph, text)| {
                        let at = to_mm * Point::new(glyph.x.into(), glyph.y.into());
                        Glyph { id: glyph.id, x: at.x as f32, y: at.y as f32, text }
                    });
                    let mut run = self.run(glyphs.collect(), &shaped, style, &block.text);
                    if self.bend.is_some() {
                        self.bent_letters(run, &shaped, style, corner.x, baseline);
                    } else {
                        if !block.hyphens.is_empty() {
                            hyphens::drop_unseen(&mut run.glyphs, &block.text);
                        }
                        self.letters(run, style, None);
                    }
                    self.rules(&shaped, style, inked.clone(), to_mm, baseline);
                }
                PositionedLayoutItem::InlineBox(slot) => {
                    self.icon(&block.icons[slot.id as usize], &slot, to_mm, baseline)
                }
            }
        }
    }

    fn icon(&mut self, icon: &Icon, slot: &PositionedInlineBox, to_mm: Affine, baseline: f64) {
        let into_line = Affine::translate(Vec2::new(slot.x.into(), slot.y.into()))
            * Affine::scale(f64::from(slot.height) / icon.frame.height())
            * Affine::translate(-icon.frame.origin().to_vec2());
        let mut transform = to_mm * into_line;
        let middle = transform * icon.frame.center();
        if self.scale_x < 1.0 {
            // It loses as much height as width, and so keeps its shape.
            let lower = Affine::scale_non_uniform(1.0, self.scale_x)
                .then_translate((0.0, middle.y * (1.0 - self.scale_x)).into());
            transform = lower * transform;
        }
        if let Some(place) = self.place(middle.x, baseline) {
            transform = place * transform;
        }
        self.drawn.icons.push(transform.transform_rect_bbox(icon.frame));
        self.drawn.nodes.push(Node::Group(Group { transform, is_icon: true, ..Group::of(icon.nodes.clone()) }));
    }

    fn run(
        &self,
        glyphs: Vec<Glyph>,
        shaped: &parley::GlyphRun<'_, u32>,
        style: &SpanStyle,
        text: &Arc<str>,
    ) -> GlyphRun {
        let synthesis = shaped.run().synthesis();
        let size_mm = style.size_pt * self.unit_mm;
        GlyphRun {
            font: self.fonts.face(shaped.run().font(), &synthesis),
            size_mm,
            color: style.color,
            outline: synthesis.embolden().then_some((style.color, FAKE_BOLD_EM * size_mm)),
            slant: synthesis.skew().map_or(0.0, |degrees| f64::from(degrees).to_radians().tan()),
            glyphs,
            text: text.clone(),
            origin: self.origin.clone(),
        }
    }

    /// Each letter turns about its own middle, and takes its accents along. `left` is where its layout starts.
    fn bent_letters(
        &mut self,
        mut run: GlyphRun,
        shaped: &parley::GlyphRun<'_, u32>,
        style: &SpanStyle,
        left: f64,
        baseline: f64,
    ) {
        let mut advances =
            shaped.glyphs().map(|glyph| f64::from(glyph.advance) * self.unit_mm).collect::<Vec<_>>().into_iter();
        let spacing = style.letter_spacing_pt * self.unit_mm;
        let mut x = left + f64::from(shaped.offset()) * self.unit_mm;
        for cluster in std::mem::take(&mut run.glyphs).chunk_by(|_, next| next.text.is_empty()) {
            let advance: f64 = advances.by_ref().take(cluster.len()).sum();
            let middle = x + (advance - spacing) / 2.0;
            x += advance;
            let mut letter = GlyphRun { glyphs: cluster.to_vec(), ..run.clone() };
            hyphens::drop_unseen(&mut letter.glyphs, &run.text);
            if letter.ink().is_some() {
                self.drawn.lines.extend(self.bend.map(|bend| bend.square(middle * self.scale_x, baseline)));
            }
            self.letters(letter, style, self.place(middle, baseline));
        }
    }

    fn letters(&mut self, mut run: GlyphRun, style: &SpanStyle, place: Option<Affine>) {
        if run.font.is_color {
            let pictures = pictures(GlyphRun { outline: None, slant: 0.0, ..run });
            return self.drawn.nodes.extend(pictures.into_iter().map(|node| placed(node, place)));
        }
        let path = |run: &GlyphRun| match place {
            Some(place) => place * run.path(),
            None => run.path(),
        };
        let thickening = run.outline.map(|(_, width)| width);
        if let Some((color, reach_em)) = style.outline {
            let width = 2.0 * reach_em * run.size_mm + thickening.unwrap_or(0.0);
            self.outlines.push(Node::stroke(path(&run), Paint::Solid(color), Stroke::new(width)));
        }
        // A run has one colour. So a gradient fills the letters' shapes, under unseen text that a PDF's reader can find.
        if style.has_gradient && run.ink().is_some() {
            if let Some(width) = thickening {
                self.shape(Node::stroke(path(&run), Paint::Solid(style.color), Stroke::new(width)), style);
            }
            self.shape(Node::fill(path(&run), Paint::Solid(style.color)), style);
            run = GlyphRun { color: Color::TRANSPARENT, outline: None, ..run };
        }
        self.drawn.nodes.push(placed(Node::Text(run), place));
    }

    fn shape(&mut self, shape: Node, style: &SpanStyle) {
        if style.has_gradient { self.gradient_shapes.push(shape) } else { self.drawn.nodes.push(shape) }
    }

    /// Underline and strike-through, which stop where the line's ink does.
    fn rules(
        &mut self,
        run: &parley::GlyphRun<'_, u32>,
        style: &SpanStyle,
        inked: Range<f64>,
        to_mm: Affine,
        baseline: f64,
    ) {
        let metrics = run.run().font_metrics();
        let scale = style.rule_scale;
        let underline = style.underline.then_some((metrics.underline_offset, metrics.underline_size));
        let strike = style.strike.then_some((metrics.strikethrough_offset, metrics.strikethrough_size));
        for (offset, thickness) in underline.into_iter().chain(strike) {
            let left = f64::from(run.offset());
            let top = f64::from(run.baseline() - offset * scale);
            let right = (left + f64::from(run.advance())).min(inked.end);
            let bar = Rect::new(left.max(inked.start), top, right, top + f64::from(thickness * scale));
            self.bar(to_mm.transform_rect_bbox(bar), baseline, style);
        }
    }

    pub(super) fn bar(&mut self, bar: Rect, baseline: f64, style: &SpanStyle) {
        let path = match self.bend {
            None => bar.to_path(0.0),
            Some(_) => {
                let steps = (bar.width() / (BAR_STEP_EM * style.size_pt * self.unit_mm)).ceil().clamp(1.0, 360.0);
                let xs = (0..=steps as u32).map(|step| bar.x0 + bar.width() * f64::from(step) / steps);
                let corners = xs.clone().map(|x| Point::new(x, bar.y0)).chain(xs.rev().map(|x| Point::new(x, bar.y1)));
                polygon(corners.map(|corner| self.place(corner.x, baseline).unwrap_or_default() * corner))
            }
        };
        self.shape(Node::fill(path, Paint::Solid(style.color)), style);
    }
}

fn placed(node: Node, place: Option<Affine>) -> Node {
    match place {
        Some(place) => Node::transformed(place, vec![node]),
        None => node,
    }
}

fn polygon(corners: impl Iterator<Item = Point>) -> BezPath {
    let edges =
        corners.enumerate().map(|(at, corner)| if at == 0 { PathEl::MoveTo(corner) } else { PathEl::LineTo(corner) });
    edges.chain([PathEl::ClosePath]).collect()
}

/// A colour glyph becomes an image, which both painters can draw, beneath unseen text that a PDF's reader can find.
fn pictures(mut run: GlyphRun) -> Vec<Node> {
    let mut nodes = Vec::new();
    for glyph in &run.glyphs {
        let glyphs = vec![Glyph { x: 0.0, y: 0.0, ..glyph.clone() }];
        let alone = GlyphRun { glyphs, ..run.clone() };
        if let Some(area) = alone.ink() {
            let picture = Picture::effect(vec![Node::Text(alone)], area, Effect::Flatten);
            let place = Affine::translate(Vec2::new(glyph.x.into(), glyph.y.into()));
            nodes.push(Node::transformed(place, vec![picture]));
        }
    }
    if let Some(font) = Fonts::built_in().select(DEFAULT_FONT, 400.0, false) {
        let blank = font.face().and_then(|face| face.charmap().map(' ')).unwrap_or_default();
        run.glyphs.iter_mut().for_each(|glyph| glyph.id = blank.to_u32());
        nodes.push(Node::Text(GlyphRun { font, color: Color::TRANSPARENT, ..run }));
    }
    nodes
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
