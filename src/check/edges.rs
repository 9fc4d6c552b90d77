//! Makes up inputs at random, and favours the values at which code goes wrong.

use crate::interp::inputs::{Role, Supply, Wanted};
use crate::interp::program::Action;
use crate::interp::{Extent, Inputs, Pair};
use crate::ir::{float_bits, smallest_normal, truncate};
use crate::passes::Promise;
use std::collections::BTreeSet;

/// Steele and Vigna's SplitMix64: the same numbers from the same seed, on every machine.
pub struct Random(pub u64);

/// What the shaders suggest trying.
pub struct Clues {
    constants: Vec<u64>,
    instructions: u64,
    workgroup_invocations: u64,
    has_ids: bool,
    has_barrier: bool,
    asks_for_sizes: bool,
    /// Whether small buffers can show anything. If not, they only get runs discarded.
    minds_bounds: bool,
    /// The size of a printf buffer whose counter may hold anything.
    printf_size: Option<u32>,
}

/// The supply for one run.
pub struct Edges<'a> {
    random: Random,
    clues: &'a Clues,
    /// In how many cases of 100 a value is an ordinary one. Some runs must be tame all through, or a
    /// shader with many indices would never stay in bounds.
    tameness: u64,
    /// The size of this run's small buffers. It is chosen first, so that offsets can aim at it.
    edge: u64,
    /// An ordinary integer is below this.
    small: u64,
}

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.bits() % bound.max(1)
    }

    fn chance(&mut self, percent: u64) -> bool {
        self.below(100) < percent
    }

    fn pick<T: Copy + Default>(&mut self, choices: &[T]) -> T {
        choices.get(self.below(choices.len() as u64) as usize).copied().unwrap_or_default()
    }
}

impl Clues {
    pub fn of(pair: &Pair) -> Self {
        let code = pair.before.shader.code().chain(pair.after.shader.code());
        let operands = code.flat_map(|(_, instr)| instr.constants());
        let constants: BTreeSet<_> = operands.copied().collect();
        let has = |test: fn(&Action) -> bool| pair.before.ops().any(|op| test(&op.action));
        let printf_size = |promise: &Promise| {
            if let Promise::Printf { buffer_size, .. } = promise {
                Some(*buffer_size)
            } else {
                None
            }
        };
        Self {
            constants: constants.into_iter().collect(),
            instructions: pair.before.ops().count() as u64,
            workgroup_invocations: pair
                .before
                .workgroup_size
                .into_iter()
                .fold(1, |count, side| count.saturating_mul(side.into())),
            has_ids: has(|action| matches!(action, Action::Id(_) | Action::IdVariable(_))),
            has_barrier: has(|action| matches!(action, Action::Barrier)),
            asks_for_sizes: pair.before.asks_for_sizes,
            minds_bounds: pair.has_guards() || pair.after.asks_for_sizes,
            printf_size: pair.promises.iter().find_map(printf_size),
        }
    }

    /// Room for loops, without letting an endless one take the whole budget.
    pub fn max_steps(&self, inputs: &Inputs) -> u64 {
        let each = inputs.launch.invocations.map_or(self.workgroup_invocations, u64::from);
        let invocations = inputs
            .launch
            .workgroups
            .into_iter()
            .fold(each, |count, side| count.saturating_mul(side.into()));
        (20 * self.instructions).saturating_mul(invocations).clamp(100_000, crate::limits::STEPS)
    }
}

impl<'a> Edges<'a> {
    pub fn new(seed: u64, clues: &'a Clues) -> Self {
        let mut random = Random(seed);
        let tameness = random.pick(&[0, 0, 50, 50, 80, 95, 100]);
        let edge = random.pick(&[16, 16, 20, 32, 48, 64, 100, 256]);
        let small = random.pick(&[2, 4, 8, 8]);
        Self { random, clues, tameness, edge, small }
    }

    /// What has to be settled before a run starts.
    pub fn start(&mut self) -> Inputs {
        const STEPS_FOR_A_WORKGROUP: u64 = 10_000;
        let (random, clues) = (&mut self.random, self.clues);
        let mut inputs = Inputs::default();
        let axis = random.pick(&[0, 0, 0, 0, 1, 2, 2]);
        if (clues.has_ids || clues.printf_size.is_some()) && random.chance(60) {
            inputs.launch.workgroups[axis] = random.pick(&[2, 2, 3]);
        }
        if clues.has_ids && random.chance(25) {
            inputs.launch.first_workgroup[axis] = match random.below(4) {
                0 | 1 => random.below(16),
                2 => 1 << random.below(32),
                _ => {
                    u64::from(u32::MAX) / clues.workgroup_invocations
                        - random.below(2).min(u64::from(u32::MAX) / clues.workgroup_invocations)
                }
            } as u32;
        }
        // Without a barrier, a few invocations show what all would. Some runs still get many more.
        let affordable = (STEPS_FOR_A_WORKGROUP / clues.instructions.max(1)).max(1)
            * if random.chance(10) { 16 } else { 1 };
        if !clues.has_barrier && affordable < clues.workgroup_invocations {
            inputs.launch.invocations = Some(affordable as u32);
        }
        if let Some(size) = clues.printf_size.filter(|_| random.chance(50)) {
            let landmark = random.pick(&[size, size, size, 1 << 31, 0]);
            let counter = landmark.wrapping_sub(4 * random.below(16) as u32).wrapping_add(8) & !3;
            inputs.printf_counter = Some(counter).filter(|&counter| counter > 4);
        }
        inputs
    }

