//! The status of each way in which the rules say no.

use axum::http::StatusCode;

use crate::diagnostic::{Diagnostic, quoted};
use crate::http::Problem;

pub fn refuse(fault: Diagnostic) -> Problem {
    let status = match &*fault.code {
        "UNAUTHORIZED" => StatusCode::UNAUTHORIZED,
        "FORBIDDEN" => StatusCode::FORBIDDEN,
        "CAMPAIGN_UNKNOWN" | "MEMBER_UNKNOWN" | "ELEMENT_UNKNOWN" | "FRAME_UNKNOWN" | "ACTION_UNKNOWN"
        | "ROLL_UNKNOWN" | "AREA_UNKNOWN" | "PIECE_UNKNOWN" | "IMAGE_UNKNOWN" => StatusCode::NOT_FOUND,
        "ROLL_SPENT" | "ROLL_VOIDED" | "ROLL_EXPIRED" | "ROLL_LIMIT" | "NOT_ACCEPTED" | "NOT_ENOUGH_PIECES"
        | "NOTHING_TO_UNDO" | "UPDATE_CONFLICT" | "RENDER_MISSING" => StatusCode::CONFLICT,
        _ => StatusCode::UNPROCESSABLE_ENTITY,
    };
    Problem::new(status, fault)
}

pub fn campaign_unknown(id: &str) -> Diagnostic {
    Diagnostic::error("CAMPAIGN_UNKNOWN", format!("There is no campaign {}.", quoted(id)))
        .hint("Ask its GM for the id.")
}
