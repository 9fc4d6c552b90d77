//! Makes a counterexample as plain as it can be: one invocation, small buffers, and zeros wherever a
//! value does not matter.

use crate::check::align::Pair;
use crate::check::judge::{Care, Difference, Fault, Ruling, Trial};
use crate::interp::{Element, ImageExtent, Inputs, Name};

/// The steps that all attempts may take together.
const BUDGET: u64 = 3_000_000;

struct Shrinker<'a> {
    pair: &'a Pair,
    inputs: Inputs,
    difference: Difference,
    max_steps: u64,
    spent: u64,
}

pub fn shrink(
    pair: &Pair,
    inputs: Inputs,
    difference: Difference,
    max_steps: u64,
) -> (Inputs, Difference) {
    let original = (inputs.clone(), difference.clone());
    let mut shrinker = Shrinker { pair, inputs, difference, max_steps, spent: 0 };
    shrinker.launch();
    for (name, _) in original.0.data.iter().filter(|(_, data)| data.alias.is_some()) {
        shrinker.attempt(|inputs| _ = inputs.data.remove(name));
    }
    let names: Vec<_> = shrinker.inputs.data.keys().cloned().collect();
    names.iter().for_each(|name| shrinker.zero_words(name));
    // With fewer values in play, the launch may shrink further.
    shrinker.launch();
    names.iter().for_each(|name| shrinker.resize(name));
    names.iter().for_each(|name| shrinker.round_words(name));
    // A quick look can mistake rounding for a fault, and a long run for one that hangs.
    match pair.judge_inputs(shrinker.inputs.clone(), max_steps, Care::Thorough).0.ruling {
        Ruling::Differs(found) if found.kind == original.1.kind => (shrinker.inputs, found),
        _ => original,
    }
}

impl Shrinker<'_> {
    /// Keeps a change if the sides still differ in the same way.
    fn attempt(&mut self, change: impl FnOnce(&mut Inputs)) -> bool {
        if self.spent > BUDGET {
            return false;
        }
        let mut inputs = self.inputs.clone();
        change(&mut inputs);
        self.spent += inputs.data.values().map(|data| 10 + data.words.len() as u64).sum::<u64>();
        if inputs == self.inputs {
            return true;
        }
        let (Trial { ruling, steps, .. }, inputs) =
            self.pair.judge_inputs(inputs, self.max_steps, Care::Quick);
        self.spent += steps;
        match ruling {
            Ruling::Differs(difference) if difference.kind == self.difference.kind => {
                (self.inputs, self.difference) = (inputs, difference);
                true
            }
            _ => false,
        }
    }

    fn launch(&mut self) {
        self.attempt(|inputs| inputs.printf_counter = None);
        self.attempt(|inputs| inputs.printf_counter = inputs.printf_counter.map(|_| 1 << 31));
        self.attempt(|inputs| inputs.seed = 0);
        self.attempt(|inputs| inputs.launch.workgroup_size = None);
        self.attempt(|inputs| inputs.launch.subgroup_size = None);
        if !self.attempt(|inputs| inputs.launch.first_workgroup = [0; 3]) {
            (0..3).for_each(|axis| {
                _ = self.attempt(|inputs| inputs.launch.first_workgroup[axis] = 0)
            });
        }
        if !self.attempt(|inputs| inputs.launch.workgroups = [1; 3]) {
            self.attempt(|inputs| {
                inputs.launch.workgroups = inputs.launch.workgroups.map(|count| count.min(2))
            });
        }
        let size =
            self.pair.conventions.workgroup_size.into_iter().flatten().fold(1, u32::saturating_mul);
        let most = self.inputs.launch.invocations.unwrap_or(size);
        let mut counts = (0..16).map(|power| 1 << power).take_while(|&count| count < most);
        counts.any(|count| self.attempt(|inputs| inputs.launch.invocations = Some(count)));
    }

    /// Zeroes all words, or else each half of them, and so on.
    fn zero_words(&mut self, name: &Name) {
        let Some(data) = self.inputs.data.get(name) else { return };
        let words: Vec<_> = data.words.keys().copied().collect();
        let mut parts = vec![&words[..]];
        while let Some(part) = parts.pop().filter(|_| self.spent <= BUDGET) {
            let zero = |inputs: &mut Inputs| {
                if let Some(data) = inputs.data.get_mut(name) {
                    data.words.retain(|word, _| part.binary_search(word).is_err());
                }
            };
            if !self.attempt(zero) && part.len() > 1 {
                let (front, back) = part.split_at(part.len() / 2);
                parts.extend([front, back]);
            }
        }
    }

    /// Prefers a round float to a ragged one, and an offset that is aligned, as a real shader's is.
    fn round_words(&mut self, name: &Name) {
        let Some(data) = self.inputs.data.get(name).cloned() else { return };
        for (position, word) in data.words {
            let floats = [1.0, f32::INFINITY, f32::NAN].map(f32::to_bits);
            let choices = match self.difference.kind {
                _ if data.element == Element::new(true, 32) => [&floats[..], &[1]].concat(),
                Fault::OutOfBounds(_) if word > 1 << 31 => vec![word & !3],
                _ => Vec::new(),
            };
            choices.into_iter().any(|choice| {
                self.attempt(|inputs| {
                    _ = inputs.data.get_mut(name).map(|data| data.words.insert(position, choice))
                })
            });
        }
    }

    fn resize(&mut self, name: &Name) {
        let Some(data) = self.inputs.data.get(name) else { return };
        if let Some(extent) = data.extent {
            for side in [1, 2, 4, 8] {
                let smaller =
                    ImageExtent { sides: extent.sides.map(|own| own.min(side)), ..extent };
                if self.attempt(|inputs| cut(inputs, name, smaller.bytes(), Some(smaller))) {
                    break;
                }
            }
        } else if name.is_buffer() && data.alias.is_none() {
            let current = data.size;
            let mut sizes = (4..32).map(|power| 1 << power).take_while(|&size| size < current);
            sizes.any(|size| self.attempt(|inputs| cut(inputs, name, size, None)));
        }
    }
}

fn cut(inputs: &mut Inputs, name: &Name, size: u64, extent: Option<ImageExtent>) {
    if let Some(data) = inputs.data.get_mut(name) {
        (data.size, data.extent) = (size, extent);
        data.words.retain(|word, _| word * 4 < size);
    }
}
