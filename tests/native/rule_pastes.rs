//! Rules as people paste them: from patches and mails, from old commits, and with arithmetic.

use crate::cli::nirlab;
use crate::rules::{applied, judged};
use crate::support::*;
use nirlab::prove::Standing;
use nirlab::rules::RuleSet;
use nirlab::text::Locator;

/// Each rule or reason to skip one, with its line, and then each mistake, with its place.
fn listed(text: &str) -> Vec<String> {
    let set = RuleSet::read(text);
    assert_eq!(set.computed, 0);
    let entries = set.entries.iter().map(|entry| match &entry.rule {
        Ok(rule) => format!("{} {rule}", entry.line),
        Err(reason) => format!("{} {reason}", entry.line),
    });
    let errors = set.errors.iter().map(|error| {
        let place = Locator::new(text).locate(error.span.start);
        format!("{}:{} {}", place.line, place.column, error.message)
    });
    entries.chain(errors).collect()
}

fn prefixed(prefix: &str, text: &str) -> String {
    text.lines().map(|line| format!("{prefix}{line}\n")).collect()
}

const OF_COMMIT: [&str; 4] =
    ["25 isub(a, a) → 0", "26 ior(a, -1) → -1", "30 imul(a, 4) → ishl(a, 2)", "33 ixor(a, a) → 0"];
const CUT_OFF: &str = "it is only a part of a rule";

#[test]
fn each_kind_of_paste_gets_its_verdict() {
    for (file, status, counts) in [
        ("patch.rules", 0, "2 proved, 0 tested, 0 wrong, 0 skipped"),
        ("commit.patch", 0, "4 proved, 0 tested, 0 wrong, 0 skipped"),
        ("shifted-constant.rules", 1, "1 wrong"),
        ("old-op.rules", 1, "1 wrong"),
        ("new-condition.rules", 1, "1 wrong"),
    ] {
        let output = nirlab(&["prove", &format!("rules/{file}")], "");
        assert_eq!(output.status, status, "{file}: {}", output.err);
        assert_has(&output.out, &[counts]);
    }
}

#[test]
fn a_commit_reads_as_its_new_side_however_it_has_travelled() {
    let patch = data("rules/commit.patch");
    let coloured = |line: &str| format!("\x1b[32m{line}\x1b[m\n");
    let (_, without_subject) = patch.split_once("right)").unwrap();
    for text in [
        patch.clone(),
        patch.replace('\n', "\r\n"),
        patch.replacen("From 3f", "commit 3f", 1).replace("Subject:", "   "),
        patch.lines().map(coloured).collect(),
        prefixed("    ", &patch),
        prefixed("> ", &patch),
        prefixed(">> ", &patch),
        prefixed("&gt; &gt; ", &patch),
        format!("Hi,\n\nOn Tuesday, you wrote:\n{}", prefixed("> ", without_subject)),
    ] {
        assert_eq!(listed(&text), OF_COMMIT, "{text}");
    }
}

#[test]
fn the_pass_reads_a_patch_as_prove_does() {
    let patch = data("rules/commit.patch");
    let lowered = applied(&patch, "32 %2 = isub %0, %0\n@sink (%2)");
    assert_has(&lowered.remarks, &["line 25 makes `isub(a, a)` into `0`"]);
}

#[test]
fn marks_need_no_headers() {
    assert_eq!(listed("-(('isub', a, a), 1),\n+(('isub', a, a), 0),"), ["2 isub(a, a) → 0"]);
    assert_eq!(listed("  (('isub', a, a),\n-  1),\n+  0),"), ["1 isub(a, a) → 0"]);
    assert_eq!(listed("+ # (('isub', a, a), 1),\n+ (('isub', x, x), 0)"), ["2 isub(x, x) → 0"]);
    // Before all rules, a minus is a bullet, unless a header says that it is a diff's.
    assert_eq!(listed("- (('isub', a, a), 1)\n- (('ior', a, a), a)").len(), 2);
    assert!(listed("@@ -1 +0,0 @@\n-(('isub', a, a), 1)").is_empty());
}

