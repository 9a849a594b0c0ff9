//! Looks at prepared decks that write nothing: a deck's items, the files that go unused, and the first printed sheet.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use super::laid_out::{LayoutRun, Purpose};
use super::outputs::Outputs;
use super::prepare::{Inputs, PreparedDeck};
use super::{Build, Options, OutputKind, Side};
use crate::base::content::Hash;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::data::items::Item;
use crate::design::assets::is_image;
use crate::design::layout::{FitSizes, Trace};
use crate::export::{self, FirstSheet};
use crate::paint::fonts::{Fonts, is_font};
use crate::paint::scene::{Font, Node, PictureSource};

#[derive(Serialize)]
pub struct DeckOutline {
    pub has_back: bool,
    pub items: Vec<ItemOutline>,
}

#[derive(Serialize)]
pub struct ItemOutline {
    pub id: String,
    pub name: String,
    /// The address of its row's first cell.
    pub cell: Option<String>,
}

/// What some faces show, and what laying them out found.
#[derive(Default)]
struct Shown {
    fonts: HashMap<Hash, Arc<Font>>,
    faults: Vec<Diagnostic>,
}

impl Build<'_> {
    /// The items of the first deck.
    pub(crate) fn outline(&self) -> Result<DeckOutline, Diagnostics> {
        let inputs = Inputs::with_decks(*self)?;
        let (edition, _) = inputs.prepare_alone(&inputs.editions[0])?;
        let deck = &edition.decks[0];
        let outline = |item: &Item| ItemOutline {
            id: item.id.clone(),
            name: item.name.clone(),
            cell: item.cell(0).map(|cell| cell.address()),
        };
        let first_back = || deck.back(deck.data.items.first()?, &FitSizes::new(), Trace::Off);
        let has_back = deck.template().back.is_some() || !deck.data.backs.is_empty() || first_back().is_some();
        Ok(DeckOutline { has_back, items: deck.data.items.iter().map(outline).collect() })
    }

    /// The images and fonts that no face of any edition shows, and what laying out the faces found.
    pub(crate) fn unused_files(&self) -> Result<(BTreeSet<String>, Diagnostics), Diagnostics> {
        let inputs = Inputs::with_decks(*self)?;
        let mut used = BTreeSet::new();
        let mut fonts = HashMap::new();
        let mut found = Diagnostics::default();
        for edition in &inputs.editions {
            let (edition, _) = inputs.prepare_alone(edition)?;
            for deck in &edition.decks {
                let shown = deck.data.items.par_iter().map(|item| self.shown(deck, item));
                for shown in shown.collect::<Result<Vec<_>, _>>()? {
                    fonts.extend(shown.fonts);
                    found.extend(shown.faults);
                }
                used.extend(deck.design.layout.assets.used());
                used.extend(deck.template().svg_file.clone());
            }
        }
        let own = Fonts::of(self.project, self.caches)?;
        used.extend(fonts.values().flat_map(|font| own.files_of(font)).map(str::to_owned));
        let unused =
            self.project.files().filter(|(path, _)| (is_font(path) || is_image(path)) && !used.contains(*path));
        Ok((unused.map(|(path, _)| path.to_owned()).collect(), found))
    }

    fn shown(&self, deck: &PreparedDeck<'_>, item: &Item) -> Result<Shown, Diagnostic> {
        self.monitor.proceed()?;
        let mut shown = Shown::default();
        for side in [Side::Front, Side::Back] {
            if let Some(face) = deck.face(item, side, &FitSizes::new(), Trace::Off) {
                note_fonts(&face.scene.nodes, &mut shown.fonts);
                shown.faults.extend(face.diagnostics);
            }
        }
        Ok(shown)
    }

    /// The first sheet of `print.pdf`, whether or not the template's `Outputs` has one.
    pub(crate) fn first_sheet(&self) -> Result<Option<FirstSheet>, Diagnostics> {
        let options = Options { outputs: vec![OutputKind::Pdf], ..self.options.clone() };
        let build = Build { options: &options, ..*self };
        let inputs = Inputs::with_decks(build)?;
        let (edition, mut faults) = inputs.prepare_alone(&inputs.editions[0])?;
        let edition = LayoutRun::new(build, Purpose::Outputs).edition(edition, &mut faults);
        let edition = edition.filter(|_| !faults.has_errors()).ok_or(faults)?;
        let outputs = Outputs::new(build, &edition, None);
        export::first_sheet(&outputs.decks(OutputKind::Pdf)?, self.limits, &self.painter())
    }
}

fn note_fonts(nodes: &[Node], fonts: &mut HashMap<Hash, Arc<Font>>) {
    for node in nodes {
        match node {
            Node::Text(run) => drop(fonts.insert(run.font.hash, run.font.clone())),
            Node::Group(group) => note_fonts(&group.nodes, fonts),
            Node::Drawing(drawing) => note_fonts(&drawing.nodes, fonts),
            Node::Image(image) => {
                // A shadow repeats what lies beside it, and so does each shadow in that.
                if let PictureSource::Effect { nodes, .. } = &image.picture.source
                    && image.picture.shadow_depth == 0
                {
                    note_fonts(nodes, fonts);
                }
            }
            Node::Shape(_) => {}
        }
    }
}
