//! Texts that run into each other, or off the card.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Point, Rect, Shape as _};

use super::Pass;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::paint::scene::Origin;

/// Lines that share less than this only touch: a line's box includes the space beside its first and last letter.
const TOUCH_MM: f64 = 0.2;
/// Each line is compared with this many of those that start below it, which keeps a face with very many texts linear.
const NEIGHBOURS: usize = 256;

pub struct TextLines {
    pub source: String,
    pub origin: Arc<Origin>,
    pub lines: Vec<Rect>,
    /// From the lines' space to the face's.
    pub transform: Affine,
}

impl Pass<'_> {
    pub(super) fn check_collisions(&mut self, trim: Rect, outline: Option<&BezPath>) {
        let texts = std::mem::take(&mut self.lines);
        let mut lines: Vec<(Rect, Rect, usize)> = Vec::new();
        for (index, text) in texts.iter().enumerate() {
            let cores = text.lines.iter().filter(|line| line.size().min_side() > TOUCH_MM);
            let cores = cores.map(|line| line.inflate(-TOUCH_MM / 2.0, -TOUCH_MM / 2.0));
            let first = lines.len();
            lines.extend(cores.map(|line| (text.transform.transform_rect_bbox(line), line, index)));
            let is_cut = |&(bounds, line, _): &(Rect, Rect, usize)| {
                let corners = [(line.x0, line.y0), (line.x1, line.y0), (line.x0, line.y1), (line.x1, line.y1)];
                let is_outside = |outline: &BezPath| {
                    corners.into_iter().any(|corner| !outline.contains(text.transform * Point::from(corner)))
                };
                !trim.contains_rect(bounds) || outline.is_some_and(is_outside)
            };
            if lines[first..].iter().any(is_cut) {
                let warning =
                    Diagnostic::new(Code::TextOverflow, format!("{} runs off the card.", quoted(&text.source)));
                self.report(text.origin.locate(warning.hint("Move its box further in, or make it smaller.")));
            }
        }
        lines.sort_by(|a, b| a.0.y0.total_cmp(&b.0.y0));
        for (at, &(bounds, line, one)) in lines.iter().enumerate() {
            let below = lines[at + 1..].iter().take(NEIGHBOURS).take_while(|(other, ..)| other.y0 < bounds.y1);
            for &(_, other_line, other) in below {
                let (a, b) = (&texts[one], &texts[other]);
                let meets = |line: Rect, from: &TextLines, other: Rect, to: &TextLines| {
                    (to.transform.inverse() * from.transform).transform_rect_bbox(line).overlaps(other)
                };
                // The same words twice are a shadow or an outline. Two boxes are apart if either's own axes say so.
                if a.source != b.source && meets(line, a, other_line, b) && meets(other_line, b, line, a) {
                    let (under, above) = (&texts[one.min(other)], &texts[one.max(other)]);
                    let message = format!("{} runs into {}.", quoted(&under.source), quoted(&above.source));
                    let blamed = if under.origin.cell.is_some() { under } else { above };
                    let warning = Diagnostic::new(Code::TextOverlap, message)
                        .hint("Keep their boxes apart, so that each shrinks to its own.");
                    self.report(blamed.origin.locate(warning));
                }
            }
        }
    }
}
