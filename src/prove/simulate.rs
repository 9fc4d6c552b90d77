//! Runs a circuit on 64 inputs at once. That finds most faults long before a solver would, and those in
//! multipliers and dividers that a solver never would.

use super::Word;
use super::circuit::{Bit, Circuit, Gate};
use crate::interp::noise::Random;
use crate::ir::{float_bits, truncate};

/// A value for each of a circuit's inputs, in the order in which they were made.
pub type Model = Vec<u64>;

/// Looks for inputs that make a truth value true. It gives up once it has evaluated about `work` gates.
pub fn simulate(question: Word, work: u64) -> Option<Model> {
    let (circuit, root) = (question.circuit, question.truth());
    let (cone, inputs) = (circuit.cone(root), circuit.inputs());
    let (mut values, mut random) = (GateValues(vec![0; circuit.gates().len()]), Random(1));
    let making: usize = inputs.iter().map(|(_, bits)| 64 * (8 + bits.len())).sum();
    for _ in 0..work / (cone.len() + making) as u64 {
        let models: Vec<Model> = (0..64)
            .map(|_| made_up(&mut random, inputs.iter().map(|it| it.1.len() as u8)))
            .collect();
        values.compute(circuit, &models, cone.iter().copied());
        if let outputs @ 1.. = values.outputs(root) {
            return models.into_iter().nth(outputs.trailing_zeros() as usize);
        }
    }
    None
}

/// Each gate's output, with a bit for each of up to 64 models.
pub struct GateValues(Vec<u64>);

impl Circuit {
    pub fn evaluate(&self, model: &Model) -> GateValues {
        let count = self.gates().len();
        let mut values = GateValues(vec![0; count]);
        values.compute(self, std::slice::from_ref(model), 0..count);
        values
    }
}

impl GateValues {
    /// The low 64 bits of a number, in the first model.
    pub fn of(&self, word: Word) -> u64 {
        let bits = word.bits();
        (0..64).map(|at| (self.outputs(bits[at.min(bits.len() - 1)]) & 1) << at).sum()
    }

    fn outputs(&self, bit: Bit) -> u64 {
        self.0[bit.gate()] ^ u64::from(bit.is_inverted()).wrapping_neg()
    }

    fn compute(
        &mut self,
        circuit: &Circuit,
        models: &[Model],
        wanted: impl Iterator<Item = usize>,
    ) {
        for (input, (_, bits)) in circuit.inputs().iter().enumerate() {
            for (position, bit) in bits.iter().enumerate() {
                self.0[bit.gate()] = models
                    .iter()
                    .rev()
                    .fold(0, |outputs, model| outputs << 1 | model[input] >> position & 1);
            }
        }
        let gates = circuit.gates();
        for gate in wanted {
            let of = |bit| self.outputs(bit);
            self.0[gate] = match gates[gate] {
                Gate::False | Gate::Input => continue,
                Gate::And(x, y) => of(x) & of(y),
                Gate::Xor(x, y) => of(x) ^ of(y),
                Gate::Choose(condition, x, y) => of(condition) & of(x) | !of(condition) & of(y),
                Gate::Majority(x, y, z) => of(x) & of(y) | of(z) & (of(x) | of(y)),
            };
        }
    }
}

/// Values at which arithmetic tends to go wrong, some of them made from the one before.
pub fn made_up(random: &mut Random, sizes: impl Iterator<Item = u8>) -> Model {
    let mut last = u64::MAX;
    let mut value = |size: u8| {
        let (choice, noise, all) = (random.bits(), random.bits(), truncate(u64::MAX, size));
        let (position, small) = ((choice >> 8) % u64::from(size.max(1)), (choice >> 16) % 32 + 1);
        let float = |value: f64| {
            if size < 16 { noise } else { float_bits(value, size) ^ (noise & 1) << (size - 1) }
        };
        let plain = match choice % 12 {
            0 => small - 1,
            1 => all,
            2 => 1 << position,
            3 => all >> position,
            4 => noise >> (64 - size.max(1)) >> position,
            5 => all / small,
            6 => last / small,
            7 => last,
            8 => float([0.0, 1.0, f64::INFINITY, f64::NAN][small as usize % 4]),
            9 => float(small as f64 / 4.0),
            _ => noise,
        };
        last = truncate(
            plain.wrapping_add_signed([0, 0, 0, 0, 0, 0, 1, -1][(choice >> 24) as usize % 8]),
            size,
        );
        last
    };
    sizes.map(&mut value).collect()
}
