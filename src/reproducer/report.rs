//! A bug report in Markdown, as GitLab and GitHub show it. All that comes from a user stays text.

use super::markdown::{code, fenced, folded, link_target, prose};
use super::unified;
use crate::check::{Finding, PROOF_ASSUMPTIONS, Verdict};
use crate::diff::{Counts, LineDiff};
use std::fmt::Write;

/// GitHub takes 65,536 characters in an issue, and GitLab more.
pub const MAX_REPORT: usize = 65_000;
/// A link of this length leaves room for the rest of a report.
pub const MAX_REPORT_LINK: usize = 60_000;

/// How many bytes each quoted block may have, from the most to the least.
const BLOCK_BYTES: [usize; 4] = [16_000, 4_000, 1_000, 250];

pub struct Report<'a> {
    /// Missing if it is too long.
    pub link: Option<&'a str>,
    /// The reproducer file, if the link opens only where its author is.
    pub reproducer: Option<String>,
    /// The input, if it is source and the reproducer does not show it.
    pub source: Option<&'a str>,
    /// `None` for two dumps.
    pub pipeline: Option<String>,
    pub finding: Option<&'a Finding>,
    pub note: &'a str,
    /// Which lines are selected, and their text.
    pub selection: Option<(String, String)>,
    pub diff: &'a LineDiff,
}

impl Report<'_> {
    /// The quoted blocks give way to a long link, since the link holds all that they show.
    pub fn to_markdown(&self) -> String {
        let mut diff: String = unified::lines(self.diff).map(|line| format!("{line}\n")).collect();
        diff.pop();
        let mut markdown = String::new();
        for block_bytes in BLOCK_BYTES {
            markdown = self.with_blocks_of(block_bytes, &diff);
            if markdown.len() <= MAX_REPORT {
                break;
            }
        }
        markdown
    }

    fn with_blocks_of(&self, block_bytes: usize, diff: &str) -> String {
        let fenced = |language, text: &str| fenced(language, text, block_bytes);
        let mut parts = Vec::new();
        parts.extend((!self.note.trim().is_empty()).then(|| prose(self.note.trim())));
        parts.push(match self.link {
            Some(link) => format!("[Open this reproducer in nirlab]({})", link_target(link)),
            None => "The link is too long for a tracker. Reduce the shader, or attach the reproducer file.".into(),
        });
        parts.extend(self.reproducer.as_deref().map(in_place_of_link));
        parts.push(self.facts());
        parts
            .extend(self.source.map(|source| folded("Source", &fenced("text", source.trim_end()))));
        if let Some(Verdict::Differs(found)) = self.finding.map(|it| &it.verdict) {
            parts.push(format!(
                "**Counterexample**\n\n{}",
                fenced("json", &found.inputs.to_string())
            ));
        }
        parts.extend(
            self.selection
                .iter()
                .map(|(title, text)| format!("**{title}**\n\n{}", fenced("text", text))),
        );

        let Counts { added, removed, changed, moved, .. } = self.diff.counts;

        let summary =
            format!("Diff: {added} added, {removed} removed, {} changed", changed + moved);
        parts.push(folded(&summary, &fenced("diff", diff)));
        parts.join("\n\n") + "\n"
    }

    fn facts(&self) -> String {
        let mut facts = format!("- **Version:** nirlab {}\n", env!("CARGO_PKG_VERSION"));
        facts += &match self.pipeline.as_deref() {
            None => "- **Compares:** two dumps".into(),
            Some("") => "- **Pipeline:** none".into(),
            Some(pipeline) => format!("- **Pipeline:** {}", code(pipeline)),
        };
        if let Some(Finding { verdict, is_proved, assumptions }) = self.finding {
            let proof = is_proved.then(|| format!("proved {PROOF_ASSUMPTIONS}"));
            let parts =
                [verdict.to_string()].into_iter().chain(proof).chain(assumptions.iter().cloned());
            let text = parts.collect::<Vec<_>>().join("; ");
            // A name in the message may hold backticks, so none of them can be trusted to mark code.
            let _ = write!(facts, "\n- **Check:** {}", code(&text.replace('`', "'")));
        }
        if let Some(Verdict::Differs(found)) = self.finding.map(|it| &it.verdict)
            && let Some(fix) = found.fix
        {
            let _ = write!(facts, "\n- **Closed by:** `{fix}=true`");
        }
        facts
    }
}

/// A reproducer is never cut, since a part of one reproduces nothing.
fn in_place_of_link(reproducer: &str) -> String {
    let warning = "That link is local: it opens only on the reporter's machine or network.";
    if reproducer.len() > BLOCK_BYTES[0] {
        return format!(
            "{warning} The reproducer is too long to quote. Reduce the shader, or attach the reproducer file."
        );
    }
    let quoted = folded("Reproducer", &fenced("text", reproducer.trim_end(), BLOCK_BYTES[0]));
    format!("{warning} Paste this reproducer into nirlab instead.\n\n{quoted}")
}
