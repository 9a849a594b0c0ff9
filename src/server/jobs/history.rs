//! A stored project as it was.

use super::{Jobs, Result};
use crate::base::content::Content;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::fetch::saved::Freshness;
use crate::server::store::{Condition, Files, Version, VersionId};

const LONGEST_LABEL: usize = 200;

/// All that a folder needs to give a project's cards.
pub struct Export {
    pub files: Files,
    /// Its `ids.json`, once it has been rendered.
    pub uids: Option<Content>,
}

impl Jobs {
    /// Newest first, from just below `before`. Also says whether there are more.
    pub async fn versions(&self, name: &str, before: VersionId, most: u32) -> Result<(Vec<Version>, bool)> {
        self.project_summary(name).await?;
        Ok(self.0.store.versions(name, before, most).await?)
    }

    /// A version's files. Its linked sheets are among them, so a run reads the rows of that time.
    pub async fn project_at(&self, name: &str, version: &str) -> Result<Files> {
        self.project_summary(name).await?;
        let files = self.0.store.lease().version_files(name, version.parse()?, true).await?;
        self.linked(name, files, Freshness::LastRead).await
    }

    /// The id of the version before this one. The first has none.
    pub async fn version_before(&self, name: &str, version: &str) -> Result<Option<String>> {
        self.project_summary(name).await?;
        Ok(self.0.store.version_before(name, version.parse()?).await?.map(|id| id.to_string()))
    }

    /// Whether a copy of a linked sheet will do when its link fails. Not for a project that has a latest render: the
    /// copy's older rows would take that one's place.
    pub(super) async fn may_fall_back(&self, project: Option<&str>) -> Result<bool> {
        let Some(project) = project else { return Ok(true) };
        Ok(self.0.store.latest_job(project).await?.is_none())
    }

    /// A blank label is none.
    pub async fn label_version(
        &self,
        name: &str,
        version: &str,
        label: &str,
        condition: &Condition,
    ) -> Result<Version> {
        let label = label.trim();
        if label.chars().count() > LONGEST_LABEL || label.contains(char::is_control) {
            let message = format!("A label is one line of at most {LONGEST_LABEL} characters.");
            return Err(Diagnostic::new(Code::NameInvalid, message).into());
        }
        let label = (!label.is_empty()).then(|| label.to_owned());
        self.project_summary(name).await?;
        Ok(self.0.store.label_version(name, version.parse()?, label, condition).await?)
    }

    /// Brings back a version's files, or only the one at `path`, as a new version.
    pub async fn restore(&self, name: &str, version: &str, path: Option<&str>, condition: &Condition) -> Result<()> {
        self.project_summary(name).await?;
        Ok(self.0.store.restore_version(name, version.parse()?, path, condition).await?)
    }

    /// A version with the rows of its time, or else the project as it is, which goes on following its links.
    pub async fn export(&self, name: &str, version: Option<&str>) -> Result<Export> {
        let newest = self.0.store.newest_version(name).await?;
        let version: Option<VersionId> = version.map(str::parse).transpose()?;
        let lease = self.0.store.lease();
        let files = lease.version_files(name, version.unwrap_or(newest), version.is_some()).await?;
        let uids = lease.version_uids(name, version.unwrap_or(VersionId::ABOVE_ALL)).await?;
        Ok(Export { files, uids })
    }
}
