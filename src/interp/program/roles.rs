//! Works out what becomes of each value, so that a made-up input can suit its use.

use crate::interp::inputs::Role;
use crate::ir::{Access, BaseType, DerefStep, Instr, InstrId, Kind, Memory, Mode, Shader};
use la_arena::ArenaMap;
use rustc_hash::FxHashMap;

/// A store gets the role of what it stores.
pub fn of(shader: &Shader) -> ArenaMap<InstrId, Role> {
    let mut roles: ArenaMap<InstrId, Role> = ArenaMap::default();
    let mut variables: FxHashMap<_, Role> = FxHashMap::default();
    let code: Vec<_> = shader.code().collect();
    for &(id, instr) in code.iter().rev() {
        let own = roles.get(id).copied().unwrap_or_default().max(stated(shader, instr));
        // What is stored in a local variable is used as what is loaded from it.
        let local = instr.srcs.first().filter(|_| instr.name().ends_with("_deref"));
        let local = local.and_then(|pointer| shader.deref_variable(pointer.value));
        let own = match local.filter(|&variable| shader.variables[variable].mode == Mode::Local) {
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
        let passed = match instr.name() {
            name if is_move(name) => instr.srcs.last(),
            name if name.starts_with("store_") && name != "store_deref" => instr.srcs.first(),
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
    let stored = shader[id].srcs.first().filter(|_| shader[id].def.is_none());
    let value = &shader[stored.map_or(id, |src| src.value)];
    let parts =
        value.srcs.iter().filter(|_| value.alu().is_some_and(|name| name.starts_with("vec")));
    match parts.rev().fold(0, |components, part| components << 1 | u16::from(is_float(part.value)))
    {
        0 if is_float(id) => u16::MAX,
        components => components,
    }
}

fn is_move(name: &str) -> bool {
    matches!(name, "mov" | "phi" | "bcsel" | "b32csel") || name.starts_with("vec")
}

fn of_type(base: BaseType) -> Role {
    if base == BaseType::Float { Role::Float } else { Role::Integer }
}

/// What the instruction itself says about its value.
fn stated(shader: &Shader, instr: &Instr) -> Role {
    let of_name = |name: &str| if name.starts_with("float") { Role::Float } else { Role::Integer };
    let role = match &instr.kind {
        Kind::Alu(op, _) if !is_move(op.name()) => op.info().map(|info| of_type(info.result.base)),
        Kind::Tex(tex) => tex.result_type.as_deref().map(of_name),
        Kind::Intrinsic(..) => {
            let pointee =
                || Some(of_type(shader[instr.srcs.first()?.value].deref()?.ty.numeric()?.base));
            instr
                .index("dest_type")
                .or_else(|| instr.index("src_type"))
                .map(of_name)
                .or_else(pointee)
        }
        _ => None,
    };
    role.unwrap_or_default()
}

fn of_operand(shader: &Shader, instr: &Instr, position: usize, result: Role) -> Role {
    let is_wide = shader.shape_of(instr.srcs[position]).bits == 64;
    match (&instr.kind, instr.name()) {
        (_, "bcsel" | "b32csel") if position == 0 => Role::Integer,
        (_, name) if is_move(name) => result,
        (_, "iadd") if result >= Role::Index => result,
        (_, "imul" | "imul24" | "amul" | "ishl" | "i2i64" | "u2u64") if result >= Role::Index => {
            Role::Index
        }
        (Kind::Alu(op, _), _) => op
            .info()
            .and_then(|info| info.operands.get(position))
            .map_or(Role::Unknown, |ty| of_type(ty.base)),
        (Kind::Deref(deref), _) if deref.step == DerefStep::Cast => Role::Address,
        (Kind::Deref(_), _) if position == 1 => Role::Index,
        (Kind::Tex(tex), _) if !tex.op.starts_with("txf") && tex.op.as_ref() != "txs" => {
            Role::Float
        }
        (_, "store_deref" | "store_output")
            if position == usize::from(instr.name() == "store_deref") =>
        {
            result
        }
        (_, name)
            if position + 1 == instr.srcs.len()
                && ["_input", "_output", "_uniform"].iter().any(|kind| name.ends_with(kind)) =>
        {
            Role::Index
        }
        (_, name) if name.contains("image_") && position < 3 => Role::Index,
        _ => match Access::of(instr) {
            Some(access) if access.offset.contains(&position) => {
                if access.memory == Memory::Global || is_wide {
                    Role::Address
                } else {
                    Role::Offset
                }
            }
            Some(access) if access.block.is_some() && position + 1 == access.offset.start => {
                Role::Index
            }
            _ => Role::Unknown,
        },
    }
}
