//! Gathers what a bug report says.

use crate::check::Verdict;
use crate::diff::LineDiff;
use crate::playground::{Session, Work};
use crate::reproducer::{self, Lines, MAX_REPORT_LINK, Report};
use serde::Serialize;

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BugReport {
    pub markdown: String,
    /// Why the report has no link, if so.
    pub no_link: Option<String>,
    /// Whether the link opens only on this machine or network. The report then quotes the reproducer.
    pub is_link_local: bool,
    /// The input under a line that names its passes, or the two dumps.
    pub file: String,
}

impl Session {
    /// Reports on the session's own input; that of `work` is not looked at.
    pub fn report(
        &mut self,
        work: &Work,
        verdict: Option<&Verdict>,
        base: &str,
    ) -> Result<BugReport, String> {
        let subject = self.subject(&work.steps, work.view)?;
        let verdict = verdict.filter(|_| subject.has_two_sides());
        let (input, view) = self.shared_part(work.view);
        let run_inputs = match verdict {
            Some(Verdict::Differs(found)) => found.inputs.to_string(),
            _ => work.run_inputs.clone(),
        };
        let (on_view, _) = self.excerpt(work.view);
        let file = match &subject.pipeline {
            Some(pipeline) => reproducer::file(pipeline, &on_view),
            None => on_view,
        };
        let link =
            Work { input, view, run_inputs, ..work.clone() }.link(base).and_then(|link| match link
                .len()
            {
                0..=MAX_REPORT_LINK => Ok(link),
                length => Err(format!(
                    "the link has {length} characters, and a tracker takes about {MAX_REPORT_LINK}"
                )),
            });
        let diff = match subject.pipeline {
            Some(_) => LineDiff::of_passes(&subject.before, &subject.after),
            None => LineDiff::of_dumps(&subject.before, &subject.after),
        };
        // The lines of a single step are not those of this diff. The link still shows them.
        let selection = work
            .lines
            .filter(|_| work.view.step.is_none())
            .and_then(|lines| selection(&diff, lines));
        let pipeline = subject.pipeline.as_ref().map(ToString::to_string);
        let is_link_local = link.as_deref().is_ok_and(reproducer::is_local);
        let report = Report {
            link: link.as_deref().ok(),
            reproducer: is_link_local.then(|| match self.language() {
                Some(_) => file.clone(),
                None => reproducer::printed_file(&subject),
            }),
            source: self.source_text().filter(|_| !is_link_local),
            pipeline,
            verdict,
            note: &work.note,
            selection,
            diff: &diff,
        };
        Ok(BugReport { markdown: report.to_markdown(), no_link: link.err(), is_link_local, file })
    }
}

fn selection(diff: &LineDiff, Lines { is_after, first, last }: Lines) -> Option<(String, String)> {
    let (listing, side) =
        if is_after { (&diff.after.listing, "after") } else { (&diff.before.listing, "before") };
    let last = last.min(listing.lines.len().checked_sub(1)?);
    let lines: Vec<_> = (first..=last).map(|line| listing.line(line)).collect();
    let title = match lines.len() {
        0 => return None,
        1 => format!("Line {}, {side}", first + 1),
        _ => format!("Lines {} to {}, {side}", first + 1, last + 1),
    };
    Some((title, lines.join("\n")))
}
