//! Level files as people keep them, read through the library.

use puzzlec::bundled::GAMES;
use puzzlec::{Level, Map, NoFiles, Puzzle};

use crate::harness::repo;

const ROOM: &str = "#####\n#@$.#\n#####\n";

fn game(name: &str) -> Puzzle {
    Puzzle::bundled(name).unwrap()
}

fn read(puzzle: &Puzzle, text: &str) -> Vec<Result<Level, String>> {
    match puzzle.read_pack("pack", text.to_owned()) {
        Ok(entries) => entries.iter().map(|entry| entry.level().map_err(|error| error.to_string())).collect(),
        Err(error) => vec![Err(error.to_string())],
    }
}

fn maps(puzzle: &Puzzle, text: &str) -> Vec<Result<(Map, Option<Map>), String>> {
    read(puzzle, text).into_iter().map(|level| level.map(|level| (level.map, level.goal))).collect()
}

/// Each level as it is drawn, or its error.
fn drawn(name: &str, text: &str) -> Vec<String> {
    read(&game(name), text)
        .into_iter()
        .map(|level| level.map_or_else(|error| error, |level| level.map.to_string()))
        .collect()
}

fn names(text: &str) -> Vec<String> {
    read(&game("sokoban"), &text.replace("MAP\n", ROOM))
        .into_iter()
        .map(|level| level.unwrap().name.unwrap_or_default())
        .collect()
}

/// Every bundled game with the text of its pack of cases.
fn packs() -> impl Iterator<Item = (Puzzle, String)> {
    GAMES.iter().map(|(name, _)| {
        (game(name), std::fs::read_to_string(repo(&format!("tests/cases/{name}.txt"))).unwrap())
    })
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(index, line)| change(index, line) + "\n").collect()
}

fn with_titles(text: &str, title: impl Fn(usize) -> String) -> String {
    each_line(text, |index, line| if line.starts_with(';') { title(index) } else { line.to_owned() })
}

#[test]
fn every_pack_reads_the_same_however_it_is_saved() {
    for (puzzle, text) in packs() {
        let clean = maps(&puzzle, &text);
        assert!(clean.len() > 20 && clean.iter().all(Result::is_ok), "{}: {clean:?}", puzzle.title());
        let ways = [
            ("CRLF", text.replace('\n', "\r\n")),
            ("CR", text.replace('\n', "\r")),
            ("byte-order mark", format!("\u{feff}{text}")),
            ("no final newline", text.trim_end().to_owned()),
            ("trailing spaces", text.replace('\n', " \t\n")),
            ("trimmed", each_line(&text, |_, line| line.trim_end().to_owned())),
            ("indented", each_line(&text, |_, line| format!("\t{line}"))),
            ("no-break spaces", text.replace(' ', "\u{a0}")),
            ("no blank lines", text.replace("\n\n", "\n")),
            ("more blank lines", text.replace("\n\n", "\n\n\n").replace("=>\n", "\n=>\n\n")),
            ("header", format!("My own levels\n\nMade in 2024, with thanks to all. Enjoy!\n\n{text}")),
            ("no titles", with_titles(&text, |_| String::new())),
            ("bare titles", with_titles(&text, |index| format!("Level {}", index % 12))),
            ("only bare titles", with_titles(&text, |index| format!("Level {index}")).replace("\n\n", "\n")),
            ("notes", text.replace("\n\n", "\nTitle: A b c\nAuthor: Me\n\nSolution\nLURD\nrrdd\n\n")),
        ];
        for (way, saved) in ways {
            let found = maps(&puzzle, &saved);
            assert!(
                found == clean,
                "{}, {way}: {:?}",
                puzzle.title(),
                found.iter().zip(&clean).find(|(a, b)| a != b)
            );
        }
    }
}

#[test]
fn a_mistyped_row_is_an_error_at_its_character_and_spoils_no_other_level() {
    let mut random = fastrand::Rng::with_seed(3);
    for (puzzle, text) in packs() {
        let levels: Vec<_> = text.split("\n\n").collect();
        for _ in 0..400 {
            let first = random.usize(..levels.len() - 2);
            let text = levels[first..first + 3].join("\n\n");
            let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
            let row = levels[first].lines().count() + 1 + random.usize(1..levels[first + 1].lines().count());
            let (col, slip) = (
                random.usize(..lines[row].len()),
                random.choice(['%', '?', '!', 'z', 'Z', 'q', '0', '3', '4', ':', 'é']).unwrap(),
            );
            let is_glyph = read(&puzzle, &slip.to_string())[0].is_ok();
            if is_glyph
                || lines[row] == "=>"
                || lines[row].trim().len() < 2
                || lines[row].as_bytes()[col] == b' '
            {
                continue;
            }
            lines[row].replace_range(col..=col, &slip.to_string());
            let (clean, found) = (maps(&puzzle, &text), maps(&puzzle, &lines.join("\n")));
            let wanted = format!("line {}, column {}: `{slip}`", row + 1, col + 1);
            let is_right =
                found.len() == 3 && found[1].as_ref().is_err_and(|error| error.starts_with(&wanted));
            assert!(
                is_right && found[0] == clean[0] && found[2] == clean[2],
                "{}\n{found:?}",
                lines.join("\n")
            );
        }
    }
}

