//! Merging JSON by element and property. The result is made of the three files' own text, so comments and layout stay.

use jsonc_parser::common::Ranged;
use serde_json::Value;

use super::layout::{Around, Body, Entry, Node};
use super::order::{Slot, Slots, lasting};
use super::{Clash, Clashes, agreed, lines};
use crate::base::json::{self, locate};
use crate::server::studio::compare::elements::{Place, label, pair_elements, pair_keys, shown};
use crate::server::studio::compare::pairing::Pairs;

/// None unless all three are JSON.
pub fn merge(base: &str, mine: &str, theirs: &str, clashes: &mut Clashes<'_>) -> Option<String> {
    let read = |file| Some((file, locate::tree(file)?, json::parse(str::as_bytes(file), "").ok()?));
    let parsed = [read(base)?, read(mine)?, read(theirs)?];
    let tops = parsed.each_ref().map(|(file, syntax, value)| Node { file, syntax, value });
    let [base, mine, theirs] = tops;
    let top = Place::default();
    let before = comments(tops.map(|node| &node.file[..node.syntax.start()]), &top, clashes);
    let inner = value(Some(base), mine, theirs, &top, clashes);
    let after = comments(tops.map(|node| &node.file[node.syntax.end()..]), &top, clashes);
    Some([before, inner, after].concat())
}

/// There is no `base` if both have added the value.
fn value(base: Option<Node<'_>>, mine: Node<'_>, theirs: Node<'_>, place: &Place, clashes: &mut Clashes<'_>) -> String {
    if let Some(Some(text)) = agreed(base.map(Node::text), Some(mine.text()), Some(theirs.text())) {
        return text.to_owned();
    }
    if let Some(shape) = Shape::shared(base.map(|base| base.value), mine.value, theirs.value) {
        return container(shape, base, mine, theirs, place, clashes);
    }
    let stays = match agreed(base.map(|base| base.value), Some(mine.value), Some(theirs.value)) {
        Some(outcome) if outcome == Some(theirs.value) => theirs.text(),
        Some(_) => mine.text(),
        None => clashes.settle(clash(place, Some(mine), Some(theirs)), mine.text(), theirs.text()),
    };
    stays.to_owned()
}

fn clash(place: &Place, mine: Option<Node<'_>>, theirs: Option<Node<'_>>) -> Clash {
    Clash {
        place: place.to_string(),
        mine: mine.map(|node| shown(node.value)),
        theirs: theirs.map(|node| shown(node.value)),
    }
}

/// How the entries of a value are told apart.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Object,
    /// Each position has its meaning, as in a width and a height.
    Tuple,
    List,
}

impl Shape {
    /// None if the values can only be taken whole.
    fn shared(base: Option<&Value>, mine: &Value, theirs: &Value) -> Option<Self> {
        let all = || base.into_iter().chain([mine, theirs]);
        if all().all(Value::is_object) {
            return Some(Self::Object);
        }
        let lists: Vec<&Vec<Value>> = all().map(Value::as_array).collect::<Option<_>>()?;
        let entries = || lists.iter().copied().flatten();
        if entries().all(Value::is_object) {
            return Some(Self::List);
        }
        // Two new lists of plain values say nothing of how they would go together.
        base?;
        let is_measure =
            |entry: &Value| entry.as_str().is_none_or(|text| text.starts_with(|c: char| c.is_ascii_digit()));
        if entries().any(|entry| !entry.is_object() && is_measure(entry)) {
            lists.iter().all(|list| list.len() == lists[0].len()).then_some(Self::Tuple)
        } else {
            Some(Self::List)
        }
    }

    fn pair(self, old: Option<Node<'_>>, new: Node<'_>) -> Pairs {
        fn keys(value: Option<&Value>) -> Vec<&str> {
            value.and_then(Value::as_object).into_iter().flat_map(|fields| fields.keys()).map(String::as_str).collect()
        }
        fn list(value: Option<&Value>) -> &[Value] {
            value.and_then(Value::as_array).map_or(&[], Vec::as_slice)
        }
        let old = old.map(|old| old.value);
        let new = Some(new.value);
        match self {
            Self::Object => pair_keys(&keys(old), &keys(new)),
            Self::List => pair_elements(list(old), list(new)),
            Self::Tuple => {
                let places: Vec<_> = (0..list(new).len()).map(Some).collect();
                Pairs { old_of: places.clone(), new_of: places }
            }
        }
    }

    /// Pairs what both have added: the same key, or in a list the same value.
    fn twins(self, mine: (&Body<'_>, &Pairs), theirs: (&Body<'_>, &Pairs)) -> Pairs {
        let added = |(body, pairs): (&Body<'_>, &Pairs)| -> Vec<Option<String>> {
            let sign = |entry: &Entry<'_>| match self {
                Self::Object => entry.key.to_ascii_lowercase(),
                Self::Tuple | Self::List => entry.node.value.to_string(),
            };
            body.entries.iter().zip(&pairs.old_of).map(|(entry, old)| old.is_none().then(|| sign(entry))).collect()
        };
        let mine = added(mine);
        let theirs = added(theirs);
        let mut twins = Pairs::none(mine.len(), theirs.len());
        twins.join_in_order(&mine, &theirs, Option::as_ref);
        twins
    }
}

