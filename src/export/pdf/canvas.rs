//! Nodes as the operators of a content stream.

use kurbo::{Affine, BezPath, Cap, Join, PathEl, Point, QuadBez, Rect, Stroke, StrokeOpts};
use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Ref};

use super::file::{COMPACT, deflate};
use super::form::{Form, Label, Uses, fraction, real, roomy};
use super::shared::SharedObjects;
use super::subpaths::{enclosing, has_dot};
use super::{Artwork, Page, Placement, Shown, bent_text, gradients, images, to_points};
use crate::paint::scene::{
    Color, Drawing, FillRule, Gradient, Group, Image, Mix, Node, Paint, Shape, ShapeStyle, blends, bounds,
};

/// Places are rounded to this on the paper. It is an eighth of a dot at 300 DPI, and saves a third of a page's bytes.
const GRAIN_MM: f64 = 0.01;
/// A drawing may be shown at any size, so its places are rounded to a share of its own.
const DRAWING_GRAIN: f64 = 2e-5;

/// Between nodes the graphics state is the initial one, but for the fill colour and the font.
pub struct Canvas<'a> {
    pub shared: &'a SharedObjects,
    pub content: Content,
    pub uses: Uses,
    /// A power of ten: how many places are told apart in one unit of the current space.
    steps: f64,
}

/// The steps in a unit that are at least as fine as `least`.
fn decimal(least: f64) -> f64 {
    10f64.powi((least.log10() - 1e-9).ceil().clamp(0.0, 12.0) as i32)
}

impl<'a> Canvas<'a> {
    pub fn artwork(shared: &SharedObjects, artwork: &Artwork) -> Form {
        Canvas::form(shared, &artwork.nodes, artwork.area, decimal(1.0 / GRAIN_MM))
    }

    pub fn drawing(shared: &SharedObjects, drawing: &Drawing) -> Form {
        let steps = decimal(1.0 / (DRAWING_GRAIN * drawing.bounds.size().max_side()));
        Canvas::form(shared, &drawing.nodes, roomy(drawing.bounds), steps)
    }

    pub fn page(shared: &SharedObjects, page: &Page) -> Form {
        let mut canvas = Canvas::new(shared, decimal(1.0 / GRAIN_MM));
        canvas.content.transform(to_points(page.size).as_coeffs().map(real));
        canvas.nodes(&page.grounds);
        for Placement { artwork, transform, window } in &page.placements {
            canvas.apart(|canvas| {
                canvas.transform(*transform);
                match artwork {
                    Shown::Stored(id) => {
                        window.iter().for_each(|window| canvas.clip_to_rect(*window));
                        canvas.object(id.0);
                    }
                    Shown::Inline(artwork) => {
                        canvas.clip_to_rect(window.map_or(artwork.area, |window| window.intersect(artwork.area)));
                        canvas.nodes(&artwork.nodes);
                    }
                }
            });
        }
        canvas.nodes(&page.marks);
        canvas.finish(page.size.rect())
    }

    fn form(shared: &'a SharedObjects, nodes: &[Node], area: Rect, steps: f64) -> Form {
        let mut canvas = Self::new(shared, steps);
        canvas.nodes(nodes);
        canvas.finish(area)
    }

    fn new(shared: &'a SharedObjects, steps: f64) -> Self {
        Self { shared, content: Content::with_settings_and_capacity(COMPACT, 4096), uses: Uses::default(), steps }
    }

    /// A coordinate, in no more digits than can be seen.
    pub fn place(&self, coordinate: f64) -> f32 {
        real((coordinate * self.steps).round() / self.steps)
    }

    fn finish(self, area: Rect) -> Form {
        Form { content: deflate(self.content.as_bytes()), area, uses: self.uses, isolated: false }
    }

    pub fn nodes(&mut self, nodes: &[Node]) {
        for together in nodes.chunk_by(bent_text::follow_on) {
            match together {
                [Node::Shape(shape)] => self.shape(shape),
                [Node::Text(run)] => self.text(run),
                [Node::Image(image)] => self.image(image),
                [Node::Group(group)] => self.group(group),
                [Node::Drawing(drawing)] => self.object(self.shared.drawing(drawing)),
                letters => self.bent_text(letters),
            }
        }
    }

