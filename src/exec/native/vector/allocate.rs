//! Gives steps real registers, in one pass. When none is free, the value needed last goes to memory.
//!
//! A loop or branch ends by putting back in their registers the values that were there at its start.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::bytes;
use super::encode::{self, ALL, Assembler, Integer, MaskOpcode, Place};
use super::steps::{Action, Class, Step, Steps, Virtual};

/// Registers are numbered with the masks after the vectors.
const MASKS_FROM: usize = 32;
const REGISTERS: usize = MASKS_FROM + 8;
/// Mask 0 cannot choose lanes.
const MASKS: Range<usize> = MASKS_FROM + 1..REGISTERS;
const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Life {
    /// The last step that needs it. 0 if none does.
    end: u32,
    next_use: u32,
    register: Option<u8>,
    slot: Option<u32>,
    /// Its slot holds it.
    is_saved: bool,
}

pub struct Allocator<'a> {
    pub assembler: Assembler,
    steps: &'a [Step],
    /// How many vector registers it may use.
    vectors: usize,
    now: u32,
    lives: Vec<Life>,
    /// For each operand of each step, the step that needs it next.
    later: Vec<[u32; 3]>,
    holders: [Option<Virtual>; REGISTERS],
    /// When each register's value is needed next.
    needed: [u32; REGISTERS],
    /// Slots, by when they come free.
    slots: BinaryHeap<Reverse<(u32, u32)>>,
    /// Where the next new slot goes in the work area.
    pub slots_end: u32,
    saved: Vec<Virtual>,
}

/// The registers at the start of a loop or branch.
pub struct Snapshot {
    holders: [Option<Virtual>; REGISTERS],
    saved: usize,
}

impl<'a> Allocator<'a> {
    pub fn new(Steps { steps, lanes, .. }: &'a Steps, vectors: u8, slots_start: u32) -> Self {
        let (lives, later) = lives(steps);
        Self {
            assembler: Assembler { bytes: Vec::with_capacity(8 * steps.len()), lanes: *lanes },
            steps,
            vectors: vectors.into(),
            now: 0,
            lives,
            later,
            holders: [None; _],
            needed: [NEVER; _],
            slots: BinaryHeap::new(),
            slots_end: slots_start,
            saved: Vec::new(),
        }
    }

    /// Moves on to a step, and tells whether it is needed.
    pub fn begin(&mut self, step: usize) -> bool {
        self.now = step as u32;
        self.steps[step].result.is_none() || self.lives[step].end != 0
    }

    /// The register that holds an operand of this step.
    pub fn fetch(&mut self, value: Virtual) -> u8 {
        let register = self.lives[value as usize].register.unwrap_or_else(|| {
            let register = self.take(value);
            self.load(value, register);
            register
        });
        self.needed[register as usize] = self.now;
        register % MASKS_FROM as u8
    }

    /// As [`Self::fetch`], but a vector that is in memory stays there.
    pub fn locate(&mut self, value: Virtual) -> Place {
        match self.lives[value as usize].register {
            None if self.class(value) == Class::Vector => self.slot(value),
            _ => Place::Register(self.fetch(value)),
        }
    }

    /// Lets go of this step's operands.
    pub fn release(&mut self) {
        let operands = self.steps[self.now as usize].operands();
        for (value, later) in operands.into_iter().zip(self.later[self.now as usize]) {
            let Some(life) = value.map(|value| &mut self.lives[value as usize]) else { continue };
            life.next_use = later;
            if let Some(register) = life.register {
                self.needed[register as usize] = later;
            }
        }
    }

    /// The register for this step's result. After [`Self::release`], it may be an operand's.
    pub fn result(&mut self) -> u8 {
        self.take(self.now) % MASKS_FROM as u8
    }

    /// Notes that a value has changed in its register.
    pub fn update(&mut self, value: Virtual) {
        if let Life { register: Some(register), is_saved: true, .. } = self.lives[value as usize] {
            self.transfer(encode::STORE, MaskOpcode::Store, value, register);
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot { holders: self.holders, saved: self.saved.len() }
    }

    /// It leaves the processor's flags alone.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let holders = std::mem::replace(&mut self.holders, [None; _]);
        holders.iter().flatten().for_each(|value| self.lives[*value as usize].register = None);
        self.needed = [NEVER; _];
        for (register, holder) in snapshot.holders.into_iter().enumerate() {
            let Some(value) = holder.filter(|value| self.lives[*value as usize].end > self.now) else {
                continue;
            };
            self.assign(value, register);
            if holders[register] != holder {
                self.load(value, register as u8);
            }
        }
        self.saved.drain(snapshot.saved..).for_each(|value| self.lives[value as usize].is_saved = false);
    }

