//! A Frame as it is written in `layouts/*.json`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::play::value::Kind;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FrameFile {
    pub version: Option<String>,
    #[serde(default)]
    pub metadata: Metadata,
    #[serde(default)]
    pub data_contract: Contract,
    pub layout: NodeFile,
}

/// What a Frame says of itself. A client gets it as it was written.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = FrameMetadata)]
pub struct Metadata {
    pub name: Option<String>,
    pub binding_mode: Option<String>,
    pub framework_ref: Option<String>,
    pub context: Option<String>,
    pub template: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Contract {
    pub required_bindings: Vec<Declared>,
    pub optional_bindings: Vec<Declared>,
    pub actions: Vec<Alias>,
    pub regions: Vec<serde_json::Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Declared {
    pub binding: String,
    pub expected_type: Kind,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Alias {
    pub name: String,
    pub function_ref: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum NodeFile {
    Container {
        #[serde(default)]
        layout: Layout,
        #[serde(default)]
        style: BoxStyle,
        #[serde(default)]
        children: Vec<NodeFile>,
    },
    Text {
        text: String,
        #[serde(default)]
        style: TextStyle,
        /// The same settings may stand beside `kind`.
        #[serde(flatten)]
        beside: TextStyle,
    },
    Button {
        label: String,
        action_ref: String,
        #[serde(default)]
        style: BoxStyle,
    },
}

/// Lengths are CSS pixels.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(default)]
#[schema(as = FrameLayout)]
pub struct Layout {
    pub direction: Direction,
    pub gap: Option<f64>,
    pub padding: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = FrameDirection)]
pub enum Direction {
    #[default]
    Column,
    Row,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = FrameBoxStyle)]
pub struct BoxStyle {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub background: Option<Colour>,
    /// Of the text inside it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Colour>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub border_radius: Option<f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = FrameTextStyle)]
pub struct TextStyle {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub font_size: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub font_weight: Option<Weight>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub font_style: Option<Slant>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text_align: Option<Align>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Colour>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(untagged)]
#[schema(as = FrameFontWeight)]
pub enum Weight {
    Number(u16),
    Named(NamedWeight),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = FrameNamedWeight)]
pub enum NamedWeight {
    Normal,
    Bold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = FrameFontStyle)]
pub enum Slant {
    Normal,
    Italic,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = FrameTextAlign)]
pub enum Align {
    Left,
    Center,
    Right,
}

/// A CSS colour. In a Frame that was read it is in hex, so a page can put it into a style.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, ToSchema)]
#[schema(as = FrameColor)]
pub struct Colour(pub String);

impl Weight {
    pub fn number(self) -> u16 {
        match self {
            Self::Number(number) => number,
            Self::Named(NamedWeight::Normal) => 400,
            Self::Named(NamedWeight::Bold) => 700,
        }
    }
}
