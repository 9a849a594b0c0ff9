//! The XML of a workbook. A tab is too large to hold, so it is read element by element, and only small ones are held
//! whole. Names are compared without their prefixes, which programs choose freely.

use std::borrow::Cow;
use std::io::BufRead;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::workbook::unreadable;
use crate::base::diagnostic::Diagnostic;

/// Of an element that is held whole.
const DEEPEST: usize = 64;
const MOST_PARTS: usize = 2_000_000;

pub struct Xml<R> {
    reader: Reader<R>,
    buffer: Vec<u8>,
}

pub struct Element {
    tag: BytesStart<'static>,
    /// Empty until [`Xml::whole`] has read them.
    pub parts: Vec<Part>,
}

pub enum Part {
    Text(String),
    Element(Element),
}

impl<R: BufRead> Xml<R> {
    pub fn new(source: R) -> Self {
        let mut reader = Reader::from_reader(source);
        reader.config_mut().expand_empty_elements = true;
        Self { reader, buffer: Vec::new() }
    }

    /// The next part of the element that is being read. Nothing at its end.
    fn part(&mut self) -> Result<Option<Part>, Diagnostic> {
        loop {
            self.buffer.clear();
            return Ok(Some(match self.reader.read_event_into(&mut self.buffer).map_err(unreadable)? {
                Event::Start(tag) => Part::Element(Element { tag: tag.into_owned(), parts: Vec::new() }),
                Event::Text(text) => Part::Text(text.xml10_content().into_owned()),
                Event::CData(text) => Part::Text(text.xml10_content().into_owned()),
                Event::GeneralRef(entity) => {
                    Part::Text(quick_xml::escape::unescape(&format!("&{};", &*entity)).map_err(unreadable)?.into())
                }
                Event::End(_) => return Ok(None),
                Event::Eof => return Err(unreadable("a part of it breaks off")),
                _ => continue,
            }));
        }
    }

    /// The start of the next child. The caller goes on with its children, or calls [`Self::whole`] or [`Self::skip`].
    pub fn child(&mut self) -> Result<Option<Element>, Diagnostic> {
        while let Some(part) = self.part()? {
            if let Part::Element(element) = part {
                return Ok(Some(element));
            }
        }
        Ok(None)
    }

    pub fn root(&mut self) -> Result<Element, Diagnostic> {
        self.child()?.ok_or_else(|| unreadable("a part of it is empty"))
    }

    pub fn skip(&mut self, element: &Element) -> Result<(), Diagnostic> {
        self.reader.read_to_end_into(element.tag.name(), &mut self.buffer).map(drop).map_err(unreadable)
    }

    /// Reads the rest of the element that has just begun.
    pub fn whole(&mut self, mut element: Element) -> Result<Element, Diagnostic> {
        let mut outer: Vec<Element> = Vec::new();
        for _ in 0..MOST_PARTS {
            match self.part()? {
                Some(Part::Element(_)) if outer.len() == DEEPEST => break,
                Some(Part::Element(inner)) => outer.push(std::mem::replace(&mut element, inner)),
                Some(text) => element.parts.push(text),
                None => {
                    let Some(parent) = outer.pop() else { return Ok(element) };
                    let done = std::mem::replace(&mut element, parent);
                    element.parts.push(Part::Element(done));
                }
            }
        }
        Err(unreadable("a part of it is too intricate"))
    }
}

impl Element {
    pub fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    /// The values of the attributes with this name, whatever their prefixes.
    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = Cow<'a, str>> {
        let mut attributes = self.tag.attributes();
        attributes.with_checks(false);
        let named = attributes.flatten().filter(move |attribute| attribute.key.local_name().into_inner() == name);
        named.filter_map(|attribute| attribute.normalized_value(XmlVersion::Implicit1_0).ok())
    }

    pub fn get(&self, name: &str) -> Option<Cow<'_, str>> {
        self.all(name).next()
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Option<T> {
        self.get(name)?.trim().parse().ok()
    }

    pub fn is(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| matches!(&*value, "1" | "true"))
    }

    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Self> {
        self.parts.iter().filter_map(|part| if let Part::Element(element) = part { Some(element) } else { None })
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children().find(|child| child.name() == name)
    }

    /// The children of its child `name`.
    pub fn list(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.child(name).into_iter().flat_map(Self::children)
    }

    /// The outermost elements inside it that have this name, in order.
    pub fn find_all(&self, name: &str) -> Vec<&Self> {
        self.children()
            .flat_map(|child| if child.name() == name { vec![child] } else { child.find_all(name) })
            .collect()
    }

    pub fn find(&self, name: &str) -> Option<&Self> {
        self.children().find_map(|child| if child.name() == name { Some(child) } else { child.find(name) })
    }

    /// Without that of its children.
    pub fn text(&self) -> String {
        self.parts.iter().filter_map(|part| if let Part::Text(text) = part { Some(&**text) } else { None }).collect()
    }
}
