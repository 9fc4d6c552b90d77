//! A view's request, and all that it is told in return.

use super::comparison::OptionEffect;
use super::explain::Shown;
use super::loaded::{Loaded, Stage};
use super::{Comparison, Explanation, Place, Problem, Session, StepSetting};
use crate::diff::{Counts, LineDiff};
use crate::ir::{Part, Shader, Span, sort_by_rank};
use crate::reproducer::View;
use crate::text::Locator;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub steps: Vec<StepSetting>,
    pub view: View,
    /// The list before an option changed, to learn which lines that option affects.
    #[serde(default)]
    pub previous_steps: Option<Vec<StepSetting>>,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Answer {
    /// About the input.
    pub problems: Vec<Problem>,
    /// The parts of the input that were not read: a start and an end for each, in UTF-16 units.
    /// Every line may have one, and a flat list crosses between threads far faster.
    pub skipped: Vec<u32>,
    /// One for each step of the request.
    pub steps: Vec<StepReport>,
    /// The lowerings outside the usual list that have something to do in the input.
    pub applicable: Vec<&'static str>,
    /// Missing if the input cannot be read, or a step has an error.
    pub comparison: Option<Comparison>,
    pub millis: f64,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StepReport {
    /// Whether the shader, as it reaches this step, has something for the pass to do.
    pub applies: bool,
    /// What it did, if it ran.
    pub counts: Option<Counts>,
    /// Why it changed nothing.
    pub idle: Option<String>,
    /// The passes within it that changed something, in order.
    pub parts: Vec<PartReport>,
    pub problems: Vec<Problem>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PartReport {
    /// From 1.
    pub round: usize,
    pub pass: &'static str,
    /// How many instructions there are before and after it.
    pub before: usize,
    pub after: usize,
}

impl Session {
    pub fn answer(&mut self, request: &Request) -> Answer {
        let start = (self.clock)();
        let view = request.view;
        let differs =
            |steps: &&Vec<_>| StepSetting::pipeline(steps) != StepSetting::pipeline(&request.steps);
        let earlier_result = request.previous_steps.as_ref().filter(differs).and_then(|steps| {
            let end = view.step.map_or(steps.len(), |step| steps.len().min(step.saturating_add(1)));
            self.result(view.shader, &StepSetting::pipeline(&steps[..end]).ok()?)
        });
        let loaded = self.select(view.shader);
        let mut answer = Answer {
            problems: loaded.problems.clone(),
            applicable: loaded.applicable(),
            ..Answer::default()
        };
        let mut skipped = loaded.skipped.clone();

        let shown = match view.against {
            Some(against) => self.compare_dumps(against, &mut answer, &mut skipped),
            None => self.run_steps(request, &mut answer),
        };
        if self.source.is_none() {
            answer.skipped = self.unread_parts(view, skipped);
        }
        if let Some(shown) = shown {
            let effect = earlier_result
                .map(|earlier| OptionEffect::new(&LineDiff::of_dumps(&earlier, &shown.after)));
            answer.comparison = Some(Comparison::new(&shown.diff, effect));
            self.shown = Some(shown);
        }
        answer.millis = (self.clock)() - start;
        answer
    }

    /// Explains a line of the last comparison.
    pub fn explain(&self, is_after: bool, line: usize) -> Explanation {
        self.shown
            .as_ref()
            .map(|shown| shown.explain(is_after, line, &self.text))
            .unwrap_or_default()
    }

    /// The lines of each side of the last comparison that come from a line of the input.
    pub fn lines_from(&self, line: u32) -> [Vec<usize>; 2] {
        let span = crate::source::SourceLines::of(&self.text).span(line);
        self.shown.as_ref().map(|shown| shown.lines_from(span)).unwrap_or_default()
    }

    fn compare_dumps(
        &self,
        against: usize,
        answer: &mut Answer,
        skipped: &mut Vec<Span>,
    ) -> Option<Shown> {
        let other = Loaded::new(against, self.read(against), &self.text);
        answer.problems.extend(other.problems);
        sort_by_rank(&mut answer.problems, |problem| problem.severity as u128);
        skipped.extend(other.skipped);
        let (before, after) = (other.as_written?, self.loaded.as_ref()?.as_written.clone()?);
        Some(Shown { diff: LineDiff::of_dumps(&before, &after), before, after, stages: Vec::new() })
    }

    fn run_steps(&mut self, request: &Request, answer: &mut Answer) -> Option<Shown> {
        let loaded = self.loaded.as_mut()?;
        let is_invalid = loaded.shader.is_none() && loaded.as_written.is_some();
        let mut current = loaded.as_written.clone();
        let (mut before, mut after) = (current.clone(), None);
        let (mut position, mut stages) = (0, Vec::new());
        for (index, setting) in request.steps.iter().enumerate() {
            let mut report = StepReport::default();
            let is_focus = request.view.step == Some(index);
            if is_focus {
                (before, stages) = (current.clone(), Vec::new());
            }
            let outcome = setting.parse().and_then(|step| {
                let Some(shader) = &current else { return Ok(None) };
                if is_invalid {
                    return if setting.on { Err(Problem::INVALID_INPUT.into()) } else { Ok(None) };
                }
                report.applies = !setting.on && (step.pass.applies)(shader);
                let stage = setting.on.then(|| loaded.stage(position, &step, shader, self.clock));
                stage.transpose().map_err(|failure| failure.to_string())
            });
            match outcome {
                Ok(Some(stage)) => {
                    (report.counts, report.idle) =
                        (Some(stage.counts), stage.run.idle_reason(&stage.step));
                    report.problems = Problem::from_journal(&self.text, &stage.run.journal);
                    report.applies = report.idle.is_none();
                    report.parts =
                        current.as_ref().map_or(Vec::new(), |input| parts(&stage, input));
                    let part = setting
                        .part
                        .filter(|_| is_focus)
                        .and_then(|part| stage.part(part, current.as_ref()?, self.clock));
                    (current, position) = (Some(stage.shader.clone()), position + 1);
                    match part {
                        Some((input, part)) => {
                            (before, after, stages) =
                                (Some(input), Some(part.shader.clone()), vec![part])
                        }
                        None => stages.extend(after.is_none().then_some(stage)),
                    }
                }
                Ok(None) => {}
                Err(message) => {
                    report.problems.push(Problem::error(message));
                    current = current.filter(|_| !setting.on);
                }
            }
            if is_focus && after.is_none() {
                after = current.clone();
            }
            answer.steps.push(report);
        }
        let (before, after) = (before?, after.or(current)?);
        let diff = LineDiff::of_passes(&before, &after);
        Some(Shown { diff, before, after, stages })
    }

    /// What was skipped within the shaders on view, and all outside them.
    fn unread_parts(&self, view: View, mut skipped: Vec<Span>) -> Vec<u32> {
        let shown = view.against.into_iter().chain([view.shader]);
        let mut spans: Vec<_> =
            shown.filter_map(|index| Some(self.contents.entries.get(index)?.span)).collect();
        sort_by_rank(&mut spans, |span| span.start.into());
        let mut start = 0;
        for span in spans.into_iter().chain([Span::new(self.text.len(), self.text.len())]) {
            skipped.extend((start < span.start).then_some(Span { start, end: span.start }));
            start = span.end;
        }
        sort_by_rank(&mut skipped, |span| span.start.into());
        let locator = &mut Locator::new(&self.text);
        skipped
            .into_iter()
            .map(|span| Place::of(locator, span))
            .flat_map(|place| [place.from, place.to])
            .collect()
    }
}

fn parts(stage: &Stage, input: &Shader) -> Vec<PartReport> {
    let mut count = input.instruction_count();
    let report = |&Part { round, pass, instructions: after, .. }: &Part| PartReport {
        round,
        pass,
        before: std::mem::replace(&mut count, after),
        after,
    };
    stage.run.journal.parts.iter().map(report).collect()
}
