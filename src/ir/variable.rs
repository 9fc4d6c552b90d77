//! Variables, and where they live.

use super::{Text, Type};

pub type VarId = la_arena::Idx<Variable>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub name: Text,
    pub mode: Mode,
    pub ty: Type,
    /// All between `decl_var` and the type: `patch shader_out INTERP_MODE_NONE none`.
    /// `None` for a variable that a fragment uses and does not declare.
    pub(crate) qualifiers: Option<Text>,
    #[doc(hidden)]
    pub location: Option<Location>,
    /// All after the location: `compact`, `= { 1.0 }`.
    pub(crate) initializer: Text,
}

/// `(VARYING_SLOT_VAR0.xy, 3, 0)`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub slot: Text,
    pub driver_location: u32,
    pub binding: u32,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    Input,
    Output,
    Uniform,
    Ubo,
    Ssbo,
    Local,
    Other,
}

impl Mode {
    pub(crate) fn named(name: &str) -> Self {
        match name {
            "shader_in" => Self::Input,
            "shader_out" => Self::Output,
            "uniform" => Self::Uniform,
            "ubo" => Self::Ubo,
            "ssbo" | "shader_storage" => Self::Ssbo,
            "function_temp" => Self::Local,
            _ => Self::Other,
        }
    }
}

impl Variable {
    /// A name for messages: an anonymous block goes by its type.
    pub(crate) fn title(&self) -> &str {
        if self.name.is_empty() || self.name.starts_with(['#', '@']) {
            &self.ty.name
        } else {
            &self.name
        }
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.qualifiers.as_ref().is_some_and(|words| words.split(' ').any(|word| word == "shared"))
    }
}
