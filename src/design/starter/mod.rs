//! A first template for somebody who has a sheet, and a small game for somebody who has nothing yet.

mod card;
mod columns;
mod images;
mod one_column;
mod role;
mod writer;

use std::collections::BTreeSet;
use std::sync::Arc;

use encoding_rs::Encoding;
use serde_json::json;

use self::card::{Card, reference};
use self::columns::Column;
pub use self::columns::Role;
use self::images::Images;
use crate::base::content::Content;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits::Limits;
use crate::base::project::{Project, stem};
use crate::base::remote::Tab;
use crate::data::sheet::{self, Loader, Reading, Sheet, Table};
use crate::design::template::DECK_SUFFIX;

pub const SAMPLE_SHEET: &str = "cards.csv";

/// The sheet and the art of the small game.
pub fn sample() -> Project {
    let files = [
        (SAMPLE_SHEET, include_str!("sample/cards.csv")),
        ("art/lake.svg", include_str!("sample/art/lake.svg")),
        ("art/night.svg", include_str!("sample/art/night.svg")),
        ("art/ridge.svg", include_str!("sample/art/ridge.svg")),
    ];
    files.into_iter().map(|(path, text)| (path.to_owned(), Content::in_memory(text))).collect()
}

/// A template made for one sheet or tab.
pub struct Draft {
    /// Such as `cards.deck.json`.
    pub path: String,
    pub template: String,
    /// Each header, and what became of it.
    pub columns: Vec<(String, Role)>,
    /// Those of the given images that the cards show.
    pub images: BTreeSet<String>,
    /// The warning for the first word of the sheet that may have been misread.
    pub doubt: Option<Diagnostic>,
}

/// Templates for `source`, which is what a `SheetFile` may be. `images` are the paths of the pictures at hand.
///
/// A workbook gets one for its first visible tab with rows, unless that is a cover, and one for each later visible tab
/// that looks like more cards.
pub fn drafts(
    source: &str,
    encoding: Option<&'static Encoding>,
    loader: &Loader,
    images: &[String],
    limits: &Limits,
) -> Result<Vec<Draft>, Diagnostic> {
    let images = Images::new(images);
    let is_remote = loader.project().get(source).is_none();
    let usual = Reading { columns: columns::usual_headers(), encoding, ..Reading::default() };
    let first = one_column::load(source, loader, &usual)?;
    let mut tables = Vec::new();
    for position in first.other_tabs() {
        let other = loader.load(source, "", Some(&Tab::Position(position)), None);
        tables.extend(other.ok().and_then(|sheet| filled_table(sheet).ok()));
    }
    let names_tab =
        !tables.is_empty() || (!is_remote && sheet::tabs(source, &loader.project().read(source)?, limits)?.len() > 1);
    match filled_table(first) {
        Ok(table) => tables.insert(0, table),
        Err(fault) if tables.is_empty() => return Err(fault),
        Err(_) => {}
    }
    // A cover has one column. Any other first tab is taken to be meant.
    let is_cards = |table: &Table| columns::looks_like_cards(table.headers());
    let is_cover = tables[0].headers().len() == 1 && !is_cards(&tables[0]) && tables.iter().any(is_cards);
    let kept = tables.iter().enumerate().filter(|&(at, table)| if at == 0 { !is_cover } else { is_cards(table) });
    let title = |table: &Table| table.sheet().name().tab.clone().filter(|_| names_tab);
    let tables: Vec<_> = kept.map(|(_, table)| (title(table), table)).collect();
    let mut drafts: Vec<Draft> = Vec::new();
    for (tab, table) in &tables {
        let tab = tab.as_deref();
        let name = tab.filter(|_| tables.len() > 1).unwrap_or(if is_remote { "" } else { stem(source) });
        let name = Some(crate::data::items::slug(name)).filter(|slug| !slug.is_empty()).unwrap_or("cards".into());
        let mut path = format!("{name}{DECK_SUFFIX}");
        if drafts.iter().any(|draft| draft.path == path) {
            path = format!("{name}-{}{DECK_SUFFIX}", drafts.len() + 1);
        }
        drafts.push(draft(path, SheetChoice { sheet: source, tab, encoding, is_remote }, table, &images));
    }
    Ok(drafts)
}

