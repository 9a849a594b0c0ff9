//! The page's changes to several files at once: a drop, a setting, and linking a sheet. Each is one version, or none.
//!
//! The API's `PATCH` refuses every change while a template has an error. These take a change that mends an error, or
//! has nothing to do with it.

pub mod links;
pub mod settings;

use axum::extract::State;
use axum::http::StatusCode;
use bytes::Bytes;

use super::Result;
use crate::base::content::Content;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::project::Project;
use crate::fetch::saved::Freshness;
use crate::pipeline::{Build, Options, Outcome, OutputKind, Past};
use crate::server::http::extract::{Json, Path};
use crate::server::http::{App, Upload};
use crate::server::jobs;
use crate::server::store::{Condition, Files};

/// New contents, by path.
type Writes = Vec<(String, Bytes)>;

/// Adds the files of a form. With the project's hash as `If-Match`, it replaces only what the user has agreed to.
pub async fn store_drop(
    State(app): State<App>,
    Path(name): Path<String>,
    condition: Condition,
    Upload(dropped): Upload,
) -> Result<StatusCode> {
    let present = dropped.lease.project_files(&name).await?;
    let hash = present.project.hash();
    condition.require(&name, Some(hash))?;
    store(&app, &name, &present.with(&dropped), &Condition::exactly(hash)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The errors that saving the files of a form would bring. It stores nothing.
pub async fn try_files(
    State(app): State<App>,
    Path(name): Path<String>,
    Upload(unsaved): Upload,
) -> Result<Json<Vec<Diagnostic>>> {
    let files = app.jobs.project(&name).await?;
    let errors = move |build: Build<'_>| {
        let read = unsaved.project.files().map(|(path, _)| Ok((path.to_owned(), unsaved.project.read(path)?)));
        let writes = read.collect::<Result<_, Diagnostic>>()?;
        Ok::<_, Diagnostic>(refuse_new_errors(build, &writes).err().unwrap_or_default().into())
    };
    Ok(Json(app.jobs.ask(&files, &Options::default(), errors).await??))
}

async fn store(app: &App, name: &str, files: &Files, condition: &Condition) -> Result<(), jobs::Error> {
    let polled_so_far = app.jobs.project_summary(name).await?.poll_seconds;
    let poll_seconds = app.jobs.inspect(files).await.unwrap_or(polled_so_far);
    app.store.save_project(name, files, poll_seconds, condition).await?;
    Ok(())
}

/// Stores what `plan` makes of the files. If somebody else writes meanwhile, it plans again from theirs.
async fn revise<T: Send + 'static>(
    app: &App,
    name: &str,
    freshness: Freshness,
    plan: impl FnOnce(Build<'_>) -> Result<(Writes, T), Diagnostics> + Clone + Send + 'static,
) -> Result<T> {
    loop {
        let mut files = app.jobs.linked(name, app.jobs.project(name).await?, freshness).await?;
        let planned_from = Condition::exactly(files.project.hash());
        let (writes, answer) = app.jobs.ask(&files, &Options::default(), plan.clone()).await??;
        let written = app.jobs.compute(move |_| {
            for (path, bytes) in writes {
                files.project.insert(path, files.lease.put_input(bytes)?);
            }
            Ok::<_, std::io::Error>(files)
        });
        match store(app, name, &written.await??, &planned_from).await {
            Err(jobs::Error::Changed(_)) => {}
            stored => return Ok(stored.map(|()| answer)?),
        }
    }
}

/// What a render would give after `writes`. Nothing is painted or stored.
fn rehearse(build: Build<'_>, writes: &Writes) -> Result<Outcome, Diagnostics> {
    let mut project: Project = build.project.clone();
    for (path, bytes) in writes {
        project.insert(path.clone(), Content::in_memory(bytes.clone()));
    }
    let options = Options { outputs: vec![OutputKind::Png, OutputKind::Pdf], ..build.options.clone() };
    Build { project: &project, options: &options, ..build }.rehearse(&Past::default())
}

/// Fails with the errors that `writes` would bring. Those that the project has already do not count.
fn refuse_new_errors(build: Build<'_>, writes: &Writes) -> Result<(), Diagnostics> {
    let Err(after) = rehearse(build, writes) else { return Ok(()) };
    let before = rehearse(build, &Writes::new()).err().unwrap_or_default();
    let is_known = |fault: &Diagnostic| before.iter().any(|old| old.message == fault.message);
    let new: Diagnostics = after.into_iter().filter(|fault| fault.is_error() && !is_known(fault)).collect();
    new.into_result(())
}
