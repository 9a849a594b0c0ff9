//! A member's way to their campaign.

use std::sync::Arc;

use jiff::Timestamp;
use tokio::sync::MutexGuard;

use super::commit::{LifecycleChange, Write};
use super::error::unknown_campaign;
use super::events::Notice;
use super::live::{LiveCampaign, State};
use super::{Campaigns, Error, Result};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::play::campaign::{Campaign, Change, Member, Turn};
use crate::server::store::play::{BookEntry, CampaignSummary, Order};
use crate::server::store::{Download, Store};

pub struct Seat {
    pub(super) campaigns: Campaigns,
    pub(super) live: Arc<LiveCampaign>,
    pub member: Member,
}

/// The campaign, kept from all other calls.
pub(super) struct LockedCampaign<'a> {
    seat: &'a Seat,
    pub state: MutexGuard<'a, State>,
}

impl Campaigns {
    /// Nothing if no member has this token.
    pub async fn seat(&self, campaign: &str, token: &str) -> Result<Option<Seat>> {
        let live = self.open(campaign).await?;
        let member = live.state.lock().await.campaign.member_with_token(token).cloned();
        Ok(member.map(|member| Seat { campaigns: self.clone(), live, member }))
    }

    /// For the server's operator, who has no member's token.
    pub async fn seat_of_first_gm(&self, campaign: &str) -> Result<Seat> {
        let live = self.open(campaign).await?;
        let member = live.state.lock().await.campaign.first_gm().cloned();
        let member = member.ok_or_else(|| unknown_campaign(campaign))?;
        Ok(Seat { campaigns: self.clone(), live, member })
    }
}

impl Seat {
    pub async fn look<T>(&self, view: impl FnOnce(&Campaign) -> Result<T, Diagnostic>) -> Result<T> {
        self.play(|campaign, _| view(campaign)).await
    }

    pub async fn play<T>(&self, rule: impl FnOnce(&Campaign, &mut Turn) -> Result<T, Diagnostic>) -> Result<T> {
        self.lock().await?.play(rule).await
    }

    pub async fn summary(&self) -> Result<CampaignSummary> {
        let id = &self.live.id;
        self.store().campaign(id).await?.ok_or_else(|| unknown_campaign(id))
    }

    /// A page of the log or the ledger as this member may see it, and whether there is more.
    pub async fn entries<T: BookEntry>(&self, order: Order, after: Option<i64>, limit: u32) -> Result<(Vec<T>, bool)> {
        Ok(self.store().entries(&self.live.id, &self.member, order, after, limit).await?)
    }

    /// The file of the campaign's render whose path `find` gives.
    pub async fn image(&self, find: impl FnOnce(&Campaign) -> Result<Option<&str>, Diagnostic>) -> Result<Download> {
        let none = || Error::Refused(Diagnostic::new(Code::ImageUnknown, "There is no such image for you to see."));
        let found = self.look(|campaign| {
            let path = find(campaign)?.map(str::to_owned);
            Ok(campaign.game.edition.job.clone().zip(path))
        });
        let (job, path) = found.await?.ok_or_else(none)?;
        self.store().output(&job, &path).await?.ok_or_else(none)
    }

    pub(super) async fn lock(&self) -> Result<LockedCampaign<'_>> {
        let state = self.live.state.lock().await;
        if state.is_deleted {
            return Err(unknown_campaign(&self.live.id));
        }
        Ok(LockedCampaign { seat: self, state })
    }

    pub(super) fn store(&self) -> &Store {
        &self.campaigns.0.store
    }
}

impl LockedCampaign<'_> {
    pub fn decide<T>(
        &self,
        rule: impl FnOnce(&Campaign, &mut Turn) -> Result<T, Diagnostic>,
    ) -> Result<(T, Vec<Change>)> {
        let decision = self.state.campaign.decide(&self.seat.member, Timestamp::now(), &mut rand::rng(), rule);
        decision.map_err(Error::Refused)
    }

    /// A refusal waits for the disk too, since it may rest on a change that is still on its way there.
    pub async fn play<T>(self, rule: impl FnOnce(&Campaign, &mut Turn) -> Result<T, Diagnostic>) -> Result<T> {
        let (answer, changes) = match self.decide(rule) {
            Ok((answer, changes)) => (Ok(answer), changes),
            Err(refusal) => (Err(refusal), Vec::new()),
        };
        self.commit(changes, None).await?;
        answer
    }

    /// Applies and queues with no pause between, so that a caller who hangs up cannot part the two.
    pub async fn commit(self, changes: Vec<Change>, lifecycle: Option<LifecycleChange>) -> Result<()> {
        let Self { seat, mut state } = self;
        if !changes.is_empty() || lifecycle.is_some() {
            for change in &changes {
                state.campaign.apply(change);
            }
            let is_heard = seat.live.notices.receiver_count() > 0;
            let campaign = is_heard.then_some(&state.campaign);
            let notices = changes.into_iter().map(|change| Notice::new(change, campaign)).collect();
            state.writes += 1;
            state.is_deleted = matches!(lifecycle, Some(LifecycleChange::Deletion));
            let write = Write { live: seat.live.clone(), notices, lifecycle };
            seat.campaigns.0.committer.push(seat.store(), write);
        }
        let writes = state.writes;
        drop(state);
        Ok(seat.live.wait_until_saved(writes).await?)
    }
}
