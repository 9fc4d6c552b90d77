//! Makes a rule of Python's tuples, or says why they are none.

use super::conditions::Spot;
use super::python::{Expression, Syntax, number};
use super::sizes::{Clash, Classes, Sizes};
use super::spelled::Spelled;
use super::{Condition, Liberties, Literal, Pattern, PatternKind, Rule, RuleOption};
use crate::ir::{AluOp, AluType, BaseType, Span, Swizzle, op_names};
use crate::text::{Diagnostic, alu_op_of_any_age};

/// Why a rule is skipped, although the others can be used.
#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    #[error("Python would have to compute a part of it")]
    Computed,
    #[error("it is only a part of a rule")]
    CutOff,
    #[error("it has over {MAX_PATTERNS} parts")]
    TooLarge,
    #[error("nirlab does not know the op `{0:.60}`")]
    UnknownOp(String),
    #[error("nirlab does not know what the condition `{0}` means in that place")]
    MisplacedCondition(Condition),
    /// It is applied apart from the rules.
    #[error("`{0:.60}` is no ALU op, so its expansion is judged by checking the pass on a shader")]
    Expansion(String),
    /// Another release of Mesa has other ops and sizes, so in its file a mistake is no error.
    #[error("{}", .0.message)]
    OfOtherRelease(Diagnostic),
}

pub enum Rejection {
    Mistake(Span, String),
    Skipped(Unusable),
}

const MAX_PATTERNS: usize = 500;

/// Ops that Mesa has dropped. Their names are near those of today's, but no typos.
const DROPPED_OPS: &str = "fnot fand for fxor fmin3 imin3 umin3 fmax3 imax3 umax3 fmed3 imed3 umed3 \
    d2f d2i d2u d2b f2d i2d u2d";

/// `text` is what the spans of `value` point into.
pub fn read_rule(value: &Expression, text: &str) -> Result<Rule, Rejection> {
    RuleReader::default().rule(value, text)
}

#[derive(Default)]
struct RuleReader {
    classes: Classes,
    /// Each with its class.
    variables: Vec<(String, usize)>,
    is_in_replacement: bool,
    /// The class and the place of each pattern so far.
    patterns: Vec<(usize, Span)>,
}

impl RuleReader {
    fn rule(mut self, value: &Expression, text: &str) -> Result<Rule, Rejection> {
        let parts = match &value.syntax {
            Syntax::Tuple(parts) if (2..=4).contains(&parts.len()) => parts,
            Syntax::Computed => return Err(Rejection::Skipped(Unusable::Computed)),
            _ => {
                return Err(Rejection::Mistake(
                    value.span,
                    "a rule is `(search, replacement)`, and may have an option after those".into(),
                ));
            }
        };
        if parts[..2].iter().any(is_computed) {
            return Err(Rejection::Skipped(Unusable::Computed));
        } else if !matches!(parts[0].syntax, Syntax::Tuple(_)) {
            return Err(Rejection::Mistake(
                parts[0].span,
                "the left side must be an op, as in `('iadd', a, 0)`".into(),
            ));
        }
        let mut search = self.pattern(&parts[0], None)?;
        let matched = self.patterns.len();
        self.is_in_replacement = true;
        let mut replacement = self.pattern(&parts[1], None)?;
        self.classes.join(replacement.size, search.size).map_err(at(parts[1].span))?;

        let mut roots = Vec::new();
        for (position, &(class, span)) in self.patterns.iter().enumerate() {
            let root = self.classes.root(class);
            if !roots.contains(&root) {
                if position >= matched && !self.classes.sizes(root).is_fixed() {
                    return Err(Rejection::Mistake(
                        span,
                        "nothing says what size this has; give it one, as with `@32`".into(),
                    ));
                }
                roots.push(root);
            }
        }
        [&mut search, &mut replacement].into_iter().for_each(|side| self.renumber(side, &roots));
        let option = parts.get(2).and_then(|option| match &option.syntax {
            Syntax::Text(condition) => Some(RuleOption::new(condition)),
            Syntax::Literal(Literal::Bool(true)) => None,
            _ => Some(RuleOption::new(&text[option.span.range()])),
        });
        let mut rule = Rule {
            liberties: search.all().iter().map(|pattern| pattern.liberties).collect(),
            variables: self.variables.into_iter().map(|(name, _)| name).collect(),
            classes: roots.iter().map(|&root| self.classes.sizes(root)).collect(),
            search,
            replacement,
            option,
        };
        // Integers are never rounded.
        if !rule.has_floats() {
            rule.liberties = Liberties::empty();
        }
        Ok(rule)
    }

