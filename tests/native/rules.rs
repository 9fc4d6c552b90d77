//! Reading, applying and judging rewrite rules.

use crate::cli::nirlab;
use crate::support::*;
use nirlab::passes::{Pipeline, Promise};
use nirlab::prove::{Effort, Judgement, Standing, judge};
use nirlab::rules::RuleSet;
use nirlab::run::{Check, Checker, Verdict};
use std::process::Command;
use std::rc::Rc;

pub fn judged(text: &str) -> Judgement {
    let set = RuleSet::read(text);
    assert!(set.errors.is_empty(), "{:?}", set.errors);
    set.entries[0]
        .rule
        .as_ref()
        .map_or_else(Judgement::skipped, |rule| judge(rule, Effort::default()))
}

fn verdicts(file: &str) -> (i32, Vec<String>) {
    let output = nirlab(&["prove", file, "--json"], "");
    let rows: Vec<serde_json::Value> = serde_json::from_str(&output.out).unwrap();
    (output.status, rows.iter().map(|row| row["verdict"].as_str().unwrap().to_owned()).collect())
}

/// The lines that Z3 prints for a text of SMT-LIB.
pub fn z3(queries: &str) -> Vec<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, queries).unwrap();
    let output = Command::new("node").arg(path("tests/z3.js")).arg(file.path()).output().unwrap();
    assert!(output.status.success(), "Z3 is from npm; `npm test` installs it");
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect()
}

fn step(rules: &str) -> String {
    format!("apply_rules(rules={})", serde_json::Value::from(rules))
}

pub fn applied(rules: &str, code: &str) -> Lowered {
    let inputs = "32 %0 = @load_param (param_idx=0)\n32 %1 = @load_param (param_idx=1)\n";
    lower(&step(rules), &shader("", &format!("{inputs}{code}")))
}

#[test]
fn right_rules_are_proved_and_wrong_ones_refuted() {
    assert_eq!(verdicts("rules/right.txt"), (0, vec!["proved".to_owned(); 15]));
    assert_eq!(verdicts("rules/wrong.txt"), (1, vec!["wrong".to_owned(); 14]));
}

#[test]
fn each_form_gets_the_verdict_that_its_comment_gives() {
    let (_, verdicts) = verdicts("rules/forms.txt");
    let text = std::fs::read_to_string(path("tests/data/rules/forms.txt")).unwrap();
    let comments: Vec<_> =
        text.lines().filter_map(|line| Some(line.split_once("  # ")?.1)).collect();
    assert_eq!(comments.len(), verdicts.len());
    for (comment, verdict) in comments.iter().zip(verdicts) {
        let allowed: &[&str] = match *comment {
            "holds" => &["proved", "tested"],
            "holds, but for rounding" => &["tested"],
            "wrong" => &["wrong"],
            _ => &["skipped"],
        };
        assert!(allowed.contains(&&*verdict), "{comment}: {verdict}");
    }
}

#[test]
fn z3_gives_the_same_answers() {
    for (file, answer, count) in [("rules/right.txt", "unsat", 15), ("rules/wrong.txt", "sat", 14)]
    {
        let mut answers = z3(&nirlab(&["prove", file, "--smt"], "").out);
        answers.retain(|line| !line.contains("line "));
        assert_eq!(answers, vec![answer; count]);
    }
}

#[test]
fn the_status_tells_a_skipped_rule_from_a_wrong_one() {
    let (right, wrong) = ("(('iadd', a, 0), a),\n", "(('iadd', a, 1), a),\n");
    let skipped = "(('iadd', 'a(is_nice)', 1), a),\n";
    let computed = "for op in ops:\n    rules.append(((op, a, a), a))\n";
    for (text, status) in
        [([right, right], 0), ([right, skipped], 3), ([right, computed], 3), ([skipped, wrong], 1)]
    {
        assert_eq!(nirlab(&["prove", "-"], text.concat()).status, status, "{text:?}");
        assert_eq!(nirlab(&["prove", "-", "--json"], text.concat()).status, status, "{text:?}");
    }
    assert_eq!(nirlab(&["prove", "-", "--smt"], skipped).status, 3);
}

