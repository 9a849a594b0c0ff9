//! The settings: built-in values, then a file, then `DECKPRESS_SECTION__KEY` variables. The caller applies flags.

use std::fmt;
use std::net::SocketAddr;
use std::num::{NonZeroU32, NonZeroU64};
use std::path::{Path, PathBuf};

use config::{Config, Environment, File, FileFormat};
use serde::Deserialize;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits::{DEFAULT_SETTINGS, Limits};
use crate::base::remote::is_url;
use crate::fetch::{FetchSettings, GoogleSettings};

/// `config/default.toml` explains each value.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub server: ServerSettings,
    pub store: StoreSettings,
    pub jobs: JobSettings,
    pub cache: CacheSettings,
    pub callbacks: CallbackSettings,
    pub fetch: FetchSettings,
    pub google: GoogleSettings,
    pub limits: Limits,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ServerSettings {
    pub listen: SocketAddr,
    pub api_key: Secret,
    pub public_url: String,
    pub stall_seconds: NonZeroU64,
    pub log_requests: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoreSettings {
    pub data: PathBuf,
    pub keep_days: f64,
    pub collect_seconds: NonZeroU64,
    pub min_free_bytes: u64,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JobSettings {
    pub workers: NonZeroU32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CacheSettings {
    pub bytes: u64,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CallbackSettings {
    pub secret: Secret,
    pub attempts: NonZeroU32,
    pub retry_seconds: u32,
}

/// Text that stays out of logs. Empty means that none is set.
#[derive(Clone, Default, Deserialize)]
pub struct Secret(String);

impl Secret {
    pub fn get(&self) -> Option<&str> {
        Some(self.0.trim()).filter(|text| !text.is_empty())
    }
}

impl From<&str> for Secret {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.get().is_some() { "(hidden)" } else { "(none)" })
    }
}

impl Settings {
    pub fn load(file: Option<&Path>) -> Result<Self, Diagnostic> {
        // Variables with no section, such as DECKPRESS_SERVER, belong to command-line flags.
        let variables = std::env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
            .filter(|(name, _)| name.contains("__"));
        Self::layered(file, variables.collect())
    }

    fn layered(file: Option<&Path>, variables: config::Map<String, String>) -> Result<Self, Diagnostic> {
        let mut layers = Config::builder().add_source(File::from_str(DEFAULT_SETTINGS, FileFormat::Toml));
        if let Some(file) = file {
            layers = layers.add_source(File::from(file).format(FileFormat::Toml));
        }
        let variables =
            Environment::with_prefix("DECKPRESS").prefix_separator("_").separator("__").source(Some(variables));
        let settings = layers.add_source(variables).build().and_then(Config::try_deserialize::<Self>);
        let settings = settings.map_err(|error| invalid(error.to_string().trim()))?;
        let public_url = &settings.server.public_url;
        if !public_url.is_empty() && !is_url(public_url) {
            return Err(invalid("server.public_url must start with http:// or https://"));
        }
        if settings.store.data.as_os_str().is_empty() {
            return Err(invalid("store.data must name a folder"));
        }
        if settings.store.keep_days.is_nan() || settings.store.keep_days <= 0.0 {
            return Err(invalid("store.keep_days must be above 0"));
        }
        Ok(settings)
    }
}

/// The built-in values alone.
impl Default for Settings {
    fn default() -> Self {
        Self::layered(None, config::Map::new()).expect("the built-in settings are valid")
    }
}

pub(crate) fn invalid(reason: &str) -> Diagnostic {
    Diagnostic::new(Code::SettingsInvalid, format!("The settings cannot be used: {reason}."))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layered(toml: &str, variables: &[(&str, &str)]) -> Result<Settings, Diagnostic> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, toml).unwrap();
        Settings::layered(Some(file.path()), variables.iter().map(|&(k, v)| (k.into(), v.into())).collect())
    }

    #[test]
    fn a_variable_beats_the_file_which_beats_the_built_in_value() {
        let variables = [("DECKPRESS_LIMITS__ITEMS", "7"), ("DECKPRESS_SERVER__API_KEY", "007")];
        let settings = layered("[limits]\nitems = 5\ncopies = 6", &variables).unwrap();
        assert_eq!((settings.limits.items, settings.limits.copies, settings.limits.nesting), (7, 6, 64));
        assert_eq!(settings.server.api_key.get(), Some("007"));
        assert!(!format!("{:?}", settings.server).contains("007"));
    }

    #[test]
    fn a_misspelt_or_senseless_setting_is_refused_by_name() {
        for (toml, named) in [
            ("[server]\napikey = 'x'", "apikey"),
            ("[jobs]\nworkers = 0", "workers"),
            ("[store]\nkeep_days = -1", "keep_days"),
            ("[store]\ndata = ''", "store.data"),
            ("[server]\npublic_url = 'cards.example'", "public_url"),
        ] {
            let message = layered(toml, &[]).unwrap_err().message;
            assert!(message.contains(named), "{message}");
        }
    }
}
