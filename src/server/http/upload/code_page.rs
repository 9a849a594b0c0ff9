//! The names in a zip that are not Unicode. Windows writes them in its own code page, and does not say which that is.
//!
//! A name is too short to tell by its bytes alone. So the reading is taken whose names the project's sheets and
//! templates use, and failing that the one that looks most like words.

use std::cmp::Reverse;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use oem_cp::code_table::DECODING_TABLE_CP_MAP;

use crate::base::project::stem;

/// Those of DOS, which Explorer uses, the commonest first. The rest are the same as those of Windows.
const DOS_PAGES: [u16; 9] = [850, 852, 866, 437, 857, 737, 775, 862, 720];
const WINDOWS_PAGES: [&Encoding; 14] = [
    encoding_rs::WINDOWS_1252,
    encoding_rs::WINDOWS_1250,
    encoding_rs::WINDOWS_1251,
    encoding_rs::WINDOWS_1253,
    encoding_rs::WINDOWS_1254,
    encoding_rs::WINDOWS_1255,
    encoding_rs::WINDOWS_1256,
    encoding_rs::WINDOWS_1257,
    encoding_rs::WINDOWS_1258,
    encoding_rs::WINDOWS_874,
    encoding_rs::SHIFT_JIS,
    encoding_rs::GBK,
    encoding_rs::EUC_KR,
    encoding_rs::BIG5,
];
/// How many names are sought in the project's text.
const MOST_SOUGHT: usize = 24;

#[derive(Clone, Copy)]
pub(super) enum CodePage {
    Dos(u16),
    Windows(&'static Encoding),
}

impl CodePage {
    /// `texts` are the files that may use the names.
    pub fn of(names: &[&[u8]], texts: &[Vec<u8>]) -> Self {
        let text: String = texts.iter().map(|text| detect(text).decode(text).0.to_lowercase()).collect();
        let all = names.join(&b'\n');
        let detected = [Self::Windows(detect(&all))];
        let dos = DOS_PAGES.map(Self::Dos);
        // The detector does not know DOS, whose accented small letters lie where Windows has hardly any letters.
        let may_be_dos = all.iter().any(|byte| (0x80..=0xa5).contains(byte));
        let likeliest = if may_be_dos { &dos[..3] } else { &[] };
        let pages = [likeliest, &detected, &dos, &WINDOWS_PAGES.map(Self::Windows)].concat();
        let used = |page: Self| {
            let sought = names.iter().step_by(names.len().div_ceil(MOST_SOUGHT).max(1));
            sought.map(|name| used_letters(&page.decode(name), &text)).sum::<usize>()
        };
        let best = pages.into_iter().min_by_key(|&page| (Reverse(used(page)), oddities(&page.decode(&all))));
        best.unwrap_or(dos[0])
    }

    pub fn decode(self, name: &[u8]) -> String {
        match self {
            Self::Dos(number) => DECODING_TABLE_CP_MAP[&number].decode_string_lossy(name),
            Self::Windows(encoding) => encoding.decode_without_bom_handling(name).0.into_owned(),
        }
    }
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // A sample may end inside a letter.
    detector.feed(bytes, false);
    Encoding::for_bom(bytes).map_or_else(|| detector.guess(None, Utf8Detection::Allow), |(encoding, _)| encoding)
}

/// The length of those of a path's folders and bare name that are not ASCII, and that `text` has.
fn used_letters(path: &str, text: &str) -> usize {
    let path = path.to_lowercase();
    let steps = path.split(['/', '\\']).map(stem);
    steps.filter(|step| !step.is_ascii() && text.contains(step)).map(|step| step.chars().count()).sum()
}

/// Counts what words do not have: symbols, a capital after a small letter, and two alphabets side by side.
fn oddities(text: &str) -> usize {
    let is_latin = |letter: char| letter < '\u{250}';
    let is_odd = |(before, letter): &(char, char)| {
        let is_usual_mark = matches!(letter, '‘' | '’' | '–' | '—' | '°' | '№' | '・' | '、' | '（' | '）');
        let is_stray_letter = matches!(letter, 'ª' | 'º' | 'µ' | 'ƒ' | 'ˆ' | 'ˇ' | '\u{ff21}'..='\u{ff9f}');
        let is_symbol = !letter.is_ascii() && !is_usual_mark && (is_stray_letter || !letter.is_alphabetic());
        let is_in_word = before.is_alphabetic() && letter.is_alphabetic() && !(before.is_ascii() && letter.is_ascii());
        let changes_case = before.is_lowercase() && letter.is_uppercase();
        is_symbol || (is_in_word && (changes_case || is_latin(*before) != is_latin(*letter)))
    };
    [' '].into_iter().chain(text.chars()).zip(text.chars()).filter(is_odd).count()
}
