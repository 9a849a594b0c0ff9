//! Starting and stopping.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use utoipa_axum::router::OpenApiRouter;

use super::metrics::RequestTimes;
use super::{App, AppState, connections, demo, routes, upload};
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::server::campaigns::Campaigns;
use crate::server::jobs::Jobs;
use crate::server::sessions::Sessions;
use crate::server::settings::Settings;
use crate::server::store::{self, Store};

/// Serves until Ctrl-C or SIGTERM. With `demo`, renders the built-in example and prints its links.
pub async fn serve(settings: Settings, pages: OpenApiRouter<App>, demo: bool) -> Result<(), Diagnostic> {
    let stop = stop_signal().map_err(|error| cannot_start(format!("Signals cannot be caught: {error}.")))?;
    let server = Server::start(settings, pages).await?;
    println!("Deckpress is listening on {}", server.url());
    let work = async {
        if demo && let Err(faults) = demo::show(&server.app, &server.url()).await {
            tracing::error!("the demo failed: {faults}");
        }
        std::future::pending::<()>().await;
    };
    tokio::select! { () = stop => {}, () = work => {} }
    server.stop().await
}

pub struct Server {
    pub app: App,
    address: SocketAddr,
    connections: JoinHandle<()>,
}

impl Server {
    /// `pages` are served beside the API, behind the same guard.
    pub async fn start(settings: Settings, pages: OpenApiRouter<App>) -> Result<Self, Diagnostic> {
        let listen = settings.server.listen;
        if settings.server.api_key.get().is_none() && !listen.ip().to_canonical().is_loopback() {
            let message = format!("Others could reach {listen}, and no API key is set.");
            let hint = "Set DECKPRESS_SERVER__API_KEY to a long random text, or listen on 127.0.0.1.";
            return Err(Diagnostic::new(Code::ApiKeyRequired, message).hint(hint));
        }
        let store = Store::open(&settings.store).await.map_err(|error| store_failed(&settings, error))?;
        let unusable =
            |error| cannot_start(format!("{listen} cannot be used: {error}.")).hint("Choose another with --listen.");
        let listener = TcpListener::bind(listen).await.map_err(unusable)?;
        let address = listener.local_addr().map_err(unusable)?;

        let public_url = match settings.server.public_url.trim_end_matches('/') {
            "" => local_url(address),
            given => given.to_owned(),
        };
        let request_times =
            RequestTimes::new().map_err(|error| cannot_start(format!("Metrics cannot be kept: {error}.")))?;
        let sessions = Sessions::load(store.clone()).await;
        let sessions = sessions.map_err(|error| cannot_start(format!("The sessions cannot be read: {error}.")))?;
        let settings = Arc::new(settings);
        let stopping = CancellationToken::new();
        let jobs = Jobs::start(settings.clone(), store.clone(), public_url, stopping.clone()).await;
        let jobs = jobs.map_err(|error| Diagnostics::from(error)[0].clone())?;
        let campaigns = Campaigns::new(store.clone(), jobs.clone());
        let (router, api) = routes::all(pages);
        let app = App(Arc::new(AppState {
            settings,
            store,
            jobs,
            campaigns,
            sessions,
            stopping: stopping.clone(),
            upload_memory: Arc::new(Semaphore::new(upload::MEMORY_BYTES)),
            request_times,
            api,
        }));

        let router = routes::with_layers(router, &app);
        let connections = tokio::spawn(connections::accept(listener, router, app.stall(), stopping));
        Ok(Self { app, address, connections })
    }

    /// Where this machine reaches the server.
    pub fn url(&self) -> String {
        local_url(self.address)
    }

    /// Lets requests end, puts running jobs back in the queue for the next start, and closes the store.
    pub async fn stop(self) -> Result<(), Diagnostic> {
        self.app.stopping.cancel();
        self.connections.await.ok();
        self.app.jobs.stopped().await;
        self.app.store.close().await.map_err(|error| store_failed(&self.app.settings, error))
    }
}

fn local_url(address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        format!("http://localhost:{}", address.port())
    } else {
        format!("http://{address}")
    }
}

fn cannot_start(message: String) -> Diagnostic {
    Diagnostic::new(Code::ServerFailed, message)
}

fn store_failed(settings: &Settings, error: store::Error) -> Diagnostic {
    let (code, hint) = match error {
        store::Error::Locked => (Code::StoreLocked, "Stop that server, or choose another folder with --data."),
        store::Error::Newer => (Code::StoreNewer, "It has not been changed. Run it with that release."),
        _ => (Code::StoreFailed, "Check the folder's permissions and free space, or choose another with --data."),
    };
    let folder = settings.store.data.display();
    Diagnostic::new(code, format!("The store in {folder} cannot be used: {error}.")).hint(hint)
}

/// Listens from the call on, so that a signal which arrives during the start is not lost.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
