//! The JSON of a saved object, under Tabletop Simulator's own names.

use std::collections::BTreeMap;

use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Save<'a> {
    pub save_name: &'static str,
    pub object_states: Vec<Object<'a>>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Object<'a> {
    #[serde(rename = "GUID")]
    pub guid: String,
    #[serde(flatten)]
    pub body: Body<'a>,
    pub transform: Transform,
    pub nickname: &'a str,
    pub description: &'a str,
    #[serde(rename = "GMNotes")]
    pub notes: String,
    pub tags: &'a [String],
    /// A tint, without which tiles and tokens are black.
    pub color_diffuse: Tint,
    /// It can be taken into a player's hand.
    pub hands: bool,
    pub hide_when_face_down: bool,
}

#[derive(Clone, Serialize)]
#[serde(tag = "Name", rename_all_fields = "PascalCase")]
pub enum Body<'a> {
    Deck {
        sideways_card: bool,
        #[serde(rename = "DeckIDs")]
        deck_ids: Vec<usize>,
        custom_deck: BTreeMap<usize, Sheet<'a>>,
        contained_objects: Vec<Object<'a>>,
    },
    Card {
        sideways_card: bool,
        #[serde(rename = "CardID")]
        card_id: usize,
        custom_deck: BTreeMap<usize, Sheet<'a>>,
    },
    #[serde(rename = "Custom_Tile")]
    Tile { custom_image: CustomImage<'a> },
    #[serde(rename = "Custom_Token")]
    Token { custom_image: CustomImage<'a> },
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Sheet<'a> {
    #[serde(rename = "FaceURL")]
    pub face_url: &'a str,
    #[serde(rename = "BackURL")]
    pub back_url: &'a str,
    pub num_width: u32,
    pub num_height: u32,
    /// Without it, the sheet's last cell is what opponents see of a hand, and can hold no card.
    pub back_is_hidden: bool,
    pub unique_back: bool,
    #[serde(rename = "Type")]
    pub shape: u8,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct CustomImage<'a> {
    #[serde(rename = "ImageURL")]
    pub image_url: &'a str,
    #[serde(rename = "ImageSecondaryURL")]
    pub image_secondary_url: &'a str,
    pub image_scalar: f64,
    #[serde(flatten)]
    pub solid: Solid,
}

#[derive(Clone, Serialize)]
#[serde(rename_all_fields = "PascalCase")]
pub enum Solid {
    CustomTile {
        #[serde(rename = "Type")]
        shape: u8,
        thickness: f64,
        stackable: bool,
        stretch: bool,
    },
    CustomToken {
        thickness: f64,
        merge_distance_pixels: f64,
        stackable: bool,
    },
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Transform {
    pub pos_x: f64,
    pub pos_y: f64,
    pub pos_z: f64,
    pub rot_x: f64,
    pub rot_y: f64,
    pub rot_z: f64,
    pub scale_x: f64,
    pub scale_y: f64,
    pub scale_z: f64,
}

#[derive(Clone, Copy, Serialize)]
pub struct Tint {
    pub r: f64,
    pub g: f64,
    pub b: f64,
}
