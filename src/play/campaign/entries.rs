//! The log, which players read, and the ledger, which records each change of an attribute.

use indexmap::IndexMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Change, Member, Turn};
use crate::play::dice::Throw;
use crate::play::framework::Audience;
use crate::play::value::{Scalar, Values};

/// Who may see an entry.
#[derive(Clone, Debug)]
pub struct Scope {
    pub audience: Audience,
    /// The member whose whisper it is.
    pub confidant: String,
}

impl Scope {
    pub fn includes(&self, member: &Member) -> bool {
        self.audience >= member.overhears() || self.confidant == member.view.id
    }
}

impl Member {
    /// The narrowest audience of another's entry that this member is part of.
    pub fn overhears(&self) -> Audience {
        if self.is_gm() { Audience::Gms } else { Audience::Everyone }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct LogEntry {
    pub id: i64,
    #[schema(value_type = String, format = DateTime)]
    pub at: Timestamp,
    /// The id of the member who did it.
    pub member: String,
    pub audience: Audience,
    /// Plain text.
    pub text: String,
    #[serde(flatten)]
    pub happening: Happening,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Happening {
    /// A badge roll.
    Roll(Throw),
    ServerRoll {
        element: String,
        action: String,
        input: String,
        #[serde(flatten)]
        throw: Throw,
    },
    /// An action's log line.
    Action { element: String, action: String },
    /// Something done to the pieces or to the campaign.
    Table,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct LedgerEntry {
    pub id: i64,
    #[schema(value_type = String, format = DateTime)]
    pub at: Timestamp,
    /// The id of the member who did it.
    pub member: String,
    pub audience: Audience,
    #[serde(flatten)]
    pub deed: Deed,
    pub changes: Vec<AttributeChange>,
    /// The newest earlier action that can still be undone.
    pub previous: Option<i64>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Deed {
    Action {
        element: String,
        action: String,
        #[schema(value_type = HashMap<String, Scalar>)]
        inputs: Values,
        /// The rolls that it spent, by input.
        #[schema(value_type = HashMap<String, String>)]
        rolls: IndexMap<String, String>,
    },
    Undo {
        undoes: i64,
    },
    /// The campaign moved to a newer version of its project.
    Update,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct AttributeChange {
    pub element: String,
    pub attribute: String,
    /// Null for an attribute that an update added.
    pub before: Option<Scalar>,
    pub after: Scalar,
}

impl Turn<'_> {
    /// The caller's whisper to `audience`.
    pub(super) fn scope(&self, audience: Audience) -> Scope {
        Scope { audience, confidant: self.caller().to_owned() }
    }

    pub(super) fn log(&mut self, audience: Audience, text: String, happening: Happening) {
        self.last_entry += 1;
        let entry =
            LogEntry { id: self.last_entry, at: self.now, member: self.caller().into(), audience, text, happening };
        self.changes.push(Change::Log(self.scope(audience), entry));
    }

    /// Tells everyone what the caller does.
    pub(super) fn announce(&mut self, does: impl AsRef<str>) {
        self.log(Audience::Everyone, format!("{} {}", self.member.view.name, does.as_ref()), Happening::Table);
    }

    pub(super) fn record(&mut self, scope: Scope, deed: Deed, changes: Vec<AttributeChange>, previous: Option<i64>) {
        self.last_entry += 1;
        let id = self.last_entry;
        let member = self.caller().into();
        let audience = scope.audience;
        let entry = LedgerEntry { id, at: self.now, member, audience, deed, changes, previous };
        self.changes.push(Change::Ledger(scope, entry));
    }
}
