//! Which stars, underscores and tildes pair up as bold, italic and strike-through. The rest are text.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emphasis {
    Bold,
    Italic,
    Strike,
}

/// A sign that turns an emphasis on or off.
#[derive(Debug, PartialEq, Eq)]
pub struct Switch {
    pub bytes: Range<usize>,
    pub emphasis: Emphasis,
    pub on: bool,
}

const SIGNS: [char; 3] = ['*', '_', '~'];

/// The switches of `text` in order, and whether a `**` or `~~` was left open. `taken` are the stretches, in order, that
/// belong to tags and icons.
pub fn switches(text: &str, taken: impl Iterator<Item = Range<usize>>) -> (Vec<Switch>, bool) {
    let mut taken = taken.peekable();
    let mut open: [Vec<Range<usize>>; 3] = Default::default();
    let mut switches = Vec::new();
    let mut at = 0;
    while let Some(found) = text[at..].find(SIGNS) {
        let start = at + found;
        while taken.next_if(|range| range.end <= start).is_some() {}
        if let Some(range) = taken.peek().filter(|range| range.contains(&start)) {
            at = range.end;
            continue;
        }
        let sign = char::from(text.as_bytes()[start]);
        at = text.len() - text[start..].trim_start_matches(sign).len();
        let before = text[..start].chars().next_back();
        let after = text[at..].chars().next();
        let solid = |side: Option<char>| side.is_some_and(|letter| !letter.is_whitespace());
        let wordy = |side: Option<char>| side.is_some_and(char::is_alphanumeric);
        let digit = |side: Option<char>| side.is_some_and(|letter| letter.is_ascii_digit());
        // `a_b_c` is a name, `2*3*4` a product, `*/*` two numbers to be named later, and `____` a blank to fill in.
        let product = at - start == 1 && wordy(before) && wordy(after) && (digit(before) || digit(after));
        let openers = &mut open[SIGNS.iter().position(|&other| other == sign).unwrap_or(0)];
        // `**{{Rules}}**` around a cell that starts or ends in bold gives a longer run of stars.
        let closes_all = !wordy(after) && openers.iter().take(6).map(Range::len).sum::<usize>() >= at - start;
        let is_nested = sign == '*' && at - start <= 6 && (closes_all || (!wordy(before) && wordy(after)));
        if (at - start > 3 && !is_nested) || product || (sign == '~' && at - start != 2) {
            continue;
        }
        let may_close = solid(before) && !(sign == '_' && wordy(after));
        // A star that ends a word, as in `3*.`, marks a footnote.
        let is_footnote = wordy(before) && after.is_some_and(|next| matches!(next, '.' | '!' | '?' | ':'));
        let ends_phrase = is_footnote || matches!(after, Some('/' | ')' | ',' | ';'));
        let inside_word = sign == '_' && wordy(before);
        let may_open = solid(after) && !ends_phrase && !inside_word;
        let mut rest = start..at;
        while may_close
            && !rest.is_empty()
            && let Some(opener) = openers.last_mut()
        {
            // In `**a*b*c**` the single star opens, though it could also close.
            if may_open && wordy(before) && wordy(after) && opener.len() + rest.len() == 3 {
                break;
            }
            let length = opener.len().min(rest.len()).min(2);
            let emphasis = match (sign, length) {
                ('~', _) => Emphasis::Strike,
                (_, 2) => Emphasis::Bold,
                _ => Emphasis::Italic,
            };
            opener.end -= length;
            switches.push(Switch { bytes: opener.end..opener.end + length, emphasis, on: true });
            switches.push(Switch { bytes: rest.start..rest.start + length, emphasis, on: false });
            rest.start += length;
            openers.pop_if(|opener| Range::is_empty(opener));
        }
        if may_open && !rest.is_empty() {
            openers.push(rest);
        }
    }
    switches.sort_by_key(|switch| switch.bytes.start);
    let is_slip = |opener: &Range<usize>| {
        let run = &text[opener.start..];
        let after = text[opener.start..].trim_start_matches(['*', '~']);
        opener.len() <= 3 && run.len() - after.len() >= 2 && after.starts_with(char::is_alphanumeric)
    };
    (switches, open[0].iter().chain(&open[2]).any(is_slip))
}
