//! Makes up inputs at random, and favours the values at which code goes wrong.

use super::pair::Pair;
use crate::interp::conventions::Lanes;
use crate::interp::inputs::{Role, Supply, Wanted};
use crate::interp::noise::{Random, fraction};
use crate::interp::program::{Action, Program};
use crate::interp::{ImageExtent, Inputs, Launch};
use crate::ir::*;
use crate::passes::Promise;
use std::collections::BTreeSet;

/// What the shaders suggest trying.
pub struct Clues {
    constants: Vec<u64>,
    instructions: u64,
    /// `None` for a stage without workgroups.
    workgroup_invocations: Option<u64>,
    last_workgroup: u64,
    lanes: Lanes,
    has_ids: bool,
    /// Whether only the first workgroup can be compared.
    has_lost_size: bool,
    has_atomics: bool,
    has_barrier: bool,
    uses_seed: bool,
    uses_levels: bool,
    /// Whether two bindings may be one buffer.
    may_alias: bool,
    asks_for_sizes: bool,
    /// Whether a small buffer can show a fault. If not, it only gets its run discarded.
    minds_bounds: bool,
    /// The size of a printf buffer whose counter may hold anything.
    printf_size: Option<u32>,
    /// Whether the original has been seen to race within a workgroup, and between two.
    pub races: [bool; 2],
    /// Whether a difference has passed as rounding. One NaN can hide a fault, so tamer runs follow.
    pub has_rounding: bool,
}

/// The supply for one run.
pub struct EdgeValues<'a> {
    random: Random,
    clues: &'a Clues,
    /// The percentage of values that are ordinary ones. Some runs must be tame all through, or a
    /// shader with many indices would never stay in bounds.
    tameness: u64,
    /// The size of this run's small buffers. It is chosen first, so that offsets can aim at it.
    edge: u64,
    /// An ordinary integer is below this.
    small: u64,
    /// How much an input changes from one pixel to the next, at most.
    slope: f64,
    aliases: bool,
}

impl Clues {
    pub fn of(pair: &Pair) -> Self {
        let code =
            || pair.before.shader.code().chain(pair.after.shader.code()).map(|(_, instr)| instr);
        let constants: BTreeSet<_> = code().flat_map(|instr| instr.constants()).copied().collect();
        let has = |test: fn(&Action) -> bool| pair.before.has(test) || pair.after.has(test);
        let printf_size = |promise: &Promise| match *promise {
            Promise::Printf { buffer_size, .. } => Some(buffer_size),
            _ => None,
        };
        // Each of these words promises that no other binding writes to the same memory.
        let promises = ["restrict", "readonly", "reorderable"];
        let mut buffers =
            pair.before.shader.variables.values().filter(|it| it.storage == Storage::Ssbo);
        let mut accesses =
            code().filter(|instr| instr.name().contains("ssbo") || instr.name().contains("deref"));
        let is_exclusive = buffers.any(|buffer| promises.iter().any(|word| buffer.says(word)))
            || accesses.any(|access| {
                promises
                    .iter()
                    .any(|word| access.indices().access_text(Index::Access).contains(word))
            });
        let size = pair.conventions.workgroup_size;
        Self {
            constants: constants.into_iter().collect(),
            instructions: pair.before.ops().count() as u64,
            workgroup_invocations: size.map(|size| {
                size.into_iter().fold(1_u64, |count, side| count.saturating_mul(side.into()))
            }),
            lanes: pair.conventions.lanes,
            has_ids: has(|action| matches!(action, Action::Id(_) | Action::IdVariable(_))),
            has_lost_size: pair.promises.is_empty() && size.is_none() && has_lost_size(pair),
            has_atomics: has(|action| matches!(action, Action::Atomic { .. })),
            has_barrier: has(|action| matches!(action, Action::Barrier(_))),
            uses_seed: has(|action| {
                matches!(action, Action::Texture(_) | Action::Opaque(_) | Action::Clock)
            }) || pair.before.ops().any(|op| op.is_volatile),
            // The robust pass promises only the bounds of level 0.
            uses_levels: !pair.promises.contains(&Promise::GuardsImages)
                && [&pair.before, &pair.after].iter().any(|side| has_image_levels(&side.shader)),
            // An `amul` relies on the size that its own binding declares.
            may_alias: !is_exclusive
                && !pair.has_guards()
                && code().all(|instr| instr.alu_op() != Some(AluOp::Amul)),
            asks_for_sizes: pair.before.asks_for_sizes,
            minds_bounds: pair.has_guards() || pair.after.asks_for_sizes,
            // Mesa's passes may count on the least limit that Vulkan and OpenGL guarantee.
            last_workgroup: if pair.promises.is_empty() { 65_531 } else { u64::from(u32::MAX - 3) },
            printf_size: pair.promises.iter().find_map(printf_size),
            races: [false; 2],
            has_rounding: false,
        }
    }

