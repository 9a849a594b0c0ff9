//! The QR element: a square shape that carries a code, with the quiet zone that readers need around it.

use kurbo::{Affine, BezPath, Rect, Shape as _};
use qrcode::QrCode;

use super::path::PathForm;
use super::{CORNERS_PER_ELEMENT, Form, ShapeContent, rectangle};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::design::layout::Pass;
use crate::design::layout::block::BlockContent;
use crate::design::layout::paint::Setting;
use crate::design::layout::resolver::Use;
use crate::design::layout::scope::Scope;
use crate::design::template::fill::Fill;
use crate::design::template::properties as props;
use crate::paint::scene::{Color, Group, Node, Origin, Paint};

/// In modules, as ISO/IEC 18004 asks.
const QUIET_ZONE: usize = 4;
/// Under two and a half dots at 300 DPI.
const SMALLEST_MODULE_MM: f64 = 0.2;
/// The least by which the lightness of a code and its ground must differ, of 255.
const LEAST_CONTRAST: f64 = 80.0;

pub struct Qr {
    /// The dark modules, one unit each. As one path, they have no hairlines between them.
    modules: BezPath,
    /// In modules, with the quiet zone.
    side: f64,
    color: Color,
    /// Clear if the element has a `Background`.
    ground: Color,
    origin: Origin,
}

impl Pass<'_> {
    pub(in crate::design::layout) fn qr_content(&mut self, scope: &Scope<'_>) -> BlockContent {
        let Some(data) = self.get(scope, props::QR_SOURCE) else { return BlockContent::Nothing };
        let Some((_, origin)) = self.resolver.text(scope, props::SOURCE.name, Use::Value) else {
            return BlockContent::Nothing;
        };
        let modules = dark_modules(&data.0);
        if let Err(limit) = self.resolver.count_blocks(modules.elements().len() / CORNERS_PER_ELEMENT) {
            self.report(limit.at(&scope.element.pointer));
        }

        let color = self.get(scope, props::QR_COLOR).unwrap_or(Color::BLACK);
        let background = self.get(scope, props::BACKGROUND);
        let ground = if background.is_some() { Color::TRANSPARENT } else { Color::WHITE };
        if is_faint(color, background.as_ref()) {
            let warning = Diagnostic::new(Code::QrUnreadable, "A QR code is too like its ground to be scanned.");
            self.report(origin.locate(warning.hint("Give it a dark Color on a light Background.")));
        }
        let side = (data.0.width() + 2 * QUIET_ZONE) as f64;
        let qr = Some(Qr { modules, side, color, ground, origin });
        let form = Form::Path(PathForm::square().into());
        BlockContent::Shape(Box::new(ShapeContent { form, qr, ..ShapeContent::default() }))
    }

    pub(super) fn paint_qr(&mut self, qr: &Qr, area: Rect, setting: Setting) -> Node {
        let side_mm = area.size().min_side();
        let square = Rect::from_center_size(area.center(), (side_mm, side_mm));
        let printed_mm = side_mm * setting.transform.determinant().abs().sqrt();
        let least_mm = qr.side * SMALLEST_MODULE_MM;
        if setting.on_face && printed_mm < least_mm - 1e-6 {
            let message = format!("A QR code of {printed_mm:.1} mm is too fine to be scanned.");
            let hint = format!("Make it {} mm or more, or shorten its text.", least_mm.ceil());
            self.report(qr.origin.locate(Diagnostic::new(Code::QrUnreadable, message).hint(hint)));
        }
        let placed = Affine::translate(square.origin().to_vec2()) * Affine::scale(side_mm / qr.side);
        let ground = Node::fill(rectangle(square), Paint::Solid(qr.ground));
        let modules = Node::fill(placed * &qr.modules, Paint::Solid(qr.color));
        Node::Group(Group { is_qr: true, ..Group::of(vec![ground, modules]) })
    }
}

/// A rectangle for each run of dark modules in a row.
fn dark_modules(code: &QrCode) -> BezPath {
    let mut path = BezPath::new();
    for (row, y) in code.to_colors().chunks(code.width()).zip(QUIET_ZONE..) {
        let mut x = QUIET_ZONE;
        for run in row.chunk_by(|one, next| one == next) {
            if run[0] == qrcode::Color::Dark {
                path.extend(Rect::from_origin_size((x as f64, y as f64), (run.len() as f64, 1.0)).path_elements(0.0));
            }
            x += run.len();
        }
    }
    path
}

/// What shows through a clear ground is not known here.
fn is_faint(color: Color, background: Option<&Fill>) -> bool {
    let grounds = match background.map(|fill| fill.paint(Rect::new(0.0, 0.0, 1.0, 1.0))) {
        None => vec![Color::WHITE],
        Some(Paint::Solid(ground)) => vec![ground],
        Some(Paint::Gradient(gradient)) => gradient.stops.iter().map(|stop| stop.1).collect(),
    };
    let lightness = |Color { r, g, b, .. }| 0.3 * f64::from(r) + 0.59 * f64::from(g) + 0.11 * f64::from(b);
    let contrast = |ground: Color| (lightness(ground) - lightness(ground.tinted(color, 1.0))).abs();
    grounds.into_iter().any(|ground| ground.a == u8::MAX && contrast(ground) < LEAST_CONTRAST)
}
