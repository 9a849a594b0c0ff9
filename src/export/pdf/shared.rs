//! The objects that a PDF holds once and any page may use: fonts, images, gradients and drawings. They are numbered in
//! the order in which they first appear.

use std::collections::HashMap;
use std::sync::Arc;

use kurbo::Affine;
use pdf_writer::Ref;

use super::bent_text;
use super::file::Ids;
use super::fonts::Fonts;
use super::gradients::Gradients;
use super::images::Images;
use crate::base::content::Hash;
use crate::base::units::MM_PER_INCH;
use crate::paint::scene::{Drawing, Node, Paint};

#[derive(Default)]
pub struct SharedObjects {
    pub fonts: Fonts,
    pub images: Images,
    pub gradients: Gradients,
    drawings: HashMap<Hash, SharedDrawing>,
    new_drawings: Vec<(Ref, Arc<Drawing>)>,
}

struct SharedDrawing {
    id: Ref,
    /// The largest at which it is shown so far, which decides the resolution of its pictures.
    scale: Option<f64>,
}

impl SharedObjects {
    pub fn add(&mut self, nodes: &[Node], dpi: f64, ids: &mut Ids) {
        self.nodes(nodes, Affine::scale(dpi / MM_PER_INCH), ids);
    }

    pub fn drawing(&self, drawing: &Drawing) -> Ref {
        self.drawings[&drawing.hash].id
    }

    pub fn take_new_drawings(&mut self) -> Vec<(Ref, Arc<Drawing>)> {
        std::mem::take(&mut self.new_drawings)
    }

    fn nodes(&mut self, nodes: &[Node], to_pixels: Affine, ids: &mut Ids) {
        for together in nodes.chunk_by(bent_text::follow_on) {
            let [node] = together else {
                bent_text::unseen_runs(together).for_each(|run| self.fonts.add(&run, ids));
                continue;
            };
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
                    let shared = self.drawings.entry(drawing.hash).or_insert_with(|| {
                        let id = ids.fresh();
                        self.new_drawings.push((id, drawing.clone()));
                        SharedDrawing { id, scale: None }
                    });
                    let scale = to_pixels.determinant().abs().max(0.0);
                    if shared.scale.is_none_or(|largest| scale > largest) {
                        shared.scale = Some(scale);
                        self.nodes(&drawing.nodes, to_pixels, ids);
                    }
                }
            }
        }
    }
}
