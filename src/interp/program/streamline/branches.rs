//! To compute both arms of a small `if` and select is quicker than to part the lanes and join them again.

use super::graph::{Graph, Value};
use crate::semantics::lanes;

/// In both arms together.
const MOST_VALUES: usize = 24;

/// `meeting` are the blocks whose ways are about to meet. If those are the last two, and the small arms of one
/// `if`, they become part of the block before them. That gives the condition of the first arm.
pub fn flatten(graph: &mut Graph, meeting: impl Iterator<Item = usize>) -> Option<Value> {
    let (before, [head, arms @ ..]) =
        (graph.blocks.len().checked_sub(3)?, graph.blocks.last_chunk::<3>()?);
    let are_arms = (0..).zip(arms).all(|(exit, arm)| {
        arm.entrances[..] == [(before, exit)]
            && arm.exits.len() == 1
            && arm.innermost_loop == head.innermost_loop
    });
    (are_arms && meeting.eq([before + 1, before + 2])).then_some(())?;
    let values = arms.iter().flat_map(|arm| arm.values.iter().copied());
    let is_quick =
        |value| graph.computation(value).is_some_and(|(kernel, _)| !lanes::is_slow(kernel));
    let values: Vec<_> = values.take(MOST_VALUES + 1).collect();
    (values.len() <= MOST_VALUES && values.iter().copied().all(is_quick)).then_some(())?;
    let condition = *graph.nodes[*head.values.last()?].operands.first()?;

    values.iter().for_each(|&value| graph.nodes[value].block = before);
    graph.blocks.truncate(before + 1);
    let head = &mut graph.blocks[before];
    head.exits.clear();
    head.values.pop();
    head.values.extend(values);
    Some(condition)
}
