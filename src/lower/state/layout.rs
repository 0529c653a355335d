//! Decides what a packed state holds, and where.

use std::sync::Arc;

use super::domain::{Domain, WORD_BITS};
use super::ground::Ground;
use super::groups::{Group, Grouping, class_of, stored_attributes};
use crate::lower::world::{Offset, Piece, Position, Setup, TileId, UNIT};
use crate::program::{FunctionId, KindId, VarId};

/// After this many rounds, what a `set` does to one cell is taken to hold for all cells of its kind.
const EXACT_ROUNDS: usize = 2;
/// A group becomes a set, which needs no sorting, if the whole state then fits in this many bits.
const ROOM_FOR_SETS: usize = 52;

/// Something that the rules may do. Pieces are named by their place in the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Fact {
    Steps(usize, Offset),
    Roams(usize),
    Removed(usize),
    Spawned(KindId),
    /// A kind, and the place of one of its attributes.
    Assigned(KindId, usize),
    CellBecomes(i64, TileId),
    KindBecomes(KindId, TileId),
}

/// Narrows what counts as a solution, by whether it runs a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watch {
    Without(FunctionId),
    With(FunctionId),
}

/// How closely compiled rules are fitted to a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Level,
    /// They serve every level of its [`Mould`](crate::lower::Mould).
    Mould,
    /// Each construct is lowered in its plainest way, to test the others against.
    Plain,
}

/// What a field of the packed state holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// A group that is stored as a set.
    Set(usize),
    /// One word of the record of one piece of a group.
    Record(usize),
    Tiles,
    Var(VarId),
    Watched,
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub part: Part,
    pub word: usize,
    pub offset: u32,
    pub bits: u32,
}

#[derive(Clone)]
pub struct Layout {
    pub groups: Vec<Group>,
    pub ground: Arc<Ground>,
    pub watch: Option<Watch>,
    /// No two solid pieces ever share a cell.
    pub solids_stay_apart: bool,
    pub fit: Fit,
    /// The cells that solid pieces may cover, if a bit for each pays.
    pub occupied: Option<Domain>,
    /// The fields of one part stand together.
    pub fields: Vec<Field>,
    /// The bits in use in each word of a state. There is at least one word.
    pub word_bits: Vec<u32>,
    stored: Vec<Vec<bool>>,
}

impl Layout {
    /// `round` counts the layouts that were tried before.
    pub fn new(setup: &Setup, start: &Position, facts: &[Fact], round: usize, fit: Fit) -> Self {
        let is_open = fit == Fit::Mould;
        let ground = match is_open {
            true => Ground::new(setup, &start.changes, &any_tile_anywhere(setup), false),
            false => Ground::new(setup, &start.changes, facts, round < EXACT_ROUNDS),
        };
        let (stored, pieces) = (stored_attributes(setup, &start.pieces, facts), &start.pieces);
        let groups = Grouping { setup, ground: &ground, pieces, facts, stored: &stored, is_open }.groups();
        // A step never brings one solid piece onto another, so only the start and other ways of moving can.
        let solids_roam = groups.iter().any(|group| group.roams && setup.is_solid(group.class.kind));
        let mut layout = Self {
            solids_stay_apart: fit != Fit::Plain && !solids_roam && solids_are_apart(setup, pieces),
            groups,
            ground: ground.into(),
            watch: None,
            fit,
            occupied: None,
            fields: Vec::new(),
            word_bits: Vec::new(),
            stored,
        };
        if layout.solids_stay_apart {
            layout.occupied = layout.occupied_cells(setup);
            layout.choose_sets(setup);
        }
        layout
    }

    /// The same groups with no bit sets, so that each piece is a number of its own.
    pub fn piece_by_piece(&self, setup: &Setup) -> Self {
        let mut layout = Self { occupied: None, fields: Vec::new(), ..self.clone() };
        layout.groups.iter_mut().for_each(|group| group.is_set = false);
        layout.arrange(setup, None);
        layout
    }

    pub fn optimises(&self) -> bool {
        self.fit != Fit::Plain
    }

    pub fn stores(&self, kind: KindId, attribute: usize) -> bool {
        self.stored[kind][attribute]
    }

    /// The group that has room for new pieces of a kind.
    pub fn spawning_group(&self, kind: KindId) -> Option<usize> {
        self.groups
            .iter()
            .position(|group| group.is_spawned && (group.class.kind, group.class.shape) == (kind, UNIT))
    }

