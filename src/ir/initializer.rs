//! The value that a variable starts with.

use super::{
    BaseType, Layout, MAX_DEREF_DEPTH, Numeric, Packing, Text, Type, float_bits, truncate,
};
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
    ends_list: bool,
}

/// One scalar of an initializer, where it lies in memory.
#[derive(Clone, Copy, Debug)]
pub struct InitialScalar {
    pub offset: u64,
    pub bits: u8,
    /// `None` if the dump leaves it out.
    pub value: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InitializerError {
    #[error("its initializer is no list of numbers")]
    NoNumbers,
    #[error("its initializer needs a line `decl_struct {0} {{ … }}`")]
    UnlistedMembers(Text),
    #[error("its type is nested too deeply")]
    TooDeep,
    #[error("its initializer does not fit a `{0}`")]
    Misfit(Type),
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

    /// Lays its values out as a variable of this type. All other bytes are zero.
    pub fn scalars(
        &self,
        layout: &Layout,
        packing: Packing,
        ty: &Type,
    ) -> Result<Vec<InitialScalar>, InitializerError> {
        let Self::Values(literals) = self else { return Err(InitializerError::NoNumbers) };
        if !literals.is_empty() && layout.has_guess(ty) {
            return Err(InitializerError::UnlistedMembers(ty.name.clone()));
        }
        let mut filler = Filler { layout, packing, literals, scalars: Vec::new() };
        filler.fill(ty, 0, 0)?;
        Ok(filler.scalars)
    }

    /// The same, with the bits of each float that `exact` knows. It gets the position of a scalar and
    /// its printed value.
    pub fn sharpened(&self, exact: impl Fn(usize, f64) -> Option<u64>) -> Self {
        let Self::Values(literals) = self else { return self.clone() };
        let sharpen = |(position, literal): (usize, &Literal)| {
            let printed = literal.decimal.filter(|_| literal.bits.is_none()).map(f64::from_bits);
            match printed.and_then(|printed| exact(position, printed)) {
                Some(bits) => Literal { bits: Some(bits), decimal: None, ..*literal },
                None => *literal,
            }
        };
        Self::Values(literals.iter().enumerate().map(sharpen).collect())
    }

    /// How many scalars it lists.
    pub fn count(&self) -> usize {
        if let Self::Values(literals) = self { literals.len() } else { 0 }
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
    fn value(self, Numeric { base, bits, .. }: Numeric) -> Option<u64> {
        match self.decimal {
            Some(decimal) if base == BaseType::Float => {
                Some(float_bits(f64::from_bits(decimal), bits))
            }
            _ => self.bits.map(|value| truncate(value, bits)),
        }
    }
}

struct Filler<'a> {
    layout: &'a Layout,
    packing: Packing,
    /// Those that are not placed yet.
    literals: &'a [Literal],
    scalars: Vec<InitialScalar>,
}

impl Filler<'_> {
    fn fill(&mut self, ty: &Type, offset: u64, depth: usize) -> Result<(), InitializerError> {
        let (layout, count) = (self.layout, self.literals.len());
        if count == 0 {
            return Ok(());
        }
        let stride = layout.stride(self.packing, ty);
        if let Some(vector) = ty.vector() {
            return self.fill_vector(vector, offset, stride);
        } else if depth > MAX_DEREF_DEPTH {
            return Err(InitializerError::TooDeep);
        } else if let Some((element, length)) = ty.element() {
            // Each element takes at least one literal.
            for index in 0..length.unwrap_or(0).min(count as u64) {
                self.fill(&element, offset.wrapping_add(index.wrapping_mul(stride)), depth + 1)?;
                if self.literals.is_empty() {
                    break;
                }
            }
        } else {
            for (field, start) in layout.members(self.packing, ty) {
                self.fill(&field.ty, offset.wrapping_add(start), depth + 1)?;
            }
        }
        if self.literals.len() == count {
            Err(InitializerError::Misfit(ty.clone()))
        } else {
            Ok(())
        }
    }

    fn fill_vector(
        &mut self,
        vector: Numeric,
        offset: u64,
        stride: u64,
    ) -> Result<(), InitializerError> {
        // Of a vector of 64-bit integers, Mesa prints only the first component.
        let is_cut =
            vector.bits == 64 && vector.base != BaseType::Float && self.literals[0].ends_list;
        for component in 0..u64::from(vector.rows) {
            let value = if is_cut && component > 0 {
                None
            } else {
                let Some(literal) = self.literals.split_off_first() else { break };
                Some(literal.value(vector).ok_or(InitializerError::NoNumbers)?)
            };
            self.scalars.push(InitialScalar {
                offset: offset.wrapping_add(component * stride),
                bits: vector.bits,
                value,
            });
        }
        Ok(())
    }
}
