//! Text with `{{bindings}}` in it, and dice formulas with them. Both are split up before any value goes in, so a value
//! is never read as notation.

use super::dice::Formula;
use super::value::{Scalar, Values};
use crate::base::diagnostic::{Code, Diagnostic, listing, nearest, quoted};

const OWN_ATTRIBUTE: &str = "element.attributes.";
const MOST_BINDINGS: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Phrase {
    parts: Vec<Part>,
}

#[derive(Clone, Debug)]
enum Part {
    Text(String),
    /// As typed between the braces.
    Binding(String),
}

/// `hp` of `element.attributes.hp`.
pub fn own_attribute(binding: &str) -> Option<&str> {
    binding.strip_prefix(OWN_ATTRIBUTE)
}

/// `element.attributes.hp` for `hp`.
pub fn own_binding(attribute: &str) -> String {
    format!("{OWN_ATTRIBUTE}{attribute}")
}

/// Hints at the binding that `typed` is a slip for. Last names decide, since all bindings are alike before them.
pub fn suggest_binding(fault: Diagnostic, typed: &str, known: &[String]) -> Diagnostic {
    fn last(binding: &str) -> &str {
        binding.rsplit_once('.').map_or(binding, |(_, last)| last)
    }
    let near = nearest(last(typed), known.iter().map(|binding| last(binding)));
    match known.iter().find(|binding| Some(last(binding)) == near) {
        Some(binding) => fault.hint(format!("Did you mean \"{binding}\"?")),
        None if known.is_empty() => fault.hint("Add the attribute to the Framework."),
        None => fault.hint(format!("Add the attribute to the Framework, or choose from {}.", listing(known))),
    }
}

/// Splits `text` into what is outside the marks and, marked true, what is inside them.
pub fn split<'a>(text: &'a str, open: &str, close: &str) -> Result<Vec<(&'a str, bool)>, Diagnostic> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some((before, opened)) = rest.split_once(open) {
        let (inside, after) = opened.split_once(close).ok_or_else(|| {
            Diagnostic::new(Code::TextUnclosed, format!("A {open} in {} is never closed.", quoted(text)))
                .hint(format!("Add {close}."))
        })?;
        pieces.extend([(before, false), (inside, true)]);
        rest = after;
    }
    pieces.push((rest, false));
    pieces.retain(|&(piece, inside)| inside || !piece.is_empty());
    Ok(pieces)
}

impl Phrase {
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        if text.matches("{{").count() > MOST_BINDINGS {
            let message = format!("This text has more than {MOST_BINDINGS} bindings.");
            return Err(Diagnostic::new(Code::LimitExceeded, message).hint("Split it up."));
        }
        let part =
            |(piece, bound): (&str, bool)| if bound { Part::Binding(piece.into()) } else { Part::Text(piece.into()) };
        Ok(Self { parts: split(text, "{{", "}}")?.into_iter().map(part).collect() })
    }

    pub fn bindings(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            Part::Binding(binding) => Some(binding.trim()),
            Part::Text(_) => None,
        })
    }

    /// The text, with a blank for a binding that has no value.
    pub fn fill<'a>(&self, value_of: impl Fn(&str) -> Option<&'a Scalar>) -> String {
        self.join(|binding| value_of(binding.trim()).map(Scalar::to_string).unwrap_or_default())
    }

    fn join(&self, text_of: impl Fn(&str) -> String) -> String {
        self.parts.iter().fold(String::new(), |whole, part| match part {
            Part::Text(text) => whole + text.as_str(),
            Part::Binding(binding) => whole + text_of(binding).as_str(),
        })
    }
}

/// A formula such as `1d20+{{element.attributes.guard}}`.
#[derive(Clone, Debug)]
pub struct BoundFormula(Phrase);

impl BoundFormula {
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let phrase = Phrase::parse(text)?;
        let checked = match phrase.bindings().next() {
            None => Formula::parse(text).map(drop),
            // A stand-in is as long as its binding, so that a fault keeps its place.
            Some(_) => {
                Formula::check_notation(&phrase.join(|name| format!("(1{} )", " ".repeat(name.chars().count()))), text)
            }
        };
        checked.map_err(|mut fault| {
            // They count within the formula, and would be taken for a place in its file.
            (fault.place.line, fault.place.column) = (None, None);
            fault
        })?;
        Ok(Self(phrase))
    }

    pub fn bindings(&self) -> impl Iterator<Item = &str> {
        self.0.bindings()
    }

    /// The notation with an element's numbers in it, rounded down.
    pub fn fill(&self, values: &Values) -> String {
        let filled = self.0.join(|binding| {
            let number = match own_attribute(binding.trim()).and_then(|name| values.get(name)) {
                Some(Scalar::Whole(number)) => *number,
                Some(Scalar::Fraction(number)) => number.floor() as i64,
                _ => 0,
            };
            if number < 0 { format!("({number})") } else { number.to_string() }
        });
        filled.trim().to_owned()
    }
}
