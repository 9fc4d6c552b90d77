//! The checker denies by default: on pairs of each kind that it once got wrong, on each field in turn, and on
//! seeded changes of real dumps.

mod fields;
mod mutants;
mod one_judge;

use crate::cli::nirlab;
use crate::support::*;
use nirlab::check::Finding;
use nirlab::run::{Check, Checker};
use std::rc::Rc;

/// One side of a text in which «old¦new» marks what changes.
fn side(text: &str, which: usize) -> String {
    let mut parts = text.split('«');
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |done, part| {
        let (change, rest) = part.split_once('»').unwrap();
        done + change.split('¦').nth(which).unwrap() + rest
    })
}

/// Wraps code that may use %0, %1, %2, %4 and %10, the parts %5, %6 and %7 of that, and whose %99 is stored.
fn storing(code: &str) -> String {
    let constants = [0, 1, 2, 4].map(|n| format!("32 %{n} = load_const ({n})\n")).concat();
    let load =
        "32x4 %10 = @load_ubo (%0, %0)\n32 %5 = mov %10.x\n32 %6 = mov %10.y\n32x2 %7 = mov %10.xy";
    shader(
        "workgroup_size: 1, 1, 1",
        &format!("{constants}{load}\n{code}\n@store_ssbo (%99, %0, %0) (wrmask=x)"),
    )
}

fn finding(text: &str) -> Finding {
    let [before, after] = [0, 1].map(|which| Rc::new(read(&side(text, which))));
    Checker::of_dumps(&before, &after, &[], Check::default()).conclude()
}

fn word(finding: &Finding) -> &'static str {
    if finding.is_proved { "proved" } else { finding.verdict.word() }
}

#[test]
fn each_listed_pair_ends_as_it_should() {
    let mut wrong = Vec::new();
    for row in data("soundness/expected.tsv").lines().skip(1) {
        let [command, statuses, pattern, why] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!()
        };
        let argument = |word: &str| {
            if word.contains('.') { format!("soundness/{word}") } else { word.to_owned() }
        };
        let arguments: Vec<_> = command.split(' ').map(argument).collect();
        let output = nirlab(&arguments.iter().map(String::as_str).collect::<Vec<_>>(), "");
        let fits = pattern
            .strip_prefix('!')
            .map_or(output.out.contains(pattern), |it| !output.out.contains(it));
        if !fits || !statuses.contains(&output.status.to_string()) {
            wrong.push(format!("{command}: {why}\n{}{}", output.out, output.err));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_variation_gets_its_verdict() {
    let mut wrong = Vec::new();
    for case in data("soundness/variations.txt").split("\n=== ").skip(1) {
        let (title, text) = case.split_once('\n').unwrap();
        let found =
            finding(&if text.starts_with("shader:") { text.to_owned() } else { storing(text) });
        let fits = match title.split(':').next().unwrap() {
            "any" => word(&found) != "differs",
            "refused" => ["differs", "cannot tell"].contains(&word(&found)),
            expected => word(&found) == expected,
        };
        if !fits {
            wrong.push(format!("{title}\n    {}: {}", word(&found), found.reason()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn fragments_are_compared_in_full() {
    let gap = "32 %1 = iadd %50, %51\n...\nloop {\n32 %3 = phi %60, %5\n32 %6 = load_const (3)\n1 %4 = uge %3, %6
        if %4 {\nbreak\n}\n32 %7 = load_const (1)\n32 %5 = iadd %3, %7\n}\n32 %9 = «imul¦OP» %3, %52";
    for (text, expected) in [
        ("32 %3 = iadd %1, %2\n«¦32 %4 = imul %1, %2»", "cannot tell"),
        ("32 %3 = iadd %1, %2\n«32 %4 = imul %1, %2¦»\n32 %5 = «ior¦iand» %1, %2", "differs"),
        ("32 %3 = iadd %1, %2\n«¦32 %4 = load_const (1)»", "no difference"),
        (&gap.replace("OP", "imul"), "no difference"),
        (&gap.replace("OP", "iadd"), "differs"),
    ] {
        let found = finding(text);
        assert_eq!(word(&found), expected, "{text}\n{}", found.reason());
    }
}

#[test]
fn a_counterexample_that_no_run_confirms_is_no_verdict() {
    // The solver knows nothing of a sine, and so finds one that is 2.
    let code = "32 %11 = fsin %10.x\n32 %12 = load_const (0x40000000)\n1 %13 = feq %11, %12\n32 %99 = «b2i32 %13¦mov %0»";
    assert_has(&finding(&storing(code)).verdict.to_string(), &["cannot tell", "does not confirm"]);
}
