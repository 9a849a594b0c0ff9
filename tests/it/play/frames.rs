use serde_json::{Value, json};

use super::game::{check, edited, ranger, ranger_frame, rules};
use super::table::{Table, assert_refused, success};
use crate::support::{TestApp, poppler};

#[tokio::test]
async fn storing_a_frame_with_an_unknown_binding_and_a_missing_action_names_both() {
    let frame = edited(
        ranger_frame(),
        "/layout/children/1/text",
        json!("{{element.attributes.hp}} / {{element.attributes.mana}}"),
    );
    let frame = edited(frame, "/layout/children/3/actionRef", json!("mend"));
    let app = TestApp::start().await;
    let reply = app.put("/projects/game").zip(rules(&ranger(), &frame)).await;
    let problem = assert_refused(reply, 422, "FRAME_BINDING_UNKNOWN");
    let [binding, action] = &problem["diagnostics"].as_array().unwrap()[..] else { panic!("{problem}") };
    assert!(binding["message"].as_str().unwrap().contains("element.attributes.mana"));
    assert!(binding["hint"].as_str().unwrap().starts_with("Add the attribute"), "no name is near to mana");
    assert_eq!((&action["code"], &action["file"]), (&json!("ACTION_MISSING"), &json!("layouts/ranger.json")));
    assert!(action["message"].as_str().unwrap().contains("\"mend\""));
    assert_eq!(app.get("/projects/game").await.status, 404);
}

#[test]
fn each_fault_in_a_frame_is_named_at_its_pointer() {
    let text = "/layout/children/0/text";
    let cases = [
        ("/version", json!("2.0"), "VALUE_INVALID"),
        ("/metadata/frameworkRef", json!("hawk"), "FRAME_FRAMEWORK_MISMATCH"),
        ("/dataContract/requiredBindings/1/expectedType", json!("string"), "FRAME_BINDING_TYPE"),
        ("/dataContract/actions/0/functionRef", json!("mend"), "ACTION_MISSING"),
        ("/dataContract/regions", json!([{"name": "side"}]), "VALUE_INVALID"),
        ("/layout/children/3/actionRef", json!("wound"), "ACTION_MISSING"),
        ("/layout/children/3/label", json!("Roll [[1d6]]"), "VALUE_INVALID"),
        ("/layout/children/3/value", json!(3), "KEY_UNKNOWN"),
        ("/layout/children/3/onClick", json!("go()"), "FRAME_CODE_REFUSED"),
        ("/layout/children/0/innerHTML", json!("<b>"), "FRAME_CODE_REFUSED"),
        ("/layout/children/0/kind", json!("script"), "FRAME_CODE_REFUSED"),
        ("/layout/children/0/fontSize", json!(0), "VALUE_INVALID"),
        ("/layout/children/1/style/color", json!("red; position: fixed"), "VALUE_INVALID"),
        ("/layout/layout/gap", json!(-1), "VALUE_INVALID"),
        (text, json!("{{element.attributes.fed}}"), "FRAME_BINDING_UNKNOWN"),
        (text, json!("{{name}}"), "FRAME_BINDING_UNKNOWN"),
        (text, json!("{{element.attributes.gold}}"), "FRAME_BINDING_UNDECLARED"),
        (text, json!("[[1d6+{{element.attributes.gold}}]]"), "FRAME_BINDING_UNDECLARED"),
        (text, json!("[[1d6+{{element.attributes.name}}]]"), "FRAME_BINDING_TYPE"),
        (text, json!("[[Accent]]"), "DICE_INVALID"),
        (text, json!("[[1d2{{element.attributes.aim}}]]"), "DICE_INVALID"),
        (text, json!("[[1d6"), "TEXT_UNCLOSED"),
    ];
    for (pointer, value, code) in cases {
        let faults = check(rules(&ranger(), &edited(ranger_frame(), pointer, value)));
        let found: Vec<_> =
            faults.iter().map(|fault| (fault.code.as_str(), fault.place.pointer.as_deref().unwrap())).collect();
        assert_eq!(found, [(code, pointer)]);
    }
    let nested = |depth| {
        (0..depth)
            .fold(json!({"kind": "text", "text": ""}), |inner, _| json!({"kind": "container", "children": [inner]}))
    };
    assert!(check(rules(&ranger(), &json!({"layout": nested(16)}))).is_empty());
    assert_eq!(check(rules(&ranger(), &json!({"layout": nested(17)})))[0].code.as_str(), "LIMIT_EXCEEDED");
}

