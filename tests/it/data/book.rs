//! One description of a workbook, written as Excel and LibreOffice write it. The mock of Google serves it too.

use quick_xml::escape::escape;

use crate::support::zip;

const MAIN: &str = "xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const ROW_PT: f64 = 20.0;
const COLUMN_PT: f64 = 52.5;

pub type Files = Vec<(String, Vec<u8>)>;

#[derive(Clone)]
pub enum Cell {
    Text(String),
    /// With the text that the author's region makes of it.
    Number(f64, &'static str),
    /// Each with letters for its formats: `bius`, `^` and `_`. The cell itself has those of the first.
    Runs(Vec<(&'static str, &'static str)>),
    /// One whose result is a picture.
    Formula(String),
}

#[derive(Clone, Default)]
pub struct Tab {
    pub gid: u64,
    pub title: String,
    pub rows: Vec<Vec<Cell>>,
    pub is_hidden: bool,
    /// Top, left, bottom and right, from 0.
    pub merges: Vec<[usize; 4]>,
    pub hidden_rows: Vec<usize>,
    pub hidden_columns: Vec<usize>,
    /// The top left corner of each in rows and columns, and its colour. It is a little smaller than a cell.
    pub pictures: Vec<([f64; 2], [u8; 3])>,
}

impl Cell {
    pub fn shown(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Number(_, shown) => (*shown).into(),
            Self::Runs(runs) => runs.iter().map(|(_, text)| *text).collect(),
            Self::Formula(_) => String::new(),
        }
    }
}

impl Tab {
    /// `rows` has a line for each row, and `|` between cells.
    pub fn new(gid: u64, title: &str, rows: &str) -> Self {
        let cells = |line: &str| line.split('|').map(|text| Cell::Text(text.into())).collect();
        Self { gid, title: title.into(), rows: rows.lines().map(cells).collect(), ..Self::default() }
    }

    pub fn hidden(self) -> Self {
        Self { is_hidden: true, ..self }
    }

    /// Such as `A2:A3 B1:C1`.
    pub fn merged(mut self, ranges: &str) -> Self {
        for (first, last) in ranges.split(' ').map(|range| range.split_once(':').unwrap()) {
            self.merges.push([place(first).0, place(first).1, place(last).0, place(last).1]);
        }
        self
    }

    pub fn with(mut self, address: &str, cell: Cell) -> Self {
        let (row, column) = place(address);
        self.rows[row][column] = cell;
        self
    }

    pub fn picture(mut self, address: &str, color: [u8; 3]) -> Self {
        let (row, column) = place(address);
        self.pictures.push(([row as f64, column as f64], color));
        self
    }
}

fn place(address: &str) -> (usize, usize) {
    (address[1..].parse::<usize>().unwrap() - 1, usize::from(address.as_bytes()[0] - b'A'))
}

fn address(row: usize, column: usize) -> String {
    format!("{}{}", char::from(b'A' + column as u8), row + 1)
}

/// Each is an id, the last word of a type, and a target.
pub fn relations(all: &[[String; 3]]) -> Vec<u8> {
    let one =
        |[id, kind, to]: &[String; 3]| format!("<Relationship Id='{id}' Type='{RELATIONS}/{kind}' Target='{to}'/>");
    let all: String = all.iter().map(one).collect();
    format!("<Relationships xmlns='http://schemas.openxmlformats.org/package/2006/relationships'>{all}</Relationships>")
        .into()
}

pub fn xlsx(tabs: &[Tab]) -> Vec<u8> {
    zip(xlsx_files(tabs))
}

