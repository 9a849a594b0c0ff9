//! What a font file calls itself.

use bytes::Bytes;
use fontique::{Collection, CollectionOptions};

use super::file;

/// The names by which a text's `Font` finds it. None if it is damaged.
pub fn families(bytes: Bytes) -> Vec<String> {
    let (blob, None) = file::read(bytes) else { return Vec::new() };
    let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
    let mut found = collection.register_fonts(blob, None);
    found.sort_by_key(|(_, faces)| faces.iter().map(fontique::FontInfo::index).min());
    found.into_iter().filter_map(|(family, _)| collection.family_name(family).map(str::to_owned)).collect()
}
