//! The cards that an import would give, and a picture of each design.

use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::drafts;
use crate::base::content::Content;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::base::units::MM_PER_INCH;
use crate::design::starter::{self, Choices, Design, Plan, TabPlan, is_sheet};
use crate::pipeline::{Build, Options, Pick, Preview, Side};
use crate::server::http::App;
use crate::server::http::extract::Path;
use crate::server::store::Files;
use crate::server::studio::Result;

const CARD_PX: f64 = 640.0;
const DESIGN_PX: f64 = 240.0;
const CARDS_SHOWN: usize = 3;

/// Which cards the page shows.
#[derive(Deserialize)]
pub struct View {
    /// The first tab that is taken, unless given.
    shown: Option<usize>,
    skip: isize,
    side: Side,
}

#[derive(Serialize)]
pub struct Understood {
    tabs: Vec<TabPlan>,
    shown: usize,
    cards: Vec<SampleCard>,
    faults: Diagnostics,
}

#[derive(Serialize)]
struct SampleCard {
    /// From 1.
    position: usize,
    /// As a `data:` URL.
    image: String,
}

pub fn understand(build: Build<'_>, Plan { tabs, .. }: Plan, view: View) -> Result<Understood, Diagnostics> {
    let first_taken = || tabs.iter().position(|tab| tab.taken);
    let shown = view.shown.filter(|&shown| shown < tabs.len()).or_else(first_taken).unwrap_or(0);
    let mut cards = Vec::new();
    let mut faults = Diagnostics::default();
    if let Some(tab) = tabs.get(shown).filter(|tab| tab.taken) {
        faults.extend(tab.problems.iter().cloned());
        let drawn = spread(tab.cards, view.skip).into_par_iter();
        let drawn: Vec<_> = drawn.map(|position| (position, draw(build, tab, position, view.side, CARD_PX))).collect();
        for (position, preview) in drawn {
            let preview = match preview {
                Ok(preview) => preview,
                // An error in the sheet has been told, and stops every card.
                Err(_) if faults.has_errors() => continue,
                Err(errors) => {
                    faults.extend(errors);
                    continue;
                }
            };
            cards.push(SampleCard {
                position,
                image: format!("data:image/png;base64,{}", STANDARD.encode(preview.png)),
            });
            // The plan itself tells what is wrong with the sheet, and which pictures are missing.
            let is_of_the_face =
                |warning: &Diagnostic| warning.place.item.is_some() && warning.code != Code::ImageMissing;
            faults.extend(preview.warnings.into_iter().filter(is_of_the_face));
        }
    }
    Ok(Understood { tabs, shown, cards, faults })
}

/// The first, the middle and the last of `count` cards, as a stray row is most often at an end. `skip` moves all on.
fn spread(count: usize, skip: isize) -> Vec<usize> {
    if count <= CARDS_SHOWN {
        return (1..=count).collect();
    }
    let shift = skip.rem_euclid(count as isize) as usize;
    [0, count / 2, count - 1].map(|index| (index + shift) % count + 1).into()
}

fn draw(build: Build<'_>, tab: &TabPlan, position: usize, side: Side, longer_px: f64) -> Result<Preview, Diagnostics> {
    let mut project = build.project.clone();
    project.insert(tab.path.clone(), Content::in_memory(tab.template.clone()));
    let dpi = longer_px * MM_PER_INCH / tab.size_mm.width.max(tab.size_mm.height);
    let options = Options { dpi: Some(dpi), ..drafts::only_deck(&tab.path) };
    let pick = Pick { item: Some(position.to_string()), side, guides: false };
    Build { project: &project, options: &options, ..build }.preview(&pick)
}

pub async fn draw_design(State(app): State<App>, Path(design): Path<Design>) -> Result<impl IntoResponse> {
    let files = Files { project: design.sample(), lease: app.store.lease() };
    let options = Options::default();
    let preview = app.jobs.ask(&files, &options, move |build| {
        let sheets: Vec<_> =
            build.project.files().map(|(path, _)| path.to_owned()).filter(|path| is_sheet(path)).collect();
        let choices = Choices { tabs: sheets.iter().map(|sheet| drafts::in_design(sheet, design)).collect() };
        let plan = starter::plan(&sheets, &choices, &build.loader(), &drafts::images(build.project), build.limits)?;
        draw(build, &plan.tabs[0], 1, Side::Front, DESIGN_PX)
    });
    Ok(([(CONTENT_TYPE, "image/png"), (CACHE_CONTROL, "private, max-age=3600")], preview.await??.png))
}
