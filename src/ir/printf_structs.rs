//! What the dump shows of the structs that hold printf's arguments. They are all named `printf`,
//! whatever they hold.

use super::{DerefStep, Field, Guesses, Shader, Src, StructDecl, VarId, sort_by_rank};
use rustc_hash::FxHashSet;

pub struct PrintfStructs {
    guesses: Guesses,
    /// The variables that are filled by a copy, which shows no members.
    copied: FxHashSet<VarId>,
}

impl PrintfStructs {
    pub fn of(shader: &Shader) -> Self {
        let copies = shader
            .code()
            .filter(|(_, instr)| matches!(instr.class(), Some((super::Operation::Copy, _))));
        let targets = copies.filter_map(|(_, copy)| whole_variable(shader, *copy.srcs.first()?));
        Self { guesses: Guesses::of(shader), copied: targets.collect() }
    }

    /// The arguments in order, and the guess that this order rests on, if it does.
    pub fn fields(
        &self,
        shader: &Shader,
        args: Src,
    ) -> Result<(Vec<Field>, Option<&StructDecl>), String> {
        let ty = shader[args.value].deref().map(|deref| deref.ty.clone());
        let ty = ty.filter(|ty| !ty.is_array() && ty.numeric().is_none());
        let name = ty.ok_or("its arguments are not a deref of a struct")?.name;
        let variable = shader.deref_variable(args.value);
        let guess = variable.and_then(|variable| self.guesses.get(variable, &name));
        let mut fields = guess.map_or(Vec::new(), |guess| guess.fields.clone());

        // One `decl_struct printf` cannot be meant for calls with other arguments.
        let fits = |decl: &&StructDecl| {
            decl.name == name && fields.iter().all(|field| decl.fields.contains(field))
        };
        if let Some(declared) = shader.structs.iter().find(fits) {
            return Ok((declared.fields.clone(), None));
        }
        let unlisted = format!("add a line `decl_struct {name} {{ … }}` with all its arguments");
        if variable.is_none_or(|variable| self.copied.contains(&variable)) {
            return Err(format!("the dump does not show what its arguments are; {unlisted}"));
        }
        let number = |field: &Field| field.name.strip_prefix("arg_")?.parse::<usize>().ok();
        if fields.iter().any(|field| number(field).is_none()) {
            return Ok((fields, guess));
        }
        sort_by_rank(&mut fields, |field| number(field).unwrap_or(0) as u128);
        let first = usize::from(fields.first().and_then(number) != Some(0));
        match (first..).zip(&fields).find(|&(expected, field)| number(field) != Some(expected)) {
            Some((missing, _)) => {
                Err(format!("the dump does not show the type of arg_{missing}; {unlisted}"))
            }
            None => Ok((fields, None)),
        }
    }
}

fn whole_variable(shader: &Shader, pointer: Src) -> Option<VarId> {
    if let DerefStep::Var(variable) = shader[pointer.value].deref()?.step {
        Some(variable)
    } else {
        None
    }
}
