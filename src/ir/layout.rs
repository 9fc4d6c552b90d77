//! Where the parts of a type lie in memory. The passes and the interpreter all ask here.
//!
//! It has an answer for every type, and says which answers rest on a guess.

use super::members::{Members, members};
use super::{
    DerefStep, Field, InstrId, MAX_DEREF_DEPTH, Packing, Shader, Size, Storage, StructDecl, Text,
    Type,
};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Debug, Default)]
pub struct Layout {
    structs: FxHashMap<Text, Struct>,
}

#[derive(Clone, Debug)]
struct Struct {
    members: Members,
    /// One for each of [`Packing::ALL`].
    packed: [PackedStruct; Packing::ALL.len()],
    /// What the dump leaves open about its size.
    unknown: Option<LayoutError>,
    /// Whether it or a struct within it is a guess.
    has_guess: bool,
}

/// How one packing lays a struct out.
#[derive(Clone, Debug)]
struct PackedStruct {
    offsets: Vec<u64>,
    size: Size,
    /// Whether this packing gives its matrices the strides that their types state.
    fits: bool,
}

/// What a deref points at, and the rules by which that is laid out.
#[derive(Clone, Debug)]
pub struct Pointee {
    pub ty: Type,
    pub packing: Packing,
}

/// Why a dump does not settle a size or an offset.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LayoutError {
    #[error("`{0}` is an unsized array")]
    Unsized(Type),
    #[error("the dump does not list the members of `{0}`; add a line `decl_struct {0} {{ … }}`")]
    UnlistedMembers(Text),
    #[error("`{0}` contains itself")]
    ContainsItself(Text),
    #[error("`{0}` is nested too deeply")]
    TooDeep(Text),
    #[error("`decl_struct {owner}` has no member `{member}`")]
    NoMember { owner: Text, member: Text },
    #[error("the variable is only a member of its block")]
    OnlyAMember,
}

impl Layout {
    pub fn of(shader: &Shader) -> Self {
        Self::among(shader, &[shader])
    }

    /// The layout of one of several states of a shader. They share their guesses, so all see the same memory.
    pub fn among(shader: &Shader, states: &[&Shader]) -> Self {
        let (mut layout, mut waiting) = (Self::default(), members(shader, states));
        for name in waiting.keys().cloned().collect::<Vec<_>>() {
            layout.place(&name, &mut waiting, &mut Vec::new());
        }
        layout
    }

    /// Places a struct after those within it. `outer` has the structs that wait for this one.
    fn place(&mut self, name: &str, waiting: &mut FxHashMap<Text, Members>, outer: &mut Vec<Text>) {
        if outer.len() > MAX_DEREF_DEPTH {
            return;
        }
        let Some((name, members)) = waiting.remove_entry(name) else { return };
        let fields = &members.decl.fields;
        outer.push(name.clone());
        for field in fields {
            self.place(&field.ty.name, waiting, outer);
        }
        let packed = Packing::ALL.map(|packing| {
            let (offsets, size) = packing
                .members(fields.iter().map(|field| (self.size(packing, &field.ty), field.offset)));
            PackedStruct {
                offsets,
                size,
                fits: fields.iter().all(|field| self.fits(packing, &field.ty)),
            }
        });
        let unknown = fields.iter().find_map(|Field { ty, .. }| match &ty.name {
            inner if outer.contains(inner) => Some(LayoutError::ContainsItself(inner.clone())),
            inner if waiting.contains_key(inner) => Some(LayoutError::TooDeep(inner.clone())),
            _ => self.unknown(ty),
        });
        outer.pop();
        let has_guess = members.is_guess || fields.iter().any(|field| self.has_guess(&field.ty));
        self.structs.insert(name, Struct { members, packed, unknown, has_guess });
    }

    /// std140 in a UBO and std430 elsewhere, unless the strides of its matrices tell of another.
    pub fn packing(&self, storage: Storage, block: &Type) -> Packing {
        let usual = Packing::usual(storage);
        let candidates = [usual, Packing::Std430, Packing::Std140, Packing::Scalar];
        candidates
            .into_iter()
            .find(|&packing| storage.is_filled_by_host() && self.fits(packing, block))
            .unwrap_or(usual)
    }

    fn fits(&self, packing: Packing, ty: &Type) -> bool {
        self.arrangement(packing, ty)
            .map_or_else(|| packing.gives_stated_stride(ty), |arrangement| arrangement.fits)
    }

    /// An unsized array takes no room, and nor does a struct without known members.
    pub fn size(&self, packing: Packing, ty: &Type) -> Size {
        let of_struct = || Some(self.arrangement(packing, ty)?.size);
        let element = packing.plain(ty).or_else(of_struct).unwrap_or(Size { size: 0, align: 1 });
        if ty.is_array() {
            packing.array(element, ty.element_count().unwrap_or(0), ty.array_stride())
        } else {
            element
        }
    }

