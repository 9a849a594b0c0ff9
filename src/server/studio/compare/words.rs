//! What has changed in a file, as a designer would say it: "Imp: Cost 2 to 3".

use std::collections::BTreeSet;

use serde_json::Value;

use super::elements::{Place, pair_elements, pair_keys, shown};
use super::pairing::Pairs;
use super::sheets::{Naming, SheetPairs, read_like};
use crate::base::json;
use crate::base::project::{Project, extension};
use crate::base::remote::Tab;
use crate::data::sheet::{self, Table};
use crate::design::starter::is_sheet;
use crate::pipeline::Build;

const LONGEST_VALUE: usize = 200;

/// At least one line, for a file that differs between `before` and the project of `build`.
pub fn of_file(before: &Project, build: Build<'_>, path: &str) -> Vec<String> {
    if before.get(path).is_none() {
        return vec![format!("{path} added")];
    }
    if build.project.get(path).is_none() {
        return vec![format!("{path} removed")];
    }
    let lines = match &*extension(path) {
        "json" => of_json(before, build.project, path),
        _ if is_sheet(path) => of_workbook(before, build, path),
        _ => None,
    };
    match lines {
        None => vec![format!("{path} replaced")],
        Some(lines) if lines.is_empty() => vec![format!("{path} changed, with the same values")],
        Some(lines) => lines,
    }
}

fn of_json(before: &Project, after: &Project, path: &str) -> Option<Vec<String>> {
    let read = |project: &Project| json::parse(&project.read(path).ok()?, path).ok();
    let mut lines = Vec::new();
    of_value(&read(before)?, &read(after)?, &Place::default(), &mut lines);
    Some(lines)
}

fn of_value(old: &Value, new: &Value, place: &Place, lines: &mut Vec<String>) {
    match (old, new) {
        _ if old == new => {}
        (Value::Object(old), Value::Object(new)) => {
            let [old_keys, new_keys] = [old, new].map(|fields| Vec::from_iter(fields.keys().map(String::as_str)));
            let pairs = pair_keys(&old_keys, &new_keys);
            for ((key, value), from) in new.iter().zip(&pairs.old_of) {
                let place = place.key(key);
                match *from {
                    Some(from) => of_value(&old[old_keys[from]], value, &place, lines),
                    None if value.is_object() || is_list_of_elements(value) => lines.push(format!("{place} added")),
                    None => lines.push(format!("{place} set to {}", short(&shown(value)))),
                }
            }
            lines.extend(pairs.removed().map(|at| format!("{} removed", place.key(old_keys[at]))));
        }
        (Value::Array(old_list), Value::Array(new_list)) if is_list_of_elements(old) && is_list_of_elements(new) => {
            let pairs = pair_elements(old_list, new_list);
            for (element, from) in new_list.iter().zip(&pairs.old_of) {
                match *from {
                    Some(from) => of_value(&old_list[from], element, &place.entry(&old_list[from]), lines),
                    None => lines.push(format!("{} added", place.entry(element))),
                }
            }
            lines.extend(pairs.removed().map(|at| format!("{} removed", place.entry(&old_list[at]))));
            lines.extend(is_reordered(&pairs).then(|| format!("{place} reordered")));
        }
        _ => lines.push(format!("{place} {}", from_to(&shown(old), &shown(new)))),
    }
}

fn is_list_of_elements(value: &Value) -> bool {
    value.as_array().is_some_and(|list| list.iter().all(Value::is_object))
}

fn is_reordered(pairs: &Pairs) -> bool {
    !pairs.old_of.iter().flatten().is_sorted()
}

/// A CSV is a workbook with no tabs.
fn of_workbook(before: &Project, build: Build<'_>, path: &str) -> Option<Vec<String>> {
    let old = before.read(path).ok()?;
    let new = build.project.read(path).ok()?;
    let of_tab = |tab: Option<&str>| {
        let open = build.sheet(Some(path), tab).ok()?;
        Some(of_table(&read_like(&open, &old, build.limits).ok()?, &read_like(&open, &new, build.limits).ok()?))
    };
    let titles = |bytes| -> Option<Vec<String>> {
        Some(sheet::tabs(path, bytes, build.limits).ok()?.into_iter().map(|tab| tab.title).collect())
    };
    let old_tabs = titles(&old)?;
    let new_tabs = titles(&new)?;
    if new_tabs.is_empty() {
        return of_tab(None);
    }
    let mut lines = Vec::new();
    for tab in &new_tabs {
        let cells = |bytes| sheet::read(path, bytes, Some(&Tab::Title(tab.into())), None, build.limits).ok();
        if !old_tabs.contains(tab) {
            lines.push(format!("The tab {tab} added"));
        } else if cells(&old)?.hash() != cells(&new)?.hash() {
            lines.extend(of_tab(Some(tab.as_str())).unwrap_or_else(|| vec![format!("The tab {tab} changed")]));
        }
    }
    lines.extend(old_tabs.iter().filter(|tab| !new_tabs.contains(tab)).map(|tab| format!("The tab {tab} removed")));
    Some(lines)
}

fn of_table(old: &Table, new: &Table) -> Vec<String> {
    let SheetPairs { columns, rows } = SheetPairs::of(old, new);
    let old_names = Naming::of(old);
    let new_names = Naming::of(new);
    let header = |table: &Table, column: usize| match table.header().text(column) {
        "" => format!("below {}", table.header().cell(column).address()),
        text => text.to_owned(),
    };
    let mut lines: Vec<String> = columns.added().map(|at| format!("The column {} added", header(new, at))).collect();
    lines.extend(columns.removed().map(|at| format!("The column {} removed", header(old, at))));
    lines.extend(is_reordered(&columns).then(|| "Columns reordered".to_owned()));

    for (row, from) in new.sheet().rows().zip(&rows.old_of) {
        let Some(earlier) = from.map(|from| old.sheet().row(from)) else {
            lines.push(format!("{} added", new_names.label(row)));
            continue;
        };
        let was_filled = earlier.filled().filter_map(|(column, _)| columns.new_of[column]);
        let filled: BTreeSet<usize> = row.filled().map(|(column, _)| column).chain(was_filled).collect();
        for (from, to) in filled.into_iter().filter_map(|to| Some((columns.old_of[to]?, to))) {
            if earlier.text(from) == row.text(to) {
                continue;
            }
            let change = from_to(earlier.text(from), row.text(to));
            if row.position() == new.header().position() {
                lines.push(format!("A column renamed from {change}"));
            } else {
                lines.push(format!("{}: {} {change}", old_names.label(earlier), header(new, to)));
            }
        }
    }
    lines.extend(rows.removed().map(|at| format!("{} removed", old_names.label(old.sheet().row(at)))));
    lines.extend(is_reordered(&rows).then(|| "Rows reordered".to_owned()));
    lines
}

fn from_to(old: &str, new: &str) -> String {
    format!("{} to {}", short(old), short(new))
}

/// Several words get quotes, so that it is plain where a value ends.
fn short(value: &str) -> String {
    let mut start: String = value.chars().take(LONGEST_VALUE).collect();
    if start.len() < value.len() {
        start.push('…');
    }
    match value {
        "" => "blank".into(),
        _ if value.contains(char::is_whitespace) && !value.starts_with(['[', '{']) => format!("“{start}”"),
        _ => start,
    }
}
