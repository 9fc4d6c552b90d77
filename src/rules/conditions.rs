//! The conditions of Mesa's `nir_search_helpers.h`. Some limit a value, which a proof may then assume. The
//! others only say where a rule pays.

use super::usage::UseCounts;
use crate::ir::{AluOp, BaseType, Instr, Shader, Src};
use crate::semantics::{Domain, Float, Integer, Plain, Rounding, Whole};

#[derive(Clone, Debug, PartialEq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Condition {
    IsUsedOnce,
    IsUsedByIf,
    IsNotUsedByIf,
    IsUsedByNonFsat,
    IsOnlyUsedAsFloat,
    IsOnlyUsedByFadd,
    IsOnlyUsedByIadd,
    IsNotConst,
    IsNotConstZero,
    IsNotConstAndNotFsign,
    IsFmul,
    IsNotFmul,

    IsBoolean,
    IsPosPowerOfTwo,
    IsNegPowerOfTwo,
    #[strum(serialize = "is_bitcount2")]
    HasTwoBits,
    IsOdd,
    IsConstBitmask,
    IsUpperHalfZero,
    IsLowerHalfZero,
    IsUpperHalfNegativeOne,
    IsLowerHalfNegativeOne,
    #[strum(serialize = "is_5lsb_not_zero")]
    LowFiveAreNotZero,
    #[strum(serialize = "is_first_5_bits_uge_2")]
    LowFiveAreAtLeastTwo,
    #[strum(serialize = "is_ult_32")]
    IsBelow32,
    #[strum(serialize = "is_unsigned_multiple_of_4")]
    IsMultipleOfFour,

    #[strum(serialize = "is_nan", serialize = "is_any_comp_nan")]
    IsNan,
    IsNegativeZero,
    IsZeroToOne,
    #[strum(serialize = "is_gt_0_and_lt_1")]
    IsBetweenZeroAndOne,
    IsFinite,
    IsFiniteNotZero,
    IsANumber,
    IsANumberNotNegative,
    IsANumberNotPositive,
    IsANumberLtZero,
    IsANumberGtZero,
    /// As in Mesa's range analysis, these six do not rule out a NaN.
    IsIntegral,
    IsNotNegative,
    IsNotPositive,
    IsNotZero,
    IsLtZero,
    IsGtZero,
    /// nirlab's own: a double whose value a float can hold.
    HoldsFloat,

    #[strum(default)]
    Unknown(String),
}

impl Condition {
    pub fn named(name: &str) -> Self {
        name.parse().unwrap_or_else(|_| Self::Unknown(name.into()))
    }

    pub fn unknown_name(&self) -> Option<&str> {
        if let Self::Unknown(name) = self { Some(name) } else { None }
    }

    pub fn is_about_users(&self) -> bool {
        use Condition::*;
        matches!(
            self,
            IsUsedOnce
                | IsUsedByIf
                | IsNotUsedByIf
                | IsUsedByNonFsat
                | IsOnlyUsedAsFloat
                | IsOnlyUsedByFadd
                | IsOnlyUsedByIadd
        )
    }

    /// Whether a value of this size, read as `base`, may meet it.
    pub fn allows<D: Domain>(&self, domain: D, value: D::Int, bits: u8, base: BaseType) -> D::Int {
        use Condition::*;
        let (signed, upper, lower) =
            (value.signed(bits), (value >> (bits / 2)).signed(bits / 2), value.signed(bits / 2));
        let is_power = |value: D::Int| (value & value.plus(-1)).is_zero() & domain.int(0).lt(value);
        let (x, zero, one) =
            (D::Float::from_bits(value, bits), domain.float(0.0), domain.float(1.0));
        match self {
            IsBoolean => value.is_zero() | signed.is(-1),
            IsPosPowerOfTwo => is_power(if base == BaseType::Int { signed } else { value }),
            IsNegPowerOfTwo => is_power((-signed).signed(bits)),
            HasTwoBits => value.count_ones().is(2),
            IsOdd => value.low(1),
            IsConstBitmask => is_power(value.plus(1).low(bits)),
            IsUpperHalfZero => upper.is_zero(),
            IsLowerHalfZero => lower.is_zero(),
            IsUpperHalfNegativeOne => upper.is(-1),
            IsLowerHalfNegativeOne => lower.is(-1),
            LowFiveAreNotZero => value.low(5).is_zero().no(),
            LowFiveAreAtLeastTwo => domain.int(1).lt(value.low(5)),
            IsBelow32 => value.lt(domain.int(32)),
            IsMultipleOfFour => value.low(2).is_zero(),

            IsNan => x.is_nan(),
            IsNegativeZero => x.eq(zero) & x.has_sign(),
            IsZeroToOne => zero.le(x) & x.le(one),
            IsBetweenZeroAndOne => zero.lt(x) & x.lt(one),
            IsFinite => x.is_finite(),
            IsFiniteNotZero => x.is_finite() & x.eq(zero).no(),
            IsANumber => x.is_nan().no(),
            IsANumberNotNegative => zero.le(x),
            IsANumberNotPositive => x.le(zero),
            IsANumberLtZero => x.lt(zero),
            IsANumberGtZero => zero.lt(x),
            IsNotNegative | IsNotPositive | IsNotZero | IsLtZero | IsGtZero
                if base != BaseType::Float =>
            {
                let number = if base == BaseType::Int { signed } else { value };
                self.of_sign(number.is_negative(), number.is_zero(), domain.int(0).lt(number))
            }
            IsNotNegative | IsNotPositive | IsNotZero | IsLtZero | IsGtZero => {
                x.is_nan() | self.of_sign(x.lt(zero), x.eq(zero), zero.lt(x))
            }
            IsIntegral => x.is_nan() | x.integral(Rounding::TowardZero).eq(x),
            HoldsFloat => x.is_nan() | x.rounded(32, Rounding::Nearest).eq(x),
            _ => domain.int(1),
        }
    }

