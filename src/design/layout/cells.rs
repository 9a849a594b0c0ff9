//! The references that read a sheet: an item's cells in the right language, and lookups.

use super::Pass;
use super::resolver::{Resolver, Use};
use super::scope::{Filled, Scope};
use crate::base::diagnostic::{Code, Diagnostic, quoted};
use crate::data::items::{CellValue, Lookup};
use crate::design::template::reference::{Part, Pattern};
use crate::design::template::{PICTURE_OF, in_language, is_picture_of};

impl From<CellValue<'_>> for Filled {
    fn from(CellValue { text, cell, decimals, formatting, picture }: CellValue<'_>) -> Self {
        Self { text: text.into_owned(), cell, decimals, formatting, picture }
    }
}

/// For SVG templates, which read cells without references.
impl Pass<'_> {
    pub fn translated_cell(&mut self, column: &str) -> Result<Filled, Diagnostic> {
        self.resolver.column(column, Lookup::default())?
    }

    pub fn replaced(&mut self, mut cell: Filled) -> Filled {
        self.resolver.replace_in(&mut cell);
        cell
    }
}

impl Resolver<'_> {
    /// A cell or a lookup.
    pub(super) fn cell(&mut self, part: &Part, scope: &Scope<'_>, purpose: Use) -> Result<Filled, Diagnostic> {
        let (found, fallback, filters) = match part {
            Part::Cell { column, fallback, filters, .. } if is_picture_of(column) => {
                let asked = self.fill(column, scope, Use::Value)?;
                let source = self.references.tables.images.source(asked.text[PICTURE_OF.len()..].trim());
                let found = Filled { cell: asked.cell, picture: asked.picture, ..Filled::plain(source.to_owned()) };
                (Ok(found), fallback, filters.as_slice())
            }
            Part::Cell { column, semantic, fallback, filters } => {
                let name = self.name(column, scope)?;
                let found = match repeat_value(&name, scope) {
                    Some(value) => Ok(value),
                    None => {
                        self.column(&name, Lookup { semantic_first: *semantic, merged_row: scope.row_in_force() })?
                    }
                };
                (found, fallback, filters.as_slice())
            }
            Part::Lookup(lookup) => {
                let key = self.fill(&lookup.key, scope, Use::Value)?;
                let target = self.name(&lookup.target, scope)?;
                let tables = &self.references.tables;
                let picked = scope.row_in(&lookup.table);
                let found = self.translated(&target, |column| tables.find(lookup, &key, column, picked))?;
                (found.ok_or_else(|| tables.miss(lookup, &key, &target)), &lookup.fallback, [].as_slice())
            }
            _ => return Ok(Filled::default()),
        };

        // A fallback stands in for a blank cell, and for a column or row that is not there.
        let mut filled = match (found, fallback) {
            (Ok(cell), Some(fallback)) if cell.text.is_empty() => {
                self.note_cell(cell.cell.as_ref());
                self.fill(fallback, scope, purpose)?
            }
            (Ok(cell), _) => self.as_cell(cell, purpose),
            (Err(_), Some(fallback)) => self.fill(fallback, scope, purpose)?,
            (Err(unknown), None) => return Err(unknown),
        };
        filled.apply(filters);
        Ok(filled)
    }

    /// Notes that a cell is shown, and makes the `Replace` replacements if it is markup.
    pub(super) fn as_cell(&mut self, mut filled: Filled, purpose: Use) -> Filled {
        self.note_cell(filled.cell.as_ref());
        if purpose == Use::Markup {
            self.replace_in(&mut filled);
        }
        filled
    }

    fn name(&mut self, pattern: &Pattern, scope: &Scope<'_>) -> Result<String, Diagnostic> {
        match pattern.literal() {
            Some(name) => Ok(name.trim().to_owned()),
            None => Ok(self.fill(pattern, scope, Use::Value)?.text.trim().to_owned()),
        }
    }

    /// The outer error is a fault in the sheet. The inner one is a column that it lacks, which a fallback makes up for.
    fn column(&mut self, name: &str, lookup: Lookup) -> Result<Result<Filled, Diagnostic>, Diagnostic> {
        let item = self.item;
        let read = |column: &str| Ok(item.value(column, lookup)?.map(Filled::from));
        if let Some(cell) = self.translated(name, read)? {
            return Ok(Ok(cell));
        }

        // A counter is read like a column, unless the sheet has a column of its name.
        let counters = [
            ("RowIndex", Some(item.index_of_row(lookup.merged_row))),
            // The deck has neither while its rows are still being made into items.
            ("ItemIndex", self.item_count.map(|_| item.index)),
            ("ItemCount", self.item_count),
        ];
        match counters.into_iter().find(|(counter, _)| counter.eq_ignore_ascii_case(name)) {
            Some((_, Some(count))) => Ok(Ok(Filled::plain(count.to_string()))),
            Some((counter, None)) => {
                let message = format!("{counter} depends on Key, Copies and Group, so they cannot use it.");
                Err(Diagnostic::new(Code::ReferenceCycle, message).hint("Use {{RowIndex}}."))
            }
            None => Ok(Err(item.dataset().no_column(name, item.columns()))),
        }
    }

    /// Reads a column in the deck's language; where that is blank, in the fallback language or with no language.
    fn translated(
        &mut self,
        column: &str,
        read: impl Fn(&str) -> Result<Option<Filled>, Diagnostic>,
    ) -> Result<Option<Filled>, Diagnostic> {
        let template = self.references.template;
        let read_in = |language: &Option<String>| {
            let headers = language.iter().flat_map(|language| in_language(column, language));
            headers.map(|header| read(&header)).find_map(Result::transpose).transpose()
        };
        let wanted = read_in(&template.language)?;
        if wanted.as_ref().is_some_and(|cell| !cell.text.is_empty()) {
            return Ok(wanted);
        }
        let in_fallback = read_in(&template.fallback_language)?;
        let plain = read(column)?;

        // A column that is in no language, such as a cost, serves them all. So does one whose translations are all into
        // other languages, unless the deck is told that it is itself in another.
        let is_foreign = template.fallback_language.is_some() && template.fallback_language != template.language;
        let is_translation = |header: &str| {
            let language = header.strip_prefix(column).map(|rest| rest.trim_matches([' ', ':', '_', '-', '(', ')']));
            language.is_some_and(|language| {
                language.len() == 2 && in_language(column, language).iter().any(|form| form == header)
            })
        };
        let is_untranslated = || is_foreign && self.item.columns().any(is_translation);
        if template.language.is_none() || (wanted.is_none() && plain.is_some() && !is_untranslated()) {
            return Ok(plain.or(in_fallback));
        }

        // The translation is missing, which matters only if there is something to translate.
        let stand_in = [&in_fallback, &plain].into_iter().flatten().find(|cell| !cell.text.is_empty());
        let Some(stand_in) = stand_in else { return Ok(wanted.or(in_fallback)) };
        let language = template.language.as_deref().unwrap_or_default();
        let warning = Diagnostic::new(
            Code::TranslationMissing,
            format!("{} has no translation into {language}.", quoted(&stand_in.text)),
        )
        .hint(format!("Fill in the column \"{column} {language}\"."));
        self.report(warning.at_cell(&wanted.as_ref().unwrap_or(stand_in).cell));
        Ok(Some(stand_in.clone()))
    }
}

/// `{{ListValue}}` and `{{ListIndex}}`, under the name that their list gives them, and a hex's coordinates.
fn repeat_value(name: &str, scope: &Scope<'_>) -> Option<Filled> {
    for repeat in scope.outwards().filter_map(|outer| outer.repeat.as_ref()) {
        let Some((list, suffix)) = name.split_at_checked(repeat.name.len()) else { continue };
        if !list.eq_ignore_ascii_case(repeat.name) {
            continue;
        }
        if suffix.eq_ignore_ascii_case("Value") {
            return Some(repeat.value.clone());
        }
        if suffix.eq_ignore_ascii_case("Index") {
            return Some(Filled::plain(repeat.index.to_string()));
        }
    }
    scope.coordinate(name)
}
