//! The types of the properties that crop art and draw shapes.

use kurbo::{BezPath, PathEl, Rect, Shape as _};
use qrcode::bits::Bits;
use qrcode::{EcLevel, QrCode, QrResult, Version};
use serde_json::{Value, json};
use svgtypes::{SimplePathSegment, SimplifyingPathParser};

use super::{Extent, FromText, Length, Number, Sides, invalid};
use crate::base::axes::Axes;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::data::sheet::DecimalStyle;
use crate::design::template::choices::Anchor;
use crate::paint::svg;

/// A point of a picture, in shares of its sides.
#[derive(Clone, Copy, Debug)]
pub struct Focus(pub Axes<f64>);

impl FromText for Focus {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        let spaced = text.replace(" %", "%").replace("%,", "% ");
        let share = |word: &str| Number::<0, 1>::from_text(word.trim_end_matches([',', ';']), decimals).ok();
        let point = match spaced.split_whitespace().map(share).collect::<Vec<_>>()[..] {
            [Some(x), Some(y)] => Some(Axes::new(x.0, y.0)),
            _ => Anchor::named(text).map(Anchor::shares),
        };
        let hint = "Write how far across and how far down it lies, each from 0% to 100%: \"30% 60%\".";
        point.map(Self).ok_or_else(|| invalid(text, "a point of the picture", hint))
    }

    fn schema() -> Value {
        json!({"type": ["string", "array"]})
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Zoom(pub f64);

impl FromText for Zoom {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        let factor = Number::<0, 50>::from_text(text, decimals).ok().filter(|factor| factor.0 >= 0.01);
        let wrong = || invalid(text, "a zoom from 0.01 to 50", "Write 1.5 or 150% to enlarge it by half.");
        factor.map(|factor| Self(factor.0)).ok_or_else(wrong)
    }

    fn schema() -> Value {
        json!({"type": ["number", "string"], "minimum": 0.01, "maximum": 50})
    }
}

/// The edges of a picture that are not stretched.
#[derive(Clone, Copy, Debug)]
pub struct Slice(pub Sides);

impl FromText for Slice {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        let sides = Sides::from_text(text, decimals)?;
        let is_sound = sides.0.iter().all(|side| side.mm(1.0) >= 0.0);
        is_sound.then_some(Self(sides)).ok_or_else(|| invalid(text, "the size of an edge", "Give 0 or more."))
    }

    fn schema() -> Value {
        Sides::schema()
    }
}

/// Dashes and gaps by turns, in mm. None for a solid line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dash {
    lengths: [f32; 8],
    count: u8,
}

impl Dash {
    pub fn is_solid(&self) -> bool {
        self.count == 0
    }

    pub fn lengths(&self) -> impl Iterator<Item = f64> {
        self.lengths.into_iter().take(self.count.into()).map(f64::from)
    }
}

impl FromText for Dash {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        let mut dash = Self::default();
        if text == "0" || text.eq_ignore_ascii_case("none") {
            return Ok(dash);
        }
        let hint = "Write up to eight lengths in mm, a dash and a gap by turns: [2, 1]. Each is more than 0.";
        let wrong = || invalid(text, "a pattern of dashes", hint);
        for word in text.split_whitespace().map(|word| word.trim_end_matches(',')) {
            let is_gap = dash.count % 2 == 1;
            let place = dash.lengths.get_mut(usize::from(dash.count)).ok_or_else(wrong)?;
            *place = match Extent::from_text(word, decimals) {
                Ok(Extent(Length::Mm(mm))) if mm > 0.0 || is_gap => mm as f32,
                _ => return Err(wrong()),
            };
            dash.count += 1;
        }
        Ok(dash)
    }

    fn schema() -> Value {
        json!({"type": ["number", "string", "array"]})
    }
}

/// What the `d` of an SVG path says.
#[derive(Clone, Debug)]
pub struct PathData {
    pub path: BezPath,
    pub bounds: Rect,
}

impl FromText for PathData {
    fn from_text(text: &str, _: DecimalStyle) -> Result<Self, Diagnostic> {
        let hint = "Give what stands in the d of an SVG path, such as \"M0 0 H10 L5 8 Z\".";
        let wrong = |why: &str| invalid(text, &format!("path data: {why}"), hint);
        if svg::is_vast("d", text) {
            return Err(wrong("an arc is too large"));
        }
        let elements = SimplifyingPathParser::from(text).map(|segment| segment.map(path_element));
        let elements = elements.collect::<Result<Vec<_>, _>>().map_err(|error| wrong(&error.to_string()))?;
        let path = BezPath::from_vec(elements);
        let bounds = path.bounding_box();
        match bounds.size().max_side() {
            side if !path.is_finite() || side > 1e12 => Err(wrong("a number is too large")),
            side if side < 1e-12 => Err(wrong("it draws nothing")),
            _ => Ok(Self { path, bounds }),
        }
    }
}

fn path_element(segment: SimplePathSegment) -> PathEl {
    match segment {
        SimplePathSegment::MoveTo { x, y } => PathEl::MoveTo((x, y).into()),
        SimplePathSegment::LineTo { x, y } => PathEl::LineTo((x, y).into()),
        SimplePathSegment::Quadratic { x1, y1, x, y } => PathEl::QuadTo((x1, y1).into(), (x, y).into()),
        SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => {
            PathEl::CurveTo((x1, y1).into(), (x2, y2).into(), (x, y).into())
        }
        SimplePathSegment::ClosePath => PathEl::ClosePath,
    }
}

/// A text as a QR code that is still read with 15% of it lost.
pub struct QrData(pub QrCode);

impl FromText for QrData {
    fn from_text(text: &str, _: DecimalStyle) -> Result<Self, Diagnostic> {
        let code = if text.is_ascii() {
            QrCode::with_error_correction_level(text, EcLevel::M).ok()
        } else {
            (1..=40).find_map(|version| utf8_code(text, Version::Normal(version)).ok())
        };
        code.map(Self).ok_or_else(|| {
            let message = format!("A text of {} bytes is too much for a QR code, which holds about 2,300.", text.len());
            Diagnostic::new(Code::ValueInvalid, message).hint("Put the text on a web page, and give its address.")
        })
    }
}

/// Unless a code says that it is UTF-8, readers guess, and the encoder takes some pairs of bytes for Japanese.
fn utf8_code(text: &str, version: Version) -> QrResult<QrCode> {
    const UTF_8: u32 = 26;
    let mut bits = Bits::new(version);
    bits.push_eci_designator(UTF_8)?;
    bits.push_byte_data(text.as_bytes())?;
    bits.push_terminator(EcLevel::M)?;
    QrCode::with_bits(bits, EcLevel::M)
}
