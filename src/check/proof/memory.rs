//! Memory as circuits: what both sides start from, and what each has written since.

use crate::interp::inputs::InputRange;
use crate::interp::{Inputs, Name, Space};
use crate::limits;
use crate::prove::{Circuit, Model, Real, Word};
use crate::semantics::{Domain, Float, Integer, Scalar};
use std::collections::BTreeMap;

pub type Symbolic<'c> = Scalar<Word<'c>>;

/// The unknowns that both sides share.
pub struct World<'c> {
    pub circuit: &'c Circuit,
    /// Whether the ids are those of some invocation, and what has been read keeps to `ranges`.
    pub is_possible: Word<'c>,
    pub ranges: Vec<InputRange>,
    pub workgroup_size: Option<[u32; 3]>,
    pub local_id: [Word<'c>; 3],
    pub workgroup_id: [Word<'c>; 3],
    buffer_sizes: BTreeMap<Name, Word<'c>>,
    /// Each word that was read: its position, counted in words, and what it holds at the start.
    words: BTreeMap<Name, Vec<(Word<'c>, Word<'c>)>>,
}

/// What one side has stored, the oldest first.
#[derive(Default)]
pub struct Memory<'c>(BTreeMap<Name, Vec<Store<'c>>>);

#[derive(Clone, Copy)]
pub struct Store<'c> {
    pub happens: Word<'c>,
    pub position: Word<'c>,
    pub bytes: u8,
    pub value: Symbolic<'c>,
}

impl<'c> World<'c> {
    pub fn new(circuit: &'c Circuit, workgroup_size: Option<[u32; 3]>) -> Self {
        let size = workgroup_size.unwrap_or([1; 3]);
        let local_id = size
            .map(|side| circuit.input("local id".into(), side.next_power_of_two().ilog2() as u8));
        let inside = local_id.iter().zip(size).map(|(id, side)| id.lt(circuit.int(side.into())));
        Self {
            circuit,
            is_possible: inside.fold(circuit.int(1), |all, one| all & one),
            ranges: Vec::new(),
            workgroup_size,
            local_id,
            workgroup_id: size.map(|_| circuit.input("workgroup id".into(), 16)),
            buffer_sizes: BTreeMap::new(),
            words: BTreeMap::new(),
        }
    }

    pub fn size_of(&mut self, buffer: &Name) -> Word<'c> {
        let circuit = self.circuit;
        *self
            .buffer_sizes
            .entry(buffer.clone())
            .or_insert_with(|| circuit.input(format!("size of {buffer}"), 32))
    }

    pub fn undefined(&self) -> Symbolic<'c> {
        Scalar { is_undefined: self.circuit.int(1), ..Scalar::exact(self.circuit.int(0)) }
    }

    fn byte(&mut self, name: &Name, position: Word<'c>) -> Option<Symbolic<'c>> {
        if matches!(name.space, Space::Output | Space::Variable) {
            return Some(self.undefined());
        }
        let (index, known) = (position >> 2, self.words.entry(name.clone()).or_default());
        let word = match known.iter().find(|(own, _)| own.eq(index).known() == Some(1)) {
            Some(&(_, word)) => word,
            None if known.len() == limits::PROOF_ACCESSES => return None,
            None => {
                // Two reads of one place must give the same.
                let fresh = self.circuit.input(format!("word of {name}"), 32);
                if let Some(bounds) = InputRange::of(name, &self.ranges) {
                    let [positive, negative] = bounds.patterns().map(|patterns| {
                        let [low, high] =
                            [patterns.start(), patterns.end()].map(|&it| fresh.constant(it.into()));
                        (fresh.lt(low) | high.lt(fresh)).no()
                    });
                    self.is_possible = self.is_possible & (positive | negative);
                }
                let word =
                    known.iter().fold(fresh, |word, &(own, held)| own.eq(index).choose(held, word));
                known.push((index, word));
                word
            }
        };
        Some(Scalar::exact(word.shift_right(position.low(2) << 3).low(8)))
    }

    /// The inputs of a run that the solver's answer stands for.
    pub fn inputs(&self, model: &Model) -> Inputs {
        let (values, mut inputs) = (self.circuit.evaluate(model), Inputs::default());
        inputs.launch.first_workgroup = self.workgroup_id.map(|id| values.of(id) as u32);
        for (name, &size) in &self.buffer_sizes {
            inputs.data.entry(name.clone()).or_default().size = values.of(size);
        }
        for (name, words) in &self.words {
            let data = inputs.data.entry(name.clone()).or_default();
            let is_buffer = self.buffer_sizes.contains_key(name);
            for &(index, word) in words {
                let position = values.of(index).saturating_mul(4);
                if position < if is_buffer { data.size } else { 1 << 16 } {
                    data.set(position, 4, values.of(word));
                    data.size = if is_buffer { data.size } else { data.size.max(position + 4) };
                }
            }
        }
        inputs
    }
}

