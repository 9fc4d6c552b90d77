//! A struct type with its members, as a `decl_struct` line gives it.

use super::{Text, Type};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructDecl {
    pub name: Text,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// A member without a name goes by its position: `#0`.
    pub name: Text,
    pub ty: Type,
    /// In bytes, where a `decl_struct` gives it.
    pub offset: Option<u64>,
}

impl Field {
    pub fn new(name: Text, ty: Type) -> Self {
        Self { name, ty, offset: None }
    }

    /// The number in a name that a front end made up: `field2`, `arg_2` or `#2`.
    pub fn number(&self) -> Option<usize> {
        ["#", "field", "arg_"]
            .iter()
            .find_map(|prefix| self.name.strip_prefix(prefix)?.parse().ok())
    }
}

impl fmt::Display for StructDecl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "decl_struct {} {{ ", self.name)?;
        for Field { name, ty, offset } in &self.fields {
            write!(f, "{ty} {name}")?;
            if let Some(offset) = offset {
                write!(f, " offset={offset}")?;
            }
            if let Some(stride) = ty.array_stride() {
                write!(f, " stride={stride}")?;
            }
            f.write_str("; ")?;
        }
        f.write_str("}")
    }
}
