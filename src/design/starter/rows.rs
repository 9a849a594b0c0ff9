//! Guesses which rows are no cards.

use std::collections::BTreeMap;

use super::columns::cells::{has_letters, is_numeric, whole_number};
use super::columns::words::{is_among, words};
use super::columns::{Column, Role, with_role};
use crate::base::diagnostic::quoted;
use crate::base::limits::Limits;
use crate::data::sheet::{self, Row, RowKind, RowRule, Table, is_total_word};

const SUMMARIES: &str = "average averages avg mean median";

/// Why a row is no card.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Why {
    Hidden,
    RepeatsHeader,
    Heading,
    Total,
    Note,
    /// It is blank in these columns, of which the first is the title's.
    Nameless(Vec<String>),
    NoCopies,
    /// The column of the count, and its cell.
    BadCount(String, String),
    Chosen,
}

/// The rows that are left out, by their positions.
pub type Verdicts = BTreeMap<usize, Why>;

impl Why {
    pub fn describe(&self) -> String {
        let words = match self {
            Self::Hidden => "it is hidden in the sheet",
            Self::RepeatsHeader => "it repeats the header",
            Self::Heading => "it looks like a heading",
            Self::Total => "it looks like a total",
            Self::Note => "it looks like a note",
            Self::Nameless(_) => "it has no title",
            Self::NoCopies => "its count is 0",
            Self::BadCount(_, cell) => return format!("its count, {}, is not a number of copies", quoted(cell)),
            Self::Chosen => "you left it out",
        };
        words.to_owned()
    }

    /// False where the count decides.
    pub fn can_keep(&self) -> bool {
        !matches!(self, Self::NoCopies | Self::BadCount(..))
    }

    /// The rule that fits rows of its kind, those that are added later too.
    pub fn rule(&self) -> Option<RowRule> {
        Some(match self {
            Self::Heading => RowRule::Kind(RowKind::Headings),
            Self::Total => RowRule::Kind(RowKind::Totals),
            Self::Nameless(columns) => {
                RowRule::Cells(columns.iter().map(|name| (name.clone(), String::new())).collect())
            }
            Self::BadCount(column, cell) if !cell.contains("[[") => {
                RowRule::Cells([(column.clone(), cell.clone())].into())
            }
            _ => return None,
        })
    }
}

/// Those that show by their shape, before anything is known of the columns.
pub fn by_shape(table: &Table) -> Verdicts {
    let mut verdicts = Verdicts::new();
    let mut rows = Vec::new();
    for row in table.rows() {
        if row.repeats(table.header()) {
            verdicts.insert(row.position(), Why::RepeatsHeader);
        } else if row.is_hidden() {
            verdicts.insert(row.position(), Why::Hidden);
        } else {
            rows.push(row);
        }
    }
    let shape = Shape::of(&rows);
    let sums: Vec<bool> = (0..rows.len()).map(|at| shape.is_sum(at)).collect();
    let has_subtotals = sums.iter().filter(|&&is_sum| is_sum).count() > 1;
    let last_full = rows.iter().rposition(|row| !shape.is_sparse(*row)).unwrap_or(0);
    let mut follows_total = false;
    for (at, &row) in rows.iter().enumerate() {
        let why = if shape.is_total(row, sums[at]) || (sums[at] && has_subtotals) {
            follows_total = at > last_full;
            Why::Total
        } else if follows_total || shape.describes_columns(at) {
            Why::Note
        } else if shape.is_heading(at) {
            Why::Heading
        } else {
            continue;
        };
        verdicts.insert(row.position(), why);
    }
    verdicts
}

/// What a table's rows are like as a rule.
struct Shape<'a> {
    rows: &'a [Row<'a>],
    /// How many cells a row has, and how many of them have letters.
    cells: usize,
    worded: usize,
    /// Most rows have just one cell.
    is_list: bool,
    has_capitals: bool,
}

fn worded(row: Row) -> usize {
    row.filled().filter(|(_, text)| has_letters(text)).count()
}

fn first_words<'a>(row: Row<'a>) -> &'a str {
    row.filled().map(|(_, text)| text).find(|text| has_letters(text)).unwrap_or_default()
}

fn is_capitals(text: &str) -> bool {
    text.chars().filter(|sign| sign.is_uppercase()).count() > 2 && !text.contains(char::is_lowercase)
}

fn is_decorated(text: &str) -> bool {
    ["# ", "##", "//", "--", "==", "— ", "– ", "***", "~~~", ">>"].iter().any(|mark| text.starts_with(mark))
}

