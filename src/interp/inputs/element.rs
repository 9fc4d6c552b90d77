//! How a list of numbers stands for bytes: `u32`, `f16` and so on.

use crate::ir::{BaseType, float_bits, float_value, sign_extend, truncate};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element {
    pub base: BaseType,
    pub bits: u8,
}

impl Default for Element {
    fn default() -> Self {
        Self { base: BaseType::Uint, bits: 32 }
    }
}

impl Element {
    pub fn all() -> impl Iterator<Item = Self> {
        let bases = [BaseType::Uint, BaseType::Int, BaseType::Float].into_iter();
        let all = bases.flat_map(|base| [8, 16, 32, 64].map(|bits| Self { base, bits }));
        all.filter(|element| (element.base, element.bits) != (BaseType::Float, 8))
    }

    /// The element for a value of this size. A boolean takes 32 bits.
    pub fn new(is_float: bool, bits: u8) -> Self {
        let base = if is_float && bits >= 16 { BaseType::Float } else { BaseType::Uint };
        Self { base, bits: if [8, 16, 64].contains(&bits) { bits } else { 32 } }
    }

    pub fn bytes(self) -> u64 {
        u64::from(self.bits / 8)
    }

    /// Reads a number, `inf` or `nan`. Hexadecimal gives the bits, also of a float.
    pub fn parse(self, text: &str) -> Option<u64> {
        if let Some(hex) = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
            return u64::from_str_radix(hex, 16)
                .ok()
                .filter(|&bits| truncate(bits, self.bits) == bits);
        }
        if self.base == BaseType::Float {
            return Some(float_bits(text.parse().ok()?, self.bits));
        }
        let number: i128 = text.strip_suffix(".0").unwrap_or(text).parse().ok()?;
        let bits = truncate(number as u64, self.bits);
        (self.integer(bits) == number).then_some(bits)
    }

    /// The shortest text that [`Self::parse`] turns into these bits again.
    pub fn show(self, bits: u64) -> String {
        if self.base != BaseType::Float {
            return self.integer(bits).to_string();
        }
        let value = float_value(bits, self.bits);
        let text =
            if self.bits == 64 { format!("{value:?}") } else { format!("{:?}", value as f32) };
        if self.parse(&text) == Some(bits) { text } else { format!("{bits:#x}") }
    }

    /// Completes "expected …".
    pub fn range(self) -> String {
        let highest = truncate(u64::MAX, self.bits);
        match self.base {
            BaseType::Float => r#"a number, "inf", "nan" or bits such as "0x1""#.into(),
            BaseType::Int => {
                format!("a whole number from {} to {}", self.integer(highest / 2 + 1), highest / 2)
            }
            _ => format!("a whole number from 0 to {highest}"),
        }
    }

    fn integer(self, bits: u64) -> i128 {
        if self.base == BaseType::Int { sign_extend(bits, self.bits).into() } else { bits.into() }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.1}{}", self.base.name(), self.bits)
    }
}
