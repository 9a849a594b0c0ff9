//! The formulas that show a picture. No spreadsheet saves their result as text, so the address is worked out here: from
//! texts and cells of the same tab, joined and chosen among in the usual ways.

use std::sync::Arc;

use super::address::parse_address;
use super::marks::Address;

/// Excel allows 64 calls inside each other, and an address is far shorter than this.
const DEEPEST: usize = 64;
const LONGEST_BYTES: usize = 8192;

pub struct Formula {
    pub text: Arc<str>,
    /// How many rows and columns its cell is from the one that it was written for, and filled down from.
    pub moved: (i64, i64),
}

impl Formula {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), moved: (0, 0) }
    }
}

#[derive(Clone)]
pub enum Shown {
    Text(String),
    Picture(String),
}

/// `DISPIMG` is WPS Office's picture in a cell.
pub fn shows_picture(formula: &str) -> bool {
    let is_called = |bracket: usize, name: &str| {
        let before = &formula.as_bytes()[..bracket];
        before.len().checked_sub(name.len()).is_some_and(|at| before[at..].eq_ignore_ascii_case(name.as_bytes()))
    };
    formula.match_indices('(').any(|(at, _)| is_called(at, "IMAGE") || is_called(at, "DISPIMG"))
}

/// Nothing if it needs more than is known here.
pub fn work_out<'a>(formula: &Formula, text_at: &dyn Fn(Address) -> &'a str) -> Option<Shown> {
    let rest = formula.text.trim_start_matches("of:").trim_start_matches('=');
    Parser { rest, moved: formula.moved, text_at, depth: 0 }.whole()
}

struct Parser<'f, 'a> {
    rest: &'f str,
    moved: (i64, i64),
    text_at: &'f dyn Fn(Address) -> &'a str,
    depth: usize,
}

impl Parser<'_, '_> {
    fn whole(mut self) -> Option<Shown> {
        (self.rest.len() <= LONGEST_BYTES).then_some(())?;
        self.comparison().filter(|_| self.rest.trim().is_empty())
    }

    fn take(&mut self, sign: &str) -> bool {
        self.rest.trim_start().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn comparison(&mut self) -> Option<Shown> {
        let left = self.joined()?;
        let Some(sign) = ["=", "<>"].into_iter().find(|sign| self.take(sign)) else { return Some(left) };
        let is_equal = text(&left)?.to_lowercase() == text(&self.joined()?)?.to_lowercase();
        Some(truth(is_equal == (sign == "=")))
    }

    fn joined(&mut self) -> Option<Shown> {
        let mut terms = vec![self.term()?];
        while self.take("&") {
            terms.push(self.term()?);
        }
        if terms.len() == 1 { terms.pop() } else { join(&terms) }
    }

    fn term(&mut self) -> Option<Shown> {
        if self.take("\"") {
            return self.quoted();
        }
        // OpenDocument writes a cell as [.A2].
        let is_in_word = |c: char| c.is_ascii_alphanumeric() || "_.$[]".contains(c);
        let rest = self.rest.trim_start();
        let (word, rest) = rest.split_at(rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()));
        self.rest = rest;
        if self.take("(") {
            let arguments = self.arguments()?;
            return self.call(&word.rsplit('.').next()?.to_ascii_uppercase(), &arguments);
        }
        let is_literal = word.parse::<f64>().is_ok() || matches!(word, "TRUE" | "FALSE" | "");
        Some(Shown::Text(if is_literal { word } else { self.cell(word)? }.to_owned()))
    }

    fn quoted(&mut self) -> Option<Shown> {
        let mut text = String::new();
        loop {
            let (part, rest) = self.rest.split_once('"')?;
            text.push_str(part);
            self.rest = rest.strip_prefix('"').unwrap_or(rest);
            if !rest.starts_with('"') {
                return Some(Shown::Text(text));
            }
            text.push('"');
        }
    }

    fn arguments(&mut self) -> Option<Vec<Shown>> {
        self.depth += 1;
        (self.depth < DEEPEST).then_some(())?;
        let mut arguments = vec![self.comparison()?];
        while self.take(",") || self.take(";") {
            arguments.push(self.comparison()?);
        }
        self.depth -= 1;
        self.take(")").then_some(arguments)
    }

    fn call(&self, name: &str, arguments: &[Shown]) -> Option<Shown> {
        let first = arguments.first()?;
        match name {
            "IMAGE" => Some(Shown::Picture(text(first)?.to_owned())),
            "" | "IFERROR" | "IFNA" => Some(first.clone()),
            "HYPERLINK" => arguments.last().cloned(),
            "CONCAT" | "CONCATENATE" => join(arguments),
            "LOWER" => Some(Shown::Text(text(first)?.to_lowercase())),
            "SUBSTITUTE" if arguments.len() == 3 => {
                let pieces = text(first)?.split(text(&arguments[1]).filter(|old| !old.is_empty())?);
                let new = text(&arguments[2])?;
                let pieces: Vec<&str> = pieces.collect();
                (pieces.len() * new.len() <= LONGEST_BYTES).then(|| Shown::Text(pieces.join(new)))
            }
            "ISBLANK" => Some(truth(text(first)?.is_empty())),
            "IF" => arguments.get(if matches!(text(first)?, "FALSE" | "0" | "") { 2 } else { 1 }).cloned(),
            // Google's export quotes a formula that Excel may not know.
            "DUMMYFUNCTION" => Parser { rest: text(first)?, depth: self.depth + DEEPEST / 2, ..*self }.whole(),
            _ => None,
        }
    }

    fn cell(&self, word: &str) -> Option<&str> {
        let word = word.strip_prefix("[.").and_then(|inner| inner.strip_suffix(']')).unwrap_or(word);
        let (row, column) = parse_address(&word.replace('$', "")).ok()?;
        let moved =
            |place: u32, by: i64, is_fixed: bool| u32::try_from(i64::from(place) + if is_fixed { 0 } else { by });
        let row = moved(row, self.moved.0, word[1..].contains('$')).ok()?;
        let column = moved(column, self.moved.1, word.starts_with('$')).ok()?;
        Some((self.text_at)((row, column))).filter(|text| text.len() <= LONGEST_BYTES)
    }
}

fn text(shown: &Shown) -> Option<&str> {
    if let Shown::Text(text) = shown { Some(text) } else { None }
}

fn join(parts: &[Shown]) -> Option<Shown> {
    parts.iter().map(text).collect::<Option<String>>().filter(|all| all.len() <= LONGEST_BYTES).map(Shown::Text)
}

fn truth(holds: bool) -> Shown {
    Shown::Text(if holds { "TRUE" } else { "FALSE" }.to_owned())
}
