//! The value that a variable starts with.

use super::{BaseType, Text, float_bits, truncate};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Initializer {
    /// Its scalars in order. Those after the last are zero, so `null` has none.
    Values(Arc<[Literal]>),
    /// The address of the variable with this name.
    Address(Text),
    /// Something else, such as an inline sampler.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    /// What it means as an integer, or as hexadecimal bits.
    bits: Option<u64>,
    /// What it means as a decimal number, in the bits of a double.
    decimal: Option<u64>,
    /// Whether a `}` follows it.
    pub ends_list: bool,
}

impl Initializer {
    /// From all that follows the `=`.
    pub fn parse(text: &str) -> Self {
        if let Some(name) = text.strip_prefix('&') {
            return Self::Address(name.into());
        }
        let mut literals: Vec<Literal> = Vec::new();
        for list in text.split('}') {
            for word in list.split(['{', ',', ' ']).filter(|word| !["", "null"].contains(word)) {
                let Some(literal) = Literal::parse(word) else { return Self::Other };
                literals.push(literal);
            }
            if let Some(last) = literals.last_mut() {
                last.ends_list = true;
            }
        }
        Self::Values(literals.into())
    }

    /// Whether it has a float, which Mesa prints with six decimals only.
    pub fn is_rounded(&self) -> bool {
        matches!(self, Self::Values(literals) if literals.iter().any(|literal| literal.bits.is_none()))
    }
}

impl Literal {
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
    pub fn value(self, base: BaseType, bits: u8) -> Option<u64> {
        match self.decimal {
            Some(decimal) if base == BaseType::Float => {
                Some(float_bits(f64::from_bits(decimal), bits))
            }
            _ => self.bits.map(|value| truncate(value, bits)),
        }
    }
}
