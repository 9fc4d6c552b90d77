//! Rewrite rules in the tuple syntax of Mesa's `nir_opt_algebraic.py`: reading them, and applying them.
//! The same text may hold expansions, which are lowerings written in NIR.
//!
//! A diff is read as its new side, and a rule that a hunk cuts is skipped if the diff changes it. In a hunk,
//! only `a` to `e` are variables without quotes, since a loop outside it may bind any other name. In a mail,
//! prose is left out, and a reply may interrupt a quoted rule.

mod apply;
mod conditions;
mod expansions;
mod index;
mod matching;
mod option;
mod paste;
mod python;
mod read;
mod rule;
mod set;
mod sizes;
mod spelled;
mod usage;

pub use apply::Rewriter;
pub use conditions::Condition;
pub use expansions::{Expansion, ExpansionError, Expansions};
pub use option::RuleOption;
pub use read::Unusable;
pub use rule::{Liberties, Literal, Pattern, PatternKind, Rule};
pub use set::{RuleEntry, RuleSet};
