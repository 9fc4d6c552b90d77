//! The verdict on each entry of a text of rules. The prover judges a rule. An expansion of an ALU op is
//! checked on a shader that computes only that op, once for each size.

use super::{Check, Checker, Counterexample, Pair, Verdict};
use crate::interp::inputs::Element;
use crate::interp::{Event, Outcome};
use crate::ir::*;
use crate::prove::{Effort, Judgement, Standing, Witness, at_sizes, judge};
use crate::rules::{Expansion, Expansions, RuleEntry, RuleSet};
use crate::semantics::Vector;
use crate::text::{print, read};
use std::rc::Rc;

pub fn judge_entry(set: &RuleSet, entry: &RuleEntry) -> Judgement {
    let expansion = set.expansions.iter().find(|expansion| expansion.span == entry.span);
    match (&entry.rule, expansion.filter(|it| it.alu_op().is_some())) {
        (Ok(rule), _) => judge(rule, Effort::default()),
        (Err(_), Some(expansion)) => judge_expansion(&set.expansions, expansion),
        (Err(unusable), None) => Judgement::skipped(unusable),
    }
}

/// An op at one size.
#[derive(Clone, Copy)]
struct Sample {
    op: AluOp,
    flags: AluFlags,
    /// Stands in where the op leaves a size open.
    shape: Shape,
}

fn judge_expansion(all: &Expansions, expansion: &Expansion) -> Judgement {
    let (mut proved, mut tested, mut why) = (Vec::new(), Vec::new(), "the solver found no proof");
    let mut obstacle = "it fits no instruction that the expansions above it leave".to_owned();
    let (mut has_run_wider, mut refuses_wider) = (false, false);
    for sample in Sample::all_of(expansion) {
        let Some((before, id)) = sample.shader(None) else { continue };
        if all.first_for(&before, id).is_none_or(|first| first.span != expansion.span) {
            continue;
        }
        let Ok(after) = expanded(all, &before).map_err(|reason| obstacle = reason) else {
            refuses_wider |= sample.shape.components > 1;
            continue;
        };
        // The solver gets the narrowest vector of each size, until it has failed once. The others are only run.
        let size = sample.shape.bits.to_string();
        let is_new = !proved.contains(&size) && !tested.contains(&size);
        has_run_wider |= !is_new;
        let checker = Checker::of_dumps(&before, &after, &[], Check::default());
        let finding = checker.with_solver(is_new && tested.is_empty()).conclude();
        match finding.verdict {
            Verdict::CannotTell(reason) => return Judgement::skipped(reason),
            Verdict::Differs(found) if !found.is_rounding() => {
                let witness = sample.witness(all, &Pair::new(&before, &after, &[]), &found);
                let reason = format!("at {}: {}", sample.size(), found.message);
                let reason =
                    if witness.is_some() { format!("at {}", sample.size()) } else { reason };
                return Judgement {
                    verdict: Standing::Wrong,
                    reason,
                    proved_sizes: proved,
                    witness,
                };
            }
            Verdict::Differs(_) => {
                proved.retain(|other| *other != size);
                why = "it rounds otherwise than the op";
            }
            Verdict::NoDifference { .. } if finding.is_proved => proved.push(size.clone()),
            Verdict::NoDifference { .. } => {}
        }
        if !proved.contains(&size) && !tested.contains(&size) {
            tested.push(size);
        }
    }
    let widths = match (has_run_wider, refuses_wider) {
        (true, _) => ", and tested on wider vectors",
        (false, true) => ", for scalars only",
        (false, false) => "",
    };
    let (verdict, reason) = match (&proved[..], &tested[..]) {
        ([], []) => return Judgement::skipped(obstacle),
        (_, []) => (Standing::Proved, at_sizes(&proved) + widths),
        ([], _) => (Standing::Tested, format!("{}, since {why}", at_sizes(&tested))),
        _ => {
            let [tested, proved] = [&tested, &proved].map(|sizes| at_sizes(sizes));
            (Standing::Tested, format!("{tested}, since {why}; proved {proved}"))
        }
    };
    Judgement { verdict, reason, proved_sizes: proved, witness: None }
}

/// Fails with the reason why the op stays.
fn expanded(all: &Expansions, shader: &Shader) -> Result<Rc<Shader>, String> {
    let mut shader = shader.clone();
    all.apply_fully(&mut shader).map_err(|error| error.to_string())?;
    Ok(Rc::new(shader))
}

