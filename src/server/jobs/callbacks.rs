//! Posting an ended job to its `callback` URL, until the other side has taken it.

use std::collections::HashSet;
use std::io;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use reqwest::StatusCode;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName};

use super::signature::{Key, Message};
use super::{Jobs, Result, logged, sleep_until};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::fetch::Reply;
use crate::server::store::{self, CallbackStatus, DueCallback};

/// One slow receiver does not hold up the others.
const AT_ONCE: u32 = 16;
const LONGEST_PAUSE: Duration = Duration::from_hours(24);

impl Jobs {
    pub(super) async fn callback_key(&self, project: Option<&str>) -> Result<Key> {
        let own = match project {
            Some(project) => self.0.store.webhook_secret(project).await?,
            None => None,
        };
        let key = own.as_deref().or(self.0.settings.callbacks.secret.get()).and_then(Key::parse);
        key.ok_or_else(|| {
            Diagnostic::new(Code::CallbackSecretMissing, "There is no secret to sign the callback with.")
                .hint("Set callbacks.secret, or give the stored project a webhook.")
                .into()
        })
    }

    pub(super) async fn send_callbacks(self) {
        let mut sending = FuturesUnordered::new();
        let mut jobs_in_flight = HashSet::new();
        loop {
            let pending = logged("looking for callbacks", self.0.store.pending_callbacks(AT_ONCE + 1).await);
            let mut wake_at = pending.is_none().then(|| store::now() + 1000);
            for callback in pending.into_iter().flatten() {
                if callback.due > store::now() {
                    wake_at = Some(callback.due);
                    break;
                }
                if sending.len() < AT_ONCE as usize && jobs_in_flight.insert(callback.job.clone()) {
                    let attempt = self.0.stopping.clone().run_until_cancelled_owned(self.clone().attempt(callback));
                    sending.push(self.0.tasks.spawn(attempt));
                }
            }
            tokio::select! {
                Some(Ok(Some(job))) = sending.next() => drop(jobs_in_flight.remove(&job)),
                () = sleep_until(&self.0.callback_due, wake_at) => {}
            }
        }
    }

    /// Gives the job's id.
    async fn attempt(self, callback: DueCallback) -> String {
        let settings = &self.0.settings.callbacks;
        let answer = self.post(&callback).await.map_err(Diagnostics::from);
        let error = match &answer {
            Ok(answer) if answer.status.is_success() => None,
            Ok(answer) => Some(format!("The receiver answered {}.", answer.status)),
            Err(faults) => faults.first().map(|fault| fault.message.clone()),
        };
        let error = error.as_deref();
        let answer = answer.ok();
        let is_unwanted = answer.as_ref().is_some_and(|answer| answer.status == StatusCode::GONE);
        let status = match error {
            None => CallbackStatus::Delivered,
            Some(_) if is_unwanted || callback.attempts + 1 >= settings.attempts.get() => CallbackStatus::Failed,
            Some(_) => CallbackStatus::Pending,
        };
        let first_pause = Duration::from_secs(settings.retry_seconds.into());
        let backoff = first_pause.saturating_mul(3_u32.saturating_pow(callback.attempts));
        let asked_pause = answer.and_then(|answer| answer.retry_after()).unwrap_or_default();
        let pause = backoff.max(asked_pause);
        let due = store::now() + pause.min(LONGEST_PAUSE).as_millis() as i64;
        let record = || self.0.store.callback_tried(&callback.job, status, error, due);
        while logged("recording a callback", record().await).is_none() {
            tokio::time::sleep(Duration::from_secs(5)).await;
        }
        callback.job
    }

    async fn post(&self, callback: &DueCallback) -> Result<Reply> {
        let job = store::Job { callback: None, ..self.job(&callback.job).await? };
        let body = serde_json::to_vec(&job).map_err(io::Error::from)?;
        // The id is the same at each attempt, so that the receiver can tell a repeat.
        let id = format!("msg_{}", job.id);
        let timestamp = (store::now() / 1000).to_string();
        let key = self.callback_key(callback.project.as_deref()).await?;
        let signature = key.sign(Message { id: &id, timestamp: &timestamp, body: &body });
        let mut headers = HeaderMap::new();
        for (name, value) in [
            (CONTENT_TYPE, "application/json"),
            (HeaderName::from_static("webhook-id"), &id),
            (HeaderName::from_static("webhook-timestamp"), &timestamp),
            (HeaderName::from_static("webhook-signature"), &signature),
        ] {
            headers.insert(name, value.parse().map_err(io::Error::other)?);
        }
        Ok(self.0.fetcher.post(&callback.url, headers, body.into()).await?)
    }
}
