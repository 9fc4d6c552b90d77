//! Holds the rules in an answer to the prover. That a rule fits some shaders says little of it.

use crate::check::judge_entry;
use crate::passes::{RULES_OPTION, RULES_PASS};
use crate::playground::StepSetting;
use crate::prove::{Judgement, Standing};
use crate::rules::{RuleEntry, RuleSet};

/// Each takes the solver up to some seconds.
pub const MOST_RULES: usize = 50;

#[derive(Default)]
pub struct Proofs {
    pub proved: usize,
    /// The expansions of intrinsics, which have no meaning apart from a shader.
    pub left_to_shaders: usize,
}

pub enum Objection {
    TooMany,
    /// To the rule in this line.
    Rule(u32, Box<Judgement>),
}

pub fn texts(steps: &[StepSetting]) -> impl Iterator<Item = &str> {
    let running = steps.iter().filter(|step| step.on && step.pass == RULES_PASS.name);
    running.filter_map(|step| step.options.get(RULES_OPTION).map(String::as_str))
}

/// A rule that the exercise started with need not be proved, but no rule may be wrong.
pub fn prove(answer: &[StepSetting], start: &[StepSetting]) -> Result<Proofs, Objection> {
    let (mut proofs, mut unproved) = (Proofs::default(), None);
    let sets: Vec<_> = texts(answer).map(|text| (text, RuleSet::read(text))).collect();
    if sets.iter().map(|(_, set)| set.entries.len()).sum::<usize>() > MOST_RULES {
        return Err(Objection::TooMany);
    }
    for (text, set) in &sets {
        for entry @ RuleEntry { span, line, .. } in &set.entries {
            let expansion = set.expansions.iter().find(|expansion| expansion.span == *span);
            if expansion.is_some_and(|expansion| expansion.alu_op().is_none()) {
                proofs.left_to_shaders += 1;
                continue;
            }
            let judgement = Box::new(judge_entry(set, entry));
            let is_given = |own: &str| expansion.is_none() && own.contains(&text[span.range()]);
            match judgement.verdict {
                Standing::Proved => proofs.proved += 1,
                Standing::Wrong => return Err(Objection::Rule(*line, judgement)),
                _ if texts(start).any(|own| own == *text || is_given(own)) => {}
                _ => _ = unproved.get_or_insert(Objection::Rule(*line, judgement)),
            }
        }
    }
    unproved.map_or(Ok(proofs), Err)
}
