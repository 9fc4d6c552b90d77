//! What the reducer and the grader need passes for. They ask by the purpose, and know no pass.

use super::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Chore {
    RemoveDeadCode,
    RemoveCopies,
    RemoveRepeats,
    RemovePhis,
    FoldConstants,
    /// Turns variables into values, and cleans up.
    Simplify,
    SimplifyWithoutFolding,
    AllocateRegisters,
}

impl Chore {
    /// The shader must be valid.
    pub fn run(self, shader: &mut Shader) {
        let passes: &[&'static Pass] = match self {
            Self::RemoveDeadCode => &[&opt_dce::PASS],
            Self::RemoveCopies => &[&opt_copy_prop::PASS],
            Self::RemoveRepeats => &[&opt_cse::PASS],
            Self::RemovePhis => &[&opt_remove_phis::PASS],
            Self::FoldConstants => &[&opt_constant_folding::PASS],
            Self::AllocateRegisters => &[&allocate_registers::PASS],
            Self::Simplify => &[&lower_var_copies::PASS, &lower_vars_to_ssa::PASS, &cleanup::PASS],
            Self::SimplifyWithoutFolding => {
                &[&lower_var_copies::PASS, &lower_vars_to_ssa::PASS, &opt_copy_prop::PASS]
            }
        };
        for pass in passes {
            Step::new(pass).run(shader);
        }
    }
}
