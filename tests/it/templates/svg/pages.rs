use super::*;

/// Each page of the PDF at one pixel a millimetre.
fn pages(csv: &str) -> Vec<RgbaImage> {
    let project = stencil(r#"<rect id="art" width="60" height="40"/>"#, csv);
    let pdf = support::render(&project, &options(&[OutputKind::Pdf])).unwrap().files.remove("print.pdf").unwrap();
    let info = String::from_utf8(poppler("pdfinfo", &[], &pdf)).unwrap();
    let count: u32 = info.lines().find_map(|line| line.strip_prefix("Pages:")).unwrap().trim().parse().unwrap();
    let page =
        |number: u32| poppler("pdftoppm", &["-png", "-singlefile", "-r", "25.4", "-f", &number.to_string()], &pdf);
    (1..=count).map(|number| decode(&page(number))).collect()
}

/// The cells of a page of 200 x 100 mm with a centred grid of 3 x 2 cards, as `r`, `b` or `-`.
fn cells(page: &RgbaImage) -> String {
    let colors = [30, 70].into_iter().flat_map(|y| [40, 100, 160].map(|x| page.get_pixel(x, y).0));
    colors
        .map(|color| {
            if is_red(color) {
                'r'
            } else if is_blue(color) {
                'b'
            } else {
                '-'
            }
        })
        .collect()
}

#[test_with::executable(pdfinfo, pdftoppm)]
#[test]
fn counts_gaps_and_page_breaks_lay_out_the_pdf() {
    let csv = "card_bbox,art=~a\n{200x100 b=-5}.L{3x2},\n[1 - 2],red\n,\n,blue\n{} 2,blue\n{} ?,red";
    let pages = pages(csv);
    assert_eq!(pages.iter().map(cells).collect::<Vec<_>>(), ["r-rr-b", "bb----", "rrrrrr"]);
}

#[test]
fn a_layouts_shape_stretches_the_template_and_turns_it_if_that_distorts_less() {
    let half =
        |layout: &str| card(r#"<rect id="art" width="60" height="40"/>"#, &format!("card_bbox,art=~a\n{layout},half"));
    let (stretched, turned) = (half(".L{s=80x20}"), half(".L{s=miniusa}"));
    assert_eq!((stretched.dimensions(), extent(&stretched, is_red)), ((320, 80), [0., 0., 40., 20.]));
    assert_eq!((turned.dimensions(), extent(&turned, is_red)), ((164, 252), [0., 0., 41., 31.5]));
}

#[test_with::executable(pdfinfo, pdftoppm)]
#[test]
fn a_directive_turns_the_paper() {
    let pages = pages("card_bbox,art\n{A4^},red\n{A5},red");
    let sizes: Vec<_> = pages.iter().map(|page| (page.width() / 10, page.height() / 10)).collect();
    assert_eq!(sizes, [(29, 21), (14, 21)], "in centimetres");
}
