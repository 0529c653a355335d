//! The few AVX-512 instructions that are needed, as bytes.

/// A vector instruction, apart from its operands.
#[derive(Clone, Copy, Debug)]
pub struct Opcode {
    /// 1 for `0F`, 2 for `0F38` and 3 for `0F3A`.
    map: u8,
    byte: u8,
    /// 1 for `66` and 2 for `F3`.
    prefix: u8,
    /// The `W` bit.
    wide: bool,
    /// 0 for 128 bits, 1 for 256 and 2 for 512.
    length: u8,
    immediate: Option<u8>,
    /// Stands in the place of the first operand, which moves to that of the second.
    extension: Option<u8>,
}

const fn quad(map: u8, byte: u8) -> Opcode {
    Opcode { map, byte, prefix: 1, wide: true, length: 2, immediate: None, extension: None }
}

const fn narrow(opcode: Opcode) -> Opcode {
    Opcode { wide: false, ..opcode }
}

/// The same for eight lanes of 32 bits.
pub const fn half(opcode: Opcode) -> Opcode {
    Opcode { length: 1, ..narrow(opcode) }
}

pub const ABS: Opcode = quad(2, 0x1F);
pub const ADD: Opcode = quad(1, 0xD4);
pub const ADD_HALVES: Opcode = half(quad(1, 0xFE));
pub const AND: Opcode = quad(1, 0xDB);
pub const AND_NOT: Opcode = quad(1, 0xDF);
pub const BLEND: Opcode = quad(2, 0x64);
pub const BROADCAST: Opcode = quad(2, 0x59);
/// Its destination is its last operand.
pub const COMPRESS: Opcode = quad(2, 0x8B);
pub const COUNT_ONES: Opcode = quad(2, 0x55);
pub const LOAD: Opcode = Opcode { prefix: 2, ..quad(1, 0x6F) };
/// Sets the first lane alone.
pub const LOAD_WORD: Opcode = Opcode { prefix: 2, length: 0, ..quad(1, 0x7E) };
pub const MAX: Opcode = quad(2, 0x3D);
pub const MIN: Opcode = quad(2, 0x39);
pub const MUL: Opcode = quad(2, 0x40);
pub const OR: Opcode = quad(1, 0xEB);
pub const ROTATE_RIGHT: Opcode = quad(2, 0x14);
pub const SHIFT_LEFT: Opcode = quad(2, 0x47);
pub const SHIFT_RIGHT: Opcode = quad(2, 0x45);
/// Drops the first lane of its last operand, and appends the first lane of the other.
pub const SLIDE: Opcode = Opcode { immediate: Some(1), ..quad(3, 0x03) };
pub const STORE: Opcode = Opcode { prefix: 2, ..quad(1, 0x7F) };
pub const SUB: Opcode = quad(1, 0xFB);
pub const TEST: Opcode = quad(2, 0x27);
pub const TEST_NONE: Opcode = Opcode { prefix: 2, ..TEST };
pub const XOR: Opcode = quad(1, 0xEF);

/// Picks elements of 1, 2, 4 or 8 bytes from one vector, and from two.
pub const PERMUTE: [Opcode; 4] = [narrow(quad(2, 0x8D)), quad(2, 0x8D), narrow(quad(2, 0x36)), quad(2, 0x36)];
pub const PERMUTE_TWO: [Opcode; 4] =
    [narrow(quad(2, 0x7D)), quad(2, 0x7D), narrow(quad(2, 0x7E)), quad(2, 0x7E)];

#[derive(Clone, Copy)]
pub enum Relation {
    Equal = 0,
    Less = 1,
    AtMost = 2,
    Unequal = 4,
    AtLeast = 5,
    Greater = 6,
}

pub const fn compare(relation: Relation) -> Opcode {
    Opcode { immediate: Some(relation as u8), ..quad(3, 0x1F) }
}

const fn shift(byte: u8, extension: u8, by: u32) -> Opcode {
    Opcode { immediate: Some(by as u8 % 64), extension: Some(extension), ..quad(1, byte) }
}

pub const fn left_by(by: u32) -> Opcode {
    shift(0x73, 6, by)
}

pub const fn right_by(by: u32) -> Opcode {
    shift(0x73, 2, by)
}

pub const fn signed_right_by(by: u32) -> Opcode {
    shift(0x72, 4, by)
}

/// An instruction on masks of eight lanes.
#[derive(Clone, Copy, Debug)]
pub enum MaskOpcode {
    And = 0x41,
    Not = 0x44,
    Or = 0x45,
    Same = 0x46,
    Xor = 0x47,
    Load = 0x90,
    Store = 0x91,
    ToInteger = 0x93,
    /// Sets the zero flag if neither operand has a lane.
    Test = 0x98,
}

/// The integer registers, by what they hold. All but the first two are the arguments, in the System V order.
#[derive(Clone, Copy, Debug)]
pub enum Integer {
    Spare = 0,
    Index = 9,
    Work = 7,
    Pool = 6,
    Inputs = 2,
    Rows = 1,
    Tags = 8,
}

