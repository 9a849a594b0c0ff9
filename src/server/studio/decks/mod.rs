//! A project's decks: listing, duplicating, renaming and removing them. They are added by an import.

mod files;

use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};

use self::files::DeckFiles;
pub use self::files::free_path;
use super::Result;
use super::overview::{self, DeckFile};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Severity, quoted};
use crate::design::starter::is_sheet;
use crate::pipeline::{Build, Options};
use crate::server::http::extract::{Json, Path};
use crate::server::http::{App, Problem};
use crate::server::store::{Condition, Files};

/// Where a deck's rows come from.
#[derive(Clone, Default, Serialize)]
pub struct DeckSheet {
    /// A path or a link. None if it has no sheet, or one that cannot be read.
    pub sheet: Option<String>,
    pub tab: Option<String>,
    pub is_linked: bool,
}

impl DeckSheet {
    pub fn of(build: Build<'_>, deck: &str) -> Result<Self, Diagnostics> {
        let options = Options { decks: vec![deck.to_owned()], ..Options::default() };
        let open = Build { options: &options, ..build }.sheet(None, None)?;
        let name = open.table.sheet().name();
        let is_linked = open.source.is_some();
        let sheet = open.source.clone().unwrap_or_else(|| name.file.clone());
        Ok(Self { sheet: (!open.is_inline).then_some(sheet), tab: name.tab.clone(), is_linked })
    }
}

#[derive(Serialize)]
struct DeckEntry {
    #[serde(flatten)]
    deck: DeckFile,
    #[serde(flatten)]
    sheet: DeckSheet,
}

#[derive(Serialize)]
pub struct DeckList {
    decks: Vec<DeckEntry>,
    /// Every sheet in the project, as any can give another deck.
    sheets: Vec<String>,
}

pub async fn list_decks(State(app): State<App>, Path(project): Path<String>) -> Result<Json<DeckList>> {
    let files = app.jobs.project(&project).await?;
    let decks = overview::decks(&app, &files).await?;
    let list = move |build: Build<'_>| {
        let entry = |deck: DeckFile| DeckEntry { sheet: DeckSheet::of(build, &deck.name).unwrap_or_default(), deck };
        let sheets = build.project.files().map(|(path, _)| path.to_owned()).filter(|path| is_sheet(path));
        DeckList { decks: decks.into_iter().map(entry).collect(), sheets: sheets.collect() }
    };
    Ok(Json(app.jobs.ask(&files, &Options::default(), list).await?))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Renaming {
    name: String,
}

pub async fn rename_deck(
    State(app): State<App>,
    Path((project, deck)): Path<(String, String)>,
    Json(Renaming { name }): Json<Renaming>,
) -> Result<StatusCode> {
    change(&app, &project, &deck, move |files| files.rename(&name)).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Copying {
    name: String,
    own_sheet: bool,
}

pub async fn copy_deck(
    State(app): State<App>,
    Path((project, deck)): Path<(String, String)>,
    Json(Copying { name, own_sheet }): Json<Copying>,
) -> Result<StatusCode> {
    change(&app, &project, &deck, move |files| {
        let template = files.copy(&name)?;
        if own_sheet { files.give_own_sheet(&template, &name) } else { Ok(()) }
    })
    .await
}

pub async fn remove_deck(State(app): State<App>, Path((project, deck)): Path<(String, String)>) -> Result<StatusCode> {
    change(&app, &project, &deck, |files| {
        files.remove();
        Ok(())
    })
    .await
}

pub fn find<'a>(decks: &'a [DeckFile], name: &str) -> Result<&'a DeckFile> {
    decks.iter().find(|deck| deck.name == name).ok_or_else(|| {
        let fault = Diagnostic::new(Code::DeckUnknown, format!("The project has no deck {}.", quoted(name)));
        Problem::not_found(fault.hint("It may have been renamed or removed in another tab."))
    })
}

/// Makes one version of a change to a deck's files, unless a project that renders would no longer do so.
async fn change(
    app: &App,
    project: &str,
    deck: &str,
    edit: impl FnOnce(&mut DeckFiles<'_>) -> Result<(), Diagnostics> + Send + 'static,
) -> Result<StatusCode> {
    let before = app.jobs.project(project).await?;
    let decks = overview::decks(app, &before).await?;
    let deck = find(&decks, deck)?.clone();
    let lease = before.lease.clone();
    let options = Options::default();
    let edited = app.jobs.ask(&before, &options, move |build| {
        let mut files = DeckFiles::new(build, &deck, &decks, &lease);
        edit(&mut files).map(|()| files.into_project())
    });
    let after = Files { project: edited.await??, lease: before.lease.clone() };

    let errors = errors_of(app, project, &after).await?;
    if errors.has_errors() && !errors_of(app, project, &before).await?.has_errors() {
        let refusal = errors.into_iter().map(|mut error| {
            error.message = format!("Nothing was changed, as the cards could then not be made. {}", error.message);
            error
        });
        return Err(refusal.collect::<Diagnostics>().into());
    }
    app.jobs.save_project(project, &after, &Condition::exactly(before.project.hash())).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// A project may be left with no deck.
async fn errors_of(app: &App, project: &str, files: &Files) -> Result<Diagnostics> {
    let found = app.jobs.check(Some(project), files, &Options::default()).await?;
    Ok(found.into_iter().filter(|fault| fault.severity == Severity::Error && fault.code != Code::NoDeck).collect())
}
