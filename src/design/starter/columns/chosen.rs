//! The roles that a designer gives.

use std::collections::BTreeMap;

use super::{Column, Role};
use crate::base::diagnostic::{Code, Diagnostic, column_letters, quoted};
use crate::data::sheet::parse_column;

/// Puts the designer's roles, which are by column letter, over the guesses. No other guess changes, but for a column
/// that loses a role which only one can have.
pub fn choose(columns: &mut [Column], roles: &BTreeMap<String, Role>) -> Result<(), Diagnostic> {
    let mut chosen: Vec<(usize, Role)> = Vec::new();
    for (letter, &role) in roles {
        let index = parse_column(letter.trim());
        let at = columns.iter().position(|column| Some(column.index) == index).ok_or_else(|| {
            let letters = columns.iter().map(|column| column_letters(column.index));
            Diagnostic::new(Code::ColumnUnknown, format!("The sheet has no column {}.", quoted(letter)))
                .hint(format!("Its columns are {}.", letters.collect::<Vec<_>>().join(", ")))
        })?;
        if let Some(&(other, _)) = chosen.iter().find(|(_, taken)| *taken == role && role.is_single()) {
            let [one, other] = [other, at].map(|at| column_letters(columns[at].index));
            let message = format!("The columns {one} and {other} cannot both be {}.", role.label());
            return Err(Diagnostic::new(Code::OptionInvalid, message).hint("Give one of them another role."));
        }
        chosen.push((at, role));
    }
    chosen.retain(|&(at, role)| !columns[at].has(role));
    for &(_, role) in chosen.iter().filter(|(_, role)| role.is_single()) {
        for column in columns.iter_mut().filter(|column| column.has(role)) {
            let is_printed = matches!(role, Role::Name | Role::Cost | Role::Colour);
            let other = if column.usual_length() <= 4 { Role::Stat } else { Role::Detail };
            column.role = Some(if is_printed { other } else { Role::Unused });
            column.reason = (!is_printed).then(|| format!("another column is {}", role.label()));
        }
    }
    for (at, role) in chosen {
        columns[at].role = Some(role);
        columns[at].reason = None;
    }
    Ok(())
}
