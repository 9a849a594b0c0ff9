//! The display list that every template ends in and every output reads.
//!
//! Lengths are millimetres. The origin is the top left corner of the trimmed face and y points down, so bleed lies at
//! negative coordinates and beyond the size. Later nodes paint over earlier ones. A scene holds only what both painters
//! can draw: an effect such as a shadow is a [`Picture`], which is turned into pixels at the output's resolution.

mod bounds;
mod digest;
mod font;
mod lasting;
mod outline;
mod picture;

use std::ops::Range;
use std::sync::Arc;

use kurbo::{Affine, BezPath, Point, Rect, Stroke};
pub use vello_cpu::peniko::{Fill as FillRule, Mix};

pub use self::bounds::{bounds, encloses, visit};
pub use self::font::Font;
pub use self::picture::{Bitmap, Effect, Jpeg, Picture, PictureSource};
use crate::base::content::Hash;
use crate::base::diagnostic::{CellRef, Diagnostic, Pointer};
use crate::base::units::SizeMm;

/// Of one line. Each dash costs memory, and this many cannot be told from a solid line.
pub const MOST_DASHES: f64 = 20_000.0;

/// One face of a piece.
#[derive(Clone, Debug)]
pub struct Scene {
    pub size: SizeMm,
    /// How far the design reaches beyond the trim.
    pub bleed_mm: f64,
    /// The cut line of a piece that is not a plain rectangle. Nodes are not clipped to it, as bleed lies outside.
    pub outline: Option<BezPath>,
    /// Fills the face and its bleed, beneath the nodes.
    pub background: Color,
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
pub enum Node {
    Shape(Shape),
    Text(GlyphRun),
    Image(Image),
    Group(Group),
    Drawing(Arc<Drawing>),
}

/// sRGB, not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color {
    pub r: u8,
    pub g: u8,
    pub b: u8,
    pub a: u8,
}

impl Color {
    pub const BLACK: Self = Self::rgb(0, 0, 0);
    pub const WHITE: Self = Self::rgb(255, 255, 255);
    pub const TRANSPARENT: Self = Self { r: 0, g: 0, b: 0, a: 0 };

    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// Any CSS colour. Hex may omit its `#`.
    pub fn parse(css: &str) -> Option<Self> {
        let [r, g, b, a] = csscolorparser::parse(css).ok()?.to_rgba8();
        Some(Self { r, g, b, a })
    }

    pub fn faded(self, opacity: f64) -> Self {
        Self { a: (f64::from(self.a) * opacity).round() as u8, ..self }
    }

