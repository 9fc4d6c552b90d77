//! Functions, calls, and the instructions within a block.
//!
//! As in Mesa, a function returns its result through a pointer that is its first parameter, and a phi is a
//! variable that each predecessor stores to. `lower_vars_to_ssa` makes real phis of those.

use super::alu;
use super::blocks::BlockGraph;
use super::derefs::DerefChain;
use super::flow::FlowBuilder;
use super::module::*;
use super::names::Names;
use super::translator::*;
use super::types::Ty;
use crate::ir::*;
use spirv::{Op, StorageClass};
use std::sync::Arc;

impl Globals<'_> {
    /// The name of a called function. The first call puts it on the list of those to translate.
    pub fn callee(&mut self, id: Id) -> Text {
        let name = self.callees.entry(id).or_insert_with(|| {
            self.called.push(id);
            self.function_names.fresh(self.module.name((id, None)), "function")
        });
        name.clone()
    }
}

impl<'m> Translator<'_, '_, 'm> {
    /// Translates a function's body, and returns its parameters as `decl_function` lists them.
    pub fn function(&mut self, id: Id) -> Result<String> {
        let module = self.globals.module;
        let Some(code) = module.functions.get(&id).cloned() else {
            return Err(TranslationError::CutOff("before a function that is called"));
        };
        let header = self.go_to(code.start)?;
        let mut parameters = Vec::new();
        if self.has_result(&header)? {
            self.parameter(&mut parameters, "return", Shape::scalar(32));
        }
        for position in code.clone() {
            if module.instructions[position].op == Op::FunctionParameter {
                let it = self.go_to(position)?;
                let name = Names::default().fresh(module.name((it.word(1)?, None)), "param");
                let value = self.receive(&mut parameters, &name, it.word(0)?)?;
                self.define(&it, value)?;
            }
        }
        self.result_type = header.word(0)?;

        // Only the type of a switch's selector tells how long its literals are.
        let definitions =
            module.instructions[code.clone()].iter().filter_map(|it| it.operands.first_chunk());
        let is_wide_type = |ty| self.globals.types.shape(ty).is_some_and(|shape| shape.bits == 64);
        let wide: rustc_hash::FxHashSet<_> =
            definitions.filter(|&&[ty, _]| is_wide_type(ty)).map(|&[_, id]| id).collect();
        let is_wide = |id| self.type_of(id).map_or(wide.contains(&id), is_wide_type);
        let blocks = BlockGraph::of(module, code, is_wide)?;

        let (constructs, translated) = Default::default();
        FlowBuilder { t: self, blocks: &blocks, constructs, depth: 0, translated }
            .follow(blocks.entry)?;
        Ok(format!("({})", parameters.join(", ")))
    }

    fn has_result(&self, it: &Instruction) -> Result<bool> {
        Ok(!matches!(self.globals.types.get(it.word(0)?)?, Ty::Void))
    }

    fn parameter(&mut self, list: &mut Vec<String>, name: &str, shape: Shape) -> Src {
        list.push(format!("{shape} {name}"));
        let settings: &Settings = &[(Index::ParamIdx, &(list.len() - 1))];
        let value = self.intrinsic(IntrinsicOp::LoadParam, &[], settings, shape);
        self.first_parameter.get_or_insert(value);
        value
    }

    /// A matrix, an array or a struct takes a parameter for each of its scalars and vectors.
    fn receive(&mut self, list: &mut Vec<String>, name: &str, ty: Id) -> Result<Translated> {
        self.check_size()?;
        if let Some(shape) = self.globals.types.shape(ty) {
            return Ok(Translated::Vector(self.parameter(list, name, shape)));
        }
        Ok(match *self.globals.types.get(ty)? {
            Ty::Image(_) | Ty::Sampler | Ty::SampledImage(_) => {
                let root = Root::Address(self.parameter(list, name, Shape::scalar(32)), 0);
                let class = StorageClass::UniformConstant;
                Translated::Pointer(PointerPath { root, class, root_type: ty, indices: Vec::new() })
            }
            Ty::Pointer(class, _) => {
                let is_buffer =
                    matches!(class, StorageClass::Uniform | StorageClass::StorageBuffer);
                let address =
                    self.parameter(list, name, Shape::new(32, if is_buffer { 3 } else { 1 }));
                Translated::Pointer(self.pointer_at(address, ty)?)
            }
            _ => {
                let types = self.globals.types.parts(ty)?;
                Translated::of_parts(types.iter().map(|&part| self.receive(list, name, part)))?
            }
        })
    }

    fn pass(&mut self, srcs: &mut Vec<Src>, value: &Translated, ty: Id) -> Result<()> {
        self.check_size()?;
        match value {
            Translated::Parts(_) if self.globals.types.is_handle(ty) => {
                return unsupported(
                    "passing an image and a sampler that were combined in the shader",
                );
            }
            Translated::Parts(parts) => {
                for (part, ty) in parts.iter().zip(self.globals.types.parts(ty)?) {
                    self.pass(srcs, part, ty)?;
                }
            }
            Translated::Pointer(pointer) if self.globals.types.shape(ty).is_none() => {
                srcs.push(self.deref_chain(pointer)?.deref)
            }
            _ => {
                let number = self.number(value)?;
                srcs.push(self.b.value(number));
            }
        }
        Ok(())
    }

