//! The members of structs, declared or guessed.
//!
//! A dump names struct types without listing their members. A `decl_struct` line supplies them.
//! Without one, a struct is taken to have the members that derefs reach, in order of first use.
//! Derefs that a pass has removed count too, so a guess does not change along a pipeline.

use super::{Deref, DerefStep, Shader, Text, Type, bare_name, sort_by_rank};
use rustc_hash::FxHashMap;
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

#[derive(Clone, Debug)]
pub(super) struct Members {
    pub decl: StructDecl,
    pub is_guess: bool,
    pub positions: FxHashMap<Text, usize>,
}

/// Front ends give these names to structs that have none. So `block#3` is no copy of `block`.
const ANONYMOUS: [&str; 5] = ["block", "struct", "#anon_struct", "packed_args", "printf"];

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

/// The members of each struct that `shader` names. All its `states` contribute, the first one first.
pub(super) fn members(shader: &Shader, states: &[&Shader]) -> FxHashMap<Text, Members> {
    let identities: Vec<_> = states.iter().map(|state| Identities::of(state)).collect();
    let mut shared: FxHashMap<Identity, Members> = FxHashMap::default();
    for (state, identities) in states.iter().zip(&identities) {
        for decl in &state.structs {
            shared
                .entry(identities.get(&decl.name))
                .or_insert_with(|| Members::new(decl.clone(), false));
        }
    }
    for (state, identities) in states.iter().zip(&identities) {
        for (owner, field) in member_uses(state) {
            let empty =
                || Members::new(StructDecl { name: owner.clone(), fields: Vec::new() }, true);
            shared.entry(identities.get(owner)).or_insert_with(empty).add(field);
        }
    }
    for members in shared.values_mut().filter(|members| members.is_guess) {
        members.put_in_order();
    }

    // The copies of a struct have the same members, but each has its own matrix layouts.
    let own_identities = Identities::of(shader);
    let mut own: FxHashMap<Text, Members> = FxHashMap::default();
    for decl in shader.structs.iter().filter(|decl| bare_name(&decl.name) != &*decl.name) {
        own.entry(decl.name.clone()).or_insert_with(|| Members::new(decl.clone(), false));
    }
    let nested = shared.values().flat_map(|members| &members.decl.fields).map(|field| &field.ty);
    for ty in types(shader).chain(nested).filter(|ty| ty.numeric().is_none()) {
        if let Some(members) = shared.get(&own_identities.get(&ty.name)) {
            own.entry(ty.name.clone()).or_insert_with(|| members.clone());
        }
    }
    for (owner, field) in member_uses(shader) {
        if let Some(members) = own.get_mut(owner) {
            members.adopt_layout(field);
        }
    }
    own
}

fn types(shader: &Shader) -> impl Iterator<Item = &Type> {
    let pointees = shader.instrs.values().filter_map(|instr| Some(&instr.deref()?.ty));
    shader.variables.values().map(|variable| &variable.ty).chain(pointees)
}

/// Each `deref_struct`, as the name of the struct and the member that it picks.
fn member_uses(shader: &Shader) -> impl Iterator<Item = (&Text, Field)> {
    shader.instrs.values().filter_map(|instr| {
        let Deref { step: DerefStep::Struct(name), ty, .. } = instr.deref()? else { return None };
        let owner = shader[instr.srcs.first()?.value].deref()?;
        Some((&owner.ty.name, Field::new(name.clone(), ty.clone())))
    })
}

/// What makes two structs the same, also in two dumps: the name without Mesa's counter, and for an
/// anonymous struct its rank among those of that name.
type Identity<'a> = (&'a str, usize);

struct Identities<'a>(FxHashMap<&'a str, usize>);

impl<'a> Identities<'a> {
    fn of(shader: &'a Shader) -> Self {
        let (mut ranks, mut counts) = (FxHashMap::default(), [0; ANONYMOUS.len()]);
        for ty in types(shader).filter(|ty| ty.numeric().is_none()) {
            if let Some(kind) = ANONYMOUS.iter().position(|name| *name == bare_name(&ty.name)) {
                ranks.entry(&*ty.name).or_insert_with(|| {
                    counts[kind] += 1;
                    counts[kind] - 1
                });
            }
        }
        Self(ranks)
    }

    fn get<'n>(&self, name: &'n str) -> Identity<'n> {
        (bare_name(name), self.0.get(name).copied().unwrap_or(0))
    }
}

impl Members {
    fn new(decl: StructDecl, is_guess: bool) -> Self {
        let positions = decl.fields.iter().map(|field| field.name.clone()).zip(0..).collect();
        Self { decl, is_guess, positions }
    }

    fn add(&mut self, used: Field) {
        // Older releases give the arguments of every printf one type name, whatever they are.
        if !self.is_guess && &*self.decl.name != "printf" {
            return;
        }
        let fields = &mut self.decl.fields;
        let position = *self.positions.entry(used.name.clone()).or_insert(fields.len());
        let bytes = |field: &Field| field.ty.vector().map(|vector| vector.shape().bytes());
        match fields.get_mut(position) {
            // If uses disagree on a member's type, it gets room for the largest.
            Some(field) if bytes(&used) > bytes(field) => *field = used,
            Some(_) => {}
            None => fields.push(used),
        }
    }

    /// Numbered members go by their numbers, and an unsized array can only be the last.
    fn put_in_order(&mut self) {
        let mut decl = self.decl.clone();
        if decl.fields.iter().all(|field| field.number().is_some()) {
            sort_by_rank(&mut decl.fields, |field| field.number().unwrap_or(0) as u128);
        }
        sort_by_rank(&mut decl.fields, |field| field.ty.element_count().is_none().into());
        *self = Self::new(decl, true);
    }

    /// Takes a member's type as a deref spells it, unless a `decl_struct` has given its layout.
    fn adopt_layout(&mut self, used: Field) {
        let Some(&position) = self.positions.get(&used.name) else { return };
        let ty = &mut self.decl.fields[position].ty;
        if ty.is_like(&used.ty) && (self.is_guess || ty.explicit_layout().is_none()) {
            *ty = used.ty.with_array_stride(ty.array_stride());
        }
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
