//! Google Sheets and Drive. With credentials they are read through the APIs, and without through the download
//! addresses that a browser uses.

mod account;
mod checksums;
mod drive;
mod grid;
mod link;
mod sheets;
mod token;

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use reqwest::StatusCode;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use url::Url;

pub use self::account::Account;
pub use self::link::{GoogleLink, file_id};
use super::session::{Memo, Session};
use super::transport::{Reply, Request, failed};
use crate::base::diagnostic::Diagnostic;
use crate::base::panics::lock;
use crate::base::remote::DriveFile;

/// `None` if the id is not that of a Google Sheet. It may be that of an uploaded file.
type IfSheet<T> = Result<Option<T>, Diagnostic>;

/// What one run has learnt, so that all its tabs come from one download and cost few requests.
#[derive(Default)]
pub struct RunMemos {
    workbooks: Memo<Url, IfSheet<Bytes>>,
    tabs: Memo<String, IfSheet<Arc<[sheets::TabInfo]>>>,
    folders: Memo<String, Result<Vec<DriveFile>, Diagnostic>>,
    /// What the folders that were listed hold: each file's folder, name, id and checksum.
    listed: Mutex<BTreeSet<[String; 4]>>,
    /// By file id, from those folders.
    checksums: Mutex<HashMap<String, String>>,
    /// By file id, of files in none of them.
    asked_checksums: Memo<String, Result<String, Diagnostic>>,
    /// Why the service account got no token. The run has failed, so it does not ask again for each file.
    sign_in_fault: Mutex<Option<Diagnostic>>,
    /// By id, from those folders and from pasted links.
    resource_keys: Mutex<HashMap<String, String>>,
}

/// The body of an API's refusal.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Refusal {
    message: String,
    status: String,
}

impl Refusal {
    fn of(reply: &Reply) -> Self {
        #[derive(Deserialize)]
        struct Envelope {
            error: Refusal,
        }
        serde_json::from_slice(&reply.body).map(|Envelope { error }| error).unwrap_or_default()
    }
}

impl Session {
    fn account(&self) -> &Account {
        &self.fetcher.google
    }

    fn authorized(&self, request: Request) -> Result<Request, Diagnostic> {
        let mut fault = lock(&self.google.sign_in_fault);
        if let Some(fault) = &*fault {
            return Err(fault.clone());
        }
        let authorized = self.wait(self.account().authorize(request, &self.fetcher.transport));
        authorized.inspect_err(|failure| *fault = Some(failure.clone()))
    }

    /// Calls an API with the credentials. A fault in them is an error here; any other answer is the caller's to judge.
    fn call_api(&self, request: Request) -> Result<(Reply, Url), Diagnostic> {
        let request = self.authorized(request)?;
        let reply = self.get(&request)?;
        if reply.status.is_client_error() {
            let Refusal { message, .. } = Refusal::of(&reply);
            let details = String::from_utf8_lossy(&reply.body);
            let reasons = ["API_KEY_", "API key", "SERVICE_DISABLED", "accessNotConfigured"];
            if reply.status == StatusCode::UNAUTHORIZED || reasons.iter().any(|reason| details.contains(reason)) {
                return Err(self.account().refused(&message));
            }
        }
        Ok((reply, request.url))
    }

    /// The error for an API's answer that nothing else explains.
    fn api_failed(&self, reply: &Reply, url: &Url) -> Diagnostic {
        let message = self.account().without_key(&Refusal::of(reply).message);
        failed(url, format!("Google answered {}. {message}", reply.status).trim_end_matches(['.', ' ']))
    }

    fn api_json<T: DeserializeOwned>(&self, reply: &Reply, url: &Url) -> Result<T, Diagnostic> {
        if reply.status != StatusCode::OK {
            return Err(self.api_failed(reply, url));
        }
        serde_json::from_slice(&reply.body).map_err(|_| failed(url, "the answer is not what Google's API sends"))
    }
}

/// Whether a request with no credentials was turned away, or led to a sign-in page.
fn needs_sign_in(reply: &Reply) -> bool {
    matches!(reply.status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN)
        || (reply.status == StatusCode::OK && reply.is_web_page())
}
