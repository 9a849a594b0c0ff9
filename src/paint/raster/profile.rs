//! Colour profiles. Every output is sRGB, so an image that says it is something else is converted.

use std::sync::{Arc, LazyLock};

use image::{DynamicImage, RgbImage};
use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout, Transform8BitExecutor, TransformOptions};

/// A profile that moves no colour by more than this, of 255, is sRGB in effect.
const UNSEEN: u8 = 2;

static DEFAULT_PRESS: LazyLock<Press> = LazyLock::new(|| {
    let profile = ColorProfile::new_from_slice(include_bytes!("../../../assets/profiles/swop.icc"));
    profile.and_then(|profile| Press::new(&profile)).expect("the built-in profile is sound")
});

/// What an image's samples measure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Model {
    Gray,
    Rgb,
    Cmyk,
}

/// How an image's samples become sRGB.
#[derive(Default)]
pub enum Profile {
    #[default]
    Srgb,
    /// The image describes its colours in a way that cannot be followed. It is drawn as if it did not.
    Unsupported,
    Gray(Box<ColorProfile>),
    Rgb(Box<ColorProfile>),
    Cmyk(Box<Press>),
}

impl Profile {
    /// What is no profile at all, or one for another model, is passed over as it is by every viewer.
    pub fn embedded(icc: Option<Vec<u8>>, model: Model) -> Self {
        let Some(icc) = icc.filter(|icc| icc.get(36..40) == Some(b"acsp")) else { return Self::Srgb };
        let Ok(profile) = ColorProfile::new_from_slice(&icc) else { return Self::Unsupported };
        match (profile.color_space, model) {
            (DataColorSpace::Gray, Model::Gray) => Self::gray(profile),
            (DataColorSpace::Rgb, Model::Gray | Model::Rgb) => Self::rgb(profile),
            (DataColorSpace::Cmyk, Model::Cmyk) => {
                Press::new(&profile).map(Box::new).map_or(Self::Unsupported, Self::Cmyk)
            }
            _ => Self::Srgb,
        }
    }

    pub fn rgb(profile: ColorProfile) -> Self {
        let probes = [255, 0, 0, 255, 60, 200, 60, 255, 40, 40, 220, 255, 128, 128, 128, 255, 220, 160, 90, 255];
        match rgba_to_srgb(&profile, &probes) {
            Ok(converted) if is_alike(converted.iter().copied(), probes) => Self::Srgb,
            Ok(_) => Self::Rgb(profile.into()),
            Err(_) => Self::Unsupported,
        }
    }

    fn gray(profile: ColorProfile) -> Self {
        match gray_levels(&profile, u8::MAX.into()) {
            Ok(levels) if is_alike(levels.iter().copied(), 0..=u8::MAX) => Self::Srgb,
            Ok(_) => Self::Gray(profile.into()),
            Err(_) => Self::Unsupported,
        }
    }

    /// Whether grey or RGB samples must be converted.
    pub fn is_foreign(&self) -> bool {
        matches!(self, Self::Gray(_) | Self::Rgb(_))
    }

    /// The press that inks are meant for. Taken as the plain opposites of red, green and blue, they would be neon.
    pub fn press(&self) -> &Press {
        match self {
            Self::Cmyk(own) => own,
            _ => &DEFAULT_PRESS,
        }
    }

    /// Samples of 16 bits are converted before they are rounded, or the shadows of linear light would be banded.
    pub fn to_srgb(&self, image: DynamicImage) -> Result<DynamicImage, CmsError> {
        let is_deep = image.color().bytes_per_pixel() > image.color().channel_count();
        match self {
            Self::Gray(profile) => gray_to_srgb(profile, image),
            Self::Rgb(profile) if is_deep => {
                let mut image = image.into_rgba16();
                let srgb = ColorProfile::new_srgb();
                let transform =
                    profile.create_transform_16bit(Layout::Rgba, &srgb, Layout::Rgba, Default::default())?;
                let row_length = 4 * image.width() as usize;
                for row in image.chunks_exact_mut(row_length) {
                    let stored = row.to_vec();
                    transform.transform(&stored, row)?;
                }
                Ok(image.into())
            }
            Self::Rgb(profile) => {
                let mut image = image.into_rgba8();
                let converted = rgba_to_srgb(profile, &image)?;
                image.copy_from_slice(&converted);
                Ok(image.into())
            }
            _ => Ok(image),
        }
    }
}

