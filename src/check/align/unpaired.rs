//! What one side has and the other lacks, where no run could show a difference.

use super::fields;
use super::pair::Pair;
use crate::interp::program::{Action, BarrierScope, Interface, IoSlot, Memories, Program};
use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

impl Pair {
    /// The first thing that keeps the two from being called equal, whatever the runs show.
    pub(in crate::check) fn unpaired(&self) -> Option<String> {
        let sides = [&*self.before, &*self.after];
        if std::ptr::eq(sides[0], sides[1]) {
            return None;
        }
        lone_result(sides)
            .or_else(|| new_output(sides))
            .or_else(|| fields::first_unexplained(sides, self.terms.shares_ids))
            .or_else(|| lost_fence(sides))
            .or_else(|| lost_vertex_count(sides))
            .or_else(|| self.moves.layouts.gap.clone())
    }
}

/// The results of two fragments, by their positions. They are paired by number, or else in order. If that
/// fails too, only the last two are.
pub fn pair_results(old: &[u64], new: &[u64]) -> Vec<[usize; 2]> {
    let numbered: FxHashMap<_, _> = new.iter().zip(0..).collect();
    let twin = |(position, number)| Some([position, *numbered.get(number)?]);
    let by_number: Vec<_> = old.iter().enumerate().filter_map(twin).collect();
    match (old.len(), new.len()) {
        (old, new) if old == new && by_number.len() < old => (0..old).map(|at| [at; 2]).collect(),
        (old @ 1.., new @ 1..) if by_number.is_empty() => vec![[old - 1, new - 1]],
        _ => by_number,
    }
}

/// A constant is no result, and neither is a value of the original that has lost its last use.
fn lone_result(sides: [&Program; 2]) -> Option<String> {
    let results = sides
        .map(|side| side.entry.as_ref().map_or(&[][..], |&entry| &side.routines[entry].outputs));
    let [old, new] =
        results.map(|results| results.iter().map(|(number, _)| *number).collect::<Vec<_>>());
    let pairs = pair_results(&old, &new);
    let earlier: FxHashSet<_> =
        sides[0].shader.code().filter(|_| !new.is_empty()).map(|(_, instr)| instr.number).collect();
    [0, 1].into_iter().find_map(|side| {
        let paired: FxHashSet<_> = pairs.iter().map(|pair| pair[side]).collect();
        let (_, (number, _)) =
            results[side].iter().enumerate().find(|(position, (number, op))| {
                !paired.contains(position)
                    && !matches!(op.action, Action::Constant(_))
                    && (side == 0 || !earlier.contains(number))
            })?;
        let which = ["first", "second"][side];
        Some(format!(
            "only the {which} fragment ends in %{number}; remove it, or paste the code that uses it"
        ))
    })
}

/// A GPU acts on such an output, whereas a new varying can go unread.
fn new_output([before, after]: [&Program; 2]) -> Option<String> {
    let ports = || {
        before
            .memory
            .interface
            .ports_of(Storage::ShaderOut)
            .map(|(_, port)| port)
            .filter(|it| it.is_original)
    };
    // The members of `gl_PerVertex` have no slots yet.
    if ports().any(|port| port.variable.ty.numeric().is_none()) {
        return None;
    }
    let stored = stored_slots(before);
    let is_new = |slot @ IoSlot(prefix, _): &&IoSlot| {
        let has_default = ["FRAG_RESULT_DEPTH", "FRAG_RESULT_STENCIL", "FRAG_RESULT_SAMPLE_MASK"]
            .contains(&&**prefix);
        let is_colour = &**prefix == "FRAG_RESULT_DATA"
            && stored.contains(&IoSlot(Interface::COLOUR.into(), 0));
        let is_varying = ["VARYING_SLOT_VAR", "VARYING_SLOT_PATCH"].contains(&&**prefix);
        let is_declared = || ports().any(|port| port.slots().any(|own| own == **slot));
        !stored.contains(slot) && !is_colour && !is_varying && (has_default || !is_declared())
    };
    let slots = stored_slots(after);
    let IoSlot(prefix, number) = slots.iter().filter(is_new).min()?;
    let number =
        Some(number).filter(|&&number| number > 0 || prefix.ends_with("DATA")).map(u64::to_string);
    Some(format!("only the result writes {prefix}{}", number.unwrap_or_default()))
}

fn stored_slots(side: &Program) -> FxHashSet<IoSlot> {
    let (shader, interface) = (&side.shader, &side.memory.interface);
    let (mut slots, mut ports) = (FxHashSet::default(), FxHashSet::default());
    for (_, store) in shader
        .code()
        .filter(|(_, it)| matches!(it.class(), Some((Operation::Store | Operation::Copy, _))))
    {
        let variable = store.srcs.first().and_then(|pointer| shader.deref_variable(pointer.value));
        ports.extend(variable.and_then(|id| interface.index_of(id)));
        if let Some(IoSlot(prefix, first)) = IoSlot::of(store) {
            let words = store.indices().word(Index::IoLocation).unwrap_or_default().split(' ');
            let count = words
                .filter_map(|word| word.strip_prefix("slots=")?.parse().ok())
                .next()
                .unwrap_or(1_u64);
            slots.extend(
                (0..count.clamp(1, 64))
                    .map(|step| IoSlot(prefix.clone(), first.saturating_add(step))),
            );
        }
    }
    slots.extend(ports.into_iter().flat_map(|port| interface.ports[port].slots()));
    slots
}

/// Workgroups run one after the other here, so no run shows what a fence between them is for.
fn lost_fence([before, after]: [&Program; 2]) -> Option<String> {
    let fenced = |side: &Program| {
        let barriers = side.ops().filter_map(|op| match op.action {
            Action::Barrier(barrier) if barrier.orders == BarrierScope::Device => {
                Some([barrier.releases, barrier.acquires])
            }
            _ => None,
        });
        barriers.fold([Memories::empty(); 2], |all, own| [all[0] | own[0], all[1] | own[1]])
    };
    let (old, new) = (fenced(before), fenced(after));
    let lost = (old[0] - new[0]) | (old[1] - new[1]);
    (lost & after.written).intersects(Memories::BUFFERS | Memories::IMAGES).then(|| {
        "only the original has a barrier that orders its accesses for other workgroups, which no run shows".into()
    })
}

fn lost_vertex_count(sides: [&Program; 2]) -> Option<String> {
    let [old, new] = sides.map(|side| side.has(|action| matches!(action, Action::VertexCount)));
    (old && !new).then(|| "only the original says how many vertices it has emitted".into())
}
