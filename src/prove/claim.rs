//! What a rule claims at one choice of sizes, in any domain: on circuits to prove it, and on plain numbers
//! to replay what the solver found.

use crate::ir::{AluOp, BaseType, Shape};
use crate::rules::{Liberties, Pattern, PatternKind, Rule};
use crate::semantics::{Domain, Float, Integer, Meaning, Scalar, Scalars, Strictness};

/// A variable, and one of its components.
pub type Unknown = (usize, u8);

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum NoMeaning {
    #[error("nirlab does not know what `{}` computes", .0.name())]
    Op(AluOp),
    #[error("nirlab does not know what a conversion to that size computes")]
    Conversion,
}

pub struct Claim<'r, D: Domain> {
    /// Each in the order in which it was first read, with its size and its value.
    pub unknowns: Vec<(Unknown, u8, D::Int)>,
    /// Each part of the two sides, after its operands.
    pub parts: Vec<(&'r Pattern, Scalars<D::Int>)>,
    /// How many of them belong to the left side.
    pub left_parts: usize,
    /// Whether the conditions hold, and the left side is defined.
    pub applies: D::Int,
    /// Whether the two sides disagree.
    pub differs: D::Int,
}

struct Evaluator<'r, 'i, D: Domain> {
    domain: D,
    sizes: &'i [u8],
    input: &'i mut dyn FnMut(Unknown, u8) -> D::Int,
    strictness: Strictness,
    lowers_dots: bool,
    claim: Claim<'r, D>,
}

impl<'r, D: Domain> Claim<'r, D> {
    /// `input` gives the value of an unknown of some size.
    pub fn of(
        domain: D,
        rule: &'r Rule,
        sizes: &[u8],
        input: &mut dyn FnMut(Unknown, u8) -> D::Int,
    ) -> Result<Self, NoMeaning> {
        let mut claim = Self::in_reading(domain, rule, sizes, input, Vec::new(), false)?;
        // A dot product may round as Mesa's folder does, or as the code that it is lowered to.
        if claim.parts.iter().any(|(pattern, _)| pattern.op(sizes).is_some_and(is_dot)) {
            let other = Self::in_reading(domain, rule, sizes, input, claim.unknowns.clone(), true)?;
            claim.differs = claim.differs & other.differs;
        }
        Ok(claim)
    }

    fn in_reading(
        domain: D,
        rule: &'r Rule,
        sizes: &[u8],
        input: &mut dyn FnMut(Unknown, u8) -> D::Int,
        unknowns: Vec<(Unknown, u8, D::Int)>,
        lowers_dots: bool,
    ) -> Result<Self, NoMeaning> {
        let claim = Self {
            unknowns,
            parts: Vec::new(),
            left_parts: 0,
            applies: domain.int(1),
            differs: domain.int(0),
        };
        let mut evaluator = Evaluator {
            domain,
            sizes,
            input,
            strictness: Strictness::AnyChoice,
            lowers_dots,
            claim,
        };
        let components =
            rule.search.op(sizes).and_then(|op| op.info().result.components).unwrap_or(1);
        let (bits, left) = evaluator.value(&rule.search, components, None)?;
        (evaluator.claim.left_parts, evaluator.strictness) =
            (evaluator.claim.parts.len(), Strictness::OneChoice);
        let (_, right) = evaluator.value(&rule.replacement, components, None)?;

        let mut claim = evaluator.claim;
        let is_float = bits >= 16 && rule.gives_float(sizes);
        for (left, right) in left.iter().zip(&right) {
            let [x, y] = [left, right].map(|side| D::Float::from_bits(side.bits, bits));
            let mut agree = left.bits.eq(right.bits);
            if bits >= 16 {
                let is_any_nan = if is_float { x.is_nan() } else { left.is_some_nan };
                agree = agree | is_any_nan & y.is_nan();
            }
            if bits >= 16 && rule.liberties.contains(Liberties::NO_SIGNED_ZEROS) {
                agree = agree | x.eq(y);
            }
            claim.applies = claim.applies & left.is_undefined.no();
            claim.differs = claim.differs | agree.no() | right.is_undefined;
        }
        Ok(claim)
    }

