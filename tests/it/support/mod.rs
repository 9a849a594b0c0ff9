//! What the tests share: a real server, the engine without HTTP, and outside tools.

mod app;
mod call;
mod engine;

use std::path::Path;
use std::process::Command;

pub use self::app::TestApp;
pub use self::call::{Call, Reply, zip};
pub use self::engine::{CACHES, Rendered, project, render, render_after, with_build};

/// The files under a folder of the repository, by their paths from there.
pub fn folder(path: &str) -> Vec<(String, Vec<u8>)> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    let files = walkdir::WalkDir::new(&top).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let relative = |path: &Path| path.strip_prefix(&top).unwrap().to_str().unwrap().replace('\\', "/");
    files.map(|file| (relative(file.path()), std::fs::read(file.path()).unwrap())).collect()
}

/// A command for a program on the `PATH`.
///
/// A test that needs one names it in `#[test_with::executable(…)]`, above `#[test]`. Compiled on a machine that lacks
/// the program, that test is then reported as ignored.
#[track_caller]
pub fn tool(name: &str) -> Command {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let found = std::env::split_paths(&path).map(|folder| folder.join(&file)).find(|path| path.is_file());
    let Some(program) = found else {
        panic!("{name} is not on the PATH. Install it, or see that this test has #[test_with::executable({name})].");
    };
    Command::new(program)
}

/// Runs a poppler tool on a PDF and gives what it printed.
pub fn poppler(name: &str, arguments: &[&str], pdf: &[u8]) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, pdf).unwrap();
    let mut command = tool(name);
    command.args(arguments).arg(file.path()).args((name == "pdftotext").then_some("-"));
    let output = command.output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}
