//! Lowerings that are written in NIR.

use crate::cli::nirlab;
use crate::support::*;
use nirlab::ir::validate;
use nirlab::passes::Pipeline;
use nirlab::rules::{Expansions, RuleSet};
use nirlab::run::{Check, Checker, Verdict};
use nirlab::text::assist::Document;
use nirlab::text::{Locator, print};
use std::rc::Rc;

const GUARD: &str = "expand %value = @load_ssbo (%block, %offset) {
    %size = @get_ssbo_size (%block)
    %last = iadd %offset, bytes(%value) - 1
    %outside = uge %last, %size
    %safe = bcsel %outside, 0, %offset
    yield @load_ssbo (%block, %safe)
}";

/// Each round clears the lowest bit that is set.
const COUNT_BITS: &str = "expand %count = bit_count %x {
    loop {
        %left = phi %x, %fewer
        %so_far = phi 0, %more
        %done = ieq %left, 0
        if %done {
            break
        }
        %below = iadd %left, -1
        %fewer = iand %left, %below
        %more = iadd %so_far, 1
    }
    yield %so_far
}";

const ABSOLUTE: &str = "expand %r = iabs %x {
    %negative = ilt %x, 0
    if %negative {
        %negated = ineg %x
    } else {
    }
    yield phi %negated, %x
}";

fn step(rules: &str) -> String {
    format!("apply_rules(rules={})", serde_json::Value::from(rules))
}

/// A shader in which `code` makes `%2` of a loaded `%1`.
fn around(code: &str) -> String {
    let load = "32 %0 = load_const (0)\n32 %1 = @load_ssbo (%0, %0)";
    shader("", &format!("{load}\n{code}\n@store_ssbo (%2, %0, %0) (wrmask=x)"))
}

fn verdict(rules: &str, text: &str) -> Verdict {
    let pipeline = step(rules).parse().unwrap();
    Checker::of_passes(Rc::new(read(text)), &pipeline, Check::default()).finish()
}

/// Also holds the result to the validator, and reads it back.
#[track_caller]
fn expanded(rules: &str, text: &str) -> Lowered {
    let lowered = lower(&step(rules), text);
    read(&lowered.text);
    lowered
}

#[track_caller]
fn assert_same(rules: &str, text: &str) {
    let lowered = expanded(rules, text);
    assert_eq!((&*lowered.warnings, lowered.remarks.is_empty()), ("", false));
    let verdict = verdict(rules, text);
    assert!(matches!(verdict, Verdict::NoDifference { .. }), "{verdict}\n{}", lowered.text);
}

fn first_mistake(text: &str) -> String {
    let errors = RuleSet::read(text).errors;
    let error = errors.first().unwrap_or_else(|| panic!("no mistake in\n{text}"));
    let place = Locator::new(text).locate(error.span.start);
    format!("{}:{} {}", place.line, place.column, error.message)
}

#[test]
fn a_load_is_guarded_once_and_keeps_its_number_size_and_indices() {
    let code =
        "32 %0 = load_const (0)\n16x3 %1 = @load_ssbo (%0, %0) (access=readonly, align_mul=2)";
    let lowered = expanded(GUARD, &shader("", code));
    assert_eq!(
        ops(&lowered.shader)[1..],
        ["get_ssbo_size", "load_const", "iadd", "uge", "load_const", "bcsel", "load_ssbo"]
    );
    // Three halves take 6 bytes.
    let load = "16x3 %1 = @load_ssbo (%0 (0x0), %7) (access=readonly, align_mul=2)";
    assert_has(&lowered.text, &["load_const (0x00000005", load]);
    assert_same(GUARD, &around("32 %2 = @load_ssbo (%0, %1)"));
}

#[test]
fn ifs_loops_and_phis_compute_what_the_op_does() {
    assert_same(COUNT_BITS, &around("32 %2 = bit_count %1"));
    assert_same(ABSOLUTE, &around("32 %2 = iabs %1"));
    let labelled = "expand %r = b2i32 %c {\nblock b4:\nif %c {\nblock b5:\n} else {\nblock b6:\n}
        32 %7 = phi b6: 0, b5: 1\nyield %7\n}";
    assert_same(labelled, &around("1 %3 = ilt %1, %0\n32 %2 = b2i32 %3"));
    read(&expanded(COUNT_BITS, "32 %2 = bit_count %1").text);
}

