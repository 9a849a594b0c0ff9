//! Another design for a deck that exists. Only its look is replaced: it has the same cards, names and print settings.

use serde_json::{Map, Value};

use super::drafts::only_deck;
use crate::base::content::Content;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, column_letters};
use crate::base::json;
use crate::design::starter::{Choices, Plan, Role, TabChoices};
use crate::design::template::is_deck;
use crate::design::template::properties::definitions;
use crate::pipeline::Build;
use crate::server::studio::decks::DeckSheet;
use crate::server::studio::edit::{with_key, without_key};
use crate::server::studio::overview::DeckFile;

/// With the properties of the Root as an element, these are what a design says.
const LOOK_KEYS: [&str; 8] = ["SizeMM", "Shape", "BleedMM", "Children", "Cases", "Back", "Components", "Constants"];
/// These have the names of properties, but say nothing of the look.
const ITEM_KEYS: [&str; 4] = ["Output", "Group", "Key", "Orientation"];
/// The names that the designs give to the parts that show a role.
const PARTS: [(&str, Role); 10] = [
    ("Title", Role::Name),
    ("Picture", Role::Art),
    ("Back picture", Role::Back),
    ("Back text", Role::Back),
    ("Cost", Role::Cost),
    ("Type", Role::Kind),
    ("Rules", Role::Rules),
    ("Flavour", Role::Flavour),
    ("Value", Role::Stat),
    ("Small print", Role::SmallPrint),
];

fn root_of(build: Build<'_>, deck: &DeckFile) -> Result<Map<String, Value>, Diagnostic> {
    let read = || json::parse(&build.project.read(&deck.file)?, &deck.file);
    match is_deck(&deck.file).then(read).transpose()? {
        Some(Value::Object(root)) if json::get(&root, "SvgFile").is_none() => Ok(root),
        _ => Err(Diagnostic::new(
            Code::ValueInvalid,
            "This deck is drawn in an SVG file, so it has no design to change.",
        )
        .hint("Add a deck from the same sheet instead.")),
    }
}

/// The choices that read the deck's sheet as its template does.
pub fn as_before(build: Build<'_>, deck: &DeckFile) -> Result<TabChoices, Diagnostics> {
    let root = root_of(build, deck)?;
    let DeckSheet { sheet, tab, .. } = DeckSheet::of(build, &deck.name)?;
    let open = Build { options: &only_deck(&deck.file), ..build }.sheet(None, None)?;

    let mut shown: Vec<(Role, &str)> = Vec::new();
    shown.extend(json::get(&root, "Copies").and_then(|(_, copies)| Some((Role::Count, copies.as_str()?))));
    root.values().for_each(|value| find_parts(value, &mut shown));
    // A design with a main text has room for every column, so what it leaves off was meant to be.
    let had_room = shown.iter().any(|(role, _)| *role == Role::Rules);
    let whole = Value::Object(root.clone()).to_string();
    let role_of = |header: &str| {
        let part = shown.iter().find(|(_, source)| refers_to(source, header));
        part.map(|(role, _)| *role).or((had_room && !refers_to(&whole, header)).then_some(Role::Unused))
    };
    let headers = open.table.headers().iter().enumerate().filter(|(_, header)| !header.is_empty());
    Ok(TabChoices {
        sheet: sheet.unwrap_or_default(),
        tab,
        taken: Some(true),
        orientation: Some(open.reading.orientation),
        header_row: Some(open.table.header_row()),
        encoding: open.reading.encoding.map(|encoding| encoding.name().to_owned()),
        roles: headers.filter_map(|(at, header)| Some((column_letters(at), role_of(header)?))).collect(),
        ..TabChoices::default()
    })
}

fn refers_to(text: &str, header: &str) -> bool {
    ["}}", "|", "="].iter().any(|after| text.contains(&format!("{{{{{header}{after}")))
}

fn find_parts<'a>(value: &'a Value, shown: &mut Vec<(Role, &'a str)>) {
    match value {
        Value::Array(list) => list.iter().for_each(|inner| find_parts(inner, shown)),
        Value::Object(element) => {
            let role = PARTS.iter().find(|(name, _)| value["Name"] == *name).map(|(_, role)| *role);
            shown.extend(role.zip(value["Source"].as_str()));
            element.values().for_each(|inner| find_parts(inner, shown));
        }
        _ => {}
    }
}

/// Keeps of `plan` only the deck's own tab, whose template takes the place of the deck's.
pub fn in_place_of(build: Build<'_>, deck: &DeckFile, mut plan: Plan, choices: &Choices) -> Result<Plan, Diagnostics> {
    let title = choices.tabs.first().and_then(|own| own.tab.as_ref());
    let position = plan.tabs.iter().position(|tab| tab.tab.as_ref() == title).unwrap_or(0);
    let mut tab = plan.tabs.swap_remove(position);
    if tab.taken {
        tab.path = deck.file.clone();
        tab.template = with_data_of(&root_of(build, deck)?, tab.template, &tab.path)?;
        let mut project = build.project.clone();
        project.insert(tab.path.clone(), Content::in_memory(tab.template.clone()));
        tab.cards = Build { project: &project, options: &only_deck(&tab.path), ..build }.outline()?.items.len();
    }
    Ok(Plan { tabs: vec![tab] })
}

/// The `new` template's look and `Copies`, with every other key as the `old` one has it.
fn with_data_of(old: &Map<String, Value>, mut new: String, path: &str) -> Result<String, Diagnostic> {
    let is_among = |key: &str, keys: &[&str]| keys.iter().any(|other| other.eq_ignore_ascii_case(key));
    let is_look =
        |key: &str| is_among(key, &LOOK_KEYS) || (definitions(key).next().is_some() && !is_among(key, &ITEM_KEYS));
    let guessed = json::parse(new.as_bytes(), path)?;
    for key in guessed.as_object().into_iter().flat_map(Map::keys) {
        if !is_look(key) && key != "Replace" && json::get(old, key).is_none() {
            new = without_key(&new, key).unwrap_or(new);
        }
    }
    let kept = Value::Object(old.clone().into_iter().filter(|(key, _)| !is_look(key)).collect());
    for (key, value) in kept.as_object().into_iter().flatten() {
        new = with_key(&new, key, value.clone()).unwrap_or(new);
    }

    // What is kept may name constants of the old look.
    let constants = json::get(old, "Constants").and_then(|(_, constants)| constants.as_object());
    let kept = kept.to_string();
    for (name, value) in constants.into_iter().flatten().filter(|(name, _)| kept.contains(&format!("[[{name}]]"))) {
        new = with_key(&new, &format!("Constants/{name}"), value.clone()).unwrap_or(new);
    }
    Ok(new)
}
