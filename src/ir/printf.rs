//! The arguments of each printf. They are the members of a struct, whose name does not tell them apart.

use super::{
    Deref, DerefStep, Field, Kind, Operation, Shader, Src, StructDecl, Text, VarId, sort_by_rank,
};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct PrintfArguments {
    /// The members that derefs reach in each variable, in order of first use.
    members: FxHashMap<VarId, Vec<Field>>,
    /// The variables that are filled by a copy, which shows no members.
    copied: FxHashSet<VarId>,
    /// The positions of the `decl_struct`s with each name.
    structs: FxHashMap<Text, Vec<usize>>,
}

/// Why the arguments are not known. The name is that of their struct.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PrintfError {
    #[error("its arguments are not a deref of a struct")]
    NoStruct,
    #[error("the dump does not show what its arguments are; {}", advice(.0))]
    HiddenArguments(Text),
    #[error("the dump does not show the type of arg_{1}; {advice}", advice = advice(.0))]
    HiddenType(Text, usize),
}

fn advice(name: &str) -> String {
    format!("add a line `decl_struct {name} {{ … }}` with all its arguments")
}

impl PrintfArguments {
    pub fn of(shader: &Shader) -> Self {
        let mut found = Self::default();
        for (position, decl) in shader.structs.iter().enumerate() {
            found.structs.entry(decl.name.clone()).or_default().push(position);
        }
        let mut seen = FxHashSet::default();
        for instr in shader.instrs.values() {
            let Some(variable) =
                instr.srcs.first().and_then(|&pointer| whole_variable(shader, pointer))
            else {
                continue;
            };
            if let Some((Operation::Copy, _)) = instr.class() {
                found.copied.insert(variable);
            } else if let Some(Deref { step: DerefStep::Struct(name), ty, .. }) = instr.deref()
                && seen.insert((variable, name))
            {
                found
                    .members
                    .entry(variable)
                    .or_default()
                    .push(Field::new(name.clone(), ty.clone()));
            }
        }
        found
    }

    /// The arguments in order, and whether that order is a guess.
    pub fn get(&self, shader: &Shader, args: Src) -> Result<(StructDecl, bool), PrintfError> {
        // This is how Mesa's SPIR-V front end writes a call without arguments.
        if shader[args.value].kind == Kind::Undef {
            return Ok((StructDecl { name: "printf".into(), fields: Vec::new() }, false));
        }
        let ty = shader[args.value]
            .deref()
            .map(|deref| &deref.ty)
            .filter(|ty| !ty.is_array() && ty.numeric().is_none());
        let name = ty.ok_or(PrintfError::NoStruct)?.name.clone();
        let variable = whole_variable(shader, args);
        let mut fields =
            variable.and_then(|variable| self.members.get(&variable)).cloned().unwrap_or_default();

        // One `decl_struct printf` cannot be meant for calls with other arguments.
        let has = |decl: &StructDecl, used: &Field| {
            decl.fields.iter().any(|field| (&field.name, &field.ty) == (&used.name, &used.ty))
        };
        let mut named =
            self.structs.get(&name).into_iter().flatten().map(|&at| &shader.structs[at]);
        if let Some(declared) = named.find(|decl| fields.iter().all(|used| has(decl, used))) {
            return Ok((declared.clone(), false));
        }
        if variable.is_none_or(|variable| self.copied.contains(&variable)) {
            return Err(PrintfError::HiddenArguments(name));
        }
        let is_guess = fields.iter().any(|field| field.number().is_none());
        if !is_guess {
            sort_by_rank(&mut fields, |field| field.number().unwrap_or(0) as u128);
            // OpenCL's arguments count from 1, after the format.
            let first =
                usize::from(fields.first().is_some_and(|field| {
                    field.name.starts_with("arg_") && field.number() != Some(0)
                }));
            if let Some((missing, _)) =
                (first..).zip(&fields).find(|&(expected, field)| field.number() != Some(expected))
            {
                return Err(PrintfError::HiddenType(name, missing));
            }
        }
        Ok((StructDecl { name, fields }, is_guess))
    }
}

fn whole_variable(shader: &Shader, pointer: Src) -> Option<VarId> {
    if let DerefStep::Var(variable) = shader[pointer.value].deref()?.step {
        Some(variable)
    } else {
        None
    }
}
