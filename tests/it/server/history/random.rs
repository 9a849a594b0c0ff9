//! Random work on the real binary, with kills, against a model of what was acknowledged.

use std::time::Duration;

use deckpress::Hash;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use reqwest::Method;
use serde_json::json;
use tempfile::TempDir;

use super::{Folder, unzip};
use crate::server::crashes::Process;
use crate::server::upstream::Upstream;
use crate::server::{each, text};
use crate::support::Call;

const STEPS: usize = 60;
const PATHS: [&str; 4] = ["a.txt", "b.txt", "art/c.txt", "art/d.txt"];
/// No step removes it, so the project is never empty or all in one folder.
const SHEET: &str = "cards.csv";

fn lines(sheet: &[u8]) -> Vec<String> {
    str::from_utf8(sheet).unwrap().split_inclusive('\n').map(String::from).collect()
}

struct Game {
    server: Process,
    name: String,
    /// Each state that the project has had, oldest first.
    states: Vec<Folder>,
}

impl Game {
    fn call(&self, method: Method, rest: &str) -> Call {
        self.server.call(method, &format!("/projects/{}{rest}", self.name))
    }

    /// Oldest first.
    async fn version_ids(&self) -> Vec<String> {
        let list = self.call(Method::GET, "/versions?limit=1000").await.json();
        each(&list["versions"], "id").into_iter().rev().map(String::from).collect()
    }

    async fn download(&self, query: &str) -> Folder {
        unzip(&self.call(Method::GET, &format!("/archive.zip{query}")).await.body)
    }

    fn present(&self) -> Folder {
        self.states.last().unwrap().clone()
    }

    fn reach(&mut self, state: Folder) {
        if state != self.present() {
            self.states.push(state);
        }
    }

    /// A write, and the state that it must lead to.
    async fn random_write(&self, random: &mut StdRng) -> (Call, Folder) {
        let mut state = self.present();
        let path = PATHS[random.random_range(0..PATHS.len())];
        let other = PATHS[random.random_range(0..PATHS.len())];
        let bytes = random.random_range(0..5).to_string().into_bytes();
        let earlier = random.random_range(0..self.states.len());
        let restore = format!("/versions/{}/restore", self.version_ids().await[earlier]);
        // Whoever read the sheet in an earlier state may still write a cell that nobody has changed since.
        let seen = &self.states[earlier][SHEET];
        let row = random.random_range(1..4);
        let mut rows = lines(&state[SHEET]);
        let call = match random.random_range(0..10) {
            0 if state.remove(path).is_some() => self.call(Method::DELETE, &format!("/files/{path}")),
            1 => {
                state = self.states[earlier].clone();
                self.call(Method::POST, &restore)
            }
            2 if self.states[earlier].contains_key(path) => {
                state.insert(path.into(), self.states[earlier][path].clone());
                self.call(Method::POST, &format!("{restore}?path={path}"))
            }
            3 => {
                state.retain(|kept, _| kept == SHEET);
                state.insert(path.into(), bytes);
                self.call(Method::PUT, "").zip(&state)
            }
            4 => {
                state.insert(path.into(), bytes.clone());
                state.remove(other);
                self.call(Method::PATCH, &format!("?remove={other}")).form([("file", path, bytes)])
            }
            5..8 if lines(seen)[row] == rows[row] => {
                let cost = random.random_range(0..100).to_string();
                rows[row] = format!("{},{cost}\n", rows[row].split_once(',').unwrap().0);
                state.insert(SHEET.into(), rows.concat().into());
                let edit =
                    json!({"file": SHEET, "hash": Hash::of(seen), "cell": format!("B{}", row + 1), "text": cost});
                self.call(Method::POST, "/cells").json(&edit)
            }
            _ => {
                state.insert(path.into(), bytes.clone());
                self.call(Method::PUT, &format!("/files/{path}")).body(bytes)
            }
        };
        (call, state)
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_acknowledged_state_is_in_the_history_after_random_writes_deletions_restores_merges_and_kills() {
    let upstream = Upstream::start().await;
    for seed in [1, 2] {
        let mut random = StdRng::seed_from_u64(seed);
        let data = TempDir::new().unwrap();
        let start = || Process::start(&data, &upstream, &[]);
        let first = Folder::from([(SHEET.into(), b"Name,Cost\nImp,0\nOrc,0\nElf,0\n".into())]);
        let mut game = Game { server: start(), name: "game".into(), states: vec![first] };
        assert_eq!(game.call(Method::PUT, "").zip(game.present()).await.status, 201);

        for step in 0..STEPS {
            let (write, state) = game.random_write(&mut random).await;
            match random.random_range(0..12) {
                // A kill at some moment of a write, which then has happened whole or not at all.
                0 | 1 => {
                    let sent = tokio::spawn(write.0.send());
                    tokio::time::sleep(Duration::from_millis(random.random_range(0..20))).await;
                    drop(game.server);
                    let was_acknowledged = sent.await.unwrap().is_ok_and(|reply| reply.status().is_success());
                    game.server = start();
                    if was_acknowledged || game.download("").await == state {
                        game.reach(state);
                    }
                }
                // A deletion and a kill. It comes back under another name.
                2 => {
                    assert_eq!(game.call(Method::DELETE, "").await.status, 204);
                    drop(game.server);
                    game.server = start();
                    game.name = format!("game-{step}");
                    let trash = game.server.call(Method::GET, "/trash").await.json();
                    let restore = format!("/trash/{}/restore", text(&trash["projects"][0], "id"));
                    let restore = game.server.call(Method::POST, &restore).json(&json!({"name": game.name}));
                    assert_eq!(restore.await.status, 200);
                }
                _ => {
                    let reply = write.await;
                    assert!(reply.status < 300, "seed {seed}, step {step}: {}", reply.text());
                    game.reach(state);
                }
            }
            assert_eq!(game.download("").await, game.present(), "seed {seed}, step {step}");
        }

        // Purging another project runs the collector, which must take nothing of this one.
        assert_eq!(game.call(Method::POST, "/copy").json(&json!({"name": "copy"})).await.status, 201);
        assert_eq!(game.server.call(Method::DELETE, "/projects/copy?purge=true").await.status, 204);
        let mut history = Vec::new();
        for id in game.version_ids().await {
            history.push(game.download(&format!("?version={id}")).await);
        }
        assert!(history.len() > STEPS / 3);
        assert_eq!(history, game.states, "seed {seed}");
    }
}
