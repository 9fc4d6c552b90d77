//! The control-flow graph that a function's `if`s, loops and jumps imply.
//!
//! The validator and the control-flow editor need it, so it is here. All others ask `analysis::Structure`.

use super::{BlockId, Body, InstrId, Item, Jump, Shader};

/// Blocks go by their numbers in program order. One more number stands for the end block.
pub struct FlowGraph {
    pub blocks: Vec<BlockId>,
    /// An `if`'s first arm comes first.
    pub successors: Edges,
    /// Sorted.
    pub predecessors: Edges,
}

/// A list of nodes for each node of a graph, all in one allocation.
pub struct Edges {
    starts: Vec<usize>,
    targets: Vec<usize>,
}

/// Follows control through a function's items, and notes each edge.
#[derive(Default)]
struct Walk {
    blocks: Vec<BlockId>,
    edges: Vec<(usize, usize)>,
    /// The blocks that still need an edge. Those from `base` on get it to the next block. The earlier
    /// ones end the first arm of an open `if`, and get it to the block after that `if`.
    flowing: Vec<usize>,
    base: usize,
    /// For each open `if`, the block that branches and the `base` around it.
    ifs: Vec<(usize, usize)>,
    loops: Vec<OpenLoop>,
    returns: Vec<usize>,
}

#[derive(Default)]
struct OpenLoop {
    first_block: usize,
    breaks: Vec<usize>,
    continues: Vec<usize>,
}

impl FlowGraph {
    pub fn of(shader: &Shader, body: &Body) -> Self {
        let mut walk = Walk::default();
        let mut last_instr = None;
        for &item in &body.items {
            if let Item::Instr(id) = item {
                last_instr = Some(id);
            } else {
                walk.leave_by(shader, last_instr.take());
                walk.pass(shader, item);
            }
        }
        walk.leave_by(shader, last_instr);
        walk.flowing.append(&mut walk.returns);
        walk.flow_into(walk.blocks.len());

        let Walk { blocks, mut edges, .. } = walk;
        let successors = Edges::new(blocks.len() + 1, &edges);
        edges.clear();
        for (from, targets) in successors.iter().enumerate() {
            edges.extend(targets.iter().map(|&to| (to, from)));
        }
        Self { predecessors: Edges::new(blocks.len() + 1, &edges), successors, blocks }
    }
}

impl Walk {
    /// Only a block's last instruction can be a jump.
    fn leave_by(&mut self, shader: &Shader, last_instr: Option<InstrId>) {
        let Some(jump) = last_instr.and_then(|id| shader[id].jump()) else { return };
        let waiting = match (jump, self.loops.last_mut()) {
            (Jump::Break, Some(innermost)) => &mut innermost.breaks,
            (Jump::Continue, Some(innermost)) => &mut innermost.continues,
            _ => &mut self.returns,
        };
        waiting.extend(self.flowing.drain(self.base..));
    }

    fn pass(&mut self, shader: &Shader, item: Item) {
        let next_block = self.blocks.len();
        let is_if = |id: InstrId| shader[id].is_if();
        match item {
            Item::Block(block) => {
                self.flow_into(next_block);
                self.flowing.push(next_block);
                self.blocks.push(block);
            }
            Item::Open(id) if is_if(id) => self.ifs.push((next_block.saturating_sub(1), self.base)),
            Item::Else(id) if is_if(id) => {
                self.base = self.flowing.len();
                self.flowing.extend(self.ifs.last().map(|&(branching, _)| branching));
            }
            Item::Close(id) if is_if(id) => self.base = self.ifs.pop().map_or(0, |(_, base)| base),
            Item::Open(_) => {
                self.loops.push(OpenLoop { first_block: next_block, ..OpenLoop::default() })
            }
            Item::Else(_) => {
                let Some(innermost) = self.loops.last_mut() else { return };
                self.flowing.append(&mut innermost.continues);
            }
            Item::Close(_) => {
                let Some(OpenLoop { first_block, breaks, continues }) = self.loops.pop() else {
                    return;
                };
                self.flowing.extend(continues);
                self.flow_into(first_block);
                self.flowing.extend(breaks);
            }
            Item::Instr(_) | Item::Gap(_) => {}
        }
    }

    fn flow_into(&mut self, block: usize) {
        self.edges.extend(self.flowing[self.base..].iter().map(|&from| (from, block)));
        self.flowing.truncate(self.base);
    }
}

impl Edges {
    /// Groups the pairs by their first node, and keeps their order.
    pub fn new(nodes: usize, pairs: &[(usize, usize)]) -> Self {
        let mut starts = vec![0; nodes + 1];
        for &(node, _) in pairs {
            starts[node] += 1;
        }
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        // Each entry is now where its list ends. Filling the lists from the back moves it to the start.
        let mut targets = vec![0; pairs.len()];
        for &(node, target) in pairs.iter().rev() {
            starts[node] -= 1;
            targets[starts[node]] = target;
        }
        Self { starts, targets }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[usize]> {
        self.starts.windows(2).map(|bounds| &self.targets[bounds[0]..bounds[1]])
    }
}

impl std::ops::Index<usize> for Edges {
    type Output = [usize];

    #[inline]
    fn index(&self, node: usize) -> &[usize] {
        &self.targets[self.starts[node]..self.starts[node + 1]]
    }
}
