//! Taking a render: checking it, queueing it and promising it.

use bytes::Bytes;

use super::projects::check_name;
use super::{Error, Jobs, Result, logged, unknown_job, unknown_project};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::limits::exceeded;
use crate::base::panics::lock;
use crate::fetch::saved::Freshness;
use crate::pipeline::name_and_age;
use crate::server::store::{self, Admission, Files, NewJob, Request, Status};

pub struct Submission {
    pub files: Files,
    /// The stored project that the files are of.
    pub project: Option<String>,
    pub request: Request,
    pub idempotency_key: Option<String>,
}

impl Jobs {
    /// Gives the id of a job that will survive a crash.
    pub async fn submit(&self, submission: Submission) -> Result<String> {
        // A repeat gets its first job, whatever has become of the project or the disk since.
        match &submission.idempotency_key {
            Some(key) if self.0.store.knows_key(key).await? => {}
            _ => self.check_submission(&submission).await?,
        }
        // As a task of its own, so that a caller who hangs up cannot leave a job half made.
        let queued = self.0.tasks.spawn(self.clone().queue(submission));
        queued.await.map_err(std::io::Error::from)?
    }

    async fn check_submission(&self, submission: &Submission) -> Result<()> {
        self.0.store.ensure_room(0)?;
        self.check_request(submission.project.as_deref(), &submission.request).await?;
        let Submission { files, project, request, idempotency_key } = submission;
        let is_passing = request.is_passing(project.as_deref(), idempotency_key.as_deref());
        let freshness = if is_passing { Freshness::LastRead } else { Freshness::Current };
        let files = match project {
            Some(project) => &self.linked(project, files.clone(), freshness).await?,
            None => files,
        };
        let templates = self.ask(files, &request.options, |build| build.templates()).await??;
        if templates.decks.is_empty() {
            let fault = Diagnostic::new(Code::NoDeck, "The project has no deck to render.");
            return Err(fault
                .hint("Add a template named NAME.deck.json, or send one as the part \"template\".")
                .into());
        }
        Ok(())
    }

    /// The render starts while the upload is still being written, which is most of the time that a quick job takes.
    async fn queue(self, Submission { files, project, request, idempotency_key }: Submission) -> Result<String> {
        let id = store::new_id();
        let store = &self.0.store;
        let project = project.as_deref();
        let idempotency_key = idempotency_key.as_deref();
        let job = NewJob { id: &id, project, files: &files, request: &request, idempotency_key };
        lock(&self.0.arriving).insert(id.clone(), files.clone());
        let queued = async {
            let job = match store.enqueue(&job, self.0.settings.limits.queued_jobs).await? {
                Admission::New => id.clone(),
                Admission::Repeat(first) => first,
                refusal => return Err(self.refused(refusal, project.unwrap_or_default())),
            };
            self.0.work.notify_one();
            files.lease.flush().await?;
            store.accept(&job).await?;
            self.0.callback_due.notify_one();
            Ok(job)
        };
        let queued = queued.await;
        if let Err(Error::Store(_)) = queued {
            self.interrupt(&id);
            if logged("removing a job that was not stored", store.delete_job(&id).await).is_none() {
                return queued;
            }
        }
        lock(&self.0.arriving).remove(&id);
        queued
    }

    pub(super) fn refused(&self, admission: Admission, project: &str) -> Error {
        match admission {
            Admission::QueueFull => Error::Busy(
                exceeded("queued_jobs", self.0.settings.limits.queued_jobs, "jobs waiting")
                    .hint("Try again later, or raise limits.queued_jobs in the settings."),
            ),
            Admission::ProjectUnknown => unknown_project(project),
            _ => Diagnostic::new(Code::IdempotencyKeyReused, "This Idempotency-Key was used for a different request.")
                .hint("Use a new key for each render, and the same one only to repeat it.")
                .into(),
        }
    }

    async fn check_request(&self, project: Option<&str>, request: &Request) -> Result<()> {
        if let Some(name) = &request.snapshot {
            check_name("snapshot", name)?;
            if project.is_none() {
                let fault =
                    Diagnostic::new(Code::OptionInvalid, "Only a render of a stored project can be a snapshot.");
                return Err(fault
                    .hint("Store it with PUT /projects/NAME, or give this job's id to changed_since.")
                    .into());
            }
        }
        if let Some(base) = &request.changed_since {
            let is_coming = match project {
                Some(project) => {
                    let job = self.0.store.job(base).await?;
                    job.is_some_and(|job| !job.status.is_final() && job.project.as_deref() == Some(project))
                        || self.0.store.snapshot_is_coming(project, name_and_age(base).0).await?
                }
                None => false,
            };
            if !is_coming {
                self.earlier_render(project, base).await?;
            }
        }
        if let Some(url) = &request.callback {
            self.0.fetcher.check_url(url)?;
            self.callback_key(project).await?;
        }
        Ok(())
    }

    /// The id of the successful job that a snapshot's name or a job's id stands for.
    pub(super) async fn earlier_render(&self, project: Option<&str>, name: &str) -> Result<String> {
        let snapshots = match project {
            Some(project) => self.0.store.snapshots(project).await?,
            None => Vec::new(),
        };
        if let Some(snapshot) = snapshots.iter().find(|snapshot| snapshot.name == name) {
            return Ok(snapshot.job.clone());
        }
        if self.0.store.job_status(name).await? == Some(Status::Succeeded) {
            return Ok(name.to_owned());
        }
        let message = format!("{} is neither a snapshot nor a job that has succeeded.", quoted(name));
        let fault = Diagnostic::new(Code::SnapshotUnknown, message).hint("Render with snapshot=NAME first.");
        Err(fault.suggest(name, snapshots.iter().map(|snapshot| &snapshot.name)).into())
    }

    /// What the owner of the render that `changed_since` names has.
    pub(super) async fn printed_pieces(&self, project: Option<&str>, name: &str) -> Result<Bytes> {
        if let Some(project) = project
            && let Some(pieces) = self.0.store.snapshot_pieces(project, name).await?
        {
            return Ok(pieces);
        }
        let job = self.earlier_render(project, name).await?;
        self.0.store.pieces(&job).await?.ok_or_else(|| unknown_job(&job))
    }
}
