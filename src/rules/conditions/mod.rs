//! The conditions of Mesa's `nir_search_helpers.h`. `meaning` has what a proof may assume of each, and
//! `evidence` how the pass sees that one is met.
//!
//! | Kind | Examples | In a proof |
//! | --- | --- | --- |
//! | A value | `is_odd`, `is_finite` | It is assumed |
//! | A range | `is_gt_zero`, `is_zero_to_one` | It is assumed, but the value may be a NaN. `is_a_number_gt_zero` rules that out |
//! | A vector's components | `w_is_zero` | It is assumed, on an operand of an op such as `fdot4` |
//! | A flag | `no_signed_wrap` | The op does not wrap |
//! | What the users read | `only_lower_8_bits_used` | On the outermost op, only that much of the result is compared |
//! | Where a rule pays | `is_used_once` | It changes nothing |
//!
//! A condition in any other place, or one that nirlab does not know, skips its rule.

mod evidence;
mod meaning;

use crate::ir::{AluOp, AluType, BaseType};

#[derive(Clone, Debug, PartialEq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Condition {
    // These only say where a rule pays.
    IsUsedOnce,
    #[strum(to_string = "has_multiple_uses", serialize = "is_used_more_than_once")]
    HasMultipleUses,
    IsUsedByIf,
    IsNotUsedByIf,
    IsOnlyUsedByIf,
    IsUsedByNonFsat,
    IsUsedByNonLdcNv,
    IsOnlyUsedByFadd,
    IsNotOnlyUsedByFadd,
    IsOnlyUsedByIadd,
    IsOnlyUsedByIand,
    IsOnlyUsedByIor,
    IsNotConst,
    IsNotConstZero,
    IsNotConstAndNotFsign,
    IsFmul,
    IsNotFmul,
    IsCreatedAsFloat,
    CanAddOutputModifier,
    CannotAddOutputModifier,

    // These say which differences in the result nobody will see.
    IsOnlyUsedAsFloat,
    IsOnlyUsedAsFloatNsz,
    #[strum(serialize = "only_lower_8_bits_used")]
    OnlyLowByteIsUsed,
    #[strum(serialize = "only_lower_16_bits_used")]
    OnlyLowTwoBytesAreUsed,
    XzComponentsUnused,

    // An instruction's flags.
    NoSignedWrap,
    NoUnsignedWrap,

    // An integer's value.
    IsBoolean,
    IsPosPowerOfTwo,
    IsNegPowerOfTwo,
    #[strum(serialize = "is_bitcount2")]
    HasTwoBits,
    IsOdd,
    IsConstBitmask,
    IsConstBfm,
    IsNotUintZero,
    IsNotUintMax,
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
    #[strum(serialize = "is_ult_0xfffc07fc")]
    IsBelowFffc07fc,
    #[strum(serialize = "is_16_bits")]
    Fits16Bits,
    #[strum(serialize = "is_2x_16_bits")]
    TwiceFits16Bits,
    #[strum(serialize = "is_neg2x_16_bits")]
    MinusTwiceFits16Bits,
    #[strum(serialize = "is_unsigned_multiple_of_2")]
    IsMultipleOf2,
    #[strum(serialize = "is_unsigned_multiple_of_4")]
    IsMultipleOf4,
    #[strum(serialize = "is_unsigned_multiple_of_8")]
    IsMultipleOf8,
    #[strum(serialize = "is_unsigned_multiple_of_16")]
    IsMultipleOf16,
    #[strum(serialize = "is_unsigned_multiple_of_32")]
    IsMultipleOf32,
    #[strum(serialize = "is_unsigned_multiple_of_64")]
    IsMultipleOf64,

    // A float's value.
    IsNan,
    IsANumber,
    IsFinite,
    IsFiniteNotZero,
    IsNegativeZero,
    #[strum(serialize = "is_representable_as_f16")]
    HoldsNormalHalf,
    /// nirlab's own: a double whose value a float can hold.
    HoldsFloat,

    // As in Mesa's range analysis, these do not rule out a NaN. The first five also fit integers.
    IsNotNegative,
    IsNotPositive,
    IsNotZero,
    IsLtZero,
    IsGtZero,
    IsNotNegativeOrNegativeZero,
    IsZeroToOne,
    #[strum(serialize = "is_gt_0_and_lt_1")]
    IsBetweenZeroAndOne,
    IsLePosOne,
    IsGePosOne,
    IsIntegral,

    // The components of a vector of floats.
    IsAnyCompNan,
    XIsZero,
    YIsZero,
    ZIsZero,
    WIsZero,

    #[strum(default)]
    Unknown(String),
}

