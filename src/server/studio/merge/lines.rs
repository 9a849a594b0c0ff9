//! Merging by line, for what has no elements: comments, an SVG template, or JSON that is half typed.

use super::{Clash, Clashes, agreed};
use crate::server::studio::compare::pairing::Pairs;

/// `place` words a clash from the number of its first line in `mine`.
pub fn merge(
    base: &str,
    mine: &str,
    theirs: &str,
    place: &dyn Fn(usize) -> String,
    clashes: &mut Clashes<'_>,
) -> String {
    let [base, mine, theirs] = [base, mine, theirs].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let [in_mine, in_theirs] = [&mine, &theirs].map(|side| {
        let mut pairs = Pairs::none(base.len(), side.len());
        pairs.join_unique(&base, side, Some);
        pairs.new_of
    });
    // The lines that all three have cut the texts into stretches.
    let common = (0..base.len()).filter_map(|at| Some([at, in_mine[at]?, in_theirs[at]?]));
    let mut merged = String::new();
    let mut start = [0; 3];
    for end in common.chain([[base.len(), mine.len(), theirs.len()]]) {
        if end.iter().zip(&start).any(|(end, start)| end < start) {
            continue;
        }
        let own = &mine[start[1]..end[1]];
        let other = &theirs[start[2]..end[2]];
        match stretch(&base[start[0]..end[0]], own, other) {
            Some(lines) => merged.extend(lines),
            None => {
                let shown = |lines: &[&str]| (!lines.is_empty()).then(|| lines.concat().trim().to_owned());
                let clash = Clash { place: place(start[1] + 1), mine: shown(own), theirs: shown(other) };
                merged.push_str(&clashes.settle(clash, own, other).concat());
            }
        }
        merged.extend(base.get(end[0]).copied());
        start = end.map(|end| end + 1);
    }
    merged
}

fn stretch<'t>(base: &[&'t str], mine: &[&'t str], theirs: &[&'t str]) -> Option<Vec<&'t str>> {
    match agreed(base, mine, theirs) {
        Some(lines) => Some(lines.to_vec()),
        None if base.len() == mine.len() && base.len() == theirs.len() => {
            (0..base.len()).map(|at| agreed(base[at], mine[at], theirs[at])).collect()
        }
        None => None,
    }
}
