//! The rules in the page's editor. They are read at once, and judged one at a time.

use super::{Problem, TextRange};
use crate::prove::{Effort, Judgement, judge};
use crate::reproducer::pair_file;
use crate::rules::{RuleEntry, RuleSet};
use crate::text::Locator;
use serde::Serialize;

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
        let listed = |RuleEntry { span, rule, .. }: &RuleEntry| ListedRule {
            place: TextRange::of(&mut locator, *span),
            formula: rule.as_ref().map(ToString::to_string).unwrap_or_default(),
            key: format!("{rule:?}"),
        };
        RuleList {
            rules: self.0.entries.iter().map(listed).collect(),
            problems: Problem::from_diagnostics(text, &self.0.errors),
            computed: self.0.computed,
        }
    }

    pub fn judge(&self, position: usize) -> Option<RuleVerdict> {
        let rule = self.0.entries.get(position)?.rule.as_ref();
        let judgement = rule.map_or_else(Judgement::skipped, |rule| judge(rule, Effort::default()));
        let sides = judgement.witness.as_ref().map(|witness| &witness.shaders);
        let comparison = sides
            .map(|[left, right]| pair_file([("the left side", left), ("the right side", right)]));
        Some(RuleVerdict { judgement, comparison })
    }
}
