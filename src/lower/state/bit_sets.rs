//! Sets of cells as bits in words: changing tiles, occupied cells, and groups that are stored so.

use super::domain::{Domain, WORD_BITS};
use crate::ir::{FALSE, Range, Val};
use crate::lower::control::Key;
use crate::lower::grid::Member;
use crate::lower::value::Value;
use crate::lower::world::{ShapeId, UNIT};
use crate::lower::{Few, Lowering};

/// Up to this many words, each has its own table of masks. More share a table of word numbers.
const TABLED_WORDS: usize = 3;

impl Lowering<'_> {
    /// Which word has a cell's bit, and that bit; 0 for a cell that has none.
    fn word_and_bit(&mut self, domain: &Domain, cell: Val) -> (Val, Val) {
        let word = |cell| domain.rank(cell).map_or(0, |rank| rank / WORD_BITS);
        (
            self.graph.map(("word of", domain.id, 0), cell, |cell| word(cell) as i64),
            self.graph.map(("bit of", domain.id, 0), cell, |cell| domain.bit(word(cell), cell)),
        )
    }

    pub fn bit_in_word(&mut self, domain: &Domain, word: usize, cell: Val) -> Val {
        if domain.words() <= TABLED_WORDS || cell.constant().is_some() {
            return self.graph.map(("bit", domain.id, word as i64), cell, |cell| domain.bit(word, cell));
        }
        let (own, bit) = self.word_and_bit(domain, cell);
        let is_here = self.graph.eq(own, word as i64);
        self.graph.select(is_here, bit, 0)
    }

    pub fn has_bit(&mut self, words: &[Val], domain: &Domain, cell: Val) -> Val {
        self.has_any_bit(words, domain, &[cell])
    }

    pub fn has_any_bit(&mut self, words: &[Val], domain: &Domain, cells: &[Val]) -> Val {
        let mut found = Few::<_>::new();
        if domain.words() > TABLED_WORDS {
            let mut words = words.to_vec();
            words.resize(domain.words(), FALSE);
            for &cell in cells {
                let (word, bit) = self.word_and_bit(domain, cell);
                let word = self.graph.nth(&words, word);
                found.push(self.graph.and(word, bit));
            }
        } else {
            for (place, &word) in words.iter().enumerate().filter(|(_, word)| **word != FALSE) {
                let mask = self.bits_in_word(domain, place, cells);
                found.push(self.graph.and(word, mask));
            }
        }
        self.graph.has_a_bit(&found)
    }

    fn bits_in_word(&mut self, domain: &Domain, word: usize, cells: &[Val]) -> Val {
        let bits: Few<_> = cells.iter().map(|&cell| self.bit_in_word(domain, word, cell)).collect();
        self.graph.any(&bits)
    }

    /// The words that have a bit for each cell of a shape.
    pub(super) fn shape_bits(&mut self, domain: &Domain, shape: ShapeId, at: Val) -> Few<Val> {
        let (setup, words) = (self.setup, 0..domain.words());
        if shape == UNIT || domain.words() > TABLED_WORDS {
            let cells = self.shape_cells(shape, at);
            return words.map(|word| self.bits_in_word(domain, word, &cells)).collect();
        }
        let bits = words.map(|word| {
            let key = ("shape bits", domain.id, (shape * TABLED_WORDS + word) as i64);
            self.graph
                .map(key, at, |at| setup.cells(shape, at).fold(0, |bits, cell| bits | domain.bit(word, cell)))
        });
        bits.collect()
    }

    /// The cells of the solid pieces that do not move with `members`, if the layout keeps those.
    pub fn occupied_by_others(&mut self, members: &[Member]) -> Option<Few<Val>> {
        let domain = self.layout?.occupied.as_ref()?;
        let mut words = Few::from(self.read(Key::OCCUPIED).words());
        let cannot_meet_itself = matches!(members, [only] if only.shape == UNIT) && !self.program.wraps;
        for member in members.iter().filter(|member| !cannot_meet_itself && self.setup.is_solid(member.kind))
        {
            for (word, own) in words.iter_mut().zip(self.shape_bits(domain, member.shape, member.at)) {
                let own = if members.len() > 1 { self.graph.select(member.present, own, 0) } else { own };
                *word = self.graph.xor(*word, own);
            }
        }
        Some(words)
    }

    /// Whether a shape at that cell, where it lies wholly on the board, covers one of the `obstacles`.
    pub fn hits(&mut self, obstacles: &[Val], shape: ShapeId, at: Val) -> Val {
        let Some(domain) = self.layout.and_then(|layout| layout.occupied.as_ref()) else { return FALSE };
        if domain.words() > TABLED_WORDS {
            let cells = self.shape_cells(shape, at);
            return self.has_any_bit(obstacles, domain, &cells);
        }
        let bits = self.shape_bits(domain, shape, at);
        self.graph.share_a_bit(obstacles, &bits)
    }

    /// Keeps the sets in step with a piece that is about to move.
    pub fn update_bit_sets(&mut self, member: &Member, to: Val) {
        let Some(layout) = self.layout else { return };
        // What counts is whether a move can do this more than once, as it can in a loop.
        self.relocated.extend(std::iter::repeat_n(member.owner, 1 + usize::from(self.graph.is_in_loop())));
        if let Some(domain) = layout.occupied.as_ref().filter(|_| self.setup.is_solid(member.kind)) {
            self.move_bits(Key::OCCUPIED, domain, member.shape, [member.at, to]);
        }
        let group = &layout.groups[member.owner];
        if group.is_set {
            self.move_bits(self.group_key(member.owner), &group.places, UNIT, [member.at, to]);
        }
    }

    fn move_bits(&mut self, key: Key, domain: &Domain, shape: ShapeId, ends: [Val; 2]) {
        let (old, [from, to]) = (self.read(key), ends.map(|at| self.shape_bits(domain, shape, at)));
        let words = old.words().iter().enumerate().map(|(place, &old)| {
            let change = self.graph.xor(from[place], to[place]);
            let new = self.graph.xor(old, change);
            self.graph.narrow(new, Range::new(0, domain.mask(place)))
        });
        let words = Value::Words(words.collect());
        self.store.set(key, words);
    }

    /// Where the store holds a group's set. These come after the `var`s.
    pub(super) fn group_key(&self, group: usize) -> Key {
        Key::var(self.setup.vars.len() + group)
    }
}
