//! Runs each `tests/passes/PASS/NAME.nir`, and compares the result with `NAME.expected`.
//!
//! An input starts with a `// passes:` line and a comment that says what it shows. A line
//! `// show: remarks` adds the passes' remarks to the result. The checker must reach a verdict, unless a line
//! `// no verdict: REASON` says why it cannot.
//!
//! `npm run bless` writes the results to the `.expected` files. It refuses a result that is invalid,
//! that does not read back, or that breaks a promise although every known hole is closed.

use super::own_pipeline;
use crate::support::*;
use imara_diff::{Algorithm, Diff, InternedInput};
use nirlab::passes::{PASSES, Pipeline};
use nirlab::run::{Check, Checker, Verdict};
use nirlab::text;
use std::{fs, panic, path::Path, rc::Rc};

const FOLDER: &str = "tests/passes";

#[test]
fn every_file_gives_its_expected_result() {
    let mut failures = Vec::new();
    for (name, input) in files(FOLDER, ".nir") {
        if let Err(failure) = run_file(Path::new(&name), &input, is_blessing()) {
            failures.push(format!("{}: {failure}", name.trim_start_matches(&path(""))));
        }
    }
    assert!(
        failures.is_empty(),
        "\n{}\n\nFailing files: {}",
        failures.join("\n\n"),
        failures.len()
    );
}

#[test]
fn every_pass_has_files_and_none_is_overlooked() {
    for pass in PASSES {
        let folder = format!("{FOLDER}/{}", pass.name);
        assert!(Path::new(&path(&folder)).is_dir(), "{} has no tests in {folder}", pass.name);
    }
    for folder in fs::read_dir(path(FOLDER)).unwrap() {
        let pass = folder.unwrap().file_name().into_string().unwrap();
        if pass.starts_with('.') {
            continue;
        }
        for (name, input) in files(&format!("{FOLDER}/{pass}"), ".nir") {
            assert!(own_pipeline(&input).contains(&pass), "{name} does not run {pass}");
            let comment = input.lines().nth(1).unwrap_or_default();
            assert!(
                comment.starts_with("// ") && !comment.starts_with("// show:"),
                "the second line of {name} must say what it shows"
            );
        }
    }
    for (name, _) in files(FOLDER, ".expected") {
        assert!(Path::new(&name).with_extension("nir").exists(), "{name} has no input");
    }
}

fn run_file(file: &Path, input: &str, is_blessing: bool) -> Result<(), String> {
    // A panic in one file must not hide the failures of the others.
    let found = match panic::catch_unwind(|| result_of(input)) {
        Ok(result) => result?,
        Err(panic) => return Err(panic.downcast_ref().cloned().unwrap_or("it panicked".into())),
    };
    let expected_file = file.with_extension("expected");
    match fs::read_to_string(&expected_file) {
        Ok(expected) if expected == found => Ok(()),
        _ if is_blessing => fs::write(expected_file, found).map_err(|error| error.to_string()),
        Ok(expected) => Err(format!(
            "the result changed; if it is right, `npm run bless` accepts it\n{}",
            changed_lines(&expected, &found)
        )),
        Err(_) => Err(format!("it has no `.expected` file; `npm run bless` writes this\n{found}")),
    }
}

/// The verdict, warnings and remarks as comments, and then the shader.
fn result_of(input: &str) -> Result<String, String> {
    let pipeline = own_pipeline(input);
    let lowered = lower(pipeline, input);
    let printed = text::print(&lowered.shader).text;
    let reprinted = reprint(&printed);
    if reprinted != printed {
        return Err(format!("it reads back otherwise\n{}", changed_lines(&printed, &reprinted)));
    }

    let mut result = format!("// check: {}\n", verdict_on(pipeline, input)?);
    if lowered.remarks.is_empty() {
        result += "// nothing changed\n";
    }
    for warning in lowered.warnings.lines() {
        result += &format!("// warning: {warning}\n");
    }
    if input.lines().any(|line| line == "// show: remarks") {
        for remark in lowered.remarks.lines() {
            result += &format!("// remark: {remark}\n");
        }
    }
    Ok(result + &printed)
}

/// Leaves out the count of runs and the counterexample, which depend on how the checker searches.
fn verdict_on(pipeline: &str, input: &str) -> Result<String, String> {
    let check = |pipeline: &Pipeline| {
        let effort = Check { max_runs: 200, max_steps: 100_000, ..Check::default() };
        Checker::of_passes(Rc::new(read(input)), pipeline, effort).finish()
    };
    let pipeline: Pipeline = pipeline.parse().unwrap();
    let excuse = input.lines().find_map(|line| line.strip_prefix("// no verdict: "));
    match (check(&pipeline), excuse) {
        (Verdict::CannotTell(cause), Some(excuse)) => {
            Ok(format!("no verdict, since {excuse} ({cause})"))
        }
        (verdict, Some(_)) => Err(format!("it says `no verdict`, but there is one: {verdict}")),
        (Verdict::CannotTell(cause), None) => Err(format!(
            "cannot tell: {cause}; make it runnable, or say why in a line `// no verdict: …`"
        )),
        (Verdict::NoDifference { .. }, None) => Ok("no difference".into()),
        (differs @ Verdict::Differs(_), None) => {
            match check(&Pipeline(pipeline.0.into_iter().map(mended).collect())) {
                Verdict::NoDifference { .. } => Ok("differs only through a known hole".into()),
                verdict => Err(format!("{differs}\nWith every known hole closed: {verdict}")),
            }
        }
    }
}

fn changed_lines(expected: &str, found: &str) -> String {
    let diff = Diff::compute(Algorithm::Histogram, &InternedInput::new(expected, found));
    let (expected, found): (Vec<_>, Vec<_>) = (expected.lines().collect(), found.lines().collect());
    let mut text = String::new();
    for hunk in diff.hunks() {
        text += &format!("@@ line {}\n", hunk.before.start + 1);
        for line in hunk.before {
            text += &format!("-{}\n", expected[line as usize]);
        }
        for line in hunk.after {
            text += &format!("+{}\n", found[line as usize]);
        }
    }
    text
}
