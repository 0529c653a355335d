//! The built-in icons, as paths in one cell.

use super::Figure;
use super::color::{BLUE, Color, FLOOR, GREEN, INK, ORANGE, PURPLE, RED, SKY, WALL, WHITE, YELLOW};
use Paint::{Body, Dark, Ink, Light, Line, Shine, Stripe, White};

#[derive(Debug)]
pub struct Icon {
    pub names: &'static [&'static str],
    /// Its colour, unless another kind has taken that.
    pub color: Option<Color>,
    /// As a tile, it fills its cell with its colour and not with a tint of the ground.
    pub is_terrain: bool,
    /// As a tile, it leaves the ground as it is, since no piece rests on it for long.
    pub is_untinted: bool,
    /// The centre and size of a letter on it; `None` puts the letter in a corner.
    pub letter: Option<(f32, f32, f32)>,
    layers: &'static [(Paint, &'static str)],
}

/// How a path is painted, given the icon's colour.
#[derive(Clone, Copy, Debug)]
enum Paint {
    /// Filled with the colour and outlined.
    Body,
    Dark,
    Light,
    Ink,
    White,
    /// A thin dark line.
    Line,
    /// A thin light line.
    Shine,
    /// A thick line of the colour.
    Stripe,
}

const CIRCLE: &str = "M14 50a36 36 0 1 0 72 0a36 36 0 1 0-72 0z";
const SQUARE: &str = "M22 13h56q9 0 9 9v56q0 9-9 9H22q-9 0-9-9V22q0-9 9-9z";
const PAD: &str = "M16 6h68q10 0 10 10v68q0 10-10 10H16Q6 94 6 84V16Q6 6 16 6z";
const EYES: &str = "M29 44a8 9 0 1 0 16 0a8 9 0 1 0-16 0zM55 44a8 9 0 1 0 16 0a8 9 0 1 0-16 0z";
const PUPILS: &str = "M34 45a4 4 0 1 0 8 0a4 4 0 1 0-8 0zM58 45a4 4 0 1 0 8 0a4 4 0 1 0-8 0z";

const PLAIN: Icon =
    Icon { names: &[], color: None, is_terrain: false, is_untinted: false, letter: None, layers: &[] };
const LETTERED: Icon = Icon { letter: Some((50.0, 50.0, 46.0)), ..PLAIN };
const TERRAIN: Icon = Icon { is_terrain: true, ..LETTERED };

pub static DISC: Icon = Icon { names: &["disc"], layers: &[(Body, CIRCLE)], ..LETTERED };
/// A piece with this icon is drawn to fit its cells.
pub static BLOCK: Icon = Icon { names: &["block", "number"], layers: &[(Body, PAD)], ..LETTERED };
pub static MARK: Icon = Icon { names: &["mark"], ..LETTERED };
pub static GROUND: Icon = Icon { names: &["floor"], color: Some(FLOOR), ..TERRAIN };
pub static SOLID: Icon = Icon { names: &["wall"], color: Some(WALL), ..TERRAIN };
pub static VOID: Icon = Icon { names: &["void"], color: Some(WHITE), ..TERRAIN };
pub static FILL: Icon = Icon { names: &["fill"], ..TERRAIN };