#[tokio::test]
async fn a_frame_comes_with_its_values_badges_and_dialogs() {
    let table = Table::start().await;
    let element = table.ranger(&table.first).await;
    success(table.act(&table.first, &element, "wound", json!({"inputs": {"amount": 6}})).await);
    let frame = table.read(&table.second, &format!("elements/{element}/frames/ranger")).await;
    assert_eq!(frame["metadata"], ranger_frame()["metadata"]);
    assert_eq!(frame["layout"]["layout"], json!({"direction": "column", "gap": 6.0, "padding": 10.0}));
    let nodes = &frame["layout"]["children"];
    assert_eq!(nodes[0]["style"], json!({"fontSize": 20.0, "fontWeight": "bold"}));
    assert_eq!((&nodes[1]["text"], &nodes[1]["style"]), (&json!("Health 4, weak: true"), &json!({"color": "#ff0000"})));
    assert_eq!(nodes[2]["parts"], json!([{"kind": "text", "text": "Shoot "}, {"kind": "dice", "formula": "1d20+2"}]));
    assert_eq!(
        (&nodes[3]["action"], &nodes[3]["inputs"]),
        (&json!("wound"), &json!([{"name": "amount", "type": "number"}]))
    );
    assert_eq!(nodes[4]["inputs"], json!([{"name": "amount", "type": "number", "roll": "1d6"}]));
}

#[tokio::test]
async fn a_child_has_its_own_frames_and_not_its_parents() {
    let table = Table::start().await;
    let parent = table.ranger(&table.first).await;
    let hawk = success(table.post(&table.gm, "elements", json!({"framework": "hawk", "parent": parent})).await);
    assert_eq!((&hawk["owner"], &hawk["frames"]), (&json!(table.first.id), &json!(["perch"])));
    let frames = format!("elements/{}/frames", hawk["id"].as_str().unwrap());
    assert_eq!(table.read(&table.first, &format!("{frames}/perch")).await["layout"]["text"], "Fed: false");
    assert_refused(table.get(&table.first, &format!("{frames}/ranger")).await, 404, "FRAME_UNKNOWN");
    let upside_down = json!({"framework": "ranger", "parent": hawk["id"]});
    assert_refused(table.post(&table.gm, "elements", upside_down).await, 422, "PARENT_INVALID");
}

const NAME_LIKE_MARKUP: &str = "**[[1d6]]** {{hp}} <b>x</b>";

/// The route of the Frame of a new ranger with that name.
async fn frame_of_oddly_named_ranger(table: &Table) -> String {
    let new = json!({"framework": "ranger", "attributes": {"name": NAME_LIKE_MARKUP, "aim": -1.5}});
    format!("elements/{}/frames/ranger", table.make(&table.first, "elements", new).await)
}

#[tokio::test]
async fn a_bound_value_stays_plain_text_in_json_and_its_frame_can_be_drawn() {
    let table = Table::start().await;
    let route = frame_of_oddly_named_ranger(&table).await;
    let nodes = table.read(&table.first, &route).await["layout"]["children"].take();
    assert_eq!(nodes[0]["parts"], json!([{"kind": "text", "text": NAME_LIKE_MARKUP}]));
    assert_eq!(nodes[2]["parts"][1]["formula"], "1d20+(-2)");

    let pdf = table.get(&table.first, &format!("{route}.pdf")).await;
    assert_eq!((pdf.status, &pdf.body[..5]), (200, &b"%PDF-"[..]), "{}", pdf.text());
}

#[test_with::executable(pdftotext)]
#[tokio::test]
async fn a_bound_value_stays_plain_text_in_the_drawn_frame() {
    let table = Table::start().await;
    let route = frame_of_oddly_named_ranger(&table).await;
    let pdf = table.get(&table.first, &format!("{route}.pdf")).await;
    let read = String::from_utf8(poppler("pdftotext", &[], &pdf.body)).unwrap();
    assert_eq!(read.matches('\u{c}').count(), 1, "one page");
    for words in [NAME_LIKE_MARKUP, "Health 10, weak: false", "1d20+(-2)", "Ouch", "Rest"] {
        assert!(read.contains(words), "{words} is not in {read}");
    }
}

#[tokio::test]
async fn a_drawn_frame_is_as_tall_as_its_content() {
    let band = |colour| json!({"kind": "container", "layout": {"padding": 24}, "style": {"background": colour}});
    let bands: Value =
        json!({"kind": "container", "layout": {"gap": 48, "padding": 24}, "children": [band("red"), band("blue")]});
    let table = Table::with(rules(&ranger(), &json!({"layout": bands}))).await;
    let png = table.get(&table.gm, &format!("elements/{}/frames/ranger.png", table.ranger(&table.gm).await)).await;
    let image = image::load_from_memory(&png.body).unwrap_or_else(|_| panic!("{}", png.text())).to_rgb8();
    // 360 by 192 CSS pixels at 300 DPI, with the height rounded up to a millimetre.
    assert_eq!((image.width(), image.height()), (1125, 602));
    let down_the_middle = [12, 48, 96, 144, 180].map(|px| image.get_pixel(560, px * 300 / 96).0);
    assert_eq!(down_the_middle, [[255; 3], [255, 0, 0], [255; 3], [0, 0, 255], [255; 3]]);
}
