//! Why a call was refused.

use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::server::store;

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
    #[error("{0}")]
    Unsigned(Diagnostic),
    #[error("{0}")]
    Busy(Diagnostic),
    #[error("{0}")]
    Panicked(Diagnostic),
    #[error("The store failed: {0}.")]
    Store(#[from] store::Error),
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
            NotFound(fault) | Conflict(fault) | Unsigned(fault) | Busy(fault) | Panicked(fault) => fault.into(),
            Store(store::Error::Full) => Diagnostic::new(Code::StoreFull, error.to_string())
                .hint("Delete jobs or projects, or free some disk on the server.")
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
    let fault = Diagnostic::new(Code::ProjectUnknown, format!("There is no project {}.", quoted(name)));
    Error::NotFound(fault.hint("GET /projects lists them."))
}
