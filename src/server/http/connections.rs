//! Accepting connections, and dropping those whose client has stalled. `axum::serve` would keep them for ever.

use std::io::{self, IoSlice};
use std::pin::{Pin, pin};
use std::task::{Context, Poll};
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncWrite, join};
use tokio::net::tcp::OwnedWriteHalf;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{Sleep, sleep, timeout};
use tokio_util::sync::CancellationToken;

/// How long requests under way get to end when the server stops.
const GRACE: Duration = Duration::from_secs(5);

pub(super) async fn accept(mut listener: TcpListener, router: Router, stall: Duration, stopping: CancellationToken) {
    let mut connections = JoinSet::new();
    while let Some((stream, _)) = stopping.run_until_cancelled(Listener::accept(&mut listener)).await {
        while connections.try_join_next().is_some() {}
        connections.spawn(converse(stream, router.clone(), stall, stopping.clone()));
    }
    drop(listener);
    if timeout(GRACE, async { while connections.join_next().await.is_some() {} }).await.is_err() {
        tracing::warn!("some requests were cut off");
    }
}

/// Its failures are the client's doing, and end this connection alone.
async fn converse(stream: TcpStream, router: Router, stall: Duration, stopping: CancellationToken) {
    // Without this, a small answer can wait 40 ms for the client's acknowledgement of the last.
    stream.set_nodelay(true).ok();
    let (reading, writing) = stream.into_split();
    let io = TokioIo::new(join(reading, WriteTimeout { writing, stall, blocked: None }));
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(stall);
    let mut connection = pin!(builder.serve_connection(io, TowerToHyperService::new(router)));
    if stopping.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        connection.await.ok();
    }
}

/// Fails a write that the client has made no room for within `stall`.
struct WriteTimeout {
    writing: OwnedWriteHalf,
    stall: Duration,
    blocked: Option<Pin<Box<Sleep>>>,
}

impl AsyncWrite for WriteTimeout {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        parts: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let Self { writing, stall, blocked } = &mut *self;
        let written = Pin::new(writing).poll_write_vectored(context, parts);
        if written.is_ready() {
            *blocked = None;
            return written;
        }
        let deadline = blocked.get_or_insert_with(|| Box::pin(sleep(*stall)));
        deadline.as_mut().poll(context).map(|()| Err(io::ErrorKind::TimedOut.into()))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.writing).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.writing).poll_shutdown(context)
    }
}
