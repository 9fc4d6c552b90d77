//! An input, and what has been computed from it so far.

use super::comparison::OptionEffect;
use super::explain::Shown;
use super::*;
use crate::diff::{Changes, Counts, LineDiff, Matching};
use crate::ir::{Shader, Span, Text};
use crate::passes::{Pipeline, PipelineError, Step};
use crate::reproducer::View;
use crate::text::{Contents, Indexer, Locator, Reading, Severity, read_entry};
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
    /// The parts of the input that were not read, in UTF-16 units.
    pub skipped: Vec<(u32, u32)>,
    /// One for each step of the request.
    pub steps: Vec<StepReport>,
    /// Missing if the input or a step has an error.
    pub comparison: Option<Comparison>,
    pub millis: f64,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StepReport {
    /// Whether the shader, as it reaches this step, has what the pass looks for.
    pub applies: bool,
    /// What it did, if it ran.
    pub counts: Option<Counts>,
    /// Why it changed nothing.
    pub idle: Option<String>,
    pub problems: Vec<Problem>,
}

/// A pass that has run, and the shader after it.
pub(super) struct Stage {
    pub step: Step,
    pub run: StepRun,
    shader: Rc<Shader>,
    counts: Counts,
}

/// A shader that has been read, and the passes last run on it.
struct Loaded {
    index: usize,
    problems: Vec<Problem>,
    skipped: Vec<Span>,
    /// Missing if it has errors.
    shader: Option<Rc<Shader>>,
    stages: Vec<Rc<Stage>>,
}

pub struct Session {
    clock: Clock,
    text: String,
    contents: Contents,
    loaded: Option<Loaded>,
    /// It outlives a broken input, as the result on the page does.
    shown: Option<Shown>,
}

impl Session {
    pub fn new(clock: Clock) -> Self {
        Self {
            clock,
            text: String::new(),
            contents: Contents::default(),
            loaded: None,
            shown: None,
        }
    }

