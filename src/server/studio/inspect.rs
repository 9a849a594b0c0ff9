//! What the pipeline can tell of a project's files as they are now, with no job.

use std::collections::BTreeMap;

use axum::extract::State;
use base64::Engine;
use serde::{Deserialize, Serialize};

use super::Result;
use super::thumbnails::Encoded;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::units::MM_PER_INCH;
use crate::paint::fonts::{families, is_font};
use crate::pipeline::{Build, DeckOutline, DeckSheet, Options, Usage};
use crate::server::http::App;
use crate::server::http::extract::{Json, Path, Query};

const SHEET_PIXELS: f64 = 1400.0;

async fn ask<T: Send + 'static>(
    app: &App,
    name: &str,
    options: Options,
    call: impl FnOnce(Build<'_>) -> Result<T, Diagnostics> + Send + 'static,
) -> Result<Json<T>> {
    Ok(Json(app.jobs.ask(&app.jobs.project(name).await?, &options, call).await??))
}

/// What is left out is all decks, and the first edition.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    deck: Option<String>,
    edition: Option<String>,
}

impl From<Choice> for Options {
    fn from(Choice { deck, edition }: Choice) -> Self {
        Self { decks: Vec::from_iter(deck), edition, ..Self::default() }
    }
}

pub async fn show_outline(
    State(app): State<App>,
    Path(name): Path<String>,
    Query(choice): Query<Choice>,
) -> Result<Json<DeckOutline>> {
    ask(&app, &name, choice.into(), |build| build.outline()).await
}

pub async fn list_editions(State(app): State<App>, Path(name): Path<String>) -> Result<Json<Vec<String>>> {
    ask(&app, &name, Options::default(), |build| Ok(build.templates()?.editions)).await
}

pub async fn list_sheets(State(app): State<App>, Path(name): Path<String>) -> Result<Json<Vec<DeckSheet>>> {
    ask(&app, &name, Options::default(), |build| build.deck_sheets()).await
}

pub async fn list_tabs(
    State(app): State<App>,
    Path(name): Path<String>,
    Query(choice): Query<Choice>,
) -> Result<Json<Vec<String>>> {
    ask(&app, &name, choice.into(), |build| build.tab_titles()).await
}

pub async fn show_usage(State(app): State<App>, Path(name): Path<String>) -> Result<Json<Usage>> {
    let mut rendered = None;
    if let Some(job) = app.jobs.project_summary(&name).await?.latest
        && let Some(version) = app.store.version_of_job(&job).await?
    {
        rendered = Some(app.jobs.project_at(&name, &version).await?);
    }
    let usage = move |build: Build<'_>| Ok(build.usage(rendered.as_ref().map(|files| &files.project))?);
    ask(&app, &name, Options::default(), usage).await
}

/// The families in each font file, by its path.
pub async fn list_fonts(
    State(app): State<App>,
    Path(name): Path<String>,
) -> Result<Json<BTreeMap<String, Vec<String>>>> {
    let list = |build: Build<'_>| {
        let fonts = build.project.files().filter(|(path, _)| is_font(path));
        fonts.map(|(path, _)| Ok((path.to_owned(), families(build.project.read(path)?)))).collect()
    };
    ask(&app, &name, Options::default(), list).await
}

#[derive(Default, Serialize)]
pub struct SheetPicture {
    /// The front, and the back if it is printed on, as `data:` URLs.
    sides: Vec<String>,
    /// How many the whole deck takes.
    sheets: usize,
}

pub async fn show_first_sheet(
    State(app): State<App>,
    Path(name): Path<String>,
    Query(choice): Query<Choice>,
) -> Result<Json<SheetPicture>> {
    let picture = |build: Build<'_>| {
        let Some(first) = build.first_sheet()? else { return Ok(SheetPicture::default()) };
        let sides = first.sides.iter().map(|side| {
            let dpi = SHEET_PIXELS * MM_PER_INCH / side.size.width.max(side.size.height);
            let Encoded { kind, bytes } = Encoded::new(&build.painter().face(side, dpi)?);
            Ok(format!("data:{kind};base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes)))
        });
        Ok(SheetPicture { sides: sides.collect::<Result<_, Diagnostic>>()?, sheets: first.sheets })
    };
    ask(&app, &name, choice.into(), picture).await
}
