//! Writes a shape as one Cranelift function that loops over a batch of inputs.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I64, Type};
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, Function, InstBuilder, MemFlagsData, Signature, Value,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder, FunctionBuilderContext, Variable};

use super::arithmetic;
use super::function::Frame;
use super::shape::{self, Shape, TableShape};
use crate::ir::{ArrayId, Carried, Instr, Operand, TableId};

const MEMORY: MemFlagsData = MemFlagsData::trusted();

/// Longer rows are stored behind a branch, which costs less than computing them in vain.
const BRANCH_FREE_WORDS: usize = 16;

/// Reads a field of the frame.
macro_rules! field {
    ($self:ident.$name:ident) => {
        $self.builder.ins().load(I64, MEMORY, $self.frame, offset_of!(Frame, $name) as i32)
    };
}

/// Writes a field of the frame.
macro_rules! set_field {
    ($self:ident.$name:ident = $value:expr) => {
        $self.builder.ins().store(MEMORY, $value, $self.frame, offset_of!(Frame, $name) as i32)
    };
}

struct Translator<'a> {
    builder: FunctionBuilder<'a>,
    shape: &'a Shape,
    registers: Vec<Option<Value>>,
    frame: Value,
    data: Value,
    /// Where the next row goes.
    cursor: Variable,
}

pub fn translate(shape: &Shape, function: &mut Function, target: TargetFrontendConfig) {
    function.signature.params.push(AbiParam::new(I64));
    function.signature.returns.push(AbiParam::new(I64));
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(function, &mut context);
    let entry = builder.create_block();
    let frame = builder.append_block_param(entry, I64);
    builder.switch_to_block(entry);
    builder.seal_block(entry);
    let data = builder.ins().load(I64, MEMORY, frame, offset_of!(Frame, data) as i32);
    let cursor = builder.declare_var(I64);
    let registers = vec![None; shape.registers];
    let mut translator = Translator { builder, shape, registers, frame, data, cursor };
    translator.batch();
    translator.builder.finalize(target);
}

impl<'a> Translator<'a> {
    /// What changes once for each input stays in the frame, which leaves more registers for the code.
    fn batch(&mut self) {
        let rows = field!(self.rows);
        self.builder.def_var(self.cursor, rows);
        let [head, has_room, done] = [(); 3].map(|()| self.builder.create_block());
        self.ins().jump(head, []);

        self.builder.switch_to_block(head);
        self.body(&self.shape.body);
        let (cursor, limit) = (self.builder.use_var(self.cursor), field!(self.rows_limit));
        let fits = self.ins().icmp(IntCC::UnsignedLessThan, cursor, limit);
        self.ins().brif(fits, has_room, [], done, []);

        self.enter(has_room);
        self.note_end(cursor);
        let (input, end) = (field!(self.inputs), field!(self.inputs_end));
        let next = self.builder.ins().iadd_imm_s(input, 8 * self.shape.inputs as i64);
        set_field!(self.inputs = next);
        let more = self.ins().icmp(IntCC::UnsignedLessThan, next, end);
        self.ins().brif(more, head, [], done, []);
        self.builder.seal_block(head);

        self.enter(done);
        self.ins().return_(&[cursor]);
    }

    fn note_end(&mut self, cursor: Value) {
        let (rows, end) = (field!(self.rows), field!(self.ends));
        let bytes = self.ins().isub(cursor, rows);
        let row_bytes = self.row_bytes();
        let count = arithmetic::divide_exactly(&mut self.builder, bytes, row_bytes);
        self.ins().istore32(MEMORY, count, end, 0);
        let next = self.ins().iadd_imm_s(end, 4);
        set_field!(self.ends = next);
    }

    fn body(&mut self, body: &[Instr]) {
        body.iter().for_each(|instr| self.instr(instr));
    }

