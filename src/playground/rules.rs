//! The rules in the page's editor. They are read at once, and judged one at a time.

use super::{Problem, TextRange};
use crate::check::judge_entry;
use crate::prove::Judgement;
use crate::reproducer::pair_file;
use crate::rules::{RuleEntry, RuleSet, Unusable};
use crate::text::Locator;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use std::hash::BuildHasher;

#[derive(Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RuleList {
    pub rules: Vec<ListedRule>,
    pub problems: Vec<Problem>,
    /// How many more Python would have to compute.
    pub computed: usize,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ListedRule {
    pub place: TextRange,
    /// Such as `iadd(a, 0) → a`. It is empty if the rule could not be read.
    pub formula: String,
    /// Rules with the same key have the same verdict.
    pub key: String,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RuleVerdict {
    pub judgement: Judgement,
    /// Two dumps that compute the two sides for the counterexample.
    pub comparison: Option<String>,
}

#[derive(Default)]
pub struct RuleBook(RuleSet);

impl RuleBook {
    pub fn read(&mut self, text: &str) -> RuleList {
        self.0 = RuleSet::read(text);
        let mut locator = Locator::new(text);
        // An expansion's verdict depends on the others too.
        let version = FxBuildHasher.hash_one(text);
        let listed = |RuleEntry { span, rule, line }: &RuleEntry| {
            let (formula, key) = match rule {
                Ok(rule) => (rule.to_string(), format!("{rule:?}")),
                Err(Unusable::Expansion(op)) => {
                    (format!("expand {op}"), format!("{version} {line}"))
                }
                Err(unusable) => (String::new(), format!("{unusable:?}")),
            };
            ListedRule { place: TextRange::of(&mut locator, *span), formula, key }
        };
        RuleList {
            rules: self.0.entries.iter().map(listed).collect(),
            problems: Problem::from_diagnostics(text, &self.0.errors),
            computed: self.0.computed,
        }
    }

    pub fn judge(&self, position: usize) -> Option<RuleVerdict> {
        let judgement = judge_entry(&self.0, self.0.entries.get(position)?);
        let sides = judgement.witness.as_ref().map(|witness| &witness.shaders);
        let comparison = sides
            .map(|[left, right]| pair_file([("the left side", left), ("the right side", right)]));
        Some(RuleVerdict { judgement, comparison })
    }
}