static PICTURES: [Icon; 20] = [
    Icon {
        names: &["person", "hero", "player"],
        color: Some(BLUE),
        layers: &[(Body, CIRCLE), (White, EYES), (Ink, PUPILS), (White, "M37 62h26a13 11 0 0 1-26 0z")],
        ..PLAIN
    },
    Icon {
        names: &["robot"],
        color: Some(RED),
        layers: &[
            (Line, "M50 26V14"),
            (Body, "M45 12a5 5 0 1 0 10 0a5 5 0 1 0-10 0zM11 45h78v20H11z"),
            (Body, "M27 26h46q8 0 8 8v42q0 8-8 8H27q-8 0-8-8V34q0-8 8-8z"),
            (White, "M29 38h16v16H29zM55 38h16v16H55zM33 65h34v9H33z"),
            (Ink, "M35 43h7v8h-7zM58 43h7v8h-7zM43 65h3v9h-3zM54 65h3v9h-3z"),
        ],
        ..PLAIN
    },
    Icon {
        names: &["monster", "enemy"],
        color: Some(RED),
        layers: &[
            (Dark, "M22 38Q6 26 14 7q6 14 22 15zM78 38Q94 26 86 7q-6 14-22 15z"),
            (Body, "M16 53a34 34 0 1 0 68 0a34 34 0 1 0-68 0z"),
            (White, "M28 40l18 8q-4 9-12 7t-6-15zM72 40l-18 8q4 9 12 7t6-15zM35 66h30l-5 10-5-7H45l-5 7z"),
        ],
        ..PLAIN
    },
    Icon {
        names: &["ghost"],
        color: Some(PURPLE),
        layers: &[
            (Body, "M18 86V46a32 32 0 0 1 64 0v40l-11-9-10 9-11-9-11 9-10-9z"),
            (White, EYES),
            (Ink, PUPILS),
        ],
        ..PLAIN
    },
    Icon {
        names: &["ball", "marble", "peg"],
        is_untinted: true,
        layers: &[(Body, CIRCLE), (Shine, "M27 44a24 24 0 0 1 17-17")],
        ..LETTERED
    },
    Icon {
        names: &["box", "crate"],
        color: Some(ORANGE),
        layers: &[(Body, SQUARE), (Line, "M27 27h46v46H27zM27 27l46 46M73 27L27 73")],
        ..PLAIN
    },
    Icon {
        names: &["target", "goal", "home"],
        color: Some(GREEN),
        layers: &[(Stripe, "M28 50a22 22 0 1 0 44 0a22 22 0 1 0-44 0zM46 50a4 4 0 1 0 8 0a4 4 0 1 0-8 0z")],
        ..PLAIN
    },
    Icon {
        names: &["flag", "exit"],
        color: Some(GREEN),
        layers: &[(Body, "M33 18l45 17-45 19z"), (Line, "M33 18v64M23 82h20")],
        ..PLAIN
    },
    Icon {
        names: &["hole", "pit"],
        is_untinted: true,
        color: Some(Color::hex(0x8b93a5)),
        layers: &[
            (Dark, "M8 50a42 42 0 1 0 84 0a42 42 0 1 0-84 0z"),
            (Ink, "M15 55a35 35 0 1 0 70 0a35 35 0 1 0-70 0z"),
        ],
        ..PLAIN
    },
    Icon {
        names: &["key"],
        color: Some(ORANGE),
        letter: Some((32.0, 47.0, 34.0)),
        layers: &[(Body, "M55 44h37v24h-9V57h-6v8h-8v-8H55a24 24 0 1 1 0-13z")],
        ..PLAIN
    },
    Icon {
        names: &["door", "gate"],
        color: Some(ORANGE),
        letter: Some((50.0, 54.0, 46.0)),
        layers: &[(Dark, "M0 0h100v100H0z"), (Body, "M13 96V44a37 37 0 0 1 74 0v52z")],
        ..PLAIN
    },
    Icon {
        names: &["portal"],
        color: Some(PURPLE),
        letter: Some((50.0, 50.0, 36.0)),
        layers: &[
            (Body, "M9 50a41 41 0 1 0 82 0a41 41 0 1 0-82 0z"),
            (Shine, "M21 50a29 29 0 0 1 29-29M79 50a29 29 0 0 1-29 29"),
        ],
        ..PLAIN
    },
    Icon {
        names: &["star"],
        color: Some(YELLOW),
        layers: &[(Body, "M50 13l11 25 27 3-20 18 6 27-24-14-24 14 6-27-20-18 27-3z")],
        ..PLAIN
    },
    Icon {
        names: &["gem", "diamond"],
        color: Some(SKY),
        layers: &[(Body, "M30 22h40l17 22-37 41-37-41z"), (Shine, "M22 44h56M42 27l-5 17 13 32 13-32-5-17")],
        ..PLAIN
    },
    Icon {
        names: &["light", "lit", "lamp"],
        color: Some(Color::hex(0xffd23f)),
        layers: &[
            (Light, "M22 50a28 28 0 1 0 56 0a28 28 0 1 0-56 0z"),
            (White, "M36 50a14 14 0 1 0 28 0a14 14 0 1 0-28 0z"),
        ],
        ..TERRAIN
    },
    Icon {
        names: &["ice"],
        color: Some(Color::hex(0xbfe4f6)),
        layers: &[(Shine, "M20 46l26-26M30 62l32-32M58 78l20-20")],
        ..TERRAIN
    },
    Icon {
        names: &["water"],
        color: Some(SKY),
        layers: &[(Shine, "M18 36q8-9 16 0t16 0 16 0 16 0M18 66q8-9 16 0t16 0 16 0 16 0")],
        ..TERRAIN
    },
    Icon {
        names: &["fire", "lava"],
        color: Some(RED),
        layers: &[(Light, "M50 16q2 16 14 28t8 24q-5 16-22 16T28 68q-3-12 8-24 1 9 6 11-3-22 8-39z")],
        ..TERRAIN
    },
    Icon {
        names: &["cracked", "fragile"],
        color: Some(Color::hex(0xf2c894)),
        layers: &[(Line, "M24 20l16 22-8 14 20 6 6 20M40 42l22-6 14-14M52 62l26-4")],
        ..TERRAIN
    },
    Icon {
        names: &["spikes", "spike", "trap"],
        color: Some(Color::hex(0x8b93a5)),
        layers: &[(Body, "M12 80l13-46 12 46zM37 80l13-60 13 60zM63 80l12-46 13 46z")],
        ..PLAIN
    },
];

pub fn all() -> impl Iterator<Item = &'static Icon> {
    [&DISC, &BLOCK, &MARK, &GROUND, &SOLID, &VOID, &FILL].into_iter().chain(&PICTURES)
}

pub fn named(name: &str) -> Option<&'static Icon> {
    all().find(|icon| icon.names.contains(&name))
}

impl Icon {
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    /// Whether it says too little without a letter.
    pub fn is_generic(&self) -> bool {
        self.is(&DISC) || self.is(&MARK)
    }

    pub fn is_blank(&self) -> bool {
        self.layers.is_empty()
    }

    pub fn figures(&self, color: Color) -> impl Iterator<Item = Figure> {
        self.layers.iter().map(move |&(paint, data)| {
            let (fill, stroke, width) = match paint {
                Body => (Some(color), Some(color.darker()), 4.0),
                Dark => (Some(color.darker()), None, 0.0),
                Light => (Some(color.lighter()), None, 0.0),
                Ink => (Some(INK), None, 0.0),
                White => (Some(WHITE), None, 0.0),
                Line => (None, Some(color.darker()), 4.0),
                Shine => (None, Some(color.mix(WHITE, 0.75)), 5.0),
                Stripe => (None, Some(color), 9.0),
            };
            Figure::Path { data: data.into(), fill, stroke, width }
        })
    }
}
