//! Nodes to vello_cpu.

use std::cell::RefCell;
use std::sync::Arc;

use kurbo::{Affine, Join, Rect, Size, Stroke};
use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::peniko::{self, ImageAlphaType, ImageQuality, ImageSampler, InterpolationAlphaSpace};
use vello_cpu::{
    ImageSource, PixelMetadata, Pixmap, PixmapMut, RasterizerSettings, RenderContext, ResetOptions, Resources,
    TargetInit,
};

use super::budget::Permit;
use super::canvas::{Placed, is_axis_aligned, placed};
use super::load::Load;
use super::{Painter, Pixels, onto_pixels};
use crate::base::diagnostic::Diagnostic;
use crate::base::units::SizePx;
use crate::paint::scene::{Color, FillRule, GlyphRun, GradientGeometry, Group, Image, Mix, Node, Paint, ShapeStyle};

/// A pass with more work is painted in bands, and can be stopped between them. In pixels of plain colour.
const WORK_PER_BAND: f64 = 5e8;
/// vello_cpu's tiles are this high.
const TILE_PX: usize = 4;
/// The buffers of a pass that needed more are not kept.
const KEPT_BYTES: u64 = 16 << 20;

thread_local! {
    /// Kept for their buffers. A stack, because a picture is painted in the middle of the face that shows it.
    static IDLE: RefCell<Vec<(RenderContext, Resources)>> = const { RefCell::new(Vec::new()) };
}

/// Draws `nodes`, each with its transform, over `target`.
pub fn draw(painter: &Painter, nodes: &[(&Node, Affine)], target: &mut Pixels) -> Result<(), Diagnostic> {
    let whole = Rect::new(0.0, 0.0, target.size.width.into(), target.size.height.into());
    let boxes = nodes.iter().filter_map(|(node, transform)| Some(transform.transform_rect_bbox(node.bounds()?)));
    let reach = boxes.reduce(|all, one| all.union(one));
    // Only what the nodes touch is handed over, so that an icon costs an icon's worth. Whole rows need no copy.
    let part = reach.map(|reach| reach.inflate(1.0, 1.0).expand().intersect(whole));
    let Some(part) = part.filter(|part| part.area() > 0.0) else { return Ok(()) };
    let part = if part.width() * 2.0 > whole.width() { Rect { x0: 0.0, x1: whole.x1, ..part } } else { part };
    let canvas = target.size;
    let shift = Affine::translate(-part.origin().to_vec2());
    let _copy = painter.take(if part.width() < whole.width() { 4 * part.area() as u64 } else { 0 })?;
    target.with_part(part.x0 as usize..part.x1 as usize, part.y0 as usize..part.y1 as usize, |rows| {
        with_pass(
            rows,
            part.width() as u16,
            false,
            || painter.monitor.proceed(),
            |pass| {
                let mut walk = Walk { painter, pass, onto_canvas: shift.inverse(), canvas, layers: 0 };
                nodes.iter().try_for_each(|(node, transform)| walk.node(node, shift * *transform))
            },
        )
    })
}

pub struct Pass {
    context: RenderContext,
    resources: Resources,
    work: f64,
    outline_bytes: u64,
    outlines: Permit,
    images: Vec<Permit>,
}

/// Lets `record` draw, then paints what it drew on `rows`, which are `width` pixels wide.
pub fn with_pass<E>(
    rows: &mut [u8],
    width: u16,
    replace: bool,
    proceed: impl Fn() -> Result<(), E>,
    record: impl FnOnce(&mut Pass) -> Result<(), E>,
) -> Result<(), E> {
    let height = (rows.len() / 4 / usize::from(width)) as u16;
    let idle = IDLE.with_borrow_mut(Vec::pop);
    let (context, resources) = idle.unwrap_or_else(|| (RenderContext::new(width, height), Resources::new()));
    let mut pass =
        Pass { context, resources, work: 0.0, outline_bytes: 0, outlines: Permit::default(), images: Vec::new() };
    pass.context.reset_with(ResetOptions { size: Some((width, height)), shrink: false });
    record(&mut pass)?;
    pass.context.flush();
    let target_init = if replace { TargetInit::Clear(AlphaColor::TRANSPARENT) } else { TargetInit::SrcOver };
    let bands = (pass.work / WORK_PER_BAND) as usize + 1;
    let band_height = usize::from(height).div_ceil(bands).next_multiple_of(TILE_PX);
    let line = 4 * usize::from(width);
    for (top, band) in (0..).step_by(band_height).zip(rows.chunks_mut(band_height * line)) {
        proceed()?;
        if let Some(target) = PixmapMut::new(width, (band.len() / line) as u16, band) {
            let settings = RasterizerSettings { target_init, offset: (0, -top), ..Default::default() };
            pass.context.render_with(target, &mut pass.resources, settings);
        }
    }
    if pass.outline_bytes <= KEPT_BYTES {
        pass.context.reset();
        IDLE.with_borrow_mut(|idle| idle.push((pass.context, pass.resources)));
    }
    Ok(())
}

