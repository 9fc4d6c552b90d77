//! What a shader and its driver agree on, and the dump does not spell out. Both sides of a comparison
//! must run under the same conventions.

use super::program::{Action, IdKind, Program, Scope};
use crate::ir::{Access, AluOp, Crossing, IntrinsicOp, Operation, Packing, Shader, Stage, Storage};
use crate::limits;
use crate::passes::Promise;

#[derive(Clone, Copy, Debug, Default)]
pub struct Conventions {
    /// Known once printf is lowered.
    pub printf_size: Option<u32>,
    pub prints_doubles_as_floats: bool,
    /// A printf that leaves fewer bytes than this free is refused.
    pub printf_margin: u32,
    /// What driver locations count, if a pass has assigned them.
    pub io_unit: Option<Packing>,
    /// Whether `get_ubo_size (n)` means UBO n + 1.
    pub is_vulkan: bool,
    /// Whether a dot product rounds as its lowered code does, and not as the constant folder does.
    pub lowers_dot_products: bool,
    /// What a derivative is where the hardware may choose.
    pub has_coarse_derivatives: bool,
    /// For a side whose header does not have it yet.
    pub workgroup_size: Option<[u32; 3]>,
    pub lanes: Lanes,
}

/// How invocations are put together into subgroups.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lanes {
    /// Whether an invocation sees the others in its quad, and those in all of its subgroup.
    pub see_quad: bool,
    pub see_subgroup: bool,
    /// Whether helpers fill up a quad, as in a fragment shader.
    pub have_helpers: bool,
    /// The sizes that a subgroup may have, and the one that it has unless the inputs say.
    pub smallest: u32,
    pub largest: u32,
    pub usual: u32,
}

impl Lanes {
    pub fn of(sides: [&Program; 2]) -> Self {
        let has = |test: &dyn Fn(&Action) -> bool| sides.iter().any(|side| side.has(test));
        let header = &sides[0].shader.header;
        let have_helpers = header
            .stage()
            .map_or(header.workgroup_size().is_none(), |stage| stage == Stage::Fragment);
        let has_quads =
            have_helpers || header.get("derivative_group").is_some_and(|group| group != "0");
        let see_quad = has(&|action| match action {
            Action::Cross(crossing) => crossing.is_within_quad(),
            Action::Texture(sampling) => has_quads && sampling.has_implicit_level(),
            _ => false,
        });
        let see_subgroup = has(&|action| match action {
            Action::Cross(crossing) => !crossing.is_within_quad(),
            Action::Id(kind) | Action::IdVariable(kind) => kind.depends_on_subgroups(),
            Action::Barrier(barrier) => barrier.waits.max(barrier.orders) == Scope::Subgroup,
            _ => false,
        });
        // In lock step, harmless changes to control flow would change the order of these.
        let shows_order =
            has(&|action| matches!(action, Action::Atomic { .. } | Action::Printf(_)));

        let [(low, high), (other_low, other_high)] =
            sides.map(|side| side.shader.header.subgroup_sizes());
        let ballots = sides.iter().flat_map(|side| side.ops()).filter(|op| {
            matches!(op.action, Action::Cross(Crossing::Ballot) | Action::Id(IdKind::Lanes(_)))
        });
        let ballot_bits = ballots.map(|op| 8 * op.shape.bytes());
        let largest = ballot_bits
            .chain([high, other_high])
            .fold(limits::SUBGROUP_SIZE.into(), u64::min)
            .max(1);
        let smallest = low.max(other_low).max(if see_quad { 4 } else { 1 }).min(largest);
        let [smallest, largest] = [smallest, largest].map(|size| 1 << size.ilog2());
        let usual =
            if shows_order && !see_quad && !see_subgroup { 1 } else { 32.clamp(smallest, largest) };
        Self {
            see_quad,
            see_subgroup,
            have_helpers: have_helpers && see_quad,
            smallest,
            largest,
            usual,
        }
    }

    pub fn cross(self) -> bool {
        self.see_quad || self.see_subgroup
    }
}

impl Conventions {
    pub const DEFAULT_PRINTF_SIZE: u32 = 1 << 20;

    pub fn of(shader: &Shader, promises: &[Promise]) -> Self {
        let mut conventions = Self {
            is_vulkan: asks_for_shifted_ubos(shader),
            printf_size: tested_printf_size(shader),
            ..Self::default()
        };
        // The first pass of a kind does the work, so it has the last word.
        for promise in promises.iter().rev() {
            match *promise {
                Promise::Printf { buffer_size, doubles_as_floats } => {
                    conventions.printf_size = Some(buffer_size);
                    conventions.prints_doubles_as_floats = doubles_as_floats;
                }
                Promise::Io { counts_slots } => {
                    conventions.io_unit =
                        Some(if counts_slots { Packing::Slots } else { Packing::Components });
                }
                Promise::GuardsBuffers { ubo: true, vulkan, .. } => conventions.is_vulkan = vulkan,
                _ => {}
            }
        }
        // "A call that ends within 4 bytes of the end may be refused", and `lower_printf` does.
        conventions.printf_margin = if conventions.printf_size.is_some() { 5 } else { 0 };
        conventions
    }
}

/// The size that a lowered printf tests its offset against, as `offset < size - record - 4`.
fn tested_printf_size(shader: &Shader) -> Option<u32> {
    let mut code = shader
        .code()
        .map(|(_, instr)| instr)
        .skip_while(|instr| instr.intrinsic_op() != Some(IntrinsicOp::LoadPrintfBufferAddress));
    code.find_map(|test| {
        let (Some(AluOp::Ilt | AluOp::Ult | AluOp::Ilt32), [offset, bound]) =
            (test.alu_op(), &test.srcs[..])
        else {
            return None;
        };
        let atomic = Some(&shader[offset.value])
            .filter(|instr| matches!(instr.class(), Some((Operation::Atomic, _))))?;
        let record = shader[atomic.srcs.last()?.value].constant()?;
        Some(shader[bound.value].constant()?.wrapping_add(record).wrapping_add(4) as u32)
    })
}

/// Whether it asks for the size of UBOs that it does not read, and reads the next ones up.
fn asks_for_shifted_ubos(shader: &Shader) -> bool {
    let (mut asked, mut read) = (Vec::new(), rustc_hash::FxHashSet::default());
    for (_, instr) in shader.code() {
        if instr.intrinsic_op() == Some(IntrinsicOp::GetUboSize) {
            asked.extend(instr.srcs.first().and_then(|block| shader[block.value].constant()));
        } else if let Some(Access { storage: Storage::Ubo, block: Some(block), .. }) =
            Access::of(instr)
        {
            read.extend(shader[block.value].constant());
        }
    }
    let all_read = |shift: u64| asked.iter().all(|block| read.contains(&block.wrapping_add(shift)));
    !all_read(0) && all_read(1)
}
