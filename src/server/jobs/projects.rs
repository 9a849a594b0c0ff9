//! Stored projects.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Error, Jobs, Result, unknown_project};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::fetch::saved::Freshness;
use crate::pipeline::Options;
use crate::play;
use crate::server::store::{Condition, Files, HookCall, JobFile, ProjectSummary, Snapshot};

const LONGEST_NAME: usize = 64;
const HOOK_CALLS_SHOWN: u32 = 20;

#[derive(Serialize, ToSchema)]
pub struct ProjectView {
    #[serde(flatten)]
    pub summary: ProjectSummary,
    pub files: Vec<ProjectFile>,
    /// The paths of art that was sent but not kept, such as `art/orc.psd`.
    pub left_out: Vec<String>,
    /// Of all its files, for the `If-Match` of a write.
    #[schema(value_type = String)]
    pub hash: Hash,
    pub snapshots: Vec<Snapshot>,
    /// The last calls of its webhook, newest first.
    pub hook_calls: Vec<HookCall>,
}

#[derive(Serialize, ToSchema)]
pub struct ProjectFile {
    #[serde(flatten)]
    pub file: JobFile,
    /// BLAKE3, in hex. In quotes, it is the file's `ETag`.
    #[schema(value_type = String)]
    pub hash: Hash,
}

impl ProjectFile {
    pub fn new(project: &str, path: &str, hash: Hash, bytes: u64) -> Self {
        Self { file: JobFile::new(&format!("/projects/{project}/files"), path.to_owned(), bytes), hash }
    }
}

/// Names of projects and snapshots stand unescaped in URLs and scripts.
pub fn check_name(kind: &str, name: &str) -> Result<(), Diagnostic> {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    if is_plain && name.len() <= LONGEST_NAME {
        return Ok(());
    }
    let hint = format!("Start with a letter or digit, and use up to {LONGEST_NAME} of a-z, A-Z, 0-9, -, _ and dots.");
    Err(Diagnostic::new(Code::NameInvalid, format!("{} cannot be the name of a {kind}.", quoted(name))).hint(hint))
}

impl Jobs {
    pub async fn project_summary(&self, name: &str) -> Result<ProjectSummary> {
        self.0.store.projects(Some(name)).await?.pop().ok_or_else(|| unknown_project(name))
    }

    /// A project's files as they are now, with its links as they were last read.
    pub async fn project(&self, name: &str) -> Result<Files> {
        let files = self.0.store.lease().project_files(name).await?;
        if files.project.files().next().is_none() {
            self.project_summary(name).await?;
        }
        self.linked(name, files, Freshness::LastRead).await
    }

    /// A project's files, with `changes` in place of those that they share a path with.
    pub async fn project_with(&self, name: &str, changes: &Files) -> Result<Files> {
        self.project_summary(name).await?;
        Ok(changes.lease.project_files(name).await?.with(changes))
    }

    pub async fn view_project(&self, name: &str) -> Result<ProjectView> {
        let files = self.project(name).await?.project;
        Ok(ProjectView {
            summary: self.project_summary(name).await?,
            files: files.files().map(|(path, file)| ProjectFile::new(name, path, file.hash, file.size)).collect(),
            left_out: files.left_out().map(str::to_owned).collect(),
            hash: files.hash(),
            snapshots: self.0.store.snapshots(name).await?,
            hook_calls: self.0.store.hook_calls(name, HOOK_CALLS_SHOWN).await?,
        })
    }

    /// Creates a project or replaces its files, if its templates and Frameworks are sound. True if it is new.
    pub async fn save_project(&self, name: &str, files: &Files, condition: &Condition) -> Result<bool> {
        check_name("project", name)?;
        if files.project.files().next().is_none() {
            let fault = Diagnostic::new(Code::NoDeck, "The upload holds no files.");
            return Err(fault.hint("Send the project's files. Hidden ones are left out.").into());
        }
        let poll_seconds = self.inspect(files).await?;
        Ok(self.0.store.save_project(name, files, poll_seconds, condition).await?)
    }

    /// Writes and removes several files, all or none. The result is checked as a whole.
    pub async fn patch_project(
        &self,
        name: &str,
        changes: &Files,
        remove: &[String],
        condition: &Condition,
    ) -> Result<()> {
        loop {
            self.project_summary(name).await?;
            let present = changes.lease.project_files(name).await?;
            let hash = present.project.hash();
            condition.require(name, Some(hash))?;
            let mut files = present.with(changes);
            for path in remove {
                files.project.remove(path);
            }
            let poll_seconds = self.inspect(&files).await?;
            let saved = self.0.store.save_project(name, &files, poll_seconds, &Condition::exactly(hash)).await;
            match saved.map_err(Error::from) {
                // Somebody else has changed it meanwhile, and that change must not be lost.
                Err(Error::Changed(_)) => {}
                saved => return saved.map(drop),
            }
        }
    }

    /// Checks what can be checked without reading a sheet, and gives the project's `PollSeconds`.
    pub async fn inspect(&self, files: &Files) -> Result<Option<u64>> {
        let options = Options::default();
        let inspected = self.ask(files, &options, |build| {
            let mut faults = play::check(build.project);
            let templates = faults.keep(build.templates());
            faults.into_result(templates.and_then(|templates| templates.poll_seconds))
        });
        Ok(inspected.await??)
    }
}
