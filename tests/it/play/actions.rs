use serde_json::{Value, json};

use super::table::{Table, assert_refused, success};

fn inputs(inputs: Value) -> Value {
    json!({"inputs": inputs})
}

#[tokio::test]
async fn an_action_sets_attributes_and_the_ledger_records_it() {
    let table = Table::start().await;
    let element = table.ranger(&table.first).await;
    let after = success(table.act(&table.first, &element, "wound", inputs(json!({"amount": 7.0}))).await);
    let expected =
        json!({"name": "Scout", "hp": 3, "aim": 2, "gold": 5, "hidden": false, "weak": true, "doomed": false});
    assert_eq!(after["attributes"], expected);
    let [entry] = &table.entries(&table.second, "ledger").await[..] else { panic!() };
    assert_eq!((&entry["action"], &entry["inputs"]), (&json!("wound"), &json!({"amount": 7})));
    assert_eq!(entry["changes"], json!([{"element": element, "attribute": "hp", "before": 10, "after": 3}]));
    assert!(table.entries(&table.first, "log").await.is_empty(), "the action has no log line");

    let swapped = success(table.act(&table.first, &element, "swap", Value::Null).await)["attributes"].take();
    assert_eq!((&swapped["hp"], &swapped["gold"]), (&json!(5), &json!(3)));
}

#[tokio::test]
async fn wrong_inputs_are_refused_by_name() {
    let table = Table::start().await;
    let element = table.ranger(&table.first).await;
    let wound = |given| table.act(&table.first, &element, "wound", inputs(given));
    let problem = assert_refused(wound(json!({"amount": -1})).await, 422, "REQUIREMENT_FAILED");
    assert_eq!(problem["diagnostics"][0]["message"], "No negative wounds");
    assert_refused(wound(json!({"amount": "hp - 1"})).await, 422, "VALUE_INVALID");
    assert_refused(wound(json!({"amount": 1e300})).await, 422, "LIMIT_EXCEEDED");
    assert_refused(wound(json!({"amount": 1, "amuont": 1})).await, 422, "INPUT_UNKNOWN");
    assert_refused(table.act(&table.first, &element, "fly", Value::Null).await, 404, "ACTION_UNKNOWN");
    assert_refused(table.act(&table.first, "nobody", "earn", Value::Null).await, 404, "ELEMENT_UNKNOWN");
}

#[tokio::test]
async fn only_its_owner_or_a_gm_acts_with_an_element() {
    let table = Table::start().await;
    let element = table.ranger(&table.first).await;
    let second_gm = table.invite(json!({"name": "Deputy", "role": "gm"})).await;
    assert_refused(table.act(&table.second, &element, "earn", Value::Null).await, 403, "FORBIDDEN");
    assert_refused(table.roll(&table.second, &element, "rest", "amount").await, 403, "FORBIDDEN");
    assert_eq!(success(table.act(&second_gm, &element, "earn", Value::Null).await)["attributes"]["gold"], 6);
}

#[tokio::test]
async fn a_target_is_the_callers_own_unless_the_input_says_any() {
    let table = Table::start().await;
    let (mine, theirs) = (table.ranger(&table.first).await, table.ranger(&table.second).await);
    let my_hawk = table.make(&table.first, "elements", json!({"framework": "hawk"})).await;
    let their_hawk = table.make(&table.second, "elements", json!({"framework": "hawk"})).await;
    let feed = |bird: &str| table.act(&table.first, &mine, "feed", inputs(json!({"bird": bird})));
    assert_refused(feed(&their_hawk).await, 403, "FORBIDDEN");
    assert_refused(feed(&mine).await, 422, "TARGET_INVALID");
    success(feed(&my_hawk).await);
    assert_eq!(table.attributes(&my_hawk).await["fed"], true);

    let pay = |to: &str| table.act(&table.first, &mine, "pay", inputs(json!({"to": to, "price": 2})));
    assert_refused(pay(&mine).await, 422, "TARGET_INVALID");
    assert_refused(pay(&my_hawk).await, 422, "ATTRIBUTE_UNKNOWN");
    assert_eq!(success(pay(&theirs).await)["attributes"]["gold"], 3);
    assert_eq!(table.attributes(&theirs).await["gold"], 7);
    assert_eq!(table.entries(&table.second, "log").await[0]["text"], "Scout now has 7");
}

