//! Where variables and their parts lie in memory. `lower_explicit_io` turns this into offsets, and
//! the interpreter follows derefs by it.
//!
//! It has an answer for every type. A struct that is not declared has the members that the code
//! reaches, through any variable or pointer, in order of first use. An unsized array takes no room.

use super::{
    Deref, DerefStep, Field, InstrId, MAX_DEREF_DEPTH, Mode, Packing, Shader, Size, StructDecl,
    Text, Type, bare_name, sort_by_rank,
};

use rustc_hash::FxHashMap;

#[derive(Clone, Debug, Default)]
pub struct Layout {
    structs: FxHashMap<Text, Struct>,
}

#[derive(Clone, Debug)]
struct Struct {
    decl: StructDecl,
    is_guess: bool,
    positions: FxHashMap<Text, usize>,
    /// The members' offsets and the struct's size, under each of [`Packing::ALL`].
    placed: Vec<(Vec<u64>, Size)>,
}

impl Layout {
    pub fn of(shader: &Shader) -> Self {
        Self::of_all(&[shader])
    }

    /// One layout for several states of a shader. The first decides the order of guessed members.
    pub fn of_all(shaders: &[&Shader]) -> Self {
        let mut layout = Self::default();
        shaders.iter().flat_map(|shader| &shader.structs).for_each(|decl| layout.declare(decl));
        for shader in shaders {
            for (_, instr) in shader.code() {
                if let Some(Deref { step: DerefStep::Struct(name), ty, .. }) = instr.deref()
                    && let Some(owner) =
                        instr.srcs.first().and_then(|src| shader[src.value].deref())
                {
                    layout.guess(&owner.ty, name, ty);
                }
            }
        }
        layout.placed()
    }

    /// A layout with just these structs. Of two with one name, the first counts.
    pub fn of_structs<'a>(structs: impl IntoIterator<Item = &'a StructDecl>) -> Self {
        let mut layout = Self::default();
        structs.into_iter().for_each(|decl| layout.declare(decl));
        layout.placed()
    }

    /// std140 for a UBO, and std430 for all other memory.
    pub fn packing(mode: Mode) -> Packing {
        if mode == Mode::Ubo { Packing::Std140 } else { Packing::Std430 }
    }

    pub fn size(&self, packing: Packing, ty: &Type) -> Size {
        let of_struct = || Some(self.find(ty)?.placed.get(packing as usize)?.1);
        let element = packing.plain(ty).or_else(of_struct).unwrap_or(Size { size: 0, align: 1 });
        if ty.is_array() {
            packing.array(element, ty.element_count().unwrap_or(0))
        } else {
            element
        }
    }

    /// From one element of an array, column of a matrix or component of a vector to the next.
    pub fn stride(&self, packing: Packing, container: &Type) -> u64 {
        let Some((element, _)) = container.element() else { return 0 };
        let size = self.size(packing, &element);
        if container.vector().is_some() { size.size } else { packing.array(size, 1).size }
    }

    /// The members of a struct, each with its offset.
    pub fn members(&self, packing: Packing, ty: &Type) -> impl Iterator<Item = (&Field, u64)> {
        let found =
            self.find(ty).and_then(|found| Some((found, found.placed.get(packing as usize)?)));
        found
            .into_iter()
            .flat_map(|(found, (offsets, _))| found.decl.fields.iter().zip(offsets.iter().copied()))
    }

    /// `None` if the struct is declared without this member.
    pub fn offset(&self, packing: Packing, ty: &Type, member: &str) -> Option<u64> {
        let found = self.find(ty)?;
        found.placed.get(packing as usize)?.0.get(*found.positions.get(member)?).copied()
    }

    /// What the members of a struct are taken to be, if it is not declared.
    pub fn guess_for(&self, ty: &Type) -> Option<&StructDecl> {
        self.find(ty).filter(|found| found.is_guess).map(|found| &found.decl)
    }

    /// What a struct step adds to its parent, or an array step for each unit of its index.
    /// `None` if the dump does not say.
    pub fn step(&self, packing: Packing, shader: &Shader, step: InstrId) -> Option<u64> {
        let parent = shader[shader[step].srcs.first()?.value].deref()?;
        match &shader[step].deref()?.step {
            DerefStep::Struct(member) => self.offset(packing, &parent.ty, member),
            DerefStep::Array(_) | DerefStep::Wildcard => Some(self.stride(packing, &parent.ty)),
            DerefStep::PtrAsArray(_) => {
                let natural = || packing.array(self.size(packing, &parent.ty), 1).size;
                Some(parent.pointer_stride().unwrap_or_else(natural))
            }
            DerefStep::Var(_) | DerefStep::Cast => Some(0),
        }
    }

    fn find(&self, ty: &Type) -> Option<&Struct> {
        self.structs.get(bare_name(&ty.name))
    }

    fn declare(&mut self, decl: &StructDecl) {
        self.structs
            .entry(bare_name(&decl.name).into())
            .or_insert_with(|| Struct::new(decl.clone(), false));
    }

    fn guess(&mut self, owner: &Type, member: &Text, ty: &Type) {
        let name: Text = bare_name(&owner.name).into();
        let empty = || Struct::new(StructDecl { name: name.clone(), fields: Vec::new() }, true);
        let owner = self.structs.entry(name.clone()).or_insert_with(empty);
        // The structs of printf's arguments all have one name. Each member gets room for any of them.
        if !owner.is_guess && &*name != "printf" {
            return;
        }
        let fields = &mut owner.decl.fields;
        let position = *owner.positions.entry(member.clone()).or_insert(fields.len());
        let bytes = |ty: &Type| ty.vector().map(|vector| vector.shape().bytes());
        match fields.get_mut(position) {
            Some(field) if bytes(ty) > bytes(&field.ty) => field.ty = ty.clone(),
            Some(_) => {}
            None => fields.push(Field { name: member.clone(), ty: ty.clone() }),
        }
    }

    fn placed(mut self) -> Self {
        for guess in self.structs.values_mut().filter(|found| found.is_guess) {
            // Whenever the code first reaches it, an unsized array can only be the last member.
            sort_by_rank(&mut guess.decl.fields, |field| field.ty.element_count().is_none().into());
            *guess = Struct::new(guess.decl.clone(), true);
        }
        let names: Vec<_> = self.structs.keys().cloned().collect();
        names.iter().for_each(|name| self.place(name, 0));
        self
    }

    /// Places a struct after those within it. It is out of the table meanwhile, so one that contains
    /// itself finds an empty member.
    fn place(&mut self, name: &str, depth: usize) {
        let is_due = |found: &Struct| found.placed.is_empty() && depth < MAX_DEREF_DEPTH;
        if !self.structs.get(name).is_some_and(is_due) {
            return;
        }
        let Some((name, mut found)) = self.structs.remove_entry(name) else { return };
        let fields = &found.decl.fields;
        fields.iter().for_each(|field| self.place(bare_name(&field.ty.name), depth + 1));
        let place = |packing: Packing| {
            packing.members(fields.iter().map(|field| self.size(packing, &field.ty)))
        };
        found.placed = Packing::ALL.map(place).into();
        self.structs.insert(name, found);
    }
}

impl Struct {
    fn new(decl: StructDecl, is_guess: bool) -> Self {
        let positions = decl.fields.iter().map(|field| field.name.clone()).zip(0..).collect();
        Self { decl, is_guess, positions, placed: Vec::new() }
    }
}
