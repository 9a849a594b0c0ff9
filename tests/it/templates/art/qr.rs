use super::*;

fn scanned(image: &RgbaImage) -> String {
    let file = tempfile::Builder::new().suffix(".pgm").tempfile().unwrap();
    let grey = image::imageops::grayscale(image);
    let header = format!("P5 {} {} 255\n", grey.width(), grey.height());
    std::fs::write(&file, [header.as_bytes(), &grey].concat()).unwrap();
    let output = tool("zbarimg").args(["--quiet", "--raw", "--nodbus"]).arg(file.path()).output().unwrap();
    String::from_utf8(output.stdout).unwrap().trim_end_matches('\n').to_owned()
}

fn on_black(text: &str) -> Value {
    let mut template = card(json!([{"Type": "QR", "Source": "{{A}}", "Margin": 2}]));
    template["Background"] = json!("black");
    template["Rows"] = json!([{"A": text}]);
    template
}

#[test_with::executable(zbarimg, pdftoppm)]
#[test]
fn a_scanner_reads_the_cell_from_the_png_and_the_pdf() {
    for text in ["https://example.com/a_b_c?x=1&y=*2*:fire:", "007", "Größe: 龍の巣 🐉"] {
        let mut template = on_black(text);
        for image in png_and_pdf(&template, &[]) {
            assert_eq!(scanned(&image), text);
        }
        assert_eq!(images_in(&pdf(&template, &[])), [""; 0]);
        template["Pdf"]["InkSaver"] = json!(true);
        assert_eq!(scanned(&page(&pdf(&template, &[]), 150.0)), text);
    }
}

#[test_with::executable(pdftoppm)]
#[test]
fn a_code_has_its_quiet_zone_and_no_hairlines() {
    // The smallest code has 21 modules, and 4 more on each side.
    let module = 36.0 / 29.0;
    let mut template = on_black("Q");
    template["Children"][0]["Color"] = json!("blue");
    for image in png_and_pdf(&template, &[]) {
        assert_covers(&image, WHITE, [2., 2., 38., 38.]);
        let [near, far] = [4.0, 25.0].map(|modules| 2.0 + modules * module);
        assert_covers(&image, BLUE, [near, near, far, far]);
        // Down the left side of a finder, across the joints of its seven rows.
        for step in 1..33 {
            assert_eq!(color_at(&image, near + module / 2.0, near + 0.1 + f64::from(step) / 4.0), BLUE);
        }
    }
}

#[test]
fn a_code_that_is_too_fine_or_too_faint_is_reported() {
    for element in [
        json!({"Type": "QR", "Source": "{{A}}", "Width": 5}),
        json!({"Type": "QR", "Source": "{{A}}", "Color": "yellow"}),
        json!({"Type": "QR", "Source": "{{A}}", "Background": "navy"}),
    ] {
        assert_eq!(fault(element, "A").code.as_str(), "QR_UNREADABLE");
    }
}

#[test]
fn a_blank_cell_draws_no_code() {
    let mut template = on_black("");
    template["Rows"][0]["Name"] = json!("One");
    assert!(decode(&preview_of(&deck(&template, &[]), 1).png).pixels().all(|pixel| pixel.0 == BLACK));
}
