//! `deckpress push`.

use std::path::PathBuf;

use bytes::Bytes;
use reqwest::header::{IF_MATCH, IF_NONE_MATCH};
use reqwest::multipart::{Form, Part};
use reqwest::{Body, Method};
use serde::Deserialize;

use super::client::{Client, ServerFlags, Stored, StoredFile, gone_back, is_about_uids};
use super::local::{Folder, Shared, can_hold, is_template};
use super::render::summary;
use super::report::Report;
use super::{Failed, runtime, say};
use crate::base::content::{Content, Hash};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, counted, listing};
use crate::base::project::Project;
use crate::data::items::UIDS_FILE;
use crate::pipeline::Stats;
use crate::play::has_frameworks;
use crate::server::settings::Settings;

#[derive(clap::Args)]
pub struct Push {
    /// A project's folder
    #[arg(default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    server: ServerFlags,
    /// Render it there too, and wait for the result
    #[arg(long)]
    render: bool,
    /// Also replace or remove stored files that did not come from this folder
    #[arg(long)]
    force: bool,
}

impl Push {
    pub fn run(self, settings: Settings) -> Result<(), Failed> {
        let folder = Folder::open(&self.path)?;
        let project = folder.read(&folder.default_output(), &settings)?;
        // The stored project becomes this one, so a slip in the path must not empty it.
        let holds_a_game = project.files().any(|(path, _)| is_template(path)) || has_frameworks(&project);
        if folder.only_deck().is_some() || !holds_a_game {
            let message = format!("{} is not a folder with a deck in it.", self.path.display());
            return Err(Diagnostic::new(Code::OptionInvalid, message)
                .hint("Give the folder that holds NAME.deck.json.")
                .into());
        }
        let client = Client::new(self.server, &folder.root, &settings, Code::PushFailed)?;
        let report = Report::of(&folder, &project, &settings.limits);
        let pusher = Pusher { client, folder: &folder, report: &report, force: self.force };
        let work = async {
            let stored = pusher.store(&project).await?;
            if self.render {
                pusher.render(&stored).await?;
            }
            Ok(())
        };
        runtime()?.block_on(work).map_err(|faults: Diagnostics| report.failure(&faults))
    }
}

struct Pusher<'a> {
    client: Client,
    folder: &'a Folder,
    report: &'a Report<'a>,
    force: bool,
}

#[derive(Deserialize)]
struct Job {
    id: String,
    status: String,
    stats: Option<Stats>,
    diagnostics: Diagnostics,
}

