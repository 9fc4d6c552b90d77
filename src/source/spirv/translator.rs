//! What is known while one entry point is translated, and the values that ids stand for.

use super::constants::{Constant, ConstantTable};
use super::module::*;
use super::names::Names;
use super::types::Types;

use crate::ir::*;
use rustc_hash::FxHashMap;
use spirv::StorageClass;
use std::rc::Rc;

/// NIR has only scalars and vectors, so a matrix, an array or a struct is a tree of them.
#[derive(Clone, Debug)]
pub enum Translated {
    Vector(Src),
    Parts(Rc<[Translated]>),
    /// An image or a sampler has no value in NIR, so it is the pointer that it was loaded through.
    Pointer(PointerPath),
}

/// A path to some memory. Its derefs are built where it is used, so that no phi has to carry one.
#[derive(Clone, Debug)]
pub struct PointerPath {
    pub root: Root,
    pub class: StorageClass,
    /// The type that the root points at.
    pub root_type: Id,
    pub indices: Vec<Subscript>,
}

#[derive(Clone, Copy, Debug)]
pub enum Root {
    Variable(Id),
    /// A parameter or a buffer reference, and the stride of the array that it may point into.
    Address(Src, u32),
}

/// Picks a member, an element, a column or a component.
#[derive(Clone, Copy, Debug)]
pub enum Subscript {
    Constant(i64),
    Dynamic(Src),
}

/// An intrinsic's indices. Those that its op does not have are left out.
pub type Settings<'a> = [(Index, &'a dyn std::fmt::Display)];

/// What all the functions of an entry point share.
pub struct Globals<'m> {
    pub module: &'m Module<'m>,
    pub stage: Stage,
    pub types: Types<'m>,
    pub constants: ConstantTable,
    /// Each global `OpVariable`, by its position in the module.
    pub declarations: FxHashMap<Id, usize>,
    /// The variables that NIR has so far. A block may be split into one for each member.
    pub variables: FxHashMap<IdOrMember, VarId>,
    pub modes: FxHashMap<VarId, Modes>,
    pub variable_names: Names,
    /// The functions that are called, in order, and the name of each.
    pub called: Vec<Id>,
    pub callees: FxHashMap<Id, Text>,
    pub function_names: Names,

    /// The position of the instruction that is being translated.
    pub position: usize,
}

/// Translates one function.
pub struct Translator<'t, 'b, 'm> {
    pub b: &'t mut Builder<'b>,
    pub globals: &'t mut Globals<'m>,
    /// The type and the value of each id so far.
    pub values: FxHashMap<Id, (Id, Translated)>,
    /// If the function has a result, where that goes, and its type.
    pub first_parameter: Option<Src>,
    pub result_type: Id,
}

impl<'m> Globals<'m> {
    pub fn new(module: &'m Module<'m>, stage: Stage) -> Self {
        Self {
            module,
            stage,
            types: Types::new(module),
            constants: Default::default(),
            declarations: Default::default(),
            variables: Default::default(),
            modes: Default::default(),
            variable_names: Default::default(),
            called: Vec::new(),
            callees: Default::default(),
            function_names: Default::default(),
            position: 0,
        }
    }
}

impl Translated {
    pub fn vector(&self) -> Result<Src> {
        match self {
            Self::Vector(src) => Ok(*src),
            Self::Pointer(_) => unsupported("variable pointers"),
            Self::Parts(_) => damaged("an operand is no scalar or vector"),
        }
    }

    pub fn parts(&self) -> Result<Rc<[Translated]>> {
        match self {
            Self::Parts(parts) => Ok(parts.clone()),
            _ => damaged("an operand is no matrix, array or struct"),
        }
    }

    pub fn of_parts(parts: impl Iterator<Item = Result<Self>>) -> Result<Self> {
        parts.collect::<Result<_>>().map(Self::Parts)
    }

    pub fn of_vectors(vectors: impl IntoIterator<Item = Src>) -> Self {
        Self::Parts(vectors.into_iter().map(Self::Vector).collect())
    }
}

