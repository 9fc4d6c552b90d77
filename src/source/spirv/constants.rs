//! Constants. A specialization constant has its default value, and what is computed from those is folded.

use super::module::*;
use super::simple::{Simple, simple};
use super::types::Types;
use crate::ir::{Shape, truncate};
use crate::semantics::{Meaning, Vector};
use rustc_hash::FxHashMap;
use spirv::Op;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub enum Constant {
    Vector(Vec<u64>),
    /// The ids of its parts, which are earlier constants.
    Parts(Rc<[Id]>),
    Zero,
    Undefined,
}

/// Each constant with its type. One that cannot be translated is an error only where it is used.
#[derive(Default)]
pub struct ConstantTable(FxHashMap<Id, Result<(Id, Constant)>>);

impl ConstantTable {
    pub fn define(&mut self, types: &Types, it: &Instruction) -> Result<()> {
        let (ty, id) = (it.word(0)?, it.word(1)?);
        let constant = self.read(types, ty, it).map(|constant| (ty, constant));
        match self.0.insert(id, constant) {
            Some(_) => damaged(format!("the constant %{id} is defined twice")),
            None => Ok(()),
        }
    }

    pub fn get(&self, id: Id) -> Option<Result<(Id, Constant)>> {
        self.0.get(&id).cloned()
    }

    fn known(&self, id: Id) -> Result<(Id, Constant)> {
        self.get(id).unwrap_or_else(|| damaged(format!("%{id} is no constant")))
    }

    /// Any value will do for an undefined one.
    pub fn vector(&self, types: &Types, id: Id) -> Result<(u8, Vec<u64>)> {
        let (ty, constant) = self.known(id)?;
        match (types.shape(ty), constant) {
            (Some(shape), Constant::Vector(values)) => Ok((shape.bits, values)),
            (Some(shape), _) => Ok((shape.bits, vec![0; shape.components.into()])),
            (None, _) => damaged(format!("%{id} is no scalar or vector")),
        }
    }

    pub fn scalar(&self, id: Id) -> Result<u64> {
        match self.known(id)?.1 {
            Constant::Vector(values) if values.len() == 1 => Ok(values[0]),
            Constant::Zero => Ok(0),
            _ => damaged(format!("%{id} is no constant scalar")),
        }
    }

    /// As an initializer. Numbers are in hexadecimal, which keeps every bit of a float.
    pub fn spelled(&self, types: &Types, id: Id) -> Result<String> {
        let (ty, constant) = self.known(id)?;
        self.spell(types, ty, &constant)
    }

    fn spell(&self, types: &Types, ty: Id, constant: &Constant) -> Result<String> {
        let parts: Vec<_> = match (constant, types.shape(ty)) {
            (Constant::Vector(values), _) => {
                values.iter().map(|it| format!("{it:#010x}")).collect()
            }
            (_, Some(shape)) => vec!["0".into(); shape.components.into()],
            (_, None) => {
                let part = |(position, ty)| match constant {
                    Constant::Parts(ids) => self.spelled(types, ids[position]),
                    _ => self.spell(types, ty, constant),
                };
                types.parts(ty)?.into_iter().enumerate().map(part).collect::<Result<_>>()?
            }
        };
        Ok(format!("{{ {} }}", parts.join(", ")))
    }

    fn read(&self, types: &Types, ty: Id, it: &Instruction) -> Result<Constant> {
        let shape = types.shape(ty);
        let constant = match it.op {
            Op::ConstantTrue | Op::SpecConstantTrue => Constant::Vector(vec![1]),
            Op::ConstantFalse | Op::SpecConstantFalse => Constant::Vector(vec![0]),
            Op::Constant | Op::SpecConstant => {
                let value = u64::from(it.word(3).unwrap_or(0)) << 32 | u64::from(it.word(2)?);
                Constant::Vector(vec![truncate(value, types.numeric(ty)?.bits)])
            }
            Op::ConstantComposite | Op::SpecConstantComposite => {
                self.composite(types, ty, it.words_from(2))?
            }
            Op::ConstantNull => Constant::Zero,
            Op::Undef => Constant::Undefined,
            Op::SpecConstantOp => {
                let op = it.choice(2, Op::from_u32)?;
                self.fold(types, shape, &Instruction { op, operands: it.words_from(3), ..*it })?
            }
            _ => return unsupported(it.name()),
        };
        match (&constant, shape) {
            (Constant::Vector(values), Some(shape))
                if values.len() == usize::from(shape.components) => {}
            (Constant::Parts(_), None) | (Constant::Zero | Constant::Undefined, _) => {}
            _ => return damaged("a constant does not fit its type"),
        }
        Ok(constant)
    }

    fn composite(&self, types: &Types, ty: Id, parts: &[Id]) -> Result<Constant> {
        if types.shape(ty).is_some() {
            return Ok(Constant::Vector(self.components(types, parts)?));
        }
        let part_types = parts.iter().map(|&part| Ok(self.known(part)?.0));
        match part_types.collect::<Result<Vec<_>>>()? == types.parts(ty)? {
            true => Ok(Constant::Parts(parts.into())),
            false => damaged("a constant's parts do not fit its type"),
        }
    }

    fn components(&self, types: &Types, vectors: &[Id]) -> Result<Vec<u64>> {
        let each = vectors.iter().map(|&id| Ok(self.vector(types, id)?.1));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }

    fn fold(&self, types: &Types, shape: Option<Shape>, it: &Instruction) -> Result<Constant> {
        let pick = |values: &[u64], index: u32| values.get(index as usize).copied().unwrap_or(0);
        match it.op {
            Op::CompositeExtract => {
                let mut constant = self.known(it.word(0)?)?.1;
                for &index in it.words_from(1) {
                    constant = match constant {
                        Constant::Vector(values) => Constant::Vector(vec![pick(&values, index)]),
                        Constant::Parts(parts) => {
                            self.known(*parts.get(index as usize).unwrap_or(&0))?.1
                        }
                        whole => whole,
                    };
                }
                return Ok(constant);
            }
            Op::VectorShuffle => {
                let values = self.components(types, &[it.word(0)?, it.word(1)?])?;
                let picked = it.words_from(2).iter().map(|&index| pick(&values, index));
                return Ok(Constant::Vector(picked.collect()));
            }
            _ => {}
        }
        let alu = shape.and_then(|shape| Some((simple(it.op, shape.bits)?, shape)));
        let Some((Simple { op, is_swapped }, shape)) = alu else {
            return unsupported(format!("{} in a specialization constant", it.name()));
        };
        let mut operands = Vec::new();
        for &id in it.operands {
            let (bits, values) = self.vector(types, id)?;
            let spread = values.into_iter().cycle().take(shape.components.into());
            operands.push(Vector::exact(bits, spread));
        }
        if is_swapped {
            operands.reverse();
        }
        let Some(meaning) = Meaning::of(op).filter(|_| operands.len() == op.info().operands.len())
        else {
            return damaged(format!("an {} has the wrong number of operands", it.name()));
        };
        let components = meaning.apply(&operands, shape).components;
        Ok(Constant::Vector(components.iter().map(|component| component.bits).collect()))
    }
}
