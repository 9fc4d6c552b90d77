//! How often some ops may occur in the answer to an exercise.

use super::{Flaw, nearest};
use crate::analysis::peak_live_values;
use crate::ir::{Shader, Tex, op_names};
use crate::passes::Chore;
use std::{collections::BTreeSet, ops::RangeInclusive};

#[derive(Debug)]
pub struct Quota {
    /// If there are none, all instructions count.
    ops: BTreeSet<String>,
    allowed: RangeInclusive<usize>,
    /// `{n}` stands for the count.
    feedback: String,
}

/// In place of ops, it counts the most registers that are in use at once.
const REGISTERS: &str = "registers";

/// What is neither an ALU op, an intrinsic nor a texture op.
const OTHER_OPS: &str = "load_const undefined phi call if loop break continue return halt abort \
    deref_var deref_array deref_ptr_as_array deref_struct deref_cast";

impl Quota {
    /// Reads `0 amul imul | What to tell the student.`
    pub fn read(text: &str, allowed: fn(usize) -> RangeInclusive<usize>) -> Result<Self, Flaw> {
        let malformed = || Flaw::Malformed(text.into(), "COUNT OPS | feedback");
        let parts = text.split_once('|').filter(|(_, feedback)| !feedback.trim().is_empty());
        let (rule, feedback) = parts.ok_or_else(malformed)?;
        let mut words = rule.split_whitespace();
        let count = words.next().and_then(|word| word.parse().ok()).ok_or_else(malformed)?;
        let ops = match words.clone().eq([REGISTERS]) {
            true => [REGISTERS.into()].into(),
            false => words.map(known_op).collect::<Result<_, _>>()?,
        };
        Ok(Self { ops, allowed: allowed(count), feedback: feedback.trim().into() })
    }

    /// Dead code counts against a maximum and not toward a minimum, so that padding never helps.
    pub fn complaint(&self, whole: &Shader, live: &Shader) -> Option<String> {
        let counts = [whole, live].map(|shader| self.count(shader));
        let wrong = counts.into_iter().find(|count| !self.allowed.contains(count))?;
        Some(self.feedback.replace("{n}", &wrong.to_string()))
    }

    fn count(&self, shader: &Shader) -> usize {
        if self.ops.contains(REGISTERS) {
            let mut allocated = shader.clone();
            Chore::AllocateRegisters.run(&mut allocated);
            return peak_live_values(&allocated).unwrap_or(usize::MAX);
        }
        if self.ops.is_empty() {
            return shader.instruction_count();
        }
        let nodes = shader.bodies().flat_map(|body| body.nodes());
        nodes.filter(|&id| self.ops.contains(shader[id].name())).count()
    }
}

/// No answer has an op that is misspelt, so a limit on it would always be met.
fn known_op(word: &str) -> Result<String, Flaw> {
    let names = || op_names().chain(OTHER_OPS.split(' '));
    if Tex::is_op(word) || names().any(|name| name == word) {
        return Ok(word.into());
    }
    let bare = word.trim_start_matches('@');
    match nearest(bare, names()) {
        Some(name) if name == bare => Err(Flaw::OpWithSign(word.into(), name.into())),
        Some(name) => Err(Flaw::MisspeltOp(word.into(), name.into())),
        None => Err(Flaw::NoSuchOp(word.into())),
    }
}