    /// Takes a new input and lists its shaders. `progress` hears how far that has got, from 0 to 1.
    pub fn load(&mut self, text: String, progress: impl FnMut(f64)) {
        self.contents = Indexer::new(&text).run(progress);
        (self.text, self.loaded) = (text, None);
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn outline(&self) -> Outline {
        let locator = &mut Locator::new(&self.text);
        let pipeline = self.own_pipeline();
        Outline {
            shaders: self
                .contents
                .entries
                .iter()
                .map(|entry| ShaderInfo::new(entry, locator))
                .collect(),
            trailing_passes: self.contents.trailing_passes.iter().map(Text::to_string).collect(),
            steps: pipeline
                .as_ref()
                .and_then(|pipeline| pipeline.as_ref().ok())
                .map(StepSetting::list),
            problem: pipeline
                .and_then(Result::err)
                .map(|problem| Problem { severity: Severity::Warning, ..problem }),
        }
    }

    /// What the input's `// passes:` line says.
    pub fn own_pipeline(&self) -> Option<Result<Pipeline, Problem>> {
        let (text, start) = self.contents.pipeline.as_ref()?;
        Some(text.parse().map_err(|PipelineError { range, message }| {
            let span = Span::new(*start as usize + range.start, *start as usize + range.end);
            Problem {
                place: Some(Place::of(&mut Locator::new(&self.text), span)),
                ..Problem::error(message)
            }
        }))
    }

    /// Reads one of the input's shaders, counting from 0.
    pub fn read(&self, shader: usize) -> Reading {
        read_entry(&self.text, &self.contents, shader)
    }

    /// How often each of these shaders has an op.
    pub fn count_op(&self, op: &str, shaders: &[usize]) -> Vec<usize> {
        let count = |&index: &usize| {
            self.contents.entries.get(index).map_or(0, |entry| entry.count_op(&self.text, op))
        };
        shaders.iter().map(count).collect()
    }

    /// Only the shaders that a view shows, as an input of their own, and the same view of that.
    pub fn excerpt(&self, view: View) -> (String, View) {
        let entries = view
            .against
            .into_iter()
            .chain([view.shader])
            .filter_map(|index| self.contents.entries.get(index));
        let dumps: Vec<_> = entries
            .map(|entry| {
                let label =
                    entry.label.as_deref().filter(|_| view.against.is_some()).unwrap_or_default();
                let heading = if view.against.is_some() {
                    format!("// dump: {label}\n")
                } else {
                    String::new()
                };
                heading + entry.text(&self.text) + "\n"
            })
            .collect();
        let (shader, against) = if dumps.len() == 2 { (1, Some(0)) } else { (0, None) };
        (dumps.join("\n"), View { shader, against, ..view })
    }

    /// What goes into a link: the whole input, but of a comparison or a long log only what is on view.
    pub fn shared_part(&self, view: View) -> (String, View) {
        const LONG_LOG: usize = 32 << 10;
        let count = self.contents.entries.len();
        let has_unseen_shaders =
            count > 1 + usize::from(view.against.is_some()) && view.shader < count;
        match has_unseen_shaders && (view.against.is_some() || self.text.len() > LONG_LOG) {
            true => self.excerpt(view),
            false => (self.text.clone(), view),
        }
    }

    /// A shader that reading refuses at once: one over a limit, or the first if there is none.
    pub fn refused_shader(&self) -> Option<usize> {
        let entries = &self.contents.entries;
        entries
            .iter()
            .position(|entry| entry.instructions > crate::limits::INSTRUCTIONS)
            .or(entries.is_empty().then_some(0))
    }

    /// The shader after all the passes, unless something is wrong.
    pub fn result(&mut self, shader: usize, pipeline: &Pipeline) -> Option<Rc<Shader>> {
        let clock = self.clock;
        let loaded = self.select(shader);
        let mut shader = loaded.shader.clone()?;
        for (position, step) in pipeline.0.iter().enumerate() {
            shader = loaded.stage(position, step, &shader, clock).ok()?.shader.clone();
        }
        Some(shader)
    }

    pub fn answer(&mut self, request: &Request) -> Answer {
        let start = (self.clock)();
        let view = request.view;
        let earlier_result = request.previous_steps.as_ref().and_then(|steps| {
            let end = view.step.map_or(steps.len(), |step| steps.len().min(step.saturating_add(1)));
            self.result(view.shader, &StepSetting::pipeline(&steps[..end]).ok()?)
        });
        let loaded = self.select(view.shader);
        let mut answer = Answer { problems: loaded.problems.clone(), ..Answer::default() };
        let mut skipped = loaded.skipped.clone();

        let shown = match view.against {
            Some(against) => self.compare_dumps(against, &mut answer, &mut skipped),
            None => self.run_steps(request, &mut answer),
        };
        answer.skipped = self.unread_parts(view, skipped);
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

    fn select(&mut self, index: usize) -> &mut Loaded {
        let loaded = self.loaded.take().filter(|loaded| loaded.index == index);
        let loaded = loaded.unwrap_or_else(|| self.load_shader(index));
        self.loaded.insert(loaded)
    }

    fn load_shader(&self, index: usize) -> Loaded {
        let reading = self.read(index);
        let is_valid = !reading.has_errors();
        let problems = Problem::from_diagnostics(&self.text, &reading.diagnostics);
        let shader = is_valid.then(|| Rc::new(reading.shader));
        Loaded { index, problems, skipped: reading.skipped, shader, stages: Vec::new() }
    }

    fn compare_dumps(
        &self,
        against: usize,
        answer: &mut Answer,
        skipped: &mut Vec<Span>,
    ) -> Option<Shown> {
        let other = self.load_shader(against);
        answer.problems.extend(other.problems);
        answer.problems.sort_by_key(|problem| problem.severity);
        skipped.extend(other.skipped);
        let (before, after) = (other.shader?, self.loaded.as_ref()?.shader.clone()?);
        Some(Shown { diff: LineDiff::of_dumps(&before, &after), before, after, stages: Vec::new() })
    }

    fn run_steps(&mut self, request: &Request, answer: &mut Answer) -> Option<Shown> {
        let loaded = self.loaded.as_mut()?;
        let mut current = loaded.shader.clone();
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
                report.applies = (step.pass.applies)(shader);
                let stage = setting.on.then(|| loaded.stage(position, &step, shader, self.clock));
                stage.transpose().map_err(|failure| failure.to_string())
            });
            match outcome {
                Ok(Some(stage)) => {
                    (report.counts, report.idle) =
                        (Some(stage.counts), stage.run.idle_reason(&stage.step));
                    report.problems = Problem::from_journal(&self.text, &stage.run.journal);
                    (current, position) = (Some(stage.shader.clone()), position + 1);
                    stages.extend(after.is_none().then_some(stage));
                }
                Ok(None) => {}
                Err(message) => {
                    report.problems.push(Problem::error(message));
                    current = current.filter(|_| !setting.on);
                }
            }
            if is_focus {
                after = current.clone();
            }
            answer.steps.push(report);
        }
        let (before, after) = (before?, after.or(current)?);
        let diff = LineDiff::of_passes(&before, &after);
        Some(Shown { diff, before, after, stages })
    }

    /// What was skipped within the shaders on view, and all outside them.
    fn unread_parts(&self, view: View, mut skipped: Vec<Span>) -> Vec<(u32, u32)> {
        let shown = view.against.into_iter().chain([view.shader]);
        let mut spans: Vec<_> =
            shown.filter_map(|index| Some(self.contents.entries.get(index)?.span)).collect();
        spans.sort_by_key(|span| span.start);
        let mut start = 0;
        for span in spans.into_iter().chain([Span::new(self.text.len(), self.text.len())]) {
            skipped.extend((start < span.start).then_some(Span { start, end: span.start }));
            start = span.end;
        }
        skipped.sort_by_key(|span| span.start);
        let locator = &mut Locator::new(&self.text);
        skipped
            .into_iter()
            .map(|span| Place::of(locator, span))
            .map(|place| (place.from, place.to))
            .collect()
    }
}

impl Loaded {
    /// Runs the pass at `position` of the pipeline, unless it and all before it are as last time.
    fn stage(
        &mut self,
        position: usize,
        step: &Step,
        input: &Rc<Shader>,
        clock: Clock,
    ) -> Result<Rc<Stage>, StepFailure> {
        if let Some(stage) = self.stages.get(position).filter(|stage| stage.step == *step) {
            return Ok(stage.clone());
        }
        self.stages.truncate(position);
        let mut shader = Shader::clone(input);
        let run = run_step(step, &mut shader, clock)?;
        let (counts, shader) = match run.journal.stamps.is_empty() {
            true => (Counts::default(), input.clone()),
            false => {
                (Changes::new(input, &shader, &Matching::by_id(input)).counts, Rc::new(shader))
            }
        };
        let stage = Rc::new(Stage { step: step.clone(), run, shader, counts });
        self.stages.push(stage.clone());
        Ok(stage)
    }
}
