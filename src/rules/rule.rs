//! A rule, and the patterns that are its two sides.

use super::sizes::Sizes;
use super::{Condition, RuleOption};
use crate::ir::{AluFlags, AluOp, BaseType, Swizzle, float_bits, truncate};
use std::fmt;

#[derive(Debug)]
pub struct Rule {
    pub search: Pattern,
    pub replacement: Pattern,
    pub variables: Vec<String>,
    /// Patterns that must have one size share a class. This has the sizes that each class allows.
    pub(super) classes: Vec<Sizes>,
    /// Those of all the ops on its left side.
    pub liberties: Liberties,
    pub option: Option<RuleOption>,
}

#[derive(Debug)]
pub struct Pattern {
    pub form: PatternKind,
    /// Its class of sizes.
    pub size: usize,
    pub conditions: Vec<Condition>,
    pub swizzle: Swizzle,
    pub liberties: Liberties,
    /// A `#` before a variable.
    pub is_constant: bool,
    /// What an op on the right asks for, as with `!`.
    pub flags: AluFlags,
}

#[derive(Debug)]
pub enum PatternKind {
    Variable(usize),
    Literal(Literal),
    /// One op, or for a conversion such as `b2f` one for each size.
    Op(Vec<AluOp>, Vec<Pattern>),
}

#[derive(Clone, Copy, Debug)]
pub enum Literal {
    Int(i128),
    Float(f64),
    Bool(bool),
}

bitflags::bitflags! {
    /// What a rule need not preserve. It leaves alone each instruction that asks for that.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Liberties: u8 {
        const INEXACT = 1;
        const NO_SIGNED_ZEROS = 2;
        const NO_NANS = 4;
        const NO_INFINITIES = 8;
    }
}

/// More would take minutes to judge.
const MAX_CHOICES: usize = 256;

impl Literal {
    /// As in Mesa, an integer is cut to the size that it is used at.
    pub fn bits(self, size: u8) -> u64 {
        match self {
            Self::Int(value) => truncate(value as u64, size),
            Self::Float(value) => float_bits(value, size),
            Self::Bool(value) => truncate(u64::from(value).wrapping_neg(), size),
        }
    }
}

impl Pattern {
    pub fn operands(&self) -> &[Pattern] {
        if let PatternKind::Op(_, operands) = &self.form { operands } else { &[] }
    }

    /// `sizes` has the size of each class.
    pub fn op(&self, sizes: &[u8]) -> Option<AluOp> {
        let PatternKind::Op(ops, _) = &self.form else { return None };
        ops.iter()
            .copied()
            .find(|op| op.info().result.bits.is_none_or(|bits| bits == sizes[self.size]))
    }

    /// The component that its swizzle picks. A short one repeats its last.
    pub fn component(&self, component: u8) -> u8 {
        if self.swizzle.is_empty() {
            component
        } else {
            self.swizzle.get(component.min(self.swizzle.len() - 1))
        }
    }

    /// Itself and all within it.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.operands().iter().flat_map(Self::all)).collect()
    }

    /// What its bits mean, where the rule shows that.
    pub fn base(&self, rule: &Rule, sizes: &[u8]) -> Option<BaseType> {
        match (&self.form, self.op(sizes)) {
            (PatternKind::Variable(variable), _) => {
                rule.is_float(*variable, sizes).then_some(BaseType::Float)
            }
            (PatternKind::Literal(Literal::Float(_)), _) => Some(BaseType::Float),
            (_, Some(op)) if op.info().is_copy || op.info().family == AluOp::Bcsel => {
                let chosen = self.operands().iter().skip(usize::from(!op.info().is_copy));
                chosen
                    .filter_map(|operand| operand.base(rule, sizes))
                    .find(|&base| base == BaseType::Float)
            }
            (_, op) => Some(op?.info().result.base),
        }
    }
}