impl Pass {
    pub fn text(&mut self, run: &GlyphRun, transform: Affine) {
        // Outlines are cached by size, and are too coarse at the few units that an em has in millimetres.
        const EM: f64 = 256.0;
        let unit = run.size_mm / EM;
        self.context.set_transform(transform * Affine::scale(unit));
        self.context.set_fill_rule(FillRule::NonZero);
        let glyphs = run.glyphs.iter().map(|glyph| vello_cpu::Glyph {
            id: glyph.id,
            x: glyph.x / unit as f32,
            y: glyph.y / unit as f32,
        });
        let outline = run.outline.map(|(color, width)| (color, Some(width)));
        for (color, stroke_mm) in outline.into_iter().chain([(run.color, None)]).filter(|(color, _)| color.a > 0) {
            self.context.set_paint(solid(color));
            self.context.set_stroke(Stroke::new(stroke_mm.unwrap_or(0.0) / unit).with_join(Join::Round));
            let builder = (self.context.glyph_run(&mut self.resources, &run.font.data))
                .font_size(EM as f32)
                .hint(false)
                .atlas_cache(false)
                .normalized_coords(&run.font.coords)
                .glyph_transform(Affine::skew(-run.slant, 0.0));
            // A glyph that its font has no drawing for is left out, as a PDF viewer leaves it out.
            _ = match stroke_mm {
                Some(_) => builder.stroke_glyphs(glyphs.clone()),
                None => builder.fill_glyphs(glyphs.clone()),
            };
        }
    }

    fn set_paint(&mut self, paint: &Paint) {
        let gradient = match paint {
            Paint::Solid(color) => return self.context.set_paint(solid(*color)),
            Paint::Gradient(gradient) => gradient,
        };
        let stops: Vec<_> = gradient.stops.iter().map(|&(offset, color)| (offset, solid(color))).collect();
        let geometry = match gradient.geometry {
            GradientGeometry::Linear { start, end } => peniko::Gradient::new_linear(start, end),
            GradientGeometry::Radial { focus, center, radius } => {
                peniko::Gradient::new_two_point_radial(focus, 0.0, center, radius as f32)
            }
        };
        let straight = geometry.with_interpolation_alpha_space(InterpolationAlphaSpace::Unpremultiplied);
        self.context.set_paint(straight.with_stops(stops.as_slice()));
        self.context.set_paint_transform(gradient.transform);
    }
}

struct Walk<'a> {
    painter: &'a Painter,
    pass: &'a mut Pass,
    /// From this pass's pixels to the canvas's.
    onto_canvas: Affine,
    canvas: SizePx,
    /// How many are open.
    layers: u32,
}

impl Walk<'_> {
    fn add(&mut self, load: impl FnOnce(Size) -> Load) -> Result<(), Diagnostic> {
        self.painter.monitor.proceed()?;
        let load = load(Size::new(self.canvas.width.into(), self.canvas.height.into()));
        self.painter.take_more(&mut self.pass.outlines, load.bytes)?;
        self.pass.outline_bytes += load.bytes;
        self.pass.work += load.work * f64::from(1 + self.layers);
        Ok(())
    }

    fn node(&mut self, node: &Node, transform: Affine) -> Result<(), Diagnostic> {
        match node {
            Node::Shape(shape) => {
                self.add(|canvas| Load::of_shape(shape, transform, canvas))?;
                self.pass.set_paint(&shape.paint);
                let context = &mut self.pass.context;
                context.set_transform(transform);
                match &shape.style {
                    ShapeStyle::Fill(rule) => {
                        context.set_fill_rule(*rule);
                        context.fill_path(&shape.path);
                    }
                    ShapeStyle::Stroke(stroke) => {
                        context.set_stroke(Stroke::clone(stroke));
                        context.stroke_path(&shape.path);
                    }
                }
            }
            Node::Text(run) => {
                self.add(|canvas| Load::of_text(run, transform, canvas))?;
                self.pass.text(run, transform);
            }
            Node::Image(image) => self.image(image, transform)?,
            Node::Group(group) => self.group(group, transform * group.transform)?,
            Node::Drawing(drawing) => drawing.nodes.iter().try_for_each(|node| self.node(node, transform))?,
        }
        Ok(())
    }

    fn group(&mut self, group: &Group, transform: Affine) -> Result<(), Diagnostic> {
        let layered = group.clip.is_some() || group.is_faded_or_isolated() || group.blend != Mix::Normal;
        if layered {
            let context = &mut self.pass.context;
            context.set_transform(transform);
            context.set_fill_rule(group.clip.as_ref().map_or(FillRule::NonZero, |(_, rule)| *rule));
            let clip = group.clip.as_ref().map(|(path, _)| path);
            context.push_layer(clip, Some(group.blend.into()), Some(group.layer_opacity()), None, None);
            self.layers += 1;
        }
        group.nodes.iter().try_for_each(|node| self.node(node, transform))?;
        if layered {
            self.pass.context.pop_layer();
            self.layers -= 1;
        }
        Ok(())
    }

    fn image(&mut self, image: &Image, transform: Affine) -> Result<(), Diagnostic> {
        let shift = self.onto_canvas;
        let Some(Placed { pixels, at, memory }) = placed(self.painter, image, shift * transform, self.canvas)? else {
            return Ok(());
        };
        self.pass.images.push(memory);
        self.pass.work += Load::image_work(pixels.size.area()) * f64::from(1 + self.layers);
        let pixels = Arc::unwrap_or_clone(pixels);
        let (space, quality) = if is_axis_aligned(transform) {
            (shift.inverse(), ImageQuality::Low)
        } else {
            (transform, ImageQuality::Medium)
        };
        let metadata =
            PixelMetadata { may_have_transparency: !pixels.opaque, alpha_type: ImageAlphaType::AlphaPremultiplied };
        let pixmap = Pixmap::from_parts(pixels.data, pixels.size.width as u16, pixels.size.height as u16, metadata);
        let sampler = ImageSampler { quality, ..ImageSampler::default() };
        let context = &mut self.pass.context;
        context.set_transform(space);
        context.set_paint(vello_cpu::Image { image: ImageSource::Pixmap(Arc::new(pixmap)), sampler });
        context.set_paint_transform(onto_pixels(at, pixels.size).inverse());
        context.fill_rect(&at);
        Ok(())
    }
}

fn solid(color: Color) -> AlphaColor<Srgb> {
    AlphaColor::from_rgba8(color.r, color.g, color.b, color.a)
}
