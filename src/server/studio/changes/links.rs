//! Giving a deck a linked sheet, and taking that away while its cards stay.

use axum::extract::State;
use axum::http::StatusCode;
use bytes::Bytes;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::settings::with_keys;
use super::{Writes, refuse_new_errors, rehearse, revise};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, quoted};
use crate::base::project::{Project, folder};
use crate::base::remote::{is_google_id, is_url};
use crate::fetch::saved::{Freshness, extension_of};
use crate::pipeline::{Build, DeckSheet, Options, Outcome, PrintedDeck, SheetCopy, copies_lacking};
use crate::server::http::App;
use crate::server::http::extract::{Json, Path};
use crate::server::studio::Result;

const POLL_SECONDS: u64 = 30;
/// What the sheet before may have needed, and would not fit the next.
const OF_OLD_SHEET: [&str; 4] = ["/CsvFile", "/Rows", "/CsvSeparator", "/Encoding"];

type Keys = Vec<(&'static str, Option<Value>)>;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewLink {
    deck: String,
    link: String,
}

/// The sheet is read first, and refused unless the deck's cards can be made from it.
pub async fn link_sheet(
    State(app): State<App>,
    Path(name): Path<String>,
    Json(new): Json<NewLink>,
) -> Result<StatusCode> {
    revise(&app, &name, Freshness::Current, move |build| Ok((plan_link(build, &new)?, ()))).await?;
    Ok(StatusCode::NO_CONTENT)
}

fn plan_link(build: Build<'_>, NewLink { deck, link }: &NewLink) -> Result<Writes, Diagnostics> {
    let link = link.trim();
    if !is_url(link) && !is_google_id(link) {
        let fault = Diagnostic::new(Code::UrlInvalid, format!("{} is not a link to a sheet.", quoted(link)));
        return Err(fault.hint("Open the sheet, and copy its address.").into());
    }
    let options = only(deck);
    let build = Build { options: &options, ..build };
    let DeckSheet { template, .. } = build.deck_sheets()?.remove(0);
    let mut keys = naming(link);
    if build.templates()?.poll_seconds.is_none() {
        keys.push(("/PollSeconds", Some(POLL_SECONDS.into())));
    }
    // The same workbook has the same tab, unless the link points to one. Another sheet may have neither.
    let same_tab = (!link.contains("gid=")).then_some(&[][..]);
    let mut refusal = Diagnostics::default();
    for dropped in same_tab.into_iter().chain([&["/SheetId"][..], &["/SheetId", "/HeaderRow"]]) {
        let keys: Keys = keys.iter().cloned().chain(dropped.iter().map(|&pointer| (pointer, None))).collect();
        let writes = vec![with_keys(build.project, &template, &keys)?];
        match rehearse(build, &writes) {
            Ok(_) => return Ok(writes),
            Err(faults) => refusal = faults.into_iter().filter(Diagnostic::is_error).collect(),
        }
    }
    Err(refusal)
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unlinking {
    deck: String,
    /// How many cards the user has agreed may look different.
    #[serde(default)]
    may_change: usize,
}

#[derive(Serialize)]
pub struct Unlinked {
    /// The sheet that the deck has now. None if more cards would change than may, and nothing was done.
    file: Option<String>,
    changed: usize,
}

/// The cells last read become a file of the project.
pub async fn unlink_sheet(
    State(app): State<App>,
    Path(name): Path<String>,
    Json(asked): Json<Unlinking>,
) -> Result<Json<Unlinked>> {
    Ok(Json(revise(&app, &name, Freshness::LastRead, move |build| plan_unlink(build, &asked)).await?))
}

fn plan_unlink(build: Build<'_>, asked: &Unlinking) -> Result<(Writes, Unlinked), Diagnostics> {
    let options = only(&asked.deck);
    let build = Build { options: &options, ..build };
    let sheet = build.deck_sheets()?.remove(0);
    if !sheet.is_linked {
        return Ok((Writes::new(), Unlinked { file: sheet.source, changed: 0 }));
    }
    let before = rehearse(build, &Writes::new()).ok();
    let mut best: Option<(usize, Writes)> = None;
    let mut refusal = Diagnostics::default();
    for writes in ways_to_keep(build, &sheet)? {
        let changed = match &before {
            Some(before) => rehearse(build, &writes).map(|after| changed_cards(before, &after)),
            // There are no cards to compare, and the sheet is mended more easily here.
            None => refuse_new_errors(build, &writes).map(|()| 0),
        };
        match changed {
            Ok(changed) if best.as_ref().is_none_or(|(fewest, _)| changed < *fewest) => best = Some((changed, writes)),
            Ok(_) => {}
            Err(faults) => refusal = faults,
        }
        if matches!(best, Some((0, _))) {
            break;
        }
    }
    let (changed, writes) = best.ok_or(refusal)?;
    if changed > asked.may_change {
        return Ok((Writes::new(), Unlinked { file: None, changed }));
    }
    let file = Some(writes[0].0.clone());
    Ok((writes, Unlinked { file, changed }))
}

/// Each is the copy, and then the template that reads it.
fn ways_to_keep(build: Build<'_>, sheet: &DeckSheet) -> Result<Vec<Writes>, Diagnostics> {
    let mut ways = Vec::new();
    for copy in build.sheet_copies()? {
        // The template's own tab may differ by edition, and one in `project.json` can only be overruled.
        let (bytes, tabs): (Bytes, [Keys; 2]) = match copy {
            SheetCopy::Csv(bytes) => (bytes, [vec![("/SheetId", None)], vec![("/SheetId", Some(0.into()))]]),
            SheetCopy::Workbook(bytes, tab) => (bytes, [vec![("/SheetId", tab.map(Value::from))], Keys::new()]),
        };
        let (name, path) = free_name(build.project, sheet, &bytes);
        for tab in tabs {
            let template = with_keys(build.project, &sheet.template, &[naming(&name), tab].concat())?;
            ways.push(vec![(path.clone(), bytes.clone()), template]);
        }
    }
    Ok(ways)
}

/// The name and the path of a file beside the deck's template, which takes no other's place.
fn free_name(project: &Project, sheet: &DeckSheet, bytes: &[u8]) -> (String, String) {
    let hash = Hash::of(bytes);
    let mut number = 1;
    loop {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        let name = format!("{}{suffix}.{}", sheet.deck, extension_of(bytes));
        let path = format!("{}/{name}", folder(&sheet.template)).trim_start_matches('/').to_owned();
        if project.files().all(|(other, file)| other.to_lowercase() != path.to_lowercase() || file.hash == hash) {
            return (name, path);
        }
        number += 1;
    }
}

fn changed_cards(before: &Outcome, after: &Outcome) -> usize {
    let [before, after] = [before, after].map(|outcome| PrintedDeck::from_bytes(&outcome.pieces).unwrap_or_default());
    let lacking = |one: &PrintedDeck, other: &PrintedDeck| {
        copies_lacking(&one.pieces, &other.pieces).into_iter().filter(|&copies| copies > 0).count()
    };
    lacking(&before, &after).max(lacking(&after, &before))
}

/// The keys that make `source` a deck's sheet.
fn naming(source: &str) -> Keys {
    [("/SheetFile", Some(source.into()))].into_iter().chain(OF_OLD_SHEET.map(|pointer| (pointer, None))).collect()
}

fn only(deck: &str) -> Options {
    Options { decks: vec![deck.to_owned()], ..Options::default() }
}
