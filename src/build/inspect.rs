//! Looks at a project that write nothing: a deck's sheet and items, the files that go unused, and the first printed sheet.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use super::outputs::Outputs;
use super::plan::Purpose;
use super::survey::{Allowance, Source};
use super::{Build, Options, OutputKind, Side};
use crate::assets::is_image;
use crate::content::Hash;
use crate::diagnostic::{Diagnostic, Diagnostics, quoted};
use crate::export::{self, FirstSheet};
use crate::items::{self, Deck, DeckSpec, Item, NoFormulas};
use crate::layout::{Face, Layout};
use crate::project::extension;
use crate::remote::Tab;
use crate::scene::{Font, Node, PictureSource};
use crate::sheet::{Loader, Table};
use crate::template::{Edition, Template};

pub struct OpenSheet {
    pub table: Table,
    /// The deck that takes its items from it.
    pub deck: Option<String>,
    /// Its URL or Google id, if it is not in the project.
    pub source: Option<String>,
    /// Its rows are written in a template.
    pub is_inline: bool,
    /// The one that the template insists on.
    pub separator: Option<char>,
}

#[derive(Serialize)]
pub struct DeckOutline {
    pub has_back: bool,
    pub items: Vec<ItemOutline>,
}

#[derive(Serialize)]
pub struct ItemOutline {
    pub id: String,
    pub name: String,
    /// The address of its row's first cell.
    pub cell: Option<String>,
}

impl<'a> Build<'a> {
    /// The sheet that diagnostics call `file`, else that of the first deck. Faults in its rows do not keep it shut.
    pub fn sheet(&self, file: Option<&str>, tab: Option<&str>) -> Result<OpenSheet, Diagnostics> {
        let loader = self.loader();
        let Some(file) = file else {
            return Ok(self.sheet_of(&self.editions_with_decks()?[0].decks[0], &loader)?);
        };
        let editions = self.editions().unwrap_or_default();
        let is_wanted = |open: &OpenSheet| {
            let name = open.table.sheet().name();
            name.file == file && (tab.is_none() || tab == name.tab.as_deref())
        };
        let decks = editions.iter().flat_map(|edition| &edition.decks);
        if let Some(open) = decks.filter_map(|deck| self.sheet_of(deck, &loader).ok()).find(is_wanted) {
            return Ok(open);
        }
        // Only what the project itself names is fetched.
        let mentions = |path| self.project.read(path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(file));
        let is_named = || self.project.files().any(|(path, _)| extension(path) == "json" && mentions(path));
        if self.project.get(file).is_none() && !is_named() {
            return Err(self.project.missing(file).into());
        }
        let table =
            Table::new(loader.load(file, "", tab.map(|tab| Tab::Title(tab.into())).as_ref(), None)?, &[], None)?;
        let source = self.project.get(&table.sheet().name().file).is_none().then(|| file.to_owned());
        Ok(OpenSheet { table, deck: None, source, is_inline: false, separator: None })
    }

    fn sheet_of(&self, template: &Template, loader: &Loader<'_>) -> Result<OpenSheet, Diagnostic> {
        let (settings, used_columns) = (&template.data, template.used_columns());
        let spec = DeckSpec {
            name: &template.name,
            settings,
            pointer_of: &|key| template.pointer_of(key),
            used_columns: &used_columns,
            svg: None,
            formulas: &NoFormulas,
        };
        let sheet = items::sheet(&spec, loader, self.limits)?.ok_or_else(|| {
            Diagnostic::error("NO_SHEET", format!("The deck {} has no sheet.", quoted(&template.name)))
                .hint("Give its template a SheetFile.")
        })?;
        let named = settings.sheet_file.as_ref().or(settings.csv_file.as_ref());
        let is_tab = |typed: &str| typed == "\\t" || typed.eq_ignore_ascii_case("tab");
        let separator = settings.csv_separator.as_deref();
        Ok(OpenSheet {
            deck: Some(template.name.clone()),
            source: named.filter(|_| self.project.get(&sheet.name().file).is_none()).cloned(),
            is_inline: named.is_none(),
            separator: separator.and_then(|typed| if is_tab(typed) { Some('\t') } else { typed.parse().ok() }),
            table: Table::new(sheet, &used_columns, settings.header_row)?,
        })
    }

