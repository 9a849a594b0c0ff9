//! Files and folders in Google Drive.

use std::collections::HashSet;

use reqwest::StatusCode;
use reqwest::header::HeaderName;
use serde::{Deserialize, Serialize};

use super::link::{folder_id, resource_key};
use super::needs_sign_in;
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::panics::lock;
use crate::base::remote::{DriveFile, Link};
use crate::fetch::Cached;
use crate::fetch::saved::{Freshness, Json, Stem};
use crate::fetch::session::{Fetched, Purpose, Session};
use crate::fetch::transport::Request;

const LISTED_FIELDS: &str = "nextPageToken,files(id,name,mimeType,md5Checksum,resourceKey,\
    shortcutDetails(targetId,targetMimeType,targetResourceKey))";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    #[serde(default)]
    files: Vec<ListedFile>,
    next_page_token: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ListedFile {
    id: String,
    name: String,
    #[serde(default)]
    mime_type: String,
    md5_checksum: Option<String>,
    resource_key: Option<String>,
    shortcut_details: Option<Shortcut>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Shortcut {
    target_id: String,
    #[serde(default)]
    target_mime_type: String,
    target_resource_key: Option<String>,
}

impl Session {
    /// Keeps the resource key of a pasted link, if it has one, for the requests that name its id.
    pub(in crate::fetch) fn note_resource_key(&self, source: &str) {
        lock(&self.google.resource_keys).extend(resource_key(source));
    }

    fn with_resource_key(&self, mut request: Request, id: &str) -> Request {
        let pair = lock(&self.google.resource_keys).get(id).and_then(|key| format!("{id}/{key}").parse().ok());
        request.headers.extend(pair.map(|pair| (HeaderName::from_static("x-goog-drive-resource-keys"), pair)));
        request
    }

    pub(in crate::fetch) fn drive_file(&self, id: &str, purpose: Purpose) -> Fetched {
        if self.account().has_credentials() {
            return self.api_file(id, purpose);
        }
        let request = Request::under(&self.account().settings.download_url, &["download"]);
        // Without `confirm`, a large file gives a page about virus scanning.
        let request = request.query("id", id).query("export", "download").query("confirm", "t");
        let key = lock(&self.google.resource_keys).get(id).cloned();
        let request = key.iter().fold(request, |request, key| request.query("resourcekey", key));
        self.revalidate(request, self.freshness(purpose), |reply, url| match reply.status {
            _ if needs_sign_in(reply) => Err(self.out_of_reach("file", id)),
            StatusCode::OK => Ok(true),
            _ if reply.is_absent() => Ok(false),
            _ => Err(reply.unexpected(url)),
        })
    }

    fn api_file(&self, id: &str, purpose: Purpose) -> Fetched {
        let key = Hash::of_parts(["drive", id]);
        let cached = self.cached(&key)?;
        let listed = lock(&self.google.checksums).get(id).cloned();
        let needs_no_asking = self.freshness(purpose) == Freshness::LastRead;
        let checksum = match (&listed, &cached) {
            (Some(listed), _) => listed.clone(),
            (None, Some(cached)) if needs_no_asking => cached.validator.clone(),
            (None, _) => self.checksum(id)?,
        };
        if listed.is_none() && purpose == Purpose::Image {
            self.note_linked_image(id, &checksum);
        }
        let is_current = |cached: &Cached| cached.validator == checksum && (needs_no_asking || !checksum.is_empty());
        if let Some(cached) = cached.filter(is_current) {
            return Ok(Some(cached.content));
        }
        let (reply, url) = self.call_api(self.file_request(id).query("alt", "media"))?;
        match reply.status {
            StatusCode::OK => self.keep(&key, &checksum, reply.body),
            // Drive answers the same for a private file as for none, and a private one must not become a placeholder.
            StatusCode::NOT_FOUND => Err(self.out_of_reach("file", id)),
            _ => Err(self.api_failed(&reply, &url)),
        }
    }

    pub(in crate::fetch) fn list_drive_folder(&self, folder: &str) -> Result<Vec<DriveFile>, Diagnostic> {
        self.note_resource_key(folder);
        let folder = folder_id(folder)?;
        self.google.folders.get(folder.clone(), || self.list(&folder))
    }

    pub(in crate::fetch) fn hash_of_listings(&self) -> Hash {
        Hash::of_parts(lock(&self.google.listed).iter().flatten())
    }

    fn entries(&self, folder: &str) -> Result<Vec<ListedFile>, Diagnostic> {
        if !self.account().has_credentials() {
            return Err(Diagnostic::new(Code::GoogleCredentials, "Google lists a Drive folder only with credentials.")
                .hint("Set google.api_key or google.service_account, or put each image's own link in the sheet."));
        }
        let mut page = self.folder_page(folder, None)?;
        let mut entries = std::mem::take(&mut page.files);
        while let Some(token) = page.next_page_token {
            page = self.folder_page(folder, Some(&token))?;
            entries.append(&mut page.files);
        }
        if entries.is_empty() {
            self.ensure_shared(folder)?;
        }
        Ok(entries)
    }

    fn list(&self, folder: &str) -> Result<Vec<DriveFile>, Diagnostic> {
        let Json(entries) =
            self.last_read.answer(&Stem::of_folder(folder), folder, || self.entries(folder).map(Json))?;
        if entries.is_empty() {
            let empty = Diagnostic::new(Code::FolderEmpty, format!("The Drive folder {folder} is empty."));
            self.warn(empty.hint("Put the images in the folder itself, or take it out of DriveFolders."));
        }
        let mut seen = HashSet::new();
        let mut files = Vec::new();
        for ListedFile { id, name, mime_type, md5_checksum, resource_key, shortcut_details } in entries {
            let (id, kind, key) = match shortcut_details {
                Some(to) => (to.target_id, to.target_mime_type, to.target_resource_key),
                None => (id, mime_type, resource_key),
            };
            let listed = [folder, &name, &id, md5_checksum.as_deref().unwrap_or_default()];
            lock(&self.google.listed).insert(listed.map(str::to_owned));
            lock(&self.google.checksums).extend(md5_checksum.map(|checksum| (id.clone(), checksum)));
            lock(&self.google.resource_keys).extend(key.map(|key| (id.clone(), key)));
            // Folders and Google's own documents have no bytes, and a shortcut beside its target is no second file.
            if !kind.starts_with("application/vnd.google-apps.") && seen.insert((name.clone(), id.clone())) {
                files.push(DriveFile { name, link: Link::Drive(id) });
            }
        }
        files.sort_by(|a, b| (&a.name, &a.link).cmp(&(&b.name, &b.link)));
        Ok(files)
    }

    /// A listing is a search, which finds nothing in a private folder. Its art must not turn into placeholders.
    fn ensure_shared(&self, folder: &str) -> Result<(), Diagnostic> {
        let (reply, url) = self.call_api(self.file_request(folder).query("fields", "id"))?;
        match reply.status {
            StatusCode::OK => Ok(()),
            StatusCode::FORBIDDEN | StatusCode::NOT_FOUND => Err(self.out_of_reach("folder", folder)),
            _ => Err(self.api_failed(&reply, &url)),
        }
    }

    pub(super) fn file_request(&self, id: &str) -> Request {
        let request = Request::under(&self.account().settings.drive_url, &["drive", "v3", "files", id]);
        self.with_resource_key(request.query("supportsAllDrives", "true"), id)
    }

    fn folder_page(&self, folder: &str, token: Option<&str>) -> Result<Page, Diagnostic> {
        let request = Request::under(&self.account().settings.drive_url, &["drive", "v3", "files"])
            .query("q", &format!("'{folder}' in parents and trashed=false"))
            .query("fields", LISTED_FIELDS)
            .query("pageSize", "1000")
            .query("supportsAllDrives", "true")
            .query("includeItemsFromAllDrives", "true");
        let request = token.iter().fold(request, |request, token| request.query("pageToken", token));
        let (reply, url) = self.call_api(self.with_resource_key(request, folder))?;
        match reply.status {
            StatusCode::FORBIDDEN | StatusCode::NOT_FOUND => Err(self.out_of_reach("folder", folder)),
            _ => self.api_json(&reply, &url),
        }
    }

    pub(super) fn out_of_reach(&self, kind: &str, id: &str) -> Diagnostic {
        let message = format!("The Drive {kind} {id} is not shared with Deckpress, or does not exist.");
        Diagnostic::new(Code::FileNotShared, message).hint(self.account().how_to_share())
    }
}
