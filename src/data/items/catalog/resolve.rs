//! From an identifier in a log or a save file to the thing that it stands for.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Catalog;
use super::entry::{GAP, Term};
use crate::data::items::manifest::Record;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum MatchKind {
    Item,
    Deck,
    Group,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Match {
    pub kind: MatchKind,
    pub uid: Option<String>,
    pub id: Option<String>,
    pub address: String,
    pub deck: String,
    pub group: Option<String>,
    /// An item's sheet, or the template of a deck or group.
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tab: Option<String>,
    /// As the spreadsheet numbers it.
    pub row: Option<u32>,
    pub name: String,
    /// The words in an item's row.
    pub text: String,
}

impl Catalog {
    /// All matches of the first of these that has any: uid, id, address, name, and a part of an id, name or text.
    /// Letter case counts only between matches that differ in nothing else.
    pub fn resolve(&self, query: &str) -> Vec<Match> {
        let lower = query.trim().to_lowercase().replace(char::is_control, " ");
        if lower.is_empty() {
            return Vec::new();
        }
        let lines: Vec<&str> = self.lines_with(&lower).collect();
        let exact = first_tier(&lines, &lower, &[Term::Uid, Term::Id, Term::Address, Term::Name]);
        let is_searched =
            |term: &&str| term.starts_with([Term::Id, Term::Name, Term::Text].map(|term| char::from(term as u8)));
        let has_part = |line: &&str| line.split(GAP).filter(is_searched).any(|term| term.contains(&lower));
        let is_exact = exact.is_some();
        let lines = exact.unwrap_or_else(|| lines.into_iter().filter(has_part).collect());
        let mut matches: Vec<Match> =
            lines.iter().filter_map(|line| self.detail(line)).map(|detail| detail.found).collect();
        let has_the_id = |found: &Match| found.id.as_deref() == Some(query.trim());
        if is_exact && matches.iter().any(has_the_id) {
            matches.retain(has_the_id);
        }
        matches
    }

    /// The items with this uid, else id, else address.
    pub fn find(&self, query: &str) -> Vec<Record> {
        let lower = query.trim().to_lowercase();
        let is_item = Term::Item.of("");
        let lines: Vec<&str> =
            self.lines_with(&format!("{lower}{GAP}")).filter(|line| line.contains(&is_item)).collect();
        let lines = first_tier(&lines, &lower, &[Term::Uid, Term::Id, Term::Address]).unwrap_or_default();
        let mut records: Vec<Record> = lines.iter().filter_map(|line| self.record(line)).collect();
        if records.iter().any(|record| record.id == query.trim()) {
            records.retain(|record| record.id == query.trim());
        }
        records
    }
}

fn first_tier<'a>(lines: &[&'a str], query: &str, tiers: &[Term]) -> Option<Vec<&'a str>> {
    let having = |term: String| lines.iter().copied().filter(|line| line.contains(&term)).collect::<Vec<_>>();
    tiers.iter().map(|tier| having(tier.of(query))).find(|found| !found.is_empty())
}