impl<'c> Memory<'c> {
    pub fn store(&mut self, name: &Name, store: Store<'c>) -> Option<()> {
        let stores = self.0.entry(name.clone()).or_default();
        (stores.len() < limits::PROOF_ACCESSES).then(|| stores.push(store))
    }

    pub fn load(
        &self,
        name: &Name,
        position: Word<'c>,
        bytes: u8,
        world: &mut World<'c>,
    ) -> Option<Symbolic<'c>> {
        let mut value = Scalar::exact(world.circuit.int(0));
        for at in 0..bytes {
            value = joined(value, self.byte(name, position.plus(at.into()), world)?, 8 * at);
        }
        Some(value)
    }

    fn byte(&self, name: &Name, position: Word<'c>, world: &mut World<'c>) -> Option<Symbolic<'c>> {
        let mut byte = world.byte(name, position)?;
        for store in self.0.get(name).into_iter().flatten() {
            let distance = position - store.position;
            let hits = store.happens
                & distance.is_negative().no()
                & distance.lt(position.constant(store.bytes.into()));
            let bits = store.value.bits.shift_right(distance.low(3) << 3).low(8);
            byte = Scalar::choose(hits, Scalar { bits, ..store.value }, byte);
        }
        (!world.circuit.is_full()).then_some(byte)
    }

    /// Whether the other side leaves anything else where this one leaves something defined.
    pub fn differs(&self, other: &Self, world: &mut World<'c>) -> Option<Word<'c>> {
        let mut differs = world.circuit.int(0);
        for (name, stores) in
            self.0.iter().chain(&other.0).filter(|(name, _)| name.space != Space::Variable)
        {
            for &Store { happens, position, bytes, .. } in stores {
                let mut is_changed = world.circuit.int(0);
                for position in (0..bytes).map(|at| position.plus(at.into())) {
                    let (old, new) =
                        (self.byte(name, position, world)?, other.byte(name, position, world)?);
                    is_changed = is_changed
                        | old.is_undefined.no() & (new.is_undefined | old.bits.eq(new.bits).no());
                }
                if bytes > 1 {
                    let old = self.load(name, position, bytes, world)?;
                    let new = other.load(name, position, bytes, world)?;
                    let is_nan = |value: Symbolic<'c>| {
                        Real::from_bits(value.bits, 8 * bytes).is_nan() & value.is_undefined.no()
                    };
                    is_changed = is_changed
                        & ((old.is_some_nan | new.is_some_nan) & is_nan(old) & is_nan(new)).no();
                }
                differs = differs | happens & is_changed;
            }
        }
        Some(differs)
    }
}

/// Joins two values. The second starts at bit `distance`.
pub fn joined<'c>(low: Symbolic<'c>, high: Symbolic<'c>, distance: u8) -> Symbolic<'c> {
    Scalar {
        bits: low.bits | high.bits << distance,
        is_some_nan: low.is_some_nan | high.is_some_nan,
        is_undefined: low.is_undefined | high.is_undefined,
    }
}
