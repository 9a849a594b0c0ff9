//! Snippets: `# :Tag(text colour=red) = …` defines one in a comment, and `:Tag("two words" blue)` calls it.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::variables::Variable;
use super::words::{self, Word, closing_bracket};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::limits::{Limits, within};

const BUILT_IN: [&str; 10] = [
    ":TB(text) = <tspan font-weight='bold'>${text}</tspan>",
    ":TI(text) = <tspan font-style='italic'>${text}</tspan>",
    ":TU(text) = <tspan text-decoration='underline'>${text}</tspan>",
    ":TX(text) = <tspan text-decoration='line-through'>${text}</tspan>",
    ":TH(text) = <tspan baseline-shift='super' font-size='65%'>${text}</tspan>",
    ":TL(text) = <tspan baseline-shift='sub' font-size='65%'>${text}</tspan>",
    ":TF(text font size) = <tspan${font? font-family='${font}'}${size? font-size='${size}'}>${text}</tspan>",
    ":TS(text size) = <tspan${size? font-size='${size}'}>${text}</tspan>",
    ":TC(text fill stroke width) = <tspan${fill? fill='${fill}'}${stroke? stroke='${stroke}' paint-order='stroke'}\
     ${width? stroke-width='${width}'}>${text}</tspan>",
    ":Ic(name) = @{icon://noto/${name}}",
];

/// A call up to its opening bracket, with the backslash that keeps it as text.
static CALL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(\\?):([A-Za-z][\w-]*)\(").expect("a valid pattern"));

struct Snippet {
    /// Each with its default.
    parameters: Vec<(String, String)>,
    body: String,
}

pub struct Snippets<'a> {
    by_name: HashMap<String, Snippet>,
    limits: &'a Limits,
}

/// The state of one cell's expansion.
#[derive(Default)]
struct Expansion {
    calls: u64,
    warnings: Vec<Diagnostic>,
}

impl<'a> Snippets<'a> {
    pub fn new(limits: &'a Limits) -> Self {
        let parse = |definition: &&str| definition_in(definition).and_then(Result::ok);
        Self { by_name: BUILT_IN.iter().filter_map(parse).collect(), limits }
    }

    /// Takes the text of a comment after its `#`, which may be a definition.
    pub fn define(&mut self, comment: &str) -> Result<(), Diagnostic> {
        self.by_name.extend(definition_in(comment.trim()).transpose()?);
        Ok(())
    }

    /// A cell with its calls replaced, and warnings about those that stay as typed.
    pub fn expand(&self, cell: &str) -> Result<(String, Vec<Diagnostic>), Diagnostic> {
        if !cell.contains('(') {
            return Ok((cell.to_owned(), Vec::new()));
        }
        let mut expansion = Expansion::default();
        let text = self.expand_at(cell, 0, &mut expansion)?;
        Ok((CALL.replace_all(&text, ":$2(").into_owned(), expansion.warnings))
    }

    fn expand_at(&self, text: &str, depth: u64, expansion: &mut Expansion) -> Result<String, Diagnostic> {
        within(depth, "nesting", self.limits.nesting, "levels of snippets in a cell")?;
        let mut written = String::new();
        let mut rest = text;
        while let Some(call) = CALL.captures(rest) {
            let before = &rest[..call.get_match().start()];
            let inner = &rest[call.get_match().end()..];
            written.push_str(before);
            let name = &call[2];
            let is_escaped = !call[1].is_empty();
            let snippet = self.by_name.get(name).filter(|_| !is_escaped);
            match snippet.and_then(|snippet| Some((snippet, closing_bracket(inner, '(', ')')?))) {
                Some((snippet, end)) => {
                    expansion.calls += 1;
                    within(expansion.calls, "face_elements", self.limits.face_elements, "snippet calls in a cell")?;
                    let mut values = snippet.bind(name, &inner[..end])?;
                    for value in values.values_mut() {
                        *value = self.expand_at(value, depth + 1, expansion)?;
                    }
                    let mut body = String::new();
                    self.substitute(&snippet.body, &values, &mut body)?;
                    written.push_str(&self.expand_at(&body, depth + 1, expansion)?);
                    rest = &inner[end + 1..];
                }
                None => {
                    // After a letter, as in `Cost:gold(2)`, it is prose.
                    if !is_escaped && (snippet.is_some() || !written.ends_with(char::is_alphanumeric)) {
                        expansion.warnings.push(self.unresolved(name));
                    }
                    written.push_str(&call[0]);
                    rest = inner;
                }
            }
            self.fits(&written)?;
        }
        Ok(written + rest)
    }

