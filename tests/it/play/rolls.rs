use futures_util::future::join_all;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::table::{Table, assert_refused, success, text};

fn spending(roll: &Value) -> Value {
    json!({"rolls": {"amount": roll["id"]}})
}

#[tokio::test]
async fn of_fifty_simultaneous_actions_with_one_roll_exactly_one_succeeds() {
    let table = Table::start().await;
    let element = table.ranger(&table.first).await;
    let roll = success(table.roll(&table.first, &element, "rest", "amount").await);
    let calls = (0..50).map(|_| table.act(&table.first, &element, "rest", spending(&roll)).into_future());
    let (won, lost): (Vec<_>, Vec<_>) = join_all(calls).await.into_iter().partition(|reply| reply.status == 200);
    assert_eq!(won.len(), 1);
    lost.into_iter().for_each(|reply| drop(assert_refused(reply, 409, "ROLL_SPENT")));
    assert_eq!(table.attributes(&element).await["hp"], 10 + roll["total"].as_i64().unwrap());
    assert_eq!(table.entries(&table.gm, "ledger").await.len(), 1);
}

#[tokio::test]
async fn a_new_roll_voids_the_earlier_ones_which_stay_in_the_log() {
    let mut table = Table::start().await;
    let element = table.ranger(&table.first).await;
    let mut rolls = Vec::new();
    for _ in 0..3 {
        rolls.push(success(table.roll(&table.first, &element, "rest", "amount").await));
    }
    table.restart().await;
    assert_eq!(table.read(&table.first, "me").await["rolls"][0]["id"], rolls[2]["id"]);
    for old in &rolls[..2] {
        assert_refused(table.act(&table.first, &element, "rest", spending(old)).await, 409, "ROLL_VOIDED");
    }
    success(table.act(&table.first, &element, "rest", spending(&rolls[2])).await);
    let log = table.entries(&table.second, "log").await;
    assert!(log.iter().map(|entry| &entry["dice"]).take(3).eq(rolls.iter().map(|roll| &roll["dice"])));
    let total = rolls[2]["total"].as_i64().unwrap();
    assert_eq!(log[3]["text"], format!("Scout rests for {total} to {}", 10 + total));
    table.restart().await;
    assert_refused(table.act(&table.first, &element, "rest", spending(&rolls[2])).await, 409, "ROLL_SPENT");
}

#[tokio::test]
async fn a_roll_expires_after_fifteen_minutes_and_may_then_be_made_again() {
    let mut table = Table::start().await;
    let (element, before) = (table.ranger(&table.first).await, Timestamp::now());
    success(table.roll(&table.first, &element, "forage", "amount").await);
    let roll = success(table.roll(&table.first, &element, "forage", "amount").await);
    let made = text(&roll["expires_at"]).parse::<Timestamp>().unwrap() - SignedDuration::from_mins(15);
    assert!((before..=Timestamp::now()).contains(&made));

    // In place of waiting, the stored roll is made 15 minutes older.
    let mut tx = table.app.store().write().await.unwrap();
    let age = sqlx::query("UPDATE campaign_records SET body = json_replace(body, '$.roll.expires_at', ?)");
    age.bind(made.to_string()).execute(&mut *tx).await.unwrap();
    tx.commit().await.unwrap();
    table.restart().await;

    assert_refused(table.act(&table.first, &element, "forage", spending(&roll)).await, 409, "ROLL_EXPIRED");
    assert_eq!(table.read(&table.first, "me").await["rolls"], json!([]));
    assert_eq!(success(table.roll(&table.first, &element, "forage", "amount").await)["rolls_left"], 1);
}

