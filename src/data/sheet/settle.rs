//! What merged cells and floating pictures mean, once it is known which row is the header.
//!
//! A merged cell gives its value to each row and each named column that it spans, but makes no row of its own: cards
//! that are two rows tall stay one card each. One that spans the table is a heading.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::grid::{Cell, Sheet};
use super::marks::{Address, Marks, Merge};
use super::picture::Picture;
use super::skipping::RowRule;
use crate::base::diagnostic::{Code, Diagnostic, quoted};

/// A picture with this many columns between it and the last header is not meant for a card.
const COLUMNS_TO_LOGO: u32 = 2;

/// A sheet's cells while they are being moved about.
struct Draft<'a> {
    sheet: &'a Sheet,
    text: String,
    cells: BTreeMap<Address, Range<usize>>,
    marks: Marks,
}

impl Sheet {
    pub(super) fn is_settled(&self) -> bool {
        self.marks.merges.is_empty() && self.marks.centred.is_empty() && self.marks.floating.is_empty()
    }

    /// The sheet as a table whose header is the row with the number `header`. `is_wanted` knows the names in use,
    /// `unnamed` are the columns that are read by their letters, and `kept` may name headings that are cards.
    pub(super) fn under_header(
        &self,
        header: Option<u32>,
        is_wanted: &dyn Fn(&str) -> bool,
        unnamed: &BTreeSet<usize>,
        kept: &[RowRule],
    ) -> Self {
        let mut draft = Draft::of(self);
        let band = header.map_or(0..0, |header| draft.join_header(header, is_wanted));
        let headed: BTreeSet<u32> = draft.in_rows(band.clone()).map(|((_, column), _)| column).collect();
        let named: BTreeSet<u32> = unnamed.iter().map(|&column| column as u32).chain(headed.iter().copied()).collect();
        draft.place_pictures(&band, &named);
        let is_kept = |merge: &&Merge| kept.iter().any(|rule| rule.names(merge.rows.start, self.shown_in(merge)));
        let (above, mut below): (Vec<&Merge>, _) =
            self.marks.merges.iter().partition(|merge| merge.rows.end <= band.end);
        below.retain(|merge| merge.rows.len() > 1 || !is_kept(merge));
        for merge in below.iter().copied().chain(&self.marks.centred).filter(|merge| merge.rows.start >= band.end) {
            if !is_kept(&merge) {
                draft.drop_if_heading(merge, if header.is_some() { &headed } else { &named });
            }
            if merge.columns.len() > 1 && !self.shown_in(merge).is_empty() {
                draft.marks.merged_rows.insert(merge.rows.start);
            }
        }
        let rows = draft.rows_from(band.end);
        // A directive of an SVG template's sheet is one cell, however wide.
        for merge in below.into_iter().filter(|merge| !self.is_directive(merge)) {
            let columns = named.range(merge.columns.start + 1..merge.columns.end).copied();
            draft.spread(merge, &rows, columns.chain([merge.columns.start]));
        }
        for merge in above.into_iter().filter(|merge| header.is_some_and(|header| merge.rows.contains(&header))) {
            draft.report_unnamed(merge, &rows, &named);
        }
        draft.finish()
    }

    /// For a sheet of several tables: each row has the value of a cell that is merged over it.
    pub(crate) fn merged_down(self: Arc<Self>) -> Arc<Self> {
        if self.marks.merges.is_empty() {
            return self;
        }
        let mut draft = Draft::of(&self);
        let rows = draft.rows_from(0);
        // A header with `[*]` runs on over the rows that have none.
        for merge in self.marks.merges.iter().filter(|merge| !self.shown_in(merge).contains("*]")) {
            draft.spread(merge, &rows, [merge.columns.start].into_iter());
        }
        Arc::new(draft.finish())
    }

    fn shown_in(&self, merge: &Merge) -> &str {
        self.text(merge.rows.start, merge.columns.start as usize)
    }

