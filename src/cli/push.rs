//! `deckpress push`.

use std::path::PathBuf;
use std::time::Duration;

use reqwest::header::IF_MATCH;
use reqwest::multipart::{Form, Part};
use reqwest::{Body, Client, Method, RequestBuilder, Response, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use unicode_normalization::UnicodeNormalization;
use url::Url;

use super::local::{Folder, Pushed};
use super::render::summary;
use super::report::Report;
use super::{Failed, runtime, say};
use crate::base::content::{Content, Hash};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, counted, listing};
use crate::base::project::Project;
use crate::data::items::slug;
use crate::design::template::is_deck;
use crate::fetch::{client_builder, root_cause};
use crate::pipeline::Stats;
use crate::play::has_frameworks;
use crate::server::jobs::check_name;
use crate::server::settings::{Secret, Settings};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Push {
    /// A project's folder
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The server. Its key is read from DECKPRESS_SERVER__API_KEY [default: where `serve` listens]
    #[arg(long, value_name = "URL", value_parser = server_url)]
    server: Option<Url>,
    /// The project's name on the server [default: the folder's]
    #[arg(long)]
    name: Option<String>,
    /// Render it there too, and wait for the result
    #[arg(long)]
    render: bool,
    /// Also replace or remove stored files that did not come from this folder
    #[arg(long)]
    force: bool,
}

fn server_url(typed: &str) -> Result<Url, &'static str> {
    let url = Url::parse(typed).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or("give a whole address, such as http://127.0.0.1:8080")
}

impl Push {
    pub fn run(self, settings: Settings) -> Result<(), Failed> {
        let folder = Folder::open(&self.path)?;
        let project = folder.read(&folder.default_output(), &settings)?;
        // The stored project becomes this one, so a slip in the path must not empty it.
        let holds_a_game = |(path, _): (&str, _)| is_deck(path) || (!path.contains('/') && path.ends_with(".svg"));
        if folder.only_deck().is_some() || !(project.files().any(holds_a_game) || has_frameworks(&project)) {
            let message = format!("{} is not a folder with a deck in it.", self.path.display());
            return Err(Diagnostic::new(Code::OptionInvalid, message)
                .hint("Give the folder that holds NAME.deck.json.")
                .into());
        }
        let folder_name = || project_name(&folder.root.file_name().unwrap_or_default().to_string_lossy());
        let name = self.name.unwrap_or_else(folder_name);
        check_name("project", &name)
            .map_err(|fault| Diagnostic { message: format!("{} Choose one with --name.", fault.message), ..fault })?;
        let server = Server::new(self.server, &settings)?;
        let report = Report::of(&folder, &project, &settings.limits);
        let work = async {
            server.store(&name, &folder, &project, self.force).await?;
            if self.render {
                report.print(&server.render(&name).await?);
            }
            Ok(())
        };
        runtime()?.block_on(work).map_err(|faults: Diagnostics| report.failure(&faults))
    }
}

/// `mon-heros` of `Mon Héros`.
fn project_name(folder: &str) -> String {
    slug(folder).nfd().filter(char::is_ascii).collect()
}

struct Server {
    client: Client,
    base: Url,
    api_key: Secret,
}

#[derive(Deserialize)]
struct Stored {
    name: String,
    created_at: String,
    files: Vec<StoredFile>,
    hash: Hash,
}

impl Stored {
    /// The same under every address of the server, and another for a later project of that name.
    fn identity(&self) -> Hash {
        Hash::of_parts([&self.name, &self.created_at])
    }

    /// Refuses a push that would lose what somebody did in the studio, or to another game of the same name.
    fn protect(&self, pushed: &Pushed, local: &Pushed) -> Result<(), Diagnostic> {
        let is_foreign =
            |file: &&StoredFile| ![pushed, local].iter().any(|own| own.get(&file.path) == Some(&file.hash));
        let lost: Vec<&str> = self.files.iter().filter(is_foreign).map(|file| file.path.as_str()).collect();
        if lost.is_empty() {
            return Ok(());
        }
        let message = format!("The server has work that did not come from this folder, in {}.", listing(&lost));
        let hint =
            "Download it from the studio's Files into this folder, choose another --name, or lose it with --force.";
        Err(Diagnostic::new(Code::PushConflict, message).hint(hint))
    }
}

#[derive(Deserialize)]
struct StoredFile {
    path: String,
    hash: Hash,
}

#[derive(Deserialize)]
struct Job {
    id: String,
    status: String,
    stats: Option<Stats>,
    diagnostics: Diagnostics,
}

#[derive(Deserialize)]
struct Problem {
    code: Code,
    detail: String,
    #[serde(default)]
    diagnostics: Diagnostics,
}

impl Server {
    fn new(base: Option<Url>, settings: &Settings) -> Result<Self, Diagnostic> {
        let unusable = |cause: String| Diagnostic::new(Code::PushFailed, format!("No request can be made: {cause}."));
        let listening = || Url::parse(&format!("http://{}", settings.server.listen));
        let base = base.map_or_else(listening, Ok).map_err(|error| unusable(error.to_string()))?;
        let builder = client_builder().connect_timeout(CONNECT_TIMEOUT);
        // A proxy would take these names for its own machine.
        let is_here = matches!(base.host_str(), Some("localhost" | "127.0.0.1" | "[::1]" | "0.0.0.0"));
        let client = if is_here { builder.no_proxy() } else { builder }.build();
        let client = client.map_err(|error| unusable(error.to_string()))?;
        Ok(Self { client, base, api_key: settings.server.api_key.clone() })
    }

