//! Finds the loops that are sure to end, because their first test is whether a counter has passed a constant.
//! Such a loop may take as long as it likes. The others are *open*, and have a budget.

use super::graph::{Graph, Loop, Value};
use crate::ir::AluOp::*;
use crate::ir::InstrId;

/// How a comparison reads its words.
#[derive(Clone, Copy, PartialEq)]
enum Number {
    Signed,
    Unsigned,
    Float,
}

/// A test has no more parts that are looked at.
const MAX_CONDITIONS: usize = 16;

/// For each block, the outermost open loop around it.
pub fn open_loops(graph: &Graph) -> Vec<Option<InstrId>> {
    let mut outermost = Vec::<Option<InstrId>>::new();
    for it in &graph.loops {
        let outer = it.parent.and_then(|parent| outermost[parent]);
        outermost.push(outer.or_else(|| rounds(graph, it).is_none().then_some(it.id)));
    }
    graph.blocks.iter().map(|block| outermost[block.innermost_loop?]).collect()
}

/// At most how often a loop starts again, if it is sure to end.
pub fn rounds(graph: &Graph, it: &Loop) -> Option<f64> {
    let start = &graph.blocks[it.blocks.start];
    if start.entrances.len() == 1 {
        return Some(0.0);
    }
    let leaves = |arm: usize| match &graph.blocks[start.exits[arm].target].exits[..] {
        [exit] => exit.target >= it.blocks.end,
        _ => false,
    };
    let branch = start.values.last().filter(|_| start.exits.len() == 2);
    let condition = *graph.nodes[*branch?].operands.first()?;
    // Each condition, with what it has to be for the loop to go on.
    let mut needed: Vec<_> =
        (0..2).filter(|&arm| leaves(arm)).map(|arm| (condition, arm == 1)).collect();
    for _ in 0..MAX_CONDITIONS {
        let (condition, holds) = needed.pop()?;
        let is_one = |value: Value| graph.known(value) == Some(1);
        let (number, [x, y], is_below) = match graph.computation(condition) {
            Some((Ilt, &[x, y])) => (Number::Signed, [x, y], holds),
            Some((Ige, &[x, y])) => (Number::Signed, [x, y], !holds),
            Some((Ult, &[x, y])) => (Number::Unsigned, [x, y], holds),
            Some((Uge, &[x, y])) => (Number::Unsigned, [x, y], !holds),
            Some((Flt, &[x, y])) => (Number::Float, [x, y], holds),
            Some((Fge, &[x, y])) => (Number::Float, [x, y], !holds),
            other => {
                match other {
                    Some((Iand, &[x, y])) if holds => needed.extend([(x, true), (y, true)]),
                    // What `x && y` is flattened to.
                    Some((Bcsel, &[x, y, z])) if holds && (z == x || graph.known(z) == Some(0)) => {
                        needed.extend([(x, true), (y, true)])
                    }
                    Some((Ixor, &[x, y])) if is_one(y) => needed.push((x, !holds)),
                    _ => {}
                }
                continue;
            }
        };
        let count = |counter, bound, rises| number.rounds_until(graph, it, counter, bound, rises);
        if let found @ Some(_) = count(x, y, is_below).or_else(|| count(y, x, !is_below)) {
            return found;
        }
    }
    None
}

impl Number {
    fn read(self, word: u32) -> f64 {
        match self {
            Self::Signed => (word as i32).into(),
            Self::Unsigned => word.into(),
            Self::Float => f32::from_bits(word).into(),
        }
    }

    /// Splits a value into another one and a constant that is added to that.
    fn stepped(self, graph: &Graph, value: Value) -> Option<(Value, f64)> {
        let (of_step, [add, subtract]) = match self {
            Self::Float => (Self::Float, [Fadd, Fsub]),
            _ => (Self::Signed, [Iadd, Isub]),
        };
        let constant = |value| graph.known(value).map(|word| of_step.read(word));
        match graph.computation(value)? {
            (kernel, &[x, y]) if kernel == add => {
                constant(y).map(|step| (x, step)).or(constant(x).map(|step| (y, step)))
            }
            (kernel, &[x, y]) if kernel == subtract => Some((x, -constant(y)?)),
            _ => None,
        }
    }

    /// At most how many rounds a counter needs to get past a bound. An integer must not wrap around first, and a float must not
    /// grow so large that its step no longer changes it.
    fn rounds_until(
        self,
        graph: &Graph,
        it: &Loop,
        tested: Value,
        bound: Value,
        rises: bool,
    ) -> Option<f64> {
        let (counter, lead) = self.stepped(graph, tested).unwrap_or((tested, 0.0));
        graph.is_phi_of(it.blocks.start, counter).then_some(())?;
        let (&first, later) = graph.nodes[counter].operands.split_first()?;
        let bound = self.read(graph.known(bound)?);
        let first = graph.known(first).map(|word| self.read(word));
        let distance = first.map_or(u32::MAX.into(), |first| (bound - first).abs() + lead.abs());
        later.iter().try_fold(0.0, |most: f64, &next| {
            let (stepped, step) = self.stepped(graph, next)?;
            let has_room = match self {
                Self::Signed => (bound + step).abs() < i32::MAX.into(),
                Self::Unsigned => (0.0..u32::MAX.into()).contains(&(bound + step)),
                Self::Float => {
                    let reach = first?.abs() + bound.abs() + lead.abs();
                    reach < step.abs() / f64::from(f32::EPSILON)
                }
            };
            let approaches = if rises { step > 0.0 } else { step < 0.0 };
            (stepped == counter && approaches && has_room)
                .then(|| most.max((distance / step.abs()).ceil() + 1.0))
        })
    }
}
