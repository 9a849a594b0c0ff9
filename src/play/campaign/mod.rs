//! A campaign: the members, elements, rolls and areas of one game in progress.
//!
//! A rule reads the [`Campaign`] and writes [`Change`]s into a [`Turn`]. They are applied only once the whole rule has
//! passed, which is why a refused action changes nothing and spends nothing.

mod actions;
mod areas;
mod editions;
mod elements;
mod entries;
mod members;
mod pieces;
mod rendered_items;
mod rolls;

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use jiff::Timestamp;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

pub use self::actions::{Arguments, Undone};
pub use self::areas::{Area, AreaView, NewArea, PieceView};
pub use self::editions::{Edition, Game};
pub use self::elements::{Element, ElementView, NewElement};
pub use self::entries::{AttributeChange, Deed, LedgerEntry, LogEntry, Scope};
pub use self::members::{Invitation, Member, MemberChange, MemberView, NewMember, Role};
pub use self::pieces::{Destination, Draw, Moved};
pub use self::rendered_items::RenderedItems;
pub use self::rolls::{Roll, RollState, RollView, Slot};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, quoted};

const MOST_NAME_CHARACTERS: usize = 200;

pub struct Campaign {
    pub id: String,
    pub game: Arc<Game>,
    members: IndexMap<String, Member>,
    members_by_token: HashMap<Hash, String>,
    elements: IndexMap<String, Element>,
    /// The newest roll of each input, until it is spent or voided.
    rolls: HashMap<Slot, Roll>,
    areas: IndexMap<String, Area>,
    /// The log and the ledger number their entries together.
    last_entry: i64,
    /// The ledger entry that an undo would reverse.
    undoable: Option<i64>,
}

/// Something that is new, or replaces what had its id.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Member(Member),
    Element(Element),
    Roll(Roll),
    Area(Area),
    #[serde(skip)]
    Log(Scope, LogEntry),
    #[serde(skip)]
    Ledger(Scope, LedgerEntry),
}

/// One member's request, while its rule runs.
pub struct Turn<'a> {
    member: &'a Member,
    now: Timestamp,
    rng: &'a mut dyn Rng,
    last_entry: i64,
    changes: Vec<Change>,
}

impl Campaign {
    pub fn new(id: String, game: Arc<Game>) -> Self {
        Self {
            id,
            game,
            members: IndexMap::new(),
            members_by_token: HashMap::new(),
            elements: IndexMap::new(),
            rolls: HashMap::new(),
            areas: IndexMap::new(),
            last_entry: 0,
            undoable: None,
        }
    }

    /// What `rule` answers, and the changes that the caller is to store and [`apply`](Self::apply).
    pub fn decide<T>(
        &self,
        member: &Member,
        now: Timestamp,
        rng: &mut dyn Rng,
        rule: impl FnOnce(&Self, &mut Turn) -> Result<T, Diagnostic>,
    ) -> Result<(T, Vec<Change>), Diagnostic> {
        let mut turn = Turn { member, now, rng, last_entry: self.last_entry, changes: Vec::new() };
        Ok((rule(self, &mut turn)?, turn.changes))
    }

    pub fn apply(&mut self, change: &Change) {
        match change {
            Change::Member(member) => {
                if let Some(old) = self.members.insert(member.view.id.clone(), member.clone()) {
                    self.members_by_token.remove(&old.token_hash);
                }
                self.members_by_token.insert(member.token_hash, member.view.id.clone());
            }
            Change::Element(element) => drop(self.elements.insert(element.id.clone(), element.clone())),
            Change::Roll(roll) if roll.state == RollState::Open => {
                drop(self.rolls.insert(roll.slot.clone(), roll.clone()))
            }
            Change::Roll(roll) => drop(self.rolls.remove(&roll.slot)),
            Change::Area(area) => drop(self.areas.insert(area.id.clone(), area.clone())),
            Change::Log(_, entry) => self.last_entry = self.last_entry.max(entry.id),
            Change::Ledger(_, entry) => {
                self.last_entry = self.last_entry.max(entry.id);
                self.undoable = if matches!(entry.deed, Deed::Action { .. }) { Some(entry.id) } else { entry.previous };
            }
        }
    }
}

impl Turn<'_> {
    fn caller(&self) -> &str {
        &self.member.view.id
    }

    /// Ids are random, so that none tells what it stands for or which came first.
    fn new_id(&mut self) -> String {
        new_id(self.rng)
    }

    /// Whether the caller is `owner` or a GM.
    fn speaks_for(&self, owner: &str) -> bool {
        self.member.is_gm() || self.caller() == owner
    }

    fn require_gm(&self, what: &str) -> Result<(), Diagnostic> {
        self.member.require_gm(what)
    }
}

fn new_id(rng: &mut dyn Rng) -> String {
    format!("{:016x}", rng.random::<u64>())
}

fn forbidden(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Forbidden, message).hint("Ask a GM.")
}

fn unknown(code: Code, what: &str, id: &str) -> Diagnostic {
    Diagnostic::new(code, format!("This campaign has no {what} {}.", quoted(id)))
        .hint(format!("Give the id of the {what}, as the campaign lists it."))
}

fn check_room(count: usize, most: usize, what: &str) -> Result<(), Diagnostic> {
    if count <= most {
        return Ok(());
    }
    let fault = Diagnostic::new(Code::LimitExceeded, format!("A campaign has at most {most} {what}."));
    Err(fault.hint("Use fewer, or start another campaign."))
}

fn clean_name(typed: &str) -> Result<String, Diagnostic> {
    let name = typed.trim();
    if (1..=MOST_NAME_CHARACTERS).contains(&name.chars().count()) && !name.contains(char::is_control) {
        return Ok(name.to_owned());
    }
    let fault = Diagnostic::new(Code::ValueInvalid, format!("{} cannot be a name.", quoted(typed)));
    Err(fault.hint(format!("Write one line of 1 to {MOST_NAME_CHARACTERS} characters.")))
}
