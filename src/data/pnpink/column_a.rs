//! Column A of a data row: its page directives, and how many cards and gaps it makes.

use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::limits::Limits;
use crate::data::sheet::{self, DecimalStyle};

/// Stands for as many cards as fill a page.
const FULL_PAGE: &str = "?";

/// A part of a row's count.
#[derive(Clone, Copy, Debug)]
pub enum Stretch {
    Cards(u32),
    Gaps(u32),
}

/// A cell such as `{A4} [2 - 3]`.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub directives: &'a str,
    count: &'a str,
}

impl<'a> Cell<'a> {
    pub fn new(text: &'a str) -> Self {
        let (directives, count) = text.split_at(text.rfind('}').map_or(0, |end| end + 1));
        Self { directives: directives.trim(), count: count.trim() }
    }

    pub fn wants_full_page(self) -> bool {
        self.words().contains(&FULL_PAGE)
    }

    /// `None` for a blank count, which is one card of each variant. `full_page` is what a `?` stands for.
    pub fn stretches(
        self,
        full_page: Option<&Result<u32, Diagnostic>>,
        decimals: DecimalStyle,
        limits: &Limits,
    ) -> Result<Option<Vec<Stretch>>, Diagnostic> {
        if self.count.is_empty() {
            return Ok(None);
        }
        let number = |text: &str| match sheet::copies(text, decimals, limits) {
            Err(fault) if fault.code == Code::ValueInvalid => Err(self.unsupported()),
            read => read.map(|number| number.unwrap_or(1)),
        };
        let stretch = |word: &str| match (word.strip_suffix('-'), full_page) {
            (Some(gaps), _) => number(gaps).map(Stretch::Gaps),
            (None, Some(cards)) if word == FULL_PAGE => cards.clone().map(Stretch::Cards),
            (None, _) => number(word).map(Stretch::Cards),
        };
        self.words().into_iter().map(stretch).collect::<Result<_, _>>().map(Some)
    }

    fn words(self) -> Vec<&'a str> {
        match self.count.strip_prefix('[').and_then(|list| list.strip_suffix(']')) {
            Some(list) => list.split([' ', ',']).filter(|word| !word.is_empty()).collect(),
            None => vec![self.count],
        }
    }

    fn unsupported(self) -> Diagnostic {
        Diagnostic::new(Code::SyntaxUnsupported, format!("{} is not a count.", quoted(self.count)))
            .hint("Write a number, ? or a list such as [2 - 3 4- 5]. Ranges and symbol rows are not supported.")
    }
}