#[test]
fn control_flow_goes_into_the_shaders_own() {
    let code = "32 %3 = load_const (3)\n32 %9 = load_const (1)\nloop {\n32 %4 = phi %0, %8\n32 %2 = phi %1, %7
        1 %5 = uge %4, %3\nif %5 {\nbreak\n}\n32 %6 = iabs %2\n32 %7 = bit_count %6\n32 %8 = iadd %4, %9\n}";
    assert_same(&format!("{COUNT_BITS}\n{ABSOLUTE}"), &around(code));
}

#[test]
fn a_wrong_expansion_differs() {
    let wrong = COUNT_BITS.replace("phi 0,", "phi 1,");
    assert!(matches!(verdict(&wrong, &around("32 %2 = bit_count %1")), Verdict::Differs(_)));
    let file = tempfile::NamedTempFile::new().unwrap();
    let (name, input) = (file.path().to_str().unwrap(), around("32 %2 = ineg %1"));
    let proved = "line 1: proved at 8, 16, 32 and 64 bits";
    for (result, status, verdict) in [("isub 0, %x", 0, proved), ("inot %x", 1, "line 1: wrong")] {
        std::fs::write(&file, format!("expand %r = ineg %x {{ yield {result} }}")).unwrap();
        let checked = nirlab(&["check", "-", "-p", "apply_rules", "--rules", name], &input);
        assert_eq!(checked.status, status, "{}{}", checked.out, checked.err);
        let judged = nirlab(&["prove", name], "");
        assert_eq!((judged.status, judged.out.contains(verdict)), (status, true), "{}", judged.out);
    }
}

#[test]
fn an_expansion_of_an_alu_op_is_judged_at_each_size_that_it_fits() {
    for (text, expected) in [
        // Only the solver finds the one number that this gets wrong.
        (
            "expand 32 %r = ineg %x { \n %is = ieq %x, 0x12345678\n %n = isub 0, %x\n yield bcsel %is, 0, %n }",
            &["line 1: wrong at 32 bits", "operand 1 = 305419896", "the expansion = 0"][..],
        ),
        ("expand 32x2 %r = ineg %x { yield isub 0, %x.yx }", &["line 1: wrong at 2 components"]),
        ("expand %r = ineg %x { yield isub 0, %x.x }", &["64 bits, for scalars only"]),
        (
            "expand %r = iabs %x {\n %s = ishr %x, 31\n %t = ixor %x, %s\n yield isub %t, %s }",
            &["wrong at 64 bits"],
        ),
        (
            "expand %r = inot %x if bits(%x) < 32 { yield isub -1, %x }\nexpand %r = inot %x { yield ineg %x }",
            &["line 1: proved at 8 and 16 bits", "line 2: wrong at 32 bits"],
        ),
        (
            "expand %r = fdiv %a, %b {\n %i = frcp %b\n yield fmul %a, %i }",
            &["line 1: tested", "rounds"],
        ),
        ("expand %r = ilt %a, %b { yield ult %a, %b }", &["line 1: wrong at 8 bits"]),
        ("expand @store_shared (%v, %o) {\n}", &["line 1: skipped: `store_shared` is no ALU op"]),
    ] {
        assert_has(&nirlab(&["prove", "-"], text).out, expected);
    }
}

#[test]
fn the_editor_completes_ops_names_and_statements() {
    let labels = |text: &str| -> Vec<String> {
        let found = Document::new(text.replace('|', ""))
            .complete_rules(text.find('|').unwrap() as u32, false);
        found.into_iter().flat_map(|it| it.options).map(|it| it.label).take(2).collect()
    };
    let head = "expand %r = ineg %old { yield %old }\nexpand %v = @load_ssbo (%block, %offset) (base=$base) {\n";
    for (text, first) in [
        ("exp|".into(), "expand"),
        ("expand %r = frexp_s|".into(), "frexp_sig"),
        ("expand @store_ssb|".into(), "@store_ssbo"),
        ("(('bitfield_rev|".into(), "bitfield_reverse"),
        (format!("{head}  yi|\n}}"), "yield"),
        (format!("{head}  %a = iadd %offset, $b|\n}}"), "$base"),
        (format!("{head}  yield @get_ssbo_s|\n}}"), "@get_ssbo_size"),
        (format!("{head}  yield @load_ssbo (%block, %offset) (acc|\n}}"), "access"),
    ] {
        let text: String = text;
        assert_eq!(labels(&text).first().map(|it| &**it), Some(first), "{text}");
    }
    assert_eq!(labels(&format!("{head}  yield iadd %o|\n}}")), ["%offset"]);
    assert_eq!(labels(&format!("{head}  // yi|\n}}")), [""; 0]);
}

