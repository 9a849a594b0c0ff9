//! A drawing written out again with no style sheet, and with each element's styles in the words that usvg knows.

use std::borrow::Cow;
use std::fmt::Write;
use std::rc::Rc;

use quick_xml::escape::escape;
use roxmltree::{NS_XML_URI, Node};

use super::cascade::{BYTES_PER_STEP, Cascade, Scope};
use super::elements::{self, Role};
use super::showing::{Parts, StandIn};
use super::{css, faces, fixed_stroke, properties, survey, values};

/// In user units, far more than any page.
const VAST: f64 = 1e6;
/// The size at which browsers set capitals in the place of the small ones that a font lacks.
const SMALL_CAPS_SIZE: &str = "70%";

#[derive(Clone, Copy, PartialEq)]
pub enum Clones {
    Linked,
    /// Each has an original of its own, whose styles depend on where it shows.
    Copied,
}

#[derive(Clone, Copy)]
pub enum Purpose<'p> {
    Draw { unseen: &'p Parts },
    Survey { marked: &'p Parts },
}

#[derive(Clone, Copy)]
pub struct Plan<'p> {
    pub purpose: Purpose<'p>,
    pub clones: Clones,
    /// The texts and spans whose font lacks the small capitals that they ask for.
    pub small_caps: &'p Parts,
}

pub fn all(cascade: &Cascade<'_>, plan: Plan<'_>) -> String {
    let mut writer = Writer { cascade, plan, out: String::new(), copies: 0 };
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
    plan: Plan<'c>,
    out: String,
    copies: usize,
}

impl<'a> Writer<'a, '_> {
    /// An element where it is written. One that is not seen becomes a definition, as a clone may still show it.
    fn child(&mut self, node: Node<'a, 'a>, parent: Rc<Scope<'a>>, naming: Naming) {
        let (start, end) = match (self.plan.purpose, naming) {
            (Purpose::Draw { unseen }, Naming::Own) if unseen.contains(&node.id()) => ("<defs>".to_owned(), "</defs>"),
            (Purpose::Survey { marked }, Naming::Own) if marked.contains(&node.id()) => {
                (format!("<g id=\"{}\">", survey::mark(node.id())), "</g>")
            }
            _ => (String::new(), ""),
        };
        self.out.push_str(&start);
        self.element(node, Some(parent), naming);
        self.out.push_str(end);
    }

    fn element(&mut self, node: Node<'a, 'a>, parent: Option<Rc<Scope<'a>>>, naming: Naming) {
        if !elements::is_svg(node) || node.has_tag_name("style") {
            return;
        }
        let Some(scope) = self.cascade.scope(node, parent) else { return };
        let is_survey = matches!(self.plan.purpose, Purpose::Survey { .. });
        let tag = match if is_survey { StandIn::of(&scope) } else { StandIn::Itself } {
            StandIn::Itself => node.tag_name().name(),
            StandIn::Group => "g",
            StandIn::Frame => return self.frame(&scope, naming),
            StandIn::Everywhere => return self.everywhere(node, naming),
            StandIn::Nothing => return,
        };
        let is_copied = self.plan.clones == Clones::Copied && tag == "use";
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
                Some(words) => self.words(&scope, &in_case(&scope, words)),
                None => self.child(child, scope.clone(), inner),
            }
        }
        _ = write!(self.out, "</{tag}>");
        if let Some(original) = original {
            self.out.push_str("<defs>");
            self.element(original, Some(scope), Naming::Copy(self.copies));
            self.out.push_str("</defs>");
        }
    }

    /// A side that is not given is that of a file, which may be of any size.
    fn frame(&mut self, scope: &Scope<'a>, naming: Naming) {
        let given = |name| scope.own(name).or(scope.node.attribute(name));
        self.out.push_str("<rect");
        self.id(scope.node, naming);
        for name in ["x", "y", "transform", "transform-origin", "filter", "display"] {
            if let Some(value) = given(name) {
                self.attribute(name, value);
            }
        }
        for name in ["width", "height"] {
            let side = given(name).filter(|side| side.parse::<svgtypes::Length>().is_ok());
            self.attribute(name, side.unwrap_or(&VAST.to_string()));
        }
        self.out.push_str(" stroke=\"none\"/>");
    }

    fn everywhere(&mut self, node: Node<'a, 'a>, naming: Naming) {
        self.out.push_str("<polygon");
        self.id(node, naming);
        _ = write!(self.out, " points=\"-{VAST} -{VAST} {VAST} -{VAST} {VAST} {VAST}\" stroke=\"none\"/>");
    }

    fn words(&mut self, scope: &Scope<'a>, words: &str) {
        if !self.plan.small_caps.contains(&scope.node.id()) || !faces::has_small_caps(scope) {
            return self.text(words);
        }
        let mut rest = words;
        while let Some(start) = rest.find(char::is_lowercase) {
            let (plain, small) = rest.split_at(start);
            let (small, after) =
                small.split_at(small.find(|letter: char| !letter.is_lowercase()).unwrap_or(small.len()));
            self.text(plain);
            _ = write!(self.out, "<tspan font-size=\"{SMALL_CAPS_SIZE}\">");
            self.text(&small.to_uppercase());
            self.out.push_str("</tspan>");
            rest = after;
        }
        self.text(rest);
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
