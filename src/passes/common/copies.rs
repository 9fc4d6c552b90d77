//! Splits a `copy_deref` into a load and a store for each scalar or vector that it copies.

use crate::ir::*;
use crate::limits;
use rustc_hash::FxHashMap;

/// Each load and store comes with up to two derefs.
const INSTRUCTIONS_PER_LEAF: u64 = 4;

pub struct Copies {
    layout: Layout,
    /// Whether a copy may leave out the members of a struct that the code does not name.
    may_guess: bool,
    /// How many scalars and vectors each struct holds, and how many levels deep.
    extents: FxHashMap<Text, (u64, usize)>,
    /// How many more of them can be copied before the shader is over its limit.
    budget: u64,
}

/// One side of a copy.
#[derive(Clone, Copy)]
struct CopyPointer<'a> {
    pointer: Src,
    /// The steps that still follow, from a `[*]` on.
    rest: &'a [InstrId],
    access: &'a str,
}

/// The destination and the source.
pub fn operands(instr: &Instr) -> Option<[Src; 2]> {
    instr.intrinsic_op().filter(|&op| op == IntrinsicOp::CopyDeref)?;
    instr.srcs[..].try_into().ok()
}

impl Copies {
    pub fn of(shader: &Shader) -> Self {
        let room = limits::INSTRUCTIONS.saturating_sub(shader.instruction_count()) as u64;
        Self {
            layout: Layout::of(shader),
            may_guess: !lets_structs_out(shader),
            extents: FxHashMap::default(),
            budget: room / INSTRUCTIONS_PER_LEAF / 2,
        }
    }

    /// Replaces the current instruction, if it is a copy.
    pub fn split(&mut self, b: &mut Builder) -> Result<(), Refusal> {
        let Some([to, from]) = operands(b.instr()) else { return Ok(()) };
        let indices = b.instr().indices().clone();
        let (to, from) = (WildcardPath::of(b.shader, to)?, WildcardPath::of(b.shader, from)?);
        if to.wildcards != from.wildcards || !to.ty.is_like(&from.ty) {
            return Err(format!("it copies a `{}` to a `{}`", from.ty, to.ty));
        }
        let (leaves, _) = self.extent(&to.ty, 0)?;
        let leaves = to.wildcards.iter().fold(leaves, |count, &n| count.saturating_mul(n));
        self.budget = (self.budget.checked_sub(leaves))
            .ok_or_else(|| format!("{leaves} loads and stores would make the shader too large"))?;

        b.remark(match leaves {
            1 => format!("a copy of a `{}` is a load and a store", to.ty),
            _ => format!(
                "a copy of `{}` is a load and a store for each of its {leaves} parts",
                to.ty
            ),
        });
        self.copy(
            b,
            to.side(indices.access_text(Index::DstAccess)),
            from.side(indices.access_text(Index::SrcAccess)),
        );
        b.remove();
        Ok(())
    }

    fn copy(&self, b: &mut Builder, to: CopyPointer, from: CopyPointer) {
        let (to, from) = (to.up_to_wildcard(b), from.up_to_wildcard(b));
        let Some(ty) = b.shader[to.pointer.value].deref().map(|deref| deref.ty.clone()) else {
            return;
        };
        if let Some(shape) = leaf_shape(&ty).filter(|_| to.rest.is_empty()) {
            let value = b.load_deref(from.pointer, shape, from.access);
            return b.store_deref(to.pointer, value, to.access);
        }
        let mut copy_part = |step: DerefStep, ty: &Type| {
            let (to, from) =
                (to.part(b, &self.layout, step.clone(), ty), from.part(b, &self.layout, step, ty));
            self.copy(b, to, from);
        };
        if let Some((element, count)) = ty.element() {
            for index in 0..count.unwrap_or(0) {
                copy_part(DerefStep::Array(Some(index as i64)), &element);
            }
        } else {
            for member in self.layout.fields(&ty) {
                copy_part(DerefStep::Struct(member.name.clone()), &member.ty);
            }
        }
    }

    /// How many scalars and vectors a type holds, and how many levels deep.
    fn extent(&mut self, ty: &Type, level: usize) -> Result<(u64, usize), Refusal> {
        let count = ty.element_count().filter(|&count| count > 0);
        let count = count.ok_or_else(|| format!("`{ty}` has no length"))?;
        let (leaves, depth) = match ty.numeric() {
            Some(numeric) => (numeric.columns.into(), 1),
            None if ty.is_opaque() => (1, 1),
            None if level > MAX_DEREF_DEPTH => (1, level),
            None => self.struct_extent(ty, level)?,
        };
        match depth + ty.lengths.len() {
            depth if depth > MAX_DEREF_DEPTH => Err(LayoutError::TooDeep(ty.name.clone()).into()),
            depth => Ok((count.saturating_mul(leaves), depth)),
        }
    }