fn container(
    shape: Shape,
    base: Option<Node<'_>>,
    mine: Node<'_>,
    theirs: Node<'_>,
    place: &Place,
    clashes: &mut Clashes<'_>,
) -> String {
    let bodies = [base.map(Node::body).unwrap_or_default(), mine.body(), theirs.body()];
    let [base_body, my_body, their_body] = &bodies;
    let my_pairs = shape.pair(base, mine);
    let their_pairs = shape.pair(base, theirs);
    let twins = shape.twins((my_body, &my_pairs), (their_body, &their_pairs));
    let slots = Slots::new(&my_pairs, &their_pairs, &twins);
    let order = match slots.agreed_order() {
        Some(order) => order,
        None if shape == Shape::Object => lasting(&slots.theirs),
        None => chosen_order(&slots, base_body, place, clashes),
    };

    // Which entries there are is settled first, since only the last may lack a comma.
    let mut entries = Vec::new();
    for slot in slots.around(order) {
        let old = slot.base.map(|at| base_body.entries[at]);
        let own = slot.mine.map(|at| my_body.entries[at]);
        let other = slot.theirs.map(|at| their_body.entries[at]);
        let Some(known) = old.or(own).or(other) else { continue };
        let place = if shape == Shape::Object { place.key(known.key) } else { place.entry(known.node.value) };
        entries.extend(entry(old, own, other, &place, clashes));
    }

    let [old_comma, my_comma, their_comma] = bodies.each_ref().map(|body| body.ends_with_comma);
    let ends_with_comma = agreed(old_comma, my_comma, their_comma) == Some(true);
    let (open, close) = if shape == Shape::Object { ('{', '}') } else { ('[', ']') };
    let mut text = String::from(open);
    let mut remark = comments(bodies.each_ref().map(|body| body.opening), place, clashes);
    let count = entries.len();
    for (at, (around, value)) in entries.into_iter().enumerate() {
        push_gap(&mut text, &remark, &around.above);
        text.extend([around.head, value, around.before_comma]);
        if at + 1 < count || ends_with_comma {
            text.push(',');
        }
        remark = around.remark;
    }
    push_gap(&mut text, &remark, &comments(bodies.each_ref().map(|body| body.closing), place, clashes));
    text.push(close);
    text
}

/// A remark runs to the end of its line, and must not swallow what now follows it.
fn push_gap(text: &mut String, remark: &str, below: &str) {
    text.push_str(remark);
    if remark.contains("//") && !below.starts_with('\n') {
        text.push('\n');
    }
    text.push_str(below);
}

fn chosen_order(slots: &Slots, base: &Body<'_>, place: &Place, clashes: &mut Clashes<'_>) -> Vec<Slot> {
    let mine = lasting(&slots.mine);
    let theirs = lasting(&slots.theirs);
    let listed = |order: &[Slot]| {
        let labels = order.iter().filter_map(|slot| Some(label(base.entries[slot.base?].node.value)));
        Some(labels.collect::<Vec<_>>().join(", "))
    };
    let clash = Clash { place: format!("The order of {place}"), mine: listed(&mine), theirs: listed(&theirs) };
    clashes.settle(clash, mine, theirs)
}

/// The merged entry with its value's text, unless it is removed.
fn entry<'a>(
    base: Option<Entry<'a>>,
    mine: Option<Entry<'a>>,
    theirs: Option<Entry<'a>>,
    place: &Place,
    clashes: &mut Clashes<'_>,
) -> Option<(Around<String>, String)> {
    let (base, mine, theirs) = match (mine, theirs) {
        (Some(mine), Some(theirs)) => (base, mine, theirs),
        _ => {
            let only = mine.or(theirs)?;
            match base {
                Some(base) if base.is_like(&only) => return None,
                // One has removed what the other has changed.
                Some(_) => {
                    let both = clash(place, mine.map(|entry| entry.node), theirs.map(|entry| entry.node));
                    clashes.settle(both, mine, theirs)?;
                }
                None => {}
            }
            (None, only, only)
        }
    };
    let text = value(base.map(|base| base.node), mine.node, theirs.node, place, clashes);
    let all = [base.map(|base| base.around).unwrap_or_default(), mine.around, theirs.around];
    let around = Around {
        above: comments(all.map(|around| around.above), place, clashes),
        head: agreed(all[0].head, all[1].head, all[2].head).unwrap_or(theirs.around.head).to_owned(),
        before_comma: comments(all.map(|around| around.before_comma), place, clashes),
        remark: comments(all.map(|around| around.remark), place, clashes),
    };
    Some((around, text))
}

/// Comments with the spaces around them. Spaces alone never clash.
fn comments([base, mine, theirs]: [&str; 3], place: &Place, clashes: &mut Clashes<'_>) -> String {
    if let Some(text) = agreed(base, mine, theirs) {
        return text.to_owned();
    }
    let [old_words, my_words, their_words] = [base, mine, theirs].map(|text| Vec::from_iter(text.split_whitespace()));
    match agreed(&old_words, &my_words, &their_words) {
        Some(words) if *words == their_words => theirs.to_owned(),
        Some(_) => mine.to_owned(),
        None => {
            let place = format!("{place}: a comment");
            // The lines of a block comment cannot stand alone.
            if [base, mine, theirs].iter().any(|text| text.contains("/*")) {
                let both = Clash { place, mine: Some(mine.trim().into()), theirs: Some(theirs.trim().into()) };
                return clashes.settle(both, mine, theirs).to_owned();
            }
            lines::merge(base, mine, theirs, &|_| place.clone(), clashes)
        }
    }
}
