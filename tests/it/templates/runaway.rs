//! Small files that would take far too much time or memory, and their ordinary neighbours.

use deckpress::{Code, Diagnostic, OutputKind, Project};
use image::ImageFormat;
use serde_json::{Value, json};

use super::{DPI, RED, deck, decode, options, preview_of};
use crate::support::{self, poppler};

const FULL: &str = "width='100' height='100'";

fn drawing(content: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100'>{content}</svg>")
}

fn showing(files: &[(&str, &[u8])]) -> Project {
    deck(&json!({"SizeMM": [25, 25], "OutputDPI": DPI, "Children": [{"Type": "Image", "Source": "a"}]}), files)
}

/// The one error that both painters give. It must be a limit, and name `file`.
#[track_caller]
fn refusal(project: &Project, file: &str) -> Diagnostic {
    let [png, _] = [OutputKind::Png, OutputKind::Pdf].map(|output| {
        let faults = support::render(project, &options(&[output])).expect_err("it was drawn");
        let fault = faults.iter().find(|fault| fault.is_error()).unwrap().clone();
        assert!(fault.code == Code::LimitExceeded && fault.message.contains(file), "{fault}");
        fault
    });
    png
}

#[track_caller]
fn refused(content: &str) -> Diagnostic {
    refusal(&showing(&[("a.svg", drawing(content).as_bytes())]), "a.svg")
}

/// Level 0, and then `levels` more that each use the one before, which `level` calls `#PREVIOUS`.
fn chain(levels: usize, level: &str) -> String {
    let one = |at: usize| level.replace("THIS", &format!("n{at}")).replace("PREVIOUS", &format!("n{}", at as i64 - 1));
    (0..=levels).map(one).collect()
}

fn zigzag(corners: usize) -> String {
    (0..corners).fold("M0 0".to_owned(), |path, at| format!("{path} {} {}", at % 100, at % 2))
}

fn nested_markers() -> String {
    let path = format!("<path d='{}' marker-mid='url(#PREVIOUS)'/>", zigzag(30));
    chain(6, &format!("<marker id='THIS'>{path}</marker>")) + path.replace("PREVIOUS", "n6").as_str()
}

#[test]
fn whatever_is_copied_for_each_use_is_refused_when_it_nests_too_far() {
    for (tag, property) in [("pattern", "fill"), ("pattern", "stroke"), ("mask", "mask"), ("clipPath", "clip-path")] {
        let user = format!("<rect {FULL} {property}='url(#PREVIOUS)'/>");
        let levels = chain(9, &format!("<{tag} id='THIS' width='1' height='1'>{}</{tag}>", user.repeat(8)));
        refused(&(levels + user.replace("PREVIOUS", "n9").as_str()));
    }
    let images = "<feImage href='#shape-PREVIOUS'/>".repeat(8);
    refused(&chain(
        9,
        &format!("<filter id='THIS'>{images}</filter><rect id='shape-THIS' {FULL} filter='url(#THIS)'/>"),
    ));
    refused(&nested_markers());
}

#[test]
fn a_marker_is_counted_however_a_path_comes_by_it() {
    let path = format!("<path d='{}'/>", zigzag(30));
    for level in [
        format!("<marker id='THIS'><g style='marker: url(#PREVIOUS)'>{path}</g></marker>"),
        format!("<style>#THIS path {{ marker-mid: url('#PREVIOUS') }}</style><marker id='THIS'>{path}</marker>"),
        format!("<g marker-mid='url(#PREVIOUS)'><marker id='THIS'>{path}</marker></g>"),
        "<marker id='THIS'><use href='#line' marker-mid='url(#PREVIOUS)'/></marker>".to_owned(),
    ] {
        refused(&format!("<path id='line' d='{}'/>{}", zigzag(30), chain(6, &level)));
    }
}