    /// The steps for one run: enough for loops, and too few for an endless one to take the whole budget.
    pub fn max_steps(&self, inputs: &Inputs) -> u64 {
        let each =
            inputs.launch.invocations.map_or(self.workgroup_invocations.unwrap_or(1), u64::from);
        let invocations = inputs
            .launch
            .workgroups
            .into_iter()
            .fold(each, |count, side| count.saturating_mul(side.into()));
        (20 * self.instructions).saturating_mul(invocations).clamp(100_000, crate::limits::STEPS)
    }
}

/// Whether Mesa has computed a kernel's global id while its workgroup size was still 0. That id is right
/// only in the first workgroup.
fn has_lost_size(pair: &Pair) -> bool {
    let has = |side: &Program, op| side.shader.code().any(|(_, it)| it.intrinsic_op() == Some(op));
    pair.before.shader.header.stage() == Some(Stage::Kernel)
        && !has(&pair.before, IntrinsicOp::LoadWorkgroupId)
        && has(&pair.after, IntrinsicOp::LoadWorkgroupId)
        && !has(&pair.after, IntrinsicOp::LoadWorkgroupSize)
}

/// Whether it asks for any level of an image but the first.
fn has_image_levels(shader: &Shader) -> bool {
    shader.code().any(|(_, instr)| {
        let operand = match instr.class() {
            Some((Operation::Size, Addressing::Image(_))) => 1,
            Some((Operation::Load, Addressing::Image(_))) => 3,
            Some((Operation::Store, Addressing::Image(_))) => 4,
            _ => return false,
        };
        instr
            .srcs
            .get(operand)
            .map(|src| &shader[src.value])
            .is_some_and(|level| level.constant() != Some(0) && level.kind != Kind::Undef)
    })
}

impl<'a> EdgeValues<'a> {
    pub fn new(seed: u64, clues: &'a Clues) -> Self {
        let mut random = Random(seed);
        let tameness = random.pick(match clues.has_rounding {
            true => &[0, 50, 95, 100, 100, 100, 100, 100],
            false => &[0, 0, 50, 50, 80, 95, 100, 100],
        });
        let edge = random.pick(&[16, 16, 20, 32, 48, 64, 100, 256]);
        let small = random.pick(&[2, 4, 8, 8]);
        let slope = libm::exp2(-(random.below(10) as f64));
        let aliases = clues.may_alias && random.chance(20);
        Self { random, clues, tameness, edge, small, slope, aliases }
    }

    /// Which workgroups run.
    fn pick_workgroups(&mut self, launch: &mut Launch) {
        let (random, clues) = (&mut self.random, self.clues);
        let [_, races_between] = clues.races;
        if clues.has_lost_size {
            return;
        }
        if (clues.has_ids || clues.has_atomics || clues.printf_size.is_some())
            && !races_between
            && random.chance(50)
        {
            for _ in 0..random.pick(&[1, 1, 1, 2]) {
                launch.workgroups[random.pick(&[0, 0, 0, 1, 2])] = random.pick(&[2, 2, 3]);
            }
        }
        if !clues.has_ids || !random.chance(if races_between { 80 } else { 35 }) {
            return;
        }
        let size = clues.workgroup_invocations.unwrap_or(1);
        let last = clues.last_workgroup.min(u64::from(u32::MAX) / size);
        for (axis, percent) in [80, 50, 40].into_iter().enumerate() {
            let constant = random.pick(&clues.constants);
            let id = match random.below(8) {
                _ if !random.chance(percent) => 0,
                0..3 => random.below(16),
                3 | 4 => constant,
                5 => constant / size + random.below(2),
                6 => 1 << random.below(32),
                _ => last.saturating_sub(random.below(2)),
            };
            launch.first_workgroup[axis] = if id <= last { id } else { id % (last + 1) } as u32;
        }
    }

