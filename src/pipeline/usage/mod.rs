//! Which pictures and fonts the cards show, and which they lack.
//!
//! Laying out every face tells. While an error keeps faces from being laid out, the `words` of the templates and
//! sheets fill the gap, together with what the last files that rendered showed.

mod words;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use self::words::Words;
use super::prepare::{Inputs, PreparedDeck};
use super::{Build, Side};
use crate::base::content::Hash;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::base::project::{Project, stem};
use crate::data::items::Item;
use crate::design::assets::is_image;
use crate::design::layout::{FitSizes, Trace};
use crate::paint::fonts::{Fonts, families, is_font};
use crate::paint::scene::{Font, Node, PictureSource};

#[derive(Serialize)]
pub struct Usage {
    /// Images and fonts that no card shows.
    pub unused: BTreeSet<String>,
    pub missing: Vec<Diagnostic>,
}

/// What laying out the faces of every edition found.
#[derive(Default)]
struct Survey {
    used: BTreeSet<String>,
    faults: Diagnostics,
}

/// What one item's faces show.
#[derive(Default)]
struct Shown {
    fonts: HashMap<Hash, Arc<Font>>,
    faults: Vec<Diagnostic>,
}

impl Build<'_> {
    /// `rendered` has the files of the last render that succeeded.
    pub(crate) fn usage(&self, rendered: Option<&Project>) -> Result<Usage, Diagnostic> {
        let Survey { used, faults } = self.survey();
        let is_whole = !faults.has_errors();
        let media = self.project.files().map(|(path, _)| path).filter(|path| is_media(path) && !used.contains(*path));
        let usage = Usage { unused: media.map(str::to_owned).collect(), missing: lacks(faults).collect() };
        let usage = if is_whole { usage } else { self.amended(usage, rendered) };
        self.monitor.proceed()?;
        Ok(usage)
    }

    /// With what the faces that could not be laid out may need.
    fn amended(&self, Usage { mut unused, mut missing }: Usage, rendered: Option<&Project>) -> Usage {
        let words = Words::of(self);
        let (earlier, earlier_words) = rendered.and_then(|rendered| self.survey_of(rendered)).unwrap_or_default();
        unused.retain(|path| {
            let is_newly_named = |name: &String| words.has_more_of(name, &earlier_words);
            !earlier.used.contains(path) && !self.names_of(path).iter().any(is_newly_named)
        });
        let still_named = lacks(earlier.faults).filter(|fault| words.has(lacking_name(fault)));
        for fault in still_named.chain(words.absent_art.iter().cloned()) {
            if missing.iter().all(|known| known.message != fault.message) {
                missing.push(fault);
            }
        }
        Usage { unused, missing }
    }

    /// Of earlier templates and sheets with today's pictures and fonts. Nothing if those have an error too.
    fn survey_of(&self, earlier: &Project) -> Option<(Survey, Words)> {
        let media = self.project.files().filter(|(path, _)| is_media(path));
        let others = earlier.files().filter(|(path, _)| !is_media(path));
        let project: Project = media.chain(others).map(|(path, file)| (path.to_owned(), file.clone())).collect();
        let build = Build { project: &project, ..*self };
        let survey = build.survey();
        (!survey.faults.has_errors()).then(|| (survey, Words::of(&build)))
    }

    /// What a template or a cell would call a file.
    fn names_of(&self, path: &str) -> Vec<String> {
        let font = is_font(path).then(|| self.project.read(path).ok()).flatten();
        font.map(families).unwrap_or_default().into_iter().chain([stem(path).to_owned()]).collect()
    }

    fn survey(&self) -> Survey {
        let mut survey = Survey::default();
        let Some(inputs) = survey.faults.keep(Inputs::with_decks(*self)) else { return survey };
        let mut fonts = HashMap::new();
        for edition in &inputs.editions {
            // Its cards stay blank, as each is looked at with its own deck.
            let showcase = inputs.showcase(edition).map(Arc::new);
            for (template, original) in edition.decks.iter().zip(&inputs.editions[0].decks) {
                let mut faults = Diagnostics::default();
                let read = inputs.read_deck(template, original, &mut faults);
                survey.faults.extend(faults);
                survey.used.extend(template.svg_file.clone());
                let Some((data, design)) = read else { continue };
                let deck = PreparedDeck { data, design, showcase: showcase.clone() };
                let shown: Vec<Shown> = deck.data.items.par_iter().map(|item| self.shown(&deck, item)).collect();
                for shown in shown {
                    fonts.extend(shown.fonts);
                    survey.faults.extend(shown.faults);
                }
                survey.used.extend(deck.design.layout.assets.used());
            }
        }
        if let Some(own) = survey.faults.keep(Fonts::of(self.project, self.caches)) {
            survey.used.extend(fonts.values().flat_map(|font| own.files_of(font)).map(str::to_owned));
        }
        survey
    }

    fn shown(&self, deck: &PreparedDeck<'_>, item: &Item) -> Shown {
        let mut shown = Shown::default();
        for side in [Side::Front, Side::Back].into_iter().filter(|_| self.monitor.proceed().is_ok()) {
            if let Some(face) = deck.face(item, side, &FitSizes::new(), Trace::Off) {
                note_fonts(&face.scene.nodes, &mut shown.fonts);
                shown.faults.extend(face.diagnostics);
            }
        }
        shown
    }
}

fn is_media(path: &str) -> bool {
    is_image(path) || is_font(path)
}

/// Those that an upload would mend.
fn lacks(faults: Diagnostics) -> impl Iterator<Item = Diagnostic> {
    faults.into_iter().filter(|fault| match fault.code {
        Code::ImageMissing | Code::FontMissing | Code::FontInvalid | Code::FileMissing => true,
        Code::MarkupUnresolved => fault.message.starts_with("There is no icon"),
        _ => false,
    })
}

/// Messages put a picture's or a font's name in quotes, and an icon's between colons.
fn lacking_name(fault: &Diagnostic) -> &str {
    fault.message.split(['"', ':']).nth(1).unwrap_or_default()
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
