//! A view's request, and all that it is told in return.

use super::comparison::OptionEffect;
use super::explain::{Shown, Trail};
use super::loaded::{Loaded, StepRecord, StepResult};
use super::{
    Comparison, Explanation, PlaygroundError, Problem, Session, StepFailure, StepSetting, TextRange,
};
use crate::check::Subject;
use crate::diff::{Counts, LineDiff};
use crate::ir::{Part, Shader, Span, sort_by_rank};
use crate::limits;
use crate::passes::{Group, Pipeline, StepError};
use crate::reproducer::View;
use crate::text::Locator;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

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
    /// What its result costs, if it can tell.
    pub summary: Option<String>,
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

/// Why a step of the list did not run.
#[derive(Debug, thiserror::Error)]
enum StepRefusal {
    #[error(transparent)]
    Setting(#[from] StepError),
    #[error("{}", Problem::INVALID_INPUT)]
    InvalidInput,
    #[error(transparent)]
    Failure(#[from] StepFailure),
    #[error("the passes have made over the limit of 8 million changes that can be shown")]
    LongJournals,
}

impl Session {
    pub fn answer(&mut self, request: &Request) -> Answer {
        let start = (self.clock)();
        let view = request.view;
        let differs = |steps: &&Vec<_>| !StepSetting::run_alike(steps, &request.steps);
        let earlier_result = request.previous_steps.as_ref().filter(differs).and_then(|steps| {
            let end = view.step.map_or(steps.len(), |step| steps.len().min(step.saturating_add(1)));
            self.result(view.shader, &StepSetting::pipeline(&steps[..end]).ok()?).ok()
        });
        let loaded = self.select(view.shader);
        let lowerings = Group::Lowerings.passes();
        let applicable =
            lowerings.filter(|pass| loaded.shader.as_deref().is_some_and(pass.applies));
        let mut answer = Answer {
            problems: loaded.problems.clone(),
            applicable: applicable.map(|pass| pass.name).collect(),
            ..Answer::default()
        };
        let mut skipped = loaded.skipped.clone();

        let trail = match view.against {
            Some(against) => self.compare_dumps(against, &mut answer, &mut skipped),
            None => self.run_steps(request, &mut answer),
        };
        if self.source.is_none() {
            answer.skipped = self.unread_parts(view, skipped);
        }
        if let Some(trail) = trail {
            let shown = Shown::new(trail, view.against.is_some(), self.form(view));
            let effect = earlier_result.map(|earlier| {
                OptionEffect::new(&LineDiff::of_dumps(&earlier, &shown.trail.after), &shown)
            });
            answer.comparison = Some(Comparison::new(&shown, effect));
            self.shown = Some(shown);
        }
        answer.millis = (self.clock)() - start;
        answer
    }

    /// What is run: the step on view alone, if there is one, and else all of them.
    pub(super) fn subject_on_view(
        &mut self,
        request: &Request,
    ) -> Result<Subject, PlaygroundError> {
        let whole = self.subject(&request.steps, request.view)?;
        let is_one_step = request.view.step.is_some() && request.view.against.is_none();
        let trail = is_one_step.then(|| self.run_steps(request, &mut Answer::default())).flatten();
        let Some(Trail { before, after, records }) = trail else { return Ok(whole) };
        let pipeline = Pipeline(records.iter().map(|record| record.step.clone()).collect());
        Ok(Subject { before, after, pipeline: Some(pipeline), ..whole })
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
    ) -> Option<Trail> {
        let other = Loaded::new(against, self.read(against), &self.text);
        answer.problems.extend(other.problems);
        sort_by_rank(&mut answer.problems, |problem| problem.severity as u128);
        skipped.extend(other.skipped);
        let (before, after) = (other.as_written?, self.loaded.as_ref()?.as_written.clone()?);
        Some(Trail { before, after, records: Vec::new() })
    }

    fn run_steps(&mut self, request: &Request, answer: &mut Answer) -> Option<Trail> {
        let input = self.select(request.view.shader).as_written.clone();
        // It ends at the first error, and then the later steps are only read.
        let mut whole =
            input.map(|input| Trail { before: input.clone(), after: input, records: Vec::new() });
        let mut focused = None;
        for (index, setting) in request.steps.iter().enumerate() {
            let before = whole.as_ref().map(|trail| trail.after.clone());
            answer.steps.push(self.run_setting(setting, whole.as_mut()).unwrap_or_else(
                |refusal| {
                    whole.take_if(|_| setting.on);
                    StepReport { problems: vec![Problem::error(refusal)], ..StepReport::default() }
                },
            ));
            if request.view.step == Some(index) {
                let sides = before.zip(whole.as_ref());
                focused = Some(sides.map(|(before, whole)| self.last_step(setting, before, whole)));
            }
        }
        focused.unwrap_or(whole)
    }

    /// Adds a step to the trail, if it is on.
    fn run_setting(
        &mut self,
        setting: &StepSetting,
        trail: Option<&mut Trail>,
    ) -> Result<StepReport, StepRefusal> {
        let step = setting.parse()?;
        let Some((loaded, trail)) = self.loaded.as_mut().zip(trail) else {
            return Ok(StepReport::default());
        };
        let is_valid = loaded.shader.is_some();
        if !setting.on {
            let applies = is_valid && (step.pass.applies)(&trail.after);
            return Ok(StepReport { applies, ..StepReport::default() });
        } else if !is_valid {
            return Err(StepRefusal::InvalidInput);
        }
        let StepResult { record, shader } =
            loaded.run(trail.records.len(), &step, &trail.after, self.clock)?;
        let idle = record.run.idle_reason(&step);
        let report = StepReport {
            applies: idle.is_none(),
            counts: Some(record.counts),
            idle,
            summary: record.run.journal.summary.clone(),
            parts: parts(&record, &trail.after),
            problems: Problem::from_journal(&self.text, &record.run.journal),
        };
        trail.after = shader;
        trail.records.push(record);
        let entries: usize = trail.records.iter().map(|record| record.entries()).sum();
        if entries > limits::JOURNAL_ENTRIES { Err(StepRefusal::LongJournals) } else { Ok(report) }
    }

    /// The step that `whole` has just taken from `before`, or the part of it that is chosen.
    fn last_step(&self, setting: &StepSetting, before: Rc<Shader>, whole: &Trail) -> Trail {
        let record = whole.records.last().filter(|_| setting.on);
        match setting.part.and_then(|part| record?.part(part, &before, self.clock)) {
            Some((before, part)) => {
                Trail { before, after: part.shader, records: vec![part.record] }
            }
            None => Trail {
                before,
                after: whole.after.clone(),
                records: Vec::from_iter(record.cloned()),
            },
        }
    }

    /// Adds all that lies outside the shaders on view to what was `skipped` within them.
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
            .map(|span| TextRange::of(locator, span))
            .flat_map(|place| [place.from, place.to])
            .collect()
    }
}

fn parts(record: &StepRecord, input: &Shader) -> Vec<PartReport> {
    let mut count = input.instruction_count();
    let report = |&Part { round, pass, instructions: after, .. }: &Part| PartReport {
        round,
        pass,
        before: std::mem::replace(&mut count, after),
        after,
    };
    record.run.journal.parts.iter().map(report).collect()
}