impl Pusher<'_> {
    /// Makes the stored project equal to `project`.
    async fn store(&self, project: &Project) -> Result<Stored, Diagnostics> {
        let found = self.client.find().await?;
        let shared = found.as_ref().map(|found| found.shared_with(self.folder)).unwrap_or_default();
        let plain_files = || project.files().filter(|(path, _)| *path != UIDS_FILE);
        let local: Shared = plain_files().map(|(path, content)| (path.to_owned(), content.hash)).collect();
        match &found {
            _ if self.force => {}
            Some(found) if found.has_gone_back(self.folder) => return Err(gone_back(Code::PushConflict).into()),
            Some(found) => protect(found, &shared, &local)?,
            None => self.client.refuse_renamed(self.folder).await?,
        }

        // Work out what differs.
        let stored = found.iter().flat_map(|found| &found.files);
        let stored: Shared = stored.map(|file| (file.path.clone(), file.hash)).collect();
        let mut changed: Vec<_> = plain_files().filter(|&(path, new)| stored.get(path) != Some(&new.hash)).collect();
        let stored_uids = if found.is_some() { self.stored_uids().await? } else { Bytes::new() };
        let uids = self.folder.uids_with(&stored_uids, &shared)?;
        let uids_file = Content::in_memory(uids.clone());
        if uids != stored_uids {
            changed.push((UIDS_FILE, &uids_file));
        }
        let is_gone = |path: &&String| match path.as_str() {
            UIDS_FILE => uids.is_empty(),
            path => !local.contains_key(path) && (self.force || can_hold(path)),
        };
        let mut removed: Vec<&String> = stored.keys().filter(is_gone).collect();
        let same = project.files().count().saturating_sub(changed.len());
        let sent = counted(changed.len() as u64, "file");
        let removed_files = removed.len();

        // Of art that is left out, the server needs only the names.
        let stored_names = found.as_ref().map(|found| found.left_out.clone()).unwrap_or_default();
        let names: Vec<&str> = project.left_out().collect();
        let nothing = Content::in_memory("");
        let is_new = |name: &&&str| !stored_names.iter().any(|stored| stored == *name);
        changed.extend(names.iter().filter(is_new).map(|name| (*name, &nothing)));
        removed.extend(stored_names.iter().filter(|name| !names.contains(&name.as_str())));

        let now = match found {
            Some(found) if changed.is_empty() && removed.is_empty() => found,
            found => self.send(found.as_ref(), &changed, &removed).await?,
        };
        self.remember(&now, local, &uids);
        let url = self.client.url(&["projects", &self.client.name]);
        say(format_args!("Sent {sent} to {url} ({same} unchanged, {removed_files} removed)"));
        Ok(now)
    }

    /// Empty if the stored `ids.json` is damaged, so that the push replaces it.
    async fn stored_uids(&self) -> Result<Bytes, Diagnostics> {
        match self.client.uids().await {
            Err(faults) if faults.iter().any(is_about_uids) => Ok(Bytes::new()),
            uids => uids,
        }
    }

    /// In one request, so that no render sees half of the change.
    async fn send(
        &self,
        found: Option<&Stored>,
        changed: &[(&str, &Content)],
        removed: &[&String],
    ) -> Result<Stored, Diagnostics> {
        let method = if found.is_some() { Method::PATCH } else { Method::PUT };
        let removals: Vec<_> = removed.iter().map(|path| ("remove", path)).collect();
        let mut request = self.client.request(method, &["projects", &self.client.name]).query(&removals);
        // Somebody may save in the studio while the files are on their way.
        request = match found {
            _ if self.force => request,
            Some(found) => request.header(IF_MATCH, format!("\"{}\"", found.hash)),
            None => request.header(IF_NONE_MATCH, "*"),
        };
        if !changed.is_empty() {
            let form = changed.iter().fold(Form::new(), |form, (path, content)| form.part("file", part(path, content)));
            request = request.multipart(form);
        }
        self.client.call_for_json(request).await
    }

    /// Notes that the server has these files and these uids, which the folder then has too.
    fn remember(&self, stored: &Stored, mut shared: Shared, uids: &[u8]) {
        self.report.print(self.folder.keep_uids(uids).err().as_slice());
        shared.insert(UIDS_FILE.to_owned(), Hash::of(uids));
        stored.share(self.folder, &shared);
    }

    async fn render(&self, stored: &Stored) -> Result<(), Diagnostics> {
        let client = &self.client;
        let start = client.request(Method::POST, &["projects", &client.name, "render"]);
        let mut job: Job = client.call_for_json(start).await?;
        while matches!(&*job.status, "queued" | "running") {
            job = client.call_for_json(client.request(Method::GET, &["jobs", &job.id]).query(&[("wait", 10)])).await?;
        }
        if job.status != "succeeded" {
            if !job.diagnostics.has_errors() {
                job.diagnostics.push(Diagnostic::new(Code::PushFailed, format!("The render was {}.", job.status)));
            }
            return Err(job.diagnostics);
        }
        let gallery = client.url(&["studio", &client.name]);
        say(format_args!("Rendered {}: {gallery}", summary(job.stats.unwrap_or_default())));
        self.report.print(&job.diagnostics);

        // The render may have given uids.
        let shared = stored.shared_with(self.folder);
        let stored_uids = client.uids().await?;
        if self.folder.uids_with(&stored_uids, &shared)? == stored_uids {
            self.remember(stored, shared, &stored_uids);
        }
        Ok(())
    }
}

/// Refuses a push that would lose what somebody did in the studio, or to another game of the same name.
fn protect(stored: &Stored, shared: &Shared, local: &Shared) -> Result<(), Diagnostic> {
    let is_foreign = |file: &&StoredFile| ![shared, local].iter().any(|own| own.get(&file.path) == Some(&file.hash));
    let lost: Vec<&str> = stored.plain_files().filter(is_foreign).map(|file| file.path.as_str()).collect();
    if lost.is_empty() {
        return Ok(());
    }
    let message = format!("The server has work that did not come from this folder, in {}.", listing(&lost));
    let hint = "Bring it here with `deckpress pull`, choose another --name, or lose it with --force.";
    Err(Diagnostic::new(Code::PushConflict, message).hint(hint))
}

/// A file that is read only when its turn comes, so that one is in memory at a time.
fn part(path: &str, content: &Content) -> Part {
    let size = content.size;
    let content = content.clone();
    let body = Body::wrap_stream(futures_util::stream::once(async move { content.read() }));
    Part::stream_with_length(body, size).file_name(path.to_owned())
}
