//! Where the elements of a face ended up, as an editor needs to know to point at them.

use kurbo::Rect;
use serde::Serialize;
use utoipa::ToSchema;

/// Where an element of the template ended up on a face.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct PlacedElement {
    pub file: String,
    pub pointer: String,
    #[serde(rename = "type")]
    pub kind: String,
    /// In mm from the face's top left corner, before rotation: x, y, width and height.
    #[serde(rename = "box")]
    #[schema(value_type = Vec<f64>)]
    pub box_mm: BoxMm,
    /// The addresses of the cells that it shows.
    pub cells: Vec<String>,
    /// In points, after shrinking.
    pub font_size: Option<f64>,
}

/// Written as `[x, y, width, height]`.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(into = "[f64; 4]")]
pub struct BoxMm {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl From<Rect> for BoxMm {
    fn from(area: Rect) -> Self {
        Self { x: area.x0, y: area.y0, width: area.width(), height: area.height() }
    }
}

impl From<BoxMm> for [f64; 4] {
    fn from(area: BoxMm) -> Self {
        [area.x, area.y, area.width, area.height]
    }
}
