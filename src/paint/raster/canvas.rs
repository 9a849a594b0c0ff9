//! Walks a scene's nodes, and gives each to the quickest painter that can draw it.

use std::sync::Arc;

use kurbo::{Affine, Rect};

use super::budget::Permit;
use super::load::px_per_unit;
use super::{Painter, Pixels, glyphs, vector};
use crate::base::axes::Axis;
use crate::base::diagnostic::Diagnostic;
use crate::base::units::SizePx;
use crate::paint::scene::{Color, Group, Image, Mix, Node};

pub struct Canvas<'a> {
    painter: &'a Painter,
    size: SizePx,
    background: Color,
    /// Nothing until something is drawn, as a picture that covers the canvas can become it.
    pixels: Option<(Pixels, Permit)>,
    /// Nodes that wait to be drawn together by vello_cpu, each with its transform to pixels.
    waiting: Vec<(&'a Node, Affine)>,
}

impl<'a> Canvas<'a> {
    pub fn paint(
        painter: &'a Painter,
        nodes: &'a [Node],
        transform: Affine,
        size: SizePx,
        background: Color,
    ) -> Result<Pixels, Diagnostic> {
        let mut canvas = Self { painter, size, background, pixels: None, waiting: Vec::new() };
        canvas.nodes(nodes, transform)?;
        canvas.flush()?;
        let mut pixels = canvas.pixels.take().map_or_else(|| canvas.blank(), Ok)?.0;
        pixels.opaque = pixels.opaque || pixels.shows_nothing_through();
        Ok(pixels)
    }

    fn blank(&self) -> Result<(Pixels, Permit), Diagnostic> {
        let memory = self.painter.take(4 * self.size.area())?;
        Ok((Pixels::filled(self.size, self.background), memory))
    }

    fn pixels(&mut self) -> Result<&mut Pixels, Diagnostic> {
        let pixels = self.pixels.take().map_or_else(|| self.blank(), Ok)?;
        Ok(&mut self.pixels.insert(pixels).0)
    }

    fn nodes(&mut self, nodes: &'a [Node], transform: Affine) -> Result<(), Diagnostic> {
        for node in nodes {
            match node {
                Node::Group(group) if group.blend != Mix::Normal => self.blend(group, transform)?,
                Node::Group(group) if group.clip.is_none() && !group.is_faded_or_isolated() => {
                    self.nodes(&group.nodes, transform * group.transform)?;
                }
                Node::Drawing(drawing) => self.nodes(&drawing.nodes, transform)?,
                Node::Image(image) if is_axis_aligned(transform) => {
                    self.flush()?;
                    match placed(self.painter, image, transform, self.size)? {
                        Some(Placed { pixels, memory, .. }) if pixels.opaque && pixels.size == self.size => {
                            self.pixels = Some((Arc::unwrap_or_clone(pixels), memory));
                        }
                        Some(image) => self.pixels()?.draw(&image.pixels, (image.at.x0 as i64, image.at.y0 as i64)),
                        None => {}
                    }
                }
                Node::Text(run) if glyphs::can_stamp(run, transform) => {
                    self.flush()?;
                    self.painter.monitor.proceed()?;
                    glyphs::stamp(run, transform, self.pixels()?);
                }
                _ => self.waiting.push((node, transform)),
            }
        }
        Ok(())
    }

    /// A group is painted by itself, no larger than it is, and then mixed with what is there.
    fn blend(&mut self, group: &Group, outer: Affine) -> Result<(), Diagnostic> {
        self.flush()?;
        let transform = outer * group.transform;
        let layer = match &group.nodes[..] {
            [Node::Image(image)] if group.clip.is_none() && is_axis_aligned(transform) => {
                placed(self.painter, image, transform, self.size)?
            }
            _ => self.layer(group, transform)?,
        };
        if let Some(Placed { pixels, at, memory: _memory }) = layer {
            self.pixels()?.blend(&pixels, (at.x0 as i64, at.y0 as i64), group.blend, group.opacity);
        }
        Ok(())
    }

