use serde_json::{Value, json};

use super::game::{check, edited, ranger, ranger_frame, rules};
use super::table::{Table, assert_refused, success};

#[test]
fn each_fault_in_a_framework_is_named_at_its_pointer() {
    let cases = [
        ("/attributes/hp/default", json!("many"), "VALUE_INVALID", "number"),
        ("/attributes/hp/type", json!("nubmer"), "VALUE_INVALID", "Did you mean \"number\""),
        ("/attributes/max hp", json!({"type": "number"}), "NAME_INVALID", "max hp"),
        ("/attributes/while", json!({"type": "number"}), "NAME_INVALID", "reserved"),
        ("/children/0", json!("hwak"), "FRAMEWORK_UNKNOWN", "Did you mean \"hawk\""),
        ("/frames/0", json!("layouts/rangr.json"), "FILE_MISSING", "layouts/ranger.json"),
        ("/derived/loop_back", json!("loop_back + 1"), "EXPRESSION_INVALID", "never end"),
        ("/actions/a b", json!({}), "NAME_INVALID", "a b"),
        ("/actions/earn/sets", json!({}), "KEY_UNKNOWN", "Did you mean \"set\""),
        ("/actions/earn/set/glod", json!("1"), "ATTRIBUTE_UNKNOWN", "Did you mean \"gold\""),
        ("/actions/earn/set/weak", json!("true"), "ATTRIBUTE_UNKNOWN", "derived"),
        ("/actions/earn/set/to.gold", json!("1"), "INPUT_UNKNOWN", "to"),
        ("/actions/earn/set/gold", json!("1 + glod"), "EXPRESSION_INVALID", "character 5"),
        ("/actions/earn/set/gold", json!("gold +* 2"), "EXPRESSION_INVALID", "character 7"),
        ("/actions/earn/set/gold", json!("gold ^ 2"), "EXPRESSION_INVALID", "** for a power"),
        ("/actions/earn/set/gold", json!("gold // 2"), "EXPRESSION_INVALID", "character 6"),
        ("/actions/wound/require/0/that", json!("0 < amount < 9"), "EXPRESSION_INVALID", "is compared with"),
        ("/actions/wound/require/0/that", json!("amount != \"0\""), "EXPRESSION_INVALID", "is compared with text"),
        ("/actions/earn/set/gold", json!("gold > 2"), "EXPRESSION_INVALID", "a number is needed"),
        ("/actions/earn/set/gold", json!("gold * name"), "EXPRESSION_INVALID", "character 6"),
        ("/actions/earn/set/gold", json!("if hidden { mni(1, 2) } else { 1 }"), "EXPRESSION_INVALID", "\"min\""),
        ("/actions/feed/set/bird.fed", json!("hidden && bird.hp > 1"), "EXPRESSION_INVALID", "no attribute \"hp\""),
        ("/actions/wound/require/0/that", json!("amount"), "EXPRESSION_INVALID", "true or false"),
        ("/actions/wound/inputs/hp", json!({"type": "number"}), "NAME_INVALID", "already"),
        ("/actions/wound/inputs/amount/max_rolls", json!(2), "VALUE_INVALID", "roll"),
        ("/actions/wound/inputs/amount/targets", json!("any"), "VALUE_INVALID", "element"),
        ("/actions/feed/inputs/bird/framework", json!("owl"), "FRAMEWORK_UNKNOWN", "owl"),
        ("/actions/rest/inputs/amount/roll", json!("{{element.attributes.aim}}d6r1"), "DICE_INVALID", "character 29"),
        ("/actions/rest/inputs/amount/roll", json!("1d{{element.attributes.name}}"), "BINDING_UNKNOWN", "number"),
        ("/actions/rest/log", json!("{{inputs.amuont}}"), "BINDING_UNKNOWN", "\"inputs.amount\""),
        ("/actions/rest/log", json!("{{inputs.amount"), "TEXT_UNCLOSED", "}}"),
    ];
    assert!(check(rules(&ranger(), &ranger_frame())).is_empty());
    for (pointer, value, code, words) in cases {
        let faults = check(rules(&edited(ranger(), pointer, value), &ranger_frame()));
        let [fault] = &faults[..] else { panic!("{pointer}: {faults}") };
        assert_eq!((fault.code.as_str(), fault.place.pointer.as_deref()), (code, Some(pointer)));
        assert_eq!(fault.place.file.as_deref(), Some("frameworks/ranger.json"));
        assert!(format!("{} {}", fault.message, fault.hint.as_ref().unwrap()).contains(words), "{fault:?}");
    }
}