#[test]
fn arithmetic_at_the_start_of_a_line_is_no_mark() {
    assert_eq!(listed("(('ior', x, -1),\n-1),"), ["1 ior(x, -1) → -1"]);
    assert_eq!(listed("(('ior', x, 16\n  >> 2\n  - 1\n), x),"), ["1 ior(x, 8) → x"]);
    assert_eq!(listed("> (('ior', x, 16\n>   >> 2\n>  - 1\n> ), x),"), ["1 ior(x, 8) → x"]);
    assert_eq!(listed("(('fabs', x),\n math.inf),"), ["1 fabs(x) → inf"]);
}

#[test]
fn a_reply_may_interrupt_a_rule_and_offer_another() {
    let mail = "Ann wrote:\n> +  (('imul', a, 2),\n\nIsn't that slow (on some GPUs)? :) Try\n\
                (('iadd', a, 0), a),\n> +   ('iadd', a, a)),\nor this: (('ior', a, 0), a)\n";
    assert_eq!(listed(mail), ["2 imul(a, 2) → iadd(a, a)", "5 iadd(a, 0) → a", "7 ior(a, 0) → a"]);
}

#[test]
fn a_changed_rule_that_is_cut_off_is_skipped() {
    for (hunk, line) in [
        ("-   ('ishl', a, 2)),\n+   ('ishl', a, 1)),\n", 3),
        ("    ('ishl', a, 1),\n+   'options->x'),\n", 2),
        ("+   0),\n", 2),
        ("+   (op, a, b),\n", 2),
        ("-half = ('fmul', a, 0.4)\n+half = ('fmul', a, 0.5)\n", 3),
        ("+  (('iadd', a,\n     ('ineg', a)),\n", 2),
        ("   (('iadd', a,\n-    b,\n     ('ineg', a)),\n", 2),
    ] {
        assert_eq!(listed(&format!("@@ -9,2 +9,2 @@\n{hunk}")), [format!("{line} {CUT_OFF}")]);
    }
    assert_eq!(listed(">    ('ishl', a, 1)),\nWhy?"), [format!("1 {CUT_OFF}")]);
}

#[test]
fn a_name_that_a_loop_outside_the_hunk_may_bind_is_no_variable() {
    let rule = "+    (('ishl', a, s), a),\n";
    for header in ["\n@@ -9 +9 @@ for s in [0, 64]:", "+++ b/nir_opt_algebraic.py\n@@ -9 +9 @@"] {
        assert_has(&listed(&format!("{header}\n{rule}"))[0], &["3 Python would have to compute"]);
    }
}

#[test]
fn a_mistake_has_its_place_in_the_paste() {
    for (text, mistake) in [
        ("@@ -1 +1 @@\n-(('iadd', a), a),\n+(('iadd', a, 0), b),", "3:19 `b` is not"),
        ("Look:\n&gt; &gt; +  (('iadd', a, 0), ('inegg', a)),", "2:32 there is no op"),
        ("> (('iadd', a, 0), a\n", "1:3 this bracket"),
        ("(('iadd', a, 1 + 1 // 0), a)", "1:18 this divides by zero"),
        ("(('iadd', a, 1 << -1), a)", "1:14 this shifts by a negative"),
        ("(('iadd', a, 1.0 << 1), a)", "1:14 only integers"),
        ("(('iadd', a, 1 << 64), a)", "1:14 this is no number of up to 64 bits"),
        ("(('iadd', a, 1 +), a)", "1:17 expected a value"),
        ("(('iadd', a, 2 **", "1:16 expected a value"),
    ] {
        let found = listed(text);
        assert!(found.len() == 1 && found[0].starts_with(mistake), "{text}: {found:?}");
    }
}

