//! What a spreadsheet shows for a formula that failed. It is exported to CSV as it is, in the program's language.

use std::collections::HashSet;
use std::sync::LazyLock;

/// Stands for a formula that was saved without its result.
pub(super) const UNCALCULATED: &str = "#UNCALCULATED!";
/// Stands for a number whose format cannot be applied.
pub(super) const UNSHOWN: &str = "#UNSHOWN!";

/// English, and then what each language has that those before it lack. No pattern tells them from a card's `#WIN!`.
const BY_LANGUAGE: [(&str, &str); 21] = [
    ("en", "#DIV/0! #N/A #NAME? #NULL! #NUM! #REF! #VALUE! #SPILL! #CALC! #ERROR! #GETTING_DATA"),
    ("de", "#BEZUG! #NV #WERT! #ZAHL! #ÜBERLAUF! #KALK!"),
    ("fr", "#NOM? #NOMBRE! #NUL! #VALEUR! #PROPAGATION! #EPARS!"),
    ("es", "#¡DIV/0! #N/D #¿NOMBRE? #¡NULO! #¡NUM! #¡REF! #¡VALOR! #¡DESBORDAMIENTO!"),
    ("pt", "#NOME? #NULO! #NÚM! #VALOR! #DESPEJAR!"),
    ("it", "#NULLO! #RIF! #VALORE! #ESPANSIONE!"),
    ("nl", "#DEEL/0! #DELING.DOOR.0! #GETAL! #LEEG! #N/B #NAAM? #VERW! #WAARDE! #OVERLOOP!"),
    ("da", "#DIVISION/0! #I/T #NAVN? #NUMMER! #REFERENCE! #VÆRDI! #OVERLØB!"),
    ("nb", "#VERDI!"),
    ("sv", "#NAMN? #OGILTIGT! #REFERENS! #SAKNAS! #SKÄRNING! #VÄRDEFEL!"),
    ("fi", "#ARVO! #JAKO/0! #LUKU! #NIMI? #PUUTTUU! #TYHJÄ! #VIITTAUS!"),
    ("pl", "#ADR! #ARG! #DZIEL/0! #LICZBA! #N/D! #NAZWA? #ZERO! #ROZLANIE!"),
    ("cs", "#ČÍSLO! #DĚLENÍ_NULOU! #HODNOTA! #NÁZEV? #NENÍ_K_DISPOZICI #ODKAZ!"),
    ("sk", "#DELENIENULOU! #NÁZOV? #NEDOSTUPNÝ #NEPLATNÝ!"),
    ("sl", "#DEL/0! #IME? #N/V #NIČ! #SKLIC! #ŠTEV! #VREDN!"),
    ("hr", "#BROJ! #DIJ/0! #NAZIV? #VRIJEDNOST!"),
    ("hu", "#ÉRTÉK! #HIÁNYZIK #HIV! #NÉV? #NULLA! #SZÁM! #ZÉRÓOSZTÓ!"),
    ("ro", "#NUME? #VALOARE!"),
    ("tr", "#AD? #BAŞV! #BOŞ! #DEĞER! #SAYI! #SAYI/0! #YOK"),
    ("el", "#ΑΝΑΦ! #ΑΡΙΘ! #Δ/Υ #ΔΙΑΙΡ./0! #ΚΕΝΟ! #ΟΝΟΜΑ? #ΤΙΜΗ!"),
    ("ru", "#ДЕЛ/0! #ЗНАЧ! #ИМЯ? #Н/Д #ПУСТО! #ССЫЛКА! #ЧИСЛО! #ПЕРЕНОС!"),
];

static ERRORS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| BY_LANGUAGE.iter().flat_map(|(_, all)| all.split(' ')).chain([UNCALCULATED, UNSHOWN]).collect());

pub fn is_error_value(text: &str) -> bool {
    let is_libre_office_code = |code: &str| code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_digit());
    (text.starts_with('#') && ERRORS.contains(text)) || text.strip_prefix("Err:").is_some_and(is_libre_office_code)
}
