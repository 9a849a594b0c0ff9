//! The rendered items that a campaign's pieces and elements are made from.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::base::diagnostic::{Code, Diagnostic, listing, quoted};
use crate::base::json::scalar_text;
use crate::data::items::{Accepts, Catalog, Record, fold};
use crate::play::value::{Kind, Scalar};

pub struct RenderedItems {
    catalog: Arc<Catalog>,
    /// By [`key`].
    items: IndexMap<String, Record>,
    /// How many items have each back.
    backs: HashMap<String, usize>,
}

impl RenderedItems {
    pub fn new(catalog: Arc<Catalog>) -> Self {
        let items = catalog.accepted(&Accepts::default());
        let mut backs = HashMap::new();
        for back in items.iter().filter_map(|item| item.back.clone()) {
            *backs.entry(back).or_default() += 1;
        }
        let items = items.into_iter().map(|item| (key(&item), item)).collect();
        Self { catalog, items, backs }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Record> {
        self.items.values()
    }

    pub(super) fn get(&self, key: &str) -> Option<&Record> {
        self.items.get(key)
    }

    pub(super) fn is_shared_back(&self, path: &str) -> bool {
        self.backs.get(path).is_some_and(|&items| items > 1)
    }

    /// The one item with this uid, id or address.
    pub(super) fn find(&self, query: &str) -> Result<Record, Diagnostic> {
        match <[Record; 1]>::try_from(self.catalog.find(query)) {
            Ok([item]) => Ok(item),
            Err(none) if none.is_empty() => {
                let fault =
                    Diagnostic::new(Code::ItemUnknown, format!("The campaign's render has no item {}.", quoted(query)));
                Err(fault.hint("Give a uid, id or address from its items.json."))
            }
            Err(several) => {
                let addresses: Vec<String> = several.iter().map(address).collect();
                let fault =
                    Diagnostic::new(Code::ItemAmbiguous, format!("Several decks have an item {}.", quoted(query)));
                Err(fault.hint(format!("Choose from {}.", listing(&addresses))))
            }
        }
    }
}

/// What a piece knows its item by. A uid stays the same in a later render, so the piece outlasts an update.
pub(super) fn key(item: &Record) -> String {
    item.uid.clone().unwrap_or_else(|| address(item))
}

fn address(item: &Record) -> String {
    format!("{}/{}", item.deck, item.address)
}

/// The item's value for an attribute of this name and kind, if it has one.
pub(super) fn attribute(item: &Record, name: &str, kind: Kind) -> Option<Result<Scalar, Diagnostic>> {
    let wanted = fold(name);
    let own_name = item.name.as_str().into();
    let property = item.properties.iter().find(|(key, _)| fold(key) == wanted).map(|(_, value)| value);
    let printed = property.or((wanted == "name").then_some(&own_name)).filter(|value| !value.is_null())?;
    let value = match scalar_text(printed) {
        Some(text) if kind == Kind::String => Scalar::Text(text),
        _ => serde_json::from_value(printed.clone()).unwrap_or_else(|_| Scalar::Text(printed.to_string())),
    };
    let hint = format!("The item {} has {printed} there. Change that, or give it in \"attributes\".", quoted(&item.id));
    Some(value.fit(kind, name).map_err(|fault| fault.hint(hint)))
}
