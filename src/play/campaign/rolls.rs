//! Badge rolls, which are only logged, and server rolls, which an action spends once.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::entries::Happening;
use super::{Campaign, Change, Member, Turn};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::play::dice::{Formula, Throw};
use crate::play::framework::{Audience, Input};

const LIFETIME: SignedDuration = SignedDuration::from_mins(15);

/// The one use that a server roll is good for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[schema(as = RollSlot)]
pub struct Slot {
    pub member: String,
    pub element: String,
    pub action: String,
    pub input: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = OpenRoll)]
pub struct Roll {
    pub id: String,
    #[serde(flatten)]
    pub slot: Slot,
    pub state: RollState,
    pub(super) total: i64,
    pub(super) audience: Audience,
    /// From 1: how many rolls in a row there have been for this use.
    attempt: u32,
    #[schema(value_type = String, format = DateTime)]
    expires_at: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum RollState {
    Open,
    Spent,
    Voided,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = ServerRoll)]
pub struct RollView {
    id: String,
    #[serde(flatten)]
    throw: Throw,
    #[schema(value_type = String, format = DateTime)]
    expires_at: Timestamp,
    /// Given if the input has `max_rolls`.
    #[serde(skip_serializing_if = "Option::is_none")]
    rolls_left: Option<u32>,
}

impl Campaign {
    pub fn roll_badge(&self, turn: &mut Turn, formula: &Formula) -> Result<Throw, Diagnostic> {
        let throw = formula.throw(turn.rng)?;
        let member = &turn.member.view;
        let text = format!("{} rolls {}: {}", member.name, throw.formula, throw.total);
        turn.log(member.roll_audience, text, Happening::Roll(throw.clone()));
        Ok(throw)
    }

    pub fn roll_input(
        &self,
        turn: &mut Turn,
        element: &str,
        action: &str,
        input: &str,
    ) -> Result<RollView, Diagnostic> {
        let element = self.own_element(turn, element)?;
        let rule = self.action_of(element, action)?;
        let Input::Rolled(dice) = rule.input(input)? else { return Err(not_rolled(input)) };
        let slot = turn.slot(&element.id, action, input);
        let earlier = self.rolls.get(&slot);
        let attempt =
            earlier.filter(|roll| turn.now < roll.expires_at).map_or(1, |roll| roll.attempt.saturating_add(1));
        if dice.max_rolls.is_some_and(|most| attempt > most) {
            let message = format!("{} has been rolled as often as it may be.", quoted(input));
            return Err(Diagnostic::new(Code::RollLimit, message).hint("Use the last roll."));
        }
        let throw = Formula::parse(&dice.formula.fill(&self.values_of(element)?))?.throw(turn.rng)?;
        let audience = rule.recipients.unwrap_or(turn.member.view.roll_audience);
        let id = turn.new_id();
        let expires_at = turn.now + LIFETIME;
        let roll =
            Roll { id: id.clone(), slot, state: RollState::Open, total: throw.total, audience, attempt, expires_at };
        turn.changes.extend(earlier.map(|earlier| earlier.closed(RollState::Voided)));
        turn.changes.push(Change::Roll(roll));
        let text = format!("{} rolls {} for {action}: {}", turn.member.view.name, throw.formula, throw.total);
        let element = element.id.clone();
        let action = action.to_owned();
        let input = input.to_owned();
        turn.log(audience, text, Happening::ServerRoll { element, action, input, throw: throw.clone() });
        Ok(RollView { id, throw, expires_at, rolls_left: dice.max_rolls.map(|most| most - attempt) })
    }

    /// The rolls that a member can still spend, oldest first.
    pub fn open_rolls(&self, member: &Member, now: Timestamp) -> Vec<Roll> {
        let open = self.rolls.values().filter(|roll| roll.slot.member == member.view.id && now < roll.expires_at);
        let mut open: Vec<Roll> = open.cloned().collect();
        open.sort_by_key(|roll| roll.expires_at);
        open
    }

    /// Closed rolls are not kept here, so they come out as unknown. [`Roll::refusal`] can then say more.
    pub(super) fn spend(&self, turn: &mut Turn, slot: &Slot, id: &str) -> Result<&Roll, Diagnostic> {
        let Some(roll) = self.rolls.get(slot).filter(|roll| roll.id == id) else {
            let message = format!("You have no roll {} for {} of this action.", quoted(id), quoted(&slot.input));
            return Err(
                Diagnostic::new(Code::RollUnknown, message).hint("Roll for this input, and give that roll's id.")
            );
        };
        if turn.now >= roll.expires_at {
            let message =
                format!("The roll for {} is more than {} minutes old.", quoted(&slot.input), LIFETIME.as_mins());
            return Err(Diagnostic::new(Code::RollExpired, message).hint("Roll again."));
        }
        turn.changes.push(roll.closed(RollState::Spent));
        Ok(roll)
    }
}

impl Roll {
    pub(super) fn closed(&self, state: RollState) -> Change {
        Change::Roll(Self { state, ..self.clone() })
    }

    /// Why this roll is no longer good for `slot`. Nothing, if it never was: nobody learns of another's roll.
    pub fn refusal(&self, slot: &Slot) -> Option<Diagnostic> {
        let input = quoted(&slot.input);
        let fault = match self.state {
            _ if self.slot != *slot => return None,
            RollState::Open => return None,
            RollState::Spent => Diagnostic::new(Code::RollSpent, format!("The roll for {input} is spent.")),
            RollState::Voided => Diagnostic::new(Code::RollVoided, format!("The roll for {input} was replaced.")),
        };
        Some(fault.hint("Use your newest roll, or roll again."))
    }
}

impl Turn<'_> {
    pub(super) fn slot(&self, element: &str, action: &str, input: &str) -> Slot {
        Slot { member: self.caller().into(), element: element.into(), action: action.into(), input: input.into() }
    }
}

pub(super) fn not_rolled(input: &str) -> Diagnostic {
    Diagnostic::new(Code::InputNotRolled, format!("The server does not roll for {}.", quoted(input)))
        .hint("Give its value in \"inputs\".")
}