/// Where a condition stands on a rule's left side.
#[derive(Clone, Copy)]
pub struct Spot {
    /// The op that it is written on.
    pub op: Option<AluOp>,
    /// The op that reads the value, and as what. The whole side has none.
    pub user: Option<(AluOp, &'static AluType)>,
}

impl Condition {
    /// A name such as `is_a_number_gt_zero` stands for two.
    pub fn named(name: &str) -> Vec<Self> {
        let parse = |name: &str| name.parse().unwrap_or_else(|_| Self::Unknown(name.into()));
        let range = name.strip_prefix("is_a_number_").map(|range| parse(&format!("is_{range}")));
        match range.filter(Self::is_range) {
            Some(range) => vec![Self::IsANumber, range],
            None => vec![parse(name)],
        }
    }

    pub fn unknown_name(&self) -> Option<&str> {
        if let Self::Unknown(name) = self { Some(name) } else { None }
    }

    /// Whether its meaning is known there. What users do not read only helps at the top of a rule, for example.
    pub(super) fn makes_sense(&self, Spot { op, user }: Spot) -> bool {
        use {AluOp::*, Condition::*};
        let components = user.and_then(|(_, ty)| ty.components);
        match self {
            IsOnlyUsedAsFloatNsz | OnlyLowByteIsUsed | OnlyLowTwoBytesAreUsed => user.is_none(),
            XzComponentsUnused => {
                user.is_none() && op.is_some_and(|op| op.info().result.components > Some(1))
            }
            NoSignedWrap | NoUnsignedWrap => {
                matches!(op, Some(Iadd | Isub | Ineg | Imul | Amul | Ishl))
            }
            // An op that works on each component alone may have more components than a proof sees.
            IsAnyCompNan => components.is_some(),
            XIsZero | YIsZero | ZIsZero | WIsZero => components > self.zero_component(),
            // A move does not say whether it moves a float or an integer.
            _ if self.is_sign() => {
                user.is_some_and(|(op, _)| !op.info().is_copy && op.info().family != Bcsel)
            }
            _ => true,
        }
    }

    /// Whether it takes the value for a float, although its user may read it as `base`.
    pub fn is_about_float(&self, base: BaseType) -> bool {
        use Condition::*;
        match self {
            IsOnlyUsedAsFloat | IsOnlyUsedAsFloatNsz | IsNan | IsANumber | IsFinite => true,
            IsFiniteNotZero | IsNegativeZero | HoldsNormalHalf | HoldsFloat | IsAnyCompNan => true,
            _ if self.is_sign() => base == BaseType::Float,
            _ => self.is_range() || self.zero_component().is_some(),
        }
    }

    fn is_sign(&self) -> bool {
        use Condition::*;
        matches!(self, IsNotNegative | IsNotPositive | IsNotZero | IsLtZero | IsGtZero)
    }

    fn is_range(&self) -> bool {
        use Condition::*;
        self.is_sign()
            || matches!(self, IsNotNegativeOrNegativeZero | IsZeroToOne | IsBetweenZeroAndOne)
            || matches!(self, IsLePosOne | IsGePosOne | IsIntegral)
    }

    fn zero_component(&self) -> Option<u8> {
        use Condition::*;
        [XIsZero, YIsZero, ZIsZero, WIsZero].iter().position(|it| it == self).map(|at| at as u8)
    }
}
