//! The rules of a drawing's style sheets.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use roxmltree::{Document, Node};
use simplecss::{Declaration, Selector, StyleSheet};

use super::css;
use super::properties::{self, is_drawn};
use crate::base::diagnostic::quoted;
use crate::paint::svg::rules::{Counted, LONGEST_SELECTOR, ROOT_ATTRIBUTE, Rules};

/// Of rules inside `@media` and `@supports`.
const DEEPEST: usize = 8;

/// With `:root` put as an attribute, which the selectors can test for.
pub fn texts(xml: &Document<'_>) -> Vec<String> {
    Rules::sheets(xml).iter().map(|sheet| sheet.replace(":root", &format!("[{ROOT_ATTRIBUTE}]"))).collect()
}

struct Rule<'a> {
    selector: Selector<'a>,
    declarations: Rc<[Declaration<'a>]>,
}

#[derive(Default)]
pub struct Sheet<'a> {
    rules: Vec<Rule<'a>>,
    /// The places of the rules that select one class and no more, as Illustrator's hundreds do.
    by_class: HashMap<&'a str, Vec<usize>>,
    others: Vec<usize>,
    /// The families of its `@font-face` rules.
    pub fonts: Vec<&'a str>,
    /// What it has that cannot be followed.
    pub unread: Vec<String>,
    /// usvg would find other rules in it.
    pub is_misread: bool,
}

impl<'a> Sheet<'a> {
    pub fn parse(texts: &'a [String]) -> Self {
        let mut sheet = Self::default();
        let mut as_usvg = 0;
        for text in texts {
            sheet.add(text, 0);
            as_usvg += StyleSheet::parse(text).rules.iter().map(|rule| drawn_bytes(&rule.declarations)).sum::<usize>();
        }
        let mut own = 0;
        for same in sheet.rules.chunk_by(|one, next| Rc::ptr_eq(&one.declarations, &next.declarations)) {
            own += same.len() * drawn_bytes(&same[0].declarations);
        }
        sheet.is_misread |= own != as_usvg;
        sheet
    }

    /// The declarations for an element, from the weakest to the strongest.
    pub fn matching(&self, node: Node<'a, 'a>, steps: &Cell<u64>) -> impl Iterator<Item = Declaration<'a>> {
        let classes = node.attribute("class").unwrap_or_default().split_ascii_whitespace();
        let mut found: Vec<usize> = classes.filter_map(|class| self.by_class.get(class)).flatten().copied().collect();
        let counted = Counted { node, steps };
        found.extend(self.others.iter().filter(|&&at| self.rules[at].selector.matches(&counted)));
        steps.set(steps.get() + (found.len() + self.others.len() / 8) as u64);
        found.sort_by_key(|&at| (self.rules[at].selector.specificity(), at));
        found.into_iter().flat_map(|at| self.rules[at].declarations.iter().copied())
    }

    fn add(&mut self, text: &'a str, depth: usize) {
        for (head, body) in css::blocks(text) {
            let Some(rule) = head.strip_prefix('@') else {
                self.add_rule(head, body);
                continue;
            };
            let (name, rest) = rule.split_at(rule.find([' ', '(', '"', '\'', '\n']).unwrap_or(rule.len()));
            let holds = match name {
                "media" => media_holds(rest),
                "supports" => Some(!rest.trim_start().starts_with("not")),
                "font-face" => {
                    let family = css::declarations(body).find(|one| one.name == "font-family");
                    self.fonts.extend(family.map(|family| family.value.trim_matches(['"', '\''])));
                    Some(false)
                }
                // A font that is missing is reported where a text has it.
                "import" if rest.contains("font") => Some(false),
                "charset" | "namespace" | "page" => Some(false),
                _ if name.ends_with("keyframes") => Some(false),
                _ => None,
            };
            match holds {
                Some(false) => {}
                Some(true) if depth < DEEPEST => {
                    self.is_misread = true;
                    self.add(body, depth + 1);
                }
                _ => self.unread.push(format!("the rule {}", quoted(head))),
            }
        }
    }

    fn add_rule(&mut self, selectors: &'a str, body: &'a str) {
        let declarations: Rc<[_]> =
            css::declarations(body).filter(|one| properties::named(one.name).is_some()).collect();
        if declarations.is_empty() {
            return;
        }
        for text in css::split(selectors, b",") {
            let Some(selector) = Selector::parse(text).filter(|_| text.len() <= LONGEST_SELECTOR) else {
                // Nobody points at a card's art.
                if !["::", ":hover", ":focus", ":active", ":target"].iter().any(|state| text.contains(state)) {
                    self.unread.push(format!("the selector {}", quoted(text)));
                }
                continue;
            };
            self.is_misread |= text.contains(ROOT_ATTRIBUTE);
            let is_word = |class: &&str| class.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
            match text.strip_prefix('.').filter(is_word) {
                Some(class) => self.by_class.entry(class).or_default().push(self.rules.len()),
                None => self.others.push(self.rules.len()),
            }
            self.rules.push(Rule { selector, declarations: declarations.clone() });
        }
    }
}

fn drawn_bytes(declarations: &[Declaration<'_>]) -> usize {
    declarations.iter().filter(|one| is_drawn(one.name)).map(|one| one.name.len() + one.value.len()).sum()
}

/// On the light screen at which the drawing was made. Nothing if it depends on more than that.
fn media_holds(queries: &str) -> Option<bool> {
    let holds = |term: &str| match &*term.replace(' ', "").to_ascii_lowercase() {
        "only" | "and" | "all" | "screen" | "(prefers-color-scheme:light)" => Some(true),
        "print" | "(prefers-color-scheme:dark)" | "(forced-colors:active)" => Some(false),
        term if term.starts_with("(prefers-") => Some(term.ends_with("no-preference)")),
        _ => None,
    };
    let all = |query| css::words(query).try_fold(true, |all, term| Some(all & holds(term)?));
    css::split(queries, b",").try_fold(false, |any, query| Some(any | all(query)?))
}