    pub fn group_of(&self, setup: &Setup, piece: &Piece) -> Option<usize> {
        let class = class_of(setup, &self.stored, piece);
        let first = self.groups.partition_point(|group| group.class < class);
        let mut of_class = (first..self.groups.len()).take_while(|&group| self.groups[group].class == class);
        of_class.find(|&group| self.groups[group].places.rank(piece.at).is_some())
    }

    fn occupied_cells(&self, setup: &Setup) -> Option<Domain> {
        let solids = || self.groups.iter().filter(|group| setup.is_solid(group.class.kind));
        let covered: usize = solids().map(|group| group.size * setup.shapes[group.class.shape].len()).sum();
        let places: usize = solids().map(|group| group.places.cells.len()).max()?;
        let pays =
            |cells: usize| covered >= if cells <= WORD_BITS { 3 } else { 4 * cells.div_ceil(WORD_BITS) };
        let cells = solids().flat_map(|group| {
            group
                .places
                .cells
                .iter()
                .flat_map(|&at| setup.cells(group.class.shape, at.into()).map(|cell| cell as u32))
        });
        pays(places)
            .then(|| Domain::new(Domain::OCCUPIED, cells.collect()))
            .filter(|all| pays(all.cells.len()))
    }

    fn choose_sets(&mut self, setup: &Setup) {
        let others = self.ground.widths().chain(setup.vars.iter().flat_map(|var| var.word_bits()));
        let mut total =
            self.groups.iter().map(Group::list_bits).sum::<usize>() + others.sum::<u32>() as usize;
        let mut order: Vec<_> = (self.groups.iter_mut())
            .filter(|group| group.size > 1 && group.attribute_bits() == 0 && setup.is_solid(group.class.kind))
            .filter(|group| group.places.cells.len() <= WORD_BITS)
            .collect();
        order.sort_by_key(|group| group.places.cells.len() as i64 - group.list_bits() as i64);
        for group in order {
            let with_set = total + group.places.cells.len() - group.list_bits();
            if with_set <= total.max(ROOM_FOR_SETS) {
                (group.is_set, total) = (true, with_set);
            }
        }
    }

    /// Gives each part its fields. What likely changes most often goes lowest, as the visited set likes.
    pub fn arrange(&mut self, setup: &Setup, watch: Option<Watch>) {
        let mut order: Vec<_> = self.groups.iter().enumerate().collect();
        order.sort_by_key(|(_, group)| (group.size > 1, setup.is_solid(group.class.kind)));
        let mut parts = Vec::new();
        for (index, group) in order {
            if group.is_set {
                parts.push((Part::Set(index), group.places.cells.len() as u32));
            } else {
                let words = group.record_words();
                let bits = words.iter().map(|word| word.iter().sum::<u32>());
                parts.extend(
                    bits.cycle().take(words.len() * group.size).map(|bits| (Part::Record(index), bits)),
                );
            }
        }
        parts.extend(self.ground.widths().map(|bits| (Part::Tiles, bits)));
        for (var, info) in setup.vars.iter().enumerate() {
            parts.extend(info.word_bits().map(|bits| (Part::Var(var), bits)));
        }
        parts.extend(matches!(watch, Some(Watch::With(_))).then_some((Part::Watched, 1)));
        (self.watch, self.word_bits) = (watch, vec![0]);
        for (part, bits) in parts {
            if self.word_bits[self.word_bits.len() - 1] + bits > WORD_BITS as u32 {
                self.word_bits.push(0);
            }
            let word = self.word_bits.len() - 1;
            self.fields.push(Field { part, word, offset: self.word_bits[word], bits });
            self.word_bits[word] += bits;
        }
    }
}

fn any_tile_anywhere(setup: &Setup) -> Vec<Fact> {
    let tiles = (1..setup.tiles.len() as TileId).filter(|&tile| setup.alike_tile(tile) == tile);
    let kinds = (0..setup.kinds.len()).filter(|&kind| setup.kinds[kind].bit != 0);
    kinds.flat_map(|kind| tiles.clone().map(move |tile| Fact::KindBecomes(kind, tile))).collect()
}

pub fn solids_are_apart(setup: &Setup, pieces: &[Piece]) -> bool {
    let solids = pieces.iter().filter(|piece| setup.is_solid(piece.kind));
    let mut cells: Vec<_> = solids.flat_map(|piece| setup.cells(piece.shape, piece.at)).collect();
    cells.sort_unstable();
    cells.windows(2).all(|pair| pair[0] != pair[1])
}
