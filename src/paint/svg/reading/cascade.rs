//! The styles of each element: its attributes, the rules that select it and its own `style`, with variables filled in.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::rc::Rc;

use roxmltree::{Document, Node};
use simplecss::{Declaration, DeclarationTokenizer};
use svgtypes::FontShorthand;

use super::properties::{self, Grammar, Property, Reach};
use super::sheet::Sheet;
use super::{css, elements, values};
use crate::paint::scene::Color;
use crate::paint::svg::expansion::TOO_MANY_STYLES;
use crate::paint::svg::recolor::hex;
use crate::paint::svg::rules::MOST_STEPS;

/// Of variables that are made of variables.
const DEEPEST: usize = 64;
/// So many bytes of a value take about as long as one step of a selector.
pub const BYTES_PER_STEP: usize = 4;

/// What an element says of one property.
pub struct Set<'a> {
    pub name: &'a str,
    pub reach: Reach,
    /// In the words that usvg knows.
    pub value: Option<Cow<'a, str>>,
    /// A stronger value, which cannot be drawn.
    pub refused: Option<String>,
}

/// An element where it shows. A clone's original has a scope inside each clone.
pub struct Scope<'a> {
    pub node: Node<'a, 'a>,
    pub parent: Option<Rc<Scope<'a>>>,
    pub depth: usize,
    pub sets: Vec<Set<'a>>,
    variables: HashMap<&'a str, &'a str>,
    /// usvg finds the same styles in the element as it is written.
    pub is_plain: bool,
    pub uses_variables: bool,
    /// It mixes a colour from a `currentColor` that the drawing does not set.
    pub takes_color: bool,
}

pub struct Cascade<'a> {
    pub xml: &'a Document<'a>,
    pub sheet: Sheet<'a>,
    by_id: OnceCell<HashMap<&'a str, Vec<Node<'a, 'a>>>>,
    steps: Cell<u64>,
    /// The `currentColor` where the drawing sets none.
    current: Color,
}

impl<'a> Cascade<'a> {
    pub fn new(xml: &'a Document<'a>, sheets: &'a [String], current: Color) -> Self {
        Self { xml, sheet: Sheet::parse(sheets), by_id: OnceCell::new(), steps: Cell::new(0), current }
    }

    /// Nothing once too much work has been done, after which all results are void.
    pub fn spend(&self, steps: usize) -> Option<()> {
        self.steps.set(self.steps.get() + steps as u64);
        self.allow().ok()
    }

