//! What each ALU op computes. The interpreter, constant folding and the prover all ask here.
//!
//! A meaning is a function that computes one component of the result. It reads its operands through
//! `Operands`, which notes what it touched. So the result is undefined only if something undefined
//! was really read: not the other arm of a `bcsel`, or the rest of a `vec4`.
//!
//! The meanings are those of Mesa 26.2's constant folder, oddities included: `ldexp` gives zero on overflow,
//! and `fexp2` and `flog2` have single precision. Rounding toward zero changes every op on halves, and at
//! other sizes only sums, products, their fused forms and `f2f32`.

mod bits;
mod compare;
mod convert;
mod domain;
mod estimates;
mod float;
mod integer;
pub(crate) mod lanes;
mod operands;
mod pack;
mod plain;
mod rounding;
mod value;

pub use domain::{Domain, Float, Integer, Rounding};
pub(crate) use float::dot_order;
pub use operands::Scalar;
pub use plain::{Plain, Whole};
pub use value::{Certainty, Component, Doubt, Strictness, Vector};

use crate::ir::{AluFlags, AluOp, BaseType, FloatControls, Instr, InstrId, Shader, Shape};
use operands::{Formula, OperandSource, Operands};
use smallvec::SmallVec;
use std::cell::Cell;

/// The meaning of one ALU op.
#[derive(Clone, Copy)]
pub struct Meaning<D: Domain = Plain> {
    rule: Formula<D>,
    /// A true boolean has all its bits set, however many there are.
    gives_boolean: bool,
    flags: AluFlags,
    controls: FloatControls,
}

/// An operand in any domain: its size, and its components.
pub type Scalars<I> = (u8, SmallVec<[Scalar<I>; 4]>);

impl<D: Domain> Meaning<D> {
    /// `None` for an op whose meaning nirlab does not know.
    pub fn in_domain(op: AluOp) -> Option<Self> {
        let groups = [
            integer::rule::<D>,
            float::rule::<D>,
            bits::rule::<D>,
            pack::rule::<D>,
            compare::rule::<D>,
            convert::rule::<D>,
        ];
        let rule = groups.iter().find_map(|group| group(op.info().family))?;
        let gives_boolean = op.info().result.base == BaseType::Bool;
        Some(Self {
            rule,
            gives_boolean,
            flags: AluFlags::empty(),
            controls: FloatControls::default(),
        })
    }

    /// The components of a result of this shape.
    pub fn scalars(
        self,
        domain: D,
        operands: &[Scalars<D::Int>],
        shape: Shape,
        strictness: Strictness,
    ) -> Scalars<D::Int> {
        let components = 0..usize::from(shape.components);
        (
            shape.bits,
            components
                .map(|at| self.scalar(domain, &operands, shape.bits, at, strictness))
                .collect(),
        )
    }

    fn scalar(
        self,
        domain: D,
        source: &dyn OperandSource<D::Int>,
        bits: u8,
        component: usize,
        strictness: Strictness,
    ) -> Scalar<D::Int> {
        let (Self { flags, controls, .. }, uncertainty) = (self, Cell::new([domain.int(0); 2]));
        let operands =
            Operands { domain, source, bits, component, flags, controls, strictness, uncertainty };
        let value = (self.rule)(&operands);
        let value = if self.gives_boolean { -value.is_zero().no() } else { value };
        let [is_some_nan, is_undefined] = operands.uncertainty.get();
        Scalar { bits: value.low(bits), is_some_nan, is_undefined }
    }

    /// The meaning of an instruction with these flags, in a shader with these float controls.
    pub(crate) fn under(self, flags: AluFlags, controls: FloatControls) -> Self {
        Self { flags, controls, ..self }
    }

    /// A dot product and `ffma_weak` may also round at each step, as the code does that they are split into.
    pub(crate) fn split(self, op: AluOp) -> Option<Self> {
        let rule = match op.info().family {
            AluOp::Fdot2 => float::lowered_dot,
            AluOp::FfmaWeak => float::rule::<D>(AluOp::Fmad)?,
            _ => return None,
        };
        Some(Self { rule, ..self })
    }
}

impl Meaning {
    /// The same on plain numbers.
    pub fn of(op: AluOp) -> Option<Self> {
        Self::in_domain(op)
    }

    /// Computes the result. Where NIR leaves it open, as for `f2i32` of a NaN, it is what Mesa's
    /// constant folder gives.
    pub fn apply(self, operands: &[Vector], shape: Shape) -> Vector {
        self.vector(operands, shape, Strictness::Lenient)
    }

    pub fn vector(self, operands: &[Vector], shape: Shape, strictness: Strictness) -> Vector {
        let components = 0..usize::from(shape.components);
        let components =
            components.map(|component| self.component(operands, shape.bits, component, strictness));
        Vector { bits: shape.bits, components: components.collect() }
    }

    /// One component of the result.
    pub fn component(
        self,
        operands: &[Vector],
        bits: u8,
        component: usize,
        strictness: Strictness,
    ) -> Component {
        let result = self.scalar(Plain, &operands, bits, component, strictness);
        let certainty = match result {
            Scalar { is_undefined: Whole(1), .. } => Certainty::Undefined,
            Scalar { is_some_nan: Whole(1), .. } => Certainty::SomeNan,
            _ => Certainty::Exact,
        };
        Component { certainty, ..Component::exact(result.bits.0 as u64) }
    }
}

impl OperandSource<Whole> for &[Vector] {
    fn count(&self) -> usize {
        self.len()
    }

    fn shape(&self, operand: usize) -> (u8, usize) {
        self.get(operand).map_or((32, 0), |vector| (vector.bits, vector.components.len()))
    }

    fn scalar(&self, operand: usize, component: usize) -> Option<Scalar<Whole>> {
        let Component { bits, certainty, .. } = *self.get(operand)?.components.get(component)?;
        let is = |wanted| (certainty == wanted).into();
        Some(Scalar {
            bits: Whole(bits.into()),
            is_some_nan: is(Certainty::SomeNan),
            is_undefined: is(Certainty::Undefined),
        })
    }
}

impl<I: Copy> OperandSource<I> for &[Scalars<I>] {
    fn count(&self) -> usize {
        self.len()
    }

    fn shape(&self, operand: usize) -> (u8, usize) {
        self.get(operand).map_or((32, 0), |(bits, components)| (*bits, components.len()))
    }

    fn scalar(&self, operand: usize, component: usize) -> Option<Scalar<I>> {
        self.get(operand)?.1.get(component).copied()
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
