//! Text with references in it, parsed once. Nothing that is filled in later is read as a reference.

pub mod formula;
mod rename;
mod translate;

use self::formula::Formula;
pub use self::rename::rename_column;
use self::rename::{Mention, Spelling};
use super::constants::Constants;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::limits::{self, Limits};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pattern(pub Vec<Part>);

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Text(String),
    /// `{{Col=fallback|filter}}`, or `${col}` when `semantic`.
    Cell {
        column: Pattern,
        semantic: bool,
        fallback: Option<Pattern>,
        filters: Vec<Filter>,
    },
    /// `[[Name]]` where it is no constant.
    Own(String),
    /// `[[[Name]]]`
    Inherited(String),
    Lookup(Box<Lookup>),
    /// `{{= Wood + Stone|filter}}`
    Formula(Box<Formula>),
}

/// `{{{Table:KeyCol=key:TargetCol=fallback}}}`
#[derive(Clone, Debug, PartialEq)]
pub struct Lookup {
    pub table: String,
    pub key_column: String,
    pub key: Pattern,
    pub target: Pattern,
    pub fallback: Option<Pattern>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Filter {
    Pad(usize),
    Upper,
    Lower,
    Slug,
}

const FILTERS: [&str; 4] = ["pad", "upper", "lower", "slug"];

impl Filter {
    pub fn apply(self, text: &str) -> String {
        match self {
            Self::Pad(_) if text.is_empty() => String::new(),
            Self::Pad(width) => match text.strip_prefix('-') {
                Some(digits) => format!("-{digits:0>width$}"),
                None => format!("{text:0>width$}"),
            },
            // A typed line break stays one.
            Self::Upper => text.split("\\n").map(str::to_uppercase).collect::<Vec<_>>().join("\\n"),
            Self::Lower => text.to_lowercase(),
            Self::Slug => crate::data::items::slug(text),
        }
    }
}

impl Pattern {
    pub fn parse(text: &str, constants: &Constants, limits: &Limits) -> Result<Self, Diagnostic> {
        let text = constants.expand(text, limits)?;
        Parser::new(&text, limits).until(&[])
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self(vec![Part::Text(text.into())])
    }

    /// Its text, if it holds no reference.
    pub(crate) fn literal(&self) -> Option<&str> {
        match &self.0[..] {
            [] => Some(""),
            [Part::Text(text)] => Some(text),
            _ => None,
        }
    }

    /// Calls `see` with every part, those inside others too.
    pub(crate) fn walk<'a>(&'a self, see: &mut impl FnMut(&'a Part)) {
        for part in &self.0 {
            see(part);
            match part {
                Part::Cell { column, fallback, .. } => {
                    [column].into_iter().chain(fallback).for_each(|inner| inner.walk(see))
                }
                Part::Lookup(lookup) => {
                    [&lookup.key, &lookup.target].into_iter().chain(&lookup.fallback).for_each(|inner| inner.walk(see));
                }
                Part::Formula(formula) => formula.patterns().for_each(|inner| inner.walk(see)),
                _ => {}
            }
        }
    }

    fn push_text(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Part::Text(last)) => last.push_str(text),
            _ => self.0.push(Part::Text(text.to_owned())),
        }
    }
}

/// The name between `brackets` pairs of square brackets at the start of `text`, and the length of it all.
pub fn bracketed(text: &str, brackets: usize) -> Option<(&str, usize)> {
    let inner = text.strip_prefix(&"[[["[..brackets])?;
    let end = inner.find(['[', ']'])?;
    let name = inner[..end].trim();
    (inner[end..].starts_with(&"]]]"[..brackets]) && !name.is_empty()).then_some((name, end + 2 * brackets))
}

/// The length of the `{{=` at the start of `text`.
pub fn formula_opening(text: &str) -> Option<usize> {
    let inner = text.strip_prefix("{{")?.trim_start().strip_prefix('=')?;
    Some(text.len() - inner.len())
}

