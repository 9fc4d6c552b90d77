//! Connects derefs to their variables. Each deref spells out a mode and a type again, and an edit easily
//! misses one of them.

use super::{Assembler, Cause, Severity};
use crate::ir::{
    Deref, DerefStep, Instr, IntrinsicOp, Kind, Modes, Storage, Type, VarId, Variable,
};
use crate::text::nameless::stated_position;
use crate::text::paste::Line;
use std::sync::Arc;

impl Assembler {
    /// The variable of this name, or else one that is as the deref describes it. Even whole dumps
    /// lack some declarations, when they are taken during linking.
    pub(super) fn variable(&mut self, name: &str, deref: &Deref) -> VarId {
        if let Some(&id) = self.function.locals.get(name).or_else(|| self.globals.get(name)) {
            return id;
        }
        let message =
            format!("`{name}` is not declared; it is taken as a `{} {}`", deref.modes, deref.ty);
        self.report_cause(Cause::UndeclaredVariable, Severity::Note, self.span, message);
        let variable = Variable::new(name.into(), deref.storage(), deref.ty.clone());
        let id = self.shader.variables.alloc(variable);
        self.shader.globals.push(id);
        self.globals.insert(name.into(), id);
        id
    }

    /// Gives a member without a name its position, or the name that a `decl_struct` has there.
    pub(super) fn name_member(&mut self, instr: &mut Instr) {
        if instr.intrinsic_op() == Some(IntrinsicOp::Printf) {
            self.function.members.restart();
        }
        let (Kind::Deref(deref), Some(parent)) = (&mut instr.kind, instr.srcs.first()) else {
            return;
        };
        let DerefStep::Struct(member) = &deref.step else { return };
        let stated = stated_position(member);
        if !member.is_empty() && stated.is_none() {
            return;
        }
        let implied = self.function.members.count(&self.shader, parent.value, stated);
        let position = stated.unwrap_or(implied);
        let owner = self.shader[parent.value].deref().map_or("", |owner| &owner.ty.name);
        let declared =
            self.structs.get(owner).and_then(|&at| self.shader.structs[at].fields.get(position));
        let name =
            declared.map_or_else(|| format!("#{position}").into(), |field| field.name.clone());
        Arc::make_mut(deref).step = DerefStep::Struct(name);
        if stated.is_none() && position == 1 {
            let message = "these members have no names, so each deref is taken to reach the next";
            self.report(Severity::Note, self.span, message);
        }
    }

    /// Warns of a deref that disagrees with its variable or its parent.
    pub(super) fn check_deref(&mut self, instr: &Instr, line: &Line) {
        let Some(deref) = instr.deref() else { return };
        if deref.storage() == Storage::Other && self.check_mode(deref.modes.name(), line) {
            return;
        }
        let Some((modes, ty)) = self.expected(instr, deref) else { return };
        let (said, mode) = (deref.modes.name(), modes.name());
        if said != mode || !ty.is_like(&deref.ty) {
            let source = if instr.srcs.is_empty() { "variable" } else { "parent" };
            self.warn(format!(
                "this deref says `{said} {}`, but its {source} makes it `{mode:.60} {ty}`",
                deref.ty
            ));
        }
    }

    fn expected(&mut self, instr: &Instr, deref: &Deref) -> Option<(Modes, Type)> {
        if let DerefStep::Var(id) = deref.step {
            let Variable { storage, ty, spelling, .. } = &self.shader.variables[id];
            let modes = self.deref_modes.entry(id).or_insert_with(|| {
                // A temporary's declaration has no mode, so there the first deref decides.
                let mut words = spelling.iter().flat_map(|it| it.before_type.split(' '));
                words
                    .find(|&word| word.parse() == Ok(*storage))
                    .unwrap_or(deref.modes.name())
                    .into()
            });
            return Some((modes.clone(), ty.clone()));
        }
        let parent = self.shader[instr.srcs.first()?.value].deref()?;
        let ty = match deref.step {
            DerefStep::Array(_) | DerefStep::Wildcard => parent.ty.element()?.0,
            DerefStep::PtrAsArray(_) => parent.ty.clone(),
            DerefStep::Struct(_) => deref.ty.clone(),
            DerefStep::Var(_) | DerefStep::Cast => return None,
        };
        Some((parent.modes.clone(), ty))
    }
}
