//! Works out the conventions under which both sides of a comparison run.

use super::styles::Styles;
use crate::interp::Space;
use crate::interp::conventions::{Conventions, Lanes};
use crate::interp::program::{Action, Address, BarrierScope, IdKind, Program};
use crate::ir::{Access, AluOp, Crossing, IntrinsicOp, Operation, Shader, Stage, Storage};
use crate::limits;
use crate::passes::Promise;

/// A promise states them. Without one, the lowered code has to show them.
pub fn of([before, after]: [&Program; 2], promises: &[Promise]) -> Conventions {
    let counts_vertices = |side: &Program| side.has(|action| matches!(action, Action::VertexCount));
    let mut conventions = Conventions {
        is_vulkan: asks_for_shifted_ubos(&after.shader),
        printf_size: tested_printf_size(&after.shader),
        workgroup_size: workgroup_size(&before.shader).or(workgroup_size(&after.shader)),
        records_vertex_counts: counts_vertices(before) && counts_vertices(after),
        // A deref promises the alignment of its type, and only lowered code says what that is.
        ignores_global_alignment: before.reaches_global
            && Styles::of(&before.shader).has_derefs(Space::Global),
        varies_dispatch_base: promises.is_empty()
            && adds_base_itself(before)
            && adds_base_itself(after),
        lanes: lanes([before, after]),
        ..Conventions::default()
    };
    // The first pass of a kind does the work, so it has the last word.
    for promise in promises.iter().rev() {
        match *promise {
            Promise::Printf { buffer_size, doubles_as_floats } => {
                conventions.printf_size = Some(buffer_size);
                conventions.prints_doubles_as_floats = doubles_as_floats;
            }
            Promise::GuardsBuffers { ubo: true, vulkan, .. } => conventions.is_vulkan = vulkan,
            _ => {}
        }
    }
    // A lowered printf may refuse a call that ends within 4 bytes of the buffer's end.
    conventions.printf_margin = if conventions.printf_size.is_some() { 5 } else { 0 };
    conventions
}

/// A global id counts from a base of zero, so only code without one can do with any other.
fn adds_base_itself(side: &Program) -> bool {
    side.has(|it| matches!(it, Action::Load(Address::Named(name)) if name.is_dispatch_base()))
        && !side
            .has(|it| matches!(it, Action::Id(kind) | Action::IdVariable(kind) if kind.is_global()))
}

/// The invocations of one patch wait for each other as those of a workgroup do.
fn workgroup_size(shader: &Shader) -> Option<[u32; 3]> {
    let patch = shader
        .header
        .nonzero("tcs_vertices_out")
        .filter(|_| shader.header.stage() == Some(Stage::TessControl));
    shader.header.workgroup_size().or(patch.map(|vertices| [vertices.min(32) as u32, 1, 1]))
}

/// Subgroups that suit both sides.
fn lanes(sides: [&Program; 2]) -> Lanes {
    let has = |test: &dyn Fn(&Action) -> bool| sides.iter().any(|side| side.has(test));
    let header = &sides[0].shader.header;
    let have_helpers =
        header.stage().map_or(header.workgroup_size().is_none(), |stage| stage == Stage::Fragment);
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
        Action::Barrier(barrier) => barrier.waits.max(barrier.orders) == BarrierScope::Subgroup,
        _ => false,
    });
    // In lock step, a harmless change to control flow would reorder atomics and printfs. So
    // invocations that have those take turns, unless they need each other.
    let shows_order = has(&|action| matches!(action, Action::Atomic { .. } | Action::Printf(_)));

    let [(low, high), (other_low, other_high)] =
        sides.map(|side| side.shader.header.subgroup_sizes());
    let ballots = sides.iter().flat_map(|side| side.ops()).filter(|op| {
        matches!(op.action, Action::Cross(Crossing::Ballot) | Action::Id(IdKind::Lanes(_)))
    });
    let ballot_bits = ballots.map(|op| 8 * op.shape.bytes());
    let largest =
        ballot_bits.chain([high, other_high]).fold(limits::SUBGROUP_SIZE.into(), u64::min).max(1);
    let smallest = low.max(other_low).max(if see_quad { 4 } else { 1 }).min(largest);
    let [smallest, largest] = [smallest, largest].map(|size| 1 << size.ilog2());
    let usual =
        if shows_order && !see_quad && !see_subgroup { 1 } else { 32.clamp(smallest, largest) };
    Lanes {
        see_quad,
        see_subgroup,
        have_helpers: have_helpers && see_quad,
        smallest,
        largest,
        usual,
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
