//! Turns text into outlines, from built-in fonts, so that a picture is the same on every machine.

use std::sync::LazyLock;

use epaint_default_fonts::{EMOJI_ICON, HACK_REGULAR, NOTO_EMOJI_REGULAR};
use puzzlec::scene::Text;
use ttf_parser::{Face, GlyphId, OutlineBuilder};

static FACES: LazyLock<[Face; 3]> = LazyLock::new(|| {
    [HACK_REGULAR, NOTO_EMOJI_REGULAR, EMOJI_ICON].map(|font| Face::parse(font, 0).expect("a built-in font"))
});

/// Half the height of a capital letter, in ems.
const BASELINE: f32 = 0.36;

/// SVG path data. A character that no font has is drawn as a question mark.
pub fn outline(text: &Text) -> String {
    let glyphs: Vec<_> =
        text.text.chars().filter(|&c| !is_modifier(c)).filter_map(|c| glyph(c).or(glyph('?'))).collect();
    let scale = |face: &Face| text.size / f32::from(face.units_per_em());
    let advance =
        |&(face, id): &(&Face, GlyphId)| f32::from(face.glyph_hor_advance(id).unwrap_or(0)) * scale(face);
    let x = text.x - glyphs.iter().map(advance).sum::<f32>() / 2.0;
    let mut pen = Pen { data: String::new(), x, y: text.y + BASELINE * text.size, scale: 1.0 };
    for glyph @ &(face, id) in &glyphs {
        pen.scale = scale(face);
        face.outline_glyph(id, &mut pen);
        pen.x += advance(glyph);
    }
    pen.data
}

fn glyph(character: char) -> Option<(&'static Face<'static>, GlyphId)> {
    FACES.iter().find_map(|face| Some((face, face.glyph_index(character)?)))
}

/// The joiner, variation selectors and skin tones of emoji.
fn is_modifier(character: char) -> bool {
    matches!(character, '\u{200d}' | '\u{fe00}'..='\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}')
}

struct Pen {
    data: String,
    x: f32,
    y: f32,
    scale: f32,
}

impl Pen {
    fn command(&mut self, letter: char, points: &[(f32, f32)]) {
        self.data.push(letter);
        for (x, y) in points {
            self.data += &format!("{:.1} {:.1} ", self.x + x * self.scale, self.y - y * self.scale);
        }
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.command('M', &[(x, y)]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.command('L', &[(x, y)]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.command('Q', &[(x1, y1), (x, y)]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.command('C', &[(x1, y1), (x2, y2), (x, y)]);
    }

    fn close(&mut self) {
        self.command('Z', &[]);
    }
}
