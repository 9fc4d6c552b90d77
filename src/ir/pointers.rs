//! What a shader's derefs point at, and what follows from that for the instructions that use them.

use super::{
    Addressing, Deref, DerefStep, Effect, Instr, InstrId, IntrinsicOp, Kind, MAX_DEREF_DEPTH,
    Qualifiers, Shader, Src, VarId, sign_extend,
};
use rustc_hash::FxHashSet;

impl Shader {
    /// The steps that lead to `leaf`, from its root. The root is a variable or a cast, unless the
    /// dump does not show it or it is too far up.
    pub fn deref_path(&self, leaf: InstrId) -> Vec<(InstrId, &Deref)> {
        let mut path = Vec::new();
        let mut id = leaf;
        while let Some(deref) = self[id].deref().filter(|_| path.len() < MAX_DEREF_DEPTH) {
            path.push((id, deref));
            match self[id].srcs.first() {
                Some(parent) if deref.step != DerefStep::Cast => id = parent.value,
                _ => break,
            }
        }
        path.reverse();
        path
    }

    /// The variable that a deref points into.
    pub fn deref_variable(&self, mut leaf: InstrId) -> Option<VarId> {
        for _ in 0..MAX_DEREF_DEPTH {
            match self[leaf].deref()?.step {
                DerefStep::Var(variable) => return Some(variable),
                DerefStep::Cast => break,
                _ => leaf = self[leaf].srcs.first()?.value,
            }
        }
        None
    }

    /// The values that are no plain numbers: handles, the address of the printf buffer, and all that phis
    /// and ALU ops make of those.
    pub(crate) fn symbolic_values(&self) -> FxHashSet<InstrId> {
        let mut values = FxHashSet::default();
        // A loop's phi uses a value from further down, which only a second sweep knows of.
        for (id, instr) in self.code().chain(self.code()) {
            let passes_on = instr.is_phi() || instr.alu_op().is_some();
            if instr.is_handle()
                || instr.intrinsic_op() == Some(IntrinsicOp::LoadPrintfBufferAddress)
                || passes_on && instr.reads_any(|value| values.contains(&value))
            {
                values.insert(id);
            }
        }
        values
    }

    /// Whether an access is volatile, by its own flags or by its variable's.
    pub(crate) fn is_volatile(&self, access: &Instr) -> bool {
        let points_at_volatile = |src: &Src| {
            self.deref_variable(src.value)
                .is_some_and(|id| self.variables[id].is(Qualifiers::VOLATILE))
        };
        let has_pointer =
            matches!(access.class(), Some((_, Addressing::Deref | Addressing::Image(_))));
        access.is_volatile() || has_pointer && access.srcs.iter().any(points_at_volatile)
    }

    /// Whether an instruction must stay even if nothing uses its value. An unknown op must.
    #[inline]
    pub fn must_keep(&self, instr: &Instr) -> bool {
        match &instr.kind {
            Kind::Intrinsic(op, _) => op.info().effect == Effect::Writes || self.is_volatile(instr),
            Kind::Tex(tex) => tex.op.is_none(),
            Kind::Unknown(_) | Kind::Jump(_) | Kind::Call(_) | Kind::If | Kind::Loop { .. } => true,
            Kind::Alu(..)
            | Kind::Const(_)
            | Kind::ConstVector(_)
            | Kind::Undef
            | Kind::Deref(_)
            | Kind::Phi(_)
            | Kind::Input(_) => false,
        }
    }

    /// The index of an array step: `Ok` if it is constant, else the operand that holds it.
    pub fn array_index(&self, step: InstrId) -> Option<Result<i64, Src>> {
        let (DerefStep::Array(literal) | DerefStep::PtrAsArray(literal)) = self[step].deref()?.step
        else {
            return None;
        };
        if let Some(literal) = literal {
            return Some(Ok(literal));
        }
        let src = *self[step].srcs.get(1)?;
        let index = &self[src.value];
        Some(index.constant().map(|value| sign_extend(value, index.shape().bits)).ok_or(src))
    }
}
