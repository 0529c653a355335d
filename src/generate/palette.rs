//! What a puzzle's glyphs stand for, as far as editing a map needs to know.

use rustc_hash::FxHashMap;

use crate::program::{Composite, ExprKind, Kind, KindId, Program};

/// One glyph of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mark {
    pub kind: KindId,
    pub glyph: char,
}

/// A tile, and perhaps a piece on it.
pub type Stack = (Mark, Option<Mark>);

pub struct Palette<'a> {
    pub kinds: &'a [Kind],
    pub ground: Mark,
    stacks: FxHashMap<char, Stack>,
    composites: FxHashMap<Stack, char>,
}

impl<'a> Palette<'a> {
    /// Bare ground is drawn with the first of `glyphs` that stands for it.
    pub fn new(program: &'a Program, mut glyphs: impl Iterator<Item = char>) -> Option<Self> {
        let kind = program.kinds.iter().position(|kind| !kind.is_piece)?;
        let own = &program.kinds[kind].glyphs;
        let is_plain = program.kinds[kind].glyph_field.is_none();
        let glyph = glyphs.find(|glyph| is_plain && own.contains(glyph)).or(own.first().copied())?;
        let (stacks, composites) = Default::default();
        let mut palette = Self { kinds: &program.kinds, ground: Mark { kind, glyph }, stacks, composites };
        for (kind, declared) in program.kinds.iter().enumerate() {
            for &glyph in &declared.glyphs {
                let mark = Mark { kind, glyph };
                let stack = if declared.is_piece { (palette.ground, Some(mark)) } else { (mark, None) };
                palette.stacks.insert(glyph, stack);
            }
        }
        for composite in &program.composites {
            if let Some(stack) = palette.parts(composite) {
                palette.stacks.insert(composite.glyph, stack);
                palette.composites.entry((palette.plain(stack.0), stack.1)).or_insert(composite.glyph);
            }
        }
        Some(palette)
    }

    /// `None` for a glyph of several pieces or of kinds with values, whose cell is then left alone.
    pub fn stack(&self, glyph: char) -> Option<Stack> {
        self.stacks.get(&glyph).copied()
    }

    /// `None` if the puzzle has no way to draw it.
    pub fn glyph(&self, (tile, piece): Stack) -> Option<char> {
        match piece {
            None => Some(tile.glyph),
            Some(piece) if self.plain(tile) == self.plain(self.ground) => Some(piece.glyph),
            Some(_) => self.composites.get(&(self.plain(tile), piece)).copied(),
        }
    }

    /// The mark with its kind's first glyph, unless the glyph gives it a value.
    pub fn plain(&self, mark: Mark) -> Mark {
        let kind = &self.kinds[mark.kind];
        if kind.glyph_field.is_some() { mark } else { Mark { glyph: kind.glyphs[0], ..mark } }
    }

    fn parts(&self, composite: &Composite) -> Option<Stack> {
        let mut stack = (self.ground, None);
        for part in &composite.parts {
            let ExprKind::Kind(kind) = part.kind else { return None };
            let mark = Mark { kind, glyph: *self.kinds[kind].glyphs.first()? };
            match self.kinds[kind].is_piece {
                true if stack.1.is_some() => return None,
                true => stack.1 = Some(mark),
                false => stack.0 = mark,
            }
        }
        Some(stack)
    }
}
