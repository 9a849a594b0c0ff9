//! CSS cut into its pieces. usvg's own reader gives up on the rest of a style at a variable, a slash or a nested bracket.

use simplecss::Declaration;

/// Where the first of `signs` is, outside brackets, quotes and comments.
pub fn find(text: &str, signs: &[u8]) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut depth = 0usize;
    let mut quote = None;
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.' => {}
            b'\\' => at += 1,
            _ if quote.is_some() => quote = quote.filter(|&open| open != byte),
            _ if depth == 0 && signs.contains(&byte) => return Some(at),
            b'"' | b'\'' => quote = Some(byte),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b'/' if bytes.get(at + 1) == Some(&b'*') => at += 3 + text[at + 2..].find("*/")?,
            _ => {}
        }
        at += 1;
    }
    None
}

/// The pieces between `signs` that are not blank.
pub fn split<'a>(text: &'a str, signs: &'static [u8]) -> impl Iterator<Item = &'a str> {
    let mut rest = Some(text);
    let pieces = std::iter::from_fn(move || {
        let text = rest?;
        let end = find(text, signs);
        rest = end.map(|end| &text[end + 1..]);
        Some(trimmed(&text[..end.unwrap_or(text.len())]))
    });
    pieces.filter(|piece| !piece.is_empty())
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    split(text, b" \t\r\n")
}

/// Without the spaces and comments at its ends.
fn trimmed(text: &str) -> &str {
    let mut text = text.trim_ascii();
    while let Some(comment) = text.strip_prefix("/*") {
        text = comment.split_once("*/").map_or("", |(_, rest)| rest.trim_ascii());
    }
    while let Some((rest, _)) = text.strip_suffix("*/").and_then(|text| text.rsplit_once("/*")) {
        text = rest.trim_ascii();
    }
    text
}

pub fn declarations(style: &str) -> impl Iterator<Item = Declaration<'_>> {
    split(style, b";").filter_map(|piece| {
        // A rule inside a rule is given as a property that nobody knows.
        let colon = find(piece, b":{")?;
        let value = trimmed(&piece[colon + 1..]);
        let important = value.rsplit_once('!').filter(|(_, word)| word.trim().eq_ignore_ascii_case("important"));
        let value = important.map_or(value, |(value, _)| trimmed(value));
        Some(Declaration { name: trimmed(&piece[..colon]), value, important: important.is_some() })
    })
}

/// The rules of a sheet: what stands before each one's braces, and what stands in them.
pub fn blocks(mut sheet: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (head, rest) = sheet.split_at(find(sheet, b"{;")?);
        let (sign, rest) = rest.split_at(1);
        let (body, after) = rest.split_at(if sign == ";" { 0 } else { find(rest, b"}").unwrap_or(rest.len()) });
        sheet = after.strip_prefix('}').unwrap_or(after);
        Some((trimmed(head), body))
    })
}

/// The name and the arguments of a text that is one function.
pub fn call(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_once('(')?;
    (find(rest, b")")? + 1 == rest.len()).then(|| (name.trim(), rest[..rest.len() - 1].trim()))
}

/// A number, and the unit after it.
pub fn quantity(text: &str) -> Option<(f64, &str)> {
    let digits = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic() || letter == '%');
    Some((digits.parse().ok()?, &text[digits.len()..]))
}

pub fn is_zero(value: Option<&str>) -> bool {
    value.and_then(quantity).is_some_and(|(number, _)| number == 0.0)
}