    fn call(&mut self, it: &Instruction) -> Result<()> {
        let (module, callee) = (self.globals.module, it.word(2)?);
        let Some(code) = module.functions.get(&callee) else {
            return Err(TranslationError::CutOff("before a function that is called"));
        };
        let signature = self.globals.types.get(module.instructions[code.start].word(3)?)?;
        let types =
            it.words_from(3).iter().map(|&id| self.type_of(id)).collect::<Result<Vec<_>>>()?;
        let own = (it.word(0)?, types.len());
        if !matches!(signature, Ty::Function(result, wanted) if (*result, wanted.len()) == own) {
            return damaged("a call does not fit its function");
        }
        let result = self
            .has_result(it)?
            .then(|| self.local(None, "return_tmp", it.word(0)?))
            .transpose()?;
        let mut srcs = Vec::from_iter(result.as_ref().map(|chain| chain.deref));
        for (&id, ty) in it.words_from(3).iter().zip(types) {
            let value = self.value(id)?;
            self.pass(&mut srcs, &value, ty)?;
        }
        let parameters = vec![Text::default(); srcs.len()];
        let call = Call {
            op: "call".into(),
            is_indirect: false,
            callee: self.globals.callee(callee),
            parameters,
        };
        self.b.perform(Kind::Call(Arc::new(call)), &srcs);
        let Some(chain) = result else { return Ok(()) };
        let value = self.load_from(&chain, &[])?;
        self.define(it, value)
    }

    pub fn give_result(&mut self, id: Id) -> Result<()> {
        let Some(address) = self.first_parameter else {
            return damaged("a void function returns a value");
        };
        let (value, chain) = (
            self.value(id)?,
            self.cast(address, Storage::FunctionTemp.into(), self.result_type, 0)?,
        );
        self.store_to(&chain, &value, &[])
    }

    /// A temporary variable. One that stands for an id is made once, and found again later.
    fn local(&mut self, id: Option<Id>, name: &str, ty: Id) -> Result<DerefChain> {
        let variable = match id.and_then(|id| self.globals.variables.get(&(id, None))) {
            Some(&variable) => variable,
            None => {
                let glsl = self.globals.types.glsl(ty, false)?;
                self.temporary(name, glsl)
            }
        };
        self.globals.variables.extend(id.map(|id| ((id, None), variable)));
        Ok(DerefChain { deref: self.deref_variable(variable), ty, decorated: Vec::new() })
    }

    fn phi_variable(&mut self, phi: &Instruction) -> Result<DerefChain> {
        self.local(Some(phi.word(1)?), "phi", phi.word(0)?)
    }

    pub fn give_to_phi(&mut self, phi: usize, value: Id) -> Result<()> {
        let (chain, value) =
            (self.phi_variable(&self.globals.module.instructions[phi])?, self.value(value)?);
        self.store_to(&chain, &value, &[])
    }

    /// What is built next comes from the instruction at this position.
    pub fn go_to(&mut self, position: usize) -> Result<Instruction<'m>> {
        let it = self.globals.module.instructions[position];
        self.globals.position = position;
        self.b.stand_for(Span::new(position, position + 1), alu::flags(self.globals.module, &it));
        self.check_size().map(|()| it)
    }

    pub fn instruction(&mut self, position: usize) -> Result<()> {
        let it = &self.go_to(position)?;
        let value = match it.op {
            Op::Line
            | Op::NoLine
            | Op::Nop
            | Op::SelectionMerge
            | Op::LoopMerge
            | Op::AssumeTrueKHR => return Ok(()),
            Op::FunctionCall => return self.call(it),
            Op::ImageWrite => return self.write_image(it),
            Op::Phi => self.phi_variable(it).and_then(|chain| self.load_from(&chain, &[]))?,
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                match self.globals.module.strings.get(&it.word(2)?).map_or("", String::as_str) {
                    "GLSL.std.450" => self.glsl_function(it)?,
                    "NonSemantic.DebugPrintf" => return self.printf(it),
                    set if set.starts_with("NonSemantic.") => return Ok(()),
                    set => return unsupported(format!("the instruction set `{set:.60}`")),
                }
            }
            _ => match self.memory(it).or_else(|| self.intrinsic_effect(it)) {
                Some(outcome) => return outcome,
                None => self.computation(it)?,
            },
        };
        self.define(it, value)
    }

    fn computation(&mut self, it: &Instruction) -> Result<Translated> {
        if let Some(value) = self.composite(it) {
            return value;
        }
        for kind in [Self::arithmetic, Self::matrix, Self::image_op, Self::intrinsic_value] {
            if let Some(value) = kind(self, it)? {
                return Ok(value);
            }
        }
        unsupported(it.name())
    }
}