    fn is_directive(&self, merge: &Merge) -> bool {
        let text = self.shown_in(merge);
        merge.columns.start == 0 && merge.rows.len() == 1 && text.starts_with('{') && text.ends_with('}')
    }
}

impl<'a> Draft<'a> {
    fn of(sheet: &'a Sheet) -> Self {
        let cells = sheet.cells.iter().map(|cell| ((cell.row, cell.column), cell.text.clone())).collect();
        let marks = Marks { merges: Vec::new(), centred: Vec::new(), floating: BTreeMap::new(), ..sheet.marks.clone() };
        Self { sheet, text: sheet.text.clone(), cells, marks }
    }

    fn finish(self) -> Sheet {
        let cells = self.cells.into_iter().map(|((row, column), text)| Cell { row, column, text }).collect();
        self.sheet.remade(self.text, cells, self.marks)
    }

    fn in_rows(&self, rows: Range<u32>) -> impl Iterator<Item = (Address, &str)> {
        self.cells.range((rows.start, 0)..(rows.end, 0)).map(|(&at, text)| (at, &self.text[text.clone()]))
    }

    fn rows_from(&self, first: u32) -> BTreeSet<u32> {
        self.cells.range((first, 0)..).map(|(&(row, _), _)| row).collect()
    }

    fn take_rows(&mut self, rows: Range<u32>) -> Vec<(Address, Range<usize>)> {
        self.cells.extract_if((rows.start, 0)..(rows.end, 0), |_, _| true).collect()
    }

    fn warn(&mut self, (row, column): Address, warning: Diagnostic) {
        self.marks.warnings.push(warning.at_cell(&self.sheet.cell(row, column)));
    }

    /// Makes one row of a header whose cells are merged over several, and gives those rows. Of a column's names the
    /// one in use counts, else the lowest: `Attack` under a wide `Stats`.
    fn join_header(&mut self, header: u32, is_wanted: &dyn Fn(&str) -> bool) -> Range<u32> {
        let sheet = self.sheet;
        let is_tall = |merge: &&Merge| merge.rows.len() > 1 && merge.rows.contains(&header);
        let tall = sheet.marks.merges.iter().filter(is_tall).filter(|merge| !sheet.shown_in(merge).is_empty());
        let mut tall: Vec<&Merge> = tall.collect();
        // A few that nothing reads are labels down the side of the table.
        if tall.len() * 2 < self.in_rows(header..header + 1).count() {
            tall.retain(|merge| is_wanted(sheet.shown_in(merge)));
        }
        let band = tall.iter().map(|merge| merge.rows.clone()).min_by_key(Range::len).unwrap_or(header..header + 1);
        for ((_, column), text) in self.take_rows(band.clone()) {
            let is_used = |text: &Range<usize>| is_wanted(&self.text[text.clone()]);
            if is_used(&text) || !self.cells.get(&(header, column)).is_some_and(is_used) {
                self.cells.insert((header, column), text);
            }
        }
        band
    }

    /// What lies above the header is a logo, and is skipped as a title is.
    fn place_pictures(&mut self, band: &Range<u32>, named: &BTreeSet<u32>) {
        let marks = &self.sheet.marks;
        let mut rows = self.rows_from(band.end);
        // A row with nothing else in it may still be a card: by a merged cell, or in a deck of nothing but pictures.
        let pictured: BTreeSet<u32> =
            marks.floating.keys().map(|&(row, _)| row).filter(|&row| row >= band.end).collect();
        for merge in marks.merges.iter().filter(|merge| !self.sheet.shown_in(merge).is_empty()) {
            rows.extend(pictured.range(merge.rows.clone()));
        }
        let has_only_pictures = rows.is_empty() || named.len() == 1;
        for (&at, picture) in marks.floating.range((band.start, 0)..) {
            let is_named = named.contains(&at.1);
            let is_card = rows.contains(&at.0);
            if picture.is_shape() {
                if is_named && is_card && !self.cells.contains_key(&at) {
                    self.put(at, picture);
                }
            } else if is_named && (is_card || (has_only_pictures && at.0 >= band.end)) {
                self.put(at, picture);
            } else {
                let is_far = named.last().is_some_and(|last| at.1.saturating_sub(*last) > COLUMNS_TO_LOGO);
                let code = if is_named || (is_card && !is_far) { Code::ArtUnsupported } else { Code::CellBeyondHeader };
                let warning = Diagnostic::new(code, "This picture lies on no cell of a card, so it is not drawn.");
                self.warn(at, warning.hint("Move it into a card's row and under a header, or to another tab."));
            }
        }
    }

