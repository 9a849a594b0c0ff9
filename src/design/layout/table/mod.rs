//! The Table element. `source` finds its rows, each cell is bound here as a text is, `grid` sizes the columns and rows,
//! and `draw` paints them.

mod draw;
mod grid;
mod source;

use self::draw::Look;
use self::source::{Row, Rows};
use super::Pass;
use super::block::BlockContent;
use super::scope::{Filled, Repeat, Scope};
use super::texts::TextContent;
use crate::base::diagnostic::Pointer;
use crate::design::template::choices::{Kind, TextAlign};
use crate::design::template::element::{Element, Expression, Property};
use crate::design::template::properties as props;
use crate::design::template::reference::{Part, Pattern};
use crate::design::template::values::{Length, Sides};
use crate::paint::scene::Origin;

const USUAL_PT: f64 = 9.0;
/// Of the font size: above and below a cell's text, and beside it.
const USUAL_PADDING: [Length; 2] = [Length::Share(0.28), Length::Share(0.55)];
/// A cell's text is bound as if it were one repeat of a list of this name.
const CELL: &str = "TableCell";

pub struct TableContent {
    /// Row after row. None for a blank one.
    cells: Vec<Option<Box<TextContent>>>,
    /// For each column, the width that it is given.
    widths: Vec<Option<Length>>,
    has_header: bool,
    /// Round each cell's text. A share is of the font size.
    padding: Sides,
    full_pt: f64,
    least_pt: f64,
    /// The share of the spare height that lies above it.
    valign: f64,
    look: Look,
    origin: Origin,
}

impl TableContent {
    pub fn texts(&mut self) -> impl Iterator<Item = &mut TextContent> {
        self.cells.iter_mut().flatten().map(|text| &mut **text)
    }
}

impl Pass<'_> {
    pub(super) fn table_content(&mut self, scope: &Scope<'_>) -> BlockContent {
        let Rows { all: mut rows, has_header } = self.table_rows(scope);
        let Some((source, _)) = scope.find(props::SOURCE.name).filter(|_| !rows.is_empty()) else {
            return BlockContent::Nothing;
        };

        // The cells that short rows lack count too.
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        if let Err(limit) = self.count_blocks(rows.iter().map(|row| columns - row.len()).sum()) {
            self.report(limit.at(&source.pointer));
        }
        if self.is_halted() {
            return BlockContent::Nothing;
        }
        rows.iter_mut().for_each(|row| row.resize(columns, Filled::default()));
        let marked = take_markdown(&mut rows);

        let body = &rows[usize::from(has_header)..];
        let by_column = self.get(scope, props::COLUMN_ALIGN);
        let for_all = self.get(scope, props::TEXT_ALIGN);
        let align = |column: usize| {
            let given = by_column.as_ref().and_then(|aligns| aligns.get(column));
            let is_short = || body.iter().all(|row| is_figure(&row[column].text));
            given
                .or(marked.get(column).copied().flatten())
                .or(for_all)
                .or_else(|| is_short().then_some(TextAlign::Center))
        };
        let aligns: Vec<Option<TextAlign>> = (0..rows[0].len()).map(align).collect();

        let look = self.table_look(scope);
        let full_pt = self.get(scope, props::FONT_SIZE).map_or(USUAL_PT, |size| size.0);
        let origin =
            Origin { pointer: source.pointer.clone(), cell: rows.iter().flatten().find_map(|cell| cell.cell.clone()) };
        let given = self.get(scope, props::COLUMN_WIDTHS);
        let [above, beside] = USUAL_PADDING;
        let mut table = TableContent {
            cells: Vec::new(),
            widths: (0..aligns.len()).map(|column| given.as_ref()?.length(column)).collect(),
            has_header,
            padding: self.get(scope, props::CELL_PADDING).unwrap_or(Sides([above, beside, above, beside])),
            full_pt,
            least_pt: self.get(scope, props::MIN_FONT_SIZE).map_or(full_pt / 2.0, |size| size.0.min(full_pt)),
            valign: self.get(scope, props::TEXT_VALIGN).map_or(0.0, |align| align.share()),
            look,
            origin,
        };
        self.bind_cells(&mut table, rows, &aligns, scope);
        BlockContent::Table(Box::new(table))
    }

    fn bind_cells(
        &mut self,
        table: &mut TableContent,
        rows: Vec<Row>,
        aligns: &[Option<TextAlign>],
        scope: &Scope<'_>,
    ) {
        let pointer = &table.origin.pointer;
        let text = cell_text(scope, table.full_pt, pointer);
        let aligned = |align: &Option<TextAlign>| {
            with(&text, align.map(|align| fixed(props::TEXT_ALIGN.name, format!("{align:?}"), pointer)))
        };
        let in_body: Vec<Element> = aligns.iter().map(aligned).collect();
        let header_color = table.look.header_color.map(|color| {
            fixed(props::COLOR.name, format!("#{:02x}{:02x}{:02x}{:02x}", color.r, color.g, color.b, color.a), pointer)
        });
        let heading = [Some(fixed(props::FONT_WEIGHT.name, "Bold", pointer)), header_color];
        let in_header: Vec<Element> =
            in_body.iter().map(|text| with(text, heading.iter().flatten().cloned())).collect();

        for (index, row) in rows.into_iter().enumerate() {
            let elements = if index == 0 && table.has_header { &in_header } else { &in_body };
            for (value, element) in row.into_iter().zip(elements) {
                let is_shown = !value.text.is_empty() && !self.is_halted();
                let cell =
                    Scope { repeat: Some(Repeat { name: CELL, value, index }), ..Scope::new(element, Some(scope)) };
                let content = is_shown.then(|| self.text_content(&cell, Kind::Text, None));
                table.cells.push(if let Some(BlockContent::Text(text)) = content { Some(text) } else { None });
            }
        }
    }
}

