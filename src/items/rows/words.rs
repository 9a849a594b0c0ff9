//! Lists in a cell: words parted by spaces and commas, which quotes and parentheses keep whole.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word<'a> {
    Bare(&'a str),
    Quoted(&'a str),
    /// What stood in parentheses.
    Several(&'a str),
}

pub fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == ','
}

/// The word that `text` starts with, and what follows it. A quote that is never closed, or that stands inside a word
/// as in `it's`, is a letter.
pub fn first_word(text: &str) -> (Word<'_>, &str) {
    let ends_word = |rest: &str| rest.chars().next().is_none_or(is_gap);
    let mut letters = text.chars();
    let opening = letters.next();
    let inner = letters.as_str();
    let closing = match opening {
        Some(quote @ ('"' | '\'')) => Some(quote),
        Some('“') => Some('”'),
        Some('„') => Some('“'),
        _ => None,
    };
    let enclosed = match closing {
        Some(quote) => {
            let mut ends = inner.match_indices(quote).map(|(end, _)| (&inner[..end], &inner[end + quote.len_utf8()..]));
            // Stopping where another quoted word opens keeps a list of unclosed quotes from being searched again and again.
            let found = ends.find(|(word, rest)| ends_word(rest) || word.ends_with(is_gap));
            found.filter(|(_, rest)| ends_word(rest)).map(|(word, rest)| (Word::Quoted(word), rest))
        }
        None if opening == Some('(') => {
            closing_bracket(inner, '(', ')').map(|end| (Word::Several(inner[..end].trim()), &inner[end + 1..]))
        }
        None => None,
    };
    enclosed.filter(|(_, rest)| ends_word(rest)).unwrap_or_else(|| {
        let (word, rest) = text.split_at(text.find(is_gap).unwrap_or(text.len()));
        (Word::Bare(word), rest)
    })
}

/// Where the bracket that opened just before `inner` closes. Brackets in double quotes do not count.
pub fn closing_bracket(inner: &str, open: char, close: char) -> Option<usize> {
    const DEEPEST: u32 = 16;
    let (mut depth, mut in_quotes, mut previous) = (0, false, ' ');
    for (at, c) in inner.char_indices() {
        match c {
            // A quote after a digit is an inch mark.
            '"' if in_quotes || !previous.is_alphanumeric() => in_quotes = !in_quotes,
            _ if in_quotes => {}
            _ if c == close && depth == 0 => return Some(at),
            _ if c == close => depth -= 1,
            _ if c == open && depth == DEEPEST => return None,
            _ if c == open => depth += 1,
            _ => {}
        }
        previous = c;
    }
    None
}

/// The tags or roles in a cell, in order.
pub fn tags(text: &str) -> Vec<&str> {
    let (mut found, mut rest) = (Vec::new(), text.trim_start_matches(is_gap));
    while !rest.is_empty() {
        let (word, after) = first_word(rest);
        match word {
            Word::Bare(tag) | Word::Quoted(tag) => found.extend(Some(tag.trim()).filter(|tag| !tag.is_empty())),
            Word::Several(inner) => found.extend(tags(inner)),
        }
        rest = after.trim_start_matches(is_gap);
    }
    found
}