    fn struct_extent(&mut self, ty: &Type, level: usize) -> Result<(u64, usize), Refusal> {
        if let Some(extent) = self.extents.get(&ty.name) {
            return Ok(*extent);
        }
        let members = self.layout.fields(ty).to_vec();
        if members.is_empty() || !self.may_guess && self.layout.is_guess(ty) {
            return Err(LayoutError::UnlistedMembers(ty.name.clone()).into());
        }
        let (mut leaves, mut depth) = (0_u64, 0);
        for member in &members {
            let (more, deeper) = self.extent(&member.ty, level + 1)?;
            (leaves, depth) = (leaves.saturating_add(more), depth.max(deeper + 1));
        }
        self.extents.insert(ty.name.clone(), (leaves, depth));
        Ok((leaves, depth))
    }
}

/// A pointer such as `&a[*].b[*]`, cut in front of its first wildcard.
struct WildcardPath {
    start: Src,
    rest: Vec<InstrId>,
    /// The length of the array at each wildcard.
    wildcards: Vec<u64>,
    ty: Type,
}

impl WildcardPath {
    fn of(shader: &Shader, pointer: Src) -> Result<Self, Refusal> {
        let steps = shader.deref_path(pointer.value);
        let ty = steps.last().ok_or("the dump does not show what it copies")?.1.ty.clone();
        let mut path = Self { start: pointer, rest: Vec::new(), wildcards: Vec::new(), ty };
        for &(id, deref) in &steps {
            if deref.step == DerefStep::Wildcard {
                let array = shader[id].srcs[0];
                let length = shader[array.value].deref().and_then(|array| array.ty.element()?.1);
                path.wildcards.push(length.filter(|&n| n > 0).ok_or("its `[*]` has no length")?);
                path.start = if path.rest.is_empty() { array } else { path.start };
            }
            if !path.wildcards.is_empty() {
                path.rest.push(id);
            }
        }
        Ok(path)
    }

    fn side<'a>(&'a self, access: &'a str) -> CopyPointer<'a> {
        CopyPointer { pointer: self.start, rest: &self.rest, access }
    }
}

impl CopyPointer<'_> {
    /// Repeats the steps up to the next `[*]`.
    fn up_to_wildcard(mut self, b: &mut Builder) -> Self {
        while let [id, rest @ ..] = self.rest
            && let Some(deref) = b.shader[*id].deref().filter(|d| d.step != DerefStep::Wildcard)
        {
            let (deref, mut srcs) = (deref.clone(), b.shader[*id].srcs.clone());
            srcs[0] = self.pointer;
            (self.pointer, self.rest) = (b.deref(deref, &srcs), rest);
        }
        self
    }

    /// An element or a member that is like `ty`. It takes the place of the next `[*]`, if one is left.
    fn part(self, b: &mut Builder, layout: &Layout, step: DerefStep, ty: &Type) -> Self {
        let Some(parent) = b.shader[self.pointer.value].deref() else { return self };
        // The two sides may lay a matrix out differently, so each has its own type for it.
        let own = match &step {
            DerefStep::Struct(member) => {
                layout.field(&parent.ty, member).map(|field| field.ty.clone())
            }
            _ => parent.ty.element().map(|(element, _)| element),
        };
        let ty = own.unwrap_or_else(|| ty.clone()).with_array_stride(None);
        let deref = Deref { step, modes: parent.modes.clone(), ty, settings: Text::default() };
        Self {
            pointer: b.deref(deref, &[self.pointer]),
            rest: self.rest.get(1..).unwrap_or_default(),
            ..self
        }
    }
}

/// Samplers and images are loaded as 64-bit handles.
fn leaf_shape(ty: &Type) -> Option<Shape> {
    let is_handle = ty.is_opaque() && !ty.is_array();
    ty.vector().map(Numeric::shape).or(is_handle.then_some(Shape::scalar(64)))
}

/// Whether a whole struct can leave the shader, or be read as something else. If not, nothing can tell
/// whether the members that the code does not name are copied.
fn lets_structs_out(shader: &Shader) -> bool {
    let is_struct = |deref: &&Deref| deref.ty.numeric().is_none() && !deref.ty.is_opaque();
    for (_, instr) in shader.code() {
        let mut structs =
            instr.srcs.iter().filter_map(|src| shader[src.value].deref()).filter(is_struct);
        let Some(first) = structs.next() else { continue };
        let stays_inside = match &instr.kind {
            Kind::Deref(deref) => deref.step != DerefStep::Cast || deref.ty == first.ty,
            Kind::Call(_) => true,
            _ => {
                operands(instr).is_some()
                    && first.storage().is_temporary()
                    && structs.all(|source| source.ty == first.ty)
            }
        };
        if !stays_inside {
            return true;
        }
    }
    shader.bodies().any(|body| body.is_fragment)
}
