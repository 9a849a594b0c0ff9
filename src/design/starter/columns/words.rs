//! What a header says of its column.

use super::Role;
use crate::data::items::is_count_column;

/// For each role, the headers that suggest it, best first.
pub const HEADERS: [(Role, &str); 10] = [
    (
        Role::Count,
        "copies count qty quantity duplication duplicates copy noofcopies numcopies nocopies noofcards numcards \
         indeck howmany printcount qte qté qtd menge aantal antal ilość exemplaires copias cópias количество 枚数 数量",
    ),
    (
        Role::Name,
        "name title card label titel nom titre nombre título titulo nome titolo naam namn navn nazwa název nazev név \
         kartenname название имя 名前 名称 カード名 卡名 이름",
    ),
    (Role::Back, "back backs backside backimage backart reverse rückseite verso dos dorso retro"),
    (
        Role::Art,
        "art artwork image img picture pic illustration photo portrait graphic sprite icon avatar bild imagen \
         imagem immagine obrazek картинка изображение 画像 图片",
    ),
    (Role::Cost, "cost manacost mana price level kosten coût cout coste costo custo koszt стоимость コスト 费用"),
    (Role::Colour, "color colour farbe couleur colore kleur kolor цвет"),
    (
        Role::Kind,
        "type faction suit class element kind category subtype rarity tribe school typ tipo catégorie тип 种类 类型 種類",
    ),
    (
        Role::Rules,
        "rules rulestext rule text effect effects ability abilities description desc body instructions regeln effekt \
         beschreibung effet texte texto efecto efeito descripción descrição descripcion descricao effetto descrizione \
         opis efekt текст описание эффект 効果 效果 描述",
    ),
    (Role::Flavour, "flavor flavour flavortext flavourtext fluff quote lore snark"),
    (Role::SmallPrint, "id number no nr num nummer code artist illustrator credit credits"),
];
/// These head a count as often as a card's number, its rank or a sum of money.
const MAYBE_COUNTS: &str = "amount amt number num no nr n nb nombre frequency freq x";
const PRIVATE: &str =
    "notes note comments comment remarks todo status notizen kommentar commentaire comentarios done implemented tested";
/// Headers that are no role's, but that no card would be called.
const OTHERS: &str = "word words prompt prompts question questions answer answers response responses phrase term \
                      front value points vp attack defense defence health hp power strength set rank tags keywords \
                      date version author year content definition clue deck";
/// These add nothing to `Card Name` or `Image File`.
const FILLERS: &str = "card cards file filename path url link the of";

/// A header without its case, spaces and punctuation.
pub fn key(header: &str) -> String {
    header.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// `mana` and `cost` of `manaCost_2`.
pub fn words(header: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_small = false;
    for sign in header.chars() {
        if sign.is_uppercase() && follows_small {
            spaced.push(' ');
        }
        follows_small = sign.is_lowercase();
        spaced.extend(if sign.is_alphabetic() { sign } else { ' ' }.to_lowercase());
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

pub fn suggests(word: &str, role: Role) -> bool {
    HEADERS.iter().any(|(own, names)| *own == role && is_among(names, word))
}

/// What a header is known by: `name` for `Card Name`, and `effect` for `Effect 2`.
pub fn gist(header: &str) -> String {
    let words = words(header);
    let kept: String = words.iter().filter(|word| !is_among(FILLERS, word)).map(String::as_str).collect();
    let kept = if kept.is_empty() { words.concat() } else { kept };
    kept.strip_prefix("card").filter(|rest| rest.len() > 1).unwrap_or(&kept).to_owned()
}

pub fn is_count(header: &str) -> bool {
    let is_copies = |word: &String| is_among("copies qty quantity count", word);
    let words = words(header);
    is_count_column(header)
        || [key(header), gist(header)].iter().any(|name| is_among(HEADERS[0].1, name) && name != "indeck")
        || (words.len() <= 4 && words.iter().any(is_copies) && words.iter().all(|word| is_count_filler(word)))
        || ["numberindeck", "amountindeck", "countindeck", "noindeck", "numindeck"].contains(&&*key(header))
}

fn is_count_filler(word: &str) -> bool {
    is_among("copies qty quantity count no nr num number of in per deck item card cards to print total the", word)
}

pub fn may_be_count(header: &str) -> bool {
    header == "#" || is_among(MAYBE_COUNTS, &key(header))
}

pub fn is_private(header: &str) -> bool {
    let words = words(header);
    words.last().is_some_and(|last| is_among(PRIVATE, last) && (words.len() == 1 || last != "status"))
}

/// Whether a cell is a header that people often give.
pub fn is_usual(cell: &str) -> bool {
    if cell.len() > 40 {
        return false;
    }
    let gist = gist(cell);
    let lists = HEADERS.iter().map(|(_, names)| *names).chain([PRIVATE, OTHERS, "amount"]);
    let is_listed = lists.into_iter().any(|list| is_among(list, &gist)) && !["no", "done"].contains(&&*gist);
    // `Card 1` is a card.
    let is_numbered = cell.contains(|sign: char| sign.is_ascii_digit());
    let is_game_data = cell.strip_prefix('$').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    (is_listed && !is_numbered && !cell.ends_with(".png")) || is_count(cell) || is_game_data || cell == "#"
}

/// They tell a CSV's separator before there is a template.
pub fn usual_headers() -> Vec<String> {
    HEADERS.iter().flat_map(|(_, names)| names.split(' ')).map(str::to_owned).collect()
}
