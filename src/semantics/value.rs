//! Values, with how far each component can be relied on.

use crate::ir::Shape;
use smallvec::SmallVec;

/// One component of a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Component {
    pub bits: u64,
    pub certainty: Certainty,
    pub doubt: Doubt,
}

/// What a value rests on that nirlab does not know. Whoever runs a shader gives the numbers their
/// meaning. Of two doubts, a value keeps the greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Doubt(pub u8);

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

impl Doubt {
    pub const NONE: Self = Self(0);
}

impl Component {
    pub const UNDEFINED: Self = Self { certainty: Certainty::Undefined, ..Self::exact(0) };

    pub const fn exact(bits: u64) -> Self {
        Self { bits, certainty: Certainty::Exact, doubt: Doubt::NONE }
    }

    /// The bits, unless they are undefined.
    pub fn known(self) -> Option<u64> {
        (self.certainty != Certainty::Undefined).then_some(self.bits)
    }

    /// The same bits read as an integer: what those of a computed NaN are worth is up to `strictness`.
    pub fn as_integer(self, strictness: Strictness) -> Self {
        let is_nan = self.certainty == Certainty::SomeNan;
        Self { certainty: if is_nan { strictness.of_nan_bits() } else { self.certainty }, ..self }
    }

    pub fn doubted(self, doubt: Doubt) -> Self {
        Self { doubt: self.doubt.max(doubt), ..self }
    }
}

impl Vector {
    pub fn exact(bits: u8, components: impl IntoIterator<Item = u64>) -> Self {
        Self { bits, components: components.into_iter().map(Component::exact).collect() }
    }

    pub fn undefined(Shape { bits, components }: Shape) -> Self {
        Self { bits, components: smallvec::smallvec![Component::UNDEFINED; components.into()] }
    }

    /// The greatest doubt of its components.
    pub fn doubt(&self) -> Doubt {
        self.components.iter().map(|component| component.doubt).max().unwrap_or_default()
    }

    pub fn add_doubt(&mut self, doubt: Doubt) {
        self.components.iter_mut().for_each(|component| *component = component.doubted(doubt));
    }

    /// A component; undefined if there is no such.
    pub fn component(&self, index: usize) -> Component {
        self.components.get(index).copied().unwrap_or_default()
    }
}

/// What becomes of a result that NIR leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strictness {
    /// It is what Mesa's constant folder gives.
    Lenient,
    /// It is undefined, as is `f2i32` of an infinity. Where a GPU has a choice, as of which NaN it makes,
    /// nirlab takes one. This is for the side of a comparison that has to be right.
    OneChoice,
    /// It is undefined, and so is all that rests on such a choice. This is for the side that says what is right.
    AnyChoice,
}

impl Strictness {
    /// How far the bits of a computed NaN can be relied on.
    pub fn of_nan_bits(self) -> Certainty {
        if self == Self::AnyChoice { Certainty::Undefined } else { Certainty::Exact }
    }
}
