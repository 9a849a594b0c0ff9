//! Finding the caller's seat. Every route under `/campaigns/{campaign}` starts with one.

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::server::campaigns::Seat;
use crate::server::http::extract::{Path, bearer};
use crate::server::http::{App, Problem};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct CampaignPath {
    /// The campaign's id. The route takes a member's token, not the API key.
    campaign: String,
}

impl FromRequestParts<App> for Seat {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let Path(CampaignPath { campaign }) = Path::from_request_parts(parts, app).await?;
        let token = bearer(&parts.headers).ok_or_else(not_a_member)?;
        app.campaigns.seat(&campaign, token).await?.ok_or_else(not_a_member)
    }
}

fn not_a_member() -> Problem {
    let fault = Diagnostic::new(Code::Unauthorized, "This needs the token of a member of this campaign.");
    Problem::new(StatusCode::UNAUTHORIZED, fault.hint("Send it as \"Authorization: Bearer TOKEN\"."))
}
