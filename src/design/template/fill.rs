//! What a shape is filled with: a colour, or a CSS gradient.

use kurbo::{Affine, Point, Rect, Vec2};

use super::values::{FromText, Length, invalid};
use crate::base::diagnostic::Diagnostic;
use crate::data::sheet::DecimalStyle;
use crate::paint::scene::{Color, Gradient, GradientGeometry, Paint};

const MOST_STOPS: usize = 256;

#[derive(Clone, Debug)]
pub enum Fill {
    Solid(Color),
    Gradient(Form, Vec<(Option<Length>, Color)>),
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// Clockwise from upwards, in radians.
    Angle(f64),
    /// Towards a side or corner: -1, 0 or 1 across and down.
    Towards(Vec2),
    Radial {
        circle: bool,
        closest: bool,
        corner: bool,
        center: [Length; 2],
    },
}

impl FromText for Fill {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        let lower = text.to_lowercase();
        let Some((kind, arguments)) = lower.strip_suffix(')').and_then(|call| call.split_once("-gradient(")) else {
            return Color::from_text(text, decimals).map(Self::Solid);
        };
        let wrong = || {
            let forms = "Write linear-gradient(to right, red, blue 80%) or radial-gradient(circle at top, red, blue).";
            invalid(text, "a gradient that can be drawn", forms)
        };
        let arguments = outside_brackets(arguments, ',');
        let first = arguments.first().ok_or_else(wrong)?;
        let (given, default) = match kind {
            "linear" => (linear(first), Form::Towards(Vec2::new(0.0, 1.0))),
            "radial" => (radial(first), radial("ellipse").ok_or_else(wrong)?),
            _ => return Err(wrong()),
        };
        let mut stops = Vec::new();
        for stop in &arguments[usize::from(given.is_some())..] {
            let words = outside_brackets(stop, ' ');
            let (color, places) = words.split_first().ok_or_else(wrong)?;
            let color = Color::from_text(color, decimals)?;
            stops.extend(places.is_empty().then_some((None, color)));
            for place in places {
                stops.push((Some(Length::from_text(place, decimals)?), color));
            }
        }
        if !(2..=MOST_STOPS).contains(&stops.len()) {
            Err(wrong())
        } else {
            Ok(Self::Gradient(given.unwrap_or(default), stops))
        }
    }

    fn schema() -> serde_json::Value {
        Color::schema()
    }
}

fn outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let pieces = text.split(move |letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0 && letter == separator
    });
    pieces.map(str::trim).filter(|piece| !piece.is_empty()).collect()
}

/// -1 or 1 along the axis that a side's name belongs to.
fn side(word: &str) -> Option<Vec2> {
    let sides = [("left", (-1.0, 0.0)), ("right", (1.0, 0.0)), ("top", (0.0, -1.0)), ("bottom", (0.0, 1.0))];
    sides.into_iter().find(|(name, _)| *name == word).map(|(_, direction)| direction.into())
}

fn linear(first: &str) -> Option<Form> {
    if let Some(sides) = first.strip_prefix("to ") {
        let towards = sides.split_whitespace().map(side).sum::<Option<Vec2>>()?;
        return (towards != Vec2::ZERO).then_some(Form::Towards(towards));
    }
    let units = [("deg", 1f64.to_radians()), ("rad", 1.0), ("turn", std::f64::consts::TAU)];
    let angle =
        units.into_iter().find_map(|(unit, radians)| Some(first.strip_suffix(unit)?.parse::<f64>().ok()? * radians));
    angle.filter(|angle| angle.is_finite()).map(Form::Angle)
}

fn radial(first: &str) -> Option<Form> {
    let mut circle = false;
    let mut closest = false;
    let mut corner = true;
    let mut words = first.split_whitespace();
    for word in words.by_ref().take_while(|word| *word != "at") {
        match word.split_once('-') {
            None if word == "circle" || word == "ellipse" => circle = word == "circle",
            Some((far @ ("closest" | "farthest"), to @ ("side" | "corner"))) => {
                (closest, corner) = (far == "closest", to == "corner")
            }
            _ => return None,
        }
    }
    let mut center = [Length::Share(0.5); 2];
    for (place, word) in words.enumerate().filter(|(_, word)| *word != "center") {
        match side(word) {
            Some(Vec2 { x, y }) => center[usize::from(x == 0.0)] = Length::Share((x + y + 1.0) / 2.0),
            None => *center.get_mut(place)? = Length::from_text(word, DecimalStyle::default()).ok()?,
        }
    }
    Some(Form::Radial { circle, closest, corner, center })
}

