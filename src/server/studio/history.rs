//! What one version of a project changed: in words, and as cards before and after.

use std::collections::BTreeSet;

use axum::extract::State;
use serde::{Deserialize, Serialize};

use super::Result;
use super::cards::{CardPage, compare_outcomes};
use super::compare::words;
use crate::base::diagnostic::Diagnostics;
use crate::base::project::Project;
use crate::pipeline::{Build, Options, OutputKind, Past};
use crate::server::http::App;
use crate::server::http::extract::{Json, Path, Query};

const MOST_LINES: usize = 100;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Earlier {
    since: String,
}

#[derive(Serialize)]
pub struct FileWords {
    path: String,
    lines: Vec<String>,
    /// How many lines are left out.
    more: usize,
}

pub async fn describe_version(
    State(app): State<App>,
    Path((name, id)): Path<(String, String)>,
    Query(Earlier { since }): Query<Earlier>,
) -> Result<Json<Vec<FileWords>>> {
    let before = app.jobs.project_at(&name, &since).await?;
    let after = app.jobs.project_at(&name, &id).await?;
    let describe = move |build: Build<'_>| {
        // All of it is taken, so that its lease lasts as long as the work.
        let before = before;
        let of_file = |path: &str| {
            build.monitor.proceed()?;
            let mut lines = words::of_file(&before.project, build, path);
            let more = lines.len().saturating_sub(MOST_LINES);
            lines.truncate(MOST_LINES);
            Ok(FileWords { path: path.to_owned(), lines, more })
        };
        changed_paths(&before.project, build.project).into_iter().map(of_file).collect::<Result<Vec<_>, Diagnostics>>()
    };
    Ok(Json(app.jobs.ask(&after, &Options::default(), describe).await??))
}

fn changed_paths<'a>(before: &'a Project, after: &'a Project) -> BTreeSet<&'a str> {
    let hash = |project: &Project, path: &str| project.get(path).map(|file| file.hash);
    let paths = before.files().chain(after.files()).map(|(path, _)| path);
    paths.filter(|path| hash(before, path) != hash(after, path)).collect()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comparison {
    since: String,
    #[serde(default)]
    offset: usize,
    limit: usize,
}

/// Both versions are laid out, and nothing is painted or stored.
pub async fn list_changed_cards(
    State(app): State<App>,
    Path((name, id)): Path<(String, String)>,
    Query(Comparison { since, offset, limit }): Query<Comparison>,
) -> Result<Json<CardPage>> {
    let options = Options { outputs: vec![OutputKind::Png, OutputKind::Items], ..Options::default() };
    let rehearse = |uids| move |build: Build<'_>| build.rehearse(&Past { uids, printed: None });
    let before = app.jobs.project_at(&name, &since).await?;
    let after = app.jobs.project_at(&name, &id).await?;
    let then = app.jobs.ask(&before, &options, rehearse(Some(Default::default()))).await??;
    // With the earlier uids, a card is recognised although it has moved.
    let now = app.jobs.ask(&after, &options, rehearse(then.uids.clone())).await??;
    Ok(Json(app.jobs.compute(move |_| compare_outcomes(&now, &then, offset, limit)).await??))
}
