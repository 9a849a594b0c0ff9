//! An SVG as scene nodes with holes in it, where each card has its own text or art.

use kurbo::{Affine, BezPath, Point, Rect, Shape as _, Stroke};
use resvg::usvg;

use crate::base::diagnostic::Diagnostic;
use crate::paint::scene::{Drawing, Effect, Group, Node, Paint};
use crate::paint::svg::convert::{self, Converter};
use crate::paint::svg::{Document, MM_PER_PX, unwrapped};

pub enum Part {
    /// The same on every card.
    Fixed(Node),
    /// A group, without its nodes, that has a hole somewhere inside.
    Around(Group, Vec<Part>),
    /// What the element with this id shows through a filter, a mask, or a clip that is more than one path.
    Through(String, Vec<Part>),
    Hole(Box<Hole>),
}

pub struct Hole {
    /// Its place among the ids that were asked for.
    pub index: usize,
    /// From the space of the part that holds it to the page, in mm.
    pub to_page: Affine,
    /// On the page, in mm.
    pub outline: BezPath,
    /// The element as it was drawn.
    pub original: Vec<Node>,
    pub text: Option<TextLook>,
}

/// How the first letters of a text element look, in its own units.
pub struct TextLook {
    pub families: Vec<String>,
    pub size: f64,
    pub weight: u16,
    pub italic: bool,
    /// 1 is normal, and 0.75 condensed.
    pub width: f32,
    pub small_caps: bool,
    pub letter_spacing: f64,
    pub word_spacing: f64,
    pub underline: bool,
    pub strike: bool,
    pub fill: Option<Paint>,
    pub stroke: Option<(Paint, Stroke)>,
    pub stroke_beneath: bool,
    /// The start of its baseline, and the share of a line that lies before that.
    pub at: Point,
    pub anchor: f64,
    /// It runs along a path or downwards, or is painted with a pattern.
    pub is_unusual: bool,
}

impl Document {
    /// The page in mm, with a hole for each element that has one of `ids`.
    pub fn with_holes(&self, ids: &[String]) -> Result<Vec<Part>, Diagnostic> {
        let mut cutter = Cutter { converter: Converter::new(&self.name, self.hash), ids };
        let transform = Affine::scale(MM_PER_PX);
        let parts = cutter.children(self.tree.root(), transform)?;
        Ok(vec![Part::Around(Group { transform, ..Group::of(Vec::new()) }, parts)])
    }

    /// The text of an [`Effect::Svg`], and the area that it paints in the space of its group. The group with this id
    /// has the effects, and holds nothing but a shape with the id [`Effect::CONTENT`].
    pub fn around_picture(&self, id: &str) -> Option<(String, Rect)> {
        let Some(usvg::Node::Group(group)) = self.tree.node_by_id(id) else { return None };
        let area = convert::rect(group.layer_bounding_box()?.to_rect());
        // What usvg writes has every region in user units, every text as paths and every image within.
        let text = self.tree.to_string(&usvg::WriteOptions::default());
        let (before, shape) = text.split_once(&format!("<path id=\"{}\"", Effect::CONTENT))?;
        let has_effects = group.mask().is_some() || group.clip_path().is_some() || !group.filters().is_empty();
        has_effects.then_some(([before, Effect::CONTENT, shape.split_once("/>")?.1].concat(), area))
    }
}

struct Cutter<'a> {
    converter: Converter,
    ids: &'a [String],
}

