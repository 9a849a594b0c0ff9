//! An import's plan, and the templates that accepting it adds.

use super::material::Material;
use super::redesign;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::base::project::{Project, stem};
use crate::design::assets::is_image;
use crate::design::starter::{self, Choices, Design, Plan, TabChoices};
use crate::pipeline::{Build, Options};
use crate::server::http::App;
use crate::server::store::Files;
use crate::server::studio::Result;

pub fn images(project: &Project) -> Vec<String> {
    project.files().map(|(path, _)| path.to_owned()).filter(|path| is_image(path)).collect()
}

pub fn in_design(sheet: &str, design: Design) -> TabChoices {
    TabChoices { sheet: sheet.to_owned(), design: Some(design), ..TabChoices::default() }
}

pub fn plan(build: Build<'_>, material: &Material, choices: &Choices) -> Result<Plan, Diagnostics> {
    let plan = starter::plan(&material.sources, choices, &build.loader(), &images(build.project), build.limits)?;
    match &material.replaced {
        Some(deck) => redesign::in_place_of(build, deck, plan, choices),
        None => Ok(plan),
    }
}

/// The run of only the deck that has the template at `path`.
pub fn only_deck(path: &str) -> Options {
    Options { decks: vec![stem(stem(path)).to_owned()], ..Options::default() }
}

/// `files`, with a template for each tab that is taken.
pub async fn with_templates(app: &App, material: &Material, mut files: Files, choices: Choices) -> Result<Files> {
    if material.is_game() {
        return Ok(files);
    }
    let material = material.clone();
    let options = Options::default();
    let planned = app.jobs.ask(&files, &options, move |build| plan(build, &material, &choices));
    let taken: Vec<_> = planned.await??.tabs.into_iter().filter(|tab| tab.taken).collect();
    if taken.is_empty() {
        return Err(Diagnostic::new(Code::NoDeck, "No tab is ticked, so there is no deck to make.").into());
    }
    let stored = app.jobs.compute(move |_| {
        for tab in taken {
            files.project.insert(tab.path, files.lease.put_input(tab.template.into())?);
        }
        Ok::<_, std::io::Error>(files)
    });
    Ok(stored.await??)
}
