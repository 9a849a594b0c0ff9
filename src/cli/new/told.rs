//! A plan in words.

use crate::base::diagnostic::{counted, listing, quoted};
use crate::cli::say;
use crate::data::sheet::Orientation;
use crate::design::starter::{Plan, TabPlan};

/// Further rows that are left out are only counted.
const MOST_ROWS_TOLD: usize = 20;

pub fn plan(plan: &Plan) {
    for tab in &plan.tabs {
        let name = match &tab.tab {
            Some(title) => format!("{}, tab {}", tab.sheet, quoted(title)),
            None => tab.sheet.clone(),
        };
        let cards = counted(tab.cards as u64, "card");
        let reason = tab.reason.as_deref().unwrap_or_default().trim_end_matches('.');
        if tab.taken {
            say(format_args!("{name}: {cards}, {} in all", tab.copies));
            details(tab);
        } else if tab.cards > 0 {
            say(format_args!("{name}: not taken: {reason}. It would give {cards}; name it with --tab to take it."));
        } else {
            say(format_args!("{name}: not taken: {reason}."));
            if plan.tabs.len() == 1 {
                left_out(tab);
            }
        }
    }
}

fn details(tab: &TabPlan) {
    if tab.orientation == Orientation::ObjectPerColumn {
        say(format_args!("  Cards: one in each column. The sheet is read turned, so row 1 below is its column A."));
    }
    match tab.header_row {
        0 => say(format_args!("  Header: no header, so the first row is a card")),
        row => say(format_args!("  Header: row {row}")),
    }
    if let Some(encoding) = &tab.encoding {
        say(format_args!("  Encoding: {}{}", encoding.name, if encoding.guessed { " (guessed)" } else { "" }));
    }
    say(format_args!("  Design: {}, {} x {} mm", tab.design.name(), tab.size_mm.width, tab.size_mm.height));
    say(format_args!("  Columns:"));
    let header =
        |header: &str| if header.is_empty() { "(no header)".into() } else { header.replace(char::is_control, " ") };
    let width = tab.columns.iter().map(|column| header(&column.header).chars().count()).max().unwrap_or(0).min(24);
    for column in &tab.columns {
        let reason = column.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        let role = format!("{:11}  {}{reason}", column.role.name(), column.role.label());
        say(format_args!("    {:2}  {:width$}  {role}", column.letter, header(&column.header)));
    }
    left_out(tab);
    let missing: Vec<&String> = tab.pictures.missing.iter().collect();
    match (tab.pictures.found.len(), missing.len()) {
        (0, 0) => {}
        (found, 0) => say(format_args!("  Pictures: {found} found")),
        (found, count) => say(format_args!("  Pictures: {found} found, {count} missing: {}", listing(&missing))),
    }
}

fn left_out(tab: &TabPlan) {
    if !tab.left_out.is_empty() {
        say(format_args!("  Left out:"));
    }
    for row in tab.left_out.iter().take(MOST_ROWS_TOLD) {
        say(format_args!("    row {}, {}: {}", row.row, quoted(&row.text), row.reason));
    }
    if tab.left_out.len() > MOST_ROWS_TOLD {
        say(format_args!("    and {} more", tab.left_out.len() - MOST_ROWS_TOLD));
    }
}