/// The last operand of an instruction.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    Register(u8),
    At(Integer, u32),
    /// One element, for every lane.
    Splat(Integer, u32),
    /// In the work area, plus a register shifted left.
    Indexed(Integer, u8, u32),
    /// Word [`Integer::Index`] from [`Integer::Spare`] on.
    Element,
}

/// The lanes that an instruction sets. Register 0 stands for all.
#[derive(Clone, Copy, Default)]
pub struct Lanes {
    pub mask: u8,
    pub zeroes_others: bool,
}

#[derive(Default)]
pub struct Assembler {
    pub bytes: Vec<u8>,
}

impl Assembler {
    pub fn vector(&mut self, opcode: Opcode, first: u8, second: u8, last: Place, lanes: Lanes) {
        let (first, second) = opcode.extension.map_or((first, second), |extension| (extension, first));
        // The high bits of register numbers go in the prefix, inverted.
        let (x, b) = match last {
            Place::Register(number) => (number >> 4, number >> 3 & 1),
            Place::At(base, _) | Place::Splat(base, _) => (0, base as u8 >> 3),
            Place::Indexed(index, ..) => (index as u8 >> 3, 0),
            Place::Element => (Integer::Index as u8 >> 3, 0),
        };
        let v = second >> 4;
        let splat = u8::from(matches!(last, Place::Splat(..)));
        self.bytes.extend([
            0x62,
            0xF0 ^ ((first >> 3 & 1) << 7 | x << 6 | b << 5 | (first >> 4) << 4 | opcode.map),
            u8::from(opcode.wide) << 7 | (!second & 15) << 3 | 4 | opcode.prefix,
            u8::from(lanes.zeroes_others) << 7 | opcode.length << 5 | splat << 4 | (v ^ 1) << 3 | lanes.mask,
            opcode.byte,
        ]);
        self.operands(first, last);
        self.bytes.extend(opcode.immediate);
    }

    /// Only the instructions that combine two masks have a `second`.
    pub fn mask(&mut self, opcode: MaskOpcode, first: u8, second: Option<u8>, last: Place) {
        let second = second.map_or(0x78, |second| (!second & 15) << 3 | 4);
        self.bytes.extend([0xC5, 0x81 | second, opcode as u8]);
        self.operands(first, last);
    }

    fn operands(&mut self, first: u8, last: Place) {
        let first = (first & 7) << 3;
        match last {
            Place::Register(number) => self.bytes.push(0xC0 | first | number & 7),
            Place::At(base, offset) | Place::Splat(base, offset) => {
                self.bytes.push(0x80 | first | base as u8 & 7);
                self.bytes.extend(offset.to_le_bytes());
            }
            Place::Indexed(index, shift, offset) => {
                self.bytes.extend([0x84 | first, shift << 6 | (index as u8 & 7) << 3 | Integer::Work as u8]);
                self.bytes.extend(offset.to_le_bytes());
            }
            Place::Element => self.bytes.extend([4 | first, 0xC0 | (Integer::Index as u8 & 7) << 3]),
        }
    }

    /// Loads an integer register from the pool or the work area.
    pub fn load(&mut self, to: Integer, from: Place) {
        self.bytes.extend([0x48 | (to as u8 >> 3) << 2, 0x8B]);
        self.operands(to as u8, from);
    }

    /// Adds to a word of the work area.
    pub fn add(&mut self, to: Place, amount: u32) {
        self.bytes.extend([0x48, 0x81]);
        self.operands(0, to);
        self.bytes.extend(amount.to_le_bytes());
    }

    /// Adds the number of lanes in a mask to [`Integer::Rows`].
    pub fn count_rows(&mut self, mask: u8) {
        self.mask(MaskOpcode::ToInteger, Integer::Spare as u8, None, Place::Register(mask));
        // popcnt eax, eax; add rcx, rax
        self.bytes.extend([0xF3, 0x0F, 0xB8, 0xC0, 0x48, 0x01, 0xC1]);
    }

    /// Returns [`Integer::Rows`].
    pub fn finish(&mut self) {
        // mov rax, rcx; vzeroupper; ret
        self.bytes.extend([0x48, 0x89, 0xC8, 0xC5, 0xF8, 0x77, 0xC3]);
    }

    pub fn test(&mut self, mask: u8) {
        self.mask(MaskOpcode::Test, mask, None, Place::Register(mask));
    }

    /// Jumps if the last test found no lane. Returns where the jump ends, for [`Self::land`].
    pub fn skip_if_none(&mut self) -> usize {
        self.bytes.extend([0x0F, 0x84, 0, 0, 0, 0]);
        self.bytes.len()
    }

    pub fn land(&mut self, jump: usize) {
        let distance = (self.bytes.len() - jump) as u32;
        self.bytes[jump - 4..jump].copy_from_slice(&distance.to_le_bytes());
    }

    /// Jumps back if the last test found a lane.
    pub fn repeat_if_any(&mut self, head: usize) {
        let distance = head.wrapping_sub(self.bytes.len() + 6) as u32;
        self.bytes.extend([0x0F, 0x85]);
        self.bytes.extend(distance.to_le_bytes());
    }
}