    /// Whatever `paint` does to the graphics state ends with it.
    pub fn apart(&mut self, paint: impl FnOnce(&mut Self)) {
        let steps = self.steps;
        self.content.save_state();
        paint(self);
        self.steps = steps;
        self.content.restore_state();
    }

    /// Calls `paint` with the fill colour set.
    pub fn filling(&mut self, color: Color, paint: impl FnOnce(&mut Self)) {
        self.content.set_fill_rgb(fraction(color.r), fraction(color.g), fraction(color.b));
        if color.a == u8::MAX {
            return paint(self);
        }
        self.apart(|canvas| {
            canvas.state(color.a, Mix::Normal);
            paint(canvas);
        });
    }

    pub fn pen(&mut self, color: Color, stroke: &Stroke) {
        self.state(color.a, Mix::Normal);
        self.content.set_stroke_rgb(fraction(color.r), fraction(color.g), fraction(color.b));
        self.content.set_line_width(real(stroke.width));
        match stroke.join {
            Join::Miter => self.content.set_miter_limit(real(stroke.miter_limit.max(1.0))),
            Join::Round => self.content.set_line_join(LineJoinStyle::RoundJoin),
            Join::Bevel => self.content.set_line_join(LineJoinStyle::BevelJoin),
        };
        match stroke.start_cap {
            Cap::Butt => {}
            Cap::Round => _ = self.content.set_line_cap(LineCapStyle::RoundCap),
            Cap::Square => _ = self.content.set_line_cap(LineCapStyle::ProjectingSquareCap),
        }
        // Twice over, since an odd number of lengths swaps dashes and gaps. Before PDF 2.0 a phase is never negative.
        let period = 2.0 * stroke.dash_pattern.iter().sum::<f64>();
        if period > 0.0 {
            let dashes = stroke.dash_pattern.iter().map(|&length| real(length));
            self.content.set_dash_pattern(dashes, real(stroke.dash_offset.rem_euclid(period)));
        }
    }

    fn shape(&mut self, Shape { path, paint, style }: &Shape) {
        match (paint, style) {
            _ if path.is_empty() => {}
            (Paint::Solid(color), _) if color.a == 0 => {}
            (_, ShapeStyle::Fill(rule)) => self.fill(path, paint, *rule),
            // To a PDF, a width of 0 means the thinnest line that can be seen.
            (_, ShapeStyle::Stroke(stroke)) if stroke.width <= 0.0 => {}
            (Paint::Solid(color), ShapeStyle::Stroke(stroke)) if stroke.start_cap != Cap::Square || !has_dot(path) => {
                self.apart(|canvas| {
                    canvas.pen(*color, stroke);
                    canvas.path(path);
                    canvas.content.stroke();
                });
            }
            (_, ShapeStyle::Stroke(stroke)) => {
                let band = kurbo::stroke(path, stroke, &StrokeOpts::default(), stroke.width / 200.0);
                self.fill(&band, paint, FillRule::NonZero);
            }
        }
    }

    fn fill(&mut self, path: &BezPath, paint: &Paint, rule: FillRule) {
        let path = enclosing(path);
        match paint {
            _ if path.is_empty() => {}
            Paint::Solid(color) => self.filling(*color, |canvas| {
                canvas.path(&path);
                match rule {
                    FillRule::NonZero => canvas.content.fill_nonzero(),
                    FillRule::EvenOdd => canvas.content.fill_even_odd(),
                };
            }),
            Paint::Gradient(gradient) => self.gradient(gradient, &path, rule),
        }
    }

    fn gradient(&mut self, gradient: &Gradient, path: &BezPath, rule: FillRule) {
        let ids = self.shared.gradients.get(gradient);
        self.apart(|canvas| {
            canvas.clip(path, rule);
            canvas.transform(gradients::placement(gradient, path.control_box()));
            match ids.mask {
                Some(mask) => {
                    canvas.uses.masks.insert(mask);
                    canvas.content.set_parameters(Label::object(mask).name());
                }
                None => canvas.state(gradient.stops[0].1.a, Mix::Normal),
            }
            canvas.uses.shadings.insert(ids.shading);
            canvas.content.shading(Label::object(ids.shading).name());
        });
    }