    fn instr(&mut self, instr: &Instr) {
        let (to, value) = match *instr {
            Instr::Input { to, word } => (to, self.input(word)),
            Instr::Unary { to, op, a } => {
                let a = self.value(a);
                (to, arithmetic::unary(&mut self.builder, op, a))
            }
            Instr::Binary { to, op, a, b } => {
                let (a, b) = (self.value(a), self.value(b));
                (to, arithmetic::binary(&mut self.builder, op, a, b))
            }
            Instr::Select { to, when, then, otherwise } => {
                let [when, then, otherwise] = [when, then, otherwise].map(|operand| self.value(operand));
                (to, self.ins().select(when, then, otherwise))
            }
            Instr::Lookup { to, table, index } => (to, self.lookup(self.shape.tables[table as usize], index)),
            Instr::Load { to, array, index } => {
                let address = self.element(array, index);
                (to, self.ins().load(I64, MEMORY, address, 0))
            }
            Instr::Store { when, array, index, value } => return self.store(when, array, index, value),
            Instr::Spread { when, array, neighbours, start } => {
                return self.only_if(when, false, |this| this.spread(array, neighbours, start));
            }
            Instr::Loop { enter, ref carried, ref body, again } => {
                return self.repeat(enter, carried, body, again);
            }
            Instr::Emit { when, ref row } if row.len() <= BRANCH_FREE_WORDS => return self.emit(when, row),
            Instr::Emit { when, ref row } => {
                return self.only_if(when, false, |this| this.emit(Operand::Const(1), row));
            }
            Instr::Signal { when, value } => return self.only_if(when, true, |this| this.signal(value)),
        };
        self.registers[to as usize] = Some(value);
    }

