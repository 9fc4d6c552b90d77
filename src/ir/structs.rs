//! Struct members, declared or guessed, and the sizes of types.
//!
//! A dump names struct types without listing their members. `decl_struct` supplies them; failing
//! that, they are guessed for each variable from its `deref_struct`s.

use super::{DerefStep, Numeric, Shader, Text, Type, VarId};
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

/// A set of rules for laying types out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// Counts 32-bit components.
    Components,
    /// Counts slots of four components.
    Slots,
    /// Counts bytes, as in a UBO.
    Std140,
    /// Counts bytes, as in an SSBO.
    Std430,
}

/// Sizes saturate, so an absurd array is merely huge.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub size: u64,
    align: u64,
}

/// Measures types under one packing. An `Err` says what the dump leaves open.
pub struct Sizer<'a> {
    packing: Packing,
    declared: FxHashMap<&'a str, &'a StructDecl>,
    guesses: &'a Guesses,
    /// Keyed by variable as well, because guesses are.
    layouts: FxHashMap<(VarId, Text), Result<Layout, String>>,
    depth: usize,
    /// The guesses that the results so far rest on.
    pub guesses_used: Vec<(VarId, &'a StructDecl)>,
}

struct Layout {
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
        let element = match ty.numeric() {
            Some(numeric) if numeric.columns > 1 => {
                self.array(self.vector(numeric), numeric.columns.into())
            }
            Some(numeric) => self.vector(numeric),
            None if ty.is_opaque() => Size { size: 0, align: 1 },
            None => self.layout(variable, &ty.name)?.size,
        };
        if !ty.is_array() {
            return Ok(element);
        }
        let count = ty.element_count().ok_or_else(|| format!("`{ty}` is an unsized array"))?;
        Ok(self.array(element, count))
    }

    /// Where `member` starts within the struct called `name`.
    pub fn offset(&mut self, variable: VarId, name: &Text, member: &str) -> Result<u64, String> {
        let offset = self.layout(variable, name)?.offsets.get(member).copied();
        offset.ok_or_else(|| format!("`decl_struct {name}` has no member `{member}`"))
    }

    fn vector(&self, numeric: Numeric) -> Size {
        let rows = u64::from(numeric.rows);
        let components = if numeric.bits == 64 { 2 * rows } else { rows };
        match self.packing {
            Packing::Components => Size { size: components, align: 1 },
            Packing::Slots => Size { size: components.div_ceil(4), align: 1 },
            Packing::Std140 | Packing::Std430 => {
                let size = numeric.shape().bytes();
                Size { size, align: size.next_power_of_two() }
            }
        }
    }

    fn array(&self, element: Size, count: u64) -> Size {
        let element = self.padded(element);
        Size { size: element.size.saturating_mul(count), ..element }
    }

    /// Rounds an array's element or a struct up to its alignment, which std140 raises to a vec4's.
    fn padded(&self, Size { size, align }: Size) -> Size {
        let align = if self.packing == Packing::Std140 { align.max(16) } else { align };
        Size { size: round_up(size, align), align }
    }

    fn layout(&mut self, variable: VarId, name: &Text) -> Result<&Layout, String> {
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

    fn lay_out(&mut self, variable: VarId, name: &Text) -> Result<Layout, String> {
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
        let mut whole = Size { size: 0, align: 1 };
        let mut offsets = FxHashMap::default();
        for field in &decl.fields {
            let Size { size, align } = self.size(variable, &field.ty)?;
            let offset = round_up(whole.size, align);
            offsets.insert(field.name.clone(), offset);
            whole = Size { size: offset.saturating_add(size), align: whole.align.max(align) };
        }
        Ok(Layout { size: self.padded(whole), offsets })
    }
}

fn round_up(size: u64, align: u64) -> u64 {
    size.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}
