//! A scene without its volatile elements, which is what decides whether a piece must be printed again.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Effect, Group, Image, Node, Picture, PictureSource, Scene};
use crate::base::content::Hash;

impl Scene {
    /// The same as its hash if nothing in it is volatile, which stored snapshots rely on.
    pub fn lasting_hash(&self) -> Hash {
        match Lasting::default().nodes(&self.nodes) {
            Some(nodes) => Self { nodes, outline: self.outline.clone(), ..*self }.hash(),
            None => self.hash(),
        }
    }
}

/// What becomes of a node.
#[derive(Clone)]
enum Outcome {
    Stays,
    Goes,
    Becomes(Node),
}

#[derive(Default)]
struct Lasting {
    /// A shadow holds the shadows of its element's children, so each picture is met many times.
    pictures: HashMap<*const Picture, Outcome>,
}

impl Lasting {
    /// Nothing if none of them is volatile, or holds what is.
    fn nodes(&mut self, nodes: &[Node]) -> Option<Vec<Node>> {
        let outcomes: Vec<Outcome> = nodes.iter().map(|node| self.node(node)).collect();
        if outcomes.iter().all(|outcome| matches!(outcome, Outcome::Stays)) {
            return None;
        }
        let lasting = nodes.iter().zip(outcomes).filter_map(|(node, outcome)| match outcome {
            Outcome::Stays => Some(node.clone()),
            Outcome::Goes => None,
            Outcome::Becomes(other) => Some(other),
        });
        Some(lasting.collect())
    }

    fn node(&mut self, node: &Node) -> Outcome {
        match node {
            Node::Group(group) if group.volatile => Outcome::Goes,
            Node::Group(group) => match self.nodes(&group.nodes) {
                Some(nodes) => Outcome::Becomes(Node::Group(Group { nodes, clip: group.clip.clone(), ..*group })),
                None => Outcome::Stays,
            },
            Node::Image(image) => self.image(image),
            Node::Shape(_) | Node::Text(_) | Node::Drawing(_) => Outcome::Stays,
        }
    }

    fn image(&mut self, image: &Image) -> Outcome {
        let PictureSource::Effect { nodes, area, effect } = &image.picture.source else { return Outcome::Stays };
        let key = Arc::as_ptr(&image.picture);
        if let Some(known) = self.pictures.get(&key) {
            return known.clone();
        }
        let outcome = match (self.nodes(nodes), effect) {
            (None, _) => Outcome::Stays,
            // A shadow's own size follows what casts it.
            (Some(nodes), &Effect::Shadow { color, sigma_mm }) => {
                Picture::shadow(nodes, color, sigma_mm).map_or(Outcome::Goes, Outcome::Becomes)
            }
            (Some(nodes), effect) => Outcome::Becomes(Picture::effect(nodes, *area, effect.clone())),
        };
        self.pictures.insert(key, outcome.clone());
        outcome
    }
}