    pub fn allow(&self) -> Result<(), &'static str> {
        if self.steps.get() > MOST_STEPS { Err(TOO_MANY_STYLES) } else { Ok(()) }
    }

    /// A browser takes the first, and usvg the last.
    pub fn with_id(&self, id: &str) -> &[Node<'a, 'a>] {
        let all = self.by_id.get_or_init(|| {
            let mut all = HashMap::<_, Vec<_>>::new();
            for (id, node) in self.xml.descendants().filter_map(|node| Some((node.attribute("id")?, node))) {
                all.entry(id).or_default().push(node);
            }
            all
        });
        all.get(id).map_or(&[], Vec::as_slice)
    }

    /// What a clone shows, unless that is missing or holds the clone.
    pub fn original(&self, clone: &Scope<'a>) -> Option<Node<'a, 'a>> {
        let original = *self.with_id(elements::href(clone.node)?.strip_prefix('#')?).first()?;
        clone.outwards().all(|outer| outer.node != original).then_some(original)
    }

    pub fn scope(&self, node: Node<'a, 'a>, parent: Option<Rc<Scope<'a>>>) -> Option<Rc<Scope<'a>>> {
        /// Of groups and clones together, as in the guard.
        const DEEPEST_SCOPE: usize = 1000;
        let depth = parent.as_ref().map_or(0, |parent| parent.depth + 1);
        self.spend(if depth > DEEPEST_SCOPE { MOST_STEPS as usize } else { 1 + depth / 8 })?;
        let variables = HashMap::new();
        let mut scope = Scope {
            node,
            parent,
            depth,
            sets: Vec::new(),
            variables,
            is_plain: true,
            uses_variables: false,
            takes_color: false,
        };

        let mut styles: Vec<_> = self.sheet.matching(node, &self.steps).collect();
        if let Some(style) = node.attribute("style") {
            let before = styles.len();
            styles.extend(css::declarations(style));
            let is_drawn = |one: &Declaration<'_>| properties::is_drawn(one.name);
            let own = styles[before..].iter().copied();
            scope.is_plain = own.clone().eq(DeclarationTokenizer::from(style))
                || own.filter(is_drawn).eq(DeclarationTokenizer::from(style).filter(is_drawn));
        }
        styles.sort_by_key(|one| one.important);
        scope.variables.extend(styles.iter().filter(|one| one.name.starts_with("--")).map(|one| (one.name, one.value)));

        for attribute in node.attributes().filter(|attribute| attribute.namespace().is_none()) {
            let name = attribute.name();
            let value = attribute.value().trim_ascii();
            let is_number = value.ends_with(|last: char| last.is_ascii_digit());
            if name != "d" && !(is_number && properties::is_geometry(name)) && properties::is_attribute(name) {
                // usvg takes the newer values of this one only from a style.
                scope.is_plain &= name != "image-rendering" || value == "auto" || value.starts_with("optimize");
                self.declare(&mut scope, name, value);
            }
        }
        for Declaration { name, value, .. } in styles.into_iter().filter(|one| !one.name.starts_with("--")) {
            self.spend(1 + value.len() / BYTES_PER_STEP / 8)?;
            let is_geometry = properties::is_geometry(name) && scope.has_geometry();
            scope.is_plain &= !is_geometry;
            self.declare(&mut scope, name, value);
        }
        if scope.sets.iter().any(|set| set.refused.is_some()) {
            self.mix_current_color(&mut scope);
        }
        Some(Rc::new(scope))
    }

    /// A colour that is made from `currentColor` is known only once the element's `color` is.
    fn mix_current_color(&self, scope: &mut Scope<'a>) {
        const CURRENT: &str = "currentcolor";
        for name in ["color", "fill", "stroke", "stop-color", "flood-color", "lighting-color"] {
            let written = scope.set(name).and_then(|set| set.refused.as_deref()).map(str::to_ascii_lowercase);
            let Some(written) = written.filter(|written| written.contains(CURRENT)) else { continue };
            let known = scope.outwards().skip(usize::from(name == "color")).find_map(|outer| outer.own("color"));
            let takes_color = known.is_none();
            let current = known.map_or_else(|| hex(self.current), str::to_owned);
            if self.spend(written.len() * current.len() / CURRENT.len()).is_none() {
                return;
            }
            scope.takes_color |= takes_color;
            scope.uses_variables = true;
            scope.put(name, &written.replace(CURRENT, &current), |plain| Cow::Owned(plain.into_owned()));
        }
    }

    fn declare(&self, scope: &mut Scope<'a>, name: &'a str, value: &'a str) {
        if !value.contains("var(") {
            return scope.declare(name, value, |plain| plain);
        }
        scope.is_plain = false;
        scope.uses_variables = true;
        let filled = self.filled(scope, value, 0);
        scope.declare(name, filled.as_deref().map_or("unset", str::trim), |plain| Cow::Owned(plain.into_owned()));
    }

    /// Nothing if a variable is not set and has no fallback.
    fn filled(&self, scope: &Scope<'a>, value: &str, depth: usize) -> Option<String> {
        self.spend(1 + scope.depth / 8 + value.len()).filter(|()| depth < DEEPEST)?;
        let mut filled = String::new();
        let mut rest = value;
        while let Some((before, after)) = rest.split_once("var(") {
            let (arguments, after) = after.split_at(css::find(after, b")")?);
            let (name, fallback) = arguments.split_once(',').map_or((arguments, None), |(name, or)| (name, Some(or)));
            let declared = scope.outwards().find_map(|outer| Some((outer, *outer.variables.get(name.trim())?)));
            let own = declared.and_then(|(outer, value)| self.filled(outer, value, depth + 1));
            filled += before;
            filled += &own.or_else(|| self.filled(scope, fallback?.trim(), depth + 1))?;
            rest = &after[1..];
        }
        Some(filled + rest)
    }
}