    /// Frees the registers of values that lasted only for a loop.
    pub fn sweep(&mut self) {
        for (holder, needed) in self.holders.iter().zip(&mut self.needed) {
            if holder.is_some_and(|value| self.lives[value as usize].end <= self.now) {
                *needed = NEVER;
            }
        }
    }

    fn class(&self, value: Virtual) -> Class {
        self.steps[value as usize].result.expect("an operand is some step's result")
    }

    fn take(&mut self, value: Virtual) -> u8 {
        let range = if self.class(value) == Class::Vector { 0..self.vectors } else { MASKS };
        let needed = &self.needed[range.clone()];
        let latest = needed.iter().position(|step| *step == NEVER);
        let latest = latest.or_else(|| (0..needed.len()).max_by_key(|index| needed[*index]));
        let register = range.start + latest.expect("there are registers");
        if let Some(evicted) = self.holders[register] {
            if self.needed[register] != NEVER {
                self.save(evicted, register as u8);
            }
            self.lives[evicted as usize].register = None;
        }
        self.assign(value, register);
        register as u8
    }

    fn assign(&mut self, value: Virtual, register: usize) {
        let life = &mut self.lives[value as usize];
        life.register = Some(register as u8);
        (self.holders[register], self.needed[register]) = (Some(value), life.next_use);
    }

    fn save(&mut self, value: Virtual, register: u8) {
        let life = &mut self.lives[value as usize];
        if std::mem::replace(&mut life.is_saved, true) {
            return;
        }
        if life.slot.is_none() {
            let is_free = self.slots.peek().is_some_and(|Reverse((end, _))| *end < self.now);
            let slot = if is_free { self.slots.pop().map(|Reverse((_, slot))| slot) } else { None };
            let slot = *life.slot.insert(slot.unwrap_or(self.slots_end));
            self.slots_end = self.slots_end.max(slot + bytes(self.assembler.lanes));
            self.slots.push(Reverse((life.end, slot)));
        }
        self.saved.push(value);
        self.transfer(encode::STORE, MaskOpcode::Store, value, register);
    }

    fn slot(&self, value: Virtual) -> Place {
        let life = self.lives[value as usize];
        Place::At(
            Integer::Work,
            life.slot.filter(|_| life.is_saved).expect("it was saved when it lost its register"),
        )
    }

    fn load(&mut self, value: Virtual, register: u8) {
        self.transfer(encode::LOAD, MaskOpcode::Load, value, register);
    }

    fn transfer(&mut self, vector: encode::Opcode, mask: MaskOpcode, value: Virtual, register: u8) {
        let slot = self.slot(value);
        match self.class(value) {
            Class::Vector => self.assembler.vector(vector, register, 0, slot, ALL),
            Class::Mask => self.assembler.mask(mask, register % MASKS_FROM as u8, None, slot),
        }
    }
}

/// Walks backwards to find each value's first use and its end, and each operand's next use.
fn lives(steps: &[Step]) -> (Vec<Life>, Vec<[u32; 3]>) {
    let (mut lives, mut later) = (vec![Life::default(); steps.len()], vec![[NEVER; 3]; steps.len()]);
    let (mut starts, mut open) = (vec![0; steps.len()], Vec::new());
    for (at, step) in steps.iter().enumerate() {
        match step.action {
            Action::Enter => open.push(at as u32),
            Action::Close => starts[at] = open.pop().expect("a loop is open"),
            _ => {}
        }
    }
    // The start and the `Rejoin` of each loop around the step, outermost first.
    let mut loops: Vec<(u32, u32)> = Vec::new();
    for (at, step) in steps.iter().enumerate().rev() {
        let now = at as u32;
        loops.pop_if(|(start, _)| *start == now);
        if let (Action::Close, Some(_)) = (step.action, step.mask) {
            loops.push((starts[at], now + 1));
        } else if step.result.is_some() && lives[at].end == 0 {
            continue;
        }
        for (value, later) in step.operands().into_iter().zip(&mut later[at]) {
            let Some(value) = value else { continue };
            let life = &mut lives[value as usize];
            if life.end == 0 {
                let rejoin = loops.iter().find(|(start, _)| *start > value).map(|(_, rejoin)| *rejoin);
                (life.end, life.next_use) = (rejoin.unwrap_or(now), rejoin.unwrap_or(NEVER));
            }
            *later = life.next_use;
        }
        step.operands().into_iter().flatten().for_each(|value| lives[value as usize].next_use = now);
    }
    (lives, later)
}
