//! The parser copies what each `<use>` shows, so clones of clones can make a small file fill the memory.

use std::collections::HashMap;

use roxmltree::{Document, Node, NodeId, ParsingOptions};

/// Of path data. A byte of it takes about twenty once it is parsed.
const MOST_COPIED_BYTES: u64 = 32 << 20;
/// Other attributes, such as an embedded image, grow this much less.
const PLAIN_DISCOUNT: u64 = 16;
const DEEPEST: usize = 1000;

pub fn copy_too_much(text: &str) -> bool {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let has_clones = text.contains("<use") || text.contains(":use");
    let Some(Ok(document)) = has_clones.then(|| Document::parse_with_options(text, options)) else { return false };
    let mut tally = Tally { by_id: HashMap::new(), known: HashMap::new() };
    for node in document.descendants() {
        if let Some(id) = node.attribute("id") {
            tally.by_id.entry(id).or_insert(node);
        }
    }
    let clones = document.descendants().filter(|node| node.has_tag_name("use"));
    clones.map(|clone| tally.bytes(clone, 0)).fold(0, u64::saturating_add) > MOST_COPIED_BYTES
}

struct Tally<'a> {
    by_id: HashMap<&'a str, Node<'a, 'a>>,
    known: HashMap<NodeId, u64>,
}

impl<'a> Tally<'a> {
    fn bytes(&mut self, node: Node<'a, 'a>, depth: usize) -> u64 {
        if let Some(&known) = self.known.get(&node.id()) {
            return known;
        }
        if depth > DEEPEST {
            return u64::MAX;
        }
        // The parser leaves out a clone that is inside what it shows.
        self.known.insert(node.id(), 0);
        let own = node.attributes().map(|attribute| match attribute.name() {
            "d" | "points" => attribute.value().len() as u64,
            _ => attribute.value().len() as u64 / PLAIN_DISCOUNT,
        });
        let own = own.sum::<u64>() + node.text().filter(|_| node.is_text()).map_or(0, |text| text.len() as u64);
        let link = node.attributes().find(|attribute| attribute.name() == "href").filter(|_| node.has_tag_name("use"));
        let shown = link.and_then(|link| self.by_id.get(link.value().trim().strip_prefix('#')?).copied());
        let bytes =
            node.children().chain(shown).map(|inner| self.bytes(inner, depth + 1)).fold(own, u64::saturating_add);
        self.known.insert(node.id(), bytes);
        bytes
    }
}
