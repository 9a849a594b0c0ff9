//! Rectangles, circles, polygons and lines. A [`Form`] is an outline without a size, which is fitted to a box when it
//! is painted. Strokes and borders lie inside the outline, so they never make an element larger.

mod bleeding;
mod effects;
mod outline;

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use kurbo::{Affine, BezPath, Cap, Ellipse, Join, Point, Rect, RoundedRectRadii, Shape as _, Stroke, Vec2};

pub use self::bleeding::Bleed;
use super::Pass;
use super::block::BlockContent;
use super::scope::Scope;
use crate::base::axes::{Axes, Axis};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::design::template::choices::{Anchor, Direction, Kind};
use crate::design::template::fill::Fill;
use crate::design::template::properties as props;
use crate::design::template::values::{Length, Sides};
use crate::paint::scene::{Color, FillRule, Group, Node, Paint, Shape, ShapeStyle};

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
    Points(Vec<Axes<Length>>),
}

impl Default for Form {
    fn default() -> Self {
        Self::BOX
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
    /// Along which it runs.
    pub axis: Axis,
    pub width: Length,
    color: Color,
    align: Axes<f64>,
    /// Where its box lies in a row, column or grid.
    pub box_align: Axes<Option<f64>>,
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
        let axis = match self.get(scope, props::ORIENTATION) {
            Some(Direction::Vertical) => Axis::Y,
            Some(Direction::Horizontal) | None => Axis::X,
        };
        let given = self.get(scope, props::IMAGE_ALIGN);
        let align = given.unwrap_or(Anchor::Center).shares();
        let box_align = given.map_or(Axes::NONE, Anchor::named_shares);
        BlockContent::Line(LineContent { axis, width: width.unwrap_or(Length::Mm(0.5)), color, align, box_align })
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
            Form::Regular(sides) => Some(regular(sides, Axis::Y).bounding_box().aspect_ratio_width()),
            _ => None,
        }
    }

    /// The bleed changes nothing of what lies inside the cut.
    pub fn paint(&self, area: Rect, bleed: Option<&Bleed>, out: &mut Vec<Node>) {
        let path = self.form.path(area);
        let bled = bleed.and_then(|bleed| bleed.outline(&self.form, area));
        let mut nodes = Vec::new();
        if let Some(outer) = &self.outer {
            nodes.push(outside(&path, bleed.map_or(area, |bleed| bleed.area), outer.paint(area)));
        }
        let stroke = self.stroke.map(|(width, color)| (width.mm(area.width()), color));
        if let Some(fill) = &self.fill {
            let mut paint = fill.paint(path.bounding_box());
            paint.map_colors(|color| color.faded(self.fill_opacity));
            // Beneath a solid line the fill stops short of the edge, where it would show as a fringe.
            let short_of_edge = match stroke {
                Some((width, color)) if color.a == u8::MAX => self.form.inset(area, width / 2.0),
                _ => None,
            };
            nodes.push(match (short_of_edge, &bled) {
                (Some(short), _) => Node::fill(short, paint),
                (None, Some(bled)) if self.form.has_square_corners() => Node::fill(bled.clone(), paint),
                (None, Some(bled)) => even_odd(bled.clone(), paint),
                (None, None) => Node::fill(path, paint),
            });
        }
        if let Some((width, color)) = stroke {
            nodes.extend(self.form.edge(area, bled, width, Paint::Solid(color)));
        }
        out.extend(nodes.into_iter().map(|node| match self.tint {
            Some((color, amount)) => node.tinted(color, amount),
            None => node,
        }));
    }
}

impl Form {
    const BOX: Self = Self::Rectangle(Sides([Length::Mm(0.0); 4]));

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
    fn inset(&self, area: Rect, by: f64) -> Option<BezPath> {
        let stays = |radius: Length| {
            let radius = radius.mm(area.size().min_side());
            radius == 0.0 || radius > by
        };
        match self {
            Self::Rectangle(radii) if !radii.0.into_iter().all(stays) => None,
            _ => self.within(area, by),
        }
    }

    fn has_square_corners(&self) -> bool {
        matches!(self, Self::Rectangle(radii) if radii.0.iter().all(|radius| radius.mm(1.0) <= 0.0))
    }

    /// A line along the inside of the outline. It goes on outwards as far as `bled`, the outline with its bleed.
    pub fn edge(&self, area: Rect, bled: Option<BezPath>, width: f64, paint: Paint) -> Option<Node> {
        let width = Some(width).filter(|width| *width > 0.0)?;
        if let Some(mut bled) = bled {
            if matches!(self, Self::Rectangle(_) | Self::Circle) {
                bled.extend(self.within(area, width).unwrap_or_default());
                return Some(even_odd(bled, paint));
            }
            bled.extend(self.path(area));
            let line = Node::stroke(self.path(area), paint.clone(), mitred(2.0 * width));
            return Some(Node::Group(Group::of(vec![even_odd(bled, paint), line])));
        }
        if 2.0 * width < area.size().min_side()
            && let Some(middle) = self.inset(area, width / 2.0)
        {
            return Some(Node::stroke(middle, paint, mitred(width)));
        }
        // With no outline further in to follow, it is the inner half of a line of twice the width.
        let doubled = Node::stroke(self.path(area), paint, mitred(2.0 * width));
        Some(Node::clipped(self.path(area), vec![doubled]))
    }
}

impl LineContent {
    pub fn paint(&self, area: Rect, out: &mut Vec<Node>) {
        out.push(Node::fill(rectangle(self.bar(area)), Paint::Solid(self.color)));
    }

    /// What the line covers of its box.
    fn bar(&self, area: Rect) -> Rect {
        let room = Axes::from(area.size());
        let across = self.axis.other();
        let mut size = room;
        size[across] = self.width.mm(room[across]);
        let offset = Axes::from_fn(|axis| (room[axis] - size[axis]) * self.align[axis]);
        Rect::from_origin_size(area.origin() + offset.to_vec2(), size.to_size())
    }
}

pub fn mitred(width: f64) -> Stroke {
    Stroke::new(width).with_join(Join::Miter).with_miter_limit(10.0).with_caps(Cap::Butt)
}

/// Paints what of `area` lies outside `path`.
pub fn outside(path: &BezPath, area: Rect, paint: Paint) -> Node {
    even_odd(rectangle(area).into_iter().chain(path).collect(), paint)
}

fn even_odd(path: BezPath, paint: Paint) -> Node {
    Node::Shape(Shape { path, paint, style: ShapeStyle::Fill(FillRule::EvenOdd) })
}

pub fn corners(Rect { x0, y0, x1, y1 }: Rect) -> [Point; 4] {
    [(x0, y0), (x1, y0), (x0, y1), (x1, y1)].map(Point::from)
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

/// Of radius 1, standing on a side. A hexagon has its opposite corners along `longer`.
fn regular(sides: usize, longer: Axis) -> BezPath {
    let stands_on_corner = sides == 6 && longer == Axis::Y;
    let first = FRAC_PI_2 + if stands_on_corner { 0.0 } else { PI / sides as f64 };
    polygon((0..sides).map(|corner| Vec2::from_angle(first + TAU * corner as f64 / sides as f64).to_point()))
}

fn polygon(mut corners: impl Iterator<Item = Point>) -> BezPath {
    let mut path = BezPath::new();
    if let Some(first) = corners.next() {
        path.move_to(first);
    }
    for corner in corners {
        path.line_to(corner);
    }
    path.close_path();
    path
}
