//! Letters and inline icons that something is painted over.
//!
//! The nodes are walked in the order of painting. Each text is remembered, and a later node whose box reaches its
//! letters is asked how much light it lets through at a few points of each. On most cards no box does, and so nothing
//! is painted here.

mod camouflage;
mod clipped;
mod runs;

use std::sync::Arc;

use kurbo::{Affine, Point, Rect};

use self::camouflage::camouflaged;
pub use self::clipped::clipped_texts;
use self::runs::Runs;
use super::collisions::TextLines;
use super::cover::{self, Cover};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::base::units::{MM_PER_PT, SizePx};
use crate::paint::raster::Painter;
use crate::paint::scene::{Color, Effect, GlyphRun, Group, Mix, Node, PictureSource, Scene};

/// How many boxes, letters and pixels are looked at for one face, which keeps a face with very many elements linear.
const MOST_STEPS: usize = 4_000_000;
/// Painting this many pixels takes about as long as one step.
const PIXELS_PER_STEP: usize = 32;

/// A point that shows with no more than this share of its strength is lost.
const LOST: f32 = 0.15;
/// A letter is looked at in three rows of three points, and is hidden once two thirds of them are lost.
const POINTS: usize = 9;
const POINTS_TO_HIDE: usize = 6;

/// Colours that differ by less than this in every channel are shades of one.
const SHADE: u8 = 64;
/// From this size up, a text is an ornament if it is hard to tell from its ground, whatever its colour.
const ORNAMENT_MM: f64 = 24.0 * MM_PER_PT;

/// A warning for each run of text that has a letter beneath later nodes. `solid` are the texts that are meant to be read.
pub fn hidden_texts(scene: &Scene, solid: &[TextLines], painter: &Painter) -> Vec<Diagnostic> {
    let mut walk = Walk { painter, solid, face: scene.size.rect(), steps: 0 };
    let mut warnings = Vec::new();
    let mut unseen = camouflaged(scene, painter);
    for text in walk.texts(&scene.nodes, Affine::IDENTITY, 1.0) {
        let Some(letter) = text.hidden_letter() else { continue };
        let (what, origin) = match text.mark {
            Mark::Letters(run) => {
                unseen.retain(|other| !std::ptr::eq(*other, run));
                let Some(origin) = &run.origin else { continue };
                if walk.is_watermark(run, letter, scene) {
                    continue;
                }
                (format!("Letters of {}", quoted(&run.text)), origin)
            }
            Mark::Icon(_) => {
                let Some(owner) = walk.text_with_icon(letter) else { continue };
                (format!("Icons of {}", quoted(&owner.source)), &owner.origin)
            }
        };
        let message = format!("{what} are hidden beneath a later element.");
        let hint = "Put the text after that element, or keep their boxes apart.";
        warnings.push(origin.locate(Diagnostic::new(Code::TextHidden, message).hint(hint)));
    }
    warnings.extend(unseen.into_iter().filter_map(|run| camouflage_warning(run, solid)));
    warnings
}

/// Takes the texts among `nodes` out of this check, as they are meant to be covered.
pub fn exempt(nodes: &mut [Node]) {
    for node in nodes {
        match node {
            Node::Text(run) => run.origin = None,
            Node::Group(group) => exempt(&mut group.nodes),
            _ => {}
        }
    }
}

/// Nothing for a text that is faint, or that is there twice, as a shadow is.
fn camouflage_warning(run: &GlyphRun, solid: &[TextLines]) -> Option<Diagnostic> {
    let origin = run.origin.as_ref()?;
    let own = solid.iter().find(|text| Arc::ptr_eq(&text.origin, origin))?;
    let place = |text: &TextLines| Some(text.transform.transform_rect_bbox(*text.lines.first()?));
    let is_twin = |other: &TextLines| {
        let overlaps = place(own).zip(place(other)).is_some_and(|(own, other)| own.overlaps(other));
        !std::ptr::eq(own, other) && other.source == own.source && overlaps
    };
    if solid.iter().any(is_twin) {
        return None;
    }
    let message = format!("Letters of {} have the colour of what they lie on, and cannot be seen.", quoted(&run.text));
    let hint = "Give the text another Color, or \"transparent\" if it is not meant to show.";
    Some(origin.locate(Diagnostic::new(Code::TextHidden, message).hint(hint)))
}

#[derive(Clone, Copy)]
enum Mark<'a> {
    Letters(&'a GlyphRun),
    /// With the box around it.
    Icon(Rect),
}

/// What a node can hide. Icons over icons, like words over words, are a matter for `collisions`.
#[derive(Clone, Copy, PartialEq)]
enum Hides {
    All,
    Letters,
}