#[tokio::test]
async fn a_roll_is_worthless_in_another_campaign_action_input_element_or_hand() {
    let table = Table::start().await;
    let other = Table::on(table.app.clone()).await;
    let (element, twin) = (table.ranger(&table.first).await, table.ranger(&table.first).await);
    let abroad = other.ranger(&other.first).await;
    let roll = success(table.roll(&table.first, &element, "forage", "amount").await);
    let luck = success(table.roll(&table.first, &element, "forage", "luck").await);
    let both = json!({"rolls": {"amount": roll["id"], "luck": luck["id"]}});
    let misuses = [
        other.act(&other.first, &abroad, "forage", both.clone()),
        table.act(&table.first, &element, "rest", spending(&roll)),
        table.act(&table.first, &element, "forage", json!({"rolls": {"amount": roll["id"], "luck": roll["id"]}})),
        table.act(&table.first, &twin, "forage", both.clone()),
        table.act(&table.gm, &element, "forage", both.clone()),
    ];
    for misuse in misuses {
        assert_refused(misuse.await, 404, "ROLL_UNKNOWN");
    }
    // 5 gold, 1d1 + an aim of 2, and 1d1.
    assert_eq!(success(table.act(&table.first, &element, "forage", both.clone()).await)["attributes"]["gold"], 9);
    assert_refused(table.act(&table.gm, &element, "forage", both).await, 404, "ROLL_UNKNOWN");
}

#[tokio::test]
async fn a_typed_number_is_refused_where_the_server_rolls() {
    let table = Table::start().await;
    let element = table.ranger(&table.first).await;
    let roll = success(table.roll(&table.first, &element, "rest", "amount").await);
    let beside_a_roll = json!({"inputs": {"amount": 6}, "rolls": {"amount": roll["id"]}});
    for body in [Value::Null, json!({"inputs": {"amount": 6}}), beside_a_roll] {
        assert_refused(table.act(&table.first, &element, "rest", body).await, 422, "ROLL_REQUIRED");
    }
    assert_refused(table.roll(&table.first, &element, "wound", "amount").await, 422, "INPUT_NOT_ROLLED");
    assert_refused(table.act(&table.first, &element, "wound", spending(&roll)).await, 422, "INPUT_NOT_ROLLED");
}

#[tokio::test]
async fn max_rolls_counts_the_rolls_since_the_action_last_ran() {
    let table = Table::start().await;
    let element = table.ranger(&table.first).await;
    let roll = |input| table.roll(&table.first, &element, "forage", input);
    assert_eq!(success(roll("amount").await)["rolls_left"], 1);
    let last = success(roll("amount").await);
    assert_refused(roll("amount").await, 409, "ROLL_LIMIT");
    let both = json!({"rolls": {"amount": last["id"], "luck": success(roll("luck").await)["id"]}});
    success(table.act(&table.first, &element, "forage", both).await);
    assert_eq!(success(roll("amount").await)["rolls_left"], 1);
}

#[tokio::test]
async fn a_badge_roll_is_logged_writes_no_ledger_entry_and_fills_no_input() {
    let table = Table::start().await;
    let element = table.ranger(&table.first).await;
    let throw = success(table.post(&table.first, "rolls", json!({"formula": "1d6"})).await);
    let [entry] = &table.entries(&table.second, "log").await[..] else { panic!() };
    assert_eq!(
        (&entry["kind"], &entry["dice"], &entry["member"]),
        (&json!("roll"), &throw["dice"], &json!(table.first.id))
    );
    assert_refused(table.act(&table.first, &element, "rest", spending(entry)).await, 404, "ROLL_UNKNOWN");
    assert_refused(table.act(&table.first, &element, "rest", Value::Null).await, 422, "ROLL_REQUIRED");
    assert_refused(table.act(&table.first, &element, "wound", Value::Null).await, 422, "INPUT_MISSING");
    assert!(table.entries(&table.gm, "ledger").await.is_empty());
}

#[tokio::test]
async fn a_refused_action_changes_nothing_and_spends_nothing() {
    let table = Table::start().await;
    let element = table.ranger(&table.first).await;
    let roll = success(table.roll(&table.first, &element, "rest", "amount").await);
    success(table.act(&table.first, &element, "hide", Value::Null).await);
    let state = async || {
        (
            table.attributes(&element).await,
            table.entries(&table.gm, "ledger").await,
            table.entries(&table.gm, "log").await,
        )
    };
    let before = state().await;
    assert_refused(table.act(&table.first, &element, "rest", spending(&roll)).await, 422, "REQUIREMENT_FAILED");
    assert_eq!(state().await, before);
    success(table.act(&table.first, &element, "hide", Value::Null).await);
    success(table.act(&table.first, &element, "rest", spending(&roll)).await);
}
