//! A new project from whatever a designer drops on the page.

use axum::extract::{FromRequest, Request, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};

use super::Result;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::design::assets::is_image;
use crate::design::starter::{self, Choices, TabPlan};
use crate::pipeline::{Build, Options};
use crate::play;
use crate::server::http::extract::{Json, Path, Query};
use crate::server::http::{App, Upload};
use crate::server::jobs::check_name;
use crate::server::store::Files;

pub const SHEET_EXTENSIONS: [&str; 4] = ["csv", "tsv", "xlsx", "ods"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Material {
    /// A Google Sheet's link, or any sheet's URL.
    link: Option<String>,
    /// The small game that `deckpress new` writes.
    #[serde(default)]
    sample: bool,
}

#[derive(Serialize)]
pub struct Started {
    /// With a number after it, if the name was taken. No project is ever replaced.
    name: String,
}

pub async fn start_project(
    State(app): State<App>,
    Path(wanted): Path<String>,
    Query(material): Query<Material>,
    request: Request,
) -> Result<(StatusCode, Json<Started>)> {
    check_name("project", &wanted)?;
    let mut files = if material.sample || material.link.is_some() {
        Files { project: Default::default(), lease: app.store.lease() }
    } else {
        Upload::from_request(request, &app).await?.0
    };
    if material.sample {
        let sample = starter::sample();
        let read = sample.files().map(|(path, _)| Ok((path.to_owned(), sample.read(path)?)));
        files = with(&app, files, read.collect::<Result<_, Diagnostic>>()?).await?;
    }
    let drafts = app.jobs.ask(&files, &Options::default(), |build| first_templates(build, material.link)).await??;
    let files =
        with(&app, files, drafts.into_iter().map(|draft| (draft.path, draft.template.into())).collect()).await?;

    let poll_seconds = app.jobs.inspect(&files).await?;
    let mut name = wanted.clone();
    let mut number = 1;
    while !app.store.create_project(&name, &files, poll_seconds).await? {
        number += 1;
        name = format!("{wanted:.56}-{number}");
    }
    Ok((StatusCode::CREATED, Json(Started { name })))
}

async fn with(app: &App, mut files: Files, more: Vec<(String, bytes::Bytes)>) -> Result<Files> {
    let added = app.jobs.compute(move |_| {
        for (path, bytes) in more {
            files.project.insert(path, files.lease.put_input(bytes)?);
        }
        Ok::<_, std::io::Error>(files)
    });
    Ok(added.await??)
}

/// A template for each sheet, unless the files are a game already.
fn first_templates(build: Build<'_>, link: Option<String>) -> Result<Vec<TabPlan>, Diagnostics> {
    let paths = || build.project.files().map(|(path, _)| path.to_owned());
    if !build.templates()?.decks.is_empty() || play::has_frameworks(build.project) {
        return Ok(Vec::new());
    }
    let images: Vec<String> = paths().filter(|path| is_image(path)).collect();
    let sheets: Vec<String> = paths().filter(|path| starter::is_sheet(path)).chain(link).collect();
    if sheets.is_empty() {
        let fault = Diagnostic::new(Code::NoDeck, "There is neither a sheet nor a template among these files.");
        return Err(fault.hint("Add a CSV, TSV, XLSX or ODS file with a card in each row.").into());
    }
    let plan = starter::plan(&sheets, &Choices::default(), &build.loader(), &images, build.limits)?;
    Ok(plan.tabs.into_iter().filter(|tab| tab.taken).collect())
}
