//! Why a call on a campaign failed.

use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::server::{jobs, store};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The rules of play say no, and nothing has changed.
    #[error("{0}")]
    Refused(Diagnostic),
    /// The campaign's project, rules or render could not be had.
    #[error(transparent)]
    Project(#[from] jobs::Error),
    #[error(transparent)]
    Store(#[from] store::Error),
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Store(error.into())
    }
}

pub(super) fn unknown_campaign(id: &str) -> Error {
    let fault = Diagnostic::new(Code::CampaignUnknown, format!("There is no campaign {}.", quoted(id)));
    Error::Refused(fault.hint("Ask its GM for the id."))
}
