//! What only the sheet of an SVG template has: more comments, snippets, iterators in any word, and directives.

use super::*;
use crate::base::cache::Caches;
use crate::base::content::Content;
use crate::base::diagnostic::KeyPlaces;
use crate::base::remote::Offline;
use crate::data::items::{Settings, matches};

/// A page holds as many cards as the directives so far give it columns and rows.
fn read(csv: &str) -> (Option<Deck>, Diagnostics) {
    let files = [("cards.csv", csv), ("art/c10.png", ""), ("art/C2.PNG", ""), ("art/old/c1.png", "")];
    let project = Project::from_iter(files.map(|(path, text)| (path.into(), Content::in_memory(text.to_owned()))));
    let limits = Limits::default();
    let caches = Caches::new(0);
    let monitor = Monitor::default();
    let spec = DeckSpec {
        name: "cards",
        settings: &Settings { sheet_file: Some("cards.csv".into()), ..Settings::default() },
        places: &KeyPlaces::default(),
        used_columns: &Default::default(),
        language: None,
        has_svg_template: true,
        has_copies: false,
    };
    let loader = Loader::new(&project, &Offline, &limits, &caches);
    let mut faults = Diagnostics::default();
    let deck = Rows::read(spec, &loader, &limits, &monitor, &mut faults).and_then(|rows| {
        let count = |page: FullPage| (page.cell, Ok(page.pages.grid.into_iter().flatten().flatten().product()));
        let counts = rows.full_pages().into_iter().map(count).collect();
        rows.expand(&counts)?.describe(&Vec::new())?.finish(&Vec::new(), &Vec::new())
    });
    (deck, faults)
}

fn places(faults: &[Diagnostic]) -> Vec<(&str, Option<&str>)> {
    faults.iter().map(|fault| (fault.code.as_str(), fault.place.cell.as_deref())).collect()
}

#[track_caller]
fn deck(csv: &str) -> Deck {
    let (deck, faults) = read(csv);
    assert!(faults.is_empty(), "{faults}");
    deck.unwrap()
}

/// Each item's cells from column B on.
#[track_caller]
fn cells(csv: &str) -> Vec<String> {
    let text = |item: &Item| {
        (1..item.dataset().headers().len()).map(|at| item.value_at(at).unwrap().text).collect::<Vec<_>>().join("|")
    };
    deck(csv).items.iter().map(text).collect()
}

fn one_cell(definitions: &str, cell: &str) -> String {
    format!("{definitions}\nbox,title\n,\"{}\"\n", cell.replace('"', "\"\""))
}

fn flow(deck: &Deck) -> String {
    let told = |slot| match slot {
        Slot::Card { item, copies } => deck.items[item].name.repeat(copies as usize),
        Slot::Gap(gaps) => "_".repeat(gaps as usize),
        Slot::Directive(directive) => format!("<{} {}>", directive.cell.address(), directive.text),
    };
    deck.flow().into_iter().map(told).collect()
}

#[test]
fn comments_drop_rows_blocks_cells_and_columns() {
    let csv =
        "# deck\nbox,a,##off,b,###,c\n,1 ## note,x,#fff,x,x\n####\n,2,x,2\n#### end\n,3 ### rest,x,3\n#,4\n####\n,5\n";
    assert_eq!(cells(csv), ["1||#fff", "3||"]);
}

#[test]
fn each_dataset_names_its_bounding_element() {
    let deck = deck("frame,title\n,a\n{{tile}},title\n,b\n{{t=big chip}} {A4},title\n,c\n");
    let controls = deck
        .items
        .iter()
        .map(|item| item.dataset().bounds_id().map(|(id, cell)| format!("{id} {}", cell.address())).unwrap());
    assert_eq!(controls.collect::<Vec<_>>(), ["frame A1", "tile A3", "big chip A5"]);
    assert_eq!(flow(&deck), "ab<A5 {A4}>c");
}

#[test]
fn snippets_take_positional_named_and_default_values_and_nest() {
    let definitions = "# :Tag(text colour=red) = <${colour}>${text} ## a note\n# :Say(all) = Well, ${all}!\n\
        # :If(p) = ${p? yes ${p} : no}\n# :Loud(text) = :Tag(\"${text}\" black)\n## :Say(all) = off";
    let cases = [
        (":Tag(a)", "<red>a"),
        (":Tag(\"two words\" blue)", "<blue>two words"),
        (":Tag(colour=\"dark blue\" a)", "<dark blue>a"),
        (":Say(it's all (of it), x=1)", "Well, it's all (of it), x=1!"),
        (":Tag(:Say(a b) blue) :Loud(c d)", "<blue>Well, a b! <black>c d"),
        (":If(1)/:If()", "yes 1/no"),
        ("\\:Tag(a) :Say(\\:If(1)) Cost:gold(2)", ":Tag(a) Well, :If(1)! Cost:gold(2)"),
    ];
    for (cell, text) in cases {
        assert_eq!(cells(&one_cell(definitions, cell)), [text]);
    }
}

