//! Rectangles, circles, polygons and lines.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use kurbo::{Affine, BezPath, Cap, Ellipse, Join, Point, Rect, RoundedRectRadii, Shape as _, Stroke, Vec2};

use super::Pass;
use super::block::BlockContent;
use super::scope::Scope;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::design::template::choices::{Anchor, Direction, Kind};
use crate::design::template::fill::Fill;
use crate::design::template::properties as props;
use crate::design::template::values::{Length, Sides};
use crate::paint::scene::{Color, FillRule, Node, Paint, Shape, ShapeStyle};

/// How far a curve may stray from the true arc.
const TOLERANCE_MM: f64 = 0.001;
/// With more sides than this a polygon cannot be told from one with this many.
const MOST_SIDES: usize = 1000;
/// This many corners take the memory of an element, and count as one.
const CORNERS_PER_ELEMENT: usize = 16;

#[derive(Clone)]
pub enum Form {
    /// With its corners' radii.
    Rectangle(Sides),
    Circle,
    Regular(usize),
    Points(Vec<[Length; 2]>),
}

impl Default for Form {
    fn default() -> Self {
        Self::Rectangle(Sides::default())
    }
}

pub struct ShapeContent {
    form: Form,
    fill: Option<Fill>,
    fill_opacity: f64,
    stroke: Option<(Length, Color)>,
    outer: Option<Fill>,
    tint: Option<(Color, f64)>,
}

pub struct LineContent {
    /// 0 for a horizontal line.
    pub axis: usize,
    pub width: Length,
    color: Color,
    align: [f64; 2],
}

impl Pass<'_> {
    pub(super) fn shape_content(&mut self, scope: &Scope<'_>, kind: Kind) -> BlockContent {
        let form = match kind {
            Kind::Circle => Form::Circle,
            Kind::Polygon => match (self.get(scope, props::POINTS), self.get(scope, props::SIDES)) {
                (Some(points), _) => Form::Points(points.0),
                (None, Some(sides)) => Form::Regular(sides.0.min(MOST_SIDES)),
                (None, None) => {
                    let fault =
                        Diagnostic::new(Code::KeyMissing, "A Polygon needs Sides or Points.").hint("Add \"Sides\": 6.");
                    self.report(fault.at(&scope.element.pointer));
                    return BlockContent::Nothing;
                }
            },
            _ => Form::Rectangle(self.get(scope, props::CORNER_RADIUS).unwrap_or_default()),
        };
        let corners = match &form {
            Form::Regular(sides) => *sides,
            Form::Points(points) => points.len(),
            _ => 0,
        };
        if let Err(limit) = self.resolver.count_blocks(corners / CORNERS_PER_ELEMENT) {
            self.report(limit.at(&scope.element.pointer));
        }
        let (width, color) = self.stroke(scope);
        let amount = self.get(scope, props::SHAPE_TINT).map_or(1.0, |percent| percent.0 / 100.0);
        BlockContent::Shape(Box::new(ShapeContent {
            form,
            fill: self.get(scope, props::FILL_COLOR),
            fill_opacity: self.get(scope, props::FILL_OPACITY).map_or(1.0, |opacity| opacity.0),
            stroke: width.map(|width| (width, color)),
            outer: self.get(scope, props::OUTER_COLOR),
            tint: self.get(scope, props::TINT_COLOR).map(|color| (color, amount)),
        }))
    }

    pub(super) fn line_content(&mut self, scope: &Scope<'_>) -> BlockContent {
        let (width, color) = self.stroke(scope);
        let axis = usize::from(self.get(scope, props::ORIENTATION) == Some(Direction::Vertical));
        let align = self.get(scope, props::IMAGE_ALIGN).unwrap_or(Anchor::Center).shares();
        BlockContent::Line(LineContent { axis, width: width.unwrap_or(Length::Mm(0.5)), color, align })
    }

    fn stroke(&mut self, scope: &Scope<'_>) -> (Option<Length>, Color) {
        let width = self.get(scope, props::STROKE).or_else(|| self.get(scope, props::STROKE_MM)).map(|width| width.0);
        let opacity = self.get(scope, props::STROKE_OPACITY).map_or(1.0, |opacity| opacity.0);
        (width, self.get(scope, props::STROKE_COLOR).unwrap_or(Color::BLACK).faded(opacity))
    }
}

impl ShapeContent {
    pub fn aspect(&self) -> Option<f64> {
        match self.form {
            Form::Circle => Some(1.0),
            Form::Regular(sides) => Some(regular(sides, false).bounding_box().aspect_ratio_width()),
            _ => None,
        }
    }

    /// `bled` is `area` with the bleed that it reaches into, which changes nothing of what lies inside the trim.
    pub fn paint(&self, area: Rect, bled: Rect, out: &mut Vec<Node>) {
        let path = self.form.path(area);
        let mut nodes = Vec::new();
        nodes.extend(self.outer.as_ref().map(|outer| outside(&path, bled, outer.paint(area))));
        let stroke = self.stroke.map(|(width, color)| (width.mm(area.width()), color));
        if let Some(fill) = &self.fill {
            let mut paint = fill.paint(path.bounding_box());
            paint.map_colors(|color| color.faded(self.fill_opacity));
            // Beneath a solid line the fill stops short of the edge, where it would show as a fringe.
            let hidden =
                stroke.filter(|(_, color)| color.a == 255).and_then(|(width, _)| self.form.inset(area, width / 2.0));
            nodes.push(Node::fill(hidden.unwrap_or(if self.form.is_square() { rectangle(bled) } else { path }), paint));
        }
        nodes.extend(stroke.and_then(|(width, color)| self.form.edge(area, bled, width, Paint::Solid(color))));
        out.extend(nodes.into_iter().map(|node| match self.tint {
            Some((color, amount)) => node.tinted(color, amount),
            None => node,
        }));
    }

