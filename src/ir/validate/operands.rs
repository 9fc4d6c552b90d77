//! Rules about one instruction: how many operands it has, and their sizes.

use super::value_name;
use crate::ir::{
    AluInfo, AluOp, BaseType, DerefStep, Instr, InstrId, IntrinsicOp, Kind, MAX_DEREF_DEPTH,
    Shader, Src, Type,
};

type Outcome = Result<(), String>;

/// Whether it has as many operands as its op, and a result if that has one.
#[inline]
pub fn check_parts(instr: &Instr) -> Outcome {
    match &instr.kind {
        Kind::Alu(op, _) if instr.srcs.len() != op.info().operands.len() => {
            Err(wrong_count(instr, op.info().operands.len()))
        }
        Kind::Intrinsic(op, _) if !op.info().belongs_to_driver => {
            let info = op.info();
            if info.has_result != instr.has_value() {
                let verb = if info.has_result {
                    "gives a value, as in `32 %0 = …`"
                } else {
                    "gives no value"
                };
                return Err(format!("{} {verb}", op.name()));
            }
            if !info.forms.iter().any(|form| form.len() == instr.srcs.len()) {
                return Err(wrong_count(instr, info.forms.first().map_or(0, |form| form.len())));
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

/// Whether the sizes of its parts fit together.
pub fn check(shader: &Shader, instr: &Instr) -> Outcome {
    let name = |src: &Src| value_name(shader, src.value);
    for src in instr.srcs.iter().filter(|src| !src.swizzle.is_empty()) {
        let shape = shader[src.value].shape();
        if !src.swizzle.fits(shape.components) && !shader[src.value].is_free() {
            return Err(format!(
                "the swizzle reaches past the end of {}, which is {shape}",
                name(src)
            ));
        }
    }
    let mut operands = known_operands(shader, instr);
    match &instr.kind {
        Kind::Alu(op, _) => check_alu(shader, instr, op.info(), false),
        Kind::Intrinsic(op, _) => check_intrinsic(shader, instr, *op),
        Kind::Deref(_) => check_deref(shader, instr),
        Kind::Phi(_) => match operands.find(|src| shader.shape_of(**src) != instr.shape()) {
            Some(src) => Err(format!(
                "{} is {}, but the phi is {}",
                name(src),
                shader.shape_of(*src),
                instr.shape()
            )),
            None => Ok(()),
        },
        Kind::If => match operands.find(|src| shader.shape_of(**src).components != 1) {
            Some(src) => Err(format!("the condition {} is a vector", name(src))),
            None => Ok(()),
        },
        _ => Ok(()),
    }
}

/// The shape of a fragment's free value is a guess, so no rule is held against it.
fn known_operands<'a>(shader: &'a Shader, instr: &'a Instr) -> impl Iterator<Item = &'a Src> {
    instr.srcs.iter().filter(|src| !shader[src.value].is_free())
}

fn wrong_count(instr: &Instr, expected: usize) -> String {
    let noun = if expected == 1 { "operand" } else { "operands" };
    format!("{} takes {expected} {noun}, not {}", instr.name(), instr.srcs.len())
}

impl Shader {
    /// The facts of an ALU op that a pass can reason about: it is known, and if it reads a fragment's
    /// free values, their guessed shapes fit it.
    pub(crate) fn alu_info(&self, instr: &Instr) -> Option<&'static AluInfo> {
        let info = instr.alu_op()?.info();
        let is_inside = |src: &Src| src.swizzle.fits(self[src.value].shape().components);
        let is_certain = instr.srcs.iter().all(|src| !self[src.value].is_free());
        let fits = || check_parts(instr).and_then(|()| check_alu(self, instr, info, true)).is_ok();
        (is_certain || instr.srcs.iter().all(is_inside) && fits()).then_some(info)
    }
}

fn check_alu(shader: &Shader, instr: &Instr, info: &AluInfo, checks_guesses: bool) -> Outcome {
    let (op, result) = (instr.name(), instr.shape());
    // Before Mesa 19, booleans had 32 bits under the same op names.
    let fits = |base, expected, bits| bits == expected || (base, bits) == (BaseType::Bool, 32);
    if let Some(bits) = info.result.bits.filter(|&b| !fits(info.result.base, b, result.bits)) {
        return Err(format!("{op} gives a {bits}-bit result, not {} bits", result.bits));
    }
    if let Some(count) = info.result.components.filter(|&count| count != result.components) {
        return Err(format!("{op} gives {count} components, not {}", result.components));
    }
    let mut common_bits = info.result.bits.is_none().then_some(result.bits);
    for (src, ty) in instr.srcs.iter().zip(info.operands) {
        if shader[src.value].is_free() && !checks_guesses {
            continue;
        }
        let shape = shader.shape_of(*src);
        let bits = ty.bits.unwrap_or_else(|| *common_bits.get_or_insert(shape.bits));
        let components = ty.components.unwrap_or(result.components);
        let name = || value_name(shader, src.value);
        if !fits(ty.base, bits, shape.bits) {
            return Err(format!("{} has {} bits, but this {op} needs {bits}", name(), shape.bits));
        }
        if shape.components != components {
            let found = shape.components;
            return Err(format!(
                "this {op} reads {components} of {}'s components, not {found}",
                name()
            ));
        }
    }
    Ok(())
}

fn check_intrinsic(shader: &Shader, instr: &Instr, op: IntrinsicOp) -> Outcome {
    let (pointer, shape) = match (op, &instr.srcs[..]) {
        (IntrinsicOp::LoadDeref, [pointer]) => (pointer.value, instr.shape()),
        (IntrinsicOp::StoreDeref, [pointer, value]) if !shader[value.value].is_free() => {
            (pointer.value, shader.shape_of(*value))
        }
        _ => return Ok(()),
    };
    let Some(ty) = pointee(shader, pointer)? else { return Ok(()) };
    // Drivers widen booleans without changing their type.
    match ty.vector() {
        Some(vector) if vector.base != BaseType::Bool && vector.shape() != shape => {
            Err(format!("a `{ty}` is {}, not {shape}", vector.shape()))
        }
        _ => Ok(()),
    }
}

fn check_deref(shader: &Shader, instr: &Instr) -> Outcome {
    let (Some(deref), Some(parent)) = (instr.deref(), instr.srcs.first()) else { return Ok(()) };
    if deref.step == DerefStep::Cast {
        return Ok(());
    }
    let Some(ty) = pointee(shader, parent.value)? else { return Ok(()) };
    let parent = || value_name(shader, parent.value);
    match deref.step {
        DerefStep::Struct(_) if ty.is_array() || ty.numeric().is_some() => {
            Err(format!("{} points at a `{ty}`, which is no struct", parent()))
        }
        DerefStep::Array(_) if ty.vector().is_some_and(|vector| vector.rows == 1) => {
            Err(format!("{} points at a `{ty}`, which is no array", parent()))
        }
        _ => Ok(()),
    }
}

/// The type that a value points at, where the dump shows it.
fn pointee(shader: &Shader, mut value: InstrId) -> Result<Option<&Type>, String> {
    for _ in 0..MAX_DEREF_DEPTH {
        let (Some(AluOp::Mov), [src]) = (shader[value].alu_op(), &shader[value].srcs[..]) else {
            break;
        };
        value = src.value;
    }
    match &shader[value].kind {
        Kind::Deref(deref) => Ok(Some(&deref.ty)),
        // Between two passes, a deref may have gone through a move or a phi.
        Kind::Input(_) | Kind::Phi(_) | Kind::Undef => Ok(None),
        Kind::Alu(AluOp::Mov | AluOp::Bcsel, _) | Kind::Intrinsic(IntrinsicOp::LoadReg, _) => {
            Ok(None)
        }
        _ => Err(format!("{} is not a deref", value_name(shader, value))),
    }
}
