//! The calls that are answered at once, with no job.

use super::compute::Run;
use super::{Error, Jobs, Result};
use crate::build::{Options, Pick, Preview};
use crate::diagnostic::Diagnostics;
use crate::play;
use crate::store::Files;

impl Jobs {
    pub async fn preview(&self, files: &Files, options: &Options, pick: Pick) -> Result<Preview> {
        let preview = self.ask(files, options, move |build| build.preview(&pick)).await?;
        preview.map_err(|faults| {
            match faults.iter().find(|fault| matches!(&*fault.code, "ITEM_UNKNOWN" | "BACK_MISSING")) {
                Some(absent) => Error::NotFound(absent.clone()),
                None => faults.into(),
            }
        })
    }

    /// Every diagnostic that a render would give, and those of the project's Frameworks.
    pub async fn check(&self, files: &Files, options: &Options) -> Result<Diagnostics> {
        let run = Run { monitor: self.job_monitor(), ..self.at_once(files, options) };
        self.build(run, |build| {
            let mut diagnostics = build.check();
            diagnostics.extend(play::check(build.project));
            diagnostics
        })
        .await
    }
}
