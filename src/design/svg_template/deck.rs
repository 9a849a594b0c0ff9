//! A drawing as one deck uses it: the plans of its datasets, and what usvg has read of it so far.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use moka::policy::EvictionPolicy;
use moka::sync::Cache;

use super::cut::Cut;
use super::plan::{CardPlan, PlanKey, size_of};
use super::style::Overrides;
use super::{ElementId, SvgTemplate};
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::output::Side;
use crate::base::units::SizeMm;
use crate::data::items::{Deck, Item};
use crate::design::assets::{Art, Assets};
use crate::design::layout::Layout;
use crate::paint::scene::Color;

/// How much of the parsed cards one run keeps, when cells style each card differently.
const CUTS_BYTES: u64 = 128 << 20;

pub struct SvgDeck {
    pub(super) template: Arc<SvgTemplate>,
    plans: HashMap<PlanKey, CardPlan>,
    /// By plan, and by the styles that cells have set.
    cuts: Cache<(PlanKey, Overrides), Arc<Cut>>,
    objects: Cache<(ElementId, Option<Color>), Option<Art>>,
}

impl SvgDeck {
    /// Reads the headers of each dataset that the deck has rows of.
    pub fn new(template: Arc<SvgTemplate>, deck: &Deck, layout: &Layout<'_>, faults: &mut Diagnostics) -> Self {
        let mut plans = HashMap::new();
        let mut seen = HashSet::new();
        for item in deck.items.iter().chain(&deck.backs).filter(|item| seen.insert(item.source.dataset)) {
            plans.extend(template.plans(item, layout, faults).into_iter().map(|plan| (plan.key, plan)));
        }
        let cuts = Cache::builder()
            .max_capacity(CUTS_BYTES)
            .weigher(|_, cut: &Arc<Cut>| u32::try_from(cut.bytes * 4).unwrap_or(u32::MAX))
            .eviction_policy(EvictionPolicy::lru())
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
        self.plans.get(&PlanKey { dataset: item.source.dataset, side })
    }

    /// As [`SvgTemplate::cut`], but read only once.
    pub(super) fn cut(
        &self,
        plan: &CardPlan,
        overrides: &Overrides,
        assets: &Assets<'_>,
    ) -> Result<Arc<Cut>, Diagnostic> {
        let read = || self.template.cut(plan, overrides, assets).map(Arc::new);
        self.cuts.try_get_with((plan.key, overrides.clone()), read).map_err(Arc::unwrap_or_clone)
    }

    /// As [`SvgTemplate::object`], but read only once.
    pub(super) fn object(
        &self,
        element: ElementId,
        current: Option<Color>,
        assets: &Assets<'_>,
    ) -> Result<Option<Art>, Diagnostic> {
        let read = || self.template.object(element, current, assets);
        self.objects.try_get_with((element, current), read).map_err(Arc::unwrap_or_clone)
    }
}
