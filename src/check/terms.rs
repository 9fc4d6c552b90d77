//! What two shaders are held to.

use super::drivers::Driver;
use crate::interp::inputs::InputRange;
use crate::ir::{Instr, IntrinsicOp, Operation, Shader};
use crate::passes::Promise;

#[derive(Clone, Debug, Default)]
pub struct Terms {
    /// Those of the passes between the two, if they are nirlab's. Without any, the two must give the
    /// same results wherever the first defines them.
    pub promises: Vec<Promise>,
    /// What a log calls the step. That may add a promise or put varyings in doubt, and excuses nothing.
    pub label: String,
    /// Whether a pass has made the second from the first, so that what it has left has the same ids.
    pub shares_ids: bool,
    /// Expansions that give a meaning to ops which nirlab lacks.
    pub definitions: String,
    /// Only runs whose inputs keep to these count.
    pub ranges: Vec<InputRange>,
}

/// Parts of the names of Mesa's passes that change two stages at once.
const LINKER_PASSES: [&str; 6] =
    ["varyings", "nir_link_", "unused_io", "linked_", "lower_binning", "nir_remove_outputs"];

impl Terms {
    /// Remarks in a label: a linker pass has made the other stage longer, or the second dump is not whole.
    pub const MOVED_CODE: &str = ", which moved code";
    pub const CUT_OFF: &str = ", cut off";

    pub fn of_promises(promises: &[Promise]) -> Self {
        Self { promises: promises.into(), ..Self::default() }
    }

    pub fn is_linker(pass: &str) -> bool {
        LINKER_PASSES.iter().any(|part| pass.contains(part))
    }

    /// The label without its remarks.
    pub fn pass(&self) -> &str {
        self.label.split(',').next().unwrap_or_default()
    }

    pub(super) fn driver(&self) -> Option<Driver> {
        Driver::of_label(&self.label)
    }

    /// Such a pass may count on a size that only the driver knows.
    pub(super) fn may_fix_subgroup_size(&self) -> bool {
        self.label.contains("subgroups")
    }

    /// Mesa's robust pass guards the kinds of memory whose sizes it has begun to ask for.
    pub(super) fn added_promises(
        &self,
        [before, after]: [&Shader; 2],
        vulkan: bool,
    ) -> Vec<Promise> {
        if !self.label.contains("nir_lower_robust_access") {
            return Vec::new();
        }
        let asks_more = |is_query: &dyn Fn(&Instr) -> bool| {
            let [old, new] =
                [before, after].map(|side| side.code().filter(|(_, it)| is_query(it)).count());
            new > old
        };
        let [ubo, ssbo] = [IntrinsicOp::GetUboSize, IntrinsicOp::GetSsboSize]
            .map(|op| asks_more(&|instr| instr.intrinsic_op() == Some(op)));
        let images = asks_more(&|instr| matches!(instr.class(), Some((Operation::Size, _))));
        let buffers = Promise::GuardsBuffers { ubo, ssbo, shared: false, vulkan };
        [(ubo || ssbo).then_some(buffers), images.then_some(Promise::GuardsImages)]
            .into_iter()
            .flatten()
            .collect()
    }
}
