//! A CSV's bytes as text. Unicode is always read as such; other bytes are what `Encoding` says, or else a guess.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, MACINTOSH, UTF_8, UTF_16BE, UTF_16LE};

use super::reading::Reading;
use crate::base::diagnostic::{Code, Diagnostic, quoted};

/// The detector takes its hint as a country's domain. Each of these stands for a code page, with its languages.
const DOMAINS: [(&str, &str); 13] = [
    ("cz", "pl cs sk hu sl hr bs ro sq"),
    ("ru", "ru uk be bg sr mk kk"),
    ("gr", "el"),
    ("tr", "tr az"),
    ("il", "he"),
    ("sa", "ar fa ur"),
    ("lt", "lt lv"),
    ("vn", "vi"),
    ("th", "th"),
    ("jp", "ja"),
    ("kr", "ko"),
    ("tw", "zh-tw zh-hk zh-hant"),
    ("cn", "zh"),
];
const WESTERN: &str = "fr";

pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
    pub is_guess: bool,
    /// `Encoding` names one that some of the bytes are not in.
    pub is_misnamed: bool,
}

pub fn decode<'a>(bytes: &'a [u8], reading: &Reading) -> Decoded<'a> {
    let is_wide = [Some(UTF_16LE), Some(UTF_16BE)].contains(&reading.encoding) && bytes.contains(&0);
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let unicode = marked.or_else(|| (!is_wide && str::from_utf8(bytes).is_ok()).then_some(UTF_8));
    let known = unicode.or(reading.encoding);
    let (text, encoding, is_damaged) = known.unwrap_or_else(|| guess(bytes, reading.language.as_deref())).decode(bytes);
    let is_misnamed = is_damaged && unicode.is_none() && known.is_some();
    Decoded { text, encoding, is_guess: known.is_none(), is_misnamed }
}

pub(super) fn misnamed(encoding: &'static Encoding) -> Diagnostic {
    let message = format!("Encoding is {}, but the file is not in that encoding.", encoding.name());
    Diagnostic::new(Code::SheetInvalid, message).hint("Save the sheet as CSV UTF-8, or name another.")
}

/// A byte that is no letter in its encoding is read as U+FFFD or, in a code page, as a control other than a line break.
pub(super) fn has_lost_letter(text: &str) -> bool {
    !text.is_ascii() && text.contains(|sign| matches!(sign, '\u{fffd}' | '\u{80}'..='\u{84}' | '\u{86}'..='\u{9f}'))
}

/// The warning for a text with a letter that could not be read, if it has one.
pub(super) fn loss(text: &str) -> Option<Diagnostic> {
    let word = text.split_whitespace().find(|word| has_lost_letter(word))?.replace(char::is_control, "\u{fffd}");
    let message = format!("The word {} has a letter that cannot be read in the file's encoding.", quoted(&word));
    Some(Diagnostic::new(Code::LetterLost, message).hint(
        "Type the word again and save the sheet as CSV UTF-8 or XLSX. If the template has Encoding, it may be wrong.",
    ))
}

fn guess(bytes: &[u8], language: Option<&str>) -> &'static Encoding {
    let language = language.unwrap_or_default().trim().to_lowercase().replace('_', "-");
    let is_spoken = |tag: &str| language.strip_prefix(tag).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
    let domain = DOMAINS.iter().find(|(_, tags)| tags.split(' ').any(is_spoken)).map_or(WESTERN, |(domain, _)| domain);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(domain.as_bytes()), Utf8Detection::Deny)
}

/// The encoding that a Root's `Encoding` names.
pub fn named_encoding(typed: &str) -> Result<&'static Encoding, Diagnostic> {
    let label = typed.trim().to_lowercase().replace(' ', "-");
    let is_mac = label.replace(['-', '_'], "") == "macroman";
    Encoding::for_label_no_replacement(label.as_bytes()).or(is_mac.then_some(MACINTOSH)).ok_or_else(|| {
        Diagnostic::new(Code::ValueInvalid, format!("{} is not an encoding.", quoted(typed))).hint(
            "Write windows-1252, windows-1250, windows-1251, macintosh, shift_jis or another name that browsers know.",
        )
    })
}

/// The warning for a text whose letters depend on a guess, if it has any such.
pub(super) fn doubt(text: &str, guessed: &'static Encoding) -> Option<Diagnostic> {
    let word = text.split([' ', '\n', '\t']).find(|word| !word.is_ascii())?;
    let name = guessed.name();
    let message = format!("The file is not Unicode. Taken for {name}, it has the word {}.", quoted(word));
    Some(Diagnostic::new(Code::EncodingGuessed, message).hint(format!(
        "If that is right, add \"Encoding\": \"{name}\" to the template. If not, save the sheet as CSV UTF-8, or name \
         its encoding there, such as macintosh or windows-1250."
    )))
}
