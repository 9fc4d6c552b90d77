//! The control-flow graph that a function's `if`s, loops and jumps imply.

use super::{BlockId, Body, Item, Jump, Kind, Shader};
use smallvec::SmallVec;

type Edges = SmallVec<[usize; 2]>;

/// Blocks go by their position in program order. One more position stands for the end block.
pub struct Cfg {
    pub blocks: Vec<BlockId>,
    pub successors: Vec<Edges>,
    /// Sorted.
    pub predecessors: Vec<Edges>,
}

/// An `if` or `loop` that is still open.
struct Construct {
    is_loop: bool,
    /// The block in front of it.
    entry: usize,
    /// Blocks that go on after it: the end of a then arm, or breaks.
    exits: Edges,
    continues: Edges,
}

impl Cfg {
    pub fn of(shader: &Shader, body: &Body) -> Self {
        let blocks: Vec<_> = body.blocks().collect();
        let end = blocks.len();
        // Cloning an empty list for each block would take longer than all the rest.
        let no_edges = || std::iter::repeat_with(Edges::new).take(end + 1).collect::<Vec<_>>();
        let (mut successors, mut predecessors) = (no_edges(), no_edges());
        let mut connect = |from: &mut Edges, to| {
            from.iter().for_each(|&block| successors[block].push(to));
            from.clear();
        };

        let mut open: Vec<Construct> = Vec::new();
        // The blocks that control flows out of, into whichever block comes next.
        let mut flowing = Edges::new();
        let mut count = 0_usize;
        for (position, item) in body.items.iter().enumerate() {
            match *item {
                Item::Block(_) => {
                    connect(&mut flowing, count);
                    flowing.push(count);
                    count += 1;
                }
                // Only a block's last instruction can be a jump.
                Item::Instr(_) if matches!(body.items.get(position + 1), Some(Item::Instr(_))) => {}
                Item::Instr(id) => {
                    let Kind::Jump(jump) = shader[id].kind else { continue };
                    match (jump, open.iter_mut().rfind(|construct| construct.is_loop)) {
                        (Jump::Break, Some(innermost)) => innermost.exits.append(&mut flowing),
                        (Jump::Continue, Some(innermost)) => {
                            innermost.continues.append(&mut flowing)
                        }
                        _ => connect(&mut flowing, end),
                    }
                }
                Item::Open(id) => open.push(Construct {
                    is_loop: shader[id].kind != Kind::If,
                    entry: count.saturating_sub(1),
                    exits: Edges::new(),
                    continues: Edges::new(),
                }),
                Item::Else(_) => {
                    let Some(construct) = open.last_mut() else { continue };
                    if construct.is_loop {
                        flowing.append(&mut construct.continues);
                    } else {
                        construct.exits = std::mem::take(&mut flowing);
                        flowing.push(construct.entry);
                    }
                }
                Item::Close(_) => {
                    let Some(mut construct) = open.pop() else { continue };
                    if construct.is_loop {
                        flowing.append(&mut construct.continues);
                        connect(&mut flowing, construct.entry + 1);
                    }
                    construct.exits.iter().for_each(|&exit| flowing.push(exit));
                }
                Item::Gap(_) => {}
            }
        }
        connect(&mut flowing, end);

        for (from, targets) in successors.iter().enumerate() {
            targets.iter().for_each(|&to| predecessors[to].push(from));
        }
        Self { blocks, successors, predecessors }
    }

    pub fn dominance(&self) -> Dominance {
        // Program order puts every block after its dominators, so one sweep finds them.
        let mut parents: Vec<Option<usize>> = vec![None; self.blocks.len()];
        for block in 0..parents.len() {
            let reached = |&&from: &&usize| from < block && parents[from].is_some();
            let forward = self.predecessors[block].iter().rev().filter(reached).copied();
            let common = forward.reduce(|mut a, mut b| {
                while a != b {
                    let later = if a > b { &mut a } else { &mut b };
                    *later = parents[*later].unwrap_or(0);
                }
                a
            });
            parents[block] = if block == 0 { Some(0) } else { common };
        }

        // Number the tree so that each block's descendants form a range.
        let children = || parents.iter().enumerate().skip(1).filter_map(|(i, p)| Some((i, (*p)?)));
        let mut sizes = vec![1; parents.len()];
        children().rev().for_each(|(block, parent)| sizes[parent] += sizes[block]);
        let mut ranges = vec![None; parents.len()];
        let mut next_free = vec![1; parents.len()];
        if let Some(entry) = ranges.first_mut() {
            *entry = Some(0..sizes[0]);
        }
        for (block, parent) in children() {
            let start = next_free[parent];
            ranges[block] = Some(start..start + sizes[block]);
            next_free[parent] += sizes[block];
            next_free[block] = start + 1;
        }
        Dominance { parents, ranges }
    }
}

pub struct Dominance {
    /// Each block's immediate dominator; `None` for an unreachable block.
    pub parents: Vec<Option<usize>>,
    /// Each block's own number in the tree, followed by those of the blocks that it dominates.
    pub ranges: Vec<Option<std::ops::Range<usize>>>,
}

impl Dominance {
    /// Whether every path to `block` passes `dominator`. That holds too if there is no path.
    pub fn dominates(&self, dominator: usize, block: usize) -> bool {
        match (&self.ranges[dominator], &self.ranges[block]) {
            (_, None) => true,
            (None, _) => false,
            (Some(outer), Some(inner)) => outer.contains(&inner.start),
        }
    }
}
