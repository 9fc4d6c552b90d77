//! What is known at one point of the walk through a shader.

use super::graph::{Graph, NodeKind, PROLOGUE, Value, Values};
use crate::interp::program::memory_map::MemoryMap;
use crate::interp::program::registers::{Register, RowOperand};
use crate::interp::program::routine::Op;
use crate::ir::{AluOp, InstrId, VarId};
use crate::limits;
use crate::semantics::lanes;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::Range;

pub struct Tracer<'a> {
    pub memory: &'a MemoryMap,
    pub probed: Option<InstrId>,
    pub graph: Graph,
    /// The block that is being filled.
    pub block: usize,
    /// What each word of each variable holds: first the globals, and then those of each call in progress.
    pub words: Vec<Value>,
    /// Where each variable lies among those.
    pub variables: FxHashMap<VarId, Range<u32>>,
    pub frame: Frame,
    /// The ops in the prologue, by their instructions and operands, each with its result.
    hoisted: FxHashMap<(InstrId, Values), Argument>,
    pointer_rows: u32,
    work: usize,
}

/// What the registers of one call hold.
#[derive(Default)]
pub struct Frame {
    pub rows: Vec<Value>,
    pub pointers: Vec<Option<Pointee>>,
}

/// What one register holds.
#[derive(Clone)]
pub struct Argument {
    pub rows: Values,
    pub pointee: Option<Pointee>,
}

#[derive(Clone)]
pub enum Pointee {
    Variable(Place),
    /// The machine will know, and keep it in this row of its pointers.
    Memory(u32),
}

/// A part of a variable.
#[derive(Clone)]
pub struct Place {
    /// The words at which it may start. There are several once an index is not a constant.
    pub starts: SmallVec<[u32; 2]>,
    /// Which of those it is.
    pub choice: Option<Value>,
    /// Where the variable ends.
    pub end: u32,
}

/// What an op that is kept counts toward the limit, since it takes more room than a value.
const WORK_FOR_AN_OP: usize = 8;

impl<'a> Tracer<'a> {
    pub fn new(memory: &'a MemoryMap, probed: Option<InstrId>) -> Self {
        let (graph, words, variables, frame, hoisted) = Default::default();
        let (block, pointer_rows, work) = (PROLOGUE, 0, 0);
        Self { memory, probed, graph, block, words, variables, frame, hoisted, pointer_rows, work }
    }

    /// Counts work that is about to be done. Each value so far counts too.
    pub fn charge(&mut self, work: usize) -> Option<()> {
        self.work = self.work.saturating_add(work);
        (self.work.saturating_add(self.graph.nodes.len()) <= limits::STREAMLINING).then_some(())
    }

    pub fn word(&mut self, word: u32) -> Value {
        self.graph.constant(Some(word))
    }

    /// Of constants it gives a constant, so that an index or a branch that depends on those is settled.
    pub fn compute(&mut self, kernel: AluOp, operands: &[Value]) -> Value {
        let known =
            |position: usize| self.graph.known(*operands.get(position).or(operands.first())?);
        match (kernel, [0, 1, 2].map(known)) {
            (_, [Some(x), Some(y), Some(z)]) => {
                let mut result = [0];
                lanes::compute(kernel, (&mut result[..], [&[x][..], &[y], &[z]]));
                self.word(result[0])
            }
            (AluOp::Bcsel, [Some(test), ..]) if operands.len() == 3 => {
                operands[if test != 0 { 1 } else { 2 }]
            }
            _ => self.graph.append(self.block, NodeKind::Compute(kernel), operands),
        }
    }

    /// One component of an operand of up to 32 bits.
    pub fn component(&self, operand: RowOperand, component: u8) -> Value {
        self.frame.rows[operand.row(component) as usize]
    }

    pub fn pointee(&self, register: Register) -> Option<&Pointee> {
        self.frame.pointers[register.pointer_row? as usize].as_ref()
    }

    pub fn read(&self, register: Register) -> Argument {
        let rows = register.rows().map(|row| self.frame.rows[row as usize]).collect();
        Argument { rows, pointee: self.pointee(register).cloned() }
    }

    pub fn write(&mut self, register: Register, Argument { rows, pointee }: Argument) {
        register.rows().zip(rows).for_each(|(row, value)| self.frame.rows[row as usize] = value);
        if let Some(row) = register.pointer_row {
            self.frame.pointers[row as usize] = pointee;
        }
    }

    /// Leaves an op to the machine. That cannot be done if it needs the address of a variable.
    pub fn keep(&mut self, op: &Op) -> Option<()> {
        let arguments: Vec<_> = op.operands.iter().map(|it| self.read(it.register)).collect();
        let result = self.keep_with(op.clone(), &arguments)?;
        self.write(op.result, result);
        Some(())
    }

    pub fn keep_with(&mut self, mut op: Op, arguments: &[Argument]) -> Option<Argument> {
        let operands: Values = arguments.iter().flat_map(|it| it.rows.iter().copied()).collect();
        // Such as the load of a uniform.
        let is_shared = op.is_shareable
            && self.probed != Some(op.id)
            && operands.iter().all(|&operand| self.graph.is_in_prologue(operand));
        let key = is_shared.then(|| (op.id, operands.clone()));
        if let Some(result) = key.as_ref().and_then(|key| self.hoisted.get(key)) {
            return Some(result.clone());
        }
        self.charge(WORK_FOR_AN_OP)?;
        for (operand, argument) in op.operands.iter_mut().zip(arguments) {
            operand.register.pointer_row = match argument.pointee {
                Some(Pointee::Variable(_)) => return None,
                Some(Pointee::Memory(row)) => Some(row),
                None => None,
            };
        }
        op.result.pointer_row = op.result.pointer_row.map(|_| self.pointer_rows);
        self.pointer_rows += u32::from(op.result.pointer_row.is_some());

        let (block, register) = (if is_shared { PROLOGUE } else { self.block }, op.result);
        let whole = self.graph.append(block, NodeKind::Kept(Box::new(op)), &operands);
        let parts = 0..register.rows().len() as u32;
        let rows = parts.map(|part| self.graph.append(block, NodeKind::Part(part), &[whole]));
        let result =
            Argument { rows: rows.collect(), pointee: register.pointer_row.map(Pointee::Memory) };
        self.hoisted.extend(key.map(|key| (key, result.clone())));
        Some(result)
    }
}

impl From<Values> for Argument {
    fn from(rows: Values) -> Self {
        Self { rows, pointee: None }
    }
}
