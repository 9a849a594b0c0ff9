//! The status of each way in which the rules say no.

use axum::http::StatusCode;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::server::campaigns;
use crate::server::http::Problem;

impl From<campaigns::Error> for Problem {
    fn from(error: campaigns::Error) -> Self {
        match error {
            campaigns::Error::Refused(fault) => Self::new(status_of(&fault), fault),
            campaigns::Error::Project(error) => error.into(),
            campaigns::Error::Store(error) => error.into(),
        }
    }
}

fn status_of(refusal: &Diagnostic) -> StatusCode {
    match refusal.code {
        Code::Unauthorized => StatusCode::UNAUTHORIZED,
        Code::Forbidden => StatusCode::FORBIDDEN,
        Code::CampaignUnknown
        | Code::MemberUnknown
        | Code::ElementUnknown
        | Code::FrameUnknown
        | Code::ActionUnknown
        | Code::RollUnknown
        | Code::AreaUnknown
        | Code::PieceUnknown
        | Code::ImageUnknown => StatusCode::NOT_FOUND,
        Code::RollSpent
        | Code::RollVoided
        | Code::RollExpired
        | Code::RollLimit
        | Code::NotAccepted
        | Code::NotEnoughPieces
        | Code::NothingToUndo
        | Code::UpdateConflict
        | Code::RenderMissing => StatusCode::CONFLICT,
        _ => StatusCode::UNPROCESSABLE_ENTITY,
    }
}
