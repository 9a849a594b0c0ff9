//! Elements and their Frames.

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::seat::CampaignPath;
use crate::pipeline::frames::{self, Format};
use crate::play::campaign::{ElementView, NewElement};
use crate::play::frame::FrameView;
use crate::server::campaigns::Seat;
use crate::server::http::download::Binary;
use crate::server::http::extract::{Json, Path, Query};
use crate::server::http::{App, Problem};

/// Make an element
///
/// A player may make their own, and a GM anybody's.
#[utoipa::path(post, path = "/campaigns/{campaign}/elements", tag = "Play", params(CampaignPath),
    responses((status = CREATED, description = "The element", body = ElementView)))]
pub async fn add_element(seat: Seat, Json(new): Json<NewElement>) -> Result<(StatusCode, Json<ElementView>), Problem> {
    Ok((StatusCode::CREATED, Json(seat.play(|campaign, turn| campaign.add_element(turn, new)).await?)))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
pub struct ElementFilter {
    /// Only the elements of the member with this id.
    owner: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct ElementList {
    elements: Vec<ElementView>,
}

/// List elements
#[utoipa::path(get, path = "/campaigns/{campaign}/elements", tag = "Play", params(CampaignPath, ElementFilter),
    responses((status = OK, description = "Oldest first", body = ElementList)))]
pub async fn list_elements(seat: Seat, Query(filter): Query<ElementFilter>) -> Result<Json<ElementList>, Problem> {
    Ok(Json(ElementList { elements: seat.look(|campaign| campaign.view_elements(filter.owner.as_deref())).await? }))
}

#[derive(Deserialize, IntoParams)]
pub struct ElementPath {
    element: String,
}

/// Show an element
#[utoipa::path(get, path = "/campaigns/{campaign}/elements/{element}", tag = "Play", params(CampaignPath, ElementPath),
    responses((status = OK, description = "The element, with its derived values", body = ElementView)))]
pub async fn show_element(seat: Seat, Path(path): Path<ElementPath>) -> Result<Json<ElementView>, Problem> {
    Ok(Json(seat.look(|campaign| campaign.view_element(campaign.element(&path.element)?)).await?))
}

#[derive(Deserialize, IntoParams)]
pub struct FramePath {
    element: String,
    /// The stem of the Frame's file. With `.png` or `.pdf` after it, the Frame is drawn.
    name: String,
}

/// Show one of an element's Frames
#[utoipa::path(get, path = "/campaigns/{campaign}/elements/{element}/frames/{name}", tag = "Play",
    params(CampaignPath, FramePath),
    responses((status = OK, description = "The Frame, filled in",
        content((FrameView = "application/json"), (Binary = "image/png"), (Binary = "application/pdf")))))]
pub async fn show_frame(State(app): State<App>, seat: Seat, Path(path): Path<FramePath>) -> Result<Response, Problem> {
    let (name, drawn) = match path.name.rsplit_once('.') {
        Some((name, "png")) => (name, Some((Format::Png, "image/png"))),
        Some((name, "pdf")) => (name, Some((Format::Pdf, "application/pdf"))),
        _ => (&*path.name, None),
    };
    let frame = seat.look(|campaign| campaign.view_frame(&path.element, name)).await?;
    let Some((format, content_type)) = drawn else { return Ok(Json(frame).into_response()) };
    let limits = app.settings.limits;
    let caches = app.jobs.caches().clone();
    let bytes = app.jobs.compute(move |monitor| frames::draw(&frame, format, &limits, &caches, monitor)).await??;
    Ok(([(header::CONTENT_TYPE, content_type)], bytes).into_response())
}
