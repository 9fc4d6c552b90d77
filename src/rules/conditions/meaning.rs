//! What each condition lets a proof assume, in any domain.

use super::Condition::{self, *};
use crate::ir::{AluOp, BaseType, smallest_normal};
use crate::semantics::{Domain, Float, Integer, Rounding};

impl Condition {
    /// Whether components of this size, read as `base`, may meet it.
    pub fn allows<D: Domain>(
        &self,
        domain: D,
        components: &[D::Int],
        bits: u8,
        base: BaseType,
    ) -> D::Int {
        let float = |&value: &D::Int| D::Float::from_bits(value, bits);
        if *self == IsAnyCompNan {
            return components.iter().fold(domain.int(0), |any, value| any | float(value).is_nan());
        } else if let Some(at) = self.zero_component() {
            let value = components.get(usize::from(at));
            return value.map_or(domain.int(0), |value| float(value).eq(domain.float(0.0)));
        }
        components.iter().fold(domain.int(1), |all, value| match self.is_about_float(base) {
            true => all & self.allows_float(domain, float(value)),
            false => all & self.allows_integer(*value, bits, base),
        })
    }

    fn allows_integer<I: Integer>(&self, value: I, bits: u8, base: BaseType) -> I {
        let (signed, upper, lower) =
            (value.signed(bits), (value >> (bits / 2)).signed(bits / 2), value.signed(bits / 2));
        let number = if base == BaseType::Int { signed } else { value };
        let int = |constant| value.constant(constant);
        let is_power = |value: I| (value & value.plus(-1)).is_zero() & int(0).lt(value);
        let fits_16_bits = |value: I| int(-0x8000).le(value) & value.le(int(0xffff));
        match self {
            IsBoolean => value.is_zero() | signed.is(-1),
            IsPosPowerOfTwo => is_power(number),
            IsNegPowerOfTwo => is_power((-signed).signed(bits)),
            HasTwoBits => value.count_ones().is(2),
            IsOdd => value.low(1),
            IsConstBitmask => is_power(value.plus(1).low(bits)),
            // Adding its lowest bit to a run of ones leaves one bit.
            IsConstBfm => is_power(value + (value & -value)) & signed.is(-1).no(),
            IsNotZero | IsNotUintZero => value.is_zero().no(),
            IsNotUintMax => signed.is(-1).no(),
            IsUpperHalfZero => upper.is_zero(),
            IsLowerHalfZero => lower.is_zero(),
            IsUpperHalfNegativeOne => upper.is(-1),
            IsLowerHalfNegativeOne => lower.is(-1),
            LowFiveAreNotZero => value.low(5).is_zero().no(),
            LowFiveAreAtLeastTwo => int(1).lt(value.low(5)),
            IsBelow32 => value.lt(int(32)),
            IsBelowFffc07fc => value.lt(int(0xfffc_07fc)),
            Fits16Bits => fits_16_bits(signed),
            TwiceFits16Bits => fits_16_bits(signed << 1),
            MinusTwiceFits16Bits => fits_16_bits(-signed << 1),
            IsMultipleOf2 => value.low(1).is_zero(),
            IsMultipleOf4 => value.low(2).is_zero(),
            IsMultipleOf8 => value.low(3).is_zero(),
            IsMultipleOf16 => value.low(4).is_zero(),
            IsMultipleOf32 => value.low(5).is_zero(),
            IsMultipleOf64 => value.low(6).is_zero(),
            IsNotNegative => number.is_negative().no(),
            IsNotPositive => number.le(int(0)),
            IsLtZero => number.is_negative(),
            IsGtZero => int(0).lt(number),
            _ => int(1),
        }
    }

    fn allows_float<D: Domain>(&self, domain: D, x: D::Float) -> D::Int {
        let (zero, one) = (domain.float(0.0), domain.float(1.0));
        let holds = match self {
            IsNan => x.is_nan(),
            IsANumber => x.is_nan().no(),
            IsFinite => x.is_finite(),
            IsFiniteNotZero => x.is_finite() & x.eq(zero).no(),
            IsNegativeZero => x.eq(zero) & x.has_sign(),
            HoldsNormalHalf => {
                let is_normal = x.eq(zero) | domain.float(smallest_normal(16)).le(x.abs());
                is_normal & x.rounded(16, Rounding::Nearest).eq(x)
            }
            HoldsFloat => x.is_nan() | x.rounded(32, Rounding::Nearest).eq(x),
            IsNotNegative => zero.le(x),
            IsNotPositive => x.le(zero),
            IsNotZero => x.eq(zero).no(),
            IsLtZero => x.lt(zero),
            IsGtZero => zero.lt(x),
            IsNotNegativeOrNegativeZero => x.has_sign().no(),
            IsZeroToOne => zero.le(x) & x.le(one),
            IsBetweenZeroAndOne => zero.lt(x) & x.lt(one),
            IsLePosOne => x.le(one),
            IsGePosOne => one.le(x),
            IsIntegral => x.integral(Rounding::TowardZero).eq(x),
            _ => domain.int(1),
        };
        if self.is_range() { holds | x.is_nan() } else { holds }
    }

    /// Whether an op with this condition may get these operands: its true result must fit. An op with one
    /// operand has that as both.
    pub fn allows_operands<I: Integer>(&self, op: AluOp, [x, y]: [I; 2], bits: u8) -> I {
        let read: fn(I, u8) -> I = match self {
            NoSignedWrap => I::signed,
            NoUnsignedWrap => I::low,
            _ => return x.constant(1),
        };
        let result = match op {
            AluOp::Iadd => read(x, bits) + read(y, bits),
            AluOp::Isub => read(x, bits) - read(y, bits),
            AluOp::Ineg => -read(x, bits),
            AluOp::Ishl => read(x, bits).shift_left(y.low(bits.ilog2() as u8)),
            _ => read(x, bits) * read(y, bits),
        };
        read(result, bits).eq(result)
    }

    /// The bits of one component of a rule's result that its users may read.
    pub fn bits_read(&self, component: u8) -> u64 {
        match self {
            OnlyLowByteIsUsed => 0xff,
            OnlyLowTwoBytesAreUsed => 0xffff,
            XzComponentsUnused if component == 0 || component == 2 => 0,
            _ => u64::MAX,
        }
    }
}
