//! Whether a shader shows that a condition is met. There is no range analysis: only a constant's value, the op
//! that makes a value and its direct users are looked at.

use super::Condition::{self, *};
use crate::ir::{AluFlags, AluOp, BaseType, Instr, Shader, Src};
use crate::rules::usage::UseCounts;
use crate::semantics::{Plain, Whole};

impl Condition {
    pub fn is_about_users(&self) -> bool {
        matches!(self, CanAddOutputModifier | CannotAddOutputModifier)
            || self.is_met_by_users(UseCounts::default()).is_some()
    }

    fn is_met_by_users(&self, usage: UseCounts) -> Option<bool> {
        // What nothing uses here may be used outside a fragment, in any way.
        let is_used = usage.all > 0;
        Some(match self {
            IsUsedOnce => usage.all == 1,
            HasMultipleUses => usage.all > 1,
            IsUsedByIf => usage.by_if > 0,
            IsNotUsedByIf => usage.by_if == 0,
            IsOnlyUsedByIf => usage.by_if == usage.all,
            IsUsedByNonFsat => usage.by_fsat < usage.all,
            IsUsedByNonLdcNv => usage.by_ldc_nv < usage.all,
            IsOnlyUsedByFadd => usage.by_fadd == usage.all,
            IsNotOnlyUsedByFadd => usage.by_fadd < usage.all,
            IsOnlyUsedByIadd => usage.by_iadd == usage.all,
            IsOnlyUsedByIand => usage.by_iand == usage.all,
            IsOnlyUsedByIor => usage.by_ior == usage.all,
            IsOnlyUsedAsFloat => is_used && usage.as_float == usage.all,
            IsOnlyUsedAsFloatNsz => is_used && usage.as_float == usage.all && !usage.keeps_zeros,
            OnlyLowByteIsUsed | OnlyLowTwoBytesAreUsed => {
                is_used && usage.bits_read & !self.bits_read(0) == 0
            }
            XzComponentsUnused => is_used && usage.components_read & 0b101 == 0,
            _ => return None,
        })
    }

    /// Whether an operand that is read as `base` is known to meet it.
    pub(in crate::rules) fn is_met(
        &self,
        shader: &Shader,
        src: Src,
        base: BaseType,
        usage: UseCounts,
    ) -> bool {
        use AluOp::*;
        if let Some(is_met) = self.is_met_by_users(usage) {
            return is_met;
        }
        let (instr, shape) = (&shader[src.value], shader.shape_of(src));
        let components = (0..shape.components)
            .map(|component| instr.constants().get(usize::from(src.swizzle.get(component))));
        let constants: Option<Vec<_>> =
            components.map(|value| Some(Whole((*value?).into()))).collect();
        let family = |instr: &Instr| instr.alu_op().map(|op| op.info().family);
        let gives = |base| instr.alu_op().is_some_and(|op| op.info().result.base == base);
        let unsigned = instr
            .srcs
            .first()
            .filter(|_| family(instr) == Some(Fneg))
            .map_or(instr, |src| &shader[src.value]);
        match (self, constants, family(instr)) {
            (Unknown(_), ..) => false,
            (NoSignedWrap, ..) => instr.flags().contains(AluFlags::NO_SIGNED_WRAP),
            (NoUnsignedWrap, ..) => instr.flags().contains(AluFlags::NO_UNSIGNED_WRAP),
            (IsNotConst, constants, _) => constants.is_none(),
            (IsNotConstAndNotFsign, constants, _) => {
                constants.is_none() && family(unsigned) != Some(Fsign)
            }
            (IsNotConstZero, None, _) => true,
            (IsFmul | IsNotFmul, ..) => {
                matches!(family(unsigned), Some(Fmul | Fmulz | FmulRtz)) == (*self == IsFmul)
            }
            (IsCreatedAsFloat, ..) => gives(BaseType::Float),
            (CanAddOutputModifier | CannotAddOutputModifier, ..) => {
                (gives(BaseType::Float) && usage.all == 1) == (*self == CanAddOutputModifier)
            }
            (_, Some(constants), _) => {
                let own = if *self == IsNotConstZero { &IsNotZero } else { self };
                own.allows(Plain, &constants, shape.bits, base).0 == 1
            }
            (IsBoolean, ..) => shape.bits == 1 || gives(BaseType::Bool),
            (HoldsFloat, _, Some(F2f32)) => {
                instr.srcs.iter().all(|&narrow| shader.shape_of(narrow).bits <= 32)
            }
            (IsNotNegative, _, Some(Fabs | Fsat | Fexp2 | B2f32 | U2f32)) => {
                base == BaseType::Float
            }
            (IsNotNegativeOrNegativeZero, _, Some(Fabs | Fexp2 | B2f32 | U2f32)) => true,
            (IsANumber | IsFinite | IsZeroToOne | IsLePosOne, _, Some(Fsat | B2f32)) => true,
            (IsANumber, _, Some(I2f32 | U2f32)) => true,
            (IsIntegral, _, Some(Ffloor | Fceil | Ftrunc | FroundEven | B2f32 | I2f32 | U2f32)) => {
                true
            }
            _ => false,
        }
    }
}