#[tokio::test]
async fn undo_walks_back_through_the_actions_and_returns_no_roll() {
    let mut table = Table::start().await;
    let (mine, theirs) = (table.ranger(&table.first).await, table.ranger(&table.second).await);
    let roll = json!({"rolls": {"amount": success(table.roll(&table.first, &mine, "rest", "amount").await)["id"]}});
    let start = (table.attributes(&mine).await, table.attributes(&theirs).await);
    success(table.act(&table.first, &mine, "rest", roll.clone()).await);
    success(table.act(&table.first, &mine, "pay", inputs(json!({"to": theirs, "price": 2}))).await);
    assert_refused(table.post(&table.first, "undo", Value::Null).await, 403, "FORBIDDEN");

    let undone = success(table.post(&table.gm, "undo", Value::Null).await);
    assert_eq!(undone["elements"][1]["attributes"], start.1);
    table.restart().await;
    success(table.act(&table.first, &mine, "earn", Value::Null).await);
    for _ in 0..2 {
        success(table.post(&table.gm, "undo", Value::Null).await);
    }
    assert_refused(table.post(&table.gm, "undo", Value::Null).await, 409, "NOTHING_TO_UNDO");
    assert_eq!((table.attributes(&mine).await, table.attributes(&theirs).await), start);
    let ledger = table.entries(&table.first, "ledger").await;
    assert_eq!(ledger.len(), 6);
    assert_eq!([2, 4, 5].map(|undo| &ledger[undo]["undoes"]), [1, 3, 0].map(|action| &ledger[action]["id"]));
    assert_refused(table.act(&table.first, &mine, "rest", roll).await, 409, "ROLL_SPENT");
}

#[tokio::test]
async fn the_ledger_is_paged_from_either_end() {
    let table = Table::start().await;
    let element = table.ranger(&table.first).await;
    for _ in 0..4 {
        success(table.act(&table.first, &element, "earn", Value::Null).await);
    }
    for (order, expected) in [("oldest", [6, 7, 8, 9]), ("newest", [9, 8, 7, 6])] {
        let first = table.read(&table.first, &format!("ledger?order={order}&limit=2")).await;
        let last = table.read(&table.first, &format!("ledger?order={order}&limit=2&after={}", first["next"])).await;
        let entries = [&first, &last].into_iter().flat_map(|page| page["entries"].as_array().unwrap());
        assert_eq!(entries.map(|entry| entry["changes"][0]["after"].as_i64().unwrap()).collect::<Vec<_>>(), expected);
        assert!(last["next"].is_null());
    }
}

#[tokio::test]
async fn a_page_of_huge_rolls_ends_early_and_the_next_has_the_rest() {
    let table = Table::start().await;
    // Each lists 340 kB of dice, so the seventh takes a page past 2 MiB.
    for _ in 0..8 {
        assert_eq!(table.post(&table.first, "rolls", json!({"formula": "10000d1"})).await.status, 201);
    }
    assert_eq!(table.read(&table.first, "log").await["next"], 7);
    assert_eq!(table.entries(&table.first, "log?after=7").await.len(), 1);
}

#[tokio::test]
async fn events_tell_of_each_change_as_it_happens() {
    let table = Table::start().await;
    let element = table.ranger(&table.first).await;
    let mut listener = table.listen(&table.second).await;
    success(table.act(&table.first, &element, "earn", Value::Null).await);
    let area = table.make(&table.gm, "areas", json!({"name": "Field"})).await;
    let heard = listener.until(&area).await;
    let names: Vec<&str> = heard.lines().filter_map(|line| line.strip_prefix("event: ")).collect();
    assert_eq!(names, ["ready", "element", "ledger", "area"]);
    assert!(heard.contains("\"gold\":6"), "{heard}");
}