#[test]
fn indices_are_matched_read_and_inherited() {
    let rules = "expand %v = @load_shared (%offset) (base=$base, align_offset=0) if $base > 0 {
        %sum = iadd %offset, $base
        yield @load_shared (%sum) (base=0, align_mul=bytes(%v) * 2)
    }
    expand @store_shared (%v, %offset) (wrmask=xy, access=$access) {
        @store_shared (%v.y, %offset) (wrmask=1 << 0, base=2 + 2)
        @store_global (0, %offset) (access=$access)
    }";
    let code = "32 %0 = undefined
        32x2 %1 = @load_shared (%0) (base=24, access=volatile, align_mul=4)
        32 %2 = @load_shared (%0) (base=0)
        32 %3 = @load_shared (%0) (base=8, align_offset=2)
        @store_shared (%1, %0) (base=0, wrmask=x)
        @store_shared (%1, %0) (base=0, wrmask=xy, access=coherent)";
    let pieces = [
        "load_const (0x00000018",
        "%1 = @load_shared (%5) (base=0, access=volatile, align_mul=16)",
        "%2 = @load_shared (%0) (base=0)",
        "%3 = @load_shared (%0) (base=8, align_offset=2)",
        "@store_shared (%1, %0) (base=0, wrmask=x)",
        "%6 = mov %1.y",
        "@store_shared (%6, %0) (base=4, wrmask=x, access=coherent)",
        "@store_global (%7 (0x0), %0) (access=coherent)",
    ];
    assert_has(&expanded(rules, &shader("", code)).text, &pieces);
}

#[test]
fn sizes_come_from_the_instruction() {
    let rules = "expand %r = isign %x if bits(%x) >= 16 or components(%x) == 3 {
        %sign = ishr %x, bits(%x) - 1
        %nonzero = ine %x, 0
        %one = b2i %nonzero
        yield ior %sign, %one
    }
    expand %r = fsat %x {
        (bits(%x))x(components(%x)) %above = fmax %x, 0
        yield fmin %above, 1
    }";
    for size in ["16", "32x4", "64x2", "8x3"] {
        assert_same(rules, &format!("{size} %1 = isign %0"));
    }
    assert_eq!(ops(&expanded(rules, "8 %1 = isign %0").shader), ["isign"]);
    assert_has(&expanded(rules, "16x2 %1 = fsat %0").text, &["0x3c00, 0x3c00", "fmin"]);
    let swizzled = "32x4 %1 = @load_param (param_idx=0)\n32x2 %2 = isign %1.wx";
    assert_has(&expanded(rules, swizzled).text, &["ishr %1.wx"]);
}

#[test]
fn an_instruction_whose_sizes_do_not_suit_stays_with_a_warning() {
    for (body, reason) in [
        ("yield iand %x, 0x7fffffff", "2147483647 does not fit 16 bits"),
        ("yield f2f32 %x", "this has 32 bits, but needs 16 bits"),
        ("yield %x.x", "this has 1 component, but needs 2"),
        ("yield %x.zw", "the swizzle reaches past 2 components"),
        ("%y = @read_first_invocation (%x)\nyield mov %y", "nothing says what size"),
        ("yield iadd %x, 1 / (bits(%x) - 16)", "divides by zero"),
    ] {
        let lowered = expanded(&format!("expand %r = fabs %x {{\n{body}\n}}"), "16x2 %1 = fabs %0");
        assert_has(&lowered.warnings, &["this fabs stays", "in line 2", reason]);
        assert_eq!(ops(&lowered.shader), ["fabs"]);
    }
}

#[test]
fn ops_that_the_tables_lack_get_a_meaning_without_the_pass() {
    let (expansions, errors) = Expansions::read(
        "expand %r = @triple_acme (%x) (extra=$n) {\n%t = twice_acme %x\n%u = iadd %t, %x\nyield iadd %u, $n\n}
         expand %r = twice_acme %x { yield iadd %x, %x }\nexpand @hint_acme { }",
    );
    assert_eq!(errors, []);
    let mut defined = read(&around("@hint_acme\n32 %2 = @triple_acme (%1) (extra=7)"));
    assert!(expansions.apply(&mut defined).unwrap().warnings.is_empty());
    let plain = read(&around("32 %3 = imul %1, 3\n32 %2 = iadd %3, 7"));
    let verdict =
        Checker::of_dumps(&Rc::new(plain), &Rc::new(defined), &[], Check::default()).finish();
    assert!(matches!(verdict, Verdict::NoDifference { .. }), "{verdict}");
    assert_has(&Expansions::read("(('iadd', a, 0), a),").1[0].message, &["expected an expansion"]);
}

