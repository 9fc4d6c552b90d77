//! One function as the machine runs it: blocks of ops, the edges between them, and their registers.

use super::decode::Decoder;
use super::promotion::{Promoted, varying_index};
use super::roles;
use super::{Action, Pick};
use crate::analysis::Structure;
use crate::interp::inputs::Role;
use crate::interp::{Name, Space};
use crate::ir::*;
use crate::semantics::Vector;
use la_arena::ArenaMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

#[derive(Default)]
pub struct Routine {
    /// The first reads the values from outside a fragment. The last is the end, and is empty.
    pub blocks: Vec<Block>,
    pub rows: usize,
    pub pointer_rows: usize,
    /// The variables that are kept in registers, and what they start with.
    pub variables: Vec<(Register, Vector)>,
    /// The values that a fragment ends in, with their numbers.
    pub outputs: Vec<(u64, Op)>,
}

#[derive(Default)]
pub struct Block {
    /// If it ends in an `if`, that is its last op.
    pub ops: Vec<Op>,
    /// An `if`'s first arm comes first.
    pub edges: SmallVec<[Edge; 2]>,
}

#[derive(Default)]
pub struct Edge {
    pub target: usize,
    /// Of the lanes that wait at edges, those of the lowest rank go on first. Ranks follow program
    /// order, and the way back to a loop's start ranks after its last block. So lanes that an `if` or a
    /// loop has parted meet again at its end.
    pub rank: usize,
    /// What the phis at the target get: where to, and where from.
    pub moves: Vec<(Register, Register)>,
    /// The phis that have no operand for this edge, with the operands that they have instead.
    pub open_phis: Vec<(Register, Vec<Register>)>,
}

pub struct Op {
    pub id: InstrId,
    pub action: Action,
    pub operands: SmallVec<[Operand; 3]>,
    pub result: Register,
    pub shape: Shape,
    /// What becomes of the value that it loads or stores.
    pub role: Role,
    /// A bit for each component of that value, set if it is a float.
    pub float_components: u16,
    /// Whether lanes with the same operands get the same result, so that one can do it for all.
    pub is_shareable: bool,
    pub is_volatile: bool,
    /// Whether it is a load or store that counts as an atomic.
    pub is_atomic_access: bool,
}

/// A row has a word for each lane. A component takes one row, or two if it has 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    pub row: u32,
    pub shape: Shape,
    /// For a value that may be a pointer, the row that has those.
    pub pointer_row: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub register: Register,
    pub swizzle: Swizzle,
}

impl Register {
    pub fn rows_per_component(self) -> u32 {
        1 + u32::from(self.shape.bits > 32)
    }

    pub fn rows(self) -> std::ops::Range<u32> {
        self.row..self.row + self.rows_per_component() * u32::from(self.shape.components)
    }
}

impl Operand {
    pub fn components(self) -> u8 {
        if self.swizzle.is_empty() { self.register.shape.components } else { self.swizzle.len() }
    }

    /// The first row of the component that it reads in this place.
    pub fn row(self, component: u8) -> u32 {
        self.register.row
            + self.register.rows_per_component() * u32::from(self.swizzle.get(component))
    }
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Self { register, swizzle: Swizzle::default() }
    }
}

struct Assembler<'a> {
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

impl Routine {
    pub(super) fn new(
        body: &Body,
        decoder: &Decoder,
        roles: &ArenaMap<InstrId, Role>,
        promoted: &Promoted,
    ) -> Self {
        let shader = decoder.shader;
        let (registers, variables, free_values, routine) = Default::default();
        let pointers = pointers(shader, body, promoted);
        let mut assembler = Assembler {
            shader,
            decoder,
            roles,
            promoted,
            pointers,
            registers,
            variables,
            free_values,
            routine,
        };
        assembler.assemble(body);
        assembler.routine
    }
}

