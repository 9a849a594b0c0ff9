//! Where a block's children lie. Pairs of numbers are across and down, in mm.

use kurbo::{Affine, Insets, Point, Rect, Size};

use super::block::{Block, BlockContent};
use crate::design::template::choices::Mode;
use crate::design::template::values::Sides;

type Pair = [f64; 2];
/// The sides of a block that are settled already.
type Known = [Option<f64>; 2];

fn pair(size: Size) -> Pair {
    [size.width, size.height]
}

fn insets(sides: Sides, parent: Size) -> Insets {
    let [top, right, bottom, left] = sides.0;
    Insets::new(left.mm(parent.width), top.mm(parent.height), right.mm(parent.width), bottom.mm(parent.height))
}

/// What is left of `area` inside `insets`, which is never less than nothing.
pub fn inside(area: Rect, insets: Insets) -> Rect {
    let (x0, y0) = (area.x0 + insets.x0, area.y0 + insets.y0);
    Rect::new(x0, y0, (area.x1 - insets.x1).max(x0), (area.y1 - insets.y1).max(y0))
}

/// One child along a row or column.
struct Slot {
    /// With its margins.
    length: f64,
    weight: f64,
    /// How much of its length it gives up when the line is too full: a text's, which then shrinks.
    yields: f64,
    /// What it gets of the free space even if texts must shrink for it.
    least: f64,
}

impl Block {
    /// `area` without the padding.
    pub fn inner(&self, area: Rect) -> Rect {
        inside(area, insets(self.flow.padding, area.size()))
    }

    /// The box of each child, when this block's own is `area`.
    pub fn arrange(&mut self, area: Rect) -> Vec<Rect> {
        let inner = self.inner(area);
        let mut cells = match self.flow.mode {
            Mode::Stack => vec![inner; self.flowing().count()],
            Mode::Row => self.line(inner, 0),
            Mode::Column => self.line(inner, 1),
            Mode::Grid => self.grid(inner),
        }
        .into_iter();
        let (mode, align) = (self.flow.mode, self.flow.align);
        let place = |child: &mut Self| match (child.placement.pin, mode) {
            (Some(_), _) | (None, Mode::Stack) => child.placed(inner, inner.size(), align, None),
            (None, Mode::Grid) => cells.next().map_or(inner, |cell| child.placed(cell, cell.size(), align, None)),
            (None, line) => child.placed(
                cells.next().unwrap_or(inner),
                inner.size(),
                align,
                Some(usize::from(line == Mode::Column)),
            ),
        };
        self.children.iter_mut().map(place).collect()
    }

    fn flowing(&mut self) -> impl Iterator<Item = &mut Self> {
        self.children.iter_mut().filter(|child| child.placement.pin.is_none())
    }

    fn given(&self, parent: Size) -> Known {
        [0, 1].map(|axis| self.placement.size[axis].map(|length| length.mm(pair(parent)[axis])))
    }

    fn margins(&self, parent: Size) -> Pair {
        pair(insets(self.placement.margin, parent).size())
    }

    /// Its box within `cell`. Along the axis of a row or column, the cell is its size already.
    fn placed(&mut self, cell: Rect, parent: Size, align: Pair, along: Option<usize>) -> Rect {
        let room = inside(cell, insets(self.placement.margin, parent));
        let (pin, mut known) = (self.placement.pin, self.given(parent));
        let anchor = pin.map_or(align, |pin| pin.anchor);
        let offset = [0, 1].map(|axis| pin.map_or(0.0, |pin| pin.offset[axis].mm(pair(parent)[axis])));
        // Unsized, it fills what its offset leaves.
        let fill = [0, 1]
            .map(|axis| (pair(room.size())[axis] - if anchor[axis] == 0.5 { 0.0 } else { offset[axis] }).max(0.0));
        if pin.is_some()
            && known == [None; 2]
            && self.effects.rotation_degrees != 0.0
            && matches!(self.content, BlockContent::Text(_))
        {
            return self.turned(room, fill, anchor, offset);
        }
        let keeps_shape =
            (pin.is_some() || along.is_some()) && self.content.aspect().is_some() && known.iter().any(Option::is_some);
        if let Some(axis) = along {
            known[axis] = Some(pair(room.size())[axis]);
        }
        let size = if keeps_shape || (self.placement.by_content == Some(true) && along.is_none()) {
            let natural = pair(self.measure(known, Size::new(fill[0], fill[1])));
            [0, 1].map(|axis| {
                known[axis].unwrap_or(if keeps_shape && pin.is_some() {
                    natural[axis]
                } else {
                    natural[axis].min(fill[axis])
                })
            })
        } else {
            [0, 1].map(|axis| known[axis].unwrap_or(fill[axis]))
        };
        pinned(room, size, anchor, offset)
    }

