//! How each value is used, for conditions such as `is_used_once`.

use crate::ir::{AluFlags, AluOp, BaseType, Instr, InstrId, IntrinsicOp, Shader, Src};
use rustc_hash::FxHashMap;

/// How many uses a value has, and how many of them are of each kind.
#[derive(Clone, Copy, Default)]
pub struct UseCounts {
    pub all: u32,
    pub by_if: u32,
    pub as_float: u32,
    pub by_fsat: u32,
    pub by_fadd: u32,
    pub by_iadd: u32,
    pub by_iand: u32,
    pub by_ior: u32,
    pub by_ldc_nv: u32,
    /// Whether some user must preserve the sign of a zero.
    pub keeps_zeros: bool,
    /// What any user may read, as masks.
    pub bits_read: u64,
    pub components_read: u16,
}

pub type Usages = FxHashMap<InstrId, UseCounts>;

/// Dead code stays until `opt_dce`, and its uses do not count.
pub fn usages(shader: &Shader) -> Usages {
    let mut usages = Usages::default();
    for body in shader.bodies() {
        for id in body.items.iter().rev().filter_map(|item| item.node()) {
            let user = &shader[id];
            if user.alu_op().is_none() || body.is_fragment || usages.contains_key(&id) {
                for &src in &user.srcs {
                    usages.entry(src.value).or_default().add(shader, user, src);
                }
            }
        }
    }
    usages
}

impl UseCounts {
    fn add(&mut self, shader: &Shader, user: &Instr, src: Src) {
        let op = user.alu_op();
        let takes_floats =
            |op: AluOp| op.info().operands.iter().all(|ty| ty.base == BaseType::Float);
        self.all += 1;
        self.by_if += u32::from(user.is_if());
        self.as_float += u32::from(op.is_some_and(takes_floats));
        self.by_fsat += u32::from(op == Some(AluOp::Fsat));
        self.by_fadd += u32::from(op == Some(AluOp::Fadd));
        self.by_iadd += u32::from(op == Some(AluOp::Iadd));
        self.by_iand += u32::from(op == Some(AluOp::Iand));
        self.by_ior += u32::from(op == Some(AluOp::Ior));
        self.by_ldc_nv += u32::from(user.intrinsic_op() == Some(IntrinsicOp::LdcNv));
        self.keeps_zeros |= user.flags().contains(AluFlags::PRESERVE_SIGNED_ZERO);
        self.bits_read |= bits_read(shader, user);
        for component in 0..shader.shape_of(src).components {
            self.components_read |= 1 << (src.swizzle.get(component) % 16);
        }
    }
}

/// The bits of its operands that an instruction's result can depend on.
fn bits_read(shader: &Shader, user: &Instr) -> u64 {
    let mask = |src: &Src| shader[src.value].constants().iter().copied().reduce(|x, y| x | y);
    match user.alu_op() {
        Some(AluOp::U2u8 | AluOp::I2i8) => 0xff,
        Some(AluOp::U2u16 | AluOp::I2i16) => 0xffff,
        Some(AluOp::Iand) => user.srcs.iter().find_map(mask).unwrap_or(u64::MAX),
        _ => u64::MAX,
    }
}