/// The colours that a press makes of its inks.
pub struct Press {
    transform: Arc<Transform8BitExecutor>,
    /// Takes the darkest that it can print to black, as art programs do. Else a printer would lighten it a second time.
    deepened: [u8; 256],
}

impl Press {
    fn new(profile: &ColorProfile) -> Result<Self, CmsError> {
        /// A profile whose darkest colour is lighter than a middle grey is not believed.
        const LIGHTEST_BLACK: f32 = 0.18;
        let srgb = ColorProfile::new_srgb();
        let transform = profile.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgb, TransformOptions::default())?;
        let mut darkest = [0; 3];
        transform.transform(&[u8::MAX; 4], &mut darkest)?;
        let [red, green, blue] = darkest.map(light_of);
        let black = (0.2126 * red + 0.7152 * green + 0.0722 * blue).min(LIGHTEST_BLACK);
        let deepened = std::array::from_fn(|level| level_of((light_of(level as u8) - black) / (1.0 - black)));
        Ok(Self { transform, deepened })
    }

    /// `inks` has four bytes a pixel, with 0 for no ink.
    pub fn print(&self, inks: &[u8], width: u32, height: u32) -> Result<RgbImage, CmsError> {
        let mut image = RgbImage::new(width, height);
        self.transform.transform(inks, &mut image)?;
        image.iter_mut().for_each(|level| *level = self.deepened[usize::from(*level)]);
        Ok(image)
    }
}

fn is_alike(one: impl IntoIterator<Item = u8>, other: impl IntoIterator<Item = u8>) -> bool {
    one.into_iter().zip(other).all(|(one, other)| one.abs_diff(other) <= UNSEEN)
}

fn rgba_to_srgb(profile: &ColorProfile, pixels: &[u8]) -> Result<Vec<u8>, CmsError> {
    let srgb = ColorProfile::new_srgb();
    let transform = profile.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgba, TransformOptions::default())?;
    let mut converted = vec![0; pixels.len()];
    transform.transform(pixels, &mut converted).map(|()| converted)
}

fn gray_to_srgb(profile: &ColorProfile, image: DynamicImage) -> Result<DynamicImage, CmsError> {
    if let DynamicImage::ImageLuma8(mut image) = image {
        let levels = gray_levels(profile, u8::MAX.into())?;
        image.iter_mut().for_each(|gray| *gray = levels[usize::from(*gray)]);
        return Ok(image.into());
    }
    let levels = gray_levels(profile, u16::MAX)?;
    let mut image = image.into_luma_alpha16();
    for image::LumaA([gray, _]) in image.pixels_mut() {
        *gray = u16::from(levels[usize::from(*gray)]) * 257;
    }
    Ok(image.into())
}

/// The sRGB level of each sample up to `white`. The library has no transform for a grey profile that gives lightness.
fn gray_levels(profile: &ColorProfile, white: u16) -> Result<Vec<u8>, CmsError> {
    let curve = profile.gray_trc.as_ref().ok_or(CmsError::InvalidProfile)?.make_linear_evaluator()?;
    let light = |sample: u16| {
        let value = curve.evaluate_value(f32::from(sample) / f32::from(white));
        match profile.pcs {
            DataColorSpace::Lab if value > 0.08 => ((value + 0.16) / 1.16).powi(3),
            DataColorSpace::Lab => value / 9.033,
            _ => value,
        }
    };
    Ok((0..=white).map(light).map(level_of).collect())
}

/// From an sRGB level to linear light, from 0 to 1.
fn light_of(level: u8) -> f32 {
    let value = f32::from(level) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn level_of(light: f32) -> u8 {
    let value = if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    (255.0 * value).round() as u8
}
