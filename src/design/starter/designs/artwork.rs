//! What a deck's pictures are like, which decides how they are fitted and what lies behind them.

use std::collections::HashSet;

use kurbo::Rect;

use crate::base::cache::Caches;
use crate::base::content::Content;
use crate::base::diagnostic::Pointer;
use crate::base::limits::Limits;
use crate::base::output::Monitor;
use crate::base::project::Project;
use crate::base::remote::{Offline, is_url};
use crate::base::units::{SIZE_PRESETS, SizeMm, SizePx};
use crate::design::assets::{Assets, is_image};
use crate::design::starter::columns::{Column, Role};
use crate::paint::raster::Painter;
use crate::paint::scene::{Color, Origin};

/// Each has to be decoded, so a large deck is judged by this many, spread over its rows.
const MOST_EXAMINED: usize = 16;
const THUMBNAIL_PX: u32 = 32;
/// Width over height. The range holds tarot to bridge cards, and leaves out photos of 4 to 5.
const CARD_SHAPES: std::ops::Range<f64> = 0.56..0.745;

/// The default is for pictures that are not at hand.
#[derive(Default)]
pub struct Artwork {
    pub(super) pictures: Vec<Picture>,
    /// The cells of the back column that name a file without its extension.
    back_files: HashSet<String>,
}

pub(super) struct Picture {
    pub cell: String,
    pub ground: Ground,
    /// Width over height.
    shape: f64,
}

/// What a picture has round its edge.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ground {
    /// It goes on to the edge, and can be cropped.
    Scene,
    /// Nothing, round a light drawing.
    ClearRoundLight,
    /// Nothing, round a dark or coloured drawing.
    ClearRoundDark,
    Plain(Color),
}

impl Artwork {
    /// `find` gives the path and content of the picture that a cell names.
    pub fn examine(
        columns: &[Column],
        find: &dyn Fn(&str) -> Option<(String, Content)>,
        limits: &Limits,
        caches: &Caches,
    ) -> Self {
        let with_role = |role| columns.iter().find(|column| column.role == Some(role));
        let cells = with_role(Role::Art).map(Column::values).unwrap_or_default();

        let painter = Painter::new(limits, caches, &Monitor::default());
        let examined = cells.iter().step_by(cells.len().div_ceil(MOST_EXAMINED).max(1));
        let pictures = examined.filter_map(|cell| Picture::examine(cell, find(cell)?, limits, &painter));
        let backs = with_role(Role::Back).map(Column::values).unwrap_or_default();
        Self {
            pictures: pictures.collect(),
            back_files: backs.into_iter().filter(|cell| find(cell).is_some()).map(str::to_owned).collect(),
        }
    }

    /// Whether a cell of the back column is a picture rather than a word.
    pub(super) fn is_back_picture(&self, cell: &str) -> bool {
        is_image(cell) || is_url(cell) || self.back_files.contains(cell)
    }

    /// The pictures that a crop would spoil.
    pub(super) fn symbols(&self) -> impl Iterator<Item = &Picture> {
        self.pictures.iter().filter(|picture| picture.ground != Ground::Scene)
    }

    pub(super) fn is_mostly_symbols(&self) -> bool {
        self.symbols().count() * 2 > self.pictures.len()
    }

    /// The shape that most pictures have.
    fn usual_shape(&self) -> Option<f64> {
        let mut shapes: Vec<f64> = self.pictures.iter().map(|picture| picture.shape).collect();
        shapes.sort_by(f64::total_cmp);
        shapes.get(shapes.len() / 2).copied()
    }

    pub(super) fn is_upright_card(&self) -> bool {
        self.usual_shape().is_some_and(|shape| CARD_SHAPES.contains(&shape))
    }

    /// The first named size of the pictures' shape, or else that shape as long as a poker card.
    pub(super) fn card_size(&self) -> Option<SizeMm> {
        let shape = self.usual_shape()?;
        let upright = shape.min(1.0 / shape);
        let mut named = SIZE_PRESETS.iter().map(|(_, size)| *size);
        let named = named.find(|size| (size.width / size.height / upright - 1.0).abs() < 0.005);
        let size = named.unwrap_or(SizeMm::new((880.0 * upright).round().max(100.0) / 10.0, 88.0));
        Some(if shape > 1.0 { SizeMm::new(size.height, size.width) } else { size })
    }
}

impl Picture {
    /// A picture that cannot be read says nothing here. The render reports it.
    fn examine(cell: &str, file: (String, Content), limits: &Limits, painter: &Painter) -> Option<Self> {
        let path = file.0.clone();
        let project = Project::from_iter([file]);
        let assets = Assets::new(&project, &[], &Offline, limits, painter.clone()).ok()?;
        let art = assets.art(&path, &Origin { pointer: Pointer::default(), cell: None }, &[]).ok()?;
        let area = Rect::new(0.0, 0.0, 10.0, 10.0);
        let size = SizePx { width: THUMBNAIL_PX, height: THUMBNAIL_PX };
        let thumbnail = painter.nodes(&[art.placed(area, area)], area, size, Color::TRANSPARENT).ok()?.rgba();
        let pixels: Vec<Color> =
            thumbnail.as_chunks().0.iter().map(|&[r, g, b, a]: &[u8; 4]| Color { r, g, b, a }).collect();
        Some(Self { cell: cell.to_owned(), ground: ground(&pixels), shape: art.frame.width() / art.frame.height() })
    }
}

fn ground(pixels: &[Color]) -> Ground {
    let side = THUMBNAIL_PX as usize;
    let is_edge = |at: usize| [at % side, at / side].iter().any(|&step| step == 0 || step == side - 1);
    let edge: Vec<Color> = pixels.iter().enumerate().filter(|(at, _)| is_edge(*at)).map(|(_, pixel)| *pixel).collect();

    // A scene may have round corners, and a symbol may touch its edges.
    if edge.iter().filter(|pixel| pixel.a < 128).count() * 4 > edge.len() {
        let cover: f64 = pixels.iter().map(|pixel| f64::from(pixel.a)).sum();
        let light: f64 = pixels.iter().map(|pixel| f64::from(pixel.a) * lightness(*pixel)).sum();
        return if light > cover * 0.8 { Ground::ClearRoundLight } else { Ground::ClearRoundDark };
    }
    let corner = edge[0];
    let is_like_corner = |pixel: &&Color| {
        [(pixel.r, corner.r), (pixel.g, corner.g), (pixel.b, corner.b)].iter().all(|(a, b)| a.abs_diff(*b) < 6)
    };
    let is_plain = edge.iter().filter(is_like_corner).count() * 10 > edge.len() * 9;
    let has_drawing = !pixels.iter().all(|pixel| is_like_corner(&pixel));
    if is_plain && has_drawing { Ground::Plain(corner) } else { Ground::Scene }
}

/// From 0 to 1, as the eye has it.
pub(super) fn lightness(colour: Color) -> f64 {
    csscolorparser::Color::from_rgba8(colour.r, colour.g, colour.b, 255).to_oklaba()[0].into()
}
