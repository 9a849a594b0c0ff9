//! `deckpress new`.

mod corrections;
mod material;
mod told;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::corrections::Corrections;
use self::material::Material;
use super::local::{file_content, unwritable};
use super::workspace::Network;
use super::{Failed, Report, say};
use crate::base::cache::Caches;
use crate::base::content::Content;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::base::project::{self, Project};
use crate::data::sheet::Loader;
use crate::design::starter::{self, Choices, Plan};
use crate::fetch::NoCache;
use crate::server::settings::Settings;

#[derive(clap::Args)]
pub struct New {
    /// The project's folder. It may exist, but no file in it is replaced
    dir: PathBuf,
    /// A CSV, TSV, XLSX or ODS file, or the link of a Google Sheet. Without one, the design's own sample is used
    #[arg(long, value_name = "SHEET")]
    from: Option<String>,
    #[command(flatten)]
    corrections: Corrections,
    /// Prints the plan, and writes nothing
    #[arg(long)]
    dry_run: bool,
}

impl New {
    pub fn run(mut self, settings: Settings) -> Result<(), Failed> {
        let mut material = match &self.from {
            Some(from) => Material::of_sheet(from, &self.dir)?,
            None => Material::of_design(self.corrections.settle_design()),
        };
        let plan = self.plan(&mut material, &settings)?;
        told::plan(&plan);
        let taken: Vec<_> = plan.tabs.iter().filter(|tab| tab.taken).collect();
        Report::default().print(&taken.iter().flat_map(|tab| &tab.problems).map(with_our_hint).collect::<Vec<_>>());
        if taken.is_empty() {
            let fault = Diagnostic::new(Code::SheetEmpty, "The sheet has no rows to make cards from.");
            return Err(fault.hint("Give another --header-row or --role.").in_file(&material.source).into());
        }
        if self.dry_run {
            return Ok(());
        }

        let Material { source, mut files, .. } = material;
        for tab in &taken {
            files.insert(tab.path.clone(), Content::in_memory(tab.template.clone()));
        }
        if !self.dir.join(".gitignore").exists() {
            files.insert(".gitignore".into(), Content::in_memory("/out\n"));
        }
        let sheet = self.dir.join(&source);
        let copies_sheet = self.from.is_some() && files.get(&source).is_some() && !sheet.exists();
        self.write(&files)?;
        for tab in &taken {
            say(format_args!("Made {}", self.dir.join(&tab.path).display()));
        }
        if copies_sheet {
            say(format_args!("Copied the sheet. From now on, edit {}", sheet.display()));
        }
        say(format_args!("Next: deckpress render {} --watch", shell_word(&self.dir)));
        Ok(())
    }

    /// The plan with all corrections. The pictures that it shows are taken into the material.
    fn plan(&self, material: &mut Material, settings: &Settings) -> Result<Plan, Diagnostics> {
        let network = Network::new(settings)?;
        let remote = network.session(Arc::new(NoCache), Arc::default());
        let caches = Caches::new(settings.cache.bytes);
        let plan = |material: &Material, choices: &Choices| {
            let loader = Loader::new(&material.files, &remote, &settings.limits, &caches);
            starter::plan(
                std::slice::from_ref(&material.source),
                choices,
                &loader,
                &material.images(),
                &settings.limits,
            )
        };
        // The options name tabs and columns as a plan has them, and the columns depend on the header.
        let first = plan(material, &self.corrections.of_encoding(&material.source))?;
        let mut choices = self.corrections.of_tabs(&first)?;
        if self.corrections.has_roles() {
            let headed = plan(material, &choices)?;
            self.corrections.add_roles(&mut choices, &headed)?;
        }

        // A design depends on what the pictures are like, which is known only once they are read.
        let mut last = plan(material, &choices)?;
        if material.seek(&last) {
            last = plan(material, &choices)?;
        }
        if material.take_pictures(&last)? {
            last = plan(material, &choices)?;
        }
        corrections::check_taken(&choices, &last)?;
        Ok(last)
    }

    /// Writes nothing if any file is in the way. One that is there already, as the sheet may be, is left alone.
    fn write(&self, files: &Project) -> Result<(), Diagnostic> {
        let mut missing = Vec::new();
        for (path, content) in files.files() {
            let target = self.dir.join(path);
            if target.symlink_metadata().is_err() {
                missing.push((path, content, target));
            } else if !file_content(&target).is_ok_and(|present| present.hash == content.hash) {
                return Err(Diagnostic::new(Code::OutputExists, format!("{} exists already.", target.display()))
                    .hint("Choose another folder, or move that file away."));
            }
        }
        for (path, content, target) in missing {
            let bytes = project::read(content, path)?;
            let written = target.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&target, bytes));
            written.map_err(|error| unwritable(&target, error))?;
        }
        Ok(())
    }
}

/// The template has the headers as they were guessed, so naming another `Encoding` in it would not be enough.
fn with_our_hint(problem: &Diagnostic) -> Diagnostic {
    if problem.code != Code::EncodingGuessed {
        return problem.clone();
    }
    problem.clone().hint(
        "If that is wrong, run `new` again for another folder, with --encoding windows-1250, macintosh or the like, or \
         after saving the sheet as CSV UTF-8.",
    )
}

/// A path as it is typed in a shell.
fn shell_word(path: &Path) -> String {
    let text = path.display().to_string();
    if text.contains(' ') { format!("\"{text}\"") } else { text }
}
