//! The status of each way in which the rules say no.

use axum::http::StatusCode;

use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::server::http::Problem;

pub fn refuse(fault: Diagnostic) -> Problem {
    let status = match fault.code {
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
    };
    Problem::new(status, fault)
}

pub fn campaign_unknown(id: &str) -> Diagnostic {
    Diagnostic::new(Code::CampaignUnknown, format!("There is no campaign {}.", quoted(id)))
        .hint("Ask its GM for the id.")
}
