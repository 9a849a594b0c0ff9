//! A request body as a project's files: one template, a multipart form or a zip.
//!
//! The files go into the store as they are read. If no job or project comes to refer to them, the collector takes them.

mod code_page;
mod spool;
mod unzip;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io;
use std::ops::Range;

use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use bytes::Bytes;
use futures_util::{Stream, StreamExt};
use rayon::prelude::*;

use self::spool::Spool;
use super::extract::{declared_size, header};
use super::{App, Problem, Result};
use crate::base::content::Content;
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::limits::{Limits, exceeded, within};
use crate::base::project::{Project, clean_path, extension, folder, is_left_out, is_left_out_art, is_unnameable, stem};
use crate::server::store::{Files, Lease};

/// Of all uploads together.
pub(super) const MEMORY_BYTES: usize = 64 << 20;
/// A smaller body is read on one thread.
const PARALLEL_BYTES: u64 = 256 << 10;
const LONE_TEMPLATE: &str = "deck.deck.json";

/// A project in a request's body.
pub struct Upload(pub Files);

/// As [`Upload`], with no files if there is no body.
pub struct Changes(pub Files);

/// A body that is one file, of any type.
pub(super) struct FileBody(pub Content, pub Lease);

impl FromRequest<App> for Upload {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        let content_type = header(request.headers(), CONTENT_TYPE).unwrap_or_default();
        let essence = content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        let limits = app.settings.limits;
        let files = match essence.as_str() {
            "application/json" => {
                let FileBody(content, lease) = FileBody::from_request(request, app).await?;
                (Project::from_iter([(LONE_TEMPLATE.to_owned(), content)]), lease)
            }
            "application/zip" | "application/x-zip-compressed" => {
                let spool = receive(request, app).await?;
                unpack(app, spool, move |spool, lease| unzip::unzip(spool, lease, &limits)).await?
            }
            "multipart/form-data" => {
                let Form { spool, parts, left_out } = receive_form(request, app).await?;
                unpack(app, spool, move |spool, lease| {
                    let stored = parts.0.into_par_iter().map(|(path, range)| Ok((path, store(spool, range, lease)?)));
                    with_left_out(stored.collect::<Result<Vec<_>>>()?.into_iter().collect(), &left_out, lease)
                })
                .await?
            }
            _ => {
                let fault = Diagnostic::new(
                    Code::ContentTypeUnsupported,
                    format!("{} is not a project's Content-Type.", quoted(&essence)),
                );
                let hint = "Use application/json for a template, multipart/form-data for files, or application/zip.";
                return Err(Problem::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, fault.hint(hint)));
            }
        };
        Ok(Self(Files { project: files.0, lease: files.1 }))
    }
}

impl FromRequest<App> for Changes {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        if declared_size(request.headers()) == Some(0) {
            return Ok(Self(Files { project: Project::default(), lease: app.store.lease() }));
        }
        // A zip of some files has no telling where the project's top is, and a lone template has no name.
        if !header(request.headers(), CONTENT_TYPE)
            .is_some_and(|kind| kind.to_ascii_lowercase().starts_with("multipart/"))
        {
            let fault = Diagnostic::new(Code::ContentTypeUnsupported, "Changed files are sent as multipart/form-data.");
            return Err(Problem::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, fault));
        }
        Ok(Self(Upload::from_request(request, app).await?.0))
    }
}

impl FromRequest<App> for FileBody {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        let spool = receive(request, app).await?;
        let (content, lease) = unpack(app, spool, |spool, lease| store(spool, 0..spool.size(), lease)).await?;
        Ok(Self(content, lease))
    }
}

/// Refuses at once a body whose declared size is too much.
fn admit(request: &Request, app: &App) -> Result<()> {
    let declared = declared_size(request.headers()).unwrap_or(0);
    check_size(declared, &app.settings.limits)?;
    Ok(app.store.ensure_room(declared)?)
}

fn check_size(bytes: u64, limits: &Limits) -> Result<()> {
    within(bytes, "upload_bytes", limits.upload_bytes, "bytes in the request").map_err(too_large)
}

async fn receive(request: Request, app: &App) -> Result<Spool> {
    admit(&request, app)?;
    let mut spool = Spool::default();
    append(&mut spool, request.into_body().into_data_stream(), app, broken_off).await?;
    Ok(spool)
}

async fn append<E>(
    spool: &mut Spool,
    mut stream: impl Stream<Item = Result<Bytes, E>> + Unpin,
    app: &App,
    failed: impl Fn(E) -> Problem,
) -> Result<()> {
    while let Some(bytes) = stream.next().await.map(|next| next.map_err(&failed)) {
        let bytes = bytes?;
        check_size(spool.size() + bytes.len() as u64, &app.settings.limits)?;
        spool.push(app, bytes).await?;
    }
    Ok(())
}