#[test]
fn text_and_style_sheets_are_counted_too() {
    let words = format!("<text id='t'>{}</text>", "word ".repeat(2000));
    refused(&(words + "<use href='#t'/>".repeat(2000).as_str()));
    let searching = format!("<style>a {}{{ fill: red }}</style>", "g ".repeat(12));
    let fault = refused(&format!("{searching}{}{}", "<g>".repeat(60), "</g>".repeat(60)));
    assert!(fault.message.contains("style sheet"), "{fault}");
}

#[test]
fn a_drawing_inside_a_drawing_is_counted_each_time_that_it_is_shown() {
    let bomb = drawing(&nested_markers());
    let outer = drawing(&format!("<image href='b.svg' {FULL}/>"));
    refusal(&showing(&[("a.svg", outer.as_bytes()), ("b.svg", bomb.as_bytes())]), "b.svg");

    // What is drawn stays small here, so that reading it up to the limit is quick.
    let heavy = drawing(&format!("<defs><path id='p' d='{}'/>{}</defs>", zigzag(5000), "<use href='#p'/>".repeat(200)));
    let outer = drawing(&format!("<image href='b.svg' {FULL}/>").repeat(100));
    refusal(&showing(&[("a.svg", outer.as_bytes()), ("b.svg", heavy.as_bytes())]), "a.svg");
}

#[test]
fn an_svg_template_is_counted_as_art_is() {
    let card = drawing(&format!("<rect id='card' {FULL}/>{}", nested_markers()));
    let sheet = b"{{t=card}},name\n,Imp\n";
    refusal(&support::project([("cards.svg", card.as_bytes()), ("cards.csv", sheet)]), "cards.svg");
}

/// Lato, with one more table that draws every glyph as `glyph`.
fn font_with_drawn_glyphs(glyph: &str) -> Vec<u8> {
    let mut font = include_bytes!("../../../assets/fonts/Lato-Regular.ttf").to_vec();
    // The table takes the place of the last one before it in the alphabet, which text can do without.
    let records = (0..usize::from(font[5])).map(|table| 12 + 16 * table);
    let record = records.clone().find(|&at| &font[at..at + 4] == b"GSUB").unwrap();
    let os2 = records.clone().find(|&at| &font[at..at + 4] == b"OS/2").unwrap();
    font.copy_within(os2..os2 + 16, record);
    let mut table = vec![0, 0, 0, 0, 0, 10, 0, 0, 0, 0, 0, 1, 0, 0, 0xff, 0xff, 0, 0, 0, 14];
    table.extend((glyph.len() as u32).to_be_bytes());
    table.extend(glyph.as_bytes());
    let entry = [*b"SVG ", [0; 4], (font.len() as u32).to_be_bytes(), (table.len() as u32).to_be_bytes()];
    font[os2..os2 + 16].copy_from_slice(entry.as_flattened());
    font.extend(table);
    font
}

#[test]
fn a_letter_that_is_a_drawing_is_counted_and_may_not_link_to_files() {
    let text = drawing("<text y='50' font-family='Lato'>A</text>");
    let with =
        |glyph: &str| showing(&[("a.svg", text.as_bytes()), ("f.ttf", &font_with_drawn_glyphs(&drawing(glyph)))]);
    let fault = refusal(&with(&nested_markers()), "in a font");
    assert_eq!(fault.place.file.as_deref(), Some("a.svg"));
    let faults = support::render(&with("<image href='other.png'/>"), &options(&[OutputKind::Png])).unwrap_err();
    assert!(faults.to_string().contains("links to another file"), "{faults}");
}

