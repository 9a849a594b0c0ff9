//! Rectangles, circles, polygons, paths and lines. A [`Form`] is an outline without a size, which is fitted to a box when it
//! is painted. Strokes and borders lie inside the outline, so they never make an element larger.

mod bleeding;
mod effects;
mod form;
mod outline;
mod path;
mod qr;

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use kurbo::{BezPath, Cap, Ellipse, Join, Line, Point, Rect, RoundedRectRadii, Shape as _, Stroke, Vec2};

pub use self::bleeding::Bleed;
pub use self::form::Form;
use self::form::Pen;
use self::path::PathForm;
pub use self::path::closed_parts;
use self::qr::Qr;
use super::Pass;
use super::block::BlockContent;
use super::paint::Setting;
use super::scope::Scope;
use crate::base::axes::{Axes, Axis};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::design::template::choices::{Anchor, Direction, Kind, PathFit};
use crate::design::template::fill::Fill;
use crate::design::template::properties as props;
use crate::design::template::values::art::Dash;
use crate::design::template::values::{Length, Sides};
use crate::paint::scene::{Color, FillRule, Node, Paint, Shape, ShapeStyle};

/// How far a curve may stray from the true arc.
const TOLERANCE_MM: f64 = 0.001;
/// With more sides than this a polygon cannot be told from one with this many.
const MOST_SIDES: usize = 1000;
/// This many corners take the memory of an element, and count as one.
pub const CORNERS_PER_ELEMENT: usize = 16;

#[derive(Default)]
pub struct ShapeContent {
    form: Form,
    fill: Option<Fill>,
    fill_opacity: f64,
    stroke: Option<Pen>,
    /// With `Clip` its line is drawn after its children, which would hide it.
    clips: bool,
    outer: Option<Fill>,
    tint: Option<(Color, f64)>,
    qr: Option<Qr>,
}

pub struct LineContent {
    /// Along which it runs.
    pub axis: Axis,
    pub width: Length,
    color: Color,
    dash: Dash,
    align: Axes<f64>,
    /// Where its box lies in a row, column or grid.
    pub box_align: Axes<Option<f64>>,
}

impl Pass<'_> {
    pub(super) fn shape_content(&mut self, scope: &Scope<'_>, kind: Kind) -> BlockContent {
        let (width, color, dash) = self.stroke(scope);
        let form = match kind {
            Kind::Path => {
                let Some(data) = self.get(scope, props::PATH_SOURCE) else { return BlockContent::Nothing };
                let fit = self.get(scope, props::PATH_FIT).unwrap_or(PathFit::Contain);
                Form::Path(PathForm::new(data, fit, width).into())
            }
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
            Form::Path(path) => path.corners(),
            _ => 0,
        };
        if let Err(limit) = self.resolver.count_blocks(corners / CORNERS_PER_ELEMENT) {
            self.report(limit.at(&scope.element.pointer));
        }
        let amount = self.get(scope, props::SHAPE_TINT).map_or(1.0, |percent| percent.0 / 100.0);
        BlockContent::Shape(Box::new(ShapeContent {
            form,
            fill: self.get(scope, props::FILL_COLOR),
            fill_opacity: self.get(scope, props::FILL_OPACITY).map_or(1.0, |opacity| opacity.0),
            stroke: width.map(|width| Pen { width, color, dash }),
            clips: width.is_some() && self.get(scope, props::CLIP) == Some(true),
            outer: self.get(scope, props::OUTER_COLOR),
            tint: self.get(scope, props::TINT_COLOR).map(|color| (color, amount)),
            qr: None,
        }))
    }

    pub(super) fn line_content(&mut self, scope: &Scope<'_>) -> BlockContent {
        let (width, color, dash) = self.stroke(scope);
        let axis = match self.get(scope, props::ORIENTATION) {
            Some(Direction::Vertical) => Axis::Y,
            Some(Direction::Horizontal) | None => Axis::X,
        };
        let given = self.get(scope, props::IMAGE_ALIGN);
        let align = given.unwrap_or(Anchor::Center).shares();
        let box_align = given.map_or(Axes::NONE, Anchor::named_shares);
        BlockContent::Line(LineContent { axis, width: width.unwrap_or(Length::Mm(0.5)), color, dash, align, box_align })
    }

    fn stroke(&mut self, scope: &Scope<'_>) -> (Option<Length>, Color, Dash) {
        let width = self.get(scope, props::STROKE).or_else(|| self.get(scope, props::STROKE_MM)).map(|width| width.0);
        let opacity = self.get(scope, props::STROKE_OPACITY).map_or(1.0, |opacity| opacity.0);
        let color = self.get(scope, props::STROKE_COLOR).unwrap_or(Color::BLACK).faded(opacity);
        (width, color, self.get(scope, props::DASH).unwrap_or_default())
    }

    pub(super) fn paint_shape(
        &mut self,
        shape: &ShapeContent,
        area: Rect,
        bleed: Option<&Bleed>,
        setting: Setting,
        out: &mut Vec<Node>,
    ) {
        match &shape.qr {
            Some(qr) => out.push(self.paint_qr(qr, area, setting)),
            None => shape.paint(area, bleed, out),
        }
    }
}

