//! The rules of the Root's `Replace`, from a map, a list or a sheet.

use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::choices::Match;
use super::constants::Constants;
use super::element::regular_expression;
use super::root::KeyValue;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Pointer, quoted};
use crate::base::json;
use crate::base::limits::Limits;
use crate::design::text::markup;

pub enum Replacements {
    Rules(Vec<Arc<Rule>>, Pointer),
    Sheet(String, Pointer),
}

/// A rule of the glossary.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub struct GlossaryRule {
    /// What is sought in cells. Letter case counts.
    pub find: String,
    /// What takes its place. It may hold markup, other rules' signs, and a Regex's groups as $1.
    pub replace: String,
    /// Anywhere unless given.
    #[serde(default, rename = "Match")]
    #[schemars(extend("enum" = Match::WORDS))]
    pub matching: Option<String>,
    /// Only at its first match on a face.
    #[serde(default)]
    pub once: bool,
}

pub struct Rule {
    pub find: String,
    pub finder: Finder,
    /// With tags in place of its stars, which would run into those of the text around it.
    pub replacement: Vec<Piece>,
    pub has_markup: bool,
    pub once: bool,
}

pub enum Finder {
    /// An entry of a map, or of a sheet of two columns. It is found anywhere, even in the name of an icon.
    Pair,
    Anywhere,
    Word,
    Regex(Regex),
}

#[derive(PartialEq)]
pub enum Piece {
    Text(String),
    Group(usize),
}

/// Which half of a rule is at fault.
pub enum RuleFault {
    Find(Diagnostic),
    Replace(Diagnostic),
}

impl Rule {
    pub fn pair(find: &str, typed: &str) -> Self {
        let replacement = markup::emphasis_as_tags(typed);
        Self {
            find: find.to_owned(),
            finder: Finder::Pair,
            has_markup: !markup::signs(&replacement).is_empty(),
            replacement: vec![Piece::Text(replacement)],
            once: false,
        }
    }

    pub fn new(find: &str, typed: &str, matching: Match) -> Result<Self, RuleFault> {
        if find.is_empty() {
            let fault = Diagnostic::new(Code::ValueInvalid, "A rule has nothing to find.").hint("Fill in its Find.");
            return Err(RuleFault::Find(fault));
        }
        let pair = Self::pair(find, typed);
        Ok(match matching {
            Match::Anywhere => Self { finder: Finder::Anywhere, ..pair },
            Match::Word => Self { finder: Finder::Word, ..pair },
            Match::Regex => {
                let regex = regular_expression(find).map_err(RuleFault::Find)?;
                let replacement = pieces(&markup::emphasis_as_tags(typed), &regex).map_err(RuleFault::Replace)?;
                // A group may complete a tag or an icon, as in `:$1:`.
                let has_markup = pair.has_markup || replacement.len() > 1;
                Self { finder: Finder::Regex(regex), replacement, has_markup, ..pair }
            }
        })
    }

    pub fn regex(&self) -> Option<&Regex> {
        if let Finder::Regex(regex) = &self.finder { Some(regex) } else { None }
    }
}

/// Cuts a replacement at its groups. A number ends at its last digit, so `$1st` is the first group and `st`.
fn pieces(typed: &str, regex: &Regex) -> Result<Vec<Piece>, Diagnostic> {
    static GROUP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$\$|[$\\][0-9]+|\$\{\w+\}|\$\w+").expect("the pattern is valid"));
    let mut pieces = Vec::new();
    let mut taken = 0;
    for found in GROUP.find_iter(typed) {
        pieces.push(Piece::Text(typed[taken..found.start()].to_owned()));
        taken = found.end();
        let name = found.as_str()[1..].trim_matches(['{', '}']);
        let numbered = name.parse().ok().filter(|&group| group < regex.captures_len());
        match numbered.or_else(|| regex.capture_names().position(|known| known == Some(name))) {
            Some(group) => pieces.push(Piece::Group(group)),
            None if name == "$" => pieces.push(Piece::Text(name.to_owned())),
            None => {
                let message = format!("{} has no group {}.", quoted(regex.as_str()), found.as_str());
                let hint = "A group is a part in ( ), counted from 1. Write $$ for a dollar sign.";
                return Err(Diagnostic::new(Code::ValueInvalid, message).hint(hint));
            }
        }
    }
    pieces.push(Piece::Text(typed[taken..].to_owned()));
    Ok(pieces)
}

impl Replacements {
    pub(super) fn read(entry: &KeyValue, constants: &Constants, limits: &Limits) -> Result<Self, Diagnostics> {
        let pointer = entry.pointer.clone();
        let mut faults = Diagnostics::default();
        if let Value::Array(list) = constants.whole(&entry.value) {
            let read = |(index, rule)| faults.keep(listed_rule(rule, &pointer.join(index), constants, limits));
            let rules = list.iter().enumerate().filter_map(read).map(Arc::new).collect();
            return faults.into_result(Self::Rules(rules, pointer));
        }
        let mut value = Value::clone(&entry.value);
        constants.fill(&mut value, &pointer, limits, &mut faults);
        match faults.into_result(value)? {
            Value::String(sheet) => Ok(Self::Sheet(sheet, pointer)),
            map => {
                let pairs: IndexMap<String, String> = json::read(map, &pointer)?;
                let pairs = pairs.iter().filter(|(find, _)| !find.is_empty());
                Ok(Self::Rules(pairs.map(|(find, typed)| Arc::new(Rule::pair(find, typed))).collect(), pointer))
            }
        }
    }
}

fn listed_rule(value: &Value, pointer: &Pointer, constants: &Constants, limits: &Limits) -> Result<Rule, Diagnostics> {
    let mut value = constants.whole(value).clone();
    let mut faults = Diagnostics::default();
    for (key, field) in value.as_object_mut().into_iter().flatten() {
        match field {
            // What is no constant stays, since `[[:alpha:]]` or `[[Flying]]` may well be what is sought.
            Value::String(find) if key.eq_ignore_ascii_case("Find") => {
                *find = constants.expand(find, limits).map_err(|fault| fault.at(&pointer.join(key)))?;
            }
            _ => constants.fill(field, &pointer.join(key), limits, &mut faults),
        }
    }
    let typed: GlossaryRule = json::read(faults.into_result(value)?, pointer)?;
    let matching = typed.matching.as_deref().and_then(Match::named).unwrap_or(Match::Anywhere);
    let rule = Rule::new(&typed.find, &typed.replace, matching).map_err(|fault| match fault {
        RuleFault::Find(fault) => fault.at(&pointer.join("Find")),
        RuleFault::Replace(fault) => fault.at(&pointer.join("Replace")),
    })?;
    Ok(Rule { once: typed.once, ..rule })
}