impl Sample {
    fn all_of(expansion: &Expansion) -> Vec<Self> {
        let Some((op, flags)) = expansion.alu_op() else { return Vec::new() };
        let types = || op.info().operands.iter().chain([&op.info().result]);
        let sizes = match types().find(|ty| ty.bits.is_none()).map(|ty| ty.base) {
            Some(BaseType::Float) => vec![16, 32, 64],
            Some(BaseType::Int | BaseType::Uint) => vec![8, 16, 32, 64],
            Some(BaseType::Bool) => vec![1],
            None => Vec::from_iter(op.info().result.bits),
        };
        let widest = if types().any(|ty| ty.components.is_none()) { 4 } else { 1 };
        let of_size = |bits| (1..=widest).map(move |width| Shape::new(bits, width));
        sizes.into_iter().flat_map(of_size).map(|shape| Self { op, flags, shape }).collect()
    }

    fn size(self) -> String {
        match self.shape {
            Shape { bits, components: 1 } => format!("{bits} bits"),
            Shape { bits, components } => format!("{components} components of {bits} bits"),
        }
    }

    fn shape_of(self, ty: AluType) -> Shape {
        Shape::new(
            ty.bits.unwrap_or(self.shape.bits),
            ty.components.unwrap_or(self.shape.components),
        )
    }

    /// A shader that stores the op's result, and the op in it. The operands are loaded, unless they are given.
    fn shader(self, given: Option<&[&Vector]>) -> Option<(Rc<Shader>, InstrId)> {
        /// Room for the widest operand.
        const STRIDE: i64 = 128;
        let mut shader = read(EMPTY).shader;
        let (info, mut computed) = (self.op.info(), None);
        rewrite(&mut shader, &mut Journal::default(), |b| {
            let zero = b.int(32, 0);
            let mut operands = Vec::new();
            for (&ty, position) in info.operands.iter().zip(0..) {
                let Shape { bits, components } = self.shape_of(ty);
                operands.push(match given.and_then(|given| given.get(position as usize)) {
                    Some(value) => {
                        let values: Vec<_> = value.components.iter().map(|it| it.bits).collect();
                        b.constant(bits, &values)
                    }
                    None => {
                        let (offset, stored) = (b.int(32, STRIDE * position), bits.max(8));
                        let (op, shape) = (IntrinsicOp::LoadUbo, Shape::new(stored, components));
                        let loaded = b.intrinsic_op(op, &[zero, offset], Indices::default(), shape);
                        b.u2u(loaded, bits)
                    }
                });
            }
            let shape = self.shape_of(info.result);
            let result = b.define(Kind::Alu(self.op, self.flags), &operands, shape);
            computed = Some(result.value);
            let stored = b.u2u(result, shape.bits.max(8));
            b.effect_op(IntrinsicOp::StoreSsbo, &[stored, zero, zero], Indices::default());
            b.remove();
            Ok(())
        });
        validate(&shader).is_empty().then_some(())?;
        Some((Rc::new(shader), computed?))
    }

    fn witness(self, all: &Expansions, pair: &Pair, found: &Counterexample) -> Option<Witness> {
        let (runs, (shader, id)) = (pair.run(found.inputs.clone(), 0), self.shader(None)?);
        let value_of = |id| runs.before.trace.iter().find(|step| step.instr == id);
        let operands = shader[id].srcs.iter().map(|src| Some(&value_of(src.value)?.value));
        let operands: Vec<_> = operands.collect::<Option<_>>()?;
        let stored = |run: &Outcome| run.trace.last().map(|step: &Event| step.value.clone());
        let (info, name) = (self.op.info(), self.op.info().name);
        let variables = operands.iter().zip(info.operands).zip(1..);
        let variables =
            variables.map(|((value, &ty), at)| (format!("operand {at}"), show(value, ty)));
        let (left, _) = self.shader(Some(&operands))?;
        Some(Witness {
            variables: variables.collect(),
            left: vec![(name.into(), show(&stored(&runs.before)?, info.result))],
            right: vec![("the expansion".into(), show(&stored(&runs.after)?, info.result))],
            shaders: [print(&left), print(&*expanded(all, &left).ok()?)].map(|it| it.text),
        })
    }
}

/// Its one instruction is the place to build at.
const EMPTY: &str = "shader: MESA_SHADER_COMPUTE
decl_function main () (entrypoint)
impl main {
    block b0:
    32 %0 = undefined
}";

fn show(value: &Vector, ty: AluType) -> String {
    let element = Element::new(ty.base == BaseType::Float, value.bits);
    let one = |at| value.component(at).known().map_or("undefined".into(), |it| element.show(it));
    (0..value.components.len()).map(one).collect::<Vec<_>>().join(", ")
}
