//! What an import is made from: dropped files, a link, a sample, or a sheet that the project has.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Deserialize;

use super::{drafts, redesign};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::base::project::{Project, extension, file_name, stem};
use crate::design::starter::{self, Design, TabChoices, is_sheet};
use crate::pipeline::{Build, Options};
use crate::play;
use crate::server::http::{App, Problem};
use crate::server::store::{Files, Lease};
use crate::server::studio::Result;
use crate::server::studio::decks::{self, DeckSheet, free_path};
use crate::server::studio::overview::{self, DeckFile};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wanted {
    /// The one that gets the decks. Without it, a project is made.
    project: Option<String>,
    /// A Google Sheet's link, or any sheet's URL.
    link: Option<String>,
    /// A sheet of the project.
    sheet: Option<String>,
    /// A deck of the project, which gets a new template.
    deck: Option<String>,
    /// A design, with its own few cards.
    design: Option<Design>,
    /// The small game that `deckpress new` writes.
    #[serde(default)]
    sample: bool,
}

#[derive(Clone)]
pub struct Material {
    pub project: Option<String>,
    /// Those that the import adds.
    pub files: Files,
    /// They hold the files that were added later.
    later_leases: Vec<Lease>,
    /// The paths and links of the sheets. A whole game has none.
    pub sources: Vec<String>,
    /// The deck that gets another design.
    pub replaced: Option<DeckFile>,
}

impl Material {
    /// With the choices that the step starts from.
    pub async fn gather(app: &App, wanted: Wanted, dropped: Files) -> Result<(Self, Vec<TabChoices>)> {
        // However often the plan is made again, a link is asked once.
        let lease = dropped.lease.clone();
        let files = Files { project: Project::default(), lease }.remembering_links();
        let sources = wanted.link.into_iter().chain(wanted.sheet.clone()).collect();
        let mut material = Self { project: wanted.project, files, later_leases: Vec::new(), sources, replaced: None };

        if material.project.is_none() && app.jobs.ask(&dropped, &Options::default(), is_game).await?? {
            material.files.project = dropped.project;
            material.sources.clear();
            return Ok((material, Vec::new()));
        }
        material.add(app, dropped).await?;
        if wanted.sample {
            material.add(app, stored(app, starter::sample(), "cards").await?).await?;
        }
        let mut choices = Vec::new();
        if let Some(design) = wanted.design {
            let name = if material.project.is_some() { design.name() } else { "cards" };
            material.add(app, stored(app, design.sample(), name).await?).await?;
            choices.extend(material.sources.last().map(|sheet| drafts::in_design(sheet, design)));
        }
        if let Some(sheet) = wanted.sheet {
            choices = material.untick_decks(app, sheet).await?;
        }
        if let Some(deck) = wanted.deck {
            choices = material.replace(app, deck).await?;
        }
        if material.sources.is_empty() {
            let fault = Diagnostic::new(Code::NoDeck, "There is neither a sheet nor a template among these files.");
            return Err(fault.hint("Add a CSV, TSV, XLSX or ODS file with a card in each row.").into());
        }
        Ok((material, choices))
    }

    pub fn is_game(&self) -> bool {
        self.sources.is_empty()
    }

    /// Nothing that the project has is replaced: a sheet gets a free name, and other namesakes give way.
    pub async fn add(&mut self, app: &App, more: Files) -> Result<()> {
        let present = match &self.project {
            Some(project) => app.jobs.project(project).await?.project,
            None => Project::default(),
        };
        let earlier: HashMap<String, String> =
            self.files.project.files().map(|(path, _)| (file_name(path).to_lowercase(), path.to_owned())).collect();
        // A cell names a picture with no folder or extension, so a second of that name would be ambiguous.
        let names: HashSet<String> = present.files().map(|(path, _)| stem(path).to_lowercase()).collect();
        for (path, content) in more.project.entries() {
            // A file that is dropped again takes its own place, in whichever folder.
            let path = earlier.get(&file_name(path).to_lowercase()).map_or(path, String::as_str);
            if is_sheet(path) {
                let free = free_path(&present, path);
                self.files.project.insert(free.clone(), content.clone());
                if !self.sources.contains(&free) {
                    self.sources.push(free);
                }
            } else if !names.contains(&stem(path).to_lowercase()) {
                self.files.project.insert(path.to_owned(), content.clone());
            }
        }
        more.lease.flush().await?;
        self.later_leases.push(more.lease);
        Ok(())
    }

    /// The tabs of a workbook that are decks already would be printed twice.
    async fn untick_decks(&self, app: &App, sheet: String) -> Result<Vec<TabChoices>> {
        let files = self.with_project(app).await?;
        let decks = overview::decks(app, &files).await?;
        let untick = move |build: Build<'_>| {
            let in_use = decks.iter().filter_map(|deck| DeckSheet::of(build, &deck.name).ok());
            let tabs: BTreeSet<String> =
                in_use.filter(|used| used.sheet.as_ref() == Some(&sheet)).filter_map(|used| used.tab).collect();
            let unticked =
                |tab| TabChoices { sheet: sheet.clone(), tab: Some(tab), taken: Some(false), ..TabChoices::default() };
            tabs.into_iter().map(unticked).collect()
        };
        Ok(app.jobs.ask(&files, &Options::default(), untick).await?)
    }

    async fn replace(&mut self, app: &App, deck: String) -> Result<Vec<TabChoices>> {
        let files = self.with_project(app).await?;
        let deck = decks::find(&overview::decks(app, &files).await?, &deck)?.clone();
        self.replaced = Some(deck.clone());
        let choices =
            app.jobs.ask(&files, &Options::default(), move |build| redesign::as_before(build, &deck)).await??;
        self.sources.push(choices.sheet.clone());
        Ok(vec![choices])
    }

    /// Its files, with those that its project has by now.
    pub async fn with_project(&self, app: &App) -> Result<Files> {
        Ok(match &self.project {
            Some(project) => app.jobs.project_with(project, &self.files).await?,
            None => self.files.clone(),
        })
    }

    /// Another tab may have added a file of the same name since.
    pub fn require_free_paths(&self, present: &Project) -> Result<(), Problem> {
        let mut own = self.files.project.files();
        let clash = own.find(|(path, own)| present.get(path).is_some_and(|other| other.hash != own.hash));
        let Some((path, _)) = clash else { return Ok(()) };
        let message = format!("The project has meanwhile been given another {}.", quoted(file_name(path)));
        Err(Diagnostic::new(Code::FileChanged, message).hint("Cancel, and drop your sheet again.").into())
    }
}

fn is_game(build: Build<'_>) -> Result<bool, Diagnostics> {
    Ok(!build.templates()?.decks.is_empty() || play::has_frameworks(build.project))
}

/// A sample's files in the store, with its sheet called `name`.
async fn stored(app: &App, sample: Project, name: &'static str) -> Result<Files> {
    let mut files = Files { project: Project::default(), lease: app.store.lease() };
    let stored = app.jobs.compute(move |_| {
        for (path, content) in sample.files() {
            let path = if is_sheet(path) { format!("{name}.{}", extension(path)) } else { path.to_owned() };
            files.project.insert(path, files.lease.put_input(content.read()?)?);
        }
        Ok::<_, std::io::Error>(files)
    });
    Ok(stored.await??)
}
