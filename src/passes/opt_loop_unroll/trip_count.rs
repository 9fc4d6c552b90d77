//! Finds how often a loop runs by running it, on the values that follow from constants alone.
//!
//! That needs no pattern such as `i < n; i++`. It also counts `step /= 2` and `x += 0.1`, with the very
//! rounding and overflow that the loop would have.

use super::survey::{Loop, Round};
use crate::ir::*;
use crate::semantics::fold;
use rustc_hash::{FxHashMap, FxHashSet};

/// The values that are known at the moment.
pub struct KnownValues {
    values: FxHashMap<InstrId, Vec<u64>>,
    controls: FloatControls,
}

impl KnownValues {
    pub fn of(shader: &Shader, body: &Body) -> Self {
        let mut known =
            Self { values: FxHashMap::default(), controls: shader.header.float_controls() };
        for id in body.instrs().filter(|&id| shader[id].alu_op().is_some()) {
            known.compute(shader, id);
        }
        known
    }

    /// The rounds up to the one in which an exit is sure to be taken. Other exits may end it earlier.
    pub fn follow(
        &mut self,
        shader: &Shader,
        the_loop: &Loop,
        horizon: usize,
    ) -> Result<Vec<Round>, Refusal> {
        let deciding = deciding_arithmetic(shader, the_loop);
        let mut rounds = Vec::new();
        let has_ended = loop {
            self.start_round(shader, the_loop, rounds.is_empty());
            let counts = the_loop.carried.iter().any(|it| self.values.contains_key(&it.phi));
            self.compute_all(shader, the_loop, &deciding);
            let (round, ends) = self.test_exits(shader, the_loop);
            rounds.push(round);
            if ends || !counts || rounds.len() > horizon {
                break ends;
            }
        };
        // Outside the loop, nothing is known of what changes in it.
        the_loop.carried.iter().for_each(|it| _ = self.values.remove(&it.phi));
        self.compute_all(shader, the_loop, &deciding);
        match rounds.last() {
            _ if has_ended => Ok(rounds),
            Some(last) if !last.is_empty() && rounds.len() > horizon => {
                Err(format!("it has over {horizon} rounds"))
            }
            _ if the_loop.exits.is_empty() => {
                Err("it has no `break` that is tested in every round".into())
            }
            _ if the_loop.carried.is_empty() => {
                Err("it has no phi to count with; lower_vars_to_ssa makes one of a variable".into())
            }
            _ => Err("constants alone do not say when it ends".into()),
        }
    }

    /// All phis take their values at once.
    fn start_round(&mut self, shader: &Shader, the_loop: &Loop, is_first: bool) {
        let sources = the_loop.carried.iter().map(|it| if is_first { it.initial } else { it.next });
        let values: Vec<_> = sources.map(|src| self.get(shader, src.value).to_vec()).collect();
        for (carried, value) in the_loop.carried.iter().zip(values) {
            self.set(carried.phi, Some(value));
        }
    }

    fn test_exits(&self, shader: &Shader, the_loop: &Loop) -> (Round, bool) {
        let mut round = Round::new();
        for &(exit, leaving) in &the_loop.exits {
            let Some(&condition) = self.get(shader, shader[exit].srcs[0].value).first() else {
                continue;
            };
            let taken = if condition != 0 { Arm::First } else { Arm::Second };
            round.push((exit, taken));
            if taken == leaving {
                return (round, true);
            }
        }
        (round, false)
    }

    fn get<'a>(&'a self, shader: &'a Shader, id: InstrId) -> &'a [u64] {
        self.values.get(&id).map_or(shader[id].constants(), Vec::as_slice)
    }

    fn set(&mut self, id: InstrId, value: Option<Vec<u64>>) {
        match value.filter(|value| !value.is_empty()) {
            Some(value) => self.values.insert(id, value),
            None => self.values.remove(&id),
        };
    }

    fn compute_all(&mut self, shader: &Shader, the_loop: &Loop, arithmetic: &[InstrId]) {
        for &id in arithmetic {
            let Some(&[condition, first, second]) = the_loop.choices.get(&id) else {
                self.compute(shader, id);
                continue;
            };
            let chosen =
                self.get(shader, condition).first().map(|&it| if it != 0 { first } else { second });
            self.set(id, chosen.map(|value| self.get(shader, value).to_vec()));
        }
    }

    /// One operand can be enough: `i < 8 && x` is false for a large `i`.
    fn compute(&mut self, shader: &Shader, id: InstrId) {
        let has_clue = shader[id].reads_any(|value| !self.get(shader, value).is_empty());
        let value = has_clue
            .then(|| fold(shader, &shader[id], self.controls, |value| self.get(shader, value)));
        self.set(id, value.flatten());
    }
}

/// The loop's arithmetic that its exits depend on, in order.
fn deciding_arithmetic(shader: &Shader, the_loop: &Loop) -> Vec<InstrId> {
    let phis = the_loop.carried.iter().map(|it| it.phi);
    let mut unseen: FxHashSet<_> = the_loop.arithmetic.iter().copied().chain(phis).collect();
    let mut waiting: Vec<_> = the_loop.exits.iter().map(|&(exit, _)| exit).collect();
    while let Some(id) = waiting.pop() {
        let condition = the_loop.choices.get(&id).map(|[condition, ..]| *condition);
        let operands = shader[id].srcs.iter().map(|src| src.value).chain(condition);
        waiting.extend(operands.filter(|value| unseen.remove(value)));
    }
    the_loop.arithmetic.iter().copied().filter(|id| !unseen.contains(id)).collect()
}
