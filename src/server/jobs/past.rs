//! What a stored project adds to a run of its files. A render and a check both take it from here.

use bytes::Bytes;

use super::{Jobs, Result};
use crate::base::diagnostic::Diagnostic;
use crate::base::project::Project;
use crate::data::items::{UIDS_FILE, merge_uids};
use crate::pipeline::Past;
use crate::server::store::Publisher;

impl Jobs {
    /// The uids that a project's renders have given, and where it publishes. An upload has neither.
    pub(super) async fn past(&self, project: Option<&str>) -> Result<(Past, Option<Publisher>)> {
        let Some(project) = project else { return Ok((Past::default(), None)) };
        let kept = self.0.store.project_past(project).await?;
        let publisher = Publisher { base_url: format!("{}/published/", self.0.public_url), salt: kept.salt };
        Ok((Past { uids: Some(kept.uids), printed: None }, Some(publisher)))
    }

    /// The `ids.json` that a project's next render starts from. Empty if it has no uids yet.
    pub async fn uids(&self, name: &str) -> Result<Bytes> {
        let files = self.project(name).await?;
        let project = files.project.clone();
        let (past, _) = self.past(Some(name)).await?;
        let past = self.compute(move |_| with_pushed_uids(past, &project)).await??;
        Ok(past.uids.unwrap_or_default())
    }
}

/// A folder that was pushed brings the uids of the items that it saw first. It blocks.
pub(super) fn with_pushed_uids(mut past: Past, files: &Project) -> Result<Past, Diagnostic> {
    if let Some(kept) = &mut past.uids
        && files.get(UIDS_FILE).is_some()
    {
        *kept = merge_uids(kept, &files.read(UIDS_FILE)?)?;
    }
    Ok(past)
}
