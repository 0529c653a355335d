//! The moves as functions of each piece on its own, for finding lower bounds.

use super::control::Key;
use super::moves::Chooser;
use super::state::{Layout, Part, Unpacked};
use super::world::{Offset, Setup};
use super::{Flow, Lowering, MustStop};
use crate::ir::{FALSE, Graph, Range, TRUE, Val, bits_for, low_bits};
use crate::program::Move;

/// A group whose pieces have more values than this is never known to a bound.
const MOST_VALUES: u64 = 1 << 20;

pub struct Model {
    pub graph: Graph,
    /// One for each group of the layout.
    pub families: Vec<Family>,
    pub transitions: Vec<Transition>,
    /// The goal, of the state before a move.
    pub goal: Val,
    /// The bits of a state that belong to no piece.
    pub other_bits: u32,
}

/// Alike pieces. The *value* of each is its place and its attributes, as one number.
#[derive(Clone, PartialEq)]
pub struct Family {
    /// The inputs of the graph that hold the values, which are in order. Empty if no bound can know them.
    pub members: Vec<Val>,
    pub size: usize,
    pub values: u64,
    /// How far to shift a value for its place.
    pub attribute_bits: u32,
    /// The row and column of each place but that of a removed piece.
    pub places: Vec<Offset>,
    /// It never shares a place with another family's piece of which this holds.
    pub is_exclusive: bool,
    /// Two of its pieces may become one.
    pub merges: bool,
}

/// One way in which a move may end.
pub struct Transition {
    pub when: Val,
    pub wins: Val,
    pub cost: Val,
    /// The members that it may change, each with its family, its input and its value before any merging.
    /// `None` if it ends with `win`.
    pub changes: Option<Vec<(usize, Val, Val)>>,
    /// Each moves at most one piece of the family that it names, and nothing else moves any.
    pub relocations: Vec<usize>,
}

struct Modeller<'a> {
    layout: &'a Layout,
    before: Unpacked,
    /// For each slot, its input if it is a member of its family.
    members: Vec<Option<Val>>,
    transitions: Vec<Transition>,
}

impl Model {
    /// `packed` is the layout that the moves were compiled with.
    pub fn new(setup: &Setup, packed: &Layout, must_stop: MustStop) -> Option<Self> {
        (0..packed.groups.len()).find_map(|group| value_count(packed, group))?;
        let layout = packed.piece_by_piece(setup);
        let mut lowering = Lowering::new(setup, Some(&layout));
        lowering.must_stop = must_stop;
        lowering.check_limits().ok()?;
        let fields = layout.fields.iter().enumerate().map(|(place, field)| {
            let most = match field.part {
                Part::Record(group) if let Some(values) = value_count(&layout, group) => values as i64 - 1,
                _ => low_bits(field.bits),
            };
            lowering.graph.input(place, Range::new(0, most))
        });
        let fields = fields.collect();
        let before = lowering.unpack_fields(&layout, fields);
        let families =
            (0..layout.groups.len()).map(|group| family(&lowering, &layout, group, &before)).collect();
        let members = lowering.slots.iter().enumerate();
        let members = members
            .map(|(id, slot)| value_count(&layout, slot.owner).map(|_| before.record(id)[0]))
            .collect();
        let goal = lowering.isolate(TRUE, Lowering::settle).ok()?.result.unwrap_or(FALSE);
        let mut modeller = Modeller { layout: &layout, before, members, transitions: Vec::new() };
        lowering.news.clear();
        lowering.each_choice(&mut modeller).ok().filter(|()| lowering.news.is_empty())?;
        let others = layout.fields.iter().filter(|field| !matches!(field.part, Part::Record(_)));
        let other_bits = others.map(|field| field.bits).sum();
        Some(Self { graph: lowering.graph, families, transitions: modeller.transitions, goal, other_bits })
    }

    /// About how many states a search stores in a few times the time that a model takes, for rules of so
    /// many nodes. What one bit set did for all solid pieces, a model does for each pair of cells.
    pub fn cost(setup: &Setup, packed: &Layout, nodes: usize) -> u64 {
        let solids = packed
            .groups
            .iter()
            .filter(|group| packed.occupied.is_some() && setup.is_solid(group.class.kind));
        let cells: usize = solids.map(|group| group.size * setup.shapes[group.class.shape].len()).sum();
        nodes as u64 * 4.max(cells.min(32).pow(2) / 6) as u64
    }

    /// A graph whose inputs are a packed state, and the values of each family's members in it.
    pub fn members_in(setup: &Setup, packed: &Layout) -> (Graph, Vec<Vec<Val>>) {
        let mut lowering = Lowering::new(setup, Some(packed));
        let words = lowering.inputs(packed);
        let state = lowering.unpack(packed, words);
        let mut members = vec![Vec::new(); packed.groups.len()];
        lowering
            .slots
            .iter()
            .enumerate()
            .for_each(|(id, slot)| members[slot.owner].push(state.record(id)[0]));
        (lowering.graph, members)
    }
}

/// `None` unless a bound can follow a piece of the group through every move.
fn value_count(layout: &Layout, group: usize) -> Option<u64> {
    let group = &layout.groups[group];
    let is_small = bits_for(group.place_count()) + group.attribute_bits() <= bits_for(MOST_VALUES);
    (is_small && !group.is_spawned)
        .then(|| group.place_count() << group.attribute_bits())
        .filter(|&count| count > 1)
}

fn family(lowering: &Lowering, layout: &Layout, index: usize, before: &Unpacked) -> Family {
    let (setup, group, values) = (lowering.setup, &layout.groups[index], value_count(layout, index));
    let slots = values.map_or_else(Default::default, |_| lowering.slots_in(index));
    Family {
        members: slots.into_iter().map(|slot| before.record(slot)[0]).collect(),
        size: group.size,
        values: group.place_count().saturating_mul(1 << group.attribute_bits().min(32)),
        attribute_bits: group.attribute_bits(),
        places: values
            .iter()
            .flat_map(|_| &group.places.cells)
            .map(|&cell| setup.board.place(cell.into()))
            .collect(),
        is_exclusive: layout.solids_stay_apart && setup.is_solid(group.class.kind),
        merges: group.size > 1 && setup.program.kinds[group.class.kind].merges,
    }
}

impl<'a> Chooser<'a> for Modeller<'a> {
    fn chosen(&mut self, lowering: &mut Lowering<'a>, chosen: &'a Move) -> Flow<()> {
        let by_win = lowering.lower_choice(|lowering, on_path| {
            lowering.run_effects(chosen)?;
            let changes = self.members.iter().enumerate().filter_map(|(slot, &member)| {
                let (member, family) = (member?, lowering.slots[slot].owner);
                Some((
                    family,
                    member,
                    lowering.changed_record(&self.layout.groups[family], slot, &self.before)?[0],
                ))
            });
            let (changes, relocations) = (Some(changes.collect()), lowering.relocated.clone());
            let wins = lowering.settle()?;
            let when = lowering.graph.and(on_path, lowering.flag(Key::ALIVE));
            self.transitions.push(Transition {
                when,
                wins,
                cost: lowering.flag(Key::COST),
                changes,
                relocations,
            });
            Ok(())
        })?;
        let win =
            |(when, cost)| Transition { when, wins: TRUE, cost, changes: None, relocations: Vec::new() };
        self.transitions.extend(by_win.map(win));
        Ok(())
    }
}
