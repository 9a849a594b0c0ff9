//! Excel's number formats: from the value that a cell stores to the text that it shows.

use ssfmt::ast::{DatePart, FormatPart, Section};
use ssfmt::{FormatOptions, NumberFormat};

use crate::data::sheet::error_values::UNSHOWN;

/// Excel refuses a longer format.
const LONGEST_FORMAT: usize = 255;

/// Holds the place of `General` in a format such as `+General`, where the formatter would leave the number out.
const GENERAL: &str = "\u{e000}";

/// The day number of 9999-12-31.
const LAST_DAY: f64 = 2_958_465.0;

#[derive(Clone)]
pub enum NumberStyle {
    General,
    Code(NumberFormat),
    /// One that cannot be read, or that needs another language, calendar or digits than English has.
    Unknown,
}

impl NumberStyle {
    /// `given` is the code that the workbook has for this id. Built-in ones need none.
    pub fn of(id: u32, given: Option<&str>) -> Self {
        // These built-in dates take the form of whoever opens the workbook, so it does not say whether the day or the
        // month comes first. ISO 8601 is the one form that nobody misreads.
        let code = match (id, given) {
            (14, None | Some("mm-dd-yy")) | (27..=31 | 34..=36 | 50..=58 | 71..=74 | 81, None) => "yyyy-mm-dd",
            (22, None | Some("m/d/yy h:mm")) => "yyyy-mm-dd hh:mm",
            (_, Some(code)) => code,
            (32, None) => "h:mm",
            (33, None) => "h:mm:ss",
            (5 | 6 | 42, None) => "$#,##0;($#,##0)",
            (7 | 8 | 44, None) => "$#,##0.00;($#,##0.00)",
            (41, None) => "#,##0;(#,##0);-",
            (43, None) => "#,##0.00;(#,##0.00);-",
            (_, None) => ssfmt::format_code_from_id(id).unwrap_or_default(),
        };
        if code.is_empty() || code.eq_ignore_ascii_case("General") || code == "@" {
            return Self::General;
        }
        let parsed = (code.chars().count() <= LONGEST_FORMAT).then(|| parse(code)).flatten();
        let parsed = parsed.filter(|format| is_western(code, format));
        parsed.filter(|format| is_english(code) || !has_names(format)).map_or(Self::Unknown, Self::Code)
    }

    pub fn number(&self, value: f64, options: &FormatOptions) -> String {
        let format = match self {
            Self::General => return general(value),
            Self::Unknown => return UNSHOWN.to_owned(),
            Self::Code(format) => format,
        };
        if !(0.0..=LAST_DAY).contains(&value) && is_date(format, value) {
            return UNSHOWN.to_owned();
        }
        // A spreadsheet rounds the 1.005 that was typed, not the 1.00499… that is stored.
        let is_exact = value.fract() == 0.0 || format.is_date_format() || format.has_condition();
        let shown = format.format(if is_exact { value } else { value * (1.0 + f64::EPSILON) }, options);
        let needs_sign = value < 0.0 && format.sections().len() == 1;
        if shown.contains(GENERAL) {
            let sign = if needs_sign { "-" } else { "" };
            format!("{sign}{}", shown.replace(GENERAL, &general(value.abs())))
        } else if needs_sign && !shown.contains(|digit| ('1'..='9').contains(&digit)) {
            shown.trim_start_matches('-').to_owned()
        } else {
            shown
        }
    }

    /// A format's section for text is its fourth, or its last if that has an `@`.
    pub fn text(&self, text: &str) -> String {
        let Self::Code(format) = self else { return text.to_owned() };
        let sections = format.sections();
        let Some(section) = sections.get(3).or(sections.last().filter(|last| last.has_text_placeholder())) else {
            return text.to_owned();
        };
        let shown = section.parts.iter().map(|part| match part {
            FormatPart::TextPlaceholder | FormatPart::GeneralNumber => text,
            FormatPart::Literal(words) | FormatPart::EscapedLiteral(words) => words,
            _ => "",
        });
        shown.collect::<String>().replace(GENERAL, text)
    }
}

