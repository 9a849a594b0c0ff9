//! The time and memory that resvg would need for a drawing, counted by walking it as resvg does.
//!
//! Only sizes are followed, not places, so what lies beside the canvas counts as if it lay on it. Work is in
//! nanoseconds of a plain core, roughly. It is counted and never measured, so every machine refuses the same drawings.

use kurbo::{Affine, Size};
use resvg::usvg::filtra_types::{Input, Primitive};
use resvg::usvg::{self, ImageKind};

use super::{affine, svg_edges};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::units::SizePx;
use crate::paint::scene;

/// For one call of resvg. A large picture gets more, as its plainest filter takes longer.
const MOST_WORK: f64 = 4e9;
const MORE_WORK_PER_PX: f64 = 300.0;
/// A whole drawing is tried at this small size when it is read, so that many heavy parts add up to a refusal too.
const TRIAL_PX: f64 = 500.0;
const MOST_TRIAL_WORK: f64 = 15e9;

/// Of any node, however small.
const NODE_WORK: f64 = 1000.0;
// For each pixel.
const SOLID_WORK: f64 = 0.5;
const GRADIENT_WORK: f64 = 4.0;
const STOP_WORK: f64 = 0.25;
const LAYER_WORK: f64 = 12.0;
const MASK_WORK: f64 = 4.0;
const DECODING_WORK: f64 = 8.0;
const RESAMPLING_WORK: f64 = 35.0;

/// resvg cuts a filter's region to this many canvases across.
const FILTER_REACH: f64 = 5.0;
/// Past this many, resvg gives a dashed line up.
const MOST_DASH_ENDS: f64 = 2e6;

/// The most memory that painting `node` holds at once, or a refusal if it would take too long.
pub fn peak_bytes(file: &str, node: &usvg::Node, transform: Affine, size: SizePx) -> Result<u64, Diagnostic> {
    let canvas = Size::new(size.width.into(), size.height.into());
    let mut count = Count {
        work_left: MOST_WORK + MORE_WORK_PER_PX * canvas.area(),
        peak_bytes: 0.0,
        most_dash_ends: MOST_DASH_ENDS,
    };
    let counted = count.node(node, Target::new(transform, canvas, 4.0 * canvas.area()));
    counted.map_err(|TooMuch| too_much(file, &format!("at {} x {} px", size.width, size.height)))?;
    Ok(count.peak_bytes as u64)
}

/// Refuses a drawing that would take too long even if it were shown small.
pub fn allow_drawing(file: &str, tree: &usvg::Tree) -> Result<(), Diagnostic> {
    let page = Size::new(tree.size().width().into(), tree.size().height().into());
    let scale = TRIAL_PX / page.max_side();
    let mut count = Count { work_left: MOST_TRIAL_WORK, peak_bytes: 0.0, most_dash_ends: scene::MOST_DASHES };
    let counted = count.children(tree.root(), Target::new(Affine::scale(scale), page * scale, 0.0));
    counted.map_err(|TooMuch| too_much(file, "even at a small size"))
}

fn too_much(file: &str, size: &str) -> Diagnostic {
    Diagnostic::new(Code::LimitExceeded, format!("The drawing {file} is too much work to paint {size}."))
        .hint("Use fewer or smaller patterns, filters, masks and dashes in it, or export it as a PNG.")
        .in_file(file)
}

struct TooMuch;

type Counted = Result<(), TooMuch>;

struct Count {
    work_left: f64,
    peak_bytes: f64,
    most_dash_ends: f64,
}

/// What is being painted on.
#[derive(Clone, Copy)]
struct Target {
    transform: Affine,
    size: Size,
    largest_filter: Size,
    /// Of this layer and all beneath it.
    bytes: f64,
}

impl Target {
    fn new(transform: Affine, size: Size, bytes: f64) -> Self {
        Self { transform, size, largest_filter: size * FILTER_REACH, bytes }
    }

    fn inside(self, transform: usvg::Transform) -> Self {
        Self { transform: self.transform * affine(transform), ..self }
    }

    fn holding(self, bytes_per_px: f64) -> Self {
        Self { bytes: self.bytes + bytes_per_px * self.size.area(), ..self }
    }

    /// As much of a box of this size as can show.
    fn shown(self, width: f32, height: f32) -> Size {
        spanned(self.transform, Size::new(width.into(), height.into())).min(self.size)
    }
}

