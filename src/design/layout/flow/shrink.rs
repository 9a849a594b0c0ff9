//! The texts of a column that is too full shrink together, each to the same share of its own size. A title then stays
//! larger than the rules, and the rules larger than the small print.

use kurbo::Size;

use super::lines::{Flexible, Slot, lengths};
use crate::base::axes::{Axes, Axis};
use crate::design::layout::block::{Block, BlockContent};
use crate::design::layout::texts::TextContent;
use crate::design::text::STEP_PT;

/// What rounding may add to a height.
const SLACK_MM: f64 = 0.001;

impl Block {
    /// The slots of a column's children, once its texts are as large as they can be together. `full` are those that
    /// the children ask for as they are.
    pub(super) fn shrink_together(&mut self, room: Size, gap: f64, full: Vec<Slot>) -> Vec<Slot> {
        let mut count = 0;
        let mut largest_pt: f64 = 0.0;
        let mut start: f64 = 0.0;
        self.each_sharing_text(&mut |text| {
            count += 1;
            largest_pt = largest_pt.max(text.full_pt());
            start = start.max(text.scale);
        });
        // A text that is alone fits itself to the box that it is left.
        if count < 2 || self.has_room(room, gap, &full) {
            return full;
        }

        // The largest text goes down in its usual steps, and the others follow.
        let step = STEP_PT / largest_pt;
        let mut too_large = 0;
        let mut fitting = (start / step).ceil() as u32;
        while fitting - too_large > 1 {
            let middle = too_large.midpoint(fitting);
            let slots = self.slots_at(room, start - f64::from(middle) * step);
            if self.has_room(room, gap, &slots) { fitting = middle } else { too_large = middle }
        }
        let mut slots = self.slots_at(room, start - f64::from(fitting) * step);

        // What the steps leave over stays with the texts, and what is still lacking is the longest one's fault.
        let over = Slot::free(&slots, room.height, gap) - Slot::least(&slots);
        let all_yields: f64 = slots.iter().map(|slot| slot.yields).sum();
        if over > 0.0 && all_yields > 0.0 && !self.flowing_children().any(|child| child.is_weighted_text()) {
            for slot in &mut slots {
                slot.length += over * slot.yields / all_yields;
            }
        } else if let Some(longest) = slots.iter_mut().max_by(|one, other| one.yields.total_cmp(&other.yields)) {
            let lacking = (-over).clamp(0.0, longest.yields);
            longest.length -= lacking;
            longest.yields -= lacking;
        }
        slots
    }

    fn slots_at(&mut self, room: Size, scale: f64) -> Vec<Slot> {
        self.each_sharing_text(&mut |text| text.scale = scale);
        for child in self.flowing_children() {
            child.forget_measurements();
        }
        self.slots(room, Axis::Y, Some(room.width), Flexible::ShareFreeSpace)
    }

    /// Whether no text has to give up height, and each that has a weight fits its share.
    fn has_room(&mut self, room: Size, gap: f64, slots: &[Slot]) -> bool {
        let has_yields = slots.iter().any(|slot| slot.yields > 0.0);
        if has_yields && Slot::free(slots, room.height, gap) + SLACK_MM < Slot::least(slots) {
            return false;
        }
        self.flowing_children().zip(lengths(slots, room.height, gap)).all(|(child, length)| {
            if !child.is_weighted_text() {
                return true;
            }
            let margins = child.margins(room);
            let width = child.given_size(room).x.unwrap_or((room.width - margins.x).max(0.0));
            child.measure(Axes::new(Some(width), None), room).height + margins.y <= length + SLACK_MM
        })
    }

    fn is_weighted_text(&self) -> bool {
        matches!(self.content, BlockContent::Text(_)) && self.placement.size.y.is_none() && !self.is_measured(Axis::Y)
    }

    /// The column's own texts, and those inside the children that are as high as what they hold.
    fn each_sharing_text(&mut self, see: &mut impl FnMut(&mut TextContent)) {
        for child in self.flowing_children().filter(|child| child.is_measured(Axis::Y) || child.is_weighted_text()) {
            child.each_text_of_free_height(see);
        }
    }

    fn each_text_of_free_height(&mut self, see: &mut impl FnMut(&mut TextContent)) {
        if self.placement.size.y.is_some() {
            return;
        }
        if let BlockContent::Text(text) = &mut self.content
            && !text.is_blank()
        {
            see(text);
        }
        if let BlockContent::Table(table) = &mut self.content {
            table.texts().for_each(&mut *see);
        }
        for child in self.flowing_children() {
            child.each_text_of_free_height(see);
        }
    }

    fn forget_measurements(&mut self) {
        self.measured.clear();
        self.children.iter_mut().for_each(Self::forget_measurements);
    }
}
