//! The `Pdf` keys, checked and with their defaults filled in.

use std::ops::RangeInclusive;

use kurbo::Vec2;

use super::page_text::PageText;
use crate::base::axes::Axes;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Pointer, quoted};
use crate::base::paper::{LONGEST_PAGE_MM, Orientation, PaperName};
use crate::base::units::{Measure, SizeMm};
use crate::data::pnpink::Pages;
use crate::design::template::export_settings::{Backs, Marks, Paper, Spacing};
use crate::export::Deck;

const DEFAULT_MARGIN_MM: f64 = 5.0;
const PAPER_MM: RangeInclusive<f64> = 10.0..=LONGEST_PAGE_MM;
const GAP_MM: RangeInclusive<f64> = 0.0..=LONGEST_PAGE_MM;
const BLEED_MM: RangeInclusive<f64> = 0.0..=25.0;
const OFFSET_MM: RangeInclusive<f64> = -25.0..=25.0;

/// What every sheet of a file has in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PaperSetup {
    /// None for a page that takes its size from the piece.
    pub paper: Option<SizeMm>,
    /// None leaves it to the default, which is a flip on the long edge.
    pub backs: Option<Backs>,
    /// The run has chosen the paper, so that no directive changes it.
    is_overridden: bool,
}

/// How one deck lies on its sheets. Decks with equal setups share sheets. Its `Debug` text is part of the key under
/// which a PDF is reused.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub size: SizeMm,
    /// None for a page that takes its size from the piece.
    pub paper: Option<SizeMm>,
    pub orientation: Option<Orientation>,
    /// At the sides, and at the top and bottom.
    pub margin: Vec2,
    /// Across and down. None of one spreads the pieces over the page.
    pub spacing: [Option<f64>; 2],
    pub columns: Option<u32>,
    pub rows: Option<u32>,
    pub marks: Marks,
    pub back_offset: Vec2,
    pub calibration: bool,
    pub bleed: f64,
    pub page_text: Option<PageText>,
}

impl PaperSetup {
    pub fn of(decks: &[Deck], paper: Option<&str>, faults: &mut Diagnostics) -> Self {
        let is_overridden = paper.is_some();
        let paper = match paper {
            Some(typed) => faults.keep(paper_option(typed)),
            None => {
                let sizes = decks.iter().filter_map(|deck| {
                    let size = paper_size(deck.settings.pdf.paper.as_ref()?);
                    Some((deck, faults.keep(size.map_err(|fault| fault.at(&key(deck, "Paper"))))?))
                });
                let sizes: Vec<_> = sizes.collect();
                agreed("Paper", sizes, faults)
            }
        };
        let backs = decks.iter().filter_map(|deck| Some((deck, deck.settings.pdf.backs?)));
        Self {
            paper: paper.unwrap_or(PaperName::A4.size()),
            backs: agreed("Backs", backs.collect(), faults),
            is_overridden,
        }
    }

    /// Whether backs are printed on the other side of the paper.
    pub fn is_two_sided(&self) -> bool {
        !matches!(self.backs, Some(Backs::Fold | Backs::None))
    }
}

/// The value of a key that holds for the whole file. A deck that does not set it follows those that do.
fn agreed<T: Copy + PartialEq>(name: &str, chosen: Vec<(&Deck, T)>, faults: &mut Diagnostics) -> Option<T> {
    let &(first, value) = chosen.first()?;
    if let Some((other, _)) = chosen.iter().find(|(_, other)| *other != value) {
        let first_name = quoted(first.name);
        let other_name = quoted(other.name);
        let message = format!(
            "The decks {first_name} and {other_name} share print.pdf but differ in {name}, which belongs in project.json."
        );
        let hint = format!("Set \"Pdf\": {{\"{name}\": …}} once in project.json, and take it out of the decks.");
        faults.push(Diagnostic::new(Code::PdfSettingsConflict, message).hint(hint).at(&key(other, name)));
    }
    Some(value)
}

/// A name, or a size such as `200x300`.
fn paper_option(typed: &str) -> Result<Option<SizeMm>, Diagnostic> {
    let value = match typed.split_once(['x', 'X', ',']) {
        Some((width, height)) => serde_json::json!([width, height]),
        None => typed.into(),
    };
    let paper = crate::base::json::read(value, &Pointer::default()).ok().and_then(|paper| paper_size(&paper).ok());
    paper.ok_or_else(|| {
        Diagnostic::new(Code::OptionInvalid, format!("{} is not a kind of paper.", quoted(typed)))
            .hint("Choose from A3, A4, A5, Letter, Legal, Tabloid and Card, or give millimetres, as in 200x300.")
    })
}

