//! Leaves less to do. No result changes by a single bit.

use super::graph::{Graph, Node, NodeKind, PROLOGUE, Value, Values};
use crate::interp::program::action::Action;
use crate::ir::AluOp::{self, Fadd, Fmad, Fmul, Fpow, Mov};
use la_arena::ArenaMap;
use rustc_hash::FxHashMap;

/// Finds the values that a block computes twice, and moves those that all pixels share to the prologue.
pub fn share_values(graph: &mut Graph) {
    let mut computed = FxHashMap::<(usize, AluOp, Values), Value>::default();
    for block in 0..graph.blocks.len() {
        for value in std::mem::take(&mut graph.blocks[block].values) {
            resolve_operands(graph, value);
            if let Some((kernel, operands)) = graph.computation(value) {
                let is_shared = operands.iter().all(|&operand| graph.is_in_prologue(operand));
                let home = if is_shared { PROLOGUE } else { block };
                let (kernel, operands) = cheaper(graph, home, kernel, operands);
                let first = *computed.entry((home, kernel, operands.clone())).or_insert(value);
                graph.nodes[value] =
                    Node { kind: NodeKind::Compute(kernel), operands, block: home };
                if first != value {
                    graph.replace(value, first);
                }
            } else if let Some(only) = only_choice(graph, value) {
                graph.replace(value, only);
            }
            if graph.resolved(value) == value {
                let home = graph.nodes[value].block;
                graph.blocks[home].values.push(value);
            }
        }
    }
    // A phi at the start of a loop comes before some of its operands.
    let starts = graph.loops.iter().map(|it| &graph.blocks[it.blocks.start]);
    let values: Vec<_> = starts.flat_map(|block| block.values.iter().copied()).collect();
    values.into_iter().for_each(|value| resolve_operands(graph, value));
}

fn resolve_operands(graph: &mut Graph, value: Value) {
    let operands = graph.nodes[value].operands.iter().map(|&it| graph.resolved(it)).collect();
    graph.nodes[value].operands = operands;
}

/// `fmad` rounds its product, so it gives just what an `fmul` and an `fadd` do.
fn cheaper(graph: &Graph, block: usize, kernel: AluOp, operands: &[Value]) -> (AluOp, Values) {
    let with_product = |product: Value, term: Value| match graph.computation(product)? {
        (Fmul, &[x, y]) if graph.nodes[product].block == block => {
            Some((Fmad, [x, y, term][..].into()))
        }
        _ => None,
    };
    let found = match (kernel, operands) {
        (Fadd, &[x, y]) => with_product(x, y).or_else(|| with_product(y, x)),
        (Fpow, &[x, y]) if graph.known(y) == Some(2_f32.to_bits()) => {
            Some((Fmul, [x, x][..].into()))
        }
        _ => None,
    };
    found.unwrap_or((kernel, operands.into()))
}

/// The one operand that a phi or a choice can come to.
fn only_choice(graph: &Graph, value: Value) -> Option<Value> {
    let Node { kind, operands, .. } = &graph.nodes[value];
    let (&first, others) = operands.split_first()?;
    match kind {
        NodeKind::Phi => others.iter().all(|&it| it == first || it == value).then_some(first),
        NodeKind::Choose { .. } => others.get(graph.known(first)? as usize).copied(),
        _ => None,
    }
}

pub fn drop_unused(graph: &mut Graph) {
    let listed = graph.blocks.iter().flat_map(|block| block.values.iter().copied());
    let mut pending: Vec<_> = listed.filter(|&value| has_effect(&graph.nodes[value])).collect();
    let mut used = ArenaMap::with_capacity(graph.nodes.len());
    while let Some(value) = pending.pop() {
        if used.insert(value, ()).is_none() {
            pending.extend(&graph.nodes[value].operands);
        }
    }
    for block in &mut graph.blocks {
        block.values.retain(|&value| used.contains_idx(value));
    }
}

fn has_effect(node: &Node) -> bool {
    match &node.kind {
        NodeKind::Choose { is_store, .. } => *is_store,
        NodeKind::Kept(op) => {
            !op.is_shareable
                && !matches!(op.action, Action::Alu(_) | Action::Cross(_) | Action::Texture(_))
        }
        _ => false,
    }
}

/// Replaces each phi by a move on each way into its block.
pub fn move_phis_to_edges(graph: &mut Graph) {
    for block in 0..graph.blocks.len() {
        let values = std::mem::take(&mut graph.blocks[block].values);
        let (phis, others): (Vec<_>, _) =
            values.into_iter().partition(|&it| graph.is_phi_of(block, it));
        graph.blocks[block].values = others;
        for (position, (from, exit)) in
            graph.blocks[block].entrances.clone().into_iter().enumerate()
        {
            for &phi in &phis {
                let source = match graph.nodes[phi].operands[position] {
                    source if source == phi => continue,
                    // All phis read before any of them writes.
                    source if graph.is_phi_of(block, source) => {
                        graph.append(from, NodeKind::Compute(Mov), &[source])
                    }
                    source => source,
                };
                graph.blocks[from].exits[exit].moves.push((phi, source));
            }
        }
    }
}

/// An `if` often has an arm that only leads on.
pub fn skip_empty_blocks(graph: &mut Graph) {
    for block in (PROLOGUE + 1..graph.blocks.len()).rev() {
        let own = &graph.blocks[block];
        if let ([], &[(from, exit)], [onward]) =
            (&own.values[..], &own.entrances[..], &own.exits[..])
            && from != PROLOGUE
            && graph.blocks[from].exits[exit].moves.is_empty()
            && graph.blocks[from].innermost_loop == own.innermost_loop
        {
            graph.blocks[from].exits[exit] = onward.clone();
            graph.blocks[block].exits.clear();
        }
    }
}
