//! Reading and checking `.pz` files: what is accepted, what each mistake says, and the limits.

use std::fs;

use puzzlec::{Diagnostic, Files, Puzzle, bundled};

use crate::harness::repo;

/// The files under `tests/mistakes`, by their names there.
pub struct Samples;

impl Files for Samples {
    fn read(&self, from: &str, path: &str) -> Result<(String, String), String> {
        let name = from.rsplit_once('/').map_or(path.into(), |(folder, _)| format!("{folder}/{path}"));
        let text = fs::read_to_string(repo(&format!("tests/mistakes/{name}")));
        Ok((name, text.map_err(|_| "there is no such file")?))
    }
}

pub const EVERYTHING: &str = include_str!("../mistakes/parts/everything.pz");
const BASE: &str = "tile floor \".\"\npiece hero \"@\"\ngoal hero on floor\n";

fn findings(name: &str, text: &str) -> Vec<Diagnostic> {
    Puzzle::load(name, text, &Samples).map_or_else(|errors| errors, |puzzle| puzzle.warnings().to_vec())
}

/// In the one-line form.
fn messages(text: &str) -> Vec<String> {
    findings("parts/test.pz", text).iter().map(Diagnostic::to_string).collect()
}

#[test]
fn each_mistake_has_its_message() {
    insta::glob!("../mistakes", "*.pz", |path| {
        let text = fs::read_to_string(path).unwrap();
        let found = findings(path.file_name().unwrap().to_str().unwrap(), &text);
        assert!(!found.is_empty(), "{} has no mistake", path.display());
        let source = text.lines().map(|line| format!("{}\n", puzzlec::printable(line))).collect::<String>();
        let shown: Vec<_> = found.iter().map(|finding| finding.render(false)).collect();
        insta::with_settings!({ omit_expression => true }, {
            insta::assert_snapshot!("mistake", format!("{source}-----\n{}", shown.join("\n")));
        });
    });
}

#[test]
fn sound_files_draw_no_comment() {
    for text in bundled::GAMES.iter().map(|game| game.1).chain([EVERYTHING]) {
        assert_eq!(messages(text), [""; 0], "{text}");
    }
}

#[test]
fn a_file_means_the_same_however_it_is_saved() {
    let savings: [fn(&str) -> String; 6] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{text}"),
        |text| text.replace("\n  ", "\n\t\t"),
        |text| text.replace('\n', " \t\n"),
        |text| text.trim_end().into(),
    ];
    let wrong = EVERYTHING.replace("push(hero", "psuh(hero").replace("spent += 1", "spent++");
    assert_eq!(messages(&wrong).len(), 2);
    for save in savings {
        assert_eq!(messages(&save(EVERYTHING)), [""; 0]);
        assert_eq!(messages(&save(&wrong)), messages(&wrong));
    }
}

#[test]
fn no_slip_of_the_hand_panics_or_shows_a_rule_of_the_grammar() {
    let mut random = fastrand::Rng::with_seed(3);
    let words: Vec<_> = EVERYTHING.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
    for _ in 0..400 {
        let mut slipped = words.clone();
        for _ in 0..random.usize(1..4) {
            slipped[random.usize(..words.len())] =
                if random.bool() { "" } else { words[random.usize(..words.len())] };
        }
        let text = slipped.concat();
        for finding in findings("slipped.pz", &text) {
            let shown = finding.render(false);
            assert!(finding.place().is_some() && !shown.contains("no_"), "{shown}");
        }
    }
}

#[test]
fn lines_may_break_inside_a_statement() {
    let text = "move go(\n d in dirs,\n)\n{\n let n = if d == up\n then 1 +\n 2\n else 3\n if n > 1 {\n}\n else { lose }\n\
                pick e in [\n up, // why\n down,\n]\n where e != d { walk(\n hero,\n e\n) } }";
    assert_eq!(messages(&format!("{BASE}{text}")), [""; 0]);
}

#[test]
fn an_authors_name_hides_others_only_in_their_own_code() {
    // `chase` still sees the standard `ways`, and the inherited move the standard `dirs`.
    let variant = "puzzle \"V\" extends \"robots\"\ndef ways = 1\ndef count = 2\ntile left \"<\"\nstart { require ways < count }";
    assert_eq!(messages(variant), [""; 0]);
    assert_eq!(
        messages(&format!("{variant}\nafter {{ step(hero, left) }}")),
        ["line 6, column 20: expected a direction, found a list of cells"]
    );
}

#[test]
fn a_file_reached_by_two_paths_is_read_once() {
    let text = "use \"hops.pz\"\nuse \"../parts/./hops.pz\"\nmove go(d in dirs) { hop(hero, d) }";
    assert_eq!(messages(&format!("{BASE}{text}")), [""; 0]);
}

