//! Why the store left a project as it was.

use crate::base::diagnostic::{Code, Diagnostic, quoted};

/// Each holds the name, id or path that it is about.
#[derive(Clone, Debug)]
pub enum Refusal {
    ProjectUnknown(String),
    ProjectExists(String),
    VersionUnknown(String),
    NotInVersion(String),
    TrashUnknown(String),
    /// It does not meet the writer's [`Condition`](super::Condition).
    Changed(String),
}

impl Refusal {
    pub fn diagnostic(&self) -> Diagnostic {
        let (code, message, hint) = match self {
            Self::ProjectUnknown(name) => (
                Code::ProjectUnknown,
                format!("There is no project {}.", quoted(name)),
                "It may have been renamed, or be in the trash.",
            ),
            Self::ProjectExists(name) => {
                (Code::ProjectExists, format!("There is a project {} already.", quoted(name)), "Give another name.")
            }
            Self::VersionUnknown(id) => (
                Code::VersionUnknown,
                format!("The project has no version {}.", quoted(id)),
                "Old versions with no label are thinned out. GET /projects/NAME/versions lists the others.",
            ),
            Self::NotInVersion(path) => (
                Code::FileMissing,
                format!("That version has no file {} to restore.", quoted(path)),
                "Choose a version that has it. For the rows of a linked sheet, download the version.",
            ),
            Self::TrashUnknown(id) => (
                Code::TrashUnknown,
                format!("The trash holds no project {}.", quoted(id)),
                "It may have expired or been restored.",
            ),
            Self::Changed(name) => (
                Code::FileChanged,
                format!("{} has changed since you read it.", quoted(name)),
                "Read it again, and go on from that.",
            ),
        };
        Diagnostic::new(code, message).hint(hint)
    }
}
