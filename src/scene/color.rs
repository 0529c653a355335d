//! Colours. The palettes are Okabe and Ito's and Paul Tol's, made for colour-blind readers.

use std::fmt;

use serde::{Serialize, Serializer};

/// Red, green and blue. It is written and serialised as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 3]);

pub const BLUE: Color = Color::hex(0x0072b2);
pub const RED: Color = Color::hex(0xd55e00);
pub const GREEN: Color = Color::hex(0x009e73);
pub const PURPLE: Color = Color::hex(0xcc79a7);
pub const ORANGE: Color = Color::hex(0xe69f00);
pub const SKY: Color = Color::hex(0x56b4e9);
pub const YELLOW: Color = Color::hex(0xf0e442);

pub const WHITE: Color = Color::hex(0xffffff);
pub const INK: Color = Color::hex(0x1f2430);
pub const FLOOR: Color = Color::hex(0xefe9dc);
pub const RIM: Color = Color::hex(0xc4bba6);
pub const WALL: Color = Color::hex(0x454d5e);

/// For kinds.
pub const STRONG: [Color; 7] = [BLUE, RED, GREEN, PURPLE, ORANGE, SKY, YELLOW];

/// For the glyphs of one kind, which also show their letters.
pub const SOFT: [Color; 8] = [
    Color::hex(0xeedd88),
    Color::hex(0x44bb99),
    Color::hex(0xffaabb),
    Color::hex(0x99ddff),
    Color::hex(0xee8866),
    Color::hex(0xbbcc33),
    Color::hex(0x77aadd),
    Color::hex(0xcccccc),
];

impl Color {
    pub(super) const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8])
    }

    /// Any CSS colour.
    pub(super) fn parse(text: &str) -> Option<Self> {
        text.trim().parse().ok().map(|color: svgtypes::Color| Self([color.red, color.green, color.blue]))
    }

    /// The colour that a word names, from the palette where it has one like it.
    pub(super) fn called(word: &str) -> Option<Self> {
        Some(match word {
            "blue" => BLUE,
            "red" => RED,
            "green" => GREEN,
            "purple" | "pink" => PURPLE,
            "orange" => ORANGE,
            "yellow" => YELLOW,
            "white" => WHITE,
            "black" => INK,
            "dark" => WALL,
            _ => return None,
        })
    }

    /// Moves this colour toward another by a share from 0 to 1.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let channel = |i: usize| f32::from(self.0[i]) * (1.0 - share) + f32::from(other.0[i]) * share;
        Self([0, 1, 2].map(|i| channel(i).round() as u8))
    }

    /// White or near black, whichever reads better on this colour.
    pub fn ink(self) -> Self {
        let [red, green, blue] = self.0.map(f32::from);
        if 0.299 * red + 0.587 * green + 0.114 * blue < 135.0 { WHITE } else { INK }
    }

    pub(super) fn darker(self) -> Self {
        self.mix(INK, 0.45)
    }

    pub(super) fn lighter(self) -> Self {
        self.mix(WHITE, 0.55)
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
