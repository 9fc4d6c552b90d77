//! Rules about one instruction: how many operands it has, and their sizes.

use super::{BrokenRule, value_name};
use crate::ir::{
    AluInfo, AluOp, BaseType, DerefStep, Instr, InstrId, IntrinsicOp, Kind, MAX_DEREF_DEPTH,
    Shader, Src, Type,
};

/// Whether it has as many operands as its op, and a result if that has one.
#[inline]
pub fn check_parts(instr: &Instr) -> Result<(), BrokenRule> {
    let found = instr.srcs.len();
    match &instr.kind {
        Kind::Alu(op, _) if found != op.info().operands.len() => {
            Err(BrokenRule::OperandCount { op: op.name(), wanted: op.info().operands.len(), found })
        }
        Kind::Intrinsic(op, _) if !op.info().belongs_to_driver => {
            let (op, info) = (op.name(), op.info());
            match (info.has_result, instr.has_value()) {
                (true, false) => Err(BrokenRule::MissingResult(op)),
                (false, true) => Err(BrokenRule::StrayResult(op)),
                _ if info.forms.iter().any(|form| form.len() == found) => Ok(()),
                _ => {
                    let wanted = info.forms.first().map_or(0, |form| form.len());
                    Err(BrokenRule::OperandCount { op, wanted, found })
                }
            }
        }
        _ => Ok(()),
    }
}

/// Whether the sizes of its parts fit together.
pub fn check(shader: &Shader, instr: &Instr) -> Result<(), BrokenRule> {
    let name = |src: &Src| value_name(shader, src.value);
    for src in instr.srcs.iter().filter(|src| !src.swizzle.is_empty()) {
        let shape = shader[src.value].shape();
        if !src.swizzle.fits(shape.components) && !shader[src.value].is_free() {
            return Err(BrokenRule::SwizzleTooWide(name(src), shape));
        }
    }
    let mut operands = known_operands(shader, instr);
    match &instr.kind {
        Kind::Alu(op, _) => check_alu(shader, instr, op.info(), false),
        Kind::Intrinsic(op, _) => check_intrinsic(shader, instr, *op),
        Kind::Deref(_) => check_deref(shader, instr),
        Kind::Phi(_) => match operands.find(|src| shader.shape_of(**src) != instr.shape()) {
            Some(src) => Err(BrokenRule::PhiShape {
                value: name(src),
                wanted: instr.shape(),
                found: shader.shape_of(*src),
            }),
            None => Ok(()),
        },
        Kind::If => match operands.find(|src| shader.shape_of(**src).components != 1) {
            Some(src) => Err(BrokenRule::VectorCondition(name(src))),
            None => Ok(()),
        },
        _ => Ok(()),
    }
}

/// The shape of a fragment's free value is a guess, so no rule is held against it.
fn known_operands<'a>(shader: &'a Shader, instr: &'a Instr) -> impl Iterator<Item = &'a Src> {
    instr.srcs.iter().filter(|src| !shader[src.value].is_free())
}

impl Shader {
    /// The facts of an ALU op, if a pass can rely on them. It cannot if the op reads a value from outside
    /// a fragment, and the shape that was guessed for that value does not fit.
    #[inline]
    pub(crate) fn alu_info(&self, instr: &Instr) -> Option<&'static AluInfo> {
        let info = instr.alu_op()?.info();
        let is_certain = !instr.reads_any(|value| self[value].is_free());
        (is_certain || self.guesses_fit(instr, info)).then_some(info)
    }

    #[cold]
    fn guesses_fit(&self, instr: &Instr, info: &AluInfo) -> bool {
        instr.srcs.iter().all(|src| src.swizzle.fits(self[src.value].shape().components))
            && check_parts(instr).and_then(|()| check_alu(self, instr, info, true)).is_ok()
    }
}

fn check_alu(
    shader: &Shader,
    instr: &Instr,
    info: &AluInfo,
    checks_guesses: bool,
) -> Result<(), BrokenRule> {
    let (op, result) = (info.name, instr.shape());
    // Before Mesa 19, booleans had 32 bits under the same op names.
    let fits = |base, expected, bits| bits == expected || (base, bits) == (BaseType::Bool, 32);
    if let Some(bits) = info.result.bits.filter(|&b| !fits(info.result.base, b, result.bits)) {
        return Err(BrokenRule::ResultBits { op, wanted: bits, found: result.bits });
    }
    if let Some(count) = info.result.components.filter(|&count| count != result.components) {
        return Err(BrokenRule::ResultComponents { op, wanted: count, found: result.components });
    }
    let mut common_bits = info.result.bits.is_none().then_some(result.bits);
    for (src, ty) in instr.srcs.iter().zip(info.operands) {
        if shader[src.value].is_free() && !checks_guesses {
            continue;
        }
        let shape = shader.shape_of(*src);
        let bits = ty.bits.unwrap_or_else(|| *common_bits.get_or_insert(shape.bits));
        let components = ty.components.unwrap_or(result.components);
        let value = || value_name(shader, src.value);
        if !fits(ty.base, bits, shape.bits) {
            return Err(BrokenRule::OperandBits {
                op,
                value: value(),
                wanted: bits,
                found: shape.bits,
            });
        }
        if shape.components != components {
            let (wanted, found) = (components, shape.components);
            return Err(BrokenRule::OperandComponents { op, value: value(), wanted, found });
        }
    }
    Ok(())
}

fn check_intrinsic(shader: &Shader, instr: &Instr, op: IntrinsicOp) -> Result<(), BrokenRule> {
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
            Err(BrokenRule::AccessShape {
                ty: ty.clone().into(),
                wanted: vector.shape(),
                found: shape,
            })
        }
        _ => Ok(()),
    }
}

fn check_deref(shader: &Shader, instr: &Instr) -> Result<(), BrokenRule> {
    let (Some(deref), Some(parent)) = (instr.deref(), instr.srcs.first()) else { return Ok(()) };
    if deref.step == DerefStep::Cast {
        return Ok(());
    }
    let Some(ty) = pointee(shader, parent.value)? else { return Ok(()) };
    let parent = || value_name(shader, parent.value);
    match deref.step {
        DerefStep::Struct(_) if ty.is_array() || ty.numeric().is_some() => {
            Err(BrokenRule::NoStruct(parent(), ty.clone().into()))
        }
        DerefStep::Array(_) if ty.vector().is_some_and(|vector| vector.rows == 1) => {
            Err(BrokenRule::NoArray(parent(), ty.clone().into()))
        }
        _ => Ok(()),
    }
}

/// The type that a value points at, where the dump shows it.
fn pointee(shader: &Shader, mut value: InstrId) -> Result<Option<&Type>, BrokenRule> {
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
        _ => Err(BrokenRule::NoDeref(value_name(shader, value))),
    }
}
