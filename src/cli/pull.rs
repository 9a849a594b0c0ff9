//! `deckpress pull`.
//!
//! Each file is compared three ways: in the folder, on the server, and as it was when the two last met. Only one that
//! the folder has not changed since then is replaced or removed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use reqwest::Method;

use super::client::{Client, ServerFlags, Stored, StoredFile, gone_back};
use super::local::{Folder, Incoming, Shared, can_hold, check_path, unwritable};
use super::render::render_folder;
use super::report::Report;
use super::{Failed, runtime, say};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, counted, listing, quoted};
use crate::base::limits::within;
use crate::data::items::UIDS_FILE;
use crate::server::settings::Settings;

#[derive(clap::Args)]
pub struct Pull {
    /// A project's folder. It is made if there is none
    #[arg(default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    server: ServerFlags,
    /// Render it here afterwards
    #[arg(long)]
    render: bool,
    /// Take the server's version of the files that changed on both sides, and move yours to .deckpress/edited
    #[arg(long)]
    force: bool,
}

impl Pull {
    pub fn run(self, settings: Settings) -> Result<(), Failed> {
        if self.path.is_file() {
            let fault = Diagnostic::new(Code::OptionInvalid, format!("{} is not a folder.", self.path.display()));
            return Err(fault.hint("Give the project's folder, or the name of a new one.").into());
        }
        let root = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let client = Client::new(self.server, &root, &settings, Code::PullFailed)?;
        runtime()?.block_on(pull(&client, &self.path, &settings, self.force))?;
        if self.render { render_folder(&self.path, settings) } else { Ok(()) }
    }
}

/// What a pull does, by path.
#[derive(Default)]
struct Plan<'a> {
    /// The server's version of these is taken, or their absence there.
    taken: BTreeSet<&'a str>,
    /// Those of `taken` that changed in the folder too.
    clashes: Vec<&'a str>,
    /// How many changed only in the folder.
    kept: u64,
}

impl<'a> Plan<'a> {
    fn new(local: &'a Shared, stored: &'a Shared, shared: &Shared) -> Self {
        let mut plan = Self::default();
        let paths: BTreeSet<&str> = local.keys().chain(stored.keys()).map(String::as_str).collect();
        for path in paths.into_iter().filter(|path| local.get(*path) != stored.get(*path)) {
            if stored.get(path) == shared.get(path) {
                plan.kept += 1;
                continue;
            }
            plan.taken.insert(path);
            if local.get(path) != shared.get(path) {
                plan.clashes.push(path);
            }
        }
        plan
    }
}

async fn pull(client: &Client, path: &Path, settings: &Settings, force: bool) -> Result<(), Diagnostics> {
    let stored = find(client, path, settings).await?;
    let stored_uids = client.uids().await?;
    fs::create_dir_all(path).map_err(|error| unwritable(path, error))?;
    let folder = Folder::open(path)?;

    // Decide everything before the folder is touched.
    if stored.has_gone_back(&folder) && !force {
        return Err(gone_back(Code::PullConflict).into());
    }
    let incoming = Incoming::open(&folder, settings)?;
    let shared = stored.shared_with(&folder);
    let remote: Shared = stored.plain_files().map(|file| (file.path.clone(), file.hash)).collect();
    let plan = Plan::new(&incoming.present, &remote, &shared);
    if !plan.clashes.is_empty() && !force {
        return Err(conflict(&plan.clashes).into());
    }
    plan.taken.iter().try_for_each(|path| incoming.check_links(path))?;
    let uids = folder.uids_with(&stored_uids, &shared)?;
    let mut drafts = Vec::new();
    for file in stored.plain_files().filter(|file| plan.taken.contains(&*file.path)) {
        let draft = incoming.draft(drafts.len());
        download(client, file, &draft).await?;
        drafts.push((&file.path, draft));
    }

    // Removing comes first: a file may give way to a folder, or to its own name in other letter case.
    for path in &plan.clashes {
        if let Some(kept) = incoming.set_aside(path)? {
            say(format_args!("Your version of {} is now {}", quoted(path), kept.display()));
        }
    }
    incoming.keep_copies(&plan.taken)?;
    let removed: Vec<_> = plan.taken.iter().filter(|path| !remote.contains_key(**path)).collect();
    removed.iter().try_for_each(|path| incoming.remove(path))?;
    drafts.iter().try_for_each(|(path, draft)| incoming.place(path, draft))?;
    Report::default().print(folder.keep_uids(&uids).err().as_slice());
    let mut now_shared = remote.clone();
    now_shared.insert(UIDS_FILE.to_owned(), Hash::of(&stored_uids));
    stored.share(&folder, &now_shared);

    let left: Vec<&str> = stored.files.iter().map(|file| &*file.path).filter(|path| !can_hold(path)).collect();
    if !left.is_empty() {
        say(format_args!("Left on the server, as no part of a project's folder: {}", listing(&left)));
    }
    let received = counted(drafts.len() as u64, "file");
    let url = client.url(&["projects", &client.name]);
    let kept = counted(plan.kept, "local change");
    say(format_args!("Received {received} from {url} ({} removed, {kept} kept)", removed.len()));
    Ok(())
}

/// The project, if all that it lists is fit to be written.
async fn find(client: &Client, path: &Path, settings: &Settings) -> Result<Stored, Diagnostics> {
    let Some(stored) = client.find().await? else {
        if path.exists() {
            client.refuse_renamed(&Folder::open(path)?).await?;
        }
        let message = format!("{} has no project {}.", client.url(&[]), quoted(&client.name));
        let hint = "Give its name with --name, and check the address in --server.";
        return Err(Diagnostic::new(Code::ProjectUnknown, message).hint(hint).into());
    };
    stored.files.iter().try_for_each(|file| check_path(&file.path))?;
    let bytes = stored.plain_files().map(|file| file.bytes).fold(0, u64::saturating_add);
    within(bytes, "unzipped_bytes", settings.limits.unzipped_bytes, "bytes in the project's files")?;
    Ok(stored)
}

fn conflict(paths: &[&str]) -> Diagnostic {
    let message = format!("Nothing was pulled, as this folder and the server have both changed {}.", listing(paths));
    Diagnostic::new(Code::PullConflict, message).hint(
        "Take the server's with `deckpress pull --force`, which moves yours to .deckpress/edited, \
         or keep yours with `deckpress push --force`, which gives up all the server's changes.",
    )
}

/// Writes the file to `draft`, if it is still the one that the server listed.
async fn download(client: &Client, file: &StoredFile, draft: &Path) -> Result<(), Diagnostics> {
    let route: Vec<&str> = ["projects", &client.name, "files"].into_iter().chain(file.path.split('/')).collect();
    let mut response = client.call(client.request(Method::GET, &route)).await?;
    let failed = |error| unwritable(draft, error);
    let mut writer = File::create_new(draft).map_err(failed)?;
    let mut hasher = blake3::Hasher::new();
    while hasher.count() <= file.bytes
        && let Some(part) = response.chunk().await.map_err(|error| client.broken(&error))?
    {
        hasher.update(&part);
        writer.write_all(&part).map_err(failed)?;
    }
    if Hash::from(hasher.finalize()) != file.hash {
        let message = format!("Nothing was pulled, as {} changed on the server meanwhile.", quoted(&file.path));
        return Err(Diagnostic::new(Code::PullFailed, message).hint("Pull again.").into());
    }
    Ok(())
}
