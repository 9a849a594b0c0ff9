//! The options of `new` that correct its guesses, as the choices that a plan takes.

use crate::base::diagnostic::{Code, Diagnostic, listing, quoted};
use crate::data::sheet::{Orientation, loose};
use crate::design::starter::{Choices, ColumnPlan, Design, Plan, Role, TabChoices, TabPlan, unknown_tab};

/// They hold for every tab that is taken.
#[derive(clap::Args)]
pub struct Corrections {
    /// Takes this tab, and none that is not named. May be repeated
    #[arg(long, value_name = "TITLE", requires = "from")]
    tab: Vec<String>,
    /// Whether each card is a row or a column: rows or columns. It is guessed if not given
    #[arg(long, value_name = "LINES", requires = "from", value_parser = cards_in)]
    cards_in: Option<Orientation>,
    /// The row with the headers, from 1. With 0 or none, every row is a card
    #[arg(long, value_name = "ROW", requires = "from", value_parser = header_row)]
    header_row: Option<u32>,
    /// Gives a column, named by its header or letter, a role: title, count, art, back, cost, type, colour, rules,
    /// flavour, stat, detail, small-print or unused. May be repeated
    #[arg(long, value_name = "COLUMN:ROLE")]
    role: Vec<String>,
    /// Makes a card of a row that would be left out. May be repeated
    #[arg(long, value_name = "ROW", requires = "from", value_delimiter = ',')]
    keep_row: Vec<u32>,
    /// Leaves a row out. May be repeated
    #[arg(long, value_name = "ROW", requires = "from", value_delimiter = ',')]
    skip_row: Vec<u32>,
    /// playtest, trading, full-art, landscape, party, playing, spell, token, counter, hex or images
    #[arg(long, value_name = "NAME", value_parser = design)]
    design: Option<Design>,
    /// A name such as poker, mini or tarot, or millimetres such as 63x88
    #[arg(long)]
    size: Option<String>,
    /// The encoding of a CSV file that is not Unicode, such as windows-1250. It is guessed if not given
    #[arg(long, value_name = "NAME", requires = "from")]
    encoding: Option<String>,
}

fn cards_in(typed: &str) -> Result<Orientation, &'static str> {
    match typed.to_lowercase().trim_end_matches('s') {
        "row" => Ok(Orientation::ObjectPerRow),
        "column" => Ok(Orientation::ObjectPerColumn),
        _ => Err("Give rows or columns."),
    }
}

fn header_row(typed: &str) -> Result<u32, &'static str> {
    if typed.eq_ignore_ascii_case("none") { Ok(0) } else { typed.parse().map_err(|_| "Give a row's number, or none.") }
}

fn design(typed: &str) -> Result<Design, String> {
    let name = typed.trim().to_lowercase().replace([' ', '_'], "-");
    Design::ALL.into_iter().find(|design| design.name() == name).ok_or_else(|| {
        let fault = Diagnostic::new(Code::OptionInvalid, "").suggest(&name, Design::ALL.map(Design::name));
        fault.hint.unwrap_or_default()
    })
}

impl Corrections {
    /// The design of a game that starts with no sheet.
    pub fn settle_design(&mut self) -> Design {
        *self.design.get_or_insert(Design::Trading)
    }

    /// What is needed to read a sheet at all.
    pub fn of_encoding(&self, sheet: &str) -> Choices {
        let is_text = |_: &&String| !["xlsx", "ods"].contains(&&*crate::base::project::extension(sheet));
        let choice =
            |name: &String| TabChoices { sheet: sheet.into(), encoding: Some(name.clone()), ..Default::default() };
        Choices { tabs: self.encoding.iter().filter(is_text).map(choice).collect() }
    }

    /// All but the roles, for each tab of `plan`.
    pub fn of_tabs(&self, plan: &Plan) -> Result<Choices, Diagnostic> {
        let named = self.tab.iter().map(|typed| position(plan, typed)).collect::<Result<Vec<_>, _>>()?;
        let mut choices = Choices::default();
        for (at, tab) in plan.tabs.iter().enumerate() {
            let mut choice = TabChoices { sheet: tab.sheet.clone(), tab: tab.tab.clone(), ..Default::default() };
            choice.taken = (!named.is_empty()).then(|| named.contains(&at));
            choice.encoding.clone_from(&self.encoding);
            if choice.taken.unwrap_or(tab.taken || plan.tabs.len() == 1) {
                choice.orientation = self.cards_in;
                choice.header_row = self.header_row;
                choice.design = self.design;
                choice.size.clone_from(&self.size);
                choice.rows.extend(self.keep_row.iter().map(|&row| (row, true)));
                choice.rows.extend(self.skip_row.iter().map(|&row| (row, false)));
            }
            choices.tabs.push(choice);
        }
        if let Some(row) = self.keep_row.iter().find(|row| self.skip_row.contains(row)) {
            return Err(invalid(format!("Row {row} is both kept and skipped."), "Name it only once."));
        }
        if choices.tabs.iter().filter(|tab| !tab.rows.is_empty()).count() > 1 {
            return Err(invalid("A row's number fits several tabs.".into(), "Say with --tab which one is meant."));
        }
        Ok(choices)
    }

