//! Fits a rule's left side to an instruction. Each commutative op may fit either way round, and a choice
//! that fails further on is taken back.

use super::usage::Usages;
use super::{Condition, Liberties, Pattern, PatternKind, Rule};
use crate::ir::*;
use smallvec::{SmallVec, smallvec};

#[derive(Clone)]
pub struct Match {
    pub variables: SmallVec<[Option<Src>; 4]>,
    /// The size of each class, or 0 while that is open.
    pub sizes: SmallVec<[u8; 8]>,
    /// Those of all the matched instructions. If one is exact, so is all that replaces them.
    pub flags: AluFlags,
}

/// A pattern, the operand that it must fit, and how that is read.
type Obligation<'r> = (&'r Pattern, Src, BaseType);

/// Ten commutative ops can be turned round in this many ways.
const MAX_ATTEMPTS: usize = 1024;

struct Fitting<'r> {
    rule: &'r Rule,
    shader: &'r Shader,
    usages: &'r Usages,
    attempts: usize,
}

impl Rule {
    #[inline]
    pub(super) fn find(&self, shader: &Shader, usages: &Usages, id: InstrId) -> Option<Match> {
        // The index cannot see that both operands must be the same, and many instructions get here by that.
        if let ([first, second], [x, y]) = (self.search.operands(), &shader[id].srcs[..])
            && matches!((&first.form, &second.form), (PatternKind::Variable(a), PatternKind::Variable(b)) if a == b)
            && x.value != y.value
        {
            return None;
        }
        self.search_for(shader, usages, id)
    }

    fn search_for(&self, shader: &Shader, usages: &Usages, id: InstrId) -> Option<Match> {
        let fixed = self
            .classes
            .iter()
            .map(|class| class.each().next().filter(|_| class.is_fixed()).unwrap_or(0));
        let start = Match {
            variables: smallvec![None; self.variables.len()],
            sizes: fixed.collect(),
            flags: AluFlags::empty(),
        };
        let mut fitting = Fitting { rule: self, shader, usages, attempts: 0 };
        fitting.solve(smallvec![(&self.search, id.into(), BaseType::Uint)], start)
    }
}

impl<'r> Fitting<'r> {
    fn solve(
        &mut self,
        mut obligations: SmallVec<[Obligation<'r>; 8]>,
        mut found: Match,
    ) -> Option<Match> {
        while let Some((pattern, src, base)) = obligations.pop() {
            let (shader, instr) = (self.shader, &self.shader[src.value]);
            let shape = shader.shape_of(src);
            self.admit(pattern, src, base, &mut found)?;
            match &pattern.form {
                PatternKind::Variable(variable) => {
                    let src = shader.whole_value(src).map_or(src, Src::from);
                    (*found.variables[*variable].get_or_insert(src) == src).then_some(())?;
                }
                PatternKind::Literal(literal) => {
                    let value =
                        |component| instr.constants().get(usize::from(src.swizzle.get(component)));
                    (0..shape.components)
                        .all(|at| value(at) == Some(&literal.bits(shape.bits)))
                        .then_some(())?;
                }
                PatternKind::Op(ops, patterns) => {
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
                        obligations.iter().copied().chain(added).collect()
                    };
                    if info.is_commutative && self.attempts < MAX_ATTEMPTS {
                        self.attempts += 1;
                        if let Some(found) = self.solve(with(&operands), found.clone()) {
                            return Some(found);
                        }
                        operands.swap(0, 1);
                    }
                    obligations = with(&operands);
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
        let meets = |condition: &Condition| {
            let usage = self.usages.get(&src.value).copied().unwrap_or_default();
            condition.is_met(self.shader, src, base, usage)
        };
        let is_constant_enough = !pattern.is_constant || instr.is_load_const();
        let is_variable_swizzled =
            matches!(pattern.form, PatternKind::Variable(_)) && !pattern.swizzle.is_empty();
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