    fn image(&mut self, image: &Image) {
        if image.visible.is_zero_area() {
            return;
        }
        self.apart(|canvas| {
            if !image.visible.inflate(1e-6, 1e-6).contains_rect(image.rect) {
                canvas.clip_to_rect(image.visible);
            }
            canvas.transform(images::placement(image));
            canvas.object(canvas.shared.images.get(image));
        });
    }

    fn group(&mut self, group: &Group) {
        let alpha = (group.opacity * 255.0).round() as u8;
        let clip = group.clip.as_ref().map(|(path, rule)| (enclosing(path), *rule));
        let shows_nothing = alpha == 0 || clip.as_ref().is_some_and(|(path, _)| path.is_empty());
        if shows_nothing || !group.transform.determinant().is_normal() {
            return;
        }
        // A clip ends the reach of the blends inside it, as in SVG. In a PDF only a layer does that.
        let is_layer =
            group.is_faded_or_isolated() || group.blend != Mix::Normal || (clip.is_some() && blends(&group.nodes));
        self.apart(|canvas| {
            canvas.transform(group.transform);
            if let Some((path, rule)) = &clip {
                canvas.clip(path, *rule);
            }
            if !is_layer {
                canvas.nodes(&group.nodes);
            } else if let Some(area) = bounds(&group.nodes) {
                canvas.state(alpha, group.blend);
                canvas.content.x_object(Label::layer(canvas.uses.layers.len()).name());
                let layer = Self::form(canvas.shared, &group.nodes, roomy(area), canvas.steps);
                canvas.uses.layers.push(Form { isolated: true, ..layer });
            }
        });
    }

    fn object(&mut self, id: Ref) {
        self.uses.objects.insert(id);
        self.content.x_object(Label::object(id).name());
    }

    fn state(&mut self, alpha: u8, blend: Mix) {
        if (alpha, blend) != (u8::MAX, Mix::Normal) {
            if !self.uses.states.contains(&(alpha, blend)) {
                self.uses.states.push((alpha, blend));
            }
            self.content.set_parameters(Label::state(alpha, blend).name());
        }
    }

    pub fn transform(&mut self, transform: Affine) {
        if transform != Affine::IDENTITY {
            let [a, b, c, d, x, y] = transform.as_coeffs();
            self.content.transform([real(a), real(b), real(c), real(d), self.place(x), self.place(y)]);
            self.steps = decimal(self.steps * a.hypot(b).max(c.hypot(d)));
        }
    }

    fn clip(&mut self, path: &BezPath, rule: FillRule) {
        self.path(path);
        match rule {
            FillRule::NonZero => self.content.clip_nonzero().end_path(),
            FillRule::EvenOdd => self.content.clip_even_odd().end_path(),
        };
    }

    fn clip_to_rect(&mut self, area: Rect) {
        let [x, y, width, height] = [area.x0, area.y0, area.width(), area.height()].map(|edge| self.place(edge));
        self.content.rect(x, y, width, height);
        self.content.clip_nonzero().end_path();
    }

    fn path(&mut self, path: &BezPath) {
        let mut start = Point::ZERO;
        let mut last = Point::ZERO;
        for element in path.iter() {
            match element {
                PathEl::MoveTo(to) => {
                    start = to;
                    self.points("m", [to]);
                }
                PathEl::LineTo(to) => self.points("l", [to]),
                PathEl::QuadTo(control, to) => {
                    let cubic = QuadBez::new(last, control, to).raise();
                    self.points("c", [cubic.p1, cubic.p2, to]);
                }
                PathEl::CurveTo(first, second, to) => self.points("c", [first, second, to]),
                PathEl::ClosePath => _ = self.content.close_path(),
            }
            last = element.end_point().unwrap_or(start);
        }
    }

    fn points<const N: usize>(&mut self, operator: &str, points: [Point; N]) {
        let places = points.map(|point| [self.place(point.x), self.place(point.y)]);
        self.content.op(operator).operands(places.into_iter().flatten());
    }
}
