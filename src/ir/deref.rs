//! Derefs: instructions that compute a path into a variable, one step each.

use super::{Modes, Storage, Text, Type, VarId};

/// Longer paths are not followed, so that a long chain cannot cost quadratic time.
pub const MAX_DEREF_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Deref {
    pub step: DerefStep,
    pub modes: Modes,
    /// What it points at.
    pub ty: Type,
    /// A cast's stride and alignment, or `in bounds`.
    pub settings: Text,
}

/// An array step holds its index if that is a literal. Otherwise the index is its second operand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DerefStep {
    Var(VarId),
    Array(Option<i64>),
    PtrAsArray(Option<i64>),
    Wildcard,
    Struct(Text),
    Cast,
}

impl Deref {
    #[inline]
    pub fn storage(&self) -> Storage {
        self.modes.storage()
    }

    /// What a cast says an index into its pointer counts, in bytes.
    pub(crate) fn pointer_stride(&self) -> Option<u64> {
        let stride = self.settings.split_once("ptr_stride=")?.1.split([',', ' ']).next()?;
        stride.parse().ok().filter(|&stride| stride != 0)
    }
}

impl DerefStep {
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Var(_) => "deref_var",
            Self::Array(_) | Self::Wildcard => "deref_array",
            Self::PtrAsArray(_) => "deref_ptr_as_array",
            Self::Struct(_) => "deref_struct",
            Self::Cast => "deref_cast",
        }
    }
}
