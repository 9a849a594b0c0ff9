//! An outline without a size, and the line along it.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Join, Rect, Shape as _, Stroke};

use super::path::PathForm;
use super::{ellipse, even_odd, mitred, polygon, rectangle, regular, rounded};
use crate::base::axes::{Axes, Axis};
use crate::design::template::values::art::Dash;
use crate::design::template::values::{Length, Sides};
use crate::paint::scene::{Color, FillRule, Group, Node, Paint};

/// What a line is drawn with.
#[derive(Clone, Copy)]
pub struct Pen {
    pub width: Length,
    pub color: Color,
    pub dash: Dash,
}

impl Pen {
    pub fn stroke(&self, path: BezPath, stroke: Stroke) -> Node {
        Node::stroke(path, Paint::Solid(self.color), stroke.with_dashes(0.0, self.dash.lengths()))
    }
}

#[derive(Clone)]
pub enum Form {
    /// With its corners' radii.
    Rectangle(Sides),
    Circle,
    Regular(usize),
    Points(Vec<Axes<Length>>),
    Path(Arc<PathForm>),
}

impl Default for Form {
    fn default() -> Self {
        Self::BOX
    }
}

impl Form {
    pub const BOX: Self = Self::Rectangle(Sides([Length::Mm(0.0); 4]));

    pub fn path(&self, area: Rect) -> BezPath {
        match self {
            Self::Rectangle(radii) => rounded(area, *radii).unwrap_or_else(|| rectangle(area)),
            Self::Circle => {
                let diameter = area.size().min_side();
                ellipse(Rect::from_center_size(area.center(), (diameter, diameter)))
            }
            Self::Regular(sides) => {
                let longer = if area.width() > area.height() { Axis::X } else { Axis::Y };
                let unit = regular(*sides, longer);
                let bounds = unit.bounding_box();
                let scale = (area.width() / bounds.width()).min(area.height() / bounds.height());
                Affine::translate(area.center().to_vec2())
                    * Affine::scale(scale)
                    * Affine::translate(-bounds.center().to_vec2())
                    * unit
            }
            Self::Points(points) => {
                polygon(points.iter().map(|Axes { x, y }| area.origin() + (x.mm(area.width()), y.mm(area.height()))))
            }
            Self::Path(path) => path.fitted(area),
        }
    }

    /// What a line of this width along the outline leaves inside it, where that has the same form.
    fn within(&self, area: Rect, width: f64) -> Option<BezPath> {
        let inner = (2.0 * width < area.size().min_side()).then(|| area.inflate(-width, -width))?;
        match self {
            Self::Circle => Some(self.path(inner)),
            Self::Rectangle(radii) => {
                let side = area.size().min_side();
                let smaller = Sides(radii.0.map(|radius| Length::Mm((radius.mm(side) - width).max(0.0))));
                Some(Self::Rectangle(smaller).path(inner))
            }
            _ => None,
        }
    }

    /// The outline `by` mm further in, if its round corners are still round there.
    pub fn inset(&self, area: Rect, by: f64) -> Option<BezPath> {
        let stays = |radius: Length| {
            let radius = radius.mm(area.size().min_side());
            radius == 0.0 || radius > by
        };
        match self {
            Self::Rectangle(radii) if !radii.0.into_iter().all(stays) => None,
            _ => self.within(area, by),
        }
    }

    /// By which its outline with bleed is filled. That of a round corner may have a hole.
    pub fn bled_rule(&self) -> FillRule {
        match self {
            Self::Rectangle(radii) if radii.0.iter().all(|radius| radius.mm(1.0) <= 0.0) => FillRule::NonZero,
            Self::Path(_) => FillRule::NonZero,
            _ => FillRule::EvenOdd,
        }
    }

    /// A line along the inside of the outline. If solid, it goes on outwards as far as `bled`, the outline with its bleed.
    pub fn edge(&self, area: Rect, bled: Option<BezPath>, pen: &Pen) -> Option<Node> {
        let width = Some(pen.width.mm(area.width())).filter(|width| *width > 0.0)?;
        if matches!(self, Self::Path(path) if path.is_open) {
            return Some(pen.stroke(self.path(area), mitred(width).with_join(Join::Round)));
        }
        if let Some(mut bled) = bled.filter(|_| pen.dash.is_solid()) {
            let paint = Paint::Solid(pen.color);
            if matches!(self, Self::Rectangle(_) | Self::Circle) {
                bled.extend(self.within(area, width).unwrap_or_default());
                return Some(even_odd(bled, paint));
            }
            let mut line = pen.stroke(self.path(area), mitred(2.0 * width));
            // Only a path may bleed on some sides while others lie on the card.
            if let Self::Path(_) = self {
                line = Node::clipped(bled.clone(), vec![line]);
            }
            bled.extend(self.path(area));
            return Some(Node::Group(Group::of(vec![even_odd(bled, paint), line])));
        }
        if 2.0 * width < area.size().min_side()
            && let Some(middle) = self.inset(area, width / 2.0)
        {
            return Some(pen.stroke(middle, mitred(width)));
        }
        // With no outline further in to follow, it is the inner half of a line of twice the width.
        let doubled = pen.stroke(self.path(area), mitred(2.0 * width));
        Some(Node::clipped(self.path(area), vec![doubled]))
    }
}
