//! Texts in the very colour of the plain ground that they lie on.
//!
//! The uppermost fill beneath the middle of each text is looked up. Only if that has the text's colour is anything
//! painted, to see whether an outline, a shadow or the ground's edge still shows the letters.

use kurbo::{Affine, Point, Rect};

use super::beneath;
use crate::base::units::SizePx;
use crate::paint::raster::Painter;
use crate::paint::scene::{Color, GlyphRun, Mix, Node, Paint, Scene, ShapeStyle};

/// Colours that differ by no more than this in every channel print as one.
const SAME: u8 = 2;
/// These keep a face with very many elements linear.
const MOST_LAYERS_SEARCHED: usize = 512;
const MOST_TEXTS_PAINTED: usize = 64;
const SAMPLE: SizePx = SizePx { width: 64, height: 8 };

/// The runs that cannot be told from their ground.
pub fn camouflaged<'a>(scene: &'a Scene, painter: &Painter) -> Vec<&'a GlyphRun> {
    let mut search = Search { background: scene.background, layers: Vec::new(), suspects: Vec::new() };
    search.walk(&scene.nodes, Affine::IDENTITY);
    let is_unseen = |run: &GlyphRun, to_face: Affine| {
        let area = to_face.transform_rect_bbox(run.ink()?).intersect(scene.size.rect());
        let ground = beneath(&scene.nodes, run).filter(|_| area.area() > 0.0)?;
        let pixels = painter.nodes(&ground, area, SAMPLE, scene.background).ok()?;
        Some(pixels.data.chunks(4).all(|rgba| is_same(Color::rgb(rgba[0], rgba[1], rgba[2]), run.color)))
    };
    let suspects = search.suspects.into_iter().take(MOST_TEXTS_PAINTED);
    suspects.filter(|&(run, to_face)| is_unseen(run, to_face) == Some(true)).map(|(run, _)| run).collect()
}

/// What a text may lie on.
struct Layer<'a> {
    node: &'a Node,
    to_face: Affine,
    /// On the face.
    bounds: Rect,
}

struct Search<'a> {
    background: Color,
    layers: Vec<Layer<'a>>,
    suspects: Vec<(&'a GlyphRun, Affine)>,
}

impl<'a> Search<'a> {
    fn walk(&mut self, nodes: &'a [Node], to_face: Affine) {
        for node in nodes {
            let bounds = match node {
                Node::Text(run) => {
                    if self.has_color_of_ground(run, to_face) {
                        self.suspects.push((run, to_face));
                    }
                    None
                }
                Node::Group(group) if group.blend == Mix::Normal => {
                    self.walk(&group.nodes, to_face * group.transform);
                    None
                }
                Node::Shape(shape) => matches!(shape.style, ShapeStyle::Fill(_)).then(|| shape.path.control_box()),
                other => other.bounds(),
            };
            self.layers.extend(bounds.map(|own| Layer { node, to_face, bounds: to_face.transform_rect_bbox(own) }));
        }
    }

    fn has_color_of_ground(&self, run: &GlyphRun, to_face: Affine) -> bool {
        let Some(glyph) = run.glyphs.get(run.glyphs.len() / 2) else { return false };
        if run.color.a == 0 || run.outline.is_some_and(|(color, _)| color != run.color) {
            return false;
        }
        let point = to_face * (Point::new(glyph.x.into(), glyph.y.into()) + (0.2 * run.size_mm, -0.3 * run.size_mm));
        let is_ground = |color: Color| color.a == u8::MAX && is_same(color, run.color);
        let layers = self.layers.iter().rev().take(MOST_LAYERS_SEARCHED);
        for layer in layers.filter(|layer| layer.bounds.contains(point)) {
            let Node::Shape(shape) = layer.node else { return false };
            if shape.covers(layer.to_face.inverse() * point) {
                return matches!(shape.paint, Paint::Solid(color) if is_ground(color));
            }
        }
        is_ground(self.background)
    }
}

fn is_same(one: Color, other: Color) -> bool {
    [(one.r, other.r), (one.g, other.g), (one.b, other.b)].into_iter().all(|(a, b)| a.abs_diff(b) <= SAME)
}
