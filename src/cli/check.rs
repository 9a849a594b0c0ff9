//! `deckpress check`.

use std::path::PathBuf;
use std::sync::Arc;

use super::workspace::{OptionFlags, Workspace};
use super::{Failed, say};
use crate::base::diagnostic::{Diagnostics, counted};
use crate::fetch::NoCache;
use crate::server::settings::Settings;

#[derive(clap::Args)]
pub struct Check {
    /// A project's folder, or one template
    #[arg(default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    options: OptionFlags,
    /// Print the diagnostics as JSON, as the /check route gives them
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self, settings: Settings) -> Result<(), Failed> {
        let workspace = Workspace::open(&self.path, None, self.options.into(), settings)?;
        let mut found = Diagnostics::default();
        let project = found.keep(workspace.read());
        if let Some(project) = &project
            && let Some(past) = found.keep(workspace.folder.past(None))
        {
            found.extend(workspace.build(project, Arc::new(NoCache), |build| build.check(&past, None)));
        }
        if self.json {
            say(format_args!("{:#}", serde_json::json!({ "ok": !found.has_errors(), "diagnostics": found })));
        } else {
            workspace.report(&project.unwrap_or_default()).print_all(&found);
            let errors = found.iter().filter(|diagnostic| diagnostic.is_error()).count() as u64;
            say(format_args!("{}, {}", counted(errors, "error"), counted(found.len() as u64 - errors, "warning")));
        }
        if found.has_errors() { Err(Failed) } else { Ok(()) }
    }
}
