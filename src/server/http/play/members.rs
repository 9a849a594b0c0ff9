//! A campaign's players and GMs.

use axum::http::StatusCode;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::seat::CampaignPath;
use crate::play::campaign::{Invitation, MemberChange, MemberView, NewMember, Roll};
use crate::server::campaigns::Seat;
use crate::server::http::Problem;
use crate::server::http::extract::{Json, Path};

/// Add a player or a GM
///
/// For GMs.
#[utoipa::path(post, path = "/campaigns/{campaign}/players", tag = "Play", params(CampaignPath),
    responses((status = CREATED, description = "The member, with their token", body = Invitation)))]
pub async fn add_player(seat: Seat, Json(new): Json<NewMember>) -> Result<(StatusCode, Json<Invitation>), Problem> {
    Ok((StatusCode::CREATED, Json(seat.play(|campaign, turn| campaign.invite(turn, &new)).await?)))
}

#[derive(Serialize, ToSchema)]
pub struct PlayerList {
    players: Vec<MemberView>,
}

/// List the members
#[utoipa::path(get, path = "/campaigns/{campaign}/players", tag = "Play", params(CampaignPath),
    responses((status = OK, description = "Players and GMs, in the order that they joined", body = PlayerList)))]
pub async fn list_players(seat: Seat) -> Result<Json<PlayerList>, Problem> {
    Ok(Json(PlayerList { players: seat.look(|campaign| Ok(campaign.members().cloned().collect())).await? }))
}

#[derive(Deserialize, IntoParams)]
pub struct PlayerPath {
    /// A member's id.
    player: String,
}

/// Replace a member's token
///
/// For that member and for GMs. The old token stops working, and the log tells everyone.
#[utoipa::path(post, path = "/campaigns/{campaign}/players/{player}/token", tag = "Play",
    params(CampaignPath, PlayerPath),
    responses((status = OK, description = "The member, with their new token", body = Invitation)))]
pub async fn replace_token(seat: Seat, Path(path): Path<PlayerPath>) -> Result<Json<Invitation>, Problem> {
    Ok(Json(seat.play(|campaign, turn| campaign.replace_token(turn, &path.player)).await?))
}

#[derive(Serialize, ToSchema)]
pub struct Me {
    #[serde(flatten)]
    member: MemberView,
    /// The server rolls that they can still spend.
    rolls: Vec<Roll>,
}

/// Show whose token this is
#[utoipa::path(get, path = "/campaigns/{campaign}/me", tag = "Play", params(CampaignPath),
    responses((status = OK, description = "The caller", body = Me)))]
pub async fn show_me(seat: Seat) -> Result<Json<Me>, Problem> {
    let rolls = seat.look(|campaign| Ok(campaign.open_rolls(&seat.member, Timestamp::now()))).await?;
    Ok(Json(Me { member: seat.member.view, rolls }))
}

/// Change one's own name or roll audience
#[utoipa::path(patch, path = "/campaigns/{campaign}/me", tag = "Play", params(CampaignPath),
    responses((status = OK, description = "The caller", body = MemberView)))]
pub async fn change_me(seat: Seat, Json(change): Json<MemberChange>) -> Result<Json<MemberView>, Problem> {
    Ok(Json(seat.play(|campaign, turn| campaign.change_caller(turn, &change)).await?))
}
