//! The table of all passes, with what the rest of nirlab may know of each.

use super::*;
use Group::*;
use Listed::*;

/// The headings under which passes are shown, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// The six that follow an algorithm as Mesa published it, holes included.
    Published,
    Lowerings,
    Optimizations,
    CleanUp,
    BackEnd,
    Own,
}

/// When a pass stands in the page's list.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Listed {
    /// Even while it is switched off.
    Always,
    WhenAdded,
}

static TABLE: &[(&Pass, Group, Listed)] = &[
    (&lower_variable_initializers::PASS, Lowerings, WhenAdded),
    (&lower_returns::PASS, Lowerings, WhenAdded),
    (&inline_functions::PASS, Lowerings, WhenAdded),
    (&lower_var_copies::PASS, Lowerings, WhenAdded),
    (&lower_printf::PASS, Published, Always),
    (&lower_vars_to_ssa::PASS, Lowerings, WhenAdded),
    (&lower_system_values::PASS, Lowerings, WhenAdded),
    (&lower_explicit_io::PASS, Lowerings, WhenAdded),
    (&lower_io::PASS, Published, Always),
    (&lower_frexp::PASS, Published, Always),
    (&lower_amul::PASS, Published, Always),
    (&lower_robust_buffer_access::PASS, Published, Always),
    (&lower_robust_image_access::PASS, Published, Always),
    (&lower_alu_to_scalar::PASS, Lowerings, WhenAdded),
    (&opt_sccp::PASS, Optimizations, WhenAdded),
    (&opt_loop_unroll::PASS, Optimizations, WhenAdded),
    (&opt_peephole_select::PASS, Optimizations, WhenAdded),
    (&opt_licm::PASS, Optimizations, WhenAdded),
    (&opt_idiv_const::PASS, Optimizations, WhenAdded),
    (&lower_int64::PASS, Lowerings, WhenAdded),
    (&lower_idiv::PASS, Lowerings, WhenAdded),
    (&apply_rules::PASS, Own, WhenAdded),
    (&opt_copy_prop::PASS, CleanUp, WhenAdded),
    (&opt_remove_phis::PASS, CleanUp, WhenAdded),
    (&opt_constant_folding::PASS, CleanUp, WhenAdded),
    (&opt_algebraic::PASS, CleanUp, WhenAdded),
    (&opt_dead_cf::PASS, CleanUp, WhenAdded),
    (&opt_cse::PASS, CleanUp, WhenAdded),
    (&opt_dce::PASS, CleanUp, WhenAdded),
    (&remove_dead_variables::PASS, CleanUp, WhenAdded),
    (&cleanup::PASS, CleanUp, Always),
    (&opt_sink::PASS, Optimizations, WhenAdded),
    (&divergence_analysis::PASS, BackEnd, WhenAdded),
    (&convert_from_ssa::PASS, BackEnd, WhenAdded),
    (&allocate_registers::PASS, BackEnd, WhenAdded),
];

/// Every pass, in an order in which they work well together.
pub static PASSES: &[&Pass] = &{
    let (mut passes, mut row) = ([TABLE[0].0; TABLE.len()], 0);
    while row < TABLE.len() {
        passes[row] = TABLE[row].0;
        row += 1;
    }
    passes
};

/// The pass that applies a user's rewrite rules.
pub(crate) static RULES_PASS: &Pass = &apply_rules::PASS;
/// The option of that pass which holds them.
pub(crate) const RULES_OPTION: &str = "rules";
/// The pass whose search the page can step through.
pub(crate) static CONSTANTS_PASS: &Pass = &opt_sccp::PASS;

impl Pass {
    #[doc(hidden)]
    pub fn group(&self) -> Group {
        self.row().map_or(Own, |&(_, group, _)| group)
    }

    pub(crate) fn is_always_listed(&self) -> bool {
        self.row().is_some_and(|&(.., listed)| listed == Always)
    }

    /// A pass from outside nirlab has none.
    fn row(&self) -> Option<&'static (&'static Pass, Group, Listed)> {
        TABLE.iter().find(|(pass, ..)| pass.name == self.name)
    }
}

impl Group {
    pub const ALL: [Self; 6] = [
        Self::Published,
        Self::Lowerings,
        Self::Optimizations,
        Self::CleanUp,
        Self::BackEnd,
        Self::Own,
    ];

    pub fn passes(self) -> impl Iterator<Item = &'static Pass> {
        PASSES.iter().copied().filter(move |pass| pass.group() == self)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Published => "The six lowerings",
            Self::Lowerings => "More lowerings",
            Self::Optimizations => "Optimizations",
            Self::CleanUp => "Clean-up",
            Self::BackEnd => "Toward the machine",
            Self::Own => "Your own",
        }
    }
}
