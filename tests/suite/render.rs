//! `puzzlec render`

use std::fs;

use resvg::tiny_skia::Pixmap;

use crate::harness::Test;

const STYLED: &str = r##"puzzle "Styled"
board fenced
tile floor " ."
tile paint "12" as hue color "tomato, rgb(1, 2, 3)"
tile red_key "k"
piece cat "C" icon "<&>" { lives: 0..9 = 9 }
piece snake "S" rigid
piece wind "^v<>" as course in dirs
fence gate "=" solid if heading == up
move go(d in dirs) { walk(cat, d) }
goal cat on red_key
level """
  +-+-+-+
  |C 1|S|
  + +=+ +
  |k S S|
  + + + +
  |2 > .|
  +-+-+-+
  """
"##;

fn render(test: &Test, game: &str, file: &str, more: &[&str]) -> Vec<u8> {
    test.run(&[&["render", game, "-o", file], more].concat()).exits(0);
    fs::read(test.path(file)).unwrap()
}

/// Each frame's red, green and blue, drawn over the frames before it.
fn frames(gif: &[u8]) -> Vec<Vec<[u8; 3]>> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(gif).unwrap();
    let width = usize::from(decoder.width());
    let mut screen = vec![[0; 3]; width * usize::from(decoder.height())];
    let show = |frame: gif::Frame| {
        let (left, top, frame_width) =
            (usize::from(frame.left), usize::from(frame.top), usize::from(frame.width));
        for (index, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] != 0) {
            screen[(top + index / frame_width) * width + left + index % frame_width] =
                [pixel[0], pixel[1], pixel[2]];
        }
        screen.clone()
    };
    decoder.into_iter().map(Result::unwrap).map(show).collect()
}

fn looks_like(frame: &[[u8; 3]], png: &[u8]) -> bool {
    let png = Pixmap::decode_png(png).unwrap();
    let is_near = |(a, b): (&[u8; 3], &[u8])| a.iter().zip(b).all(|(a, b)| a.abs_diff(*b) < 40);
    frame.len() == png.pixels().len() && frame.iter().zip(png.data().chunks(4)).all(is_near)
}

#[test]
fn svg_shows_fences_shapes_fields_and_the_authors_styling_as_text() {
    let svg = String::from_utf8(render(&Test::new().file("a.pz", STYLED), "a.pz", "a.svg", &[])).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(document.descendants().any(|node| node.text() == Some("<&>")));
    insta::assert_snapshot!(svg);
}

#[test]
fn every_game_has_a_picture_and_a_film_that_starts_with_it() {
    let test = Test::new();
    for &(game, _) in puzzlec::bundled::GAMES {
        let pack = crate::harness::repo(&format!("puzzles/{game}.pz"));
        let [png, gif] =
            ["a.png", "a.gif"].map(|file| render(&test, &pack, file, &["--cell-size=12", "--speed=50"]));
        let frames = frames(&gif);
        assert!(looks_like(&frames[0], &png), "{game}");
        assert!(!looks_like(&frames[frames.len() - 1], &png), "{game}");
    }
}

#[test]
fn a_wide_board_begins_as_a_narrow_one_does() {
    // In smaller cells a tile's outline is under a pixel wide, and bleeds into the next unless tiles are copied.
    let level = |more: usize| format!("####\n#@$.{}#\n#*###\n\n", " ".repeat(more));
    let test = Test::new().file("a.txt", level(3) + &level(60));
    let [narrow, wide] = ["--level=1", "--level=2"].map(|level| {
        let png = render(&test, "sokoban", "a.png", &["--levels=a.txt", "--cell-size=100", level]);
        let left = resvg::tiny_skia::IntRect::from_xywh(0, 0, 650, 350).unwrap();
        Pixmap::decode_png(&png).unwrap().clone_rect(left).unwrap()
    });
    let pixels = Vec::from_iter(wide.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]));
    assert!(looks_like(&pixels, &narrow.encode_png().unwrap()));
}

#[test]
fn a_film_glides_and_ends_in_the_solved_position() {
    let test = Test::new().file("a.txt", "#######\n#@ $ .#\n#######\n\n#######\n#   @*#\n#######");
    let frames = frames(&render(&test, "sokoban", "a.gif", &["--levels=a.txt"]));
    let solved = render(&test, "sokoban", "a.png", &["--levels=a.txt", "--level=2"]);
    assert!(frames.len() > 10 && frames.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(looks_like(&frames[frames.len() - 1], &solved));
}

#[test]
fn a_file_is_left_alone_when_there_is_nothing_to_draw() {
    let test = Test::new()
        .file("a.txt", "@$$..")
        .file("a.gif", "kept")
        .file("long.txt", format!("S{}G\n{}", ".".repeat(1000), "#\n".repeat(500)))
        .file("big.txt", ["@", &" ".repeat(99), "*"].concat());
    let runs = [
        &["render", "robots", "--levels=long.txt", "--cell-size=1", "-o", "a.gif"][..],
        &["render", "sokoban", "--levels=a.txt", "-o", "a.gif"],
        &["render", "sokoban", "--levels=big.txt", "--cell-size=1000", "-o", "a.gif"],
        &["render", "sokoban", "--levels=a.txt", "-o", "a.txt"],
    ];
    insta::assert_snapshot!(runs.map(|args| test.run(args).to_string()).join("\n\n"));
    assert_eq!(fs::read(test.path("a.gif")).unwrap(), b"kept");
}

#[test]
fn unknown_colours_and_icons_are_warned_of() {
    let text = STYLED.replace("tomato", "tomatoe").replace("<&>", "robbot");
    insta::assert_snapshot!(Test::new().file("a.pz", text).run(&["check", "a.pz"]));
}