#[test]
fn a_weak_fma_may_round_once_or_twice() {
    let (weak, fused) = ("('ffma_weak', a, b, c)", "('ffma', a, b, c)");
    let split = "('fadd', ('fmul', a, b), c)";
    let verdict = |left: &str, right: &str| judged(&format!("({left}, {right})")).verdict;
    for right in [split, fused, weak, "('fmad', a, b, c)"] {
        assert_eq!(verdict(weak, right), Standing::Proved, "{right}");
    }
    let mixed = format!("('fmad', a, b, {fused})");
    assert_eq!(verdict(&format!("('ffma_weak@16', a, b, {weak})"), &mixed), Standing::Proved);
    let deep = (0..5).fold("c".to_owned(), |inner, _| format!("('ffma_weak', a, b, {inner})"));
    assert_eq!(verdict(&deep, &deep), Standing::Skipped);

    let other = "('fadd', ('fmul', a, c), b)";
    for (left, right) in [(fused, split), (fused, weak), (split, weak), (weak, other)] {
        let witness = judged(&format!("({left}, {right})")).witness.unwrap();
        assert_ne!(witness.left.last().unwrap().1, witness.right.last().unwrap().1);
    }
    let witness = judged(&format!("({fused}, {weak})")).witness.unwrap();
    assert_eq!(witness.right[0].0, "ffma_weak(a, b, c), split");
    assert_has(&witness.shaders[1], &["fmad"]);
}

#[test]
fn a_counterexample_shows_each_value_and_its_two_shaders_differ() {
    let witness = judged("(('ieq', ('imul@32', a, 3), 1), False)").witness.unwrap();
    // 3 * 0xaaaaaaab is 2^33 + 1.
    assert_eq!(witness.variables, [("a".into(), "-1431655765 or 2863311531 (0xaaaaaaab)".into())]);
    assert_eq!(witness.left[0], ("imul(a, 3)".into(), "1 (0x00000001)".into()));
    let wrong =
        RuleSet::read(&std::fs::read_to_string(path("tests/data/rules/wrong.txt")).unwrap());
    for (line, rule) in wrong.rules() {
        let [left, right] = judge(rule, Effort::default())
            .witness
            .unwrap()
            .shaders
            .map(|text| Rc::new(read(&text)));
        let verdict = Checker::of_dumps(&left, &right, &[], Check::default()).finish();
        assert!(matches!(verdict, Verdict::Differs(_)), "line {line}: {verdict}");
    }
}

#[test]
fn what_is_not_known_is_never_wrong() {
    for (rule, reason) in [
        ("(('iadd', 'a(is_nice)', 1), a)", "`is_nice`"),
        ("(('iadd', a, 1), a, 'info->stage == MESA_SHADER_VERTEX')", "`info->stage"),
        ("(('f2f32', ('f2fmp', 'a@32')), a)", "`f2fmp`"),
    ] {
        assert_has(&judged(rule).to_string(), &["skipped: ", reason]);
    }
    assert_has(
        &judged("(('fsin', ('fneg', a)), ('fneg', ('fsin', a)))").to_string(),
        &["tested", "transcendental"],
    );
    assert_has(&judged("(('iadd', a, 1), a, 'options->lower_iadd')").to_string(), &["wrong"]);
}

#[test]
fn a_mistake_gets_a_message_at_its_place() {
    for (rule, place, word) in [
        ("(('iadd', a, 0), ('inegg', a)),", "2:19", "inegg"),
        ("(('iadd', a), a),", "2:3", "operands"),
        ("(('iadd', a, 0), b),", "2:18", "`b`"),
        ("(('iadd', 'a@16', 'b@32'), a),", "2:19", "bits"),
    ] {
        let output = nirlab(&["prove", "-"], format!("# One mistake\n{rule}\n"));
        assert_eq!(output.status, 2);
        assert_has(&output.err, &[&format!("<stdin>:{place}: error"), word]);
    }
    assert_has(&nirlab(&["prove", "-"], "# None\n").err, &["no rule"]);
    assert_has(&nirlab(&["prove", "-"], " ".repeat(2 << 20)).err, &["1 MiB"]);
}

#[test]
fn a_file_as_editors_save_it_gives_the_same_verdicts() {
    let text = std::fs::read_to_string(path("tests/data/rules/wrong.txt")).unwrap();
    let clean = nirlab(&["prove", "-"], &text).out;
    for saved in
        [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), text.replace(' ', "\u{a0}")]
    {
        assert_eq!(nirlab(&["prove", "-"], saved).out, clean);
    }
}

#[test]
fn of_a_python_file_the_literal_rules_are_read() {
    let text = "import nir_algebraic\na = 'a'\noptimizations = [\n   (('iadd', a, 0), a),\n]\n\
                for op in ['imin', 'imax']:\n   optimizations.extend([((op, a, a), a)])\n";
    assert_has(&nirlab(&["prove", "-"], text).out, &["line 4", "1 proved", "1 more"]);
}

