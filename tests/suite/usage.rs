//! The command line itself: flags, and the commands that search nothing.

use crate::harness::Test;

#[test]
fn games_prints_the_file_of_one() {
    let file = std::fs::read_to_string(crate::harness::repo("puzzles/tilt.pz")).unwrap();
    assert_eq!(Test::new().run(&["games", "tilt"]).exits(0).stdout, file);
}

#[test]
fn games_lists_every_file_in_puzzles() {
    let listing = Test::new().run(&["games"]).exits(0).stdout;
    let listed: Vec<_> =
        listing.lines().map(|line| format!("{}.pz", line.split(' ').next().unwrap())).collect();
    let folder = std::fs::read_dir(crate::harness::repo("puzzles")).unwrap();
    let mut files: Vec<_> = folder.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    files.retain(|name| name.ends_with(".pz"));
    files.sort();
    assert_eq!(listed, files);
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Test::new().run(&["completions", shell]).exits(0).stdout;
        assert!(script.contains("solve") && script.contains("timeout"), "{shell}");
    }
}

#[test]
fn bad_flag_values_say_what_is_expected() {
    for (flag, value, cure) in
        [("--memory", "300", "500M"), ("--timeout", "soon", "30s"), ("--threads", "0", "zero")]
    {
        let stderr = Test::new().run(&["solve", "sokoban", flag, value]).exits(2).stderr;
        assert!(stderr.contains(cure), "{stderr}");
    }
}
