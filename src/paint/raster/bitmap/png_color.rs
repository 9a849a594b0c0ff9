//! The ways in which a PNG says what its colours are. The first that it has counts: `cICP`, `iCCP`, `sRGB`, and last
//! `gAMA` with `cHRM`.

use std::io::Cursor;
use std::ops::RangeInclusive;

use moxcms::{
    Chromaticity, CicpColorPrimaries, CicpProfile, ColorPrimaries, ColorProfile, MatrixCoefficients,
    TransferCharacteristics, curve_from_gamma,
};
use png::{CodingIndependentCodePoints, ScaledFloat, SourceChromaticities};

use super::Failure;
use crate::paint::raster::profile::{Model, Profile};

/// Programs write about 1 / 2.2 for sRGB, whose curve no gamma gives exactly.
const SRGB_GAMMAS: RangeInclusive<f32> = 0.445..=0.465;
/// White, red, green and blue.
const SRGB_CORNERS: [(f32, f32); 4] = [(0.3127, 0.329), (0.64, 0.33), (0.3, 0.6), (0.15, 0.06)];

pub fn profile(file: &[u8], icc: Option<Vec<u8>>, model: Model) -> Result<Profile, Failure> {
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(file), png::Limits { bytes: usize::MAX });
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let reader = decoder.read_info()?;
    let info = reader.info();
    Ok(match info.coding_independent_code_points.map(of_code_points) {
        Some(Some(profile)) => Profile::rgb(profile),
        // A profile beside code points is there for those who cannot follow them.
        _ if icc.is_some() => Profile::embedded(icc, model),
        Some(None) => Profile::Unsupported,
        None if info.srgb.is_some() => Profile::Srgb,
        None => of_gamma(info.gama_chunk, info.chrm_chunk),
    })
}

/// Nothing for video's narrow range, or for HDR, which has no one right look on paper.
fn of_code_points(points: CodingIndependentCodePoints) -> Option<ColorProfile> {
    let color_primaries = CicpColorPrimaries::try_from(points.color_primaries).ok()?;
    let transfer_characteristics = TransferCharacteristics::try_from(points.transfer_function).ok()?;
    let is_hdr = matches!(transfer_characteristics, TransferCharacteristics::Smpte2084 | TransferCharacteristics::Hlg);
    let profile = ColorProfile::new_from_cicp(CicpProfile {
        color_primaries,
        transfer_characteristics,
        matrix_coefficients: MatrixCoefficients::Identity,
        full_range: true,
    });
    (points.is_video_full_range_image && !is_hdr && profile.red_trc.is_some()).then_some(profile)
}

fn of_gamma(gamma: Option<ScaledFloat>, corners: Option<SourceChromaticities>) -> Profile {
    let gamma = gamma.map(ScaledFloat::into_value);
    let corners = corners
        .map(|all| [all.white, all.red, all.green, all.blue].map(|(x, y)| (x.into_value(), y.into_value())))
        .filter(|corners| corners[0].1 > 0.0 && !is_srgb(corners));
    if corners.is_none() && gamma.is_none_or(|gamma| SRGB_GAMMAS.contains(&gamma)) {
        return Profile::Srgb;
    }
    let mut profile = ColorProfile::new_srgb();
    // The library would follow these in place of the curves.
    profile.cicp = None;
    if let Some(corners) = corners {
        let [white, red, green, blue] = corners.map(|(x, y)| Chromaticity::new(x, y));
        profile.update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
    }
    if let Some(gamma) = gamma {
        for curve in [&mut profile.red_trc, &mut profile.green_trc, &mut profile.blue_trc] {
            *curve = Some(curve_from_gamma(gamma.recip()));
        }
    }
    Profile::rgb(profile)
}

fn is_srgb(corners: &[(f32, f32); 4]) -> bool {
    corners.iter().zip(SRGB_CORNERS).all(|(own, srgb)| (own.0 - srgb.0).abs().max((own.1 - srgb.1).abs()) < 0.005)
}
