//! What a column can do on a card.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Code, Diagnostic, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    #[serde(rename = "title")]
    Name,
    Count,
    Art,
    /// Names the picture on the other side.
    Back,
    /// A number in the top corner.
    Cost,
    /// A word on the line under the art.
    #[serde(rename = "type")]
    Kind,
    /// Decides the colour of the frame, and is not printed.
    Colour,
    Rules,
    Flavour,
    /// A number or a very short text, in a labelled box.
    Stat,
    /// Any other text, printed after its header.
    Detail,
    /// The card's number and its artist, at the foot.
    SmallPrint,
    /// Not on the card.
    Unused,
}

impl Role {
    pub const ALL: [Self; 13] = [
        Self::Name,
        Self::Count,
        Self::Art,
        Self::Back,
        Self::Cost,
        Self::Kind,
        Self::Colour,
        Self::Rules,
        Self::Flavour,
        Self::Stat,
        Self::Detail,
        Self::SmallPrint,
        Self::Unused,
    ];

    /// As it is serialised.
    pub fn name(self) -> &'static str {
        self.words()[0]
    }

    /// Its name, and what else people type for it.
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Name => &["title", "name"],
            Self::Count => &["count", "copies", "quantity", "qty", "amount"],
            Self::Art => &["art", "image", "picture", "artwork"],
            Self::Back => &["back", "backs"],
            Self::Cost => &["cost", "corner"],
            Self::Kind => &["type", "kind"],
            Self::Colour => &["colour", "color"],
            Self::Rules => &["rules", "text", "effect", "body", "description"],
            Self::Flavour => &["flavour", "flavor"],
            Self::Stat => &["stat", "stats", "box"],
            Self::Detail => &["detail", "details", "line"],
            Self::SmallPrint => &["small-print", "smallprint", "footer", "id"],
            Self::Unused => &["unused", "none", "ignore", "skip", "off"],
        }
    }

    /// For the person who brought the sheet.
    pub fn label(self) -> &'static str {
        match self {
            Self::Name => "the title",
            Self::Count => "the number of copies",
            Self::Art => "the picture",
            Self::Back => "the picture on the back",
            Self::Cost => "the number in the corner",
            Self::Kind => "the type line",
            Self::Colour => "the colour of the frame",
            Self::Rules => "the main text",
            Self::Flavour => "the flavour text",
            Self::Stat => "a box at the foot",
            Self::Detail => "a labelled line",
            Self::SmallPrint => "the small print",
            Self::Unused => "left off",
        }
    }

    /// Whether a card has room for only one column of it.
    pub(super) fn is_single(self) -> bool {
        matches!(self, Self::Name | Self::Count | Self::Art | Self::Back | Self::Cost | Self::Colour)
    }
}

impl FromStr for Role {
    type Err = Diagnostic;

    fn from_str(typed: &str) -> Result<Self, Diagnostic> {
        let word = typed.trim().to_lowercase().replace([' ', '_'], "-");
        Self::ALL.into_iter().find(|role| role.words().contains(&&*word)).ok_or_else(|| {
            Diagnostic::new(Code::OptionInvalid, format!("{} is not a role.", quoted(typed)))
                .suggest(&word, Self::ALL.map(Self::name))
        })
    }
}
