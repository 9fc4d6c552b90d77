//! The two sides of a rule: how they are written, matched and built.

use crate::ir::*;

pub enum Pattern {
    /// `a`, `b` or `c`, by its position in the alphabet.
    Variable(usize, Condition),
    Int(i64),
    Float(f64),
    Op(AluOp, Vec<Pattern>),
}

#[derive(Clone, Copy)]
pub enum Condition {
    None,
    Bits(u8),
    HoldsFloat,
}

/// What each variable stands for.
pub type Bindings = [Option<Src>; 3];

impl Pattern {
    pub fn parse(text: &'static str) -> Self {
        if let Some((name, operands)) = text.strip_suffix(')').and_then(|text| text.split_once('('))
        {
            let mut depth = 0;
            let is_separator = |c| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                c == ',' && depth == 0
            };
            return Self::Op(
                AluOp::named(name),
                operands.split(is_separator).map(str::trim).map(Self::parse).collect(),
            );
        }
        let (name, condition) = text.split_once('@').unwrap_or((text, ""));
        let condition = match condition {
            "float" => Condition::HoldsFloat,
            bits => bits.parse().map_or(Condition::None, Condition::Bits),
        };
        match "abc".find(name) {
            Some(variable) => Self::Variable(variable, condition),
            None => text
                .parse()
                .map_or_else(|_| Self::Float(text.parse().unwrap_or(f64::NAN)), Self::Int),
        }
    }

    /// The bindings, extended so that the pattern stands for what `src` reads.
    pub fn matches(&self, shader: &Shader, src: Src, mut bindings: Bindings) -> Option<Bindings> {
        let instr = &shader[src.value];
        let is_match = match self {
            Self::Variable(variable, condition) => {
                let src = shader.whole_value(src).map_or(src, Src::from);
                condition.holds(shader, src) && *bindings[*variable].get_or_insert(src) == src
            }
            Self::Int(_) | Self::Float(_) => {
                let literal = self.literal(instr.shape().bits);
                literal.is_some() && constants(shader, src).all(|value| value == literal)
            }
            Self::Op(op, operands) => {
                if !self.may_match(instr) {
                    return None;
                }
                let match_operands = |order: [usize; 3]| {
                    let pairs =
                        || operands.iter().zip(order.iter().filter_map(|&at| instr.srcs.get(at)));
                    pairs()
                        .all(|(operand, read)| operand.may_match(&shader[read.value]))
                        .then_some(())?;
                    pairs().try_fold(bindings, |bindings, (operand, &read)| {
                        let read = if src.swizzle.is_empty() {
                            read
                        } else {
                            read.swizzled(src.swizzle.iter())
                        };
                        operand.matches(shader, read, bindings)
                    })
                };
                let swapped = || op.info()?.is_commutative.then(|| match_operands([1, 0, 2]))?;
                return match_operands([0, 1, 2])
                    .or_else(swapped)
                    .filter(|_| shader.alu_info(instr).is_some());
            }
        };
        is_match.then_some(bindings)
    }

    /// Whether each of its operands may match one of the instruction's, in whatever order.
    #[inline]
    pub fn may_match_operands(&self, shader: &Shader, instr: &Instr) -> bool {
        let Self::Op(_, operands) = self else { return true };
        let is_offered =
            |operand: &Self| instr.reads_any(|value| operand.may_match(&shader[value]));
        match (&operands[..], &instr.srcs[..]) {
            ([.., Self::Variable(a, _), Self::Variable(b, _)], [.., x, y]) if a == b => {
                x.value == y.value
            }
            _ => operands
                .iter()
                .all(|operand| matches!(operand, Self::Variable(..)) || is_offered(operand)),
        }
    }

    /// A quick look, which rules out nearly everything.
    #[inline]
    fn may_match(&self, instr: &Instr) -> bool {
        match self {
            Self::Variable(..) => true,
            Self::Int(_) | Self::Float(_) => instr
                .constants()
                .iter()
                .any(|&value| Some(value) == self.literal(instr.shape().bits)),
            Self::Op(op, _) => matches!(&instr.kind, Kind::Alu(actual, _) if actual == op),
        }
    }

    /// `bcsel(a, -1, 0)` is `a` only where the result is a boolean too.
    pub fn can_replace(&self, b: &Builder, bindings: &Bindings) -> bool {
        match self {
            Self::Variable(variable, _) => {
                bindings[*variable].is_some_and(|src| b.shape(src) == b.instr().shape())
            }
            _ => true,
        }
    }

    /// Makes the current instruction compute this.
    pub fn replace(&self, b: &mut Builder, bindings: &Bindings) {
        let shape = b.instr().shape();
        match self {
            Self::Variable(..) => {
                self.build(b, bindings).into_iter().for_each(|src| b.forward(src))
            }
            Self::Int(_) | Self::Float(_) => {
                b.turn_into_constant(&vec![
                    self.literal(shape.bits).unwrap_or(0);
                    shape.components.into()
                ]);
            }
            Self::Op(op, operands) => {
                let srcs = build_all(operands, b, bindings);
                b.turn_into(op.name(), &srcs);
            }
        }
    }

    /// A literal has no size of its own, so it can only be a whole right side.
    fn build(&self, b: &mut Builder, bindings: &Bindings) -> Option<Src> {
        match self {
            Self::Variable(variable, _) => bindings[*variable],
            Self::Op(op, operands) => {
                let srcs = build_all(operands, b, bindings);
                Some(b.alu(op.name(), srcs))
            }
            Self::Int(_) | Self::Float(_) => None,
        }
    }

    fn literal(&self, bits: u8) -> Option<u64> {
        match *self {
            Self::Int(value) => Some(truncate(value as u64, bits)),
            Self::Float(value) if bits >= 16 => Some(float_bits(value, bits)),
            _ => None,
        }
    }
}

fn build_all(patterns: &[Pattern], b: &mut Builder, bindings: &Bindings) -> Vec<Src> {
    patterns.iter().filter_map(|pattern| pattern.build(b, bindings)).collect()
}

impl Condition {
    fn holds(self, shader: &Shader, src: Src) -> bool {
        let instr = &shader[src.value];
        let is_float = |value| {
            float_bits(float_value(float_bits(float_value(value, 64), 32), 32), 64) == value
        };
        match (self, instr.alu(), &instr.srcs[..]) {
            (Self::None, ..) => true,
            (Self::Bits(bits), ..) => instr.shape().bits == bits,
            (Self::HoldsFloat, Some("f2f64"), [narrow]) => shader.shape_of(*narrow).bits <= 32,
            (Self::HoldsFloat, ..) => {
                instr.shape().bits == 64
                    && constants(shader, src).all(|value| value.is_some_and(is_float))
            }
        }
    }
}

/// Each component that an operand reads, if it is constant.
fn constants(shader: &Shader, src: Src) -> impl Iterator<Item = Option<u64>> {
    let values = shader[src.value].constants();
    (0..shader.shape_of(src).components)
        .map(move |component| values.get(usize::from(src.swizzle.get(component))).copied())
}
