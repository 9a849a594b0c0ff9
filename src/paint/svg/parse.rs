//! From the text of an SVG to a [`Document`].

use std::collections::HashSet;

use resvg::usvg::{self, ImageKind};

use super::blocky::is_blocky;
use super::expansion::Expansion;
use super::guard::{invalid, with_xml};
use super::reading::{self, Extent, Reading, Unsupported, Usage};
use super::recolor::Colors;
use super::resolve::{Found, Resolver};
use super::{Document, Links, convert, strokes};
use crate::base::content::Hash;
use crate::base::diagnostic::Diagnostic;
use crate::base::panics;
use crate::paint::fonts::{DEFAULT_FONT, Fonts};
use crate::paint::raster::{self, Painter};
use crate::paint::scene::Bitmap;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// For messages.
    pub name: &'a str,
    pub text: &'a str,
    pub colors: Colors<'a>,
    pub usage: Usage<'a>,
}

struct Parser<'a> {
    name: &'a str,
    fonts: &'a Fonts,
    links: &'a Links<'a>,
    painter: &'a Painter,
}

impl Document {
    pub fn parse(source: Source<'_>, fonts: &Fonts, links: &Links<'_>, painter: &Painter) -> Result<Self, Diagnostic> {
        let Source { name, text, colors, usage } = source;
        let parser = Parser { name, fonts, links, painter };
        let parsed = with_xml(name, text, |xml, expansion| {
            let Reading { rewritten, unsupported, takes_color } =
                reading::read(name, xml, usage, colors.current_color(), fonts)?;
            let recolored = colors.applied_to(rewritten.as_deref().unwrap_or(text));
            let mut document = match recolored.or(rewritten) {
                None => parser.document(xml, expansion)?,
                Some(changed) => with_xml(name, &changed, |xml, expansion| parser.document(xml, expansion))?,
            };
            document.takes_color = takes_color;
            document.unsupported.extend(unsupported);
            Ok(document)
        });
        parsed.map_err(|fault| fault.in_file(name))
    }

    /// With only what shows of the page, or of the object with this id, and so with only the faults of that.
    pub fn parse_shown(
        source: Source<'_>,
        object: Option<&str>,
        fonts: &Fonts,
        links: &Links<'_>,
        painter: &Painter,
    ) -> Result<Self, Diagnostic> {
        let Source { name, text, usage, .. } = source;
        let parse = |extent: Extent<'_>| {
            Self::parse(Source { usage: Usage { extent, ..usage }, ..source }, fonts, links, painter)
        };
        if let Some(id) = object {
            return parse(Extent::Object(id));
        }
        let parser = Parser { name, fonts, links, painter };
        let survey = with_xml(name, text, |xml, _| reading::for_survey(name, xml))?;
        let off_page = with_xml(name, &survey, |xml, expansion| {
            Ok(reading::off_page(&parser.tree(xml, expansion, &HashSet::new())?.0))
        })?;
        parse(Extent::Without(&off_page))
    }

    /// Its warnings, with one for each part that is unsupported.
    pub fn faults(&self) -> Vec<Diagnostic> {
        let unsupported = self.unsupported.iter().map(|part| part.warning(&self.name).in_file(&self.name));
        self.warnings.iter().cloned().chain(unsupported).collect()
    }
}