#[test]
fn comments_are_the_reasons() {
    let rules =
        "// Negates.\nexpand %r = ineg %x {\n%a = mov %x\n// Flips\n// all bits.\n%b = inot %a
        %c = mov %b // Copies.\nyield iadd %c, 1\n}";
    let remarks = expanded(rules, "32 %1 = ineg %0").remarks;
    assert_eq!(remarks, "Negates.\nFlips all bits.\nCopies.\nFlips all bits.\nFlips all bits.\n");
    let remarks = expanded(GUARD, "32 %1 = @load_ssbo (%0, %0)").remarks;
    assert_has(&remarks, &["the expansion in line 1 replaces `load_ssbo`"]);
}

#[test]
fn rules_stand_beside_expansions_and_keep_their_lines() {
    let text = "(('isub', 0, a), ('imul', a, -1)),\r\n// é\r\nexpand %r = ineg %x { yield isub 0, %x }\r\n(('iadd', a, 0), a),";
    assert_eq!(RuleSet::read(text).rules().map(|(line, _)| line).collect::<Vec<_>>(), [1, 4]);
    let lowered = expanded(text, "32 %1 = ineg %0");
    assert_eq!((ops(&lowered.shader).pop(), &*lowered.warnings), (Some("imul"), ""));
    let misspelt = expanded("expand %r = inegg %x { yield %x }", "32 %1 = ineg %0");
    assert_has(&misspelt.warnings, &["did you mean `ineg`?"]);
}

#[test]
fn two_expansions_each_wrap_their_op_once() {
    let lowered = expanded(&format!("{GUARD}\n{GUARD}"), "32 %1 = @load_ssbo (%0, %0)");
    assert_eq!(lowered.text.matches("get_ssbo_size").count(), 2);
}

#[test]
fn what_has_no_end_or_passes_a_limit_is_refused() {
    let back = "expand %r = inot %x { yield ineg %x }";
    let nested = |op: &str, inner: &str| {
        let (open, close) = ("if true {\n".repeat(600), "}\n".repeat(600));
        format!("expand %r = {op} %x {{\n{open}%y = {inner} %x\n{close}yield %x\n}}\n")
    };
    for (rules, reason) in [
        (format!("expand %r = ineg %x {{ yield inot %x }}\n{back}"), "do not come to an end"),
        (format!("expand %r = ineg %x {{\n%y = inot %x\nyield inot %y\n}}\n{back}"), "to an end"),
        (nested("ineg", "inot") + &nested("inot", "mov"), "1,000 levels"),
        ("expand %r = ineg %x { yield @load_deref (%x) }".into(), "an invalid shader"),
    ] {
        let mut shader = read(&around("32 %2 = ineg %1"));
        let before = print(&shader).text;
        assert_has(
            &Expansions::read(&rules).0.apply(&mut shader).unwrap_err().to_string(),
            &[reason],
        );
        assert_eq!(print(&shader).text, before);
    }
    let endless = step(&format!("expand %r = ineg %x {{ yield inot %x }}\n{back}"));
    let refused = nirlab(&["opt", "-", "-p", &endless], "32 %1 = ineg %0");
    assert_has(&refused.err, &["do not come to an end"]);
    assert_ne!(refused.status, 0);
    let checked = nirlab(&["check", "-", "-p", &endless], around("32 %2 = ineg %1"));
    assert_ne!(checked.status, 0, "{}{}", checked.out, checked.err);
}

