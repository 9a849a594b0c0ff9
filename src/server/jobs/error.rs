//! Why a call was refused.

use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::server::store::{self, Refusal};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Sorted by what the caller can do about it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(Diagnostics),
    #[error("{0}")]
    NotFound(Diagnostic),
    #[error("{0}")]
    Conflict(Diagnostic),
    /// It is not as the writer's condition says.
    #[error("{0}")]
    Changed(Diagnostic),
    #[error("{0}")]
    Unsigned(Diagnostic),
    #[error("{0}")]
    Busy(Diagnostic),
    #[error("{0}")]
    Panicked(Diagnostic),
    #[error("The store failed: {0}.")]
    Store(store::Error),
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Self {
        match error {
            store::Error::Refused(refusal) => refusal.into(),
            error => Self::Store(error),
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        use Refusal::*;
        let fault = refusal.diagnostic();
        match refusal {
            ProjectUnknown(_) | VersionUnknown(_) | NotInVersion(_) | TrashUnknown(_) => Self::NotFound(fault),
            ProjectExists(_) => Self::Conflict(fault),
            Changed(_) => Self::Changed(fault),
        }
    }
}

impl From<Diagnostics> for Error {
    fn from(faults: Diagnostics) -> Self {
        Self::Invalid(faults)
    }
}

impl From<Diagnostic> for Error {
    fn from(fault: Diagnostic) -> Self {
        Self::Invalid(fault.into())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Store(error.into())
    }
}

impl From<Error> for Diagnostics {
    fn from(error: Error) -> Self {
        use Error::*;
        match error {
            Invalid(faults) => faults,
            NotFound(fault) | Conflict(fault) | Changed(fault) | Unsigned(fault) | Busy(fault) | Panicked(fault) => {
                fault.into()
            }
            Store(store::Error::Full) => Diagnostic::new(Code::StoreFull, error.to_string())
                .hint("Delete jobs, empty the trash, or free some disk on the server.")
                .into(),
            Store(_) => Diagnostic::new(Code::StoreFailed, error.to_string()).into(),
        }
    }
}

pub fn unknown_job(id: &str) -> Error {
    let fault = Diagnostic::new(Code::JobUnknown, format!("There is no job {}.", quoted(id)));
    Error::NotFound(fault.hint("It may have expired or been deleted."))
}

pub fn unknown_project(name: &str) -> Error {
    Refusal::ProjectUnknown(name.into()).into()
}
