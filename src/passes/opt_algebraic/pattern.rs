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

#[derive(Clone, Copy, Default)]
pub struct Match {
    /// What each variable stands for.
    variables: [Option<Src>; 3],
    /// Those of all the matched instructions. If one is exact, so is all that replaces them.
    flags: AluFlags,
}

impl Pattern {
    pub fn parse(text: &'static str) -> Self {
        if let Some((name, operands)) = text.strip_suffix(')').and_then(|text| text.split_once('('))
            && let Some(op) = AluOp::named(name)
        {
            let mut depth = 0;
            let is_separator = |c| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                c == ',' && depth == 0
            };
            return Self::Op(
                op,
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

    /// The match so far, extended so that the pattern stands for what `src` reads.
    pub fn matches(&self, shader: &Shader, src: Src, mut found: Match) -> Option<Match> {
        let instr = &shader[src.value];
        let is_match = match self {
            Self::Variable(variable, condition) => {
                let src = shader.whole_value(src).map_or(src, Src::from);
                condition.holds(shader, src)
                    && *found.variables[*variable].get_or_insert(src) == src
            }
            Self::Int(_) | Self::Float(_) => {
                let literal = self.literal(instr.shape().bits);
                literal.is_some() && constants(shader, src).all(|value| value == literal)
            }
            Self::Op(op, operands) if self.may_match(instr) && shader.alu_info(instr).is_some() => {
                found.flags |= instr.flags();
                let in_order = |order| match_operands(shader, src, operands, order, found);
                return in_order([0, 1, 2])
                    .or_else(|| op.info().is_commutative.then(|| in_order([1, 0, 2]))?);
            }
            Self::Op(..) => false,
        };
        is_match.then_some(found)
    }

    /// Whether each of its operands may match one of the instruction's, in whatever order.
    #[inline]
    pub fn may_match_operands(&self, shader: &Shader, instr: &Instr) -> bool {
        let Self::Op(_, operands) = self else { return true };
        let is_offered =
            |operand: &Self| instr.srcs.iter().any(|src| operand.may_match(&shader[src.value]));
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
            Self::Op(op, _) => instr.alu_op() == Some(*op),
        }
    }

    /// `bcsel(a, -1, 0)` is `a` only where the result is a boolean too.
    pub fn has_shape(&self, shader: &Shader, found: &Match, shape: Shape) -> bool {
        let Self::Variable(variable, _) = self else { return true };
        found.variables[*variable].is_some_and(|src| shader.shape_of(src) == shape)
    }

    /// Makes the current instruction compute this.
    pub fn replace(&self, b: &mut Builder, found: &Match) {
        let shape = b.instr().shape();
        if let Self::Op(op, operands) = self {
            // What is built next inherits the current instruction's flags.
            let id = b.id();
            b.shader[id].kind = Kind::Alu(*op, found.flags);
            let srcs = build_all(operands, b, found);
            b.turn_into_op(*op, &srcs);
        } else if let Some(value) = self.literal(shape.bits) {
            b.turn_into_constant(&vec![value; shape.components.into()]);
        } else if let Some(src) = self.build(b, found) {
            b.forward(src);
        }
    }

    /// A literal has no size of its own, so it can only be a whole right side.
    fn build(&self, b: &mut Builder, found: &Match) -> Option<Src> {
        match self {
            Self::Variable(variable, _) => found.variables[*variable],
            Self::Op(op, operands) => {
                let srcs = build_all(operands, b, found);
                Some(b.op(*op, srcs))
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

/// Matches the patterns with the operands of what `src` reads, taken in this order.
fn match_operands(
    shader: &Shader,
    src: Src,
    patterns: &[Pattern],
    order: [usize; 3],
    mut found: Match,
) -> Option<Match> {
    for (pattern, position) in patterns.iter().zip(order) {
        let operand = *shader[src.value].srcs.get(position)?;
        let operand =
            if src.swizzle.is_empty() { operand } else { operand.swizzled(src.swizzle.iter()) };
        found = pattern.matches(shader, operand, found)?;
    }
    Some(found)
}

fn build_all(patterns: &[Pattern], b: &mut Builder, found: &Match) -> Vec<Src> {
    patterns.iter().filter_map(|pattern| pattern.build(b, found)).collect()
}

impl Condition {
    fn holds(self, shader: &Shader, src: Src) -> bool {
        let instr = &shader[src.value];
        let is_float = |value| {
            float_bits(float_value(float_bits(float_value(value, 64), 32), 32), 64) == value
        };
        match (self, instr.alu_op(), &instr.srcs[..]) {
            (Self::None, ..) => true,
            (Self::Bits(bits), ..) => instr.shape().bits == bits,
            (Self::HoldsFloat, Some(AluOp::F2f64), [narrow]) => shader.shape_of(*narrow).bits <= 32,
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
