//! Stopping the real binary, kindly and not.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Command, Stdio};

use reqwest::Method;
use serde_json::Value;
use sqlx::Connection;
use tempfile::TempDir;

use super::upstream::Upstream;
use super::{ended, noise, route, text};
use crate::support::Call;

/// Dropping it is `kill -9`.
pub struct Process {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    url: String,
}

impl Process {
    pub fn start(data: &TempDir, upstream: &Upstream, flags: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_deckpress"));
        command.args(["serve", "--listen", "127.0.0.1:0", "--data"]).arg(data.path()).args(flags);
        command.env("DECKPRESS_FETCH__ALLOW_HOSTS", &upstream.address).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut process = Self { child, lines, url: String::new() };
        process.url = process.next_link();
        process
    }

    fn next_link(&mut self) -> String {
        self.lines
            .find_map(|line| {
                line.unwrap().split_whitespace().find(|word| word.starts_with("http://")).map(String::from)
            })
            .unwrap()
    }

    pub fn call(&self, method: Method, path: &str) -> Call {
        Call(deckpress::client_builder().no_proxy().build().unwrap().request(method, format!("{}{path}", self.url)))
    }

    async fn ended(&self, job: &Value) -> Value {
        self.call(Method::GET, &format!("{}?wait=120", route(job))).await.json()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_job_that_was_answered_202_survives_kill_9_with_its_files() {
    let (data, upstream) = (TempDir::new().unwrap(), Upstream::start().await);
    upstream.hold();
    let server = Process::start(&data, &upstream, &[]);
    let mut template = upstream.template();
    template["Children"][0] = serde_json::json!({"Type": "Image", "Source": "last.svg", "Height": 20});
    let art = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>"#;
    let parts = [
        ("template", "cards.json", template.to_string().into()),
        ("file", "first.bin", noise(1, 15 << 20)),
        ("file", "last.svg", art.into()),
    ];
    let reply = server.call(Method::POST, "/render?strict=true").form(parts).await;
    drop(server);
    assert_eq!(reply.status, 202);

    upstream.release();
    let server = Process::start(&data, &upstream, &[]);
    let job = server.ended(&reply.json()).await;
    assert_eq!(job["status"], "succeeded", "{job:#}");
    drop(server);

    let server = Process::start(&data, &upstream, &[]);
    for file in job["files"].as_array().unwrap() {
        assert_eq!(file["bytes"], server.call(Method::GET, text(file, "url")).await.body.len());
    }
    drop(server);
    let options = sqlx::sqlite::SqliteConnectOptions::new().filename(data.path().join("deckpress.db"));
    let mut database = sqlx::SqliteConnection::connect_with(&options).await.unwrap();
    let verdict: String = sqlx::query_scalar("PRAGMA integrity_check").fetch_one(&mut database).await.unwrap();
    assert_eq!(verdict, "ok");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_job_that_was_cut_off_three_times_is_given_up() {
    let (data, upstream) = (TempDir::new().unwrap(), Upstream::start().await);
    upstream.hold();
    let mut server = Process::start(&data, &upstream, &[]);
    let job = server.call(Method::POST, "/render").json(&upstream.template()).await.json();
    for attempt in 1..=3 {
        upstream.has_been_read(attempt).await;
        drop(server);
        server = Process::start(&data, &upstream, &[]);
    }
    let job = server.ended(&job).await;
    assert_eq!((text(&job, "status"), text(&job["diagnostics"][0], "code")), ("failed", "JOB_INTERRUPTED"));
}

#[tokio::test]
async fn stopping_answers_those_who_wait_and_never_counts_against_a_job() {
    let upstream = Upstream::start().await;
    let mut app = upstream.app(|_| {}).await;
    upstream.hold();
    let waiting = tokio::spawn(app.post("/render?wait=120").json(&upstream.template()).into_future());
    for attempt in 1..=4 {
        upstream.has_been_read(attempt).await;
        app.restart().await;
    }
    let reply = waiting.await.unwrap();
    assert_eq!(reply.status, 202);
    upstream.release();
    assert_eq!(ended(&app, &reply.json()).await["status"], "succeeded");
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn the_demo_prints_links_that_work_and_sigterm_leaves_one_clean_file() {
    let (data, upstream) = (TempDir::new().unwrap(), Upstream::start().await);
    let mut server = Process::start(&data, &upstream, &["--demo"]);
    for start in [&b"%PDF"[..], b"\x89PNG", b"{", b"PK", b"<!DOCTYPE"] {
        let link = server.next_link();
        assert!(
            server.call(Method::GET, link.strip_prefix(&server.url).unwrap()).await.body.starts_with(start),
            "{link}"
        );
    }
    assert!(Command::new("sh").args(["-c", &format!("kill {}", server.child.id())]).status().unwrap().success());
    assert!(server.child.wait().unwrap().success());
    assert!(!data.path().join("deckpress.db-wal").exists());
}
