//! A walk through all of a drawing that shows, which finds what cannot be drawn and what usvg would misread.

mod paint;
mod text;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use roxmltree::{Node, NodeId};

use super::cascade::{Cascade, Scope};
use super::elements::{self, Role};
use super::properties::Reach;
use super::rewrite::{self, Clones};
use super::showing::{Extent, Parts};
use super::{Unsupported, Usage, css, fixed_stroke, values};
use crate::base::diagnostic::quoted;
use crate::paint::fonts::Fonts;

/// Of one drawing. Whoever has mended these will hear of the rest.
const MOST_REPORTED: usize = 20;
const EXPORT: &str = "Do without it, or export the drawing as a PNG.";
const EMBED: &str = "Put what it links to into the drawing itself.";

pub struct Found {
    pub unsupported: Vec<Unsupported>,
    pub is_plain: bool,
    pub clones: Clones,
    pub takes_color: bool,
    /// The texts and spans whose small capitals must be made from capitals.
    pub small_caps: Parts,
}

pub struct Audit<'a, 'c> {
    cascade: &'c Cascade<'a>,
    usage: Usage<'c>,
    unseen: &'c Parts,
    fonts: &'c Fonts,
    found: Found,
    /// Definitions that have been named, and those of them that are still to be walked.
    named: HashSet<NodeId>,
    waiting: Vec<Node<'a, 'a>>,
    /// Of the elements around definitions.
    scopes: HashMap<NodeId, Rc<Scope<'a>>>,
    reported: HashSet<(NodeId, String)>,
    /// Some element has a value that cannot be drawn, so each shape must be checked for it.
    has_refused: bool,
    /// The walk is in a clip, where paint does not count.
    is_in_clip: bool,
}

impl<'a, 'c> Audit<'a, 'c> {
    pub fn run(cascade: &'c Cascade<'a>, usage: Usage<'c>, unseen: &'c Parts, fonts: &'c Fonts) -> Found {
        let is_plain = !cascade.sheet.is_misread;
        let mut audit = Self {
            cascade,
            usage,
            unseen,
            fonts,
            found: Found {
                unsupported: Vec::new(),
                is_plain,
                clones: Clones::Linked,
                takes_color: false,
                small_caps: Parts::new(),
            },
            named: HashSet::new(),
            waiting: Vec::new(),
            scopes: HashMap::new(),
            reported: HashSet::new(),
            has_refused: false,
            is_in_clip: false,
        };
        audit.sheets();
        let object = match usage.extent {
            Extent::Object(id) => cascade.with_id(id).first().copied(),
            Extent::All | Extent::Without(_) => None,
        };
        audit.waiting.push(object.unwrap_or(cascade.xml.root_element()));
        while let Some(top) = audit.waiting.pop() {
            audit.is_in_clip = top.has_tag_name("clipPath");
            let around = top.parent_element().and_then(|outer| audit.scope_of(outer));
            audit.element(top, around);
        }
        audit.found
    }

    fn sheets(&mut self) {
        const HINT: &str = "Export the drawing with its styles as attributes.";
        let xml = self.cascade.xml;
        for what in &self.cascade.sheet.unread {
            let sheet = xml.descendants().find(|node| node.has_tag_name("style"));
            self.report(sheet.unwrap_or(xml.root_element()), what.clone(), HINT);
            if self.found.unsupported.len() == MOST_REPORTED {
                break;
            }
        }
        if xml.root().children().filter_map(|node| node.pi()).any(|pi| pi.target == "xml-stylesheet") {
            self.report(xml.root_element(), "a style sheet in another file".to_owned(), HINT);
        }
    }

    fn report(&mut self, node: Node<'_, '_>, what: String, hint: &'static str) {
        if self.found.unsupported.len() < MOST_REPORTED && self.reported.insert((node.id(), what.clone())) {
            self.found.unsupported.push(Unsupported::at(node, what, hint));
        }
    }

    fn enter(&mut self, node: Node<'a, 'a>, parent: Option<Rc<Scope<'a>>>) -> Option<Rc<Scope<'a>>> {
        let scope = self.cascade.scope(node, parent)?;
        self.found.is_plain &= scope.is_plain;
        self.found.takes_color |= scope.takes_color;
        self.has_refused |= scope.sets.iter().any(|set| set.refused.is_some());
        let is_fixed = fixed_stroke::is_fixed(&scope);
        self.found.is_plain &= !is_fixed;
        if (is_fixed || scope.uses_variables) && scope.outwards().any(|outer| outer.node.has_tag_name("use")) {
            self.found.clones = Clones::Copied;
        }
        Some(scope)
    }

    /// Where the element is written.
    fn scope_of(&mut self, node: Node<'a, 'a>) -> Option<Rc<Scope<'a>>> {
        if let Some(known) = self.scopes.get(&node.id()) {
            return Some(known.clone());
        }
        let parent = node.parent_element().and_then(|outer| self.scope_of(outer));
        let scope = self.enter(node, parent)?;
        self.scopes.insert(node.id(), scope.clone());
        Some(scope)
    }

