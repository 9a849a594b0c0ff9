//! What a writer expects to find, so that it overwrites nothing that it has not seen.

use super::{Refusal, Result};
use crate::base::content::Hash;

/// Two lists of tags, as in `If-Match` and `If-None-Match`. The default allows anything.
#[derive(Clone, Debug, Default)]
pub struct Condition {
    pub one_of: Option<String>,
    pub none_of: Option<String>,
}

impl Condition {
    pub fn exactly(hash: Hash) -> Self {
        Self { one_of: Some(hash.to_string()), none_of: None }
    }

    pub fn absent() -> Self {
        Self { one_of: None, none_of: Some("*".into()) }
    }

    /// For a thing that has this hash, or does not exist.
    pub fn allows(&self, hash: Option<Hash>) -> bool {
        self.allows_part(hash.as_slice(), hash.is_some())
    }

    /// For a part of a project, such as its webhook. `*` asks whether the part exists, and a tag is one of `hashes`.
    fn allows_part(&self, hashes: &[Hash], exists: bool) -> bool {
        let lists = |tags: &String| match tags.trim() {
            "*" => exists,
            tags => hashes.iter().any(|&hash| is_listed(tags, hash)),
        };
        self.one_of.as_ref().is_none_or(lists) && !self.none_of.as_ref().is_some_and(lists)
    }

    pub(crate) fn require(&self, name: &str, hash: Option<Hash>) -> Result<()> {
        self.require_part(name, hash.as_slice(), hash.is_some())
    }

    pub(crate) fn require_part(&self, name: &str, hashes: &[Hash], exists: bool) -> Result<()> {
        if self.allows_part(hashes, exists) { Ok(()) } else { Err(Refusal::Changed(name.into()).into()) }
    }
}

/// Whether a list of tags covers this hash. A weak tag counts too: it is one of ours that a compressing proxy has
/// marked, and its hash still names the exact bytes.
pub fn is_listed(tags: &str, hash: Hash) -> bool {
    let hex = hash.to_string();
    tags.split(',').map(str::trim).any(|tag| tag == "*" || tag.trim_start_matches("W/").trim_matches('"') == hex)
}