impl<'a> Scope<'a> {
    /// This one and those around it, innermost first.
    pub fn outwards(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |inner| inner.parent.as_deref())
    }

    pub fn set(&self, name: &str) -> Option<&Set<'a>> {
        self.sets.iter().find(|set| set.name == name)
    }

    pub fn own(&self, name: &str) -> Option<&str> {
        self.set(name)?.value.as_deref()
    }

    pub fn inherited(&self, name: &str) -> Option<&str> {
        self.outwards().find_map(|outer| outer.own(name).filter(|value| *value != "inherit"))
    }

    pub fn is_visible(&self) -> bool {
        self.inherited("visibility").is_none_or(|visibility| visibility == "visible")
    }

    pub fn is_clear(&self) -> bool {
        css::is_zero(self.own("opacity"))
    }

    fn has_geometry(&self) -> bool {
        matches!(self.node.tag_name().name(), "rect" | "circle" | "ellipse" | "image")
    }

    /// Takes shorthands apart. `keep` gives a value the life of the drawing.
    fn declare<'v>(&mut self, name: &'a str, value: &'v str, keep: fn(Cow<'v, str>) -> Cow<'a, str>) {
        match (name, value) {
            ("marker", _) => {
                ["marker-start", "marker-mid", "marker-end"].into_iter().for_each(|one| self.put(one, value, keep))
            }
            ("font", _) if let Ok(font) = FontShorthand::from_str(value) => {
                self.put("font-style", font.font_style.unwrap_or("normal"), keep);
                self.put("font-variant", font.font_variant.unwrap_or("normal"), keep);
                self.put("font-weight", font.font_weight.unwrap_or("normal"), keep);
                self.put("font-stretch", font.font_stretch.unwrap_or("normal"), keep);
                self.put("font-size", font.font_size, keep);
                self.put("font-family", font.font_family, keep);
            }
            ("text-decoration-line", "none") | ("font-variant-caps", "normal") => {}
            ("text-decoration-line", _) => self.put_as("text-decoration", value, keep),
            ("font-variant-caps", _) => self.put_as("font-variant", value, keep),
            _ if name.starts_with("background") && self.parent.is_some() => {}
            ("background", _) => self.put_as("background-color", value, keep),
            _ if properties::is_geometry(name) && !self.has_geometry() => {}
            _ => self.put(name, value, keep),
        }
    }

    /// Puts a value under another name than the one that it was written with.
    fn put_as<'v>(&mut self, name: &'a str, value: &'v str, keep: fn(Cow<'v, str>) -> Cow<'a, str>) {
        self.is_plain &= self.own(name) == Some(value);
        self.put(name, value, keep);
    }

    fn put<'v>(&mut self, name: &'a str, written: &'v str, keep: fn(Cow<'v, str>) -> Cow<'a, str>) {
        let Some(Property { grammar, reach, initial }) = properties::named(name) else { return };
        let is_drawn = !matches!(grammar, Grammar::Only(_));
        let is_own_color = name == "color" && (written == "inherit" || written.eq_ignore_ascii_case("currentColor"));
        let value = match written {
            _ if is_own_color => None,
            "inherit" if matches!(reach, Reach::Whole | Reach::Parts) => Some(written.into()),
            "inherit" => {
                self.sets.retain(|set| set.name != name);
                return;
            }
            "initial" => initial.map(Cow::Borrowed),
            "unset" | "revert" => None,
            _ => match values::plain(grammar, written).filter(|value| !value.is_empty()) {
                Some(value) => Some(value),
                // Browsers and Inkscape pass over a join of arcs.
                None if values::is_void(written) || (name, written) == ("stroke-linejoin", "arcs") => {
                    self.is_plain &= !is_drawn;
                    return;
                }
                None => {
                    self.is_plain &= !is_drawn;
                    let fallback = self.take(name).and_then(|weaker| weaker.value);
                    return self.sets.push(Set { name, reach, value: fallback, refused: Some(written.to_owned()) });
                }
            },
        };
        self.is_plain &= !is_drawn || value.as_deref() == Some(written);
        self.take(name);
        // A neutral value is kept only to hide what an outer element has.
        if value.is_some() && (is_drawn || self.outwards().skip(1).any(|outer| outer.set(name).is_some())) {
            self.sets.push(Set { name, reach, value: value.filter(|_| is_drawn).map(keep), refused: None });
        }
    }

    fn take(&mut self, name: &str) -> Option<Set<'a>> {
        /// An element with more has been reported, so the rest need not be kept.
        const MOST_SETS: usize = 200;
        self.sets.truncate(MOST_SETS);
        let at = self.sets.iter().position(|set| set.name == name)?;
        Some(self.sets.swap_remove(at))
    }
}
