//! The mark before the decimals of a result that is printed.

/// The languages that write a comma.
const WITH_COMMA: &str = "af az be bg bs ca cs da de el eo es et eu fi fo fr gl hr hu hy id is it ka kk ky lb lt lv mk nb \
    nl nn no pl pt ro ru sk sl sq sr sv tr uk uz vi";
/// Where those write a point all the same.
const WITH_POINT: &str = "de-ch de-li it-ch es-419 es-do es-gt es-hn es-mx es-ni es-pa es-pe es-pr es-sv es-us";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

impl Mark {
    pub fn of(language: &str) -> Self {
        let tag = language.trim().to_lowercase().replace('_', "-");
        let language = tag.split('-').next().unwrap_or_default();
        let has = |list: &str, wanted: &str| list.split(' ').any(|listed| listed == wanted);
        if has(WITH_COMMA, language) && !has(WITH_POINT, &tag) { Self::Comma } else { Self::Point }
    }
}

/// What follows is then no word of the card, but a value such as that of `<size=7.5>`.
pub fn ends_in_tag(markup: &str) -> bool {
    markup.rsplit_once('<').is_some_and(|(_, tag)| tag.starts_with(char::is_alphabetic) && !tag.contains('>'))
}
