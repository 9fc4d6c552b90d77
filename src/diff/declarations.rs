//! Pairs what two shaders declare outside their code. Each goes by its name, or a format by its id.

use crate::ir::Shader;
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// For each declaration of the later shader, its position in the earlier one.
pub struct EarlierDeclarations {
    pub fields: Vec<Option<usize>>,
    pub structs: Vec<Option<usize>>,
    pub formats: Vec<Option<usize>>,
}

impl EarlierDeclarations {
    pub fn of(before: &Shader, after: &Shader) -> Self {
        Self {
            fields: positions(&before.header.fields, &after.header.fields, |(key, _)| key),
            structs: positions(&before.structs, &after.structs, |decl| &decl.name),
            formats: positions(&before.printf_formats, &after.printf_formats, |format| &format.id),
        }
    }
}

fn positions<T, K: Eq + Hash>(old: &[T], new: &[T], key: fn(&T) -> &K) -> Vec<Option<usize>> {
    let old: FxHashMap<_, _> = old.iter().map(key).zip(0..).collect();
    new.iter().map(|declaration| old.get(key(declaration)).copied()).collect()
}
