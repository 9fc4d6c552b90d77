//! What two shaders suggest trying.

use crate::check::align::Pair;
use crate::interp::conventions::Lanes;
use crate::interp::program::{Action, IdKind, Program};
use crate::interp::{Inputs, Key, Name, Space};
use crate::ir::*;
use crate::passes::Promise;
use std::collections::BTreeSet;
use std::ops::Range;

pub struct Clues {
    pub constants: Vec<u64>,
    pub instructions: u64,
    /// `None` for a stage without workgroups.
    pub workgroup_invocations: Option<u64>,
    pub last_workgroup: u64,
    pub lanes: Lanes,
    pub has_ids: bool,
    /// Whether only the first workgroup can be compared.
    pub has_lost_size: bool,
    pub has_atomics: bool,
    pub has_barrier: bool,
    pub uses_seed: bool,
    pub uses_levels: bool,
    /// Whether any two bindings may be one buffer, and those that their variables say are not.
    may_alias: bool,
    exclusive: Vec<(Space, Range<u64>)>,
    pub has_variable_size: bool,
    /// If the result may be meant for one subgroup size, those at which it has not gone wrong.
    pub hopeful_sizes: Vec<u32>,
    pub asks_for_sizes: bool,
    /// Whether a small buffer can show a fault. If not, it only gets its run discarded.
    pub minds_bounds: bool,
    /// The size of a printf buffer whose counter may hold anything.
    pub printf_size: Option<u32>,
    /// Whether the original's lanes have been seen to get in each other's way within a workgroup, and between two.
    pub races: [bool; 2],
    /// Whether a difference has passed as rounding. One NaN can hide a fault, so tamer runs follow.
    pub has_rounding: bool,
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
        let count = |side: &Program, op| {
            side.shader.code().filter(|(_, it)| it.alu_op() == Some(op)).count()
        };
        let narrows_amuls = count(&pair.after, AluOp::Amul) < count(&pair.before, AluOp::Amul)
            && count(&pair.after, AluOp::Imul24) > count(&pair.before, AluOp::Imul24);
        let header = &pair.before.shader.header;
        let has_variable_size = header.get("workgroup_size_variable") == Some("true")
            || header
                .fields
                .iter()
                .any(|(name, value)| name.starts_with("workgroup") && value.contains("variable"));
        let lanes = pair.conventions.lanes;
        let asks_for_size = pair.after.has(|it| matches!(it, Action::Id(IdKind::SubgroupSize)));
        let may_be_fixed = pair.terms.may_fix_subgroup_size()
            && lanes.see_subgroup
            && lanes.smallest < lanes.largest
            && !asks_for_size;
        let sizes = (2..8)
            .map(|power| 1 << power)
            .filter(|size| may_be_fixed && (lanes.smallest..=lanes.largest).contains(size));
        let size = pair.conventions.workgroup_size;
        Self {
            constants: constants.into_iter().collect(),
            instructions: pair.before.ops().count() as u64,
            workgroup_invocations: size.map(|size| {
                size.into_iter().fold(1_u64, |count, side| count.saturating_mul(side.into()))
            }),
            lanes,
            has_ids: has(|action| matches!(action, Action::Id(_) | Action::IdVariable(_))),
            has_lost_size: pair.are_dumps && size.is_none() && has_lost_size(pair),
            has_atomics: has(|action| matches!(action, Action::Atomic { .. })),
            has_barrier: has(|action| matches!(action, Action::Barrier(_))),
            uses_seed: has(|action| {
                matches!(action, Action::Texture(_) | Action::Opaque(_) | Action::Clock)
            }) || pair.before.ops().any(|op| op.is_volatile)
                || pair.after.memory.stage.may_flip,
            // The robust pass promises only the bounds of level 0.
            uses_levels: !pair.promises(Promise::GuardsImages)
                && [&pair.before, &pair.after].iter().any(|side| has_image_levels(&side.shader)),
            // A guard and a narrowed `amul` rely on the size that their own binding has.
            may_alias: !pair.has_guards() && !narrows_amuls,
            exclusive: pair
                .before
                .shader
                .variables
                .values()
                .filter_map(exclusive_bindings)
                .collect(),
            has_variable_size: has_variable_size && size.is_none() && !has_lost_size(pair),
            hopeful_sizes: sizes.collect(),
            asks_for_sizes: pair.before.asks_for_sizes,
            minds_bounds: pair.has_guards() || pair.after.asks_for_sizes,
            // Mesa's passes may count on the least limit that Vulkan and OpenGL guarantee.
            last_workgroup: if pair.are_dumps { 65_531 } else { u64::from(u32::MAX - 3) },
            printf_size: pair.terms.promises.iter().find_map(printf_size),
            races: [false; 2],
            has_rounding: false,
        }
    }

    /// Whether another binding may reach this buffer or image.
    pub fn may_share(&self, name: &Name) -> bool {
        let binding = match &name.key {
            Key::Number(number) => Some(*number),
            Key::Word(word) => {
                word.rsplit('.').next().and_then(|it| it.split('[').next()?.parse().ok())
            }
        };
        let covers = |(space, bindings): &(Space, Range<u64>)| {
            *space == name.space && binding.is_none_or(|it| bindings.contains(&it))
        };
        self.may_alias && !self.exclusive.iter().any(covers)
    }

    /// The steps for one run: enough for loops, and too few for an endless one to take the whole budget.
    pub fn max_steps(&self, inputs: &Inputs) -> u64 {
        let chosen =
            inputs.launch.workgroup_size.map(|size| size.into_iter().map(u64::from).product());
        let each = inputs
            .launch
            .invocations
            .map_or(chosen.or(self.workgroup_invocations).unwrap_or(1), u64::from);
        let invocations = inputs
            .launch
            .workgroups
            .into_iter()
            .fold(each, |count, side| count.saturating_mul(side.into()));
        (20 * self.instructions).saturating_mul(invocations).clamp(100_000, crate::limits::STEPS)
    }
}

/// Each of these words promises that no other binding writes the variable's memory, or reads it.
fn exclusive_bindings(variable: &Variable) -> Option<(Space, Range<u64>)> {
    ["restrict", "readonly", "writeonly", "reorderable"].iter().find(|word| variable.says(word))?;
    let space = if variable.ty.is_opaque() { Space::Image } else { Space::of(variable.storage)? };
    let is_array = variable.ty.is_opaque() || variable.ty.numeric().is_none();
    let (first, count) = (
        u64::from(variable.binding()),
        variable.ty.element_count().filter(|_| is_array).unwrap_or(1),
    );
    Some((space, first..first.saturating_add(count.max(1))))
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
