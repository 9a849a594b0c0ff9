//! What the templates do with each column of a sheet.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::base::project::Project;
use crate::data::items;
use crate::data::sheet::{Table, loose};
use crate::design::template::reference::Part;
use crate::design::template::{Template, properties as props};
use crate::pipeline::Reader;

#[derive(Clone, Default, Serialize)]
pub struct ColumnUse {
    /// Those whose cards would change or fail without it.
    decks: BTreeSet<String>,
    /// No two cards may have the same text in it.
    is_key: bool,
    /// For a column of pictures, what the template writes before and after its cell.
    art: Option<[String; 2]>,
}

pub fn column_uses(project: &Project, table: &Table, readers: &[Reader]) -> Vec<ColumnUse> {
    let headers = table.headers();
    let mut uses = vec![ColumnUse::default(); headers.len()];
    for reader in readers {
        let template = &reader.template;
        let named = named_columns(project, table, reader);
        let used = template.used_columns();
        let keys = read_by(template, props::KEY.name, table);
        let art = columns_called(table, &used.art);
        let texts = columns_called(table, &used.texts);
        for (column, found) in uses.iter_mut().enumerate() {
            let is_semantic = reader.is_own && headers[column].starts_with('$');
            if named.contains(&column) || is_semantic || (reader.is_own && used.is_open) {
                found.decks.insert(template.name.clone());
            }
            let is_id = is_semantic && matches!(&*loose(&headers[column]), "id" | "uid" | "address");
            found.is_key |= is_id || (reader.is_own && keys.last() == Some(&column));
            if reader.is_own && art.contains(&column) && !texts.contains(&column) {
                found.art = Some(affixes(template, table, column));
            }
        }
    }
    uses
}

/// The columns that a deck finds by their headers.
pub fn named_columns(project: &Project, table: &Table, reader: &Reader) -> BTreeSet<usize> {
    let template = &reader.template;
    let mut names = if reader.is_own { own_names(template) } else { Vec::new() };
    template.parts(&mut |part| {
        if let Part::Lookup(lookup) = part
            && lookup_names(reader).any(|name| name.eq_ignore_ascii_case(&lookup.table))
        {
            let both = [Some(lookup.key_column.as_str()), lookup.target.literal()];
            names.extend(both.into_iter().flatten().flat_map(|name| template.headers_of(name.trim())));
        }
    });
    // An SVG template's sheet is headed by the ids in its drawing.
    if let Some(drawing) = template.svg_file.as_ref().filter(|_| reader.is_own).and_then(|path| project.read(path).ok())
    {
        let drawing = String::from_utf8_lossy(&drawing);
        let is_drawn = |header: &&String| {
            let id = header.split(['[', '=', ' ']).next().unwrap_or_default();
            !id.is_empty() && drawing.contains(&format!("\"{id}\""))
        };
        names.extend(table.headers().iter().filter(is_drawn).cloned());
    }
    columns_called(table, &names)
}

/// The names that a template seeks in its own sheet.
pub fn own_names(template: &Template) -> Vec<String> {
    let used = template.used_columns();
    items::reading(&template.data_spec(&used)).map(|reading| reading.columns).unwrap_or_default()
}

/// The names under which a deck looks things up in the sheet.
pub fn lookup_names(reader: &Reader) -> impl Iterator<Item = &str> {
    reader.tables.iter().filter(|table| table.is_the_sheet).filter_map(|table| table.name.as_deref())
}

pub fn columns_called(table: &Table, names: &[String]) -> BTreeSet<usize> {
    names.iter().filter_map(|name| table.column(name).ok()?).collect()
}

/// The columns that a key of the Root reads, in its order.
pub fn read_by(template: &Template, key: &str, table: &Table) -> Vec<usize> {
    let mut columns = Vec::new();
    for pattern in template.front.property(key).into_iter().flat_map(|property| property.patterns()) {
        pattern.walk(&mut |part| columns.extend(column_of(part, table)));
    }
    columns
}

/// The column that the first deck takes its counts from.
pub fn count_column(table: &Table, readers: &[Reader]) -> Option<usize> {
    let own = readers.iter().find(|reader| reader.is_own)?;
    read_by(&own.template, props::COPIES.name, table).first().copied()
}

fn column_of(part: &Part, table: &Table) -> Option<usize> {
    let Part::Cell { column, .. } = part else { return None };
    table.column(column.literal()?.trim()).ok()?
}

fn affixes(template: &Template, table: &Table, column: usize) -> [String; 2] {
    let text_of = |parts: &[Part]| match parts {
        [] => Some(String::new()),
        [Part::Text(text)] => Some(text.clone()),
        _ => None,
    };
    let mut found = None;
    template.properties(&mut |property| {
        let patterns = property.patterns().into_iter().filter(|_| property.name == props::SOURCE.name);
        for parts in patterns.map(|pattern| &pattern.0) {
            let at = parts.iter().position(|part| column_of(part, table) == Some(column));
            found = found.take().or_else(|| Some([text_of(&parts[..at?])?, text_of(&parts[at? + 1..])?]));
        }
    });
    found.unwrap_or_default()
}
