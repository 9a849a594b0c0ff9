//! Every property of an element: its name, type, the elements that take it, and what editors say of it.

use std::marker::PhantomData;

use serde_json::Value;

use super::choices::{
    Anchor, Blend, CardSide, Corner, Direction, Facing, Fit, Flip, FontStyle, HexTop, HorizontalAlign, Kind, Mode,
    PathFit, TableRules, TextAlign, VerticalAlign,
};
use super::fill::Fill;
use super::table_values::{Heading, PerColumn};
use super::values::art::{Dash, Focus, PathData, QrData, Slice, Zoom};
use super::values::lettering::{Features, Outline, ScaleX};
use super::values::{Border, Corners, Count, Extent, FontWeight, FromText, Length, Number, Points, Shadow, Sides};
use crate::base::diagnostic::Diagnostic;
use crate::data::sheet::DecimalStyle;
use crate::design::text::Wrap;
use crate::paint::scene::Color;

/// A property whose value is a `T`.
pub struct Prop<T> {
    pub name: &'static str,
    value: PhantomData<T>,
}

/// A set of the things that can have properties: each [`Kind`], the Root and an entry of `Icons`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holders(u32);

impl Holders {
    pub const ROOT: Self = Self(1 << 30);
    pub const ICON: Self = Self(1 << 31);
    /// Every kind of element.
    pub const ANY: Self = Self((1 << Kind::WORDS.len()) - 1);

    pub const fn of(kind: Kind) -> Self {
        Self(1 << kind as u32)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

const ANY: Holders = Holders::ANY;
const ROOT: Holders = Holders::ROOT;
const ICON: Holders = Holders::ICON;
const PARENT: Holders = ANY.and(ROOT);
const TEXT: Holders = Holders::of(Kind::Text);
const TEXTLIST: Holders = Holders::of(Kind::Textlist);
const TEXTS: Holders = TEXT.and(TEXTLIST);
const TABLE: Holders = Holders::of(Kind::Table);
/// All that set type.
const TYPED: Holders = TEXTS.and(TABLE);
const IMAGE: Holders = Holders::of(Kind::Image);
const RECTANGLE: Holders = Holders::of(Kind::Rectangle);
const POLYGON: Holders = Holders::of(Kind::Polygon);
const PATH: Holders = Holders::of(Kind::Path);
const QR: Holders = Holders::of(Kind::QR);
const SHAPES: Holders = RECTANGLE.and(Holders::of(Kind::Circle)).and(POLYGON).and(PATH);
const LINE: Holders = Holders::of(Kind::Line);
const CARD: Holders = Holders::of(Kind::Card);
const LIST: Holders = Holders::of(Kind::List);

pub struct Definition {
    pub name: &'static str,
    pub holders: Holders,
    pub doc: &'static str,
    pub check: fn(&str) -> Result<(), Diagnostic>,
    pub schema: fn() -> Value,
}

/// The definitions of a name, in any letter case. A name may mean one thing on a text and another on an image.
pub fn definitions(name: &str) -> impl Iterator<Item = &'static Definition> {
    DEFINITIONS.iter().filter(move |definition| definition.name.eq_ignore_ascii_case(name))
}

/// The names of the properties that a Table hands on to the text of each cell.
pub fn of_table_cells() -> impl Iterator<Item = &'static str> {
    let is_for_type = |holders: Holders| holders.meets(TABLE) && holders.meets(TEXT) && !holders.meets(IMAGE);
    DEFINITIONS.iter().filter(move |definition| is_for_type(definition.holders)).map(|definition| definition.name)
}

