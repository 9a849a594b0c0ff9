//! The calls that are answered at once, with no job.

use super::compute::Run;
use super::past::with_pushed_uids;
use super::{Error, Jobs, Result};
use crate::base::diagnostic::{Code, Diagnostics};
use crate::pipeline::{Options, Pick, Preview};
use crate::server::store::Files;

impl Jobs {
    pub async fn preview(&self, files: &Files, options: &Options, pick: Pick) -> Result<Preview> {
        let preview = self.ask(files, options, move |build| build.preview(&pick)).await?;
        preview.map_err(|faults| {
            match faults.iter().find(|fault| matches!(fault.code, Code::ItemUnknown | Code::BackMissing)) {
                Some(absent) => Error::NotFound(absent.clone()),
                None => faults.into(),
            }
        })
    }

    /// Every diagnostic that a render would give, and those of the Frameworks. `project` is the one that has the files.
    pub async fn check(&self, project: Option<&str>, files: &Files, options: &Options) -> Result<Diagnostics> {
        let (past, publisher) = self.past(project).await?;
        let publish_url = publisher.map(|publisher| publisher.base_url);
        let may_fall_back = self.may_fall_back(project).await?;
        let run = Run { monitor: self.job_monitor(), may_fall_back, ..self.at_once(files, options) };
        self.build(run, move |build| match with_pushed_uids(past, build.project) {
            Ok(past) => build.check(&past, publish_url.as_deref()),
            Err(fault) => fault.into(),
        })
        .await
    }
}