impl Rule {
    fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        [self.search.all(), self.replacement.all()].into_iter().flatten()
    }

    pub fn unknown_condition(&self) -> Option<&str> {
        self.patterns().flat_map(|pattern| &pattern.conditions).find_map(Condition::unknown_name)
    }

    /// Whether some op reads the variable as a float.
    pub fn is_float(&self, variable: usize, sizes: &[u8]) -> bool {
        self.patterns().any(|pattern| {
            let types = pattern.op(sizes).map_or(&[][..], |op| op.info().operands);
            let mut operands = pattern.operands().iter().zip(types);
            operands.any(|(operand, ty)| {
                ty.base == BaseType::Float
                    && matches!(operand.form, PatternKind::Variable(own) if own == variable)
            })
        })
    }

    pub fn gives_float(&self, sizes: &[u8]) -> bool {
        self.is_read_as_float()
            || [&self.search, &self.replacement]
                .iter()
                .any(|side| side.base(self, sizes) == Some(BaseType::Float))
    }

    fn is_read_as_float(&self) -> bool {
        self.search.conditions.iter().any(|condition| condition.is_about_float(BaseType::Uint))
    }

    pub fn has_floats(&self) -> bool {
        let has_floats = |pattern: &Pattern| match &pattern.form {
            PatternKind::Op(ops, _) => ops[0].info().has_floats(),
            _ => false,
        };
        self.is_read_as_float() || self.patterns().any(has_floats)
    }

    pub fn has_transcendental(&self, sizes: &[u8]) -> bool {
        use AluOp::*;
        let mut ops = self.patterns().filter_map(|pattern| pattern.op(sizes));
        ops.any(|op| {
            matches!(op, Fexp2 | Flog2 | Fpow | Fsin | Fcos | FsinNormalized2Pi | FcosNormalized2Pi)
        })
    }

    /// An op that may lose bits, because whoever made it knew that they do not matter.
    pub fn relaxed_op(&self, sizes: &[u8]) -> Option<AluOp> {
        use AluOp::*;
        let mut ops = self.patterns().filter_map(|pattern| pattern.op(sizes));
        ops.find(|op| {
            matches!(
                op,
                F2fmp
                    | I2imp
                    | I2fmp
                    | U2fmp
                    | F2imp
                    | F2ump
                    | Imul24Relaxed
                    | Umul24Relaxed
                    | Umad24Relaxed
                    | UdivAligned4
            )
        })
    }

    /// Each way to give all its classes a size, from the smallest up. `None` if there are too many.
    pub fn size_choices(&self, has_single_bits: bool) -> Option<Vec<Vec<u8>>> {
        let mut choices = vec![Vec::new()];
        for class in &self.classes {
            let sizes: Vec<_> = class
                .each()
                .filter(|&bits| bits > 1 || has_single_bits || class.is_fixed())
                .collect();
            choices = choices
                .iter()
                .flat_map(|choice| sizes.iter().map(|&bits| [&choice[..], &[bits]].concat()))
                .collect();
            if choices.len() > MAX_CHOICES {
                return None;
            }
        }
        Some(choices)
    }

    /// The sizes that were chosen, as in `32` or `32/8`. If there was no choice, the largest.
    pub fn label(&self, sizes: &[u8]) -> String {
        let chosen = sizes.iter().zip(&self.classes).filter(|(_, class)| !class.is_fixed());
        let chosen: Vec<_> = chosen.map(|(bits, _)| bits.to_string()).collect();
        let variables = self
            .search
            .all()
            .into_iter()
            .filter(|pattern| matches!(pattern.form, PatternKind::Variable(_)));
        let first = variables.map(|pattern| sizes[pattern.size]).find(|&bits| bits > 1);
        if chosen.is_empty() {
            first.unwrap_or(sizes[self.search.size]).to_string()
        } else {
            chosen.join("/")
        }
    }

    pub fn is_exact(&self) -> bool {
        !self.liberties.contains(Liberties::INEXACT)
    }

    pub fn sides(&self) -> [String; 2] {
        [self.show(&self.search), self.show(&self.replacement)]
    }

    /// A pattern as a formula: `iadd(a, 0)`.
    pub fn show(&self, pattern: &Pattern) -> String {
        let text = match &pattern.form {
            PatternKind::Variable(variable) => self.variables[*variable].clone(),
            PatternKind::Literal(literal) => literal.to_string(),
            PatternKind::Op(ops, operands) => {
                let name = ops[0]
                    .name()
                    .trim_end_matches(|letter: char| ops.len() > 1 && letter.is_ascii_digit());
                format!(
                    "{name}({})",
                    operands
                        .iter()
                        .map(|operand| self.show(operand))
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
        };
        if pattern.swizzle.is_empty() {
            text
        } else {
            format!("{text}.{}", String::from_iter(pattern.swizzle.to_letters(4)))
        }
    }
}

/// As in `udiv(a, b) → ushr(a, find_lsb(b)), if is_pos_power_of_two(b)`.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        use Liberties as L;
        let liberties = [
            (L::INEXACT, "inexact"),
            (L::NO_SIGNED_ZEROS, "nsz"),
            (L::NO_NANS, "nnan"),
            (L::NO_INFINITIES, "ninf"),
        ];
        write!(f, "{}", self.sides().join(" → "))?;
        for (_, word) in liberties.iter().filter(|(liberty, _)| self.liberties.contains(*liberty)) {
            write!(f, ", {word}")?;
        }
        for pattern in self.search.all() {
            for condition in &pattern.conditions {
                write!(f, ", if {condition}({})", self.show(pattern))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(value @ 1000..) => write!(f, "{value:#x}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Bool(value) => write!(f, "{value}"),
        }
    }
}
