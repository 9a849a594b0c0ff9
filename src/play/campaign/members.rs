//! The people at the table, and their tokens.

use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Campaign, Change, Turn, check_room, clean_name, forbidden, new_id, unknown};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::play::framework::Audience;

const MOST_MEMBERS: usize = 1_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    #[serde(flatten)]
    pub view: MemberView,
    /// The token itself is shown once and kept nowhere.
    pub token_hash: Hash,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Member)]
pub struct MemberView {
    pub id: String,
    pub name: String,
    pub role: Role,
    pub roll_audience: Audience,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = MemberRole)]
pub enum Role {
    #[default]
    Player,
    Gm,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMember {
    pub name: String,
    #[serde(default)]
    pub role: Role,
    /// Who sees their rolls, unless an action names recipients.
    #[serde(default)]
    pub roll_audience: Audience,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MemberChange {
    name: Option<String>,
    roll_audience: Option<Audience>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Invitation {
    #[serde(flatten)]
    pub member: MemberView,
    /// The member's bearer token. It cannot be read again.
    pub token: String,
}

impl Member {
    pub fn new(new: &NewMember, rng: &mut dyn Rng) -> Result<(Self, Invitation), Diagnostic> {
        let id = new_id(rng);
        let name = clean_name(&new.name)?;
        Ok(Self::with_new_token(MemberView { id, name, role: new.role, roll_audience: new.roll_audience }, rng))
    }

    fn with_new_token(view: MemberView, rng: &mut dyn Rng) -> (Self, Invitation) {
        let token = Hash(rng.random()).to_string();
        (Self { view: view.clone(), token_hash: Hash::of(token.as_bytes()) }, Invitation { member: view, token })
    }

    pub fn is_gm(&self) -> bool {
        self.view.role == Role::Gm
    }

    pub fn require_gm(&self, what: &str) -> Result<(), Diagnostic> {
        if self.is_gm() { Ok(()) } else { Err(forbidden(format!("Only a GM may {what}."))) }
    }
}

impl Campaign {
    pub fn member_with_token(&self, token: &str) -> Option<&Member> {
        self.members.get(self.members_by_token.get(&Hash::of(token.as_bytes()))?)
    }

    pub fn first_gm(&self) -> Option<&Member> {
        self.members.values().find(|member| member.is_gm())
    }

    pub fn members(&self) -> impl Iterator<Item = &MemberView> {
        self.members.values().map(|member| &member.view)
    }

    pub(super) fn member(&self, id: &str) -> Result<&Member, Diagnostic> {
        self.members.get(id).ok_or_else(|| unknown(Code::MemberUnknown, "member", id))
    }

    pub fn invite(&self, turn: &mut Turn, new: &NewMember) -> Result<Invitation, Diagnostic> {
        turn.require_gm("add members")?;
        check_room(self.members.len() + 1, MOST_MEMBERS, "members")?;
        let (member, invitation) = Member::new(new, turn.rng)?;
        turn.changes.push(Change::Member(member));
        Ok(invitation)
    }

    /// Not even a GM may do this for another, who would go on rolling in the belief that nobody sees it.
    pub fn change_caller(&self, turn: &mut Turn, change: &MemberChange) -> Result<MemberView, Diagnostic> {
        let mut member = self.member(turn.caller())?.clone();
        member.view.name = clean_name(change.name.as_ref().unwrap_or(&member.view.name))?;
        member.view.roll_audience = change.roll_audience.unwrap_or(member.view.roll_audience);
        turn.changes.push(Change::Member(member.clone()));
        Ok(member.view)
    }

    pub fn replace_token(&self, turn: &mut Turn, id: &str) -> Result<Invitation, Diagnostic> {
        if !turn.speaks_for(id) {
            return Err(forbidden("Only a member or a GM may replace that member's token."));
        }
        let (member, invitation) = Member::with_new_token(self.member(id)?.view.clone(), turn.rng);
        turn.announce(format!("replaces the token of {}", member.view.name));
        turn.changes.push(Change::Member(member));
        Ok(invitation)
    }
}
