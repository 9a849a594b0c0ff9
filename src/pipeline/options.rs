//! What a caller may choose for one run.

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::output::OutputKind;
use crate::data::items::Extent;

/// The render options that the HTTP query and the command line share. They are stored with a queued job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Empty leaves it to the template's `Outputs`.
    pub outputs: Vec<OutputKind>,
    /// Column and value. It narrows the template's `Filter`.
    pub filter: Vec<(String, String)>,
    /// Empty is every deck.
    pub decks: Vec<String>,
    /// One of the `Variants`. None is every edition, and for a look at one face the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edition: Option<String>,
    pub dpi: Option<f64>,
    /// A name such as `Letter`.
    pub paper: Option<String>,
    pub constants: Vec<(String, String)>,
    /// Warnings fail the run.
    pub strict: bool,
    /// Where the images of a tabletop export will be uploaded.
    pub base_url: Option<String>,
}

impl Options {
    /// Whether the outputs are those that the project itself asks for.
    pub(crate) fn is_full(&self) -> bool {
        *self == Self { strict: self.strict, ..Self::default() }
    }

    pub(super) fn wants_edition(&self, name: Option<&str>) -> bool {
        self.edition.is_none() || self.edition.as_deref() == name
    }

    pub(super) fn extent(&self) -> Extent {
        match (self.is_full(), self.decks.is_empty()) {
            (true, _) => Extent::Full,
            (false, true) => Extent::EveryDeck,
            (false, false) => Extent::SomeDecks,
        }
    }
}

/// Splits the `Name:Value` of a `filter` or `const` option.
pub fn name_and_value(typed: &str) -> Result<(String, String), Diagnostic> {
    let (name, value) = typed.split_once(':').filter(|(name, _)| !name.trim().is_empty()).ok_or_else(|| {
        Diagnostic::new(Code::OptionInvalid, format!("{} is not a name and a value.", quoted(typed)))
            .hint("Put a colon between them, as in Set:Core.")
    })?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}
