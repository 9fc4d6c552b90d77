//! Rewrites a shader by a list of rules. Of those that fit an instruction, the first is taken.

use super::index::RuleIndex;
use super::matching::Match;
use super::usage::{Usages, usages};
use super::{Condition, Pattern, PatternKind, Rule};
use crate::ir::*;

pub struct Rewriter<'r> {
    /// Each with its line.
    rules: Vec<(u32, &'r Rule)>,
    index: RuleIndex,
    counts_uses: bool,
}

impl<'r> Rewriter<'r> {
    pub fn new(listed: impl Iterator<Item = (u32, &'r Rule)>) -> Self {
        let rules: Vec<_> = listed.collect();
        let mut patterns = rules.iter().flat_map(|(_, rule)| rule.search.all());
        let counts_uses =
            patterns.any(|pattern| pattern.conditions.iter().any(Condition::is_about_users));
        Self { index: RuleIndex::new(rules.iter().map(|&(_, rule)| rule)), rules, counts_uses }
    }

    pub fn applies(&self, shader: &Shader) -> bool {
        let (usages, controls) = (self.usages(shader), shader.header.float_controls());
        shader.code().any(|(id, _)| self.first_match(shader, &usages, id, controls).is_some())
    }

    /// Looks at each instruction once. `remark` is told of each rule that is used, and gives the reason.
    pub fn sweep(
        &self,
        shader: &mut Shader,
        journal: &mut Journal,
        mut remark: impl FnMut(u32, &Rule) -> String,
    ) {
        let (usages, controls) = (self.usages(shader), shader.header.float_controls());
        rewrite_where(
            shader,
            journal,
            |shader, id| shader[id].alu_op().is_some(),
            |b| {
                if let Some((line, rule, found)) =
                    self.first_match(b.shader, &usages, b.id(), controls)
                {
                    b.remark(remark(line, rule));
                    replace(b, &rule.replacement, &found);
                }
                Ok(())
            },
        );
    }

    fn usages(&self, shader: &Shader) -> Usages {
        if self.counts_uses { usages(shader) } else { Usages::default() }
    }

    #[inline]
    fn first_match(
        &self,
        shader: &Shader,
        usages: &Usages,
        id: InstrId,
        controls: FloatControls,
    ) -> Option<(u32, &'r Rule, Match)> {
        for position in self.index.candidates(shader, id) {
            let (line, rule) = self.rules[position];
            // Rules are proved where denormals are kept and floats round to nearest.
            if let Some(found) = rule.find(shader, usages, id)
                && (controls == FloatControls::default() || !rule.has_floats())
                && can_build(shader, &rule.replacement, &found, shader[id].shape().components)
            {
                return Some((line, rule, found));
            }
        }
        None
    }
}

/// Whether so many components of a pattern can be made of what was matched.
fn can_build(shader: &Shader, pattern: &Pattern, found: &Match, components: u8) -> bool {
    let needed = width(pattern, components);
    match (&pattern.form, pattern.op(&found.sizes)) {
        (PatternKind::Variable(variable), _) => {
            found.variables[*variable].is_some_and(|src| shader.shape_of(src).components >= needed)
        }
        (PatternKind::Literal(_), _) => true,
        (_, None) => false,
        (_, Some(op)) => {
            let mut operands = pattern.operands().iter().zip(op.info().operands);
            op.info().result.components.is_none_or(|count| count >= needed)
                && operands.all(|(operand, ty)| {
                    can_build(shader, operand, found, ty.components.unwrap_or(needed))
                })
        }
    }
}

/// How many components a pattern must have before its swizzle.
fn width(pattern: &Pattern, components: u8) -> u8 {
    (0..components).map(|component| pattern.component(component) + 1).max().unwrap_or(1)
}

/// Makes the current instruction compute the pattern.
fn replace(b: &mut Builder, pattern: &Pattern, found: &Match) {
    let shape = b.instr().shape();
    let is_whole = |op: &AluOp| {
        pattern.swizzle.is_empty()
            && op.info().result.components.is_none_or(|count| count == shape.components)
    };
    match (&pattern.form, pattern.op(&found.sizes).filter(is_whole)) {
        (PatternKind::Literal(literal), _) => {
            b.turn_into_constant(&vec![literal.bits(shape.bits); shape.components.into()])
        }
        (_, Some(op)) => {
            let srcs = operands(b, pattern, op, found, shape.components);
            b.turn_into_op(op, &srcs);
        }
        _ => {
            let src = build(b, pattern, found, shape.components);
            b.forward(src);
        }
    }
}

/// Builds an op's operands. What is built next has the op's flags.
fn operands(
    b: &mut Builder,
    pattern: &Pattern,
    op: AluOp,
    found: &Match,
    components: u8,
) -> Vec<Src> {
    let typed = pattern.operands().iter().zip(op.info().operands);
    let srcs = typed
        .map(|(operand, ty)| build(b, operand, found, ty.components.unwrap_or(components)))
        .collect();
    let id = b.id();
    b.shader[id].kind = Kind::Alu(op, found.flags | pattern.flags);
    srcs
}

fn build(b: &mut Builder, pattern: &Pattern, found: &Match, components: u8) -> Src {
    let bits = found.sizes[pattern.size];
    let whole = match (&pattern.form, pattern.op(&found.sizes)) {
        (PatternKind::Literal(literal), _) => {
            return b.splat(Shape::new(bits, components), literal.bits(bits));
        }
        (PatternKind::Variable(variable), _) => found.variables[*variable],
        (_, op) => op.map(|op| {
            let srcs = operands(b, pattern, op, found, width(pattern, components));
            b.op(op, srcs)
        }),
    };
    let whole = whole.unwrap_or_else(|| b.undef(Shape::new(bits, components)));
    if pattern.swizzle.is_empty() && b.shape(whole).components == components {
        return whole;
    }
    whole.swizzled((0..components).map(|component| pattern.component(component)))
}
