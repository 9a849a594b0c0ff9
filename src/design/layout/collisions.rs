//! Texts that run into each other, or off the card. It is their lines that are compared, since boxes often overlap
//! by design.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Rect, Shape as _};

use super::Pass;
use super::shapes::corners;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::paint::polygon;
use crate::paint::scene::Origin;

/// Lines that share less than this only touch: a line's box includes the space beside its first and last letter.
const TOUCH_MM: f64 = 0.2;
/// Each line is compared with this many of those that start below it, which keeps a face with very many texts linear.
const NEIGHBOURS: usize = 256;

pub struct TextLines {
    pub source: String,
    pub origin: Arc<Origin>,
    pub lines: Vec<Rect>,
    pub icons: Vec<Rect>,
    /// From the lines' space to the face's.
    pub transform: Affine,
}

/// One line of a text, without the margin in which it may touch another.
struct Line<'a> {
    text: &'a TextLines,
    /// Its text's place in the order of painting.
    order: usize,
    /// In its text's space.
    area: Rect,
    /// The box around it on the face.
    bounds: Rect,
}

impl Pass<'_> {
    pub(super) fn check_collisions(&mut self, trim: Rect, outline: Option<&BezPath>) {
        let texts = std::mem::take(&mut self.lines);
        let outline = outline.map(polygon::of);

        // Each text against the card's edge.
        let mut lines = Vec::new();
        for (order, text) in texts.iter().enumerate() {
            let first = lines.len();
            for area in text.lines.iter().filter(|line| line.size().min_side() > TOUCH_MM) {
                let area = area.inflate(-TOUCH_MM / 2.0, -TOUCH_MM / 2.0);
                lines.push(Line { text, order, area, bounds: text.transform.transform_rect_bbox(area) });
            }
            if lines[first..].iter().any(|line| line.is_cut(trim, outline.as_ref())) {
                let warning =
                    Diagnostic::new(Code::TextOverflow, format!("{} runs off the card.", quoted(&text.source)));
                self.report(text.origin.locate(warning.hint("Move its box further in, or make it smaller.")));
            }
        }

        // Each line against those that start before it ends, from the top down.
        lines.sort_by(|one, other| one.bounds.y0.total_cmp(&other.bounds.y0));
        for (index, line) in lines.iter().enumerate() {
            let below = lines[index + 1..].iter().take(NEIGHBOURS);
            for other in below.take_while(|other| other.bounds.y0 < line.bounds.y1) {
                // The same words twice are a shadow or an outline. Two boxes are apart if either's own axes say so.
                if line.text.source != other.text.source && line.reaches(other) && other.reaches(line) {
                    let warning = if line.order < other.order {
                        overlap(line.text, other.text)
                    } else {
                        overlap(other.text, line.text)
                    };
                    self.report(warning);
                }
            }
        }
    }
}

impl Line<'_> {
    fn is_cut(&self, trim: Rect, outline: Option<&BezPath>) -> bool {
        let leaves = |outline: &BezPath| {
            corners(self.area).into_iter().any(|corner| !outline.contains(self.text.transform * corner))
        };
        !trim.contains_rect(self.bounds) || outline.is_some_and(leaves)
    }

    /// Whether the box around it, in the other's space, overlaps the other.
    fn reaches(&self, other: &Self) -> bool {
        let to_other = other.text.transform.inverse() * self.text.transform;
        to_other.transform_rect_bbox(self.area).overlaps(other.area)
    }
}

fn overlap(under: &TextLines, above: &TextLines) -> Diagnostic {
    let message = format!("{} runs into {}.", quoted(&under.source), quoted(&above.source));
    let hint = "Keep their boxes apart, so that each shrinks to its own.";
    let blamed = if under.origin.cell.is_some() { under } else { above };
    blamed.origin.locate(Diagnostic::new(Code::TextOverlap, message).hint(hint))
}
