//! The types of properties, read from text: the template's own, or a cell's.

pub mod art;

pub mod lettering;

use serde_json::{Value, json};

use crate::base::axes::Axes;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::units::{LONGEST_MM, mm_per};
use crate::data::sheet::{self, DecimalStyle};
use crate::paint::scene::Color;

/// A shadow's picture grows with the square of its blur.
const WIDEST_BLUR_MM: f64 = 50.0;

pub trait FromText: Sized {
    /// `text` is trimmed and not empty. `decimals` says what a comma in a number means.
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic>;

    /// The JSON Schema of what may be typed, apart from references.
    fn schema() -> Value {
        json!({"type": "string"})
    }
}

pub fn invalid(text: &str, what: &str, hint: &str) -> Diagnostic {
    Diagnostic::new(Code::ValueInvalid, format!("{} is not {what}.", quoted(text))).hint(hint)
}

impl FromText for String {
    fn from_text(text: &str, _: DecimalStyle) -> Result<Self, Diagnostic> {
        Ok(text.to_owned())
    }

    fn schema() -> Value {
        json!({"type": ["string", "number"]})
    }
}

impl FromText for bool {
    fn from_text(text: &str, _: DecimalStyle) -> Result<Self, Diagnostic> {
        match text.to_lowercase().as_str() {
            "true" | "yes" | "1" | "x" => Ok(true),
            "false" | "no" | "0" => Ok(false),
            _ => Err(invalid(text, "true or false", "Write true or false.")),
        }
    }

    fn schema() -> Value {
        json!({"type": "boolean"})
    }
}

impl FromText for Color {
    fn from_text(text: &str, _: DecimalStyle) -> Result<Self, Diagnostic> {
        let none = text.eq_ignore_ascii_case("none").then_some(Self::TRANSPARENT);
        // Without its `#`, only six digits are taken for a colour: `123` or `bad` in a cell is more likely a slip.
        let short_hex = text.len() != 6 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        none.or_else(|| Self::parse(text).filter(|_| !short_hex)).ok_or_else(|| {
            let names = csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str());
            invalid(text, "a colour", "Give a CSS colour, such as red or #c0392b.").correct(text, names)
        })
    }

    fn schema() -> Value {
        json!({"type": "string", "format": "color"})
    }
}

/// A number from `MIN` to `MAX`. A percentage is a share of 1, or of 100 if that is `MAX`.
#[derive(Clone, Copy, Debug)]
pub struct Number<const MIN: i32, const MAX: i32>(pub f64);

impl<const MIN: i32, const MAX: i32> FromText for Number<MIN, MAX> {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        let number = match text.strip_suffix('%') {
            Some(percent) => sheet::number(percent.trim(), decimals)? / if MAX == 100 { 1.0 } else { 100.0 },
            None => sheet::number(text, decimals)?,
        };
        let in_range = (f64::from(MIN)..=f64::from(MAX)).contains(&number);
        let outside = || invalid(text, &format!("between {MIN} and {MAX}"), "Give a number in that range.");
        in_range.then_some(Self(number)).ok_or_else(outside)
    }

    fn schema() -> Value {
        json!({"type": "number", "minimum": MIN, "maximum": MAX})
    }
}

/// A whole number of at least `MIN`.
#[derive(Clone, Copy, Debug)]
pub struct Count<const MIN: u32>(pub usize);

impl<const MIN: u32> FromText for Count<MIN> {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        let number = sheet::number(text, decimals)?;
        let wrong = || invalid(text, &format!("a whole number of {MIN} or more"), "Give a count, such as 3.");
        (number.fract() == 0.0 && number >= f64::from(MIN)).then_some(Self(number as usize)).ok_or_else(wrong)
    }

    fn schema() -> Value {
        json!({"type": "integer", "minimum": MIN})
    }
}

/// A font size.
#[derive(Clone, Copy, Debug)]
pub struct Points(pub f64);

impl FromText for Points {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        Number::<1, 2000>::from_text(text.trim_end_matches("pt").trim(), decimals).map(|number| Self(number.0))
    }

    fn schema() -> Value {
        Number::<1, 2000>::schema()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct FontWeight(pub f32);

impl FromText for FontWeight {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        match crate::design::text::weight_named(text) {
            Some(weight) => Ok(Self(weight)),
            None => Number::<1, 1000>::from_text(text, decimals).map(|number| Self(number.0 as f32)).map_err(|_| {
                invalid(text, "a weight from 1 to 1000", "").suggest(text, crate::design::text::WEIGHT_NAMES)
            }),
        }
    }

    fn schema() -> Value {
        json!({"type": ["number", "string"], "minimum": 1, "maximum": 1000})
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Mm(f64),
    /// Of the parent's side; 1 is all of it.
    Share(f64),
}

impl Default for Length {
    fn default() -> Self {
        Self::Mm(0.0)
    }
}

impl Length {
    pub fn mm(self, whole_mm: f64) -> f64 {
        match self {
            Self::Mm(mm) => mm,
            Self::Share(share) => (share * whole_mm).clamp(-LONGEST_MM, LONGEST_MM),
        }
    }
}

impl FromText for Length {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        let digits = text.trim_end_matches(|letter: char| letter.is_alphabetic() || matches!(letter, '%' | '"'));
        let wrong =
            || invalid(text, "a length", "Give millimetres, or a unit: 12, \"50%\", \"2.5in\", \"1cm\" or \"9pt\".");
        let number = || match sheet::number(digits.trim(), decimals) {
            Ok(number) if number.abs() <= LONGEST_MM => Ok(number),
            Err(ambiguous) if digits.contains(',') => Err(ambiguous),
            _ => Err(wrong()),
        };
        match &text[digits.len()..] {
            "%" => Ok(Self::Share(number()? / 100.0)),
            unit => Ok(Self::Mm(number()? * mm_per(unit).ok_or_else(wrong)?)),
        }
    }

    fn schema() -> Value {
        json!({"type": ["number", "string"], "format": "length"})
    }
}

