//! Tables of constants. Whatever is computed from look-ups at one index becomes a single look-up.

use std::hash::{BuildHasher, Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::code::Table;
use super::graph::{Graph, Op, Val, whole_hash};
use super::range::Range;

/// Longer tables cost more to combine, in time and in cache, than the operation that it saves.
const MAX_FUSED: usize = 1 << 16;

/// Once all tables have this many entries, only short ones are combined.
const CROWDED: (usize, usize) = (1 << 22, 64);

pub type TableRef = u32;

/// Names a function, with two numbers of its own, so that its table is made once.
pub type FunctionKey = (&'static str, i64, i64);

#[derive(Clone, Default)]
pub struct Tables {
    entries: Vec<Entry>,
    /// The tables by their values, each with its hash.
    index: HashTable<(TableRef, u32)>,
    derived: FxHashMap<Recipe, TableRef>,
    /// Where a table is worked out, since it is often one that is known.
    draft: Vec<i64>,
    size: usize,
    /// A lower limit than the usual on the length of those that are combined.
    pub most_fused: Option<usize>,
}

#[derive(Clone)]
struct Entry {
    values: Table,
    range: Range,
    is_identity: bool,
}

/// An operand, as a function of the index.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Const(i64),
    Table(TableRef),
    /// The index itself, which is below this.
    Index(usize),
}

#[derive(Clone, Copy, Eq)]
struct Recipe(FunctionKey, [Column; 3]);

impl PartialEq for Recipe {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let (&Self((name, a, b), columns), &Self((other_name, c, d), others)) = (self, other);
        (a, b) == (c, d) && columns == others && (std::ptr::eq(name, other_name) || name == other_name)
    }
}

impl Hash for Recipe {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let &Self((name, a, b), columns) = self;
        (name.len(), a, b).hash(state);
        for column in columns {
            state.write_u64(match column {
                Column::Const(value) => value as u64,
                Column::Table(table) => u64::from(table) << 32,
                Column::Index(length) => !length as u64,
            });
        }
    }
}

impl Tables {
    pub fn with_capacity(tables: usize) -> Self {
        Self {
            entries: Vec::with_capacity(tables),
            index: HashTable::with_capacity(tables),
            derived: FxHashMap::with_capacity_and_hasher(2 * tables, FxBuildHasher),
            ..Self::default()
        }
    }

    pub fn values(&self, table: TableRef) -> &Table {
        &self.entries[table as usize].values
    }

    /// How many entries they hold between them.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn add(&mut self, values: impl AsRef<[i64]> + Into<Table>) -> TableRef {
        let hash = FxBuildHasher.hash_one(values.as_ref()) as u32;
        let is_same = |&(known, _): &_| self.values(known)[..] == *values.as_ref();
        if let Some(&(known, _)) = self.index.find(whole_hash(hash), is_same) {
            return known;
        }
        let table = self.add_unshared(values.into());
        self.index.insert_unique(whole_hash(hash), (table, hash), |&(_, hash)| whole_hash(hash));
        table
    }

    /// For a table that is too large to be worth comparing with the others.
    pub fn add_unshared(&mut self, values: Table) -> TableRef {
        let empty = Range::new(i64::MAX, i64::MIN);
        let range = values.iter().fold(empty, |range, &value| range.hull(Range::only(value)));
        let is_identity = values.iter().zip(0..).all(|(&value, index)| value == index);
        self.size += values.len();
        self.entries.push(Entry { values, range, is_identity });
        self.entries.len() as TableRef - 1
    }

    fn longest_fused(&self) -> usize {
        if self.size > CROWDED.0 { CROWDED.1 } else { self.most_fused.unwrap_or(MAX_FUSED) }
    }

    fn length(&self, columns: [Column; 3]) -> usize {
        let lengths = columns.map(|column| match column {
            Column::Const(_) => usize::MAX,
            Column::Table(table) => self.values(table).len(),
            Column::Index(length) => length,
        });
        lengths[0].min(lengths[1]).min(lengths[2])
    }

    #[inline(always)]
    fn derive(&mut self, key: FunctionKey, columns: [Column; 3], f: impl Fn([i64; 3]) -> i64) -> TableRef {
        let recipe = Recipe(key, columns);
        self.derived.get(&recipe).copied().unwrap_or_else(|| self.work_out(recipe, f))
    }

    fn work_out(&mut self, recipe: Recipe, f: impl Fn([i64; 3]) -> i64) -> TableRef {
        let (Recipe(_, columns), mut draft) = (recipe, std::mem::take(&mut self.draft));
        let length = self.length(columns);
        let values = |table| &self.values(table)[..length];
        match columns {
            [Column::Index(_), Column::Const(b), Column::Const(c)] => {
                draft.extend((0..length as i64).map(|a| f([a, b, c])))
            }
            [Column::Table(a), Column::Const(b), Column::Const(c)] => {
                draft.extend(values(a).iter().map(|&a| f([a, b, c])))
            }
            [Column::Table(a), Column::Table(b), Column::Const(c)] => {
                draft.extend(values(a).iter().zip(values(b)).map(|(&a, &b)| f([a, b, c])))
            }
            _ => draft.extend((0..length).map(|index| {
                f(columns.map(|column| match column {
                    Column::Const(value) => value,
                    Column::Table(table) => values(table)[index],
                    Column::Index(_) => index as i64,
                }))
            })),
        }
        let table = self.add(&draft[..]);
        self.derived.insert(recipe, table);
        if draft.len() <= MAX_FUSED {
            draft.clear();
            self.draft = draft;
        }
        table
    }
}

