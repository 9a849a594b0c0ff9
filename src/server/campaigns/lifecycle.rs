//! Starting, updating and deleting a campaign.

use super::commit::LifecycleChange;
use super::{Campaigns, Error, Result, Seat};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::play::campaign::{Change, Invitation, Member, NewMember, Role};
use crate::play::framework::Audience;
use crate::server::store;

impl Campaigns {
    /// Gives the new campaign's id, and its GM's invitation.
    pub async fn start(&self, project: &str) -> Result<(String, Invitation)> {
        self.0.store.ensure_room(0)?;
        let (files, game) = self.newest_game(project).await?;
        let gm = NewMember { name: "GM".into(), role: Role::Gm, roll_audience: Audience::Everyone };
        let (gm, invitation) = Member::new(&gm, &mut rand::rng()).map_err(Error::Refused)?;

        let id = store::new_id();
        let mut tx = self.0.store.write().await?;
        store::play::create(&mut tx, &id, project, &files, game.edition.job.as_deref()).await?;
        store::play::save(&mut tx, &[(&id, &Change::Member(gm))]).await?;
        tx.commit().await?;
        Ok((id, invitation))
    }
}

impl Seat {
    /// Moves the campaign to its project's newest files and render. With `discard`, what no longer fits is dropped.
    pub async fn update(&self, discard: bool) -> Result<()> {
        self.member.require_gm("update the campaign").map_err(Error::Refused)?;
        let summary = self.summary().await?;
        let (files, game) = self.campaigns.newest_game(&summary.project).await?;

        // A GM's token must not open another game that has since been given the name.
        if !self.campaigns.0.store.campaign_is_of(&summary.id, &summary.project).await? {
            let fault = Diagnostic::new(Code::UpdateConflict, "The project that this campaign began with was deleted.");
            return Err(Error::Refused(fault.hint("Start a new campaign to play the project that has its name now.")));
        }

        let mut locked = self.lock().await?;
        let ((), changes) = locked.decide(|campaign, turn| campaign.update(turn, &game, discard))?;
        let job = game.edition.job.clone();
        locked.state.campaign.game = game;
        locked.commit(changes, Some(LifecycleChange::Update { files, job })).await
    }

    pub async fn delete(&self) -> Result<()> {
        self.member.require_gm("delete the campaign").map_err(Error::Refused)?;
        self.lock().await?.commit(Vec::new(), Some(LifecycleChange::Deletion)).await
    }
}
