//! What each column of a dataset does to the drawing.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use kurbo::{Affine, Rect};
use moka::sync::Cache;

use crate::base::diagnostic::{CellRef, Code, Diagnostic, Diagnostics, Pointer, Severity, listing, quoted};
use crate::base::output::Side;
use crate::base::units::SizeMm;
use crate::data::items::{Deck, Item};
use crate::data::pnpink::header::Header;
use crate::data::pnpink::unsupported;
use crate::design::assets::{Art, Assets};
use crate::design::svg_template::excerpt::id_of;
use crate::design::svg_template::holes::Part;
use crate::design::svg_template::style::Overrides;
use crate::design::svg_template::{ElementId, SvgTemplate};

/// How much of the parsed cards one run keeps, when cells style each card differently.
const CUTS_BYTES: u64 = 128 << 20;

/// A deck's drawing, with what its datasets do to it.
pub struct SvgDeck {
    pub template: Arc<SvgTemplate>,
    /// By dataset and side.
    plans: HashMap<(usize, Side), CardPlan>,
    /// A card's group as usvg reads it, by plan and by the styles that cells have set.
    pub(super) cuts: Cache<((usize, Side), Overrides), Arc<Cut>>,
    pub(super) objects: Cache<ElementId, Option<Art>>,
}

pub struct CardPlan {
    /// The dataset and the side.
    pub(super) key: (usize, Side),
    pub bounds: ElementId,
    /// On the page, in mm.
    area: Rect,
    /// The column that says whether a row has this back.
    pub control: Option<usize>,
    pub fillings: Vec<Filling>,
    pub styles: Vec<Styled>,
}

/// An element that cells replace or cover.
pub struct Filling {
    pub element: ElementId,
    /// Each with its default.
    pub columns: Vec<(usize, String)>,
    pub keeps_visible: bool,
}

pub struct Styled {
    pub element: ElementId,
    pub column: usize,
    pub property: &'static str,
    pub default: String,
}

/// A card's group with a hole for each filling.
pub struct Cut {
    pub parts: Vec<Part>,
    pub warnings: Vec<Diagnostic>,
    /// Of the text that it was made from.
    pub bytes: usize,
}

impl CardPlan {
    /// Stretches the bounds over a face. As in PnPInk, a card is first turned if that distorts it less.
    pub fn onto(&self, size: SizeMm) -> Affine {
        let (width, height) = (self.area.width(), self.area.height());
        let is_turned = (width - height) * (size.width - size.height) < 0.0;
        let (degrees, width, height) = match (is_turned, width > height) {
            (false, _) => (0.0, width, height),
            (true, is_landscape) => (if is_landscape { 90.0 } else { -90.0 }, height, width),
        };
        Affine::translate(size.rect().center().to_vec2())
            * Affine::scale_non_uniform(size.width / width, size.height / height)
            * Affine::rotate(f64::to_radians(degrees))
            * Affine::translate(-self.area.center().to_vec2())
    }
}

/// To a thousandth of a millimetre, which hides the rounding of usvg's single precision.
pub(super) fn size_of(area: Rect) -> SizeMm {
    let round = |mm: f64| (mm * 1000.0).round() / 1000.0;
    SizeMm::new(round(area.width()), round(area.height()))
}

impl SvgDeck {
    /// Reads the headers of each dataset that the deck has rows of.
    pub fn new(template: Arc<SvgTemplate>, deck: &Deck, assets: &Assets<'_>, faults: &mut Diagnostics) -> Self {
        let mut plans = HashMap::new();
        let mut seen = HashSet::new();
        for item in deck.items.iter().chain(&deck.backs).filter(|item| seen.insert(item.source.dataset)) {
            plans.extend(template.plans(item, assets, faults).into_iter().map(|plan| (plan.key, plan)));
        }
        let cuts = Cache::builder()
            .max_capacity(CUTS_BYTES)
            .weigher(|_, cut: &Arc<Cut>| u32::try_from(cut.bytes * 4).unwrap_or(u32::MAX))
            .eviction_policy(moka::policy::EvictionPolicy::lru())
            .build();
        Self { template, plans, cuts, objects: Cache::builder().build() }
    }

    /// The size at which an item's front was drawn.
    pub fn drawn_size(&self, item: &Item) -> Option<SizeMm> {
        self.plan(item, Side::Front).map(|plan| size_of(plan.area))
    }

    /// Whether an item's dataset has columns for this side.
    pub fn draws(&self, item: &Item, side: Side) -> bool {
        self.plan(item, side).is_some()
    }

    pub(super) fn plan(&self, item: &Item, side: Side) -> Option<&CardPlan> {
        self.plans.get(&(item.source.dataset, side))
    }

    pub fn pointer(&self, element: ElementId) -> Pointer {
        Pointer {
            file: self.template.path.as_str().into(),
            path: format!("#{}", id_of(&self.template, element)).into(),
        }
    }
}

