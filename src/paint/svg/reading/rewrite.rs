//! A drawing written out again with no style sheet, and with each element's styles in the words that usvg knows.

use std::borrow::Cow;
use std::fmt::Write;
use std::rc::Rc;

use quick_xml::escape::escape;
use roxmltree::{NS_XML_URI, Node};

use super::cascade::{BYTES_PER_STEP, Cascade, Scope};
use super::elements::{self, Role};
use super::{css, fixed_stroke, properties, values};

#[derive(Clone, Copy, PartialEq)]
pub enum Clones {
    Linked,
    /// Each has an original of its own, whose styles depend on where it shows.
    Copied,
}

pub fn all(cascade: &Cascade<'_>, clones: Clones) -> String {
    let mut writer = Writer { cascade, clones, out: String::new(), copies: 0 };
    writer.element(cascade.xml.root_element(), None, Naming::Own);
    writer.out
}

/// Whether an effect names nothing of its kind. A browser then draws the element without it, and usvg draws nothing.
pub fn is_dangling(cascade: &Cascade<'_>, property: &str, value: &str) -> bool {
    let tag = match property {
        "mask" | "filter" => property,
        _ => return false,
    };
    let is_wrong = |id| cascade.with_id(id).first().is_none_or(|named| !named.has_tag_name(tag));
    css::words(value).filter_map(values::link).any(is_wrong)
}

/// Whether only a style says that the spaces of a text count.
pub fn must_keep_spaces(scope: &Scope<'_>) -> bool {
    let declared = scope.outwards().find_map(|outer| outer.node.attribute((NS_XML_URI, "space")));
    declared != Some("preserve") && matches!(scope.inherited("white-space"), Some("pre" | "pre-wrap" | "break-spaces"))
}

pub fn in_case<'w>(scope: &Scope<'_>, words: &'w str) -> Cow<'w, str> {
    match scope.inherited("text-transform") {
        Some("uppercase") => words.to_uppercase().into(),
        Some("lowercase") => words.to_lowercase().into(),
        _ => words.into(),
    }
}

/// Which id an element is written with.
#[derive(Clone, Copy)]
enum Naming {
    Own,
    /// It is the original of the clone with this number.
    Copy(usize),
    InsideCopy,
}

struct Writer<'a, 'c> {
    cascade: &'c Cascade<'a>,
    clones: Clones,
    out: String,
    copies: usize,
}

impl<'a> Writer<'a, '_> {
    fn element(&mut self, node: Node<'a, 'a>, parent: Option<Rc<Scope<'a>>>, naming: Naming) {
        if !elements::is_svg(node) || node.has_tag_name("style") {
            return;
        }
        let Some(scope) = self.cascade.scope(node, parent) else { return };
        let tag = node.tag_name().name();
        let is_copied = self.clones == Clones::Copied && tag == "use";
        let original = is_copied.then(|| self.cascade.original(&scope)).flatten();

        _ = write!(self.out, "<{tag}");
        self.id(node, naming);
        if original.is_some() {
            self.copies += 1;
            self.attribute("href", &format!("#{}", copy_id(self.copies)));
        } else if let Some(href) = elements::href(node) {
            self.attribute("href", href);
        }
        self.attributes(&scope);
        self.styles(&scope);
        self.out.push('>');

        let inner = if matches!(naming, Naming::Own) { Naming::Own } else { Naming::InsideCopy };
        for child in node.children() {
            match child.text().filter(|_| child.is_text()) {
                Some(words) => self.text(&in_case(&scope, words)),
                None => self.element(child, Some(scope.clone()), inner),
            }
        }
        _ = write!(self.out, "</{tag}>");
        if let Some(original) = original {
            self.out.push_str("<defs>");
            self.element(original, Some(scope), Naming::Copy(self.copies));
            self.out.push_str("</defs>");
        }
    }

    fn id(&mut self, node: Node<'a, 'a>, naming: Naming) {
        let is_shadowed =
            |id: &&str| elements::role(node) == Role::Definition && self.cascade.with_id(id).first() != Some(&node);
        match (naming, node.attribute("id").filter(|id| !is_shadowed(id))) {
            (Naming::Own, Some(id)) => self.attribute("id", id),
            (Naming::Copy(number), _) => self.attribute("id", &copy_id(number)),
            _ => {}
        }
    }

    /// Those that are not styles.
    fn attributes(&mut self, scope: &Scope<'a>) {
        const FIT: [&str; 2] = ["textLength", "lengthAdjust"];
        let node = scope.node;
        for attribute in node.attributes().filter(|attribute| attribute.namespace().is_none()) {
            let name = attribute.name();
            let is_style = properties::is_attribute(name) && !properties::is_geometry(name);
            let is_done = matches!(name, "id" | "href" | "class" | "style" | "requiredFeatures");
            if !is_style && !is_done && scope.own(name).is_none() {
                self.attribute(name, attribute.value());
            }
        }
        if elements::role(node) == Role::Text && must_keep_spaces(scope) {
            self.attribute("xml:space", "preserve");
        } else if let Some(space) = node.attribute((NS_XML_URI, "space")) {
            self.attribute("xml:space", space);
        }
        // A length for a whole text goes to the span that has all of its letters.
        if elements::role(node) == Role::Text
            && FIT.iter().all(|name| !node.has_attribute(*name))
            && let Some(fitted) = node.ancestors().find(|outer| outer.has_attribute("textLength"))
            && elements::words(fitted).all(|words| words.parent() == Some(node))
        {
            for (name, value) in FIT.into_iter().filter_map(|name| Some((name, fitted.attribute(name)?))) {
                self.attribute(name, value);
            }
        }
    }

    fn styles(&mut self, scope: &Scope<'a>) {
        let is_fixed = fixed_stroke::is_fixed(scope);
        let mut style = String::new();
        for (name, value) in scope.sets.iter().filter_map(|set| Some((set.name, set.value.as_deref()?))) {
            match name {
                "-inkscape-stroke" => {}
                "stroke-width" if is_fixed => {}
                _ if is_dangling(self.cascade, name, value) => {}
                _ if name == "image-rendering" || properties::is_style_only(name) => {
                    style += &format!("{name}:{value};")
                }
                _ => self.attribute(name, value),
            }
        }
        if is_fixed {
            self.attribute("stroke-width", &format!("{:e}", fixed_stroke::width(self.cascade, scope)));
        }
        if !style.is_empty() {
            self.attribute("style", &style);
        }
    }

    fn attribute(&mut self, name: &str, value: &str) {
        _ = write!(self.out, " {name}=\"");
        self.text(value);
        self.out.push('"');
    }

    fn text(&mut self, text: &str) {
        if self.cascade.spend(text.len() / BYTES_PER_STEP).is_some() {
            self.out.push_str(&escape(text));
        }
    }
}

fn copy_id(number: usize) -> String {
    format!("deckpress-copy-{number}")
}
