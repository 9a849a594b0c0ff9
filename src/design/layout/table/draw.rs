//! Paints a table: the grounds of its rows, its rules, and its texts.

use std::collections::HashSet;

use kurbo::{BezPath, Point, Rect};

use super::TableContent;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::design::layout::paint::Setting;
use crate::design::layout::resolver::Use;
use crate::design::layout::scope::Scope;
use crate::design::layout::{Pass, shapes};
use crate::design::template::choices::TableRules;
use crate::design::template::fill::Fill;
use crate::design::template::properties as props;
use crate::design::template::values::{FromText, Length};
use crate::paint::scene::{Color, Node, Paint};

const USUAL_RULE_MM: f64 = 0.15;
/// The rules above, below and beneath the header are this many times as wide as the others.
const HEAVY: f64 = 2.0;
/// How much of the text's colour the rules and the header's ground have, unless they are given one.
const RULE_STRENGTH: f64 = 0.6;
const HEADER_STRENGTH: f64 = 0.1;

pub struct Look {
    rules: TableRules,
    rule_width: Length,
    rule_color: Color,
    /// The text's, from which the usual colours follow, so that they suit a light card and a dark one.
    ink: Color,
    header_fill: Option<Fill>,
    /// None is that of the other cells.
    pub header_color: Option<Color>,
    stripe: Option<Fill>,
}

impl Pass<'_> {
    pub(super) fn table_look(&mut self, scope: &Scope<'_>) -> Look {
        // The cells report a Color that is wrong.
        let typed = self.resolver.text(scope, props::COLOR.name, Use::Value).map(|(typed, _)| typed);
        let ink =
            typed.and_then(|typed| Color::from_text(typed.text.trim(), typed.decimals).ok()).unwrap_or(Color::BLACK);
        let header_fill = self.get(scope, props::HEADER_BACKGROUND);
        let readable = match header_fill.as_ref().map(|fill| fill.paint(Rect::new(0.0, 0.0, 1.0, 1.0))) {
            Some(Paint::Solid(ground)) if ground.a > 200 && is_dark(ground) == is_dark(ink) => {
                Some(if is_dark(ground) { Color::WHITE } else { Color::BLACK })
            }
            _ => None,
        };
        Look {
            rules: self.get(scope, props::RULES).unwrap_or(TableRules::Rows),
            rule_width: self.get(scope, props::STROKE).map_or(Length::Mm(USUAL_RULE_MM), |width| width.0),
            rule_color: self.get(scope, props::STROKE_COLOR).unwrap_or(ink.faded(RULE_STRENGTH)),
            ink,
            header_fill,
            header_color: self.get(scope, props::HEADER_COLOR).or(readable),
            stripe: self.get(scope, props::STRIPE),
        }
    }

    /// Gives the size in points at which its texts were drawn.
    pub(in crate::design::layout) fn paint_table(
        &mut self,
        table: &mut TableContent,
        area: Rect,
        setting: Setting,
        out: &mut Vec<Node>,
    ) -> f64 {
        let grid = table.fit(area.size());
        let mut size_pt = table.size_pt();
        let top = area.y0 + (area.height() - grid.size().height).max(0.0) * table.valign;
        let xs = edges(area.x0, &grid.widths);
        let ys = edges(top, &grid.heights);
        let whole = Rect::from_origin_size(Point::new(area.x0, top), grid.size());
        table.paint_grounds(whole, &ys, out);
        out.extend(table.rules(whole, &xs, &ys));

        // What is true of one cell is mostly true of all, so each kind of warning is given once.
        let earlier = std::mem::take(&mut self.resolver.diagnostics);
        let other_lines = self.lines.len();
        let overflows = !grid.fits(area.size());
        if overflows {
            let warning =
                Diagnostic::new(Code::TextOverflow, format!("A table does not fit its box, even at {size_pt} pt."));
            self.report(table.origin.locate(warning.hint("Shorten it, enlarge the box, or lower MinFontSize.")));
        }
        for (row, y) in table.cells.chunks_mut(grid.widths.len()).zip(ys.windows(2)) {
            for (text, x) in row.iter_mut().zip(xs.windows(2)) {
                let Some(text) = text else { continue };
                let cell = Rect::new(x[0], y[0], x[1], y[1]) - grid.padding;
                size_pt = size_pt.min(self.paint_text(text, cell, setting, out));
            }
        }
        // As with a text that overflows, what it then runs into goes without saying.
        if overflows {
            self.lines.truncate(other_lines);
        }
        let mut codes = HashSet::new();
        let found = std::mem::replace(&mut self.resolver.diagnostics, earlier);
        self.resolver.diagnostics.extend(found.into_iter().filter(|fault| codes.insert(fault.code)));
        size_pt
    }
}

impl TableContent {
    fn paint_grounds(&self, whole: Rect, ys: &[f64], out: &mut Vec<Node>) {
        let look = &self.look;
        let mut rows = ys.windows(2).map(|y| Rect { y0: y[0], y1: y[1], ..whole });
        if let Some(header) = self.has_header.then(|| rows.next()).flatten() {
            let usual = Paint::Solid(look.ink.faded(HEADER_STRENGTH));
            out.push(Node::fill(
                shapes::rectangle(header),
                look.header_fill.as_ref().map_or(usual, |fill| fill.paint(header)),
            ));
        }
        if let Some(stripe) = &look.stripe {
            out.extend(rows.skip(1).step_by(2).map(|row| Node::fill(shapes::rectangle(row), stripe.paint(row))));
        }
    }

    /// All rules are one shape, so that none is darker where two cells share it, or where it crosses another.
    fn rules(&self, whole: Rect, xs: &[f64], ys: &[f64]) -> Option<Node> {
        let Look { rules, rule_width, rule_color, .. } = self.look;
        let thin = rule_width.mm(whole.width());
        // The outer ones lie inside the table, as a shape's line does.
        let span = |at: f64, width: f64, low: f64, high: f64| {
            let start = (at - width / 2.0).min(high - width).max(low);
            (start, start + width)
        };
        let mut path = BezPath::new();
        for (index, &y) in ys.iter().enumerate() {
            let is_heavy = index == 0 || index + 1 == ys.len() || (index == 1 && self.has_header);
            if is_heavy || matches!(rules, TableRules::Rows | TableRules::All) {
                let (y0, y1) = span(y, if is_heavy { HEAVY * thin } else { thin }, whole.y0, whole.y1);
                path.extend(shapes::rectangle(Rect { y0, y1, ..whole }));
            }
        }
        for (index, &x) in xs.iter().enumerate() {
            let is_outer = index == 0 || index + 1 == xs.len();
            if rules == TableRules::All || (rules == TableRules::Columns && !is_outer) {
                let (x0, x1) = span(x, if is_outer { HEAVY * thin } else { thin }, whole.x0, whole.x1);
                path.extend(shapes::rectangle(Rect { x0, x1, ..whole }));
            }
        }
        (rules != TableRules::None && thin > 0.0).then(|| Node::fill(path, Paint::Solid(rule_color)))
    }
}

/// Where each of the lengths begins when they lie end to end, and where the last one ends.
fn edges(start: f64, lengths: &[f64]) -> Vec<f64> {
    let ends = lengths.iter().scan(start, |end, length| {
        *end += length;
        Some(*end)
    });
    std::iter::once(start).chain(ends).collect()
}

fn is_dark(color: Color) -> bool {
    0.3 * f64::from(color.r) + 0.59 * f64::from(color.g) + 0.11 * f64::from(color.b) < 140.0
}
