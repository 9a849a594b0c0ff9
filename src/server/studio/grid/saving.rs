//! Saving a change: once, and only on the file that it was made for.

use axum::extract::State;
use serde::Serialize;

use super::blame::Refusal;
use super::change::{Change, Made, Unmade, Written};
use super::commit;
use crate::base::content::Hash;
use crate::pipeline::Options;
use crate::server::http::App;
use crate::server::http::extract::{Json, Path};
use crate::server::store::Files;
use crate::server::studio::Result;

#[derive(Serialize)]
#[serde(tag = "outcome", rename_all = "lowercase")]
pub enum Answer {
    Saved {
        hash: Hash,
        /// What had to change with it: a total, or the header of a translation.
        also: Vec<Written>,
    },
    /// Nothing is saved. With no cells, the fault is with the change as a whole.
    Refused { refusals: Vec<Refusal> },
    /// Nothing is saved, as the file is no longer the one that the page has seen.
    Outdated,
}

pub async fn save_sheet(
    State(app): State<App>,
    Path(name): Path<String>,
    Json(change): Json<Change>,
) -> Result<Json<Answer>> {
    loop {
        let files = app.jobs.project(&name).await?;
        if files.project.get(&change.file).is_none_or(|stored| stored.hash != change.hash) {
            return Ok(Json(earlier_answer(&app, &name, &change).await?.unwrap_or(Answer::Outdated)));
        }
        let Made { hash, also, files: rewritten } = match make(&app, &files, &change).await? {
            Ok(made) => made,
            Err(Unmade::Refused(refusals)) => return Ok(Json(Answer::Refused { refusals })),
            Err(Unmade::Outdated) => return Ok(Json(Answer::Outdated)),
        };
        if commit(&app, &name, &files, rewritten).await? {
            return Ok(Json(Answer::Saved { hash, also }));
        }
    }
}

async fn make(app: &App, files: &Files, change: &Change) -> Result<Result<Made, Unmade>> {
    let change = change.clone();
    Ok(app.jobs.ask(files, &Options::default(), move |build| change.make(build)).await?)
}

/// The answer that was lost, if the change is in the history: made again on the files of that time, it gives the file
/// that came next.
async fn earlier_answer(app: &App, name: &str, change: &Change) -> Result<Option<Answer>> {
    if !change.is_repeated {
        return Ok(None);
    }
    let Some(succession) = app.store.succession(name, &change.file, change.hash).await? else { return Ok(None) };
    let files = app.jobs.project_at(name, &succession.before.to_string()).await?;
    let made = make(app, &files, change).await?.ok().filter(|made| made.hash == succession.next);
    Ok(made.map(|Made { hash, also, .. }| Answer::Saved { hash, also }))
}
