//! A face for a draft: its words, icons and lines on bare paper.
//!
//! Whatever is large, or lies beneath text, is a background. A picture that is one is left out, and a shape keeps only
//! its outline. So all text lies on white, and is darkened until it can be read there.

use kurbo::{Affine, Rect, Shape as _, Stroke};

use super::marks::GUIDE;
use crate::paint::scene::{
    Color, Drawing, Effect, GlyphRun, Group, Image, Mix, Node, Paint, PictureSource, Scene, Shape, ShapeStyle, bounds,
    visit,
};

/// Art of a larger area is a background.
const ICON_MM2: f64 = 150.0;
const THICKEST_LINE_MM: f64 = 0.3;
const OUTLINE_MM: f64 = 0.15;
/// The luminance that has a contrast of 4.5 to 1 with white, which is WCAG's least for small text.
const LIGHTEST_TEXT: f64 = 0.18;
/// Art that is lighter all over would be lost on white.
const LIGHTEST_ART: f64 = 0.6;

pub fn save_ink(scene: &Scene) -> Scene {
    let trim = scene.size.rect();
    let mut draft = Draft { trim, texts: texts(&scene.nodes), left_out: vec![(trim, scene.background)] };
    let nodes = draft.nodes(&scene.nodes, Affine::IDENTITY);
    Scene { nodes, background: Color::WHITE, outline: scene.outline.clone(), ..*scene }
}

fn texts(nodes: &[Node]) -> Vec<Rect> {
    let mut texts = Vec::new();
    visit(nodes, Affine::IDENTITY, &mut |node, transform| {
        if let Node::Text(run) = node {
            texts.extend(run.ink().map(|ink| transform.transform_rect_bbox(ink)));
        }
    });
    texts
}

struct Draft {
    trim: Rect,
    texts: Vec<Rect>,
    /// The backgrounds so far, each with a colour that stands for it.
    left_out: Vec<(Rect, Color)>,
}

impl Draft {
    fn nodes(&mut self, nodes: &[Node], transform: Affine) -> Vec<Node> {
        nodes.iter().flat_map(|node| self.node(node, transform)).collect()
    }

    fn node(&mut self, node: &Node, transform: Affine) -> Vec<Node> {
        let place = transform.transform_rect_bbox(node.bounds().unwrap_or_default());
        let is_background = place.area() > ICON_MM2 || self.texts.iter().any(|text| lies_on(*text, place));
        let unit = transform.determinant().abs().sqrt().recip();
        match node {
            Node::Text(run) => {
                let color = legible(run.color);
                let outline = run.outline.filter(|outline| outline.0 == run.color).map(|(_, width)| (color, width));
                vec![Node::Text(GlyphRun { color, outline, ..run.clone() })]
            }
            Node::Group(group) if group.is_qr => vec![black_on_white(group)],
            Node::Group(group) if is_background && let Some(whole) = as_one_shape(group) => {
                self.node(&Node::transformed(group.transform, vec![whole]), transform)
            }
            // A texture over the whole face.
            Node::Group(group)
                if group.blend != Mix::Normal && self.is_all(place) && texts(&group.nodes).is_empty() =>
            {
                Vec::new()
            }
            Node::Group(group) => {
                let nodes = self.nodes(&group.nodes, transform * group.transform);
                // What showed through a blend must not be wiped by the white that takes its place.
                let blend = if group.blend == Mix::Normal { Mix::Normal } else { Mix::Multiply };
                let clip = group.clip.clone();
                vec![Node::Group(Group { transform: group.transform, clip, blend, ..Group::of(nodes) })]
            }
            Node::Drawing(drawing) if is_background => {
                // Its lines are wiped where words will lie on them.
                let words = self.texts.iter().filter(|text| text.overlaps(place));
                let wipe = |text: &Rect| transform.inverse() * text.inflate(0.5, 0.5).intersect(place).to_path(0.0);
                let wiped: Vec<_> = words.map(|text| Node::fill(wipe(text), Paint::Solid(Color::WHITE))).collect();
                let has_words = !texts(&drawing.nodes).is_empty();
                self.nodes(&drawing.nodes, transform)
                    .into_iter()
                    .chain(wiped.into_iter().filter(|_| !has_words))
                    .collect()
            }
            Node::Drawing(drawing) if is_light(&drawing.nodes) => {
                vec![Node::Drawing(Drawing::new(self.nodes(&drawing.nodes, transform)))]
            }
            Node::Drawing(_) => vec![node.clone()],
            Node::Image(image) => self.image(image, place, is_background, transform),
            Node::Shape(shape) => self.shape(shape, place, is_background, unit).into_iter().collect(),
        }
    }

    fn is_all(&self, place: Rect) -> bool {
        place.inflate(0.5, 0.5).contains_rect(self.trim)
    }

