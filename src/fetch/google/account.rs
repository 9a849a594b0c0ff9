//! Who Deckpress is to Google: nobody, the holder of an API key, or a service account.

use std::sync::OnceLock;
use std::time::Duration;

use gcp_auth::{CustomServiceAccount, TokenProvider};
use serde::Deserialize;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::fetch::GoogleSettings;
use crate::fetch::transport::Request;

/// It covers the Sheets API too.
const SCOPE: &str = "https://www.googleapis.com/auth/drive.readonly";

pub struct Account {
    pub settings: GoogleSettings,
    /// Set once the key file has been read, so that a missing file can be mended without a restart.
    service: OnceLock<ServiceAccount>,
}

struct ServiceAccount {
    email: String,
    tokens: CustomServiceAccount,
}

impl Account {
    pub fn new(settings: GoogleSettings) -> Self {
        Self { settings, service: OnceLock::new() }
    }

    pub fn has_credentials(&self) -> bool {
        self.is_service_account() || !self.settings.api_key.is_empty()
    }

    fn is_service_account(&self) -> bool {
        !self.settings.service_account.as_os_str().is_empty()
    }

    fn service(&self) -> Result<&ServiceAccount, Diagnostic> {
        #[derive(Deserialize)]
        struct KeyFile {
            client_email: String,
        }
        if let Some(service) = self.service.get() {
            return Ok(service);
        }
        let unusable = |cause: &str| {
            Diagnostic::new(
                Code::GoogleCredentials,
                format!("The file in google.service_account is unusable: {cause}."),
            )
            .hint("Give the path of the JSON key that Google Cloud made for the service account.")
        };
        let json = std::fs::read_to_string(&self.settings.service_account);
        let json = json.map_err(|error| unusable(&error.to_string()))?;
        let KeyFile { client_email } = serde_json::from_str(&json).map_err(|_| unusable("it is not a JSON key"))?;
        let tokens = CustomServiceAccount::from_json(&json).map_err(|error| unusable(&error.to_string()))?;
        Ok(self.service.get_or_init(|| ServiceAccount { email: client_email, tokens }))
    }

    /// Adds the credentials to a request for one of the configured Google hosts.
    pub async fn authorize(&self, request: Request, timeout: Duration) -> Result<Request, Diagnostic> {
        if !self.is_service_account() {
            return Ok(request.query("key", &self.settings.api_key));
        }
        let service = self.service()?;
        let no_token = |cause: String| {
            Diagnostic::new(Code::GoogleCredentials, format!("Google gave {} no access token: {cause}.", service.email))
                .hint("Check that its key has not been deleted, that the clock is right, and that Google is reachable.")
        };
        let token = tokio::time::timeout(timeout, service.tokens.token(&[SCOPE])).await;
        let token = token.map_err(|_| no_token("it timed out".into()))?.map_err(|error| no_token(error.to_string()))?;
        Ok(Request { bearer: Some(token.as_str().to_owned()), ..request })
    }

    /// What the owner of a sheet, file or folder does to let us read it.
    pub fn how_to_share(&self) -> String {
        match self.service.get() {
            Some(service) => format!("Open it, choose Share, and add {} as a Viewer.", service.email),
            None => "Open it, choose Share, and set General access to \"Anyone with the link\" as a Viewer.".into(),
        }
    }

    /// The error for credentials that Google does not accept, in Google's words.
    pub fn refused(&self, message: &str) -> Diagnostic {
        let setting = if self.is_service_account() { "google.service_account" } else { "google.api_key" };
        let message = format!("Google refused {setting}. {}", self.without_key(message));
        Diagnostic::new(Code::GoogleCredentials, message.trim_end())
            .hint("Check the setting, and that its Google Cloud project has the Sheets and Drive APIs enabled.")
    }

    /// Some of Google's messages quote the key.
    pub fn without_key(&self, message: &str) -> String {
        match self.settings.api_key.as_str() {
            "" => message.to_owned(),
            key => message.replace(key, "…"),
        }
    }
}