impl Cutter<'_> {
    fn index(&self, node: &usvg::Node) -> Option<usize> {
        self.ids.iter().position(|id| id == node.id())
    }

    fn has_hole(&self, node: &usvg::Node) -> bool {
        self.index(node).is_some()
            || matches!(node, usvg::Node::Group(group) if group.children().iter().any(|child| self.has_hole(child)))
    }

    fn children(&mut self, group: &usvg::Group, to_page: Affine) -> Result<Vec<Part>, Diagnostic> {
        let mut parts = Vec::new();
        let mut fixed = Vec::new();
        let share = |fixed: &mut Vec<Node>| {
            (!fixed.is_empty()).then(|| Part::Fixed(Node::Drawing(Drawing::new(std::mem::take(fixed)))))
        };
        for node in group.children() {
            if self.has_hole(node) {
                parts.extend(share(&mut fixed));
                parts.push(self.part(node, to_page)?);
            } else {
                self.converter.node(node, &mut fixed)?;
            }
        }
        parts.extend(share(&mut fixed));
        Ok(parts)
    }

    fn part(&mut self, node: &usvg::Node, to_page: Affine) -> Result<Part, Diagnostic> {
        // A placeholder's own opacity or filter is not meant for the art that replaces it. A text's is.
        let element = unwrapped(node).filter(|inner| !matches!(inner, usvg::Node::Text(_))).unwrap_or(node);
        match (self.index(element), node) {
            (None, usvg::Node::Group(group)) => {
                let (shell, is_whole) = convert::shell(group);
                let parts = self.children(group, to_page * shell.transform)?;
                if is_whole {
                    return Ok(Part::Around(shell, parts));
                }
                let id = unwrapped(node).unwrap_or(node).id().to_owned();
                Ok(Part::Around(Group { clip: None, ..shell }, vec![Part::Through(id, parts)]))
            }
            (index, _) => {
                let mut original = Vec::new();
                self.converter.node(node, &mut original)?;
                let own = Affine::scale(MM_PER_PX) * convert::affine(element.abs_transform());
                let outline = match element {
                    usvg::Node::Path(path) => own * convert::bez_path(path.data()),
                    other => own * other.bounding_box().map_or(Rect::ZERO, convert::rect).to_path(0.0),
                };
                let text = if let usvg::Node::Text(text) = element { TextLook::of(text) } else { None };
                Ok(Part::Hole(Box::new(Hole { index: index.unwrap_or(0), to_page, outline, original, text })))
            }
        }
    }
}

impl TextLook {
    fn of(text: &usvg::Text) -> Option<Self> {
        let chunk = text.chunks().first()?;
        let span = chunk.spans().first()?;
        let fill = span.fill().map(|fill| convert::paint(fill.paint(), fill.opacity().get()));
        let stroke = span
            .stroke()
            .map(|line| Some((convert::paint(line.paint(), line.opacity().get())?, convert::stroke(line))));
        let named = |family: &usvg::FontFamily| {
            if let usvg::FontFamily::Named(name) = family { Some(name.clone()) } else { None }
        };
        // Where the letter was put, which follows `dominant-baseline` too.
        let letter = text.layouted().first().and_then(|span| span.positioned_glyphs.first());
        let baseline = letter.map_or(chunk.y().unwrap_or(0.0), |letter| letter.transform().ty);
        Some(Self {
            families: span.font().families().iter().filter_map(named).collect(),
            size: span.font_size().get().into(),
            weight: span.font().weight(),
            italic: span.font().style() != usvg::FontStyle::Normal,
            width: convert::font_attributes(span.font()).width.ratio(),
            small_caps: span.small_caps(),
            word_spacing: span.word_spacing().into(),
            letter_spacing: span.letter_spacing().into(),
            underline: span.decoration().underline().is_some(),
            strike: span.decoration().line_through().is_some(),
            is_unusual: matches!(fill, Some(None))
                || matches!(stroke, Some(None))
                || matches!(chunk.text_flow(), usvg::TextFlow::Path(_))
                || text.writing_mode() != usvg::WritingMode::LeftToRight,
            fill: fill.flatten().filter(|_| span.is_visible()),
            stroke: stroke.flatten().filter(|_| span.is_visible()),
            stroke_beneath: span.paint_order() == usvg::PaintOrder::StrokeAndFill,
            at: Point::new((chunk.x().unwrap_or(0.0) + text.dx().first().unwrap_or(&0.0)).into(), baseline.into()),
            anchor: match chunk.anchor() {
                usvg::TextAnchor::Start => 0.0,
                usvg::TextAnchor::Middle => 0.5,
                usvg::TextAnchor::End => 1.0,
            },
        })
    }
}
