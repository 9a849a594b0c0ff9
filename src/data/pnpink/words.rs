//! Lists in a cell: words parted by spaces and commas, which quotes and parentheses keep whole.

/// Brackets nest no deeper, which keeps a text of unclosed ones from being searched again and again.
const DEEPEST: u32 = 16;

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
pub fn first_word(text: &str, is_gap: fn(char) -> bool) -> (Word<'_>, &str) {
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
        let (word, rest) = text.split_at(bare_length(text, is_gap));
        (Word::Bare(word), rest)
    })
}

/// A word goes on over the gaps in its brackets and spans, as `coin~[0 -30%]` and what a snippet makes do.
fn bare_length(text: &str, is_gap: fn(char) -> bool) -> usize {
    let mut end = 0;
    while let Some(c) = text[end..].chars().next().filter(|&c| !is_gap(c)) {
        end += c.len_utf8();
        let rest = &text[end..];
        let enclosed = match c {
            '(' => closing_bracket(rest, c, ')'),
            '[' => closing_bracket(rest, c, ']'),
            '{' => closing_bracket(rest, c, '}'),
            '<' if rest.starts_with("tspan") => closing_span(rest),
            _ => None,
        };
        end += enclosed.unwrap_or(0);
    }
    end
}

/// Where the end tag is of the `<tspan` that `inner` starts with.
fn closing_span(inner: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, _) in inner.match_indices('<') {
        match &inner[at + 1..] {
            tag if tag.starts_with("/tspan") && depth == 0 => return Some(at),
            tag if tag.starts_with("/tspan") => depth -= 1,
            tag if tag.starts_with("tspan") && depth == DEEPEST => return None,
            tag if tag.starts_with("tspan") => depth += 1,
            _ => {}
        }
    }
    None
}

/// Where the bracket that opened just before `inner` closes. Brackets in double quotes do not count.
pub fn closing_bracket(inner: &str, open: char, close: char) -> Option<usize> {
    let mut depth = 0;
    let mut in_quotes = false;
    let mut previous = ' ';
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
    let mut found = Vec::new();
    let mut rest = text.trim_start_matches(is_gap);
    while !rest.is_empty() {
        let (word, after) = first_word(rest, is_gap);
        match word {
            Word::Bare(tag) | Word::Quoted(tag) => found.extend(Some(tag.trim()).filter(|tag| !tag.is_empty())),
            Word::Several(inner) => found.extend(tags(inner)),
        }
        rest = after.trim_start_matches(is_gap);
    }
    found
}