/// An empty section, as the last of `+0;-0;`, shows nothing. The formatter would take it for `General`.
fn parse(code: &str) -> Option<NumberFormat> {
    let stand_in = format!("\"{GENERAL}\"");
    let is_quoted = [false, true].into_iter().cycle();
    let pieces = code.split('"').zip(is_quoted);
    let pieces =
        pieces.map(|(piece, is_quoted)| if is_quoted { piece.into() } else { piece.replace("General", &stand_in) });
    let code = pieces.collect::<Vec<String>>().join("\"");
    let mut sections = NumberFormat::parse(&code).ok()?.sections().to_vec();
    if !code.contains("general") && !code.contains("GENERAL") {
        for section in sections.iter_mut().filter(|section| section.parts.is_empty() && section.color.is_none()) {
            section.parts.push(FormatPart::Literal(String::new()));
        }
    }
    Some(NumberFormat::from_sections(sections))
}

/// Whether the section for a `value` that is not 0 shows a date or a time.
fn is_date(format: &NumberFormat, value: f64) -> bool {
    let sections = format.sections();
    let by_sign = sections.get(usize::from(value < 0.0)).filter(|section| !section.has_text_placeholder());
    let meets = |section: &&Section| section.condition.is_none_or(|condition| condition.evaluate(value));
    let section = if format.has_condition() { sections.iter().find(meets) } else { by_sign.or(sections.first()) };
    section.is_some_and(Section::has_date_parts)
}

/// Whether a format does without eras, East Asian weekdays, and other calendars and digits. The formatter has none.
fn is_western(code: &str, format: &NumberFormat) -> bool {
    let mut letters = String::new();
    let mut signs = code.chars().map(|sign| sign.to_ascii_lowercase());
    while let Some(sign) = signs.next() {
        match sign {
            '"' => _ = signs.find(|&sign| sign == '"'),
            '\\' | '_' | '*' => _ = signs.next(),
            '[' if !is_western_tag(&signs.by_ref().take_while(|&sign| sign != ']').collect::<String>()) => {
                return false;
            }
            '[' => {}
            letter => letters.push(letter),
        }
    }
    let letters = letters.replace("general", "");
    let has_era = letters.contains('g') || (letters.contains('e') && !is_english(code));
    !(letters.contains("gg") || letters.contains("aaa") || (has_era && format.is_date_format()))
}

/// Before its language, a tag such as `$-1070000` has a byte for the digits and one for the calendar. Ours are 0 and 1.
fn is_western_tag(tag: &str) -> bool {
    let locale = tag.strip_prefix('$').and_then(|tag| tag.split_once('-')).map_or("", |(_, locale)| locale);
    let choices = match locale.split_once(',') {
        Some((_, choices)) => u32::from_str_radix(choices, 16),
        None => u32::from_str_radix(locale, 16).map(|id| id >> 16),
    };
    !tag.starts_with("dbnum")
        && !tag.starts_with("natnum")
        && choices.unwrap_or(0).to_be_bytes().iter().all(|&byte| byte <= 1)
}

fn has_names(format: &NumberFormat) -> bool {
    use DatePart::{DayAbbr, DayFull, MonthAbbr, MonthFull, MonthLetter};
    let mut parts = format.sections().iter().flat_map(|section| &section.parts);
    parts.any(|part| matches!(part, FormatPart::DatePart(MonthAbbr | MonthFull | MonthLetter | DayAbbr | DayFull)))
}

/// Whether a format names no language, as `[$-407]` and `[$-de-DE]` do, or names English or the system's.
fn is_english(code: &str) -> bool {
    const ENGLISH: u32 = 0x09;
    let Some((language, _)) = code.split_once("[$-").and_then(|(_, rest)| rest.split_once(']')) else { return true };
    match u32::from_str_radix(language, 16) {
        Ok(id) => matches!(id & 0x3ff, 0 | ENGLISH),
        Err(_) => language.starts_with("en") || language.starts_with("x-"),
    }
}

/// Excel shortens a long whole number to fit its column, which would spoil a barcode.
fn general(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        (value as i64).to_string()
    } else {
        ssfmt::format_default(value, "General").unwrap_or_else(|_| value.to_string())
    }
}