impl ShapeContent {
    pub fn aspect(&self) -> Option<f64> {
        match &self.form {
            Form::Path(path) => path.aspect(),
            Form::Circle => Some(1.0),
            Form::Regular(sides) => Some(regular(*sides, Axis::Y).bounding_box().aspect_ratio_width()),
            _ => None,
        }
    }

    /// The bleed changes nothing of what lies inside the cut.
    fn paint(&self, area: Rect, bleed: Option<&Bleed>, out: &mut Vec<Node>) {
        let path = self.form.path(area);
        let bled = bleed.and_then(|bleed| bleed.outline(&self.form, area));
        let mut nodes = Vec::new();
        if let Some(outer) = &self.outer {
            nodes.push(outside(&path, bleed.map_or(area, |bleed| bleed.area), outer.paint(area)));
        }
        if let Some(fill) = &self.fill {
            let mut paint = fill.paint(path.bounding_box());
            paint.map_colors(|color| color.faded(self.fill_opacity));
            nodes.push(match (self.beneath_line(area), &bled) {
                (Some(short), _) => Node::fill(short, paint),
                (None, Some(bled)) if self.form.bled_rule() == FillRule::NonZero => Node::fill(bled.clone(), paint),
                (None, Some(bled)) => even_odd(bled.clone(), paint),
                (None, None) => Node::fill(path, paint),
            });
        }
        out.extend(nodes.into_iter().map(|node| self.tinted(node)));
        if !self.clips {
            out.extend(self.line(area, bled));
        }
    }

    /// An outline that a solid line hides. What stops there, short of the edge, does not show as a fringe.
    fn beneath_line(&self, area: Rect) -> Option<BezPath> {
        let pen = self.stroke.filter(|pen| pen.color.a == u8::MAX && pen.dash.is_solid())?;
        self.form.inset(area, pen.width.mm(area.width()) / 2.0)
    }

    fn line(&self, area: Rect, bled: Option<BezPath>) -> Option<Node> {
        Some(self.tinted(self.form.edge(area, bled, self.stroke.as_ref()?)?))
    }

    fn tinted(&self, node: Node) -> Node {
        match self.tint {
            Some((color, amount)) => node.tinted(color, amount),
            None => node,
        }
    }
}

impl LineContent {
    pub fn paint(&self, area: Rect, out: &mut Vec<Node>) {
        let bar = self.bar(area);
        if self.dash.is_solid() {
            return out.push(Node::fill(rectangle(bar), Paint::Solid(self.color)));
        }
        let Point { x, y } = bar.center();
        let middle = match self.axis {
            Axis::X => Line::new((bar.x0, y), (bar.x1, y)),
            Axis::Y => Line::new((x, bar.y0), (x, bar.y1)),
        };
        let pen = Pen { width: self.width, color: self.color, dash: self.dash };
        out.push(pen.stroke(middle.to_path(TOLERANCE_MM), mitred(self.axis.other().of(bar.size()))));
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
