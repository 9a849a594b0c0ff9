use serde_json::{Value, json};

use super::game::{CARDS, with_cards};
use super::table::{Table, assert_refused, success, text};

fn column(pieces: &Value, key: &str) -> Vec<String> {
    pieces.as_array().unwrap().iter().map(|piece| text(&piece[key])).collect()
}

#[tokio::test]
async fn every_copy_is_dealt_played_and_flipped() {
    let mut table = Table::with(with_cards(CARDS)).await;
    let player = &table.first.clone();
    let deck =
        table.make(&table.gm, "areas", json!({"name": "Deck", "role": "deck", "fill": {"types": ["card"]}})).await;
    let hand = table.make(player, "areas", json!({"name": "Hand", "role": "hand"})).await;
    let pile = table.make(&table.gm, "areas", json!({"name": "Pile", "role": "discard"})).await;
    let draw = |count| table.post(player, &format!("areas/{deck}/draw"), json!({"to": hand, "count": count}));
    assert_refused(draw(7).await, 409, "NOT_ENOUGH_PIECES");
    let drawn = success(draw(6).await)["pieces"].take();
    let mut items = column(&drawn, "item");
    items.sort();
    assert_eq!(items, ["bear", "bear", "fern", "wolf", "wolf", "wolf"].map(|name| format!("secret-{name}")));

    table.restart().await;
    let card = text(&drawn[0]["id"]);
    success(table.post(player, &format!("pieces/{card}/move"), json!({"to": pile})).await);
    assert_eq!(table.read(&table.second, &format!("areas/{pile}")).await["pieces"], json!([drawn[0]]));
    let line = format!("First moves {} from Hand to Pile", text(&drawn[0]["name"]));
    assert_eq!(table.entries(&table.second, "log?order=newest").await[0]["text"], line);
    let areas = table.read(&table.second, "areas").await["areas"].take();
    assert_eq!([0, 1, 2].map(|index| areas[index]["count"].as_i64().unwrap()), [0, 5, 1]);

    let flip = || table.post(&table.second, &format!("pieces/{card}/flip"), Value::Null);
    let down = success(flip().await);
    assert_eq!([&down["face_up"], &down["item"], &down["front"]], [&json!(false), &Value::Null, &Value::Null]);
    assert_eq!(success(flip().await), drawn[0]);
    let rendered = table.app.get("/projects/game/latest/items.json").await.json();
    let item = rendered["items"].as_array().unwrap().iter().find(|item| item["id"] == drawn[0]["item"]).unwrap();
    let expected = table.app.get(&format!("/projects/game/latest/{}", text(&item["front"]))).await.body;
    assert_eq!(table.get(&table.second, &format!("pieces/{card}/front.png")).await.body, expected);
}

#[tokio::test]
async fn a_move_that_accepts_refuses_changes_nothing() {
    let table = Table::with(with_cards(CARDS)).await;
    let field = success(table.post(&table.gm, "areas", json!({"name": "Field", "fill": {}})).await);
    let den = table.make(&table.gm, "areas", json!({"name": "Den", "accepts": {"properties": {"suit": "fang"}}})).await;
    let (ids, before) = (column(&field["pieces"], "id"), table.read(&table.gm, "areas").await);
    let to_den = |piece: &str| table.post(&table.first, &format!("pieces/{piece}/move"), json!({"to": den}));
    assert!(assert_refused(to_den(&ids[5]).await, 409, "NOT_ACCEPTED").to_string().contains("Secret Fern"));
    let all = table.post(&table.first, &format!("areas/{}/draw", text(&field["id"])), json!({"to": den, "count": 7}));
    assert_refused(all.await, 409, "NOT_ACCEPTED");
    assert_eq!(table.read(&table.gm, "areas").await, before);
    assert!(table.entries(&table.gm, "log").await.is_empty());
    assert_eq!(success(to_den(&ids[0]).await)["pieces"][0]["item"], "secret-wolf");
}

#[tokio::test]
async fn a_shuffle_reorders_pieces_and_renames_those_face_down() {
    let table = Table::with(with_cards(CARDS)).await;
    let field = success(table.post(&table.gm, "areas", json!({"name": "Field", "fill": {}})).await);
    let (route, ids) = (format!("areas/{}/shuffle", text(&field["id"])), column(&field["pieces"], "id"));
    success(table.post(&table.first, &format!("pieces/{}/flip", ids[0]), Value::Null).await);
    let mut orders = std::collections::BTreeSet::new();
    for _ in 0..5 {
        let mut order = column(&success(table.post(&table.first, &route, Value::Null).await)["pieces"], "id");
        assert!(order.len() == 7 && !order.contains(&ids[0]));
        order.retain(|id| ids.contains(id));
        assert_eq!(order.len(), 6);
        orders.insert(order);
    }
    assert!(orders.len() > 1);
}

#[tokio::test]
async fn only_its_owner_or_a_gm_takes_from_an_owned_area() {
    let table = Table::with(with_cards(CARDS)).await;
    let owned = json!({"name": "Camp", "owner": table.first.id, "fill": "token"});
    let camp = success(table.post(&table.gm, "areas", owned).await);
    let (area, coin) = (text(&camp["id"]), text(&camp["pieces"][0]["id"]));
    let to = json!({"to": table.make(&table.second, "areas", json!({"name": "Hand", "role": "hand"})).await});
    let routes = [
        format!("areas/{area}/draw"),
        format!("pieces/{coin}/move"),
        format!("pieces/{coin}/flip"),
        format!("areas/{area}/shuffle"),
    ];
    for route in &routes {
        assert_refused(table.post(&table.second, route, to.clone()).await, 403, "FORBIDDEN");
    }
    success(table.post(&table.first, &routes[1], to).await);
}

#[tokio::test]
async fn an_area_that_would_not_do_what_was_meant_is_refused() {
    let table = Table::with(with_cards(&CARDS.replace("token,,,1", "token,,,20001"))).await;
    let cases = [
        (json!({"name": "A", "role": "hnad"}), 422, "VALUE_INVALID"),
        (json!({"name": "A", "role": "draw deck"}), 422, "VALUE_INVALID"),
        (json!({"name": " "}), 422, "VALUE_INVALID"),
        (json!({"name": "A", "owner": "nobody"}), 404, "MEMBER_UNKNOWN"),
        (json!({"name": "A", "fill": "tile"}), 422, "FILL_EMPTY"),
        (json!({"name": "A", "fill": "token"}), 422, "LIMIT_EXCEEDED"),
        (json!({"name": "A", "fill": "card", "accepts": "token"}), 409, "NOT_ACCEPTED"),
    ];
    for (area, status, code) in cases {
        assert_refused(table.post(&table.gm, "areas", area).await, status, code);
    }
}
