//! Who Deckpress is to Google: nobody, the holder of an API key, or a service account.

use std::sync::OnceLock;

use super::token::ServiceAccount;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::fetch::GoogleSettings;
use crate::fetch::transport::{Request, Transport};

pub struct Account {
    pub settings: GoogleSettings,
    /// Set once the key file has been read, so that a missing file can be mended without a restart.
    service: OnceLock<ServiceAccount>,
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
        let service = ServiceAccount::from_json(&json).map_err(|cause| unusable(&cause))?;
        Ok(self.service.get_or_init(|| service))
    }

    /// Adds the credentials to a request for one of the configured Google hosts.
    pub async fn authorize(&self, request: Request, transport: &Transport) -> Result<Request, Diagnostic> {
        if !self.is_service_account() {
            return Ok(request.query("key", &self.settings.api_key));
        }
        Ok(Request { bearer: Some(self.service()?.token(transport).await?), ..request })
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
