//! A colour for each type of card, and for each word on a back. Each is a constant, so the editor offers it.

use serde_json::{Map, Value, json};

use super::fill::with_inside;
use super::playing;
use super::slots::{Slots, compare};
use crate::design::starter::columns::Column;
use crate::paint::scene::Color;

const OWN_COLOUR: &str = "[[[Color]]]";
/// With more values than this, colours no longer tell types apart.
const MOST_TYPES: usize = 12;
/// The palette's names, each with the words that ask for it.
const WORDS: [(&str, &str); 12] = [
    ("red", "red rot rouge rojo fire attack enemy hazard ♥ ♦"),
    ("blue", "blue blau bleu azul water sea lake defense defence"),
    ("green", "green grün vert verde forest nature wood poison"),
    ("purple", "purple violet lila arcane magic curse"),
    ("orange", "orange"),
    ("teal", "teal cyan turquoise air ice frost"),
    ("pink", "pink magenta rosa"),
    ("yellow", "yellow gelb jaune amarillo gold light lightning treasure desert field"),
    ("brown", "brown braun earth"),
    ("black", "black schwarz noir negro dark shadow ♠ ♣"),
    ("grey", "grey gray grau gris silver stone metal mountain neutral"),
    ("white", "white weiß weiss blanc blanco"),
];

/// Gives the Root and its back the colours that they read. Returns the columns that this shows.
pub fn add(root: &mut Value, slots: &Slots, palette: &Value) -> Vec<usize> {
    let mut shown = Vec::new();
    let mut constants = Map::new();
    if root["Children"].to_string().contains(OWN_COLOUR) {
        root["Color"] = "[[Main colour]]".into();
        if let Some(at) = deciding_column(slots) {
            let column = &slots.columns[at];
            if has_codes(column) {
                root["Color"] = with_inside(&column.reference(), "=[[Main colour]]").into();
            } else {
                let mut cases = cases(column, &column.values(), "Colour of", palette, &mut constants);
                if slots.holds("suit") {
                    cases.iter_mut().for_each(|(value, case)| case["Source"] = playing::symbol(value).into());
                }
                set_cases(root, cases);
            }
            shown.extend(slots.all("colour").iter().chain(slots.all("suit")).filter(|&&held| held == at));
        }
    }
    if root["Back"].to_string().contains(OWN_COLOUR) {
        root["Back"]["Color"] = "[[Back colour]]".into();
        let words = slots.back_words();
        // Long words are answers or clues, which a colour must not give away.
        if let Some(back) = slots.first("back").filter(|_| words.len() <= MOST_TYPES && !slots.holds("long-back")) {
            set_cases(&mut root["Back"], cases(back, &words, "Back of", palette, &mut constants));
        }
    }
    if let Some(all) = root["Constants"].as_object_mut() {
        all.extend(constants);
    }
    shown
}

/// Whether the cells are colours as they stand, such as `#c44a35`.
pub fn has_codes(column: &Column) -> bool {
    let is_code = |cell: &str| cell.contains(['#', '(']);
    column.mostly(is_code) && column.cells.iter().all(|cell| Color::parse(cell).is_some())
}

/// The suit or colour, or else the first type that tells cards apart, or else one that may do so later.
fn deciding_column(slots: &Slots) -> Option<usize> {
    let with_values = |least: usize| {
        slots.all("type").iter().find(move |&&at| (least..=MOST_TYPES).contains(&slots.columns[at].values().len()))
    };
    slots.all("suit").first().or(slots.all("colour").first()).or(with_values(2)).or(with_values(1)).copied()
}

/// A case for each value. One that names a colour gets it, and the rest take those that are left.
fn cases<'a>(
    column: &Column,
    values: &[&'a str],
    prefix: &str,
    palette: &Value,
    constants: &mut Map<String, Value>,
) -> Vec<(&'a str, Value)> {
    let named: Vec<&str> = values.iter().filter_map(|value| named(value)).collect();
    let mut names: Vec<&str> = palette.as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect();
    names.sort_by_key(|name| named.contains(name));
    let mut free = names.into_iter().cycle();

    let mut cases = Vec::new();
    for &value in values {
        let Some(condition) = compare(column, "=", value) else { continue };
        let colour = match self::named(value) {
            None if value.starts_with('#') && Color::parse(value).is_some() => value.into(),
            name => palette[name.or_else(|| free.next()).unwrap_or_default()].clone(),
        };
        let constant = format!("{prefix} {value}");
        cases.push((value, json!({"Condition": condition, "Color": format!("[[{constant}]]")})));
        constants.insert(constant, colour);
    }
    cases
}

fn set_cases(element: &mut Value, cases: Vec<(&str, Value)>) {
    if !cases.is_empty() {
        element["Cases"] = cases.into_iter().map(|(_, case)| case).collect();
    }
}

fn named(value: &str) -> Option<&'static str> {
    let value = value.to_lowercase();
    let value = playing::suit(&value).unwrap_or(&value);
    WORDS.iter().find(|(_, words)| words.split(' ').any(|word| word == value)).map(|(name, _)| *name)
}
