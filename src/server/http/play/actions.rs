//! Rolls, actions and undo.

use axum::http::StatusCode;
use serde::Deserialize;
use utoipa::IntoParams;

use super::dice::Dice;
use super::refusal::refuse;
use super::seat::{CampaignPath, Seat};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::play::campaign::{Arguments, Change, ElementView, RollView, Slot, Undone};
use crate::play::dice::{Formula, Throw};
use crate::server::http::Problem;
use crate::server::http::extract::{Json, Path};
use crate::server::store;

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
    match seat.hold().await?.play(|campaign, turn| campaign.act(turn, &path.element, &path.action, &given)).await? {
        Ok(element) => Ok(Json(element)),
        Err(fault) if fault.code == Code::RollUnknown => {
            Err(refuse(closed_roll(&seat, &path, &given).await?.unwrap_or(fault)))
        }
        Err(fault) => Err(refuse(fault)),
    }
}

/// Only the store remembers the rolls that were spent or voided.
async fn closed_roll(seat: &Seat, path: &ActionPath, given: &Arguments) -> store::Result<Option<Diagnostic>> {
    for (input, id) in &given.rolls {
        let (member, element, action) = (seat.member.view.id.clone(), path.element.clone(), path.action.clone());
        if let Some(Change::Roll(roll)) = seat.app.store.campaign_record(&seat.table.id, &id.to_string()).await?
            && let Some(refusal) = roll.refusal(&Slot { member, element, action, input: input.clone() })
        {
            return Ok(Some(refusal));
        }
    }
    Ok(None)
}

/// Undo the last action
///
/// For GMs. It adds a ledger entry that reverses the newest action that still stands. Spent rolls stay spent.
#[utoipa::path(post, path = "/campaigns/{campaign}/undo", tag = "Play", params(CampaignPath),
    responses((status = OK, description = "What was undone", body = Undone)))]
pub async fn undo_action(seat: Seat) -> Result<Json<Undone>, Problem> {
    // The hold keeps other actions out while the entry reaches the store and is read back.
    let hold = seat.hold().await?;
    let id = hold.state.campaign.undoable(&seat.member).map_err(refuse)?;
    seat.table.settle(hold.state.writes).await?;
    let last = seat.app.store.entry_up_to(&seat.table.id, id).await?.ok_or(sqlx::Error::RowNotFound)?;
    hold.play(|campaign, turn| campaign.undo(turn, last)).await?.map(Json).map_err(refuse)
}