    /// How many invocations of each workgroup run, and in what subgroups.
    fn pick_invocations(&mut self, launch: &mut Launch) {
        const STEPS_FOR_A_WORKGROUP: u64 = 10_000;
        let (random, clues) = (&mut self.random, self.clues);
        let (lanes, [races_within, _]) = (clues.lanes, clues.races);
        if lanes.see_subgroup {
            let size = random.pick(&[1, 2, 4, 4, 8, 8, 8, 16, 16, 32, 32, 64, 64, 128]);
            launch.subgroup_size = Some(size.clamp(lanes.smallest, lanes.largest));
        } else if races_within && !lanes.cross() && lanes.usual > 1 {
            launch.subgroup_size = Some(1);
        }
        let Some(all) = clues.workgroup_invocations else {
            let most = launch.subgroup_size.unwrap_or(4);
            let partial = random.below(most.into()) as u32 + 1;
            launch.invocations =
                Some(random.pick(&[1, partial, most])).filter(|&count| lanes.cross() && count > 1);
            return;
        };
        // Without a barrier, a few invocations show what all would. Some runs still get many more.
        let affordable = (STEPS_FOR_A_WORKGROUP / clues.instructions.max(1)).max(2)
            * if random.chance(10) { 16 } else { 1 };
        if races_within && random.chance(50) {
            // The last one to write hides the others.
            launch.invocations =
                Some(random.pick(&[1, all.min(affordable)]).min(random.below(all) + 1) as u32);
        } else if !clues.has_barrier && !lanes.cross() && affordable < all {
            launch.invocations = Some(affordable as u32);
        }
    }

    /// What has to be settled before a run starts.
    pub fn start(&mut self) -> Inputs {
        let mut inputs = Inputs::default();
        self.pick_workgroups(&mut inputs.launch);
        self.pick_invocations(&mut inputs.launch);
        let (random, clues) = (&mut self.random, self.clues);
        if clues.uses_seed {
            inputs.seed = random.below(10_000) as u32;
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
                // A shader's conditions mostly cut through the range from 0 to 1.
                0 if self.small == 2 => float_bits(random.below(65) as f64 / 64.0, bits),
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

impl Supply for EdgeValues<'_> {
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

    fn extent(&mut self) -> ImageExtent {
        let is_roomy = !self.is_tight();
        let sides = [0; 3].map(|_| if is_roomy { 64 } else { self.random.below(5) as u32 + 1 });
        let levels = if self.clues.uses_levels { self.random.pick(&[1, 3, 4]) } else { 1 };
        ImageExtent { sides, samples: self.random.pick(&[1, 1, 2, 4]), levels }
    }

    fn alias(&mut self, buffers: usize) -> Option<usize> {
        (self.aliases && self.random.chance(50)).then(|| self.random.below(buffers as u64) as usize)
    }

    fn near(&mut self, first: u64, bits: u8, role: Role, _invocation: u64) -> u64 {
        if role != Role::Float || bits < 16 || self.slope == 1.0 {
            return self.value(bits, role, 0);
        }
        let change = self.slope * (2.0 * fraction(self.random.bits()) - 1.0);
        float_bits(float_value(first, bits) + change, bits)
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
            Role::Pixel => {
                let side = self.random.pick(&[4, 16, 64, 2048]);
                float_bits(self.random.below(side) as f64 + 0.5, bits)
            }
            Role::Depth => float_bits(1.0 - fraction(self.random.bits()), bits),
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
