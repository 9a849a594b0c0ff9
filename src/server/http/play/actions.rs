//! Rolls, actions and undo.

use axum::http::StatusCode;
use serde::Deserialize;
use utoipa::IntoParams;

use super::dice::Dice;
use super::seat::CampaignPath;
use crate::play::campaign::{Arguments, ElementView, RollView, Undone};
use crate::play::dice::{Formula, Throw};
use crate::server::campaigns::Seat;
use crate::server::http::Problem;
use crate::server::http::extract::{Json, Path};

/// Roll a badge's dice
///
/// The roll goes into the log, for the caller's roll audience. It changes nothing, and no action takes it.
#[utoipa::path(post, path = "/campaigns/{campaign}/rolls", tag = "Play", params(CampaignPath),
    responses((status = CREATED, description = "The throw", body = Throw)))]
pub async fn roll_badge(seat: Seat, Json(dice): Json<Dice>) -> Result<(StatusCode, Json<Throw>), Problem> {
    let formula = Formula::parse(&dice.formula)?;
    Ok((StatusCode::CREATED, Json(seat.play(|campaign, turn| campaign.roll_badge(turn, &formula)).await?)))
}

#[derive(Deserialize, IntoParams)]
pub struct InputPath {
    element: String,
    action: String,
    input: String,
}

/// Have the server roll for an action's input
///
/// The roll voids the caller's earlier one for this input, and can be spent once within 15 minutes.
#[utoipa::path(post, path = "/campaigns/{campaign}/elements/{element}/actions/{action}/inputs/{input}/roll",
    tag = "Play", params(CampaignPath, InputPath),
    responses((status = CREATED, description = "The roll", body = RollView)))]
pub async fn roll_input(seat: Seat, Path(path): Path<InputPath>) -> Result<(StatusCode, Json<RollView>), Problem> {
    let roll = seat.play(|campaign, turn| campaign.roll_input(turn, &path.element, &path.action, &path.input)).await?;
    Ok((StatusCode::CREATED, Json(roll)))
}

#[derive(Deserialize, IntoParams)]
pub struct ActionPath {
    element: String,
    action: String,
}

/// Run an action
///
/// For the element's owner and for GMs. An action with no inputs needs no body.
#[utoipa::path(post, path = "/campaigns/{campaign}/elements/{element}/actions/{action}", tag = "Play",
    params(CampaignPath, ActionPath), request_body = Option<Arguments>,
    responses((status = OK, description = "The element, once the action is on disk", body = ElementView)))]
pub async fn run_action(
    seat: Seat,
    Path(path): Path<ActionPath>,
    body: Option<Json<Arguments>>,
) -> Result<Json<ElementView>, Problem> {
    let given = body.map(|Json(given)| given).unwrap_or_default();
    Ok(Json(seat.act(&path.element, &path.action, &given).await?))
}

/// Undo the last action
///
/// For GMs. It adds a ledger entry that reverses the newest action that still stands. Spent rolls stay spent.
#[utoipa::path(post, path = "/campaigns/{campaign}/undo", tag = "Play", params(CampaignPath),
    responses((status = OK, description = "What was undone", body = Undone)))]
pub async fn undo_action(seat: Seat) -> Result<Json<Undone>, Problem> {
    Ok(Json(seat.undo().await?))
}
