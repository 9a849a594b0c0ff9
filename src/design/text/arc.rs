//! Text on a circle. Its lines are set straight and centred on x = 0, and then each letter is turned into its place.
//!
//! The circle runs through the middle of the capitals, so that a text along the top and one along the bottom fill the same
//! ring. It is centred on a box that holds all of it. In any other box, it is the bent text that has to fit.

use std::f64::consts::{FRAC_PI_2, PI};

use kurbo::{Affine, Point, Rect, Size, Vec2};

use super::Shaped;
use super::contour::{Side, free_spans};
use super::fit::SLACK_MM;
use super::lines::{ENDLESS_MM, Lines, Room};
use super::shape::CAPITALS_MIDDLE_EM;

/// The radius of a text's circle. It is negative for a text along the bottom.
#[derive(Clone, Copy, Debug)]
pub enum Radius {
    Mm(f64),
    /// Of the width of the text's box.
    Share(f64),
}

#[derive(Clone, Copy)]
pub struct Bend {
    center: Point,
    /// Where the centre lies among the straight lines.
    straight_center_y: f64,
    /// 1 along the top, and -1 along the bottom.
    sign: f64,
    /// From a line's baseline up to the middle of its capitals.
    middle_mm: f64,
}

/// A text as it lies on its circle.
pub struct Bent {
    pub lines: Lines,
    pub bend: Bend,
    pub size: Size,
    pub fits: bool,
}

impl Bend {
    pub fn moved(self, by: Vec2) -> Self {
        Self { center: self.center + by, ..self }
    }

    fn radius(&self, y: f64) -> f64 {
        (self.straight_center_y - y) * self.sign
    }

    /// What takes the spot at `x` on a straight line to its place on the circle.
    pub fn place(&self, x: f64, baseline: f64) -> Affine {
        let angle = self.sign * x / self.radius(baseline - self.middle_mm).max(SLACK_MM);
        Affine::translate(self.center.to_vec2())
            * Affine::rotate(angle)
            * Affine::translate((-x, -self.straight_center_y))
    }

    /// An upright square within the capitals at that spot, whichever way they are turned.
    pub fn square(&self, x: f64, baseline: f64) -> Rect {
        let place = self.place(x, baseline);
        let [cosine, sine, ..] = place.as_coeffs();
        let side = 2.0 * self.middle_mm / (cosine.abs() + sine.abs());
        Rect::from_center_size(place * Point::new(x, baseline - self.middle_mm), (side, side))
    }
}

impl Shaped {
    /// In a box of this size, with its corner at the origin.
    pub(super) fn bent(&self, radius: Radius, room: Size, unit: Vec2) -> Bent {
        let radius = match radius {
            Radius::Mm(mm) => mm,
            Radius::Share(share) => share * room.width,
        };
        let mut lines = self.set(Room { band: Rect::new(0.0, 0.0, ENDLESS_MM, ENDLESS_MM), contours: &[], unit });
        let longest = lines.seats.iter().map(|seat| seat.length).fold(0.0, f64::max);
        for seat in &mut lines.seats {
            if self.blocks[seat.block].divider.is_some() {
                seat.length = longest;
            }
            seat.span = -seat.length / 2.0..seat.length / 2.0;
        }

        // The outermost line is the one on the circle.
        let em = self.size_pt() * unit.y;
        let middle_mm = CAPITALS_MIDDLE_EM * em;
        let outermost = if radius > 0.0 { lines.seats.first() } else { lines.seats.last() };
        let straight_center_y = outermost.map_or(0.0, |seat| seat.baseline) - middle_mm + radius;
        let mut bend = Bend { center: Point::ZERO, straight_center_y, sign: radius.signum(), middle_mm };

        // The part of a ring that the lines take, to either side of the apex.
        let half_angle = |length: f64, baseline: f64| length / 2.0 / bend.radius(baseline - middle_mm).max(SLACK_MM);
        let angle = lines.seats.iter().map(|seat| half_angle(seat.length, seat.baseline)).fold(0.0, f64::max);
        let leaves_gap = lines.seats.iter().all(|seat| half_angle(seat.length + em, seat.baseline) <= PI);
        let outer = bend.radius(0.0).max(bend.radius(lines.bottom));
        let inner = outer - lines.bottom;
        let ends = if angle < FRAC_PI_2 { inner.max(0.0) } else { outer } * angle.min(PI).cos();
        let size = Size::new(2.0 * outer * angle.min(FRAC_PI_2).sin(), outer - ends);

        let holds_circle = 2.0 * radius.abs() <= room.min_side() + SLACK_MM;
        let top = (room.height - size.height).max(0.0) * self.style.valign;
        let center_y = match bend.sign > 0.0 {
            _ if holds_circle => room.height / 2.0,
            true => top + outer,
            false => top + size.height - outer,
        };
        bend.center = Point::new(room.width / 2.0, center_y);
        let is_in_box = holds_circle || (size.width <= room.width + SLACK_MM && size.height <= room.height + SLACK_MM);
        let fits = leaves_gap && inner >= 0.0 && is_in_box && self.keeps_clear(&lines, &bend);
        Bent { lines, bend, size, fits }
    }

    /// A bent line cannot go round a shape, but it can be too long to stop short of it.
    fn keeps_clear(&self, lines: &Lines, bend: &Bend) -> bool {
        let obstacles = self.contours.iter().filter(|contour| contour.side() == Side::Outside);
        let is_free = |square: Rect| !free_spans(obstacles.clone(), square, square.width()).is_empty();
        self.contours.is_empty()
            || lines.seats.iter().all(|seat| {
                let steps = (seat.length / bend.middle_mm) as usize;
                (1..steps)
                    .all(|step| is_free(bend.square(seat.span.start + step as f64 * bend.middle_mm, seat.baseline)))
            })
    }
}