    fn of_sign<I: Integer>(&self, is_negative: I, is_zero: I, is_positive: I) -> I {
        match self {
            Self::IsNotNegative => is_negative.no(),
            Self::IsNotPositive => is_positive.no(),
            Self::IsLtZero => is_negative,
            Self::IsGtZero => is_positive,
            _ => is_zero.no(),
        }
    }

    /// Whether an operand is known to meet it. If that is not constant, only the op that makes it is looked at.
    pub(super) fn is_met(
        &self,
        shader: &Shader,
        src: Src,
        base: BaseType,
        usage: UseCounts,
    ) -> bool {
        use {AluOp::*, Condition::*};
        let (instr, shape) = (&shader[src.value], shader.shape_of(src));
        let components = (0..shape.components)
            .map(|component| instr.constants().get(usize::from(src.swizzle.get(component))));
        let constants: Option<Vec<_>> = components.collect();
        let family = |instr: &Instr| instr.alu_op().map(|op| op.info().family);
        let unsigned = instr
            .srcs
            .first()
            .filter(|_| family(instr) == Some(Fneg))
            .map_or(instr, |src| &shader[src.value]);
        match (self, constants, family(instr)) {
            (Unknown(_), ..) => false,
            (IsUsedOnce, ..) => usage.all == 1,
            (IsUsedByIf, ..) => usage.by_if > 0,
            (IsNotUsedByIf, ..) => usage.by_if == 0,
            (IsUsedByNonFsat, ..) => usage.by_fsat < usage.all,
            (IsOnlyUsedAsFloat, ..) => usage.as_float == usage.all,
            (IsOnlyUsedByFadd, ..) => usage.by_fadd == usage.all,
            (IsOnlyUsedByIadd, ..) => usage.by_iadd == usage.all,
            (IsNotConst, constants, _) => constants.is_none(),
            (IsNotConstAndNotFsign, constants, _) => {
                constants.is_none() && family(unsigned) != Some(Fsign)
            }
            (IsNotConstZero, None, _) => true,
            (IsFmul | IsNotFmul, ..) => {
                matches!(family(unsigned), Some(Fmul | Fmulz)) == (*self == IsFmul)
            }
            (_, Some(constants), _) => {
                let own = if *self == IsNotConstZero { &IsNotZero } else { self };
                constants
                    .iter()
                    .all(|&&value| own.allows(Plain, Whole(value.into()), shape.bits, base).0 == 1)
            }
            (IsBoolean, _, op) => {
                shape.bits == 1 || op.is_some_and(|op| op.info().result.base == BaseType::Bool)
            }
            (HoldsFloat, _, Some(F2f32)) => {
                instr.srcs.iter().all(|&narrow| shader.shape_of(narrow).bits <= 32)
            }
            (IsNotNegative, _, Some(Fabs | Fsat | Fexp2 | B2f32 | U2f32)) => {
                base == BaseType::Float
            }
            (IsANumber | IsFinite | IsANumberNotNegative, _, Some(Fsat | B2f32)) => true,
            (IsANumber, _, Some(I2f32 | U2f32)) => true,
            (IsIntegral, _, Some(Ffloor | Fceil | Ftrunc | FroundEven | B2f32 | I2f32 | U2f32)) => {
                true
            }
            _ => false,
        }
    }
}