    /// An unsized text turns about itself, and it is the turned text that lies at the anchor.
    fn turned(&mut self, room: Rect, fill: Pair, anchor: Pair, offset: Pair) -> Rect {
        let turn = Affine::rotate(self.effects.rotation_degrees.to_radians());
        let [cosine, sine, ..] = turn.as_coeffs();
        let most = if sine.abs() > cosine.abs() { Size::new(fill[1], fill[0]) } else { Size::new(fill[0], fill[1]) };
        let size = self.measure([None; 2], most).min(most);
        let around = pair(turn.transform_rect_bbox(size.to_rect()).size());
        Rect::from_center_size(pinned(room, around, anchor, offset).center(), size)
    }

    /// The cells of the children of a row (`axis` 0) or a column (1).
    fn line(&mut self, inner: Rect, axis: usize) -> Vec<Rect> {
        let (room, gap) = (pair(inner.size()), self.flow.spacing.mm(pair(inner.size())[axis]));
        let slots = self.slots(inner.size(), axis, Some(room[1 - axis]), false);
        let free = room[axis] - total(slots.iter().map(|slot| slot.length), gap);
        let (weights, yielding): (f64, f64) =
            (slots.iter().map(|slot| slot.weight).sum(), slots.iter().map(|slot| slot.yields).sum());
        let least = slots.iter().map(|slot| slot.least).fold(0.0, f64::max);
        let given_up = (least - free).clamp(0.0, yielding);
        let share = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.0 };
        let lengths = slots.iter().map(|slot| {
            slot.length + (free + given_up).max(0.0) * share(slot.weight, weights)
                - given_up * share(slot.yields, yielding)
        });
        let spare = (room[axis] - total(lengths.clone(), gap)).max(0.0);
        let mut at = spare * self.flow.align[axis];
        let cell = |length: f64| {
            let (mut corner, mut size) = ([0.0; 2], room);
            (corner[axis], size[axis]) = (at, length);
            at += length + gap;
            Rect::from_origin_size(inner.origin() + (corner[0], corner[1]), (size[0], size[1]))
        };
        lengths.map(cell).collect()
    }

    /// With `natural`, the children that would share the free space are measured like the others.
    fn slots(&mut self, room: Size, axis: usize, across: Option<f64>, natural: bool) -> Vec<Slot> {
        let slot = |child: &mut Self| {
            let (mut known, margins) = (child.given(room), child.margins(room));
            let weight = child.placement.weight.filter(|_| !natural);
            match known[axis] {
                Some(length) => Slot { length: length + margins[axis], weight: 0.0, yields: 0.0, least: 0.0 },
                None if weight.is_none() && (natural || child.sizes_itself(axis)) => {
                    known[1 - axis] = known[1 - axis].or(across.map(|across| (across - margins[1 - axis]).max(0.0)));
                    let length = pair(child.measure(known, room))[axis];
                    Slot {
                        length: length + margins[axis],
                        weight: 0.0,
                        yields: if child.has_text() { length } else { 0.0 },
                        least: 0.0,
                    }
                }
                None => {
                    // Art is not squeezed out by a long text: it keeps a quarter of the line, or its own shape.
                    let shaped = child
                        .content
                        .aspect()
                        .zip(across)
                        .map(|(aspect, across)| if axis == 0 { across * aspect } else { across / aspect });
                    let quarter = if child.has_image() { pair(room)[axis] / 4.0 } else { 0.0 };
                    Slot {
                        length: margins[axis],
                        weight: weight.unwrap_or(1.0),
                        yields: 0.0,
                        least: shaped.map_or(quarter, |shaped| shaped.min(quarter)),
                    }
                }
            }
        };
        self.flowing().map(slot).collect()
    }

    /// Whether it takes its content's size along a row or column, and no share of the free space.
    fn sizes_itself(&self, axis: usize) -> bool {
        let settled = |child: &Self| {
            child.placement.size[axis].is_some() || (child.placement.weight.is_none() && child.sizes_itself(axis))
        };
        self.placement.by_content.unwrap_or_else(|| match &self.content {
            BlockContent::Text(_) => true,
            BlockContent::Line(line) => line.axis != axis,
            // One repeat of a list is as large as what it holds.
            BlockContent::Nothing if self.kind.is_none() => {
                let mut flowing = self.children.iter().filter(|child| child.placement.pin.is_none()).peekable();
                let stacked_along = self.flow.mode == [Mode::Row, Mode::Column][axis];
                flowing.peek().is_some() && if stacked_along { flowing.all(settled) } else { flowing.any(settled) }
            }
            content => content.aspect().is_some() && self.placement.size[1 - axis].is_some(),
        })
    }

    pub fn has_text(&self) -> bool {
        matches!(self.content, BlockContent::Text(_)) || self.children.iter().any(Self::has_text)
    }

    fn has_image(&self) -> bool {
        matches!(self.content, BlockContent::Image(_)) || self.children.iter().any(Self::has_image)
    }

    fn columns(&mut self) -> usize {
        let count = self.flowing().count();
        self.flow.columns.unwrap_or_else(|| (count as f64).sqrt().ceil() as usize).max(1)
    }

    /// A row of a grid is as high as its children say; those that say nothing share the rest.
    fn grid(&mut self, inner: Rect) -> Vec<Rect> {
        let (columns, spacing) = (self.columns(), self.flow.spacing);
        let gap = [spacing.mm(inner.width()), spacing.mm(inner.height())];
        let width = ((inner.width() + gap[0]) / columns as f64 - gap[0]).max(0.0);
        let slots = self.slots(Size::new(width, inner.height()), 1, Some(width), false);
        let height_of = |row: &[Slot]| row.iter().all(|slot| slot.weight == 0.0).then(|| longest(row));
        let heights: Vec<Option<f64>> = slots.chunks(columns).map(height_of).collect();
        let free = inner.height() - total(heights.iter().map(|height| height.unwrap_or(0.0)), gap[1]);
        let sharing = heights.iter().filter(|height| height.is_none()).count();
        let (mut cells, mut y) =
            (Vec::new(), inner.y0 + if sharing == 0 { free.max(0.0) * self.flow.align[1] } else { 0.0 });
        for (height, row) in heights.into_iter().zip(slots.chunks(columns)) {
            let height = height.unwrap_or(free.max(0.0) / sharing as f64);
            let corner = |column: usize| Point::new(inner.x0 + column as f64 * (width + gap[0]), y);
            cells.extend((0..row.len()).map(|column| Rect::from_origin_size(corner(column), (width, height))));
            y += height + gap[1];
        }
        cells
    }

    /// The size that its content and children ask for, with at most `room` to wrap in.
    pub fn measure(&mut self, known: Known, room: Size) -> Size {
        // Without this, each level of content-sized blocks would measure those inside it again.
        if let Some((_, size)) = self.measured.iter().find(|(asked, _)| *asked == (known, room)) {
            return *size;
        }
        let outer = Size::new(known[0].unwrap_or(room.width), known[1].unwrap_or(room.height));
        let padding = pair(insets(self.flow.padding, outer).size());
        let inner = self.inner(outer.to_rect()).size();
        let inner_known = [0, 1].map(|axis| known[axis].map(|_| pair(inner)[axis]));
        let (content, children) =
            (pair(self.content.measure(inner_known, inner)), self.measure_children(inner_known, inner));
        let [width, height] =
            [0, 1].map(|axis| known[axis].unwrap_or(content[axis].max(children[axis]) + padding[axis]));
        self.measured.push(((known, room), Size::new(width, height)));
        Size::new(width, height)
    }

    fn measure_children(&mut self, known: Known, room: Size) -> Pair {
        let (mode, spacing) = (self.flow.mode, self.flow.spacing);
        let along = |block: &mut Self, axis: usize| {
            let slots = block.slots(room, axis, known[1 - axis], true);
            let stacked = mode == [Mode::Row, Mode::Column][axis];
            if stacked {
                total(slots.iter().map(|slot| slot.length), spacing.mm(pair(room)[axis]))
            } else {
                longest(&slots)
            }
        };
        let width = known[0].unwrap_or_else(|| if mode == Mode::Grid { room.width } else { along(self, 0) });
        let height = known[1].unwrap_or_else(|| match mode {
            Mode::Stack | Mode::Column => along(self, 1),
            // How high the children of a row are depends on the width that each is left with.
            Mode::Row => {
                let cells = self.line(Size::new(width.min(room.width), room.height).to_rect(), 0);
                let heights = self.flowing().zip(cells).map(|(child, cell)| {
                    let (given, margins) = (child.given(room), child.margins(room));
                    child.measure([Some((cell.width() - margins[0]).max(0.0)), given[1]], room).height + margins[1]
                });
                heights.fold(0.0, f64::max)
            }
            Mode::Grid => {
                let columns = self.columns();
                let cell = ((width + spacing.mm(width)) / columns as f64 - spacing.mm(width)).max(0.0);
                let slots = self.slots(Size::new(cell, room.height), 1, Some(cell), true);
                total(slots.chunks(columns).map(longest), spacing.mm(room.height))
            }
        });
        [width, height]
    }
}