pub fn xlsx_files(tabs: &[Tab]) -> Files {
    let mut book = Xlsx { fonts: vec![""], ..Xlsx::default() };
    let mut sheets = String::new();
    let mut links = vec![
        ["s", "sharedStrings", "sharedStrings.xml"].map(String::from),
        ["f", "styles", "styles.xml"].map(String::from),
    ];
    for (number, tab) in (1..).zip(tabs) {
        let state = if !tab.is_hidden {
            "visible"
        } else if number % 2 == 1 {
            "hidden"
        } else {
            "veryHidden"
        };
        sheets +=
            &format!("<sheet name='{}' sheetId='{number}' state='{state}' r:id='t{number}'/>", escape(&tab.title));
        links.push([format!("t{number}"), "worksheet".into(), format!("/xl/worksheets/sheet{number}.xml")]);
        book.tab(number, tab);
    }
    let fonts: String = book.fonts.iter().map(|letters| format!("<font>{}</font>", xlsx_font(letters))).collect();
    let styles: String = (0..book.fonts.len()).map(|font| format!("<xf numFmtId='0' fontId='{font}'/>")).collect();
    let parts = [
        ("_rels/.rels", relations(&[["r", "officeDocument", "xl/workbook.xml"].map(String::from)])),
        ("xl/_rels/workbook.xml.rels", relations(&links)),
        (
            "xl/workbook.xml",
            format!("<workbook {MAIN} xmlns:r='{RELATIONS}'><sheets>{sheets}</sheets></workbook>").into(),
        ),
        ("xl/sharedStrings.xml", format!("<sst {MAIN}>{}</sst>", book.texts.concat()).into()),
        (
            "xl/styles.xml",
            format!("<styleSheet {MAIN}><fonts>{fonts}</fonts><cellXfs>{styles}</cellXfs></styleSheet>").into(),
        ),
    ];
    parts.into_iter().map(|(path, bytes)| (path.to_owned(), bytes)).chain(book.files).collect()
}

#[derive(Default)]
struct Xlsx {
    files: Files,
    texts: Vec<String>,
    fonts: Vec<&'static str>,
}

impl Xlsx {
    fn tab(&mut self, number: usize, tab: &Tab) {
        let mut xml = format!("<sheetFormatPr defaultRowHeight='{ROW_PT}' defaultColWidth='10'/><cols>");
        xml.extend(tab.hidden_columns.iter().map(|at| format!("<col min='{0}' max='{0}' hidden='1'/>", at + 1)));
        xml += "</cols><sheetData>";
        for (row, cells) in tab.rows.iter().enumerate() {
            let cells: String = (0..).zip(cells).map(|(column, cell)| self.cell(row, column, cell)).collect();
            xml += &format!("<row r=\"{}\" hidden='{}'>{cells}</row>", row + 1, tab.hidden_rows.contains(&row));
        }
        xml += "</sheetData><mergeCells>";
        for &[top, left, bottom, right] in &tab.merges {
            xml += &format!("<mergeCell ref='{}:{}'/>", address(top, left), address(bottom, right));
        }
        let xml = format!("<worksheet {MAIN}>{xml}</mergeCells></worksheet>");
        self.files.push((format!("xl/worksheets/sheet{number}.xml"), xml.into()));
        if !tab.pictures.is_empty() {
            self.drawing(number, tab);
        }
    }

    /// Every other row has its texts inline.
    fn cell(&mut self, row: usize, column: usize, cell: &Cell) -> String {
        let at = address(row, column);
        let words = |text: &str| format!("<t xml:space='preserve'>{}</t>", escape(text));
        let (style, text) = match cell {
            Cell::Text(text) if text.is_empty() => return format!("<c r='{at}' s='0'/>"),
            Cell::Number(value, _) => return format!("<c r='{at}'><v>{value}</v></c>"),
            Cell::Formula(formula) => {
                let formula = escape(formula).replace("IMAGE(", "_xlfn.IMAGE(");
                return format!("<c r='{at}' t='e'><f>{formula}</f><v>#VALUE!</v></c>");
            }
            Cell::Text(text) => (0, words(text)),
            Cell::Runs(runs) => {
                self.fonts.push(runs[0].0);
                let run =
                    |(letters, text): &(&str, &str)| format!("<r><rPr>{}</rPr>{}</r>", xlsx_font(letters), words(text));
                (
                    self.fonts.len() - 1,
                    format!("<r>{}</r>{}", words(runs[0].1), runs[1..].iter().map(run).collect::<String>()),
                )
            }
        };
        if row.is_multiple_of(2) {
            return format!("<c r='{at}' s='{style}' t='inlineStr'><is>{text}</is></c>");
        }
        self.texts.push(format!("<si>{text}</si>"));
        format!("<c r='{at}' s='{style}' t='s'><v>{}</v></c>", self.texts.len() - 1)
    }

