//! Numbers all that faces share, in the order in which it first appears.

use std::collections::HashMap;
use std::sync::Arc;

use kurbo::Affine;
use pdf_writer::Ref;

use super::file::Ids;
use super::fonts::Fonts;
use super::gradients::Gradients;
use super::images::Images;
use crate::base::content::Hash;
use crate::base::units::MM_PER_INCH;
use crate::paint::scene::{Drawing, Node, Paint};

#[derive(Default)]
pub struct Survey {
    pub fonts: Fonts,
    pub images: Images,
    pub gradients: Gradients,
    /// With the largest scale at which each is shown, which decides the resolution of its pictures.
    drawings: HashMap<Hash, (Ref, f64)>,
    new_drawings: Vec<(Ref, Arc<Drawing>)>,
}

impl Survey {
    pub fn add(&mut self, nodes: &[Node], dpi: f64, ids: &mut Ids) {
        self.nodes(nodes, Affine::scale(dpi / MM_PER_INCH), ids);
    }

    pub fn drawing(&self, drawing: &Drawing) -> Ref {
        self.drawings[&drawing.hash].0
    }

    pub fn take_new_drawings(&mut self) -> Vec<(Ref, Arc<Drawing>)> {
        std::mem::take(&mut self.new_drawings)
    }

    fn nodes(&mut self, nodes: &[Node], to_pixels: Affine, ids: &mut Ids) {
        for node in nodes {
            match node {
                Node::Shape(shape) => {
                    if let Paint::Gradient(gradient) = &shape.paint {
                        self.gradients.add(gradient, ids);
                    }
                }
                Node::Text(run) => self.fonts.add(run, ids),
                Node::Image(image) => self.images.add(image, to_pixels, ids),
                Node::Group(group) => self.nodes(&group.nodes, to_pixels * group.transform, ids),
                Node::Drawing(drawing) => {
                    let (_, largest) = self.drawings.entry(drawing.hash).or_insert_with(|| {
                        let id = ids.fresh();
                        self.new_drawings.push((id, drawing.clone()));
                        (id, -1.0)
                    });
                    let scale = to_pixels.determinant().abs().max(0.0);
                    if scale > *largest {
                        *largest = scale;
                        self.nodes(&drawing.nodes, to_pixels, ids);
                    }
                }
            }
        }
    }
}