#[test]
fn a_handler_may_step_pieces_that_do_not_set_it_off() {
    let rules = "piece box \"$\"\nmove go(d in dirs) { walk(hero, d) }\nwhen hero enters floor {\n var all = box\n GROW\n\
                 for b in all { walk(b, up) } }";
    assert_eq!(messages(&format!("{BASE}{}", rules.replace("GROW", ""))), [""; 0]);
    let found = messages(&format!("{BASE}{}", rules.replace("GROW", "all = all | hero")));
    assert!(found[0].contains("from within itself"), "{found:?}");
}

#[test]
fn settings_are_checked_like_the_file() {
    let puzzle = Puzzle::bundled("sokoban").unwrap();
    let error = |text: &str| puzzle.settings("--set", &[text.into()]).err().map(|error| error.to_string());
    assert_eq!(error("walk_cost = 2 * count(dirs)"), None);
    let wrong = ["walk_cots=0", "walk_cost=up", "walk_cost", "walk_cost=count(box)", "walk_cost=1 2"];
    insta::assert_snapshot!(wrong.map(|text| error(text).unwrap()).join("\n"));
}

#[test]
fn a_long_line_is_shown_only_around_the_mistake() {
    let padding = "1 + ".repeat(90);
    let text = format!("{BASE}param p = {padding}oops + {padding}1");
    let shown = findings("long.pz", &text)[0].render(false);
    assert!(
        shown.contains("…")
            && shown.contains("+ oops +")
            && shown.lines().all(|line| line.chars().count() < 200),
        "{shown}"
    );
}

/// A move around `body`, with `rules` for it to call.
fn with_move(rules: &str, body: &str) -> String {
    format!("{BASE}{rules}\nmove go {{ {body} }}")
}

/// Rules `r0` to `r{last}`, each of which calls the one before `times` times.
fn rule_chain(last: usize, times: usize) -> String {
    let rules: String = (1..=last)
        .map(|n| format!("rule r{n} {{ {} }}\n", format!("r{}(); ", n - 1).repeat(times)))
        .collect();
    with_move(&format!("rule r0 {{ cost += 1 }}\n{rules}"), &format!("r{last}()"))
}

#[test]
fn each_limit_is_named_and_all_below_it_fits_a_small_stack() {
    type Program = fn(usize) -> String;
    let limits: [(Program, usize, usize, &str); 12] = [
        (
            |n| {
                with_move(
                    &(0..n)
                        .map(|i| format!("param p{i} = {}\n", "1 + ".repeat(99) + "1"))
                        .collect::<String>(),
                    "",
                )
            },
            100,
            6_000,
            "2 MB",
        ),
        (
            |n| {
                format!(
                    "{BASE}move go({}) {{ }}",
                    (0..n).map(|i| format!("a{i} in [up], ")).collect::<String>()
                )
            },
            64,
            65,
            "64 parameters",
        ),
        (
            |n| with_move("", &format!("cost = {}1{}", "abs(".repeat(n), ")".repeat(n))),
            46,
            50_000,
            "48 nested",
        ),
        (|n| with_move("", &format!("{}{}", "if true { ".repeat(n), "}".repeat(n))), 46, 20_000, "48 nested"),
        (
            |n| with_move("", &format!("label = {}1{}", "\"{".repeat(n), "}\"".repeat(n))),
            46,
            50_000,
            "48 nested",
        ),
        (|n| with_move("", &format!("cost = 1{}", " + 1".repeat(n))), 195, 50_000, "200 chained"),
        (|n| with_move("", &format!("require {}true", "not ".repeat(n))), 195, 50_000, "200 chained"),
        (
            |n| with_move("", &format!("if true {{}}{}", " else if true {}".repeat(n))),
            195,
            10_000,
            "200 chained",
        ),
        (|n| rule_chain(n, 1), 55, 5_000, "300 levels"),
        (|n| rule_chain(n, 2), 15, 50, "1000000 operations"),
        (|n| with_move("", &"cost = 1\n".repeat(n)), 1_000, 30_000, "256 KB"),
        (|n| with_move("", "") + &" ".repeat(n), 1_000, 16 << 20, "16 MB"),
    ];
    let check = move || {
        for (program, allowed, refused, limit) in limits {
            assert_eq!(messages(&program(allowed)), [""; 0], "{limit}");
            assert!(puzzlec::format("a.pz", &program(allowed)).is_ok());
            let found = messages(&program(refused));
            assert!(found[0].contains(&format!("limit of {limit}")), "{found:?}");
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn an_argument_is_checked_once_however_deeply_floods_nest() {
    let region = (0..22).fold("floor".to_owned(), |inner, _| format!("flood({inner}, hero)"));
    let text = format!(
        "tile floor \".\"\npiece hero \"@\"\nmove go(d in dirs) {{ walk(hero, d) }}\ngoal count({region}) == 2\n"
    );
    assert_eq!(Puzzle::load("nest.pz", &text, &Samples).err().map(|_| "refused"), None);
}
