//! Steers inputs toward the bounds of comparisons, which chance alone would hardly hit.
//!
//! A comparison has a gap between its operands. A sum has one too, since it cancels where that is zero. One
//! run with a word of the inputs nudged shows which gaps depend on that word, and how steeply. A step of the
//! secant method then closes one of them.

use crate::check::align::Pair;
use crate::interp::inputs::Feed;
use crate::interp::machine::{self, RunSettings};
use crate::interp::noise::{Random, fraction};
use crate::interp::{Inputs, Name};
use crate::ir::{AluOp, BaseType, Instr, InstrId, float_value, sign_extend};
use crate::semantics::Vector;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Only so many steps of the first invocation are looked at, within so many of the whole run.
const TRACED_STEPS: usize = 2000;
const MAX_STEPS: u64 = 50_000;

/// What the first invocation has read and compared.
#[derive(Default)]
struct Survey {
    /// The memory, the byte, and whether that holds a float.
    words: Vec<(Name, u64, bool)>,
    /// For each instruction and component, the gap when it first ran.
    gaps: BTreeMap<(InstrId, u8), f64>,
}

/// `None` if no gap could be closed. It adds the steps that it takes to `spent`.
pub fn steer(pair: &Pair, base: &Inputs, random: &mut Random, spent: &mut u64) -> Option<Inputs> {
    let (is_after, mut inputs, mut has_steered) = (random.chance(50), base.clone(), false);
    for _ in 0..=random.below(2) {
        let now = Survey::of(pair, is_after, inputs.clone(), spent);
        let (name, position, is_float) =
            now.words.get(random.below(now.words.len() as u64) as usize)?;
        let with = |number: f64| {
            let mut changed = inputs.clone();
            let bits =
                if *is_float { (number as f32).to_bits() } else { number.round() as i64 as u32 };
            changed.data.get_mut(name)?.set(*position, 4, bits.into());
            Some(changed)
        };
        let bits = inputs.data.get(name)?.get(*position, 4);
        let old = if *is_float { float_value(bits, 32) } else { sign_extend(bits, 32) as f64 };
        let step = if *is_float { old.abs().max(1.0) / 64.0 } else { 1.0 };
        let nudged = Survey::of(pair, is_after, with(old + step)?, spent);
        let root = |(key, gap): (_, &f64)| {
            Some(old - gap * step / (nudged.gaps.get(key)? - gap)).filter(|root| root.is_finite())
        };
        let roots: Vec<_> = now.gaps.iter().filter_map(root).map(Some).collect();
        let Some(root) = random.pick(&roots) else { continue };
        let miss = match is_float {
            _ if random.chance(50) => 0.0,
            true => {
                root.abs().max(1e-3)
                    * libm::exp2(-(random.below(24) as f64))
                    * (fraction(random.bits()) - 0.5)
            }
            false => random.pick(&[-1.0, 1.0]),
        };
        (inputs, has_steered) = (with(root + miss)?, true);
    }
    has_steered.then_some(inputs)
}

impl Survey {
    fn of(pair: &Pair, is_after: bool, mut inputs: Inputs, spent: &mut u64) -> Self {
        // The first invocation does the same without the others, as far as steering cares.
        inputs.launch.workgroups = [1; 3];
        inputs.launch.invocations =
            if pair.conventions.lanes.cross() { inputs.launch.invocations } else { Some(1) };
        let (program, mut defaults) = (pair.side(is_after), pair.defaults());
        let settings = RunSettings {
            followed: Some(0),
            last_step: Some(TRACED_STEPS),
            ..pair.settings(MAX_STEPS)
        };
        let mut feed = Feed::new(inputs, &mut defaults);
        let outcome = machine::run(program, &mut feed, settings);
        *spent += outcome.steps + 4 * outcome.trace.len() as u64 + 200;
        let (mut survey, mut values) = (Self::default(), FxHashMap::default());
        for event in &outcome.trace {
            let components = 0..event.value.components.len() as u8;
            if let Some(access) = event
                .access
                .as_ref()
                .filter(|it| !it.is_write && !it.is_outside && event.value.bits == 32)
                && feed.inputs.data.contains_key(&access.name)
            {
                let word = |at: u8| {
                    (
                        access.name.clone(),
                        access.offset as u64 + 4 * u64::from(at),
                        event.float_components >> at & 1 == 1,
                    )
                };
                survey.words.extend(components.clone().map(word));
            }
            for component in components {
                if let Some(gap) = gap(&program.shader[event.instr], component, &values) {
                    survey.gaps.entry((event.instr, component)).or_insert(gap);
                }
            }
            values.insert(event.instr, &event.value);
        }
        survey
    }
}

fn gap(instr: &Instr, component: u8, values: &FxHashMap<InstrId, &Vector>) -> Option<f64> {
    use AluOp::*;
    let info = instr.alu_op()?.info();
    let operand = |position: usize| {
        let src = instr.srcs.get(position)?;
        let value = values.get(&src.value)?;
        let bits = value.component(src.swizzle.get(component).into()).known()?;
        Some(match info.operands.get(position)?.base {
            BaseType::Float => float_value(bits, value.bits),
            BaseType::Int => sign_extend(bits, value.bits) as f64,
            _ => bits as f64,
        })
    };
    match info.family {
        Fadd => Some(operand(0)? + operand(1)?),
        Fsub | Fmin | Fmax | Imin | Imax | Umin | Umax => Some(operand(0)? - operand(1)?),
        _ if info.result.base == BaseType::Bool => Some(operand(0)? - operand(1)?),
        _ => None,
    }
}
