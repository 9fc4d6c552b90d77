//! Walks through a shader once, in program order and into each call.
//!
//! Each way that leaves a block takes along what the variables hold. Where ways meet and disagree about a word,
//! it gets a phi. At the start of a loop every word gets one, and loses it again if the loop has left it alone.
//! A loop is unrolled by walking through it once for each round.

use super::branches;
use super::graph::{Block, Exit, Graph, Loop, NodeKind, Value, Values};
use super::tracer::{Argument, Frame, Tracer};
use crate::interp::program::action::Action;
use crate::interp::program::memory_map::MemoryMap;
use crate::interp::program::routine::{Op, OpBlock, OpEdge, Routine};
use crate::ir::{AluOp, InstrId, Shape};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Code that is nested deeper probably calls itself.
const MAX_CALL_DEPTH: usize = 64;
/// Copying so many words takes about as long as to make one value.
const WORDS_FOR_A_VALUE: usize = 64;

struct Walk<'a> {
    tracer: Tracer<'a>,
    routines: &'a [Routine],
    /// The loops to unroll, each with how often it starts at most.
    unrolled: &'a FxHashMap<InstrId, u32>,
    innermost_loop: Option<usize>,
    depth: usize,
}

/// One of a block's exits, on its way to its target.
struct Way {
    from: (usize, usize),
    /// What the variables hold, and after those what the target's phis get.
    words: Vec<Value>,
}

/// A loop that the walk is within.
struct CurrentLoop {
    /// In the routine.
    blocks: Range<usize>,
    form: LoopForm,
}

enum LoopForm {
    Kept { phis: Vec<Value> },
    Unrolled { rounds_left: u32 },
}

pub fn trace(
    routines: &[Routine],
    entry: usize,
    memory: &MemoryMap,
    probed: Option<InstrId>,
    unrolled: &FxHashMap<InstrId, u32>,
) -> Option<Graph> {
    let tracer = Tracer::new(memory, probed);
    let mut walk = Walk { tracer, routines, unrolled, innermost_loop: None, depth: 0 };
    walk.start_block(&[]);
    routines.iter().try_for_each(|routine| walk.declare_variables(routine, false))?;
    let from_prologue = walk.leave();
    walk.start_block(&[from_prologue]);
    walk.call(entry, None)?;
    Some(walk.tracer.graph)
}

