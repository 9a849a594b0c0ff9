//! The template's `Filter` and a run's `filter=`. Both see finished items, so they change no id or back.

use indexmap::{IndexMap, IndexSet};

use super::deck::{Deck, DeckSpec};
use super::item::{Item, standard_type};
use super::lookup::Lookup;
use super::settings::{OneOrMany, Settings};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::data::sheet::{DecimalStyle, loose, number};

/// Each column and value that the template's `Filter` names, in any of its forms.
pub fn of_template(settings: &Settings) -> Vec<(String, String)> {
    let mut pairs = Vec::new();
    for entry in settings.filter.iter().flat_map(OneOrMany::as_slice) {
        let part = |name: &str| entry.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
        let named = match (part("Column"), part("Value"), entry.len()) {
            (Some(OneOrMany::One(column)), Some(values), 2) => vec![(column, values)],
            _ => entry.iter().collect(),
        };
        for (column, values) in named {
            pairs.extend(values.as_slice().iter().map(|value| (column.clone(), value.clone())));
        }
    }
    pairs
}

/// Takes out of `items` those that the template's `Filter` does not keep, and gives them.
pub fn apply_template_filter(spec: &DeckSpec, items: &mut Vec<Item>) -> Result<Vec<Item>, Diagnostic> {
    let verdicts = verdicts(items.iter(), &of_template(spec.settings));
    let mut verdicts = verdicts.map_err(|fault| fault.at(&spec.pointer("Filter")))?.into_iter();
    Ok(items.extract_if(.., |_| verdicts.next() == Some(false)).collect())
}

/// For each deck, whether each item matches a run's filter. A deck may have no match, but not all of them.
pub fn matches(decks: &[&Deck], filter: &[(String, String)]) -> Result<Vec<Vec<bool>>, Diagnostic> {
    let mut verdicts = verdicts(decks.iter().flat_map(|deck| &deck.items), filter)?.into_iter();
    Ok(decks.iter().map(|deck| verdicts.by_ref().take(deck.items.len()).collect()).collect())
}

impl Deck {
    /// Keeps the items that [`matches`] has picked.
    pub fn narrow(&mut self, matches: &[bool]) {
        let mut matches = matches.iter();
        self.items.retain(|_| matches.next() == Some(&true));
    }
}

/// Whether each item matches. Columns combine with and, the values of one column with or.
fn verdicts<'a>(
    items: impl Iterator<Item = &'a Item> + Clone,
    filter: &[(String, String)],
) -> Result<Vec<bool>, Diagnostic> {
    let mut columns: IndexMap<String, (&str, Vec<&str>)> = IndexMap::new();
    for (column, value) in filter {
        columns.entry(loose(column)).or_insert((column, Vec::new())).1.push(value.trim());
    }
    let mut verdicts = vec![true; items.clone().count()];
    let told = |(column, wanted): &(&str, Vec<&str>)| format!("{column} is {}", quoted(&wanted.join(" or ")));
    let conditions = columns.values().map(told).collect::<Vec<_>>().join(" and ");
    let mut nothing =
        Diagnostic::new(Code::FilterEmpty, format!("The filter keeps nothing: there is no item whose {conditions}."))
            .hint("Each condition has matches, but no item meets them all.");
    for (column, wanted) in columns.values() {
        let mut judged: IndexMap<String, bool> = IndexMap::new();
        let mut is_known = false;
        for (item, verdict) in items.clone().zip(&mut verdicts) {
            let (texts, decimals) = texts(item, column)?.inspect(|_| is_known = true).unwrap_or_default();
            let judge = |text: &String| wanted.iter().any(|value| is_equal(text, decimals, value));
            *verdict &= texts.into_iter().any(|text| *judged.entry(text).or_insert_with_key(judge));
        }
        if let Some(first) = items.clone().next().filter(|_| !is_known) {
            let known: IndexSet<&str> = items.clone().flat_map(Item::columns).collect();
            return Err(first.dataset.no_column(column, known));
        }
        if !judged.values().any(|&matched| matched) {
            nothing = nothing.suggest(wanted[0], judged.keys());
        }
    }
    if filter.is_empty() || verdicts.contains(&true) { Ok(verdicts) } else { Err(nothing) }
}

/// What an item has under a column: one text, or each of its tags or roles. Its id, name, type, tags and roles are
/// there even when no column gives them.
fn texts(item: &Item, column: &str) -> Result<Option<(Vec<String>, DecimalStyle)>, Diagnostic> {
    let index = item.dataset.index.column(column)?;
    let is_semantic = index.map_or(column.starts_with('$'), |index| item.dataset.headers()[index].starts_with('$'));
    let described = match if is_semantic { loose(column) } else { String::new() }.as_str() {
        "id" => vec![item.id.clone()],
        "name" => vec![item.name.clone()],
        "type" => vec![item.kind.clone(), standard_type(&item.kind).to_owned()],
        "tags" => item.tags.clone(),
        "role" => item.roles.clone(),
        _ => return Ok(item.value(column, Lookup::default())?.map(|value| (vec![value.text.into()], value.decimals))),
    };
    Ok(Some((described, DecimalStyle::Unsettled)))
}

/// Letter case does not count, and `1.50` equals `1.5`. `007` is a code, and does not equal 7.
fn is_equal(text: &str, decimals: DecimalStyle, wanted: &str) -> bool {
    let as_numbers = || number(text, decimals).ok().zip(number(wanted, DecimalStyle::Point).ok());
    let has_decimals = text.contains(['.', ',']) || wanted.contains('.');
    text.to_lowercase() == wanted.to_lowercase() || (has_decimals && as_numbers().is_some_and(|(a, b)| a == b))
}
