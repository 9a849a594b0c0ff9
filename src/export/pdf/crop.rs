//! A bitmap that is mostly cropped away is embedded cropped, so that a PDF does not give away what its cards hide.

use std::collections::HashMap;

use kurbo::{Affine, Rect, Shape as _};

use crate::base::content::Hash;
use crate::base::units::SizePx;
use crate::paint::scene::{Group, Image, Node, Picture, PictureSource};

/// With at least this share of its area showing, a picture goes in whole, which is quicker and loses nothing.
const LEAST_SHOWN: f64 = 0.5;
/// Kept around what shows, for a viewer to smooth its edge with.
const MARGIN_PX: f64 = 2.0;

/// Whole pixels of an upright bitmap.
#[derive(Clone, Copy)]
pub struct Crop {
    pixels: Rect,
    whole: SizePx,
}

impl Crop {
    /// Nothing for an image that goes in whole.
    pub fn of(image: &Image) -> Option<Self> {
        let PictureSource::Bitmap(bitmap) = &image.picture.source else { return None };
        let shown = fractions(image.visible, image.rect).filter(|shown| shown.area() < LEAST_SHOWN)?;
        let whole = Rect::new(0.0, 0.0, bitmap.size.width.into(), bitmap.size.height.into());
        let pixels = onto(whole).transform_rect_bbox(shown).inflate(MARGIN_PX, MARGIN_PX).expand().intersect(whole);
        (pixels != whole).then_some(Self { pixels, whole: bitmap.size })
    }

    pub fn size(self) -> SizePx {
        SizePx { width: self.pixels.width() as u32, height: self.pixels.height() as u32 }
    }

    /// In fractions of the bitmap's sides.
    pub fn part(self) -> Rect {
        let to_fractions =
            Affine::scale_non_uniform(1.0 / f64::from(self.whole.width), 1.0 / f64::from(self.whole.height));
        to_fractions.transform_rect_bbox(self.pixels)
    }

    /// Where it lies when the whole bitmap is stretched over `rect`.
    pub fn within(self, rect: Rect) -> Rect {
        onto(rect).transform_rect_bbox(self.part())
    }

    pub fn key(self, picture: &Picture) -> Hash {
        let Rect { x0, y0, x1, y1 } = self.pixels;
        Hash::of_parts([picture.hash.as_ref(), bytemuck::bytes_of(&[x0, y0, x1, y1])])
    }
}

/// Marks as unseen what the clips around a bitmap, and the edge of `area`, hide of it, if that is most of it.
///
/// All the uses of one picture count together. Else each mirrored strip of a bleed would be a crop of its own.
pub fn hide_unseen(nodes: &mut [Node], area: Rect) {
    let mut shown = Shown::new();
    note_shown(nodes, area, &mut shown);
    shown.retain(|_, part| part.area() < LEAST_SHOWN);
    if !shown.is_empty() {
        restrict(nodes, &shown);
    }
}

/// By picture, a box around all that shows of it, in fractions of its sides.
type Shown = HashMap<Hash, Rect>;

/// `window` is a box around all that can show in the nodes' space.
fn note_shown(nodes: &[Node], window: Rect, shown: &mut Shown) {
    for node in nodes {
        match node {
            Node::Image(image) if matches!(image.picture.source, PictureSource::Bitmap(_)) => {
                let all = shown.entry(image.picture.hash).or_default();
                let part = fractions(image.visible.intersect(window), image.rect);
                if let Some(part) = part.filter(|part| !part.is_zero_area()) {
                    *all = if all.is_zero_area() { part } else { all.union(part) };
                }
            }
            Node::Group(group) if group.transform.determinant().is_normal() => {
                let inner = group.transform.inverse().transform_rect_bbox(window);
                let clipped = group.clip.as_ref().map_or(inner, |(path, _)| inner.intersect(path.bounding_box()));
                note_shown(&group.nodes, clipped, shown);
            }
            Node::Drawing(drawing) => note_shown(&drawing.nodes, window, shown),
            _ => {}
        }
    }
}

fn restrict(nodes: &mut [Node], shown: &Shown) {
    for node in nodes {
        // Other faces may show more of a drawing's photo, so this one gets a copy of its own.
        if let Node::Drawing(drawing) = node
            && holds_any(&drawing.nodes, shown)
        {
            *node = Node::Group(Group::of(drawing.nodes.clone()));
        }
        match node {
            Node::Image(image) => {
                if let Some(&part) = shown.get(&image.picture.hash) {
                    image.visible = image.visible.intersect(onto(image.rect).transform_rect_bbox(part));
                }
            }
            Node::Group(group) => restrict(&mut group.nodes, shown),
            _ => {}
        }
    }
}

fn holds_any(nodes: &[Node], pictures: &Shown) -> bool {
    nodes.iter().any(|node| match node {
        Node::Image(image) => pictures.contains_key(&image.picture.hash),
        Node::Group(group) => holds_any(&group.nodes, pictures),
        Node::Drawing(drawing) => holds_any(&drawing.nodes, pictures),
        Node::Shape(_) | Node::Text(_) => false,
    })
}

/// From the unit square.
fn onto(rect: Rect) -> Affine {
    Affine::new([rect.width(), 0.0, 0.0, rect.height(), rect.x0, rect.y0])
}

/// The part of `whole` that `part` covers, in fractions of its sides.
fn fractions(part: Rect, whole: Rect) -> Option<Rect> {
    let part = whole.area().is_normal().then(|| onto(whole).inverse().transform_rect_bbox(part))?;
    let clamp = |edge: f64| edge.clamp(0.0, 1.0);
    Some(Rect::new(clamp(part.x0), clamp(part.y0), clamp(part.x1), clamp(part.y1)))
}
