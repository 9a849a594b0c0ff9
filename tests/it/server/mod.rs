//! The store, the queue and the HTTP server.

mod access;
mod callbacks;
mod crashes;
mod described;
mod downloads;
mod expiry;
mod full_disk;
mod growth;
mod history;
mod hooks;
mod items;
mod jobs;
mod leaks;
mod names;
mod panics;
mod projects;
mod releases;
mod reuse;
mod runaway;
mod snapshots;
mod store;
mod uploads;
mod upstream;

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::TestApp;

const SHEET: &str = "Name,Rules,Count\nImp,Deal 1,1\nOrc,Deal 2,2\nElf,Draw 1,1\n";

/// A small, quick deck over the sheet at `source`.
fn template(source: &str) -> Value {
    json!({"SheetFile": source, "Output": "{{Name}}", "Copies": "{{Count}}", "OutputDPI": 30, "Children": [
        {"Type": "Text", "Source": "{{Name}}", "Y": 5, "Height": 10},
        {"Type": "Text", "Source": "{{Rules}}", "Y": 40, "Height": 10},
    ]})
}

fn game(sheet: &str) -> Vec<(&'static str, String)> {
    vec![("cards.deck.json", template("cards.csv").to_string()), ("cards.csv", sheet.to_owned())]
}

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap_or_else(|| panic!("no {key} in {value:#}"))
}

/// The text under `key` of each object in a list.
fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap_or_else(|| panic!("not a list: {list:#}")).iter().map(|one| text(one, key)).collect()
}

/// The route of a job.
fn route(job: &Value) -> String {
    format!("/jobs/{}", text(job, "id"))
}

async fn ended(app: &TestApp, job: &Value) -> Value {
    app.get(&format!("{}?wait=120", route(job))).await.json()
}

async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let trying = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(25)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(90), trying).await.unwrap_or_else(|_| panic!("never: {what}"));
}

/// Bytes that neither compress nor repeat.
fn noise(seed: u8, size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    blake3::Hasher::new().update(&[seed]).finalize_xof().fill(&mut bytes);
    bytes
}