impl Assembler<'_> {
    fn assemble(&mut self, body: &Body) {
        let structure = Structure::of(self.shader, body);
        let mut blocks = vec![Block::default()];
        let (mut loop_starts, mut loop_ends) = (Vec::new(), FxHashMap::default());
        for &item in &body.items {
            let current = blocks.len() - 1;
            match item {
                Item::Block(_) => blocks.push(Block::default()),
                Item::Open(id) if self.shader[id].kind != Kind::If => loop_starts.push(current + 1),
                Item::Close(id) if self.shader[id].kind != Kind::If => {
                    loop_ends.extend(loop_starts.pop().map(|start| (start, current)))
                }
                Item::Instr(id) | Item::Open(id) => blocks[current].ops.push(self.op(id)),
                _ => {}
            }
        }
        blocks.push(Block::default());

        blocks[0].edges.push(Edge { target: 1, rank: 2, ..Edge::default() });
        for (from, successors) in (1..).zip(structure.successors.iter()) {
            for target in successors.iter().map(|successor| successor + 1) {
                let loop_end = loop_ends.get(&target).filter(|_| target <= from);
                let rank = loop_end.map_or(2 * target, |end| 2 * end + 1);
                blocks[from].edges.push(Edge { target, rank, ..Edge::default() });
            }
        }
        for target in 1..blocks.len() {
            self.connect_phis(&mut blocks, &structure, target);
        }

        let is_result =
            |id: &&InstrId| self.shader[**id].has_value() && self.shader[**id].deref().is_none();
        for id in body.outputs.iter().filter(is_result).copied().collect::<Vec<_>>() {
            let output = (self.shader[id].number, self.op(id));
            self.routine.outputs.push(output);
        }
        blocks[0].ops =
            std::mem::take(&mut self.free_values).into_iter().map(|id| self.op(id)).collect();
        self.routine.blocks = blocks;
    }

    /// Puts the moves that a block's phis stand for on the edges into it.
    fn connect_phis(&mut self, blocks: &mut [Block], structure: &Structure, target: usize) {
        let shader = self.shader;
        let ids = blocks[target].ops.iter().map(|op| op.id);
        let phis: Vec<_> = ids.filter(|&id| shader[id].is_phi()).collect();
        if phis.is_empty() {
            return;
        }
        let mut arriving = FxHashMap::default();
        for &phi in &phis {
            arriving.extend(shader[phi].incoming().map(|(from, src)| ((phi, from), src.value)));
        }
        let is_own: FxHashSet<_> = phis.iter().collect();
        let entry = (target == 1).then_some(0);
        for from in structure.predecessors[target - 1].iter().map(|from| from + 1).chain(entry) {
            let label = from.checked_sub(1).map(|from| structure.blocks[from].id);
            let (mut saved, mut moves, mut open_phis) = (Vec::new(), Vec::new(), Vec::new());
            for &phi in &phis {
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

    /// In the order of their labels, which both sides of a comparison share.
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
        let operand =
            |src: &Src| Operand { register: self.register(src.value), swizzle: src.swizzle };
        let operands: SmallVec<[_; 3]> = srcs.iter().map(operand).collect();
        let result = self.register(id);
        let action = self.as_move(id, &operands, result).unwrap_or_else(|| self.decoder.decode(id));
        Op {
            id,
            is_shareable: is_shareable(shader, instr, &action),
            is_volatile: instr.intrinsic_op().is_some()
                && shader.is_volatile(instr)
                && !is_system_value(shader, instr),
            is_atomic_access: instr.indices().access_text(Index::Access).contains("atomic"),
            action,
            operands,
            result,
            shape: instr.shape(),
            role: self.roles.get(id).copied().unwrap_or_default(),
            float_components: roles::float_components(shader, self.roles, id),
        }
    }

    /// A `mov`, a `vecN` and an access to a variable in registers only copy rows.
    fn as_move(&mut self, id: InstrId, operands: &[Operand], result: Register) -> Option<Action> {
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
        let place = self.rows_of_variable(deref)?;
        if let Some(Src { value, swizzle }) = varying_index(self.shader, deref) {
            let (variable, _) = self.promoted.place(deref)?;
            return Some(Action::Pick(Box::new(Pick {
                name: Name::word(Space::Variable, self.shader.variables[variable].name.clone()),
                index: Operand { register: self.register(value), swizzle },
                length: self.decoder.length(deref)?,
                first: place,
            })));
        }
        Some(Action::Move(match instr.intrinsic_op()? {
            IntrinsicOp::LoadDeref => result.rows().zip(place).collect(),
            IntrinsicOp::CopyDeref => {
                place.zip(self.rows_of_variable(instr.srcs.get(1)?.value)?).collect()
            }
            _ => {
                let moves = (0..16).zip(place.zip(operands.get(1)?.register.rows()));
                let written =
                    moves.filter(|(component, _)| instr.write_mask() >> component & 1 == 1);
                written.map(|(_, rows)| rows).collect()
            }
        }))
    }

    /// The rows that a deref points at, if its variable is kept in registers.
    fn rows_of_variable(&mut self, deref: InstrId) -> Option<std::ops::Range<u32>> {
        let (variable, words) = self.promoted.place(deref)?;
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

/// The values that may be pointers. All arithmetic passes on one into the printf buffer.
fn pointers(shader: &Shader, body: &Body, promoted: &Promoted) -> FxHashSet<InstrId> {
    use IntrinsicOp::*;
    // Each sweep follows one more way back through a loop. A pointer that is missed stops its run.
    const SWEEPS: usize = 8;
    let (mut all, mut printf) = (FxHashSet::default(), FxHashSet::default());
    for _ in 0..SWEEPS {
        let known = all.len() + printf.len();
        for id in body.instrs() {
            let instr = &shader[id];
            let passes_on = match instr.alu_op() {
                Some(op) => op == AluOp::Mov || op.info().family == AluOp::Bcsel,
                None => instr.is_phi(),
            };
            let is_printf = instr.intrinsic_op() == Some(LoadPrintfBufferAddress)
                || (passes_on || instr.alu_op().is_some())
                    && instr.reads_any(|src| printf.contains(&src));
            let makes_one = match instr.intrinsic_op() {
                Some(op) => instr.is_handle() || matches!(op, LoadParam | DeclReg),
                None => instr.deref().is_some() && promoted.place(id).is_none(),
            };
            if is_printf || makes_one || passes_on && instr.reads_any(|src| all.contains(&src)) {
                all.insert(id);
                printf.extend(is_printf.then_some(id));
            }
        }
        if all.len() + printf.len() == known {
            break;
        }
    }
    all
}

/// No one else writes to it, and lowering it drops `volatile`.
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