    /// Moved towards `tint` by `amount`, from 0 to 1. Its own alpha stays.
    pub fn tinted(self, tint: Self, amount: f64) -> Self {
        let amount = amount * f64::from(tint.a) / 255.0;
        let mix = |from: u8, to: u8| (f64::from(from) + (f64::from(to) - f64::from(from)) * amount).round() as u8;
        Self { r: mix(self.r, tint.r), g: mix(self.g, tint.g), b: mix(self.b, tint.b), a: self.a }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Paint {
    Solid(Color),
    Gradient(Box<Gradient>),
}

impl Paint {
    pub fn map_colors(&mut self, change: impl Fn(Color) -> Color) {
        match self {
            Self::Solid(color) => *color = change(*color),
            Self::Gradient(gradient) => gradient.stops.iter_mut().for_each(|stop| stop.1 = change(stop.1)),
        }
    }
}

/// Colour and alpha are each interpolated in a straight line, as in SVG and PDF. The end colours continue outwards.
#[derive(Clone, Debug, PartialEq)]
pub struct Gradient {
    pub geometry: GradientGeometry,
    /// From the geometry's space to the shape's.
    pub transform: Affine,
    /// At least two, with offsets that rise from 0 to 1 and may repeat.
    pub stops: Vec<(f32, Color)>,
}

impl Gradient {
    /// The paint for rising `stops` between 0 and 1, which need not reach either end.
    pub fn paint(geometry: GradientGeometry, transform: Affine, mut stops: Vec<(f32, Color)>) -> Paint {
        let (Some(&first), Some(&last)) = (stops.first(), stops.last()) else {
            return Paint::Solid(Color::TRANSPARENT);
        };
        let has_no_extent = match geometry {
            GradientGeometry::Linear { start, end } => start == end,
            GradientGeometry::Radial { radius, .. } => radius <= 0.0,
        };
        if has_no_extent {
            return Paint::Solid(last.1);
        }
        if first.0 > 0.0 {
            stops.insert(0, (0.0, first.1));
        }
        if last.0 < 1.0 {
            stops.push((1.0, last.1));
        }
        Paint::Gradient(Box::new(Self { geometry, transform, stops }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GradientGeometry {
    Linear {
        start: Point,
        end: Point,
    },
    /// From the point `focus` to a circle.
    Radial {
        focus: Point,
        center: Point,
        radius: f64,
    },
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub path: BezPath,
    pub paint: Paint,
    pub style: ShapeStyle,
}

#[derive(Clone, Debug)]
pub enum ShapeStyle {
    Fill(FillRule),
    Stroke(Box<Stroke>),
}

impl Node {
    pub fn fill(path: BezPath, paint: Paint) -> Self {
        Self::Shape(Shape { path, paint, style: ShapeStyle::Fill(FillRule::NonZero) })
    }

    pub fn stroke(path: BezPath, paint: Paint, mut stroke: Stroke) -> Self {
        let period: f64 = stroke.dash_pattern.iter().sum();
        if period > 0.0 && kurbo::Shape::perimeter(&path, 0.1) / period * stroke.dash_pattern.len() as f64 > MOST_DASHES
        {
            stroke.dash_pattern.clear();
        }
        Self::Shape(Shape { path, paint, style: ShapeStyle::Stroke(Box::new(stroke)) })
    }

    pub fn transformed(transform: Affine, nodes: Vec<Self>) -> Self {
        Self::Group(Group { transform, ..Group::of(nodes) })
    }

    pub fn clipped(path: BezPath, nodes: Vec<Self>) -> Self {
        Self::Group(Group { clip: Some((path, FillRule::NonZero)), ..Group::of(nodes) })
    }
}

/// Glyphs of one font, size and colour on one line, from left to right. A transparent run is there to be searched.
#[derive(Clone, Debug)]
pub struct GlyphRun {
    pub font: Arc<Font>,
    /// The height of an em.
    pub size_mm: f64,
    pub color: Color,
    /// A stroke with round joins, of this width in mm, painted beneath the fill.
    pub outline: Option<(Color, f64)>,
    /// How far a glyph leans right for each unit of its height, where a font has no italic.
    pub slant: f64,
    pub glyphs: Vec<Glyph>,
    pub text: Arc<str>,
    pub origin: Option<Arc<Origin>>,
}

#[derive(Clone, Debug)]
pub struct Glyph {
    pub id: u32,
    /// On the baseline.
    pub x: f32,
    pub y: f32,
    /// The bytes of the run's text that it shows. Empty for the later glyphs of a cluster.
    pub text: Range<u32>,
}

#[derive(Clone, Debug)]
pub struct Image {
    pub picture: Arc<Picture>,
    /// Where the whole upright picture lies.
    pub rect: Rect,
    /// The part of `rect` that shows.
    pub visible: Rect,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub transform: Affine,
    /// In the space of the nodes, inside the transform.
    pub clip: Option<(BezPath, FillRule)>,
    /// Of the nodes as one layer.
    pub opacity: f32,
    pub blend: Mix,
    /// The nodes are a layer of their own even at full opacity, so that their blends stop at it.
    pub isolated: bool,
    /// It is drawn, but a change in it does not make the piece a changed one.
    pub volatile: bool,
    /// It stands in a line of text, and is checked as letters are. This is no part of a scene's hash.
    pub is_icon: bool,
    /// It is a QR code: a ground, and then its modules. This is no part of a scene's hash either.
    pub is_qr: bool,
    pub nodes: Vec<Node>,
}

impl Group {
    pub fn of(nodes: Vec<Node>) -> Self {
        Self {
            transform: Affine::IDENTITY,
            clip: None,
            opacity: 1.0,
            blend: Mix::Normal,
            isolated: false,
            volatile: false,
            is_icon: false,
            is_qr: false,
            nodes,
        }
    }

    /// Whether the nodes must be painted together first, whatever the clip and the blend.
    pub fn is_faded_or_isolated(&self) -> bool {
        self.opacity < 1.0 || self.isolated
    }

    /// Opacity and isolation as one number: an isolated layer is just short of opaque, by less than a pixel can show.
    /// Stored snapshots hold hashes of this number, so it cannot change.
    pub fn layer_opacity(&self) -> f32 {
        if self.isolated { self.opacity.min(0.9999) } else { self.opacity }
    }
}

/// Vector art that many faces share, such as an icon. It is hashed once, and a PDF holds it once.
#[derive(Debug)]
pub struct Drawing {
    pub hash: Hash,
    pub bounds: Rect,
    pub nodes: Vec<Node>,
}

impl Drawing {
    pub fn new(nodes: Vec<Node>) -> Arc<Self> {
        Arc::new(Self { hash: digest::of_nodes(&nodes), bounds: bounds(&nodes).unwrap_or_default(), nodes })
    }
}

/// The element and cell that a node came from. It is for diagnostics, and no part of a scene's hash.
#[derive(Clone, Debug)]
pub struct Origin {
    pub pointer: Pointer,
    pub cell: Option<CellRef>,
}

impl Origin {
    pub fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(&self.pointer).at_cell(&self.cell)
    }
}

/// Whether any of the nodes blends with what lies beneath it.
pub fn blends(nodes: &[Node]) -> bool {
    nodes.iter().any(|node| match node {
        Node::Group(group) => group.blend != Mix::Normal || blends(&group.nodes),
        Node::Drawing(drawing) => blends(&drawing.nodes),
        _ => false,
    })
}
