//! A JSON list or object cut into its entries, each with the comments and spaces that belong to it.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_json::Value;

/// A value with its place in a file's text.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub file: &'a str,
    pub syntax: &'a ast::Value<'a>,
    pub value: &'a Value,
}

/// What stands between the brackets.
#[derive(Default)]
pub struct Body<'a> {
    /// The rest of the opening bracket's line.
    pub opening: &'a str,
    pub entries: Vec<Entry<'a>>,
    pub ends_with_comma: bool,
    pub closing: &'a str,
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// Empty in a list.
    pub key: &'a str,
    pub node: Node<'a>,
    pub around: Around<&'a str>,
}

/// The text around an entry's value.
#[derive(Clone, Copy, Default)]
pub struct Around<T> {
    /// The comments above it, and its indent.
    pub above: T,
    /// Its key and colon.
    pub head: T,
    pub before_comma: T,
    /// The rest of its last line.
    pub remark: T,
}

impl<'a> Node<'a> {
    pub fn text(self) -> &'a str {
        &self.file[self.syntax.start()..self.syntax.end()]
    }

    /// Empty for a value that is neither a list nor an object.
    pub fn body(self) -> Body<'a> {
        let Self { file, syntax, value } = self;
        let inner: Vec<(&str, usize, Self)> = match (syntax, value) {
            (ast::Value::Object(object), Value::Object(fields)) => {
                let entries = object.properties.iter().zip(fields);
                entries
                    .map(|(entry, (key, value))| {
                        (key.as_str(), entry.start(), Self { file, syntax: &entry.value, value })
                    })
                    .collect()
            }
            (ast::Value::Array(array), Value::Array(values)) => {
                let entries = array.elements.iter().zip(values);
                entries.map(|(syntax, value)| ("", syntax.start(), Self { file, syntax, value })).collect()
            }
            _ => return Body::default(),
        };
        let start_of = |at: usize| inner.get(at).map_or(syntax.end() - 1, |(_, start, _)| *start);

        let (opening, mut above) = split_line(&file[syntax.start() + 1..start_of(0)]);
        let mut body = Body { opening, ..Body::default() };
        for (at, &(key, start, node)) in inner.iter().enumerate() {
            let gap = &file[node.syntax.end()..start_of(at + 1)];
            let comma = find_outside_comments(gap, ',');
            let (before_comma, after_comma) = comma.map_or(("", gap), |comma| (&gap[..comma], &gap[comma + 1..]));
            let (remark, below) = split_line(after_comma);
            let head = &file[start..node.syntax.start()];
            body.entries.push(Entry { key, node, around: Around { above, head, before_comma, remark } });
            body.ends_with_comma = comma.is_some();
            above = below;
        }
        Body { closing: above, ..body }
    }
}

impl Entry<'_> {
    /// Whether it says the same, in its value and its comments.
    pub fn is_like(&self, other: &Self) -> bool {
        self.node.value == other.node.value && self.letters() == other.letters()
    }

    fn letters(&self) -> String {
        let Around { above, head, before_comma, remark } = self.around;
        [above, head, self.node.text(), before_comma, remark].concat().split_whitespace().collect()
    }
}

/// Spaces and comments, cut at the end of their first line. With no line break, all belongs to what follows.
fn split_line(gap: &str) -> (&str, &str) {
    gap.split_at(find_outside_comments(gap, '\n').unwrap_or(0))
}

fn find_outside_comments(gap: &str, wanted: char) -> Option<usize> {
    let mut rest = gap;
    while !rest.starts_with(wanted) {
        rest = if rest.starts_with("//") {
            &rest[rest.find('\n')?..]
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.split_once("*/")?.1
        } else {
            &rest[rest.chars().next()?.len_utf8()..]
        };
    }
    Some(gap.len() - rest.len())
}
