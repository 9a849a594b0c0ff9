//! The properties that take one of a few words.

use serde_json::{Value, json};

use super::values::{FromText, invalid};
use crate::base::axes::{Axes, Axis};
use crate::base::diagnostic::Diagnostic;
use crate::data::sheet::DecimalStyle;

/// Whether `typed` is `word` but for letter case, spaces, `-` and `_`.
fn is_spelling_of(typed: &str, word: &str) -> bool {
    let letters = typed.bytes().filter(|byte| !b" -_".contains(byte));
    letters.map(|byte| byte.to_ascii_lowercase()).eq(word.bytes().map(|byte| byte.to_ascii_lowercase()))
}

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident: $($word:ident $(| $alias:ident)*),+;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($word),+ }

        impl $name {
            pub const WORDS: &[&str] = &[$(stringify!($word)),+];

            pub fn named(typed: &str) -> Option<Self> {
                $(if [stringify!($word) $(, stringify!($alias))*].iter().any(|word| is_spelling_of(typed, word)) {
                    return Some(Self::$word);
                })+
                None
            }
        }

        impl FromText for $name {
            fn from_text(text: &str, _: DecimalStyle) -> Result<Self, Diagnostic> {
                Self::named(text).ok_or_else(|| invalid(text, "a value that fits here", "").suggest(text, Self::WORDS))
            }

            fn schema() -> Value {
                json!({"enum": Self::WORDS})
            }
        }
    )+};
}

choices! {
    /// The built-in types of element.
    Kind: None | Group, Text, Image, Rectangle, Circle, Line, Polygon, List, Textlist, Path, QR, Table, Card;
    Mode: Stack, Column, Row, Grid, HexGrid, Ring, Fan, Track;
    CardSide: Front, Back;
    /// Which of a table's cells are parted by lines.
    TableRules: Rows, Columns, All, Header, None;
    HexTop: Pointed | Pointy, Flat;
    /// Where the top of a cell points.
    Facing: Up, Outward, Inward;
    /// Clockwise.
    Corner: TopLeft, TopRight, BottomRight, BottomLeft;
    Anchor: TopLeft, Top | TopCenter, TopRight, Left | CenterLeft | MiddleLeft, Center | Middle | Centre,
        Right | CenterRight | MiddleRight, BottomLeft, Bottom | BottomCenter, BottomRight;
    FontStyle: Normal | Regular, Bold, Italic, BoldItalic;
    TextAlign: Left, Center | Centre, Right, Justify;
    HorizontalAlign: Left, Center | Centre, Right;
    VerticalAlign: Top, Middle | Center | Centre, Bottom;
    Fit: Contain, Cover, Fill, None;
    PathFit: Contain, Fill, None;
    Direction: Horizontal, Vertical;
    Flip: None, Horizontal, Vertical, Both;
    /// The blend modes of CSS.
    Blend: Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge | ColourDodge, ColorBurn | ColourBurn,
        HardLight, SoftLight, Difference, Exclusion, Hue, Saturation, Color | Colour, Luminosity;
    /// How a rule of the glossary is sought.
    Match: Anywhere, Word, Regex;
    /// The outline of a piece.
    PieceShape: Rectangle, Circle, Hex;
}

impl Kind {
    /// Whether a component may have its name, and then takes its place. Many projects have a component called Card.
    pub fn yields_to_component(self) -> bool {
        matches!(self, Self::Path | Self::QR | Self::Table | Self::Card)
    }
}

impl Mode {
    /// The axis along which a row or column sets its children one after another.
    pub fn axis(self) -> Option<Axis> {
        match self {
            Self::Row => Some(Axis::X),
            Self::Column => Some(Axis::Y),
            _ => None,
        }
    }

    /// Whether it sets the children out in a figure, with cells of one size.
    pub fn is_figure(self) -> bool {
        matches!(self, Self::HexGrid | Self::Ring | Self::Fan | Self::Track)
    }

    /// How the children of one repeat lie in a list of this mode, unless it says.
    pub fn of_repeats(self) -> Self {
        if self.is_figure() { Self::Stack } else { Self::Column }
    }
}

impl Anchor {
    /// How far across and down its point lies: 0, 0.5 or 1.
    pub fn shares(self) -> Axes<f64> {
        Axes::new(self as u8 % 3, self as u8 / 3).map(|step| f64::from(step) / 2.0)
    }

    /// Its shares on the axes that its name speaks of: `Top` says nothing of left and right.
    pub fn named_shares(self) -> Axes<Option<f64>> {
        self.shares().map(|share| (share != 0.5 || self == Self::Center).then_some(share))
    }
}

impl HorizontalAlign {
    pub fn share(self) -> f64 {
        f64::from(self as u8) / 2.0
    }
}

impl VerticalAlign {
    pub fn share(self) -> f64 {
        f64::from(self as u8) / 2.0
    }
}
