//! Turns a function into a routine: gives each value its registers, and each phi its moves.

use super::action::{Action, Pick};
use super::decode::Decoder;
use super::promises::OpPromises;
use super::promotion::{Promoted, varying_index};
use super::registers::{Register, RowOperand};
use super::roles;
use super::routine::{Op, OpBlock, OpEdge, Routine};
use super::variables::indices_toward_handle;
use crate::analysis::Structure;
use crate::interp::inputs::Role;
use crate::interp::{Name, Space};
use crate::ir::*;

use la_arena::ArenaMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

struct RoutineBuilder<'a> {
    shader: &'a Shader,
    decoder: &'a Decoder<'a>,
    roles: &'a ArenaMap<InstrId, Role>,
    promoted: &'a Promoted,
    pointers: FxHashSet<InstrId>,
    registers: FxHashMap<InstrId, Register>,
    variables: FxHashMap<VarId, Register>,
    free_values: Vec<InstrId>,
    routine: Routine,
}

pub fn assemble(
    body: &Body,
    decoder: &Decoder,
    roles: &ArenaMap<InstrId, Role>,
    promoted: &Promoted,
) -> Routine {
    let (shader, pointers) = (decoder.shader, pointers(decoder.shader, body, promoted));
    let (registers, variables, free_values, routine) = Default::default();
    RoutineBuilder {
        shader,
        decoder,
        roles,
        promoted,
        pointers,
        registers,
        variables,
        free_values,
        routine,
    }
    .assemble(body)
}