macro_rules! properties {
    ($($constant:ident $name:literal: $type:ty, $holders:expr, $doc:literal;)+) => {
        $(#[doc = $doc] pub const $constant: Prop<$type> = Prop { name: $name, value: PhantomData };)+

        pub static DEFINITIONS: &[Definition] = &[$(Definition {
            name: $name,
            holders: $holders,
            doc: $doc,
            check: |text| <$type>::from_text(text, DecimalStyle::Point).map(drop),
            schema: <$type>::schema,
        }),+];
    };
}

properties! {
    TYPE "Type": String, PARENT, "The kind of element, or a component's name.";
    X "X": Length, ANY, "Takes it out of the flow, this far inward from the anchor.";
    Y "Y": Length, ANY, "Takes it out of the flow, this far inward from the anchor.";
    WIDTH "Width": Extent, ANY, "In mm, or a percentage of the parent's.";
    HEIGHT "Height": Extent, ANY, "In mm, or a percentage of the parent's.";
    ANCHOR "Anchor": Anchor, ANY, "The point of the parent from which X and Y count.";

    SOURCE "Source": String, TYPED.and(IMAGE).and(LIST).and(ICON), "The text, image or list to show.";
    FONT "Font": String, TYPED, "A font's family name.";
    FONT_SIZE "FontSize": Points, TYPED, "In points. The text shrinks from this until it fits.";
    STYLE "Style": FontStyle, TYPED, "Bold, italic, both or neither.";
    FONT_WEIGHT "FontWeight": FontWeight, TYPED, "From 100 to 900; 400 is regular and 700 bold.";
    COLOR "Color": Fill, TYPED, "The text's colour or gradient.";
    OUTLINE "Outline": Outline, TYPED, "A line around the letters: \"0.4 black\".";
    SMALL_CAPS "SmallCaps": bool, TYPED, "Sets small letters as small capitals.";
    FEATURES "Features": Features, TYPED, "The font's OpenType features: \"onum, -liga\".";
    TEXT_ALIGN "Align": TextAlign, TYPED, "How the lines lie across the box.";
    TEXT_VALIGN "VAlign": VerticalAlign, TYPED, "Where the text lies in a box that is taller than it.";
    PARAGRAPH_SPACING "ParagraphSpacing": Extent, TYPED, "Between paragraphs, in mm.";
    LINE_HEIGHT "LineHeight": Number<0, 10>, TYPED, "A multiple of the font size.";
    LETTER_SPACING "LetterSpacing": Length, TYPED, "Added after each letter, in mm or a percentage of the font size.";
    WRAP "Wrap": Wrap, TYPED, "Whether lines break by themselves. Even makes them about equally long.";
    HYPHENATE "Hyphenate": bool, TYPED.and(ROOT), "Breaks words by the rules of the deck's Language.";
    SMART_QUOTES "SmartQuotes": bool, TYPED.and(ROOT), "Sets the quotation marks of the deck's Language.";
    ARC "Arc": Length, TEXTS, "Sets it on a circle of this radius: along the top, or the bottom if negative.";
    MIN_SCALE_X "MinScaleX": ScaleX, TEXTS, "How far the text is squeezed before it shrinks, such as 0.8.";
    MIN_FONT_SIZE "MinFontSize": Points, TYPED, "How far the text may shrink. Half its size unless given.";
    FIT_GROUP "FitGroup": String, TYPED, "Texts of one name share one size across the deck.";
    RAW_TEXT "RawText": bool, TEXT, "Prints Source as typed, with no references or markup.";
    MAX_PER_LINE "MaxPerLine": Count<1>, TEXTLIST, "How many pieces share a line.";
    SPACER "Spacer": String, TEXTLIST, "What stands between the pieces of a line.";

    FIT "Fit": Fit, IMAGE, "How the image meets a box of another shape.";
    IMAGE_ALIGN "Align": Anchor, IMAGE.and(LINE), "Where it lies in a box that it does not fill.";
    IMAGE_ANCHOR "ImageAnchor": Anchor, IMAGE, "Which part a crop keeps.";
    FOCUS "Focus": Focus, IMAGE, "The point that a crop keeps in the middle: \"30% 60%\".";
    ZOOM "Zoom": Zoom, IMAGE, "Enlarges the picture in its box: 1.5.";
    SLICE "Slice": Slice, IMAGE, "One to four lengths at its edges that keep their shape while the middle stretches.";
    MASK "Mask": String, IMAGE, "Circle, Hex, or an image whose opaque or light parts let this one show.";
    RECOLOR "Recolor": String, IMAGE.and(ICON), "For an SVG: each colour to replace, with its replacement.";
    TINT_COLOR "TintColor": Color, IMAGE.and(SHAPES).and(ICON), "The colour that it is moved towards.";
    IMAGE_TINT "TintAmount": Number<0, 1>, IMAGE, "From 0 to 1.";

    FILL_COLOR "FillColor": Fill, SHAPES, "A colour, linear-gradient() or radial-gradient().";
    FILL_OPACITY "FillOpacity": Number<0, 1>, SHAPES, "From 0 to 1.";
    CORNER_RADIUS "CornerRadius": Sides, RECTANGLE.and(IMAGE).and(ROOT), "One radius, or four from the top left.";
    STROKE "Stroke": Extent, SHAPES.and(LINE).and(TABLE), "The line's width in mm. A shape's line lies inside it.";
    STROKE_MM "StrokeMM": Extent, SHAPES.and(LINE), "The same as Stroke.";
    STROKE_COLOR "StrokeColor": Color, SHAPES.and(LINE).and(TABLE), "The line's colour.";
    STROKE_OPACITY "StrokeOpacity": Number<0, 1>, SHAPES.and(LINE), "From 0 to 1.";
    DASH "Dash": Dash, ANY, "The dashes and gaps of its Stroke or Border, in mm: [2, 1].";
    OUTER_COLOR "OuterColor": Fill, SHAPES, "Paints the box outside the shape.";
    SHAPE_TINT "TintAmount": Number<0, 100>, SHAPES, "From 0 to 100.";
    ORIENTATION "Orientation": Direction, LINE, "Which way the line runs.";
    SIDES "Sides": Count<3>, POLYGON, "The number of sides of a regular polygon.";
    POINTS "Points": Corners, POLYGON, "Its corners, from the top left of its box.";
    PATH_SOURCE "Source": PathData, PATH, "SVG path data.";
    PATH_FIT "Fit": PathFit, PATH, "How the path meets a box of another shape.";
    QR_SOURCE "Source": QrData, QR, "The address or text that the code holds.";
    QR_COLOR "Color": Color, QR, "The colour of the code's dark squares.";

    SEPARATOR "Separator": String, LIST.and(TEXTLIST).and(TABLE), "What parts the pieces of Source, or a table's cells.";
    COUNT "Count": Count<0>, LIST, "Repeats the children this often, in place of Source.";
    NAME "Name": String, ANY, "What the editor calls it. On a List, it also renames ListValue and ListIndex.";
    CHILD_GROUP_MODE "ChildGroupMode": Mode, LIST, "How the children of one repeat lie.";
    CHILD_GROUP_HEIGHT "ChildGroupHeight": Extent, LIST, "The height of one repeat.";
    LIST_GROUP_CHILDREN "ListGroupChildren": bool, LIST, "Whether each repeat's children are kept together.";

    ROW_SEPARATOR "RowSeparator": String, TABLE, "What parts its rows. A line break unless given.";
    HEADER "Header": Heading, TABLE, "Whether its first row is a header, or else the header's own cells.";
    HEADER_BACKGROUND "HeaderBackground": Fill, TABLE, "A colour or gradient beneath the header.";
    HEADER_COLOR "HeaderColor": Color, TABLE, "The colour of the header's text.";
    STRIPE "Stripe": Fill, TABLE, "A colour or gradient beneath every second row.";
    RULES "Rules": TableRules, TABLE, "Which cells are parted by lines.";
    COLUMN_WIDTHS "ColumnWidths": PerColumn<Extent>, TABLE, "A length or Auto for each column.";
    COLUMN_ALIGN "ColumnAlign": PerColumn<TextAlign>, TABLE, "Left, Center, Right or Auto for each column.";
    CELL_PADDING "CellPadding": Sides, TABLE, "Round each cell's text, in mm or a percentage of the font size.";

    DECK "Deck": String, CARD.and(LIST), "The deck of the card to show, or for whose cards a list repeats.";
    ID "Id": String, CARD, "The id, name or position of the card to show.";
    SIDE "Side": CardSide, CARD, "Which face of the card is shown.";

    MODE "Mode": Mode, PARENT, "How its children lie.";
    COLUMNS "Columns": Count<1>, PARENT, "The number of columns of a Grid, HexGrid, Track or text.";
    SPACING "Spacing": Length, PARENT, "Between its children, or a text's columns.";
    GROUP_ALIGN "Align": HorizontalAlign, PARENT.without(TYPED.and(IMAGE).and(LINE)),
        "Where children lie that do not fill its width.";
    GROUP_VALIGN "VAlign": VerticalAlign, PARENT.without(TYPED), "Where children lie that do not fill its height.";
    HEX_TOP "HexTop": HexTop, PARENT, "Whether the cells of a HexGrid have a corner or a side at the top.";
    RINGS "Rings": Count<0>, PARENT, "Makes a HexGrid a hexagon, with this many rings round its middle cell.";
    START_ANGLE "StartAngle": Number<{ -360 }, 360>, PARENT, "Where a Ring starts, in degrees clockwise from the top.";
    SWEEP "Sweep": Number<{ -360 }, 360>, PARENT, "The degrees from the first cell of a Ring or Fan to the last.";
    START_CORNER "StartCorner": Corner, PARENT, "Where a Track starts.";
    CLOCKWISE "Clockwise": bool, PARENT, "Which way a Ring or Track runs.";
    FACING "Facing": Facing, PARENT, "Where the top of each cell of a Ring or Track points.";
    MARGIN "Margin": Sides, ANY, "Around it: one to four lengths, as in CSS.";
    PADDING "Padding": Sides, PARENT, "Inside it: one to four lengths, as in CSS.";
    RELATIVE_WEIGHT "RelativeWeight": Number<0, 1_000_000>, ANY, "Its share of the free space of a Row or Column.";
    AUTO_WEIGHT "AutoWeight": bool, ANY, "Sizes it by its content.";
    ROTATION "Rotation": Number<{ -36_000 }, 36_000>, ANY, "Degrees clockwise about its centre.";
    BORDER "Border": Border, PARENT, "A width and a colour: \"0.5 black\".";
    OPACITY "Opacity": Number<0, 1>, ANY, "From 0 to 1.";
    SHADOW "Shadow": Shadow, ANY, "Its offset, blur and colour: \"0.5 0.5 1 #0008\".";
    CLIP "Clip": bool, ANY, "Cuts its children to its shape.";
    BLEND "Blend": Blend, ANY, "How its colours mix with those beneath it.";
    FLIP "Flip": Flip, ANY, "Mirrors it, with all that is in it.";
    KEEP_CLEAR "KeepClear": Extent, ANY, "Texts flow round its shape at this distance.";
    BLEED "Bleed": bool, ANY, "Reaches into the bleed at each edge of the card that it touches.";
    VOLATILE "Volatile": bool, ANY, "A change in it does not make the card one to print again.";
    REPLACE "Replace": bool, ANY, "False spares its texts from the Root's Replace.";
    CONDITION "Condition": String, ANY, "It is shown only if this holds.";
    NOT_CONDITION "NotCondition": String, ANY, "It is shown only if this does not hold.";
    PATTERN "Pattern": String, PARENT, "A Source and a Regex, whose match is [[PatternMatch]].";

    SCALE "Scale": Number<0, 20>, ICON, "Its height in ems.";
    SHIFT "Shift": Number<{ -20 }, 20>, ICON, "How far down it is moved, in ems.";

    BACKGROUND "Background": Fill, PARENT, "A colour or gradient that fills its box, beneath all else.";
    OUTPUT "Output": String, ROOT, "The name of each card's file.";
    GROUP "Group": String, ROOT, "The folder of each card's file.";
    COPIES "Copies": String, ROOT, "How many of each card are printed. Blank is 1.";
    KEY "Key": String, ROOT, "Each item's id.";
}
