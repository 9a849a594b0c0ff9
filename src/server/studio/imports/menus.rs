//! What can be chosen in the import step.

use serde::Serialize;

use crate::base::units::{SIZE_PRESETS, SizeMm};
use crate::design::starter::{Design, Role};
use crate::server::http::extract::Json;

const ENCODINGS: [(&str, &str); 14] = [
    ("windows-1252", "Western European, Windows"),
    ("macintosh", "Western European, Mac"),
    ("windows-1250", "Central European"),
    ("windows-1251", "Cyrillic"),
    ("windows-1253", "Greek"),
    ("windows-1254", "Turkish"),
    ("windows-1255", "Hebrew"),
    ("windows-1256", "Arabic"),
    ("windows-1257", "Baltic"),
    ("windows-874", "Thai"),
    ("Shift_JIS", "Japanese"),
    ("GBK", "Chinese, simplified"),
    ("Big5", "Chinese, traditional"),
    ("EUC-KR", "Korean"),
];

#[derive(Serialize)]
struct Choice {
    name: &'static str,
    label: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    size_mm: Option<SizeMm>,
}

impl Choice {
    fn new(name: &'static str, label: &str) -> Self {
        let mut letters = label.chars();
        let label = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        Self { name, label, size_mm: None }
    }

    fn sized(self, size: SizeMm) -> Self {
        Self { size_mm: Some(size), ..self }
    }
}

#[derive(Serialize)]
pub struct Menus {
    roles: Vec<Choice>,
    designs: Vec<Choice>,
    sizes: Vec<Choice>,
    encodings: Vec<Choice>,
}

pub async fn list_menus() -> Json<Menus> {
    Json(Menus {
        roles: Role::ALL.map(|role| Choice::new(role.name(), role.label())).into(),
        designs: Design::ALL.map(|design| Choice::new(design.name(), design.label())).into(),
        sizes: SIZE_PRESETS.iter().map(|&(name, size)| Choice::new(name, name).sized(size)).collect(),
        encodings: ENCODINGS.map(|(name, label)| Choice::new(name, label)).into(),
    })
}
