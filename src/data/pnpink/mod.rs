//! The grammar of PnPInk's datasets. It reads text and cells, and knows neither items nor drawings.
//!
//! A sheet holds datasets, each under a header that a `markers` cell starts. Before anything else is read, `comments`
//! go and `snippets` are expanded. `column_a` then gives each row's count and its page `directives`, and an `iterator`
//! in a cell makes several variants of the row. With an SVG template, a `header` says what its column does to the
//! drawing, and a cell names the `objects` to place and their `fit`.

pub mod column_a;
mod comments;
mod directives;
pub mod fit;
pub mod header;
mod iterator;
pub mod markers;
pub mod objects;
mod pattern;
mod snippets;
pub mod style_properties;
mod variables;
mod words;

pub use self::comments::without_comments;
pub use self::directives::{Directive, Pages};
pub use self::iterator::List;
pub use self::pattern::Pattern;
pub use self::variables::Variable;
pub use self::words::tags;
use crate::base::diagnostic::{Code, Diagnostic, quoted};

/// The error for PnPInk syntax that is not read, or that is broken.
pub fn unsupported(typed: &str, hint: &str) -> Diagnostic {
    Diagnostic::new(Code::SyntaxUnsupported, format!("{} is not syntax that Deckpress reads.", quoted(typed)))
        .hint(hint)
}

/// The pieces of `text` between white space that lies outside all brackets and quotes.
fn spaced_words(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0u32;
    let mut quoted = false;
    let parts = text.split(move |letter: char| {
        match letter {
            '"' => quoted = !quoted,
            '[' | '{' | '(' => depth += 1,
            ']' | '}' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        letter.is_whitespace() && depth == 0 && !quoted
    });
    parts.filter(|word| !word.is_empty())
}

/// What lies between the bracket that `text` starts with and its partner, and what follows that.
pub fn enclosed(text: &str, open: char, close: char) -> Option<(&str, &str)> {
    let inner = text.strip_prefix(open)?;
    let mut depth = 1;
    let end = inner.find(|letter| {
        depth += i32::from(letter == open) - i32::from(letter == close);
        depth == 0
    })?;
    Some((&inner[..end], &inner[end + 1..]))
}
