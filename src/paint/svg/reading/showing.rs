//! Which parts of a drawing do not show where it is used. Their faults are not those of a card.

use std::collections::HashSet;
use std::rc::Rc;

use roxmltree::{Document, Node, NodeId};

use super::cascade::{Cascade, Scope};
use super::elements::{self, Role};
use super::properties;

/// Elements, each where it is written. A clone of one is another matter.
pub type Parts = HashSet<NodeId>;

/// What is wanted of a drawing.
#[derive(Clone, Copy, Default)]
pub enum Extent<'a> {
    /// With all that lies beside the page, so that any object can be taken from it.
    #[default]
    All,
    /// All but these parts, which lie beside the page.
    Without(&'a Parts),
    /// The object with this id.
    Object(&'a str),
}

/// The parts that can be taken out of their place with no change to any other.
pub fn separable(xml: &Document<'_>) -> Parts {
    let cloned: HashSet<&str> = xml.descendants().filter_map(|node| elements::href(node)?.strip_prefix('#')).collect();
    let mut parts = Parts::new();
    let mut waiting = vec![xml.root_element()];
    while let Some(node) = waiting.pop() {
        let is_cloned = node.attribute("id").is_some_and(|id| cloned.contains(id));
        if !is_cloned && matches!(elements::role(node), Role::Group | Role::Switch) {
            parts.extend(separable_children(node).map(|child| child.id()));
            waiting.extend(node.children());
        }
    }
    parts
}

fn separable_children<'a>(node: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    let is_placed =
        |child: &Node<'_, '_>| !matches!(elements::role(*child), Role::Idle | Role::Definition | Role::Part);
    node.children().filter(is_placed).filter(move |_| elements::role(node) == Role::Group)
}

pub fn unseen(cascade: &Cascade<'_>, extent: Extent<'_>) -> Parts {
    let mut unseen = Parts::new();
    let top = match extent {
        Extent::All => return unseen,
        Extent::Without(parts) => {
            unseen.extend(parts);
            cascade.xml.root_element()
        }
        Extent::Object(id) => {
            let Some(&object) = cascade.with_id(id).first() else { return unseen };
            for (inner, outer) in object.ancestors().zip(object.ancestors().skip(1)) {
                unseen.extend(separable_children(outer).filter(|other| *other != inner).map(|other| other.id()));
            }
            object
        }
    };

    // Of the rest, those that are clear or hidden.
    let separable = separable(cascade.xml);
    let around: Vec<_> = top.ancestors().filter(Node::is_element).collect();
    let mut waiting = Vec::from_iter(around.into_iter().rev().fold(None, |outer, node| cascade.scope(node, outer)));
    while let Some(scope) = waiting.pop() {
        for inner in inner_scopes(cascade, &scope) {
            if separable.contains(&inner.node.id()) && is_invisible(cascade, &inner) {
                unseen.insert(inner.node.id());
            } else {
                waiting.push(inner);
            }
        }
    }
    unseen
}

fn inner_scopes<'a>(cascade: &Cascade<'a>, scope: &Rc<Scope<'a>>) -> Vec<Rc<Scope<'a>>> {
    let children = scope.node.children().filter(|child| elements::role(*child) != Role::Idle);
    children.filter_map(|child| cascade.scope(child, Some(scope.clone()))).collect()
}

fn is_invisible<'a>(cascade: &Cascade<'a>, scope: &Rc<Scope<'a>>) -> bool {
    let is_hidden = || {
        matches!(elements::role(scope.node), Role::Image | Role::Text)
            && !scope.is_visible()
            && inner_scopes(cascade, scope).iter().all(|span| is_invisible(cascade, span))
    };
    !scope.node.children().any(elements::reveals) && (scope.is_clear() || is_hidden())
}

/// What takes an element's place while it is found out where each part lies.
#[derive(Clone, Copy, PartialEq)]
pub enum StandIn {
    Itself,
    /// A rectangle with its place and size.
    Frame,
    Group,
    Nothing,
    /// Its place cannot be known, so it is taken to be everywhere.
    Everywhere,
}

impl StandIn {
    pub fn of(scope: &Scope<'_>) -> Self {
        const MOVING: [&str; 6] = ["transform", "translate", "rotate", "scale", "offset", "animation"];
        let node = scope.node;
        let moves = |name: &str| {
            name == "d" || properties::is_geometry(name) || MOVING.iter().any(|start| name.starts_with(start))
        };
        let is_moved = scope.sets.iter().any(|set| set.refused.is_some() && moves(set.name));
        match node.tag_name().name() {
            _ if scope.parent.is_none() => Self::Itself,
            _ if is_moved || node.children().any(elements::is_animation) => Self::Everywhere,
            "use" if elements::href(node).is_some_and(|href| !href.starts_with('#')) => Self::Everywhere,
            "foreignObject" if scope.own("overflow") == Some("visible") => Self::Everywhere,
            "foreignObject" if node.parent().is_some_and(|outer| outer.has_tag_name("switch")) => Self::Itself,
            "image" | "foreignObject" => Self::Frame,
            "flowRoot" | "flowRegion" => Self::Group,
            tag if tag.starts_with("flow") => Self::Nothing,
            _ if elements::role(node) == Role::Unknown => Self::Everywhere,
            _ => Self::Itself,
        }
    }
}
