//! A PDF as poppler and qpdf see it.

use image::RgbImage;
use kurbo::{Point, Rect};
use serde_json::Value;
use tempfile::NamedTempFile;

use crate::support::tool;

pub type Rgb = [u8; 3];
pub const WHITE: Rgb = [255; 3];
pub const BLACK: Rgb = [0; 3];

pub struct Pdf(NamedTempFile);

impl Pdf {
    /// Fails unless qpdf finds the file sound.
    pub fn open(bytes: &[u8]) -> Self {
        let pdf = Self(NamedTempFile::new().unwrap());
        std::fs::write(pdf.0.path(), bytes).unwrap();
        pdf.run("qpdf", &["--check"], &[]);
        pdf
    }

    /// Any complaint fails the test.
    fn run(&self, program: &str, before: &[&str], after: &[&str]) -> Vec<u8> {
        let output = tool(program).args(before).arg(self.0.path()).args(after).output().unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && complaint.is_empty(), "{program}: {}, {complaint}", output.status);
        output.stdout
    }

    pub fn report(&self, program: &str, flags: &[&str]) -> String {
        String::from_utf8(self.run(program, flags, &[])).unwrap()
    }

    /// The rows of a table such as `pdffonts` prints, as words.
    pub fn table(&self, program: &str, flags: &[&str]) -> Vec<Vec<String>> {
        let report = self.report(program, flags);
        report.lines().skip(2).map(|line| line.split_whitespace().map(str::to_owned).collect()).collect()
    }

    pub fn pages(&self) -> usize {
        self.report("qpdf", &["--show-npages"]).trim().parse().unwrap()
    }

    /// The dictionaries that have this value under this key.
    pub fn objects(&self, key: &str, value: &str) -> Vec<Value> {
        let json: Value = serde_json::from_slice(&self.run("qpdf", &["--json=2", "--json-key=qpdf"], &[])).unwrap();
        let dictionary = |object: &Value| object.get("value").unwrap_or(&object["stream"]["dict"]).clone();
        json["qpdf"][1].as_object().unwrap().values().map(dictionary).filter(|dict| dict[key] == value).collect()
    }

    /// The dictionary and the decoded bytes of the stream with this number.
    pub fn stream(&self, number: &str) -> (String, Vec<u8>) {
        let show = format!("--show-object={number}");
        (self.report("qpdf", &[&show]), self.run("qpdf", &[&show, "--filtered-stream-data"], &[]))
    }

    /// Pages count from 1.
    pub fn text(&self, page: usize) -> String {
        let page = page.to_string();
        String::from_utf8(self.run("pdftotext", &["-enc", "UTF-8", "-f", &page, "-l", &page], &["-"])).unwrap()
    }

    pub fn first_image(&self) -> RgbImage {
        let folder = tempfile::tempdir().unwrap();
        self.run("pdfimages", &["-png"], &[folder.path().join("image").to_str().unwrap()]);
        image::open(folder.path().join("image-000.png")).unwrap().into_rgb8()
    }

    /// At two pixels a millimetre.
    pub fn page(&self, page: usize) -> Picture {
        self.page_at(page, 2.0)
    }

    pub fn page_at(&self, page: usize, per_mm: f64) -> Picture {
        self.part(page, Rect::ZERO, per_mm)
    }

    /// An empty area stands for the whole page.
    pub fn part(&self, page: usize, area: Rect, per_mm: f64) -> Picture {
        let [x, y, width, height] = [area.x0, area.y0, area.width(), area.height()].map(|mm| (mm * per_mm).round());
        let flags = format!("-r {} -f {page} -l {page} -x {x} -y {y} -W {width} -H {height}", per_mm * 25.4);
        let ppm = self.run("pdftoppm", &flags.split(' ').collect::<Vec<_>>(), &[]);
        let mut parts = ppm.splitn(5, u8::is_ascii_whitespace).skip(1);
        let mut number = || str::from_utf8(parts.next().unwrap()).unwrap().parse().unwrap();
        let (width, height, _) = (number(), number(), number());
        Picture { pixels: RgbImage::from_raw(width, height, parts.next().unwrap().to_vec()).unwrap(), per_mm }
    }
}

/// Places are in millimetres from the top left corner.
pub struct Picture {
    pub pixels: RgbImage,
    pub per_mm: f64,
}

impl Picture {
    pub fn at(&self, point: impl Into<Point>) -> Rgb {
        let Point { x, y } = point.into();
        self.pixels.get_pixel((x * self.per_mm) as u32, (y * self.per_mm) as u32).0
    }

    pub fn is_landscape(&self) -> bool {
        self.pixels.width() > self.pixels.height()
    }

    /// A box around the pixels of a colour.
    pub fn find(&self, color: Rgb) -> Option<Rect> {
        let rows = self.pixels.as_raw().as_chunks::<3>().0.chunks(self.pixels.width() as usize).enumerate();
        let span = |(y, row): (usize, &[Rgb])| {
            let (first, last) =
                (row.iter().position(|pixel| *pixel == color)?, row.iter().rposition(|pixel| *pixel == color)?);
            Some(Rect::new(first as f64, y as f64, last as f64 + 1.0, y as f64 + 1.0))
        };
        let found = rows.filter_map(span).reduce(|all, one| all.union(one))?;
        Some(found.scale_from_origin(1.0 / self.per_mm))
    }

    pub fn colors_in(&self, area: Rect) -> impl Iterator<Item = Rgb> {
        let area = area.scale_from_origin(self.per_mm).round();
        let row = move |y| (area.x0 as u32..area.x1 as u32).map(move |x| self.pixels.get_pixel(x, y).0);
        (area.y0 as u32..area.y1 as u32).flat_map(row)
    }

    pub fn is_all(&self, area: Rect, color: Rgb) -> bool {
        self.colors_in(area).all(|pixel| pixel == color)
    }

    pub fn is_blank(&self) -> bool {
        self.pixels.as_raw().iter().all(|&channel| channel == 255)
    }
}

#[track_caller]
pub fn assert_near(found: Option<Rect>, expected: Rect, tolerance_mm: f64) {
    let found = found.unwrap_or_else(|| panic!("nothing was found; expected {expected:?}"));
    let gaps = [found.x0 - expected.x0, found.y0 - expected.y0, found.x1 - expected.x1, found.y1 - expected.y1];
    assert!(gaps.iter().all(|gap| gap.abs() <= tolerance_mm), "{found:?} is not {expected:?}");
}

pub fn is_close(one: Rgb, other: Rgb, tolerance: u8) -> bool {
    one.iter().zip(other).all(|(one, other)| one.abs_diff(other) <= tolerance)
}

pub fn area(x: f64, y: f64, width: f64, height: f64) -> Rect {
    Rect::from_origin_size((x, y), (width, height))
}
