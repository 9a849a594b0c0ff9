//! A scene's hash: equal for scenes that paint the same, so that outputs are reused by content.

use kurbo::{BezPath, PathEl, Point, Rect};

use super::{Color, Effect, GradientGeometry, Node, Paint, Scene, ShapeStyle};
use crate::base::content::Hash;

impl Scene {
    pub fn hash(&self) -> Hash {
        Digest::default().scene(self)
    }
}

pub fn of_nodes(nodes: &[Node]) -> Hash {
    let mut digest = Digest::default();
    digest.nodes(nodes);
    Hash::of(&digest.bytes)
}

pub fn of_effect(nodes: &[Node], area: Rect, effect: &Effect) -> Hash {
    let mut digest = Digest::default();
    digest.rect(area).nodes(nodes);
    match effect {
        Effect::Flatten => digest.tag(b'f'),
        Effect::Shadow { color, sigma_mm } => digest.tag(b's').color(*color).numbers(&[*sigma_mm]),
        Effect::Tint { color, amount } => digest.tag(b't').color(*color).numbers(&[*amount]),
        Effect::Mask { mask, by_lightness } => digest.raw(&[b'm', (*by_lightness).into()]).nodes(mask),
        Effect::Svg { svg, id, .. } => digest.tag(b'v').count(id.len()).raw(id.as_bytes()).raw(svg.as_bytes()),
    };
    Hash::of(&digest.bytes)
}

/// Gathers the bytes first, because BLAKE3 is much faster on one long input than on many short ones.
#[derive(Default)]
struct Digest {
    bytes: Vec<u8>,
}

impl Digest {
    fn scene(mut self, scene: &Scene) -> Hash {
        self.numbers(&[scene.size.width, scene.size.height, scene.bleed_mm]).color(scene.background);
        self.path(scene.outline.as_ref().unwrap_or(&BezPath::new())).nodes(&scene.nodes);
        Hash::of(&self.bytes)
    }

    fn nodes(&mut self, nodes: &[Node]) -> &mut Self {
        nodes.iter().for_each(|node| self.node(node));
        self.tag(b'.')
    }

    fn node(&mut self, node: &Node) {
        match node {
            Node::Shape(shape) => {
                self.tag(b'S').path(&shape.path).paint(&shape.paint);
                match &shape.style {
                    ShapeStyle::Fill(rule) => self.raw(&[b'f', *rule as u8]),
                    ShapeStyle::Stroke(stroke) => self
                        .raw(&[b's', stroke.join as u8, stroke.start_cap as u8, stroke.end_cap as u8])
                        .numbers(&[stroke.width, stroke.miter_limit, stroke.dash_offset])
                        .count(stroke.dash_pattern.len())
                        .numbers(&stroke.dash_pattern),
                };
            }
            Node::Text(run) => {
                let (outline, width) = run.outline.unwrap_or((Color::TRANSPARENT, 0.0));
                self.tag(b'T').raw(&run.font.hash.0).color(run.color).color(outline);
                self.numbers(&[run.size_mm, run.slant, width]).count(run.glyphs.len());
                for glyph in &run.glyphs {
                    let text = run.text.get(glyph.text.start as usize..glyph.text.end as usize).unwrap_or_default();
                    self.raw(&glyph.id.to_le_bytes()).raw(&glyph.x.to_le_bytes()).raw(&glyph.y.to_le_bytes());
                    self.raw(text.as_bytes()).tag(0xff);
                }
            }
            Node::Image(image) => _ = self.tag(b'I').raw(&image.picture.hash.0).rect(image.rect).rect(image.visible),
            Node::Drawing(drawing) => _ = self.tag(b'D').raw(&drawing.hash.0),
            Node::Group(group) => {
                self.raw(&[b'G', group.blend as u8]).numbers(&group.transform.as_coeffs());
                self.numbers(&[group.layer_opacity().into()]);
                if let Some((path, rule)) = &group.clip {
                    self.raw(&[b'c', *rule as u8]).path(path);
                }
                self.nodes(&group.nodes);
            }
        }
    }

    fn paint(&mut self, paint: &Paint) -> &mut Self {
        let gradient = match paint {
            Paint::Solid(color) => return self.tag(b'c').color(*color),
            Paint::Gradient(gradient) => gradient,
        };
        match gradient.geometry {
            GradientGeometry::Linear { start, end } => self.tag(b'l').points(&[start, end]),
            GradientGeometry::Radial { focus, center, radius } => {
                self.tag(b'r').points(&[focus, center]).numbers(&[radius])
            }
        };
        self.numbers(&gradient.transform.as_coeffs()).count(gradient.stops.len());
        gradient.stops.iter().fold(self, |digest, &(offset, color)| digest.numbers(&[offset.into()]).color(color))
    }

    fn path(&mut self, path: &BezPath) -> &mut Self {
        for element in path.elements() {
            match *element {
                PathEl::MoveTo(a) => self.tag(b'M').points(&[a]),
                PathEl::LineTo(a) => self.tag(b'L').points(&[a]),
                PathEl::QuadTo(a, b) => self.tag(b'Q').points(&[a, b]),
                PathEl::CurveTo(a, b, c) => self.tag(b'C').points(&[a, b, c]),
                PathEl::ClosePath => self.tag(b'Z'),
            };
        }
        self.tag(b'.')
    }

    fn points(&mut self, points: &[Point]) -> &mut Self {
        points.iter().fold(self, |digest, point| digest.numbers(&[point.x, point.y]))
    }

    fn rect(&mut self, rect: Rect) -> &mut Self {
        self.numbers(&[rect.x0, rect.y0, rect.x1, rect.y1])
    }

    /// In single precision, so that the last bits of a system's sine or cosine do not make a card a changed one.
    fn numbers(&mut self, numbers: &[f64]) -> &mut Self {
        numbers.iter().fold(self, |digest, &number| digest.raw(&(number as f32).to_le_bytes()))
    }

    fn color(&mut self, color: Color) -> &mut Self {
        self.raw(&[color.r, color.g, color.b, color.a])
    }

    fn count(&mut self, count: usize) -> &mut Self {
        self.raw(&(count as u32).to_le_bytes())
    }

    fn tag(&mut self, tag: u8) -> &mut Self {
        self.raw(&[tag])
    }

    fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend_from_slice(bytes);
        self
    }
}