impl Walk<'_> {
    fn declare_variables(&mut self, routine: &Routine, locals: bool) -> Option<()> {
        for op in routine.blocks.iter().flat_map(|block| &block.ops) {
            if let Action::Private { variable, is_local } = op.action
                && is_local == locals
                && !self.tracer.variables.contains_key(&variable)
            {
                self.tracer.declare(variable)?;
            }
        }
        Some(())
    }

    /// Tells whether the routine can return.
    fn call(&mut self, routine: usize, arguments: Option<&[(Shape, Argument)]>) -> Option<bool> {
        let (routine, tracer) = (&self.routines[routine], &mut self.tracer);
        (self.depth < MAX_CALL_DEPTH).then_some(())?;
        tracer.charge(routine.blocks.iter().map(|block| 1 + block.ops.len() / 4).sum())?;
        let rows = vec![tracer.graph.constant(None); routine.rows];
        let frame = Frame { rows, pointers: vec![None; routine.pointer_rows] };
        let (caller, outer_words) =
            (std::mem::replace(&mut tracer.frame, frame), tracer.words.len());
        self.declare_variables(routine, true)?;

        self.depth += 1;
        let returns = self.walk_blocks(routine, arguments)?;
        self.depth -= 1;

        self.tracer.frame = caller;
        self.tracer.words.truncate(outer_words);
        for op in routine.blocks.iter().flat_map(|block| &block.ops) {
            if let Action::Private { variable, is_local: true } = op.action {
                self.tracer.variables.remove(&variable);
            }
        }
        Some(returns)
    }

    fn walk_blocks(
        &mut self,
        routine: &Routine,
        arguments: Option<&[(Shape, Argument)]>,
    ) -> Option<bool> {
        let mut waiting: Vec<Vec<Way>> = routine.blocks.iter().map(|_| Vec::new()).collect();
        waiting.first_mut()?.push(self.leave());
        let (mut loops, mut position, mut is_reached) = (Vec::<CurrentLoop>::new(), 0, false);
        while position < routine.blocks.len() {
            // The rounds that an unrolled loop has left, if it starts again.
            let mut again = None;
            while let Some(ended) = loops.pop_if(|it| it.blocks.end == position) {
                let ways_back = &mut waiting[ended.blocks.start];
                match ended.form {
                    LoopForm::Kept { phis } => {
                        self.close_loop(&phis, &std::mem::take(ways_back))?
                    }
                    LoopForm::Unrolled { .. } if ways_back.is_empty() => {}
                    LoopForm::Unrolled { rounds_left } => {
                        (position, again) = (ended.blocks.start, Some(rounds_left));
                    }
                }
            }
            let block = &routine.blocks[position];
            is_reached = self.arrive(std::mem::take(&mut waiting[position]));
            if let Some((id, end)) = block.starts_loop.filter(|_| is_reached) {
                let blocks = position..end;
                let rounds = again.or_else(|| self.rounds_to_unroll(id, routine, &blocks));
                // The walk may not know the bound, and then a way back remains after the last round.
                let form = match rounds.and_then(|rounds| rounds.checked_sub(1)) {
                    Some(rounds_left) => LoopForm::Unrolled { rounds_left },
                    None => LoopForm::Kept { phis: self.open_loop(id)? },
                };
                loops.push(CurrentLoop { blocks, form });
            }
            if is_reached {
                for edge in self.walk_block(block, arguments)? {
                    let way = self.take(edge, &routine.blocks[edge.target])?;
                    waiting[edge.target].push(way);
                }
            }
            position += 1;
        }
        Some(is_reached)
    }

    /// A value that is used after its loop might come from any round, so such a loop stays as it is.
    fn rounds_to_unroll(
        &mut self,
        id: InstrId,
        routine: &Routine,
        blocks: &Range<usize>,
    ) -> Option<u32> {
        let (&rounds, later) = (self.unrolled.get(&id)?, &routine.blocks[blocks.end..]);
        self.tracer.charge(
            later.iter().map(|block| 1 + block.ops.len()).sum::<usize>() / WORDS_FOR_A_VALUE,
        )?;
        let own = routine.blocks[blocks.clone()].iter().flat_map(|block| &block.ops);
        let own: FxHashSet<_> = own.flat_map(|op| op.result.rows()).collect();
        let operands = later.iter().flat_map(|block| &block.ops).flat_map(|op| &op.operands);
        let moved = later.iter().flat_map(|block| &block.edges).flat_map(|edge| &edge.moves);
        let mut read = operands.map(|it| it.register).chain(moved.map(|&(_, from)| from));
        read.all(|register| !own.contains(&register.row)).then_some(rounds)
    }

    /// Gives the edges by which it can be left.
    fn walk_block<'b>(
        &mut self,
        block: &'b OpBlock,
        arguments: Option<&[(Shape, Argument)]>,
    ) -> Option<&'b [OpEdge]> {
        self.tracer.charge(1 + block.ops.len())?;
        for row in phi_rows(block).rev() {
            self.tracer.frame.rows[row as usize] = self.tracer.words.pop()?;
        }
        for op in &block.ops {
            let tracer = &mut self.tracer;
            match (&op.action, arguments) {
                (Action::Call(routine), _) => {
                    let registers = op.operands.iter().map(|operand| operand.register);
                    let passed: Vec<_> = registers.map(|it| (it.shape, tracer.read(it))).collect();
                    if !self.call(*routine, Some(&passed))? {
                        return Some(&[]);
                    }
                }
                (Action::Parameter(index), Some(arguments)) => {
                    let (_, argument) = arguments.get(*index).filter(|it| it.0 == op.shape)?;
                    tracer.write(op.result, argument.clone());
                }
                (Action::Branch, _) => {
                    let condition =
                        tracer.component(*op.operands.first().filter(|it| it.components() > 0)?, 0);
                    match tracer.graph.known(condition) {
                        Some(0) => return block.edges.get(1..),
                        Some(_) => return block.edges.get(..1),
                        None => tracer.keep(op)?,
                    }
                }
                (Action::Nothing, _) => {}
                (Action::Constant(vector), _) => tracer.constant(op, vector),
                (Action::Alu(alu), _) => tracer.alu(op, alu)?,
                (Action::Private { variable, .. }, _) => tracer.point_at_variable(op, *variable)?,
                (Action::Copy(sides), _) => tracer.copy(op, sides)?,
                (Action::Move(rows), _) => {
                    let held = &mut tracer.frame.rows;
                    rows.iter().for_each(|&(to, from)| held[to as usize] = held[from as usize]);
                }
                _ => match tracer.place(op, 0) {
                    Some(place) => tracer.access(op, place)?,
                    None => tracer.keep(op)?,
                },
            }
            if self.tracer.probed == Some(op.id) {
                self.show(op)?;
            }
        }
        Some(&block.edges)
    }

    /// The machine records a value where it meets its instruction, so that has to be there.
    fn show(&mut self, op: &Op) -> Option<()> {
        let shown = Op::new(op.id, Action::Nothing, &[op.shape.into()], Shape::new(0, 0));
        let value = self.tracer.read(op.result).rows;
        self.tracer.keep_with(shown, &[value.into()]).map(drop)
    }

    fn leave(&mut self) -> Way {
        let Tracer { graph, block, words, .. } = &mut self.tracer;
        let exits = &mut graph.blocks[*block].exits;
        exits.push(Exit::default());
        Way { from: (*block, exits.len() - 1), words: words.clone() }
    }

    fn take(&mut self, edge: &OpEdge, target: &OpBlock) -> Option<Way> {
        let (mut way, mut moved) = (self.leave(), FxHashMap::default());
        let tracer = &mut self.tracer;
        tracer.charge(way.words.len() / WORDS_FOR_A_VALUE)?;
        for &(to, from) in &edge.moves {
            // A phi of pointers would have to be told apart for each lane.
            tracer.pointee(from).is_none().then_some(())?;
            for (to, from) in to.rows().zip(from.rows()) {
                let value = moved.get(&from).copied().unwrap_or(tracer.frame.rows[from as usize]);
                moved.insert(to, value);
            }
        }
        for row in phi_rows(target) {
            way.words.push(*moved.get(&row)?);
        }
        Some(way)
    }

    /// Goes on where these ways meet. Tells whether there are any.
    fn arrive(&mut self, mut ways: Vec<Way>) -> bool {
        let Some(mut words) = ways.first_mut().map(|way| std::mem::take(&mut way.words)) else {
            return false;
        };
        let (graph, from) = (&mut self.tracer.graph, ways[0].from.0);
        let mut condition = None;
        // The way into a call needs no new block, and often the way out does not either.
        if ways.len() == 1 && from + 1 == graph.blocks.len() && graph.blocks[from].exits.len() == 1
        {
            graph.blocks[from].exits.clear();
        } else {
            condition = branches::flatten(graph, ways.iter().map(|way| way.from.0));
            match condition {
                Some(_) => self.tracer.block = graph.blocks.len() - 1,
                None => self.start_block(&ways),
            }
        }
        let Tracer { graph, block, .. } = &mut self.tracer;
        for (position, word) in words.iter_mut().enumerate() {
            let others = ways[1..].iter().map(|way| way.words[position]);
            if others.clone().all(|other| other == *word) {
                continue;
            }
            let values: Values =
                [*word].into_iter().chain(others).map(|it| graph.resolved(it)).collect();
            *word = match (condition, &values[..]) {
                (_, [first, others @ ..]) if others.iter().all(|other| other == first) => *first,
                (Some(condition), &[first, second]) => graph.append(
                    *block,
                    NodeKind::Compute(AluOp::Bcsel),
                    &[condition, first, second],
                ),
                _ => graph.append(*block, NodeKind::Phi, &values),
            };
        }
        self.tracer.words = words;
        true
    }

    fn start_block(&mut self, ways: &[Way]) {
        let blocks = &mut self.tracer.graph.blocks;
        self.tracer.block = blocks.len();
        blocks.push(Block { innermost_loop: self.innermost_loop, ..Block::default() });
        self.connect(ways, self.tracer.block);
    }

    fn connect(&mut self, ways: &[Way], target: usize) {
        let blocks = &mut self.tracer.graph.blocks;
        for &Way { from: (block, exit), .. } in ways {
            blocks[block].exits[exit].target = target;
            blocks[target].entrances.push((block, exit));
        }
    }

    fn open_loop(&mut self, id: InstrId) -> Option<Vec<Value>> {
        let (entry, graph) = (self.leave(), &mut self.tracer.graph);
        let (start, parent) = (graph.blocks.len(), self.innermost_loop.replace(graph.loops.len()));
        graph.loops.push(Loop { id, blocks: start..start, parent });
        self.start_block(&[entry]);
        let Tracer { graph, words, .. } = &mut self.tracer;
        for word in words.iter_mut() {
            *word = graph.unlisted(start, NodeKind::Phi, &[graph.resolved(*word)]);
        }
        self.tracer.charge(0).map(|()| self.tracer.words.clone())
    }

    fn close_loop(&mut self, phis: &[Value], ways_back: &[Way]) -> Option<()> {
        // With an empty last block, no two loops end in one place, and what follows starts a block.
        self.start_block(&[]);
        let graph = &mut self.tracer.graph;
        let ended = &mut graph.loops[self.innermost_loop?];
        (ended.blocks.end, self.innermost_loop) = (graph.blocks.len(), ended.parent);
        let (start, mut needed) = (ended.blocks.start, Vec::new());
        for (position, &phi) in phis.iter().enumerate() {
            let first = graph.nodes[phi].operands[0];
            let later: Values =
                ways_back.iter().map(|way| graph.resolved(way.words[position])).collect();
            if later.iter().all(|&value| value == phi || value == first) {
                graph.replace(phi, first);
            } else {
                graph.nodes[phi].operands.extend(later);
                needed.push(phi);
            }
        }
        graph.blocks[start].values.splice(..0, needed);
        self.connect(ways_back, start);
        Some(())
    }
}

/// A phi gets its value on the way into its block, so its op does nothing.
fn phi_rows(block: &OpBlock) -> impl DoubleEndedIterator<Item = u32> {
    let phis = block.ops.iter().filter(|op| matches!(op.action, Action::Nothing));
    phis.flat_map(|phi| phi.result.rows())
}
