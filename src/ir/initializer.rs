//! The value that a variable starts with.

use super::{BaseType, Numeric, Text, float_bits, truncate};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Initializer {
    /// Its scalars in order. Those after the last are zero, so `null` has none.
    Values(Arc<[Numeral]>),
    /// The address of the variable with this name.
    Address(Text),
    /// Something else, such as an inline sampler.
    Other,
}

/// A number as it is written. Only its type can tell which of the two meanings it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeral {
    /// What it means as an integer, or as hexadecimal bits.
    bits: Option<u64>,
    /// What it means as a decimal number, in the bits of a double.
    decimal: Option<u64>,
    /// Whether a `}` follows it.
    pub(super) ends_list: bool,
}

impl Initializer {
    /// From all that follows the `=`.
    pub fn parse(text: &str) -> Self {
        if let Some(name) = text.strip_prefix('&') {
            return Self::Address(name.into());
        }
        let mut numerals: Vec<Numeral> = Vec::new();
        for list in text.split('}') {
            for word in list.split(['{', ',', ' ']).filter(|word| !["", "null"].contains(word)) {
                let Some(numeral) = Numeral::parse(word) else { return Self::Other };
                numerals.push(numeral);
            }
            if let Some(last) = numerals.last_mut() {
                last.ends_list = true;
            }
        }
        Self::Values(numerals.into())
    }

    /// The same, with the bits of each float that `exact` knows. It gets the position of a scalar and
    /// its printed value.
    pub fn sharpened(&self, exact: impl Fn(usize, f64) -> Option<u64>) -> Self {
        let Self::Values(numerals) = self else { return self.clone() };
        let sharpen = |(position, numeral): (usize, &Numeral)| {
            let printed = numeral.decimal.filter(|_| numeral.bits.is_none()).map(f64::from_bits);
            match printed.and_then(|printed| exact(position, printed)) {
                Some(bits) => Numeral { bits: Some(bits), decimal: None, ..*numeral },
                None => *numeral,
            }
        };
        Self::Values(numerals.iter().enumerate().map(sharpen).collect())
    }

    /// How many scalars it lists.
    pub fn count(&self) -> usize {
        if let Self::Values(numerals) = self { numerals.len() } else { 0 }
    }

    /// Whether it has a float, which Mesa prints with six decimals only.
    pub fn is_rounded(&self) -> bool {
        matches!(self, Self::Values(numerals) if numerals.iter().any(|numeral| numeral.bits.is_none()))
    }
}

impl Numeral {
    fn parse(word: &str) -> Option<Self> {
        let bits = match (word, word.strip_prefix("0x")) {
            ("true" | "false", _) => Some((word == "true").into()),
            (_, Some(hex)) => u64::from_str_radix(hex, 16).ok(),
            _ => word.parse::<i128>().ok().map(|number| number as u64),
        };
        let decimal = word.parse().ok().map(f64::to_bits);
        bits.or(decimal).map(|_| Self { bits, decimal, ends_list: false })
    }

    /// Its bit pattern in a scalar of this type.
    pub(super) fn value(self, Numeric { base, bits, .. }: Numeric) -> Option<u64> {
        match self.decimal {
            Some(decimal) if base == BaseType::Float => {
                Some(float_bits(f64::from_bits(decimal), bits))
            }
            _ => self.bits.map(|value| truncate(value, bits)),
        }
    }
}
