//! Looking at a job, waiting for it, stopping it and removing it.

use std::time::Duration;

use super::{Error, Jobs, Result, unknown_job};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::panics::lock;
use crate::server::store::{Job, Progress, Status};

impl Jobs {
    pub async fn job(&self, id: &str) -> Result<Job> {
        let job = self.job_summary(id).await?;
        Ok(Job { files: Some(self.0.store.job_files(&job).await?), ..job })
    }

    /// The job without its files.
    pub async fn job_summary(&self, id: &str) -> Result<Job> {
        let job = self.0.store.job(id).await?.ok_or_else(|| unknown_job(id))?;
        Ok(self.with_progress(job))
    }

    /// Newest first, from just below the position `before`.
    pub async fn list(
        &self,
        project: Option<&str>,
        status: Option<Status>,
        before: i64,
        most: u32,
    ) -> Result<Vec<Job>> {
        let jobs = self.0.store.jobs(project, status, before, most).await?;
        Ok(jobs.into_iter().map(|job| self.with_progress(job)).collect())
    }

    /// The job when it has ended, or as it is when `patience` runs out or the server stops.
    pub async fn wait(&self, id: &str, patience: Duration) -> Result<Job> {
        let mut ended = self.0.ended.subscribe();
        let job = self.job(id).await?;
        if job.status.is_final() || patience.is_zero() {
            return Ok(job);
        }
        let end = async {
            loop {
                match ended.recv().await {
                    Ok(other) if other != id => {}
                    Ok(_) => return,
                    // Its end may be among the announcements that were missed.
                    Err(_) if matches!(self.0.store.job_status(id).await, Ok(Some(status)) if !status.is_final()) => {}
                    Err(_) => return,
                }
            }
        };
        self.0.stopping.run_until_cancelled(tokio::time::timeout(patience, end)).await;
        self.job(id).await
    }

    /// Refuses a job whose outputs do not exist, and says why.
    pub async fn require_success(&self, id: &str) -> Result<()> {
        let reason = match self.0.store.job_status(id).await?.ok_or_else(|| unknown_job(id))? {
            Status::Succeeded => return Ok(()),
            Status::Queued | Status::Running => "has not ended yet",
            Status::Failed => "failed",
            Status::Cancelled => "was cancelled",
        };
        let fault = Diagnostic::new(Code::JobHasNoOutputs, format!("The job {reason}, so it has no outputs."));
        Err(Error::NotFound(fault.hint(format!("GET /jobs/{id}?wait=60 gives its status and diagnostics."))))
    }

    /// A job that has ended stays as it is.
    pub async fn cancel(&self, id: &str) -> Result<Job> {
        self.0.store.cancel_job(id).await?;
        self.interrupt(id);
        self.job(id).await
    }

    pub async fn delete(&self, id: &str) -> Result<()> {
        if self.0.store.delete_job(id).await? {
            self.interrupt(id);
            self.0.garbage.notify_one();
            return Ok(());
        }
        let project = self.job_summary(id).await?.project;
        let fault = match project.zip(self.0.store.snapshot_of(id).await?) {
            Some((project, name)) => {
                Diagnostic::new(Code::JobInUse, format!("This job is the snapshot {}, so it stays.", quoted(&name)))
                    .hint(format!("To let it go, first DELETE /projects/{project}/snapshots/{name}."))
            }
            None => Diagnostic::new(Code::JobInUse, "A campaign plays with this job's cards, so it stays."),
        };
        Err(Error::Conflict(fault))
    }

    /// Tells the worker, and all who wait, of a job that has ended in the store.
    pub(super) fn interrupt(&self, id: &str) {
        if let Some(monitor) = lock(&self.0.running).get(id) {
            monitor.cancel();
        }
        self.announce_end(id);
    }

    fn with_progress(&self, mut job: Job) -> Job {
        if job.status == Status::Running
            && let Some(monitor) = lock(&self.0.running).get(&job.id)
        {
            let (done, total) = monitor.progress();
            job.progress = Progress { done, total };
        }
        job
    }
}
