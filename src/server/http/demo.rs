//! `serve --demo`: the built-in game as the stored project `demo`.

use std::time::Duration;

use bytes::Bytes;
use include_dir::{Dir, include_dir};

use super::App;
use crate::base::diagnostic::Diagnostics;
use crate::base::project::clean_path;
use crate::server::jobs::{self, Submission};
use crate::server::store::{Condition, Files, Request, Status};

const NAME: &str = "demo";
static GAME: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/examples/demo");

pub(super) async fn show(app: &App, server_url: &str) -> jobs::Result<()> {
    // A project of that name may hold somebody's edits.
    if app.store.projects(Some(NAME)).await?.is_empty() {
        let mut files = Files { project: Default::default(), lease: app.store.lease() };
        let files = app.jobs.compute(move |_| add(&GAME, &mut files).map(|()| files)).await??;
        app.jobs.save_project(NAME, &files, &Condition::default()).await?;
    }
    let files = app.jobs.project(NAME).await?;
    let submission =
        Submission { files, project: Some(NAME.into()), request: Request::default(), idempotency_key: None };
    let job = app.jobs.submit(submission).await?;
    let job = app.jobs.wait(&job, Duration::from_secs(app.settings.limits.job_seconds)).await?;
    if job.status != Status::Succeeded {
        return Err(Diagnostics::from(job.diagnostics).into());
    }
    println!("The demo's {} items are ready:", job.stats.items);
    let files = job.files.unwrap_or_default();
    let first_card = files.iter().find(|file| file.path.ends_with(".png") && !file.path.contains("/backs/"));
    let named = |path: &str| files.iter().find(|file| file.path == path);
    for (label, file) in [("Print", named("print.pdf")), ("A card", first_card), ("Game data", named("items.json"))] {
        if let Some(file) = file {
            println!("  {label:<10} {server_url}{}", file.url);
        }
    }
    println!("  {:<10} {server_url}/jobs/{}/archive.zip", "All files", job.id);
    println!("  {:<10} {server_url}/docs", "The API");
    println!("  {:<10} {server_url}/studio/{NAME}", "The studio");
    Ok(())
}

fn add(folder: &Dir<'static>, files: &mut Files) -> jobs::Result<()> {
    // What a render of the example leaves in its folder is no part of the game.
    for file in folder.files().filter(|file| !file.path().starts_with("out") && !file.path().starts_with("ids.json")) {
        let path = clean_path(&file.path().to_string_lossy())?;
        files.project.insert(path, files.lease.put_input(Bytes::copy_from_slice(file.contents()))?);
    }
    folder.dirs().try_for_each(|inner| add(inner, files))
}
