//! Values, with how far each component can be relied on.

use crate::ir::Shape;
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

    pub fn undefined(Shape { bits, components }: Shape) -> Self {
        Self { bits, components: smallvec::smallvec![Component::UNDEFINED; components.into()] }
    }

    /// A component; undefined if there is no such.
    pub fn component(&self, index: usize) -> Component {
        self.components.get(index).copied().unwrap_or_default()
    }
}