/// A run of text or an inline icon on the face.
struct Text<'a> {
    mark: Mark<'a>,
    to_face: Affine,
    /// The box around it.
    bounds: Rect,
    /// How much still shows at each of its points. Empty until something lies over one.
    showing: Vec<f32>,
}

/// The texts so far, in the order of painting.
#[derive(Default)]
struct Texts<'a> {
    all: Vec<Text<'a>>,
    bounds: Runs,
}

impl<'a> Texts<'a> {
    fn extend(&mut self, texts: impl IntoIterator<Item = Text<'a>>) {
        for text in texts {
            self.bounds.push(text.bounds);
            self.all.push(text);
        }
    }
}

struct Walk<'a> {
    painter: &'a Painter,
    solid: &'a [TextLines],
    face: Rect,
    steps: usize,
}

impl<'a> Walk<'a> {
    /// The texts among `nodes`, each dimmed by those of the nodes that come after it.
    fn texts<'n>(&mut self, nodes: &'n [Node], to_face: Affine, opacity: f32) -> Vec<Text<'n>> {
        let mut texts = Texts::default();
        for node in nodes {
            if !texts.all.is_empty() {
                self.lay_over(&mut texts, node, nodes, to_face, Hides::All);
            }
            match node {
                Node::Text(run) if self.is_to_be_read(run, opacity) => texts.extend(Text::of(run, to_face)),
                Node::Group(group) => {
                    if group.is_icon {
                        texts.extend(node.bounds().map(|area| Text::new(Mark::Icon(area), area, to_face)));
                    }
                    texts.extend(self.texts(&group.nodes, to_face * group.transform, opacity * group.opacity));
                }
                Node::Image(image) => {
                    if let PictureSource::Effect { nodes, effect: Effect::Svg { .. }, .. } = &image.picture.source {
                        texts.extend(self.texts(nodes, to_face, opacity));
                    }
                }
                _ => {}
            }
        }
        texts.all
    }

    /// The solid text that has an icon at a point of the face.
    fn text_with_icon(&mut self, point: Point) -> Option<&'a TextLines> {
        if self.steps >= MOST_STEPS {
            return None;
        }
        self.solid.iter().find(|text| {
            self.steps += 1 + text.icons.len();
            text.icons.iter().any(|icon| icon.contains(text.transform.inverse() * point))
        })
    }

    /// A faint text is meant to lie beneath others. A clear run may stand for letters that are drawn another way.
    fn is_to_be_read(&mut self, run: &GlyphRun, opacity: f32) -> bool {
        let Some(origin) = &run.origin else { return false };
        if run.color.a > 0 || self.steps >= MOST_STEPS {
            return f32::from(run.color.a) * opacity >= 127.0;
        }
        self.steps += self.solid.len();
        opacity >= 0.5 && self.solid.iter().any(|text| Arc::ptr_eq(&text.origin, origin))
    }

    fn lay_over(&mut self, texts: &mut Texts<'_>, node: &Node, siblings: &[Node], to_face: Affine, hides: Hides) {
        if self.steps >= MOST_STEPS {
            return;
        }
        // The parts of a plain group are tried one by one, as the group's box says little about them.
        if let Node::Group(group) = node
            && is_plain(group)
        {
            let hides = if group.is_icon { Hides::Letters } else { hides };
            for inner in &group.nodes {
                self.lay_over(texts, inner, &group.nodes, to_face * group.transform, hides);
            }
            return;
        }
        let Some(reach) = cover::reach(node).map(|reach| to_face.transform_rect_bbox(reach)) else { return };
        let mut reached = Vec::new();
        self.steps += texts.bounds.overlapping(reach, &mut |index| reached.push(index));
        reached.retain(|&index| {
            let text = &texts.all[index];
            match text.mark {
                Mark::Letters(run) => self.steps += run.glyphs.len(),
                Mark::Icon(_) if hides == Hides::Letters => return false,
                Mark::Icon(_) => {}
            }
            text.points().any(|point| reach.contains(point))
        });
        if reached.is_empty() {
            return;
        }
        self.steps += siblings.len();
        let Some(cover) = Cover::of(node, siblings, to_face, self.face, self.painter) else { return };
        self.steps += cover.pixels() / PIXELS_PER_STEP;
        for index in reached {
            texts.all[index].dim(&cover);
        }
    }

    /// A text in a shade of what it lies on is meant to lie beneath others. Black and white are inks, whatever the ground.
    fn is_watermark(&mut self, run: &GlyphRun, letter: Point, scene: &Scene) -> bool {
        let color = run.color;
        let is_ink = [Color::BLACK, Color::WHITE].contains(&color) && run.size_mm < ORNAMENT_MM;
        if is_ink || color.a == 0 || self.steps >= MOST_STEPS {
            return false;
        }
        let Some(ground) = beneath(&scene.nodes, run) else { return false };
        self.steps += 1000 + ground.len();
        let area = Rect::from_center_size(letter, (0.5, 0.5));
        let Ok(pixel) = self.painter.nodes(&ground, area, SizePx { width: 1, height: 1 }, scene.background) else {
            return false;
        };
        let differences = pixel.data.iter().zip([color.r, color.g, color.b]).map(|(under, own)| under.abs_diff(own));
        differences.max().is_some_and(|contrast| (1..SHADE).contains(&contrast))
    }
}