/// The parts of a form, one after another in a spool.
struct Form {
    spool: Spool,
    parts: Paths<Range<u64>>,
    /// Art of which only the name is kept.
    left_out: Vec<String>,
}

async fn receive_form(mut request: Request, app: &App) -> Result<Form> {
    admit(&request, app)?;
    let limits = &app.settings.limits;
    DefaultBodyLimit::max(usize::try_from(limits.upload_bytes).unwrap_or(usize::MAX)).apply(&mut request);
    let failed = |error: axum::extract::multipart::MultipartError| match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => {
            too_large(exceeded("upload_bytes", limits.upload_bytes, "bytes in the request"))
        }
        _ => broken_off(error.body_text()),
    };
    let mut form = Multipart::from_request(request, app).await.map_err(|why| broken_off(why.body_text()))?;
    let mut spool = Spool::default();
    let mut parts = Paths::default();
    let mut left_out = Vec::new();
    while let Some(field) = form.next_field().await.map_err(failed)? {
        // A browser writes a carriage return in a file's name as %0D.
        if field.file_name().is_some_and(|name| is_unnameable(&name.replace("%0D", "\r"))) {
            continue;
        }
        let path = part_path(field.name().unwrap_or_default(), field.file_name())?;
        let start = spool.size();
        if !is_left_out(&path) {
            append(&mut spool, field, app, failed).await?;
            parts.add(path, start..spool.size(), limits)?;
        } else if is_left_out_art(&path) && (left_out.len() as u64) < limits.files {
            left_out.push(path);
        }
    }
    Ok(Form { spool, parts, left_out })
}

fn with_left_out(mut project: Project, paths: &[String], lease: &Lease) -> Result<Project> {
    for path in paths {
        project.note_left_out(path, lease.put_input(Bytes::new())?);
    }
    Ok(project)
}

fn part_path(name: &str, file_name: Option<&str>) -> Result<String> {
    let path = file_name.filter(|file_name| !file_name.is_empty()).map(clean_path).transpose()?;
    match (name, path) {
        ("template", None) => Ok(LONE_TEMPLATE.to_owned()),
        ("template", Some(path)) if !path.to_lowercase().ends_with(".deck.json") && extension(&path) != "svg" => {
            let deck = Some(stem(&path).trim_start_matches('.')).filter(|deck| !deck.is_empty()).unwrap_or("deck");
            Ok(clean_path(&format!("./{}/{deck}.deck.json", folder(&path)))?)
        }
        (_, Some(path)) => Ok(path),
        (_, None) => Err(malformed(
            format!("The part {} has no filename.", quoted(name)),
            "Attach files as in curl -F file=@cards.csv, and put options in the URL.",
        )),
    }
}

/// A body's files by path, each path once.
struct Paths<T>(BTreeMap<String, T>);

impl<T> Default for Paths<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Paths<T> {
    fn add(&mut self, path: String, file: T, limits: &Limits) -> Result<()> {
        if self.0.contains_key(&path) {
            let fault = Diagnostic::new(Code::FileRepeated, format!("Two files are called {}.", quoted(&path)));
            return Err(fault
                .hint("Give each its path, as in curl -F 'file=@art/orc.png;filename=art/orc.png'.")
                .into());
        }
        self.0.insert(path, file);
        within(self.0.len() as u64, "files", limits.files, "files in the project").map_err(too_large)
    }
}

/// Runs `read` on threads of this upload's own: it waits for the store, which must hold up nobody else.
async fn unpack<T: Send + 'static>(
    app: &App,
    spool: Spool,
    read: impl FnOnce(&Spool, &Lease) -> Result<T> + Send + 'static,
) -> Result<(T, Lease)> {
    let lease = app.store.lease();
    let unpacking = tokio::task::spawn_blocking(move || {
        let every_core = 0;
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(if spool.size() < PARALLEL_BYTES { 1 } else { every_core });
        let unpacked = threads.build().map_err(io::Error::other)?.install(|| read(&spool, &lease))?;
        Ok((unpacked, lease))
    });
    unpacking.await.map_err(io::Error::from)?
}

fn store(spool: &Spool, range: Range<u64>, lease: &Lease) -> Result<Content> {
    let size = range.end - range.start;
    Ok(lease.put_from(spool.reader(range), size)?)
}

fn too_large(limit: Diagnostic) -> Problem {
    Problem::new(StatusCode::PAYLOAD_TOO_LARGE, limit)
}

fn malformed(message: String, hint: &str) -> Problem {
    Problem::bad_request(Diagnostic::new(Code::BodyInvalid, message).hint(hint))
}

fn broken_off(why: impl Display) -> Problem {
    malformed(
        format!("The body cannot be read: {why}."),
        "Send it whole, with no pause longer than server.stall_seconds.",
    )
}
