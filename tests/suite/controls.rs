//! How keys and clicks choose moves, for each shape that a move's arguments can have.

use puzzlec::play::{Input, Reaction, Session};
use puzzlec::{Instance, NoFiles, Puzzle, Status};

const UP: Input = Input::Arrow(-1, 0);
const DOWN: Input = Input::Arrow(1, 0);
const LEFT: Input = Input::Arrow(0, -1);
const RIGHT: Input = Input::Arrow(0, 1);

fn start(puzzle: &Puzzle, map: &str) -> Session {
    let level = puzzle.read_pack("pack", map.to_owned()).unwrap()[0].level().unwrap();
    Session::new(Instance::new(puzzle, &level).unwrap()).unwrap()
}

fn bundled(game: &str, map: &str) -> Session {
    start(&Puzzle::bundled(game).unwrap(), map)
}

fn own(rules: &str, map: &str) -> Session {
    let text = format!("puzzle \"Test\"\ntile floor \".\"\ntile exit \"G\"\n{rules}");
    start(&Puzzle::load("test.pz", &text, &NoFiles).unwrap(), map)
}

/// The labels of all the moves so far.
fn after(session: &mut Session, inputs: &[Input]) -> String {
    for &input in inputs {
        session.input(input).unwrap();
    }
    session.steps().iter().map(|step| step.label.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn arrows_move_and_a_refused_move_changes_nothing() {
    let mut session = bundled("sokoban", "######\n#@ $.#\n######");
    assert!(matches!(session.input(UP).unwrap(), Reaction::Refused(_)));
    assert_eq!(after(&mut session, &[RIGHT, RIGHT, LEFT]), "r R");
    assert_eq!(session.position().status(), Status::Won);
}

#[test]
fn moves_can_be_undone_and_redone_until_a_new_one_is_made() {
    let mut session = bundled("robots", "S...\n...G");
    after(&mut session, &[RIGHT, Input::Wait, RIGHT]);
    session.restart().unwrap();
    assert_eq!(session.position(), session.instance().start());
    (0..2).for_each(|_| session.redo().unwrap());
    assert_eq!(after(&mut session, &[DOWN]), "right stay down");
    session.redo().unwrap();
    session.undo().unwrap();
    assert_eq!(after(&mut session, &[]), "right stay");
}

#[test]
fn pressing_an_arrow_again_makes_a_slide_longer() {
    let mut session = bundled("rush-hour", "BB...\nAA..C\n....C");
    assert_eq!(after(&mut session, &[RIGHT, RIGHT]), "B:right:2");
    assert_eq!(after(&mut session, &[Input::Next, RIGHT]), "B:right:2 A:right:1");
    assert_eq!(after(&mut session, &[Input::Click(2, 4), UP]), "B:right:2 A:right:1 C:up:1");
    assert_eq!(
        after(&mut session, &[Input::Click(1, 1), Input::Click(1, 0)]),
        "B:right:2 A:right:1 C:up:1 A:left:1"
    );
}

#[test]
fn around_one_gap_no_piece_needs_picking() {
    let mut session = bundled("sliding", "12\n3.\n=>\n21\n3.");
    assert_eq!(after(&mut session, &[UP, DOWN, RIGHT, Input::Click(1, 0)]), "2:down 1:right 3:up");
    assert!(!session.prompt().picks);
}

#[test]
fn a_cell_is_picked_with_the_cursor_or_a_click() {
    let mut session = bundled("lights-out", "O..\n...");
    assert_eq!(after(&mut session, &[RIGHT, DOWN, DOWN, Input::Confirm, Input::Click(0, 2)]), "r1c1 r0c2");
    assert_eq!(session.prompt().cursor, Some((0, 2)));
}

#[test]
fn a_picked_cell_takes_an_arrow_or_a_click_in_line_with_it() {
    let mut session = bundled("pegs", "oo.o.o");
    assert_eq!(after(&mut session, &[RIGHT]), "r0c0:right");
    assert_eq!(after(&mut session, &[Input::Click(0, 2), Input::Click(0, 4)]), "r0c0:right r0c2:right");
}

#[test]
fn several_arguments_on_the_board_are_picked_in_order() {
    let rules =
        "piece stone \"AB\"\nmove put(s in stone, c in floor) { s.at = c }\ngoal any(s in stone: s on exit)";
    let mut session = own(rules, "A..\nB.G");
    assert_eq!(after(&mut session, &[Input::Click(1, 0), Input::Click(0, 2)]), "B:r0c2");
    assert_eq!(after(&mut session, &[Input::Click(0, 0), Input::Cancel, Input::Click(0, 1)]), "B:r0c2");
}

#[test]
fn moves_that_no_arrow_tells_apart_are_listed() {
    let rules = "piece hero \"S\"\nmove go(d in diagonals) { walk(hero, d) }\n\
                 move mark(d in dirs, n in 1..2) { cost = n }\ngoal hero on exit";
    let mut session = own(rules, "S..\n...\nG..");
    assert_eq!(session.prompt().options.len(), 1);
    assert_eq!(after(&mut session, &[UP]), "");
    assert_eq!(session.prompt().options, ["mark:up:1", "mark:up:2"]);
    assert_eq!(after(&mut session, &[Input::Option(1)]), "mark:up:2");
    after(&mut session, &[Input::Option(0), Input::Click(2, 0)]);
    assert_eq!((session.position().status(), session.cost()), (Status::Won, 4));
}

#[test]
fn an_arrow_makes_the_first_declared_move_and_offers_the_others_instead() {
    let rules = "piece hero \"S\"\nmove go(d in dirs) { walk(hero, d) }\n\
                 move leap(d in dirs) { walk(hero, 2 * d) }\ngoal hero on exit";
    let mut session = own(rules, "S....G");
    assert_eq!(after(&mut session, &[RIGHT, RIGHT]), "go:right go:right");
    assert_eq!(session.prompt().options, ["leap:right instead"]);
    assert_eq!(after(&mut session, &[Input::Option(0), Input::Option(0)]), "go:right leap:right");
    after(&mut session, &[RIGHT]);
    session.undo().unwrap();
    assert_eq!(after(&mut session, &[Input::Option(0)]), "go:right leap:right");
}