impl Parser<'_> {
    fn document(&self, xml: &roxmltree::Document<'_>, expansion: Expansion) -> Result<Document, Diagnostic> {
        let (mut tree, mut found) = self.tree(xml, expansion, &HashSet::new())?;

        // Only the tree tells which parts resvg will paint. It follows no colour profile.
        let mut seen = HashSet::new();
        let mut to_convert = HashSet::new();
        let mut unsupported = Vec::new();
        visit_left_to_resvg(tree.root(), &mut |node| match node {
            usvg::Node::Image(image) => {
                let bytes = convert::file_of(image.kind()).filter(|bytes| seen.insert(bytes.as_ptr()));
                to_convert.extend(bytes.filter(|bytes| Bitmap::is_converted(bytes)).map(Hash::of));
            }
            usvg::Node::Path(path) if unsupported.is_empty() => unsupported.extend(lost_stroke(path)),
            _ => {}
        });
        if !to_convert.is_empty() {
            drop(tree);
            (tree, found) = self.tree(xml, expansion, &to_convert)?;
        }

        let text = xml.input_text();
        let fonts = found.fonts.iter().map(|font| font.hash);
        let files = found.links.iter().map(|link| link.found.unwrap_or(Hash([0; 32])));
        let hash =
            Hash::of_parts([Hash::of(text.as_bytes())].into_iter().chain(fonts).chain(files).chain(found.redone));
        Ok(Document {
            name: self.name.to_owned(),
            tree,
            hash,
            text_bytes: text.len(),
            copied_bytes: found.expansion.copied_bytes as u64,
            links: found.links,
            warnings: found.faults,
            unsupported,
            takes_color: false,
        })
    }

    /// The faults that come with it are warnings.
    fn tree(
        &self,
        xml: &roxmltree::Document<'_>,
        expansion: Expansion,
        to_convert: &HashSet<Hash>,
    ) -> Result<(usvg::Tree, Found), Diagnostic> {
        let Self { name, fonts, links, painter } = *self;
        painter.keep(name, expansion.copied_bytes as u64)?;
        let memory = painter.take(expansion.bytes as u64).map_err(|fault| fault.caused_by(name))?;
        painter.monitor.proceed()?;
        let resolver = Resolver::new(name, expansion, fonts, links, painter, to_convert);
        let options = usvg::Options { font_family: DEFAULT_FONT.into(), ..usvg::Options::default() };
        let parse =
            || usvg::Tree::from_xmltree(xml, &options, &resolver.resolvers()).map_err(|error| error.to_string());
        let tree = panics::caught(parse).flatten().map_err(|cause| invalid(name, &cause))?;
        let mut found = resolver.finish();
        found.faults = found.faults.into_iter().map(|fault| fault.in_file(name)).collect();
        if let Some(error) = found.faults.iter().find(|fault| fault.is_error()) {
            return Err(error.clone());
        }
        // The drawings inside it are known only now.
        drop(memory);
        painter.keep(name, found.expansion.copied_bytes as u64)?;
        raster::allow_drawing(name, &tree)?;
        Ok((tree, found))
    }
}

/// A stroke gets its fixed width in the scene, which a part that resvg paints never reaches.
fn lost_stroke(path: &usvg::Path) -> Option<Unsupported> {
    strokes::is_fixed(path.stroke()?.width().get().into()).then(|| Unsupported {
        what: "a hairline or a line of fixed width on a shape with a pattern or a repeating gradient".to_owned(),
        hint: "Give the line a plain width.",
        tag: "path".to_owned(),
        id: Some(path.id().to_owned()).filter(|id| !id.is_empty()),
        line: None,
    })
}

/// Calls `see` with each node that is left to resvg, and with all that those hold.
fn visit_left_to_resvg(group: &usvg::Group, see: &mut dyn FnMut(&usvg::Node)) {
    for node in group.children() {
        match node {
            usvg::Node::Group(inner) if convert::shell(inner).1 => visit_left_to_resvg(inner, see),
            usvg::Node::Text(text) => visit_left_to_resvg(text.flattened(), see),
            usvg::Node::Image(image) if let ImageKind::SVG(tree) = image.kind() => {
                visit_left_to_resvg(tree.root(), see)
            }
            usvg::Node::Image(image) if !is_blocky(image) => {}
            usvg::Node::Path(path) if has_only_plain_paints(path) => {}
            _ => visit_all(node, see),
        }
    }
}

fn visit_all(node: &usvg::Node, see: &mut dyn FnMut(&usvg::Node)) {
    see(node);
    if let usvg::Node::Group(group) = node {
        group.children().iter().for_each(|child| visit_all(child, see));
    }
    node.subroots(|root| root.children().iter().for_each(|child| visit_all(child, see)));
}

fn has_only_plain_paints(path: &usvg::Path) -> bool {
    let paints = path.fill().map(usvg::Fill::paint).into_iter().chain(path.stroke().map(usvg::Stroke::paint));
    paints.map(|one| convert::paint(one, 1.0)).all(|plain| plain.is_some())
}
