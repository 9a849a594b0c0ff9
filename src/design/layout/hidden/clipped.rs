//! Letters that an element's `Clip` cuts off.

use std::cell::LazyCell;

use kurbo::{Affine, BezPath};

use super::{MOST_STEPS, Text};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::paint::polygon;
use crate::paint::scene::{FillRule, Node, encloses, visit};

/// A warning for each run among `nodes` that has a letter outside the clip. A faint text is an ornament.
pub fn clipped_texts(nodes: &[Node], clip: &BezPath, rule: FillRule) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let mut steps = 0;
    let clip = LazyCell::new(|| polygon::of(clip));
    visit(nodes, Affine::IDENTITY, &mut |node, transform| {
        let Node::Text(run) = node else { return };
        let Some(origin) = run.origin.as_ref().filter(|_| !(1..127).contains(&run.color.a)) else { return };
        steps += run.glyphs.len() * clip.elements().len();
        let Some(mut text) = Text::of(run, transform).filter(|_| steps < MOST_STEPS) else { return };
        text.showing = text.points().map(|point| f32::from(encloses(&clip, rule, point))).collect();
        if text.hidden_letter().is_some() {
            let message = format!("Letters of {} are cut off by the Clip around them.", quoted(&run.text));
            let hint = "Move the text inside that shape, or make it a sibling of the element with Clip.";
            warnings.push(origin.locate(Diagnostic::new(Code::TextHidden, message).hint(hint)));
        }
    });
    warnings
}
