//! The conditional formatting of an ODS tab. LibreOffice saves a cell's text as it would be without it.

use ssfmt::ast::Condition;

use super::styles::Styles;
use crate::data::sheet::workbook::conditional::{Rule, area};
use crate::data::sheet::xml::Element;

/// The rules of a `conditional-formats`. Their number formats are not read.
pub fn read(lists: &Element, styles: &Styles) -> Vec<Rule<()>> {
    let mut rules = Vec::new();
    for list in lists.children() {
        let ranges = list.get("target-range-address").unwrap_or_default();
        // The titles of tabs are in quotes if they have spaces.
        let ranges: String = ranges.split('\'').step_by(2).collect();
        let of_range = |range: &str| {
            let mut corners = range.split(':').filter_map(|corner| corner.rsplit('.').next());
            let first = corners.next()?;
            area(first, corners.next().unwrap_or(first))
        };
        for entry in list.children() {
            let Some(style) = entry.get("apply-style-name").or(entry.get("style")) else { continue };
            rules.push(Rule {
                areas: ranges.split_whitespace().filter_map(of_range).collect(),
                conditions: entry.get("value").and_then(|test| condition(&test)).map(|condition| vec![condition]),
                format: styles.has_number_format(&style).then_some(()),
                stops: true,
            });
        }
    }
    rules
}

fn condition(test: &str) -> Option<Condition> {
    let (sign, value) = test.split_at(test.find(|sign| !"<>=!".contains(sign))?);
    let value = value.trim().parse().ok()?;
    Some(match sign {
        "=" => Condition::Equal(value),
        "!=" => Condition::NotEqual(value),
        ">" => Condition::GreaterThan(value),
        ">=" => Condition::GreaterOrEqual(value),
        "<" => Condition::LessThan(value),
        "<=" => Condition::LessOrEqual(value),
        _ => return None,
    })
}
