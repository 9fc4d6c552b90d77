//! An input, and what has been computed from it so far.

use super::explain::Shown;
use super::loaded::{Loaded, StepResult};
use super::{Clock, PlaygroundError, Problem, StepSetting};
use crate::check::{Log, Subject, Terms};
use crate::ir::{Shader, Span};
use crate::passes::{Pipeline, PipelineError};
use crate::reproducer::{View, pair_file};
use crate::source::{Compiled, Language};
use crate::text::{Contents, Indexer, Reading, TextForm, read_entry};
use std::rc::Rc;

pub struct Session {
    pub(super) clock: Clock,
    pub(super) text: String,
    pub(super) contents: Contents,
    /// If the text is source, its language and what it was compiled to.
    pub(super) source: Option<(Language, Compiled)>,
    pub(super) loaded: Option<Loaded>,
    /// See [`Terms::definitions`].
    pub definitions: String,
    /// The last comparison. It stays while the input is broken, since the page goes on showing it.
    pub(super) shown: Option<Shown>,
}

impl Session {
    pub fn new(clock: Clock) -> Self {
        Self {
            clock,
            text: String::new(),
            contents: Contents::default(),
            definitions: String::new(),
            source: None,
            loaded: None,
            shown: None,
        }
    }

    /// For a caller that measures no time.
    pub fn of(text: &str, compiled: Option<Compiled>) -> Self {
        let mut session = Self::new(|| 0.0);
        session.load_compiled(text.into(), compiled, |_| {});
        session
    }

    /// Takes a new input and lists its shaders. `progress` hears how far that has got, from 0 to 1.
    pub fn load(&mut self, text: String, progress: impl FnMut(f64)) {
        self.load_compiled(text, None, progress);
    }

    /// The same for what may be source. Without `compiled`, source has an error and no shaders.
    pub fn load_compiled(
        &mut self,
        text: String,
        compiled: Option<Compiled>,
        progress: impl FnMut(f64),
    ) {
        self.source = Language::of(&text)
            .map(|language| (language, compiled.unwrap_or_else(|| Compiled::missing(language))));
        self.contents = match &self.source {
            Some((_, compiled)) => compiled.contents(&text),
            None => Indexer::new(&text).run(progress),
        };
        (self.text, self.loaded) = (text, None);
    }

    /// `None` for NIR.
    pub fn language(&self) -> Option<Language> {
        self.source.as_ref().map(|&(language, _)| language)
    }

    /// Whether it is source for a canvas whose y grows upwards.
    pub fn rises(&self) -> bool {
        self.source.as_ref().is_some_and(|(_, compiled)| compiled.rises)
    }

    pub(super) fn form(&self, view: View) -> TextForm {
        view.form.unwrap_or(if self.source.is_some() { TextForm::Plain } else { TextForm::Mesa })
    }

    /// The text, if it is source.
    pub fn source_text(&self) -> Option<&str> {
        self.language().map(|_| &*self.text)
    }

