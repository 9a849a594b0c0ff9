//! Colour profiles. Every output is sRGB, so an image that says it is something else is converted.

use image::{DynamicImage, RgbImage};
use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout, TransformOptions};

pub struct Profile(ColorProfile);

impl Profile {
    /// Nothing for a profile that cannot be read, is grey, or is sRGB in effect, as most are.
    pub fn foreign(icc: &[u8]) -> Option<Self> {
        let profile = Self(ColorProfile::new_from_slice(icc).ok()?);
        let probes = [255, 0, 0, 255, 60, 200, 60, 255, 40, 40, 220, 255, 128, 128, 128, 255, 220, 160, 90, 255];
        let differs = |converted: Vec<u8>| converted.iter().zip(probes).any(|(new, old)| new.abs_diff(old) > 2);
        let is_foreign = match profile.0.color_space {
            DataColorSpace::Rgb => profile.convert(&probes, Layout::Rgba).is_ok_and(differs),
            other => other == DataColorSpace::Cmyk,
        };
        is_foreign.then_some(profile)
    }

    pub fn is_cmyk(&self) -> bool {
        self.0.color_space == DataColorSpace::Cmyk
    }

    pub fn rgb_to_srgb(&self, image: DynamicImage) -> Result<DynamicImage, CmsError> {
        let mut image = image.into_rgba8();
        let converted = self.convert(&image, Layout::Rgba)?;
        image.copy_from_slice(&converted);
        Ok(image.into())
    }

    /// `inks` has four bytes a pixel, with 0 for no ink.
    pub fn cmyk_to_srgb(&self, inks: &[u8], width: u32, height: u32) -> Result<DynamicImage, CmsError> {
        Ok(RgbImage::from_raw(width, height, self.convert(inks, Layout::Rgb)?).unwrap_or_default().into())
    }

    fn convert(&self, pixels: &[u8], to: Layout) -> Result<Vec<u8>, CmsError> {
        let transform =
            self.0.create_transform_8bit(Layout::Rgba, &ColorProfile::new_srgb(), to, TransformOptions::default())?;
        let mut converted = vec![0; pixels.len() / 4 * to.channels()];
        transform.transform(pixels, &mut converted).map(|()| converted)
    }
}