    /// `unit` is a millimetre in the shape's space.
    fn shape(&mut self, shape: &Shape, place: Rect, is_background: bool, unit: f64) -> Option<Node> {
        let path = shape.path.clone();
        let color = typical(&shape.paint);
        match &shape.style {
            _ if color.a == 0 => None,
            ShapeStyle::Stroke(_) if self.texts.iter().any(|text| is_outline_of(*text, place)) => None,
            ShapeStyle::Stroke(stroke) => {
                let width = stroke.width.min(THICKEST_LINE_MM * unit);
                Some(Node::stroke(path, Paint::Solid(legible(color)), Stroke { width, ..(**stroke).clone() }))
            }
            ShapeStyle::Fill(_) if is_background => {
                self.left_out.push((place, color));
                // A glow or a fade has no edge to draw.
                let fades =
                    matches!(&shape.paint, Paint::Gradient(ramp) if ramp.stops.iter().any(|stop| stop.1.a == 0));
                if fades || self.is_all(place) {
                    return None;
                }
                let blank = Node::Shape(Shape { paint: Paint::Solid(Color::WHITE), ..shape.clone() });
                let outline = Node::stroke(path, Paint::Solid(GUIDE), Stroke::new(OUTLINE_MM * unit));
                Some(Node::Group(Group::of(
                    (color.a == u8::MAX).then_some(blank).into_iter().chain([outline]).collect(),
                )))
            }
            ShapeStyle::Fill(_) if luminance(color) > LIGHTEST_ART => {
                let outline = Node::stroke(path, Paint::Solid(Color::BLACK), Stroke::new(OUTLINE_MM * unit));
                Some(Node::Group(Group::of(vec![Node::Shape(shape.clone()), outline])))
            }
            ShapeStyle::Fill(_) => Some(Node::Shape(shape.clone())),
        }
    }

    fn image(&mut self, image: &Image, place: Rect, is_background: bool, transform: Affine) -> Vec<Node> {
        match &image.picture.source {
            PictureSource::Effect { effect: Effect::Shadow { .. }, .. } => Vec::new(),
            // The corners of a sliced image are small, but go with its middle.
            PictureSource::Part { .. } => Vec::new(),
            PictureSource::Effect { nodes, effect: Effect::Flatten, .. }
                if is_background && texts(nodes).is_empty() =>
            {
                Vec::new()
            }
            // Words under a tint or a mask are still words.
            PictureSource::Effect { nodes, .. } if is_background => self.nodes(nodes, transform),
            _ if is_background => Vec::new(),
            _ => {
                // A bitmap icon on a dark ground may be white, so it keeps a patch of that ground.
                let ground = self.left_out.iter().rev().find(|(area, _)| area.contains(place.center()));
                let dark = ground.filter(|(_, color)| color.a > 127 && luminance(*color) < LIGHTEST_TEXT);
                let patch = dark.map(|_| Node::fill(image.visible.to_path(0.0), Paint::Solid(GUIDE)));
                patch.into_iter().chain([Node::Image(image.clone())]).collect()
            }
        }
    }
}

/// The gradient of a sliced drawing is several cells within one outline. Each alone might pass for an icon.
fn as_one_shape(group: &Group) -> Option<Node> {
    let (path, rule) = group.clip.clone()?;
    let is_cell =
        |node: &Node| matches!(node, Node::Shape(Shape { paint: Paint::Gradient(_), style: ShapeStyle::Fill(_), .. }));
    let [Node::Shape(first), _, ..] = &group.nodes[..] else { return None };
    let is_covered = bounds(&group.nodes)?.inflate(0.01, 0.01).contains_rect(path.bounding_box());
    let whole = Shape { path, paint: first.paint.clone(), style: ShapeStyle::Fill(rule) };
    (is_covered && group.blend == Mix::Normal && group.nodes.iter().all(is_cell)).then_some(Node::Shape(whole))
}

/// A QR code must still be scanned, however large it is.
fn black_on_white(code: &Group) -> Node {
    let inked = |(node, color): (&Node, Color)| match node {
        Node::Shape(shape) => Node::Shape(Shape { paint: Paint::Solid(color), ..shape.clone() }),
        other => other.clone(),
    };
    Node::Group(Group::of(code.nodes.iter().zip([Color::WHITE, Color::BLACK]).map(inked).collect()))
}

/// An icon within a line lies in the text's box too, but covers little of it.
fn lies_on(text: Rect, art: Rect) -> bool {
    text.intersect(art).area() > text.area() / 2.0
}

fn is_outline_of(text: Rect, stroke: Rect) -> bool {
    let reach = text.size().min_side() / 4.0;
    stroke.contains_rect(text) && text.inflate(reach, reach).contains_rect(stroke)
}

fn is_light(nodes: &[Node]) -> bool {
    let mut light = true;
    visit(nodes, Affine::IDENTITY, &mut |node, _| {
        light &= matches!(node, Node::Shape(shape) if luminance(typical(&shape.paint)) > LIGHTEST_ART);
    });
    light
}

fn typical(paint: &Paint) -> Color {
    match paint {
        Paint::Solid(color) => *color,
        Paint::Gradient(gradient) => {
            gradient.stops.iter().map(|stop| stop.1).max_by_key(|color| color.a).unwrap_or(Color::TRANSPARENT)
        }
    }
}

/// The same hue, dark enough to be read on white. What was nearly white becomes black.
fn legible(color: Color) -> Color {
    let solid = Color { a: if color.a == 0 { 0 } else { u8::MAX }, ..color };
    let amounts = if color.r.min(color.g).min(color.b) > 190 { 10..=10 } else { 0..=10 };
    let mut darker = amounts.map(|tenths| solid.tinted(Color::BLACK, f64::from(tenths) / 10.0));
    darker.find(|&color| luminance(color) <= LIGHTEST_TEXT).unwrap_or(Color::BLACK)
}

fn luminance(color: Color) -> f64 {
    let linear = |channel: u8| (f64::from(channel) / 255.0).powf(2.2);
    0.2126 * linear(color.r) + 0.7152 * linear(color.g) + 0.0722 * linear(color.b)
}
