//! Instructions as bytes: EVEX for eight lanes, and VEX for four. The opcodes here are the same in both.

pub fn is_evex(lanes: usize) -> bool {
    lanes == super::MOST_LANES
}

/// A vector instruction, apart from its operands.
#[derive(Clone, Copy, Debug)]
pub struct Opcode {
    /// 1 for `0F`, 2 for `0F38` and 3 for `0F3A`.
    pub map: u8,
    pub byte: u8,
    /// 1 for `66` and 2 for `F3`.
    pub prefix: u8,
    /// The `W` bit.
    pub wide: bool,
    /// 2 for a whole vector, 1 for half of one, and 0 for 128 bits.
    pub length: u8,
    pub immediate: Option<u8>,
    /// Stands in the place of the first operand, which moves to that of the second.
    pub extension: Option<u8>,
}

impl Opcode {
    pub const fn with(self, immediate: u8) -> Self {
        Self { immediate: Some(immediate), ..self }
    }

    /// Whether its last operand may be in memory.
    pub fn reads_memory(self, lanes: usize) -> bool {
        is_evex(lanes) || self.extension.is_none()
    }
}

pub const fn quad(map: u8, byte: u8) -> Opcode {
    Opcode { map, byte, prefix: 1, wide: true, length: 2, immediate: None, extension: None }
}

pub const fn narrow(opcode: Opcode) -> Opcode {
    Opcode { wide: false, ..opcode }
}

/// The same for lanes of 32 bits.
pub const fn half(opcode: Opcode) -> Opcode {
    Opcode { length: 1, ..narrow(opcode) }
}

pub const ADD: Opcode = quad(1, 0xD4);
pub const ADD_HALVES: Opcode = half(quad(1, 0xFE));
pub const AND: Opcode = quad(1, 0xDB);
pub const AND_NOT: Opcode = quad(1, 0xDF);
pub const BROADCAST: Opcode = quad(2, 0x59);
pub const LOAD: Opcode = Opcode { prefix: 2, ..quad(1, 0x6F) };
pub const OR: Opcode = quad(1, 0xEB);
pub const SHIFT_LEFT: Opcode = quad(2, 0x47);
pub const SHIFT_RIGHT: Opcode = quad(2, 0x45);
pub const STORE: Opcode = Opcode { prefix: 2, ..quad(1, 0x7F) };
pub const SUB: Opcode = quad(1, 0xFB);
pub const XOR: Opcode = quad(1, 0xEF);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Equal = 0,
    Less = 1,
    AtMost = 2,
    Unequal = 4,
    AtLeast = 5,
    Greater = 6,
}

pub const fn shift(byte: u8, extension: u8, by: u32) -> Opcode {
    Opcode { immediate: Some(by as u8 % 64), extension: Some(extension), ..quad(1, byte) }
}

pub const fn left_by(by: u32) -> Opcode {
    shift(0x73, 6, by)
}