    /// One of the input's shaders, as the text has it or as it was translated.
    pub(super) fn nir(&self, shader: usize) -> Option<&str> {
        match &self.source {
            Some((_, compiled)) => Some(&compiled.shaders.get(shader)?.nir),
            None => Some(self.contents.entries.get(shader)?.text(&self.text)),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn log(&self) -> Log<'_> {
        Log { text: &self.text, contents: &self.contents, definitions: &self.definitions }
    }

    /// The passes that are `written` out, or else those of the input's own line. A problem's place is in
    /// whichever text was read.
    pub fn pipeline(&self, written: Option<&str>) -> Result<Pipeline, Problem> {
        let (passes, text, start) = match (written, &self.contents.pipeline) {
            (Some(written), _) => (written, written, 0),
            (None, Some((own, start))) => (&**own, &*self.text, *start as usize),
            (None, None) => return Ok(Pipeline::default()),
        };
        passes.parse().map_err(|PipelineError { range, message }| {
            let span = Span::new(start + range.start, start + range.end);
            Problem::error(message).at(text, Some(span))
        })
    }

    /// Reads one of the input's shaders, counting from 0.
    pub fn read(&self, shader: usize) -> Reading {
        match &self.source {
            Some((_, compiled)) => compiled.read(&self.text, shader),
            None => read_entry(&self.text, &self.contents, shader),
        }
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
        let dump = |index: usize| Some((self.label(index), self.nir(index)?));
        match (view.against.and_then(dump), dump(view.shader)) {
            (Some(before), Some((_, after))) => {
                let after = (&*self.label_in_pair(view), after);
                (pair_file([before, after]), View { shader: 1, against: Some(0), ..view })
            }
            _ if self.source.is_some() => (self.text.clone(), view),
            (before, after) => {
                let text = after.or(before).map(|(_, text)| format!("{text}\n"));
                (text.unwrap_or_default(), View { shader: 0, against: None, ..view })
            }
        }
    }

    pub(super) fn label(&self, shader: usize) -> &str {
        let entry = self.contents.entries.get(shader);
        entry.and_then(|entry| entry.label.as_deref()).unwrap_or_default()
    }

    /// What to call a view's second dump outside its log. The verdict may rest on what the log says between
    /// the two, and the step's label has that.
    pub(super) fn label_in_pair(&self, view: View) -> String {
        let step = self.terms(view).label;
        if step.is_empty() { self.label(view.shader).into() } else { step }
    }

    /// What a view's two dumps are held to. A label counts if the second is the next state of the first.
    pub fn terms(&self, view: View) -> Terms {
        let previous = self.contents.entries.get(view.shader).and_then(|entry| entry.previous);
        let is_step = view
            .against
            .is_some_and(|against| previous == Some(against) || against + 1 == view.shader);
        Terms {
            label: if is_step { self.log().label(view.shader) } else { String::new() },
            definitions: self.definitions.clone(),
            ..Terms::default()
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

    /// The shader after all the passes.
    pub fn result(
        &mut self,
        shader: usize,
        pipeline: &Pipeline,
    ) -> Result<Rc<Shader>, PlaygroundError> {
        let clock = self.clock;
        let loaded = self.select(shader);
        let first_problem = || PlaygroundError::BadShader(loaded.problems.first().cloned());
        let mut shader = loaded.shader.clone().ok_or_else(first_problem)?;
        for (position, step) in pipeline.0.iter().enumerate() {
            shader = loaded
                .run(position, step, &shader, clock)
                .map_err(PlaygroundError::PassFails)?
                .shader;
        }
        Ok(shader)
    }

    /// What each step that is on leaves, with its place in the list.
    pub(super) fn results(
        &mut self,
        shader: usize,
        steps: &[StepSetting],
    ) -> Result<Vec<(usize, StepResult)>, PlaygroundError> {
        let (clock, mut results) = (self.clock, Vec::new());
        let mut state = self.result(shader, &Pipeline::default())?;
        for (index, setting) in steps.iter().enumerate().filter(|(_, setting)| setting.on) {
            let result = self.select(shader).run(results.len(), &setting.parse()?, &state, clock);
            let result = result.map_err(PlaygroundError::PassFails)?;
            state = result.shader.clone();
            results.push((index, result));
        }
        Ok(results)
    }

    /// The two sides that a view shows.
    pub fn subject(
        &mut self,
        steps: &[StepSetting],
        view: View,
    ) -> Result<Subject, PlaygroundError> {
        let before = self.result(view.against.unwrap_or(view.shader), &Pipeline::default())?;
        let pipeline = view.against.is_none().then(|| StepSetting::pipeline(steps)).transpose()?;
        let after = self.result(view.shader, pipeline.as_ref().unwrap_or(&Pipeline::default()))?;
        Ok(Subject { before, after, pipeline, terms: self.terms(view) })
    }

    pub(super) fn select(&mut self, index: usize) -> &mut Loaded {
        let loaded = self.loaded.take().filter(|loaded| loaded.index == index);
        let loaded = loaded.unwrap_or_else(|| Loaded::new(index, self.read(index), &self.text));
        self.loaded.insert(loaded)
    }
}
