use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::table::{Table, assert_refused, success, text};

/// The real binary, which is killed with no warning when this is dropped.
struct Process(Child);

impl Process {
    /// Serves the table's store in place of the test's own server.
    async fn take_over(table: &mut Table) -> Self {
        let app = Arc::get_mut(&mut table.app).unwrap();
        app.stop().await;
        let (process, url) = Self::serve(&app.settings.store.data);
        app.url = url;
        process
    }

    fn serve(data: &Path) -> (Self, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_deckpress"));
        command.args(["serve", "--listen", "127.0.0.1:0", "--data"]).arg(data).stderr(Stdio::null());
        let mut process = Self(command.stdout(Stdio::piped()).spawn().unwrap());
        let greeting = BufReader::new(process.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        (process, greeting.rsplit(' ').next().unwrap().to_owned())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

async fn whole_ledger(table: &Table) -> Vec<Value> {
    let mut entries: Vec<Value> = Vec::new();
    loop {
        let after = entries.last().map_or(json!(0), |entry| entry["id"].clone());
        match table.entries(&table.gm, &format!("ledger?after={after}")).await {
            page if page.is_empty() => return entries,
            page => entries.extend(page),
        }
    }
}

#[tokio::test]
async fn after_a_kill_under_load_every_answered_action_is_there_and_the_ledger_replays() {
    const KILL_AFTER: usize = 300;
    let mut table = Table::start().await;
    let elements = join_all((0..16).map(|_| table.ranger(&table.first))).await;
    let process = Mutex::new(Some(Process::take_over(&mut table).await));
    let answered = Mutex::new(BTreeSet::new());
    let rest_until_killed = async |element: &String| -> reqwest::Result<()> {
        loop {
            let roll: Value = table.roll(&table.first, element, "rest", "amount").0.send().await?.json().await?;
            let action = table.act(&table.first, element, "rest", json!({"rolls": {"amount": roll["id"]}}));
            assert_eq!(action.0.send().await?.status(), 200);
            let mut answered = answered.lock().unwrap();
            answered.insert(text(&roll["id"]));
            if answered.len() == KILL_AFTER {
                process.lock().unwrap().take();
            }
        }
    };
    join_all(elements.iter().map(rest_until_killed)).await;
    let answered = answered.into_inner().unwrap();
    assert!(answered.len() >= KILL_AFTER);

    table.restart().await;
    let ledger = whole_ledger(&table).await;
    assert!(answered.is_subset(&ledger.iter().map(|entry| text(&entry["rolls"]["amount"])).collect()));
    let mut replayed: BTreeMap<String, i64> = elements.into_iter().map(|element| (element, 10)).collect();
    for entry in &ledger {
        let hp = replayed.get_mut(&text(&entry["element"])).unwrap();
        assert_eq!(entry["changes"][0]["before"], *hp);
        *hp += entry["inputs"]["amount"].as_i64().unwrap();
        assert_eq!(entry["changes"][0]["after"], *hp);
    }
    for (element, hp) in replayed {
        assert_eq!(table.attributes(&element).await["hp"], hp);
    }
    let last = ledger.last().unwrap();
    let again = table.act(&table.first, &text(&last["element"]), "rest", json!({"rolls": last["rolls"]}));
    assert_refused(again.await, 409, "ROLL_SPENT");
}

#[tokio::test]
async fn an_action_that_cannot_be_stored_is_refused_and_leaves_no_trace() {
    let table = Table::start().await;
    let element = table.ranger(&table.first).await;
    let roll = success(table.roll(&table.first, &element, "rest", "amount").await);
    let rest = || table.act(&table.first, &element, "rest", json!({"rolls": {"amount": roll["id"]}}));
    let run = async |sql: &'static str| {
        let mut tx = table.app.store().write().await.unwrap();
        sqlx::query(sql).execute(&mut *tx).await.unwrap();
        tx.commit().await.unwrap();
    };
    run("CREATE TRIGGER failing BEFORE INSERT ON campaign_entries BEGIN SELECT RAISE(ABORT, 'no room'); END").await;
    assert_eq!(rest().await.status, 500);
    assert_eq!(table.attributes(&element).await["hp"], 10);
    run("DROP TRIGGER failing").await;
    assert_eq!(success(rest().await)["attributes"]["hp"], 10 + roll["total"].as_i64().unwrap());
    assert_eq!(whole_ledger(&table).await.len(), 1);
}
