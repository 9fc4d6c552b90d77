//! Derefs: instructions that compute a path into a variable, one step each.

use super::{InstrId, Mode, Shader, Src, Text, Type, VarId, sign_extend};

/// Longer paths are not followed, so that a long chain cannot cost quadratic time.
pub const MAX_DEREF_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Deref {
    pub step: DerefStep,
    /// The modes that it may point into, and any precision: `shader_in highp`.
    pub modes: Text,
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
    pub fn mode(&self) -> Mode {
        Mode::named(self.mode_name())
    }

    /// `shared`, `function_temp`.
    pub fn mode_name(&self) -> &str {
        self.modes.split(' ').next().unwrap_or_default()
    }

    /// Whether it points into a variable that only this invocation's own code can see.
    pub(crate) fn is_temporary(&self) -> bool {
        matches!(self.mode_name(), "function_temp" | "shader_temp")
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

impl Shader {
    /// The steps that lead to `leaf`, from its root. The root is a variable or a cast, unless the
    /// dump does not show it or it is too far up.
    pub fn deref_path(&self, leaf: InstrId) -> Vec<(InstrId, &Deref)> {
        let mut path = Vec::new();
        let mut id = leaf;
        while let Some(deref) = self[id].deref().filter(|_| path.len() < MAX_DEREF_DEPTH) {
            path.push((id, deref));
            match self[id].srcs.first() {
                Some(parent) if deref.step != DerefStep::Cast => id = parent.value,
                _ => break,
            }
        }
        path.reverse();
        path
    }

    /// The variable that a deref points into.
    pub fn deref_variable(&self, leaf: InstrId) -> Option<VarId> {
        match self.deref_path(leaf).first()?.1.step {
            DerefStep::Var(variable) => Some(variable),
            _ => None,
        }
    }

    /// The index of an array step: `Ok` if it is constant, else the operand that holds it.
    pub fn array_index(&self, step: InstrId) -> Option<Result<i64, Src>> {
        let (DerefStep::Array(literal) | DerefStep::PtrAsArray(literal)) = self[step].deref()?.step
        else {
            return None;
        };
        if let Some(literal) = literal {
            return Some(Ok(literal));
        }
        let src = *self[step].srcs.get(1)?;
        let index = &self[src.value];
        Some(index.constant().map(|value| sign_extend(value, index.shape().bits)).ok_or(src))
    }
}
