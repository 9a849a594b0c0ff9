//! The pictures that a deck's cells name, and how its template asks for them.

use super::columns::{Column, Role, with_role};
use super::plan::Pictures;
use crate::base::project::clean_path;
use crate::base::remote::is_url;
use crate::design::assets::{NamedImages, is_image};
use crate::design::template::PICTURE_OF;

/// What stands between `{{` and `}}` for the picture that is named after a column's cell.
fn picture_of(column: &Column) -> String {
    format!("{PICTURE_OF}{}", column.reference())
}

/// The column for the pictures that are named after the titles, now or later, unless the sheet has one of art.
pub fn by_title<'a>(columns: &[Column<'a>], images: &'a NamedImages) -> Option<Column<'a>> {
    let title = with_role(columns, Role::Name).filter(|_| with_role(columns, Role::Art).is_none())?;
    let cells: Vec<&str> = title.cells.iter().filter_map(|cell| images.find(cell)).collect();
    Some(Column {
        header: "",
        name: picture_of(title),
        cells,
        has_blanks: true,
        role: Some(Role::Art),
        ..title.clone()
    })
}

/// Makes the columns of art and backs find their pictures wherever those are put. A card with a blank cell of art
/// takes the picture that is named after its title.
pub fn loosen<'a>(columns: &mut [Column<'a>], images: &'a NamedImages) {
    let by_title = with_role(columns, Role::Name).map(picture_of);
    for column in columns {
        let is_art = column.has(Role::Art);
        let is_back_art = column.has(Role::Back) && column.cells.iter().all(|cell| names_file(cell, images));
        if !is_art && !is_back_art {
            continue;
        }
        let own = column.reference();
        let mut name = column.name.clone();
        if !column.has_pictures && !column.cells.iter().all(|cell| is_link(cell) || is_exact(cell, images)) {
            name = picture_of(column);
            // A bare name that finds nothing is to be reported as missing, as a file's name is.
            if column.cells.iter().any(|cell| !is_image(cell))
                && column.cells.iter().all(|cell| clean_path(cell).is_ok())
            {
                name = format!("{name}={own}");
            }
            for cell in &mut column.cells {
                *cell = Some(images.source(cell)).filter(|source| !source.is_empty()).unwrap_or(cell);
            }
        }
        if let Some(by_title) = by_title.as_ref().filter(|_| is_art && column.has_blanks) {
            name = match name.strip_suffix(&format!("={own}")) {
                Some(loose) => format!("{loose}={{{{{}={{{{{by_title}}}}}}}}}", column.name),
                None => format!("{name}={{{{{by_title}}}}}"),
            };
        }
        column.name = name;
    }
}

fn is_link(cell: &str) -> bool {
    is_url(cell) || cell.starts_with("icon://")
}

fn names_file(cell: &str, images: &NamedImages) -> bool {
    is_image(cell) || images.find(cell).is_some()
}

/// Whether a cell is the end of just one picture's path, with or without its extension.
fn is_exact(cell: &str, images: &NamedImages) -> bool {
    let Ok(name) = clean_path(cell).map(|name| format!("/{}", name.to_lowercase())) else { return false };
    let fits = |path: &&String| {
        let path = format!("/{}", path.to_lowercase());
        path.ends_with(&name) || path.rsplit_once('.').is_some_and(|(bare, _)| bare.ends_with(&name))
    };
    images.all(cell).iter().filter(fits).count() == 1
}

/// What the cards show of `images`, and what they ask for in vain.
pub fn survey<'a>(columns: impl Iterator<Item = &'a Column<'a>> + Clone, images: &NamedImages) -> Pictures {
    let mut pictures = Pictures::default();
    let has_gaps = columns.clone().any(|column| column.has(Role::Art) && column.has_blanks);
    for column in columns.filter(|column| !column.has(Role::Unused) && !column.has_pictures) {
        for &cell in &column.cells {
            let is_wanted = column.has(Role::Art) || (column.has(Role::Back) && names_file(cell, images));
            let is_sought = (is_wanted && !is_link(cell)) || (has_gaps && column.has(Role::Name));
            match images.find(cell).filter(|_| is_sought) {
                Some(path) => drop(pictures.found.insert(path.to_owned())),
                None if is_sought && is_wanted => drop(pictures.missing.insert(cell.to_owned())),
                None => {}
            }
            let icons = icon_names(cell).filter(|name| is_exact(name, images));
            pictures.found.extend(icons.filter_map(|name| images.find(name)).map(str::to_owned));
        }
    }
    pictures
}

/// `coin` of `Pay 2 :coin:`, among whatever else stands between two colons.
fn icon_names(cell: &str) -> impl Iterator<Item = &str> {
    cell.rsplit_once(':').into_iter().flat_map(|(before, _)| before.split(':').skip(1))
}
