//! What an attribute or an input holds.

use std::fmt;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::diagnostic::{Code, Diagnostic, quoted};

/// The largest whole number that every JSON reader keeps exactly.
pub(super) const LARGEST: i64 = (1 << 53) - 1;
pub(super) const MOST_TEXT_BYTES: usize = 10_000;

/// Values by name, in the order that their Framework declares them.
pub type Values = IndexMap<String, Scalar>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(untagged, expecting = "a number, text, true or false is needed")]
#[schema(as = AttributeValue)]
pub enum Scalar {
    Boolean(bool),
    Whole(i64),
    Fraction(f64),
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    String,
    Number,
    Boolean,
}

impl Scalar {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Boolean(_) => Kind::Boolean,
            Self::Whole(_) | Self::Fraction(_) => Kind::Number,
            Self::Text(_) => Kind::String,
        }
    }

    /// This value as `name`, which is of that `kind`, keeps it. 4.0 becomes 4, so that it divides as 4 does.
    pub(super) fn fit(self, kind: Kind, name: &str) -> Result<Self, Diagnostic> {
        let too_large = |what: String| {
            Err(Diagnostic::new(Code::LimitExceeded, format!("{} cannot hold {what}.", quoted(name))).hint("Use less."))
        };
        match self {
            _ if self.kind() != kind => {
                let message = format!("{} takes {kind}, not {}.", quoted(name), self.kind());
                Err(Diagnostic::new(Code::ValueInvalid, message).hint(format!("Give it {kind}.")))
            }
            Self::Whole(number) if !(-LARGEST..=LARGEST).contains(&number) => too_large(number.to_string()),
            Self::Fraction(number) if !(0.0..=LARGEST as f64).contains(&number.abs()) => {
                too_large(format!("{number:e}"))
            }
            Self::Fraction(number) if number.fract() == 0.0 => Ok(Self::Whole(number as i64)),
            Self::Text(text) if text.len() > MOST_TEXT_BYTES => {
                too_large(format!("more than {MOST_TEXT_BYTES} bytes of text"))
            }
            _ => Ok(self),
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boolean(value) => value.fmt(f),
            Self::Whole(number) => number.fmt(f),
            // Rounded, so that 0.1 + 0.2 reads as 0.3.
            Self::Fraction(number) => ((number * 1e9).round() / 1e9).fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl Kind {
    /// What an attribute with no default starts as.
    pub(super) fn blank(self) -> Scalar {
        match self {
            Self::String => Scalar::Text(String::new()),
            Self::Number => Scalar::Whole(0),
            Self::Boolean => Scalar::Boolean(false),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::String => "text",
            Self::Number => "a number",
            Self::Boolean => "true or false",
        })
    }
}

/// Division that rounds down, as tabletop rules do: -7 / 2 is -4.
pub(super) fn floor_div(left: i64, right: i64) -> Option<i64> {
    let truncated = left.checked_div(right)?;
    Some(truncated - i64::from(left % right != 0 && (left < 0) != (right < 0)))
}