#[test]
fn a_change_names_its_rule_and_commutative_operands_are_tried_both_ways() {
    let rules =
        "# Factor out\n(('iadd', ('imul', a, b), ('imul', a, 3)), ('imul', a, ('iadd', b, 3)))";
    let code = "32 %2 = load_const (3)\n32 %3 = imul %1, %0\n32 %4 = imul %2, %0\n32 %5 = iadd %4, %3\n@sink (%5)";
    let lowered = applied(rules, code);
    assert_has(&lowered.text, &["%7 = iadd %1, %6 (0x3)", "%5 = imul %0, %7"]);
    assert_has(&lowered.remarks, &["the rule in line 2 makes `iadd(imul(a, b), imul(a, 3))`"]);
}

#[test]
fn conditions_options_and_exactness_decide_where_a_rule_is_used() {
    let fires = |rules: &str, code: &str| !applied(rules, code).remarks.is_empty();
    let inexact = "(('~fsub', a, a), 0.0)";
    assert!(fires(inexact, "32 %2 = fsub %0, %0\n@sink (%2)"));
    assert!(!fires(inexact, "32 %2 = fsub! %0, %0\n@sink (%2)"));
    assert_eq!(step(inexact).parse::<Pipeline>().unwrap().promises(), [Promise::Inexact]);

    let (once, negated) = (
        "(('ineg', ('isub(is_used_once)', a, b)), ('isub', b, a))",
        "32 %2 = isub %0, %1\n32 %3 = ineg %2\n@sink (%3)",
    );
    assert!(fires(once, negated));
    assert!(!fires(once, &format!("{negated}\n@sink (%2)")));

    let power = "(('udiv', a, '#b(is_pos_power_of_two)'), ('ushr', a, ('find_lsb', b)))";
    let divided = |by: u32| format!("32 %2 = load_const ({by})\n32 %3 = udiv %0, %2\n@sink (%3)");
    assert!(fires(power, &divided(8)) && !fires(power, &divided(6)));

    let optional = "(('isub', a, b), ('iadd', a, ('ineg', b)), 'options->lower_isub')";
    assert!(!fires(optional, negated));
    let set = step(optional).replace("rules=", "options=lower_isub, rules=");
    assert_has(&lower(&set, &shader("", "32 %0 = undefined\n32 %1 = isub %0, %0")).text, &["ineg"]);
    assert_has(
        &applied("(('ineg', 'a(is_nice)'), a)", negated).warnings,
        &["not applied", "line 1"],
    );
}

#[test]
fn rules_that_never_end_are_stopped_and_named() {
    let rules = "(('ineg', ('ineg', a)), a)\n(('iadd', a, a), ('imul', a, 2))\n(('imul', a, 2), ('iadd', a, a))";
    assert_has(
        &applied(rules, "32 %2 = iadd %0, %0\n@sink (%2)").warnings,
        &["no end to the rules in lines 2, 3"],
    );
    let growing = "(('iadd', a, b), ('iadd', ('iadd', a, 0), ('iadd', b, 0)))";
    assert_has(
        &applied(growing, "32 %2 = iadd %0, %1\n@sink (%2)").warnings,
        &["no end to the rule in line 1"],
    );
}

#[test]
fn rules_travel_in_a_pipeline_a_link_and_a_reproducer() {
    let rules = "# \"Two\", (2) &lt; 3\n(('imul', a, 2), ('ishl', a, 1))\n";
    let pipeline: Pipeline = format!("{}, opt_dce", step(rules)).parse().unwrap();
    assert_eq!(pipeline.to_string().parse::<Pipeline>().unwrap(), pipeline);

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, rules).unwrap();
    let (file, code) =
        (file.path().to_str().unwrap(), "32 %1 = load_const (2)\n32 %2 = imul %0, %1\n");
    assert_has(&nirlab(&["opt", "-", "--rules", file], code).out, &["ishl"]);
    let link = nirlab(&["link", "-", "--rules", file], code).out;
    assert_has(&nirlab(&["opt", link.trim()], "").out, &["ishl"]);
    assert_has(&nirlab(&["opt", "-"], format!("// passes: {pipeline}\n{code}")).out, &["ishl"]);
    assert_has(
        &nirlab(&["opt", "-", "-p", &step("(('imul', a), a)")], code).err,
        &["line 1 of the rules"],
    );
}

#[test]
fn a_verdict_shows_what_the_rule_assumes() {
    let output = nirlab(&["prove", "-"], "(('fadd(nsz)', 'a(is_finite)', 0.0), a)");
    assert_has(&output.out, &["fadd(a, 0.0) → a, nsz, if is_finite(a)", "proved"]);
}

#[test]
fn each_power_of_two_is_tried() {
    let divided = |op| {
        judged(&format!("(('{op}', a, '#b(is_pos_power_of_two)'), ('ushr', a, ('find_lsb', b)))"))
            .to_string()
    };
    assert_eq!(
        [divided("udiv"), divided("idiv")],
        ["proved at 8, 16, 32 and 64 bits", "wrong at 8 bits"]
    );
}