fn paper_size(paper: &Paper) -> Result<Option<SizeMm>, Diagnostic> {
    match paper {
        Paper::Named(name) => Ok(name.size()),
        Paper::Size([width, height]) => Ok(Some(SizeMm::new(mm(width, &PAPER_MM)?, mm(height, &PAPER_MM)?))),
    }
}

fn mm(length: &Measure, range: &RangeInclusive<f64>) -> Result<f64, Diagnostic> {
    match length.mm()? {
        mm if range.contains(&mm) => Ok(mm),
        mm => Err(Diagnostic::new(Code::ValueInvalid, format!("{mm} mm is out of range here.")).hint(format!(
            "Give a length from {} to {} mm.",
            range.start(),
            range.end()
        ))),
    }
}

pub fn key(deck: &Deck, name: &str) -> Pointer {
    deck.places.of("Pdf").join(name)
}

impl Setup {
    pub fn of(deck: &Deck, paper_setup: PaperSetup, faults: &mut Diagnostics) -> Self {
        let typed = &deck.settings.pdf;
        let pages = deck.section.as_ref().map_or_else(Pages::default, |section| section.pages.clone());
        let paper = pages.paper.filter(|_| !paper_setup.is_overridden).or(paper_setup.paper);
        let mut length = |name: &str, length: Option<&Measure>, range: RangeInclusive<f64>| {
            faults.keep(mm(length?, &range).map_err(|fault| fault.at(&key(deck, name))))
        };
        let [across, down] = match &typed.spacing {
            Some(Spacing::Even(gap)) => [Some(gap); 2],
            Some(Spacing::AcrossAndDown(gaps)) => gaps.each_ref().map(Some),
            None => [None; 2],
        };
        let spacing = [across, down].map(|gap| length("Spacing", gap, GAP_MM).or(Some(0.0)));
        let offset = typed.back_offset.as_ref().map_or([None; 2], |offset| offset.each_ref().map(Some));
        let [right, lower] = offset.map(|part| length("BackOffset", part, OFFSET_MM).unwrap_or(0.0));
        // A page of one face is for a print shop, which wants its bleed, and nothing else around it unless it says so.
        let on_paper = paper.is_some();
        let bleed = length("Bleed", typed.bleed.as_ref(), BLEED_MM);
        let bleed = bleed.unwrap_or(if on_paper { 0.0 } else { deck.bleed_mm });
        let marks = match pages.marks {
            Some(true) => Marks::Crop,
            asked => typed.marks.unwrap_or(if on_paper && asked.is_none() { Marks::Crop } else { Marks::None }),
        };
        let needs_margin = on_paper || matches!(marks, Marks::Crop | Marks::Lines);
        let margin = length("Margin", typed.margin.as_ref(), GAP_MM);
        let margin = margin.unwrap_or(if needs_margin { DEFAULT_MARGIN_MM } else { 0.0 });

        for (name, count) in [("Columns", typed.columns), ("Rows", typed.rows)] {
            if count == Some(0) {
                let fault = Diagnostic::new(Code::ValueInvalid, format!("{name} cannot be 0."));
                faults.push(fault.hint("Leave it out to get as many as fit.").at(&key(deck, name)));
            }
        }
        let page_text = typed
            .page_text
            .as_deref()
            .filter(|text| !text.trim().is_empty())
            .and_then(|text| faults.keep(PageText::parse(text).map_err(|fault| fault.at(&key(deck, "PageText")))));
        let mut unless = |name: &str, is_set: bool, applies: bool, reason: &str| {
            if is_set && !applies {
                let fault = Diagnostic::new(Code::PdfKeyUnused, format!("{name} has no effect {reason}."));
                faults.push(fault.hint(format!("Take {name} out.")).at(&key(deck, name)));
            }
            is_set && applies
        };
        let one_side = "when nothing is printed on the reverse";
        let one_face = "when Paper is Card";
        let shifts = unless("BackOffset", (right, lower) != (0.0, 0.0), paper_setup.is_two_sided(), one_side);
        let calibration = unless("Calibration", typed.calibration, paper_setup.is_two_sided(), one_side);
        let calibration = unless("Calibration", calibration, on_paper, one_face);
        let turns = unless("Orientation", typed.orientation.is_some(), on_paper, one_face);
        let grid = pages.grid.unwrap_or(Axes::new(typed.columns, typed.rows));
        Self {
            size: deck.size,
            paper,
            orientation: pages.orientation.or(typed.orientation.filter(|_| turns)),
            margin: pages.margin.unwrap_or(Axes::splat(margin)).to_vec2(),
            spacing: pages.gap.map_or(spacing, |gap| [gap.x, gap.y]),
            columns: grid.x,
            rows: grid.y,
            marks,
            back_offset: if shifts { Vec2::new(right, lower) } else { Vec2::ZERO },
            calibration,
            bleed,
            page_text,
        }
    }
}
