//! The heights of a tab's rows or the widths of its columns, which tell what cell a floating picture lies on.

/// In points.
pub struct Lengths {
    usual: f64,
    /// In order, with no gaps. All after the last have the usual length.
    stretches: Vec<Stretch>,
}

/// Neighbours of one length.
#[derive(Clone, Copy)]
struct Stretch {
    first: u32,
    count: u32,
    start: f64,
    each: f64,
}

impl Lengths {
    pub fn new(usual: f64) -> Self {
        Self { usual, stretches: Vec::new() }
    }

    /// Gives a length to `count` from `first` on, which come after all that were given before.
    pub fn set(&mut self, first: u32, count: u32, each: f64) {
        let rest = self.rest();
        if first < rest.first || !each.is_finite() || each <= 0.0 {
            return;
        }
        match self.stretches.last_mut() {
            Some(last) if first == rest.first && last.each == each => last.count = last.count.saturating_add(count),
            _ => {
                let start = self.start_of(first);
                self.stretches.extend((first > rest.first).then_some(Stretch { count: first - rest.first, ..rest }));
                self.stretches.push(Stretch { first, count, start, each });
            }
        }
    }

    /// All that were given no length.
    fn rest(&self) -> Stretch {
        let end =
            |last: &Stretch| (last.first.saturating_add(last.count), last.start + last.each * f64::from(last.count));
        let (first, start) = self.stretches.last().map_or((0, 0.0), end);
        Stretch { first, count: u32::MAX - first, start, each: self.usual }
    }

    fn first_not(&self, is_before: impl Fn(&Stretch) -> bool) -> Stretch {
        self.stretches.get(self.stretches.partition_point(is_before)).copied().unwrap_or_else(|| self.rest())
    }

    pub fn start_of(&self, index: u32) -> f64 {
        let stretch = self.first_not(|stretch| stretch.first.saturating_add(stretch.count) <= index);
        stretch.start + stretch.each * f64::from(index - stretch.first)
    }

    /// The one under a picture that reaches from `start` to `end`. It is where the picture starts, unless that is only
    /// the far edge of one, and more of the picture lies on the next.
    pub fn under(&self, start: f64, end: f64) -> u32 {
        /// Keeps a picture that starts on a line from being rounded to the cell before it.
        const HAIR: f64 = 0.01;
        let start = start.max(0.0) + HAIR;
        let stretch = self.first_not(|stretch| stretch.start + stretch.each * f64::from(stretch.count) <= start);
        let index = stretch.first.saturating_add(((start - stretch.start) / stretch.each) as u32);
        let next = index.saturating_add(1);
        let line = self.start_of(next);
        let on_own = line - start;
        let on_next = end.min(self.start_of(next.saturating_add(1))) - line;
        if on_own < stretch.each / 2.0 && on_next > on_own { next } else { index }
    }
}