#[test]
fn the_built_in_snippets_make_spans_and_icons() {
    let spans = [
        (":TB(a b)", "font-weight='bold'"),
        (":TI(a b)", "font-style='italic'"),
        (":TU(a b)", "text-decoration='underline'"),
        (":TX(a b)", "text-decoration='line-through'"),
        (":TH(a b)", "baseline-shift='super' font-size='65%'"),
        (":TL(a b)", "baseline-shift='sub' font-size='65%'"),
        (":TF(\"a b\" Lato 4px)", "font-family='Lato' font-size='4px'"),
        (":TS(\"a b\" 120%)", "font-size='120%'"),
        (":TC(\"a b\" red)", "fill='red'"),
        (":TC(\"a b\" red black 0.2)", "fill='red' stroke='black' paint-order='stroke' stroke-width='0.2'"),
    ];
    for (cell, attributes) in spans {
        assert_eq!(cells(&one_cell("", cell)), [format!("<tspan {attributes}>a b</tspan>")]);
        assert_eq!(deck(&one_cell("", cell)).items[0].name, "a b");
    }
    assert_eq!(
        cells(&one_cell("", "1::Ic(lemon): [12*:Ic(egg)]")),
        ["1:@{icon://noto/lemon}: [12*@{icon://noto/egg}]"]
    );
}

#[test]
fn other_names_in_a_snippet_fall_back_to_the_row() {
    let csv = "# :Pay(unit) = ${cost? ${cost} ${unit} : free} ${art}\nbox,title,_cost,art+\n,:Pay(gold),2,x\n,:Pay(gold),,y\n";
    assert_eq!(cells(csv), ["2 gold x|2|x", "free y||y"]);
}

#[test]
fn a_snippet_that_cannot_be_expanded_is_reported_at_its_cell() {
    let cases = [
        ("", ":Tb(a)", "SNIPPET_UNRESOLVED", "B3"),
        ("", ":TB(a", "SNIPPET_UNRESOLVED", "B3"),
        ("", ":TS(too many words)", "SNIPPET_INVALID", "B3"),
        ("# :A(x) -> y", "a", "SNIPPET_INVALID", "A1"),
        ("# :A(x) = :A(${x})", ":A(1)", "LIMIT_EXCEEDED", "B3"),
        ("# :A(x) = :A(${x}${x}${x}${x}${x}${x}${x}${x})", ":A(1)", "LIMIT_EXCEEDED", "B3"),
    ];
    for (definitions, cell, code, at) in cases {
        assert_eq!(places(&read(&one_cell(definitions, cell)).1), [(code, Some(at))], "{cell}");
    }
}

#[test]
fn any_word_can_be_an_iterator() {
    let cases: [(&str, &[&str]); 6] = [
        ("Level *[1..3]", &["Level 1", "Level 2", "Level 3"]),
        ("*[1..2]pt", &["1pt", "2pt"]),
        ("*[A B] **[1 2]", &["A 1", "B 1", "A 2", "B 2"]),
        ("*[gem~[0 -30%] :TB(a b)]", &["gem~[0 -30%]", "<tspan font-weight='bold'>a b</tspan>"]),
        ("*@{art/*.png}~m", &["@{art/C2.PNG}~m", "@{art/c10.png}~m"]),
        ("2 * 3 [2*@{a.png}]", &["2 * 3 [2*@{a.png}]"]),
    ];
    for (cell, values) in cases {
        assert_eq!(cells(&one_cell("", cell)), values);
    }
    assert_eq!(places(&read(&one_cell("", "*@{none/*.png}")).1), [("FILE_MISSING", Some("B3"))]);
}

#[test]
fn column_a_lays_out_cards_gaps_and_directives() {
    let csv = "box,title\n{A4 b=-5}.L{2x2}.M{},\n2,a\n,\n\n{} [2 - 3 4- 1],*[b c d e]\n{} 0,f\n?,g\n,*[h i]\n,\n";
    let mut deck = deck(csv);
    assert_eq!(flow(&deck), "<A2 {A4 b=-5}.L{2x2}.M{}>aa_<A6 {}>bc_deb____c<A7 {}>gggghi");
    assert_eq!(deck.items.iter().map(|item| item.copies).collect::<Vec<_>>(), [2, 2, 2, 1, 1, 4, 1, 1]);
    let picked = matches(&[&deck], &[("title".into(), "c".into())]).unwrap();
    deck.narrow(&picked[0]);
    assert_eq!(flow(&deck), "<A2 {A4 b=-5}.L{2x2}.M{}><A6 {}>cc<A7 {}>");
}

#[test]
fn a_count_that_is_not_supported_is_reported() {
    for (count, code) in [
        ("[1..5 7]", "SYNTAX_UNSUPPORTED"),
        ("alien_card", "SYNTAX_UNSUPPORTED"),
        ("[900000 900000-]", "LIMIT_EXCEEDED"),
    ] {
        assert_eq!(places(&read(&format!("box,title\n{count},a\n")).1), [(code, Some("A2"))]);
    }
}