fn filled_table(sheet: Arc<Sheet>) -> Result<Table, Diagnostic> {
    let file = sheet.name().file.clone();
    let table = Table::new(sheet, &[], None)?;
    if table.rows().next().is_none() {
        return Err(Diagnostic::new(Code::SheetEmpty, "The sheet has no rows to make cards from.")
            .hint("Put headers such as Name and Rules in the first row, and a card in each row below.")
            .in_file(&file));
    }
    Ok(table)
}

struct SheetChoice<'a> {
    sheet: &'a str,
    tab: Option<&'a str>,
    encoding: Option<&'static Encoding>,
    is_remote: bool,
}

fn draft(path: String, source: SheetChoice, table: &Table, images: &Images) -> Draft {
    let rows = table.rows().filter(|row| !row.repeats(table.header()));
    let headers = table.headers().iter().enumerate().filter(|(_, header)| !header.is_empty());
    let mut columns: Vec<Column> = headers
        .map(|(index, header)| {
            let has_pictures =
                table.rows().any(|row| row.picture(index).is_some_and(|picture| !picture.source.is_empty()));
            Column { has_pictures, ..Column::new(header, rows.clone().map(|row| row.text(index))) }
        })
        .collect();
    columns::assign(&mut columns, images);

    let mut card = Card { columns: &columns, art: None };
    let with_role = |role| columns.iter().find(|column| column.role == Some(role));
    let name = with_role(Role::Name);
    card.art = with_role(Role::Art).or(name.filter(|name| name.mostly(|cell| images.find(cell).is_some())));

    let mut root = vec![("A poker card. Lengths are in mm, and font sizes in points.", "SizeMM", json!([63, 88]))];
    root.push(("Each row is a card, and {{Header}} below stands for its cell.", "SheetFile", source.sheet.into()));
    root.extend(source.tab.map(|tab| ("", "SheetId", tab.into())));
    root.extend(source.encoding.map(|encoding| ("", "Encoding", encoding.name().into())));
    if source.is_remote {
        root.push(("How often a server or `render --watch` looks for edits.", "PollSeconds", 30.into()));
    }
    root.push(("The name of each card's PNG.", "Output", file_name(name, &columns).into()));
    root.extend(with_role(Role::Count).map(|count| ("", "Copies", reference(count).into())));
    root.push(("Used below as [[Ink]] and [[Paper]].", "Constants", json!({"Ink": "#1f2430", "Paper": "#fbf7ee"})));
    root.push(("Later elements paint over earlier ones.", "Children", card.children()));

    let printed = columns.iter().filter(|column| !matches!(column.role, Some(Role::Unused)));
    let icons = printed.flat_map(|column| &column.cells).flat_map(|cell| icon_names(cell));
    let pictures = card.art.iter().flat_map(|art| art.cells.iter().copied());
    let shown = pictures.chain(icons).filter_map(|name| images.find(name));
    let roles = columns.iter().filter_map(|column| Some((column.header.to_owned(), column.role?)));
    let with_header = [table.header()].into_iter().chain(rows);
    let cells = with_header.flat_map(|row| row.filled().map(move |(column, _)| (row, column)));
    let doubt = table.sheet().first_doubtful_word(cells);
    Draft {
        path,
        doubt,
        template: writer::root(&root),
        columns: roles.collect(),
        images: shown.map(str::to_owned).collect(),
    }
}

/// `coin` of `Pay 2 :coin:`, among whatever else stands between two colons.
fn icon_names(cell: &str) -> impl Iterator<Item = &str> {
    cell.rsplit_once(':').into_iter().flat_map(|(before, _)| before.split(':').skip(1))
}

/// The card's name if that tells the files apart, so that a file keeps its name when rows move.
fn file_name(name: Option<&Column>, columns: &[Column]) -> String {
    let Some(name) = name else { return "{{ItemIndex|pad:3}}".into() };
    let slug = format!("{{{{{}|slug}}}}", name.header);
    let slugs: BTreeSet<String> = name.cells.iter().map(|cell| crate::data::items::slug(cell)).collect();
    let iterates = |cell: &&str| cell.starts_with('*') && cell.ends_with(']');
    let has_variants = columns.iter().any(|column| column.cells.iter().any(iterates));
    let is_distinct = !has_variants && !name.has_blanks && slugs.len() == name.cells.len() && !slugs.contains("");
    if is_distinct { slug } else { format!("{{{{ItemIndex|pad:3}}}}-{slug}") }
}
