//! What nirlab assumes because a dump does not say it.

use super::{FloatControls, Initializer, Layout, Shader, StructDecl, Variable};
use rustc_hash::FxHashSet;
use std::fmt;

pub enum Guess<'a> {
    /// The members of a struct, from their uses.
    Members(&'a StructDecl),
    /// The floats that a variable starts with, from their first six decimals.
    Initializer(&'a Variable),
    /// The meaning of the header's bits, from the releases that the dump seems to come from.
    FloatControls(FloatControls, &'static str),
}

impl Shader {
    /// The guesses that the results of a run can rest on.
    pub(crate) fn guesses<'a>(&'a self, layout: &'a Layout) -> Vec<Guess<'a>> {
        let mut guesses = Vec::from_iter(
            self.header
                .stated_float_controls()
                .map(|(controls, releases)| Guess::FloatControls(controls, releases)),
        );
        let (mut structs, mut variables) = (FxHashSet::default(), FxHashSet::default());
        for (id, instr) in self.code() {
            let Some(deref) = instr.deref() else { continue };
            // Nothing outside the shader depends on where the members of other memory lie.
            if deref.storage().is_filled_by_host() {
                guesses.extend(
                    layout.guesses_in(&deref.ty, &mut structs).into_iter().map(Guess::Members),
                );
            }
            if let Some(variable) =
                self.deref_variable(id).filter(|&variable| variables.insert(variable))
                && self.variables[variable]
                    .initializer
                    .as_ref()
                    .is_some_and(Initializer::is_rounded)
            {
                guesses.push(Guess::Initializer(&self.variables[variable]));
            }
        }
        guesses
    }
}

impl fmt::Display for Guess<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Members(decl) => write!(
                f,
                "the layout of `{}` is a guess; add and correct this line: `{decl}`",
                decl.name
            ),
            Self::Initializer(variable) => write!(
                f,
                "`{}` starts with its floats as printed, which Mesa rounds to six decimals",
                variable.title()
            ),
            Self::FloatControls(controls, releases) => {
                write!(f, "the float controls are read as Mesa {releases} numbers them: {controls}")
            }
        }
    }
}
