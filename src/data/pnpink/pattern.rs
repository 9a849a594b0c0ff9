//! A cell with iterators in it.

use regex::RegexBuilder;

use super::iterator::List;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::project::{Project, folder};

/// Each iterator after the text before it, and the text after the last.
#[derive(Debug)]
pub struct Pattern<'a> {
    parts: Vec<(&'a str, List<'a>)>,
    tail: &'a str,
}

impl<'a> Pattern<'a> {
    /// A cell that is nothing but one iterator. Any other use of stars is markup.
    pub fn whole(cell: &'a str) -> Option<Self> {
        let (list, tail) = List::parse_start(cell).filter(|(_, tail)| tail.is_empty())?;
        Some(Self { parts: vec![("", list)], tail })
    }

    /// A cell of an SVG template's sheet, in which any word can be an iterator, and `*@{art/*.png}` is one over the
    /// files of the project.
    pub fn by_word(cell: &'a str, project: &Project, sheet_file: &str) -> Result<Option<Self>, Diagnostic> {
        let mut parts = Vec::new();
        let mut tail = cell;
        let mut searched = 0;
        while let Some(start) = tail[searched..].find('*').map(|at| searched + at) {
            let (before, stars) = tail.split_at(start);
            let after_stars = stars.trim_start_matches('*');
            let level = stars.len() - after_stars.len();
            let found = match after_stars.strip_prefix("@{").and_then(|rest| rest.split_once('}')) {
                // `3*@{coin.png}` repeats an object in an array.
                _ if before.ends_with(char::is_alphanumeric) => None,
                Some((glob, after)) => Some((List::of(level, files(glob.trim(), project, sheet_file)?), after)),
                None => List::parse_start(stars),
            };
            match found {
                Some((list, after)) => {
                    parts.push((before, list));
                    (tail, searched) = (after, 0);
                }
                None => searched = start + level,
            }
        }
        Ok((!parts.is_empty()).then_some(Self { parts, tail }))
    }

    pub fn lists(&self) -> impl Iterator<Item = &List<'a>> {
        self.parts.iter().map(|(_, list)| list)
    }

    /// The most bytes that [`Self::text`] gives, but for numbers.
    pub fn longest(&self) -> usize {
        self.parts.iter().map(|(before, list)| before.len() + list.longest()).sum::<usize>() + self.tail.len()
    }

    /// The cell's text when each level is at the place that `place_of` gives.
    pub fn text(&self, place_of: impl Fn(usize) -> u64, keep_quotes: bool) -> String {
        let mut text = String::new();
        for (before, list) in &self.parts {
            text.extend([before, list.get(place_of(list.level), keep_quotes).as_str()]);
        }
        (text + self.tail).trim().to_owned()
    }
}

/// The files that match `glob` beside the sheet, else from the project's top, with `card2` before `card10`.
fn files(glob: &str, project: &Project, sheet_file: &str) -> Result<Vec<String>, Diagnostic> {
    let relative = glob.replace('\\', "/");
    let wild = regex::escape(relative.trim_start_matches("./")).replace(r"\*\*/", "(.*/)?");
    let wild = wild.replace(r"\*", "[^/]*").replace(r"\?", "[^/]");
    for start in [format!("{}/", regex::escape(folder(sheet_file))), String::new()] {
        let Ok(matcher) = RegexBuilder::new(&format!("^{start}{wild}$")).case_insensitive(true).build() else { break };
        let mut paths: Vec<&str> =
            project.files().map(|(path, _)| path).filter(|path| matcher.is_match(path)).collect();
        paths.sort_by_cached_key(|path| natural_order(path));
        if !paths.is_empty() {
            return Ok(paths.iter().map(|path| format!("@{{{path}}}")).collect());
        }
    }
    Err(Diagnostic::new(Code::FileMissing, format!("No file of the project matches {}.", quoted(glob)))
        .hint("Write a path with * or ?, such as art/*.png. Only the project's own files can be iterated over."))
}

/// Text in lower case, in which a longer run of digits sorts after a shorter.
fn natural_order(path: &str) -> Vec<(usize, Vec<u8>)> {
    let lower = path.to_lowercase();
    let runs = lower.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec())).collect()
}
