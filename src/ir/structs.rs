//! Struct members, declared or guessed.
//!
//! A dump names struct types without listing their members. `decl_struct` supplies them; failing
//! that, they are guessed for each variable from its `deref_struct`s.

use super::{DerefStep, Shader, Text, Type, VarId};
use la_arena::ArenaMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructDecl {
    pub name: Text,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: Text,
    pub ty: Type,
}

impl fmt::Display for StructDecl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "decl_struct {} {{ ", self.name)?;
        self.fields.iter().try_for_each(|field| write!(f, "{} {}; ", field.ty, field.name))?;
        f.write_str("}")
    }
}

/// The members that the code reaches through each variable, in order of first use.
#[derive(Default)]
pub struct Guesses(FxHashMap<(VarId, Text), StructDecl>);

impl Guesses {
    pub fn of(shader: &Shader) -> Self {
        let mut guesses = Self::default();
        let mut roots = ArenaMap::default();
        let mut seen = FxHashSet::default();
        for (id, instr) in shader.code() {
            let Some(deref) = instr.deref() else { continue };
            let parent = instr.srcs.first().map(|parent| parent.value);
            let root = match deref.step {
                DerefStep::Var(variable) => Some(variable),
                DerefStep::Cast => None,
                _ => parent.and_then(|parent| roots.get(parent).copied()),
            };
            let Some(root) = root else { continue };
            roots.insert(id, root);
            if let DerefStep::Struct(member) = &deref.step
                && let Some(owner) = parent.and_then(|parent| shader[parent].deref())
                && seen.insert((root, &owner.ty.name, member))
            {
                let name = owner.ty.name.clone();
                let guess = guesses.0.entry((root, name.clone()));
                let guess = guess.or_insert(StructDecl { name, fields: Vec::new() });
                guess.fields.push(Field { name: member.clone(), ty: deref.ty.clone() });
            }
        }
        guesses
    }

    pub fn get(&self, variable: VarId, name: &Text) -> Option<&StructDecl> {
        self.0.get(&(variable, name.clone()))
    }
}
