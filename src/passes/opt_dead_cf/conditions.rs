//! Finds the conditions that are constant, and the code that no path reaches.
//!
//! Deciding one `if` can leave a phi with one constant, which decides the next. This follows such chains
//! in one sweep, as in Wegman and Zadeck's "Constant Propagation with Conditional Branches".

use crate::analysis::Structure;
use crate::ir::*;
use crate::semantics::fold;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Conditions {
    /// For each `if` that always takes the same arm, that arm.
    pub decided: FxHashMap<InstrId, Arm>,
    pub has_unreachable_code: bool,
    /// The constants that follow from phis. Folding all others is up to `opt_constant_folding`.
    known: FxHashMap<InstrId, Vec<u64>>,
}

impl Conditions {
    pub fn of(shader: &Shader, body: &Body, structure: &Structure) -> Self {
        let (mut conditions, controls) = (Self::default(), shader.header.float_controls());
        // For each block so far, the successors that control can go on to.
        let mut exits: Vec<&[usize]> = Vec::new();
        for (number, block) in structure.blocks.iter().enumerate() {
            let leads_here = |&from: &usize| from < number && exits[from].contains(&number);
            if number > 0 && !structure.predecessors[number].iter().any(leads_here) {
                conditions.has_unreachable_code |= block.nodes(body).next().is_some();
                exits.push(&[]);
                continue;
            }
            let mut successors = &structure.successors[number];
            for id in block.nodes(body) {
                let instr = &shader[id];
                let is_known = |value| conditions.known.contains_key(&value);
                let value = match instr.kind {
                    Kind::Phi(_) => conditions.only_constant(shader, instr, structure, &exits),
                    Kind::Alu(..) if !conditions.known.is_empty() && instr.reads_any(is_known) => {
                        fold(shader, instr, controls, |value| conditions.constants(shader, value))
                    }
                    Kind::If => {
                        if let &[condition] = conditions.constants(shader, instr.srcs[0].value) {
                            conditions
                                .decided
                                .insert(id, if condition == 0 { Arm::Second } else { Arm::First });
                            successors =
                                std::slice::from_ref(&successors[usize::from(condition == 0)]);
                        }
                        None
                    }
                    _ => None,
                };
                if let Some(value) = value {
                    conditions.known.insert(id, value);
                }
            }
            exits.push(successors);
        }
        conditions
    }

    /// The value of a phi in the next block, if all paths that can be taken bring the same constant.
    fn only_constant(
        &self,
        shader: &Shader,
        phi: &Instr,
        structure: &Structure,
        exits: &[&[usize]],
    ) -> Option<Vec<u64>> {
        let (Kind::Phi(blocks), block) = (&phi.kind, exits.len()) else { return None };
        let mut found = None;
        for ((src, &named), &from) in
            phi.srcs.iter().zip(blocks.iter()).zip(&structure.predecessors[block])
        {
            // Nothing is known yet of what comes round a loop.
            if from >= block || named != structure.blocks[from].id {
                return None;
            }
            let value = self.constants(shader, src.value);
            if exits[from].contains(&block)
                && (value.is_empty() || *found.get_or_insert(value) != value)
            {
                return None;
            }
        }
        found.map(<[u64]>::to_vec)
    }

    fn constants<'a>(&'a self, shader: &'a Shader, value: InstrId) -> &'a [u64] {
        self.known.get(&value).map_or(shader[value].constants(), Vec::as_slice)
    }
}
