//! Hands a circuit to the SAT solver batsat, by Tseitin's encoding.

use super::Word;
use super::circuit::{Bit, Circuit, Gate, HardParts};
use super::simulate::{Model, simulate};
use batsat::{Callbacks, Lit, SolverInterface, SolverOpts, lbool};
use std::cell::Cell;

pub enum Solution {
    /// No inputs make it true.
    Never,
    For(Model),
}

/// Looks for inputs that make a truth value true: by simulation, and then with the solver. Their work is
/// counted in gates and in propagations, so an answer never depends on the machine.
pub fn decide(question: Word, gates: u64, propagations: u64) -> Option<Solution> {
    if question.truth() == Bit::FALSE {
        return Some(Solution::Never);
    }
    // Most questions are easy, and the simulation would spend all its budget on one that has no answer.
    let mut solver = Solver::new(question);
    match solver.advance(0) {
        Some(Solution::Never) => Some(Solution::Never),
        quick => simulate(question, gates)
            .map(Solution::For)
            .or(quick)
            .or_else(|| solver.solve(propagations)),
    }
}

/// Whether a question about two sides is likely to be too hard. A hard part that both have cancels out.
/// The solver hardly ever sees through a product that only one has, or matches two different sums.
pub fn is_hopeless(question: Word, [first, second]: [&HardParts; 2]) -> bool {
    let cone = question.circuit.cone(question.truth());
    let matters = |bit: &Bit| bit.gate() != 0 && cone.binary_search(&bit.gate()).is_ok();
    first.products.symmetric_difference(&second.products).any(matters)
        || first.sums.difference(&second.sums).any(matters)
            && second.sums.difference(&first.sums).any(matters)
}

/// It works a slice at a time.
struct Solver {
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
    fn new(question: Word) -> Self {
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

    fn work_done(&self) -> u64 {
        self.sat.num_propagations()
    }

    /// Does about `work` more propagations. The first slice is always a short one.
    fn advance(&mut self, work: u64) -> Option<Solution> {
        let each = (self.work_done() / self.sat.num_decisions().max(1)).max(30);
        let decisions = if self.sat.num_decisions() == 0 { 1000 } else { work / each };
        self.sat.cb().0.set(decisions.max(100));
        match self.sat.solve_limited(&[]) {
            answer if answer == lbool::FALSE => Some(Solution::Never),
            answer if answer == lbool::TRUE => Some(Solution::For(self.model())),
            _ => None,
        }
    }

    fn solve(mut self, work: u64) -> Option<Solution> {
        while let Some(left) = work.checked_sub(self.work_done()) {
            if let Some(answer) = self.advance(left.min(self.work_done().max(100_000))) {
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
