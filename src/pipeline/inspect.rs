//! Looks at prepared decks that write nothing: a deck's items, and the first printed sheet.

use serde::Serialize;

use super::laid_out::{LayoutRun, Purpose};
use super::outputs::Outputs;
use super::prepare::Inputs;
use super::titles::Titles;
use super::{Build, Options, OutputKind, Side};
use crate::base::diagnostic::Diagnostics;
use crate::data::items::Item;
use crate::design::layout::{FitSizes, Trace};
use crate::export::{self, FirstSheet};

#[derive(Serialize)]
pub struct DeckOutline {
    pub has_back: bool,
    /// The sheet that its rows are in, and the tab of that.
    pub file: Option<String>,
    pub tab: Option<String>,
    pub items: Vec<ItemOutline>,
}

#[derive(Serialize)]
pub struct ItemOutline {
    pub id: String,
    pub name: String,
    /// The address of its row's first cell.
    pub cell: Option<String>,
}

impl Build<'_> {
    /// The items of the first deck.
    pub(crate) fn outline(&self) -> Result<DeckOutline, Diagnostics> {
        let inputs = Inputs::with_decks(*self)?;
        let (edition, _) = inputs.prepare_alone(inputs.shown())?;
        let deck = &edition.decks[0];
        let titles = Titles::of(deck);
        let sheet = deck.data.items.first().and_then(|item| item.cell(0)).map(|cell| cell.sheet);
        let outline = |item: &Item| ItemOutline {
            id: item.id.clone(),
            name: titles.other_than_name(item).unwrap_or_else(|| item.name.clone()),
            cell: item.cell(0).map(|cell| cell.address()),
        };
        let first_back = || deck.face(deck.data.items.first()?, Side::Back, &FitSizes::new(), Trace::Off);
        let has_back = deck.template().back.is_some() || !deck.data.backs.is_empty() || first_back().is_some();
        Ok(DeckOutline {
            has_back,
            file: sheet.as_ref().map(|sheet| sheet.file.clone()),
            tab: sheet.and_then(|sheet| sheet.tab.clone()),
            items: deck.data.items.iter().map(outline).collect(),
        })
    }

    /// The first sheet of `print.pdf`, whether or not the template's `Outputs` has one.
    pub(crate) fn first_sheet(&self) -> Result<Option<FirstSheet>, Diagnostics> {
        let options = Options { outputs: vec![OutputKind::Pdf], ..self.options.clone() };
        let build = Build { options: &options, ..*self };
        let inputs = Inputs::with_decks(build)?;
        let (edition, mut faults) = inputs.prepare_alone(inputs.shown())?;
        let edition = LayoutRun::new(build, Purpose::Outputs).edition(edition, &mut faults);
        let edition = edition.filter(|_| !faults.has_errors()).ok_or(faults)?;
        let outputs = Outputs::new(build, &edition, None);
        export::first_sheet(&outputs.decks(OutputKind::Pdf)?, self.limits, &self.painter())
    }
}
