//! Checks the binary operators.

use super::Checker;
use super::model::{BOOL, CELL, DIR, INT, Item, TEXT, Type, UNKNOWN};
use crate::program::{Expr, Operator};
use crate::source::Span;

impl Checker<'_> {
    pub fn binary(&mut self, span: Span, operator: Operator, left: &Expr, right: &Expr) -> Type {
        match operator {
            Operator::Or | Operator::And => self.both(left, right, BOOL, BOOL),
            Operator::Range => self.both(left, right, INT, Type::List(Item::Int)),
            Operator::On => self.both(left, right, CELL, BOOL),
            Operator::Is => self.is(left, right),
            Operator::At => {
                let kinds = self.pieces(left);
                self.expect(right, CELL);
                Type::List(if kinds.is_empty() { Item::Unknown } else { Item::Piece(kinds) })
            }
            _ => {
                let (a, b) = (self.data(left), self.data(right));
                let Some(result) = combine(operator, a, b) else {
                    return self.reject_operands(span, operator, a, b);
                };
                if operator == Operator::Union {
                    self.joins_in(left, a, result);
                    self.joins_in(right, b, result);
                }
                result
            }
        }
    }

    fn both(&mut self, left: &Expr, right: &Expr, wanted: Type, result: Type) -> Type {
        self.expect(left, wanted);
        self.expect(right, wanted);
        result
    }

    fn is(&mut self, piece: &Expr, kind: &Expr) -> Type {
        let found = self.expr(piece);
        let is_tile = self.kind_name(kind).is_some_and(|kind| !self.program.kinds[kind].is_piece);
        if is_tile || found.is_place() && found.piece().is_none() {
            let help = format!("to test a place, write `{} on {}`", self.source(piece), self.source(kind));
            self.reject(piece.span.to(kind.span), "`is` tests the kind of a piece", Some(&help));
        } else if found.piece().is_none() {
            self.mismatch(piece, "a piece", found);
        }
        BOOL
    }

    fn reject_operands(&mut self, span: Span, operator: Operator, a: Type, b: Type) -> Type {
        let (first, second) = (a.describe(self.program), b.describe(self.program));
        let message = match operator {
            Operator::Add => format!("cannot add {first} and {second}"),
            Operator::Subtract => format!("cannot subtract {second} from {first}"),
            Operator::Multiply => format!("cannot multiply {first} by {second}"),
            Operator::Divide | Operator::Remainder => format!("cannot divide {first} by {second}"),
            Operator::Union => format!("cannot join {first} and {second}"),
            _ => format!("cannot compare {first} with {second}"),
        };
        self.reject(span, message, advice(operator, a, b))
    }
}

fn combine(operator: Operator, a: Type, b: Type) -> Option<Type> {
    let is_number = |operand| matches!(operand, INT | UNKNOWN);
    match operator {
        Operator::Equal | Operator::NotEqual => a.join(b).map(|_| BOOL),
        Operator::Union => member(a)?.join(member(b)?).map(Type::List),
        Operator::Add | Operator::Subtract | Operator::Multiply => arithmetic(operator, a, b),
        Operator::Divide | Operator::Remainder => (is_number(a) && is_number(b)).then_some(INT),
        _ => (is_number(a) && is_number(b)).then_some(BOOL),
    }
}

/// What one side of `|` brings.
fn member(operand: Type) -> Option<Item> {
    operand.element().or(operand.single()).filter(|_| operand != BOOL)
}

fn arithmetic(operator: Operator, a: Type, b: Type) -> Option<Type> {
    match (operator, a, b) {
        (_, UNKNOWN, _) | (_, _, UNKNOWN) => Some(UNKNOWN),
        (_, INT, INT) => Some(INT),
        (Operator::Multiply, INT, DIR) | (Operator::Multiply, DIR, INT) => Some(DIR),
        (Operator::Multiply, ..) => None,
        (_, DIR, DIR) => Some(DIR),
        (_, CELL | Type::List(Item::Cell), DIR) => Some(CELL),
        (_, _, DIR) => a.is_place().then_some(Type::Shifted),
        (Operator::Subtract, ..) => (a.is_place() && b.is_place()).then_some(DIR),
        _ => None,
    }
}

fn advice(operator: Operator, a: Type, b: Type) -> Option<&'static str> {
    Some(match (operator, a, b) {
        (Operator::Union, BOOL, _) | (Operator::Union, _, BOOL) => "either of two conditions is `or`",
        (Operator::Add, TEXT, _) | (Operator::Add, _, TEXT) => "join text by writing `\"{a}{b}\"`",
        (Operator::Add, DIR, _) if b.is_place() => "the place comes first: `c + d`",
        (Operator::Add, Type::List(_), Type::List(_)) => "join two lists with `|`",
        (Operator::Subtract, Type::List(_), Type::List(_)) => {
            "leave elements out with `(x in list where ...)`"
        }
        (Operator::Add | Operator::Subtract, Type::One(Item::Cell | Item::Piece(_)) | Type::Shifted, INT) => {
            "a place moves by a direction: `c + 2 * right`"
        }
        (_, Type::List(_), INT) | (_, INT, Type::List(_)) => "the length of a list is `count(list)`",
        (
            Operator::Less | Operator::LessOrEqual | Operator::Greater | Operator::GreaterOrEqual,
            BOOL,
            INT,
        ) => "comparisons do not chain: write `a < b and b < c`",
        _ => return None,
    })
}
