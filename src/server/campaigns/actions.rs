//! Running and undoing actions, both of which need history that only the store has.

use super::{Error, Result, Seat};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::play::campaign::{Arguments, Change, ElementView, Slot, Undone};

impl Seat {
    pub async fn act(&self, element: &str, action: &str, given: &Arguments) -> Result<ElementView> {
        match self.play(|campaign, turn| campaign.act(turn, element, action, given)).await {
            Err(Error::Refused(fault)) if fault.code == Code::RollUnknown => {
                let reason = self.why_roll_is_closed(element, action, given).await?;
                Err(Error::Refused(reason.unwrap_or(fault)))
            }
            outcome => outcome,
        }
    }

    /// Only the store remembers the rolls that were spent or voided.
    async fn why_roll_is_closed(&self, element: &str, action: &str, given: &Arguments) -> Result<Option<Diagnostic>> {
        for (input, id) in &given.rolls {
            let slot = Slot {
                member: self.member.view.id.clone(),
                element: element.to_owned(),
                action: action.to_owned(),
                input: input.clone(),
            };
            if let Some(Change::Roll(roll)) = self.store().campaign_record(&self.live.id, &id.to_string()).await?
                && let Some(refusal) = roll.refusal(&slot)
            {
                return Ok(Some(refusal));
            }
        }
        Ok(None)
    }

    pub async fn undo(&self) -> Result<Undone> {
        // The lock keeps other actions out while the entry reaches the store and is read back.
        let locked = self.lock().await?;
        let id = locked.state.campaign.undoable(&self.member).map_err(Error::Refused)?;
        self.live.wait_until_saved(locked.state.writes).await?;
        let last = self.store().entry_up_to(&self.live.id, id).await?.ok_or(sqlx::Error::RowNotFound)?;
        locked.play(|campaign, turn| campaign.undo(turn, last)).await
    }
}
