//! What a shader and its driver agree on, and the dump does not spell out.

use crate::ir::AluOp;
use crate::semantics::{Domain, Meaning};

#[derive(Clone, Copy, Debug, Default)]
pub struct Conventions {
    /// Whether the base of the dispatch is made up like any input. Otherwise it is zero, unless it is given.
    pub varies_dispatch_base: bool,
    /// The size of the printf buffer, if lowered code relies on one.
    pub printf_size: Option<u32>,
    pub prints_doubles_as_floats: bool,
    /// A printf that leaves fewer bytes than this free is refused.
    pub printf_margin: u32,

    /// Whether `get_ubo_size (n)` means UBO n + 1.
    pub is_vulkan: bool,
    /// Whether a dot product, and `ffma_weak`, round at each step and not as the constant folder does.
    pub splits_dot_products: bool,
    pub splits_weak_fmas: bool,
    /// Whether a geometry shader's own counts of vertices are among its results.
    pub records_vertex_counts: bool,
    /// Whether an access to global memory may be at any address, whatever it promises.
    pub ignores_global_alignment: bool,
    /// What a derivative is where the hardware may choose.
    pub has_coarse_derivatives: bool,
    /// For a shader whose header does not have it yet.
    pub workgroup_size: Option<[u32; 3]>,
    pub lanes: Lanes,
}

/// How invocations are put together into subgroups.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lanes {
    /// Whether an op reads other lanes of its quad.
    pub see_quad: bool,
    /// Whether an op depends on the whole subgroup.
    pub see_subgroup: bool,
    /// Whether helpers fill up a quad, as in a fragment shader.
    pub have_helpers: bool,
    /// The sizes that a subgroup may have, and the one that it has unless the inputs say.
    pub smallest: u32,
    pub largest: u32,
    pub usual: u32,
}

impl Conventions {
    /// The meaning of an ALU op that has the choice of how it rounds.
    pub fn meaning<D: Domain>(&self, op: AluOp, usual: Meaning<D>) -> Meaning<D> {
        let splits =
            if op == AluOp::FfmaWeak { self.splits_weak_fmas } else { self.splits_dot_products };
        splits.then(|| usual.split(op)).flatten().unwrap_or(usual)
    }
}

impl Lanes {
    /// Whether lanes can tell that there are others.
    pub fn cross(self) -> bool {
        self.see_quad || self.see_subgroup
    }
}
