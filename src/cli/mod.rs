//! The command line: a thin front over the same pipeline that the server runs.
//!
//! Each command is a type that clap fills in, with a `run`. Those that read a project share a `workspace`: its folder,
//! the options and the way to the network. `local` does with plain files what the server's store does with SQLite: it
//! reads the project, keeps what was fetched and takes the outputs. `push` and `pull` share a `client` of the server.
//! `report` prints diagnostics beside the lines that they are about. A command that fails has already said why, and
//! gives only [`Failed`].

mod check;
mod client;
mod local;
mod new;
mod pull;
mod push;
mod render;
mod report;
mod resolve;
mod roll;
mod serve;
mod watch;
mod workspace;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use tokio::runtime::Runtime;

use self::report::Report;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::server::settings::Settings;

/// Turns a template and a spreadsheet into a tabletop game: card PNGs, print-ready PDFs and game data.
#[derive(Parser)]
#[command(name = "deckpress", version, after_help = "To begin:\n  deckpress new my-game\n  deckpress render my-game")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// A TOML file of settings. DECKPRESS_SECTION__KEY variables override it
    #[arg(long, global = true, value_name = "FILE", display_order = 100)]
    config: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Start a project, from an example or from your own sheet
    New(new::New),
    /// Make a project's PNGs, PDF and other outputs
    Render(render::Render),
    /// Report all that a render would find wrong, and write nothing
    Check(check::Check),
    /// Find items, decks and groups by uid, id, address or name
    Resolve(resolve::Resolve),
    /// Roll dice, or work out their odds
    Roll(roll::Roll),
    /// Run the HTTP service
    Serve(serve::Serve),
    /// Store a folder on a server as a project, sending only what changed
    Push(push::Push),
    /// Bring a stored project's files into a folder, keeping what you changed there
    Pull(pull::Pull),
    /// Copy a server's store to one file, even while it runs
    Backup(serve::Backup),
    /// Print a script that completes these commands in your shell
    Completions { shell: clap_complete::Shell },
}

/// A command that has failed and has already said why.
struct Failed;

impl From<Diagnostics> for Failed {
    fn from(faults: Diagnostics) -> Self {
        Report::default().print(&faults);
        Self
    }
}

impl From<Diagnostic> for Failed {
    fn from(fault: Diagnostic) -> Self {
        Diagnostics::from(fault).into()
    }
}

/// Runs the command in the process's arguments. It exits with 1 if the command fails, and with 2 if they are wrong.
pub fn main() -> ExitCode {
    run(Arguments::parse()).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(Arguments { command, config }: Arguments) -> Result<(), Failed> {
    let settings = Settings::load(config.as_deref())?;
    match command {
        Command::New(new) => new.run(settings),
        Command::Render(render) => render.run(settings),
        Command::Check(check) => check.run(settings),
        Command::Resolve(resolve) => resolve.run(settings),
        Command::Roll(dice) => Ok(roll::run(&dice)?),
        Command::Serve(serve) => serve.run(settings),
        Command::Push(push) => push.run(settings),
        Command::Pull(pull) => pull.run(settings),
        Command::Backup(backup) => backup.run(settings),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "deckpress", &mut script);
            say(String::from_utf8_lossy(&script).trim_end());
            Ok(())
        }
    }
}

fn runtime() -> Result<Runtime, Diagnostic> {
    Runtime::new().map_err(no_threads)
}

fn no_threads(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::Internal, format!("No threads could be started: {error}."))
}

/// Prints a line of a command's answer. Unlike `println!`, it does not panic once `head` has closed the pipe.
fn say(line: impl std::fmt::Display) {
    writeln!(std::io::stdout(), "{line}").ok();
}