impl Graph {
    /// The index that `value` is looked up by.
    #[inline]
    pub fn root(&self, value: Val) -> Option<Val> {
        match self.op(value)? {
            Op::Lookup(_, index) => Some(index),
            _ => None,
        }
    }

    /// An entry of `table`; `index` is taken to be in bounds.
    pub fn lookup(&mut self, table: TableRef, index: Val) -> Val {
        if index.constant().is_none() && self.root(index).is_none() {
            return self.lookup_at_root(table, index);
        }
        let values = self.tables.values(table).clone();
        self.map(("lookup", table.into(), 0), index, |at| values.get(at as usize).map_or(values[0], |v| *v))
    }

    fn lookup_at_root(&mut self, table: TableRef, root: Val) -> Val {
        let Entry { range, is_identity, .. } = self.tables.entries[table as usize];
        if is_identity { self.narrow(root, range) } else { self.add_node(Op::Lookup(table, root), range) }
    }

    /// Any function of a small value. `f` may be called for any number from 0 to the value's highest.
    #[inline]
    pub fn map(&mut self, key: FunctionKey, value: Val, f: impl Fn(i64) -> i64) -> Val {
        match value {
            Val::Const(value) => Val::Const(f(value)),
            Val::Node(_) => self.map_node(key, value, f),
        }
    }

    fn map_node(&mut self, key: FunctionKey, value: Val, f: impl Fn(i64) -> i64) -> Val {
        let (root, column) = match self.op(value) {
            Some(Op::Select(when, Val::Const(a), Val::Const(b))) => return self.select(when, f(a), f(b)),
            Some(Op::Lookup(table, root)) => (root, Column::Table(table)),
            _ => (value, Column::Index(self.range(value).hi.max(0) as usize + 1)),
        };
        let table = self.tables.derive(key, [column, Column::Const(0), Column::Const(0)], |[x, ..]| f(x));
        self.lookup_at_root(table, root)
    }

    /// `f` of the operands as one look-up, if each is a constant, a look-up by one index or that index.
    #[inline(always)]
    pub(super) fn fuse(
        &mut self,
        key: FunctionKey,
        operands: [Val; 3],
        f: impl Fn([i64; 3]) -> i64,
    ) -> Option<Val> {
        let root = operands.iter().find_map(|&operand| self.root(operand))?;
        let mut columns = [Column::Const(0); 3];
        for (column, operand) in columns.iter_mut().zip(operands) {
            *column = match (operand, self.op(operand)) {
                (Val::Const(value), _) => Column::Const(value),
                (_, Some(Op::Lookup(table, index))) if index == root => Column::Table(table),
                _ if operand == root => Column::Index(usize::MAX),
                _ => return None,
            };
        }
        (self.tables.length(columns) <= self.tables.longest_fused()).then(|| {
            let table = self.tables.derive(key, columns, f);
            self.lookup_at_root(table, root)
        })
    }
}