    pub fn has_roles(&self) -> bool {
        !self.role.is_empty()
    }

    /// A role goes to each tab of `plan` that is taken and has the column.
    pub fn add_roles(&self, choices: &mut Choices, plan: &Plan) -> Result<(), Diagnostic> {
        let is_meant = |tab: &TabPlan| tab.taken || plan.tabs.iter().all(|other| !other.taken);
        for typed in &self.role {
            let (column, role) = typed.rsplit_once(':').ok_or_else(|| {
                invalid(format!("{} has no role.", quoted(typed)), "Write it as Amount:count or C:title.")
            })?;
            let role: Role = role.parse()?;
            let mut is_known = false;
            for (tab, choice) in plan.tabs.iter().zip(&mut choices.tabs).filter(|(tab, _)| is_meant(tab)) {
                let letter = letter(tab, column.trim())?;
                is_known |= letter.is_some();
                choice.roles.extend(letter.map(|letter| (letter.to_owned(), role)));
            }
            if !is_known {
                let columns = plan.tabs.iter().filter(|tab| is_meant(tab)).flat_map(|tab| &tab.columns);
                let names = columns.map(|it| if it.header.is_empty() { &it.letter } else { &it.header });
                return Err(Diagnostic::new(
                    Code::ColumnUnknown,
                    format!("The sheet has no column {}.", quoted(column)),
                )
                .suggest(column, names.collect::<indexmap::IndexSet<_>>()));
            }
        }
        Ok(())
    }
}

/// Refuses a tab or a row that was asked for, and cannot be had.
pub fn check_taken(choices: &Choices, plan: &Plan) -> Result<(), Diagnostic> {
    for (choice, tab) in choices.tabs.iter().zip(&plan.tabs) {
        if choice.taken == Some(true) && !tab.taken {
            let name = quoted(tab.tab.as_deref().unwrap_or_default());
            let message = format!("The tab {name} makes no deck: {}.", tab.reason.as_deref().unwrap_or_default());
            return Err(Diagnostic::new(Code::SheetEmpty, message).hint("Choose another tab.").in_file(&tab.sheet));
        }
        if let Some(row) = tab.left_out.iter().find(|row| choice.rows.get(&row.row) == Some(&true)) {
            let message = format!("Row {} cannot be kept: {}.", row.row, row.reason);
            return Err(invalid(message, "Change it in the sheet, or give another --header-row."));
        }
    }
    Ok(())
}

/// The tab with this title, in any letter case.
fn position(plan: &Plan, typed: &str) -> Result<usize, Diagnostic> {
    let titles = || plan.tabs.iter().map(|tab| tab.tab.as_deref().unwrap_or_default());
    let exact = titles().position(|title| title == typed && !title.is_empty());
    let alike = || titles().position(|title| !title.is_empty() && loose(title) == loose(typed));
    exact.or_else(alike).ok_or_else(|| unknown_tab(typed, titles().filter(|title| !title.is_empty())))
}

/// The letter of the column with this header, or else with this letter.
fn letter<'a>(tab: &'a TabPlan, typed: &str) -> Result<Option<&'a str>, Diagnostic> {
    let bare = typed.strip_prefix("Column ").unwrap_or(typed);
    let letters = |fits: &dyn Fn(&ColumnPlan) -> bool| -> Vec<&'a str> {
        tab.columns.iter().filter(|column| fits(column)).map(|column| column.letter.as_str()).collect()
    };
    let best_first = [
        letters(&|column| column.header == typed && !typed.is_empty()),
        letters(&|column| loose(&column.header) == loose(typed) && !typed.is_empty()),
        letters(&|column| column.letter.eq_ignore_ascii_case(bare)),
    ];
    for fitting in best_first {
        match fitting[..] {
            [] => {}
            [only] => return Ok(Some(only)),
            ref several => {
                let message = format!("{} is the header of the columns {}.", quoted(typed), listing(several));
                return Err(Diagnostic::new(Code::ColumnRepeated, message).hint("Name one by its letter."));
            }
        }
    }
    Ok(None)
}

fn invalid(message: String, hint: &str) -> Diagnostic {
    Diagnostic::new(Code::OptionInvalid, message).hint(hint)
}