    pub fn form(&self) -> &Form {
        &self.form
    }
}

impl Form {
    pub fn path(&self, area: Rect) -> BezPath {
        match self {
            Self::Rectangle(radii) => rounded(area, *radii).unwrap_or_else(|| rectangle(area)),
            Self::Circle => {
                ellipse(Rect::from_center_size(area.center(), (area.size().min_side(), area.size().min_side())))
            }
            Self::Regular(sides) => {
                let unit = regular(*sides, area.width() > area.height());
                let bounds = unit.bounding_box();
                let scale = (area.width() / bounds.width()).min(area.height() / bounds.height());
                Affine::translate(area.center().to_vec2())
                    * Affine::scale(scale)
                    * Affine::translate(-bounds.center().to_vec2())
                    * unit
            }
            Self::Points(points) => {
                polygon(points.iter().map(|[x, y]| area.origin() + (x.mm(area.width()), y.mm(area.height()))))
            }
        }
    }

    /// The outline `by` mm further in, where that has the same form.
    fn inset(&self, area: Rect, by: f64) -> Option<BezPath> {
        let inner = (2.0 * by < area.size().min_side()).then(|| area.inflate(-by, -by))?;
        match self {
            Self::Circle => Some(self.path(inner)),
            Self::Rectangle(radii) => {
                let radii = radii.0.map(|radius| radius.mm(area.size().min_side()));
                let smaller = Sides(radii.map(|radius| Length::Mm((radius - by).max(0.0))));
                radii.iter().all(|&radius| radius == 0.0 || radius > by).then(|| Self::Rectangle(smaller).path(inner))
            }
            _ => None,
        }
    }

    fn is_square(&self) -> bool {
        matches!(self, Self::Rectangle(radii) if radii.0.iter().all(|radius| radius.mm(1.0) <= 0.0))
    }

    /// A line along the inside of the outline. A rectangle's goes on outwards as far as `bled`.
    pub fn edge(&self, area: Rect, bled: Rect, width: f64, paint: Paint) -> Option<Node> {
        if let (Self::Rectangle(_), Some(inner), true) = (self, self.inset(area, width), bled != area && width > 0.0) {
            return Some(outside(&inner, bled, paint));
        }
        (width > 0.0).then(|| match self.inset(area, width / 2.0).filter(|_| 2.0 * width < area.size().min_side()) {
            Some(middle) => Node::stroke(middle, paint, mitred(width)),
            None => Node::clipped(self.path(area), vec![Node::stroke(self.path(area), paint, mitred(2.0 * width))]),
        })
    }
}

impl LineContent {
    pub fn paint(&self, area: Rect, out: &mut Vec<Node>) {
        let width = self.width.mm(if self.axis == 0 { area.height() } else { area.width() });
        let size = if self.axis == 0 { (area.width(), width) } else { (width, area.height()) };
        let spare = Vec2::new((area.width() - size.0) * self.align[0], (area.height() - size.1) * self.align[1]);
        out.push(Node::fill(rectangle(Rect::from_origin_size(area.origin() + spare, size)), Paint::Solid(self.color)));
    }
}

pub fn mitred(width: f64) -> Stroke {
    Stroke::new(width).with_join(Join::Miter).with_miter_limit(10.0).with_caps(Cap::Butt)
}

/// Paints what of `area` lies outside `path`.
pub fn outside(path: &BezPath, area: Rect, paint: Paint) -> Node {
    let path = rectangle(area).into_iter().chain(path).collect();
    Node::Shape(Shape { path, paint, style: ShapeStyle::Fill(FillRule::EvenOdd) })
}

pub fn rectangle(area: Rect) -> BezPath {
    area.to_path(TOLERANCE_MM)
}

/// Nothing if no corner is rounded.
pub fn rounded(area: Rect, radii: Sides) -> Option<BezPath> {
    let [a, b, c, d] = radii.0.map(|radius| radius.mm(area.size().min_side()).max(0.0));
    (a + b + c + d > 0.0).then(|| area.to_rounded_rect(RoundedRectRadii::new(a, b, c, d)).to_path(TOLERANCE_MM))
}

pub fn ellipse(area: Rect) -> BezPath {
    let mut path = Ellipse::from_rect(area).to_path(TOLERANCE_MM);
    path.close_path();
    path
}

/// A hexagon that touches every side of `area`: flat on top if that is wider than high, else pointed.
pub fn hexagon(area: Rect) -> BezPath {
    let corners = [(0.5, 0.0), (1.0, 0.25), (1.0, 0.75), (0.5, 1.0), (0.0, 0.75), (0.0, 0.25)];
    let flat = area.width() > area.height();
    let corners = corners.into_iter().map(|(x, y)| if flat { (y, x) } else { (x, y) });
    polygon(corners.map(|(x, y)| area.origin() + (x * area.width(), y * area.height())))
}

/// Of radius 1, standing on a side. A hexagon stands on a corner unless it is to be `wide`.
fn regular(sides: usize, wide: bool) -> BezPath {
    let first = FRAC_PI_2 + if sides == 6 && !wide { 0.0 } else { PI / sides as f64 };
    polygon((0..sides).map(|corner| Vec2::from_angle(first + TAU * corner as f64 / sides as f64).to_point()))
}

fn polygon(corners: impl Iterator<Item = Point>) -> BezPath {
    let mut path = BezPath::new();
    corners.enumerate().for_each(|(at, corner)| if at == 0 { path.move_to(corner) } else { path.line_to(corner) });
    path.close_path();
    path
}
