//! Letters that something opaque is painted over. The nodes are walked in the order of painting: each text is
//! remembered, and each solid shape is tried against the texts that still show.

use kurbo::{Affine, BezPath, Point, Rect, Shape as _};

use super::shapes::corners;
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

/// The inside of a path.
#[derive(Clone, Copy)]
struct Region<'a> {
    path: &'a BezPath,
    rule: FillRule,
    from_face: Affine,
}

/// A run of text that nothing has covered yet.
struct Showing<'a> {
    run: &'a GlyphRun,
    to_face: Affine,
    /// The box around it on the face.
    bounds: Rect,
}

struct Walk<'a> {
    background: Color,
    showing: Vec<Showing<'a>>,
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
                    if let Some(around) = cores(run).reduce(|all, one| all.union(one)) {
                        self.showing.push(Showing {
                            run,
                            to_face: transform,
                            bounds: transform.transform_rect_bbox(around),
                        });
                    }
                }
                Node::Group(group) if group.blend == Mix::Normal => {
                    let inner = transform * group.transform;
                    let outer_clips = self.clips.len();
                    if let Some((path, rule)) = &group.clip {
                        self.clips.push(Region { path, rule: *rule, from_face: inner.inverse() });
                    }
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
        let reach = transform.transform_rect_bbox(path.control_box());
        let own = Region { path, rule, from_face: transform.inverse() };
        let regions = || [own].into_iter().chain(self.clips.iter().copied());
        let segments: usize = regions().map(|region| region.path.elements().len()).sum();
        self.steps += self.showing.len();
        let mut is_covered = |point: Point| {
            self.steps += if reach.contains(point) { segments } else { 1 };
            self.steps < MOST_STEPS && reach.contains(point) && regions().all(|region| region.contains(point))
        };
        let hidden = self.showing.extract_if(.., |text| {
            let is_hidden = |core| corners(core).into_iter().all(|corner| is_covered(text.to_face * corner));
            text.bounds.overlaps(reach) && cores(text.run).any(is_hidden)
        });
        for Showing { run, .. } in hidden {
            let Some(origin) = &run.origin else { continue };
            let message = format!("Letters of {} are hidden beneath a later element.", quoted(&run.text));
            let hint = "Put the text after that element in Children, or keep their boxes apart.";
            self.warnings.push(origin.locate(Diagnostic::new(Code::TextHidden, message).hint(hint)));
        }
    }
}

/// For each letter, a box that is about the body of a narrow one in lower case.
fn cores(run: &GlyphRun) -> impl Iterator<Item = Rect> {
    let letters = run.glyphs.iter().filter(|glyph| {
        let text = run.text.get(glyph.text.start as usize..glyph.text.end as usize);
        text.is_some_and(|text| text.starts_with(char::is_alphanumeric))
    });
    letters.map(|glyph| {
        let x = f64::from(glyph.x);
        let y = f64::from(glyph.y);
        let em = run.size_mm;
        Rect::new(x + 0.05 * em, y - 0.5 * em, x + 0.35 * em, y)
    })
}

impl Region<'_> {
    fn contains(self, point: Point) -> bool {
        let winding = self.path.winding(self.from_face * point);
        if self.rule == FillRule::EvenOdd { winding % 2 != 0 } else { winding != 0 }
    }
}

fn is_opaque(paint: &Paint) -> bool {
    match paint {
        Paint::Solid(color) => color.a == u8::MAX,
        Paint::Gradient(gradient) => gradient.stops.iter().all(|(_, color)| color.a == u8::MAX),
    }
}
