//! The blend modes, by the formulas of the W3C's Compositing and Blending Level 1.
//!
//! vello_cpu blends only with what it drew in the same pass, which would take a whole card off the quick painters.

use fearless_simd::{Level, dispatch};

use super::pixels::{Pixel, Pixels};
use crate::paint::scene::Mix;

/// From 0 to 1, not premultiplied.
type Rgb = [f32; 3];

impl Pixels {
    /// Blends `source` into these with its top left corner at `at`.
    pub(super) fn blend(&mut self, source: &Self, at: (i64, i64), mode: Mix, opacity: f32) {
        let level = Level::new();
        self.overlay(source.pixels(), source.size.width, at, |under, above| {
            dispatch!(level, _simd => blend_row(above, under, mode, opacity));
        });
    }
}

/// Each mode gets a loop of its own with no branch in it, which the compiler turns into vectors.
#[inline(always)]
fn blend_row(above: &[Pixel], under: &mut [Pixel], mode: Mix, opacity: f32) {
    macro_rules! by_color {
        (|$ground:pat_param, $ink:pat_param| $mixed:expr) => {
            for (above, under) in above.iter().zip(under) {
                let pair = Pair::of(*above, *under, opacity);
                let ($ground, $ink) = (pair.ground, pair.ink);
                *under = pair.composed($mixed);
            }
        };
    }
    macro_rules! by_channel {
        ($mix:expr) => {
            by_color!(|ground, ink| [$mix(ground[0], ink[0]), $mix(ground[1], ink[1]), $mix(ground[2], ink[2])])
        };
    }
    match mode {
        Mix::Normal => by_color!(|_, ink| ink),
        Mix::Multiply => by_channel!(multiply),
        Mix::Screen => by_channel!(screen),
        Mix::Overlay => by_channel!(overlay),
        Mix::Darken => by_channel!(f32::min),
        Mix::Lighten => by_channel!(f32::max),
        Mix::ColorDodge => by_channel!(dodge),
        Mix::ColorBurn => by_channel!(burn),
        Mix::HardLight => by_channel!(hard_light),
        Mix::SoftLight => by_channel!(soft_light),
        Mix::Difference => by_channel!(difference),
        Mix::Exclusion => by_channel!(exclusion),
        Mix::Hue => by_color!(|ground, ink| lit(saturated(ink, saturation(ground)), luminosity(ground))),
        Mix::Saturation => by_color!(|ground, ink| lit(saturated(ground, saturation(ink)), luminosity(ground))),
        Mix::Color => by_color!(|ground, ink| lit(ink, luminosity(ground))),
        Mix::Luminosity => by_color!(|ground, ink| lit(ground, luminosity(ink))),
    }
}

/// A pixel and the one beneath it.
struct Pair {
    ink: Rgb,
    ink_alpha: f32,
    ground: Rgb,
    ground_alpha: f32,
}

impl Pair {
    #[inline(always)]
    fn of(above: Pixel, under: Pixel, opacity: f32) -> Self {
        let (ink, ink_alpha) = straight(above);
        let (ground, ground_alpha) = straight(under);
        Self { ink, ink_alpha: ink_alpha * opacity, ground, ground_alpha }
    }

    /// `mixed` where both are, and each alone where the other is not.
    #[inline(always)]
    fn composed(&self, mixed: Rgb) -> Pixel {
        let both = self.ink_alpha * self.ground_alpha;
        let only_ink = self.ink_alpha - both;
        let only_ground = self.ground_alpha - both;
        let channel = |at: usize| byte(both * mixed[at] + only_ink * self.ink[at] + only_ground * self.ground[at]);
        (channel(0) | channel(1) << 8 | channel(2) << 16 | byte(both + only_ink + only_ground) << 24).to_le_bytes()
    }
}

#[inline(always)]
fn straight(pixel: Pixel) -> (Rgb, f32) {
    let word = i32::from_le_bytes(pixel);
    let channel = |shift: i32| (word >> shift & 0xff) as f32;
    let alpha = channel(24);
    let share = 1.0 / alpha.max(1.0);
    ([channel(0) * share, channel(8) * share, channel(16) * share], alpha * (1.0 / 255.0))
}

/// Adding 2^23 leaves the rounded number in the lowest bits. A cast would not become vectors.
#[inline(always)]
fn byte(share: f32) -> u32 {
    (share.clamp(0.0, 1.0) * 255.0 + 8_388_608.0).to_bits() & 0xff
}

/// Keeps a division by nothing finite.
const TINY: f32 = 1e-6;

#[inline(always)]
fn multiply(ground: f32, ink: f32) -> f32 {
    ground * ink
}

#[inline(always)]
fn screen(ground: f32, ink: f32) -> f32 {
    ground + ink - ground * ink
}

#[inline(always)]
fn overlay(ground: f32, ink: f32) -> f32 {
    hard_light(ink, ground)
}

#[inline(always)]
fn hard_light(ground: f32, ink: f32) -> f32 {
    if ink <= 0.5 { multiply(ground, 2.0 * ink) } else { screen(ground, 2.0 * ink - 1.0) }
}

#[inline(always)]
fn soft_light(ground: f32, ink: f32) -> f32 {
    let lifted = if ground <= 0.25 { ((16.0 * ground - 12.0) * ground + 4.0) * ground } else { ground.sqrt() };
    ground + (2.0 * ink - 1.0) * if ink <= 0.5 { ground * (1.0 - ground) } else { lifted - ground }
}

#[inline(always)]
fn dodge(ground: f32, ink: f32) -> f32 {
    (ground / (1.0 - ink).max(TINY)).min(1.0)
}

#[inline(always)]
fn burn(ground: f32, ink: f32) -> f32 {
    // White may come out of the division by alpha a little off 1, and must stay white even under black.
    1.0 - ((1.0 - TINY - ground).max(0.0) / ink.max(TINY)).min(1.0)
}

#[inline(always)]
fn difference(ground: f32, ink: f32) -> f32 {
    (ground - ink).abs()
}

#[inline(always)]
fn exclusion(ground: f32, ink: f32) -> f32 {
    ground + ink - 2.0 * ground * ink
}

#[inline(always)]
fn luminosity([r, g, b]: Rgb) -> f32 {
    0.3 * r + 0.59 * g + 0.11 * b
}

#[inline(always)]
fn lowest_and_highest([r, g, b]: Rgb) -> (f32, f32) {
    (r.min(g).min(b), r.max(g).max(b))
}

#[inline(always)]
fn saturation(color: Rgb) -> f32 {
    let (lowest, highest) = lowest_and_highest(color);
    highest - lowest
}

#[inline(always)]
fn saturated(color: Rgb, wanted: f32) -> Rgb {
    let (lowest, highest) = lowest_and_highest(color);
    let scale = wanted / (highest - lowest).max(TINY);
    [(color[0] - lowest) * scale, (color[1] - lowest) * scale, (color[2] - lowest) * scale]
}

/// The colour at another luminosity, moved towards grey as far as it must be to stay within range.
#[inline(always)]
fn lit(color: Rgb, wanted: f32) -> Rgb {
    let own = luminosity(color);
    let (lowest, highest) = lowest_and_highest(color);
    let kept = (wanted / (own - lowest).max(TINY)).min((1.0 - wanted) / (highest - own).max(TINY)).min(1.0);
    [wanted + (color[0] - own) * kept, wanted + (color[1] - own) * kept, wanted + (color[2] - own) * kept]
}