#[test]
fn a_row_that_is_mostly_wrong_is_still_no_title() {
    for (name, text) in [
        ("sokoban", "XXXXX\n#@$.#\n#####"),
        ("sokoban", "33333\n#@$.#\n#####"),
        ("sokoban", "#####\n#@$.#\n#abc#\n#####"),
        ("sokoban", "#####\n#@$.#\nhello\n#####"),
        ("sokoban", "##### ; the top wall\n#@$.#\n#####"),
        ("sokoban", "#####\n#@$.#\n;   #\n#####"),
        ("sokoban", "######\n#@$.b#\n######"),
        ("sokoban", "##|##\n#@$.#\n#####"),
        ("sokoban", "#####\n#@4.#\n##3##"),
        ("robots", "S..\n.x.y\n..G"),
        ("robots", "S..\n ..G"),
        ("rush-hour", "bbccdd\nAAoooo"),
        ("sliding", "12\n3.\n->\n12\n3."),
    ] {
        let found = read(&game(name), text);
        assert!(matches!(&found[..], [Err(error)] if error.contains("is not a glyph")), "{text}\n{found:?}");
    }
}

#[test]
fn titles_go_to_the_map_they_belong_to() {
    assert_eq!(
        names("; Pack\n; by me\n; for you\n\n; One\n\nMAP\n\n; 2\n'Two'\n\nMAP\n"),
        ["One", "2 'Two'"]
    );
    assert_eq!(names("Title: Pack\n\nMAP\nTitle: A\nAuthor: Me\n\nMAP\nTitle: B\n"), ["A", "B"]);
    assert_eq!(names("MAP\nTitle: A\nMAP\nTitle: B\n"), ["A", "B"]);
    assert_eq!(names("Title: A\nMAP\nTitle: B\nMAP\n"), ["A", "B"]);
    assert_eq!(names("Title: A\n\nMAP\n\nTitle: B\n\nMAP\n"), ["A", "B"]);
    assert_eq!(names("MAP\n\nTitle: A\n\nMAP\n\nTitle: B\n"), ["A", "B"]);
    assert_eq!(names("MAP\n; A\n\nMAP\n; B\n"), ["A", "B"]);
    assert_eq!(names("One\nMAP\nTwo\nMAP\n\n-----\n\nThree\n=====\nMAP\n"), ["One", "Two", "Three"]);
    assert_eq!(names("MAP\n\nSolution (1/1)\nR\n\nMAP\n"), ["", ""]);
    assert_eq!(names("MAP\nComment:\nLike this:\n#$.#\nComment-End:\nTitle: A\n"), ["A"]);
    assert_eq!(names("*** My pack ***\n\n#1\n\nMAP\n\n2.\n\nMAP\n"), ["#1", "2."]);
}

#[test]
fn dialects_draw_the_same_room() {
    let xml = "<SokobanLevels><Level Id='1'><L>#####</L><L>#@&#36;.#</L><L><![CDATA[#####]]></L></Level></SokobanLevels>";
    for text in [
        "5#|#@$.#|5#",
        "#####|#@$.#|#####|",
        "5#\n#@$.#\n5#",
        "5#|#pb.#|\n2(2#)#",
        "#####\n#pb.#\n#####",
        xml,
    ] {
        assert_eq!(drawn("sokoban", text), [ROOM], "{text}");
    }
    assert_eq!(drawn("robots", "S3.|3#G"), ["S...\n###G\n"]);
}

#[test]
fn each_folded_line_is_a_level() {
    let board = "ooBoooooBoooAABooooooooooooooooooooo";
    let text = format!(
        "moves,board,size\n2,{board},14\n{board}\n{}\n02 {} 7\n",
        &board[1..],
        board.replace('A', "%")
    );
    let square = "ooBooo\nooBooo\nAABooo\noooooo\noooooo\noooooo\n";
    let short = "line 4, column 1: a map on one line needs 36 glyphs, and this has 35";
    assert_eq!(
        drawn("rush-hour", &text),
        [square, square, short, "line 5, column 16: `%` is not a glyph of Rush Hour"]
    );
}

