//! What it takes to put one piece of markup inside another, as `Replace` does.

use std::ops::Range;

use super::emphasis::{self, Emphasis};
use super::{Icons, tags};
use crate::design::text::{Icon, SpanStyle};

/// Takes every one-word `:name:` for an icon.
struct AnyIcon;

impl Icons for AnyIcon {
    fn has(&mut self, name: &str) -> bool {
        !name.contains(' ')
    }

    fn near(&mut self, _: &str) -> Option<String> {
        None
    }

    fn icon(&mut self, _: &str, _: &SpanStyle) -> Option<Icon> {
        None
    }
}

/// The bytes of each tag, icon and line break, in order.
pub fn signs(text: &str) -> Vec<Range<usize>> {
    tags::scan(text, &mut AnyIcon, &mut Vec::new()).into_iter().map(|(bytes, _)| bytes).collect()
}

/// `**a**` as `<b>a</b>`, which means the same whatever stands beside it.
pub fn emphasis_as_tags(text: &str) -> String {
    let (switches, _) = emphasis::switches(text, signs(text).into_iter());
    let mut tagged = String::new();
    let mut taken = 0;
    for switch in switches {
        let name = match switch.emphasis {
            Emphasis::Bold => "b",
            Emphasis::Italic => "i",
            Emphasis::Strike => "s",
        };
        tagged.extend([&text[taken..switch.bytes.start], if switch.on { "<" } else { "</" }, name, ">"]);
        taken = switch.bytes.end;
    }
    tagged + &text[taken..]
}
