//! Somebody else's server, on loopback: a sheet that can be held back, and a receiver of callbacks.

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::{RawQuery, State};
use axum::http::header::RETRY_AFTER;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use bytes::Bytes;
use deckpress::Settings;
use serde_json::Value;
use tokio::sync::watch;

use super::{SHEET, eventually, template};
use crate::support::TestApp;

#[derive(Default)]
pub struct Seen {
    pub sheet: String,
    pub reads: usize,
    /// How many more callbacks get a 503.
    pub refusals: usize,
    pub callbacks: Vec<(HeaderMap, Bytes)>,
}

#[derive(Clone)]
pub struct Upstream {
    pub address: String,
    pub seen: Arc<Mutex<Seen>>,
    is_open: watch::Sender<bool>,
}

impl Upstream {
    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let seen = Arc::new(Mutex::new(Seen { sheet: SHEET.into(), ..Seen::default() }));
        let upstream =
            Self { address: listener.local_addr().unwrap().to_string(), seen, is_open: watch::Sender::new(true) };
        let routes = Router::new()
            .route("/cards.csv", get(sheet))
            .route("/done", post(callback))
            .route("/gone", post(async || StatusCode::GONE))
            .route(
                "/busy",
                post(async |RawQuery(later): RawQuery| {
                    (StatusCode::TOO_MANY_REQUESTS, [(RETRY_AFTER, later.unwrap().replace('+', " "))])
                }),
            );
        tokio::spawn(axum::serve(listener, routes.with_state(upstream.clone())).into_future());
        upstream
    }

    /// A server that may reach this one.
    pub async fn app(&self, change: impl FnOnce(&mut Settings)) -> TestApp {
        TestApp::with(|settings| {
            settings.fetch.allow_hosts = vec![self.address.clone()];
            change(settings);
        })
        .await
    }

    /// A deck whose sheet is here.
    pub fn template(&self) -> Value {
        template(&format!("http://{}/cards.csv", self.address))
    }

    pub fn edit(&self, sheet: &str) {
        self.seen.lock().unwrap().sheet = sheet.into();
    }

    /// Keeps every job that reads the sheet running, until [`Upstream::release`].
    pub fn hold(&self) {
        self.is_open.send_replace(false);
    }

    pub fn release(&self) {
        self.is_open.send_replace(true);
    }

    pub async fn has_been_read(&self, times: usize) {
        eventually("the sheet is asked for", async || self.seen.lock().unwrap().reads >= times).await;
    }
}

/// Answers with the sheet as it was when it was asked for.
async fn sheet(State(upstream): State<Upstream>) -> String {
    let sheet = {
        let mut seen = upstream.seen.lock().unwrap();
        seen.reads += 1;
        seen.sheet.clone()
    };
    upstream.is_open.subscribe().wait_for(|is_open| *is_open).await.unwrap();
    sheet
}

async fn callback(State(upstream): State<Upstream>, headers: HeaderMap, body: Bytes) -> StatusCode {
    let mut seen = upstream.seen.lock().unwrap();
    seen.callbacks.push((headers, body));
    let status = if seen.refusals > 0 { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::NO_CONTENT };
    seen.refusals = seen.refusals.saturating_sub(1);
    status
}
