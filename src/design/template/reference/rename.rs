//! Gives a column another name in the text of a property.

use std::ops::Range;

use super::Parser;
use super::translate::is_name;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::limits::Limits;

/// How a column's name stands in a text.
#[derive(Clone, Copy)]
pub(super) enum Spelling {
    /// `{{Hit points}}` or `${suit}`
    InBraces,
    /// `{{= Wood}}`
    Bare,
    /// `{{= col("Hit points")}}`, with its quotes.
    Quoted,
}

pub(super) struct Mention {
    name: String,
    bytes: Range<usize>,
    spelling: Spelling,
}

impl Parser<'_> {
    /// Notes a column's name that was read from `start` up to here.
    pub(super) fn note_name(&mut self, start: usize, name: &str, spelling: Spelling) {
        self.mentions.push(Mention { name: name.trim().to_owned(), bytes: start..self.offset(), spelling });
    }
}

/// `text` with `new` for each name that `is_old` picks, in references and formulas alike. It is None if there is no such
/// name, or if `text` cannot be read. A name that is put together, as in `{{Rules [[Lang]]}}`, is not seen. It is an
/// error if a reference cannot spell `new`.
pub fn rename_column(
    text: &str,
    is_old: impl Fn(&str) -> bool,
    new: &str,
    limits: &Limits,
) -> Result<Option<String>, Diagnostic> {
    let Some(before) = mentions(text, limits).filter(|all| all.iter().any(|mention| is_old(&mention.name))) else {
        return Ok(None);
    };
    let in_quotes = format!("'{}'", new.replace('\\', "\\\\").replace('\'', "\\'"));
    let mut renamed = text.to_owned();
    for mention in before.iter().rev().filter(|mention| is_old(&mention.name)) {
        let spelt = match mention.spelling {
            Spelling::InBraces => new.to_owned(),
            Spelling::Bare if is_name(new) => new.to_owned(),
            Spelling::Bare => format!("col({in_quotes})"),
            Spelling::Quoted => in_quotes.clone(),
        };
        renamed.replace_range(mention.bytes.clone(), &spelt);
    }

    // A sign in the name, such as `=` or `|`, may have ended it early.
    let wanted = before.iter().map(|mention| if is_old(&mention.name) { new.trim() } else { &mention.name });
    if mentions(&renamed, limits).is_some_and(|after| after.iter().map(|mention| &*mention.name).eq(wanted)) {
        return Ok(Some(renamed));
    }
    let message = format!("A template cannot refer to a column called {}.", quoted(new));
    Err(Diagnostic::new(Code::ReferenceInvalid, message).hint("Choose a name without =, | or brackets."))
}

fn mentions(text: &str, limits: &Limits) -> Option<Vec<Mention>> {
    let mut parser = Parser::new(text, limits);
    parser.until(&[]).ok()?;
    Some(parser.mentions)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn renamed(text: &str, new: &str) -> Result<Option<String>, Diagnostic> {
        rename_column(text, |name| name.eq_ignore_ascii_case("max"), new, &Limits::default())
    }

    #[test]
    fn a_column_is_renamed_wherever_it_is_read_and_nowhere_else() {
        for (text, expected) in [
            ("Max {{max=Max|upper}} ${Max} [[Max]]", "Max {{Hit points=Max|upper}} ${Hit points} [[Max]]"),
            ("{{{Max:Max={{Max}}:Max}}}", "{{{Max:Max={{Hit points}}:Max}}}"),
            ("{{= max(Max, col(\"Max\")) + 'Max'}}", "{{= max(col('Hit points'), col('Hit points')) + 'Max'}}"),
        ] {
            assert_eq!(renamed(text, "Hit points").unwrap().as_deref(), Some(expected));
        }
        assert_eq!(renamed("{{= Max + 1}}", "Stärke").unwrap().as_deref(), Some("{{= Stärke + 1}}"));
        assert_eq!(renamed("{{Maximum}}", "Top").unwrap(), None);
    }

    #[test]
    fn a_name_that_a_reference_cannot_spell_is_refused() {
        assert_eq!(renamed("{{Max}}", "a|b").unwrap_err().code, Code::ReferenceInvalid);
    }
}