fn spanned(transform: Affine, size: Size) -> Size {
    transform.transform_rect_bbox(size.to_rect()).size().ceil()
}

impl Count {
    fn spend(&mut self, work: f64, bytes: f64) -> Counted {
        self.work_left -= work;
        self.peak_bytes = self.peak_bytes.max(bytes);
        if self.work_left >= 0.0 { Ok(()) } else { Err(TooMuch) }
    }

    fn children(&mut self, group: &usvg::Group, target: Target) -> Counted {
        group.children().iter().try_for_each(|child| self.node(child, target))
    }

    fn node(&mut self, node: &usvg::Node, target: Target) -> Counted {
        self.spend(NODE_WORK, target.bytes)?;
        match node {
            usvg::Node::Group(group) => self.group(group, target),
            usvg::Node::Text(text) => self.group(text.flattened(), target),
            usvg::Node::Path(path) if path.is_visible() => self.path(path, target),
            usvg::Node::Image(image) if image.is_visible() => self.image(image, target),
            usvg::Node::Path(_) | usvg::Node::Image(_) => Ok(()),
        }
    }

    fn group(&mut self, group: &usvg::Group, target: Target) -> Counted {
        let target = target.inside(group.transform());
        if !group.should_isolate() {
            return self.children(group, target);
        }
        let Some(layer) = layer_of(group, target) else { return Ok(()) };
        let laid_px = layer.size.min(target.size).area();
        self.spend(LAYER_WORK * laid_px + SOLID_WORK * layer.size.area(), layer.bytes)?;
        self.children(group, layer)?;
        group.filters().iter().try_for_each(|filter| self.filter(filter, layer))?;
        group.clip_path().map_or(Ok(()), |clip| self.clip(clip, layer))?;
        group.mask().map_or(Ok(()), |mask| self.mask(mask, layer))
    }

    fn clip(&mut self, clip: &usvg::ClipPath, layer: Target) -> Counted {
        let layer = layer.holding(5.0);
        self.spend(NODE_WORK + MASK_WORK * layer.size.area(), layer.bytes)?;
        self.clip_parts(clip.root(), layer.inside(clip.transform()))?;
        clip.clip_path().map_or(Ok(()), |next| self.clip(next, layer))
    }

    /// A part with a clip of its own gets a layer as large as the whole.
    fn clip_parts(&mut self, parts: &usvg::Group, layer: Target) -> Counted {
        parts.children().iter().try_for_each(|part| {
            let usvg::Node::Group(group) = part else { return self.node(part, layer) };
            let mut layer = layer.inside(group.transform());
            if let Some(clip) = group.clip_path() {
                layer = layer.holding(4.0);
                self.spend(LAYER_WORK * layer.size.area(), layer.bytes)?;
                self.clip(clip, layer)?;
            }
            self.clip_parts(group, layer)
        })
    }

    fn mask(&mut self, mask: &usvg::Mask, layer: Target) -> Counted {
        let layer = layer.holding(5.0);
        self.spend(NODE_WORK + 2.0 * MASK_WORK * layer.size.area(), layer.bytes)?;
        self.children(mask.root(), layer)?;
        mask.mask().map_or(Ok(()), |next| self.mask(next, layer))
    }

    fn filter(&mut self, filter: &usvg::filter::Filter, layer: Target) -> Counted {
        let layer = layer.holding(4.0 * images_at_once(filter));
        for step in filter.nodes() {
            let work = filter_work(&step.primitive) + 2.0 * step.inputs.len() as f64;
            self.spend(NODE_WORK + work * layer.size.area(), layer.bytes)?;
            if let Primitive::Image(root) = &step.primitive {
                self.children(root, Target { largest_filter: layer.size, ..layer })?;
            }
        }
        Ok(())
    }

    fn path(&mut self, path: &usvg::Path, target: Target) -> Counted {
        let bounds = path.data().bounds();
        let edges = svg_edges::Edges::of(path.data(), target.transform, target.size);
        if let Some(fill) = path.fill() {
            self.spend(edges.work(), target.bytes + edges.bytes())?;
            self.paint(fill.paint(), target.shown(bounds.width(), bounds.height()).area(), target)?;
        }
        if let Some(stroke) = path.stroke() {
            let outline = edges.stroked(stroke, self.most_dash_ends);
            self.spend(outline.work(), target.bytes + outline.bytes())?;
            let width = stroke.width().get();
            let around = target.shown(bounds.width() + width, bounds.height() + width);
            self.paint(stroke.paint(), around.area().min(edges.ink_px(stroke)), target)?;
        }
        Ok(())
    }

