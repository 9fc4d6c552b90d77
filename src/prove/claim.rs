//! What a rule claims at one choice of sizes, in any domain: on circuits to prove it, and on plain numbers
//! to replay what the solver found.

use crate::ir::{AluOp, BaseType, Shape};
use crate::rules::{Liberties, Pattern, PatternKind, Rule};
use crate::semantics::{Domain, Float, Integer, Meaning, Scalar, Scalars, Strictness};
use std::collections::BTreeMap;

/// A variable, and one of its components.
pub type Unknown = (usize, u8);

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum NoMeaning {
    #[error("nirlab does not know what `{}` computes", .0.name())]
    Op(AluOp),
    #[error("nirlab does not know what a conversion to that size computes")]
    Conversion,
    #[error("it has over {MAX_WEAK_OPS} `ffma_weak`s, each of which may round in two ways")]
    TooManyWeakOps,
}

/// Each doubles the work.
const MAX_WEAK_OPS: usize = 4;

pub struct Claim<'r, D: Domain> {
    /// Each in the order in which it was first read, with its size and its value.
    pub unknowns: Vec<(Unknown, u8, D::Int)>,
    /// Each part of the two sides, after its operands.
    pub parts: Vec<(&'r Pattern, Scalars<D::Int>)>,
    /// How many of them belong to the left side.
    pub left_parts: usize,
    /// The `ffma_weak`s among them that round their product.
    pub split: Vec<&'r Pattern>,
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
    ///
    /// Some ops may round in two ways. The sides differ if the right one can give what the left one never does.
    pub fn of(
        domain: D,
        rule: &'r Rule,
        sizes: &[u8],
        input: &mut dyn FnMut(Unknown, u8) -> D::Int,
    ) -> Result<Self, NoMeaning> {
        let mut claim =
            Self::in_reading(domain, rule, sizes, input, Vec::new(), Vec::new(), false)?;
        let has = |family| {
            let mut ops = claim.parts.iter().filter_map(|(pattern, _)| pattern.op(sizes));
            ops.any(|op| op.info().family == family)
        };
        // A dot product may round as Mesa's folder does, or as the code that it is lowered to.
        let ways_of_dots: &[bool] = if has(AluOp::Fdot2) { &[false, true] } else { &[false] };
        if ways_of_dots.len() == 1 && !has(AluOp::FfmaWeak) {
            return Ok(claim);
        }
        let [lefts, rights] = ways_to_split(rule, sizes)?;
        let mut differs = domain.int(0);
        for right in &rights {
            let mut differs_from_all = domain.int(1);
            let mut shown = None;
            for left in &lefts {
                for &lowers_dots in ways_of_dots {
                    let (known, split) = (claim.unknowns.clone(), [&left[..], right].concat());
                    let one =
                        Self::in_reading(domain, rule, sizes, input, known, split, lowers_dots)?;
                    claim.applies = claim.applies & one.applies;
                    differs_from_all = differs_from_all & one.differs;
                    shown.get_or_insert(one);
                }
            }
            // A counterexample shows the first way in which the right side goes wrong.
            if let Some(shown) = shown.filter(|_| differs.known() == Some(0)) {
                (claim.parts, claim.split) = (shown.parts, shown.split);
            }
            differs = differs | differs_from_all;
        }
        Ok(Self { differs, ..claim })
    }

    fn in_reading(
        domain: D,
        rule: &'r Rule,
        sizes: &[u8],
        input: &mut dyn FnMut(Unknown, u8) -> D::Int,
        unknowns: Vec<(Unknown, u8, D::Int)>,
        split: Vec<&'r Pattern>,
        lowers_dots: bool,
    ) -> Result<Self, NoMeaning> {
        let claim = Self {
            unknowns,
            parts: Vec::new(),
            left_parts: 0,
            split,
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
        for ((left, right), component) in left.iter().zip(&right).zip(0..) {
            let conditions = rule.search.conditions.iter();
            let read = conditions.fold(u64::MAX, |read, it| read & it.bits_read(component));
            if read == 0 {
                continue;
            }
            let [x, y] = [left, right].map(|side| D::Float::from_bits(side.bits, bits));
            let mut agree = ((left.bits ^ right.bits) & domain.int(read.into())).is_zero();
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

    pub fn splits(&self, pattern: &Pattern) -> bool {
        self.split.iter().any(|&own| std::ptr::eq(own, pattern))
    }
}

/// For each side, each choice of the `ffma_weak`s that round their product. Equal ones may be one instruction,
/// so they go together.
fn ways_to_split<'r>(
    rule: &'r Rule,
    sizes: &[u8],
) -> Result<[Vec<Vec<&'r Pattern>>; 2], NoMeaning> {
    let groups = [&rule.search, &rule.replacement].map(|side| {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        // An inexact rule may round as it likes anyway.
        for pattern in side.all() {
            if rule.is_exact() && pattern.op(sizes) == Some(AluOp::FfmaWeak) {
                groups.entry((rule.show(pattern), pattern.size)).or_default().push(pattern);
            }
        }
        groups
    });
    if groups[0].len() + groups[1].len() > MAX_WEAK_OPS {
        return Err(NoMeaning::TooManyWeakOps);
    }
    Ok(groups.map(|groups| {
        let mut ways = vec![Vec::new()];
        for group in groups.values() {
            let with_group: Vec<_> = ways.iter().map(|way| [&way[..], group].concat()).collect();
            ways.extend(with_group);
        }
        ways
    }))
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
                self.assume_flags(pattern, op, &values);
                let op = if self.claim.splits(pattern) { AluOp::Fmad } else { op };
                let (_, all) = self.compute(op, &values, Shape::new(bits, needed))?;
                let value = (bits, picked.map(|component| all[usize::from(component)]).collect());
                self.take_liberties(pattern, &value, op.info().result.base);
                value
            }
        };
        if self.strictness == Strictness::AnyChoice {
            for condition in &pattern.conditions {
                let components: Vec<_> = value.1.iter().map(|scalar| scalar.bits).collect();
                let read_as = base.unwrap_or(BaseType::Uint);
                self.assume(condition.allows(self.domain, &components, bits, read_as));
            }
            for scalar in &value.1 {
                // A boolean has all its bits set or none.
                if base == Some(BaseType::Bool) {
                    self.assume(scalar.bits.is_zero() | scalar.bits.signed(bits).is(-1));
                }
            }
        }
        self.claim.parts.push((pattern, value.clone()));
        Ok(value)
    }

    fn compute(
        &self,
        op: AluOp,
        operands: &[Scalars<D::Int>],
        shape: Shape,
    ) -> Result<Scalars<D::Int>, NoMeaning> {
        // So it has the very gates of a product and a sum, and no solver need show that they are equal.
        if let (AluOp::Fmad, [factors @ .., term]) = (op, operands) {
            let product = self.compute(AluOp::Fmul, factors, shape)?;
            return self.compute(AluOp::Fadd, &[product, term.clone()], shape);
        }
        let meaning = Meaning::<D>::in_domain(op).ok_or(NoMeaning::Op(op))?;
        let is_lowered = self.lowers_dots && op.info().family == AluOp::Fdot2;
        let meaning = if is_lowered { meaning.split(op).unwrap_or(meaning) } else { meaning };
        Ok(meaning.scalars(self.domain, operands, shape, self.strictness))
    }

    /// Leaves out the operands that a condition such as `no_signed_wrap` forbids.
    fn assume_flags(&mut self, pattern: &Pattern, op: AluOp, operands: &[Scalars<D::Int>]) {
        let (Some((bits, first)), Some((_, last)), Strictness::AnyChoice) =
            (operands.first(), operands.last(), self.strictness)
        else {
            return;
        };
        for condition in &pattern.conditions {
            for (x, y) in first.iter().zip(last) {
                self.assume(condition.allows_operands(op, [x.bits, y.bits], *bits));
            }
        }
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
