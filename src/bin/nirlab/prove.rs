//! `nirlab prove`

use crate::input::read_text;
use crate::messages::{self, DIFFERS, Failure, Outcome, printable};
use crate::output;
use nirlab::playground::Problem;
use nirlab::prove::{Effort, Judgement, Standing, judge, to_smt};
use nirlab::rules::{Entry, RuleSet};
use rayon::prelude::*;
use serde_json::json;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;

/// A file's text and its rules, unless it has a mistake.
pub fn read_rules(path: &str) -> Result<(String, RuleSet), Failure> {
    let name = if path == "-" { "<stdin>" } else { path };
    let text = read_text(path).map_err(|error| Failure::input(name, "", &Problem::error(error)))?;
    let set = RuleSet::read(&text);
    for problem in Problem::from_diagnostics(&text, &set.errors) {
        messages::print(name, &text, &problem);
    }
    if !set.errors.is_empty() {
        Err(Failure::BadInput)
    } else if set.entries.is_empty() && set.computed == 0 {
        Err(Failure::input(
            name,
            "",
            &Problem::error("it has no rule, such as (('iadd', a, 0), a)"),
        ))
    } else {
        Ok((text, set))
    }
}

pub fn prove(path: &str, as_json: bool, as_smt: bool) -> Outcome {
    let (_, set) = read_rules(path)?;
    let mut out = output::buffered(io::stdout());
    if as_smt {
        for Entry { line, rule, .. } in &set.entries {
            match rule.as_ref().map_err(String::clone).and_then(to_smt) {
                Ok(query) => writeln!(out, "(echo \"line {line}\")\n{query}\n(reset)")?,
                Err(reason) => writeln!(out, "; line {line} is skipped: {}", printable(&reason))?,
            }
        }
        out.flush()?;
        return Ok(ExitCode::SUCCESS);
    }
    let timed = |entry: &Entry| {
        let start = Instant::now();
        (
            entry
                .rule
                .as_ref()
                .map_or_else(Judgement::skipped, |rule| judge(rule, Effort::default())),
            start.elapsed(),
        )
    };
    let (judgements, times): (Vec<_>, Vec<_>) =
        set.entries.par_iter().with_max_len(1).map(timed).unzip();
    if as_json {
        let rows =
            set.entries.iter().zip(&judgements).zip(times).map(|((entry, judgement), time)| {
                let mut row = json!(judgement);
                row["line"] = json!(entry.line);
                row["exact"] = json!(entry.rule.as_ref().ok().map(|rule| rule.is_exact()));
                row["milliseconds"] = json!(time.as_millis());
                row
            });
        output::write_list(&mut out, rows)?;
    } else {
        write_text(&mut out, &set, &judgements)?;
    }
    out.flush()?;
    let is_wrong = judgements.iter().any(|it| it.verdict == Standing::Wrong);
    Ok(if is_wrong { DIFFERS.into() } else { ExitCode::SUCCESS })
}

fn write_text(out: &mut impl Write, set: &RuleSet, judgements: &[Judgement]) -> io::Result<()> {
    for (entry, judgement) in set.entries.iter().zip(judgements) {
        let sides = entry.rule.as_ref().map(|rule| printable(&rule.to_string()) + "\n    ");
        writeln!(
            out,
            "line {}: {}{}",
            entry.line,
            sides.unwrap_or_default(),
            printable(&judgement.to_string())
        )?;
        let rows = judgement.witness.iter().flat_map(|it| [&it.variables, &it.left, &it.right]);
        for (expression, value) in rows.flatten() {
            writeln!(out, "        {expression} = {value}")?;
        }
    }
    let counts =
        [Standing::Proved, Standing::Tested, Standing::Wrong, Standing::Skipped].map(|standing| {
            format!(
                "{} {}",
                judgements.iter().filter(|it| it.verdict == standing).count(),
                <&str>::from(standing)
            )
        });
    write!(out, "{}", counts.join(", "))?;
    if set.computed > 0 {
        write!(
            out,
            "; {} more are not read, since Python would have to compute them",
            set.computed
        )?;
    }
    writeln!(out)
}
