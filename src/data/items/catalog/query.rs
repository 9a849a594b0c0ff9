//! Items by type, role, tag and property.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::Catalog;
use super::entry::{Term, facets, property_term, property_terms};
use crate::data::items::item::standard_type;
use crate::data::items::manifest::Record;
use crate::data::items::values::{fold, infer};

/// What an area of the table takes: a type, a list of types, or criteria.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(untagged)]
pub enum Accepts {
    Type(String),
    Types(Vec<String>),
    Criteria(Criteria),
}

/// An empty list restricts nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = AcceptsCriteria)]
pub struct Criteria {
    /// Any of these. `chip` is a `token`, and `d6` a `die`.
    pub types: Vec<String>,
    /// Any of these.
    pub roles: Vec<String>,
    /// All of these.
    pub tags: Vec<String>,
    /// All of these, compared strictly: 13 is not "13".
    #[schema(value_type = Object)]
    pub properties: Map<String, Value>,
}

impl Default for Accepts {
    fn default() -> Self {
        Self::Criteria(Criteria::default())
    }
}

/// By hand, since an untagged enum would not tell which key of the criteria is wrong.
impl<'de> Deserialize<'de> for Accepts {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let accepts = match Value::deserialize(deserializer)? {
            Value::Null => Ok(Self::default()),
            Value::String(kind) => Ok(Self::Type(kind)),
            list @ Value::Array(_) => serde_json::from_value(list).map(Self::Types),
            other => serde_json::from_value(other).map(Self::Criteria),
        };
        accepts.map_err(serde::de::Error::custom)
    }
}

impl Accepts {
    pub fn allows(&self, item: &Record) -> bool {
        self.test().passes(&facets(item))
    }

    fn test(&self) -> Test {
        match self {
            Self::Type(kind) => Test::new(std::slice::from_ref(kind), &[], &[]),
            Self::Types(kinds) => Test::new(kinds, &[], &[]),
            Self::Criteria(Criteria { types, roles, tags, properties }) => {
                let mut test = Test::new(types, roles, tags);
                test.0.extend(property_terms(properties).iter().map(|term| vec![Term::Property.of(term)]));
                test
            }
        }
    }
}

/// As [`Criteria`], for a query string, which has only text: `13` finds both 13 and "13". Values of one property
/// combine with or.
#[derive(Clone, Debug, Default)]
pub struct ItemFilter {
    pub types: Vec<String>,
    pub roles: Vec<String>,
    pub tags: Vec<String>,
    pub properties: Vec<(String, String)>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct ItemPage {
    pub items: Vec<Record>,
    /// How many match, on all pages.
    pub total: usize,
}

/// Groups of terms, of each of which a line must have one.
struct Test(Vec<Vec<String>>);

impl Test {
    fn new(types: &[String], roles: &[String], tags: &[String]) -> Self {
        let kinds = types.iter().map(|kind| kind.trim().to_lowercase()).filter(|kind| !kind.is_empty());
        let kinds = kinds.map(|kind| Term::Type.of(standard_type(&kind))).collect();
        let roles = roles.iter().map(|role| Term::Role.of(role)).collect();
        let groups = tags.iter().map(|tag| vec![Term::Tag.of(tag)]).chain([roles, kinds]);
        Self(groups.filter(|terms: &Vec<String>| !terms.is_empty()).collect())
    }

    fn passes(&self, line: &str) -> bool {
        self.0.iter().all(|terms| terms.iter().any(|term| line.contains(term)))
    }
}

impl Catalog {
    pub fn filter(&self, filter: &ItemFilter, offset: usize, limit: usize) -> ItemPage {
        let mut test = Test::new(&filter.types, &filter.roles, &filter.tags);
        let mut by_path: IndexMap<String, Vec<String>> = IndexMap::new();
        for (path, text) in &filter.properties {
            let path = fold(path.trim_start_matches('$'));
            let terms =
                [infer(text), text.as_str().into()].map(|value| Term::Property.of(&property_term(&path, &value)));
            by_path.entry(path).or_default().extend(terms);
        }
        test.0.extend(by_path.into_values());
        let lines = self.passing(&test);
        let items = lines.iter().skip(offset).take(limit).filter_map(|line| self.record(line)).collect();
        ItemPage { items, total: lines.len() }
    }

    pub fn accepted(&self, accepts: &Accepts) -> Vec<Record> {
        self.passing(&accepts.test()).iter().filter_map(|line| self.record(line)).collect()
    }

    fn passing(&self, test: &Test) -> Vec<&str> {
        let is_item = Term::Item.of("");
        let starts_as_item = |line: &&str| line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(&is_item);
        self.index.lines().filter(starts_as_item).filter(|line| test.passes(line)).collect()
    }
}