impl Fill {
    /// The paint for a shape whose box is `area`, placed as CSS places it.
    pub fn paint(&self, area: Rect) -> Paint {
        let (form, stops) = match self {
            Self::Solid(color) => return Paint::Solid(*color),
            Self::Gradient(form, stops) => (*form, stops),
        };
        let line = |direction: Vec2| {
            let length = (area.width() * direction.x).abs() + (area.height() * direction.y).abs();
            let start = area.center() - direction * length / 2.0;
            let end = area.center() + direction * length / 2.0;
            (GradientGeometry::Linear { start, end }, Affine::IDENTITY, length)
        };
        let (geometry, transform, length) = match form {
            Form::Angle(angle) => line(Vec2::new(angle.sin(), -angle.cos())),
            // At right angles to the diagonal between the other two corners.
            Form::Towards(to) => line(Vec2::new(to.x * area.height(), to.y * area.width()).normalize()),
            Form::Radial { circle, closest, corner, center } => {
                let offset = Vec2::new(center[0].mm(area.width()), center[1].mm(area.height()));
                let pick = |a: f64, b: f64| if closest { a.abs().min(b.abs()) } else { a.abs().max(b.abs()) };
                let reach =
                    Vec2::new(pick(offset.x, area.width() - offset.x), pick(offset.y, area.height() - offset.y));
                let radii = match (circle, corner) {
                    (true, true) => Vec2::splat(reach.length()),
                    (true, false) => Vec2::splat(pick(reach.x, reach.y)),
                    (false, true) => reach * std::f64::consts::SQRT_2,
                    (false, false) => reach,
                };
                let radius = radii.x.max(0.001);
                let squash = radii.y.max(0.001) / radii.x.max(0.001);
                let place =
                    Affine::translate(area.origin().to_vec2() + offset) * Affine::scale_non_uniform(1.0, squash);
                (GradientGeometry::Radial { focus: Point::ZERO, center: Point::ZERO, radius }, place, radius)
            }
        };
        if length > 0.0 {
            Gradient::paint(geometry, transform, placed(stops, length))
        } else {
            Paint::Solid(stops[0].1)
        }
    }
}

/// Gives each stop its offset: those without one are spread evenly between their neighbours.
fn placed(stops: &[(Option<Length>, Color)], length_mm: f64) -> Vec<(f32, Color)> {
    let given = |at: usize| stops[at].0.map(|place| (place.mm(length_mm) / length_mm) as f32);
    let mut placed: Vec<(f32, Color)> = Vec::new();
    for (at, &(_, color)) in stops.iter().enumerate() {
        let before = placed.last().map(|stop| stop.0);
        let offset = given(at).unwrap_or_else(|| {
            let (next, offset) =
                (at..stops.len()).find_map(|next| Some((next, given(next)?))).unwrap_or((stops.len() - 1, 1.0));
            before.map_or(0.0, |before| before + (offset - before) / (next - at + 1) as f32)
        });
        let offset = offset.max(before.unwrap_or(offset));
        if color.a > 0 {
            placed.push((offset, color));
            continue;
        }
        // As in CSS, a fade to `transparent` keeps its colour instead of passing through grey.
        let neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().flatten().filter_map(|other| stops.get(other));
        placed.extend(neighbours.map(|&(_, other)| (offset, Color { a: 0, ..other })));
    }
    within_line(&placed)
}

/// The stops from 0 to 1, with one at either end for the colour that those beyond it give there.
fn within_line(stops: &[(f32, Color)]) -> Vec<(f32, Color)> {
    let at = |end: f32| {
        let pair = stops.windows(2).find(|pair| pair[0].0 < end && end < pair[1].0)?;
        let (from, to, share) = (pair[0].1, pair[1].1, f64::from((end - pair[0].0) / (pair[1].0 - pair[0].0)));
        let alpha = f64::from(from.a) + (f64::from(to.a) - f64::from(from.a)) * share;
        Some((end, Color { a: alpha.round() as u8, ..from.tinted(Color { a: 255, ..to }, share) }))
    };
    let inside = stops.iter().copied().filter(|(offset, _)| (0.0..=1.0).contains(offset));
    let kept: Vec<_> = at(0.0).into_iter().chain(inside).chain(at(1.0)).collect();
    let nearest = stops.iter().rfind(|(offset, _)| *offset < 0.0).or(stops.first());
    if kept.is_empty() { nearest.map(|&(_, color)| (0.0, color)).into_iter().collect() } else { kept }
}
