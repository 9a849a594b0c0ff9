//! The conditional formatting of an XLSX tab.

use ssfmt::FormatOptions;
use ssfmt::ast::Condition;

use super::formats::NumberStyle;
use crate::data::sheet::error_values::UNSHOWN;
use crate::data::sheet::marks::Address;
use crate::data::sheet::workbook::conditional::{Applied, Rule, Rules, area};
use crate::data::sheet::xml::Element;

/// The number format of a style that rules apply.
pub fn number_style(style: &Element) -> Option<NumberStyle> {
    let format = style.child("numFmt")?;
    Some(NumberStyle::of(format.number("numFmtId").unwrap_or(0), format.get("formatCode").as_deref()))
}

/// The rules of a `conditionalFormatting`, each with its priority. Those of newer kinds hold their areas and styles as
/// children.
pub fn read(list: &Element, styles: &[Option<NumberStyle>]) -> Vec<(u32, Rule<NumberStyle>)> {
    let ranges = list.get("sqref").map(String::from).or(list.child("sqref").map(Element::text)).unwrap_or_default();
    let of_range = |range: &str| {
        let (first, last) = range.split_once(':').unwrap_or((range, range));
        area(first, last)
    };
    let rule = |entry: &Element| {
        let listed = entry.number("dxfId").and_then(|id: usize| styles.get(id)?.clone());
        let format = listed.or_else(|| number_style(entry.child("dxf")?));
        let stops = entry.is("stopIfTrue");
        (format.is_some() || stops).then(|| {
            let areas = ranges.split_whitespace().filter_map(of_range).collect();
            (entry.number("priority").unwrap_or(0), Rule { areas, conditions: conditions(entry), format, stops })
        })
    };
    list.find_all("cfRule").into_iter().filter_map(rule).collect()
}

fn conditions(rule: &Element) -> Option<Vec<Condition>> {
    rule.get("type").filter(|kind| kind == "cellIs")?;
    let operands = rule.children().filter(|child| matches!(child.name(), "formula" | "f"));
    let operands: Vec<f64> = operands.map(|operand| operand.text().trim().parse().ok()).collect::<Option<_>>()?;
    Some(match (&*rule.get("operator")?, &operands[..]) {
        ("equal", &[value]) => vec![Condition::Equal(value)],
        ("notEqual", &[value]) => vec![Condition::NotEqual(value)],
        ("greaterThan", &[value]) => vec![Condition::GreaterThan(value)],
        ("greaterThanOrEqual", &[value]) => vec![Condition::GreaterOrEqual(value)],
        ("lessThan", &[value]) => vec![Condition::LessThan(value)],
        ("lessThanOrEqual", &[value]) => vec![Condition::LessOrEqual(value)],
        ("between", &[one, other]) => {
            vec![Condition::GreaterOrEqual(one.min(other)), Condition::LessOrEqual(one.max(other))]
        }
        _ => return None,
    })
}

/// What a cell shows in place of the text that its `own` format gives, if the rules change that.
pub fn shown(
    rules: &Rules<NumberStyle>,
    at: Address,
    number: Option<f64>,
    own: &NumberStyle,
    options: &FormatOptions,
) -> Option<String> {
    // A format treats all texts alike, so any stands for the cell's.
    let with = |style: &NumberStyle| number.map_or_else(|| style.text("text"), |number| style.number(number, options));
    rules.applied(at, number).into_iter().find_map(|applied| match applied {
        Applied::Surely(style) => Some(with(style)),
        Applied::Perhaps(style) => (with(style).trim() != with(own).trim()).then(|| UNSHOWN.to_owned()),
    })
}
