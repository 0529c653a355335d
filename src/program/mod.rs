//! A checked program: `extends`, `use` and `override` are applied, and every name is resolved.

mod usage;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::source::{Sources, Span};

/// Indices into the lists of a [`Program`].
pub type KindId = usize;
pub type ParamId = usize;
pub type VarId = usize;
pub type FunctionId = usize;
pub type FieldId = usize;
/// A slot in the frame of the declaration that it appears in. Each binding has its own, from 0.
pub type LocalId = usize;

#[derive(Debug, Default)]
pub struct Program {
    pub sources: Sources,
    pub title: String,
    pub fenced: bool,
    pub wraps: bool,
    pub folds: Option<usize>,
    pub endless_loses: bool,
    /// Tiles and pieces in the order declared, inherited ones first. The first tile is the ground.
    pub kinds: Vec<Kind>,
    /// The names of all kinds' fields. Kinds that use one name share its id.
    pub field_names: Vec<String>,
    pub fences: Vec<Fence>,
    pub composites: Vec<Composite>,
    pub params: Vec<Param>,
    pub vars: Vec<StateVar>,
    /// Rules and defs, with those that only `inherited` still reaches.
    pub functions: Vec<Function>,
    pub moves: Vec<Move>,
    pub handlers: Vec<Handler>,
    pub start: Vec<Block>,
    pub after: Vec<Block>,
    pub goals: Vec<Expr>,
    pub judge: Option<Block>,
    pub levels: Vec<LevelSource>,
    /// Kept for the settings that packs and the command line bring later.
    pub names: Names,
    /// The operands of `if`, `|` and assignments that are taken as another type than their own.
    pub coercions: FxHashMap<Span, Coercion>,
    pub usage: OnceLock<usage::Usage>,
}

/// What a piece, body or list is taken as, where it is joined with a value of another type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Coercion {
    Piece,
    Cell,
    Cells,
}

/// The names of kinds, params, vars, rules and defs.
#[derive(Debug, Default)]
pub struct Names {
    pub authors: FxHashMap<String, Definition>,
    pub standard: FxHashMap<String, Definition>,
}

#[derive(Debug)]
pub struct Definition {
    /// A `Kind`, `Param`, `Var` or `Function`.
    pub meaning: ExprKind,
    pub span: Span,
    /// A bit for each file in which it hides a standard or built-in name.
    pub hides_in: u64,
}

#[derive(Debug)]
pub struct Kind {
    pub name: String,
    pub span: Span,
    pub is_piece: bool,
    pub glyphs: Vec<char>,
    /// `as FIELD [in LIST]`.
    pub glyph_field: Option<(FieldId, Option<Expr>)>,
    pub solid: Solid,
    pub rigid: bool,
    pub merges: bool,
    pub limit: Option<Expr>,
    pub fields: Vec<Field>,
    pub color: Option<String>,
    pub icon: Option<String>,
}

#[derive(Debug)]
pub enum Solid {
    Never,
    Always,
    /// Locals 0, 1 and 2 are `self`, `mover` and `heading`.
    If(Expr),
}

#[derive(Debug)]
pub struct Field {
    pub id: FieldId,
    pub domain: Domain,
    pub initial: Expr,
}

/// The declared type of a field or a `var`.
#[derive(Debug)]
pub enum Domain {
    Bool,
    Range(Expr, Expr),
    Dir,
}

#[derive(Debug)]
pub struct Fence {
    pub span: Span,
    pub name: String,
    pub glyphs: Vec<char>,
    /// Locals 1 and 2 are `mover` and `heading`, as in [`Solid::If`].
    pub blocks_if: Expr,
}

/// `glyph "*" = box + target`: at most one tile, and any number of pieces.
#[derive(Debug)]
pub struct Composite {
    pub glyph: char,
    /// Each is [`ExprKind::Kind`], or a call of one with its value.
    pub parts: Vec<Expr>,
}

#[derive(Debug)]
pub struct Param {
    pub name: String,
    pub span: Span,
    pub value: Expr,
}

/// A value given to a `param` by `with` or `--set`.
#[derive(Clone, Debug)]
pub struct Setting {
    pub(crate) param: ParamId,
    pub(crate) value: Expr,
}

#[derive(Debug)]
pub struct StateVar {
    pub name: String,
    pub span: Span,
    pub length: Option<Expr>,
    pub domain: Domain,
    /// For an array: one value for every element, or a list as long as the array.
    pub initial: Expr,
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub span: Span,
    /// Parameter `i` is local `i`. A default may use the parameters before it.
    pub parameters: Vec<Parameter>,
    pub body: Block,
    /// What a def returns; a rule has none.
    pub result: Option<Expr>,
}

impl Function {
    /// Whether it is a def with no parameters, which its bare name evaluates.
    pub fn is_value(&self) -> bool {
        self.result.is_some() && self.parameters.is_empty()
    }

    /// Its name and parameters, as in `fall(group, d = down)`.
    pub fn signature(&self, sources: &Sources) -> String {
        let written = |parameter: &Parameter| match &parameter.default {
            Some(default) => format!("{} = {}", parameter.name, sources.text(default.span)),
            None => parameter.name.clone(),
        };
        let parameters: Vec<_> = self.parameters.iter().map(written).collect();
        if self.is_value() { self.name.clone() } else { format!("{}({})", self.name, parameters.join(", ")) }
    }
}

