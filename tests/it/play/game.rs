//! The small game that the tests play.

use deckpress::Diagnostics;
use serde_json::{Value, json};

use crate::support::project;

pub type Files = Vec<(&'static str, String)>;

pub fn ranger() -> Value {
    json!({
        "id": "ranger", "frames": ["layouts/ranger.json"], "children": ["hawk"],
        "attributes": {
            "name": {"type": "string"}, "hp": {"type": "number", "default": 10}, "aim": {"type": "number", "default": 2},
            "gold": {"type": "number", "default": "5"}, "hidden": {"type": "boolean"},
        },
        "derived": {"doomed": "weak && gold == 0", "weak": "hp < 5"},
        "actions": {
            "wound": {
                "inputs": {"amount": {"type": "number"}},
                "require": [{"that": "amount >= 0", "else": "No negative wounds"}],
                "set": {"hp": "max(0, hp - amount)"},
            },
            "rest": {
                "inputs": {"amount": {"type": "number", "roll": "1d6"}},
                "require": [{"that": "!hidden"}],
                "set": {"hp": "hp + amount"},
                "log": "{{element.attributes.name}} rests for {{inputs.amount}} to {{element.attributes.hp}}",
            },
            "forage": {
                "inputs": {
                    "amount": {"type": "number", "roll": "1d1+{{element.attributes.aim}}", "max_rolls": 2},
                    "luck": {"type": "number", "roll": "1d1"},
                },
                "set": {"gold": "gold + amount + luck"},
            },
            "scout": {
                "inputs": {"sight": {"type": "number", "roll": "1d1+770000"}},
                "log": "Sees {{inputs.sight}}",
                "recipients": "gms",
            },
            "pry": {"inputs": {"sight": {"type": "number", "roll": "1d1+770000"}}, "log": "Sees {{inputs.sight}}"},
            "hide": {"set": {"hidden": "!hidden"}},
            "earn": {"set": {"gold": "gold + 1"}},
            "swap": {"set": {"hp": "gold", "gold": "hp"}},
            "pay": {
                "inputs": {"to": {"type": "element", "targets": "any"}, "price": {"type": "number"}},
                "set": {"gold": "gold - price", "to.gold": "to.gold + price"},
                "log": "{{inputs.to}} now has {{inputs.to.gold}}",
            },
            "feed": {"inputs": {"bird": {"type": "element", "framework": "hawk"}}, "set": {"bird.fed": "true"}},
        },
    })
}

pub fn ranger_frame() -> Value {
    json!({
        "version": "1.0",
        "metadata": {
            "name": "Ranger's page", "bindingMode": "bound", "frameworkRef": "ranger", "context": "PANEL", "template": "tall",
        },
        "dataContract": {
            "requiredBindings": [
                {"binding": "element.attributes.name", "expectedType": "string"},
                {"binding": "element.attributes.hp", "expectedType": "number"},
                {"binding": "element.attributes.aim", "expectedType": "number"},
            ],
            "optionalBindings": [{"binding": "element.attributes.weak", "expectedType": "boolean"}],
            "actions": [{"name": "ouch", "functionRef": "wound"}, {"name": "rest", "functionRef": "rest"}],
            "regions": [],
        },
        "layout": {
            "kind": "container",
            "layout": {"direction": "column", "gap": 6, "padding": 10},
            "children": [
                {"kind": "text", "text": "{{element.attributes.name}}", "fontSize": 20, "fontWeight": "bold"},
                {"kind": "text", "text": "Health {{ element.attributes.hp }}, weak: {{element.attributes.weak}}", "style": {"color": "red"}},
                {"kind": "text", "text": "Shoot [[1d20+{{element.attributes.aim}}]]"},
                {"kind": "button", "label": "Ouch", "actionRef": "ouch"},
                {"kind": "button", "label": "Rest", "actionRef": "rest"},
            ],
        },
    })
}

/// The rules, with a hawk as the ranger's child.
pub fn rules(ranger: &Value, frame: &Value) -> Files {
    let hawk = json!({"id": "hawk", "frames": ["layouts/perch.json"], "attributes": {"fed": {"type": "boolean"}}});
    let perch = json!({
        "dataContract": {"requiredBindings": [{"binding": "element.attributes.fed", "expectedType": "boolean"}]},
        "layout": {"kind": "text", "text": "Fed: {{element.attributes.fed}}"},
    });
    vec![
        ("frameworks/ranger.json", ranger.to_string()),
        ("frameworks/hawk.json", hawk.to_string()),
        ("layouts/ranger.json", frame.to_string()),
        ("layouts/perch.json", perch.to_string()),
    ]
}

/// Six cards with one back, and a coin. Every card's id and name has "secret" in it.
pub const CARDS: &str = "$id,$name,$type,$suit,$hp,Count
secret-wolf,Secret Wolf,card,fang,7,3
secret-bear,Secret Bear,card,fang,14,2
secret-fern,Secret Fern,card,leaf,none at all,1
coin,Coin,token,,,1
";

pub fn with_cards(sheet: &str) -> Files {
    let deck = json!({
        "SheetFile": "cards.csv", "OutputDPI": 20, "Outputs": ["png"], "Output": "${id}", "Copies": "{{Count}}",
        "Children": [{"Type": "Text", "Source": "${name}", "FontSize": 30}],
        "Back": {"Children": [{"Type": "Rectangle", "FillColor": "navy"}]},
    });
    let mut files = rules(&ranger(), &ranger_frame());
    files.extend([("cards.deck.json", deck.to_string()), ("cards.csv", sheet.to_owned())]);
    files
}

pub fn check(files: Files) -> Diagnostics {
    deckpress::check_rules(&project(files))
}

/// `value` with `new` at `pointer`, whose last step may be a new key.
pub fn edited(mut value: Value, pointer: &str, new: Value) -> Value {
    let (parent, last) = pointer.rsplit_once('/').unwrap();
    match value.pointer_mut(parent).unwrap() {
        Value::Array(entries) => entries[last.parse::<usize>().unwrap()] = new,
        object => object[last] = new,
    }
    value
}
