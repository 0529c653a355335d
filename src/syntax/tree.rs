//! The syntax tree. Whatever a mistake left out is `Missing`, or a name with no text.

use crate::program::Operator;
use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// Quoted text that does not interpolate, with its escapes undone.
pub type Quoted = Name;

#[derive(Debug)]
pub struct Declaration {
    pub span: Span,
    /// The word that says what it declares.
    pub keyword: Name,
    pub overrides: bool,
    /// It has a syntax error, which has been reported.
    pub broken: bool,
    pub kind: DeclarationKind,
}

impl Declaration {
    /// Its length in bytes, apart from a level's map.
    pub fn code_size(&self) -> usize {
        let map = if let DeclarationKind::Level(level) = &self.kind { level.map.range().len() } else { 0 };
        self.span.range().len() - map
    }

    /// Whether `use` makes something of it.
    pub fn suits_a_library(&self) -> bool {
        matches!(self.kind, DeclarationKind::Function(_) | DeclarationKind::Use(_))
    }

    /// The name that it gives to expressions, if any.
    pub fn value_name(&self) -> Option<&Name> {
        match &self.kind {
            DeclarationKind::Kind(kind) => Some(&kind.name),
            DeclarationKind::Param { name, .. } => Some(name),
            DeclarationKind::Var { field, .. } => Some(&field.name),
            DeclarationKind::Function(function) => Some(&function.name),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub enum DeclarationKind {
    Puzzle { title: Quoted, extends: Option<Quoted> },
    Use(Quoted),
    Fenced,
    Wraps,
    Folds(Expr),
    EndlessLoses,
    Kind(Box<Kind>),
    Fence { name: Name, glyphs: Vec<GlyphRun>, blocks_if: Expr },
    Composite { glyph: Quoted, parts: Vec<Expr> },
    Param { name: Name, value: Expr },
    Var { field: Field, length: Option<Expr> },
    Function(Function),
    Move(Move),
    Handler { mover: Party, entered: Party, body: Block },
    Start(Block),
    After(Block),
    Goal(Expr),
    Judge(Block),
    Level(Level),
    Levels(Quoted),
}

#[derive(Debug)]
pub struct Kind {
    pub name: Name,
    pub is_piece: bool,
    pub glyphs: Vec<GlyphRun>,
    pub options: Vec<(Name, KindOption)>,
}

/// One of the clauses that follow a kind's glyphs. Each is kept with its first word.
#[derive(Debug)]
pub enum KindOption {
    GlyphField(Name, Option<Expr>),
    Solid(Option<Expr>),
    Rigid,
    Merges,
    Limit(Expr),
    Color(Quoted),
    Icon(Quoted),
    Fields(Vec<Field>),
}

/// `"abc"`, or `"a".."z"`.
#[derive(Debug)]
pub struct GlyphRun {
    pub first: Quoted,
    pub last: Option<Quoted>,
}

/// `NAME: TYPE = EXPR`, where the type still looks like an expression.
#[derive(Debug)]
pub struct Field {
    pub name: Name,
    pub domain: Expr,
    pub initial: Expr,
}

/// A rule, or a def. `def f = E` has the body `return E`.
#[derive(Debug)]
pub struct Function {
    pub name: Name,
    pub is_def: bool,
    pub parameters: Vec<(Name, Option<Expr>)>,
    pub body: Block,
}

#[derive(Debug)]
pub struct Move {
    pub name: Name,
    pub binders: Vec<Binder>,
    pub body: Block,
}

/// One side of `enters`.
#[derive(Debug)]
pub struct Party {
    pub name: Option<Name>,
    pub kind: Name,
}

#[derive(Debug)]
pub struct Level {
    pub name: Option<Quoted>,
    pub settings: Vec<Setting>,
    pub claims: Vec<(Span, Claim)>,
    pub map: Span,
}

#[derive(Debug)]
pub struct Setting {
    pub name: Name,
    pub value: Expr,
}

#[derive(Debug)]
pub enum Claim {
    Cost(u64),
    Unsolvable,
    Unique,
    Needs(Name),
    Avoids(Name),
}

#[derive(Debug, Default)]
pub struct Block {
    pub span: Span,
    pub statements: Vec<Stmt>,
}

#[derive(Debug)]
pub struct Stmt {
    pub span: Span,
    pub kind: StmtKind,
}

#[derive(Debug)]
pub enum StmtKind {
    Effect(Expr),
    Local { name: Name, mutable: bool, value: Expr },
    Assign(Expr, Option<Operator>, Expr),
    Remove(Expr),
    Spawn(Expr, Expr),
    Set(Expr, Expr),
    If(Expr, Block, Block),
    For(Binder, Block),
    Pick(Binder, Block, Block),
    Repeat(Option<Expr>, Block),
    While(Expr, Block),
    Exit(Exit, Option<Expr>),
    Require(Expr),
    Return(Expr),
    Read(Vec<Name>),
    Map { blank: bool, size: Vec<Argument> },
    Answer { solved: Expr, within: Option<Expr>, unsolved: Expr },
}

#[derive(Clone, Copy, Debug)]
pub enum Exit {
    Break,
    Win,
    Lose,
}

#[derive(Debug)]
pub struct Binder {
    pub span: Span,
    pub name: Name,
    pub list: Expr,
    pub filter: Option<Expr>,
    pub key: Option<Expr>,
}

#[derive(Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Debug)]
pub enum ExprKind {
    Missing,
    Int(i32),
    Bool(bool),
    Name(Name),
    Text(Vec<Expr>),
    Literal(String),
    List(Vec<Expr>),
    /// `(BINDER)`, or an argument `BINDER [: E]`.
    Each(Box<Binder>, Option<Box<Expr>>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Property(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Argument>),
}

#[derive(Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Expr,
}
