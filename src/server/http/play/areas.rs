//! Areas and their pieces.

use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::refusal::refuse;
use super::seat::{CampaignPath, Seat};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::output::Side;
use crate::play::campaign::{AreaView, Campaign, Destination, Draw, Moved, NewArea, PieceView};
use crate::server::http::Problem;
use crate::server::http::download::{self, Binary};
use crate::server::http::extract::{Json, Path};

/// Make an area
///
/// A player may make only their own, with no `accepts` or `fill`.
#[utoipa::path(post, path = "/campaigns/{campaign}/areas", tag = "Play", params(CampaignPath),
    responses((status = CREATED, description = "The area", body = AreaView)))]
pub async fn add_area(seat: Seat, Json(new): Json<NewArea>) -> Result<(StatusCode, Json<AreaView>), Problem> {
    Ok((StatusCode::CREATED, Json(seat.play(|campaign, turn| campaign.add_area(turn, new)).await?)))
}

#[derive(Serialize, ToSchema)]
pub struct AreaList {
    areas: Vec<AreaView>,
}

/// List areas
#[utoipa::path(get, path = "/campaigns/{campaign}/areas", tag = "Play", params(CampaignPath),
    responses((status = OK, description = "Each with the pieces that the caller may see", body = AreaList)))]
pub async fn list_areas(seat: Seat) -> Result<Json<AreaList>, Problem> {
    Ok(Json(AreaList { areas: seat.look(|campaign| Ok(campaign.view_areas(&seat.member))).await? }))
}

#[derive(Deserialize, IntoParams)]
pub struct AreaPath {
    area: String,
}

/// Show an area
#[utoipa::path(get, path = "/campaigns/{campaign}/areas/{area}", tag = "Play", params(CampaignPath, AreaPath),
    responses((status = OK, description = "With the pieces that the caller may see", body = AreaView)))]
pub async fn show_area(seat: Seat, Path(path): Path<AreaPath>) -> Result<Json<AreaView>, Problem> {
    seat.look(|campaign| Ok(campaign.view_area(campaign.area(&path.area)?, &seat.member))).await.map(Json)
}

/// Shuffle an area
#[utoipa::path(post, path = "/campaigns/{campaign}/areas/{area}/shuffle", tag = "Play", params(CampaignPath, AreaPath),
    responses((status = OK, description = "The area. Its face-down pieces have new ids.", body = AreaView)))]
pub async fn shuffle_area(seat: Seat, Path(path): Path<AreaPath>) -> Result<Json<AreaView>, Problem> {
    seat.play(|campaign, turn| campaign.shuffle(turn, &path.area)).await.map(Json)
}

/// Draw from the top of an area
#[utoipa::path(post, path = "/campaigns/{campaign}/areas/{area}/draw", tag = "Play", params(CampaignPath, AreaPath),
    responses((status = OK, description = "What was drawn", body = Moved)))]
pub async fn draw_pieces(
    seat: Seat,
    Path(path): Path<AreaPath>,
    Json(draw): Json<Draw>,
) -> Result<Json<Moved>, Problem> {
    seat.play(|campaign, turn| campaign.draw(turn, &path.area, &draw)).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
pub struct PiecePath {
    piece: String,
}

/// Move a piece to the top of an area
#[utoipa::path(post, path = "/campaigns/{campaign}/pieces/{piece}/move", tag = "Play", params(CampaignPath, PiecePath),
    responses((status = OK, description = "What was moved", body = Moved)))]
pub async fn move_piece(
    seat: Seat,
    Path(path): Path<PiecePath>,
    Json(to): Json<Destination>,
) -> Result<Json<Moved>, Problem> {
    seat.play(|campaign, turn| campaign.move_piece(turn, &path.piece, &to)).await.map(Json)
}

/// Turn a piece over
#[utoipa::path(post, path = "/campaigns/{campaign}/pieces/{piece}/flip", tag = "Play", params(CampaignPath, PiecePath),
    responses((status = OK, description = "The piece", body = PieceView)))]
pub async fn flip_piece(seat: Seat, Path(path): Path<PiecePath>) -> Result<Json<Option<PieceView>>, Problem> {
    seat.play(|campaign, turn| campaign.flip(turn, &path.piece)).await.map(Json)
}

/// Get a piece's face, if the caller may see it
#[utoipa::path(get, path = "/campaigns/{campaign}/pieces/{piece}/front.png", tag = "Play",
    params(CampaignPath, PiecePath), responses((status = OK, description = "The image", content_type = "image/png", body = Binary)))]
pub async fn get_piece_front(seat: Seat, Path(path): Path<PiecePath>, headers: HeaderMap) -> Result<Response, Problem> {
    image(&seat, &headers, |campaign| campaign.piece_image(&path.piece, Side::Front, &seat.member)).await
}

/// Get a piece's back
#[utoipa::path(get, path = "/campaigns/{campaign}/pieces/{piece}/back.png", tag = "Play",
    params(CampaignPath, PiecePath), responses((status = OK, description = "The image", content_type = "image/png", body = Binary)))]
pub async fn get_piece_back(seat: Seat, Path(path): Path<PiecePath>, headers: HeaderMap) -> Result<Response, Problem> {
    image(&seat, &headers, |campaign| campaign.piece_image(&path.piece, Side::Back, &seat.member)).await
}

/// Get the back that all of an area's pieces have
#[utoipa::path(get, path = "/campaigns/{campaign}/areas/{area}/back.png", tag = "Play",
    params(CampaignPath, AreaPath), responses((status = OK, description = "The image", content_type = "image/png", body = Binary)))]
pub async fn get_area_back(seat: Seat, Path(path): Path<AreaPath>, headers: HeaderMap) -> Result<Response, Problem> {
    image(&seat, &headers, |campaign| Ok(campaign.common_back(campaign.area(&path.area)?))).await
}

async fn image(
    seat: &Seat,
    headers: &HeaderMap,
    find: impl FnOnce(&Campaign) -> Result<Option<&str>, Diagnostic>,
) -> Result<Response, Problem> {
    let none = || refuse(Diagnostic::new(Code::ImageUnknown, "There is no such image for you to see."));
    let found = seat.look(|campaign| Ok(campaign.game.edition.job.clone().zip(find(campaign)?.map(str::to_owned))));
    let (job, path) = found.await?.ok_or_else(none)?;
    // The output's own name would tell the item.
    Ok(download::respond(seat.app.store.output(&job, &path).await?.ok_or_else(none)?, "piece.png", headers))
}
