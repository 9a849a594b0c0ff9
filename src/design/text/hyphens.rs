//! Soft hyphens. parley breaks a line after one, but leaves it to its caller to show the hyphen and make room for it.

use parley::{Alignment, Line};

use super::shape::Block;
use crate::paint::scene::Glyph;

pub const SOFT_HYPHEN: char = '\u{ad}';
/// Parts a ligature unseen. It is the cancel tag, which no font needs to have: a letter before a zero-width non-joiner is
/// taken from another font if its own lacks that.
pub const NON_JOINER: char = '\u{e007f}';

/// A ligature must not join the two sides of a break, as that of `fl` would in `Auf-lage`.
pub fn without_ligatures(text: &str) -> String {
    text.replace("f\u{ad}", &format!("f{NON_JOINER}{SOFT_HYPHEN}"))
}

/// Soft hyphens and their non-joiners are drawn as the font's space, and a PDF's reader would find them inside the word.
pub fn drop_unseen(glyphs: &mut Vec<Glyph>, text: &str) {
    let is_unseen = |at: u32| text[at as usize..].trim_start_matches(NON_JOINER).starts_with(SOFT_HYPHEN);
    glyphs.retain(|glyph| !is_unseen(glyph.text.start));
    for Glyph { text: shown, .. } in glyphs.iter_mut().filter(|glyph| is_unseen(glyph.text.end)) {
        let letters = text[shown.start as usize..shown.end as usize].trim_end_matches(NON_JOINER);
        shown.end = shown.start + letters.len() as u32;
    }
}

/// Each such line costs a pass over its paragraph. A hyphen that finds no room after these makes the text shrink.
const MOST_CROWDED_LINES: usize = 16;

impl Block {
    /// The hyphen that shows at the end of one of its lines.
    pub fn hyphen_after(&self, line: &Line<'_, u32>) -> Option<&Self> {
        let end = line.text_range().end;
        let is_broken = !self.hyphens.is_empty() && end < self.text.len() && self.text[..end].ends_with(SOFT_HYPHEN);
        let style = is_broken.then(|| self.hyphens.partition_point(|(style_end, _)| *style_end < end))?;
        self.hyphens.get(style).map(|(_, hyphen)| hyphen)
    }

    /// Breaks the lines to a width in points, and gives the length of the longest.
    pub fn wrap(&mut self, width: Option<f32>) -> f32 {
        self.layout.set_alignment(Alignment::Left, Default::default());
        self.layout.break_all_lines(width);
        self.kept_free.clear();
        let Some(width) = width.filter(|_| !self.hyphens.is_empty()) else { return self.layout.width() };
        for _ in 0..MOST_CROWDED_LINES {
            let mut unsettled = self.layout.lines().enumerate().skip(self.kept_free.len());
            let crowded = unsettled.find(|(_, line)| self.hyphen_after(line).is_some() && self.length(line) > width);
            let Some((number, room)) = crowded.map(|(number, line)| (number, self.hyphen_width(&line))) else { break };
            drop(unsettled);
            self.kept_free.resize(number, 0.0);
            self.kept_free.push(room);
            self.break_again(&[]);
        }
        self.layout.lines().map(|line| self.length(&line)).fold(0.0, f32::max)
    }

    /// Widens the spaces of the lines as they were wrapped, until each line or its hyphen reaches the far edge.
    pub fn justify(&mut self) {
        let hyphens: Vec<f32> = self.layout.lines().map(|line| self.hyphen_width(&line)).collect();
        self.layout.set_alignment(Alignment::Justify, Default::default());
        self.break_again(&hyphens);
    }

    /// `hyphens` are the widths, by line, that justification stops short of the edge.
    fn break_again(&mut self, hyphens: &[f32]) {
        let width = self.layout.layout_max_advance();
        let without = |widths: &[f32], line: usize| (width - widths.get(line).unwrap_or(&0.0)).max(0.0);
        let mut breaker = self.layout.break_lines();
        breaker.state_mut().set_layout_max_advance(width);
        for line in 0.. {
            breaker.state_mut().set_line_max_advance(without(&self.kept_free, line));
            if breaker.break_next().is_none() {
                break;
            }
            breaker.set_prior_line_width(without(hyphens, line));
        }
    }

    fn hyphen_width(&self, line: &Line<'_, u32>) -> f32 {
        self.hyphen_after(line).map_or(0.0, |hyphen| hyphen.layout.width())
    }

    fn length(&self, line: &Line<'_, u32>) -> f32 {
        line.metrics().advance - line.metrics().hanging_advance + self.hyphen_width(line)
    }
}