/// The values are those that Python 3 prints.
#[test]
fn arithmetic_is_pythons() {
    for (expression, value) in [
        ("1 << 31", "0x80000000"),
        ("-(1 << 7)", "-128"),
        ("0xffffffff - 1", "0xfffffffe"),
        ("(1 << 64) - 1", "0xffffffffffffffff"),
        ("0X1E+1", "31"),
        ("~0", "-1"),
        ("-~5", "6"),
        ("1 << 2 + 1", "8"),
        ("1 | 6 ^ 3 & 5", "7"),
        ("10 - 3 - 2", "5"),
        ("2 + 3 * 4 % 5", "4"),
        ("-2 ** 2", "-4"),
        ("2 ** 3 ** 2", "512"),
        ("-7 // 2", "-4"),
        ("-7 % 3", "2"),
        ("7 % -3", "-2"),
        ("-1 >> 1000", "-1"),
        ("int(-2.5)", "-2"),
        ("2 ** -2", "0.25"),
        ("1e3 ** -7", "1e-21"),
        ("2 ** 0.5", "1.4142135623730951"),
        ("0.1 ** 2", "0.010000000000000002"),
        ("6 / 3", "2.0"),
        ("1.0 / 255.0", "0.00392156862745098"),
        ("-7.5 // 2", "-4.0"),
        ("1 // 0.1", "9.0"),
        ("-7.5 % 2", "0.5"),
        ("0.0 * -1", "-0.0"),
        ("math.pi / 2", "1.5707963267948966"),
        ("0.5 / pi", "0.15915494309189535"),
        ("-float('inf')", "-inf"),
        ("float(1 << 24)", "16777216.0"),
        ("math.sqrt(2)", "1.4142135623730951"),
        ("intBitsToFloat(0x3fc00000)", "1.5"),
    ] {
        let rule = format!("(('mov', a), {expression})");
        assert_eq!(listed(&rule), [format!("1 mov(a) → {value}")], "{expression}");
    }
    let verdict = |rule| judged(rule).verdict;
    assert_eq!(verdict("(('ine', ('iand', 'a@32', 1 << 31), 0), ('ilt', a, 0))"), Standing::Proved);
    assert_eq!(verdict("(('umod', 'a@32', 2**4), ('iand', a, 2**4))"), Standing::Wrong);
}

#[test]
fn what_is_too_large_or_no_arithmetic_is_not_computed() {
    for expression in [
        "9 ** 9 ** 9 ** 9",
        "1 << (1 << 100)",
        "(-2) ** 127 // -1",
        "(-8) ** 0.5",
        "2.0 ** 1.5",
        "2.0 ** 1e300",
        "1 / (2 ** 64 - 1)",
        "1 << b",
        "1 < 2",
        "math.cos(1) * 2",
    ] {
        let found = listed(&format!("(('iadd', a, b), {expression})"));
        assert_eq!(found, ["1 Python would have to compute a part of it"], "{expression}");
    }
    for link in ["-", "2 ** ", "(", "abs("] {
        let found = listed(&format!("(('mov', a), {}1)", link.repeat(100_000)));
        assert_has(&found[0], &["levels deep"]);
    }
    assert_eq!(listed(&format!("(('mov', a), {}0)", "1+".repeat(999))), ["1 mov(a) → 999"]);
}

#[test]
fn an_old_op_has_its_new_name() {
    assert_eq!(listed("(('fmov', ('imov', a)), a)"), ["1 mov(mov(a)) → a"]);
    assert_eq!(judged("(('inot', ('feq', a, b)), ('fne', a, b))").verdict, Standing::Proved);
    assert_has(&listed("(('fdot3', a, b), ('fdot_replicated3', a, b))")[0], &["fdot3_replicated"]);
    assert_has(&judged("(('fand', a, a), a)").to_string(), &["skipped", "`fand`"]);
    let lowered = applied("(('~fne', a, a), False)", "1 %2 = fneu %0, %0\n@sink (%2)");
    assert_has(&lowered.text, &["load_const (false)"]);
}
