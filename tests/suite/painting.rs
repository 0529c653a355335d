//! Strokes on a level's picture, as edits of its text.

use puzzlec::NoFiles;
use puzzlec::editor::{Document, Edit, Stroke};

fn file(game: &str, rows: &[&str]) -> String {
    let map: String = rows.iter().map(|row| format!("    {row}\n")).collect();
    format!("puzzle \"Café\" extends \"{game}\"\nlevel \"One\" expect 1 \"\"\"\n{map}    \"\"\" // kept\n")
}

fn edited(text: &str, edit: Edit) -> String {
    [&text[..edit.range.start], &edit.text, &text[edit.range.end..]].concat()
}

fn paint(text: &str, on_goal: bool, strokes: &[Stroke]) -> Result<String, String> {
    let edit = Document::new("test.pz", text, &NoFiles).paint(0, on_goal, strokes, &NoFiles);
    edit.map(|edit| edited(text, edit)).map_err(|error| error.message)
}

#[track_caller]
fn assert_paints(game: &str, before: &[&str], strokes: &[Stroke], after: &[&str]) {
    assert_eq!(paint(&file(game, before), false, strokes), Ok(file(game, after)));
}

fn cell(row: usize, col: usize, glyph: char) -> Stroke {
    Stroke::Cell { row, col, glyph }
}

#[test]
fn a_stroke_changes_one_cell_and_keeps_the_rest_of_the_file() {
    assert_paints("sokoban", &["#@$ .#"], &[cell(0, 3, '*'), cell(7, 0, '#')], &["#@$*.#"]);
    assert_paints("sokoban", &["#@$ .#"], &[cell(0, 5, ' ')], &["#@$ .-"]);
    assert_paints("sokoban", &["#@$ .#", "#"], &[cell(1, 3, '#')], &["#@$ .#", "#  #"]);
    let with_crlf = |rows| file("sokoban", rows).replace('\n', "\r\n");
    assert_eq!(paint(&with_crlf(&["@$.", "###"]), false, &[cell(1, 0, '*')]), Ok(with_crlf(&["@$.", "*##"])));
}

#[test]
fn a_map_grows_and_shrinks_inside_its_border() {
    let (small, large) = (["#####", "#@$.#", "#####"], ["######", "#@$. #", "#    #", "######"]);
    assert_paints("sokoban", &small, &[Stroke::AddRow, Stroke::AddColumn], &large);
    assert_paints("sokoban", &large, &[Stroke::RemoveRow, Stroke::RemoveColumn], &small);
    assert_paints("sokoban", &["@$."], &[Stroke::RemoveRow, Stroke::AddRow], &["@$.", "---"]);
}

#[test]
fn fences_are_painted_and_move_with_the_border() {
    let small = ["+-+-+", "|T X|", "+-+-+"];
    let large = ["+-+-+-+", "|T X  |", "+ + + +", "|     |", "+-+-+-+"];
    assert_paints("theseus", &small, &[Stroke::AddRow, Stroke::AddColumn], &large);
    assert_paints("theseus", &large, &[Stroke::RemoveColumn, Stroke::RemoveRow], &small);
    let strokes = [
        Stroke::FenceAbove { row: 1, col: 2, glyph: '|' },
        Stroke::FenceLeft { row: 1, col: 1, glyph: '|' },
        Stroke::FenceAbove { row: 2, col: 0, glyph: ' ' },
    ];
    assert_paints("theseus", &large, &strokes, &["+-+-+-+", "|T X  |", "+ + +-+", "| |   |", "+ +-+-+"]);
}

#[test]
fn the_goal_map_is_painted_alone_and_resized_with_the_map() {
    let painted = paint(&file("sliding", &["1.", "=>", ".1"]), true, &[Stroke::AddColumn, cell(0, 2, '2')]);
    assert_eq!(painted, Ok(file("sliding", &["1..", "=>", ".12"])));
}

#[test]
fn a_map_that_would_read_back_as_another_is_refused() {
    let text = "tile floor \" \"\npiece hero \"@\"\ngoal true\nlevel \"\"\"\n  @\n  @\n  \"\"\"\n";
    let refusal = "that map cannot be written in this puzzle's glyphs";
    assert_eq!(paint(text, false, &[cell(0, 0, ' ')]), Err(refusal.into()));
    assert_eq!(paint(text, false, &[cell(0, 0, '%')]), Err(refusal.into()));
}

#[test]
fn a_copy_has_the_map_but_no_name_or_claim() {
    let text = file("sokoban", &["@$."]);
    let edit = Document::new("test.pz", &text, &NoFiles).copy_level(0).unwrap();
    assert_eq!(edited(&text, edit), text + "\nlevel \"\"\"\n    @$.\n    \"\"\"\n");
}
