//! Hands a circuit to the SAT solver batsat, by Tseitin's encoding.

use super::Word;
use super::circuit::{Bit, Circuit, Gate};
use batsat::{Callbacks, Lit, SolverInterface, SolverOpts, lbool};
use std::cell::Cell;

/// A value for each of a circuit's inputs, in the order in which they were made.
pub type Model = Vec<u64>;

pub enum Answer {
    /// No inputs make it true.
    Never,
    For(Model),
}

/// It works a slice at a time. Work is counted in propagations, so an answer never depends on the machine.
pub struct Solver {
    sat: batsat::Solver<Slice>,
    /// The literal of each input's bits, where the question depends on them.
    inputs: Vec<Vec<Option<Lit>>>,
}

/// Counts down the decisions that are left.
struct Slice(Cell<u64>);

impl Callbacks for Slice {
    fn stop(&self) -> bool {
        self.0.replace(self.0.get().saturating_sub(1)) == 0
    }
}

impl Solver {
    /// Asks for inputs that make a truth value true.
    pub fn new(question: Word) -> Self {
        let (circuit, root): (&Circuit, _) = (question.circuit, question.truth());
        let mut sat = batsat::Solver::new(SolverOpts::default(), Slice(Cell::new(0)));
        let mut literals = vec![None; circuit.gates().len()];
        let literal = |literals: &[Option<Lit>], bit: Bit| {
            literals[bit.gate()].map(|it: Lit| it ^ bit.is_inverted())
        };
        for gate in circuit.cone(root) {
            let out = Lit::new(sat.new_var_default(), true);
            literals[gate] = Some(out);
            let kind = circuit.gates()[gate];
            let operands: Vec<_> =
                kind.operands().filter_map(|bit| literal(&literals, bit)).collect();
            let clauses: &[&[Lit]] = match (kind, &operands[..]) {
                (Gate::False, _) => &[&[!out]],
                (Gate::And(..), &[x, y]) => &[&[!out, x], &[!out, y], &[out, !x, !y]],
                (Gate::Xor(..), &[x, y]) => {
                    &[&[!out, x, y], &[!out, !x, !y], &[out, !x, y], &[out, x, !y]]
                }
                (Gate::Choose(..), &[c, x, y]) => &[
                    &[!out, !c, x],
                    &[out, !c, !x],
                    &[!out, c, y],
                    &[out, c, !y],
                    &[!out, x, y],
                    &[out, !x, !y],
                ],
                (Gate::Majority(..), &[x, y, z]) => &[
                    &[!out, x, y],
                    &[!out, x, z],
                    &[!out, y, z],
                    &[out, !x, !y],
                    &[out, !x, !z],
                    &[out, !y, !z],
                ],
                _ => &[],
            };
            for clause in clauses {
                sat.add_clause_reuse(&mut clause.to_vec());
            }
        }
        sat.add_clause_reuse(&mut Vec::from_iter(literal(&literals, root)));
        let of_input = |(_, bits): &(String, Vec<Bit>)| {
            bits.iter().map(|&bit| literal(&literals, bit)).collect()
        };
        let inputs = circuit.inputs().iter().map(of_input).collect();
        Self { sat, inputs }
    }

    pub fn work_done(&self) -> u64 {
        self.sat.num_propagations()
    }

    /// Does about so much more work.
    pub fn advance(&mut self, work: u64) -> Option<Answer> {
        let each = (self.work_done() / self.sat.num_decisions().max(1)).max(30);
        let decisions = if self.sat.num_decisions() == 0 { 1000 } else { work / each };
        self.sat.cb().0.set(decisions.max(100));
        match self.sat.solve_limited(&[]) {
            answer if answer == lbool::FALSE => Some(Answer::Never),
            answer if answer == lbool::TRUE => Some(Answer::For(self.model())),
            _ => None,
        }
    }

    pub fn solve(mut self, work: u64) -> Option<Answer> {
        while self.work_done() <= work {
            if let Some(answer) =
                self.advance((work - self.work_done()).min(self.work_done().max(100_000)))
            {
                return Some(answer);
            }
        }
        None
    }

    fn model(&self) -> Model {
        let is_set =
            |bit: &Option<Lit>| bit.is_some_and(|bit| self.sat.value_lit(bit) == lbool::TRUE);
        let value = |bits: &Vec<Option<Lit>>| {
            bits.iter().rev().fold(0, |value, bit| value << 1 | u64::from(is_set(bit)))
        };
        self.inputs.iter().map(value).collect()
    }
}
