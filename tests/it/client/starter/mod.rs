//! The plan of an import, as `deckpress new --from` prints it, and the cards that its template then gives.

mod art;
mod columns;
mod fit;
mod options;
mod projects;
mod rows;
mod skipped;
mod tabs;
mod turned;

use super::harness::Desk;
use super::mock::{Tab, xlsx};

/// A sheet that has been imported into the folder `game`.
struct Import {
    desk: Desk,
    /// What `new` has printed.
    plan: String,
}

impl Import {
    fn of(desk: Desk, arguments: &str) -> Self {
        let plan = desk.ok(&format!("new game --from {arguments}"));
        Self { desk, plan }
    }

    fn csv(sheet: &str) -> Self {
        Self::csv_with(sheet, "")
    }

    fn csv_with(sheet: &str, options: &str) -> Self {
        Self::of(Desk::with(&[("cards.csv", sheet)]), &format!("cards.csv {options}"))
    }

    fn workbook(tabs: &[Tab], options: &str) -> Self {
        Self::of(with_workbook(tabs), &format!("all.xlsx {options}"))
    }

    /// The role of each column, in order.
    fn roles(&self) -> Vec<&str> {
        let columns = self.plan.lines().filter(|line| line.starts_with("    ") && !line.starts_with("    row "));
        columns.filter_map(|line| line.split("  ").filter(|part| !part.is_empty()).nth(2)).map(str::trim).collect()
    }

    /// The numbers of the rows that are left out.
    fn left_out(&self) -> Vec<u32> {
        self.plan.lines().filter_map(|line| line.strip_prefix("    row ")?.split(',').next()?.parse().ok()).collect()
    }

    /// The names of the fronts that a render gives, in order, each with its copies as in `orc-x2`.
    fn cards(&self) -> Vec<String> {
        self.desk.ok("render game --outputs png --dpi 8");
        let files = self.desk.list("game/out").into_iter().filter(|path| !path.contains("/backs/"));
        files.filter_map(|path| Some(path.split_once('/')?.1.strip_suffix(".png")?.to_owned())).collect()
    }

    /// The designer goes on working in the sheet.
    fn edit(&self, sheet: &str) {
        self.desk.write("game/cards.csv", sheet);
    }
}

fn with_workbook(tabs: &[Tab]) -> Desk {
    let desk = Desk::with(&[]);
    desk.write("all.xlsx", xlsx(tabs));
    desk
}
