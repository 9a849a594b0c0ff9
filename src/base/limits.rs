//! How much input is too much. The values are in `config/default.toml`.

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Code, Diagnostic};

/// Of a thread that renders. Layout recurses as deep as `limits.nesting`, and work stealing stacks one face on another.
pub const STACK_BYTES: usize = 16 << 20;

/// The `[limits]` section of the settings.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    pub upload_bytes: u64,
    pub unzipped_bytes: u64,
    pub files: u64,
    pub file_bytes: u64,
    pub fetch_bytes: u64,
    pub cells: u64,
    pub items: u64,
    pub copies: u64,
    pub megapixels: u64,
    pub memory_bytes: u64,
    pub face_elements: u64,
    pub face_text_bytes: u64,
    pub nesting: u64,
    pub queued_jobs: u64,
    pub job_seconds: u64,
    pub preview_seconds: u64,
    pub wait_seconds: u64,
}

/// The settings that hold unless a file, the environment or a flag says otherwise.
pub const DEFAULT_SETTINGS: &str = include_str!("../../config/default.toml");

impl Default for Limits {
    fn default() -> Self {
        let file = config::File::from_str(DEFAULT_SETTINGS, config::FileFormat::Toml);
        let settings = config::Config::builder().add_source(file).build();
        settings.and_then(|settings| settings.get("limits")).expect("the built-in settings are valid")
    }
}

impl Limits {
    /// A file is read whole, so one that is too large is refused before that.
    pub(crate) fn allow_file(&self, path: &str, size: u64) -> Result<(), Diagnostic> {
        within(size, "file_bytes", self.file_bytes, "bytes in one file").map_err(|limit| limit.in_file(path))
    }
}

/// The error for passing `limits.<setting>`. `what` is a plural such as "items in the deck".
pub fn exceeded(setting: &str, limit: u64, what: &str) -> Diagnostic {
    Diagnostic::new(Code::LimitExceeded, format!("There are more than {limit} {what} (limits.{setting})."))
        .hint(format!("Use less, or raise limits.{setting} in the settings."))
}

/// Refuses an `amount` above `limits.<setting>`.
pub fn within(amount: u64, setting: &str, limit: u64, what: &str) -> Result<(), Diagnostic> {
    if amount > limit { Err(exceeded(setting, limit, what)) } else { Ok(()) }
}
