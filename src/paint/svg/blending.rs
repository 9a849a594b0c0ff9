//! A part of a drawing that has a blend mode blends with the card. A clip or an opacity around it would stop that.

use kurbo::BezPath;

use crate::paint::scene::{FillRule, Group, Mix, Node};

/// As [`Node::clipped`], but what blends still does.
pub fn cropped(path: BezPath, nodes: Vec<Node>) -> Node {
    pervious(Group { clip: Some((path, FillRule::NonZero)), ..Group::of(nodes) })
}

/// The group, with its clip and opacity on each of its parts if one of those blends.
pub fn pervious(mut group: Group) -> Node {
    if !group.nodes.iter().any(reaches_out) {
        return Node::Group(group);
    }
    let clip = group.clip.take();
    let opacity = std::mem::replace(&mut group.opacity, 1.0);
    let confined = |nodes| Group { clip: clip.clone(), opacity, ..Group::of(nodes) };
    let runs = group.nodes.chunk_by(|one, next| !reaches_out(one) && !reaches_out(next));
    let parts = runs.map(|run| match run {
        [Node::Group(inner)] if inner.blend != Mix::Normal => {
            let unblended = Node::Group(Group { blend: Mix::Normal, isolated: true, ..inner.clone() });
            Node::Group(Group { blend: inner.blend, ..confined(vec![unblended]) })
        }
        [node @ Node::Group(inner)] if reaches_out(node) => {
            let clip = clip.clone().map(|(path, rule)| (inner.transform.inverse() * path, rule));
            pervious(Group { clip, opacity, ..inner.clone() })
        }
        [node @ Node::Drawing(drawing)] if reaches_out(node) => pervious(confined(drawing.nodes.clone())),
        plain => Node::Group(confined(plain.to_vec())),
    });
    Node::Group(Group { nodes: parts.collect(), ..group })
}

/// The nodes of a drawing, with what blends let out of a clip that has none of the drawing beneath it. Figma puts such
/// a clip around each frame. Only the card is then reached, so the drawing's own look stays.
pub fn unframed(mut nodes: Vec<Node>) -> Vec<Node> {
    if let Some(Node::Group(lowest)) = nodes.first_mut()
        && lowest.blend == Mix::Normal
        && !lowest.is_faded_or_isolated()
    {
        lowest.nodes = unframed(std::mem::take(&mut lowest.nodes));
        if lowest.clip.is_some() {
            nodes[0] = pervious(std::mem::replace(lowest, Group::of(Vec::new())));
        }
    }
    nodes
}

/// Whether it blends with what lies outside it.
fn reaches_out(node: &Node) -> bool {
    match node {
        Node::Group(group) if group.blend != Mix::Normal => true,
        Node::Group(group) => {
            group.clip.is_none() && !group.is_faded_or_isolated() && group.nodes.iter().any(reaches_out)
        }
        Node::Drawing(drawing) => drawing.nodes.iter().any(reaches_out),
        _ => false,
    }
}
