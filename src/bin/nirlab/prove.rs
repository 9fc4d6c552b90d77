//! `nirlab prove`

use crate::files::read_rules;
use crate::messages::{CANNOT_TELL, DIFFERS, Ending, printable};
use crate::output;
use nirlab::check::judge_entry;
use nirlab::prove::{Judgement, Standing, to_smt};
use nirlab::rules::{RuleEntry, RuleSet};
use rayon::prelude::*;
use serde_json::json;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;

#[derive(clap::Args)]
pub struct ProveArguments {
    /// A file of rules as in nir_opt_algebraic.py, or `-` for standard input
    rules: String,
    /// Print the verdict on each rule as JSON
    #[arg(long)]
    json: bool,
    /// Print for each rule, in SMT-LIB, the question whether its two sides can differ
    #[arg(long, conflicts_with = "json")]
    smt: bool,
}

pub fn prove(arguments: &ProveArguments) -> Ending {
    let (_, set) = read_rules(&arguments.rules)?;
    let mut out = output::buffered(io::stdout());
    if arguments.smt {
        let mut has_skipped = set.computed > 0;
        for RuleEntry { line, rule, .. } in &set.entries {
            let rule = rule.as_ref().map_err(ToString::to_string);
            match rule.and_then(|rule| to_smt(rule).map_err(|skip| skip.to_string())) {
                Ok(query) => writeln!(out, "(echo \"line {line}\")\n{query}\n(reset)")?,
                Err(reason) => {
                    has_skipped = true;
                    writeln!(out, "; line {line} is skipped: {}", printable(&reason))?
                }
            }
        }
        out.flush()?;
        return Ok(if has_skipped { CANNOT_TELL.into() } else { ExitCode::SUCCESS });
    }
    let timed = |entry: &RuleEntry| {
        let start = Instant::now();
        (judge_entry(&set, entry), start.elapsed())
    };
    let (judgements, times): (Vec<_>, Vec<_>) =
        set.entries.par_iter().with_max_len(1).map(timed).unzip();
    if arguments.json {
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
    let has = |standing| judgements.iter().any(|it| it.verdict == standing);
    Ok(if has(Standing::Wrong) {
        DIFFERS.into()
    } else if has(Standing::Skipped) || set.computed > 0 {
        CANNOT_TELL.into()
    } else {
        ExitCode::SUCCESS
    })
}

fn write_text(out: &mut impl Write, set: &RuleSet, judgements: &[Judgement]) -> io::Result<()> {
    for (entry, judgement) in set.entries.iter().zip(judgements) {
        let sides = entry.rule.as_ref().map(|rule| printable(&rule.to_string()) + "\n    ");
        let (sides, verdict) = (sides.unwrap_or_default(), printable(&judgement.to_string()));
        writeln!(out, "line {}: {sides}{verdict}", entry.line)?;
        let rows = judgement.witness.iter().flat_map(|it| [&it.variables, &it.left, &it.right]);
        for (expression, value) in rows.flatten() {
            writeln!(out, "        {expression} = {value}")?;
        }
    }
    let count = |standing: Standing| {
        let count = judgements.iter().filter(|it| it.verdict == standing).count();
        format!("{count} {}", <&str>::from(standing))
    };
    let counts =
        [Standing::Proved, Standing::Tested, Standing::Wrong, Standing::Skipped].map(count);
    write!(out, "{}", counts.join(", "))?;
    if let computed @ 1.. = set.computed {
        write!(out, "; {computed} more are not read, since Python would have to compute them")?;
    }
    writeln!(out)
}
