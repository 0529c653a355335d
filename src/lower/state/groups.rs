//! Sorts pieces into groups, whose members the search need not tell apart.

use std::collections::BTreeMap;

use super::domain::{Domain, WORD_BITS};
use super::ground::Ground;
use super::layout::Fact;
use crate::ir::bits_for;
use crate::lower::Few;
use crate::lower::world::{Offset, Piece, Setup, ShapeId, UNIT};
use crate::program::KindId;

/// Alike pieces that may come to take each other's places.
#[derive(Clone)]
pub struct Group {
    pub class: Class,
    /// A piece of the start that is of its class, by which facts name that.
    pub example: usize,
    pub steps: Vec<Offset>,
    pub is_spawned: bool,
    /// Its pieces may be put anywhere, and not only step.
    pub roams: bool,
    pub removable: bool,
    /// The most pieces that it has.
    pub size: usize,
    /// Where their first cells may be.
    pub places: Domain,
    /// The bits of each attribute; 0 for one that its class fixes.
    pub attribute_widths: Vec<u32>,
    /// It is stored as a bit for each place, and not as a sorted list.
    pub is_set: bool,
}

/// All about a piece that never changes.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class {
    pub kind: KindId,
    pub shape: ShapeId,
    /// `None` for each that is stored.
    pub attributes: Few<Option<i64>, 2>,
}

impl Group {
    pub fn attribute_bits(&self) -> u32 {
        self.attribute_widths.iter().sum()
    }

    /// How many codes a piece's place has. The last is that of a removed piece.
    pub fn place_count(&self) -> u64 {
        (self.places.cells.len() + usize::from(self.removable)) as u64
    }

    /// A piece's record is its place and then its attributes. Gives their widths, split into words.
    pub fn record_words(&self) -> Few<Few<u32>, 1> {
        let mut words: Few<Few<u32>, 1> = [[bits_for(self.place_count())].into()].into();
        for &bits in &self.attribute_widths {
            match words.last_mut() {
                Some(word) if word.iter().sum::<u32>() + bits <= WORD_BITS as u32 => word.push(bits),
                _ => words.push([bits].into()),
            }
        }
        words
    }

    pub fn list_bits(&self) -> usize {
        self.size * (bits_for(self.place_count()) + self.attribute_bits()) as usize
    }
}

pub struct Grouping<'a> {
    pub setup: &'a Setup,
    pub ground: &'a Ground,
    pub pieces: &'a [Piece],
    pub facts: &'a [Fact],
    /// For each kind, which of its attributes are stored.
    pub stored: &'a [Vec<bool>],
    /// The pieces may start anywhere.
    pub is_open: bool,
}

pub fn class_of(setup: &Setup, stored: &[Vec<bool>], piece: &Piece) -> Class {
    let codes = setup.alike_attributes(piece).into_iter().zip(&stored[piece.kind]);
    let attributes = codes.map(|(code, stored)| (!stored).then_some(code)).collect();
    Class { kind: piece.kind, shape: piece.shape, attributes }
}

/// The attributes that are assigned, and those in which a spawned piece may differ from another.
pub fn stored_attributes(setup: &Setup, pieces: &[Piece], facts: &[Fact]) -> Vec<Vec<bool>> {
    let of_kind = setup.kinds.iter().enumerate().map(|(kind, info)| {
        let is_spawned = facts.contains(&Fact::Spawned(kind));
        let stored = info.attributes.iter().enumerate().map(|(place, attribute)| {
            let differs = |piece: &Piece| {
                piece.kind == kind && setup.alike_attributes(piece)[place] != attribute.initial
            };
            let is_chosen = place == info.variant_attribute && attribute.field.is_some();
            facts.contains(&Fact::Assigned(kind, place))
                || is_spawned && (is_chosen || pieces.iter().any(differs))
        });
        stored.collect()
    });
    of_kind.collect()
}

