//! A campaign on a real server, with a GM and two players.

use std::sync::Arc;

use serde_json::{Value, json};

use super::game::{self, Files};
use crate::support::{Call, Reply, TestApp};

pub struct Table {
    pub app: Arc<TestApp>,
    pub path: String,
    pub gm: Member,
    pub first: Member,
    pub second: Member,
}

#[derive(Clone, Default)]
pub struct Member {
    pub id: String,
    pub token: String,
}

impl Table {
    pub async fn start() -> Self {
        Self::with(game::rules(&game::ranger(), &game::ranger_frame())).await
    }

    /// Stores the files as the project `game`, and renders it if it has a deck.
    pub async fn with(files: Files) -> Self {
        let app = TestApp::start().await;
        store(&app, files).await;
        Self::on(app.into()).await
    }

    /// Another campaign of the project `game`.
    pub async fn on(app: Arc<TestApp>) -> Self {
        let campaign = success(app.post("/campaigns").json(&json!({"project": "game"})).await);
        let gm = Member { id: text(&campaign["member"]), token: text(&campaign["token"]) };
        let path = format!("/campaigns/{}", text(&campaign["id"]));
        let mut table = Self { app, path, gm, first: Member::default(), second: Member::default() };
        table.first = table.invite(json!({"name": "First"})).await;
        table.second = table.invite(json!({"name": "Second"})).await;
        table
    }

    pub async fn restart(&mut self) {
        Arc::get_mut(&mut self.app).unwrap().restart().await;
    }

    pub async fn invite(&self, member: Value) -> Member {
        let member = success(self.post(&self.gm, "players", member).await);
        Member { id: text(&member["id"]), token: text(&member["token"]) }
    }

    pub fn get(&self, member: &Member, route: &str) -> Call {
        self.app.get(&format!("{}/{route}", self.path)).bearer(&member.token)
    }

    /// With no body if `body` is null.
    pub fn post(&self, member: &Member, route: &str, body: Value) -> Call {
        let call = self.app.post(&format!("{}/{route}", self.path)).bearer(&member.token);
        if body.is_null() { call } else { call.json(&body) }
    }

    pub async fn read(&self, member: &Member, route: &str) -> Value {
        success(self.get(member, route).await)
    }

    pub async fn entries(&self, member: &Member, book: &str) -> Vec<Value> {
        self.read(member, book).await["entries"].as_array().unwrap().clone()
    }

    /// Posts something new, and gives its id.
    pub async fn make(&self, member: &Member, route: &str, body: Value) -> String {
        text(&success(self.post(member, route, body).await)["id"])
    }

    pub async fn ranger(&self, owner: &Member) -> String {
        self.make(owner, "elements", json!({"framework": "ranger", "attributes": {"name": "Scout"}})).await
    }

    pub async fn attributes(&self, element: &str) -> Value {
        self.read(&self.gm, &format!("elements/{element}")).await["attributes"].take()
    }

    pub fn act(&self, member: &Member, element: &str, action: &str, body: Value) -> Call {
        self.post(member, &format!("elements/{element}/actions/{action}"), body)
    }

    pub fn roll(&self, member: &Member, element: &str, action: &str, input: &str) -> Call {
        self.post(member, &format!("elements/{element}/actions/{action}/inputs/{input}/roll"), Value::Null)
    }

    /// Starts to listen. Events from now on are in what the listener hears.
    pub async fn listen(&self, member: &Member) -> Listener {
        Listener(self.get(member, "events").0.send().await.unwrap())
    }
}

pub struct Listener(reqwest::Response);

impl Listener {
    /// All that is sent until `last` is, or until the stream ends.
    pub async fn until(&mut self, last: &str) -> String {
        let mut heard = Vec::new();
        while !String::from_utf8_lossy(&heard).contains(last) {
            let Some(chunk) = self.0.chunk().await.unwrap() else { break };
            heard.extend(chunk);
        }
        String::from_utf8(heard).unwrap()
    }
}

pub async fn store(app: &TestApp, files: Files) {
    let has_deck = files.iter().any(|(path, _)| path.ends_with(".deck.json"));
    app.put_project("game", files).await;
    if has_deck {
        app.render_project("game", "").await;
    }
}

#[track_caller]
pub fn success(reply: Reply) -> Value {
    assert!((200..300).contains(&reply.status), "{}: {}", reply.status, reply.text());
    reply.json()
}

#[track_caller]
pub fn assert_refused(reply: Reply, status: u16, code: &str) -> Value {
    assert_eq!((reply.status, reply.json()["code"].as_str()), (status, Some(code)), "{}", reply.text());
    reply.json()
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text")).to_owned()
}
