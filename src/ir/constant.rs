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

/// The half, float or double nearest to `value`.
pub fn float_bits(value: f64, bits: u8) -> u64 {
    match bits {
        16 => u64::from(f16::from_f64(value).to_bits()),
        32 => u64::from((value as f32).to_bits()),
        _ => value.to_bits(),
    }
}
