//! Rewrites a shader by a list of rules. Of those that fit an instruction, the first is taken.

use super::matching::{Match, Users};
use super::{Form, Pattern, Rule};
use crate::ir::*;
use rustc_hash::FxHashMap;

pub struct Rewriter<'r> {
    /// By the op at the top of their left side, each with its line and whether it has floats.
    rules: FxHashMap<AluOp, Vec<(u32, &'r Rule, bool)>>,
    counts_users: bool,
}

impl<'r> Rewriter<'r> {
    pub fn new(listed: impl Iterator<Item = (u32, &'r Rule)>) -> Self {
        let (mut rules, mut counts_users) = (FxHashMap::<_, Vec<_>>::default(), false);
        for (line, rule) in listed {
            let Form::Op(ops, _) = &rule.search.form else { continue };
            for &op in ops {
                rules.entry(op).or_default().push((line, rule, rule.has_floats()));
            }
            counts_users |= rule
                .search
                .all()
                .iter()
                .flat_map(|it| &it.conditions)
                .any(|it| it.is_about_users());
        }
        Self { rules, counts_users }
    }

    pub fn applies(&self, shader: &Shader) -> bool {
        let (users, controls) = (self.users(shader), shader.header.float_controls());
        shader.code().any(|(id, _)| self.first_match(shader, &users, id, controls).is_some())
    }

    /// Looks at each instruction once. `remark` is told of each rule that is used, and gives the reason.
    pub fn sweep(
        &self,
        shader: &mut Shader,
        journal: &mut Journal,
        mut remark: impl FnMut(u32, &Rule) -> String,
    ) {
        let (users, controls) = (self.users(shader), shader.header.float_controls());
        rewrite(shader, journal, |b| {
            if let Some((line, rule, found)) = self.first_match(b.shader, &users, b.id(), controls)
            {
                b.remark(remark(line, rule));
                replace(b, &rule.replacement, &found);
            }
            Ok(())
        });
    }

    /// Dead code stays until `opt_dce`, and its uses do not count.
    fn users(&self, shader: &Shader) -> Users {
        let mut users = Users::default();
        for body in shader.bodies().filter(|_| self.counts_users) {
            for id in body.nodes().collect::<Vec<_>>().into_iter().rev() {
                if shader[id].alu_op().is_none() || body.is_fragment || users.contains_key(&id) {
                    shader[id]
                        .srcs
                        .iter()
                        .for_each(|src| users.entry(src.value).or_default().push(id));
                }
            }
        }
        users
    }

    #[inline]
    fn first_match(
        &self,
        shader: &Shader,
        users: &Users,
        id: InstrId,
        controls: FloatControls,
    ) -> Option<(u32, &'r Rule, Match)> {
        let instr = &shader[id];
        for &(line, rule, has_floats) in self.rules.get(&instr.alu_op()?)? {
            // Rules are proved where denormals are kept and floats round to nearest.
            if rule.may_match(shader, instr)
                && !(has_floats && controls != FloatControls::default())
                && let Some(found) = rule.find(shader, users, id)
                && can_build(shader, &rule.replacement, &found, instr.shape().components)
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
        (Form::Variable(variable), _) => {
            found.variables[*variable].is_some_and(|src| shader.shape_of(src).components >= needed)
        }
        (Form::Literal(_), _) => true,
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
        (Form::Literal(literal), _) => {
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
    let (id, own) = (b.id(), if pattern.is_exact { AluFlags::EXACT } else { AluFlags::empty() });
    b.shader[id].kind = Kind::Alu(op, found.flags | own);
    srcs
}

fn build(b: &mut Builder, pattern: &Pattern, found: &Match, components: u8) -> Src {
    let bits = found.sizes[pattern.size];
    let whole = match (&pattern.form, pattern.op(&found.sizes)) {
        (Form::Literal(literal), _) => {
            return b.splat(Shape::new(bits, components), literal.bits(bits));
        }
        (Form::Variable(variable), _) => found.variables[*variable],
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
