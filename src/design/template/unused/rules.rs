//! The table of the places where a property has no effect. Which types take it at all is in `properties`.

use super::site::Site;
use crate::base::axes::Axis;
use crate::design::template::choices::{
    Anchor, Direction, Fit, FontStyle, HorizontalAlign, Kind, Mode, PieceShape, TableRules, TextAlign, VerticalAlign,
};
use crate::design::template::properties as props;
use crate::design::template::table_values::Heading;
use crate::design::text::Wrap;

pub struct Rule {
    pub names: &'static [&'static str],
    pub holds: fn(&Site<'_>) -> bool,
    /// Ends the sentence "It has no effect".
    pub reason: &'static str,
    pub hint: &'static str,
}

const TEXTS: &[Kind] = &[Kind::Text, Kind::Textlist];
const SHAPES: &[Kind] = &[Kind::Rectangle, Kind::Circle, Kind::Polygon, Kind::Path];
const GROUPS: &[Kind] = &[Kind::None, Kind::List];
/// With one side given, the other follows from their shape.
const SHAPELY: &[Kind] = &[Kind::Image, Kind::Circle, Kind::Polygon, Kind::Path, Kind::QR];

macro_rules! rules {
    ($($($prop:ident),+ if $holds:expr => $reason:literal, $hint:literal;)+) => {
        /// The first that holds is reported.
        pub static RULES: &[Rule] = &[$(Rule { names: &[$(props::$prop.name),+], holds: $holds, reason: $reason, hint: $hint }),+];
    };
}

