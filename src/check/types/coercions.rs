//! Notes where a piece stands for a cell, or a list for its element, because of what it is joined with.
//!
//! Lowering cannot see that for itself: the other value may be an empty list, or an arm that is not taken.

use super::Checker;
use super::model::{CELL, Item, Type};
use crate::program::{Coercion, Expr};

impl Checker<'_> {
    /// `operand` has the type `found`, and becomes part of a value of the type `joined`.
    pub fn joins_in(&mut self, operand: &Expr, found: Type, joined: Type) {
        let (taken_as, changes) = match joined {
            Type::One(Item::Piece(_)) => (Some(Coercion::Piece), matches!(found, Type::List(_))),
            CELL => (Some(Coercion::Cell), found != CELL && found != Type::Shifted),
            Type::List(Item::Cell) => (Some(Coercion::Cells), found.mover().is_some()),
            Type::List(Item::Piece(_)) | Type::Body(_) => (None, false),
            _ => return,
        };
        let span = operand.span;
        if found.single() == Some(Item::Unknown) {
            return;
        }
        self.joins.insert((span, taken_as));
        self.reached.coercions.extend(taken_as.filter(|_| changes).map(|coercion| (span, coercion)));
        let ways = [None, Some(Coercion::Piece), Some(Coercion::Cell), Some(Coercion::Cells)];
        let ways = ways.into_iter().filter(|&way| self.joins.contains(&(span, way))).count();
        if ways > 1 && self.reached.coercions.contains_key(&span) {
            let message =
                format!("`{}` is joined with different types in different calls", self.source(operand));
            self.reject(
                span,
                message,
                Some("pass the same type each time: `p.at` is a cell, `list[0]` an element"),
            );
        }
    }
}
