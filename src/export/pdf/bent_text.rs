//! Letters that are each turned a different way, as on a circle. Readers would find them one by one, in any order. So
//! they are drawn as shapes, under unseen text that runs straight across them.

use std::sync::Arc;

use kurbo::{Affine, Point};
use pdf_writer::types::TextRenderingMode;

use super::canvas::Canvas;
use super::text::{as_shapes, clusters};
use crate::paint::scene::{Color, Glyph, GlyphRun, Mix, Node, bounds};

/// The run of a group that only moves it.
fn moved_run(node: &Node) -> Option<(&GlyphRun, Affine)> {
    let Node::Group(group) = node else { return None };
    let [Node::Text(run)] = &group.nodes[..] else { return None };
    let only_moves = group.clip.is_none() && !group.is_faded_or_isolated() && group.blend == Mix::Normal;
    only_moves.then_some((run, group.transform))
}

/// Whether they are neighbours in one bent line.
pub fn follow_on(one: &Node, next: &Node) -> bool {
    let pair = moved_run(one).and_then(|one| Some((one, moved_run(next)?)));
    pair.is_some_and(|(one, next)| Arc::ptr_eq(&one.0.text, &next.0.text) && one.1 != next.1)
}

pub fn unseen_runs(letters: &[Node]) -> impl Iterator<Item = GlyphRun> {
    letters.iter().filter_map(moved_run).map(|(run, _)| GlyphRun { color: Color::TRANSPARENT, ..run.clone() })
}

impl Canvas<'_> {
    /// Within their groups, the letters still lie on a straight line.
    pub fn bent_text(&mut self, nodes: &[Node]) {
        let letters: Vec<(&GlyphRun, Affine)> = nodes.iter().filter_map(moved_run).collect();
        for &(run, place) in letters.iter().filter(|(run, _)| run.color.a > 0) {
            self.nodes(&[Node::transformed(place, as_shapes(run))]);
        }

        let start = |glyph: &Glyph| Point::new(glyph.x.into(), glyph.y.into());
        let starts: Vec<(Point, Affine)> =
            letters.iter().filter_map(|(run, place)| Some((start(run.glyphs.first()?), *place))).collect();
        let (Some(area), [(first, _), .., (last, _)]) = (bounds(nodes), &starts[..]) else { return };
        let (middle, place) = starts[starts.len() / 2];
        let length = (last.x - first.x).abs() + letters[0].0.size_mm / 2.0;
        let across = Affine::translate((area.x0, (place * middle).y))
            * Affine::scale_non_uniform((area.width() / length).min(1.0), 1.0)
            * Affine::translate((-first.x, -middle.y));
        self.apart(|canvas| {
            canvas.transform(across);
            canvas.content.begin_text();
            for run in unseen_runs(nodes) {
                clusters(&run).for_each(|cluster| canvas.unseen(&run, &cluster, TextRenderingMode::Fill));
            }
            canvas.content.end_text();
        });
    }
}
