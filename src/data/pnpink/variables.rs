//! `${name}` and `${name? yes : no}`, as cells and snippets write them.

/// Braces nest no deeper in a choice, which keeps a text of unclosed ones from being searched again and again.
const DEEPEST: u32 = 16;

pub struct Variable<'a> {
    pub before: &'a str,
    /// With its braces.
    pub typed: &'a str,
    pub name: &'a str,
    /// What stands for it when it has a value, and when it is blank.
    choice: Option<(&'a str, &'a str)>,
    pub after: &'a str,
}

impl<'a> Variable<'a> {
    pub fn first(text: &'a str) -> Option<Self> {
        let (before, rest) = text.split_at(text.find("${")?);
        let (typed, after) = rest.split_at(2 + outside_braces(&rest[2..], "}")? + 1);
        let inner = &typed[2..typed.len() - 1];
        // `${Flying?}` names a column whose header is a question.
        let (name, choice) = match inner.split_once('?').filter(|(_, choice)| !choice.trim().is_empty()) {
            Some((name, choice)) => {
                let (yes, no) =
                    outside_braces(choice, " :").map_or((choice, ""), |at| (&choice[..at], &choice[at + 2..]));
                (name, Some((yes.trim(), no.trim())))
            }
            None => (inner, None),
        };
        Some(Self { before, typed, name: name.trim(), choice, after })
    }

    /// The text that a choice picks for `value`. An attribute is parted from what `written` ends with.
    pub fn pick(&self, value: &str, written: &mut String) -> Option<&'a str> {
        let picked = self.choice.map(|(yes, no)| if value.is_empty() { no } else { yes })?;
        let is_in_tag = written.rfind(['<', '>']).is_some_and(|at| written[at..].starts_with('<'));
        if is_in_tag && picked.contains('=') && !written.ends_with(' ') {
            written.push(' ');
        }
        Some(picked)
    }
}

fn outside_braces(text: &str, mark: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, c) in text.char_indices() {
        match c {
            _ if depth == 0 && text[at..].starts_with(mark) => return Some(at),
            '{' if depth == DEEPEST => return None,
            '{' => depth += 1,
            '}' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}