    /// Why [`Self::size`] may be too small, if the dump leaves that open.
    pub fn unknown(&self, ty: &Type) -> Option<LayoutError> {
        match self.structs.get(&ty.name) {
            _ if ty.element_count().is_none() => Some(LayoutError::Unsized(ty.clone())),
            _ if ty.numeric().is_some() || ty.is_opaque() => None,
            Some(found) => found.unknown.clone(),
            None => Some(LayoutError::UnlistedMembers(ty.name.clone())),
        }
    }

    pub fn is_guess(&self, ty: &Type) -> bool {
        self.structs.get(&ty.name).is_some_and(|found| found.members.is_guess)
    }

    /// Whether it or a struct within it is a guess.
    pub fn has_guess(&self, ty: &Type) -> bool {
        self.structs.get(&ty.name).is_some_and(|found| found.has_guess)
    }

    /// The guessed structs within a type, other than those `seen` before.
    pub fn guesses_in(&self, ty: &Type, seen: &mut FxHashSet<Text>) -> Vec<&StructDecl> {
        let (mut guesses, mut names) = (Vec::new(), vec![&ty.name]);
        while let Some(name) = names.pop() {
            let Some(Struct { members, has_guess: true, .. }) = self.structs.get(name) else {
                continue;
            };
            if seen.insert(members.decl.name.clone()) {
                guesses.extend(members.is_guess.then_some(&members.decl));
                names.extend(members.decl.fields.iter().map(|field| &field.ty.name));
            }
        }
        guesses
    }

    /// From one element of an array, column of a matrix or component of a vector to the next.
    pub fn stride(&self, packing: Packing, container: &Type) -> u64 {
        if let Some(stride) = packing.stated_stride(container) {
            return stride;
        }
        let Some((element, _)) = container.element() else { return 0 };
        let size = self.size(packing, &element);
        if container.vector().is_some() { size.size } else { packing.array(size, 1, None).size }
    }

    pub fn fields(&self, ty: &Type) -> &[Field] {
        self.structs.get(&ty.name).map_or(&[], |found| &found.members.decl.fields)
    }

    /// The members of a struct, each with its offset.
    pub fn members(&self, packing: Packing, ty: &Type) -> impl Iterator<Item = (&Field, u64)> {
        let offsets =
            self.arrangement(packing, ty).map_or(&[][..], |arrangement| &arrangement.offsets);
        self.fields(ty).iter().zip(offsets.iter().copied())
    }

    pub fn field(&self, ty: &Type, member: &str) -> Option<&Field> {
        self.fields(ty).get(self.position(ty, member)?)
    }

    pub fn offset(&self, packing: Packing, ty: &Type, member: &str) -> Result<u64, LayoutError> {
        let offset =
            || self.arrangement(packing, ty)?.offsets.get(self.position(ty, member)?).copied();
        offset()
            .ok_or_else(|| LayoutError::NoMember { owner: ty.name.clone(), member: member.into() })
    }

    pub fn position(&self, ty: &Type, member: &str) -> Option<usize> {
        self.structs.get(&ty.name)?.members.positions.get(member).copied()
    }

    fn arrangement(&self, packing: Packing, ty: &Type) -> Option<&PackedStruct> {
        Some(&self.structs.get(&ty.name)?.packed[packing as usize])
    }

    /// A deref's own type lacks the strides that a `decl_struct` gives, so this follows its whole path.
    pub fn pointee(&self, shader: &Shader, pointer: InstrId) -> Option<Pointee> {
        let path = shader.deref_path(pointer);
        let (_, root) = path.first()?;
        let mut ty = root.ty.clone();
        for (_, deref) in &path[1..] {
            let derived = match &deref.step {
                DerefStep::Struct(member) => self.field(&ty, member).map(|field| field.ty.clone()),
                DerefStep::PtrAsArray(_) => Some(ty),
                _ => ty.element().map(|(element, _)| element),
            };
            ty = derived.filter(|ty| ty.is_like(&deref.ty)).unwrap_or_else(|| deref.ty.clone());
        }
        Some(Pointee { ty, packing: self.packing(root.storage(), &root.ty) })
    }

    /// What a struct step adds to its parent, or an array step for each unit of its index.
    pub fn step(
        &self,
        shader: &Shader,
        step: InstrId,
        parent: &Pointee,
    ) -> Result<u64, LayoutError> {
        let Pointee { ty, packing } = parent;
        Ok(match shader[step].deref().map(|deref| &deref.step) {
            Some(DerefStep::Struct(member)) => self.offset(*packing, ty, member)?,
            Some(DerefStep::Array(_) | DerefStep::Wildcard) => self.stride(*packing, ty),
            Some(DerefStep::PtrAsArray(_)) => {
                let stated = || shader[shader[step].srcs.first()?.value].deref()?.pointer_stride();
                stated().unwrap_or_else(|| packing.array(self.size(*packing, ty), 1, None).size)
            }
            _ => 0,
        })
    }
}