struct Parser<'a> {
    whole: &'a str,
    rest: &'a str,
    depth: u64,
    nesting: u64,
    /// The columns that it has met, in order.
    mentions: Vec<Mention>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, limits: &Limits) -> Self {
        Self { whole: text, rest: text, depth: 0, nesting: limits.nesting, mentions: Vec::new() }
    }

    /// Reads up to one of `stops`, which is left to read, or to the end if there are none.
    fn until(&mut self, stops: &[&str]) -> Result<Pattern, Diagnostic> {
        limits::within(self.depth, "nesting", self.nesting, "references inside each other")?;
        self.depth += 1;
        let mut pattern = Pattern::default();
        while !stops.iter().any(|stop| self.rest.starts_with(stop)) {
            if let Some(part) = self.reference()? {
                pattern.0.push(part);
            } else if let Some(letter) = self.rest.chars().next() {
                pattern.push_text(self.take(letter.len_utf8()));
            } else if stops.is_empty() {
                break;
            } else {
                return Err(self.invalid("is not closed", "Close it with as many braces as open it."));
            }
        }
        self.depth -= 1;
        Ok(pattern)
    }

    fn reference(&mut self) -> Result<Option<Part>, Diagnostic> {
        Ok(Some(if let Some(opening) = formula_opening(self.rest) {
            self.formula(opening)?
        } else if self.skip("{{{") {
            self.lookup()?
        } else if self.skip("{{") {
            self.cell("}}", false)?
        } else if !self.rest.starts_with("${{") && self.skip("${") {
            self.cell("}", true)?
        } else if let Some((name, length)) = bracketed(self.rest, 3) {
            self.take(length);
            Part::Inherited(name.to_owned())
        } else if let Some((name, length)) = bracketed(self.rest, 2) {
            self.take(length);
            Part::Own(name.to_owned())
        } else {
            return Ok(None);
        }))
    }

    fn cell(&mut self, close: &str, semantic: bool) -> Result<Part, Diagnostic> {
        // In `{{Cost (0=free)}}` the sign is part of the header.
        let typed = self.rest.split(close).next().unwrap_or_default();
        let in_brackets =
            typed.split_once(['=', '|']).is_some_and(|(name, _)| name.matches('(').count() > name.matches(')').count());
        let start = self.offset();
        let column = if in_brackets { self.until(&[close])? } else { self.until(&[close, "=", "|"])? };
        if column.literal().is_some_and(|name| name.trim().is_empty()) {
            return Err(self.invalid("names no column", "Write it as {{Name}}."));
        }
        if let Some(name) = column.literal() {
            self.note_name(start, name, Spelling::InBraces);
        }
        let mut fallback = None;
        let mut filters = Vec::new();
        while !self.skip(close) {
            if self.skip("=") {
                fallback = Some(self.until(&[close, "|"])?);
            } else if self.skip("|") {
                let typed = self.name(&[close, "=", "|"])?;
                filters.push(self.filter(&typed)?);
            }
        }
        Ok(Part::Cell { column, semantic, fallback, filters })
    }

    fn filter(&self, typed: &str) -> Result<Filter, Diagnostic> {
        let (name, width) = typed.split_once(':').map_or((typed, None), |(name, width)| (name, Some(width.trim())));
        match (name.trim().to_lowercase().as_str(), width) {
            ("upper", None) => Ok(Filter::Upper),
            ("lower", None) => Ok(Filter::Lower),
            ("slug", None) => Ok(Filter::Slug),
            ("pad", _) => (width.and_then(|width| width.parse::<u8>().ok()))
                .map(|width| Filter::Pad(width.into()))
                .ok_or_else(|| self.invalid("has no width for pad", "Write it as {{Number|pad:3}}.")),
            _ => Err(self.invalid(&format!("has the unknown filter {}", quoted(typed)), "").suggest(name, FILTERS)),
        }
    }

    fn lookup(&mut self) -> Result<Part, Diagnostic> {
        let table = self.name(&[":", "}}}"])?;
        self.expect(":")?;
        let key_column = self.name(&["=", "}}}"])?;
        self.expect("=")?;
        let key = self.until(&[":", "}}}"])?;
        self.expect(":")?;
        let target = self.until(&["=", "}}}"])?;
        let fallback = if self.skip("=") { Some(self.until(&["}}}"])?) } else { None };
        self.expect("}}}")?;
        Ok(Part::Lookup(Box::new(Lookup { table, key_column, key, target, fallback })))
    }

    fn name(&mut self, stops: &[&str]) -> Result<String, Diagnostic> {
        let name = self.until(stops)?.literal().map(|name| name.trim().to_owned());
        name.ok_or_else(|| self.invalid("has a reference where a fixed name belongs", "Use a constant there."))
    }

    fn expect(&mut self, sign: &str) -> Result<(), Diagnostic> {
        let form = "A lookup is {{{Table:KeyColumn={{Column}}:TargetColumn}}}, and a cell is {{Column}}.";
        if self.skip(sign) { Ok(()) } else { Err(self.invalid("is not a whole lookup", form)) }
    }

    fn offset(&self) -> usize {
        self.whole.len() - self.rest.len()
    }

    fn skip(&mut self, sign: &str) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn invalid(&self, fault: &str, hint: &str) -> Diagnostic {
        Diagnostic::new(Code::ReferenceInvalid, format!("A reference in {} {fault}.", quoted(self.whole))).hint(hint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Pattern, Diagnostic> {
        static LIMITS: std::sync::LazyLock<Limits> = std::sync::LazyLock::new(Limits::default);
        Pattern::parse(text, &Constants::default(), &LIMITS)
    }

    #[test]
    fn a_lookup_may_end_in_a_cell() {
        let cell = |name| parse(&format!("{{{{{name}}}}}")).unwrap();
        let table = "T".into();
        let key_column = "K".into();
        let lookup =
            Lookup { table, key_column, key: cell("A"), target: Pattern::text("V"), fallback: Some(cell("B")) };
        assert_eq!(parse("{{{T:K={{A}}:V={{B}}}}}").unwrap().0, [Part::Lookup(Box::new(lookup))]);
    }

    #[test]
    fn single_brackets_and_a_dollar_before_a_cell_are_text() {
        assert_eq!(parse("[a] {b} $5 ]] }}").unwrap().literal(), Some("[a] {b} $5 ]] }}"));
        assert_eq!(parse("${{Price}}").unwrap().0[0], Part::Text("$".into()));
    }

    #[test]
    fn a_broken_reference_is_an_error() {
        for typed in ["{{Name", "{{}}", "{{{Name}}}", "{{N|padd:3}}", "{{N|pad}}", "${x"] {
            assert_eq!(parse(typed).unwrap_err().code, Code::ReferenceInvalid, "{typed}");
        }
        assert_eq!(parse(&"{{a=".repeat(100)).unwrap_err().code, Code::LimitExceeded);
    }
}