impl Translator<'_, '_, '_> {
    pub fn value(&mut self, id: Id) -> Result<Translated> {
        if let Some((_, value)) = self.values.get(&id) {
            return Ok(value.clone());
        }
        if let Some(&position) = self.globals.declarations.get(&id) {
            return self.pointer_to(&self.globals.module.instructions[position]);
        }
        self.named_constant(id)
    }

    /// A constant is built anew at each use, so that it is defined on every path.
    fn named_constant(&mut self, id: Id) -> Result<Translated> {
        match self.globals.constants.get(id) {
            Some(constant) => constant.and_then(|(ty, constant)| self.constant(ty, &constant)),
            None => damaged(format!("%{id} is used before it is defined")),
        }
    }

    pub fn type_of(&self, id: Id) -> Result<Id> {
        if let Some(&(ty, _)) = self.values.get(&id) {
            return Ok(ty);
        }
        match (self.globals.declarations.get(&id), self.globals.constants.get(id)) {
            (Some(&position), _) => self.globals.module.instructions[position].word(0),
            (_, Some(constant)) => Ok(constant?.0),
            _ => damaged(format!("%{id} is used before it is defined")),
        }
    }

    /// An operand that is a scalar or vector. It may have a swizzle.
    pub fn operand(&mut self, it: &Instruction, position: usize) -> Result<Src> {
        let value = self.value(it.word(position)?)?;
        self.number(&value)
    }

    /// A scalar or vector, or the address of a buffer reference.
    pub fn number(&mut self, value: &Translated) -> Result<Src> {
        match value {
            Translated::Pointer(pointer) => self.address(pointer),
            value => value.vector(),
        }
    }

    pub fn operands_from(&mut self, it: &Instruction, start: usize) -> Result<Vec<Src>> {
        (start..it.operands.len()).map(|position| self.operand(it, position)).collect()
    }

    /// An operand that has to be a constant, such as a scope.
    pub fn literal(&self, it: &Instruction, position: usize) -> Result<u64> {
        self.globals.constants.scalar(it.word(position)?)
    }

    pub fn result_shape(&self, it: &Instruction) -> Result<Shape> {
        Ok(self.globals.types.numeric(it.word(0)?)?.shape())
    }

    /// Gives an instruction's result its value.
    pub fn define(&mut self, it: &Instruction, value: Translated) -> Result<()> {
        let (ty, id) = (it.word(0)?, it.word(1)?);
        let fits = match (&value, self.globals.types.shape(ty)) {
            (Translated::Vector(src), shape) => Some(self.b.shape(*src)) == shape,
            (Translated::Parts(_), shape) => shape.is_none(),
            (Translated::Pointer(pointer), _) => {
                self.spend(pointer.indices.len()).map(|()| true)?
            }
        };
        if !fits {
            return damaged(format!("the operands of an {} do not fit its type", it.name()));
        }
        self.values.insert(id, (ty, value));
        Ok(())
    }

    pub fn constant(&mut self, ty: Id, constant: &Constant) -> Result<Translated> {
        self.check_size()?;
        Ok(match (constant, self.globals.types.shape(ty)) {
            (Constant::Vector(values), Some(shape)) => {
                Translated::Vector(self.b.constant(shape.bits, values))
            }
            (Constant::Zero, Some(shape)) => Translated::Vector(self.b.splat(shape, 0)),
            (_, Some(shape)) => Translated::Vector(self.b.undef(shape)),
            (Constant::Parts(ids), None) => {
                self.spend(ids.len())?;
                Translated::of_parts(ids.iter().map(|&id| self.named_constant(id)))?
            }
            (_, None) => {
                let types = self.globals.types.parts(ty)?;
                Translated::of_parts(types.iter().map(|&part| self.constant(part, constant)))?
            }
        })
    }

    pub fn check_size(&self) -> Result<()> {
        self.globals.module.budget.check_room_for(self.b.shader.instrs.len())
    }

    pub fn spend(&self, steps: usize) -> Result<()> {
        self.globals.module.budget.spend(steps)
    }

    /// Each component of a value, as a scalar.
    pub fn channels(&self, src: Src) -> Vec<Src> {
        (0..self.b.shape(src).components).map(|component| src.channel(component)).collect()
    }

    /// A vector of these scalars. If they all come from one value, that is just a swizzle.
    pub fn gather(&mut self, channels: &[Src]) -> Result<Src> {
        match channels {
            [] | [_, _, _, _, _, ..] => {
                damaged(format!("a vector has {} components", channels.len()))
            }
            [first, rest @ ..] if rest.iter().all(|channel| channel.value == first.value) => {
                Ok(Src::from(first.value).swizzled(channels.iter().map(|it| it.swizzle.get(0))))
            }
            _ => Ok(self.b.vec(channels)),
        }
    }

    /// An intrinsic with a result. Only ALU ops can swizzle, so an operand with a swizzle gets a `mov`.
    pub fn intrinsic(
        &mut self,
        op: IntrinsicOp,
        srcs: &[Src],
        settings: &Settings,
        shape: Shape,
    ) -> Src {
        let srcs: Vec<_> = srcs.iter().map(|&src| self.b.value(src)).collect();
        self.b.intrinsic_op(op, &srcs, Indices::of(op, settings), shape)
    }

    pub fn effect(&mut self, op: IntrinsicOp, srcs: &[Src], settings: &Settings) {
        let srcs: Vec<_> = srcs.iter().map(|&src| self.b.value(src)).collect();
        self.b.effect_op(op, &srcs, Indices::of(op, settings));
    }
}