impl<'a> Text<'a> {
    fn of(run: &'a GlyphRun, to_face: Affine) -> Option<Self> {
        let [first, last] = [run.glyphs.first()?, run.glyphs.last()?].map(|at| Point::new(at.x.into(), at.y.into()));
        let around = Rect::from_points(first, last + (0.4 * run.size_mm, -0.6 * run.size_mm));
        Some(Self::new(Mark::Letters(run), around, to_face))
    }

    fn new(mark: Mark<'a>, around: Rect, to_face: Affine) -> Self {
        Self { mark, to_face, bounds: to_face.transform_rect_bbox(around), showing: Vec::new() }
    }

    /// On the face, [`POINTS`] for each letter, digit, symbol and icon.
    fn points(&self) -> impl Iterator<Item = Point> + use<'a> {
        let to_face = self.to_face;
        let (run, icon) = match self.mark {
            Mark::Letters(run) => (Some(run), None),
            Mark::Icon(area) => (None, Some(area.inset((0.0, -0.2 * area.height(), 0.0, -0.2 * area.height())))),
        };
        run.into_iter().flat_map(letter_bodies).chain(icon).flat_map(move |body| {
            let row = move |y: f64| [0.2, 0.5, 0.8].map(|x| to_face * Point::new(body.x0 + x * body.width(), y));
            [body.y1, body.center().y, body.y0].into_iter().flat_map(row)
        })
    }

    fn dim(&mut self, cover: &Cover) {
        if self.showing.is_empty() {
            self.showing = vec![1.0; self.points().count()];
        }
        for (point, showing) in self.points().zip(&mut self.showing) {
            *showing *= cover.lets_through(point);
        }
    }

    /// The middle of the first letter that cannot be read.
    fn hidden_letter(&self) -> Option<Point> {
        let is_hidden = |letter: &[f32]| letter.iter().filter(|&&showing| showing <= LOST).count() >= POINTS_TO_HIDE;
        let letter = self.showing.chunks(POINTS).position(is_hidden)?;
        self.points().nth(letter * POINTS + POINTS / 2)
    }
}

/// For each letter that carries meaning, the box of a small letter's body.
fn letter_bodies(run: &GlyphRun) -> impl Iterator<Item = Rect> {
    let em = run.size_mm;
    let letters = run.glyphs.iter().enumerate().filter(|(_, glyph)| {
        let text = run.text.get(glyph.text.start as usize..glyph.text.end as usize);
        text.is_some_and(|text| text.starts_with(carries_meaning))
    });
    letters.map(move |(index, glyph)| {
        // A run does not say where its last letter ends, so that is taken to be a narrow one.
        let advance = run.glyphs.get(index + 1).map_or(0.4 * em, |next| f64::from(next.x - glyph.x));
        let start = Point::new(glyph.x.into(), glyph.y.into());
        Rect::from_points(start + (0.0, -0.52 * em), start + (advance.clamp(0.2 * em, em), -0.08 * em))
    })
}

/// Letters, digits, the signs of arithmetic, and arrows, suits and dice.
fn carries_meaning(sign: char) -> bool {
    sign.is_alphanumeric() || matches!(sign, '+' | '×' | '%' | '\u{2190}'..='\u{2bff}')
}

fn is_plain(group: &Group) -> bool {
    group.clip.is_none() && !group.is_faded_or_isolated() && group.blend == Mix::Normal
}

/// What is painted before `run`. Nothing if it is not among the nodes.
fn beneath(nodes: &[Node], run: &GlyphRun) -> Option<Vec<Node>> {
    nodes.iter().enumerate().find_map(|(index, node)| {
        let around = match node {
            Node::Text(own) if std::ptr::eq(own, run) => None,
            Node::Group(group) => {
                Some(Node::Group(Group { nodes: beneath(&group.nodes, run)?, clip: group.clip.clone(), ..*group }))
            }
            _ => return None,
        };
        Some(nodes[..index].iter().cloned().chain(around).collect())
    })
}
