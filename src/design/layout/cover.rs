//! How much of what lies beneath it a node hides. The painter says so, at a low resolution, once for all the cards
//! that have the node in the same place.

use std::sync::Arc;

use kurbo::{Affine, Point, Rect};

use super::shapes;
use crate::base::cache::{Reusable, Shelf};
use crate::base::content::Hash;
use crate::base::units::SizePx;
use crate::paint::raster::{Painter, Pixels};
use crate::paint::scene::{Color, Drawing, GlyphRun, Group, Mix, Node, Paint, PictureSource, Shape, blends};

/// The body of a letter of 5 pt is then five pixels high.
const PIXELS_PER_MM: f64 = 6.0;
const LONGEST_SIDE_PX: f64 = 1500.0;

pub struct Cover {
    /// On the face.
    area: Rect,
    size: SizePx,
    /// Row by row.
    alphas: Vec<u8>,
}

impl Reusable for Cover {
    const SHELF: Shelf = Shelf::Pictures;

    fn bytes(&self) -> usize {
        self.alphas.len()
    }
}

impl Cover {
    /// Nothing if it hides nothing of the face, or cannot be painted, which the outputs report.
    pub fn of(node: &Node, siblings: &[Node], to_face: Affine, face: Rect, painter: &Painter) -> Option<Arc<Self>> {
        let placed = Drawing::new(vec![Node::transformed(to_face, vec![body(node, siblings)?])]);
        let area = Some(placed.bounds.intersect(face)).filter(|area| area.area() > 0.0)?;
        let sides = (area.size() * PIXELS_PER_MM.min(LONGEST_SIDE_PX / area.size().max_side())).ceil();
        let size = SizePx { width: sides.width as u32, height: sides.height as u32 };
        let key = Hash::of_parts([placed.hash.as_ref(), bytemuck::bytes_of(&[face.x1, face.y1])]);
        let paint = || {
            let on = |ground| painter.nodes(&placed.nodes, area, size, ground);
            let alphas = if blends(&placed.nodes) {
                lost_contrast([on(Color::BLACK)?, on(Color::rgb(128, 128, 128))?, on(Color::WHITE)?])
            } else {
                on(Color::TRANSPARENT)?.data.iter().skip(3).step_by(4).copied().collect()
            };
            Ok(Self { area, size, alphas })
        };
        painter.caches.get_or_make(key, paint).ok()
    }

    pub fn pixels(&self) -> usize {
        self.alphas.len()
    }

    /// From 0 to 1.
    pub fn lets_through(&self, point: Point) -> f32 {
        if !self.area.contains(point) {
            return 1.0;
        }
        let column = (point.x - self.area.x0) / self.area.width() * f64::from(self.size.width);
        let row = (point.y - self.area.y0) / self.area.height() * f64::from(self.size.height);
        let alpha = self.alphas.get(row as usize * self.size.width as usize + column as usize);
        alpha.map_or(1.0, |&alpha| 1.0 - f32::from(alpha) / 255.0)
    }
}

/// A box around all of a node but its texts, which are slow to measure and hide nothing.
pub fn reach(node: &Node) -> Option<Rect> {
    match node {
        Node::Text(_) => None,
        Node::Group(group) => {
            let inner = group.nodes.iter().filter_map(reach).reduce(|all, one| all.union(one))?;
            Some(group.transform.transform_rect_bbox(inner))
        }
        other => other.bounds(),
    }
}

/// A node without its words, colours and photographs, which differ from card to card and do not change what it hides.
/// Words over words are a matter for `collisions`.
fn body(node: &Node, siblings: &[Node]) -> Option<Node> {
    let bodies = |nodes: &[Node]| nodes.iter().filter_map(|inner| body(inner, nodes)).collect::<Vec<_>>();
    match node {
        Node::Text(_) => None,
        Node::Shape(shape) if is_lettering(shape, siblings) => None,
        Node::Shape(shape) => {
            let mut shape = shape.clone();
            shape.paint.map_colors(|color| Color { a: color.a, ..Color::BLACK });
            Some(Node::Shape(shape))
        }
        Node::Image(image) => match &image.picture.source {
            PictureSource::Bitmap(file) if file.jpeg.is_some() => {
                Some(Node::fill(shapes::rectangle(image.visible), Paint::Solid(Color::BLACK)))
            }
            // Following the shadows inside a shadow would double the work at each level.
            PictureSource::Effect { nodes, .. } if image.picture.shadow_depth < 2 && bodies(nodes).is_empty() => None,
            _ => Some(node.clone()),
        },
        // What a blend hides depends on its colours.
        Node::Group(group) if group.blend != Mix::Normal => Some(node.clone()),
        Node::Group(group) => {
            let nodes = Some(bodies(&group.nodes)).filter(|nodes| !nodes.is_empty())?;
            Some(Node::Group(Group { nodes, clip: group.clip.clone(), ..*group }))
        }
        Node::Drawing(_) => Some(node.clone()),
    }
}

/// Whether a shape is the outline or the gradient of a text beside it.
fn is_lettering(shape: &Shape, siblings: &[Node]) -> bool {
    let bounds = shape.path.control_box();
    let is_near = |run: &GlyphRun| {
        let start = run.glyphs.first().map(|glyph| Point::new(glyph.x.into(), glyph.y.into()));
        let near = bounds.inflate(run.size_mm, run.size_mm);
        bounds.height() < 2.0 * run.size_mm && start.is_some_and(|start| near.contains(start))
    };
    siblings.iter().any(|node| matches!(node, Node::Text(run) if is_near(run) && run.path() == shape.path))
}

/// For each pixel, how much of the difference between three grounds is gone once a blend lies on them. A pale texture
/// that multiplies takes little of it, and a black one all.
fn lost_contrast(samples: [Pixels; 3]) -> Vec<u8> {
    let spread = |at: usize| {
        let [dark, middle, light] = samples.each_ref().map(|pixels| pixels.data[at]);
        dark.max(middle).max(light) - dark.min(middle).min(light)
    };
    let pixels = (0..samples[0].data.len()).step_by(4);
    pixels.map(|red| u8::MAX - spread(red).max(spread(red + 1)).max(spread(red + 2))).collect()
}
