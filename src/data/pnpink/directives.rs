//! The page directives of a PnPInk dataset, such as `{A4^ b=-5}.L{3x3 g=2 s=poker}.M{}`. They override `Pdf` keys.

use crate::base::axes::Axes;
use crate::base::diagnostic::{CellRef, Code, Diagnostic, Pointer, quoted};
use crate::base::json;
use crate::base::paper::{LONGEST_PAGE_MM, Orientation, PaperName};
use crate::base::units::{Measure, SIZE_PRESETS, SizeMm};

/// All that the directives so far have set. Each setting holds until another directive changes it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pages {
    pub paper: Option<SizeMm>,
    pub orientation: Option<Orientation>,
    /// At the sides, and at the top and bottom.
    pub margin: Option<Axes<f64>>,
    /// Columns and rows. None of one is as many as fit.
    pub grid: Option<Axes<Option<u32>>>,
    /// None on an axis spreads the pieces over the page.
    pub gap: Option<Axes<Option<f64>>>,
    shape: Option<SizeMm>,
    /// Once there is any directive, pages have marks only if one asks for them.
    pub marks: Option<bool>,
}

/// A cell's page, layout and mark settings, such as `{A4 b=-5}.L{3x3}.M{}`.
#[derive(Clone, Debug, PartialEq)]
pub struct Directive {
    pub text: String,
    pub cell: CellRef,
    /// What holds from here on.
    pub pages: Pages,
}

impl Directive {
    /// Reads one, and brings `pages` up to date with it.
    pub fn read(text: &str, cell: CellRef, pages: &mut Pages) -> Result<Self, Diagnostic> {
        pages.apply(text).map_err(|fault| fault.at_cell(&cell))?;
        Ok(Self { text: text.to_owned(), cell, pages: pages.clone() })
    }

    /// A page directive starts a new page, even if it changes nothing.
    pub fn breaks_page(&self) -> bool {
        self.text.starts_with(['{', 'P'])
    }
}

impl Pages {
    /// Takes in one cell's directives. On an error, nothing changes.
    fn apply(&mut self, directives: &str) -> Result<(), Diagnostic> {
        let mut next = self.clone();
        let mut rest = directives.trim();
        while !rest.is_empty() {
            let unclosed = || unsupported(rest, "Write directives as in {A4}.L{3x3}.M{}.");
            let (name, after) = rest.split_once('{').ok_or_else(unclosed)?;
            let (inside, after) = after.split_once('}').ok_or_else(unclosed)?;
            next.marks.get_or_insert(false);
            let mut words = words(inside).into_iter();
            match name.trim().trim_start_matches('.').to_lowercase().as_str() {
                "" | "p" | "page" => words.try_for_each(|word| next.page(word))?,
                "l" | "layout" => words.try_for_each(|word| next.layout(word))?,
                "m" | "marks" => match words.next() {
                    Some(word) => return Err(unsupported(word, "Marks have one style. Write .M{}.")),
                    None => next.marks = Some(true),
                },
                _ => return Err(unsupported(name, "A directive is {page}, .L{layout} or .M{}.")),
            }
            rest = after.trim();
        }
        *self = next;
        Ok(())
    }

    /// The size to which the template is stretched.
    pub fn shape(&self) -> Option<SizeMm> {
        self.shape
    }

    fn page(&mut self, word: &str) -> Result<(), Diagnostic> {
        let hint = "A page takes a paper (A3, A4, A5, Letter, Legal, Tabloid or 200x300), ^ for landscape, and b=-5.";
        let wrong = || unsupported(word, hint);
        let lower = word.to_lowercase();
        match key_and_value(&lower) {
            ("", "landscape" | "^") => self.orientation = Some(Orientation::Landscape),
            ("", "portrait") => self.orientation = Some(Orientation::Portrait),
            ("" | "size", name) => {
                let (name, turned) = name.strip_suffix('^').map_or((name, false), |name| (name, true));
                let named = || json::read::<PaperName>(name.into(), &Pointer::default()).ok()?.size();
                let paper = size(name).or_else(named).ok_or_else(wrong)?;
                let is_wide = turned || paper.width > paper.height;
                self.orientation = Some(if is_wide { Orientation::Landscape } else { Orientation::Portrait });
                self.paper = Some(paper);
            }
            ("b" | "border", lengths) => {
                let inward = |typed: &str| length(typed).filter(|mm| *mm <= 0.0).map(f64::abs);
                self.margin = Some(match list(lengths).map(inward).collect::<Option<Vec<_>>>().as_deref() {
                    Some(&[all]) => Axes::splat(all),
                    Some(&[top, side]) => Axes::new(side, top),
                    Some(&[top, right, bottom, left]) if (top, right) == (bottom, left) => Axes::new(right, top),
                    _ => return Err(unsupported(word, "Write a margin as b=-5, or as b=[-10 -5] for top and sides.")),
                });
            }
            _ => return Err(wrong()),
        }
        Ok(())
    }

