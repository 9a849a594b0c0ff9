//! Letters that something opaque is painted over.

use kurbo::{Affine, BezPath, Point, Rect, Shape as _};

use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::paint::scene::{Color, FillRule, GlyphRun, Mix, Node, Paint, PictureSource, ShapeStyle};

/// How many boxes and path segments are looked at for one face, which keeps a face with very many elements linear.
const MOST_STEPS: usize = 2_000_000;

/// A layer that is at least this opaque hides what lies beneath it.
const OPAQUE: f32 = 0.9999;

/// A warning for each run of text that has a letter beneath a later solid shape or photograph.
pub fn hidden_texts(nodes: &[Node], background: Color) -> Vec<Diagnostic> {
    let mut walk = Walk { background, showing: Vec::new(), clips: Vec::new(), steps: 0, warnings: Vec::new() };
    walk.nodes(nodes, Affine::IDENTITY, 1.0);
    walk.warnings
}

/// A filled path, and the transform from the face's space to its own.
type Region<'a> = (&'a BezPath, FillRule, Affine);

struct Walk<'a> {
    background: Color,
    /// The runs so far, each with its transform and the box around it on the face.
    showing: Vec<(&'a GlyphRun, Affine, Rect)>,
    clips: Vec<Region<'a>>,
    steps: usize,
    warnings: Vec<Diagnostic>,
}

impl<'a> Walk<'a> {
    fn nodes(&mut self, nodes: &'a [Node], transform: Affine, opacity: f32) {
        for node in nodes {
            let may_cover = opacity >= OPAQUE && !self.showing.is_empty() && self.steps < MOST_STEPS;
            match node {
                Node::Text(run) if run.origin.is_some() && !self.is_watermark(run.color, opacity) => {
                    let around = cores(run).reduce(|all, one| all.union(one));
                    self.showing.extend(around.map(|around| (run, transform, transform.transform_rect_bbox(around))));
                }
                Node::Group(group) if group.blend == Mix::Normal => {
                    let (inner, outer_clips) = (transform * group.transform, self.clips.len());
                    self.clips.extend(group.clip.iter().map(|(path, rule)| (path, *rule, inner.inverse())));
                    self.nodes(&group.nodes, inner, opacity * group.layer_opacity());
                    self.clips.truncate(outer_clips);
                }
                Node::Shape(shape) if may_cover && is_opaque(&shape.paint) => {
                    if let ShapeStyle::Fill(rule) = shape.style {
                        self.cover(&shape.path, rule, transform);
                    }
                }
                // Of the kinds of image, only a JPEG is known to be opaque before it is decoded.
                Node::Image(image) if may_cover => {
                    if matches!(&image.picture.source, PictureSource::Bitmap(file) if file.jpeg.is_some()) {
                        self.cover(&image.visible.to_path(0.0), FillRule::NonZero, transform);
                    }
                }
                _ => {}
            }
        }
    }

    /// A faint text is meant to lie beneath others. One of the background's own colour must lie on something else.
    fn is_watermark(&self, color: Color, opacity: f32) -> bool {
        let Color { r, g, b, .. } = self.background;
        let contrast = color.r.abs_diff(r).max(color.g.abs_diff(g)).max(color.b.abs_diff(b));
        f32::from(color.a) * opacity < 128.0 || (1..64).contains(&contrast)
    }

    fn cover(&mut self, path: &BezPath, rule: FillRule, transform: Affine) {
        let (reach, own) = (transform.transform_rect_bbox(path.control_box()), (path, rule, transform.inverse()));
        let regions = || [own].into_iter().chain(self.clips.iter().copied());
        let segments: usize = regions().map(|(path, ..)| path.elements().len()).sum();
        self.steps += self.showing.len();
        let mut is_covered = |point: Point| {
            self.steps += if reach.contains(point) { segments } else { 1 };
            self.steps < MOST_STEPS && reach.contains(point) && regions().all(|region| holds(region, point))
        };
        let hidden = self.showing.extract_if(.., |(run, to_face, around)| {
            let corners = |Rect { x0, y0, x1, y1 }| [(x0, y0), (x1, y0), (x0, y1), (x1, y1)].map(Point::from);
            around.overlaps(reach)
                && cores(run).any(|core| corners(core).into_iter().all(|corner| is_covered(*to_face * corner)))
        });
        self.warnings.extend(hidden.filter_map(|(run, ..)| {
            let message = format!("Letters of {} are hidden beneath a later element.", quoted(&run.text));
            let hint = "Put the text after that element in Children, or keep their boxes apart.";
            Some(run.origin.as_ref()?.locate(Diagnostic::new(Code::TextHidden, message).hint(hint)))
        }));
    }
}

/// For each letter, a box that is about the body of a narrow one in lower case.
fn cores(run: &GlyphRun) -> impl Iterator<Item = Rect> {
    let letters = run.glyphs.iter().filter(|glyph| {
        let text = run.text.get(glyph.text.start as usize..glyph.text.end as usize);
        text.is_some_and(|text| text.starts_with(char::is_alphanumeric))
    });
    letters.map(|glyph| {
        let (x, y, em) = (f64::from(glyph.x), f64::from(glyph.y), run.size_mm);
        Rect::new(x + 0.05 * em, y - 0.5 * em, x + 0.35 * em, y)
    })
}

fn holds((path, rule, from_face): Region<'_>, point: Point) -> bool {
    let winding = path.winding(from_face * point);
    if rule == FillRule::EvenOdd { winding % 2 != 0 } else { winding != 0 }
}

fn is_opaque(paint: &Paint) -> bool {
    match paint {
        Paint::Solid(color) => color.a == u8::MAX,
        Paint::Gradient(gradient) => gradient.stops.iter().all(|(_, color)| color.a == u8::MAX),
    }
}
