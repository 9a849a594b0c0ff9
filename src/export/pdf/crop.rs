//! A bitmap that is mostly cropped away is embedded cropped, so that a PDF does not give away what its cards hide.

use std::collections::HashMap;

use kurbo::{Affine, Rect, Shape as _};

use crate::base::content::Hash;
use crate::base::units::SizePx;
use crate::paint::scene::{Image, Node, Picture, PictureSource};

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
    let mut shown: HashMap<Hash, Rect> = HashMap::new();
    each_bitmap(nodes, area, &mut |image, window| {
        if let Some(part) = fractions(image.visible.intersect(window), image.rect).filter(|part| !part.is_zero_area()) {
            shown.entry(image.picture.hash).and_modify(|all| *all = all.union(part)).or_insert(part);
        }
    });
    each_bitmap(nodes, area, &mut |image, _| {
        let part = shown.get(&image.picture.hash).copied().unwrap_or(Rect::ZERO);
        if part.area() < LEAST_SHOWN {
            image.visible = image.visible.intersect(onto(image.rect).transform_rect_bbox(part));
        }
    });
}

/// Calls `see` with each bitmap, and a box around all that can show in its space.
fn each_bitmap(nodes: &mut [Node], window: Rect, see: &mut impl FnMut(&mut Image, Rect)) {
    for node in nodes {
        match node {
            Node::Image(image) if matches!(image.picture.source, PictureSource::Bitmap(_)) => see(image, window),
            Node::Group(group) if group.transform.determinant().is_normal() => {
                let inner = group.transform.inverse().transform_rect_bbox(window);
                let clipped = group.clip.as_ref().map_or(inner, |(path, _)| inner.intersect(path.bounding_box()));
                each_bitmap(&mut group.nodes, clipped, see);
            }
            _ => {}
        }
    }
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