pub const fn right_by(by: u32) -> Opcode {
    shift(0x73, 2, by)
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

/// The integer registers, by what they hold. All but the first four are the arguments, in the System V order.
#[derive(Clone, Copy, Debug)]
pub enum Integer {
    Spare = 0,
    Index = 9,
    ThirdIndex = 10,
    FourthIndex = 11,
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
    /// One element, for every lane. For four lanes, the pool holds it four times.
    Splat(Integer, u32),
    /// In the work area, plus a register shifted left.
    Indexed(Integer, u8, u32),
    /// In the pool, plus [`Integer::Spare`].
    InPool(u32),
    /// [`Integer::Spare`], plus a register shifted left.
    Element(Integer, u8),
}

/// The lanes that an instruction sets. Register 0 stands for all.
#[derive(Clone, Copy)]
pub struct Lanes {
    pub mask: u8,
    pub zeroes_others: bool,
}

pub const ALL: Lanes = Lanes { mask: 0, zeroes_others: false };

pub struct Assembler {
    pub bytes: Vec<u8>,
    pub lanes: usize,
}

impl Assembler {
    pub fn vector(&mut self, opcode: Opcode, first: u8, second: u8, last: Place, lanes: Lanes) {
        let (first, second) = opcode.extension.map_or((first, second), |extension| (extension, first));
        // The high bits of register numbers go in the prefix, inverted.
        let (x, b) = match last {
            Place::Register(number) => (number >> 4, number >> 3 & 1),
            Place::At(base, _) | Place::Splat(base, _) => (0, base as u8 >> 3),
            Place::Indexed(index, ..) | Place::Element(index, _) => (index as u8 >> 3, 0),
            Place::InPool(_) => (0, 0),
        };
        let (extensions, rest) =
            ((first >> 3 & 1) << 7 | x << 6 | b << 5, (!second & 15) << 3 | opcode.prefix);
        if is_evex(self.lanes) {
            let (v, splat) = (second >> 4, u8::from(matches!(last, Place::Splat(..))));
            self.bytes.extend([
                0x62,
                0xF0 ^ (extensions | (first >> 4) << 4 | opcode.map),
                u8::from(opcode.wide) << 7 | 4 | rest,
                u8::from(lanes.zeroes_others) << 7
                    | opcode.length << 5
                    | splat << 4
                    | (v ^ 1) << 3
                    | lanes.mask,
            ]);
        } else {
            // Here only the shifts by a vector say their width in the `W` bit.
            let wide = [SHIFT_LEFT, SHIFT_RIGHT]
                .iter()
                .any(|shift| (shift.map, shift.byte) == (opcode.map, opcode.byte));
            self.bytes.extend([
                0xC4,
                0xE0 ^ (extensions | opcode.map),
                u8::from(wide) << 7 | opcode.length >> 1 << 2 | rest,
            ]);
        }
        self.bytes.push(opcode.byte);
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
            Place::InPool(offset) => {
                self.bytes.extend([0x84 | first, (Integer::Spare as u8) << 3 | Integer::Pool as u8]);
                self.bytes.extend(offset.to_le_bytes());
            }
            Place::Element(index, shift) => {
                self.bytes.extend([4 | first, shift << 6 | (index as u8 & 7) << 3])
            }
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

    /// Sets a bit of an integer register for each of four lanes that a mask has.
    pub fn lanes_to(&mut self, to: Integer, mask: u8) {
        self.vector(quad(1, 0x50), to as u8, 0, Place::Register(mask), ALL);
    }

    /// Stores at least a byte, with a bit for each lane that a mask has.
    pub fn store_lanes(&mut self, mask: u8, to: Place) {
        if is_evex(self.lanes) {
            return self.mask(MaskOpcode::Store, mask, None, to);
        }
        self.lanes_to(Integer::Index, mask);
        self.bytes.extend([0x4C, 0x89]);
        self.operands(Integer::Index as u8, to);
    }

    pub fn shift_spare(&mut self, left: u8) {
        self.bytes.extend([0xC1, 0xE0, left]);
    }

    /// Adds the number of bits in [`Integer::Spare`] to [`Integer::Rows`].
    pub fn count_rows(&mut self) {
        // popcnt eax, eax; add rcx, rax
        self.bytes.extend([0xF3, 0x0F, 0xB8, 0xC0, 0x48, 0x01, 0xC1]);
    }

    /// Returns [`Integer::Rows`].
    pub fn finish(&mut self) {
        // mov rax, rcx; vzeroupper; ret
        self.bytes.extend([0x48, 0x89, 0xC8, 0xC5, 0xF8, 0x77, 0xC3]);
    }

    pub fn test(&mut self, mask: u8) {
        if is_evex(self.lanes) {
            self.mask(MaskOpcode::Test, mask, None, Place::Register(mask));
        } else {
            self.vector(quad(2, 0x17), mask, 0, Place::Register(mask), ALL);
        }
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