    fn put(&mut self, at: Address, picture: &Arc<Picture>) {
        if !picture.source.is_empty() && !self.cells.contains_key(&at) {
            let start = self.text.len();
            self.text.push_str(&picture.source);
            self.cells.insert(at, start..self.text.len());
        }
        self.marks.pictures.insert(at, picture.clone());
    }

    /// A heading spans most of the table. Beside it there may be a note, or after it a subtotal.
    fn drop_if_heading(&mut self, merge: &Merge, named: &BTreeSet<u32>) {
        let spanned = named.range(merge.columns.clone()).count();
        let words = self.sheet.shown_in(merge);
        if spanned < 2 || spanned * 2 <= named.len() || words.is_empty() || self.sheet.is_directive(merge) {
            return;
        }
        let is_first = named.first().is_some_and(|first| merge.columns.contains(first));
        let is_data = |&(at, text): &(Address, &str)| {
            at != merge.origin() && named.contains(&at.1) && (!is_first || text.contains(char::is_alphabetic))
        };
        if self.in_rows(merge.rows.clone()).any(|cell| is_data(&cell)) {
            return;
        }
        self.take_rows(merge.rows.clone());
        self.marks.headings.push((merge.origin(), words.to_owned()));
        let message = format!("{} runs across the table, so it is a heading and makes no card.", quoted(words));
        let warning = Diagnostic::new(Code::HeadingRow, message)
            .hint("If it is a card, unmerge its cells, or align it in its own.");
        self.warn(merge.origin(), warning);
    }

    fn spread(&mut self, merge: &Merge, rows: &BTreeSet<u32>, columns: impl Iterator<Item = u32> + Clone) {
        let text = self.cells.get(&merge.origin()).cloned();
        let picture = self.marks.pictures.get(&merge.origin()).cloned();
        let count = self.marks.counts.get(&merge.origin()).copied();
        for at in rows.range(merge.rows.clone()).flat_map(|&row| columns.clone().map(move |column| (row, column))) {
            self.cells.extend(text.clone().map(|text| (at, text)));
            self.marks.counts.extend(count.map(|count| (at, count)));
            self.marks.pictures.extend(picture.clone().map(|picture| (at, picture)));
        }
    }

    /// A header that is merged over columns names only the first, though it seems to name them all.
    fn report_unnamed(&mut self, merge: &Merge, rows: &BTreeSet<u32>, named: &BTreeSet<u32>) {
        let name = self.sheet.shown_in(merge);
        // Past the last header, any cell is reported.
        let end = merge.columns.end.min(named.last().copied().unwrap_or(0));
        if name.is_empty() || name.contains("*]") || merge.columns.start + 1 >= end {
            return;
        }
        let mut under = rows.iter().flat_map(|&row| self.cells.range((row, merge.columns.start + 1)..(row, end)));
        if let Some((&at, _)) = under.find(|((_, column), _)| !named.contains(column)) {
            let message = format!("Only the first column under the merged header {} is used.", quoted(name));
            let warning = Diagnostic::new(Code::CellBeyondHeader, message);
            self.warn(at, warning.hint("Unmerge the header, and give each column its own."));
        }
    }
}
