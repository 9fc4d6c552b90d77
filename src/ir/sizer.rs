//! Measures types, for the passes that must not take a guess for a fact. Unlike `Layout`, it guesses for
//! each variable apart, says which guesses it used, and gives no answer where it has none.

use super::{Guesses, Packing, Size, StructDecl, Text, Type, VarId};
use rustc_hash::FxHashMap;

/// Measures types under one packing. An `Err` says what the dump leaves open.
pub struct Sizer<'a> {
    packing: Packing,
    declared: FxHashMap<&'a str, &'a StructDecl>,
    guesses: &'a Guesses,
    /// Keyed by variable as well, because guesses are.
    layouts: FxHashMap<(VarId, Text), Result<Placed, String>>,
    depth: usize,
    /// The guesses that the results so far rest on.
    pub guesses_used: Vec<(VarId, &'a StructDecl)>,
}

struct Placed {
    size: Size,
    offsets: FxHashMap<Text, u64>,
}

impl<'a> Sizer<'a> {
    pub fn new(packing: Packing, declared: &'a [StructDecl], guesses: &'a Guesses) -> Self {
        let declared = declared.iter().map(|decl| (&*decl.name, decl)).collect();
        let (layouts, guesses_used) = Default::default();
        Self { packing, declared, guesses, layouts, depth: 0, guesses_used }
    }

    pub fn packing(&self) -> Packing {
        self.packing
    }

    /// The size of a type that `variable` has or contains.
    pub fn size(&mut self, variable: VarId, ty: &Type) -> Result<Size, String> {
        let element = match self.packing.plain(ty) {
            Some(size) => size,
            None => self.layout(variable, &ty.name)?.size,
        };
        if !ty.is_array() {
            return Ok(element);
        }
        let count = ty.element_count().ok_or_else(|| format!("`{ty}` is an unsized array"))?;
        Ok(self.packing.array(element, count))
    }

    /// Where `member` starts within the struct called `name`.
    pub fn offset(&mut self, variable: VarId, name: &Text, member: &str) -> Result<u64, String> {
        let offset = self.layout(variable, name)?.offsets.get(member).copied();
        offset.ok_or_else(|| format!("`decl_struct {name}` has no member `{member}`"))
    }

    fn layout(&mut self, variable: VarId, name: &Text) -> Result<&Placed, String> {
        let key = (variable, name.clone());
        if !self.layouts.contains_key(&key) {
            // A struct that contains itself finds this entry.
            self.layouts.insert(key.clone(), Err(format!("`{name}` contains itself")));
            self.depth += 1;
            let layout = self.lay_out(variable, name);
            self.depth -= 1;
            self.layouts.insert(key.clone(), layout);
        }
        self.layouts[&key].as_ref().map_err(String::clone)
    }

    fn lay_out(&mut self, variable: VarId, name: &Text) -> Result<Placed, String> {
        if self.depth > super::MAX_DEREF_DEPTH {
            return Err(format!("`{name}` is nested too deeply"));
        }
        let decl = match (self.declared.get(&**name), self.guesses.get(variable, name)) {
            (Some(&declared), _) => declared,
            (None, Some(guess)) => {
                self.guesses_used.push((variable, guess));
                guess
            }
            (None, None) => {
                return Err(format!(
                    "the dump does not list the members of `{name}`; add a line `decl_struct {name} {{ … }}`"
                ));
            }
        };
        let sizes = decl.fields.iter().map(|field| self.size(variable, &field.ty));
        let sizes = sizes.collect::<Result<Vec<_>, _>>()?;
        let (offsets, size) = self.packing.members(sizes);
        let names = decl.fields.iter().map(|field| field.name.clone());
        Ok(Placed { size, offsets: names.zip(offsets).collect() })
    }
}
