//! Writes a graph out as a routine.

use super::allocate::{Allocation, Seat};
use super::graph::{Exit, Graph, Node, NodeKind, Value};
use crate::interp::program::action::Action;
use crate::interp::program::registers::Register;
use crate::interp::program::routine::{Op, OpBlock, OpEdge, Routine, RowOp};
use crate::ir::AluOp::{self, Mov};
use crate::ir::{InstrId, Shape};
use crate::semantics::{Vector, lanes};

/// An op that is kept needs each operand and its result in consecutive rows. So those pass through rows of
/// their own, after all the others. The result comes first, and may take this many.
const RESULT_ROWS: u32 = 32;

struct Emitter<'a> {
    graph: &'a Graph,
    allocation: &'a Allocation,
    routine: Routine,
    ops: Vec<Op>,
    /// Those since the last op.
    row_ops: Vec<RowOp>,
}

pub fn emit(graph: &Graph, allocation: &Allocation, open_loops: &[Option<InstrId>]) -> Routine {
    let routine = Routine { rows: (allocation.rows + RESULT_ROWS) as usize, ..Routine::default() };
    let mut emitter = Emitter { graph, allocation, routine, ops: Vec::new(), row_ops: Vec::new() };
    for (number, block) in graph.blocks.iter().enumerate() {
        block.values.iter().for_each(|&value| emitter.value(number, value));
        let mut emitted = OpBlock {
            ops: std::mem::take(&mut emitter.ops),
            lead_out: std::mem::take(&mut emitter.row_ops),
            edges: block.exits.iter().map(|exit| emitter.edge(number, exit)).collect(),
            ..OpBlock::default()
        };
        emitted.toll = open_loops[number].map(|id| (id, effort(&emitted)));
        emitter.routine.blocks.push(emitted);
    }
    emitter.routine
}

impl Emitter<'_> {
    fn row(&self, value: Value) -> u32 {
        self.allocation.seats[value].row
    }

    fn value(&mut self, block: usize, value: Value) {
        let Node { kind, operands, .. } = &self.graph.nodes[value];
        let passage = self.allocation.rows;
        match kind {
            NodeKind::Constant(word) => {
                let vector = Vector::exact(32, word.map(u64::from));
                self.routine.variables.push((single(self.row(value)), vector));
            }
            NodeKind::Compute(kernel) => {
                let row =
                    |position: usize| self.row(*operands.get(position).unwrap_or(&operands[0]));
                self.define(block, value, *kernel, [0, 1, 2].map(row));
            }
            NodeKind::Part(part) => self.define(block, value, Mov, [passage + part; 3]),
            NodeKind::Choose { access, is_store } => {
                let rows = operands[1..].iter().map(|&it| self.row(it)).collect();
                let action = Action::Choose { rows, is_store: *is_store };
                let index = single(self.row(operands[0])).into();
                let op = Op::new(*access, action, &[index], Shape::scalar(32));
                self.push(Op { result: single(self.row(value)), ..op });
            }
            NodeKind::Kept(op) => self.kept(Op::clone(op), operands),
            NodeKind::Phi | NodeKind::Same => {}
        }
    }

    fn define(&mut self, block: usize, value: Value, kernel: AluOp, from: [u32; 3]) {
        let (Seat { row, outlives_loop }, passage) =
            (self.allocation.seats[value], self.allocation.rows);
        let Some(within) = self.graph.loops_around(block).next().filter(|_| outlives_loop) else {
            return self.row_ops.push(RowOp { kernel, to: row, from });
        };
        if kernel != Mov {
            self.row_ops.push(RowOp { kernel, to: passage, from });
        }
        let rows = [(row, if kernel == Mov { from[0] } else { passage })];
        self.push(Op::new(within.id, Action::Move(rows[..].into()), &[], Shape::new(0, 0)));
    }

    fn kept(&mut self, mut op: Op, mut values: &[Value]) {
        op.result.row = self.allocation.rows;
        let mut next_row = self.allocation.rows + RESULT_ROWS.max(op.result.rows().len() as u32);
        for operand in &mut op.operands {
            let own;
            (own, values) = values.split_at(operand.register.rows().len());
            if let [only] = own {
                operand.register.row = self.row(*only);
                continue;
            }
            operand.register.row = next_row;
            for &value in own {
                self.row_ops.push(RowOp { kernel: Mov, to: next_row, from: [self.row(value); 3] });
                next_row += 1;
            }
        }
        let routine = &mut self.routine;
        routine.rows = routine.rows.max(next_row as usize);
        let pointer_rows = op.result.pointer_row.map_or(0, |row| row as usize + 1);
        routine.pointer_rows = routine.pointer_rows.max(pointer_rows);
        self.push(op);
    }

    fn push(&mut self, op: Op) {
        self.ops.push(Op { lead_in: std::mem::take(&mut self.row_ops), ..op });
    }

    fn edge(&self, from: usize, Exit { target, moves }: &Exit) -> OpEdge {
        let repeated = self.graph.loops_around(*target).next().filter(|_| *target <= from);
        // The way back to a loop's start ranks just after the loop's last block.
        let rank = repeated.map_or(2 * target, |it| 2 * it.blocks.end - 1);
        let moves =
            moves.iter().map(|&(phi, source)| (single(self.row(phi)), single(self.row(source))));
        OpEdge { target: *target, rank, moves: moves.collect(), open_phis: Vec::new() }
    }
}

fn single(row: u32) -> Register {
    Register { row, shape: Shape::scalar(32), pointer_row: None }
}

/// Roughly how long a block takes, where a sum of two rows counts 1.
fn effort(block: &OpBlock) -> u64 {
    const OF_A_BLOCK: u64 = 10;
    let of_ops = block.ops.iter().map(|op| match op.action {
        Action::Branch | Action::Move(_) | Action::Choose { .. } => 10,
        Action::Texture(_) => 3_000,
        _ => 1_000,
    });
    let row_ops = block.ops.iter().flat_map(|op| &op.lead_in).chain(&block.lead_out);
    let of_row_ops = row_ops.map(|op| if lanes::is_slow(op.kernel) { 25 } else { 1 });
    let of_moves = block.edges.iter().map(|edge| edge.moves.len() as u64);
    OF_A_BLOCK + of_ops.chain(of_row_ops).chain(of_moves).sum::<u64>()
}