impl BlockContent {
    /// Width over height, for what keeps its shape.
    fn aspect(&self) -> Option<f64> {
        match self {
            Self::Image(image) => image.aspect(),
            Self::Shape(shape) => shape.aspect(),
            _ => None,
        }
    }

    fn measure(&mut self, known: Known, room: Size) -> Size {
        match (self.aspect(), known, self) {
            (Some(aspect), [Some(width), _], _) => Size::new(width, width / aspect),
            (Some(aspect), [_, Some(height)], _) => Size::new(height * aspect, height),
            (_, _, Self::Text(text)) => text.measure(room.width),
            (_, _, Self::Image(image)) => image.natural_size().unwrap_or_default(),
            (_, _, Self::Line(line)) => Size::new(line.width.mm(room.width), line.width.mm(room.height)),
            _ => Size::ZERO,
        }
    }
}

fn pinned(room: Rect, size: Pair, anchor: Pair, offset: Pair) -> Rect {
    let inward = |axis: usize| if anchor[axis] == 1.0 { -offset[axis] } else { offset[axis] };
    let start = |axis: usize| (pair(room.size())[axis] - size[axis]) * anchor[axis] + inward(axis);
    Rect::from_origin_size(room.origin() + (start(0), start(1)), (size[0], size[1]))
}

fn total(lengths: impl Iterator<Item = f64>, gap: f64) -> f64 {
    lengths.reduce(|sum, length| sum + gap + length).unwrap_or(0.0)
}

fn longest(slots: &[Slot]) -> f64 {
    slots.iter().map(|slot| slot.length).fold(0.0, f64::max)
}