    /// A group's nodes within its clip, on nothing.
    fn layer(&self, group: &Group, transform: Affine) -> Result<Option<Placed>, Diagnostic> {
        let alone = [Node::Group(Group { clip: group.clip.clone(), ..Group::of(group.nodes.clone()) })];
        let whole = Rect::new(0.0, 0.0, self.size.width.into(), self.size.height.into());
        let at =
            alone[0].bounds().map(|own| transform.transform_rect_bbox(own).inflate(1.0, 1.0).expand().intersect(whole));
        let Some(at) = at.filter(|at| at.area() > 0.0) else { return Ok(None) };
        let size = SizePx { width: at.width() as u32, height: at.height() as u32 };
        let shifted = transform.then_translate(-at.origin().to_vec2());
        let pixels = Canvas::paint(self.painter, &alone, shifted, size, Color::TRANSPARENT)?.into();
        Ok(Some(Placed { pixels, at, memory: self.painter.take(4 * size.area())? }))
    }

    fn flush(&mut self) -> Result<(), Diagnostic> {
        let waiting = std::mem::take(&mut self.waiting);
        if waiting.is_empty() { Ok(()) } else { vector::draw(self.painter, &waiting, self.pixels()?) }
    }
}

/// Neither turned, slanted nor mirrored.
pub fn is_upright(transform: Affine) -> bool {
    let [a, _, _, d, ..] = transform.as_coeffs();
    a > 0.0 && d > 0.0 && is_axis_aligned(transform)
}

/// Rows stay rows and columns stay columns, though they may be mirrored.
pub fn is_axis_aligned(transform: Affine) -> bool {
    let [a, b, c, d, ..] = transform.as_coeffs();
    a * d != 0.0 && b.abs() < 1e-9 && c.abs() < 1e-9
}

/// What shows of an image on a canvas.
pub struct Placed {
    pub pixels: Arc<Pixels>,
    /// In whole canvas pixels under an axis-aligned transform, else in the image's own space.
    pub at: Rect,
    pub memory: Permit,
}

pub fn placed(
    painter: &Painter,
    image: &Image,
    transform: Affine,
    canvas: SizePx,
) -> Result<Option<Placed>, Diagnostic> {
    let whole_canvas = Rect::new(0.0, 0.0, canvas.width.into(), canvas.height.into());
    let shown = image.visible.intersect(transform.inverse().transform_rect_bbox(whole_canvas));
    if !(shown.is_finite() && shown.area() > 0.0) {
        return Ok(None);
    }
    painter.monitor.proceed()?;
    let shadow = painter.deep_shadow(&image.picture, px_per_unit(transform))?;
    let shown = shadow.as_ref().map_or(shown, |shadow| shown.intersect(shadow.area));
    let [a, b, c, d, ..] = transform.as_coeffs();
    let (at, sides) = if is_axis_aligned(transform) {
        let at = transform.transform_rect_bbox(shown).round();
        (at, at.size())
    } else {
        (shown, kurbo::Size::new(shown.width() * a.hypot(b), shown.height() * c.hypot(d)).round())
    };
    if sides.min_side() < 1.0 {
        return Ok(None);
    }
    let part = super::onto_pixels(image.rect, SizePx { width: 1, height: 1 }).transform_rect_bbox(shown);
    let size = SizePx { width: sides.width as u32, height: sides.height as u32 };
    let _room = painter.reserve(size, 4)?;
    let mut pixels = match shadow {
        Some(shadow) if is_axis_aligned(transform) => {
            shadow.pixels(transform.inverse().transform_rect_bbox(at), size).into()
        }
        Some(shadow) => shadow.pixels(at, size).into(),
        None => painter.picture(&image.picture, part, size)?,
    };
    for (axis, _) in
        [(Axis::X, a), (Axis::Y, d)].into_iter().filter(|&(_, scale)| scale < 0.0 && is_axis_aligned(transform))
    {
        Arc::make_mut(&mut pixels).mirror(axis);
    }
    Ok(Some(Placed { pixels, at, memory: painter.take(4 * size.area())? }))
}