    /// The items of the first deck.
    pub fn outline(&self) -> Result<DeckOutline, Diagnostics> {
        let editions = self.editions_with_decks()?;
        let (layouts, decks) = self.decks_of(&editions[0], &editions[0])?;
        let outline = |item: &Item| ItemOutline {
            id: item.id.clone(),
            name: item.name.clone(),
            cell: item.cell(0).map(|cell| cell.address()),
        };
        let source = Source { layout: &layouts[0], deck: &decks[0] };
        let first_has_one = || decks[0].items.first().and_then(|item| source.face(item, Side::Back, false)).is_some();
        let has_back = layouts[0].template.back.is_some() || !decks[0].backs.is_empty() || first_has_one();
        Ok(DeckOutline { has_back, items: decks[0].items.iter().map(outline).collect() })
    }

    /// The images and fonts that no face of any edition shows, and what laying out the faces found.
    pub fn unused_files(&self) -> Result<(BTreeSet<String>, Diagnostics), Diagnostics> {
        let editions = self.editions_with_decks()?;
        let (mut images, mut fonts, mut found) = (BTreeSet::new(), HashMap::new(), Diagnostics::default());
        for edition in &editions {
            let (layouts, decks) = self.decks_of(edition, &editions[0])?;
            for (layout, deck) in layouts.iter().zip(&decks) {
                let look = |item: &Item| {
                    let (mut fonts, mut found) = (HashMap::new(), Vec::new());
                    self.monitor.proceed()?;
                    for face in [Side::Front, Side::Back].map(|side| Source { layout, deck }.face(item, side, false)) {
                        let Some(Face { scene, diagnostics, .. }) = face else { continue };
                        note_fonts(&scene.nodes, &mut fonts);
                        found.extend(diagnostics);
                    }
                    Ok((fonts, found))
                };
                for (shown, faults) in deck.items.par_iter().map(look).collect::<Result<Vec<_>, Diagnostic>>()? {
                    fonts.extend(shown);
                    found.extend(faults);
                }
                images.extend(layout.assets.used());
                images.extend(layout.template.svg_file.clone());
            }
        }
        let fonts: HashSet<Hash> = fonts.values().map(|font| Hash::of(font.data.data.data())).collect();
        let unused = self.project.files().filter(|(path, content)| match &*extension(path) {
            "ttf" | "otf" | "ttc" | "otc" => !fonts.contains(&content.hash),
            _ => is_image(path) && !images.contains(*path),
        });
        Ok((unused.map(|(path, _)| path.to_owned()).collect(), found))
    }

    /// The first sheet of `print.pdf`, whether or not the template's `Outputs` has one.
    pub fn first_sheet(&self) -> Result<Option<FirstSheet>, Diagnostics> {
        let options = Options { outputs: vec![OutputKind::Pdf], ..self.options.clone() };
        let build = Build { options: &options, ..*self };
        let (editions, mut faults) = (build.editions_with_decks()?, Diagnostics::default());
        let plan = build.plan(&editions[0], &editions[0], &build.loader(), &mut None, &mut faults);
        let mut plan = plan.ok_or(faults)?;
        build.lay_out(&mut plan, Purpose { compares: false, checks: false }, &Allowance::default())?;
        std::mem::take(&mut plan.warnings).into_result(())?;
        export::first_sheet(&Outputs::new(build, &plan).decks(OutputKind::Pdf)?, self.limits, self.monitor)
    }

    fn decks_of<'t>(
        &self,
        edition: &'t Edition,
        first: &'t Edition,
    ) -> Result<(Vec<Layout<'t>>, Vec<Deck>), Diagnostics>
    where
        'a: 't,
    {
        let mut faults = Diagnostics::default();
        let (layouts, mut decks) = self.read(edition, first, &self.loader(), &mut faults).ok_or(faults)?;
        items::identify(&mut decks, None, self.options.extent(), self.limits)?;
        Ok((layouts, decks))
    }
}

fn note_fonts(nodes: &[Node], fonts: &mut HashMap<Hash, Arc<Font>>) {
    for node in nodes {
        match node {
            Node::Text(run) => drop(fonts.insert(run.font.hash, run.font.clone())),
            Node::Group(group) => note_fonts(&group.nodes, fonts),
            Node::Drawing(drawing) => note_fonts(&drawing.nodes, fonts),
            Node::Image(image) => {
                if let PictureSource::Effect { nodes, .. } = &image.picture.source {
                    note_fonts(nodes, fonts);
                }
            }
            Node::Shape(_) => {}
        }
    }
}