    /// Makes the stored project equal to `project`, in one request, so that no render sees half of the change.
    async fn store(&self, name: &str, folder: &Folder, project: &Project, force: bool) -> Result<(), Diagnostics> {
        let route = ["projects", name];
        let local: Pushed = project.files().map(|(path, content)| (path.to_owned(), content.hash)).collect();
        let response = self.send(self.request(Method::GET, &route)).await?;
        let is_new = response.status() == StatusCode::NOT_FOUND;
        let mut found: Option<Stored> = if is_new { None } else { Some(self.answer(response).await?) };
        if let Some(found) = found.as_ref().filter(|_| !force) {
            found.protect(&folder.pushed(found.identity()), &local)?;
        }
        let stored: Pushed =
            found.iter().flat_map(|found| &found.files).map(|file| (file.path.clone(), file.hash)).collect();

        let changed: Vec<_> = project.files().filter(|&(path, new)| stored.get(path) != Some(&new.hash)).collect();
        let removed: Vec<_> =
            stored.keys().filter(|path| project.get(path).is_none()).map(|path| ("remove", path)).collect();
        if is_new || !changed.is_empty() || !removed.is_empty() {
            let mut request = self.request(if is_new { Method::PUT } else { Method::PATCH }, &route).query(&removed);
            if let Some(found) = found.as_ref().filter(|_| !force) {
                // Somebody may save in the studio while the files are on their way.
                request = request.header(IF_MATCH, format!("\"{}\"", found.hash));
            }
            if !changed.is_empty() {
                let form =
                    changed.iter().fold(Form::new(), |form, (path, content)| form.part("file", part(path, content)));
                request = request.multipart(form);
            }
            found = Some(self.answer(self.send(request).await?).await?);
        }
        if let Some(found) = found {
            folder.keep_pushed(found.identity(), &local);
        }
        let sent = changed.len() as u64;
        let same = project.files().count() - changed.len();
        let sent = counted(sent, "file");
        let removed = removed.len();
        let url = self.url(&route);
        say(format_args!("Sent {sent} to {url} ({same} unchanged, {removed} removed)"));
        Ok(())
    }

    /// Gives the warnings of a render that succeeds.
    async fn render(&self, name: &str) -> Result<Diagnostics, Diagnostics> {
        let mut job: Job =
            self.answer(self.send(self.request(Method::POST, &["projects", name, "render"])).await?).await?;
        while matches!(&*job.status, "queued" | "running") {
            let wait = self.request(Method::GET, &["jobs", &job.id]).query(&[("wait", 10)]);
            job = self.answer(self.send(wait).await?).await?;
        }
        if job.status != "succeeded" {
            if !job.diagnostics.has_errors() {
                job.diagnostics.push(Diagnostic::new(Code::PushFailed, format!("The render was {}.", job.status)));
            }
            return Err(job.diagnostics);
        }
        let gallery = self.url(&["studio", name]);
        say(format_args!("Rendered {}: {gallery}", summary(job.stats.unwrap_or_default())));
        Ok(job.diagnostics)
    }

    fn url(&self, route: &[&str]) -> Url {
        let mut url = self.base.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(route);
        }
        url
    }

    fn request(&self, method: Method, route: &[&str]) -> RequestBuilder {
        let request = self.client.request(method, self.url(route));
        self.api_key.get().into_iter().fold(request, RequestBuilder::bearer_auth)
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, Diagnostic> {
        request.send().await.map_err(|error| self.failed(&root_cause(&error)))
    }

    async fn answer<T: DeserializeOwned>(&self, response: Response) -> Result<T, Diagnostics> {
        let status = response.status();
        let foreign = |_| {
            let fault = self.failed(&format!("the answer ({status}) is not that of a Deckpress server"));
            match status {
                StatusCode::PAYLOAD_TOO_LARGE => fault.hint("Raise the upload limit of the proxy in front of it."),
                _ => fault,
            }
        };
        if status.is_success() {
            return Ok(response.json().await.map_err(foreign)?);
        }
        let Problem { code, detail, diagnostics } = response.json().await.map_err(foreign)?;
        let refusal = Diagnostic::new(code, detail);
        Err(match status {
            StatusCode::UNAUTHORIZED => refusal.hint("Set DECKPRESS_SERVER__API_KEY to the server's key.").into(),
            _ if diagnostics.is_empty() => refusal.into(),
            _ => diagnostics,
        })
    }

    fn failed(&self, cause: &str) -> Diagnostic {
        Diagnostic::new(Code::PushFailed, format!("The request to {} failed: {cause}.", self.base))
            .hint("Check the address in --server, and that `deckpress serve` is running there.")
    }
}

/// A file that is read only when its turn comes, so that one is in memory at a time.
fn part(path: &str, content: &Content) -> Part {
    let size = content.size;
    let content = content.clone();
    let body = Body::wrap_stream(futures_util::stream::once(async move { content.read() }));
    Part::stream_with_length(body, size).file_name(path.to_owned())
}
