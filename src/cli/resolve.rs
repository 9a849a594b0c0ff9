//! `deckpress resolve`.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use bytes::Bytes;

use super::workspace::Workspace;
use super::{Failed, say};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::output::{OutputFile, Sink};
use crate::data::items::{Catalog, Match};
use crate::fetch::NoCache;
use crate::pipeline::{Options, OutputKind};
use crate::server::settings::Settings;

#[derive(clap::Args)]
pub struct Resolve {
    /// A uid, an id, an address, a name, or a part of one
    query: String,
    /// A project's folder, or one template
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Print the matches as JSON, as the /resolve route gives them
    #[arg(long)]
    json: bool,
}

impl Resolve {
    pub fn run(self, settings: Settings) -> Result<(), Failed> {
        let options = Options { outputs: vec![OutputKind::Items], ..Options::default() };
        let workspace = Workspace::open(&self.path, None, options, settings)?;
        let project = workspace.read()?;
        let past = workspace.folder.past(None)?;
        let outcome = workspace.build(&project, Arc::new(NoCache), |build| build.render(&past, &DiscardingSink));
        let outcome = outcome.map_err(|faults| workspace.report(&project).failure(&faults))?;

        let mut matches = Catalog::from_bytes(outcome.catalog)?.resolve(&self.query);
        // A uid that ids.json lacks was made up for this run, and the next render would give another.
        let kept = String::from_utf8_lossy(past.uids.as_deref().unwrap_or_default());
        for found in &mut matches {
            found.uid.take_if(|uid| !kept.contains(uid.as_str()));
        }
        if self.json {
            say(format_args!("{:#}", serde_json::json!({ "matches": matches })));
        } else {
            matches.iter().for_each(|found| say(describe(found)));
        }
        if matches.is_empty() {
            return Err(Diagnostic::new(Code::ItemUnknown, format!("Nothing matches {}.", quoted(&self.query))).into());
        }
        Ok(())
    }
}

fn describe(found: &Match) -> String {
    let Match { kind, uid, id, address, deck, group, file, tab, row, name, text } = found;
    let labelled = |label: &str, value: Option<&String>| value.map(|value| format!("{label} {value}"));
    let row = row.map(|row| row.to_string());
    let names = [labelled("uid", uid.as_ref()), labelled("id", id.as_ref()), labelled("address", Some(address))];
    let home = [labelled("deck", Some(deck)), labelled("group", group.as_ref()), file.clone()];
    let place = home.into_iter().chain([labelled("tab", tab.as_ref()), labelled("row", row.as_ref())]);
    let lines = [
        format!("{name} ({})", format!("{kind:?}").to_lowercase()),
        names.into_iter().flatten().collect::<Vec<_>>().join(", "),
        place.flatten().collect::<Vec<_>>().join(", "),
        text.clone(),
    ];
    let lines = lines.iter().filter(|line| !line.is_empty()).map(|line| line.replace(char::is_control, " "));
    lines.collect::<Vec<_>>().join("\n  ")
}

/// For a render that is run only for what it knows.
struct DiscardingSink;

impl Sink for DiscardingSink {
    fn reuse(&self, _: &str, _: &Hash) -> io::Result<bool> {
        Ok(false)
    }

    fn create(&self, _: &str, _: Option<Hash>) -> io::Result<Box<dyn OutputFile + '_>> {
        Ok(Box::new(Self))
    }
}

impl OutputFile for DiscardingSink {
    fn write(&mut self, _: Bytes) -> io::Result<()> {
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}
