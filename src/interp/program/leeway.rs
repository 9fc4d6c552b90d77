//! How far a compiler may move what an instruction gives.

use crate::ir::*;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leeway {
    Exact,
    /// It may be fused with its neighbours or change places with them, so it may round otherwise.
    LastBits,
    /// No API promises all of its bits, even where the code asks to be exact.
    Approximate,
    /// It is `mediump`, so 16 bits will do.
    Half,
}

pub struct Leeways<'a> {
    shader: &'a Shader,
    /// The sums and products that could be fused with a neighbour, and those that could change places with one.
    contractible: FxHashSet<InstrId>,
    reassociable: FxHashSet<InstrId>,
}

impl<'a> Leeways<'a> {
    pub fn of(shader: &'a Shader) -> Self {
        let (contractible, reassociable) = Default::default();
        let mut leeways = Self { shader, contractible, reassociable };
        let is_partly_exact = |instr: &Instr| {
            instr.flags().intersects(AluFlags::EXACT) && !instr.flags().contains(AluFlags::EXACT)
        };
        if !shader.code().any(|(_, instr)| is_partly_exact(instr)) {
            return leeways;
        }
        for (id, instr) in shader.code() {
            for operand in instr.srcs.iter().map(|src| behind_signs(shader, src.value)) {
                match [&shader[operand], instr].map(|it| (adds(it), multiplies(it))) {
                    [(true, _), (true, _)] | [(false, true), (false, true)] => {
                        leeways.reassociable.extend([id, operand])
                    }
                    [(false, true), (true, _)] => leeways.contractible.extend([id, operand]),
                    _ => {}
                }
            }
        }
        leeways
    }

    pub fn get(&self, id: InstrId) -> Leeway {
        use AluOp::*;
        let instr = &self.shader[id];
        let op = match &instr.kind {
            Kind::Alu(op, _) => *op,
            Kind::Tex(_) => return Leeway::Approximate,
            _ if Crossing::of(instr).is_some() => return Leeway::LastBits,
            _ if is_mediump(self.shader, instr) => return Leeway::Half,
            _ => return Leeway::Exact,
        };
        let narrows =
            || instr.srcs.iter().any(|&src| self.shader.shape_of(src).bits > instr.shape().bits);
        match op.info().family {
            _ if matches!(op, F2fmp | I2fmp | U2fmp | I2imp | F2imp | F2ump) => Leeway::Half,
            Fdiv | Frcp | Fsqrt | Frsq | Flrp | Fmod | Frem => Leeway::Approximate,
            Fexp2 | Flog2 | Fpow | Fsin | Fcos | FsinNormalized2Pi | FcosNormalized2Pi => {
                Leeway::Approximate
            }
            UnpackUnorm2x16 | UnpackUnorm4x8 | UnpackSnorm2x16 | UnpackSnorm4x8 => {
                Leeway::Approximate
            }
            FfmaWeak => Leeway::LastBits,
            _ if instr.flags().contains(AluFlags::EXACT) => Leeway::Exact,
            F2f32 if narrows() => Leeway::LastBits,
            Ffract | PackUnorm2x16 | PackUnorm4x8 | PackSnorm2x16 | PackSnorm4x8 => {
                Leeway::LastBits
            }
            _ if Crossing::of(instr).is_some() || self.may_round_otherwise(id) => Leeway::LastBits,
            _ => Leeway::Exact,
        }
    }

    fn may_round_otherwise(&self, id: InstrId) -> bool {
        let (instr, forbids) = (&self.shader[id], |flag| self.shader[id].flags().contains(flag));
        let has_partner =
            |partners: &FxHashSet<_>| partners.contains(&id) || adds(instr) && multiplies(instr);
        (adds(instr) || multiplies(instr))
            && (!instr.flags().intersects(AluFlags::EXACT)
                || !forbids(AluFlags::NO_CONTRACT) && has_partner(&self.contractible)
                || !forbids(AluFlags::NO_REASSOC) && self.reassociable.contains(&id))
    }
}

/// Whether it loads or stores a value of which 16 bits are enough.
fn is_mediump(shader: &Shader, access: &Instr) -> bool {
    let variable = access.srcs.first().and_then(|src| shader.deref_variable(src.value));
    let is_declared_so = variable.is_some_and(|id| shader.variables[id].is_mediump());
    access.class().is_some() && (is_declared_so || access.indices().has_io_word("mediump"))
}

fn is_fused(family: AluOp) -> bool {
    use AluOp::*;
    matches!(family, Ffma | Ffmaz | FfmaWeak | Fmad | Fmadz | Fdot2 | Fdph)
}

fn adds(instr: &Instr) -> bool {
    let family = instr.alu_op().map(|op| op.info().family);
    family.is_some_and(|it| matches!(it, AluOp::Fadd | AluOp::Fsub | AluOp::Fsum2) || is_fused(it))
}

fn multiplies(instr: &Instr) -> bool {
    let family = instr.alu_op().map(|op| op.info().family);
    family.is_some_and(|it| matches!(it, AluOp::Fmul | AluOp::Fmulz) || is_fused(it))
}

/// The value that a few moves and changes of sign pass on.
fn behind_signs(shader: &Shader, value: InstrId) -> InstrId {
    (0..4).fold(value, |value, _| match (shader[value].alu_op(), &shader[value].srcs[..]) {
        (Some(AluOp::Mov | AluOp::Fneg | AluOp::Fabs), [operand]) => operand.value,
        _ => value,
    })
}
