//! Gathers what a bug report says.

use crate::check::{Finding, Verdict};
use crate::diff::LineDiff;
use crate::limits;
use crate::playground::{PlaygroundError, Session, Work};
use crate::reproducer::{self, MAX_REPORT, Report, SelectedLines};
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
    /// The shader under a line that names its passes, or the two dumps.
    pub file: String,
    /// All that the link holds.
    pub shared: Work,
}

impl Session {
    /// Reports on the session's own input; that of `work` is not looked at.
    pub fn report(
        &mut self,
        work: &Work,
        finding: Option<&Finding>,
        base: &str,
    ) -> Result<BugReport, PlaygroundError> {
        let shown = work.view.against.into_iter().chain([work.view.shader]);
        if shown.filter_map(|shader| self.nir(shader)).map(str::len).sum::<usize>()
            > limits::REPORTED_BYTES
        {
            return Err(PlaygroundError::LongReport);
        }
        let subject = self.subject(&work.steps, work.view)?;
        let finding = finding.filter(|_| subject.has_two_sides());
        let mut shared = work.with_input(self.shared_part(work.view)?);
        shared.definitions.clone_from(&self.definitions);
        if let Some(Verdict::Differs(found)) = finding.map(|it| &it.verdict) {
            shared.run_inputs = found.inputs.to_string();
        }
        let file = match &subject.pipeline {
            Some(pipeline) => reproducer::file(pipeline, &shared.input),
            None if self.language().is_some() => reproducer::printed_file(&subject),
            None => shared.input.clone(),
        };
        let link = shared.link_to_all(base);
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
        let write = |link: Option<&str>| {
            let is_link_local = link.is_some_and(reproducer::is_local);
            let report = Report {
                link,
                reproducer: is_link_local.then(|| match self.language() {
                    Some(_) => file.clone(),
                    None => reproducer::printed_file(&subject),
                }),
                source: self.source_text().filter(|_| !is_link_local),
                pipeline: pipeline.clone(),
                finding,
                note: &work.note,
                selection: selection.clone(),
                diff: &diff,
            };
            (report.to_markdown(), is_link_local)
        };
        let linked = link.and_then(|link| match write(Some(&link)) {
            (markdown, _) if markdown.len() > MAX_REPORT => {
                Err(PlaygroundError::LongLink(link.len()))
            }
            written => Ok(written),
        });
        let no_link = linked.as_ref().err().map(ToString::to_string);
        let (markdown, is_link_local) = linked.unwrap_or_else(|_| write(None));
        Ok(BugReport { markdown, no_link, is_link_local, file, shared })
    }
}

fn selection(
    diff: &LineDiff,
    SelectedLines { is_after, first, last }: SelectedLines,
) -> Option<(String, String)> {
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
