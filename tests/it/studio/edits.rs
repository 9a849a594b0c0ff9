//! Changing a template's text without disturbing the rest of it.

use serde_json::{Value, json};

use crate::support::{Reply, TestApp};

async fn edit(app: &TestApp, text: &str, edits: Value) -> Reply {
    app.post("/edits").json(&json!({"file": "cards.deck.json", "text": text, "edits": edits})).await
}

fn set(pointer: &str, value: Value) -> Value {
    json!({"op": "set", "pointer": pointer, "value": value})
}

#[tokio::test]
async fn an_edit_keeps_comments_order_and_the_style_around_it() {
    let remove = |pointer| json!({"op": "remove", "pointer": pointer});
    let cases = [
        ("{ /* a */ \"x\" :1 , \"Y\":2 } // b", set("/X", json!(1.5)), "{ /* a */ \"x\" :1.5 , \"Y\":2 } // b"),
        ("{ \"X\": 1 }", set("/Y", json!("a\"b")), "{ \"X\": 1, \"Y\": \"a\\\"b\" }"),
        ("{\n  \"X\": 1 // one\n}", set("/Y", json!(2)), "{\n  \"X\": 1, // one\n  \"Y\": 2\n}"),
        ("{\r\n\t\"X\": 1,\r\n}", set("/Y", json!(2)), "{\r\n\t\"X\": 1,\r\n\t\"Y\": 2,\r\n}"),
        ("{\"X\": 1, \"Children\": []}", set("/Y", json!(2)), "{\"X\": 1, \"Y\": 2, \"Children\": []}"),
        ("{}", set("/Pdf/Paper", json!([1, 2])), "{\"Pdf\": { \"Paper\": [1, 2] }}"),
        ("{\"X\": 1}", set("/Children/-", json!({"Y": 2})), "{\"X\": 1, \"Children\": [{ \"Y\": 2 }]}"),
        ("[\n  {\n  } // a\n]", set("/-", json!(2)), "[\n  {\n  }, // a\n  2\n]"),
        (
            "{\n  \"X\": 1\n  , \"Children\": []\n}",
            set("/Y", json!(2)),
            "{\n  \"X\": 1, \"Y\": 2\n  , \"Children\": []\n}",
        ),
        ("{\n  // a\n  \"X\": 1,\n  \"y\": 2\n}", remove("/Y"), "{\n  // a\n  \"X\": 1\n}"),
        ("{ \"X\": 1, \"Y\": 2, \"Z\": 3 }", remove("/Y"), "{ \"X\": 1, \"Z\": 3 }"),
        ("{\"X\": 1}", remove("/Pdf/Paper"), "{\"X\": 1}"),
        ("[1, /* a */ [2]]", json!({"op": "swap", "pointer": "/1", "with": "/0"}), "[[2], /* a */ 1]"),
        (
            "[\n  1,\n  // b\n  // é\n  2\n]",
            json!({"op": "swap", "pointer": "/1", "with": "/0"}),
            "[\n  // b\n  // é\n  2,\n  1\n]",
        ),
    ];
    let app = TestApp::start().await;
    for (before, change, after) in cases {
        assert_eq!(edit(&app, before, json!([change])).await.json()["text"], after, "{before}");
    }
}

#[tokio::test]
async fn spans_count_as_a_browser_does() {
    let app = TestApp::start().await;
    // The emoji is four bytes, and two UTF-16 units.
    let parsed = edit(&app, r#"{"a/b": "😀", "c": [10]}"#, json!([])).await.json();
    assert_eq!((&parsed["spans"]["/a~1b"], &parsed["spans"]["/c/0"]), (&json!([8, 12]), &json!([20, 22])));
}

#[tokio::test]
async fn broken_text_and_places_that_cannot_exist_are_refused() {
    let app = TestApp::start().await;
    let fault = edit(&app, "{\n  \"X\": }", json!([])).await.json()["diagnostics"][0].clone();
    assert_eq!((&fault["code"], &fault["line"], &fault["column"]), (&json!("JSON_INVALID"), &json!(2), &json!(8)));
    let inside_constant = json!([set("/Children/-", json!(1))]);
    assert_eq!(edit(&app, r#"{"Children": "[[Parts]]"}"#, inside_constant).await.code(), "EDIT_INVALID");
    assert_eq!(edit(&app, &"[".repeat(100_000), json!([])).await.code(), "JSON_INVALID");
}
