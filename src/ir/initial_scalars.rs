//! Lays the values of an initializer out in memory.

use super::initializer::Numeral;
use super::{BaseType, Initializer, Layout, MAX_DEREF_DEPTH, Numeric, Packing, Text, Type};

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
    /// Lays its values out as a variable of this type. All other bytes are zero.
    pub fn scalars(
        &self,
        layout: &Layout,
        packing: Packing,
        ty: &Type,
    ) -> Result<Vec<InitialScalar>, InitializerError> {
        let Self::Values(numerals) = self else { return Err(InitializerError::NoNumbers) };
        if !numerals.is_empty() && layout.has_guess(ty) {
            return Err(InitializerError::UnlistedMembers(ty.name.clone()));
        }
        let mut filler = Filler { layout, packing, numerals, scalars: Vec::new() };
        filler.fill(ty, 0, 0)?;
        Ok(filler.scalars)
    }
}

struct Filler<'a> {
    layout: &'a Layout,
    packing: Packing,
    /// Those that are not placed yet.
    numerals: &'a [Numeral],
    scalars: Vec<InitialScalar>,
}

impl Filler<'_> {
    fn fill(&mut self, ty: &Type, offset: u64, depth: usize) -> Result<(), InitializerError> {
        let (layout, count) = (self.layout, self.numerals.len());
        if count == 0 {
            return Ok(());
        }
        let stride = layout.stride(self.packing, ty);
        if let Some(vector) = ty.vector() {
            return self.fill_vector(vector, offset, stride);
        } else if depth > MAX_DEREF_DEPTH {
            return Err(InitializerError::TooDeep);
        } else if let Some((element, length)) = ty.element() {
            // Each element takes at least one numeral.
            for index in 0..length.unwrap_or(0).min(count as u64) {
                self.fill(&element, offset.wrapping_add(index.wrapping_mul(stride)), depth + 1)?;
                if self.numerals.is_empty() {
                    break;
                }
            }
        } else {
            for (field, start) in layout.members(self.packing, ty) {
                self.fill(&field.ty, offset.wrapping_add(start), depth + 1)?;
            }
        }
        if self.numerals.len() == count {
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
            vector.bits == 64 && vector.base != BaseType::Float && self.numerals[0].ends_list;
        for component in 0..u64::from(vector.rows) {
            let value = if is_cut && component > 0 {
                None
            } else {
                let Some(numeral) = self.numerals.split_off_first() else { break };
                Some(numeral.value(vector).ok_or(InitializerError::NoNumbers)?)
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
