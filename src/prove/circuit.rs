//! A graph of gates. Equal gates are made once, so two sides that compute alike end in the same gate, and
//! need no solver.

use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::ops::Not;
use std::rc::Rc;

/// A gate's output. The lowest bit says whether it is inverted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bit(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    False,
    Input,
    And(Bit, Bit),
    Xor(Bit, Bit),
    /// The second if the first is set, and else the third.
    Choose(Bit, Bit, Bit),
    Majority(Bit, Bit, Bit),
}

pub struct Circuit {
    gates: RefCell<Vec<Gate>>,
    known_gates: RefCell<FxHashMap<Gate, Bit>>,
    words: RefCell<Vec<Rc<[Bit]>>>,
    known_words: RefCell<FxHashMap<Rc<[Bit]>, u32>>,
    /// Each unknown number: its name and its bits.
    pub(super) inputs: RefCell<Vec<(String, Vec<Bit>)>>,
    /// The results of functions that it knows nothing about, by their name and operands.
    pub(super) opaque: RefCell<FxHashMap<(String, Vec<u32>), u32>>,
    pub(super) hard_parts: RefCell<HardParts>,
    max_gates: usize,
}

/// The parts of a circuit that a solver gets lost in. Each is known by a bit from its middle.
#[derive(Default)]
pub struct HardParts {
    /// Wide multipliers and dividers.
    pub(super) products: FxHashSet<Bit>,
    /// Adders of two wide floats.
    pub(super) sums: FxHashSet<Bit>,
}

impl Bit {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn gate(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_inverted(self) -> bool {
        self.0 & 1 == 1
    }

    fn inverted_if(self, inverts: bool) -> Self {
        Self(self.0 ^ u32::from(inverts))
    }
}

impl Not for Bit {
    type Output = Self;
    fn not(self) -> Self {
        self.inverted_if(true)
    }
}

impl Gate {
    pub fn operands(self) -> impl Iterator<Item = Bit> {
        let (bits, count) = match self {
            Self::False | Self::Input => ([Bit::FALSE; 3], 0),
            Self::And(x, y) | Self::Xor(x, y) => ([x, y, y], 2),
            Self::Choose(x, y, z) | Self::Majority(x, y, z) => ([x, y, z], 3),
        };
        bits.into_iter().take(count)
    }
}

impl Circuit {
    pub fn new(max_gates: usize) -> Self {
        let (known_gates, words, known_words, inputs, opaque, hard_parts) = Default::default();
        let gates = RefCell::new(vec![Gate::False]);
        Self { gates, known_gates, words, known_words, inputs, opaque, hard_parts, max_gates }
    }

    /// Past its limit it makes no more gates, and nothing that it has computed since means anything.
    pub fn is_full(&self) -> bool {
        self.gates.borrow().len() >= self.max_gates || self.words.borrow().len() >= self.max_gates
    }

    /// Whether an answer of the solver may rest on values that such a function never gives.
    pub fn has_opaque(&self) -> bool {
        !self.opaque.borrow().is_empty()
    }

    /// The hard parts that have been used since the last call, whether or not they were new.
    pub fn take_hard_parts(&self) -> HardParts {
        self.hard_parts.take()
    }

    pub(super) fn gates(&self) -> std::cell::Ref<'_, Vec<Gate>> {
        self.gates.borrow()
    }

