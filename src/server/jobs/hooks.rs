//! A project's webhook: its secret, its Apps Script, and the calls that it takes.

use serde::Serialize;
use utoipa::ToSchema;

use super::signature::{self, Key, Message, TOLERANCE_SECONDS};
use super::{Error, Jobs, Result};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::server::store::{self, Cause, Condition};

const APPS_SCRIPT: &str = include_str!("apps_script.js");

#[derive(Serialize, ToSchema)]
pub struct Webhook {
    pub url: String,
    pub secret: String,
    /// To paste into a Google Sheet, under Extensions > Apps Script. It holds the secret.
    pub apps_script: String,
}

impl Jobs {
    /// Gives the project a new secret. The old one stops working.
    pub async fn rotate_webhook(&self, project: &str, condition: &Condition) -> Result<Webhook> {
        let secret = signature::new_secret();
        self.0.store.set_webhook_secret(project, Some(&secret), condition).await?;
        Ok(self.webhook_with(project, secret))
    }

    pub async fn webhook(&self, project: &str) -> Result<Webhook> {
        self.project_summary(project).await?;
        let none = || {
            let fault = Diagnostic::new(Code::WebhookUnknown, "The project has no webhook.");
            Error::NotFound(fault.hint(format!("PUT /projects/{project}/webhook makes one.")))
        };
        let secret = self.0.store.webhook_secret(project).await?.ok_or_else(none)?;
        Ok(self.webhook_with(project, secret))
    }

    fn webhook_with(&self, project: &str, secret: String) -> Webhook {
        let url = format!("{}/hooks/{project}", self.0.public_url);
        let literal = |text: &str| serde_json::Value::from(text).to_string();
        let apps_script =
            APPS_SCRIPT.replacen("\"$SECRET\"", &literal(&secret), 1).replacen("\"$URL\"", &literal(&url), 1);
        Webhook { url, secret, apps_script }
    }

    /// Takes a call of the webhook, and gives the job that will show the edit. A renamed project keeps its old
    /// addresses, which a later project may have too: the secret tells which is meant.
    pub async fn hook(&self, address: &str, message: Message<'_>, signatures: &str) -> Result<String> {
        let refuse =
            |reason: &str, hint| Err(Error::Unsigned(Diagnostic::new(Code::SignatureInvalid, reason).hint(hint)));
        let has_signed = |secret: &str| Key::parse(secret).is_some_and(|key| key.has_signed(message, signatures));
        let signer = self.0.store.webhooks_at(address).await?.into_iter().find(|(_, secret)| has_signed(secret));
        // A stranger learns nothing of which projects exist.
        let Some((project, _)) = signer.filter(|_| !message.id.is_empty()) else {
            return refuse(
                "The call is not signed with this project's secret.",
                "Send webhook-id, webhook-timestamp and webhook-signature. After a new secret, paste the script again.",
            );
        };
        let is_recent = |time: i64| time.abs_diff(store::now() / 1000) <= TOLERANCE_SECONDS;
        if !message.timestamp.parse().is_ok_and(is_recent) {
            let reason = format!("The call's time is more than {TOLERANCE_SECONDS} seconds from the server's.");
            return refuse(&reason, "Send seconds since 1970, and check both clocks.");
        }
        self.sources_changed(&project, Cause::Hook, Some(message.id)).await
    }

    pub(super) async fn sources_changed(&self, project: &str, cause: Cause, call: Option<&str>) -> Result<String> {
        self.0.store.ensure_room(0)?;
        let job = self.0.store.sources_changed(project, cause, call, self.0.settings.limits.queued_jobs).await?;
        self.0.work.notify_one();
        job.map_err(|refusal| self.refused(refusal, project))
    }
}
