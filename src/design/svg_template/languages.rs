//! Columns that are one text in several languages, as `title en` and `title de` are.

use std::sync::LazyLock;

use regex::Regex;

use crate::design::template::{Template, in_language};

/// A header that ends in the code of some language, which may be that of another edition.
static CODED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^.+?[ :_(-]([a-z]{2}(?:-[A-Z][A-Za-z]{1,3})?)\)?$").expect("valid"));

/// The header without its language. A deck with no `Language` has no such columns.
pub fn without_language<'h>(header: &'h str, deck: &Template) -> Option<&'h str> {
    let own = [deck.language.as_deref()?].into_iter().chain(deck.fallback_language.as_deref());
    let coded = CODED.captures(header).and_then(|groups| groups.get(1)).map(|code| code.as_str());
    let without = |ending: String| {
        let (name, end) = header.split_at_checked(header.len().checked_sub(ending.len())?)?;
        (end.eq_ignore_ascii_case(&ending) && !name.is_empty()).then_some(name)
    };
    own.chain(coded).flat_map(|language| in_language("", language)).find_map(without)
}