#[test]
fn each_mistake_has_its_line_and_column() {
    for (body, expected) in [
        ("yield iadd %x, %y", "2:16 %y is not defined"),
        ("yield iadd %x", "2:7 `iadd` takes 2 operands, not 1"),
        ("yield iaddd %x, 1", "2:1 there is no op `iaddd`; did you mean `iadd`?"),
        ("yield imlu %x, 2", "2:1 there is no op `imlu`; did you mean `imul`?"),
        ("%x = inot %x\nyield %x", "2:1 %x is defined twice"),
        ("%y = inot %x", "1:1 this op has a value"),
        ("yield %r", "2:7 %r is being replaced"),
        ("yield %x\n%y = inot %x", "3:1 nothing can follow `yield`"),
        ("yield iadd %x, $base", "2:16 the first line names no index `$base`"),
        ("yield iadd %x, 1 +", "2:16 expected a value here"),
        ("yield iadd %x, size", "2:16 expected a value such as `%x`"),
        ("yield iadd %x, bits(%x) // 8", "2:28 this is a comment"),
        ("yield @load_shared (%x) (bsae=0)", "2:26 there is no index `bsae`"),
        ("yield @load_shared (%x) (base=b)", "2:26 this index cannot have that value"),
        ("break\nyield %x", "2:1 "),
        ("if true {\n%y = inot %x\n}\nyield %y", "5:1 %y "),
        ("if true {\n}\nyield phi %x", "4:1 a phi needs one operand for each block"),
        ("if true {\nyield %x\n}", "3:1 `yield` must be the last line"),
        ("loop {\nyield %x", "1:1 this expansion has no `}`"),
        ("return\nyield %x", "2:1 expected an ALU op or an intrinsic"),
    ] {
        let found = first_mistake(&format!("expand %r = ineg %x {{\n{body}\n}}"));
        assert!(found.starts_with(expected), "{found}\nfor\n{body}");
    }
    assert_has(&first_mistake("+expand %r = ineg %x {\n+yield %x\n+}"), &["take the marks"]);
    let deep = format!("expand %r = ineg %x {{ yield {}1{} }}", "(".repeat(999), ")".repeat(999));
    assert_has(&first_mistake(&deep), &["levels deep"]);
}

#[test]
fn no_slip_in_an_expansion_panics_or_leaves_an_invalid_shader() {
    let original = read(&around("32 %3 = iabs %1\n32 %2 = bit_count %3"));
    for text in [GUARD, COUNT_BITS, ABSOLUTE] {
        for at in 0..text.len() {
            for slip in
                ["", "é", "(", ")", "{", "}", "\n", ",", "%", "$", "=", ".y", "//", "/*", "1"]
            {
                let text = format!("{}{slip}{}", &text[..at], &text[at + 1..]);
                let mut shader = original.clone();
                let outcome = RuleSet::read(&text).expansions.apply(&mut shader);
                assert!(outcome.is_ok() && validate(&shader).is_empty(), "{outcome:?}\n{text}");
            }
        }
    }
}

#[test]
fn the_examples_equal_the_built_in_passes() {
    let partial_store = "32 %0 = load_const (0)\n32 %1 = @load_ssbo (%0, %0)
        32x4 %2 = @load_ssbo (%0, %1)\n@store_ssbo (%2, %0, %1) (wrmask=y)
        32 %3 = @ssbo_atomic (%0, %1, %1) (atomic_op=iadd)
        32 %4 = @ssbo_atomic_swap (%0, %3, %1, %3) (atomic_op=cmpxchg)";
    let all_sizes = "32x2 %3 = frexp_sig %0\n32x2 %4 = frexp_exp %0
        16 %5 = frexp_sig %1\n32 %6 = frexp_exp %1\n64 %7 = frexp_sig %2\n32 %8 = frexp_exp %2";
    for (name, pass, other) in [
        ("27-expand-buffers", "lower_robust_buffer_access(no_wrap)", &*shader("", partial_store)),
        ("28-expand-frexp", "lower_frexp(exact)", all_sizes),
    ] {
        let example = files("www/examples", &format!("{name}.nir")).remove(0).1;
        let own = example.lines().next().unwrap().strip_prefix("// passes: ").unwrap();
        for text in [&*example, other] {
            let [built_in, written] = [pass, own].map(|pipeline| {
                let lowered = lower(pipeline, text);
                assert_eq!((&*lowered.warnings, lowered.remarks.is_empty()), ("", false));
                Rc::new(lowered.shader)
            });
            let own: Pipeline = own.parse().unwrap();
            for checker in [
                Checker::of_dumps(&built_in, &written, &[], Check::default()),
                Checker::of_dumps(&written, &built_in, &[], Check::default()),
                Checker::of_passes(Rc::new(read(text)), &own, Check::default()),
            ] {
                let verdict = checker.finish();
                assert!(matches!(verdict, Verdict::NoDifference { .. }), "{name}: {verdict}");
            }
        }
    }
}