#[test]
fn painting_is_counted_before_it_begins() {
    let filtered = |steps: &str| format!("<filter id='f'>{steps}</filter><rect {FULL} filter='url(#f)'/>");
    let tile = format!("<pattern id='THIS' {FULL} patternUnits='userSpaceOnUse'>USERS</pattern>");
    let user = format!("<rect {FULL} fill='url(#PREVIOUS)'/>");
    let dashed = "<path d='M0 0 99 99' stroke='url(#n0)' stroke-width='90' stroke-dasharray='0.0002'/>";
    for content in [
        chain(4, &tile.replace("USERS", &user.repeat(8))) + user.replace("PREVIOUS", "n4").as_str(),
        filtered(&format!("<feConvolveMatrix order='300' kernelMatrix='{}'/>", "1 ".repeat(90_000))),
        filtered(&"<feTurbulence baseFrequency='0.1' numOctaves='1000000'/>".repeat(500)),
        filtered(&"<feMorphology radius='40'/>".repeat(10_000)),
        chain(0, &tile.replace("USERS", &user)) + dashed,
    ] {
        let fault = refused(&content);
        assert!(fault.message.contains("too much work"), "{fault}");
    }
}

#[test]
fn painting_is_counted_at_the_size_that_is_painted() {
    let noise = "<feTurbulence baseFrequency='0.1' numOctaves='20'/>".repeat(10);
    let art = drawing(&format!("<filter id='f'>{noise}</filter><rect {FULL} filter='url(#f)'/>"));
    let at = |side_mm: u32| {
        let template = json!({"SizeMM": [side_mm, side_mm], "Children": [{"Type": "Image", "Source": "a"}]});
        deck(&template, &[("a.svg", art.as_bytes())])
    };
    support::render(&at(5), &options(&[OutputKind::Png, OutputKind::Pdf])).unwrap();
    assert!(refusal(&at(500), "a.svg").message.contains("2000 x 2000 px"));
}

#[test]
fn a_busy_drawing_of_the_usual_kind_is_drawn() {
    let mut content = String::from(
        "<style>.arrow { marker: url(#dot) } path { marker-end: url(#dot) }</style>
        <marker id='dot'><path d='M0 0h1v1z'/></marker>
        <linearGradient id='sky'><stop stop-color='blue'/><stop offset='1'/></linearGradient>
        <pattern id='hatch' width='4' height='4' patternUnits='userSpaceOnUse'><rect width='1' height='4'/></pattern>
        <filter id='soft'><feGaussianBlur stdDeviation='2'/></filter>
        <clipPath id='cut'><circle cx='50' cy='50' r='45'/></clipPath>
        <mask id='fade'><rect width='100' height='100' fill='url(#sky)'/></mask>",
    );
    for at in 0..3000 {
        let style = match at % 30 {
            0 => "fill='url(#hatch)'",
            1 => "filter='url(#soft)'",
            2 => "mask='url(#fade)'",
            3 => "class='arrow' stroke='blue' stroke-dasharray='1 2'",
            _ => "fill='url(#sky)' clip-path='url(#cut)'",
        };
        content.push_str(&format!("<path d='M{} {}q9 -9 20 0t0 20h-20z' {style}/>", at % 80, at / 40));
    }
    content += "<rect x='40' y='40' width='20' height='20' fill='red'/>";
    let shown = preview_of(&showing(&[("a.svg", drawing(&content).as_bytes())]), 1);
    assert_eq!(decode(&shown.png).get_pixel(50, 50).0, RED);
}

#[test]
fn an_image_within_the_megapixels_is_refused_if_its_bytes_are_too_many() {
    // Each has 15,872 x 15,872 pixels by its header, which is all that should be read.
    let mut deep = Vec::new();
    let mut encoder = png::Encoder::new(&mut deep, 0x3e00, 0x3e00);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0x78, 1]).unwrap();
    assert!(refusal(&showing(&[("a.png", &deep)]), "a.png").message.contains("limits.memory_bytes"));

    let mut progressive = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut progressive, 90);
    encoder.set_progressive(true);
    encoder.encode(&[9; 8 * 8 * 3], 8, 8, jpeg_encoder::ColorType::Rgb).unwrap();
    let frame = progressive.windows(2).position(|marker| marker == [0xff, 0xc2]).unwrap();
    progressive[frame + 5..frame + 9].copy_from_slice(&[0x3e, 0, 0x3e, 0]);
    let faults = support::render(&showing(&[("a.jpg", &progressive)]), &options(&[OutputKind::Png])).unwrap_err();
    assert!(faults.to_string().contains("a.jpg") && faults.to_string().contains("limits.memory_bytes"), "{faults}");
}

