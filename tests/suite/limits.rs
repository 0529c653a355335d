//! Searches that cannot finish, and output that nobody reads.

use std::io::{BufRead, BufReader, Read};

use crate::harness::{Test, repo};
use crate::solve::walking_game;

/// A level that is solved at once, one with too many positions for plain search, and another quick one.
const PACK: &str = "12\n.3\n=>\n12\n3.\n\nFEDC\nBA98\n7654\n312.\n=>\n1234\n5678\n9ABC\nDEF.\n\n1.\n=>\n.1\n";
const SOLVE: [&str; 7] = ["solve", "sliding", "--levels", "pack", "--json", "--search", "bfs"];

#[test]
fn a_limit_cuts_off_one_level_and_keeps_the_others() {
    for (flag, value, limit) in [("--timeout", "2s", "time"), ("--memory", "48M", "memory")] {
        let ran = Test::new().file("pack", PACK).run(&[&SOLVE[..], &[flag, value]].concat()).exits(3);
        assert_eq!(ran.stderr, "", "progress is only for a terminal");
        let levels = ran.json();
        let statuses: Vec<_> = levels.iter().map(|level| level["status"].as_str().unwrap()).collect();
        assert_eq!(statuses, ["solved", "limit", "solved"]);
        assert_eq!(levels[1]["limit"], limit);
        assert!(levels[1]["at_least"].as_u64().unwrap() > 1);
    }
}

#[test]
fn the_compiled_rules_of_a_large_board_count_as_memory() {
    let row = ".".repeat(800) + "\n";
    let test = Test::new().file("pack", format!("@{}{}", &row[1..], row.repeat(799).replacen('.', "G", 1)));
    let solve = |memory| test.run(&["solve", "ice", "--levels", "pack", "--json", "--memory", memory]);
    let cut = &solve("48M").exits(3).json()[0];
    assert_eq!((&cut["limit"], &cut["states"]), (&"memory".into(), &0.into()));
    assert_eq!(solve("1G").exits(0).json()[0]["cost"], 1);
}

#[cfg(target_os = "linux")]
#[test]
fn the_peak_of_memory_is_within_a_tenth_of_what_is_allowed() {
    // Results that nobody reads fill the pipe, which keeps the process there to be asked.
    let unread = format!("\n; {}\n1.\n=>\n.1\n", "name ".repeat(200)).repeat(1000);
    let test = Test::new().file("pack", PACK.to_owned() + &unread);
    let mut child = test.command(&[&SOLVE[..], &["--memory", "100M"]].concat()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.nth(1).unwrap().unwrap().contains(r#""limit":"memory""#));
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    drop(lines);
    child.wait().unwrap();
    let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap();
    let megabytes = peak.parse::<u64>().unwrap() * 1024 / 1_000_000;
    assert!((40..=110).contains(&megabytes), "{megabytes}");
}

#[cfg(unix)]
fn press_ctrl_c(child: &std::process::Child) {
    // SAFETY: `kill` takes no pointers, and the child has not been waited for, so the id is still its own.
    unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGINT) };
}

/// The end of a new terminal that shows text, and the end that a program writes to.
#[cfg(unix)]
fn open_terminal() -> [std::fs::File; 2] {
    use std::os::fd::FromRawFd;
    use std::ptr::null_mut;

    let (mut screen, mut line) = (0, 0);
    // SAFETY: both pointers are to live integers, the rest may be null, and nothing else owns the new files.
    unsafe {
        assert_eq!(libc::openpty(&mut screen, &mut line, null_mut(), null_mut(), null_mut()), 0);
        [screen, line].map(|descriptor| std::fs::File::from_raw_fd(descriptor))
    }
}

#[cfg(unix)]
#[test]
fn a_long_search_shows_its_progress_on_a_terminal() {
    let ([screen, line], test) = (open_terminal(), Test::new().file("pack", PACK));
    let args = [&SOLVE[..], &["--level", "2", "--threads", "1", "--timeout", "60s"]].concat();
    let child = test.command(&args).env("TERM", "xterm").stderr(line).spawn().unwrap();
    let mut screen = BufReader::new(screen);
    let shown = (&mut screen)
        .split(b'\r')
        .map(|frame| String::from_utf8_lossy(&frame.unwrap()).into_owned())
        .find(|frame| frame.contains("depth"))
        .unwrap();
    press_ctrl_c(&child);
    let ended = child.wait_with_output().unwrap();
    assert!(
        ["Level 2: depth ", " states, ", "M/s, ", "iB"].iter().all(|part| shown.contains(part)),
        "{shown}"
    );
    assert!(String::from_utf8(ended.stdout).unwrap().contains(r#""limit":"interrupt""#));
    assert_eq!(ended.status.code(), Some(3));
}

#[cfg(unix)]
#[test]
fn results_come_as_they_are_found_and_ctrl_c_keeps_them() {
    let test = Test::new().file("pack", PACK);
    let mut child = test.command(&[&SOLVE[..], &["--threads", "1"]].concat()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().contains("solved"));
    press_ctrl_c(&child);
    assert!(lines.all(|line| line.contains(r#""limit":"interrupt""#)));
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let test = Test::new().file("pack", format!("; {}\n@$.\n", "name ".repeat(200)).repeat(2000));
    let mut child = test.command(&["solve", "sokoban", "--levels", "pack"]).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 5]).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), &ended.stderr[..]), (Some(0), &[][..]));
}

#[test]
fn a_file_over_the_limit_is_refused_by_name() {
    let test = Test::new();
    std::fs::File::create(test.path("huge")).unwrap().set_len(1 << 27).unwrap();
    assert!(test.run(&["solve", "sokoban", "--levels", "huge"]).exits(2).stderr.contains("limit of 64 MiB"));
}

#[test]
fn a_level_past_a_limit_is_refused_with_the_number_in_the_manual() {
    let tiles: String = ('一'..).take(200).map(|glyph| format!("tile t{glyph} \"{glyph}\"\n")).collect();
    let boxes = format!("@G{}", "$".repeat(20_000));
    let wide = format!("@G{}{}", ".".repeat(5000), "\n.".repeat(5000));
    let manual = std::fs::read_to_string(repo("docs/limits.md")).unwrap().replace(',', "");
    for (rules, map, limit) in [
        ("move many(a in 1..1000, b in 1..1000) { }", "@.G", "100000"),
        ("var seen[50000]: bool = false", "@.G", "10000"),
        ("var n[9999]: 0..99999 = 0\nafter { for i in 0..9998 { n[i] += hero.col } }", "@.G", "16384"),
        ("after { repeat 2000000000 { cost += 1 } }", "@.G", "10000000"),
        ("piece crumb limit 50000\nafter { spawn crumb at hero }", "@.G", "10000"),
        ("piece box \"$\"", &boxes, "10000"),
        (&tiles, "@.G", "128"),
        ("", &wide, "16777216"),
    ] {
        let ran =
            Test::new().file("a.pz", walking_game(rules, map)).run(&["solve", "a.pz", "--json"]).exits(2);
        let message = ran.json()[0]["message"].as_str().unwrap().to_owned();
        let limit = format!(" {limit} ");
        assert!(message.contains("limit") && (message.replace(',', " ") + " ").contains(&limit), "{message}");
        assert!(manual.contains(&limit), "{limit}");
    }
}