impl Grouping<'_> {
    pub fn groups(&self) -> Vec<Group> {
        let mut classes = BTreeMap::<_, Vec<_>>::new();
        for (index, piece) in self.pieces.iter().enumerate() {
            classes.entry(class_of(self.setup, self.stored, piece)).or_default().push(index);
        }
        for fact in self.facts {
            if let Fact::Spawned(kind) = *fact {
                let attributes =
                    self.setup.kinds[kind].attributes.iter().map(|attribute| attribute.initial).collect();
                let spawned = Piece { id: 0, kind, shape: UNIT, at: 0, attributes };
                classes.entry(class_of(self.setup, self.stored, &spawned)).or_default();
            }
        }
        let mut visitors = vec![UNVISITED; self.setup.board.outside() as usize];
        let mut groups = Vec::new();
        for (class, members) in classes {
            let whole = self.whole_class(class, &members);
            let parts = match whole.roams || self.is_open {
                true => vec![(whole.size, self.anywhere(whole.class.shape))],
                false => self.regions(&whole, &members, &mut visitors),
            };
            for (size, cells) in parts {
                let may_merge = size > 1 && self.setup.program.kinds[whole.class.kind].merges;
                let (places, removable) =
                    (Domain::new(groups.len() as i64, cells), whole.removable || may_merge);
                groups.push(Group { size, places, removable, ..whole.clone() });
            }
        }
        groups
    }

    /// All of a class as one group, with no places yet.
    fn whole_class(&self, class: Class, members: &[usize]) -> Group {
        let info = &self.setup.kinds[class.kind];
        let is_spawned = class.shape == UNIT && self.facts.contains(&Fact::Spawned(class.kind));
        let widths = (info.attributes.iter().zip(&class.attributes))
            .map(|(attribute, fixed)| if fixed.is_some() { 0 } else { bits_for(attribute.codec.count()) });
        let mut group = Group {
            example: members.first().copied().unwrap_or(usize::MAX),
            steps: Vec::new(),
            is_spawned,
            roams: is_spawned,
            removable: is_spawned,
            size: members.len().max(info.limit.filter(|_| is_spawned).unwrap_or(0)),
            places: Domain::default(),
            attribute_widths: widths.collect(),
            is_set: false,
            class,
        };
        let is_member = |piece: &usize| members.binary_search(piece).is_ok();
        for fact in self.facts {
            match fact {
                Fact::Steps(piece, by) if is_member(piece) => group.steps.push(*by),
                Fact::Roams(piece) if is_member(piece) => group.roams = true,
                Fact::Removed(piece) if is_member(piece) => group.removable = true,
                _ => {}
            }
        }
        group
    }

    fn anywhere(&self, shape: ShapeId) -> Vec<u32> {
        let outside = self.setup.board.outside();
        let fits = |&at: &i64| self.setup.cells(shape, at).all(|cell| cell != outside);
        (0..outside).filter(fits).map(|at| at as u32).collect()
    }

    /// Splits a class into sets of pieces that can never stand in the same place: their sizes and places.
    fn regions(&self, class: &Group, members: &[usize], visitors: &mut [u32]) -> Vec<(usize, Vec<u32>)> {
        let mut leaders: Vec<_> = (0..members.len()).collect();
        let mut visits = Vec::new();
        for (member, &piece) in members.iter().enumerate() {
            let (mut pending, mut visited) = (vec![self.pieces[piece].at], Vec::new());
            while let Some(at) = pending.pop() {
                match visitors[at as usize] {
                    UNVISITED => {
                        visitors[at as usize] = member as u32;
                        visited.push(at as u32);
                        let may_step =
                            |by: &&Offset| self.ground.may_step(self.setup, class.class.shape, at, **by);
                        pending.extend(
                            class.steps.iter().filter(may_step).map(|&by| self.setup.board.shift(at, by)),
                        );
                    }
                    earlier => {
                        let other = leader(&mut leaders, earlier as usize);
                        leaders[other] = member;
                    }
                }
            }
            visits.push(visited);
        }
        let mut regions = BTreeMap::<_, (usize, Vec<u32>)>::new();
        for (member, visited) in visits.into_iter().enumerate() {
            visited.iter().for_each(|&cell| visitors[cell as usize] = UNVISITED);
            let region = regions.entry(leader(&mut leaders, member)).or_default();
            region.0 += 1;
            region.1.extend(visited);
        }
        regions.into_values().collect()
    }
}

const UNVISITED: u32 = u32::MAX;

fn leader(leaders: &mut [usize], mut member: usize) -> usize {
    while leaders[member] != member {
        leaders[member] = leaders[leaders[member]];
        member = leaders[member];
    }
    member
}
