//! Keeps undefined behaviour out of a reduced shader. With it, a reproducer would show nothing.

use crate::analysis::Structure;
use crate::check::Pair;
use crate::interp::{End, Inputs};
use crate::ir::{Access, DataFlow, DerefStep, InstrId, IntrinsicOp, Item, Kind, Shader};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// How many hazards of each kind a shader has, in its text and when it runs.
pub struct Hazards([usize; 8]);

/// A run that takes longer than this counts as endless.
pub const PATIENCE: u64 = 1_000_000;

impl Hazards {
    pub fn of(shader: &Rc<Shader>, inputs: Option<&Inputs>) -> Self {
        let (inputs, outcome) =
            Pair::new(shader, shader, &[]).try_out(inputs.cloned().unwrap_or_default(), PATIENCE);
        let nodes = shader.bodies().flat_map(|body| body.nodes());
        let operands = nodes.flat_map(|id| &shader[id].srcs).map(|src| src.value);
        let free_values: FxHashSet<_> = operands.filter(|&id| shader[id].is_free()).collect();
        Self([
            shader.code().filter(|(_, instr)| instr.kind == Kind::Undef).count(),
            free_values.len(),
            (outcome.end == End::OutOfSteps).into(),
            matches!(outcome.end, End::Stuck { .. }).into(),
            outcome.out_of_bounds().next().is_some().into(),
            outcome.incidents.iter().any(|incident| incident.out_of_bounds.is_none()).into(),
            (!outcome.races.is_empty()).into(),
            outcome.has_undefined_result(&inputs).into(),
        ])
    }

    pub fn is_within(&self, allowed: &Self) -> bool {
        self.0.iter().zip(allowed.0).all(|(own, allowed)| *own <= allowed)
    }
}

/// The values that some cuts must leave alone, because one run cannot show that they are harmless.
pub struct Guarded {
    /// Within loops, what a branch depends on. Without it, a loop may never end.
    /// Also each printf's format id.
    pub steering: FxHashSet<InstrId>,
    /// What an offset or index depends on.
    pub addressing: FxHashSet<InstrId>,
}

impl Guarded {
    pub fn of(shader: &Shader) -> Self {
        let (mut in_loops, mut conditions) = (FxHashSet::default(), Vec::new());
        for body in shader.bodies() {
            let structure = Structure::of(shader, body);
            for block in structure.blocks.iter().filter(|block| block.innermost_loop.is_some()) {
                in_loops.extend(block.instrs(body));
                if let Some(&Item::Open(id)) = body.items.get(block.items.end) {
                    conditions.extend(shader[id].srcs.iter().map(|src| src.value));
                }
            }
        }
        let addresses =
            shader.code().flat_map(|(_, instr)| match (Access::of(instr), instr.deref()) {
                (Some(access), _) => &instr.srcs[access.offset],
                (_, Some(deref)) if deref.step != DerefStep::Cast => {
                    instr.srcs.get(1..).unwrap_or_default()
                }
                _ => &[],
            });
        let mut steering = sources(shader, conditions, |id| in_loops.contains(&id));
        let printfs =
            shader.code().filter(|(_, instr)| instr.intrinsic_op() == Some(IntrinsicOp::Printf));
        steering.extend(printfs.filter_map(|(_, printf)| Some(printf.srcs.first()?.value)));
        Self {
            steering,
            addressing: sources(shader, addresses.map(|src| src.value).collect(), |_| true),
        }
    }
}

/// These values and all that they are computed from, as far as `is_followed` goes.
fn sources(
    shader: &Shader,
    values: Vec<InstrId>,
    is_followed: impl Fn(InstrId) -> bool,
) -> FxHashSet<InstrId> {
    let (mut flow, mut found) = (DataFlow::of(shader), FxHashSet::default());
    for value in values {
        flow.trace(value, |id| is_followed(id) && found.insert(id));
    }
    found
}
