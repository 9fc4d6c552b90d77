//! Constants are bit patterns in a `u64`. These functions give them a meaning.

use half::f16;

/// Keeps the low `bits` bits.
pub fn truncate(value: u64, bits: u8) -> u64 {
    if bits >= 64 { value } else { value & ((1 << bits) - 1) }
}

/// Reads the low `bits` bits as a two's complement number.
pub fn sign_extend(value: u64, bits: u8) -> i64 {
    let unused = 64 - u32::from(bits.clamp(1, 64));
    ((value << unused) as i64) >> unused
}

/// Reads a half, a float or a double.
pub fn float_value(value: u64, bits: u8) -> f64 {
    match bits {
        16 => f16::from_bits(value as u16).to_f64(),
        32 => f64::from(f32::from_bits(value as u32)),
        _ => f64::from_bits(value),
    }
}

/// The half, float or double nearest to `value`. Every NaN becomes the same quiet one.
pub fn float_bits(value: f64, bits: u8) -> u64 {
    match bits {
        16 => half_bits(value, f64::round_ties_even),
        32 if value.is_nan() => 0x7fc0_0000,
        32 => u64::from((value as f32).to_bits()),
        _ if value.is_nan() => 0x7ff8 << 48,
        _ => value.to_bits(),
    }
}

/// One of the two halves next to `value`. `round` chooses, as it would between two integers.
pub fn half_bits(value: f64, round: fn(f64) -> f64) -> u64 {
    if value.is_nan() {
        return 0x7e00;
    }
    // All that is finite and too large rounds like this value just short of 2¹⁶.
    let value = if value.is_finite() { value.clamp(-65535.0, 65535.0) } else { value };
    let spacing = libm::ldexp(1.0, libm::ilogb(value).clamp(-14, 15) - 10);
    f16::from_f64(round(value / spacing) * spacing).to_bits().into()
}

/// Below this, a float of this size is denormal.
pub fn smallest_normal(bits: u8) -> f64 {
    match bits {
        16 => f16::MIN_POSITIVE.to_f64(),
        32 => f32::MIN_POSITIVE.into(),
        _ => f64::MIN_POSITIVE,
    }
}
