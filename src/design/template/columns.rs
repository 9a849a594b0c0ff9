//! Which columns of its sheet a template reads, and for what.

use std::collections::BTreeSet;

use super::choices::Kind;
use super::element::{Element, Property};
use super::hexes::Coordinate;
use super::properties as props;
use super::reference::{Part, Pattern};
use super::{Template, in_language};
use crate::data::items::UsedColumns;
use crate::data::sheet::loose;

/// The endings of names such as `RowIndex` and `ListValue`, which need no column.
const BUILT_IN: [&str; 3] = ["index", "value", "itemcount"];

/// `{{Picture of {{Name}}}}` is the image that is named after a cell.
pub const PICTURE_OF: &str = "Picture of ";

/// Whether the name in a reference asks for such an image, and for no column.
pub fn is_picture_of(name: &Pattern) -> bool {
    matches!(&name.0[..], [Part::Text(text), _, ..] if text.eq_ignore_ascii_case(PICTURE_OF))
}

/// What the sources of one kind of element read.
#[derive(Default)]
struct Sources {
    columns: BTreeSet<String>,
    /// In lower case. A component's instance puts a column into them.
    properties: BTreeSet<String>,
    /// A formula may choose between columns of art. Those of one in a text are mostly numbers, which are not shown.
    reads_formulas: bool,
}

impl Template {
    pub fn used_columns(&self) -> UsedColumns {
        let mut names = BTreeSet::new();
        let mut needed = BTreeSet::new();
        let mut is_open = false;
        self.parts(&mut |part| {
            let Part::Cell { column, fallback, .. } = part else { return };
            match column.literal().map(str::trim) {
                Some(name) => {
                    names.insert(name.to_owned());
                    needed.extend((fallback.is_none() && self.needs_column(name)).then_some(name));
                }
                None => is_open |= !is_picture_of(column),
            }
        });
        let mut art = Sources { reads_formulas: true, ..Sources::default() };
        let mut texts = Sources::default();
        self.trees().for_each(|top| gather(top, &mut art, &mut texts));
        self.icons.values().filter_map(|icon| icon.property(props::SOURCE.name)).for_each(|source| art.add(source));
        self.properties(&mut |property| {
            if art.properties.contains(&property.name.to_lowercase()) {
                art.add(property);
            }
        });
        let in_all_languages = |names: BTreeSet<String>| names.iter().flat_map(|name| self.headers_of(name)).collect();
        UsedColumns {
            names: in_all_languages(names),
            needed: needed.into_iter().map(|name| self.headers_of(name)).collect(),
            art: in_all_languages(art.columns),
            texts: in_all_languages(texts.columns),
            is_open,
        }
    }

    /// The headers under which a reference may find its column.
    pub fn headers_of(&self, name: &str) -> Vec<String> {
        let languages = self.language.iter().chain(&self.fallback_language);
        languages.flat_map(|language| in_language(name, language)).chain([name.to_owned()]).collect()
    }

    fn needs_column(&self, name: &str) -> bool {
        let name = loose(name);
        let is_declared = self.data.fields.values().flatten().any(|field| loose(&field.name) == name);
        let is_built_in = BUILT_IN.iter().any(|ending| name.ends_with(ending)) && name != "value" && name != "index";
        let is_built_in = is_built_in || Coordinate::named(&name).is_some();
        // A path may lead into a prefab or an array.
        !is_declared && !is_built_in && !name.contains(['.', '[', '/', '<'])
    }
}

fn gather(element: &Element, art: &mut Sources, texts: &mut Sources) {
    let kind = element.literal(props::TYPE.name).and_then(Kind::named);
    for holder in [element].into_iter().chain(&element.cases) {
        holder.property(props::MASK.name).into_iter().for_each(|mask| art.add(mask));
        match (kind, holder.property(props::SOURCE.name)) {
            (Some(Kind::Image), Some(source)) => art.add(source),
            (Some(Kind::Text), Some(source)) if !source.patterns().into_iter().any(makes_icon) => texts.add(source),
            _ => {}
        }
        holder.children.iter().for_each(|child| gather(child, art, texts));
    }
}

/// Whether a reference in it is the name of an icon, as in `<img={{Art}}>` and `:{{Art}}:`.
fn makes_icon(pattern: &Pattern) -> bool {
    pattern.0.iter().any(|part| matches!(part, Part::Text(text) if text.ends_with([':', '=', '"', '\''])))
}

impl Sources {
    fn add(&mut self, source: &Property) {
        source.patterns().into_iter().for_each(|pattern| self.add_pattern(pattern));
    }

    fn add_pattern(&mut self, pattern: &Pattern) {
        for part in &pattern.0 {
            match part {
                Part::Cell { column, .. } if is_picture_of(column) => {
                    if let Part::Cell { column, .. } = &column.0[1] {
                        self.columns.extend(column.literal().map(|name| name.trim().to_owned()));
                    }
                }
                Part::Cell { column, .. } => self.columns.extend(column.literal().map(|name| name.trim().to_owned())),
                Part::Own(name) | Part::Inherited(name) => self.properties.extend([name.to_lowercase()]),
                Part::Formula(formula) if self.reads_formulas => {
                    formula.patterns().for_each(|inner| self.add_pattern(inner))
                }
                _ => {}
            }
        }
    }
}