impl SvgTemplate {
    /// For the front and the back of an item's dataset, as far as its headers can be read.
    fn plans(&self, item: &Item, assets: &Assets<'_>, faults: &mut Diagnostics) -> Vec<CardPlan> {
        let dataset = item.dataset();
        let headers = dataset.headers().iter().enumerate().skip(1).filter_map(|(column, typed)| {
            let cell = dataset.header().map(|header| header.cell(column));
            Some((column, faults.keep(Header::parse(typed).map_err(|fault| fault.at_cell(&cell)))?, cell))
        });
        let headers: Vec<_> = headers.collect();
        let mut sides = headers.chunk_by(|_, next| !matches!(next.1, Header::Back(_))).peekable();
        let front = sides.next_if(|columns| !matches!(columns[0].1, Header::Back(_))).unwrap_or_default();
        let mut plan = |side: Side, name: &str, cell: &Option<CellRef>, control: Option<usize>, columns| {
            let (bounds, area) = faults.keep(self.bounds(name, assets).map_err(|fault| fault.at_cell(cell)))?;
            let key = (item.source.dataset, side);
            let mut plan = CardPlan { key, bounds, area, control, fillings: Vec::new(), styles: Vec::new() };
            self.read_columns(&mut plan, columns, faults);
            Some(plan)
        };
        let (name, cell) = dataset.bounds_id().unzip();
        let front = plan(Side::Front, name.unwrap_or("card_bbox"), &cell, None, front);
        let back = sides.next().and_then(|columns| match &columns[0] {
            (column, Header::Back(name), cell) => plan(Side::Back, name, cell, Some(*column), columns),
            _ => None,
        });
        for columns in sides {
            faults.push(unsupported("A second @back", "A card has one back.").at_cell(&columns[0].2));
        }
        front.into_iter().chain(back).collect()
    }

    fn read_columns(
        &self,
        plan: &mut CardPlan,
        columns: &[(usize, Header<'_>, Option<CellRef>)],
        faults: &mut Diagnostics,
    ) {
        let (template, top) = (self, self.card_around(plan.bounds));
        let mut elements = Vec::new();
        for (column, header, cell) in columns {
            let Header::Fill { targets, property, keeps_visible, default } = header else { continue };
            if !targets.is_empty() {
                let found =
                    targets.iter().map(|target| self.targets(target, top).map_err(|unknown| unknown.at_cell(cell)));
                elements = found.filter_map(|found| faults.keep(found)).flatten().collect();
            }
            for &element in &elements {
                let (column, default) = (*column, (*default).to_owned());
                if let Some(property) = *property {
                    plan.styles.push(Styled { element, column, property, default });
                    continue;
                }
                let Some(element) = faults.keep(self.fillable(element, plan).map_err(|fault| fault.at_cell(cell)))
                else {
                    continue;
                };
                if let Some(filling) = plan.fillings.iter_mut().find(|filling| filling.element == element) {
                    filling.columns.push((column, default));
                    filling.keeps_visible |= keeps_visible;
                } else {
                    plan.fillings.push(Filling {
                        element,
                        columns: vec![(column, default)],
                        keeps_visible: *keeps_visible,
                    });
                }
            }
        }
        for filling in &mut plan.fillings {
            filling.keeps_visible |= plan.styles.iter().any(|styled| styled.element == filling.element);
        }
        let is_unnamed = |element: &ElementId| !plan.fillings.iter().any(|filling| filling.element == *element);
        let flowed: Vec<_> = (top..template[top].end)
            .filter(|&element| template[element].tag == "flowRoot")
            .filter(is_unnamed)
            .collect();
        plan.fillings.extend(flowed.into_iter().map(|element| Filling {
            element,
            columns: Vec::new(),
            keeps_visible: false,
        }));
    }

    /// What a column that names `element` replaces. A span stands for its text if it is all of that.
    fn fillable(&self, element: ElementId, plan: &CardPlan) -> Result<ElementId, Diagnostic> {
        let (template, name) = (self, id_of(self, element));
        let text = template.outwards(element).find(|&outer| template[outer].is_text());
        if text.is_some_and(|text| template.says(text).trim() != template.says(element).trim()) {
            return Err(unsupported(
                &format!("Replacing the span {name}"),
                "Name the whole text, and use <tspan> in the cell.",
            ));
        }
        let element = text.unwrap_or(element);
        let is_nested = |other: ElementId| {
            other != element && (template.contains(other, element) || template.contains(element, other))
        };
        if plan.fillings.iter().any(|filling| is_nested(filling.element)) {
            return Err(unsupported(
                &format!("Filling {name} and a group around or inside it"),
                "Move one out of the other.",
            ));
        }
        Ok(element)
    }

    /// The elements of a card that an id, or a prefix with `*`, means.
    fn targets(&self, name: &str, top: ElementId) -> Result<Vec<ElementId>, Diagnostic> {
        let template = self;
        let fits = |id: &str| name.strip_suffix('*').map_or(id == name, |prefix| id.starts_with(prefix));
        let inside = || top..template[top].end;
        let mut found: Vec<_> = inside().filter(|&element| template[element].id().is_some_and(fits)).collect();
        if found.is_empty() {
            // Inkscape's Objects panel renames the label, and a spreadsheet capitalises its headers.
            let is_alike = |other: Option<&str>| other.is_some_and(|other| other.eq_ignore_ascii_case(name));
            found = inside()
                .filter(|&element| is_alike(template[element].id()) || is_alike(template[element].label.as_deref()))
                .collect();
            // A gradient's stop, or a text's box, lies among the definitions.
            found.extend(
                template
                    .by_id(name)
                    .filter(|&element| template.outwards(element).any(|outer| template[outer].tag == "defs")),
            );
        }
        let unknown = || {
            let warning = Diagnostic::new(
                Code::TargetUnknown,
                format!("The card has no object {}, so this column is not drawn.", quoted(name)),
            );
            let ids = template.ids(top);
            warning
                .with_severity(Severity::Warning)
                .hint(format!("Start the header with _ if it is only data. The card has {}.", listing(&ids)))
                .correct(name, ids)
        };
        if found.is_empty() { Err(unknown()) } else { Ok(found) }
    }
}