    fn is_tight(&mut self) -> bool {
        self.random.chance(if self.clues.minds_bounds {
            (100 - self.tameness).clamp(10, 60)
        } else {
            3
        })
    }

    fn float(&mut self, bits: u8) -> u64 {
        let random = &mut self.random;
        let (infinity, normal) =
            (float_bits(f64::INFINITY, bits), float_bits(smallest_normal(bits), bits));
        let magnitude =
            match if random.chance(self.tameness) { random.below(2) } else { random.below(10) } {
                0 => float_bits(random.below(4096) as f64 / 64.0, bits),
                1 => float_bits(random.bits() as f64 / u64::MAX as f64, bits),
                2 => random.pick(&[0, 0, float_bits(1.0, bits), float_bits(0.5, bits)]),
                3 => random.pick(&[1, normal - 1, normal]),
                4 => random.below(normal),
                5 => random.pick(&[infinity, infinity, infinity - 1]),
                6 => float_bits(f64::NAN, bits),
                7 => {
                    return random.pick(&self.clues.constants).wrapping_add(random.pick(&[
                        0,
                        0,
                        1,
                        u64::MAX,
                    ]));
                }
                _ => random.bits(),
            };
        magnitude ^ if random.chance(35) { float_bits(-0.0, bits) } else { 0 }
    }

    fn integer(&mut self, bits: u8) -> u64 {
        let random = &mut self.random;
        let constant = random.pick(&self.clues.constants);
        let nudge = random.pick(&[0, 0, 0, 1, -1, -2, -3, 4, -4, -8, -12, -16_i64]) as u64;
        // An index is multiplied by a stride before it meets a bound.
        let stride = random.pick(&[1, 1, 4, 8, 16, constant.clamp(1, 4096), 1 << (constant % 8)]);
        let top = truncate(u64::MAX, bits);
        match random.below(12) {
            0 => random.below(4),
            1 => random.below(64),
            2 => top - random.below(4).min(top),
            3 => (1_u64 << random.below(bits.into())).wrapping_add(random.pick(&[0, u64::MAX])),
            4 => constant.wrapping_add(random.pick(&[0, 0, 1, u64::MAX])),
            5 => self.edge.wrapping_add(nudge) / stride,
            6 => {
                truncate(
                    nudge.wrapping_sub(random.pick(&[0, constant])).wrapping_sub(random.below(2)),
                    bits,
                ) / stride
            }
            7 => (top >> 1) + random.below(2),
            8 => random.bits() >> random.below(64),
            _ => random.bits(),
        }
    }
}

impl Supply for Edges<'_> {
    fn size(&mut self, wanted: Wanted, reach: u64) -> u64 {
        const HUGE: u64 = 0xffff_fff0;
        let is_small = self.is_tight();
        let is_huge = self.random.chance(if self.clues.asks_for_sizes { 5 } else { 60 });
        let roomy = reach.min(1 << 22).next_multiple_of(16)
            + if self.clues.asks_for_sizes { 512 } else { 1 << 16 };
        match wanted {
            Wanted::Declared(size) if !is_small => size,
            Wanted::Declared(size) => size.min(self.edge),
            _ if is_small => self.edge,
            Wanted::Any if is_huge => HUGE,
            _ => roomy,
        }
    }

    fn extent(&mut self) -> Extent {
        let is_roomy = !self.is_tight();
        let sides = [0; 3].map(|_| if is_roomy { 64 } else { self.random.below(5) as u32 + 1 });
        Extent { sides, samples: self.random.pick(&[1, 1, 2, 4]) }
    }

    fn value(&mut self, bits: u8, role: Role, _index: u64) -> u64 {
        let is_tame = self.random.chance(self.tameness);
        let float_percent = match role {
            Role::Float => 95,
            Role::Unknown => 40,
            Role::Integer if !is_tame => 15,
            _ => 0,
        };
        let value = match role {
            _ if bits == 1 => self.random.below(2),
            _ if bits >= 16 && self.random.chance(float_percent) => self.float(bits),
            Role::Index if is_tame => self.random.pick(&[0, 0, 1, 1, 2, 3]),
            Role::Offset if is_tame => 4 * self.random.below(8),
            Role::Address if is_tame || self.random.chance(70) => {
                0x10000 * (self.random.below(8) + 1)
            }
            _ if is_tame && (self.tameness == 100 || self.random.chance(50)) => {
                self.random.below(self.small)
            }
            _ => self.integer(bits),
        };
        truncate(value, bits)
    }
}
