//! The manual's codes are those of [`Code`].

use std::collections::BTreeSet;
use std::sync::LazyLock;

use deckpress::{Code, Diagnostic};
use regex::Regex;

use crate::support::folder;

const PAGE: &str = include_str!("../../docs/codes.md");

/// Beside Deckpress's own, which start with `DECKPRESS_`.
const ENVIRONMENT_VARIABLES: [&str; 6] =
    ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", "UPDATE_OPENAPI"];
/// What stands for a value of the reader's own in an example.
const PLACEHOLDERS: [&str; 2] = ["ROLL_ID", "SHEET_LINK"];

/// The code and the kind in each row of the page's tables.
fn rows() -> Vec<(&'static str, &'static str)> {
    let row = |line: &'static str| {
        let cells: Vec<&str> = line.split('|').map(str::trim).collect();
        let ["", code, kind, meaning, ""] = cells[..] else { panic!("not a row of three cells: {line}") };
        assert!(meaning.ends_with('.'), "{code} has no sentence");
        (code.trim_matches('`'), kind)
    };
    PAGE.lines().filter(|line| line.starts_with("| `")).map(row).collect()
}

/// Words in capitals with an underscore, in code spans and code blocks. Without an underscore, a code cannot be told
/// from a method such as `GET` or a placeholder such as `NAME`.
fn words_like_codes(page: &str) -> impl Iterator<Item = &str> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b[A-Z]+(_+[A-Z]+)+\b").unwrap());
    let in_backticks = page.split('`').skip(1).step_by(2);
    in_backticks.flat_map(|text| WORD.find_iter(text)).map(|word| word.as_str())
}

fn is_code(name: &str) -> bool {
    Code::ALL.iter().any(|code| code.as_str() == name)
}

#[test]
fn every_code_is_listed_once_with_its_kind() {
    let rows = rows();
    for &code in Code::ALL {
        let kind = if Diagnostic::new(code, "").is_error() {
            "error"
        } else if code.stops_order() {
            "warning, stops an order"
        } else {
            "warning"
        };
        let listed: Vec<&str> = rows.iter().filter(|row| row.0 == code.as_str()).map(|row| row.1).collect();
        assert_eq!(listed, [kind], "{code}");
    }
}

#[test]
fn nothing_is_listed_that_is_not_a_code() {
    let strangers: Vec<&str> = rows().into_iter().map(|(name, _)| name).filter(|name| !is_code(name)).collect();
    assert!(strangers.is_empty(), "{strangers:?}");
}

#[test]
fn every_code_that_the_manual_names_exists() {
    let mut pages = folder("docs");
    pages.retain(|(path, _)| path.ends_with(".md"));
    pages.push(("README.md".into(), include_bytes!("../../README.md").into()));

    let is_something_else = |word: &str| {
        word.starts_with("DECKPRESS_") || ENVIRONMENT_VARIABLES.contains(&word) || PLACEHOLDERS.contains(&word)
    };
    let mut named = BTreeSet::new();
    for (path, text) in &pages {
        let words = words_like_codes(str::from_utf8(text).unwrap());
        named.extend(words.filter(|word| !is_something_else(word)).map(|word| (path.as_str(), word)));
    }
    assert!(named.contains(&("vendors.md", "TEXT_OVERFLOW")), "the search finds too little: {named:?}");
    named.retain(|(_, word)| !is_code(word));
    assert!(named.is_empty(), "these are not codes: {named:?}");
}
