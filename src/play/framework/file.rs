//! A Framework as it is written in `frameworks/*.json`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::play::value::{Kind, Scalar};

#[derive(Deserialize, JsonSchema)]
pub struct FrameworkFile {
    pub id: String,
    #[serde(default)]
    pub frames: Vec<String>,
    #[serde(default)]
    pub children: Vec<String>,
    #[serde(default)]
    pub attributes: IndexMap<String, AttributeFile>,
    #[serde(default)]
    pub derived: IndexMap<String, String>,
    #[serde(default)]
    pub actions: IndexMap<String, ActionFile>,
}

#[derive(Deserialize, JsonSchema)]
pub struct AttributeFile {
    #[serde(rename = "type")]
    pub kind: Kind,
    pub default: Option<Scalar>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ActionFile {
    #[serde(default)]
    pub inputs: IndexMap<String, InputFile>,
    #[serde(default)]
    pub require: Vec<RequirementFile>,
    #[serde(default)]
    pub set: IndexMap<String, String>,
    pub log: Option<String>,
    pub recipients: Option<Audience>,
}

#[derive(Deserialize, JsonSchema)]
pub struct InputFile {
    #[serde(rename = "type")]
    pub kind: InputKind,
    pub roll: Option<String>,
    pub max_rolls: Option<u32>,
    pub targets: Option<Targets>,
    pub framework: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct RequirementFile {
    pub that: String,
    #[serde(rename = "else")]
    pub otherwise: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum InputKind {
    String,
    Number,
    Boolean,
    Element,
}

/// Whose elements an input may name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Targets {
    #[default]
    Own,
    Any,
}

/// Who sees a roll or an action: the member who made it, they and the GMs, or everyone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Audience {
    // From narrow to wide, so that `min` gives the narrowest.
    #[serde(rename = "self")]
    Oneself,
    Gms,
    #[default]
    Everyone,
}