/// A length that is not negative.
#[derive(Clone, Copy, Debug)]
pub struct Extent(pub Length);

impl FromText for Extent {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        let length = Length::from_text(text, decimals)?;
        (length.mm(1.0) >= 0.0).then_some(Self(length)).ok_or_else(|| invalid(text, "a size", "Give 0 or more."))
    }

    fn schema() -> Value {
        Length::schema()
    }
}

/// Four lengths from one to four, as in CSS: top, right, bottom, left; or corners, clockwise from the top left.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sides(pub [Length; 4]);

impl FromText for Sides {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        match words(text).map(|word| Length::from_text(word, decimals)).collect::<Result<Vec<_>, _>>()?[..] {
            [all] => Ok(Self([all; 4])),
            [a, b] => Ok(Self([a, b, a, b])),
            [a, b, c] => Ok(Self([a, b, c, b])),
            [a, b, c, d] => Ok(Self([a, b, c, d])),
            _ => Err(invalid(text, "one to four lengths", "Write 2, or [2, 4], or [2, 4, 2, 4].")),
        }
    }

    fn schema() -> Value {
        json!({"type": ["number", "string", "array"], "format": "length"})
    }
}

/// A polygon's corners.
#[derive(Clone, Debug)]
pub struct Corners(pub Vec<Axes<Length>>);

impl FromText for Corners {
    fn from_text(text: &str, _: DecimalStyle) -> Result<Self, Diagnostic> {
        let numbers = text.split([' ', ',', ';', '\n']).filter(|word| !word.is_empty());
        let lengths: Vec<_> =
            numbers.map(|word| Length::from_text(word, DecimalStyle::default())).collect::<Result<_, _>>()?;
        match lengths.as_chunks() {
            (pairs, []) if pairs.len() >= 3 => Ok(Self(pairs.iter().map(|&[x, y]| Axes::new(x, y)).collect())),
            _ => Err(invalid(text, "three or more points", "Write [[0, 0], [10, 0], [\"50%\", \"100%\"]].")),
        }
    }

    fn schema() -> Value {
        json!({"type": ["array", "string"]})
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Border {
    pub width: Length,
    pub color: Color,
}

impl FromText for Border {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        match lengths_and_color(text, decimals)? {
            (lengths, color) if lengths.len() <= 1 => {
                let width = lengths.first().copied().unwrap_or(Length::Mm(0.5));
                Ok(Self { width, color: color.unwrap_or(Color::BLACK) })
            }
            _ => Err(invalid(text, "a border", "Write a width and a colour: \"0.5 black\".")),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Shadow {
    pub offset: Axes<Length>,
    pub blur: Length,
    pub color: Color,
}

impl FromText for Shadow {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        let (lengths, color) = lengths_and_color(text, decimals)?;
        let color = color.unwrap_or(Color::BLACK.faded(0.5));
        match lengths[..] {
            [dx, dy] => Ok(Self { offset: Axes::new(dx, dy), blur: Length::default(), color }),
            [dx, dy, blur] if (0.0..=WIDEST_BLUR_MM).contains(&blur.mm(100.0)) => {
                Ok(Self { offset: Axes::new(dx, dy), blur, color })
            }
            _ => Err(invalid(
                text,
                "a shadow",
                "Write its offset, a blur of up to 50 mm, and its colour: \"0.5 0.5 1 #0008\".",
            )),
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().map(|word| word.trim_end_matches(',')).filter(|word| !word.is_empty())
}

/// The lengths at the start of `text`, and the colour after them.
fn lengths_and_color(text: &str, decimals: DecimalStyle) -> Result<(Vec<Length>, Option<Color>), Diagnostic> {
    let mut lengths = Vec::new();
    let mut rest = text;
    let is_hex = |word: &str| word.len() == 6 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    while !is_hex(rest) && rest.starts_with(|letter: char| letter.is_ascii_digit() || matches!(letter, '-' | '+' | '.'))
    {
        let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
        lengths.push(Length::from_text(word.trim_end_matches(','), decimals)?);
        rest = after.trim_start().trim_start_matches("solid ");
    }
    Ok((lengths, (!rest.is_empty()).then(|| Color::from_text(rest, decimals)).transpose()?))
}