/// A black wall from x = 0 to 10 mm, inside `depth` elements that each cast a shadow 1 mm to the right.
fn wall_in_shadows(depth: usize, blur_mm: f64, extra: &Value) -> Project {
    let mut element = json!({"Type": "Rectangle", "FillColor": "black", "X": 0, "Y": 0, "Width": 10, "Height": 100});
    for _ in 0..depth {
        let mut outer = extra.clone();
        outer["Shadow"] = json!(format!("1 0 {blur_mm} black"));
        outer["Children"] = json!([element]);
        element = outer;
    }
    deck(&json!({"SizeMM": [90, 100], "OutputDPI": DPI, "Background": "white", "Children": [element]}), &[])
}

#[test]
fn each_shadow_is_cast_by_the_shadows_inside_it_too() {
    // Across the middle of the wall, in pixels from 100 to the left of the card. The blur is twice the deviation.
    let sigma = 7.5;
    let weight =
        |distance: f64| (-distance * distance / (2.0 * sigma * sigma)).exp() / (sigma * std::f64::consts::TAU.sqrt());
    let mut alpha: Vec<f64> = (0..400).map(|x| f64::from((100..140).contains(&x))).collect();
    for depth in 1..=6 {
        let shadow = |x: usize| (0..400).map(|from| alpha[from] * weight(x as f64 - 4.0 - from as f64)).sum::<f64>();
        alpha = (0..400).map(|x| alpha[x] + (1.0 - alpha[x]) * shadow(x)).collect();
        if depth < 3 {
            continue;
        }
        let project = wall_in_shadows(depth, 3.75, &json!({}));
        // Three box blurs only come near a Gaussian, and each level adds to the difference.
        let png = decode(&preview_of(&project, 1).png);
        for x in 0..240 {
            let expected = 255.0 * (1.0 - alpha[100 + x as usize]);
            let found = f64::from(png.get_pixel(x, 200)[0]);
            assert!((found - expected).abs() < 7.0, "{found} for {expected} at {x}, {depth} deep");
        }
    }
}

/// These would never end if each level doubled the work.
#[test_with::executable(pdftoppm)]
#[test]
fn shadows_thirty_deep_are_drawn_alike_in_png_and_pdf() {
    for extra in [json!({}), json!({"Opacity": 0.99, "Rotation": 0.1})] {
        let mut options = options(&[OutputKind::Png, OutputKind::Pdf]);
        options.dpi = Some(25.4);
        let rendered = support::render(&wall_in_shadows(30, 1.0, &extra), &options).unwrap();
        let file = |end: &str| &rendered.files.iter().find(|(path, _)| path.ends_with(end)).unwrap().1[..];
        let page = poppler("pdftoppm", &["-png", "-r", "25.4", "-singlefile"], file("print.pdf"));
        let page = image::load_from_memory_with_format(&page, ImageFormat::Png).unwrap().into_rgba8();
        let [in_png, in_pdf] = [decode(file(".png")), page].map(|image| {
            let dark = |y| (0..image.width()).filter(|&x| image.get_pixel(x, y)[0] < 128).count();
            let mut widths: Vec<_> = (0..image.height()).map(dark).filter(|&width| width > 20).collect();
            widths.sort_unstable();
            widths[widths.len() / 2]
        });
        // The wall, and thirty steps of 1 mm that the blur can each make up to 1.5 mm longer.
        assert!((40..=85).contains(&in_png) && in_png.abs_diff(in_pdf) <= 3, "{in_png} and {in_pdf}");
    }
}
