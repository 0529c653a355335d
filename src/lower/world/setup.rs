//! A program's constants, worked out for one level.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::board::{Board, Offset};
use super::position::Piece;
use super::terrain::{KindSet, Terrain, TileId};
use crate::ir::{Range, WORD_BITS, bits_for};
use crate::lower::Few;
use crate::lower::value::Value;
use crate::program::{FieldId, KindId, Program, Setting, Solid};

/// A piece's cells in reading order, from its first.
pub type Shape = Vec<Offset>;
/// A place in [`Setup::shapes`], which are in order.
pub type ShapeId = usize;
/// The shape of one cell.
pub const UNIT: ShapeId = 0;

pub struct Setup {
    pub program: Arc<Program>,
    pub board: Board,
    /// Later ones win.
    pub settings: Vec<Setting>,
    /// Each is evaluated when it is first used.
    pub params: Vec<OnceLock<Value>>,
    pub kinds: Vec<KindInfo>,
    pub vars: Vec<VarInfo>,
    /// Every variant of every tile kind, after an entry for `outside`.
    pub tiles: Vec<Option<Tile>>,
    pub legend: FxHashMap<char, Glyph>,
    pub shapes: Vec<Shape>,
    pub terrain: Arc<Terrain>,
    pub goal: Option<(Board, Drawing)>,
}

/// What a glyph stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Glyph {
    pub tile: TileId,
    /// Kinds with their variants, in order.
    pub pieces: Vec<(KindId, usize)>,
}

/// What a map shows.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Drawing {
    pub tiles: Vec<TileId>,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub kind: KindId,
    pub variant: usize,
}

/// A kind's *variant* is the place of a glyph among its glyphs, and so of its `as` value.
#[derive(Clone, Default)]
pub struct KindInfo {
    /// The variant and the fields, in the order in which they break ties.
    pub attributes: Vec<Attribute>,
    pub variant_attribute: usize,
    /// For each variant, the first one that no rule can tell from it.
    pub alike_variant: Vec<usize>,
    pub limit: Option<usize>,
    /// For a tile kind: its first variant, and its place in a set of kinds.
    pub first_tile: TileId,
    pub bit: KindSet,
}

#[derive(Clone)]
pub struct Attribute {
    pub field: Option<FieldId>,
    pub codec: Codec,
    pub initial: i64,
}

/// Numbers the values of a field or `var` from 0.
#[derive(Clone)]
pub enum Codec {
    Bool,
    Range(Range),
    Listed(Arc<[Value]>),
}

impl Codec {
    pub fn count(&self) -> u64 {
        match self {
            Self::Bool => 2,
            Self::Range(range) => range.count(),
            Self::Listed(values) => values.len() as u64,
        }
    }
}

/// A state `var`, whose elements are packed side by side into words.
#[derive(Clone)]
pub struct VarInfo {
    pub codec: Codec,
    pub length: usize,
}

impl VarInfo {
    pub fn bits(&self) -> u32 {
        bits_for(self.codec.count())
    }

    pub fn per_word(&self) -> usize {
        WORD_BITS / self.bits().max(1) as usize
    }

    /// How many bits each of its words uses.
    pub fn word_bits(&self) -> impl Iterator<Item = u32> {
        let firsts = (0..self.length).step_by(self.per_word());
        firsts.map(|first| (self.length - first).min(self.per_word()) as u32 * self.bits())
    }
}

impl Setup {
    /// With nothing worked out yet.
    pub fn new(program: &Arc<Program>, board: Board, settings: Vec<Setting>) -> Self {
        Self {
            program: program.clone(),
            board,
            settings,
            params: vec![OnceLock::new(); program.params.len()],
            kinds: Vec::new(),
            vars: Vec::new(),
            tiles: vec![None],
            legend: FxHashMap::default(),
            shapes: vec![vec![(0, 0)]],
            terrain: Arc::default(),
            goal: None,
        }
    }

    pub fn tile(&self, id: TileId) -> Option<Tile> {
        self.tiles.get(id as usize).copied().flatten()
    }

    pub fn is_among(&self, id: TileId, kinds: KindSet) -> bool {
        self.tile(id).is_some_and(|tile| self.kinds[tile.kind].bit & kinds != 0)
    }

    /// The first tile that no rule can tell from this one.
    pub fn alike_tile(&self, id: TileId) -> TileId {
        self.tile(id).map_or(id, |Tile { kind, variant }| {
            self.kinds[kind].first_tile + self.kinds[kind].alike_variant[variant] as TileId
        })
    }

    /// A piece's attributes, less what no rule can see.
    pub fn alike_attributes(&self, piece: &Piece) -> Few<i64, 2> {
        let (kind, mut attributes) = (&self.kinds[piece.kind], piece.attributes.clone());
        let variant = &mut attributes[kind.variant_attribute];
        *variant = kind.alike_variant[*variant as usize] as i64;
        attributes
    }

    pub fn variant(&self, piece: &Piece) -> usize {
        piece.attributes[self.kinds[piece.kind].variant_attribute] as usize
    }

    /// The tile under a piece's glyph.
    pub fn ground(&self) -> TileId {
        TileId::from(self.tiles.len() > 1)
    }

    pub fn is_solid(&self, kind: KindId) -> bool {
        matches!(self.program.kinds[kind].solid, Solid::Always)
    }

    /// The tile kinds that always block.
    pub fn solid_tiles(&self) -> KindSet {
        (0..self.kinds.len()).filter(|&kind| self.is_solid(kind)).map(|kind| self.kinds[kind].bit).sum()
    }

    pub fn cells(&self, shape: ShapeId, at: i64) -> impl Iterator<Item = i64> {
        self.shapes[shape].iter().map(move |&offset| self.board.shift(at, offset))
    }
}