    /// The pictures take turns with the three kinds of anchor.
    fn drawing(&mut self, number: usize, tab: &Tab) {
        let units = |count: f64, each_pt: f64| (count * each_pt * 12_700.0).round();
        let corner = |name: &str, row: f64, column: f64| {
            let across =
                format!("<x:col>{}</x:col><x:colOff>{}</x:colOff>", column.trunc(), units(column.fract(), COLUMN_PT));
            format!(
                "<x:{name}>{across}<x:row>{}</x:row><x:rowOff>{}</x:rowOff></x:{name}>",
                row.trunc(),
                units(row.fract(), ROW_PT)
            )
        };
        let size = format!("<x:ext cx='{}' cy='{}'/>", units(0.9, COLUMN_PT), units(0.9, ROW_PT));
        let mut anchors = String::new();
        let mut links = Vec::new();
        for (index, &([row, column], color)) in tab.pictures.iter().enumerate() {
            let (kind, place) = match index % 3 {
                0 => ("twoCell", corner("from", row, column) + &*corner("to", row + 0.9, column + 0.9)),
                1 => ("oneCell", corner("from", row, column) + &*size),
                _ => {
                    ("absolute", format!("<x:pos x='{}' y='{}'/>{size}", units(column, COLUMN_PT), units(row, ROW_PT)))
                }
            };
            let picture = format!("<x:pic><x:blipFill><a:blip r:embed='p{index}'/></x:blipFill></x:pic>");
            anchors += &format!("<x:{kind}Anchor>{place}{picture}</x:{kind}Anchor>");
            links.push([format!("p{index}"), "image".into(), format!("../media/{number}-{index}.png")]);
            self.files.push((format!("xl/media/{number}-{index}.png"), art(color)));
        }
        let link = ["d".into(), "drawing".into(), format!("../drawings/drawing{number}.xml")];
        self.files.extend([
            (format!("xl/worksheets/_rels/sheet{number}.xml.rels"), relations(&[link])),
            (format!("xl/drawings/_rels/drawing{number}.xml.rels"), relations(&links)),
            (format!("xl/drawings/drawing{number}.xml"), format!("<x:wsDr>{anchors}</x:wsDr>").into()),
        ]);
    }
}

fn xlsx_font(letters: &str) -> String {
    let tag = |letter| match letter {
        's' => "<strike/>".to_owned(),
        '^' => "<vertAlign val='superscript'/>".to_owned(),
        '_' => "<vertAlign val='subscript'/>".to_owned(),
        other => format!("<{other}/>"),
    };
    letters.chars().map(tag).chain(["<color rgb='FFFF0000'/>".to_owned()]).collect()
}

pub fn art(color: [u8; 3]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 64, 64);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&color.repeat(64 * 64)).unwrap();
    bytes
}

pub fn ods(tabs: &[Tab]) -> Vec<u8> {
    let mut book = Ods::default();
    let tables: String = tabs.iter().map(|tab| book.tab(tab)).collect();
    let styles = format!(
        "<style:style style:name='off' style:family='table'><style:table-properties table:display='false'/></style:style>\
         <style:style style:name='r' style:family='table-row'><style:table-row-properties style:row-height='{ROW_PT}pt'/></style:style>\
         <style:style style:name='c' style:family='table-column'><style:table-column-properties style:column-width='{COLUMN_PT}pt'/></style:style>{}",
        book.styles.concat()
    );
    let content = format!(
        "<office:document-content><office:automatic-styles>{styles}</office:automatic-styles>\
         <office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body></office:document-content>"
    );
    book.files.push(("content.xml".into(), content.into()));
    zip(book.files)
}

#[derive(Default)]
struct Ods {
    files: Files,
    styles: Vec<String>,
}