    fn renumber(&self, pattern: &mut Pattern, roots: &[usize]) {
        pattern.size =
            roots.iter().position(|&root| root == self.classes.root(pattern.size)).unwrap_or(0);
        if let PatternKind::Op(_, operands) = &mut pattern.form {
            operands.iter_mut().for_each(|operand| self.renumber(operand, roots));
        }
    }

    /// `user` is the op that reads it, and as what.
    fn pattern(
        &mut self,
        value: &Expression,
        user: Option<(AluOp, &'static AluType)>,
    ) -> Result<Pattern, Rejection> {
        if self.patterns.len() > MAX_PATTERNS {
            return Err(Rejection::Skipped(Unusable::TooLarge));
        }
        let mistake = |span, message: &str| Err(Rejection::Mistake(span, message.into()));
        let (label, span, (form, size)) = match &value.syntax {
            Syntax::Literal(literal) => {
                (Spelled::of(""), value.span, self.literal(*literal, value.span)?)
            }
            Syntax::Text(text) | Syntax::Name(text) => {
                let label = Spelled::of(text);
                let leaf = match (number(label.name), label.name) {
                    (Some(literal), _) => self.literal(literal, value.span)?,
                    (_, "True" | "False") => {
                        self.literal(Literal::Bool(label.name == "True"), value.span)?
                    }
                    _ => self.variable(label.name, value.span)?,
                };
                (label, value.span, leaf)
            }
            Syntax::Tuple(parts) => match parts.split_first() {
                Some((Expression { syntax: Syntax::Text(text), span }, operands)) => {
                    let label = Spelled::of(text);
                    let op = self.op(label.name, *span, operands)?;
                    (label, *span, op)
                }
                _ => {
                    return mistake(
                        value.span,
                        "an expression starts with its op in quotes, as in `('iadd', a, b)`",
                    );
                }
            },
            Syntax::Computed => return Err(Rejection::Skipped(Unusable::Computed)),
        };
        match (label.ty, label.bits) {
            ("bool", "") => self.classes.restrict(size, Sizes::of([1])).map_err(at(span))?,
            ("" | "int" | "uint" | "float", "") => {}
            ("" | "int" | "uint" | "float" | "bool", "1" | "8" | "16" | "32" | "64") => {
                self.classes.restrict(size, Sizes::of(label.bits.parse())).map_err(at(span))?
            }
            _ => return mistake(span, "a size is 1, 8, 16, 32 or 64, as in `@32`"),
        }
        let swizzle = label.swizzle.map_or(Some(Swizzle::default()), Swizzle::from_letters);
        let op = if let PatternKind::Op(ops, _) = &form { Some(ops[0]) } else { None };
        let width = op.and_then(|op| op.info().result.components);
        let Some(swizzle) = swizzle.filter(|swizzle| swizzle.fits(width.unwrap_or(16))) else {
            return mistake(span, "a swizzle picks components that there are, as in `a.x`");
        };
        let (liberties, flags, conditions) = label.notes();
        if !self.is_in_replacement {
            self.place_conditions(&conditions, Spot { op, user }, size, span)?;
        }
        self.patterns.push((size, span));
        let is_constant = label.marks.contains('#');
        Ok(Pattern { form, size, conditions, swizzle, liberties, is_constant, flags })
    }

    /// Each must make sense there, and one about a float rules out the sizes that no float has.
    fn place_conditions(
        &mut self,
        conditions: &[Condition],
        spot: Spot,
        size: usize,
        span: Span,
    ) -> Result<(), Rejection> {
        let base = spot.user.map_or(BaseType::Uint, |(_, ty)| ty.base);
        for condition in conditions {
            if !condition.makes_sense(spot) {
                return Err(Rejection::Skipped(Unusable::MisplacedCondition(condition.clone())));
            } else if condition.is_about_float(base) {
                self.classes.restrict(size, Sizes::FLOAT).map_err(at(span))?;
            }
        }
        Ok(())
    }

    fn literal(&mut self, literal: Literal, span: Span) -> Result<(PatternKind, usize), Rejection> {
        let sizes = match literal {
            Literal::Int(value) if value.unsigned_abs() > u64::MAX.into() => {
                return Err(Rejection::Mistake(span, "this is no number of up to 64 bits".into()));
            }
            Literal::Int(_) => Sizes::ANY,
            Literal::Float(_) => Sizes::FLOAT,
            Literal::Bool(_) => Sizes::of([1]),
        };
        Ok((PatternKind::Literal(literal), self.classes.add(sizes)))
    }

    fn variable(&mut self, name: &str, span: Span) -> Result<(PatternKind, usize), Rejection> {
        if name.is_empty()
            || !name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        {
            return Err(Rejection::Mistake(
                span,
                "expected a variable, as in `a`, `'#b'` or `'a@32(is_used_once)'`".into(),
            ));
        }
        let position = match self.variables.iter().position(|(own, _)| own == name) {
            Some(position) => position,
            None if self.is_in_replacement => {
                return Err(Rejection::Mistake(
                    span,
                    format!("`{name:.40}` is not on the left side"),
                ));
            }
            None => {
                self.variables.push((name.into(), self.classes.add(Sizes::ANY)));
                self.variables.len() - 1
            }
        };
        Ok((PatternKind::Variable(position), self.variables[position].1))
    }

    fn op(
        &mut self,
        name: &str,
        span: Span,
        values: &[Expression],
    ) -> Result<(PatternKind, usize), Rejection> {
        let is_conversion = matches!(name.as_bytes(), [_, b'2', _]);
        let sized = Sizes::ANY
            .each()
            .filter(|_| is_conversion)
            .filter_map(|bits| AluOp::named(&format!("{name}{bits}")));
        let ops: Vec<_> = alu_op_of_any_age(name).into_iter().chain(sized).collect();
        let Some(info) = ops.first().map(|op| op.info()) else {
            return Err(unknown_op(name, span));
        };
        if values.len() != info.operands.len() {
            let (count, ending) =
                (info.operands.len(), if info.operands.len() == 1 { "" } else { "s" });
            return Err(Rejection::Mistake(
                span,
                format!("`{name}` takes {count} operand{ending}, not {}", values.len()),
            ));
        }
        let sizes = if is_conversion {
            Sizes::of(ops.iter().filter_map(|op| op.info().result.bits))
        } else {
            Sizes::of_type(&info.result)
        };
        let size = self.classes.add(sizes);
        let shared = if info.result.bits.is_none() { size } else { self.classes.add(Sizes::ANY) };
        let mut operands = Vec::new();
        for (value, ty) in values.iter().zip(info.operands) {
            let operand = self.pattern(value, Some((ops[0], ty)))?;
            self.classes.restrict(operand.size, Sizes::of_type(ty)).map_err(at(value.span))?;
            if ty.bits.is_none() {
                self.classes.join(operand.size, shared).map_err(at(value.span))?;
            }
            operands.push(operand);
        }
        Ok((PatternKind::Op(ops, operands), size))
    }
}

fn at(span: Span) -> impl Fn(Clash) -> Rejection {
    move |clash| Rejection::Mistake(span, clash.to_string())
}

fn is_computed(value: &Expression) -> bool {
    match &value.syntax {
        Syntax::Tuple(parts) => parts.iter().any(is_computed),
        syntax => matches!(syntax, Syntax::Computed),
    }
}

/// A name near a known one is a typo. Any other may be an op of another release.
fn unknown_op(name: &str, span: Span) -> Rejection {
    let known = op_names().filter(|known| name.len() < 60 && AluOp::named(known).is_some());
    let is_dropped = DROPPED_OPS.split_whitespace().any(|dropped| dropped == name);
    match known.map(|known| (strsim::osa_distance(name, known), known)).min() {
        Some((distance, known)) if distance <= 1 + name.len() / 8 && !is_dropped => {
            Rejection::Mistake(span, format!("there is no op `{name}`; did you mean `{known}`?"))
        }
        _ => Rejection::Skipped(Unusable::UnknownOp(name.into())),
    }
}
