//! The rules of `opt_algebraic`.

use crate::support::*;
use nirlab::passes::ALGEBRAIC_RULES;
use nirlab::prove::{Effort, Standing, judge};
use nirlab::rules::{Condition, Pattern, PatternKind, Rule, RuleSet};
use std::collections::HashMap;

fn rules() -> Vec<Rule> {
    let set = RuleSet::read(ALGEBRAIC_RULES);
    assert!(
        set.errors.is_empty() && set.computed == 0 && set.entries.len() > 60,
        "{:?}",
        set.errors
    );
    set.entries.into_iter().map(|entry| entry.rule.unwrap()).collect()
}

/// Writes a pattern as code, and returns the number of its value.
fn write(
    pattern: &Pattern,
    sizes: &[u8],
    lines: &mut Vec<String>,
    variables: &mut HashMap<usize, usize>,
) -> usize {
    let bits = sizes[pattern.size];
    let code = match &pattern.form {
        PatternKind::Variable(variable) if variables.contains_key(variable) => {
            return variables[variable];
        }
        PatternKind::Variable(variable) => {
            let mut code = format!("@load_param (param_idx={variable})");
            if pattern.conditions.contains(&Condition::HoldsFloat) {
                lines.push(format!("32 %{} = {code}", lines.len()));
                code = format!("f2f64 %{}", lines.len() - 1);
            }
            variables.insert(*variable, lines.len());
            code
        }
        PatternKind::Literal(literal) if bits == 1 => {
            format!("load_const ({})", literal.bits(1) == 1)
        }
        PatternKind::Literal(literal) => format!("load_const ({:#x})", literal.bits(bits)),
        PatternKind::Op(_, operands) => {
            let operands: Vec<_> = operands
                .iter()
                .map(|it| format!("%{}", write(it, sizes, lines, variables)))
                .collect();
            format!("{} {}", pattern.op(sizes).unwrap().name(), operands.join(", "))
        }
    };
    lines.push(format!("{bits} %{} = {code}", lines.len()));
    lines.len() - 1
}

#[test]
fn every_rule_fires() {
    for rule in rules() {
        let [left, right] = rule.sides();
        let fires = |sizes: &Vec<u8>| {
            let mut lines = Vec::new();
            let result = write(&rule.search, sizes, &mut lines, &mut HashMap::new());
            let text = shader("", &format!("{}\n@sink (%{result})", lines.join("\n")));
            lower("opt_algebraic", &text).remarks.contains(&format!("`{left}` is `{right}`"))
        };
        assert!(rule.size_choices(false).unwrap().iter().any(fires), "{left}");
    }
}

#[test]
fn every_rule_is_proved_but_those_on_rounding_twice() {
    let mut tested = Vec::new();
    for rule in rules() {
        let ([left, _], judgement) =
            (rule.sides(), judge(&rule, Effort { has_single_bits: true, ..Effort::default() }));
        match judgement.verdict {
            Standing::Proved => {}
            Standing::Tested => tested.push(left),
            _ => panic!("{left}: {judgement}"),
        }
    }
    assert_eq!(tested, ["fadd", "fsub", "fmul", "fdiv"].map(|op| format!("f2f32({op}(a, b))")));
}
