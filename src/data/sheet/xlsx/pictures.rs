//! The pictures of an XLSX: those that float over a tab, and those that Excel has placed in cells.

use std::sync::Arc;

use super::effects;
use super::package::Relations;
use crate::base::diagnostic::Diagnostic;
use crate::data::sheet::builder::Builder;
use crate::data::sheet::lengths::Lengths;
use crate::data::sheet::picture::{Flaw, Picture};
use crate::data::sheet::workbook::Workbook;
use crate::data::sheet::xml::Element;

const UNITS_PER_PT: f64 = 12_700.0;

/// The rows or the columns of a tab, and what a drawing calls their numbers, offsets, positions and extents.
pub struct Axis<'a> {
    lengths: &'a Lengths,
    names: [&'static str; 4],
}

impl<'a> Axis<'a> {
    pub fn both(rows: &'a Lengths, columns: &'a Lengths) -> [Self; 2] {
        [
            Self { lengths: rows, names: ["row", "rowOff", "y", "cy"] },
            Self { lengths: columns, names: ["col", "colOff", "x", "cx"] },
        ]
    }

    fn under(&self, anchor: &Element) -> Option<u32> {
        let [index, offset, position, extent] = self.names;
        let corner = |name| {
            let number = |part| anchor.child(name)?.child(part)?.text().trim().parse::<f64>().ok();
            let index = number(index)? as u32;
            let offset = number(offset).unwrap_or(0.0) / UNITS_PER_PT;
            // A row that grows with its text has no height in the file, so an offset may seem to pass its end.
            let last = self.lengths.start_of(index.saturating_add(1)) - 0.1;
            Some((self.lengths.start_of(index) + offset).min(last))
        };
        let length = |child, name| Some(anchor.child(child)?.number::<f64>(name)? / UNITS_PER_PT);
        let start = corner("from").or_else(|| length("pos", position))?;
        let end = corner("to").unwrap_or_else(|| start + length("ext", extent).unwrap_or(0.0));
        Some(self.lengths.under(start, end))
    }
}

pub fn float(workbook: &mut Workbook, path: &str, axes: &[Axis; 2], cells: &mut Builder) -> Result<(), Diagnostic> {
    let relations = Relations::of(workbook, path)?;
    for entry in workbook.xml(path)?.children() {
        // What newer programs write is wrapped, with a stand-in for older ones.
        let anchor = entry.list("Choice").next().unwrap_or(entry);
        let Some(at) = axes[0].under(anchor).zip(axes[1].under(anchor)) else { continue };
        if is_hidden(anchor) {
            continue;
        }
        let pictures = anchor.find_all("pic");
        if pictures.is_empty() {
            cells.float(at, Arc::new(Picture::unreadable(Flaw::Shape)))?;
        }
        let is_group_plain =
            anchor.find_all("grpSpPr").into_iter().flat_map(Element::children).all(effects::is_plain_frame);
        for drawn in pictures.into_iter().filter(|drawn| !is_hidden(drawn)) {
            // An SVG comes with a bitmap of itself.
            let file = drawn.find("svgBlip").or(drawn.find("blip"));
            let id = file.and_then(|file| file.get("embed").or(file.get("link"))).unwrap_or_default();
            let picture = relations.picture(&id, workbook)?;
            let is_altered = !is_group_plain || !effects::is_plain(drawn);
            cells.float(at, Arc::new(picture.with_flaw(is_altered.then_some(Flaw::Altered))))?;
        }
    }
    Ok(())
}

fn is_hidden(drawn: &Element) -> bool {
    drawn.find("cNvPr").is_some_and(|properties| properties.is("hidden"))
}

/// The way from a cell to the picture in it: its `vm` counts into the metadata, which counts into the rich values, whose
/// structure says which of their numbers counts into a list of files.
pub struct CellPictures {
    /// For each `vm` from 1: the list that has its file, and the place in that.
    places: Vec<Option<(usize, usize)>>,
    lists: [(Relations, Vec<String>); 2],
}

impl CellPictures {
    const KEYS: [&str; 2] = ["_rvRel:LocalImageIdentifier", "WebImageIdentifier"];

    pub fn read(workbook: &mut Workbook, book: &Relations) -> Result<Option<Self>, Diagnostic> {
        let [Some(metadata), Some(values), Some(structures)] =
            ["sheetMetadata", "rdRichValue", "rdRichValueStructure"].map(|kind| book.only(kind))
        else {
            return Ok(None);
        };
        let metadata = workbook.xml(metadata)?;
        let values = workbook.xml(values)?;
        let structures = workbook.xml(structures)?;
        let values: Vec<&Element> = values.children().collect();
        let structures: Vec<&Element> = structures.children().collect();
        let is_rich = |part: &&Element| part.get("name").is_some_and(|name| name == "XLRICHVALUE");
        let blocks: Vec<&Element> = metadata.children().filter(is_rich).flat_map(Element::children).collect();
        let place = |entry: &Element| {
            let block = blocks.get(entry.child("rc")?.number::<usize>("v")?)?;
            let value = values.get(block.find("rvb")?.number::<usize>("i")?)?;
            let keys = structures.get(value.number::<usize>("s")?)?.children();
            keys.zip(value.find_all("v")).find_map(|(key, number)| {
                let list = Self::KEYS.iter().position(|known| key.get("n").as_deref() == Some(known))?;
                Some((list, number.text().trim().parse().ok()?))
            })
        };
        let places = metadata.list("valueMetadata").map(place).collect();
        let lists = [files(workbook, book.only("richValueRel"))?, files(workbook, book.only("rdRichValueWebImage"))?];
        Ok(Some(Self { places, lists }))
    }

    /// Nothing if that value is no picture.
    pub fn get(&self, number: usize, workbook: &mut Workbook) -> Result<Option<Arc<Picture>>, Diagnostic> {
        let Some(&Some((list, place))) = self.places.get(number.wrapping_sub(1)) else { return Ok(None) };
        let (relations, ids) = &self.lists[list];
        relations.picture(ids.get(place).map_or("", String::as_str), workbook).map(Some)
    }
}

/// A picture from the web has its address, and mostly a copy, which is what the spreadsheet shows.
fn files(workbook: &mut Workbook, path: Option<&str>) -> Result<(Relations, Vec<String>), Diagnostic> {
    let Some(path) = path else { return Ok(Default::default()) };
    let id = |entry: &Element| {
        let file = entry.child("blip").or(entry.child("address")).unwrap_or(entry);
        file.get("id").unwrap_or_default().into_owned()
    };
    Ok((Relations::of(workbook, path)?, workbook.xml(path)?.children().map(id).collect()))
}
