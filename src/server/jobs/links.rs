//! Who asks a stored project's links. Renders, checks, polls and Refresh do. All else works from what they last read.

use super::{Jobs, Result};
use crate::fetch::saved::Freshness;
use crate::server::store::{Cause, Claim, Files, Scope};

impl Jobs {
    /// For a call that is answered at once. `files` may be unsaved, or those of an earlier version.
    pub async fn linked(&self, name: &str, files: Files, freshness: Freshness) -> Result<Files> {
        Ok(files.with_links(name, freshness, Scope::Part).await?)
    }

    pub(super) async fn linked_for_job(&self, name: &str, files: Files, claim: &Claim) -> Result<Files> {
        let freshness = match claim.cause {
            // An open studio starts one after every save. It shows what the editor has shown, and costs no quota.
            Cause::Request if claim.is_passing => Freshness::LastRead,
            Cause::Request | Cause::Hook | Cause::Poll => Freshness::Current,
            Cause::Refresh => Freshness::Revalidated,
        };
        let scope = if claim.request.is_full() { Scope::Whole } else { Scope::Part };
        Ok(files.with_links(name, freshness, scope).await?)
    }

    /// Gives the job that asks every link again. Presses that come close together share one.
    pub async fn refresh(&self, name: &str) -> Result<String> {
        self.sources_changed(name, Cause::Refresh, None).await
    }
}
