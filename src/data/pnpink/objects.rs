//! The objects that a cell places.

use super::fit::{Amount, Fit, amounts};
use super::{enclosed, spaced_words, unsupported};
use crate::base::axes::Axes;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::{Limits, within};
use crate::base::remote::is_url;

#[derive(Clone, Debug, PartialEq)]
pub struct Object<'a> {
    pub what: What<'a>,
    pub fit: Fit,
}

#[derive(Clone, Debug, PartialEq)]
pub enum What<'a> {
    /// An element of the drawing, else an image of the project.
    Named(&'a str),
    /// A path, URL or icon.
    Source(&'a str),
    /// Only a fit, for the column's default object.
    Default,
    Array(Array<'a>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Array<'a> {
    /// Each with its count. Nothing is a gap.
    pub entries: Vec<(u64, Option<Object<'a>>)>,
    pub columns: Option<u64>,
    pub rows: Option<u64>,
    pub gap: Axes<Amount>,
}

pub fn parse<'a>(cell: &'a str, limits: &Limits) -> Result<Vec<Object<'a>>, Diagnostic> {
    spaced_words(cell).map(|word| object(word, 0, limits)).collect()
}

pub fn object<'a>(word: &'a str, depth: u64, limits: &Limits) -> Result<Object<'a>, Diagnostic> {
    within(depth, "nesting", limits.nesting, "arrays inside each other")?;
    let broken = |hint| unsupported(word, hint);
    let (what, rest) = if word.starts_with('[') {
        let (inner, rest) = enclosed(word, '[', ']').ok_or_else(|| broken("Close the array with ]."))?;
        let entries =
            spaced_words(inner).map(|entry| self::entry(entry, depth + 1, limits)).collect::<Result<_, _>>()?;
        let mut array = Array { entries, columns: None, rows: None, gap: Default::default() };
        let layout = [".Layout", ".L"].into_iter().find_map(|name| enclosed(rest.strip_prefix(name)?, '{', '}'));
        for setting in layout.iter().flat_map(|(settings, _)| spaced_words(settings)) {
            array
                .set(setting)
                .ok_or_else(|| unsupported(setting, "An array's layout is its grid and gap, as in .L{4x1 g=1}."))?;
        }
        (What::Array(array), layout.map_or(rest, |(_, rest)| rest))
    } else if let Some(braced) = word.strip_prefix('@') {
        let (source, rest) = enclosed(braced, '{', '}')
            .ok_or_else(|| broken("Write a file as @{art/orc.png}. Sprite sheets are not read."))?;
        let source = source.trim().trim_matches('"');
        if source.contains("://") && !is_url(source) && !source.starts_with("icon://") {
            return Err(broken("The sources that are read are files, http(s):// and icon://."));
        }
        (What::Source(source), rest)
    } else {
        // A URL may hold a `~`, so there only the last one, after the last `/`, starts a fit.
        let from = if is_url(word) { word.rfind('/').unwrap_or(0) } else { 0 };
        let (name, rest) = word.split_at(word[from..].find(['~', '^', '|', '!']).map_or(word.len(), |at| from + at));
        match name.trim_matches('"') {
            name if name.contains(['{', '}', '[', ']', '(', ')', '*']) => {
                return Err(broken("Transforms, gradients and long forms such as .Fit{} are not read."));
            }
            "" => (What::Default, rest),
            url if is_url(url) => (What::Source(url), rest),
            name => (What::Named(name), rest),
        }
    };
    Ok(Object { what, fit: Fit::parse(rest)? })
}

/// `gem`, `2*coin`, `-` or `3-`.
fn entry<'a>(word: &'a str, depth: u64, limits: &Limits) -> Result<(u64, Option<Object<'a>>), Diagnostic> {
    let rest = word.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let count = &word[..word.len() - rest.len()];
    match (count.parse::<u64>().unwrap_or(if count.is_empty() { 1 } else { u64::MAX }), rest) {
        (count, "-" | "*-") => Ok((count, None)),
        (times, _) if !count.is_empty() && rest.starts_with('*') => {
            Ok((times, Some(object(&rest[1..], depth, limits)?)))
        }
        _ => Ok((1, Some(object(word, depth, limits)?))),
    }
}

impl Array<'_> {
    fn set(&mut self, setting: &str) -> Option<()> {
        match setting.split_once('=').unwrap_or(("p", setting)) {
            ("p" | "pattern", grid) => {
                let count = |typed: &str| {
                    if typed == "?" {
                        Some(None)
                    } else {
                        typed.parse::<u64>().ok().map(|count| Some(count).filter(|&count| count > 0))
                    }
                };
                let (columns, rows) = grid.split_once('x')?;
                self.columns = count(columns)?;
                self.rows = count(rows)?;
            }
            ("g" | "gaps", gaps) => {
                let gaps = amounts(gaps.trim_matches(['[', ']'])).filter(|gaps| gaps.len() <= 2)?;
                self.gap = Axes::new(*gaps.first()?, *gaps.last()?);
            }
            _ => return None,
        }
        Some(())
    }
}
