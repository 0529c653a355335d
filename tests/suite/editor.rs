//! The library's editor services. In each text, `^` marks the cursor.

use puzzlec::editor::Document;

use crate::checking::{EVERYTHING, Samples};

const HEAD: &str = "use \"hops.pz\"\nparam fuel = 3  // for the whole trip\ntile floor \".\"\n\
                    // The one you steer.\n// Só um.\npiece hero \"@\" { lives: 0..3 = 3 }\n";

fn open(text: &str) -> (Document, usize) {
    let text = format!("{HEAD}{text}");
    (Document::new("parts/test.pz", &text.replace('^', ""), &Samples), text.find('^').unwrap())
}

fn offered(text: &str) -> Vec<String> {
    let (document, cursor) = open(text);
    document.completions(cursor).items.into_iter().map(|item| item.label).collect()
}

#[track_caller]
fn assert_offers(text: &str, wanted: &[&str], unwanted: &[&str]) {
    let offered = offered(text);
    assert!(wanted.iter().all(|word| offered.contains(&word.to_string())), "{offered:?}");
    assert!(!unwanted.iter().any(|word| offered.contains(&word.to_string())), "{offered:?}");
}

#[test]
fn completion_knows_what_fits() {
    assert_offers("ti^", &["tile", "when"], &["hero", "require"]);
    assert_offers("move go(d in dirs) {\n  ^\n}", &["require", "walk", "hop", "step", "d"], &["tile"]);
    assert_offers("move go(d in dirs) { walk(he^", &["hero", "d", "fuel", "not"], &["require"]);
    assert_offers(
        "rule a { if true { let gone = 1 }\n let kept = 1\n cost = ^\n}\ngoal true",
        &["kept"],
        &["gone"],
    );
    assert_offers("tile ice solid if ^", &["self", "mover", "heading"], &[]);
    assert_offers("goal hero.^", &["lives", "at"], &["hero", "rows"]);
    assert_eq!(offered("goal board.r^"), ["cols", "rows", "wraps"]);
    assert_eq!(offered("when h: hero enters ^"), ["floor", "hero"]);
    assert_eq!(offered("level with ^"), ["fuel"]);
    assert_offers("level expect needs ^", &["hop", "roll"], &["hero", "dirs"]);
    assert_offers("tile wall \"#\" so^", &["solid"], &["hero"]);
    assert_offers("tile = broken\nmove go { cost = fu^ }", &["fuel"], &["require"]);
}

#[test]
fn completion_is_silent_outside_code() {
    for text in [
        "// he^",
        "goal true // he^",
        "tile wall \"a^\"",
        "level \"\"\"\n .he^\n\"\"\"",
        "param n = 1^",
        "rule ^",
    ] {
        assert_eq!(offered(text), [""; 0], "{text}");
    }
    assert_offers("move go { label = \"{fu^}\" }", &["fuel"], &[]);
}

#[test]
fn hover_shows_the_declaration_and_its_comment() {
    let hover = |text| {
        let (document, cursor) = open(text);
        document
            .hover(cursor)
            .map_or("nothing".into(), |hover| format!("{}\n  {:?}", hover.code, hover.comment))
    };
    let texts = [
        "goal he^ro",
        "goal fuel^ >",
        "move go { ^hop(",
        "move go { ch^ase",
        "goal fr^ee(",
        "goal hero.li^ves",
        "goal 1^",
        "rule a(p) { remove p^ }",
    ];
    insta::assert_snapshot!(texts.map(hover).join("\n"));
}

#[test]
fn definitions_are_found_across_files() {
    let definition = |text| {
        let (document, cursor) = open(text);
        document
            .definition(cursor)
            .map(|place| format!("{}:{} {}", place.file.name, place.line(), place.text()))
    };
    assert_eq!(definition("goal ^hero").unwrap(), "parts/test.pz:6 hero");
    assert_eq!(definition("move go(d in dirs) {\n h^op(hero, d").unwrap(), "parts/hops.pz:2 hop");
    assert_eq!(definition("move go(hero in dirs) {\n hop(he^ro").unwrap(), "parts/test.pz:7 hero");
    assert_eq!(definition("goal any(d^irs)").unwrap(), "std.pz:3 dirs");
    assert_eq!(definition("use \"ho^ps.pz\"").unwrap(), "parts/hops.pz:1 ");
    assert_eq!(definition("goal fr^ee"), None);
}

#[test]
fn a_mistake_in_another_file_shows_at_the_call() {
    let (document, cursor) = open("goal true\nmove go { ^hop(1, up) }");
    assert_eq!(document.diagnostics()[0].place().unwrap().file.name, "parts/hops.pz");
    assert_eq!(document.range_of(&document.diagnostics()[0]).start, cursor);
}

#[test]
fn maps_are_checked_too() {
    let (document, cursor) = open("goal true\nlevel \"\"\"\n  @.^%\n  \"\"\"\nlevel \"\"\"\n  @.\n  \"\"\"");
    assert_eq!(document.range_of(&document.diagnostics()[0]), cursor..cursor + 1);
    assert_eq!(document.levels().len(), 1);
}

#[test]
fn a_file_of_rules_alone_is_no_mistake_in_an_editor() {
    assert!(
        Document::new("rules.pz", "rule hop(p, d) { step(p, 2 * d) }", &Samples).diagnostics().is_empty()
    );
}

#[test]
fn it_answers_while_a_file_is_typed() {
    for (end, _) in EVERYTHING.char_indices().step_by(7) {
        let document = Document::new("parts/test.pz", &EVERYTHING[..end], &Samples);
        for diagnostic in document.diagnostics() {
            assert!(document.range_of(diagnostic).end <= end);
            assert!(diagnostic.render(false).contains(&diagnostic.message));
        }
        assert_eq!(document.completions(end).range.end, end);
        assert!(document.hover(end).is_none_or(|hover| hover.range.end == end));
    }
}