#[tokio::test]
async fn an_expression_that_could_run_or_grow_without_end_is_refused() {
    let table = Table::start().await;
    let (deep, long) = (format!("{}1{}", "(".repeat(900), ")".repeat(900)), "1 + ".repeat(100_000));
    let endless = [
        "loop { }",
        "while true { }",
        "{ let x = 1; x }",
        "if true { loop { } } else { 1 }",
        "eval(\"1\")",
        "sleep(9)",
        "|| 1",
        "Fn(\"min\").call(1, 2)",
        "`${loop { }}`",
        "for x in 0..9 { }",
        "[1].pad(9999999, 1)",
        &deep,
        &long,
    ];
    for text in endless {
        let files = rules(&edited(ranger(), "/derived/endless", text.into()), &ranger_frame());
        let reply = table.app.put("/projects/other").zip(files).await;
        assert_eq!(
            (reply.status, &reply.json()["diagnostics"][0]["pointer"]),
            (422, &json!("/derived/endless")),
            "{text:.30}"
        );
    }

    let doubling = json!({"set": {"name": "name + name + \"x\"", "hp": "hp"}});
    let grower = edited(edited(ranger(), "/actions/hide", doubling), "/actions/earn/set/gold", json!("gold ** gold"));
    let table = Table::with(rules(&grower, &ranger_frame())).await;
    let element = table.ranger(&table.gm).await;
    // The name has 6 * 2^n - 1 bytes after n turns, and may have 10,000.
    for _ in 0..10 {
        success(table.act(&table.gm, &element, "hide", Value::Null).await);
    }
    assert_refused(table.act(&table.gm, &element, "hide", Value::Null).await, 422, "LIMIT_EXCEEDED");
    assert_eq!(success(table.act(&table.gm, &element, "earn", Value::Null).await)["attributes"]["gold"], 3125);
    let problem = assert_refused(table.act(&table.gm, &element, "earn", Value::Null).await, 422, "EXPRESSION_FAILED");
    assert!(problem["diagnostics"][0]["message"].as_str().unwrap().contains("character 6"), "{problem}");
}

#[tokio::test]
async fn expressions_round_down_and_mix_whole_numbers_with_fractions() {
    let cases = [
        ("hp / 4", json!(2)),
        ("(3 - hp) / 2", json!(-4)),
        ("(3 - hp) % 3", json!(2)),
        ("hp / 4.0", json!(2.5)),
        ("ceiling(hp / 4.0) / 2", json!(1)),
        ("hypot(1.5, 2) + hypot(2, 1.5)", json!(5)),
        ("name + \" ^ // \"", json!("Scout ^ // ")),
        ("hp * 1.5", json!(15)),
        ("ceiling(hp / 4.0) + floor(hp) + round(0.6)", json!(14)),
        ("max(hp, 2.5) + min(0.5, hp) + abs(-hp) + sign(hp) + sqrt(16) + hypot(3, 4)", json!(30.5)),
        ("exp(0) + ln(1) + log(100) + sin(0) + cos(0) + tan(0) + to_int(2.9) + to_float(1)", json!(7)),
        ("name + \" (\" + hp + \")\"", json!("Scout (10)")),
        ("if (hp > 9) { \"fit\" } else { \"hurt\" }", json!("fit")),
        ("switch aim { 2 => \"fair\", _ => \"poor\" }", json!("fair")),
        ("name == \"Scout\" && !weak", json!(true)),
    ];
    let numbered = cases.iter().enumerate().map(|(index, (text, value))| (format!("case_{index}"), text, value));
    let with_cases =
        numbered.clone().fold(ranger(), |all, (name, text, _)| edited(all, &format!("/derived/{name}"), json!(text)));
    let table = Table::with(rules(&with_cases, &ranger_frame())).await;
    let attributes = table.attributes(&table.ranger(&table.gm).await).await;
    for (name, text, value) in numbered {
        assert_eq!(&attributes[name], value, "{text}");
    }
}

#[tokio::test]
async fn a_result_of_the_wrong_type_or_with_no_value_refuses_the_action() {
    let odd = edited(ranger(), "/actions/earn/set/gold", json!("if gold == 5 { \"five\" } else { 1 }"));
    let table = Table::with(rules(&edited(odd, "/derived/share", json!("100 / hp")), &ranger_frame())).await;
    let element = table.ranger(&table.gm).await;
    assert_refused(table.act(&table.gm, &element, "earn", Value::Null).await, 422, "VALUE_INVALID");
    let fatal = json!({"inputs": {"amount": 10}});
    assert_refused(table.act(&table.gm, &element, "wound", fatal).await, 422, "EXPRESSION_FAILED");
    assert_eq!(table.attributes(&element).await["share"], 10);
}
