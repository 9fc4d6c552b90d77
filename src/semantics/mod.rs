//! What each ALU op computes. The interpreter and constant folding both ask here.
//!
//! A meaning is a function that computes one component of the result. It reads its operands through
//! `Operands`, which notes what it touched. So the result is undefined only if something undefined
//! was really read: not the other arm of a `bcsel`, or the rest of a `vec4`.

mod bits;
mod compare;
mod convert;
mod float;
mod integer;
pub(crate) mod lanes;
mod operands;
mod pack;
mod rounding;
mod value;

pub(crate) use float::dot_order;
pub use value::{Certainty, Component, Vector};

use crate::ir::{
    AluFlags, AluOp, BaseType, FloatControls, Instr, InstrId, Shader, Shape, truncate,
};
use operands::{Operands, Rule};
use smallvec::SmallVec;
use std::cell::Cell;

/// The meaning of one ALU op.
#[derive(Clone, Copy, Debug)]
pub struct Meaning {
    rule: Rule,
    /// A true boolean has all its bits set, however many there are.
    gives_boolean: bool,
    flags: AluFlags,
    controls: FloatControls,
}

impl Meaning {
    /// `None` for an op whose meaning nirlab does not know.
    pub fn of(op: AluOp) -> Option<Self> {
        let groups =
            [integer::rule, float::rule, bits::rule, pack::rule, compare::rule, convert::rule];
        let rule = groups.iter().find_map(|group| group(op.info().family))?;
        let gives_boolean = op.info().result.base == BaseType::Bool;
        Some(Self {
            rule,
            gives_boolean,
            flags: AluFlags::empty(),
            controls: FloatControls::default(),
        })
    }

    /// The meaning of an instruction with these flags, in a shader with these float controls.
    pub(crate) fn under(self, flags: AluFlags, controls: FloatControls) -> Self {
        Self { flags, controls, ..self }
    }

    /// For a dot product, the meaning of the code that it is lowered to, which rounds at other points.
    pub(crate) fn of_lowered_dot(self) -> Self {
        Self { rule: float::lowered_dot, ..self }
    }

    /// Computes the result. Where NIR leaves it open, as for `f2i32` of a NaN, it is what Mesa's
    /// constant folder gives.
    pub fn apply(self, operands: &[Vector], shape: Shape) -> Vector {
        self.vector(operands, shape, Certainty::Exact)
    }

    /// The result. `unpromised` is the certainty of what NIR leaves open, which includes a computed
    /// NaN that is read as an integer.
    pub fn vector(self, operands: &[Vector], shape: Shape, unpromised: Certainty) -> Vector {
        let components = 0..usize::from(shape.components);
        let components =
            components.map(|component| self.component(operands, shape.bits, component, unpromised));
        Vector { bits: shape.bits, components: components.collect() }
    }

    /// One component of the result.
    pub fn component(
        self,
        operands: &[Vector],
        bits: u8,
        component: usize,
        unpromised: Certainty,
    ) -> Component {
        let (Self { flags, controls, .. }, certainty) = (self, Cell::new(Certainty::Exact));
        let operands =
            Operands { vectors: operands, bits, component, flags, controls, unpromised, certainty };
        let value = (self.rule)(&operands);
        let value = if self.gives_boolean && value != 0 { u64::MAX } else { value };
        Component { bits: truncate(value, bits), certainty: operands.certainty() }
    }
}

/// The value of an ALU instruction, if it follows from the constants that are known for its operands.
pub(crate) fn fold<'a>(
    shader: &Shader,
    instr: &Instr,
    controls: FloatControls,
    known: impl Fn(InstrId) -> &'a [u64],
) -> Option<Vec<u64>> {
    shader.alu_info(instr)?;
    let meaning = Meaning::of(instr.alu_op()?)?.under(instr.flags(), controls);
    let mut operands = SmallVec::<[Vector; 4]>::new();
    for &src in &instr.srcs {
        let (shape, values) = (shader.shape_of(src), known(src.value));
        let picked = (0..shape.components)
            .map(|component| values.get(usize::from(src.swizzle.get(component))));
        let components =
            picked.map(|value| value.map_or(Component::UNDEFINED, |&bits| Component::exact(bits)));
        operands.push(Vector { bits: shape.bits, components: components.collect() });
    }
    meaning
        .apply(&operands, instr.shape())
        .components
        .iter()
        .map(|component| component.known())
        .collect()
}