    pub fn fails(&self) -> D::Int {
        self.applies & self.differs
    }
}

fn is_dot(op: AluOp) -> bool {
    op.info().family == AluOp::Fdot2
}

impl<'r, D: Domain> Evaluator<'r, '_, D> {
    /// The first components of a pattern. `base` is the type that its user reads it as.
    fn value(
        &mut self,
        pattern: &'r Pattern,
        components: u8,
        base: Option<BaseType>,
    ) -> Result<Scalars<D::Int>, NoMeaning> {
        let bits = self.sizes[pattern.size];
        let picked = (0..components).map(|component| pattern.component(component));
        let value: Scalars<D::Int> = match &pattern.form {
            PatternKind::Variable(variable) => {
                let unknown = |component| Scalar::exact(self.unknown((*variable, component), bits));
                (bits, picked.map(unknown).collect())
            }
            PatternKind::Literal(literal) => {
                let value = Scalar::exact(self.domain.int(literal.bits(bits).into()));
                (bits, picked.map(|_| value).collect())
            }
            PatternKind::Op(_, operands) => {
                let op = pattern.op(self.sizes).ok_or(NoMeaning::Conversion)?;
                let needed = picked.clone().max().unwrap_or(0) + 1;
                let mut values = Vec::new();
                for (operand, ty) in operands.iter().zip(op.info().operands) {
                    let value =
                        self.value(operand, ty.components.unwrap_or(needed), Some(ty.base))?;
                    self.take_liberties(pattern, &value, ty.base);
                    values.push(value);
                }
                let meaning = Meaning::<D>::in_domain(op).ok_or(NoMeaning::Op(op))?;
                let meaning = if self.lowers_dots && is_dot(op) {
                    meaning.split(op).unwrap_or(meaning)
                } else {
                    meaning
                };
                let shape = Shape::new(bits, needed);
                let (_, all) = meaning.scalars(self.domain, &values, shape, self.strictness);
                let value = (bits, picked.map(|component| all[usize::from(component)]).collect());
                self.take_liberties(pattern, &value, op.info().result.base);
                value
            }
        };
        if self.strictness == Strictness::AnyChoice {
            for scalar in &value.1 {
                let read_as = base.unwrap_or(BaseType::Uint);
                for condition in &pattern.conditions {
                    self.assume(condition.allows(self.domain, scalar.bits, bits, read_as));
                }
                // A boolean has all its bits set or none.
                if base == Some(BaseType::Bool) {
                    self.assume(scalar.bits.is_zero() | scalar.bits.signed(bits).is(-1));
                }
            }
        }
        self.claim.parts.push((pattern, value.clone()));
        Ok(value)
    }

    /// `nnan` and `ninf` leave out each case in which the op meets or makes such a value.
    fn take_liberties(
        &mut self,
        pattern: &Pattern,
        (bits, scalars): &Scalars<D::Int>,
        base: BaseType,
    ) {
        if base != BaseType::Float || self.strictness != Strictness::AnyChoice {
            return;
        }
        for scalar in scalars {
            let value = D::Float::from_bits(scalar.bits, *bits);
            if pattern.liberties.contains(Liberties::NO_NANS) {
                self.assume(value.is_nan().no());
            }
            if pattern.liberties.contains(Liberties::NO_INFINITIES) {
                self.assume(value.is_finite() | value.is_nan());
            }
        }
    }

    fn assume(&mut self, truth: D::Int) {
        self.claim.applies = self.claim.applies & truth;
    }

    fn unknown(&mut self, unknown: Unknown, bits: u8) -> D::Int {
        if let Some(&(.., value)) = self.claim.unknowns.iter().find(|(own, ..)| *own == unknown) {
            return value;
        }
        let value = (self.input)(unknown, bits);
        self.claim.unknowns.push((unknown, bits, value));
        value
    }
}
