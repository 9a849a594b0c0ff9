//! The types of the properties that only texts have.

use parley::setting::Tag;
use serde_json::{Value, json};

use super::{Border, FromText, Length, Number, invalid};
use crate::base::diagnostic::Diagnostic;
use crate::data::sheet::DecimalStyle;
use crate::design::text::{FontFeature, OUTLINE_EM, Wrap};
use crate::paint::scene::Color;

const NARROWEST: f64 = 0.1;
const MOST_FEATURES: usize = 64;

impl FromText for Wrap {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        match bool::from_text(text, decimals) {
            Ok(true) => Ok(Self::Full),
            Ok(false) => Ok(Self::Never),
            Err(_) if text.eq_ignore_ascii_case("even") => Ok(Self::Even),
            Err(_) => Err(invalid(text, "a way to wrap", "Write true, false or \"Even\".")),
        }
    }

    fn schema() -> Value {
        json!({"enum": [true, false, "true", "false", "Even"]})
    }
}

/// The share of its width to which a line may be squeezed.
#[derive(Clone, Copy, Debug)]
pub struct ScaleX(pub f64);

impl FromText for ScaleX {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        let share = Number::<0, 1>::from_text(text, decimals).ok().filter(|share| share.0 >= NARROWEST);
        let wrong = || invalid(text, "a share from 0.1 to 1", "Write 0.8, or \"80%\".");
        share.map(|share| Self(share.0)).ok_or_else(wrong)
    }

    fn schema() -> Value {
        json!({"type": ["number", "string"], "minimum": NARROWEST, "maximum": 1})
    }
}

/// A line around the letters.
#[derive(Clone, Copy, Debug)]
pub struct Outline {
    pub width: Length,
    pub color: Color,
}

impl FromText for Outline {
    fn from_text(text: &str, decimals: DecimalStyle) -> Result<Self, Diagnostic> {
        let wrong = || invalid(text, "an outline", "Write a width and a colour: \"0.4 black\".");
        // With only a colour, it is as wide as that of `<outline>`.
        if let Ok(color) = Color::from_text(text, decimals) {
            return Ok(Self { width: Length::Share(OUTLINE_EM), color });
        }
        let Border { width, color } = Border::from_text(text, decimals).map_err(|_| wrong())?;
        (width.mm(1.0) >= 0.0).then_some(Self { width, color }).ok_or_else(wrong)
    }

    fn schema() -> Value {
        json!({"type": ["string", "number"]})
    }
}

/// OpenType features: `onum, -liga, salt=2`, or as CSS writes them: `"onum", "liga" off, "salt" 2`.
#[derive(Clone, Debug)]
pub struct Features(pub Vec<FontFeature>);

impl FromText for Features {
    fn from_text(text: &str, _: DecimalStyle) -> Result<Self, Diagnostic> {
        let hint = "List names of four letters: \"onum, ss01\". \"-liga\" turns one off, and \"salt=2\" picks a form.";
        let value_of = |word: &str| match &*word.to_ascii_lowercase() {
            "on" | "true" => Some(1),
            "off" | "false" => Some(0),
            number => number.parse().ok(),
        };
        let is_gap = |sign: char| sign.is_whitespace() || ",;=\"'".contains(sign);
        let mut words = text.split(is_gap).filter(|word| !word.is_empty()).peekable();
        let mut features: Vec<FontFeature> = Vec::new();
        while let Some(word) = words.next() {
            let name = word.strip_prefix(['+', '-']).unwrap_or(word).to_ascii_lowercase();
            let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric()) && value_of(&name).is_none();
            let tag =
                Tag::parse(&name).filter(|_| is_name).ok_or_else(|| invalid(word, "an OpenType feature", hint))?;
            let given = words.next_if(|next| value_of(next).is_some()).and_then(value_of);
            features.retain(|earlier| earlier.tag != tag);
            features.push(FontFeature::new(tag, given.unwrap_or(u16::from(!word.starts_with('-')))));
            if features.len() > MOST_FEATURES {
                return Err(invalid(text, &format!("a list of up to {MOST_FEATURES} features"), hint));
            }
        }
        Ok(Self(features))
    }

    fn schema() -> Value {
        json!({"type": ["string", "array"]})
    }
}
