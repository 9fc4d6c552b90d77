//! Turns a pointer into a chain of derefs.

use super::module::*;
use super::translator::*;
use super::types::Ty;
use super::variables::{access_flags, has_layout, modes};
use crate::ir::*;
use spirv::{Decoration, StorageClass};

/// A deref, and what is known about the memory that it points at.
#[derive(Clone)]
pub struct DerefChain {
    pub deref: Src,
    pub ty: Id,
    /// What the variable and the members on the way there are decorated with.
    pub decorated: Vec<IdOrMember>,
}

/// A descriptor is a set, a binding and an offset, as in lavapipe.
const DESCRIPTOR: Shape = Shape::new(32, 3);

impl Translator<'_, '_, '_> {
    pub fn pointer(&mut self, id: Id) -> Result<PointerPath> {
        match self.value(id)? {
            Translated::Pointer(pointer) => Ok(pointer),
            value => self.pointer_at(value.vector()?, self.type_of(id)?),
        }
    }

    /// A pointer of this type, from its address.
    pub fn pointer_at(&mut self, address: Src, ty: Id) -> Result<PointerPath> {
        let (class, root_type) = self.globals.types.pointer(ty)?;
        let stride = self.globals.module.decoration((ty, None), Decoration::ArrayStride);
        let root = Root::Address(self.b.value(address), stride.unwrap_or(0));
        Ok(PointerPath { root, class, root_type, indices: Vec::new() })
    }

    /// A buffer reference as a number.
    pub fn address(&mut self, pointer: &PointerPath) -> Result<Src> {
        match pointer.root {
            _ if pointer.class != StorageClass::PhysicalStorageBuffer => {
                unsupported("variable pointers")
            }
            Root::Address(address, _) if pointer.indices.is_empty() => Ok(address),
            _ => Ok(self.deref_chain(pointer)?.deref),
        }
    }

    /// How many indices a pointer needs before it leads into one variable or one buffer.
    pub fn root_indices(&self, pointer: &PointerPath) -> Result<usize> {
        let (_, arrays) = self.globals.types.without_arrays(pointer.root_type)?;
        Ok(match (pointer.root, self.storage(pointer)?) {
            (Root::Address(..), _) => 0,
            _ if self.is_split(pointer)? => arrays.len() + 1,
            (_, storage) if storage.has_blocks() => arrays.len(),
            _ => 0,
        })
    }

    pub fn deref_chain(&mut self, pointer: &PointerPath) -> Result<DerefChain> {
        let Some((first, rest)) = pointer.indices.split_at_checked(self.root_indices(pointer)?)
        else {
            return unsupported("a pointer to a whole block or array of blocks");
        };
        let mut chain = match (pointer.root, self.storage(pointer)?) {
            (Root::Address(address, stride), storage) => {
                self.cast(address, modes(storage, pointer.class), pointer.root_type, stride)?
            }
            (Root::Variable(id), _) if self.is_split(pointer)? => {
                self.member(pointer, id, first)?
            }
            (Root::Variable(id), storage) if storage.has_blocks() => {
                self.block(pointer, id, storage, first)?
            }
            (Root::Variable(id), _) => {
                let variable = self.variable(pointer, (id, None))?;
                let deref = self.deref_variable(variable);
                DerefChain { deref, ty: pointer.root_type, decorated: vec![(id, None)] }
            }
        };
        for &index in rest {
            chain = self.step(&chain, index)?;
        }
        Ok(chain)
    }

    pub fn deref_variable(&mut self, variable: VarId) -> Src {
        match self.globals.modes.get(&variable) {
            Some(modes) => self.b.deref_variable(variable, modes.clone()),
            None => self.b.deref_local(variable),
        }
    }

    pub fn cast(&mut self, address: Src, modes: Modes, ty: Id, stride: u32) -> Result<DerefChain> {
        let has_layout = has_layout(modes.storage());
        let glsl = self.globals.types.glsl(ty, has_layout)?;
        if has_layout && glsl.is_array() {
            return unsupported("a pointer to a bare array in a buffer");
        }
        let settings = format!("ptr_stride={stride}, align_mul=0, align_offset=0").into();
        let cast = Deref { step: DerefStep::Cast, modes, ty: glsl, settings };
        Ok(DerefChain { deref: self.b.deref(cast, &[address]), ty, decorated: Vec::new() })
    }

    /// A member of a block that is split. The indices into arrays of the block then apply to the member.
    fn member(
        &mut self,
        pointer: &PointerPath,
        id: Id,
        indices: &[Subscript],
    ) -> Result<DerefChain> {
        let (block, _) = self.globals.types.without_arrays(pointer.root_type)?;
        let Some((&last @ Subscript::Constant(member), vertices)) = indices.split_last() else {
            return damaged("a member is picked by a value that is not constant");
        };
        let variable = self.variable(pointer, (id, Some(member as u32)))?;
        let mut deref = self.deref_variable(variable);
        for &vertex in vertices {
            deref = self.element(deref, vertex)?;
        }
        Ok(DerefChain { deref, ty: self.part_type(block, last)?, decorated: Vec::new() })
    }

    /// A UBO or SSBO is reached through its descriptor, and not through its variable.
    fn block(
        &mut self,
        pointer: &PointerPath,
        id: Id,
        storage: Storage,
        indices: &[Subscript],
    ) -> Result<DerefChain> {
        self.variable(pointer, (id, None))?;
        let (block, lengths) = self.globals.types.without_arrays(pointer.root_type)?;
        let mut element = None;
        for (&index, length) in indices.iter().zip(lengths) {
            let index = match index {
                Subscript::Constant(index) => self.b.int(32, index),
                Subscript::Dynamic(index) => self.b.i2i(index, 32),
            };
            let outer =
                element.map(|outer| self.b.op_imm(AluOp::Imul, outer, length.unwrap_or(0) as i64));
            element = Some(outer.map_or(index, |outer| self.b.op(AluOp::Iadd, [outer, index])));
        }
        let element = element.unwrap_or_else(|| self.b.int(32, 0));
        let number =
            |decoration| self.globals.module.decoration((id, None), decoration).unwrap_or(0);
        let (set, binding) = (number(Decoration::DescriptorSet), number(Decoration::Binding));
        let kind = storage.name().to_uppercase();
        let settings: &Settings =
            &[(Index::DescSet, &set), (Index::Binding, &binding), (Index::DescType, &kind)];
        let index =
            self.intrinsic(IntrinsicOp::VulkanResourceIndex, &[element], settings, DESCRIPTOR);
        let descriptor =
            self.intrinsic(IntrinsicOp::LoadVulkanDescriptor, &[index], settings, DESCRIPTOR);
        Ok(DerefChain {
            decorated: vec![(id, None)],
            ..self.cast(descriptor, storage.into(), block, 0)?
        })
    }

    pub fn part_type(&self, ty: Id, index: Subscript) -> Result<Id> {
        let part = match (self.globals.types.get(ty)?, index) {
            (Ty::Struct(members), Subscript::Constant(member)) => {
                members.get(member as usize).copied()
            }
            (&Ty::Array(element, _), _) => Some(element),
            (&Ty::Numeric(_, part), _) => part,
            _ => None,
        };
        part.map_or_else(|| damaged(format!("an index does not fit the type %{ty}")), Ok)
    }

    pub fn step(&mut self, parent: &DerefChain, index: Subscript) -> Result<DerefChain> {
        let (ty, mut decorated) = (self.part_type(parent.ty, index)?, parent.decorated.clone());
        let deref = match (self.globals.types.get(parent.ty)?, index) {
            (Ty::Struct(_), Subscript::Constant(member)) => {
                decorated.push((parent.ty, Some(member as u32)));
                self.field(parent.deref, member as usize)?
            }
            _ => self.element(parent.deref, index)?,
        };
        Ok(DerefChain { deref, ty, decorated })
    }

    pub fn field(&mut self, parent: Src, position: usize) -> Result<Src> {
        let owner = self.b.shader[parent.value].deref();
        let Some(field) = owner.and_then(|owner| self.globals.types.field(&owner.ty, position))
        else {
            return damaged("a struct has no such member");
        };
        self.spend(field.ty.lengths.len())?;
        let (step, ty) = (DerefStep::Struct(field.name.clone()), field.ty.clone());
        Ok(self.child(step, ty, &[parent]))
    }

    fn element(&mut self, parent: Src, index: Subscript) -> Result<Src> {
        let Some((ty, _)) = self.b.shader[parent.value].deref().and_then(|it| it.ty.element())
        else {
            return damaged("an index is applied to what has no elements");
        };
        self.spend(ty.lengths.len())?;
        Ok(match index {
            Subscript::Constant(index) => self.child(DerefStep::Array(Some(index)), ty, &[parent]),
            Subscript::Dynamic(index) => {
                let index = self.b.i2i(index, self.b.shape(parent).bits);
                let index = self.b.value(index);
                self.child(DerefStep::Array(None), ty, &[parent, index])
            }
        })
    }

    fn child(&mut self, step: DerefStep, ty: Type, srcs: &[Src]) -> Src {
        let parent = srcs.first().and_then(|parent| self.b.shader[parent.value].deref());
        let modes =
            parent.map(|parent| parent.modes.clone()).unwrap_or_else(|| Storage::Other.into());
        self.b.deref(Deref { step, modes, ty, settings: Text::default() }, srcs)
    }

    /// The `access` of a load or store there, with the `extra` flags of that one access.
    pub fn access(&self, chain: &DerefChain, extra: &[&'static str]) -> String {
        let mut flags = access_flags(self.globals.module, &chain.decorated);
        flags.extend(extra.iter().filter(|flag| !flags.contains(flag)).collect::<Vec<_>>());
        if flags.is_empty() { "none".into() } else { flags.join("|") }
    }
}
