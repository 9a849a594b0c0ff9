//! Glyph runs as text that can be searched and copied.
//!
//! A reader finds a glyph's text in its font. Where that is not enough, because several glyphs show one piece of text
//! or one glyph has two meanings, the text is given beside the glyphs. What cannot be shown as glyphs at all is drawn
//! as shapes, under unseen text.

use kurbo::{Join, Stroke};
use pdf_writer::types::TextRenderingMode;
use pdf_writer::{Name, Ref, Str, TextStr};

use super::canvas::Canvas;
use super::fonts::{EM, UNSEEN_WIDTH, Used, advance};
use super::form::{Label, real};
use crate::paint::scene::{Glyph, GlyphRun, Node, Paint};

/// In thousandths of an em. Less is only the rounding of widths, and is made up once it has added up to this.
const LEAST_KERN: f32 = 3.0;

/// Glyphs that show one piece of text together.
pub struct Cluster<'a> {
    pub glyphs: &'a [Glyph],
    pub text: &'a str,
}

pub fn clusters(run: &GlyphRun) -> impl Iterator<Item = Cluster<'_>> {
    run.glyphs.chunk_by(|_, next| next.text.is_empty()).map(|glyphs| {
        let range = glyphs[0].text.start as usize..glyphs[0].text.end as usize;
        Cluster { glyphs, text: run.text.get(range).unwrap_or_default() }
    })
}

impl<'a> Cluster<'a> {
    /// Readers disagree on the order of the letters inside a right-to-left ligature, but not on that of single ones.
    fn is_right_to_left_ligature(&self) -> bool {
        let mut letters = self.text.chars();
        matches!(letters.next(), Some('\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'))
            && letters.next().is_some()
    }

    pub fn can_be_glyphs(&self) -> bool {
        !self.is_right_to_left_ligature() && self.glyphs.iter().all(|glyph| glyph.id <= u16::MAX.into())
    }

    /// What the unseen text says, from left to right.
    pub fn parts(&self) -> Vec<&'a str> {
        match self.text {
            "" => Vec::new(),
            text if self.is_right_to_left_ligature() => text.rmatches(|_| true).collect(),
            text => vec![text],
        }
    }
}

impl Canvas<'_> {
    pub fn text(&mut self, run: &GlyphRun) {
        if run.glyphs.is_empty() || run.size_mm <= 0.0 {
            return;
        }
        let font = self.shared.fonts.get(run);
        let (shown, drawn): (Vec<_>, Vec<_>) = clusters(run).partition(|one| font.is_some() && one.can_be_glyphs());
        // An outline in the text's own colour only thickens it, which a PDF can do to real text.
        let thickening = run.outline.filter(|&(color, _)| color == run.color && color.a == u8::MAX);
        if thickening.is_none() {
            self.nodes(outline(run).as_slice());
        }
        for cluster in drawn.iter().filter(|_| run.color.a > 0) {
            self.nodes(&as_shapes(&GlyphRun { glyphs: cluster.glyphs.to_vec(), outline: thickening, ..run.clone() }));
        }
        let show = |canvas: &mut Self, mode| {
            canvas.content.begin_text();
            match font {
                Some(font) if drawn.is_empty() => canvas.clusters(run, font, &shown),
                _ => clusters(run).for_each(|cluster| match font.filter(|_| cluster.can_be_glyphs()) {
                    Some(font) => canvas.clusters(run, font, &[cluster]),
                    None => canvas.unseen(run, &cluster, mode),
                }),
            }
            canvas.content.end_text();
        };
        self.filling(run.color, |canvas| match thickening {
            None => show(canvas, TextRenderingMode::Fill),
            Some((color, width)) => canvas.apart(|canvas| {
                canvas.pen(color, &Stroke::new(width).with_join(Join::Round));
                canvas.content.set_text_rendering_mode(TextRenderingMode::FillStroke);
                show(canvas, TextRenderingMode::FillStroke);
            }),
        });
    }

    fn clusters(&mut self, run: &GlyphRun, font: &Used, clusters: &[Cluster]) {
        self.font(font.id, run);
        let is_plain = |one: &Cluster| matches!(one.glyphs, [glyph] if font.code(glyph.id).means(one.text));
        for stretch in clusters.chunk_by(|one, next| is_plain(one) && is_plain(next)) {
            let glyphs: Vec<&Glyph> = stretch.iter().flat_map(|cluster| cluster.glyphs).collect();
            let explained = !is_plain(&stretch[0]);
            if explained {
                let mut span = self.content.begin_marked_content_with_properties(Name(b"Span"));
                span.properties().actual_text(TextStr(stretch[0].text));
            }
            glyphs.chunk_by(|one, next| one.y == next.y).for_each(|level| self.glyphs(run, font, level));
            if explained {
                self.content.end_marked_content();
            }
        }
    }

    /// Shows glyphs that share a baseline.
    fn glyphs(&mut self, run: &GlyphRun, font: &Used, glyphs: &[&Glyph]) {
        let first = glyphs[0];
        let [x, y] = [first.x, first.y].map(|coordinate| self.place(coordinate.into()));
        self.content.set_text_matrix([1.0, 0.0, real(run.slant), -1.0, x, y]);
        let mut show = self.content.show_positioned();
        let mut items = show.items();
        let mut pen = 0.0;
        let mut codes = Vec::with_capacity(2 * glyphs.len());
        for glyph in glyphs {
            let kern = (pen - (glyph.x - first.x) * EM / run.size_mm as f32).round();
            if kern.abs() >= LEAST_KERN {
                pen -= kern;
                items.show(Str(&codes)).adjust(real(kern.into()));
                codes.clear();
            }
            let code = font.code(glyph.id);
            codes.extend(code.cid.to_be_bytes());
            pen += code.width;
        }
        items.show(Str(&codes));
    }

    /// Lays the cluster's text, unpainted, across the place of its glyphs.
    pub fn unseen(&mut self, run: &GlyphRun, cluster: &Cluster, usual_mode: TextRenderingMode) {
        let parts: Vec<_> = cluster.parts().into_iter().filter_map(|part| self.shared.fonts.unseen(part)).collect();
        let Some(&(font, _)) = parts.first() else { return };
        let width: f32 = cluster.glyphs.iter().map(|glyph| advance(&run.font, glyph.id)).sum();
        let stretch = (width / (UNSEEN_WIDTH * parts.len() as f32)).max(0.01);
        let widest = cluster.glyphs.iter().max_by_key(|glyph| advance(&run.font, glyph.id) as i32);
        let Glyph { x, y, .. } = *widest.unwrap_or(&cluster.glyphs[0]);
        let codes: Vec<u8> = parts.iter().flat_map(|(_, code)| code.to_be_bytes()).collect();
        self.font(font, run);
        self.content.set_text_rendering_mode(TextRenderingMode::Invisible);
        self.content.set_text_matrix([stretch, 0.0, 0.0, -1.0, x, y]).show(Str(&codes));
        self.content.set_text_rendering_mode(usual_mode);
    }

    fn font(&mut self, id: Ref, run: &GlyphRun) {
        self.uses.fonts.insert(id);
        self.content.set_font(Label::object(id).name(), real(run.size_mm));
    }
}

/// What the run looks like, with no text to be found.
pub fn as_shapes(run: &GlyphRun) -> Vec<Node> {
    outline(run).into_iter().chain([Node::fill(run.path(), Paint::Solid(run.color))]).collect()
}

fn outline(run: &GlyphRun) -> Option<Node> {
    let (color, width) = run.outline?;
    Some(Node::stroke(run.path(), Paint::Solid(color), Stroke::new(width).with_join(Join::Round)))
}
