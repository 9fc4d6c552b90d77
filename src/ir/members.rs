//! The members of structs, declared or guessed.
//!
//! A dump names struct types without listing their members. A `decl_struct` line supplies them.
//! Without one, a struct is taken to have the members that derefs reach, in order of first use.
//! Derefs that a pass has removed count too, so a guess does not change along a pipeline.
//!
//! - `Item#1` is a copy of `Item` with another layout, and shares its members.
//! - Members named `field0`, `field1` and so on lie in that order.
//! - Members without names are counted: each deref into a struct reaches the next, starting again after a
//!   brace or a printf. Where that would be wrong, the position is printed, as in `&%0->#2`.
//! - In OpenGL, variables that share a binding are the members of a nameless block, in the reverse of their
//!   order in the dump.

use super::{Deref, DerefStep, Field, Shader, StructDecl, Text, Type, bare_name, sort_by_rank};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug)]
pub(super) struct Members {
    pub decl: StructDecl,
    pub is_guess: bool,
    pub positions: FxHashMap<Text, usize>,
}

/// Front ends give these names to structs that have none. So `block#3` is no copy of `block`.
const ANONYMOUS: [&str; 5] = ["block", "struct", "#anon_struct", "packed_args", "printf"];

/// The members of each struct that `shader` names. All its `states` contribute, the first one first.
pub(super) fn members(shader: &Shader, states: &[&Shader]) -> FxHashMap<Text, Members> {
    let keys: Vec<_> = states.iter().map(|state| StructKeys::of(state)).collect();
    let mut shared: FxHashMap<StructKey, Members> = FxHashMap::default();
    for (state, keys) in states.iter().zip(&keys) {
        for decl in &state.structs {
            shared.entry(keys.get(&decl.name)).or_insert_with(|| Members::new(decl.clone(), false));
        }
    }
    for (state, keys) in states.iter().zip(&keys) {
        for (owner, field) in member_uses(state) {
            let empty =
                || Members::new(StructDecl { name: owner.clone(), fields: Vec::new() }, true);
            shared.entry(keys.get(owner)).or_insert_with(empty).add(field);
        }
    }
    for members in shared.values_mut().filter(|members| members.is_guess) {
        members.put_in_order();
    }

    // The copies of a struct have the same members, but each has its own matrix layouts.
    let own_keys = StructKeys::of(shader);
    let mut own: FxHashMap<Text, Members> = FxHashMap::default();
    for decl in shader.structs.iter().filter(|decl| bare_name(&decl.name) != &*decl.name) {
        own.entry(decl.name.clone()).or_insert_with(|| Members::new(decl.clone(), false));
    }
    let nested = shared.values().flat_map(|members| &members.decl.fields).map(|field| &field.ty);
    // A later state may have split such a variable into its members.
    let ports = states.iter().flat_map(|state| state.variables.values());
    let ports = ports.filter(|variable| variable.storage.is_io()).map(|variable| &variable.ty);
    for ty in types(shader).chain(nested).chain(ports).filter(|ty| ty.numeric().is_none()) {
        if let Some(members) = shared.get(&own_keys.get(&ty.name)) {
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
type StructKey<'a> = (&'a str, usize);

struct StructKeys<'a>(FxHashMap<&'a str, usize>);

impl<'a> StructKeys<'a> {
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

    fn get<'n>(&self, name: &'n str) -> StructKey<'n> {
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