#[test]
fn fenced_maps_may_leave_out_what_is_blank() {
    let full = ["+ + +\n T\n+ + +\n     \n+ + +\n X|M\n+ + +\n"];
    assert_eq!(drawn("theseus", full[0]), full);
    assert_eq!(drawn("theseus", " T .\n\n X|M"), ["+ + +\n T .\n+ + +\n X|M\n+ + +\n"]);
    assert_eq!(
        drawn("theseus", "+-+-+\n|TX |\n+-+-+"),
        ["line 2, column 3: `X` stands where a fence or a space belongs"]
    );
}

#[test]
fn written_levels_read_back_the_same() {
    for (puzzle, text) in packs() {
        let written: Vec<_> =
            read(&puzzle, &text).iter().flatten().map(|level| puzzle.write_level(level)).collect();
        assert_eq!(maps(&puzzle, &written.join("\n")), maps(&puzzle, &text));
    }
    let sokoban = game("sokoban");
    let mut level = read(&sokoban, "; Name\nwith walk_cost = 2\n@$.#\n###").remove(0).unwrap();
    level.map.cells[3] = Some(' ');
    assert_eq!(sokoban.write_level(&level), "; Name\nwith walk_cost = 2\n@$.-\n###\n");
}

#[test]
fn inline_maps_lose_the_indentation_of_their_closing_quotes() {
    let levels = |maps: &str| {
        let puzzle =
            Puzzle::load("a.pz", &format!("puzzle \"A\" extends \"sokoban\"\n{maps}"), &NoFiles).unwrap();
        let write = |level| puzzle.write_level(&level);
        puzzle
            .levels()
            .iter()
            .map(|entry| entry.level().map_or_else(|error| error.to_string(), write))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        levels("level \"\"\"\r\n   #\r\n  @$. \r\n  \"\"\"\r\nlevel \"\"\"@$.\"\"\""),
        [" #\n@$.\n", "@$.\n"]
    );
    assert_eq!(levels("level with walk_cost = 1 + 1 \"\"\"@\"\"\""), ["with walk_cost = 1 + 1\n@\n"]);
    assert_eq!(
        levels("level \"\"\"\n @$.\n  \"\"\""),
        ["line 3, column 1: this row is not indented like the closing quotes"]
    );
}

#[test]
fn broken_levels_name_their_cause() {
    let tall = format!("{}\n{}", "#".repeat(5000), "#\n".repeat(5000));
    for (text, cause) in [
        ("9999(9999(9999#))|#", "over the limit of 16777216 cells"),
        (tall.as_str(), "over the limit of 16777216 cells"),
        ("2(3#|#", "never closed"),
        ("3#|2#)", "closes no group"),
        ("3#|0#", "at least 1"),
        ("@$.\n=>", "no goal map follows"),
        ("with walk_cost = 0", "has no map"),
        ("with walkcost = 0\n@$.", "walkcost"),
        ("with walk_cost 0\n@$.", "line 1"),
        ("<?xml version='1.0'?><a>", "not well-formed XML"),
        ("<!DOCTYPE a [<!ENTITY w '##'>]><Level><L>&w;</L></Level>", "may not declare entities"),
        ("\0\0\0", "not a text file"),
    ] {
        let found = drawn("sokoban", text);
        assert!(found.len() == 1 && found[0].contains(cause), "{cause}: {found:?}");
    }
}

#[test]
fn no_text_makes_the_reader_panic() {
    let parts = [
        "#", "@", "$", " ", "\n", "\n", "\r", "+-", "|", "=>", "2", "(", ")", ";", "é", "\t", "\u{a0}",
        "with ", "Title:", "AAo", "T",
    ];
    let mut random = fastrand::Rng::with_seed(5);
    for puzzle in ["sokoban", "theseus", "rush-hour"].map(game) {
        for _ in 0..5000 {
            let text: String = (0..random.usize(..24)).map(|_| parts[random.usize(..parts.len())]).collect();
            for Level { map, .. } in read(&puzzle, &text).into_iter().flatten() {
                assert_eq!(map.cells.len(), map.rows * map.cols, "{text:?}");
                assert!(!map.to_string().is_empty(), "{text:?}");
            }
        }
    }
}
