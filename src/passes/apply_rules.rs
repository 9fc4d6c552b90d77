//! Rewrites by rules that the user has written, in the syntax of Mesa's `nir_opt_algebraic.py`:
//!
//! ```text
//! (('imul', a, 2), ('ishl', a, 1))     makes     %2 = imul %0, 2     into     %2 = ishl %0, 1
//! ```
//! As in Mesa, what a rule makes may be rewritten again, until no rule fits. Expansions in the same text,
//! which are lowerings written in NIR, are applied before the rules.

use super::{Options, Pass, PassOption, Promise, StepError};
use crate::ir::{Journal, Shader};
use crate::rules::{ExpansionError, Expansions, Rewriter, Rule, RuleSet, Unusable};
use crate::text::Locator;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

pub static PASS: Pass = Pass {
    name: "apply_rules",
    summary: "Rewrites by your own rules, written as in nir_opt_algebraic.py, and by expansions.",
    looks_for: "expression that one of the rules fits",
    options: &[RULES, OPTIONS],
    // Without rules there is nothing to look for.
    applies: |_| false,
    run,
    promise: |options| {
        let is_exact =
            RuleSet::read(options.text(&RULES)).rules().all(|(_, rule)| rule.liberties.is_empty());
        if is_exact { Promise::SameBits } else { Promise::Inexact }
    },
};

const RULES: PassOption = PassOption::text(
    "rules",
    first_mistake,
    "The rules and expansions. The first that fits is taken.",
);
const OPTIONS: PassOption = PassOption::text(
    "options",
    |_| None,
    "The driver's options that are set, such as lower_fsub, for the rules that ask for one.",
);

/// Rules that still fit after so many rounds are taken to undo each other.
const MAX_ROUNDS: usize = 40;
/// A shader may grow by this factor, and by this many instructions more.
const MAX_GROWTH: (usize, usize) = (10, 10_000);

fn first_mistake(text: &str) -> Option<StepError> {
    let errors = RuleSet::read(text).errors;
    let first = errors.first()?;
    let line = Locator::new(text).locate(first.span.start).line;
    Some(StepError::Rules { line, mistake: first.message.clone() })
}

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    let set = RuleSet::read(options.text(&RULES));
    warn_of_typos(&set.expansions, shader, journal);
    match set.expansions.apply_with(shader, journal) {
        Ok(()) => {}
        Err(ExpansionError::Limit(limit)) => return journal.refuse(limit),
        Err(error) => journal.warn(None, format!("nothing is expanded, since {error}")),
    }
    let rewriter = Rewriter::new(usable(&set, options.text(&OPTIONS), journal).into_iter());
    let room = (MAX_GROWTH.0 * shader.instruction_count() + MAX_GROWTH.1)
        .min(crate::limits::INSTRUCTIONS / 4);
    let mut used = Vec::new();
    while used.len() < MAX_ROUNDS && (used.is_empty() || shader.instruction_count() <= room) {
        let mut lines = BTreeSet::new();
        rewriter.sweep(shader, journal, |line, rule| {
            lines.insert(line);
            let [left, right] = rule.sides();
            format!("the rule in line {line} makes `{left}` into `{right}`")
        });
        if lines.is_empty() {
            return;
        }
        used.push(lines);
    }
    if rewriter.applies(shader) {
        // A loop of several rules shows one of them in each round.
        let looping: BTreeSet<_> = used[used.len() / 2..].iter().flatten().copied().collect();
        let rounds = used.len();
        let cause = match rounds {
            MAX_ROUNDS => "there is no end to",
            _ => "the shader keeps growing, and there may be no end to",
        };
        journal.warn(None, format!("stopped after {rounds} rounds: {cause} {}", named(&looping)));
    }
}

/// An expansion may be for an op that nirlab lacks, so a misspelt one shows only in that it finds nothing.
fn warn_of_typos(expansions: &Expansions, shader: &Shader, journal: &mut Journal) {
    if expansions.is_empty() {
        return;
    }
    let present: FxHashSet<_> = shader.code().map(|(_, instr)| instr.name()).collect();
    for expansion in expansions.iter().filter(|it| !present.contains(it.op())) {
        if let Some(meant) = expansion.likely_meant().filter(|meant| present.contains(meant)) {
            let (line, op) = (expansion.line, expansion.op());
            let message =
                format!("the expansion in line {line} is for `{op}`; did you mean `{meant}`?");
            journal.warn(None, message);
        }
    }
}

/// The rules that hold for this driver. A warning names those that nirlab cannot apply.
fn usable<'r>(set: &'r RuleSet, options: &str, journal: &mut Journal) -> Vec<(u32, &'r Rule)> {
    let options: Vec<_> =
        options.split([' ', ',']).map(|name| name.trim_start_matches("options->")).collect();
    let (mut rules, mut unknown) = (Vec::new(), BTreeSet::new());
    for entry in set.entries.iter().filter(|it| !matches!(it.rule, Err(Unusable::Expansion(_)))) {
        let rule = entry.rule.as_ref().ok().filter(|rule| rule.unknown_condition().is_none());
        match rule.and_then(|rule| rule.option.as_ref().map_or(Some(true), |it| it.holds(&options)))
        {
            Some(true) => rules.extend(rule.map(|rule| (entry.line, rule))),
            Some(false) => {}
            None => _ = unknown.insert(entry.line),
        }
    }
    if !unknown.is_empty() {
        journal.warn(
            None,
            format!(
                "not applied, since nirlab cannot read the rule, or does not know an op or condition of it: {}",
                named(&unknown)
            ),
        );
    }
    if set.computed > 0 {
        journal.warn(
            None,
            format!(
                "not applied, since Python would have to compute them: {} of the rules",
                set.computed
            ),
        );
    }
    rules
}

fn named(lines: &BTreeSet<u32>) -> String {
    const SHOWN: usize = 8;
    let shown = lines.iter().take(SHOWN).map(u32::to_string).collect::<Vec<_>>().join(", ");
    match lines.len() {
        1 => format!("the rule in line {shown}"),
        ..=SHOWN => format!("the rules in lines {shown}"),
        count => format!("the rules in lines {shown} and {} more", count - SHOWN),
    }
}