impl<'a> Shape<'a> {
    fn of(rows: &'a [Row<'a>]) -> Self {
        let wide: Vec<Row> = rows.iter().copied().filter(|row| row.filled().len() > 1).collect();
        let median = |of_row: &dyn Fn(Row) -> usize| {
            let mut counts: Vec<usize> = wide.iter().map(|&row| of_row(row)).collect();
            counts.sort_unstable();
            counts.get(counts.len() / 2).copied().unwrap_or(1)
        };
        Self {
            rows,
            cells: median(&|row| row.filled().len()),
            worded: median(&worded),
            is_list: wide.len() * 2 < rows.len(),
            has_capitals: wide.iter().filter(|row| is_capitals(first_words(**row))).count() * 2 > wide.len(),
        }
    }

    /// It has at most one text, where a card has more.
    fn is_sparse(&self, row: Row) -> bool {
        worded(row) <= 1 && (worded(row) < self.worded || row.filled().len() * 2 <= self.cells)
    }

    /// Whether one of its numbers adds up the full rows just above it, or those just below.
    fn is_sum(&self, at: usize) -> bool {
        let row = self.rows[at];
        let is_labelled = || words(first_words(row)).iter().any(|word| is_total_word(word));
        if worded(row) > 1 || !(self.is_sparse(row) || is_labelled()) {
            return false;
        }
        let is_card = |row: &&Row| !self.is_sparse(**row) && !RowKind::Totals.fits(**row);
        let above: Vec<&Row> = self.rows[..at].iter().rev().take_while(is_card).collect();
        let below: Vec<&Row> = self.rows[at + 1..].iter().take_while(is_card).collect();
        row.filled().any(|(column, text)| {
            let sum = |rows: &[&Row]| rows.iter().filter_map(|row| whole_number(row.text(column))).map(u64::from).sum();
            let own = whole_number(text).filter(|&own| own > 1).map(u64::from);
            [&above, &below].iter().any(|rows| rows.len() > 1 && own == Some(sum(rows)))
        })
    }

    fn is_total(&self, row: Row, is_sum: bool) -> bool {
        let label = first_words(row);
        if label.len() > 40 {
            return false;
        }
        let words = words(label);
        let is_labelled = words.iter().any(|word| is_total_word(word) || is_among(SUMMARIES, word));
        let has_numbers = row.filled().any(|(_, text)| text.contains(|sign: char| sign.is_ascii_digit()));
        // `Sum` may be one card of a word game.
        let is_certain = || RowKind::Totals.fits(row) && words.iter().any(|word| word.contains("total"));
        let is_bare = || words.len() == 1 && row.filled().len() < self.cells;
        let is_unlabelled = is_sum && words.is_empty();
        is_unlabelled || (is_labelled && has_numbers && (is_sum || self.is_sparse(row) || is_certain() || is_bare()))
    }

    fn is_heading(&self, at: usize) -> bool {
        let row = self.rows[at];
        let text = first_words(row);
        if is_decorated(text) && row.filled().next().is_some_and(|(_, first)| first == text) {
            return worded(row) == 1 || text.starts_with("//") || text.starts_with("# ");
        }
        let stands_out = (is_capitals(text) && !self.has_capitals) || text.ends_with(':');
        if !RowKind::Headings.fits(row) {
            return stands_out && self.is_sparse(row) && row.filled().len() == 2 && self.cells > 2;
        }
        let follows_gap = at > 0 && row.number() > self.rows[at - 1].number() + 1;
        if row.has_merge() || self.is_list {
            return row.has_merge() || (stands_out && follows_gap);
        }
        // With two columns, a lone title may be a card that needs no text. Sections begin at the top.
        let has_sections = self.worded > 1 && self.rows[0].filled().len() == 1;
        self.cells > 2 || stands_out || follows_gap || has_sections
    }

    /// A second header, such as `string, int, int`, has words over every column of numbers.
    fn describes_columns(&self, at: usize) -> bool {
        let below = &self.rows[1..self.rows.len().min(20)];
        let is_of_numbers = |column| below.iter().all(|row| is_numeric(row.text(column)));
        let over_numbers = || self.rows[0].filled().filter(|&(column, _)| is_of_numbers(column));
        let is_word = |text: &str| has_letters(text) && text.chars().count() > 1 && !text.contains(char::is_numeric);
        at == 0 && below.len() > 2 && over_numbers().count() > 1 && over_numbers().all(|(_, text)| is_word(text))
    }
}

/// Adds those that show by their titles and counts.
pub fn by_roles(table: &Table, columns: &[Column], limits: &Limits, verdicts: &mut Verdicts) {
    let rows: Vec<Row> = table.rows().filter(|row| !verdicts.contains_key(&row.position())).collect();
    let naming = naming_columns(columns, &rows);
    let names: Vec<String> = naming.iter().map(|column| column.name.clone()).collect();
    for row in rows {
        if !naming.is_empty() && naming.iter().all(|column| row.text(column.index).is_empty()) {
            verdicts.insert(row.position(), Why::Nameless(names.clone()));
        }
    }
    let Some(count) = with_role(columns, Role::Count) else { return };
    let sheet = table.sheet();
    for row in table.rows() {
        let text = row.text(count.index);
        let typed = sheet.typed_count(&row.cell(count.index), text);
        // An iterator or a variable is known only later.
        let why = match sheet::copies(&typed, sheet.decimals(), limits) {
            Ok(Some(0)) => Why::NoCopies,
            Err(_) if !text.starts_with('*') && !text.contains("${") => Why::BadCount(count.name.clone(), text.into()),
            _ => continue,
        };
        verdicts.entry(row.position()).or_insert(why);
    }
}

/// A row that is blank in all of these is no card. The title alone decides, unless many cards go without one.
fn naming_columns<'a>(columns: &'a [Column<'a>], rows: &[Row]) -> Vec<&'a Column<'a>> {
    let of_roles = |roles: &[Role]| -> Vec<&Column> {
        roles.iter().flat_map(|&role| columns.iter().filter(move |column| column.has(role))).collect()
    };
    let content = of_roles(&[Role::Name, Role::Rules, Role::Art]);
    let has_content = |row: &&Row| content.iter().any(|column| !row.text(column.index).is_empty());
    let filled = rows.iter().filter(has_content).count();
    match with_role(columns, Role::Name) {
        Some(title) if title.cells.len() * 3 >= filled * 2 && filled > 0 => vec![title],
        Some(_) if filled > 0 => content,
        // With no titles, a card may be nothing but its numbers.
        _ => of_roles(&[Role::Rules, Role::Art, Role::Flavour, Role::Detail, Role::Cost, Role::Stat, Role::Kind]),
    }
}
