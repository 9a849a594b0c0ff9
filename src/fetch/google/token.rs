//! A service account's access token. It is asked for through our own transport, which knows the proxy.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE;
use gcp_auth::{CustomServiceAccount, Token};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Mutex;
use url::Url;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::fetch::transport::{Request, Transport};

/// It covers the Sheets API too.
const SCOPE: &str = "https://www.googleapis.com/auth/drive.readonly";
const GRANT_TYPE: &str = "urn:ietf:params:oauth:grant-type:jwt-bearer";
/// Google allows an hour at most.
const ASSERTION_SECONDS: i64 = 3000;

pub struct ServiceAccount {
    pub email: String,
    token_url: Url,
    key: CustomServiceAccount,
    token: Mutex<Option<Token>>,
}

impl ServiceAccount {
    /// The error says what is wrong with the key file.
    pub fn from_json(json: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct KeyFile {
            client_email: String,
            token_uri: Url,
        }
        let KeyFile { client_email, token_uri } = serde_json::from_str(json).map_err(|_| "it is not a JSON key")?;
        let key = CustomServiceAccount::from_json(json).map_err(|error| error.to_string())?;
        Ok(Self { email: client_email, token_url: token_uri, key, token: Mutex::default() })
    }

    pub async fn token(&self, transport: &Transport) -> Result<String, Diagnostic> {
        let mut kept = self.token.lock().await;
        let token = match kept.take().filter(|token| !token.has_expired()) {
            Some(token) => token,
            None => self.sign_in(transport).await?,
        };
        Ok(kept.insert(token).as_str().to_owned())
    }

    async fn sign_in(&self, transport: &Transport) -> Result<Token, Diagnostic> {
        let form = url::form_urlencoded::Serializer::new(String::new())
            .append_pair("grant_type", GRANT_TYPE)
            .append_pair("assertion", &self.assertion()?)
            .finish();
        let request = Request { trusted: true, form: Some(form), ..Request::new(self.token_url.clone()) };
        let reply = transport.send(&request).await?;
        serde_json::from_slice(&reply.body).map_err(|_| self.no_token(&format!("the answer was {}", reply.status)))
    }

    /// A JSON Web Token that says who asks.
    fn assertion(&self) -> Result<String, Diagnostic> {
        let now = Timestamp::now().as_second();
        let header = json!({"alg": "RS256", "typ": "JWT"});
        let claims = json!({
            "iss": self.email, "aud": self.token_url, "scope": SCOPE, "iat": now, "exp": now + ASSERTION_SECONDS,
        });
        let signed = [header, claims].map(|part| URL_SAFE.encode(part.to_string())).join(".");
        let signature = self.key.signer().sign(signed.as_bytes()).map_err(|error| self.no_token(&error.to_string()))?;
        Ok(format!("{signed}.{}", URL_SAFE.encode(signature)))
    }

    fn no_token(&self, cause: &str) -> Diagnostic {
        Diagnostic::new(Code::GoogleCredentials, format!("Google gave {} no access token: {cause}.", self.email))
            .hint("Check that its key has not been deleted, and that the clock is right.")
    }
}