impl RoutineBuilder<'_> {
    /// The routine starts with a block of its own, so the function's block n is its block n + 1.
    fn assemble(mut self, body: &Body) -> Routine {
        let structure = Structure::of(self.shader, body);
        let entry = OpEdge { target: 1, rank: 2, ..OpEdge::default() };
        let mut blocks = vec![OpBlock { edges: smallvec![entry], ..OpBlock::default() }];
        let swayed = swayed_blocks(&structure);
        for (number, block) in structure.blocks.iter().enumerate() {
            let branch = match body.items.get(block.items.end) {
                Some(&Item::Open(id)) if !self.shader[id].is_loop() => Some(id),
                _ => None,
            };
            let ops = block.instrs(body).chain(branch).map(|id| self.op(id)).collect();
            let edges = structure.successors[number].iter().map(|&to| edge(&structure, number, to));
            let swayed = structure
                .opened_after(number)
                .map_or(0..0, |it| swayed[it].start + 1..swayed[it].end + 1);
            let innermost = block.innermost_loop.map(|it| &structure.constructs[it]);
            let starts_loop = innermost
                .filter(|it| it.blocks.start == number)
                .map(|it| (it.id, it.blocks.end + 1));
            blocks.push(OpBlock {
                ops,
                edges: edges.collect(),
                swayed,
                starts_loop,
                ..OpBlock::default()
            });
        }
        blocks.push(OpBlock::default());
        for number in 0..structure.blocks.len() {
            let phis: Vec<_> = structure.blocks[number].phis(self.shader, body).collect();
            if !phis.is_empty() {
                self.connect_phis(&mut blocks, &structure, number + 1, &phis);
            }
        }

        let is_result =
            |id: &&InstrId| self.shader[**id].has_value() && self.shader[**id].deref().is_none();
        for &id in body.outputs.iter().filter(is_result) {
            let output = (self.shader[id].number, self.op(id));
            self.routine.outputs.push(output);
        }
        blocks[0].ops =
            std::mem::take(&mut self.free_values).into_iter().map(|id| self.op(id)).collect();
        Routine { blocks, ..self.routine }
    }

    /// Puts the moves that a block's phis stand for on the edges into it.
    fn connect_phis(
        &mut self,
        blocks: &mut [OpBlock],
        structure: &Structure,
        target: usize,
        phis: &[InstrId],
    ) {
        let shader = self.shader;
        let mut arriving = FxHashMap::default();
        for &phi in phis {
            arriving.extend(shader[phi].incoming().map(|(from, src)| ((phi, from), src.value)));
        }
        let is_own: FxHashSet<_> = phis.iter().collect();
        let entry = (target == 1).then_some(0);
        for from in structure.predecessors[target - 1].iter().map(|from| from + 1).chain(entry) {
            let label = from.checked_sub(1).map(|from| structure.blocks[from].id);
            let (mut saved, mut moves, mut open_phis) = (Vec::new(), Vec::new(), Vec::new());
            for &phi in phis {
                let result = self.register(phi);
                match label.and_then(|label| arriving.get(&(phi, label))) {
                    // All phis read before any of them writes.
                    Some(value) if is_own.contains(value) => {
                        let spare = self.allocate(result.shape, result.pointer_row.is_some());
                        saved.push((spare, self.register(*value)));
                        moves.push((result, spare));
                    }
                    Some(&value) => moves.push((result, self.register(value))),
                    None => {
                        open_phis.push((result, self.operands_from_outside(structure, target, phi)))
                    }
                }
            }
            saved.extend(moves);
            if let Some(edge) = blocks[from].edges.iter_mut().find(|edge| edge.target == target) {
                (edge.moves, edge.open_phis) = (saved, open_phis);
            }
        }
    }

    /// A phi's operands from blocks that the fragment lacks. They are sorted by label, so that the input
    /// `edge` picks the same one however the phi lists them.
    fn operands_from_outside(
        &mut self,
        structure: &Structure,
        target: usize,
        phi: InstrId,
    ) -> Vec<Register> {
        let shader = self.shader;
        let inside: FxHashSet<_> = structure.predecessors[target - 1]
            .iter()
            .map(|&from| structure.blocks[from].id)
            .collect();
        let mut operands: Vec<_> = shader[phi]
            .incoming()
            .filter(|(from, _)| !inside.contains(from))
            .map(|(from, src)| (from, src.value))
            .collect();
        sort_by_rank(&mut operands, |&(from, _)| match shader.blocks[from].label {
            Label::Written(number) => number.into(),
            _ => 0,
        });
        operands.into_iter().map(|(_, value)| self.register(value)).collect()
    }

    fn op(&mut self, id: InstrId) -> Op {
        let (shader, instr) = (self.shader, &self.shader[id]);
        let srcs = if instr.is_phi() { &[] } else { &instr.srcs[..] };
        let srcs = srcs.iter().copied().chain(indices_toward_handle(shader, id));
        let operand =
            |src: Src| RowOperand { register: self.register(src.value), swizzle: src.swizzle };
        let operands: SmallVec<[_; 3]> = srcs.map(operand).collect();
        let result = self.register(id);
        let action = self.as_move(id, &operands, result).unwrap_or_else(|| self.decoder.decode(id));
        Op {
            id,
            is_shareable: is_shareable(shader, instr, &action),
            is_volatile: instr.intrinsic_op().is_some()
                && shader.is_volatile(instr)
                && !is_system_value(shader, instr),
            is_atomic_access: instr.indices().has_access("atomic"),
            promises: OpPromises::of(shader, instr),
            leeway: self.decoder.leeways.get(id),
            conversion: self.decoder.conversion(instr).unwrap_or_default(),
            action,
            operands,
            result,
            shape: instr.shape(),
            role: self.roles.get(id).copied().unwrap_or_default(),
            float_components: roles::float_components(shader, self.roles, id),
            lead_in: Vec::new(),
        }
    }

    /// A `mov`, a `vecN` and an access to a variable in registers only copy rows.
    fn as_move(
        &mut self,
        id: InstrId,
        operands: &[RowOperand],
        result: Register,
    ) -> Option<Action> {
        let instr = &self.shader[id];
        if let Some(label) = self.promoted.label(self.shader, id) {
            return Some(Action::Label(label));
        }
        if instr.alu_op().is_some_and(|op| op.info().is_copy) && result.pointer_row.is_none() {
            let first_rows = operands.iter().flat_map(|&operand| {
                (0..operand.components()).map(move |component| operand.row(component))
            });
            let rows = first_rows.flat_map(|row| row..row + result.rows_per_component());
            return Some(Action::Move(result.rows().zip(rows).collect()));
        }
        let deref = instr.srcs.first()?.value;
        let held = self.rows_of_variable(deref)?;
        if let Some(Src { value, swizzle }) = varying_index(self.shader, deref) {
            let (variable, _) = self.promoted.words(deref)?;
            return Some(Action::Pick(Box::new(Pick {
                name: Name::word(Space::Variable, self.shader.variables[variable].name.clone()),
                index: RowOperand { register: self.register(value), swizzle },
                length: self.decoder.length(deref)?,
                first: held,
            })));
        }
        Some(Action::Move(match instr.intrinsic_op()? {
            IntrinsicOp::LoadDeref => result.rows().zip(held).collect(),
            IntrinsicOp::CopyDeref => {
                held.zip(self.rows_of_variable(instr.srcs.get(1)?.value)?).collect()
            }
            _ => {
                let moves = (0..16).zip(held.zip(operands.get(1)?.register.rows()));
                let written =
                    moves.filter(|(component, _)| instr.write_mask() >> component & 1 == 1);
                written.map(|(_, rows)| rows).collect()
            }
        }))
    }

    /// The rows that a deref points at, if its variable is kept in registers.
    fn rows_of_variable(&mut self, deref: InstrId) -> Option<std::ops::Range<u32>> {
        let (variable, words) = self.promoted.words(deref)?;
        if !self.variables.contains_key(&variable) {
            let start = self.promoted.start_of(self.decoder, variable);
            let register = self.allocate(Shape::new(32, start.components.len() as u8), false);
            self.variables.insert(variable, register);
            self.routine.variables.push((register, start));
        }
        let first = self.variables[&variable].row;
        Some(first + words.start..first + words.end)
    }

    fn register(&mut self, id: InstrId) -> Register {
        self.registers.get(&id).copied().unwrap_or_else(|| {
            let register = self.allocate(self.shader[id].shape(), self.pointers.contains(&id));
            self.free_values.extend(self.shader[id].is_free().then_some(id));
            self.registers.insert(id, register);
            register
        })
    }

    fn allocate(&mut self, shape: Shape, may_point: bool) -> Register {
        let routine = &mut self.routine;
        let pointer_row = may_point.then_some(routine.pointer_rows as u32);
        let register = Register { row: routine.rows as u32, shape, pointer_row };
        routine.rows += register.rows().len();
        routine.pointer_rows += usize::from(may_point);
        register
    }
}

