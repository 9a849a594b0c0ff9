//! The things that have attributes: characters, their gear, units.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Campaign, Change, Turn, check_room, forbidden, rendered_items, unknown};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::play::frame::FrameView;
use crate::play::framework::Framework;
use crate::play::value::{Scalar, Values};

const MOST_ELEMENTS: usize = 10_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Element {
    pub id: String,
    pub(super) framework: String,
    pub(super) owner: String,
    parent: Option<String>,
    item: Option<String>,
    pub(super) attributes: Values,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewElement {
    framework: String,
    #[serde(default)]
    #[schema(value_type = HashMap<String, Scalar>)]
    attributes: Values,
    /// A member's id. The parent's owner by default, else the caller.
    owner: Option<String>,
    /// The uid, id or address of a rendered item, whose name and properties fill the attributes that are not given.
    item: Option<String>,
    /// An element whose Framework lists this one among its children.
    parent: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Element)]
pub struct ElementView {
    id: String,
    framework: String,
    owner: String,
    parent: Option<String>,
    /// The id of the item that it was made from.
    item: Option<String>,
    /// With the derived values.
    #[schema(value_type = HashMap<String, Scalar>)]
    pub(super) attributes: Values,
    /// The names of its Frames.
    frames: Vec<String>,
}

impl Campaign {
    pub fn element(&self, id: &str) -> Result<&Element, Diagnostic> {
        self.elements.get(id).ok_or_else(|| unknown(Code::ElementUnknown, "element", id))
    }

    /// The element, if the caller may act with it.
    pub(super) fn own_element(&self, turn: &Turn, id: &str) -> Result<&Element, Diagnostic> {
        let element = self.element(id)?;
        if turn.speaks_for(&element.owner) {
            return Ok(element);
        }
        Err(forbidden(format!("Only its owner or a GM may use the element {}.", quoted(id))))
    }

    pub(super) fn framework_of(&self, element: &Element) -> Result<&Framework, Diagnostic> {
        self.game.rules.framework(&element.framework)
    }

    pub(super) fn values_of(&self, element: &Element) -> Result<Values, Diagnostic> {
        self.framework_of(element)?.values(&element.attributes)
    }

    pub fn view_element(&self, element: &Element) -> Result<ElementView, Diagnostic> {
        Ok(ElementView {
            id: element.id.clone(),
            framework: element.framework.clone(),
            owner: element.owner.clone(),
            parent: element.parent.clone(),
            item: element.item.clone(),
            attributes: self.values_of(element)?,
            frames: self.framework_of(element)?.frames.keys().cloned().collect(),
        })
    }

    pub fn view_elements(&self, owner: Option<&str>) -> Result<Vec<ElementView>, Diagnostic> {
        let wanted = self.elements.values().filter(|element| owner.is_none_or(|owner| element.owner == owner));
        wanted.map(|element| self.view_element(element)).collect()
    }

    pub fn view_frame(&self, element: &str, name: &str) -> Result<FrameView, Diagnostic> {
        let element = self.element(element)?;
        let framework = self.framework_of(element)?;
        let frame = framework.frames.get(name).ok_or_else(|| {
            let message = format!("The Framework {} has no Frame {}.", quoted(&framework.id), quoted(name));
            Diagnostic::new(Code::FrameUnknown, message).suggest(name, framework.frames.keys())
        })?;
        frame.fill(framework, &self.values_of(element)?)
    }

    pub fn add_element(&self, turn: &mut Turn, new: NewElement) -> Result<ElementView, Diagnostic> {
        check_room(self.elements.len() + 1, MOST_ELEMENTS, "elements")?;
        let framework = self.game.rules.framework(&new.framework)?;
        let parent = new.parent.as_deref().map(|parent| self.parent_for(turn, parent, framework)).transpose()?;
        let owner = new.owner.as_deref().or(parent.map(|parent| &*parent.owner)).unwrap_or(turn.caller()).to_owned();
        self.member(&owner)?;
        if !turn.speaks_for(&owner) {
            return Err(forbidden("Only a GM may make an element for somebody else."));
        }
        let item = new.item.as_deref().map(|item| self.game.items()?.find(item)).transpose()?;
        let mut attributes = framework.defaults.clone();
        for (name, value) in attributes.iter_mut().filter(|(name, _)| !new.attributes.contains_key(*name)) {
            if let Some(printed) = item.as_ref().and_then(|item| rendered_items::attribute(item, name, value.kind())) {
                *value = printed?;
            }
        }
        for (name, value) in new.attributes {
            let value = value.fit(framework.writable(&name)?, &name)?;
            attributes.insert(name, value);
        }
        let id = turn.new_id();
        let item = item.map(|item| item.id);
        let element = Element { id, framework: new.framework, owner, parent: new.parent, item, attributes };
        self.put_element(turn, element)
    }

    /// Fails if the new attributes leave a derived value without a result, since nobody could read the element then.
    pub(super) fn put_element(&self, turn: &mut Turn, element: Element) -> Result<ElementView, Diagnostic> {
        let view = self.view_element(&element)?;
        turn.changes.push(Change::Element(element));
        Ok(view)
    }

    fn parent_for(&self, turn: &Turn, id: &str, child: &Framework) -> Result<&Element, Diagnostic> {
        let parent = self.own_element(turn, id)?;
        if self.framework_of(parent)?.children.contains(&child.id) {
            return Ok(parent);
        }
        let message = format!("{} is not among the children of {}.", quoted(&child.id), quoted(&parent.framework));
        Err(Diagnostic::new(Code::ParentInvalid, message).hint("List it in that Framework's \"children\"."))
    }
}
