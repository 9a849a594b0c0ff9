//! A member's way to their campaign. Every route under `/campaigns/{campaign}` starts with one.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use jiff::Timestamp;
use serde::Deserialize;
use tokio::sync::MutexGuard;
use utoipa::IntoParams;

use super::commit::{Upheaval, Write};
use super::events::Notice;
use super::live::{State, Table};
use super::refusal::{campaign_unknown, refuse};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::play::campaign::{Campaign, Change, Member, Turn};
use crate::server::http::extract::{Path, bearer};
use crate::server::http::{App, Problem};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct CampaignPath {
    /// The campaign's id. The route takes a member's token, not the API key.
    campaign: String,
}

pub struct Seat {
    pub app: App,
    pub table: Arc<Table>,
    pub member: Member,
}

impl FromRequestParts<App> for Seat {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let Path(CampaignPath { campaign }) = Path::from_request_parts(parts, app).await?;
        let stranger = || {
            let fault = Diagnostic::new(Code::Unauthorized, "This needs the token of a member of this campaign.");
            refuse(fault.hint("Send it as \"Authorization: Bearer TOKEN\"."))
        };
        let token = bearer(&parts.headers).ok_or_else(stranger)?;
        let table = app.tables.open(app, &campaign).await?;
        let member = table.state.lock().await.campaign.member_with_token(token).cloned().ok_or_else(stranger)?;
        Ok(Self { app: app.clone(), table, member })
    }
}

/// The campaign, held for one request.
pub struct Hold<'a> {
    seat: &'a Seat,
    pub state: MutexGuard<'a, State>,
}

impl Seat {
    /// For a route that takes the API key.
    pub async fn of_first_gm(app: App, campaign: &str) -> Result<Self, Problem> {
        let table = app.tables.open(&app, campaign).await?;
        let member = table.state.lock().await.campaign.first_gm().cloned();
        Ok(Self { app, table, member: member.ok_or_else(|| refuse(campaign_unknown(campaign)))? })
    }

    pub async fn hold(&self) -> Result<Hold<'_>, Problem> {
        let state = self.table.state.lock().await;
        if state.is_deleted {
            return Err(refuse(campaign_unknown(&self.table.id)));
        }
        Ok(Hold { seat: self, state })
    }

    pub async fn look<T>(&self, view: impl FnOnce(&Campaign) -> Result<T, Diagnostic>) -> Result<T, Problem> {
        self.play(|campaign, _| view(campaign)).await
    }

    pub async fn play<T>(
        &self,
        rule: impl FnOnce(&Campaign, &mut Turn) -> Result<T, Diagnostic>,
    ) -> Result<T, Problem> {
        self.hold().await?.play(rule).await?.map_err(refuse)
    }
}

impl Hold<'_> {
    pub fn decide<T>(
        &self,
        rule: impl FnOnce(&Campaign, &mut Turn) -> Result<T, Diagnostic>,
    ) -> Result<(T, Vec<Change>), Diagnostic> {
        self.state.campaign.decide(&self.seat.member, Timestamp::now(), &mut rand::rng(), rule)
    }

    /// A refusal waits for the disk too, since it may rest on a change that is still on its way there.
    pub async fn play<T>(
        self,
        rule: impl FnOnce(&Campaign, &mut Turn) -> Result<T, Diagnostic>,
    ) -> Result<Result<T, Diagnostic>, Problem> {
        let (answer, changes) = match self.decide(rule) {
            Ok((answer, changes)) => (Ok(answer), changes),
            Err(refusal) => (Err(refusal), Vec::new()),
        };
        self.commit(changes, None).await.map(|()| answer)
    }

    /// Applies and queues with no pause between, so that a caller who hangs up cannot part the two.
    pub async fn commit(self, changes: Vec<Change>, upheaval: Option<Upheaval>) -> Result<(), Problem> {
        let Self { seat: Seat { app, table, .. }, mut state } = self;
        if !changes.is_empty() || upheaval.is_some() {
            changes.iter().for_each(|change| state.campaign.apply(change));
            let is_heard = table.notices.receiver_count() > 0;
            let notices =
                changes.into_iter().map(|change| Notice::new(change, is_heard.then_some(&state.campaign))).collect();
            state.writes += 1;
            state.is_deleted = matches!(upheaval, Some(Upheaval::Deletion));
            app.tables.committer.push(&app.store, Write { table: table.clone(), notices, upheaval });
        }
        let writes = state.writes;
        drop(state);
        Ok(table.settle(writes).await?)
    }
}
