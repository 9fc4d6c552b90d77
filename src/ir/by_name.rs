//! Ops and indices by their names in a dump. This also reaches the ops that nirlab does not know.

use super::{AluFlags, AluOp, Builder, Indices, Instr, Kind, Shape, Src};

impl Instr {
    /// The name of an ALU op.
    pub fn alu(&self) -> Option<&str> {
        match &self.kind {
            Kind::Alu(op, _) => Some(op.name()),
            Kind::Unknown(op) if op.indices.is_none() => Some(&op.name),
            _ => None,
        }
    }

    /// The name of an intrinsic.
    pub fn intrinsic(&self) -> Option<&str> {
        match &self.kind {
            Kind::Intrinsic(op, _) => Some(op.name()),
            Kind::Unknown(op) if op.indices.is_some() => Some(&op.name),
            _ => None,
        }
    }

    /// The value of one of an intrinsic's indices.
    pub fn index(&self, name: &str) -> Option<&str> {
        self.indices().get(name)
    }
}

impl Builder<'_> {
    /// [`Self::op`] by name.
    pub fn alu(&mut self, name: &str, srcs: impl AsRef<[Src]>) -> Src {
        match AluOp::named(name) {
            Some(op) => self.op(op, srcs),
            None => self.define(
                Kind::alu_named(name, AluFlags::empty()),
                srcs.as_ref(),
                Shape::scalar(32),
            ),
        }
    }

    /// [`Self::intrinsic_op`] by name.
    pub fn intrinsic(&mut self, name: &str, srcs: &[Src], indices: Indices, shape: Shape) -> Src {
        let srcs = self.values(srcs);
        self.define(Kind::intrinsic_named(name, indices), &srcs, shape)
    }

    /// [`Self::effect_op`] by name.
    pub fn effect(&mut self, name: &str, srcs: &[Src], indices: Indices) {
        let srcs = self.values(srcs);
        self.perform(Kind::intrinsic_named(name, indices), &srcs);
    }
}
