//! A constant as a person would write it. A float never looks like an integer.

use crate::ir::{BaseType, float_value, sign_extend};

/// From here up, a number is more likely a mask than a count.
const LARGE: u64 = 1 << 24;
const LARGEST_PLAIN_MASK: u64 = 0xff;
/// As in `-0.125`.
const LONGEST_TIDY_FLOAT: usize = 6;

/// How a use reads its constant.
#[derive(Clone, Copy)]
pub enum Reading {
    As(BaseType),
    Mask,
    Unknown,
}

pub fn literal(value: u64, bits: u8, reading: Reading) -> String {
    let signed = sign_extend(value, bits);
    let hex = || format!("{value:#x}");
    match reading {
        _ if bits == 1 => (value != 0).to_string(),
        Reading::As(BaseType::Bool) if matches!(signed, 0 | -1) => (value != 0).to_string(),
        Reading::As(BaseType::Float) => float(value, bits).unwrap_or_else(hex),
        Reading::Mask if value > LARGEST_PLAIN_MASK => hex(),
        Reading::As(BaseType::Uint) | Reading::Mask if value < LARGE => value.to_string(),
        Reading::As(BaseType::Int) | Reading::Unknown if signed.unsigned_abs() < LARGE => {
            signed.to_string()
        }
        Reading::Unknown => float(value, bits)
            .filter(|text| text.len() <= LONGEST_TIDY_FLOAT && !text.contains('e'))
            .unwrap_or_else(hex),
        _ => hex(),
    }
}

/// The shortest digits that give these bits. A NaN has none, since its payload would be lost.
fn float(value: u64, bits: u8) -> Option<String> {
    let number = float_value(value, bits);
    match bits {
        _ if number.is_nan() => None,
        16 | 32 => Some(format!("{:?}", number as f32)),
        64 => Some(format!("{number:?}")),
        _ => None,
    }
}
