//! The characters that a puzzle's maps are drawn with.

use crate::program::Program;

/// The glyphs of the XSB notation. A puzzle that has them all also reads its dialects.
const XSB: &str = "#@+$*.";
/// The letters that `.sok` files may use, each with the XSB glyph that it stands for.
const SOK_LETTERS: [(char, char); 4] = [('p', '@'), ('P', '+'), ('b', '$'), ('B', '*')];

#[derive(Debug)]
pub struct Alphabet {
    cells: Glyphs,
    pieces: Glyphs,
    /// Empty unless the board is fenced.
    fences: Glyphs,
    pub is_xsb: bool,
    pub has_pieces: bool,
}

impl Alphabet {
    pub fn of(program: &Program) -> Self {
        let kinds = |pieces| program.kinds.iter().filter(move |kind| kind.is_piece == pieces);
        let glyphs = |pieces| kinds(pieces).flat_map(|kind| kind.glyphs.iter().copied());
        let pieces = || glyphs(true).chain(program.composites.iter().map(|composite| composite.glyph));
        let cells: Glyphs = glyphs(false).chain(pieces()).collect();
        let declared = program.fences.iter().flat_map(|fence| fence.glyphs.iter().copied());
        Self {
            is_xsb: !program.fenced && XSB.chars().all(|glyph| cells.contains(glyph)),
            has_pieces: pieces().next().is_some(),
            cells,
            pieces: pieces().collect(),
            fences: declared.chain("|- ".chars()).filter(|_| program.fenced).collect(),
        }
    }

    pub fn is_cell(&self, c: char) -> bool {
        self.cells.contains(c)
    }

    /// A space, which is open, counts too.
    pub fn is_fence(&self, c: char) -> bool {
        self.fences.contains(c)
    }

    pub fn is_fenced(&self) -> bool {
        self.is_fence('|')
    }

    /// Corners mean nothing, so a piece there would be lost.
    pub fn is_corner(&self, c: char) -> bool {
        c == '+' || self.is_fence(c) || (self.is_cell(c) || ".·".contains(c)) && !self.pieces.contains(c)
    }

    /// Whether `c` has a place anywhere in a map.
    pub fn knows(&self, c: char) -> bool {
        let c = self.normal(c);
        self.is_cell(c) || self.is_fenced() && self.is_corner(c)
    }

    /// Web pages and word processors turn spaces into no-break spaces.
    pub fn normal(&self, c: char) -> char {
        if c == '\u{a0}' && !self.is_cell(c) { ' ' } else { c }
    }

    /// The glyph that a `.sok` letter stands for.
    pub fn for_letter(&self, c: char) -> Option<char> {
        let (_, glyph) = SOK_LETTERS.into_iter().find(|&(letter, _)| letter == c)?;
        (self.is_xsb && !self.is_cell(c)).then_some(glyph)
    }

    /// Whether `.sok` files have a letter for `glyph`.
    pub fn has_letter(glyph: char) -> bool {
        SOK_LETTERS.iter().any(|&(_, known)| known == glyph)
    }

    /// Whether digits and `|` are free to mean counts and row ends.
    pub fn allows_run_length(&self) -> bool {
        !self.is_fenced() && !"0123456789|()".chars().any(|c| self.is_cell(c))
    }

    /// The cell glyphs for a message, with long runs as ranges.
    pub fn listing(&self) -> String {
        let glyphs: Vec<char> = self.cells.iter().collect();
        let runs = glyphs.chunk_by(|&a, &b| a.is_alphanumeric() && a as u32 + 1 == b as u32);
        let show = |run: &[char]| match run {
            [' '] => "space".to_owned(),
            [first, _, _, .., last] => format!("{first}..{last}"),
            _ => run.iter().map(char::to_string).collect::<Vec<_>>().join(" "),
        };
        runs.map(show).collect::<Vec<_>>().join(" ")
    }
}

/// A set of characters that is quick for ASCII.
#[derive(Debug, Default)]
struct Glyphs {
    ascii: u128,
    /// Sorted.
    others: Vec<char>,
}

impl Glyphs {
    fn contains(&self, c: char) -> bool {
        if c.is_ascii() { self.ascii >> c as u32 & 1 == 1 } else { self.others.binary_search(&c).is_ok() }
    }

    fn iter(&self) -> impl Iterator<Item = char> {
        ('\0'..='\x7f').filter(|&c| self.contains(c)).chain(self.others.iter().copied())
    }
}

impl FromIterator<char> for Glyphs {
    fn from_iter<I: IntoIterator<Item = char>>(glyphs: I) -> Self {
        let mut set = Self::default();
        for c in glyphs {
            if c.is_ascii() { set.ascii |= 1 << c as u32 } else { set.others.push(c) }
        }
        set.others.sort_unstable();
        set
    }
}