rules! {
    // How its children lie.
    MODE, HEX_TOP, RINGS, START_ANGLE, SWEEP, START_CORNER, CLOCKWISE, FACING if |it| it.is_childless()
        => "on an element with no Children", "Give it to the element around this one.";
    COLUMNS, SPACING if |it| it.is_childless() && !may_have_text_columns(it)
        => "on an element with no Children", "Give it to the element around this one.";
    GROUP_ALIGN, GROUP_VALIGN if |it| aligns_children(it) && it.is_childless()
        => "on an element with no Children", "Place the element itself with Anchor.";
    GROUP_VALIGN if |it| it.is(&[Kind::Image, Kind::Line]) && it.is_childless()
        => "on an image or line with no Children", "Place it with Align, which takes Top and Bottom too.";
    GROUP_ALIGN, GROUP_VALIGN if |it| aligns_children(it) && it.mode() == Some(Mode::Track)
        => "on a Track, which fills its box", "Give it a size, and place it with Anchor.";
    PADDING if |it| (it.is(SHAPES) || it.is(GROUPS)) && it.is_childless() && it.lacks(props::AUTO_WEIGHT)
        => "on a shape or group with no Children", "Use Margin to keep room around it.";
    COLUMNS if |it| is_never(it, &[Mode::Grid, Mode::HexGrid, Mode::Track]) && !it.is(TEXTS)
        => "unless the Mode is Grid, HexGrid or Track", "Add \"Mode\": \"Grid\".";
    COLUMNS if |it| it.mode() == Some(Mode::HexGrid) && it.has(props::RINGS)
        => "beside Rings", "Remove one of the two.";
    HEX_TOP, RINGS if |it| is_never(it, &[Mode::HexGrid])
        => "unless the Mode is HexGrid", "Add \"Mode\": \"HexGrid\".";
    START_ANGLE if |it| is_never(it, &[Mode::Ring])
        => "unless the Mode is Ring", "Add \"Mode\": \"Ring\", or turn the whole with Rotation.";
    SWEEP if |it| is_never(it, &[Mode::Ring, Mode::Fan])
        => "unless the Mode is Ring or Fan", "Add \"Mode\": \"Ring\" or \"Fan\".";
    START_CORNER if |it| is_never(it, &[Mode::Track])
        => "unless the Mode is Track", "Add \"Mode\": \"Track\".";
    CLOCKWISE, FACING if |it| is_never(it, &[Mode::Ring, Mode::Track])
        => "unless the Mode is Ring or Track", "Add \"Mode\": \"Ring\" or \"Track\".";
    SPACING if |it| it.mode() == Some(Mode::Stack) && !may_have_text_columns(it)
        => "in a Stack, whose children lie on each other", "Add \"Mode\": \"Row\" or \"Column\".";
    GROUP_ALIGN if |it| aligns_children(it) && !it.always(props::GROUP_ALIGN, |align| align == Some(HorizontalAlign::Left))
        && is_filled(it, Axis::X)
        => "where the children fill the width, or are pinned", "Give the children a Width, or an Align of their own.";
    GROUP_VALIGN if |it| aligns_children(it) && !it.always(props::GROUP_VALIGN, |align| align == Some(VerticalAlign::Top))
        && is_filled(it, Axis::Y)
        => "where the children fill the height, or are pinned", "Give the children a Height, or a VAlign of their own.";
    CLIP if |it| it.is_childless() && !it.is(TEXTS) && !it.is(&[Kind::Table, Kind::Card])
        => "on an element with no Children", "Put what it should cut in its Children.";

    // How it lies in its parent.
    RELATIVE_WEIGHT if |it| it.is_pinned()
        => "on an element that X, Y or Anchor takes out of the flow", "Remove it, or remove those.";
    RELATIVE_WEIGHT if is_outside_a_line
        => "outside a Row or Column", "Give the element around it \"Mode\": \"Row\" or \"Column\".";
    RELATIVE_WEIGHT, AUTO_WEIGHT if |it| !it.parent.is_repeat && it.line_axis().is_some_and(|axis| it.has_size(axis))
        => "beside a Width in a Row, or a Height in a Column", "Remove one of the two.";
    AUTO_WEIGHT if |it| it.has_size(Axis::X) && it.has_size(Axis::Y)
        => "beside a Width and a Height", "Remove the side that should follow the content.";
    AUTO_WEIGHT if |it| it.line_axis().is_some() && it.has(props::RELATIVE_WEIGHT)
        && it.always(props::AUTO_WEIGHT, |is_on| is_on == Some(true))
        => "beside a RelativeWeight", "Remove one of the two.";
    ANCHOR if |it| fills_a_stack(it) && it.always(props::ANCHOR, |at| !matches!(at, Some(Anchor::Center | Anchor::TopLeft)))
        => "on an element that fills its parent", "Give it a Width or a Height.";
    BLEED if |it| !it.template.places.keys.contains_key("BleedMM") && it.element.pointer.file == it.template.front.pointer.file
        && it.always(props::BLEED, |bleeds| bleeds == Some(true))
        => "in a design with no bleed", "Give the Root \"BleedMM\": 3.";
    BLEED if |it| (it.is(TEXTS) || it.is(GROUPS)) && it.lacks(props::BACKGROUND) && it.lacks(props::BORDER)
        => "on a text or group with no Background or Border", "Give it to the image or shape that should reach the edge.";

    // Texts.
    WRAP if |it| is_on_an_arc(it) && !is_unwrapped(it)
        => "on a text with an Arc, which does not wrap", "Break its lines with <br>.";
    HYPHENATE if |it| is_on_an_arc(it) && it.always(props::HYPHENATE, |is_on| is_on == Some(true))
        => "on a text with an Arc, which does not wrap", "Break its lines with <br>.";
    COLUMNS if |it| is_on_an_arc(it) && it.is_childless()
        => "on a text with an Arc", "Remove one of the two.";
    TEXT_ALIGN if |it| is_on_an_arc(it) && !it.always(props::TEXT_ALIGN, |align| align == Some(TextAlign::Center))
        => "on a text with an Arc, which is always centred", "Turn it along its circle with Rotation.";
    HYPHENATE if |it| is_unwrapped(it) && it.always(props::HYPHENATE, |is_on| is_on == Some(true))
        => "on a text that does not wrap", "Remove \"Wrap\": false.";
    TEXT_ALIGN if is_as_wide_as_its_line
        => "on a text in a Row that is as wide as its words", "Give it a Width or a RelativeWeight.";
    TEXT_VALIGN if is_as_high_as_its_lines
        => "on a text in a Column that is as high as its lines", "Give it a Height or a RelativeWeight.";
    TEXT_ALIGN if |it| it.is(TEXTS) && is_unwrapped(it) && it.always(props::TEXT_ALIGN, |align| align == Some(TextAlign::Justify))
        => "as Justify on a text that does not wrap", "Remove \"Wrap\": false.";
    STYLE if |it| it.has(props::FONT_WEIGHT) && it.always(props::STYLE, |style| style == Some(FontStyle::Bold))
        => "as Bold beside a FontWeight", "Remove one of the two.";
    SPACER if |it| it.always(props::MAX_PER_LINE, |count| count.is_none_or(|count| count.0 == 1))
        => "while each piece has a line of its own", "Set MaxPerLine to 2 or more.";

    // Images and lines.
    FIT if |it| it.has(props::SLICE) && it.always(props::FIT, |fit| fit != Some(Fit::Fill))
        => "on a sliced image, which is stretched over its box", "Remove one of the two.";
    FOCUS, IMAGE_ANCHOR if |it| it.has(props::SLICE)
        => "on a sliced image, which is stretched over its box", "Remove one of the two.";
    IMAGE_ANCHOR if |it| it.has(props::FOCUS)
        => "beside a Focus", "Remove one of the two.";
    FOCUS if is_uncropped
        => "on an image that is not cropped", "Add \"Fit\": \"Cover\", or a Zoom.";
    IMAGE_ANCHOR if is_uncropped
        => "on an image that is not cropped", "Add \"Fit\": \"Cover\", or place the image with Align.";
    IMAGE_ALIGN if |it| it.is(&[Kind::Image]) && it.lacks(props::GROUP_VALIGN) && !may_move_in_its_cell(it) && art_fills_its_box(it)
        => "on an image that fills its box", "Place the box with Anchor.";
    IMAGE_ALIGN if |it| it.lacks(props::GROUP_VALIGN) && is_centred_in_a_stack(it)
        => "as Center on a sized image in a Stack, whose box stays where it is", "Write \"Anchor\": \"Center\".";
    IMAGE_ALIGN if |it| it.is(&[Kind::Line]) && !may_move_in_its_cell(it) && is_aligned_lengthwise(it)
        => "along a line that fills its box", "Give it a length, and place it with Anchor.";
    CORNER_RADIUS if |it| it.is(&[Kind::Image]) && it.always(props::MASK, |mask| mask.is_some_and(|mask| is_outline(&mask)))
        => "beside a Mask of Circle or Hex", "Remove one of the two.";
    CORNER_RADIUS if |it| it.is_root() && it.template.shape != PieceShape::Rectangle
        => "on a round or hex piece", "Remove it, or remove Shape.";
    IMAGE_TINT if |it| it.lacks(props::TINT_COLOR)
        => "without a TintColor", "Add the colour to move towards.";

    // Shapes.
    FILL_OPACITY if |it| it.lacks(props::FILL_COLOR)
        => "without a FillColor", "Add one, or fade the whole element with Opacity.";
    STROKE_COLOR, STROKE_OPACITY if |it| it.is(SHAPES) && lacks_stroke(it)
        => "without a Stroke", "Add the line's width, as in \"Stroke\": 0.5.";
    DASH if |it| !it.is(&[Kind::Line]) && lacks_stroke(it) && it.lacks(props::BORDER)
        => "without a Stroke or a Border", "Add the line's width, as in \"Border\": \"0.3 black\".";
    STROKE_MM if |it| it.has(props::STROKE)
        => "beside a Stroke", "Remove one of the two.";
    TINT_COLOR if |it| it.is(SHAPES) && it.lacks(props::FILL_COLOR) && it.lacks(props::OUTER_COLOR) && lacks_stroke(it)
        => "on a shape with no fill and no line", "Use FillColor.";
    OUTER_COLOR if |it| it.is(&[Kind::Rectangle]) && it.lacks(props::CORNER_RADIUS)
        => "on a rectangle that fills its box", "Add a CornerRadius, or use Border.";
    SIDES if |it| it.has(props::POINTS)
        => "beside Points", "Remove one of the two.";

    // Tables.
    HEADER_BACKGROUND, HEADER_COLOR if |it| it.always(props::HEADER, |header| header == Some(Heading::Absent))
        => "on a table with no Header", "Remove one of the two.";
    STROKE, STROKE_COLOR if |it| it.is(&[Kind::Table]) && it.always(props::RULES, |rules| rules == Some(TableRules::None))
        => "on a table with no Rules", "Remove one of the two.";

    // Lists.
    DECK if |it| it.is(&[Kind::List]) && it.has(props::SOURCE) && it.lacks(props::COUNT)
        => "on a list with a Source", "Give it to the Card inside the list.";
    SEPARATOR if |it| it.is(&[Kind::List]) && it.has(props::DECK) && it.lacks(props::SOURCE)
        => "on a list of a Deck's cards", "Remove it.";
    SOURCE, SEPARATOR if |it| it.is(&[Kind::List]) && it.has(props::COUNT)
        => "on a list with a Count", "Remove one of the two.";
    CHILD_GROUP_MODE, CHILD_GROUP_HEIGHT if |it| it.always(props::LIST_GROUP_CHILDREN, |is_on| is_on == Some(false))
        => "while ListGroupChildren is false", "Remove one of the two.";
}