fn edge(structure: &Structure, from: usize, to: usize) -> OpEdge {
    let repeated = structure.blocks[from].innermost_loop.filter(|_| to <= from);
    // The way back to a loop's start ranks just after the loop's last block.
    let rank =
        repeated.map_or(2 * (to + 1), |inner| 2 * structure.constructs[inner].blocks.end + 1);
    OpEdge { target: to + 1, rank, ..OpEdge::default() }
}

/// For each `if`, the blocks that depend on it. A jump in it makes that the whole loop, or all the rest.
fn swayed_blocks(structure: &Structure) -> Vec<std::ops::Range<usize>> {
    let constructs = &structure.constructs;
    // Whether each construct has a jump out of it to its loop, and one to the end of the function.
    let mut leaves = vec![[false; 2]; constructs.len()];
    for block in &structure.blocks {
        if let Some((jump, (construct, _))) = block.jump.zip(block.within) {
            leaves[construct][usize::from(!matches!(jump, Jump::Break | Jump::Continue))] = true;
        }
    }
    for &inner in &structure.inner_first {
        leaves[inner][0] &= !constructs[inner].is_loop;
        if let Some(outer) = structure.parent(inner) {
            leaves[outer] = [0, 1].map(|kind| leaves[outer][kind] || leaves[inner][kind]);
        }
    }
    let swayed = |construct: usize| {
        let before = structure.block_before(construct);
        let widest = before.innermost_loop.filter(|_| leaves[construct][0]).unwrap_or(construct);
        if !leaves[widest][1] {
            return constructs[widest].blocks.clone();
        }
        let outermost = structure.loops_around(before).min().unwrap_or(construct);
        constructs[outermost].blocks.start..structure.blocks.len()
    };
    (0..constructs.len()).map(swayed).collect()
}

