//! The rules of play: dice, Frameworks, Frames and campaigns.

use crate::diagnostic::Diagnostics;
use crate::project::Project;

/// Every fault in a project's Frameworks and Frames.
pub fn check(_project: &Project) -> Diagnostics {
    Diagnostics::default()
}