/// Whether its `Align` and `VAlign` are for its children alone.
fn aligns_children(it: &Site<'_>) -> bool {
    it.is(GROUPS) || it.is(SHAPES)
}

/// Whether neither it nor one repeat of it has one of these modes on any card.
fn is_never(it: &Site<'_>, modes: &[Mode]) -> bool {
    let is_other = |mode: Option<Mode>| mode.is_none_or(|mode| !modes.contains(&mode));
    it.always(props::MODE, is_other)
        && it.always(props::CHILD_GROUP_MODE, |mode| is_other(mode.filter(|mode| mode.is_figure())))
}

/// Whether a group's children leave no room along `axis` for its alignment to share out.
fn is_filled(group: &Site<'_>, axis: Axis) -> bool {
    let Some(mode) = group.mode().filter(|mode| !mode.is_figure()) else { return false };
    let has_rows_of_own_height = mode == Mode::Grid || !group.lacks(props::CHILD_GROUP_HEIGHT);
    if group.as_parent().mode != Some(mode) || (axis == Axis::Y && has_rows_of_own_height) {
        return false;
    }
    let has_children = group.children().next().is_some();
    if mode.axis() == Some(axis) {
        let is_always_there = |child: &Site<'_>| group.has_fixed_children() && child.always_flows();
        return group.children().any(|child| is_always_there(&child) && takes_free_space(&child, axis));
    }
    let fills = |child: Site<'_>| {
        let keeps_shape = child.is(SHAPELY) && !child.lacks_size(axis.other());
        let may_hug = if mode.axis().is_some() { keeps_shape } else { !never_hugs(&child) };
        !child.is_unknown() && (child.is_pinned() || (child.lacks_size(axis) && !may_hug))
    };
    has_children && group.children().all(fills)
}

