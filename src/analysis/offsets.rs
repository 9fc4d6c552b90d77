//! Reads an offset as a constant plus multiples of other values.

use crate::ir::{AluOp, IntrinsicOp, Shader, Src, sign_extend};

#[derive(Default)]
pub struct OffsetSum {
    pub constant: i64,
    /// Each other value with its factor, in the order in which the code adds them.
    pub terms: Vec<(Src, i64)>,
}

/// An offset that a lowering has just written has fewer instructions than this.
const MAX_TERMS: usize = 256;

impl OffsetSum {
    pub fn of(shader: &Shader, offset: Src) -> Option<Self> {
        let (mut sum, mut waiting) = (Self::default(), vec![(offset.channel(0), 1_i64)]);
        for _ in 0..MAX_TERMS {
            let Some((src, factor)) = waiting.pop() else { return Some(sum) };
            let (instr, component) = (&shader[src.value], src.swizzle.get(0));
            let operand = |position: usize| Some(instr.srcs.get(position)?.channel(component));
            let constant = |src: Src| {
                let instr = &shader[src.value];
                let bits = instr.constants().get(usize::from(src.swizzle.get(0)))?;
                Some(sign_extend(*bits, instr.shape().bits))
            };
            let scaled =
                |value, by| Some((operand(value)?, factor.wrapping_mul(constant(operand(by)?)?)));
            let shifted =
                || Some((operand(0)?, factor.wrapping_shl(constant(operand(1)?)? as u32)));
            let inner = match instr.alu_op().map(|op| op.info().family) {
                Some(AluOp::Mov | AluOp::U2u32 | AluOp::I2i32) => Some((operand(0)?, factor)),
                Some(AluOp::Vec2) => {
                    Some((instr.srcs.get(usize::from(component))?.channel(0), factor))
                }
                Some(AluOp::Iadd) => {
                    waiting.push((operand(1)?, factor));
                    Some((operand(0)?, factor))
                }
                Some(AluOp::Imul | AluOp::Amul | AluOp::Imul24) => {
                    scaled(0, 1).or_else(|| scaled(1, 0))
                }
                Some(AluOp::Ishl) => shifted(),
                _ => None,
            };
            match (inner, constant(src)) {
                (Some(inner), _) => waiting.push(inner),
                (_, Some(value)) => {
                    sum.constant = sum.constant.wrapping_add(value.wrapping_mul(factor))
                }
                // A descriptor points at the start of its buffer.
                _ if instr.intrinsic_op() == Some(IntrinsicOp::LoadVulkanDescriptor) => {}
                _ => sum.terms.push((src, factor)),
            }
        }
        None
    }
}
