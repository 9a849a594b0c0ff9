//! A stored project, as `push` and `pull` reach it.

use std::path::Path;
use std::time::Duration;

use bytes::Bytes;
use jiff::Timestamp;
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use unicode_normalization::UnicodeNormalization;
use url::Url;

use super::local::{Folder, Meeting, Shared, can_hold};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::data::items::{UIDS_FILE, slug};
use crate::fetch::{client_builder, root_cause};
use crate::server::jobs::check_name;
use crate::server::settings::{Secret, Settings};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// Where a folder's project is stored.
#[derive(clap::Args)]
pub struct ServerFlags {
    /// The server. Its key is read from DECKPRESS_SERVER__API_KEY [default: where `serve` listens]
    #[arg(long, value_name = "URL", value_parser = server_url)]
    server: Option<Url>,
    /// The project's name on the server [default: the folder's]
    #[arg(long)]
    name: Option<String>,
}

fn server_url(typed: &str) -> Result<Url, &'static str> {
    let url = Url::parse(typed).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or("give a whole address, such as http://127.0.0.1:8080")
}

/// `mon-heros` of `Mon Héros`.
fn project_name(folder: &Path) -> String {
    slug(&folder.file_name().unwrap_or_default().to_string_lossy()).nfd().filter(char::is_ascii).collect()
}

#[derive(Deserialize)]
pub struct Stored {
    name: String,
    created_at: String,
    updated_at: Timestamp,
    pub files: Vec<StoredFile>,
    #[serde(default)]
    pub left_out: Vec<String>,
    pub hash: Hash,
}

#[derive(Deserialize)]
pub struct StoredFile {
    pub path: String,
    pub hash: Hash,
    pub bytes: u64,
}

/// The same under every address of the server and after a rename, and another for a later project of that name.
fn identity(created_at: &str) -> Hash {
    Hash::of(created_at.as_bytes())
}

impl Stored {
    /// Notes in the folder that the two now have these `files` in common.
    pub fn share(&self, folder: &Folder, files: &Shared) {
        folder.keep_shared(
            identity(&self.created_at),
            &Meeting { name: self.name.clone(), updated_at: self.updated_at },
            files,
        );
    }

    /// Whether it is older than when the folder last met it, as after a backup was restored.
    pub fn has_gone_back(&self, folder: &Folder) -> bool {
        folder.last_meeting(identity(&self.created_at)).is_some_and(|meeting| self.updated_at < meeting.updated_at)
    }

    /// What it had in common with the folder when they last met. Version 0.1.0 noted that under its name as well.
    pub fn shared_with(&self, folder: &Folder) -> Shared {
        if self.has_gone_back(folder) {
            return Shared::new();
        }
        let identities = [identity(&self.created_at), Hash::of_parts([&self.name, &self.created_at])];
        identities.into_iter().find_map(|identity| folder.shared(identity)).unwrap_or_default()
    }

    /// The files that pass between it and a folder as they are. Uids are merged instead.
    pub fn plain_files(&self) -> impl Iterator<Item = &StoredFile> {
        self.files.iter().filter(|file| file.path != UIDS_FILE && can_hold(&file.path))
    }
}

/// For a stored project that [has gone back](Stored::has_gone_back).
pub fn gone_back(code: Code) -> Diagnostic {
    let message = "The server's project is older than at this folder's last push or pull, as after restoring a backup.";
    Diagnostic::new(code, message).hint(
        "Give it this folder's files with `deckpress push --force`, or go back with it with `deckpress pull --force`.",
    )
}

#[derive(Deserialize)]
struct Listing {
    projects: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    name: String,
    created_at: String,
}

#[derive(Deserialize)]
struct Problem {
    code: Code,
    detail: String,
    #[serde(default)]
    diagnostics: Diagnostics,
}

/// Keeps a fault in the stored `ids.json` from being taken for one in the folder's.
fn place_on_server(fault: Diagnostic) -> Diagnostic {
    if is_about_uids(&fault) { fault.hint("That is the file on the server. A push replaces it.") } else { fault }
}

pub fn is_about_uids(fault: &Diagnostic) -> bool {
    fault.place.file.as_deref() == Some(UIDS_FILE)
}

pub struct Client {
    /// The project's.
    pub name: String,
    http: reqwest::Client,
    base: Url,
    api_key: Secret,
    /// The code for a server that cannot be reached or understood.
    failure: Code,
}

