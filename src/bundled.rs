//! The games and the standard rules that are built into the library.

/// The standard rules, in scope in every puzzle file.
pub const STANDARD_RULES: &str = include_str!("../grammar/std.pz");

macro_rules! games {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../puzzles/", $name, ".pz")))),*]
    };
}

/// The name and text of each bundled game, by name.
pub const GAMES: &[(&str, &str)] = games![
    "atomix",
    "balls",
    "blizzard",
    "bloxorz",
    "ice",
    "keys",
    "klotski",
    "lights-out",
    "lunar-lockout",
    "marbles",
    "pegs",
    "ricochet",
    "robots",
    "rush-hour",
    "sliding",
    "sokoban",
    "theseus",
    "tilt",
];

/// The text of the bundled game called `name`, with or without `.pz`.
pub fn game(name: &str) -> Option<&'static str> {
    let name = name.trim_suffix(".pz");
    GAMES.iter().find(|(known, _)| *known == name).map(|&(_, text)| text)
}
