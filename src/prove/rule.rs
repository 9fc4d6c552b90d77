//! Judges a rewrite rule at each of its sizes.

use super::claim::{Claim, NoMeaning, Unknown};
use super::simulate::{made_up, simulate};
use super::witness::{Witness, replay};
use super::{Circuit, Model, Solution, Word, decide, smt};
use crate::interp::noise::Random;
use crate::ir::{BaseType, float_bits, float_value};
use crate::limits::RULE_GATES;
use crate::rules::{Condition, PatternKind, Rule};
use crate::semantics::{Domain, Integer, Plain};
use serde::Serialize;

/// How long a rule may take. The solver does about five million propagations a second.
#[derive(Clone, Copy)]
pub struct Effort {
    /// For each choice of sizes.
    pub propagations: u64,
    /// Whether a rule that is not about booleans is also judged at one bit.
    pub has_single_bits: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Standing {
    Proved,
    Tested,
    Wrong,
    Skipped,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Judgement {
    pub verdict: Standing,
    /// Completes the verdict: "at 8 and 16 bits".
    pub reason: String,
    /// Each choice of sizes at which it is proved, as in `32` or `32/8`.
    pub proved_sizes: Vec<String>,
    pub witness: Option<Witness>,
}

const SAMPLES: usize = 300;

impl Default for Effort {
    fn default() -> Self {
        Self { propagations: 3_000_000, has_single_bits: false }
    }
}

impl Judgement {
    pub fn skipped(reason: impl ToString) -> Self {
        Self {
            verdict: Standing::Skipped,
            reason: reason.to_string(),
            proved_sizes: Vec::new(),
            witness: None,
        }
    }
}

impl std::fmt::Display for Judgement {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let colon = if self.verdict == Standing::Skipped { ":" } else { "" };
        write!(f, "{}{colon} {}", <&str>::from(self.verdict), self.reason)
    }
}

/// Why a rule gets no verdict.
#[derive(Debug, thiserror::Error)]
pub enum Skip {
    #[error("nirlab does not know the condition `{0}`")]
    UnknownCondition(String),
    #[error(transparent)]
    NoMeaning(#[from] NoMeaning),
    #[error("it has too many sizes that are independent")]
    TooManySizes,
    #[error("its circuit is too large")]
    TooLarge,
}

/// Why a rule is only tested at some size.
#[derive(Clone, Copy, Debug, thiserror::Error)]
enum Unproved {
    #[error("its circuit is too large")]
    TooLarge,
    #[error("the rule is inexact")]
    Inexact,
    #[error("an op is transcendental")]
    Transcendental,
    #[error("the solver's budget ran out")]
    OutOfBudget,
    #[error("the solver's counterexample rests on a value that NIR leaves open")]
    OpenValue,
}

/// The verdict at one choice of sizes.
enum AtSize {
    Proved,
    /// No values meet its conditions.
    Vacuous,
    Open(Unproved),
    Wrong(Model),
}

pub fn judge(rule: &Rule, effort: Effort) -> Judgement {
    let choices = match choices(rule, effort) {
        Ok(choices) => choices,
        Err(reason) => return Judgement::skipped(reason),
    };
    // Tests are quick, so all sizes have theirs before the solver starts.
    for sizes in &choices {
        if let Some(model) = sample(rule, sizes) {
            return wrong(rule, sizes, model, Vec::new());
        }
    }
    let (mut proved, mut open, mut why) = (Vec::new(), Vec::new(), Unproved::OutOfBudget);
    for sizes in &choices {
        // What the solver could not do at one size, it will hardly do at a larger one.
        let propagations = effort.propagations >> (2 * open.len()).min(6);
        match decide_at(rule, sizes, propagations) {
            AtSize::Proved => proved.push(rule.label(sizes)),
            AtSize::Vacuous => {}
            AtSize::Wrong(model) => return wrong(rule, sizes, model, proved),
            AtSize::Open(reason) => (_, why) = (open.push(rule.label(sizes)), reason),
        }
    }
    let (verdict, reason) = match (&proved[..], &open[..]) {
        ([], []) => return Judgement::skipped("no values meet its conditions"),
        (_, []) => (Standing::Proved, at_sizes(&proved)),
        ([], _) => (Standing::Tested, format!("{}, since {why}", at_sizes(&open))),
        _ => (
            Standing::Tested,
            format!("{}, since {why}; proved {}", at_sizes(&open), at_sizes(&proved)),
        ),
    };
    Judgement { verdict, reason, proved_sizes: proved, witness: None }
}

/// The question whether the two sides differ at any size, or why the rule is skipped.
pub fn to_smt(rule: &Rule) -> Result<String, Skip> {
    let circuit = Circuit::new(2 * RULE_GATES);
    let mut fails = circuit.int(0);
    for sizes in choices(rule, Effort::default())? {
        fails = fails | claim(&circuit, rule, &sizes)?.fails();
    }
    if circuit.is_full() { Err(Skip::TooLarge) } else { Ok(smt::query(fails)) }
}

pub fn at_sizes(sizes: &[String]) -> String {
    match sizes {
        [only] if only == "1" => "for booleans".into(),
        [most @ .., last] if !most.is_empty() => format!("at {} and {last} bits", most.join(", ")),
        _ => format!("at {} bits", sizes.concat()),
    }
}

fn choices(rule: &Rule, effort: Effort) -> Result<Vec<Vec<u8>>, Skip> {
    if let Some(condition) = rule.unknown_condition() {
        return Err(Skip::UnknownCondition(condition.to_string()));
    }
    let choices = rule.size_choices(effort.has_single_bits).ok_or(Skip::TooManySizes)?;
    for sizes in &choices {
        Claim::of(Plain, rule, sizes, &mut |_, _| Plain.int(0))?;
    }
    Ok(choices)
}

fn wrong(rule: &Rule, sizes: &[u8], model: Model, proved_sizes: Vec<String>) -> Judgement {
    if let Some(option) = rule.option.as_ref().filter(|option| !option.is_about_driver()) {
        return Judgement::skipped(format!(
            "it does not always hold, and nirlab does not know the condition `{option}`"
        ));
    }
    if let Some(op) = rule.relaxed_op(sizes) {
        return Judgement::skipped(format!(
            "it does not always hold, and nirlab does not know which values `{}` is given",
            op.name()
        ));
    }
    let witness = Witness::new(rule, sizes, model, |model| is_refuted(rule, sizes, model));
    Judgement {
        verdict: Standing::Wrong,
        reason: at_sizes(&[rule.label(sizes)]),
        proved_sizes,
        witness,
    }
}

fn claim<'r, 'c>(
    circuit: &'c Circuit,
    rule: &'r Rule,
    sizes: &[u8],
) -> Result<Claim<'r, &'c Circuit>, NoMeaning> {
    let mut input = |(variable, component): Unknown, bits| -> Word<'c> {
        circuit.input(
            format!("{}.{component} at {}", rule.variables[variable], rule.label(sizes)),
            bits,
        )
    };
    Claim::of(circuit, rule, sizes, &mut input)
}

fn decide_at(rule: &Rule, sizes: &[u8], propagations: u64) -> AtSize {
    let circuit = Circuit::new(RULE_GATES);
    let Some(claim) = claim(&circuit, rule, sizes).ok().filter(|_| !circuit.is_full()) else {
        return AtSize::Open(Unproved::TooLarge);
    };
    let ask = |question| decide(question, propagations / 16, propagations);
    let is_inexact = !rule.is_exact();
    let excuse = match () {
        _ if is_inexact => Unproved::Inexact,
        _ if circuit.has_opaque() => Unproved::Transcendental,
        _ => Unproved::OutOfBudget,
    };
    // A transcendental function's results are inputs of the circuit too, but the rule has no variable for them.
    let own = |model: Model| -> Model {
        let names = circuit.inputs();
        model
            .into_iter()
            .zip(names.iter())
            .filter(|(_, (name, _))| name.contains(" at "))
            .map(|it| it.0)
            .collect()
    };
    let answer = holds_for_each_power(rule, sizes, propagations / 16)
        .then_some(Solution::Never)
        .or_else(|| ask(claim.fails()))
        .or_else(|| simulate(claim.fails(), 8 * propagations).map(Solution::For));
    match answer {
        Some(Solution::Never) if matches!(ask(claim.applies), Some(Solution::Never)) => {
            AtSize::Vacuous
        }
        Some(Solution::Never) => AtSize::Proved,
        Some(Solution::For(model)) => match own(model) {
            model if is_refuted(rule, sizes, &model) => AtSize::Wrong(model),
            _ if is_inexact || circuit.has_opaque() => AtSize::Open(excuse),
            _ => AtSize::Open(Unproved::OpenValue),
        },
        None => AtSize::Open(excuse),
    }
}

/// A variable that must be a power of two has few values, and with each the circuits are far smaller.
fn holds_for_each_power(rule: &Rule, sizes: &[u8], propagations: u64) -> bool {
    let power = rule.search.all().into_iter().find_map(|pattern| {
        let PatternKind::Variable(variable) = pattern.form else { return None };
        let signs = [(Condition::IsPosPowerOfTwo, 1), (Condition::IsNegPowerOfTwo, -1)];
        let (_, sign) = signs.into_iter().find(|(it, _)| pattern.conditions.contains(it))?;
        Some(((variable, pattern.component(0)), sizes[pattern.size], sign))
    });
    let Some((power, bits, sign)) = power else { return false };
    (0..bits).all(|exponent| {
        let circuit = Circuit::new(RULE_GATES);
        let mut input = |unknown, bits| match unknown == power {
            true => circuit.int(sign << exponent).low(bits),
            false => circuit.input(String::new(), bits),
        };
        let claim =
            Claim::of(&circuit, rule, sizes, &mut input).ok().filter(|_| !circuit.is_full());
        claim.is_some_and(|claim| {
            matches!(decide(claim.fails(), 0, propagations), Some(Solution::Never))
        })
    })
}

/// Looks for a counterexample among plain values.
fn sample(rule: &Rule, sizes: &[u8]) -> Option<Model> {
    let unknowns = replay(rule, sizes, &[])?.unknowns;
    let (mut random, is_inexact) = (Random(7), !rule.is_exact());
    let models = (0..SAMPLES).map(|_| {
        let mut model = made_up(&mut random, unknowns.iter().map(|&(_, bits, _)| bits));
        for (value, &((variable, _), bits, _)) in model.iter_mut().zip(&unknowns) {
            if is_inexact && rule.is_float(variable, sizes) {
                *value = float_bits((random.bits() % 25) as f64 / 4.0 - 3.0, bits);
            }
        }
        model
    });
    models.into_iter().find(|model| is_refuted(rule, sizes, model))
}

/// Whether the plain meaning of the ops shows the rule to be wrong for these values.
fn is_refuted(rule: &Rule, sizes: &[u8], model: &[u64]) -> bool {
    let Some(claim) = replay(rule, sizes, model).filter(|claim| claim.fails().0 == 1) else {
        return false;
    };
    // Mesa does not promise the last bits of a transcendental function either.
    if rule.is_exact() && !rule.has_transcendental(sizes) {
        return true;
    }
    let is_float = |index: usize| claim.parts[index].0.base(rule, sizes) == Some(BaseType::Float);
    let float = |index: usize| {
        let (bits, scalars) = &claim.parts[index].1;
        scalars.iter().map(|scalar| float_value(scalar.bits.0 as u64, *bits)).collect::<Vec<_>>()
    };
    let floats: Vec<_> =
        (0..claim.parts.len()).filter(|&index| is_float(index)).flat_map(float).collect();
    let [left, right] = [claim.left_parts - 1, claim.parts.len() - 1];
    let gives_float = rule.gives_float(sizes);
    let gap = float(left).iter().zip(float(right)).map(|(x, y)| (x - y).abs()).fold(0.0, f64::max);
    // Where all values are small multiples of 1/16, nothing has been rounded.
    let is_unrounded =
        floats.iter().all(|value| value.abs() <= 64.0 && (16.0 * value).fract() == 0.0);
    let is_moderate = floats.iter().all(|value| (1.0 / 16.0..=64.0).contains(&value.abs()));
    let is_wide = claim.parts[left].1.0 >= 32;
    is_unrounded && (!gives_float || gap > 0.0)
        || is_moderate && is_wide && gives_float && gap > 1.0 / 16.0
}
