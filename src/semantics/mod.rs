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
mod operands;
mod pack;

use crate::ir::{AluOp, BaseType, Shape, truncate};
use operands::Operands;
use smallvec::SmallVec;

/// One component of a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Component {
    pub bits: u64,
    pub certainty: Certainty,
}

/// How far a component's bits can be relied on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Exact,
    /// A NaN that arithmetic made. Which NaN it is differs from GPU to GPU.
    SomeNan,
    #[default]
    Undefined,
}

/// An operand after its swizzle.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Vector {
    pub bits: u8,
    pub components: SmallVec<[Component; 4]>,
}

type Rule = fn(&Operands) -> u64;

/// The meaning of one ALU op.
#[derive(Clone, Copy, Debug)]
pub struct Meaning {
    rule: Rule,
    /// A true boolean has all its bits set, however many there are.
    gives_boolean: bool,
}

impl Component {
    pub const UNDEFINED: Self = Self { bits: 0, certainty: Certainty::Undefined };

    pub const fn exact(bits: u64) -> Self {
        Self { bits, certainty: Certainty::Exact }
    }

    /// The bits, unless they are undefined.
    pub fn known(self) -> Option<u64> {
        (self.certainty != Certainty::Undefined).then_some(self.bits)
    }

    /// The same bits read as an integer: those of a computed NaN become `unpromised`.
    pub fn as_integer(self, unpromised: Certainty) -> Self {
        let is_nan = self.certainty == Certainty::SomeNan;
        Self { certainty: if is_nan { unpromised } else { self.certainty }, ..self }
    }
}

impl Vector {
    pub fn exact(bits: u8, components: impl IntoIterator<Item = u64>) -> Self {
        Self { bits, components: components.into_iter().map(Component::exact).collect() }
    }

    /// A component; undefined if there is no such.
    pub fn component(&self, index: usize) -> Component {
        self.components.get(index).copied().unwrap_or_default()
    }
}

impl Meaning {
    /// `None` for an op whose meaning nirlab does not know.
    pub fn of(op: &AluOp) -> Option<Self> {
        let gives_boolean = op.info()?.result.base == BaseType::Bool;
        let families =
            [integer::rule, float::rule, bits::rule, pack::rule, compare::rule, convert::rule];
        let rule = families.iter().find_map(|family| family(op.name()))?;
        Some(Self { rule, gives_boolean })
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
        let operands = Operands::new(operands, bits, component, unpromised);
        let value = (self.rule)(&operands);
        let value = if self.gives_boolean && value != 0 { u64::MAX } else { value };
        Component { bits: truncate(value, bits), certainty: operands.certainty() }
    }
}

/// `flt32` is `flt`, and `fdot3` is `fdot`: sizes come from the operands and the result.
fn without_size(name: &str) -> &str {
    name.trim_end_matches(|letter: char| letter.is_ascii_digit())
}