fn takes_free_space(it: &Site<'_>, axis: Axis) -> bool {
    let is_plain = it.is(GROUPS) || it.is(&[Kind::Rectangle]) || (it.is(SHAPELY) && it.lacks_size(axis.other()));
    let shares_by_default = is_plain && never_hugs(it);
    it.lacks_size(axis)
        && it.always(props::RELATIVE_WEIGHT, |weight| weight.map_or(shares_by_default, |own| own.0 > 0.0))
}

/// In a grid, a weight makes a text's row share the height, as the rows of other elements do anyway.
fn is_outside_a_line(it: &Site<'_>) -> bool {
    let shares_anyway = (it.is(GROUPS) || it.is(&[Kind::Rectangle])) && it.lacks(props::AUTO_WEIGHT);
    !it.parent.is_repeat
        && (it.parent.mode.is_some_and(|mode| mode == Mode::Stack || mode.is_figure())
            || (it.parent.mode == Some(Mode::Grid) && shares_anyway))
}

fn fills_a_stack(it: &Site<'_>) -> bool {
    let is_unplaced = it.lacks(props::X) && it.lacks(props::Y) && it.lacks_size(Axis::X) && it.lacks_size(Axis::Y);
    it.parent.mode == Some(Mode::Stack) && !it.is(TEXTS) && is_unplaced && never_hugs(it)
}

/// Whether it is a text that takes its content's size along its row or column.
fn hugs_its_words(it: &Site<'_>, axis: Axis) -> bool {
    let is_unweighted = it.lacks(props::RELATIVE_WEIGHT) && it.always(props::AUTO_WEIGHT, |is_on| is_on != Some(false));
    it.is(TEXTS) && it.line_axis() == Some(axis) && it.lacks_size(axis) && is_unweighted
}