impl Ods {
    fn tab(&mut self, tab: &Tab) -> String {
        let style = if tab.is_hidden { "off" } else { "on" };
        let mut xml = format!("<table:table table:name='{}' table:style-name='{style}'>", escape(&tab.title));
        // A picture whose cell is not written is anchored to the page.
        let has_cell =
            |[row, column]: [f64; 2]| tab.rows.get(row as usize).is_some_and(|cells| cells.len() > column as usize);
        let loose: String =
            tab.pictures.iter().filter(|(at, _)| !has_cell(*at)).map(|&(at, color)| self.frame(at, color)).collect();
        xml += &format!("<table:shapes>{loose}</table:shapes>");
        let visibility = |is_hidden: bool, how| if is_hidden { how } else { "visible" };
        for column in 0..26 {
            let visibility = visibility(tab.hidden_columns.contains(&column), "collapse");
            xml += &format!("<table:table-column table:style-name='c' table:visibility='{visibility}'/>");
        }
        for (row, cells) in tab.rows.iter().enumerate() {
            let cells: String = (0..).zip(cells).map(|(column, cell)| self.cell(tab, row, column, cell)).collect();
            let visibility = visibility(tab.hidden_rows.contains(&row), ["collapse", "filter"][row % 2]);
            xml += &format!(
                "<table:table-row table:style-name='r' table:visibility='{visibility}'>{cells}</table:table-row>"
            );
        }
        xml + "<table:table-row table:style-name='r' table:number-rows-repeated='1000000'/></table:table>"
    }

    fn cell(&mut self, tab: &Tab, row: usize, column: usize, cell: &Cell) -> String {
        let (mut attributes, text) = match cell {
            Cell::Formula(formula) => (format!("table:formula='of:={}'", escape(formula)), "#NAME?".to_owned()),
            Cell::Runs(runs) => {
                let own = self.style("table-cell", runs[0].0);
                let mut span = |(letters, text): &(&str, &str)| {
                    format!(
                        "<text:span text:style-name='{}'>{}</text:span>",
                        self.style("text", letters),
                        escape(*text)
                    )
                };
                (
                    format!("table:style-name='{own}'"),
                    escape(runs[0].1).into_owned() + &*runs[1..].iter().map(&mut span).collect::<String>(),
                )
            }
            other => (String::new(), escape(other.shown()).into_owned()),
        };
        let mut name = "table-cell";
        for &[top, left, bottom, right] in &tab.merges {
            if [top, left] == [row, column] {
                let [rows, columns] = [bottom - top + 1, right - left + 1];
                attributes += &format!(" table:number-rows-spanned='{rows}' table:number-columns-spanned='{columns}'");
            } else if (top..=bottom).contains(&row) && (left..=right).contains(&column) {
                name = "covered-table-cell";
            }
        }
        let own = tab.pictures.iter().filter(|(at, _)| at.map(|place| place as usize) == [row, column]);
        let frames: String = own.map(|&(at, color)| self.frame(at.map(f64::fract), color)).collect();
        format!("<table:{name} {attributes}>{frames}<text:p>{text}</text:p></table:{name}>")
    }

    fn frame(&mut self, [row, column]: [f64; 2], color: [u8; 3]) -> String {
        let path = format!("Pictures/{}.png", self.files.len());
        self.files.push((path.clone(), art(color)));
        let place = format!("svg:x='{}pt' svg:y='{}pt'", column * COLUMN_PT, row * ROW_PT);
        let size = format!("svg:width='{}pt' svg:height='{}pt'", 0.9 * COLUMN_PT, 0.9 * ROW_PT);
        format!("<draw:frame {place} {size}><draw:image xlink:href='{path}'><text:p/></draw:image></draw:frame>")
    }

    fn style(&mut self, family: &str, letters: &str) -> String {
        let choices = [
            ('b', "fo:font-weight", "bold", "normal"),
            ('i', "fo:font-style", "italic", "normal"),
            ('u', "style:text-underline-style", "solid", "none"),
            ('s', "style:text-line-through-type", "single", "none"),
            ('^', "style:text-position", "super 58%", if letters.contains('_') { "-33% 58%" } else { "0% 100%" }),
        ];
        let properties = choices
            .map(|(letter, key, on, off)| format!(" {key}='{}'", if letters.contains(letter) { on } else { off }));
        let name = format!("s{}", self.styles.len());
        self.styles.push(format!(
            "<style:style style:name='{name}' style:family='{family}'><style:text-properties{}/></style:style>",
            properties.concat()
        ));
        name
    }
}