    fn paint(&mut self, paint: &usvg::Paint, px: f64, target: Target) -> Counted {
        let stops = match paint {
            usvg::Paint::Color(_) => return self.spend(SOLID_WORK * px, 0.0),
            usvg::Paint::Pattern(pattern) => return self.pattern(pattern, px, target),
            usvg::Paint::LinearGradient(gradient) => gradient.stops(),
            usvg::Paint::RadialGradient(gradient) => gradient.stops(),
        };
        self.spend((GRADIENT_WORK + STOP_WORK * stops.len() as f64) * px, 0.0)
    }

    /// The whole tile is painted anew for each shape, however little of it shows.
    fn pattern(&mut self, pattern: &usvg::Pattern, px: f64, target: Target) -> Counted {
        // By rows, as tiny-skia has it.
        let [a, b, c, d, ..] = target.inside(pattern.transform()).transform.as_coeffs();
        let transform = Affine::scale_non_uniform(a.hypot(c), b.hypot(d));
        let size = spanned(transform, Size::new(pattern.rect().width().into(), pattern.rect().height().into()));
        let tile = Target { transform, size, ..target }.holding(4.0);
        self.spend(RESAMPLING_WORK * px + SOLID_WORK * size.area(), tile.bytes)?;
        self.children(pattern.root(), tile)
    }

    fn image(&mut self, image: &usvg::Image, target: Target) -> Counted {
        if let ImageKind::SVG(tree) = image.kind() {
            let layer = Target::new(target.transform, target.size, target.bytes).holding(4.0);
            self.spend(MASK_WORK * layer.size.area(), layer.bytes)?;
            return self.children(tree.root(), layer);
        }
        // It is decoded each time that it is shown, and a decoder may hold it three times over.
        let stored_px = f64::from(image.size().width()) * f64::from(image.size().height());
        let shown_px = target.shown(image.size().width(), image.size().height()).area();
        self.spend(DECODING_WORK * stored_px + RESAMPLING_WORK * shown_px, target.bytes + 12.0 * stored_px)
    }
}

/// The layer on which a group is painted. That of a filter is upright, and is turned only as it is laid down.
fn layer_of(group: &usvg::Group, target: Target) -> Option<Target> {
    let bounds = group.layer_bounding_box()?;
    if group.filters().is_empty() {
        return Some(Target { size: target.shown(bounds.width(), bounds.height()), ..target }.holding(4.0));
    }
    let [a, b, c, d, ..] = target.transform.as_coeffs();
    let transform = Affine::scale_non_uniform(a.hypot(b), c.hypot(d));
    let largest_filter = spanned(transform * target.transform.inverse(), target.largest_filter);
    let upright = Target { transform, size: largest_filter, largest_filter, ..target };
    Some(Target { size: upright.shown(bounds.width(), bounds.height()), ..upright }.holding(4.0))
}

/// For each pixel. Blurs and morphology cost the same at any radius.
fn filter_work(primitive: &Primitive<usvg::Group>) -> f64 {
    /// Later ones are left out by the painter.
    const MOST_OCTAVES: i32 = 24;
    match primitive {
        Primitive::ConvolveMatrix(matrix) => 4.0 + f64::from(matrix.order_x) * f64::from(matrix.order_y),
        Primitive::Turbulence(noise) => 12.0 * f64::from(noise.num_octaves.clamp(1, MOST_OCTAVES)),
        Primitive::DiffuseLighting(_) | Primitive::SpecularLighting(_) => 20.0,
        Primitive::GaussianBlur(_) | Primitive::DropShadow(_) | Primitive::Morphology(_) => 8.0,
        _ => 3.0,
    }
}

/// A step's result is kept until the last step that reads it.
fn images_at_once(filter: &usvg::filter::Filter) -> f64 {
    /// The result in the making, and a copy in the other colour space.
    const WORKING_IMAGES: usize = 2;
    let mut awaited = std::collections::HashSet::new();
    let mut most = 0;
    for (position, step) in filter.nodes().iter().enumerate().rev() {
        awaited.remove(&position);
        for input in &step.inputs {
            if let Input::Result(earlier) = input {
                awaited.insert(*earlier);
            }
        }
        most = most.max(awaited.len());
    }
    (most + WORKING_IMAGES) as f64
}