fn is_as_wide_as_its_line(it: &Site<'_>) -> bool {
    let is_short = |source: Option<String>| source.is_some_and(|words| words.len() <= 16);
    let may_break = |source: Option<String>| source.is_some_and(|words| words.contains(['\n', '\\', '<']));
    let has_typed_break = it.has(props::SOURCE) && !it.always(props::SOURCE, |source| !may_break(source));
    let is_one_line =
        it.is(&[Kind::Text]) && !has_typed_break && (is_unwrapped(it) || it.always(props::SOURCE, is_short));
    let is_idle = |align| align == Some(TextAlign::Center) || (align == Some(TextAlign::Right) && !it.may_be_last());
    hugs_its_words(it, Axis::X) && is_one_line && it.always(props::TEXT_ALIGN, is_idle)
}

fn is_as_high_as_its_lines(it: &Site<'_>) -> bool {
    let is_idle = |at| at == Some(VerticalAlign::Middle) || (at == Some(VerticalAlign::Bottom) && !it.may_be_last());
    hugs_its_words(it, Axis::Y) && it.always(props::TEXT_VALIGN, is_idle)
}

fn is_unwrapped(it: &Site<'_>) -> bool {
    it.always(props::WRAP, |wrap| wrap == Some(Wrap::Never))
}

fn is_on_an_arc(it: &Site<'_>) -> bool {
    it.always(props::ARC, |radius| radius.is_some_and(|radius| radius.mm(1.0) != 0.0))
}

fn may_have_text_columns(it: &Site<'_>) -> bool {
    it.is(TEXTS) && !it.lacks(props::COLUMNS)
}

/// In a row, column or grid, the `Align` of a sized image or line places its box.
fn may_move_in_its_cell(it: &Site<'_>) -> bool {
    let is_unsized = it.lacks_size(Axis::X) && it.lacks_size(Axis::Y) && never_hugs(it);
    !(it.is_pinned() || it.parent.mode == Some(Mode::Stack) || is_unsized)
}

fn is_uncropped(it: &Site<'_>) -> bool {
    it.lacks(props::ZOOM) && it.always(props::FIT, |fit| matches!(fit, None | Some(Fit::Contain | Fit::Fill)))
}

/// Whether nothing makes it as small as its content.
fn never_hugs(it: &Site<'_>) -> bool {
    it.lacks(props::AUTO_WEIGHT) && (it.lacks(props::SLICE) || it.is_childless())
}

fn art_fills_its_box(it: &Site<'_>) -> bool {
    if it.has(props::SLICE) || !it.lacks(props::ZOOM) {
        return it.has(props::SLICE);
    }
    let has_one_side = [Axis::X, Axis::Y].into_iter().any(|axis| it.has_size(axis) && it.lacks_size(axis.other()));
    it.always(props::FIT, |fit| match fit.unwrap_or(Fit::Contain) {
        Fit::Fill => true,
        Fit::Cover => it.has(props::IMAGE_ANCHOR) || it.has(props::FOCUS),
        Fit::Contain => it.is_pinned() && has_one_side,
        Fit::None => false,
    })
}

fn is_centred_in_a_stack(it: &Site<'_>) -> bool {
    let is_sized =
        it.has_size(Axis::X) && it.always(props::WIDTH, |width| width.is_some_and(|width| width.0.mm(0.0) > 0.0));
    let is_in_stack = it.parent.mode == Some(Mode::Stack) && it.is_in_flow() && it.lacks(props::MARGIN);
    it.is(&[Kind::Image]) && is_in_stack && is_sized && it.always(props::IMAGE_ALIGN, |at| at == Some(Anchor::Center))
}

fn is_aligned_lengthwise(line: &Site<'_>) -> bool {
    let runs = |way| line.always(props::ORIENTATION, |given| given.unwrap_or(Direction::Horizontal) == way);
    let is_at = |ends: [Anchor; 2]| line.always(props::IMAGE_ALIGN, |at| at.is_some_and(|at| ends.contains(&at)));
    (runs(Direction::Horizontal) && is_at([Anchor::Left, Anchor::Right]))
        || (runs(Direction::Vertical) && is_at([Anchor::Top, Anchor::Bottom]))
}

fn is_outline(mask: &str) -> bool {
    matches!(PieceShape::named(mask), Some(PieceShape::Circle | PieceShape::Hex))
}

fn lacks_stroke(it: &Site<'_>) -> bool {
    it.lacks(props::STROKE) && it.lacks(props::STROKE_MM)
}
