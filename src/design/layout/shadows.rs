//! An element's `Shadow`: a blurred picture of its outline, which is painted once for all cards that share it.

use kurbo::{Affine, Rect, Vec2};

use super::shapes;
use crate::design::template::values::Shadow;
use crate::paint::scene::{Color, Group, Node, Paint, Picture, PictureSource};

/// As in CSS, the blur is twice the standard deviation.
pub fn cast(shadow: Shadow, nodes: &[Node], area: Rect) -> Option<Node> {
    let sigma_mm = shadow.blur.mm(area.width()) / 2.0;
    let picture = Picture::shadow(silhouette(nodes), shadow.color, sigma_mm)?;
    let offset = Vec2::new(shadow.offset.x.mm(area.width()), shadow.offset.y.mm(area.height()));
    Some(Node::transformed(Affine::translate(offset), vec![picture]))
}

/// The nodes with what does not change their outline taken out, so that cards with different art share one shadow.
fn silhouette(nodes: &[Node]) -> Vec<Node> {
    let solid = |rect| Node::fill(shapes::rectangle(rect), Paint::Solid(Color::BLACK));
    let mut plain: Vec<Node> = Vec::new();
    let mut covered: Option<Rect> = None;
    for node in nodes {
        if covered.zip(node.bounds()).is_some_and(|(covered, bounds)| covered.contains_rect(bounds)) {
            continue;
        }
        plain.push(match node {
            Node::Image(image) if matches!(&image.picture.source, PictureSource::Bitmap(file) if file.jpeg.is_some()) =>
            {
                covered = Some(image.visible);
                solid(image.visible)
            }
            Node::Group(group) => {
                Node::Group(Group { nodes: silhouette(&group.nodes), clip: group.clip.clone(), ..*group })
            }
            other => other.clone(),
        });
    }
    plain
}
