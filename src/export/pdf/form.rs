//! A finished content stream, with the resources that it names.

use std::collections::BTreeSet;
use std::io;

use bytes::Bytes;
use kurbo::Rect;
use pdf_writer::types::BlendMode;
use pdf_writer::writers::{ExtGraphicsState, Group, Resources};
use pdf_writer::{Dict, Name, Ref};

use super::file::File;
use crate::paint::scene::Mix;

pub struct Form {
    /// Deflated.
    pub content: Bytes,
    pub area: Rect,
    pub uses: Uses,
    /// It is composed on its own, and then laid on the backdrop as one.
    pub isolated: bool,
}

#[derive(Default)]
pub struct Uses {
    pub objects: BTreeSet<Ref>,
    pub fonts: BTreeSet<Ref>,
    pub shadings: BTreeSet<Ref>,
    pub masks: BTreeSet<Ref>,
    pub states: Vec<(u8, Mix)>,
    pub layers: Vec<Form>,
}

/// The name by which a stream knows one of its resources.
pub struct Label(String);

impl Label {
    pub fn object(id: Ref) -> Self {
        Self(format!("R{}", id.get()))
    }

    pub fn state(alpha: u8, blend: Mix) -> Self {
        Self(format!("A{alpha}B{}", blend as u8))
    }

    pub fn layer(index: usize) -> Self {
        Self(format!("L{index}"))
    }

    pub fn name(&self) -> Name<'_> {
        Name(self.0.as_bytes())
    }
}

impl Form {
    pub fn write(mut self, id: Ref, file: &mut File) -> io::Result<()> {
        let layers = self.write_layers(file)?;
        file.deflated(id, self.content, |dict| {
            describe(dict, self.area);
            if self.isolated {
                dict.insert(Name(b"Group")).start::<Group>().transparency().isolated(true).color_space().device_rgb();
            }
            self.uses.write(&layers, dict.insert(Name(b"Resources")).start());
        })
    }

    pub fn write_new(self, file: &mut File) -> io::Result<Ref> {
        let id = file.ids.fresh();
        self.write(id, file).map(|()| id)
    }

    pub fn write_layers(&mut self, file: &mut File) -> io::Result<Vec<Ref>> {
        self.uses.layers.drain(..).map(|layer| layer.write_new(file)).collect()
    }
}

impl Uses {
    pub fn write(&self, layers: &[Ref], mut resources: Resources) {
        let list = |dict: &mut Dict, ids: &BTreeSet<Ref>| {
            for &id in ids {
                dict.pair(Label::object(id).name(), id);
            }
        };
        if !self.objects.is_empty() || !layers.is_empty() {
            let mut objects = resources.x_objects();
            list(&mut objects, &self.objects);
            for (index, &id) in layers.iter().enumerate() {
                objects.pair(Label::layer(index).name(), id);
            }
        }
        if !self.fonts.is_empty() {
            list(&mut resources.fonts(), &self.fonts);
        }
        if !self.shadings.is_empty() {
            list(&mut resources.shadings(), &self.shadings);
        }
        if !self.masks.is_empty() || !self.states.is_empty() {
            let mut states = resources.ext_g_states();
            list(&mut states, &self.masks);
            for &(alpha, blend) in &self.states {
                let mut state = states.insert(Label::state(alpha, blend).name()).start::<ExtGraphicsState>();
                state.non_stroking_alpha(fraction(alpha)).stroking_alpha(fraction(alpha));
                state.blend_mode(blend_mode(blend));
            }
        }
    }
}

/// The entries that every form XObject has.
pub fn describe(dict: &mut Dict, area: Rect) {
    dict.pair(Name(b"Type"), Name(b"XObject")).pair(Name(b"Subtype"), Name(b"Form")).pair(Name(b"BBox"), rect(area));
}

/// A form's box is a clip, so it keeps clear of the art's own smoothed edges and of square line caps.
pub fn roomy(bounds: Rect) -> Rect {
    let room = bounds.size().max_side() / 4.0;
    bounds.inflate(room, room)
}

pub fn rect(area: Rect) -> pdf_writer::Rect {
    pdf_writer::Rect::new(real(area.x0), real(area.y0), real(area.x1), real(area.y1))
}

/// A number that every reader takes: finite, within a 32-bit integer, and without the dust that rotations leave.
pub fn real(number: f64) -> f32 {
    if number.abs() > 1e-9 { number.clamp(-1e9, 1e9) as f32 } else { 0.0 }
}

/// A channel from 0 to 1, in the fewest digits that any way of rounding brings back to the same byte.
pub fn fraction(channel: u8) -> f32 {
    (f32::from(channel) / 0.255).ceil().min(1000.0) / 1000.0
}

fn blend_mode(mix: Mix) -> BlendMode {
    match mix {
        Mix::Normal => BlendMode::Normal,
        Mix::Multiply => BlendMode::Multiply,
        Mix::Screen => BlendMode::Screen,
        Mix::Overlay => BlendMode::Overlay,
        Mix::Darken => BlendMode::Darken,
        Mix::Lighten => BlendMode::Lighten,
        Mix::ColorDodge => BlendMode::ColorDodge,
        Mix::ColorBurn => BlendMode::ColorBurn,
        Mix::HardLight => BlendMode::HardLight,
        Mix::SoftLight => BlendMode::SoftLight,
        Mix::Difference => BlendMode::Difference,
        Mix::Exclusion => BlendMode::Exclusion,
        Mix::Hue => BlendMode::Hue,
        Mix::Saturation => BlendMode::Saturation,
        Mix::Color => BlendMode::Color,
        Mix::Luminosity => BlendMode::Luminosity,
    }
}
