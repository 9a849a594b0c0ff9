//! What a face is made of, and how it becomes pixels.
//!
//! A `scene` is a list of shapes, glyph runs and pictures in millimetres, with nothing left to decide. Every template
//! ends in one, and every output reads only that, so a PNG and a PDF cannot disagree. `svg` turns drawings into scene
//! nodes, `fonts` finds the faces that text needs, and `raster` paints a scene at a resolution.

pub mod fonts;
pub mod polygon;
pub mod raster;
pub mod scene;
pub mod svg;
