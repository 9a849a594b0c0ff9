//! `Prefabs`: trees of objects and components that items start from.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::path::fold;
use crate::base::diagnostic::{Code, Diagnostic, Diagnostics, Pointer, quoted};
use crate::base::json;
use crate::base::project::Project;
use crate::data::items::rows::Dataset;
use crate::data::items::{DeckSpec, Item, settings};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "PascalCase", deny_unknown_fields)]
pub struct Prefab {
    /// The properties of each component, by the component's type. Their values give their types.
    components: IndexMap<String, Map<String, Value>>,
    /// The objects inside this one, by name.
    children: IndexMap<String, Prefab>,
}

/// A prefab, or an object inside one, with its final values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[schema(as = PrefabObject)]
pub struct Object {
    /// The properties of each component, by the component's type.
    #[schema(value_type = Object)]
    pub components: IndexMap<String, Map<String, Value>>,
    /// The objects inside this one, by name.
    #[schema(value_type = Object)]
    pub children: IndexMap<String, Self>,
}

impl From<Prefab> for Object {
    fn from(Prefab { components, children }: Prefab) -> Self {
        Self { components, children: children.into_iter().map(|(name, child)| (name, child.into())).collect() }
    }
}

/// Items share their prefab's until a table sets a value of one of them.
#[derive(Clone, Debug)]
pub struct Instance {
    pub name: String,
    pub root: Object,
}

/// The prefabs of a deck. Each is held as an item with nothing else, so that tables treat both alike.
#[derive(Debug, Default)]
pub struct Prefabs {
    pub holders: Vec<Item>,
    by_name: HashMap<String, usize>,
    taken: HashSet<String>,
}

impl Prefabs {
    pub fn load(spec: &DeckSpec, project: &Project, blank: &Arc<Dataset>) -> Result<Self, Diagnostics> {
        let mut pointer = spec.pointer("Prefabs");
        let typed: IndexMap<String, Prefab> = match &spec.settings.prefabs {
            None => IndexMap::new(),
            Some(settings::Prefabs::Inline(prefabs)) => prefabs.clone(),
            Some(settings::Prefabs::File(name)) => {
                let path = project.find(name, &pointer.file).and_then(|path| path.ok_or_else(|| project.missing(name)));
                let path = path.map_err(|fault| fault.at(&pointer))?;
                pointer = Pointer::root(path);
                json::read(json::parse(&project.read(path)?, path)?, &pointer)?
            }
        };
        let mut prefabs = Self::default();
        for (name, prefab) in typed {
            if prefabs.by_name.insert(fold(&name), prefabs.holders.len()).is_some() {
                return Err(json::repeated_key(&name).at(&pointer.join(&name)).into());
            }
            let prefab = Some(Arc::new(Instance { name: name.clone(), root: prefab.into() }));
            prefabs.holders.push(Item { name, prefab, ..Item::new(blank.clone()) });
        }
        Ok(prefabs)
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.by_name.get(&fold(name)).copied().filter(|_| !name.is_empty())
    }

    /// Gives `item` the prefab that its `$prefab` names, else that of its id or name.
    pub fn give(&mut self, item: &mut Item) -> Result<(), Diagnostic> {
        let asked = item.dataset.core.prefab.map(|column| item.own_value(column)).transpose()?;
        let position = match asked.filter(|asked| !asked.text.is_empty()) {
            Some(asked) => Some(self.position(&asked.text).ok_or_else(|| {
                Diagnostic::new(Code::TargetUnknown, format!("There is no prefab {}.", quoted(&asked.text)))
                    .hint("Add it to Prefabs.")
                    .suggest(&asked.text, self.holders.iter().map(|holder| &holder.name))
                    .at_cell(&asked.cell)
            })?),
            None if self.holders.is_empty() => None,
            None => self.position(&item.id).or_else(|| self.position(&item.name)),
        };
        if let Some(holder) = position.map(|position| &self.holders[position]) {
            (item.prefab, item.tuned) = (holder.prefab.clone(), holder.tuned.clone());
            self.taken.insert(holder.name.clone());
        }
        Ok(())
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(name)
    }
}
