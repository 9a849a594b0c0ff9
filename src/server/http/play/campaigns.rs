//! Starting, updating and ending a campaign.

use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::seat::CampaignPath;
use crate::server::campaigns::Seat;
use crate::server::http::extract::{Json, Query};
use crate::server::http::{App, Problem};
use crate::server::store::play::CampaignSummary;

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
    let (id, gm) = app.campaigns.start(&new.project).await?;
    Ok((StatusCode::CREATED, Json(StartedCampaign { id, member: gm.member.id, token: gm.token })))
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

/// Show a campaign
#[utoipa::path(get, path = "/campaigns/{campaign}", tag = "Play", params(CampaignPath),
    responses((status = OK, description = "The campaign", body = CampaignDetail)))]
pub async fn show_campaign(seat: Seat) -> Result<Json<CampaignDetail>, Problem> {
    let game = seat.look(|campaign| Ok(campaign.game.clone())).await?;
    let summary = seat.summary().await?;
    let frameworks = game.rules.frameworks().map(|framework| framework.id.clone()).collect();
    Ok(Json(CampaignDetail { summary, frameworks }))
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
    seat.update(options.discard).await?;
    show_campaign(seat).await
}

/// Delete a campaign
///
/// For GMs. Its log and ledger go with it, and its files and render can expire again.
#[utoipa::path(delete, path = "/campaigns/{campaign}", tag = "Play", params(CampaignPath),
    responses((status = NO_CONTENT, description = "It is gone")))]
pub async fn delete_campaign(seat: Seat) -> Result<StatusCode, Problem> {
    seat.delete().await?;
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
    delete_campaign(app.campaigns.seat_of_first_gm(&choice.id).await?).await
}
