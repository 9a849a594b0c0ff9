//! What the pipeline can tell of a project's files as they are now, with no job.

use std::collections::BTreeSet;

use axum::extract::State;
use base64::Engine;
use serde::{Deserialize, Serialize};

use super::Result;
use super::thumbnails::Encoded;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::base::units::MM_PER_INCH;
use crate::pipeline::{Build, DeckOutline, Options};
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DeckChoice {
    deck: String,
}

pub async fn show_outline(
    State(app): State<App>,
    Path(name): Path<String>,
    Query(choice): Query<DeckChoice>,
) -> Result<Json<DeckOutline>> {
    ask(&app, &name, Options { decks: vec![choice.deck], ..Options::default() }, |build| build.outline()).await
}

#[derive(Serialize)]
pub struct Usage {
    /// Images and fonts that no card shows.
    unused: BTreeSet<String>,
    missing: Vec<Diagnostic>,
}

pub async fn show_usage(State(app): State<App>, Path(name): Path<String>) -> Result<Json<Usage>> {
    let usage = |build: Build<'_>| {
        let (unused, found) = build.unused_files()?;
        let is_missing =
            |fault: &Diagnostic| matches!(fault.code, Code::ImageMissing | Code::FontMissing | Code::FontInvalid);
        Ok(Usage { unused, missing: found.into_iter().filter(is_missing).collect() })
    };
    ask(&app, &name, Options::default(), usage).await
}

#[derive(Default, Serialize)]
pub struct SheetPicture {
    /// The front, and the back if it is printed on, as `data:` URLs.
    sides: Vec<String>,
    /// How many the whole deck takes.
    sheets: usize,
}

pub async fn show_first_sheet(State(app): State<App>, Path(name): Path<String>) -> Result<Json<SheetPicture>> {
    let picture = |build: Build<'_>| {
        let Some(first) = build.first_sheet()? else { return Ok(SheetPicture::default()) };
        let sides = first.sides.iter().map(|side| {
            let dpi = SHEET_PIXELS * MM_PER_INCH / side.size.width.max(side.size.height);
            let Encoded { kind, bytes } = Encoded::new(&build.painter().face(side, dpi)?);
            Ok(format!("data:{kind};base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes)))
        });
        Ok(SheetPicture { sides: sides.collect::<Result<_, Diagnostic>>()?, sheets: first.sheets })
    };
    ask(&app, &name, Options::default(), picture).await
}
