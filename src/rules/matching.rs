//! Fits a rule's left side to an instruction. Each commutative op may fit either way round, and a choice
//! that fails further on is taken back.

use super::{Form, Liberties, Pattern, Rule};
use crate::ir::*;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// For each value, the instructions that use it.
pub type Users = FxHashMap<InstrId, Vec<InstrId>>;

#[derive(Clone)]
pub struct Match {
    pub variables: SmallVec<[Option<Src>; 4]>,
    /// The size of each class, or 0 while that is open.
    pub sizes: SmallVec<[u8; 8]>,
    /// Those of all the matched instructions. If one is exact, so is all that replaces them.
    pub flags: AluFlags,
}

/// A pattern, the operand that it must fit, and how that is read.
type Goal<'r> = (&'r Pattern, Src, BaseType);

/// Ten commutative ops can be turned round in this many ways.
const MAX_ATTEMPTS: usize = 1024;

struct Matcher<'r> {
    rule: &'r Rule,
    shader: &'r Shader,
    users: &'r Users,
    attempts: usize,
}

impl Rule {
    pub(super) fn find(&self, shader: &Shader, users: &Users, id: InstrId) -> Option<Match> {
        let fixed = self
            .classes
            .iter()
            .map(|class| class.each().next().filter(|_| class.is_fixed()).unwrap_or(0));
        let start = Match {
            variables: smallvec![None; self.variables.len()],
            sizes: fixed.collect(),
            flags: AluFlags::empty(),
        };
        let mut matcher = Matcher { rule: self, shader, users, attempts: 0 };
        matcher.solve(smallvec![(&self.search, id.into(), BaseType::Uint)], start)
    }

    /// A quick look at the operands, in whatever order, which rules out nearly everything.
    #[inline]
    pub(super) fn may_match(&self, shader: &Shader, instr: &Instr) -> bool {
        let may_fit = |pattern: &Pattern, instr: &Instr| match &pattern.form {
            Form::Variable(_) => true,
            Form::Literal(literal) => {
                instr.constants().iter().any(|&value| value == literal.bits(instr.shape().bits))
            }
            Form::Op(ops, _) => instr.alu_op().is_some_and(|op| ops.contains(&op)),
        };
        match (self.search.operands(), &instr.srcs[..]) {
            (
                [Pattern { form: Form::Variable(a), .. }, Pattern { form: Form::Variable(b), .. }],
                [x, y],
            ) if a == b => x.value == y.value,
            (patterns, srcs) => patterns
                .iter()
                .all(|pattern| srcs.iter().any(|src| may_fit(pattern, &shader[src.value]))),
        }
    }
}

impl<'r> Matcher<'r> {
    fn solve(&mut self, mut goals: SmallVec<[Goal<'r>; 8]>, mut found: Match) -> Option<Match> {
        while let Some((pattern, src, base)) = goals.pop() {
            let (shader, instr) = (self.shader, &self.shader[src.value]);
            let shape = shader.shape_of(src);
            self.admit(pattern, src, base, &mut found)?;
            match &pattern.form {
                Form::Variable(variable) => {
                    let src = shader.whole_value(src).map_or(src, Src::from);
                    (*found.variables[*variable].get_or_insert(src) == src).then_some(())?;
                }
                Form::Literal(literal) => {
                    let value =
                        |component| instr.constants().get(usize::from(src.swizzle.get(component)));
                    (0..shape.components)
                        .all(|at| value(at) == Some(&literal.bits(shape.bits)))
                        .then_some(())?;
                }
                Form::Op(ops, patterns) => {
                    let info = shader
                        .alu_info(instr)
                        .filter(|_| instr.alu_op().is_some_and(|op| ops.contains(&op)))?;
                    found.flags |= instr.flags();
                    let mut operands = operands(shader, pattern, src, info)?;
                    let with = |operands: &[(Src, BaseType)]| {
                        let added = patterns
                            .iter()
                            .zip(operands)
                            .rev()
                            .map(|(pattern, &(src, base))| (pattern, src, base));
                        goals.iter().copied().chain(added).collect()
                    };
                    if info.is_commutative && self.attempts < MAX_ATTEMPTS {
                        self.attempts += 1;
                        if let Some(found) = self.solve(with(&operands), found.clone()) {
                            return Some(found);
                        }
                        operands.swap(0, 1);
                    }
                    goals = with(&operands);
                }
            }
        }
        let is_forbidden = self.rule.liberties.contains(Liberties::INEXACT)
            && found.flags.intersects(AluFlags::EXACT);
        (!is_forbidden).then_some(found)
    }

    /// Holds an operand to a pattern's size, marks and conditions.
    fn admit(&self, pattern: &Pattern, src: Src, base: BaseType, found: &mut Match) -> Option<()> {
        let instr = &self.shader[src.value];
        let (bits, size) = (instr.shape().bits, &mut found.sizes[pattern.size]);
        let has_size = [0, bits].contains(size) && self.rule.classes[pattern.size].has(bits);
        *size = bits;
        let preserved = [
            (Liberties::NO_SIGNED_ZEROS, AluFlags::PRESERVE_SIGNED_ZERO),
            (Liberties::NO_NANS, AluFlags::PRESERVE_NAN),
            (Liberties::NO_INFINITIES, AluFlags::PRESERVE_INF),
        ];
        let is_free = preserved.iter().all(|&(liberty, flag)| {
            !(pattern.liberties.contains(liberty) && instr.flags().contains(flag))
        });
        let meets = |condition: &super::Condition| {
            let users: Vec<_> = self
                .users
                .get(&src.value)
                .into_iter()
                .flatten()
                .map(|&user| &self.shader[user])
                .collect();
            condition.is_met(self.shader, src, base, &users)
        };
        let is_constant_enough = !pattern.is_constant || instr.is_load_const();
        let is_variable_swizzled =
            matches!(pattern.form, Form::Variable(_)) && !pattern.swizzle.is_empty();
        (has_size
            && is_free
            && is_constant_enough
            && !is_variable_swizzled
            && pattern.conditions.iter().all(meets))
        .then_some(())
    }
}

/// The operands behind the components that `src` reads. An op that mixes components must be read as the
/// pattern says.
fn operands(
    shader: &Shader,
    pattern: &Pattern,
    src: Src,
    info: &AluInfo,
) -> Option<SmallVec<[(Src, BaseType); 4]>> {
    let read = (0..shader.shape_of(src).components).map(|component| src.swizzle.get(component));
    let is_as_written =
        read.clone().zip(0..).all(|(read, component)| read == pattern.component(component));
    if !is_as_written && (info.result.components.is_some() || !pattern.swizzle.is_empty()) {
        return None;
    }
    let operand = |(&operand, ty): (&Src, &AluType)| {
        let follows = ty.components.is_none() && !src.swizzle.is_empty();
        (if follows { operand.swizzled(read.clone()) } else { operand }, ty.base)
    };
    Some(shader[src.value].srcs.iter().zip(info.operands).map(operand).collect())
}
