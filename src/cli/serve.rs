//! `deckpress serve` and `deckpress backup`.

use std::net::SocketAddr;
use std::path::PathBuf;

use super::{Failed, runtime, say};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::server::settings::Settings;
use crate::server::store::Store;
use crate::server::{http, studio};

#[derive(clap::Args)]
pub struct Serve {
    /// Where to listen, such as 127.0.0.1:8080. Any address but loopback needs server.api_key
    #[arg(long, value_name = "ADDR")]
    listen: Option<SocketAddr>,
    /// The folder of the store, made at the first start
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Render a built-in example, and print its links
    #[arg(long)]
    demo: bool,
}

impl Serve {
    pub fn run(self, mut settings: Settings) -> Result<(), Failed> {
        settings.server.listen = self.listen.unwrap_or(settings.server.listen);
        settings.store.data = self.data.unwrap_or(settings.store.data);
        tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).init();
        Ok(runtime()?.block_on(http::serve(settings, studio::router(), self.demo))?)
    }
}

#[derive(clap::Args)]
pub struct Backup {
    /// The file to write. To restore it, start a server on a folder that holds it as deckpress.db
    file: PathBuf,
    /// The folder of the store
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

impl Backup {
    pub fn run(self, settings: Settings) -> Result<(), Failed> {
        let data = self.data.unwrap_or(settings.store.data);
        let from = data.display();
        let to = self.file.display();
        runtime()?.block_on(Store::backup(&data, &self.file)).map_err(|error| {
            Diagnostic::new(Code::BackupFailed, format!("The store in {from} was not copied to {to}: {error}."))
                .hint("Give the server's folder with --data, and a file that does not exist yet.")
        })?;
        say(format_args!("Copied the store in {from} to {to}"));
        Ok(())
    }
}
