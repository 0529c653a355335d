//! What is measured.

use crate::contest;
use crate::process::{Job, race};
use crate::setup::{self, Bench, Pack};
use crate::table::Figure::{Megabytes, Ratio, Seconds, Text};
use crate::table::Table;

const WITH_REFERENCE: [&str; 10] =
    ["balls", "klotski", "pegs", "ricochet", "robots", "rush-hour", "sliding", "sokoban", "theseus", "tilt"];
/// Below this, peak memory says more about the program's size than about its search.
const LARGE_MEGABYTES: f64 = 100.0;

pub fn large(bench: &Bench) {
    let mut table = Table::new(
        "Large packs against C++ (memory ratios only where C++ needs over 100 MB)",
        &[
            "large",
            "C++",
            "bfs, 1 thread",
            "bfs",
            "auto",
            "auto against bfs",
            "C++ memory",
            "bfs memory",
            "memory",
        ],
    );
    for game in WITH_REFERENCE.into_iter().filter(|game| bench.wants("large", game)) {
        let pack = Pack::own(game, &format!("benches/packs/{game}"));
        let ours = ["--search bfs --threads 1", "--search bfs", ""].map(|flags| pack.solve(flags));
        let [cpp, one, bfs, auto] =
            race([&pack.reference(), &ours[0], &ours[1], &ours[2]], bench.options.runs);
        bench.check(game, &pack.answers, &[&cpp, &one, &bfs, &auto]);
        let speeds = [cpp.seconds / one.seconds, cpp.seconds / bfs.seconds, cpp.seconds / auto.seconds];
        let speeds = speeds.into_iter().chain([bfs.seconds / auto.seconds]).map(Ratio);
        let saving = if cpp.megabytes > LARGE_MEGABYTES {
            Ratio(cpp.megabytes / bfs.megabytes)
        } else {
            Text(String::new())
        };
        let memory = [Megabytes(cpp.megabytes), Megabytes(bfs.megabytes), saving];
        table.row(game, [Seconds(cpp.seconds)].into_iter().chain(speeds).chain(memory));
    }
    table.sum_up();
}

pub fn small(bench: &Bench) {
    let mut table = Table::new("Many small levels against C++", &["small", "C++", "puzzlec", "speed"]);
    let mut row = |name: &str, answers: &[String], theirs: &Job, ours: &Job| {
        let [cpp, ours] = race([theirs, ours], bench.options.runs);
        bench.check(name, answers, &[&cpp, &ours]);
        table.row(name, [Seconds(cpp.seconds), Seconds(ours.seconds), Ratio(cpp.seconds / ours.seconds)]);
    };
    for game in ["balls", "robots"] {
        let pack = Pack::own(game, &format!("benches/packs/{game}-judge"));
        let [solve, bfs, judge] = ["solve", "bfs", "judge"].map(|command| format!("{game}-judge, {command}"));
        for (name, flags) in [(solve, ""), (bfs, "--search bfs")] {
            if bench.wants("small", &name) {
                row(&name, &pack.answers, &pack.reference(), &pack.solve(flags));
            }
        }
        if bench.wants("small", &judge) {
            row(&judge, &pack.answers, &pack.reference(), &contest::judge(&pack));
        }
    }
    if bench.wants("small", "robots, one case") {
        let pack = Pack::own("robots", "benches/packs/robots-judge");
        let first = &setup::maps(&pack)[..1];
        let theirs = setup::reference("robots").arg(setup::plain_pack("one.txt", first));
        let input = setup::write("one.in", &contest::robots_case(&first[0]));
        row(
            "robots, one case",
            &pack.answers[..1],
            &theirs,
            &setup::puzzlec().flags("judge robots").stdin(input),
        );
    }
}

pub fn public(bench: &Bench) {
    let mut table =
        Table::new("Public packs against C++", &["public", "C++", "bfs", "auto", "auto against bfs"]);
    for (name, game) in [("rush-hour", "rush-hour"), ("boxoban", "sokoban"), ("ricochet", "ricochet")] {
        let Some(pack) = bench.public("public", name, game, &format!("{name}.txt"), "answers") else {
            continue;
        };
        let theirs = setup::reference(game).arg(setup::plain_pack("public.txt", &setup::maps(&pack)));
        let [cpp, bfs, auto] =
            race([&theirs, &pack.solve("--search bfs"), &pack.solve("")], bench.options.runs);
        bench.check(name, &pack.answers, &[&cpp, &bfs, &auto]);
        let speeds = [cpp.seconds / bfs.seconds, cpp.seconds / auto.seconds, bfs.seconds / auto.seconds];
        table.row(name, [Seconds(cpp.seconds)].into_iter().chain(speeds.map(Ratio)));
    }
}

/// Levels that plain search cannot finish, against their published lengths.
pub fn records(bench: &Bench) {
    let mut table = Table::new(
        "Public packs against published lengths, 30 s for each level",
        &["records", "levels", "as published", "shorter or new", "cut off", "time", "memory"],
    );
    for (name, game, file, answers, flags) in [
        ("microban, moves", "sokoban", "microban.xsb", "answers", ""),
        ("microban, pushes", "sokoban", "microban.xsb", "pushes", "--set walk_cost=0"),
        ("korf100", "sliding", "korf100.txt", "answers", ""),
    ] {
        let Some(pack) = bench.public("records", name, game, file, answers) else { continue };
        let run = pack.solve(flags).flags("--timeout 30s").run();
        let found = setup::costs(&run);
        let (mut same, mut shorter, mut cut) = (0, 0, 0);
        for (index, answer) in pack.answers.iter().enumerate() {
            let is_shorter =
                |cost: &str| cost.parse::<u64>().is_ok_and(|cost| cost < answer.parse().unwrap_or(u64::MAX));
            match found.get(index) {
                Some(cost) if cost == answer => same += 1,
                Some(cost) if cost == "limit" => cut += 1,
                // A record is the best known, not a proof.
                Some(cost) if is_shorter(cost) => shorter += 1,
                cost => bench.wrong(name, index, cost, Some(answer)),
            }
        }
        let counts = [pack.answers.len(), same, shorter, cut].map(|count| Text(count.to_string()));
        table.row(name, counts.into_iter().chain([Seconds(run.seconds), Megabytes(run.megabytes)]));
    }
}