/// The Text that shows a cell, with all that the table says of type.
fn cell_text(table: &Scope<'_>, size_pt: f64, pointer: &Pointer) -> Element {
    let column = Pattern::text(format!("{CELL}Value"));
    let value = Part::Cell { column, semantic: false, fallback: None, filters: Vec::new() };
    let mut properties = vec![
        property(props::SOURCE.name, value, pointer),
        fixed(props::FONT_SIZE.name, size_pt.to_string(), pointer),
        fixed(props::TEXT_VALIGN.name, "Middle", pointer),
    ];
    for (found, _) in props::of_table_cells().filter_map(|name| table.find(name)) {
        properties.push(match found.literal() {
            Some(_) => found.clone(),
            None => property(&found.name, Part::Inherited(found.name.clone()), &found.pointer),
        });
    }
    Element { pointer: pointer.clone(), properties, ..Element::default() }
}

/// The element with further properties, which win over its own.
fn with(element: &Element, first: impl IntoIterator<Item = Property>) -> Element {
    let mut element = element.clone();
    element.properties.splice(..0, first);
    element
}

fn fixed(name: &str, text: impl Into<String>, pointer: &Pointer) -> Property {
    property(name, Part::Text(text.into()), pointer)
}

fn property(name: &str, value: Part, pointer: &Pointer) -> Property {
    Property { name: name.to_owned(), pointer: pointer.clone(), value: Expression::Text(Pattern(vec![value])) }
}

/// Whether a cell holds only numbers, signs and icons, such as `2–3`, `1d6` or `:coin:`.
fn is_figure(text: &str) -> bool {
    let is_icon = |word: &str| word.ends_with([':', '}']) && word.matches([':', '{', '}']).count() >= 2;
    // One letter is a word in some scripts, so only a Latin one may be a sign.
    let is_number =
        |word: &str| word.chars().filter(|sign| sign.is_alphabetic()).map(char::len_utf8).sum::<usize>() <= 1;
    text.split_whitespace().all(|word| is_icon(word) || is_number(word))
}

/// Takes out what only Markdown needs: the bars at both ends of each row, and the row of dashes below the header. Gives
/// the alignments that its colons ask for.
fn take_markdown(rows: &mut Vec<Row>) -> Vec<Option<TextAlign>> {
    let is_framed =
        |row: &Row| matches!(&row[..], [first, _, .., last] if first.text.is_empty() && last.text.is_empty());
    if rows.iter().all(is_framed) {
        for row in rows.iter_mut() {
            row.pop();
            row.remove(0);
        }
    }
    let is_dashes = |cell: &Filled| {
        let dashes = cell.text.trim_matches(':');
        cell.text.len() >= 3 && !dashes.is_empty() && dashes.bytes().all(|sign| sign == b'-')
    };
    if !rows.get(1).is_some_and(|row| row.iter().all(is_dashes)) {
        return Vec::new();
    }
    let align = |cell: &Filled| match (cell.text.starts_with(':'), cell.text.ends_with(':')) {
        (true, true) => Some(TextAlign::Center),
        (true, false) => Some(TextAlign::Left),
        (false, true) => Some(TextAlign::Right),
        (false, false) => None,
    };
    rows.remove(1).iter().map(align).collect()
}
