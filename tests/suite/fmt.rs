//! `puzzlec fmt`

use std::fs;

use puzzlec::bundled;

use crate::checking::EVERYTHING;
use crate::harness::Test;

const UNTIDY: &str = r##"

   // A maze.   
puzzle   "Maze" ;tile floor "." ;


tile  wall "#"solid// in the way
piece hero "a" .. "c","@"{lives:0 .. 3=3;
way:dir=up}
def far(a,b=- 1)=a [ 0 ] . row*-b+( 2-1 )>3 and
not(a on wall)
move go ( d in dirs )
{

        if free(hero,d){step( hero , d );;cost+=1;}
   else
   {
 // stuck


 chase(hero,
 hero,prefer:[ // the order
 up,down
 ]
 )
     // the end

 }
	repeat{ }
}
level "One"expect 1 ,unique """   
	#@ .# 

    """   // drawn
// last"##;

fn format(text: &str) -> String {
    puzzlec::format("a.pz", text).unwrap()
}

#[test]
fn it_fixes_spacing_and_keeps_comments_and_maps() {
    let formatted = format(UNTIDY);
    insta::assert_snapshot!(formatted);
    assert!(formatted.contains("\"\"\"   \n\t#@ .# \n\n    \"\"\""));
    assert_eq!(format(&formatted), formatted);
}

#[test]
fn tidy_files_stay_as_they_are() {
    for text in bundled::GAMES.iter().map(|game| game.1).chain([bundled::STANDARD_RULES, EVERYTHING, ""]) {
        assert_eq!(format(text), text);
        let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(format(&from_windows), from_windows);
    }
}

#[test]
fn the_layout_does_not_depend_on_the_spacing() {
    let code = &EVERYTHING[..EVERYTHING.find("\nlevel").unwrap()];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let mut pad = || [" ", "\t", "   ", ""][random.usize(..4)];
        let respaced = code.lines().map(|line| match line.contains(['"', '/']) {
            true => format!("{}{line}{}\n", pad(), pad()),
            false => {
                format!("{}\n", line.split(' ').map(|word| format!("{}{word} ", pad())).collect::<String>())
            }
        });
        assert_eq!(format(&respaced.collect::<String>()), code);
    }
}

#[test]
fn check_reports_a_change_and_makes_none() {
    let test = Test::new().file("a.pz", UNTIDY).file("b.pz", EVERYTHING);
    assert_eq!(test.run(&["fmt", "--check", "a.pz", "b.pz"]).exits(1).stdout, "a.pz is not formatted\n");
    assert_eq!(fs::read_to_string(test.path("a.pz")).unwrap(), UNTIDY);
    assert_eq!(test.run(&["fmt", "a.pz", "b.pz"]).exits(0).stdout, "formatted a.pz\n");
    assert_eq!(fs::read_to_string(test.path("a.pz")).unwrap(), format(UNTIDY));
    test.run(&["fmt", "--check", "a.pz"]).exits(0);
    assert_eq!(fs::read_dir(test.path("")).unwrap().count(), 2);
}

#[test]
fn it_filters_standard_input() {
    assert_eq!(Test::new().stdin("goal  true\r\n").run(&["fmt", "-"]).exits(0).stdout, "goal true\r\n");
}

#[test]
fn a_file_it_cannot_read_is_left_alone_and_does_not_stop_the_rest() {
    let (broken, latin) = (b"move  go { walk(hero".as_slice(), b"goal  true // caf\xe9\n".as_slice());
    let test = Test::new().file("broken.pz", broken).file("latin.pz", latin).file("good.pz", "goal  true");
    insta::assert_snapshot!(test.run(&["fmt", "broken.pz", "latin.pz", "good.pz"]).exits(2));
    assert_eq!(fs::read(test.path("broken.pz")).unwrap(), broken);
    assert_eq!(fs::read(test.path("latin.pz")).unwrap(), latin);
    assert_eq!(fs::read(test.path("good.pz")).unwrap(), b"goal true\n");
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let test = Test::new().file("real/a.pz", "goal  true").file("locked.pz", "goal  true");
    fs::set_permissions(test.path("real/a.pz"), fs::Permissions::from_mode(0o640)).unwrap();
    fs::set_permissions(test.path("locked.pz"), fs::Permissions::from_mode(0o444)).unwrap();
    symlink("real/a.pz", test.path("link.pz")).unwrap();
    assert!(
        test.run(&["fmt", "link.pz", "locked.pz"]).exits(2).stderr.contains("locked.pz: it is read-only")
    );
    assert!(test.path("link.pz").is_symlink());
    assert_eq!(fs::read_to_string(test.path("real/a.pz")).unwrap(), "goal true\n");
    assert_eq!(fs::metadata(test.path("real/a.pz")).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_to_string(test.path("locked.pz")).unwrap(), "goal  true");
}
