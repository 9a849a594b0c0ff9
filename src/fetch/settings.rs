//! The `[fetch]` and `[google]` sections of the settings. Their values are in `config/default.toml`.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer};
use url::Url;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FetchSettings {
    /// Each is `host` or `host:port`, and may be reached although its address is not public.
    #[serde(deserialize_with = "list_or_commas")]
    pub allow_hosts: Vec<String>,
    /// How long the other side may stay silent.
    pub timeout_seconds: u64,
    /// Further tries after a 5xx or a broken connection.
    pub retries: u32,
    /// The pause before the first retry. Each later one is twice as long.
    pub retry_milliseconds: u64,
    pub iconify_url: Url,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GoogleSettings {
    /// Empty for none.
    pub api_key: String,
    /// The JSON key file of a service account, or empty. It wins over `api_key`.
    pub service_account: PathBuf,
    pub docs_url: Url,
    pub sheets_url: Url,
    pub drive_url: Url,
    pub download_url: Url,
    /// Where those hosts redirect a download to. A host below it is then trusted as they are.
    pub content_domain: String,
}

impl fmt::Debug for GoogleSettings {
    /// Leaves out the key, so that it cannot reach a log.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GoogleSettings").field("service_account", &self.service_account).finish_non_exhaustive()
    }
}

/// An environment variable cannot hold a list, so `a, b` is one too.
fn list_or_commas<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a list of hosts")]
    enum Hosts {
        List(Vec<String>),
        Commas(String),
    }
    Ok(match Hosts::deserialize(deserializer)? {
        Hosts::List(hosts) => hosts,
        Hosts::Commas(text) => text.split([',', ' ']).filter(|host| !host.is_empty()).map(str::to_owned).collect(),
    })
}
