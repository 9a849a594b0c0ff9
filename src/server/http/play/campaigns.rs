//! Starting, updating and ending a campaign.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::commit::Upheaval;
use super::refusal::{campaign_unknown, refuse};
use super::seat::{CampaignPath, Seat};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::play::campaign::{Change, Game, Member, NewMember, Role};
use crate::play::framework::Audience;
use crate::server::http::extract::{Json, Query};
use crate::server::http::{App, Problem};
use crate::server::store::play::CampaignSummary;
use crate::server::store::{self, Files};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewCampaign {
    /// A stored project's name.
    project: String,
}

#[derive(Serialize, ToSchema)]
pub struct StartedCampaign {
    id: String,
    /// The GM's id as a member.
    member: String,
    /// The GM's bearer token. It cannot be read again.
    token: String,
}

/// Start a campaign
///
/// It keeps the project's files and its latest render as they are now, until a GM updates it.
#[utoipa::path(post, path = "/campaigns", tag = "Play",
    responses((status = CREATED, description = "The campaign", body = StartedCampaign)))]
pub async fn start_campaign(
    State(app): State<App>,
    Json(new): Json<NewCampaign>,
) -> Result<(StatusCode, Json<StartedCampaign>), Problem> {
    app.store.ensure_room(0)?;
    let (files, game) = newest_game(&app, &new.project).await?;
    let gm = NewMember { name: "GM".into(), role: Role::Gm, roll_audience: Audience::Everyone };
    let (gm, invitation) = Member::new(&gm, &mut rand::rng())?;
    let (id, mut tx) = (store::new_id(), app.store.write().await?);
    store::play::create(&mut tx, &id, &new.project, &files, game.edition.job.as_deref()).await?;
    store::play::save(&mut tx, &[(&id, &Change::Member(gm))]).await?;
    tx.commit().await?;
    Ok((StatusCode::CREATED, Json(StartedCampaign { id, member: invitation.member.id, token: invitation.token })))
}

async fn newest_game(app: &App, project: &str) -> Result<(Files, Arc<Game>), Problem> {
    let files = app.jobs.project(project).await?;
    let game = app.tables.game(app, &files, app.store.latest_job(project).await?).await?;
    Ok((files, game))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
pub struct CampaignFilter {
    /// Only the campaigns of this project.
    project: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct CampaignList {
    campaigns: Vec<CampaignSummary>,
}

/// List campaigns
#[utoipa::path(get, path = "/campaigns", tag = "Play", params(CampaignFilter),
    responses((status = OK, description = "Newest first", body = CampaignList)))]
pub async fn list_campaigns(
    State(app): State<App>,
    Query(filter): Query<CampaignFilter>,
) -> Result<Json<CampaignList>, Problem> {
    Ok(Json(CampaignList { campaigns: app.store.campaigns(filter.project.as_deref()).await? }))
}

#[derive(Serialize, ToSchema)]
pub struct CampaignDetail {
    #[serde(flatten)]
    summary: CampaignSummary,
    /// The ids of the Frameworks that its elements can have.
    frameworks: Vec<String>,
}

async fn summary_of(seat: &Seat) -> Result<CampaignSummary, Problem> {
    let id = &seat.table.id;
    seat.app.store.campaign(id).await?.ok_or_else(|| refuse(campaign_unknown(id)))
}

/// Show a campaign
#[utoipa::path(get, path = "/campaigns/{campaign}", tag = "Play", params(CampaignPath),
    responses((status = OK, description = "The campaign", body = CampaignDetail)))]
pub async fn show_campaign(seat: Seat) -> Result<Json<CampaignDetail>, Problem> {
    let game = seat.look(|campaign| Ok(campaign.game.clone())).await?;
    let summary = summary_of(&seat).await?;
    Ok(Json(CampaignDetail { summary, frameworks: game.rules.frameworks().map(|one| one.id.clone()).collect() }))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
pub struct UpdateOptions {
    /// Reset attributes whose type has changed, and take out the pieces of items that are gone.
    #[serde(default)]
    discard: bool,
}

/// Update a campaign to its project's newest files and render
///
/// For GMs. It voids open rolls, and undo does not go back past it.
#[utoipa::path(post, path = "/campaigns/{campaign}/update", tag = "Play", params(CampaignPath, UpdateOptions),
    responses((status = OK, description = "The campaign", body = CampaignDetail)))]
pub async fn update_campaign(
    seat: Seat,
    Query(options): Query<UpdateOptions>,
) -> Result<Json<CampaignDetail>, Problem> {
    seat.member.require_gm("update the campaign").map_err(refuse)?;
    let summary = summary_of(&seat).await?;
    let (files, game) = newest_game(&seat.app, &summary.project).await?;
    // A GM's token must not open another game that has since been given the name.
    if seat.app.jobs.project_summary(&summary.project).await?.created_at.0 > summary.created_at.0 {
        let fault = Diagnostic::new(Code::UpdateConflict, "The project that this campaign began with was deleted.");
        return Err(refuse(fault.hint("Start a new campaign to play the project that has its name now.")));
    }
    let mut hold = seat.hold().await?;
    let ((), changes) = hold.decide(|campaign, turn| campaign.update(turn, &game, options.discard)).map_err(refuse)?;
    let job = game.edition.job.clone();
    hold.state.campaign.game = game;
    hold.commit(changes, Some(Upheaval::Update { files, job })).await?;
    show_campaign(seat).await
}

/// Delete a campaign
///
/// For GMs. Its log and ledger go with it, and its files and render can expire again.
#[utoipa::path(delete, path = "/campaigns/{campaign}", tag = "Play", params(CampaignPath),
    responses((status = NO_CONTENT, description = "It is gone")))]
pub async fn delete_campaign(seat: Seat) -> Result<StatusCode, Problem> {
    seat.member.require_gm("delete the campaign").map_err(refuse)?;
    seat.hold().await?.commit(Vec::new(), Some(Upheaval::Deletion)).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
pub struct CampaignChoice {
    /// The campaign's id.
    id: String,
}

/// Delete a campaign with the API key
///
/// For one whose GMs are gone, or should no longer have the game.
#[utoipa::path(delete, path = "/campaigns", tag = "Play", params(CampaignChoice),
    responses((status = NO_CONTENT, description = "It is gone")))]
pub async fn delete_any_campaign(
    State(app): State<App>,
    Query(choice): Query<CampaignChoice>,
) -> Result<StatusCode, Problem> {
    delete_campaign(Seat::of_first_gm(app, &choice.id).await?).await
}