    fn value(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Const(constant) => self.ins().iconst(I64, constant),
            Operand::Reg(reg) => match self.registers.get(reg as usize) {
                Some(value) => value.expect("a register is set before it is used"),
                None => self.data_word(reg as usize - self.shape.registers),
            },
        }
    }

    fn data_word(&mut self, word: usize) -> Value {
        self.builder.ins().load(I64, MEMORY, self.data, offset(word))
    }

    fn input(&mut self, word: u32) -> Value {
        assert!((word as usize) < self.shape.inputs, "an input word is out of range");
        let input = field!(self.inputs);
        self.ins().load(I64, MEMORY, input, offset(word as usize))
    }

    fn lookup(&mut self, table: TableShape, index: Operand) -> Value {
        let (base, start) =
            if table.inline { (self.data, table.word) } else { (self.data_word(table.word), 0) };
        let address = self.address(base, index, table.mask, table.element_bytes);
        let element = Type::int_with_byte_size(table.element_bytes as u16).expect("an integer's size");
        let value = self.ins().load(element, MEMORY, address, offset(start));
        match (element, table.signed) {
            (I64, _) => value,
            (_, true) => self.ins().sextend(I64, value),
            (_, false) => self.ins().uextend(I64, value),
        }
    }

    fn element(&mut self, array: ArrayId, index: Operand) -> Value {
        let (start, mask) = self.shape.arrays[array as usize];
        let arrays = field!(self.arrays);
        let address = self.address(arrays, index, mask, 8);
        self.ins().iadd_imm_s(address, 8 * start as i64)
    }

    fn address(&mut self, base: Value, index: Operand, mask: usize, element_bytes: usize) -> Value {
        if let Operand::Const(index) = index {
            return self.ins().iadd_imm_s(base, ((index as usize & mask) * element_bytes) as i64);
        }
        let index = self.value(index);
        let index = self.ins().band_imm_s(index, mask as i64);
        let bytes = self.ins().ishl_imm_s(index, i64::from(element_bytes.ilog2()));
        self.ins().iadd(base, bytes)
    }

    fn store(&mut self, when: Operand, array: ArrayId, index: Operand, value: Operand) {
        let (address, mut value) = (self.element(array, index), self.value(value));
        if when != Operand::Const(1) {
            let (when, old) = (self.value(when), self.ins().load(I64, MEMORY, address, 0));
            value = self.ins().select(when, value, old);
        }
        self.ins().store(MEMORY, value, address, 0);
    }

    fn spread(&mut self, array: ArrayId, neighbours: TableId, start: Operand) {
        let mut signature = Signature::new(self.builder.func.signature.call_conv);
        signature.params = vec![AbiParam::new(I64); 4];
        let signature = self.builder.import_signature(signature);
        let [array, neighbours] = [array, neighbours].map(|id| self.value(Operand::Const(id.into())));
        let arguments = [self.frame, array, neighbours, self.value(start)];
        let callee = field!(self.spread);
        self.ins().call_indirect(signature, callee, &arguments);
    }

    fn row_bytes(&self) -> u64 {
        8 * self.shape.outputs.max(1) as u64
    }

    fn emit(&mut self, when: Operand, row: &[Operand]) {
        assert_eq!(row.len(), self.shape.outputs, "an emitted row has the wrong length");
        let cursor = self.builder.use_var(self.cursor);
        for (word, &operand) in row.iter().enumerate() {
            let value = self.value(operand);
            self.ins().store(MEMORY, value, cursor, offset(word));
        }
        let (when, row_bytes) = (self.value(when), self.row_bytes());
        let step = arithmetic::scale_condition(&mut self.builder, when, row_bytes);
        let next = self.ins().iadd(cursor, step);
        self.builder.def_var(self.cursor, next);
    }

    fn signal(&mut self, value: Operand) {
        let (count, last) = (field!(self.signal_count), field!(self.last_signal));
        let index = self.ins().umin(count, last);
        let (signals, bytes) = (field!(self.signals), self.ins().ishl_imm_s(index, 4));
        let address = self.ins().iadd(signals, bytes);
        let (end, value) = (field!(self.ends), self.value(value));
        self.ins().store(MEMORY, end, address, 0);
        self.ins().store(MEMORY, value, address, 8);
        let count = self.ins().iadd_imm_s(count, 1);
        set_field!(self.signal_count = count);
    }

    fn only_if(&mut self, when: Operand, is_rare: bool, write: impl FnOnce(&mut Self)) {
        let (then, after) = (self.builder.create_block(), self.builder.create_block());
        if is_rare {
            self.builder.set_cold_block(then);
        }
        let when = self.value(when);
        self.ins().brif(when, then, [], after, []);
        self.enter(then);
        write(self);
        self.ins().jump(after, []);
        self.enter(after);
    }

    fn repeat(&mut self, enter: Operand, carried: &[Carried], body: &[Instr], again: Operand) {
        let (head, after) = (self.builder.create_block(), self.builder.create_block());
        let (inside, outside) = (self.parameters(head, carried), self.parameters(after, carried));
        let (enter, first) = (self.value(enter), self.arguments(carried, |carry| carry.first));
        self.ins().brif(enter, head, &first, after, &first);

        self.builder.switch_to_block(head);
        let is_branch = again == Operand::Const(0);
        if is_branch {
            self.builder.seal_block(head);
        }
        self.bind(carried, inside);
        self.body(body);
        let next = self.arguments(carried, |carry| carry.next);
        if is_branch {
            self.ins().jump(after, &next);
        } else {
            self.keep_within_rows(body);
            let again = self.value(again);
            self.ins().brif(again, head, &next, after, &next);
            self.builder.seal_block(head);
        }
        self.enter(after);
        self.bind(carried, outside);
    }

    /// A loop that runs out of room goes on to its end, so that it leaves its arrays as it should.
    fn keep_within_rows(&mut self, body: &[Instr]) {
        if shape::emits(body) > 0 {
            let (cursor, limit) = (self.builder.use_var(self.cursor), field!(self.rows_limit));
            let cursor = self.ins().umin(cursor, limit);
            self.builder.def_var(self.cursor, cursor);
        }
    }

    fn parameters(&mut self, block: Block, carried: &[Carried]) -> Vec<Value> {
        carried.iter().map(|_| self.builder.append_block_param(block, I64)).collect()
    }

    fn arguments(&mut self, carried: &[Carried], pick: fn(&Carried) -> Operand) -> Vec<BlockArg> {
        carried.iter().map(|carry| self.value(pick(carry)).into()).collect()
    }

    fn bind(&mut self, carried: &[Carried], values: Vec<Value>) {
        carried
            .iter()
            .zip(values)
            .for_each(|(carry, value)| self.registers[carry.reg as usize] = Some(value));
    }

    /// Starts a block whose predecessors have all been written.
    fn enter(&mut self, block: Block) {
        self.builder.switch_to_block(block);
        self.builder.seal_block(block);
    }

    fn ins(&mut self) -> FuncInstBuilder<'_, 'a> {
        self.builder.ins()
    }
}

fn offset(words: usize) -> i32 {
    i32::try_from(8 * words).expect("rows and data are smaller than 2 GB")
}