    /// A name that is no parameter is left for the row to fill in.
    fn substitute(&self, body: &str, values: &HashMap<&str, String>, written: &mut String) -> Result<(), Diagnostic> {
        let mut rest = body;
        while let Some(variable) = Variable::first(rest) {
            written.push_str(variable.before);
            match values.get(variable.name).map(|value| (value, variable.pick(value, written))) {
                Some((_, Some(picked))) => self.substitute(picked, values, written)?,
                Some((value, None)) => written.push_str(value),
                None => {
                    written.push_str("${");
                    self.substitute(&variable.typed[2..], values, written)?;
                }
            }
            self.fits(written)?;
            rest = variable.after;
        }
        written.push_str(rest);
        Ok(())
    }

    fn fits(&self, text: &str) -> Result<(), Diagnostic> {
        within(text.len() as u64, "face_text_bytes", self.limits.face_text_bytes, "bytes of text in a cell")
    }

    fn unresolved(&self, name: &str) -> Diagnostic {
        let warn = |why| {
            Diagnostic::new(
                Code::SnippetUnresolved,
                format!("The call of {} {why}, so it stays as typed.", quoted(name)),
            )
        };
        if self.by_name.contains_key(name) {
            return warn("is not closed").hint("End it with a bracket.");
        }
        let mut known: Vec<&String> = self.by_name.keys().collect();
        known.sort_unstable();
        warn("names no snippet").suggest(name, known)
    }
}

impl Snippet {
    /// The value of each parameter in a call whose brackets hold `inner`.
    fn bind(&self, name: &str, inner: &str) -> Result<HashMap<&str, String>, Diagnostic> {
        let mut values: HashMap<&str, String> = HashMap::new();
        let mut arguments = arguments(inner);
        if self.parameters.len() == 1 && arguments.len() > 1 {
            arguments = vec![(None, inner.trim())];
        }
        let mut positional = Vec::new();
        for (key, value) in arguments {
            match key.map(|key| (key, self.parameters.iter().find(|(known, _)| known == key))) {
                Some((_, Some((known, _)))) => drop(values.insert(known, value.to_owned())),
                Some((key, None)) => positional.push(format!("{key}={value}")),
                None => positional.push(value.to_owned()),
            }
        }
        let mut positional = positional.into_iter();
        for (parameter, default) in &self.parameters {
            values.entry(parameter).or_insert_with(|| positional.next().unwrap_or_else(|| default.clone()));
        }
        positional.next().map_or(Ok(values), |extra| {
            Err(Diagnostic::new(
                Code::SnippetInvalid,
                format!("{} has no parameter left for {}.", quoted(name), quoted(&extra)),
            )
            .hint("Put quotes around a value that has spaces."))
        })
    }
}

/// The words between a call's or a definition's brackets, each with the name before its `=`.
fn arguments(inner: &str) -> Vec<(Option<&str>, &str)> {
    let mut found = Vec::new();
    let mut rest = inner.trim_start();
    while !rest.is_empty() {
        let after_name = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let key =
            Some(&rest[..rest.len() - after_name.len()]).filter(|key| !key.is_empty() && after_name.starts_with('='));
        let text = if key.is_some() { &after_name[1..] } else { rest };
        let (word, after) = words::first_word(text, char::is_whitespace);
        found.push((key, if let Word::Quoted(value) = word { value } else { &text[..text.len() - after.len()] }));
        rest = after.trim_start();
    }
    found
}

/// `None` for a comment that does not start as a definition does.
fn definition_in(comment: &str) -> Option<Result<(String, Snippet), Diagnostic>> {
    let head =
        CALL.captures(comment).filter(|_| comment.starts_with(':')).filter(|head| head.get_match().start() == 0)?;
    let inner = &comment[head[0].len()..];
    let parts = closing_bracket(inner, '(', ')')
        .and_then(|end| Some((&inner[..end], inner[end + 1..].trim_start().strip_prefix('=')?)));
    let Some((parameters, body)) = parts else {
        let fault =
            Diagnostic::new(Code::SnippetInvalid, format!("The definition of {} is not complete.", quoted(&head[2])));
        return Some(Err(fault.hint("Write it as # :Name(a b=default) = text. ## switches a line off.")));
    };
    let parameter = |(key, value): (Option<&str>, &str)| {
        key.map_or((value.into(), String::new()), |key| (key.into(), value.into()))
    };
    let parameters = arguments(parameters).into_iter().map(parameter).collect();
    Some(Ok((head[2].to_owned(), Snippet { parameters, body: body.trim().to_owned() })))
}
