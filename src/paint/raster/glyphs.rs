//! Upright text, stamped from masks: a deck shows the same few hundred glyphs over and over.

use std::cell::RefCell;
use std::collections::HashMap;
use std::convert::Infallible;

use kurbo::{Affine, Point};

use super::canvas::is_upright;
use super::{Pixels, vector};
use crate::base::content::Hash;
use crate::base::units::SizePx;
use crate::paint::scene::{Color, Glyph, GlyphRun};

/// A glyph's left edge is placed to a quarter of a pixel. Its baseline lies between two rows, which keeps it sharp.
const STEPS_PER_PX: f64 = 4.0;
/// Larger glyphs are rare, and would fill the cache.
const LARGEST_EM_PX: f64 = 256.0;
const CACHE_BYTES: usize = 8 << 20;

/// A font and the bits of an em's width and height in pixels.
type Strike = (Hash, [u32; 2]);

#[derive(Default)]
struct Masks {
    /// By glyph and step within a pixel.
    strikes: HashMap<Strike, HashMap<u32, Mask>>,
    bytes: usize,
}

#[derive(Default)]
struct Mask {
    coverage: Vec<u8>,
    width: u32,
    /// From the glyph's origin to the mask's top left corner.
    offset: (i64, i64),
}

thread_local! {
    static MASKS: RefCell<Masks> = RefCell::default();
}

pub fn can_stamp(run: &GlyphRun, transform: Affine) -> bool {
    let small = em_px(run, transform).iter().all(|&side| f64::from(side) <= LARGEST_EM_PX);
    is_upright(transform) && small && run.outline.is_none() && run.slant == 0.0 && !run.font.is_color
}

pub fn stamp(run: &GlyphRun, transform: Affine, target: &mut Pixels) {
    let em = em_px(run, transform);
    MASKS.with_borrow_mut(|masks| {
        if masks.bytes > CACHE_BYTES {
            *masks = Masks::default();
        }
        let strike = masks.strikes.entry((run.font.hash, em.map(f32::to_bits))).or_default();
        for glyph in &run.glyphs {
            let at = transform * Point::new(glyph.x.into(), glyph.y.into());
            let steps = i64::from((at.x * STEPS_PER_PX).round() as i32);
            let x = steps.div_euclid(STEPS_PER_PX as i64);
            let step = steps.rem_euclid(STEPS_PER_PX as i64) as u32;
            let mask = strike.entry(glyph.id * STEPS_PER_PX as u32 + step).or_insert_with(|| {
                let mask = Mask::of(run, glyph.id, em, f64::from(step) / STEPS_PER_PX);
                masks.bytes += mask.coverage.len() + 64;
                mask
            });
            let corner = (x + mask.offset.0, i64::from(at.y.round() as i32) + mask.offset.1);
            target.stamp(&mask.coverage, mask.width, corner, run.color);
        }
    });
}

fn em_px(run: &GlyphRun, transform: Affine) -> [f32; 2] {
    let [across, _, _, down, ..] = transform.as_coeffs();
    [across, down].map(|scale| (scale * run.size_mm) as f32)
}

impl Mask {
    /// Depends on nothing of `run` but its font, so that a card's bytes do not depend on the cards before it.
    fn of(run: &GlyphRun, id: u32, [across, down]: [f32; 2], shift_px: f64) -> Self {
        let glyphs = vec![Glyph { id, x: 0.0, y: 0.0, text: 0..0 }];
        let font = run.font.clone();
        let text = run.text.clone();
        let alone =
            GlyphRun { font, size_mm: 1.0, color: Color::BLACK, outline: None, slant: 0.0, glyphs, text, origin: None };
        let transform = Affine::new([across.into(), 0.0, 0.0, down.into(), shift_px, 0.0]);
        let ink = alone.ink().map(|ink| transform.transform_rect_bbox(ink).expand());
        let Some(ink) = ink.filter(|ink| ink.area() > 0.0 && ink.size().max_side() < 16.0 * LARGEST_EM_PX) else {
            return Self::default();
        };
        let size = SizePx { width: ink.width() as u32, height: ink.height() as u32 };
        let mut pixels = Pixels::filled(size, Color::TRANSPARENT);
        let Ok(()) = vector::with_pass::<Infallible>(
            &mut pixels.data,
            size.width as u16,
            true,
            || Ok(()),
            |pass| {
                pass.text(&alone, transform.then_translate(-ink.origin().to_vec2()));
                Ok(())
            },
        );
        Self { coverage: pixels.alphas().collect(), width: size.width, offset: (ink.x0 as i64, ink.y0 as i64) }
    }
}
