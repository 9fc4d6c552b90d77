//! A module's names are any text, and may repeat. NIR's must be distinct, and read back.

use crate::ir::{Text, Type};
use crate::text::is_qualifier;
use rustc_hash::FxHashMap;

const MAX_LENGTH: usize = 80;

/// A type with one of these names would be read as something else.
const NO_TYPE_NAMES: [&str; 7] =
    ["block", "struct", "packed_args", "printf", "void", "coopmat", "subroutine"];

#[derive(Default)]
pub struct Names {
    /// For each name so far: how many came before it, and the last suffix that a copy of it got.
    given: FxHashMap<Text, (usize, usize)>,
}

impl Names {
    /// `fallback` serves if nothing is left of `wanted`. glslang's `f(vf3;` becomes `f`.
    pub fn fresh(&mut self, wanted: &str, fallback: &str) -> Text {
        let letters = wanted.chars().take_while(|&letter| letter != '(').take(MAX_LENGTH);
        let base: String = letters
            .map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' })
            .collect();
        let base = match base.chars().next() {
            None => fallback.to_owned(),
            Some('0'..='9') => format!("_{base}"),
            Some(_) => base,
        };
        let mut name = base.clone();
        while self.given.contains_key(&*name)
            && let Some((_, number)) = self.given.get_mut(&*base)
        {
            *number += 1;
            name = format!("{base}_{number}");
        }
        self.given.insert(name.as_str().into(), (self.given.len(), 0));
        name.into()
    }

    pub fn fresh_type(&mut self, wanted: &str) -> Text {
        let wanted = &wanted[..wanted.floor_char_boundary(4 * MAX_LENGTH)];
        let ty = Type::named(wanted);
        let is_taken = ty.numeric().is_some()
            || ty.is_opaque()
            || NO_TYPE_NAMES.contains(&wanted)
            || is_qualifier(wanted);
        self.fresh(&format!("{}{wanted}", if is_taken { "Struct_" } else { "" }), "Struct")
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        Some(self.given.get(name)?.0)
    }
}
