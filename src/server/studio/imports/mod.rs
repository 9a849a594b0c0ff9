//! The import step. What a designer drops waits here while they correct what was understood of it, and then becomes
//! a new project or more decks of one.
//!
//! The server keeps only the files. The page keeps the corrections, and sends all of them with each request.

mod drafts;
mod material;
mod menus;
mod redesign;
mod samples;

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::{FromRequest, Request, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::routing::{delete, get, post};
use moka::sync::Cache;
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;
use utoipa_axum::router::OpenApiRouter;

use self::material::{Material, Wanted};
use self::samples::{Understood, View};
use super::Result;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::design::starter::{Choices, TabChoices};
use crate::pipeline::Options;
use crate::server::http::extract::{Json, Path, Query};
use crate::server::http::{App, Problem, Upload};
use crate::server::jobs::check_name;
use crate::server::store::{Condition, Files};

/// The page sends its files again if they were forgotten, so these only bound what is held.
const MOST_IMPORTS: u64 = 32;
const KEPT_IDLE: Duration = Duration::from_secs(3600);

struct Import {
    material: Material,
    /// The project that has its decks, so that a second click, or a retry after a lost answer, makes no more.
    accepted: Option<String>,
}

type Imports = Cache<String, Arc<Mutex<Import>>>;

pub fn router() -> OpenApiRouter<App> {
    let imports: Imports = Cache::builder().max_capacity(MOST_IMPORTS).time_to_idle(KEPT_IDLE).build();
    OpenApiRouter::new()
        .route("/imports", post(stage_import))
        .route("/imports/menus", get(menus::list_menus))
        .route("/imports/{id}", delete(discard_import))
        .route("/imports/{id}/files", post(add_files))
        .route("/imports/{id}/plan", post(show_plan))
        .route("/imports/{id}/accept", post(accept_import))
        .route("/designs/{name}/picture", get(samples::draw_design))
        .layer(Extension(imports))
}

fn find(imports: &Imports, id: &str) -> Result<Arc<Mutex<Import>>> {
    let absent = || Diagnostic::new(Code::ImportUnknown, "The server no longer has the files that were dropped.");
    imports.get(id).ok_or_else(|| Problem::not_found(absent().hint("Drop them again.")))
}

#[derive(Serialize)]
struct Staged {
    id: String,
    /// It has templates already, so there is nothing to choose.
    is_game: bool,
    /// Those that the step starts with.
    choices: Vec<TabChoices>,
}

async fn stage_import(
    State(app): State<App>,
    Extension(imports): Extension<Imports>,
    Query(wanted): Query<Wanted>,
    request: Request,
) -> Result<(StatusCode, Json<Staged>)> {
    let dropped = match request.headers().contains_key(CONTENT_TYPE) {
        true => Upload::from_request(request, &app).await?.0,
        false => Files { project: Default::default(), lease: app.store.lease() },
    };
    let (material, choices) = Material::gather(&app, wanted, dropped).await?;
    let id = format!("{:032x}", rand::random::<u128>());
    let staged = Staged { id: id.clone(), is_game: material.is_game(), choices };
    imports.insert(id, Arc::new(Mutex::new(Import { material, accepted: None })));
    Ok((StatusCode::CREATED, Json(staged)))
}

async fn add_files(
    State(app): State<App>,
    Extension(imports): Extension<Imports>,
    Path(id): Path<String>,
    Upload(more): Upload,
) -> Result<StatusCode> {
    find(&imports, &id)?.lock().await.material.add(&app, more).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn discard_import(Extension(imports): Extension<Imports>, Path(id): Path<String>) -> StatusCode {
    imports.invalidate(&id);
    StatusCode::NO_CONTENT
}

#[derive(Deserialize)]
struct Question {
    choices: Vec<TabChoices>,
    #[serde(flatten)]
    view: View,
}

async fn show_plan(
    State(app): State<App>,
    Extension(imports): Extension<Imports>,
    Path(id): Path<String>,
    Json(Question { choices, view }): Json<Question>,
) -> Result<Json<Understood>> {
    let material = find(&imports, &id)?.lock().await.material.clone();
    let files = material.with_project(&app).await?;
    let options = Options::default();
    let understood = app.jobs.ask(&files, &options, move |build| {
        let plan = drafts::plan(build, &material, &Choices { tabs: choices })?;
        samples::understand(build, plan, view)
    });
    Ok(Json(understood.await??))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Acceptance {
    choices: Vec<TabChoices>,
    /// That of the project, if it is new.
    name: String,
}

#[derive(Serialize)]
struct Accepted {
    /// With a number after it, if the name was taken. No project is ever replaced.
    name: String,
}

async fn accept_import(
    State(app): State<App>,
    Extension(imports): Extension<Imports>,
    Path(id): Path<String>,
    Json(Acceptance { choices, name }): Json<Acceptance>,
) -> Result<Json<Accepted>> {
    let mut import = find(&imports, &id)?.lock_owned().await;
    // A task of its own ends even if the page goes away, so what is stored is also noted.
    let accepting = tokio::spawn(async move {
        let name = match import.accepted.clone() {
            Some(accepted) => accepted,
            None => store(&app, &import.material, Choices { tabs: choices }, name).await?,
        };
        import.accepted = Some(name.clone());
        Ok(Json(Accepted { name }))
    });
    accepting.await.map_err(std::io::Error::from)?
}

/// Gives the name of the project.
async fn store(app: &App, material: &Material, choices: Choices, wanted: String) -> Result<String> {
    let Some(project) = &material.project else {
        check_name("project", &wanted)?;
        let files = drafts::with_templates(app, material, material.files.clone(), choices).await?;
        return create_project(app, &files, wanted).await;
    };
    let present = material.files.lease.project_files(project).await?;
    let unchanged = Condition::exactly(present.project.hash());
    material.require_free_paths(&present.project)?;
    let files = drafts::with_templates(app, material, present.with(&material.files), choices).await?;
    app.jobs.save_project(project, &files, &unchanged).await?;
    Ok(project.clone())
}

async fn create_project(app: &App, files: &Files, wanted: String) -> Result<String> {
    let poll_seconds = app.jobs.inspect(files).await?;
    let mut name = wanted.clone();
    let mut number = 1;
    while !app.store.create_project(&name, files, poll_seconds).await? {
        number += 1;
        name = format!("{wanted:.56}-{number}");
    }
    Ok(name)
}
