//! Every field has a class: each index, flag, qualifier and field of the header. Runs see a change in some of
//! them. A change in any other keeps two shaders from being called equal, unless it is known to be harmless.
//!
//! | Class | Examples | A change |
//! | --- | --- | --- |
//! | Modelled | `base`, `wrmask`, a barrier's scopes | Shows in the runs, if it matters |
//! | Promise | `nuw`, `align_mul`, `restrict` | May drop it. A new one must hold in every run |
//! | Demand | `exact`, `coherent`, full precision | May add it. Losing it gives "cannot tell" |
//! | Harmless | `name`, `inputs_read` | Is ignored |

mod class;
mod code;
mod header;
mod variables;

pub use class::Class;
pub use code::class_of_index;
pub use header::class_of_header_field;
pub use variables::class_of_qualifier;

use crate::diff::Matching;
use crate::interp::program::Program;

/// Says which change is the first that no class explains.
pub fn first_unexplained(
    sides @ [before, after]: [&Program; 2],
    shares_ids: bool,
) -> Option<String> {
    let shaders = [&*before.shader, &*after.shader];
    let in_code = || {
        let matching = if shares_ids {
            Matching::by_id(shaders[0])
        } else {
            Matching::by_structure(shaders[0], shaders[1])
        };
        code::first_unexplained(sides, &matching)
    };
    header::first_unexplained(shaders)
        .or_else(|| variables::first_unexplained(shaders))
        .or_else(in_code)
}
