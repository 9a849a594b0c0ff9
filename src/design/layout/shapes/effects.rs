//! What is done to a block as a whole.

use kurbo::{Affine, Rect};

use crate::design::layout::Pass;
use crate::design::layout::block::Effects;
use crate::design::layout::paint::Setting;
use crate::design::template::choices::{Blend, Flip};
use crate::paint::scene::{Group, Mix, Node};

impl Effects {
    /// The flip and then the rotation of a block that lies in `area`.
    pub fn turn(&self, area: Rect) -> Affine {
        let center = area.center();
        let rotation = if self.rotation_degrees == 0.0 {
            Affine::IDENTITY
        } else {
            Affine::rotate_about(self.rotation_degrees.to_radians(), center)
        };
        let (x, y) = match self.flip {
            None | Some(Flip::None) => return rotation,
            Some(Flip::Horizontal) => (-1.0, 1.0),
            Some(Flip::Vertical) => (1.0, -1.0),
            Some(Flip::Both) => (-1.0, -1.0),
        };
        rotation * Affine::new([x, 0.0, 0.0, y, center.x * (1.0 - x), center.y * (1.0 - y)])
    }

    pub fn blended(&self, mut nodes: Vec<Node>) -> Vec<Node> {
        match (self.blend.map_or(Mix::Normal, mix), &mut nodes[..]) {
            (Mix::Normal, _) | (_, []) => {}
            // What is faded is a layer already.
            (blend, [Node::Group(only)]) if only.blend == Mix::Normal => only.blend = blend,
            (blend, _) => nodes = vec![Node::Group(Group { blend, ..Group::of(nodes) })],
        }
        nodes
    }
}

impl Pass<'_> {
    /// A block's box with its bleed, in its own space. A flip brings another side of it to the card's edge.
    pub(in crate::design::layout) fn bled_box(&self, area: Rect, setting: Setting) -> Rect {
        let [across, turn, _, down, ..] = setting.transform.as_coeffs();
        if turn != 0.0 || across.min(down) > 0.0 {
            return self.reach_bleed(area);
        }
        let on_face = setting.transform.transform_rect_bbox(area);
        let reached = self.reach_bleed(on_face);
        if reached == on_face { area } else { setting.transform.inverse().transform_rect_bbox(reached) }
    }
}

fn mix(blend: Blend) -> Mix {
    match blend {
        Blend::Normal => Mix::Normal,
        Blend::Multiply => Mix::Multiply,
        Blend::Screen => Mix::Screen,
        Blend::Overlay => Mix::Overlay,
        Blend::Darken => Mix::Darken,
        Blend::Lighten => Mix::Lighten,
        Blend::ColorDodge => Mix::ColorDodge,
        Blend::ColorBurn => Mix::ColorBurn,
        Blend::HardLight => Mix::HardLight,
        Blend::SoftLight => Mix::SoftLight,
        Blend::Difference => Mix::Difference,
        Blend::Exclusion => Mix::Exclusion,
        Blend::Hue => Mix::Hue,
        Blend::Saturation => Mix::Saturation,
        Blend::Color => Mix::Color,
        Blend::Luminosity => Mix::Luminosity,
    }
}
