//! What a stored project adds to a run of its files. A render and a check both take it from here.

use super::{Jobs, Result};
use crate::base::diagnostic::Diagnostic;
use crate::base::project::Project;
use crate::pipeline::Past;
use crate::server::store::Publisher;

const UIDS_FILE: &str = "ids.json";

impl Jobs {
    /// The uids that a project's renders have given, and where it publishes. An upload has neither.
    pub(super) async fn past(&self, project: Option<&str>) -> Result<(Past, Option<Publisher>)> {
        let Some(project) = project else { return Ok((Past::default(), None)) };
        let kept = self.0.store.project_past(project).await?;
        let publisher = Publisher { base_url: format!("{}/published/", self.0.public_url), salt: kept.salt };
        Ok((Past { uids: Some(kept.uids), printed: None }, Some(publisher)))
    }
}

/// A folder that was pushed brings its own uids, which hold until the project's first render. It blocks.
pub(super) fn with_pushed_uids(mut past: Past, files: &Project) -> Result<Past, Diagnostic> {
    if past.uids.as_ref().is_some_and(|kept| kept.is_empty()) && files.get(UIDS_FILE).is_some() {
        past.uids = Some(files.read(UIDS_FILE)?);
    }
    Ok(past)
}