    fn element(&mut self, node: Node<'a, 'a>, parent: Option<Rc<Scope<'a>>>) {
        let role = elements::role(node);
        if role == Role::Idle {
            return;
        }
        let Some(scope) = self.enter(node, parent) else { return };
        let is_clear = !self.is_in_clip && scope.is_clear();
        let is_hidden = scope.own("display") == Some("none") && !matches!(role, Role::Definition | Role::Part);
        let is_replaced = node.attribute("id").is_some_and(|id| self.usage.boxes.iter().any(|one| one == id));
        if is_replaced {
            return;
        }
        if is_hidden || is_clear {
            for animation in node.children().filter(|child| elements::reveals(*child)) {
                self.element(animation, Some(scope.clone()));
            }
            return;
        }
        self.effects(&scope);
        match role {
            Role::Shape => self.painted(&scope, None),
            Role::Image => self.image(&scope),
            Role::Text => self.text(&scope),
            Role::Clone => self.clone(&scope),
            Role::Part => self.part(&scope),
            Role::Definition => self.follow_href(node),
            Role::Switch => return self.switch(&scope),
            Role::Unknown => return self.unknown(&scope),
            Role::Group | Role::Idle => {
                // A link inside a text is a span.
                if node.has_tag_name("a") {
                    self.letters(&scope);
                }
            }
        }
        for child in node.children().filter(|child| elements::role(*child) != Role::Definition) {
            if !self.unseen.contains(&child.id()) {
                self.element(child, Some(scope.clone()));
            }
        }
    }

    fn unknown(&mut self, scope: &Scope<'a>) {
        let node = scope.node;
        let tag = node.tag_name().name();
        let is_empty = match tag {
            "flowRoot" => elements::words(node).next().is_none(),
            "foreignObject" => {
                let has_no_room = ["width", "height"].iter().any(|side| css::is_zero(node.attribute(*side)));
                let is_blank = elements::words(node).next().is_none() && !node.children().any(|one| one.is_element());
                is_blank || (has_no_room && scope.own("overflow") != Some("visible"))
            }
            _ => false,
        };
        if !is_empty && (scope.is_visible() || elements::reveals(node)) {
            let (what, hint) = elements::described(tag);
            self.report(node, what, hint);
        }
    }

    /// A browser shows a piece of a web page where usvg shows what follows it, which is the same only if it is an image.
    fn switch(&mut self, scope: &Rc<Scope<'a>>) {
        let is_offered = |child: &Node<'_, '_>| {
            let needs_extension = child.attribute("requiredExtensions").is_some_and(|name| !name.contains("xhtml"));
            let is_english = |languages: &str| languages.split(',').any(|one| one.trim().starts_with("en"));
            let has_fallback = || match child.tag_name().name() {
                "foreignObject" => child.next_sibling_element().is_some_and(|next| next.has_tag_name("image")),
                _ => elements::role(*child) == Role::Unknown && child.next_sibling_element().is_some(),
            };
            !matches!(elements::role(*child), Role::Idle | Role::Definition)
                && !needs_extension
                && child.attribute("systemLanguage").is_none_or(is_english)
                && !has_fallback()
        };
        for child in scope.node.children().filter(is_offered) {
            self.found.is_plain &= !child.has_attribute("requiredFeatures");
            self.element(child, Some(scope.clone()));
            if elements::role(child) != Role::Unknown {
                break;
            }
        }
    }

    fn clone(&mut self, scope: &Rc<Scope<'a>>) {
        match (self.cascade.original(scope), elements::href(scope.node)) {
            (Some(original), _) => self.element(original, Some(scope.clone())),
            (None, Some(href)) if !href.is_empty() && !href.starts_with('#') => {
                self.report(scope.node, format!("a clone of {} in another file", quoted(href)), EMBED);
            }
            _ => {}
        }
    }

    fn image(&mut self, scope: &Scope<'a>) {
        if !scope.is_visible() {
            return;
        }
        self.refusals(scope, |reach| matches!(reach, Reach::Whole | Reach::Shapes), None);
        if let Some(href) = elements::href(scope.node).filter(|href| self.usage.is_nested && !href.starts_with("data:"))
        {
            self.report(scope.node, format!("a link to {} from inside another drawing", quoted(href)), EMBED);
        }
    }

    fn part(&mut self, scope: &Scope<'a>) {
        let node = scope.node;
        self.refusals(scope, |reach| reach == Reach::Parts, None);
        self.note_color(scope, scope.own("stop-color").or(scope.own("flood-color")));
        self.follow_href(node);
        for input in ["in", "in2"].into_iter().filter_map(|name| node.attribute(name)) {
            let is_result = || node.prev_siblings().any(|earlier| earlier.attribute("result") == Some(input));
            if matches!(input, "BackgroundImage" | "BackgroundAlpha" | "FillPaint" | "StrokePaint") && !is_result() {
                self.report(node, format!("a filter that reads {input}"), "Use a blend mode in its place.");
            }
        }
    }

    fn effects(&mut self, scope: &Scope<'a>) {
        for name in ["clip-path", "mask", "filter"] {
            let Some(value) = scope.own(name) else { continue };
            self.found.is_plain &= !rewrite::is_dangling(self.cascade, name, value);
            for id in css::words(value).filter_map(values::link) {
                self.follow(id);
            }
        }
    }

    fn follow_href(&mut self, node: Node<'a, 'a>) {
        match elements::href(node).map(|href| href.split_once('#').unwrap_or((href, ""))) {
            Some(("", id)) => _ = self.follow(id),
            Some((file, _)) if !node.has_tag_name("feImage") => {
                self.report(node, format!("a link to {}", quoted(file)), EMBED);
            }
            _ => {}
        }
    }

    /// The element with this id, which will be walked once.
    fn follow(&mut self, id: &str) -> Option<Node<'a, 'a>> {
        let all = self.cascade.with_id(id);
        let first = *all.first()?;
        if self.named.insert(first.id()) && elements::role(first) != Role::Unknown {
            let text = |node: &Node<'_, '_>| self.cascade.xml.input_text().get(node.range());
            self.found.is_plain &= all.last().is_none_or(|last| *last == first || text(last) == text(&first));
            self.waiting.push(first);
        }
        Some(first)
    }
}
