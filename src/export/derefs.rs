//! Derefs. Mesa works out each step's type from its parent, so only variables and casts name one.

use super::functions::FunctionScope;
use super::{Cpp, Gap, Writer, names};
use crate::ir::{Deref, DerefStep, InstrId, Shape};

impl Writer<'_> {
    pub(super) fn deref(
        &mut self,
        id: InstrId,
        deref: &Deref,
        scope: &FunctionScope,
    ) -> Result<(), Gap> {
        let mut changes = Vec::new();
        let call = match &deref.step {
            DerefStep::Var(variable) => {
                let shape = self.shader[id].shape();
                if shape != Shape::scalar(self.pointer_bits) {
                    changes.push(format!("def.bit_size = {}", shape.bits));
                    changes.push(format!("def.num_components = {}", shape.components));
                }
                format!("nir_build_deref_var(b, {})", self.variable(*variable, &scope.function))
            }
            DerefStep::Cast => self.cast(id, deref)?,
            DerefStep::Struct(member) => {
                let parent = self.parent(id)?;
                let position = self.position(parent, member)?;
                format!("nir_build_deref_struct(b, {}, {position})", self.name(parent))
            }
            DerefStep::Wildcard => {
                format!("nir_build_deref_array_wildcard(b, {})", self.name(self.parent(id)?))
            }
            DerefStep::Array(literal) | DerefStep::PtrAsArray(literal) => {
                if deref.settings.contains("in bounds") {
                    changes.push("arr.in_bounds = true".into());
                }
                let (parent, index) = (self.parent(id)?, self.index(id, *literal)?);
                format!("nir_build_{}(b, {}, {index})", deref.step.name(), self.name(parent))
            }
        };
        if !changes.is_empty() {
            self.used.insert(id);
        }
        self.define(id, &call);
        for change in changes {
            self.code.add(format!("{}->{change};", self.name(id)));
        }
        Ok(())
    }

    fn parent(&self, id: InstrId) -> Result<InstrId, Gap> {
        let parent = self.shader[id].srcs.first().map(|src| src.value);
        let parent = parent.filter(|&parent| self.shader[parent].deref().is_some());
        parent.ok_or(Gap::NotShown("the deref that it starts from"))
    }

    fn position(&mut self, parent: InstrId, member: &str) -> Result<usize, Gap> {
        let position = match (self.printf_struct(parent), self.shader[parent].deref()) {
            (Some(arguments), _) => arguments.fields.iter().position(|it| &*it.name == member),
            (None, Some(Deref { ty, .. })) => self.layout.position(ty, member),
            (None, None) => None,
        };
        position.ok_or_else(|| Gap::NoMember(member.into()))
    }

    /// In Mesa an index has the size of its pointer.
    fn index(&mut self, id: InstrId, literal: Option<i64>) -> Cpp {
        let (instr, bits) = (&self.shader[id], self.shader[id].shape().bits);
        match (literal, instr.srcs.get(1)) {
            (Some(literal), _) => Ok(format!("nir_imm_intN_t(b, {literal}, {bits})")),
            (None, Some(&index)) if self.shader.shape_of(index).bits == bits => {
                Ok(self.operand(index))
            }
            (None, Some(&index)) => {
                self.note(
                    "an array index is converted to the size of its pointer, as Mesa requires",
                );
                Ok(format!("nir_i2iN(b, {}, {bits})", self.operand(index)))
            }
            (None, None) => Err(Gap::NotShown("its index")),
        }
    }

    fn cast(&mut self, id: InstrId, deref: &Deref) -> Cpp {
        let parent = self.operands(id).pop().ok_or(Gap::NotShown("what it casts"))?;
        let modes = names::flags("nir_variable_mode", names::MODES, deref.modes.name())?;
        let ty = self.type_in(deref.storage(), &deref.ty)?;
        let setting = |name: &str| {
            let (_, rest) = deref.settings.split_once(name)?;
            rest.split([',', ' ', ')']).next()?.parse::<u32>().ok()
        };
        let [stride, multiple, offset] =
            ["ptr_stride=", "align_mul=", "align_offset="].map(|it| setting(it).unwrap_or(0));
        Ok(match multiple {
            0 => format!("nir_build_deref_cast(b, {parent}, {modes}, {ty}, {stride})"),
            _ => format!(
                "nir_build_deref_cast_with_alignment(b, {parent}, {modes}, {ty}, {stride}, {multiple}, {offset})"
            ),
        })
    }
}