impl Client {
    pub fn new(flags: ServerFlags, folder: &Path, settings: &Settings, failure: Code) -> Result<Self, Diagnostic> {
        let name = flags.name.unwrap_or_else(|| project_name(folder));
        check_name("project", &name)
            .map_err(|fault| Diagnostic { message: format!("{} Choose one with --name.", fault.message), ..fault })?;
        let unusable = |cause: String| Diagnostic::new(failure, format!("No request can be made: {cause}."));
        let listening = || Url::parse(&format!("http://{}", settings.server.listen));
        let base = flags.server.map_or_else(listening, Ok).map_err(|error| unusable(error.to_string()))?;
        let builder = client_builder().connect_timeout(CONNECT_TIMEOUT);
        // A proxy would take these names for its own machine.
        let is_here = matches!(base.host_str(), Some("localhost" | "127.0.0.1" | "[::1]" | "0.0.0.0"));
        let http = if is_here { builder.no_proxy() } else { builder }.build();
        let http = http.map_err(|error| unusable(error.to_string()))?;
        Ok(Self { name, http, base, api_key: settings.server.api_key.clone(), failure })
    }

    /// `None` if the server has no such project.
    pub async fn find(&self) -> Result<Option<Stored>, Diagnostics> {
        let response = self.send(self.request(Method::GET, &["projects", &self.name])).await?;
        if response.status() == StatusCode::NOT_FOUND {
            return Ok(None);
        }
        self.read_json(self.accepted(response).await?).await.map(Some)
    }

    /// For a project that the server lacks. Fails if that is only because it has been renamed.
    pub async fn refuse_renamed(&self, folder: &Folder) -> Result<(), Diagnostics> {
        let Listing { projects } = self.call_for_json(self.request(Method::GET, &["projects"])).await?;
        let old_name = |project: &Listed| Some(folder.last_meeting(identity(&project.created_at))?.name);
        let renamed = projects.iter().find(|project| old_name(project).as_ref() == Some(&self.name));
        let Some(Listed { name, .. }) = renamed else { return Ok(()) };
        let message = format!("The project {} has been renamed to {}.", quoted(&self.name), quoted(name));
        Err(Diagnostic::new(Code::ProjectUnknown, message).hint(format!("Add --name {name}.")).into())
    }

    /// The project's `ids.json`, with all that its renders have added. Empty if it has no uids.
    pub async fn uids(&self) -> Result<Bytes, Diagnostics> {
        let response = self.call(self.request(Method::GET, &["projects", &self.name, "uids"])).await;
        let response = response.map_err(|faults| faults.into_iter().map(place_on_server).collect::<Diagnostics>())?;
        Ok(response.bytes().await.map_err(|error| self.broken(&error))?)
    }

    pub fn url(&self, route: &[&str]) -> Url {
        let mut url = self.base.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(route);
        }
        url
    }

    pub fn request(&self, method: Method, route: &[&str]) -> RequestBuilder {
        let request = self.http.request(method, self.url(route));
        self.api_key.get().into_iter().fold(request, RequestBuilder::bearer_auth)
    }

    /// The answer to a request that the server accepts.
    pub async fn call(&self, request: RequestBuilder) -> Result<Response, Diagnostics> {
        self.accepted(self.send(request).await?).await
    }

    pub async fn call_for_json<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T, Diagnostics> {
        self.read_json(self.call(request).await?).await
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, Diagnostic> {
        request.send().await.map_err(|error| self.broken(&error))
    }

    async fn accepted(&self, response: Response) -> Result<Response, Diagnostics> {
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let Problem { code, detail, diagnostics } = self.read_json(response).await?;
        let refusal = Diagnostic::new(code, detail);
        Err(match status {
            StatusCode::UNAUTHORIZED => refusal.hint("Set DECKPRESS_SERVER__API_KEY to the server's key.").into(),
            _ if diagnostics.is_empty() => refusal.into(),
            _ => diagnostics,
        })
    }

    async fn read_json<T: DeserializeOwned>(&self, response: Response) -> Result<T, Diagnostics> {
        let status = response.status();
        let foreign = |_| {
            let fault = self.failed(&format!("the answer ({status}) is not that of a Deckpress server"));
            match status {
                StatusCode::PAYLOAD_TOO_LARGE => fault.hint("Raise the upload limit of the proxy in front of it."),
                _ => fault,
            }
        };
        Ok(response.json().await.map_err(foreign)?)
    }

    pub fn broken(&self, error: &reqwest::Error) -> Diagnostic {
        self.failed(&root_cause(error))
    }

    fn failed(&self, cause: &str) -> Diagnostic {
        Diagnostic::new(self.failure, format!("The request to {} failed: {cause}.", self.base))
            .hint("Check the address in --server, and that `deckpress serve` is running there.")
    }
}
