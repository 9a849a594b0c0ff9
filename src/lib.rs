//! Deckpress turns a template and a spreadsheet into a tabletop game.
//!
//! Each folder is a stage, and imports only those before it: `base`, then `data` and `paint`, `design`, `export`,
//! `play`, `pipeline`, `fetch`, `server` and `cli`. `docs/architecture.md` shows how they fit together.
//!
//! Only what is named here can be reached from outside: `main` for the binary, and the rest for the tests and the
//! fuzzer. So the compiler finds whatever else falls out of use.

mod base;
mod cli;
mod data;
mod design;
mod export;
mod fetch;
mod paint;
mod pipeline;
mod play;
mod server;

pub use self::base::cache::Caches;
pub use self::base::content::{Content, Hash, Source};
pub use self::base::diagnostic::{Code, Diagnostic, Diagnostics, Severity};
pub use self::base::json::parse as parse_json;
pub use self::base::limits::{DEFAULT_SETTINGS, Limits};
pub use self::base::output::{Monitor, OutputFile, OutputKind, Side, Sink};
pub use self::base::project::Project;
pub use self::base::remote::{Link, Offline, Remote, Tab};
pub use self::cli::main;
pub use self::data::items::schema as items_schema;
pub use self::data::pnpink::header::Header;
pub use self::data::sheet::{DecimalStyle, Loader, number, read as read_sheet};
pub use self::design::template::condition::Condition;
pub use self::design::template::reference::Pattern;
pub use self::design::template::schema as template_schema;
pub use self::fetch::{Cache, Cached, Fetcher, NoCache, Session, client_builder};
pub use self::pipeline::{Build, Options, Outcome, Past, Pick, Preview, Sources, Stats};
pub use self::play::check as check_rules;
pub use self::play::dice::{Formula, Odds, Throw};
pub use self::server::http::Server;
pub use self::server::settings::{Settings, StoreSettings};
pub use self::server::studio::router as studio_router;

pub mod store {
    pub use crate::server::store::{
        Condition, Download, Ending, Error, Files, NewJob, Outputs, Progress, Request, Result, Status, Store, Success,
        now,
    };
}
