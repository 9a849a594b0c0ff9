//! What a stored project keeps: its versions, its rows, and itself through a rename or a deletion.

mod archives;
mod conditions;
mod linked;
mod names;
mod random;
mod thinning;
mod trash;
mod versions;

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use reqwest::Method;
use serde_json::{Value, json};

use super::{each, hooks, text};
use crate::support::{Call, TestApp};

const EDITED: &str = "Name,Rules,Count\nImp,Deal 5,1\nBat,Fly,1\n";

type Folder = BTreeMap<String, Vec<u8>>;

async fn versions(app: &TestApp, project: &str) -> Value {
    app.get(&format!("/projects/{project}/versions?limit=1000")).await.json()["versions"].take()
}

/// Newest first.
async fn ids(app: &TestApp, project: &str) -> Vec<String> {
    each(&versions(app, project).await, "id").into_iter().map(String::from).collect()
}

async fn newest(app: &TestApp, project: &str) -> String {
    ids(app, project).await.remove(0)
}

/// Each as in `added cards.csv`.
fn changes(version: &Value) -> Vec<String> {
    let listed = version["changes"].as_array().unwrap().iter();
    listed.map(|one| format!("{} {}", text(one, "change"), text(one, "path"))).collect()
}

fn label(app: &TestApp, version: &str, label: Value) -> Call {
    app.call(Method::PATCH, &format!("/projects/p/versions/{version}")).json(&json!({"label": label}))
}

fn rename(app: &TestApp, from: &str, to: &str) -> Call {
    app.post(&format!("/projects/{from}/rename")).json(&json!({"name": to}))
}

fn unzip(bytes: &[u8]) -> Folder {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut folder = Folder::new();
    for index in 0..zip.len() {
        let mut file = zip.by_index(index).unwrap();
        let path = String::from_utf8(file.name_raw().into()).unwrap();
        file.read_to_end(folder.entry(path).or_default()).unwrap();
    }
    folder
}

/// The name, uid and picture of each card of a project's latest render.
async fn cards(app: &TestApp, project: &str) -> Vec<(String, String, Vec<u8>)> {
    let latest = format!("/projects/{project}/latest");
    let mut cards = Vec::new();
    for item in app.get(&format!("{latest}/items.json")).await.json()["items"].as_array().unwrap() {
        let picture = app.get(&format!("{latest}/{}", text(item, "front"))).await;
        assert_eq!(picture.status, 200);
        cards.push((text(item, "name").into(), text(item, "uid").into(), picture.body.into()));
    }
    cards
}

async fn new_secret(app: &TestApp, project: &str) -> String {
    text(&app.put(&format!("/projects/{project}/webhook")).await.json(), "secret").to_owned()
}

fn hook(app: &TestApp, address: &str, secret: &str, id: &str) -> Call {
    let timestamp = jiff::Timestamp::now().as_second().to_string();
    let call = app.post(&format!("/hooks/{address}")).header("webhook-id", id).header("webhook-timestamp", &timestamp);
    call.header("webhook-signature", &hooks::sign(secret, id, &timestamp, b""))
}

/// Publishes a project's images, and gives the route of one.
async fn publish(app: &TestApp, project: &str) -> String {
    let job = app.render_project(project, "outputs=tts").await;
    super::downloads::face_url(app, &job).await.strip_prefix(&app.url).unwrap().to_owned()
}
