//! Games with no C++ solver, each on one large level that is drawn at random.

use crate::process::race;
use crate::setup::{self, Bench};
use crate::table::Figure::{Ratio, Seconds, Text};
use crate::table::Table;

struct Recipe {
    /// A bundled game, or a file in `tests/games`.
    game: &'static str,
    side: usize,
    /// Each cell is one of these, with equal chances.
    ground: &'static str,
    /// Each of these is put on a cell of its own.
    things: &'static str,
    goal_map: &'static str,
}

const fn recipe(game: &'static str, side: usize, ground: &'static str, things: &'static str) -> Recipe {
    Recipe { game, side, ground, things, goal_map: "" }
}

/// Most have no way to win, so that the search sees every state.
const RECIPES: [Recipe; 16] = [
    Recipe { goal_map: "=>\nabc\nd.e\n", ..recipe("atomix", 8, ".....#", "abcde") },
    recipe("blizzard", 101, "............................................................<>", "S"),
    recipe("bloxorz", 900, "..........E#", "X"),
    recipe("ice", 900, "........~~~~#", "@"),
    recipe("keys", 60, "......#", "@abcdefghijklABCDEFGHIJKL"),
    recipe("lights-out", 5, ".O", ""),
    recipe("lunar-lockout", 11, ".", "XAAAAAAAAA"),
    recipe("marbles", 150, "......#", "RB"),
    recipe("bombs.pz", 7, "...%%#", "@"),
    recipe("die.pz", 600, "............123456#", "@"),
    recipe("flood-it.pz", 9, "123456", ""),
    recipe("hound.pz", 22, "...#", "@H"),
    recipe("lasers.pz", 7, ".", "@>ooooo//\\"),
    recipe("shove.pz", 9, "......#", "@$$$$$ooooo"),
    recipe("warehouse.pz", 7, "........#", "@$$$$$O"),
    recipe("sokoban", 9, "------#", "@$$$$...."),
];

impl Recipe {
    fn draw(&self) -> String {
        let (mut random, ground) = (fastrand::Rng::with_seed(1), self.ground.as_bytes());
        let mut cells = Vec::from_iter(self.things.bytes());
        cells.resize_with(self.side * self.side, || ground[random.usize(..ground.len())]);
        random.shuffle(&mut cells);
        let rows = cells.chunks(self.side).map(|row| String::from_utf8_lossy(row) + "\n");
        rows.collect::<String>() + self.goal_map
    }
}

pub fn others(bench: &Bench) {
    let mut table = Table::new(
        "Games with no C++ solver",
        &["others", "states", "bfs, 1 thread", "per state", "bfs", "auto", "auto against bfs"],
    );
    for recipe in RECIPES.iter().filter(|recipe| bench.wants("others", recipe.game)) {
        let (name, pack) = (recipe.game.trim_suffix(".pz"), setup::write("drawn.txt", &recipe.draw()));
        let game =
            if name == recipe.game { name.into() } else { setup::repo("tests/games").join(recipe.game) };
        let solve = |flags| setup::puzzlec().arg("solve").arg(&game).arg("--levels").arg(&pack).flags(flags);
        let ours = ["--json --search bfs --threads 1", "--json --search bfs", "--json"].map(solve);
        let [one, bfs, auto] = race(ours.each_ref(), bench.options.runs);
        bench.check(name, &setup::costs(&one), &[&bfs, &auto]);
        let states = setup::states(&one);
        let per_state = Text(format!("{:.0} ns", one.seconds * 1e9 / states));
        let times = [Seconds(one.seconds), per_state, Seconds(bfs.seconds), Seconds(auto.seconds)];
        table.row(
            name,
            [Text(states.to_string())].into_iter().chain(times).chain([Ratio(bfs.seconds / auto.seconds)]),
        );
    }
    table.sum_up();
}
