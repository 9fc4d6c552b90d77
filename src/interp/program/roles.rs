//! Works out what becomes of each value, so that a made-up input can suit its use.

use crate::interp::inputs::Role;
use crate::ir::*;
use la_arena::ArenaMap;
use rustc_hash::FxHashMap;

/// Roles flow backward from each use, and then forward through moves to what has none yet. A store gets
/// the role of what it stores.
pub fn of(shader: &Shader) -> ArenaMap<InstrId, Role> {
    let mut roles: ArenaMap<InstrId, Role> = ArenaMap::default();
    let mut variables: FxHashMap<_, Role> = FxHashMap::default();
    let code: Vec<_> = shader.code().collect();
    for &(id, instr) in code.iter().rev() {
        let own = roles.get(id).copied().unwrap_or_default().max(stated(shader, instr));
        // What is stored in a local variable is used as what is loaded from it.
        let local =
            instr.srcs.first().filter(|_| matches!(instr.class(), Some((_, Addressing::Deref))));
        let local = local.and_then(|pointer| shader.deref_variable(pointer.value));
        let own = match local
            .filter(|&variable| shader.variables[variable].storage == Storage::FunctionTemp)
        {
            Some(variable) => {
                *variables.entry(variable).and_modify(|role| *role = own.max(*role)).or_insert(own)
            }
            None => own,
        };
        roles.insert(id, own);
        for (position, src) in instr.srcs.iter().enumerate() {
            let role = roles.entry(src.value).or_default();
            *role = of_operand(shader, instr, position, own).max(*role);
        }
    }
    for &(id, instr) in &code {
        let passed = match instr.class() {
            _ if is_move(instr) => instr.srcs.last(),
            Some((Operation::Store, Addressing::Deref | Addressing::Image(_))) => None,
            Some((Operation::Store, _)) => instr.srcs.first(),
            _ => None,
        };
        if let Some(&role) =
            passed.and_then(|src| roles.get(src.value)).filter(|_| roles[id] == Role::Unknown)
        {
            roles[id] = role;
        }
    }
    roles
}

/// A bit for each component of what an instruction defines or stores, set if that is a float.
pub fn float_components(shader: &Shader, roles: &ArenaMap<InstrId, Role>, id: InstrId) -> u16 {
    let is_float = |id: InstrId| roles.get(id) == Some(&Role::Float);
    let stored = shader[id].srcs.first().filter(|_| !shader[id].has_value());
    let value = &shader[stored.map_or(id, |src| src.value)];
    let parts = value
        .srcs
        .iter()
        .filter(|_| value.alu_op().is_some_and(|op| op.info().family == AluOp::Vec2));
    match parts.rev().fold(0, |components, part| components << 1 | u16::from(is_float(part.value)))
    {
        0 if is_float(id) => u16::MAX,
        components => components,
    }
}

fn is_move(instr: &Instr) -> bool {
    instr.is_phi()
        || instr.alu_op().is_some_and(|op| op.info().is_copy || op.info().family == AluOp::Bcsel)
}

/// The role that an instruction's own type gives its value.
fn stated(shader: &Shader, instr: &Instr) -> Role {
    let base = match &instr.kind {
        Kind::Alu(op, _) if !is_move(instr) => Some(op.info().result.base),
        Kind::Tex(tex) => tex.base_type(),
        Kind::Intrinsic(_, indices) => {
            let pointee = || Some(shader[instr.srcs.first()?.value].deref()?.ty.numeric()?.base);
            indices
                .base_type(Index::DestType)
                .or(indices.base_type(Index::SrcType))
                .or_else(pointee)
        }
        _ => None,
    };
    base.map(Role::from).unwrap_or_default()
}

fn of_operand(shader: &Shader, instr: &Instr, position: usize, result: Role) -> Role {
    use AluOp::*;
    match &instr.kind {
        Kind::Alu(op, _) if op.info().family == Bcsel && position == 0 => Role::Integer,
        _ if is_move(instr) => result,
        Kind::Alu(Iadd, _) if result >= Role::Index => result,
        Kind::Alu(Imul | Imul24 | Amul | Ishl | I2i64 | U2u64, _) if result >= Role::Index => {
            Role::Index
        }
        Kind::Alu(op, _) => {
            op.info().operands.get(position).map_or(Role::Unknown, |ty| ty.base.into())
        }
        Kind::Deref(deref) if deref.step == DerefStep::Cast => Role::Address,
        Kind::Deref(_) if position == 1 => Role::Index,
        Kind::Tex(tex) if tex.op.is_some_and(|op| !op.is_fetch() && op != TexOp::Txs) => {
            Role::Float
        }
        Kind::Intrinsic(IntrinsicOp::VulkanResourceIndex, _) => Role::Index,
        _ => of_access_operand(shader, instr, position, result).unwrap_or_default(),
    }
}

fn of_access_operand(
    shader: &Shader,
    instr: &Instr,
    position: usize,
    result: Role,
) -> Option<Role> {
    Some(match (instr.class()?, position) {
        ((Operation::Store, Addressing::Deref), 1) => result,
        ((Operation::Store, Addressing::Location(_) | Addressing::Vertex(_)), 0) => result,
        ((_, Addressing::Location(_) | Addressing::Vertex(_)), _)
            if position + 1 == instr.srcs.len() =>
        {
            Role::Index
        }
        ((_, Addressing::Image(_)), 0..3) => Role::Index,
        _ => {
            let access = Access::of(instr)?;
            let is_address = access.storage == Storage::Global
                || shader.shape_of(instr.srcs[position]).bits == 64;
            match access.offset.contains(&position) {
                true if is_address => Role::Address,
                true => Role::Offset,
                false if access.block.is_some() && position + 1 == access.offset.start => {
                    Role::Index
                }
                false => return None,
            }
        }
    })
}
