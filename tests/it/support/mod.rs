//! What the tests share: a real server, the engine without HTTP, and outside tools.

mod app;
mod call;
mod engine;

use std::path::PathBuf;
use std::process::Command;

pub use self::app::TestApp;
pub use self::call::{Call, Reply, zip};
pub use self::engine::{CACHES, Rendered, project, render, render_after, with_build};

/// A command for a program on the `PATH`. Without it the test has nothing to check with, which is a failure only in CI.
pub fn tool(name: &str) -> Option<Command> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let found: Option<PathBuf> =
        std::env::split_paths(&path).map(|folder| folder.join(&file)).find(|path| path.is_file());
    if found.is_none() {
        assert!(std::env::var_os("CI").is_none(), "{name} is not installed");
        eprintln!("skipped: {name} is not installed");
    }
    found.map(Command::new)
}
