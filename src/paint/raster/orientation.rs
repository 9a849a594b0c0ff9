//! How a photo's stored pixels lie to the upright picture.

use image::metadata::Orientation;
use kurbo::Affine;

use crate::base::units::SizePx;

/// From the stored image's unit square to the upright one's, with y down in both.
pub fn to_upright(orientation: Orientation) -> Affine {
    Affine::new(match orientation {
        Orientation::NoTransforms => [1.0, 0.0, 0.0, 1.0, 0.0, 0.0],
        Orientation::FlipHorizontal => [-1.0, 0.0, 0.0, 1.0, 1.0, 0.0],
        Orientation::Rotate180 => [-1.0, 0.0, 0.0, -1.0, 1.0, 1.0],
        Orientation::FlipVertical => [1.0, 0.0, 0.0, -1.0, 0.0, 1.0],
        Orientation::Rotate90 => [0.0, 1.0, -1.0, 0.0, 1.0, 0.0],
        Orientation::Rotate90FlipH => [0.0, 1.0, 1.0, 0.0, 0.0, 0.0],
        Orientation::Rotate270 => [0.0, -1.0, 1.0, 0.0, 0.0, 1.0],
        Orientation::Rotate270FlipH => [0.0, -1.0, -1.0, 0.0, 1.0, 1.0],
    })
}

/// A stored size as it is upright, or the other way round.
pub fn turned(size: SizePx, orientation: Orientation) -> SizePx {
    let swaps_sides = to_upright(orientation).as_coeffs()[0] == 0.0;
    if swaps_sides { SizePx { width: size.height, height: size.width } } else { size }
}
