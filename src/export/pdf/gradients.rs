//! Gradients as shadings of unit size, so that all with the same colours are one object wherever they lie.

use std::io;

use indexmap::IndexMap;
use kurbo::{Affine, Rect, Vec2};
use pdf_writer::types::{FunctionShadingType, MaskType};
use pdf_writer::writers::{
    ExponentialFunction, ExtGraphicsState, FunctionShading, Group, Resources, StitchingFunction,
};
use pdf_writer::{Content, Name, Obj, Ref};

use super::file::{Body, File, Ids};
use super::form::{self, Label, fraction, real};
use crate::paint::scene::{Color, Gradient, GradientGeometry};

/// A mask's form must be at least as large as the shape, which is measured here in lengths of the gradient.
const EVERYWHERE: Rect = Rect::new(-1e4, -1e4, 1e4, 1e4);

#[derive(Default)]
pub struct Gradients(IndexMap<Ramp, GradientIds>);

#[derive(Clone, Copy)]
pub struct GradientIds {
    pub shading: Ref,
    /// A graphics state with the gradient's alpha as a soft mask, when the alpha varies.
    pub mask: Option<Ref>,
}

/// Its numbers are the bits of an `f32`.
#[derive(PartialEq, Eq, Hash)]
struct Ramp {
    /// Of a radial gradient, in the unit circle.
    focus: Option<[u32; 2]>,
    stops: Vec<(u32, Color)>,
}

impl Gradients {
    pub fn add(&mut self, gradient: &Gradient, ids: &mut Ids) {
        self.0.entry(Ramp::of(gradient)).or_insert_with(|| {
            let fades = gradient.stops.windows(2).any(|pair| pair[0].1.a != pair[1].1.a);
            GradientIds { shading: ids.fresh(), mask: fades.then(|| ids.fresh()) }
        });
    }

    pub fn get(&self, gradient: &Gradient) -> GradientIds {
        self.0[&Ramp::of(gradient)]
    }

    pub fn write(&self, file: &mut File) -> io::Result<()> {
        for (ramp, ids) in &self.0 {
            file.object(ids.shading, |object| ramp.write(object, |color| [color.r, color.g, color.b]));
            let Some(mask) = ids.mask else { continue };
            let shading = file.ids.fresh();
            let group = file.ids.fresh();
            file.object(shading, |object| ramp.write(object, |color| [color.a]));
            let mut content = Content::new();
            content.shading(Label::object(shading).name());
            file.stream(group, Body::Bytes(content.finish().into_vec().into()), |dict| {
                form::describe(dict, EVERYWHERE);
                dict.insert(Name(b"Group")).start::<Group>().transparency().color_space().device_gray();
                let mut resources = dict.insert(Name(b"Resources")).start::<Resources>();
                resources.shadings().pair(Label::object(shading).name(), shading);
            })?;
            file.object(mask, |object| {
                object.start::<ExtGraphicsState>().soft_mask().subtype(MaskType::Luminosity).group(group);
            });
        }
        Ok(())
    }
}

fn unstretched(gradient: &Gradient) -> Affine {
    let (origin, axis) = match gradient.geometry {
        GradientGeometry::Linear { start, end } => (start, end - start),
        GradientGeometry::Radial { center, radius, .. } => (center, Vec2::new(radius, 0.0)),
    };
    gradient.transform * Affine::new([axis.x, axis.y, -axis.y, axis.x, origin.x, origin.y])
}

/// From the unit shading's space to the shape's, stretched where the mask would not reach all of `shape`. The gradient is then still far
/// shorter than a printer's dot.
pub fn placement(gradient: &Gradient, shape: Rect) -> Affine {
    let placement = unstretched(gradient);
    let needed = placement.inverse().transform_rect_bbox(shape);
    let stretch = |start: f64, end: f64| (start.abs().max(end.abs()) / (0.9 * EVERYWHERE.x1)).max(1.0);
    let along = stretch(needed.x0, needed.x1);
    let across = stretch(needed.y0, needed.y1);
    match gradient.geometry {
        GradientGeometry::Linear { .. } => placement.pre_scale_non_uniform(along, across),
        GradientGeometry::Radial { .. } => placement.pre_scale(along.max(across)),
    }
}

impl Ramp {
    fn of(gradient: &Gradient) -> Self {
        let focus = match gradient.geometry {
            GradientGeometry::Linear { .. } => None,
            GradientGeometry::Radial { focus, center, radius } => {
                let offset = (focus - center) / radius;
                Some([real(offset.x).to_bits(), real(offset.y).to_bits()])
            }
        };
        Self { focus, stops: gradient.stops.iter().map(|(offset, color)| (offset.to_bits(), *color)).collect() }
    }

    fn write<const N: usize>(&self, object: Obj, channels: impl Fn(Color) -> [u8; N]) {
        let mut shading = object.start::<FunctionShading>();
        match self.focus.map(|focus| focus.map(f32::from_bits)) {
            Some([x, y]) => shading.shading_type(FunctionShadingType::Radial).coords([x, y, 0.0, 0.0, 0.0, 1.0]),
            None => shading.shading_type(FunctionShadingType::Axial).coords([0.0, 0.0, 1.0, 0.0]),
        };
        if N == 1 {
            shading.color_space().device_gray()
        } else {
            shading.color_space().device_rgb()
        }
        shading.extend([true, true]);

        let stops = self.rising_stops();
        let mut function = shading.insert(Name(b"Function")).start::<StitchingFunction>();
        function.domain([0.0, 1.0]).bounds(stops[1..stops.len() - 1].iter().map(|stop| stop.0));
        function.encode(stops[1..].iter().flat_map(|_| [0.0, 1.0]));
        let mut steps = function.insert(Name(b"Functions")).array();
        for pair in stops.windows(2) {
            let mut step = steps.push().start::<ExponentialFunction>();
            step.domain([0.0, 1.0]).n(1.0);
            step.c0(channels(pair[0].1).map(fraction)).c1(channels(pair[1].1).map(fraction));
        }
    }

    /// From 0 to 1 with no offset repeated, as a stitching function needs them.
    fn rising_stops(&self) -> Vec<(f32, Color)> {
        const STEP: f32 = 1e-5;
        let mut stops: Vec<_> = self.stops.iter().map(|&(offset, color)| (f32::from_bits(offset), color)).collect();
        if let Some(&(_, color)) = stops.first().filter(|first| first.0 > 0.0) {
            stops.insert(0, (0.0, color));
        }
        if let Some(&(_, color)) = stops.last().filter(|last| last.0 < 1.0) {
            stops.push((1.0, color));
        }
        let last = stops.len() - 1;
        for index in 1..last {
            stops[index].0 = stops[index].0.max(stops[index - 1].0 + STEP).min(1.0 - STEP * (last - index) as f32);
        }
        stops
    }
}
