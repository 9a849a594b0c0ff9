//! Areas and their pieces.

use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::seat::CampaignPath;
use crate::base::output::Side;
use crate::play::campaign::{AreaView, Destination, Draw, Moved, NewArea, PieceView};
use crate::server::campaigns::Seat;
use crate::server::http::Problem;
use crate::server::http::download::{self, Binary};
use crate::server::http::extract::{Json, Path};
use crate::server::store::Download;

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
    Ok(Json(seat.look(|campaign| Ok(campaign.view_area(campaign.area(&path.area)?, &seat.member))).await?))
}

/// Shuffle an area
#[utoipa::path(post, path = "/campaigns/{campaign}/areas/{area}/shuffle", tag = "Play", params(CampaignPath, AreaPath),
    responses((status = OK, description = "The area. Its face-down pieces have new ids.", body = AreaView)))]
pub async fn shuffle_area(seat: Seat, Path(path): Path<AreaPath>) -> Result<Json<AreaView>, Problem> {
    Ok(Json(seat.play(|campaign, turn| campaign.shuffle(turn, &path.area)).await?))
}

/// Draw from the top of an area
#[utoipa::path(post, path = "/campaigns/{campaign}/areas/{area}/draw", tag = "Play", params(CampaignPath, AreaPath),
    responses((status = OK, description = "What was drawn", body = Moved)))]
pub async fn draw_pieces(
    seat: Seat,
    Path(path): Path<AreaPath>,
    Json(draw): Json<Draw>,
) -> Result<Json<Moved>, Problem> {
    Ok(Json(seat.play(|campaign, turn| campaign.draw(turn, &path.area, &draw)).await?))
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
    Ok(Json(seat.play(|campaign, turn| campaign.move_piece(turn, &path.piece, &to)).await?))
}

/// Turn a piece over
#[utoipa::path(post, path = "/campaigns/{campaign}/pieces/{piece}/flip", tag = "Play", params(CampaignPath, PiecePath),
    responses((status = OK, description = "The piece", body = PieceView)))]
pub async fn flip_piece(seat: Seat, Path(path): Path<PiecePath>) -> Result<Json<Option<PieceView>>, Problem> {
    Ok(Json(seat.play(|campaign, turn| campaign.flip(turn, &path.piece)).await?))
}

/// Get a piece's face, if the caller may see it
#[utoipa::path(get, path = "/campaigns/{campaign}/pieces/{piece}/front.png", tag = "Play",
    params(CampaignPath, PiecePath), responses((status = OK, description = "The image", content_type = "image/png", body = Binary)))]
pub async fn get_piece_front(seat: Seat, Path(path): Path<PiecePath>, headers: HeaderMap) -> Result<Response, Problem> {
    let image = seat.image(|campaign| campaign.piece_image(&path.piece, Side::Front, &seat.member)).await?;
    Ok(respond(image, &headers))
}

/// Get a piece's back
#[utoipa::path(get, path = "/campaigns/{campaign}/pieces/{piece}/back.png", tag = "Play",
    params(CampaignPath, PiecePath), responses((status = OK, description = "The image", content_type = "image/png", body = Binary)))]
pub async fn get_piece_back(seat: Seat, Path(path): Path<PiecePath>, headers: HeaderMap) -> Result<Response, Problem> {
    let image = seat.image(|campaign| campaign.piece_image(&path.piece, Side::Back, &seat.member)).await?;
    Ok(respond(image, &headers))
}

/// Get the back that all of an area's pieces have
#[utoipa::path(get, path = "/campaigns/{campaign}/areas/{area}/back.png", tag = "Play",
    params(CampaignPath, AreaPath), responses((status = OK, description = "The image", content_type = "image/png", body = Binary)))]
pub async fn get_area_back(seat: Seat, Path(path): Path<AreaPath>, headers: HeaderMap) -> Result<Response, Problem> {
    let image = seat.image(|campaign| Ok(campaign.common_back(campaign.area(&path.area)?))).await?;
    Ok(respond(image, &headers))
}

fn respond(image: Download, headers: &HeaderMap) -> Response {
    // The output's own name would tell the item.
    download::respond(image, "piece.png", headers)
}