#[derive(Debug)]
pub struct Parameter {
    pub name: String,
    pub default: Option<Expr>,
}

/// A move that an `override` replaced becomes a [`Function`] of its arguments, for `inherited`.
#[derive(Debug)]
pub struct Move {
    pub name: String,
    pub span: Span,
    pub binders: Vec<Binder>,
    pub body: Block,
}

/// `when ... enters ...`. Local 0 is the piece that stepped and local 1 what it entered, named or not.
#[derive(Debug)]
pub struct Handler {
    pub span: Span,
    pub mover: KindId,
    pub entered: KindId,
    pub body: Block,
}

/// Where the file's own levels come from, in order.
#[derive(Debug)]
pub enum LevelSource {
    /// `map` covers all the text between the triple quotes, as written.
    Inline { name: Option<String>, span: Span, settings: Vec<Setting>, claims: Vec<Claim>, map: Span },
    /// `levels "pack.txt"`, with the path as written.
    Pack { path: String, span: Span },
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub span: Span,
    pub kind: ClaimKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimKind {
    Cost(u64),
    Unsolvable,
    Unique,
    Needs(FunctionId),
    Avoids(FunctionId),
}

pub type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub struct Stmt {
    pub span: Span,
    pub kind: StmtKind,
}

/// `win if C`, `lose if C` and `break if C` are an `If` around the bare statement.
#[derive(Clone, Debug)]
pub enum StmtKind {
    /// A call of a rule, `step` or `error`.
    Call(Expr),
    Let(LocalId, Expr),
    /// A local `var`. It keeps the type of its first value, except that `[]` may become any list.
    Var(LocalId, Expr),
    /// The target is a local `var`, a state `var` or an element of one, a field, `.at`, `cost` or
    /// `label`. `X += E` is `X = X + E`.
    Assign(Expr, Expr),
    Remove(Expr),
    /// What to spawn (a kind, or a call of one with its value) and where.
    Spawn(Expr, Expr),
    /// The cell and the tile (a kind, or a call of one with its value).
    Set(Expr, Expr),
    If(Expr, Block, Block),
    For(Binder, Block),
    Pick(Binder, Block, Block),
    RepeatTimes(Expr, Block),
    RepeatUntilStill(Block),
    While(Expr, Block),
    Break,
    Require(Expr),
    Win,
    Lose,
    Judge(JudgeStmt),
}

#[derive(Clone, Debug)]
pub enum JudgeStmt {
    /// Each is [`ExprKind::Local`], which this declares as a `var` if need be, or [`ExprKind::Param`].
    Read(Vec<Expr>),
    Map {
        blank: bool,
        rows: Expr,
        cols: Expr,
    },
    /// In `solved`, the locals `moves` and `solution` hold the result.
    Answer {
        moves: LocalId,
        solution: LocalId,
        solved: Expr,
        within: Option<Expr>,
        unsolved: Expr,
    },
}

#[derive(Clone, Debug)]
pub struct Binder {
    pub local: LocalId,
    pub list: Expr,
    pub filter: Option<Expr>,
    pub key: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Int(i32),
    Bool(bool),
    /// `up`, `down`, `left`, `right` or `stay`, as rows and columns.
    Dir(i32, i32),
    /// The parts are written one after another; each is a `Literal` or an interpolated value.
    Text(Vec<Expr>),
    Literal(String),
    Local(LocalId),
    Param(ParamId),
    Var(VarId),
    Kind(KindId),
    /// A def with no parameters is evaluated here; any other def or rule is a value to call or pass.
    Function(FunctionId),
    /// Likewise a value, so that it may be passed as well as called.
    Builtin(Builtin),
    Global(Global),
    List(Vec<Expr>),
    Filter(Box<Binder>),
    /// `all(BINDER: C)` and its kin. With no body, `any`, `no` and `count` take every element.
    Fold(Fold, Box<Binder>, Option<Box<Expr>>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Property(Box<Expr>, Property),
    Index(Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Argument>),
}

/// Names stay with the call because the callee may be a parameter.
#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Option<String>,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Global {
    Pieces,
    Cells,
    Outside,
    Rows,
    Cols,
    Wraps,
    Cost,
    Label,
    MoreInput,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    Step,
    Error,
    Offset,
    Cell,
    Reversed,
    Together,
    Free,
    Reach,
    /// These three take a bare list.
    Any,
    No,
    Count,
    /// These two take two integers.
    Min,
    Max,
    Abs,
    Upper,
    Flood,
    PathLength,
    Matches,
    MatchesAnywhere,
}

impl Builtin {
    /// Whether it is called as a statement, and gives no value.
    pub fn has_effects(self) -> bool {
        matches!(self, Self::Step | Self::Error)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    All,
    Any,
    No,
    Count,
    Sum,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    On,
    Is,
    Union,
    At,
    Range,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    At,
    From,
    Cells,
    Row,
    Col,
    Width,
    Height,
    Field(FieldId),
}