    pub(super) fn inputs(&self) -> std::cell::Ref<'_, Vec<(String, Vec<Bit>)>> {
        self.inputs.borrow()
    }

    /// The gates that a bit depends on, each after its operands.
    pub(super) fn cone(&self, root: Bit) -> Vec<usize> {
        let (gates, mut is_needed) = (self.gates(), vec![false; root.gate() + 1]);
        is_needed[root.gate()] = true;
        for gate in (0..=root.gate()).rev() {
            if is_needed[gate] {
                gates[gate].operands().for_each(|operand| is_needed[operand.gate()] = true);
            }
        }
        (0..=root.gate()).filter(|&gate| is_needed[gate]).collect()
    }

    /// The id of a number in two's complement, lowest bit first. Its last bit repeats for ever.
    pub(super) fn id_of(&self, mut bits: Vec<Bit>) -> u32 {
        while matches!(bits[..], [.., x, y] if x == y) {
            bits.pop();
        }
        let mut known = self.known_words.borrow_mut();
        known.get(&bits[..]).copied().unwrap_or_else(|| {
            let (bits, mut words) = (Rc::<[Bit]>::from(bits), self.words.borrow_mut());
            known.insert(bits.clone(), words.len() as u32);
            words.push(bits);
            words.len() as u32 - 1
        })
    }

    pub(super) fn bits_of(&self, word: u32) -> Rc<[Bit]> {
        self.words.borrow()[word as usize].clone()
    }

    pub(super) fn push(&self, gate: Gate) -> Bit {
        let mut gates = self.gates.borrow_mut();
        gates.push(gate);
        Bit(2 * (gates.len() as u32 - 1))
    }

    fn gate(&self, gate: Gate) -> Bit {
        if self.gates.borrow().len() >= self.max_gates {
            return Bit::FALSE;
        }
        *self.known_gates.borrow_mut().entry(gate).or_insert_with(|| self.push(gate))
    }

    pub(super) fn and(&self, x: Bit, y: Bit) -> Bit {
        match (x.min(y), x.max(y)) {
            (Bit::FALSE, _) => Bit::FALSE,
            (Bit::TRUE, y) => y,
            (x, y) if x == y => x,
            (x, y) if x == !y => Bit::FALSE,
            (x, y) => self.gate(Gate::And(x, y)),
        }
    }

    pub(super) fn or(&self, x: Bit, y: Bit) -> Bit {
        !self.and(!x, !y)
    }

    pub(super) fn xor(&self, x: Bit, y: Bit) -> Bit {
        let inverts = x.is_inverted() != y.is_inverted();
        let [x, y] = [x.min(y), x.max(y)].map(|bit| bit.inverted_if(bit.is_inverted()));
        let plain = match x {
            Bit::FALSE => y,
            _ if x == y => Bit::FALSE,
            _ => self.gate(Gate::Xor(x, y)),
        };
        plain.inverted_if(inverts)
    }

    pub(super) fn choose(&self, condition: Bit, then: Bit, otherwise: Bit) -> Bit {
        match () {
            _ if condition.is_inverted() => self.choose(!condition, otherwise, then),
            _ if condition == Bit::FALSE || then == otherwise => otherwise,
            _ if then == Bit::TRUE || then == condition => self.or(condition, otherwise),
            _ if then == Bit::FALSE || then == !condition => self.and(!condition, otherwise),
            _ if otherwise == Bit::FALSE || otherwise == condition => self.and(condition, then),
            _ if otherwise == Bit::TRUE || otherwise == !condition => self.or(!condition, then),
            _ if then == !otherwise => self.xor(condition, otherwise),
            _ if then.is_inverted() => !self.gate(Gate::Choose(condition, !then, !otherwise)),
            _ => self.gate(Gate::Choose(condition, then, otherwise)),
        }
    }

    /// The sum and the carry of three bits.
    pub(super) fn add(&self, mut bits: [Bit; 3]) -> (Bit, Bit) {
        bits.sort_unstable();
        let [x, y, z] = bits;
        let carry = match () {
            _ if x == Bit::FALSE => self.and(y, z),
            _ if x == Bit::TRUE => self.or(y, z),
            _ if x == y || y == z => y,
            _ if x == !y => z,
            _ if y == !z => x,
            _ if x.is_inverted() => !self.gate(Gate::Majority(!x, !y, !z)),
            _ => self.gate(Gate::Majority(x, y, z)),
        };
        (self.xor(self.xor(x, y), z), carry)
    }
}
