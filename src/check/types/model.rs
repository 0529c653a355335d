//! The types of values, and what may stand for what.

use crate::program::{Builtin, FunctionId, KindId, Program};

/// The tiles and pieces of one puzzle.
pub const MAX_KINDS: usize = 256;

/// The kinds that a piece may have. It decides which fields it has, and which handlers its steps run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kinds([u64; MAX_KINDS / 64]);

impl Kinds {
    pub fn of(kinds: impl IntoIterator<Item = KindId>) -> Self {
        let mut set = Self::default();
        kinds.into_iter().for_each(|kind| set.0[kind / 64] |= 1 << (kind % 64));
        set
    }

    pub fn has(self, kind: KindId) -> bool {
        self.0[kind / 64] >> (kind % 64) & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

/// What a list can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// It fits everywhere: an error has been reported, the list is empty, or no call is known.
    Unknown,
    Int,
    Bool,
    Dir,
    Text,
    Cell,
    Piece(Kinds),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    One(Item),
    List(Item),
    Body(Kinds),
    /// `P + D`: the cells of a piece or body, shifted.
    Shifted,
    /// A kind's name: a list that stays live, and what `spawn`, `set` and `is` take.
    Kind(KindId),
    /// `KIND(VALUE)`.
    Variant(KindId),
    Function(FunctionId),
    Builtin(Builtin),
    /// What a rule gives.
    Nothing,
}

pub const UNKNOWN: Type = Type::One(Item::Unknown);
pub const INT: Type = Type::One(Item::Int);
pub const BOOL: Type = Type::One(Item::Bool);
pub const DIR: Type = Type::One(Item::Dir);
pub const TEXT: Type = Type::One(Item::Text);
pub const CELL: Type = Type::One(Item::Cell);

impl Item {
    /// What both are. Among cells, a piece stands for its own.
    pub fn join(self, other: Item) -> Option<Item> {
        match (self, other) {
            (Item::Unknown, known) | (known, Item::Unknown) => Some(known),
            (Item::Piece(a), Item::Piece(b)) => Some(Item::Piece(a.union(b))),
            (Item::Piece(_), Item::Cell) | (Item::Cell, Item::Piece(_)) => Some(Item::Cell),
            _ => (self == other).then_some(self),
        }
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Item::Unknown => ("a value", "a list"),
            Item::Int => ("a number", "a list of numbers"),
            Item::Bool => ("a condition", "a list of conditions"),
            Item::Dir => ("a direction", "a list of directions"),
            Item::Text => ("text", "a list of texts"),
            Item::Cell => ("a cell", "a list of cells"),
            Item::Piece(_) => ("a piece", "a list of pieces"),
        }
    }
}

impl Type {
    /// The list that a kind's name is, once it is read.
    pub fn settled(self, program: &Program) -> Type {
        match self {
            Type::Kind(kind) if program.kinds[kind].is_piece => Type::List(Item::Piece(Kinds::of([kind]))),
            Type::Kind(_) => Type::List(Item::Cell),
            other => other,
        }
    }

    /// What it is where a single thing is expected.
    pub fn single(self) -> Option<Item> {
        match self {
            Type::One(item) | Type::List(item @ (Item::Cell | Item::Piece(_) | Item::Unknown)) => Some(item),
            Type::Body(_) | Type::Shifted => Some(Item::Cell),
            _ => None,
        }
    }

    /// Whether it can stand for a cell.
    pub fn is_place(self) -> bool {
        matches!(self.single(), Some(Item::Cell | Item::Piece(_) | Item::Unknown))
    }

    /// The kinds of the one piece that it can stand for.
    pub fn piece(self) -> Option<Kinds> {
        match self.single()? {
            Item::Piece(kinds) => Some(kinds),
            Item::Unknown => Some(Kinds::default()),
            _ => None,
        }
    }

    /// The kinds in the piece or body that it can stand for.
    pub fn mover(self) -> Option<Kinds> {
        if let Type::Body(kinds) = self { Some(kinds) } else { self.piece() }
    }

    pub fn element(self) -> Option<Item> {
        match self {
            Type::List(item) | Type::One(item @ Item::Unknown) => Some(item),
            _ => None,
        }
    }

    pub fn is_data(self) -> bool {
        matches!(self, Type::One(_) | Type::List(_) | Type::Body(_) | Type::Shifted)
    }

    /// The type of a value that may be either.
    pub fn join(self, other: Type) -> Option<Type> {
        match (self, other) {
            (UNKNOWN, _) | (_, UNKNOWN) => Some(UNKNOWN),
            _ if self == other => Some(self),
            (Type::List(a), Type::List(b)) => a.join(b).map(Type::List),
            (Type::Body(a), Type::Body(b)) => Some(Type::Body(a.union(b))),
            (Type::List(_), one) | (one, Type::List(_)) if !one.is_place() => None,
            _ => self.single()?.join(other.single()?).map(Type::One),
        }
    }

    /// What a variable of this type becomes on being given a `value`, if it can hold it.
    pub fn holding(self, value: Type) -> Option<Type> {
        match (self, value) {
            (UNKNOWN, _) | (_, UNKNOWN) => Some(self),
            (CELL | Type::Shifted, _) => value.is_place().then_some(self),
            (Type::One(Item::Piece(kinds)), _) => Some(Type::One(Item::Piece(kinds.union(value.piece()?)))),
            (Type::List(Item::Piece(_)), Type::List(Item::Cell)) => None,
            (Type::List(_), Type::List(_)) | (Type::Body(_), Type::Body(_)) => self.join(value),
            _ => (self == value).then_some(self),
        }
    }

    pub fn describe(self, program: &Program) -> String {
        match self {
            Type::One(item) => item.words().0.into(),
            Type::List(item) => item.words().1.into(),
            Type::Body(_) => "a body".into(),
            Type::Shifted => "a shifted place".into(),
            Type::Kind(id) | Type::Variant(id) => {
                let kind = &program.kinds[id];
                format!("the {} `{}`", if kind.is_piece { "piece kind" } else { "tile" }, kind.name)
            }
            Type::Function(id) => {
                let function = &program.functions[id];
                format!("the {} `{}`", if function.result.is_some() { "def" } else { "rule" }, function.name)
            }
            Type::Builtin(_) => "a built-in function".into(),
            Type::Nothing => "no value".into(),
        }
    }
}
