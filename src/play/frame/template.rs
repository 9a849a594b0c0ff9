//! A filled Frame as a template that is laid out as a card is.

use serde_json::{Value as Json, json};

use super::file::{BoxStyle, Colour, Direction, Layout, Slant, TextStyle};
use super::view::{FrameView, NodeView, PartView};
use crate::base::content::Content;
use crate::base::project::Project;

/// A Frame's lengths are CSS pixels, 96 to the inch.
const MM_PER_PX: f64 = 25.4 / 96.0;
const PT_PER_PX: f64 = 0.75;
const WIDTH_MM: f64 = 360.0 * MM_PER_PX;
const FONT_SIZE_PX: f64 = 14.0;
const GAP_PX: f64 = 8.0;
const OUTER_PADDING_PX: f64 = 16.0;
const INK: &str = "#1f2430";
const ACCENT: &str = "#2f5d8a";

impl FrameView {
    /// A project of one card of this height. The first child of its Root is as tall as the content.
    pub fn project(&self, height_mm: f64) -> Project {
        let (content, background) = match &self.layout {
            NodeView::Container { layout, style, children } => {
                let layout = Layout { padding: layout.padding.or(Some(OUTER_PADDING_PX)), ..*layout };
                // The face itself takes the background, so that it reaches every edge.
                let inner = BoxStyle { background: None, ..style.clone() };
                (container(&layout, &inner, children, INK), colour(&style.background, "white"))
            }
            single => {
                let layout = Layout { padding: Some(OUTER_PADDING_PX), ..Layout::default() };
                (container(&layout, &BoxStyle::default(), std::slice::from_ref(single), INK), "white")
            }
        };
        let template = json!({
            "SizeMM": [WIDTH_MM, height_mm], "Background": background, "Pdf": {"Paper": "Card"},
            "Mode": "Column", "Children": [sized(content, Direction::Column)],
        });
        Project::from_iter([("frame.deck.json".to_owned(), Content::in_memory(template.to_string()))])
    }
}

fn element(node: &NodeView, ink: &str) -> Json {
    match node {
        NodeView::Container { layout, style, children } => container(layout, style, children, ink),
        NodeView::Text { parts, style, .. } => match &parts[..] {
            [PartView::Dice { .. }] => json!({"Mode": "Row", "Children": [badge(parts, style)]}),
            [words @ .., PartView::Dice { .. }] => json!({
                "Mode": "Row", "Spacing": GAP_PX * MM_PER_PX,
                "Children": [sized(text(&plain(words), style, ink), Direction::Row), badge(&parts[words.len()..], style)],
            }),
            _ => text(&plain(parts), style, ink),
        },
        NodeView::Button { label, style, .. } => {
            let label = text(label, &TextStyle::default(), colour(&style.color, "white"));
            pill(label, colour(&style.background, ACCENT), style.border_radius.unwrap_or(6.0), 8.0)
        }
    }
}

fn container(layout: &Layout, style: &BoxStyle, children: &[NodeView], ink: &str) -> Json {
    let ink = colour(&style.color, ink);
    json!({
        "Type": "Rectangle", "FillColor": colour(&style.background, "transparent"), "Bleed": false,
        "CornerRadius": style.border_radius.unwrap_or(0.0) * MM_PER_PX,
        "Mode": layout.direction,
        "Spacing": layout.gap.unwrap_or(GAP_PX) * MM_PER_PX,
        "Padding": layout.padding.unwrap_or(0.0) * MM_PER_PX,
        "Children": children.iter().map(|child| sized(element(child, ink), layout.direction)).collect::<Json>(),
    })
}

/// The children of a column are as tall as their content, and those of a row are equally wide.
fn sized(mut element: Json, direction: Direction) -> Json {
    match direction {
        Direction::Column => element["AutoWeight"] = true.into(),
        Direction::Row => element["RelativeWeight"] = 1.into(),
    }
    element
}

fn text(words: &str, style: &TextStyle, ink: &str) -> Json {
    json!({
        "Type": "Text", "Source": words, "RawText": true, "Color": colour(&style.color, ink), "VAlign": "Middle",
        "FontSize": style.font_size.unwrap_or(FONT_SIZE_PX) * PT_PER_PX,
        "FontWeight": style.font_weight.map_or(400, |weight| weight.number()),
        "Style": if style.font_style == Some(Slant::Italic) { "Italic" } else { "Normal" },
        "Align": style.text_align.map_or(json!("Left"), |align| json!(align)),
    })
}

/// Dice within a sentence flow with it, behind a die symbol.
fn plain(parts: &[PartView]) -> String {
    let piece = |part: &PartView| match part {
        PartView::Text { text } => text.clone(),
        PartView::Dice { formula } => format!("⚄\u{a0}{formula}"),
    };
    parts.iter().map(piece).collect()
}

fn badge(dice: &[PartView], style: &TextStyle) -> Json {
    let label = text(&plain(dice), &TextStyle { font_size: style.font_size, ..TextStyle::default() }, INK);
    sized(pill(label, "#f6e3b4", 12.0, 3.0), Direction::Column)
}

fn pill(mut label: Json, fill: &str, radius_px: f64, padding_px: f64) -> Json {
    (label["Align"], label["FontWeight"]) = ("Center".into(), 700.into());
    json!({
        "Type": "Rectangle", "FillColor": fill, "CornerRadius": radius_px * MM_PER_PX, "Mode": "Column",
        "Padding": [padding_px * MM_PER_PX, 10.0 * MM_PER_PX], "Children": [label],
    })
}

fn colour<'a>(chosen: &'a Option<Colour>, otherwise: &'a str) -> &'a str {
    chosen.as_ref().map_or(otherwise, |Colour(hex)| hex)
}