    fn layout(&mut self, word: &str) -> Result<(), Diagnostic> {
        let lower = word.to_lowercase();
        match key_and_value(&lower) {
            ("" | "p" | "pattern", pattern) => {
                let count = |typed: &str| match typed {
                    "?" | "0" => Some(None),
                    _ => typed.parse().ok().filter(|&count| count > 0).map(Some),
                };
                let grid =
                    pattern.split_once('x').and_then(|(columns, rows)| Some(Axes::new(count(columns)?, count(rows)?)));
                self.grid = Some(grid.ok_or_else(|| unsupported(word, "Write a grid as 3x3, 3x? or ?x?."))?);
            }
            ("g" | "gap" | "gaps", gaps) => {
                let gap = |typed: &str| match typed {
                    "?" => Some(None),
                    _ => length(typed).filter(|mm| *mm >= 0.0).map(Some),
                };
                self.gap = Some(match list(gaps).map(gap).collect::<Option<Vec<_>>>().as_deref() {
                    Some(&[both]) => Axes::splat(both),
                    Some(&[across, down]) => Axes::new(across, down),
                    _ => return Err(unsupported(word, "Write a gap as g=2, g=[2 3] or g=?.")),
                });
            }
            ("s" | "shape", name) => {
                let name = name.strip_prefix("rect<").and_then(|rest| rest.strip_suffix('>')).unwrap_or(name);
                let presets = SIZE_PRESETS.iter().map(|(preset, _)| preset);
                let unknown = || unsupported(word, "").suggest(name, presets);
                self.shape = Some(SizeMm::preset(name).or_else(|| size(name)).ok_or_else(unknown)?);
            }
            _ => return Err(unsupported(word, "A layout takes a grid, a gap and a size, as in .L{3x3 g=2 s=poker}.")),
        }
        Ok(())
    }
}

/// Split at the spaces that are outside square brackets.
fn words(text: &str) -> Vec<&str> {
    let mut in_list = false;
    let is_break = |letter: char| {
        in_list = letter == '[' || (in_list && letter != ']');
        letter.is_whitespace() && !in_list
    };
    text.split(is_break).filter(|word| !word.is_empty()).collect()
}

fn key_and_value(word: &str) -> (&str, &str) {
    word.split_once('=').unwrap_or(("", word))
}

fn list(value: &str) -> impl Iterator<Item = &str> {
    value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(value).split_whitespace()
}

fn length(typed: &str) -> Option<f64> {
    Measure::WithUnit(typed.to_owned()).mm().ok().filter(|mm| mm.abs() <= LONGEST_PAGE_MM)
}

fn size(typed: &str) -> Option<SizeMm> {
    let (width, height) = typed.split_once('x')?;
    let side = |typed| length(typed).filter(|mm| *mm >= 1.0);
    Some(SizeMm::new(side(width)?, side(height)?))
}

fn unsupported(typed: &str, hint: &str) -> Diagnostic {
    Diagnostic::new(Code::SyntaxUnsupported, format!("{} is not supported in a page directive.", quoted(typed.trim())))
        .hint(hint)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(directives: &[&str]) -> Pages {
        let mut pages = Pages::default();
        directives.iter().for_each(|one| pages.apply(one).unwrap());
        pages
    }

    #[test]
    fn settings_hold_until_they_are_changed() {
        let pages = after(&["{A4^ b=[-10 -5]}.Layout{6x? g=[? 2] s=miniasia}.M{}", "{}", "Page{Letter} .L{p=2x2}"]);
        let expected = Pages {
            paper: Some(SizeMm::new(215.9, 279.4)),
            orientation: Some(Orientation::Portrait),
            margin: Some(Axes::new(5.0, 10.0)),
            grid: Some(Axes::splat(Some(2))),
            gap: Some(Axes::new(None, Some(2.0))),
            shape: Some(SizeMm::new(43.0, 65.0)),
            marks: Some(true),
        };
        assert_eq!(pages, expected);
        assert_eq!(after(&["{300x200}"]).orientation, Some(Orientation::Landscape));
    }

    #[test]
    fn what_is_not_supported_is_refused_and_changes_nothing() {
        let refused = [
            "{A4@+2}",
            "{3*A4}",
            "{A4 b=5}",
            "{b=[-1 -2 -3 -4]}",
            "{Card}",
            "{A4}.L{3x2^}",
            ".L{-3x2}",
            ".L{o=[50% 0]}",
            ".L{g=2+3%}",
            ".L{s=hexgrid}",
            ".L{s=poker^}",
            ".M{len=3}",
            ".T{}",
            "{A4",
            "{0x0}",
        ];
        for directive in refused {
            let mut pages = Pages::default();
            assert_eq!(pages.apply(directive).unwrap_err().code, Code::SyntaxUnsupported, "{directive}");
            assert_eq!(pages, Pages::default());
        }
    }
}