/// What a pointer can be stored in.
#[derive(PartialEq, Eq, Hash)]
enum Holder {
    Register(InstrId),
    Variable(VarId),
}

impl Holder {
    fn at(shader: &Shader, address: InstrId) -> Option<Self> {
        match shader[address].intrinsic_op() {
            Some(IntrinsicOp::DeclReg) => Some(Self::Register(address)),
            _ => shader.deref_variable(address).map(Self::Variable),
        }
    }
}

/// The values that may be pointers. Moves, selects, phis, registers and variables pass a pointer on. One into
/// the printf buffer survives any arithmetic.
fn pointers(shader: &Shader, body: &Body, promoted: &Promoted) -> FxHashSet<InstrId> {
    use IntrinsicOp::*;
    // Each sweep follows one more way back through a loop. A pointer that is missed stops its run.
    const SWEEPS: usize = 8;
    let (mut all, mut printf) = (FxHashSet::default(), FxHashSet::default());
    let mut holders = FxHashSet::default();
    for _ in 0..SWEEPS {
        let known = all.len() + printf.len() + holders.len();
        for id in body.instrs() {
            let instr = &shader[id];
            let passes_on = match instr.alu_op() {
                Some(op) => op == AluOp::Mov || op.info().family == AluOp::Bcsel,
                None => instr.is_phi(),
            };
            let is_printf = instr.intrinsic_op() == Some(LoadPrintfBufferAddress)
                || (passes_on || instr.alu_op().is_some())
                    && instr.reads_any(|src| printf.contains(&src));
            let holder = |position: usize| Holder::at(shader, instr.srcs.get(position)?.value);
            let stores_one = |position: usize| {
                instr.srcs.get(position).is_some_and(|src| all.contains(&src.value))
            };
            match instr.intrinsic_op() {
                Some(StoreReg | StoreRegIndirect) if stores_one(0) => holders.extend(holder(1)),
                Some(StoreDeref) if stores_one(1) => holders.extend(holder(0)),
                _ => {}
            }
            let makes_one = match instr.intrinsic_op() {
                Some(LoadReg | LoadRegIndirect | LoadDeref) => {
                    !holders.is_empty() && holder(0).is_some_and(|it| holders.contains(&it))
                }
                Some(op) => instr.is_handle() || matches!(op, LoadParam | DeclReg),
                None => instr.deref().is_some() && promoted.words(id).is_none(),
            };
            if is_printf || makes_one || passes_on && instr.reads_any(|src| all.contains(&src)) {
                all.insert(id);
                printf.extend(is_printf.then_some(id));
            }
        }
        if all.len() + printf.len() + holders.len() == known {
            break;
        }
    }
    all
}

/// Such a load does not count as volatile: no one else writes there, and lowering drops the flag.
fn is_system_value(shader: &Shader, access: &Instr) -> bool {
    let deref = access.srcs.first().and_then(|src| shader[src.value].deref());
    deref.is_some_and(|deref| deref.storage() == Storage::System)
}

fn is_shareable(shader: &Shader, instr: &Instr, action: &Action) -> bool {
    let storage = || match instr.class()? {
        (_, Addressing::Deref) => Some(shader[instr.srcs.first()?.value].deref()?.storage()),
        _ => instr.io_storage().or_else(|| Some(Access::of(instr)?.storage)),
    };
    match action {
        Action::Load(_) => {
            matches!(storage(), Some(Storage::Uniform | Storage::Ubo | Storage::PushConst))
        }
        Action::Point(_)
        | Action::Member { .. }
        | Action::Element(_)
        | Action::Cast(_)
        | Action::Descriptor(..)
        | Action::DescriptorSet
        | Action::Forward
        | Action::Barycentric(_)
        | Action::BufferSize(_) => true,
        _ => false,
    }
}
