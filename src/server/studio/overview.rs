//! What every view needs to know of a project. Its art is left out, since there may be thousands of files.

use axum::extract::State;
use serde::Serialize;

use super::Result;
use crate::base::project::{extension, stem};
use crate::design::assets::is_image;
use crate::design::template::DECK_SUFFIX;
use crate::pipeline::Options;
use crate::server::http::App;
use crate::server::http::extract::{Json, Path};
use crate::server::jobs::ProjectView;
use crate::server::store::Files;

#[derive(Serialize)]
pub struct Overview {
    #[serde(flatten)]
    project: ProjectView,
    decks: Vec<DeckFile>,
}

#[derive(Clone, Serialize)]
pub struct DeckFile {
    pub name: String,
    pub file: String,
}

pub async fn show_overview(State(app): State<App>, Path(name): Path<String>) -> Result<Json<Overview>> {
    let mut project = app.jobs.view_project(&name).await?;
    let decks = decks(&app, &app.jobs.project(&name).await?).await?;
    project.files.retain(|one| !is_image(&one.file.path) || decks.iter().any(|deck| deck.file == one.file.path));
    Ok(Json(Overview { project, decks }))
}

/// Decks are told by their files' names, so that one whose template is broken can still be opened.
pub async fn decks(app: &App, files: &Files) -> Result<Vec<DeckFile>> {
    let paths = || files.project.files().map(|(path, _)| path);
    let deck = |name: &str, file: &str| DeckFile { name: name.to_owned(), file: file.to_owned() };
    let templates = paths().filter(|path| path.to_ascii_lowercase().ends_with(DECK_SUFFIX));
    let mut decks: Vec<_> = templates.map(|path| deck(stem(stem(path)), path)).collect();

    let at_top = |kind: &'static str| paths().filter(move |path| !path.contains('/') && extension(path) == kind);
    let sheets: Vec<String> = at_top("csv").map(|path| stem(path).to_lowercase()).collect();
    let is_deck = |name: &str| sheets.contains(&name.to_lowercase()) && decks.iter().all(|deck| deck.name != name);
    let drawings: Vec<_> =
        at_top("svg").filter(|path| is_deck(stem(path))).map(|path| deck(stem(path), path)).collect();
    if !drawings.is_empty() {
        // A drawing that a template names belongs to that template.
        let known = app.jobs.ask(files, &Options::default(), |build| build.templates().ok()).await?;
        let is_own = |drawing: &DeckFile| known.as_ref().is_none_or(|known| known.decks.contains(&drawing.name));
        decks.extend(drawings.into_iter().filter(is_own));
    }
    Ok(decks)
}
