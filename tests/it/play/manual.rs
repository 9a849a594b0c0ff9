//! The examples in `docs/play.md`.

use std::path::Path;
use std::process::Command;

use super::game::check;
use crate::support::{TestApp, tool};

const MANUAL: &str = include_str!("../../../docs/play.md");

fn blocks(language: &str) -> Vec<&'static str> {
    MANUAL.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)).collect()
}

#[test]
fn the_manuals_framework_and_frame_are_sound() {
    let [framework, frame] = blocks("json")[..] else { panic!() };
    let faults = check(vec![("frameworks/trader.json", framework.into()), ("layouts/purse.json", frame.into())]);
    assert!(faults.is_empty(), "{faults}");
}

#[cfg(unix)]
#[test_with::executable(bash, curl, jq)]
#[tokio::test]
async fn the_manuals_round_plays_with_curl() {
    let mut bash = tool("bash");
    let (app, folder) = (TestApp::start().await, tempfile::tempdir().unwrap());
    // A copy, since a push leaves a note in its folder.
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    assert!(Command::new("cp").arg("-R").arg(examples).arg(folder.path()).status().unwrap().success());
    let binaries = Path::new(env!("CARGO_BIN_EXE_deckpress")).parent().unwrap();
    bash.args(["-euo", "pipefail", "-c", &blocks("sh").concat()]).current_dir(&folder);
    bash.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()));
    bash.env("SERVER", &app.url).env("no_proxy", "*");
    let output = tokio::task::spawn_blocking(move || bash.output().unwrap()).await.unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));

    // The Warden has 12 health, takes 7 damage and heals 1d6.
    let lines: Vec<&str> = printed.lines().skip_while(|line| *line != "succeeded").collect();
    let [_, card, _, "Battered", health, "5", log @ ..] = &lines[..] else { panic!("{printed}") };
    assert!((6..=11).contains(&health.parse().unwrap()));
    assert_eq!(log[1], format!("Player 1 moves {card} from Supplies to The past"));
    assert_eq!(log[5..], [&format!("The Warden is back to {health} health"), "The lamp burns down to 5 oil"]);
    assert_eq!(image::open(folder.path().join("sheet.png")).unwrap().width(), 1125);
    let job = app.get("/projects/keepers/jobs").await.json();
    assert_eq!(job["jobs"][0]["diagnostics"], serde_json::json!([]));
}
