//! Numbers as people write them: `1.5`, `1,5`, `1 500`, `1.234,5`.

use crate::base::diagnostic::{Code, Diagnostic, quoted};

/// Which mark a sheet puts before decimals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DecimalStyle {
    #[default]
    Unsettled,
    Point,
    Comma,
}

/// Reads a cell as a number. `style` matters only for the likes of `1,500` and `1.500`.
pub fn number(text: &str, style: DecimalStyle) -> Result<f64, Diagnostic> {
    // East Asian keyboards type digits and marks in their full-width forms.
    let narrow = |c: char| if ('！'..='～').contains(&c) { char::from((c as u32 - 0xFEE0) as u8) } else { c };
    let text: String = text.trim().chars().map(narrow).collect();
    let text = text.as_str();
    match (with_mark(text, '.'), with_mark(text, ','), style) {
        (Some(point), Some(comma), DecimalStyle::Unsettled) if point != comma && text.contains(',') => {
            Err(Diagnostic::new(Code::NumberAmbiguous, format!("{} could be {point} or {comma}.", quoted(text)))
                .hint(format!("Write {point} or {comma}.")))
        }
        (_, Some(value), DecimalStyle::Comma) | (Some(value), _, _) | (_, Some(value), _) => Ok(value),
        (None, None, _) => text.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| {
            Diagnostic::new(Code::ValueInvalid, format!("{} is not a number.", quoted(text)))
                .hint("Write a plain number, such as 3 or 1.5.")
        }),
    }
}

/// The value of `text` if `mark` stands before its decimals and any other mark groups its thousands.
fn with_mark(text: &str, mark: char) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-', '−']).unwrap_or(text);
    let (whole, decimals) = unsigned.split_once(mark).unwrap_or((unsigned, ""));
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = whole.split(['.', ',', ' ', '\u{a0}', '\u{202f}', '\'', '’']);
    let first = groups.next().filter(|first| is_digits(first) && is_digits(decimals))?;
    let size: f64 = if first.len() == whole.len() && (mark == '.' || whole.len() == unsigned.len()) {
        unsigned.parse().ok()?
    } else {
        let is_grouped = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && groups.all(|group| group.len() == 3 && is_digits(group));
        let digits: String = whole.chars().filter(char::is_ascii_digit).collect();
        let is_valid = (is_grouped || first.len() == whole.len()) && digits.len() + decimals.len() > 0;
        format!("0{digits}.{decimals}").parse().ok().filter(|_| is_valid)?
    };
    Some(if text.starts_with(['-', '−']) { -size } else { size }).filter(|value| value.is_finite())
}

/// What the cells of a sheet show about its decimal mark.
#[derive(Default)]
pub(super) struct DecimalEvidence {
    point: bool,
    comma: bool,
}

impl DecimalEvidence {
    /// Takes note of a cell that is a number in only one style. `1.` is how people number a list.
    pub fn observe(&mut self, text: &str) {
        if text.len() < 32 && text.ends_with(|c: char| c.is_ascii_digit()) && text.contains(['.', ',']) {
            self.note(with_mark(text, '.').is_some(), with_mark(text, ',').is_some());
        }
    }

    /// Takes note of a workbook's number, whose value tells what the marks in it mean.
    pub fn observe_value(&mut self, shown: &str, value: f64) {
        if shown.contains(['.', ',']) {
            let fits = |mark| with_mark(shown, mark).is_some_and(|read| (read - value).abs() <= 0.5);
            self.note(fits('.'), fits(','));
        }
    }

    fn note(&mut self, point: bool, comma: bool) {
        self.point |= point && !comma;
        self.comma |= comma && !point;
    }

    pub fn style(&self, otherwise: DecimalStyle) -> DecimalStyle {
        match (self.point, self.comma) {
            (true, false) => DecimalStyle::Point,
            (false, true) => DecimalStyle::Comma,
            (true, true) => DecimalStyle::Unsettled,
            (false, false) => otherwise,
        }
    }
}
