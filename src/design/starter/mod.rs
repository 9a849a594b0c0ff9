//! From sheets to first templates, by way of a plan that a designer can correct.
//!
//! `sources` reads every tab. `understood` finds its header, its cards and the roles of its columns, and `draft` writes
//! its template in one of the `designs`. `tabs` then says which of them are cards at all. A plan is a function of the
//! sheets and the [`Choices`], and is made anew whenever those change.

mod choices;
mod columns;
mod crowding;
mod designs;
mod draft;
mod header;
mod images;
mod letters;
mod lookups;
mod one_column;
mod orientation;
mod plan;
mod role;
mod rows;
mod rules;
mod sources;
mod tabs;
mod understood;
mod writer;

use std::collections::HashSet;

pub use self::choices::{Choices, TabChoices};
pub use self::designs::Design;
pub use self::plan::{ColumnPlan, Plan, TabPlan};
use self::plan::{EncodingPlan, RowText};
pub use self::role::Role;
use self::sources::Source;
pub use self::sources::unknown_tab;
use self::tabs::Evidence;
use self::understood::Headed;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::base::limits::Limits;
use crate::base::project::{Project, extension, file_name};
use crate::data::items::slug;
use crate::data::sheet::{HEADER_SEARCH_ROWS, Loader};
use crate::design::assets::NamedImages;
use crate::design::template::DECK_SUFFIX;

pub const SAMPLE_SHEET: &str = "cards.csv";

/// The sheet and the art of a small game.
pub fn sample() -> Project {
    Design::Trading.sample()
}

/// Whether a file is one to make cards from, by its name.
pub fn is_sheet(path: &str) -> bool {
    ["csv", "tsv", "xlsx", "ods"].contains(&&*extension(path))
}

struct Context<'a> {
    loader: &'a Loader<'a>,
    images: NamedImages,
    limits: &'a Limits,
}

/// What would be made of `sources`, each of which is what a `SheetFile` may be. `images` are the paths of the pictures
/// at hand; those that the loader's project holds are also looked at.
///
/// It fails for a choice that names nothing, and if no sheet has any rows that can be read.
pub fn plan(
    sources: &[String],
    choices: &Choices,
    loader: &Loader,
    images: &[String],
    limits: &Limits,
) -> Result<Plan, Diagnostics> {
    let context = Context { loader, images: NamedImages::new(images.iter().map(String::as_str)), limits };
    let mut all = Vec::new();
    for sheet in sources {
        all.extend(Source::all_of(sheet, choices, &context)?);
    }
    sources::check(choices, &all)?;

    let unchosen = TabChoices::default();
    let chosen = |source: &Source| choices.tabs.iter().find(|tab| source.is_named_by(tab)).unwrap_or(&unchosen);
    let mut tabs = Vec::new();
    let mut evidence = Vec::new();
    for source in &all {
        let placed =
            |faults: Diagnostics| faults.into_iter().map(|fault| fault.in_file(source.sheet)).collect::<Diagnostics>();
        let (tab, shown) = plan_tab(source, chosen(source), &context).map_err(placed)?;
        tabs.push(tab);
        evidence.push(shown.placed(source.place));
    }
    if choices.tabs.is_empty() && tabs.iter().all(|tab| tab.cards == 0 && tab.left_out.is_empty()) {
        return Err(all.iter().map(without_cards).collect());
    }

    for ((tab, source), doubt) in tabs.iter_mut().zip(&all).zip(tabs::doubts(&evidence)) {
        let reason = match (&source.read, chosen(source).taken) {
            (Err(fault), _) => Some(fault.message.as_str()),
            _ if tab.first_rows.is_empty() => Some("it is empty"),
            _ if tab.cards == 0 => Some("it has no cards"),
            (_, Some(true)) => None,
            (_, Some(false)) => doubt.or(Some("you left it out")),
            (_, None) => doubt,
        };
        tab.taken = reason.is_none();
        tab.reason = reason.map(str::to_owned);
    }
    name_decks(&mut tabs, &all, loader.project());
    Ok(Plan { tabs })
}

/// The evidence is that of the first guess, so that correcting a tab does not take its tick away.
fn plan_tab(source: &Source, choices: &TabChoices, context: &Context) -> Result<(TabPlan, Evidence), Diagnostics> {
    let mut plan = TabPlan::empty(source.sheet, source.title.as_deref());
    let as_typed = match &source.read {
        Ok(sheet) if sheet.rows().len() > 0 => sheet,
        read => {
            plan.problems.extend(read.as_ref().err().cloned());
            return Ok((plan, Evidence::default()));
        }
    };
    let guessed = orientation::guess(as_typed);
    plan.orientation = choices.orientation.unwrap_or(guessed);
    let sheet = &orientation::by_rows(as_typed, plan.orientation);
    let headed = Headed::new(sheet, choices)?;
    let tab = headed.understand(choices, &context.images, context.limits)?;
    plan.header_row = tab.table.header_row();
    plan.first_rows = sheet.rows().take(HEADER_SEARCH_ROWS).map(RowText::of).collect();
    plan.left_out = tab.left_out();
    let named = source.encoding.filter(|_| as_typed.separator.is_some());
    let encoding = as_typed.guessed_encoding().or(named);
    plan.encoding = encoding.map(|encoding| EncodingPlan { name: encoding.name(), guessed: named.is_none() });
    let mut keys = source.keys(encoding.map(|encoding| encoding.name()));
    keys.extend(orientation::key(plan.orientation));
    draft::complete(&mut plan, &tab, as_typed, keys, choices, context)?;

    let mut evidence = Evidence::of(source.name(), &tab);
    if choices.changes_the_guess() {
        let unchosen = TabChoices::default();
        let headed = Headed::new(&orientation::by_rows(as_typed, guessed), &unchosen)?;
        let guess = headed.understand(&unchosen, &context.images, context.limits)?;
        evidence = Evidence::of(source.name(), &guess);
    }
    Ok((plan, evidence))
}

fn without_cards(source: &Source) -> Diagnostic {
    source.read.as_ref().err().cloned().unwrap_or_else(|| {
        Diagnostic::new(Code::SheetEmpty, "The sheet has no rows to make cards from.")
            .hint("Put headers such as Name and Rules in the first row, and a card in each row below.")
            .in_file(source.sheet)
    })
}

/// A deck is called after its file, or after its tab if the file gives several. No deck of the project is replaced.
fn name_decks(tabs: &mut [TabPlan], sources: &[Source], project: &Project) {
    let mut in_use: HashSet<String> = project.files().map(|(path, _)| file_name(path).to_lowercase()).collect();
    let mut order: Vec<usize> = (0..tabs.len()).collect();
    order.sort_by_key(|&at| !tabs[at].taken);
    for at in order {
        let source = &sources[at];
        let decks = tabs.iter().filter(|tab| tab.taken && tab.sheet == source.sheet).count();
        let name = slug(if decks == 1 && tabs[at].taken { source.file_name() } else { source.name() });
        let name = if name.is_empty() { "cards" } else { &name };
        let mut path = format!("{name}{DECK_SUFFIX}");
        let mut number = 1;
        while !in_use.insert(path.clone()) {
            number += 1;
            path = format!("{name}-{number}{DECK_SUFFIX}");
        }
        tabs[at].path = path;
    }
}
