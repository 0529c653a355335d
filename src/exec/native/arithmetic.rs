//! Operations on values, in Cranelift's terms.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_frontend::FunctionBuilder;

use crate::ir::{Binary, Unary};

pub fn unary(builder: &mut FunctionBuilder, op: Unary, a: Value) -> Value {
    match op {
        Unary::Abs => builder.ins().iabs(a),
        Unary::CountOnes => builder.ins().popcnt(a),
        Unary::TrailingZeros => builder.ins().ctz(a),
    }
}

pub fn binary(builder: &mut FunctionBuilder, op: Binary, a: Value, b: Value) -> Value {
    match op {
        Binary::Add => builder.ins().iadd(a, b),
        Binary::Sub => builder.ins().isub(a, b),
        Binary::Mul => builder.ins().imul(a, b),
        Binary::Div => divide(builder, a, b),
        Binary::And => builder.ins().band(a, b),
        Binary::Or => builder.ins().bor(a, b),
        Binary::Xor => builder.ins().bxor(a, b),
        Binary::Shl => builder.ins().ishl(a, b),
        Binary::Shr => builder.ins().ushr(a, b),
        Binary::Min => builder.ins().smin(a, b),
        Binary::Max => builder.ins().smax(a, b),
        Binary::Eq => compare(builder, IntCC::Equal, a, b),
        Binary::Ne => compare(builder, IntCC::NotEqual, a, b),
        Binary::Lt => compare(builder, IntCC::SignedLessThan, a, b),
        Binary::Le => compare(builder, IntCC::SignedLessThanOrEqual, a, b),
    }
}

/// Cranelift sees through the widening, and fuses the comparison into a select or a branch.
fn compare(builder: &mut FunctionBuilder, how: IntCC, a: Value, b: Value) -> Value {
    let holds = builder.ins().icmp(how, a, b);
    builder.ins().uextend(I64, holds)
}

/// The processor's division traps on 0 and may on -1. For both, `a * b` is the answer.
fn divide(builder: &mut FunctionBuilder, a: Value, b: Value) -> Value {
    let (one, above) = (builder.ins().iconst(I64, 1), builder.ins().iadd_imm_s(b, 1));
    let traps = builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, above, one);
    let divisor = builder.ins().select(traps, one, b);
    let quotient = builder.ins().sdiv(a, divisor);
    let product = builder.ins().imul(quotient, b);
    let is_inexact = compare(builder, IntCC::NotEqual, product, a);
    let signs = builder.ins().bxor(a, b);
    let is_negative = builder.ins().ushr_imm_s(signs, 63);
    let rounded_up = builder.ins().band(is_inexact, is_negative);
    let floor = builder.ins().isub(quotient, rounded_up);
    builder.ins().select(traps, product, floor)
}

/// Divides a multiple of `divisor` by it, by multiplying with the inverse of its odd part.
pub fn divide_exactly(builder: &mut FunctionBuilder, multiple: Value, divisor: u64) -> Value {
    let odd = divisor >> divisor.trailing_zeros();
    // Each of Newton's steps doubles the number of correct bits, from three.
    let inverse = (0..5).fold(odd, |x, _| x.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(x))));
    let shifted = builder.ins().ushr_imm_s(multiple, i64::from(divisor.trailing_zeros()));
    if odd == 1 { shifted } else { builder.ins().imul_imm_s(shifted, inverse as i64) }
}

/// `factor` if the condition holds, else 0. It is never more, since memory safety rests on that.
pub fn scale_condition(builder: &mut FunctionBuilder, condition: Value, factor: u64) -> Value {
    let bit = builder.ins().band_imm_s(condition, 1);
    if factor.is_power_of_two() {
        builder.ins().ishl_imm_s(bit, i64::from(factor.ilog2()))
    } else {
        builder.ins().imul_imm_s(bit, factor as i64)
    }
}
