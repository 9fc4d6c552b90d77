//! Splits a lesson into steps.

use super::chapter::{Chapter, PROSE, chapters};
use super::locate::locate;
use super::{Editable, Exercise, Flaw, Mistake, Prediction, Prose, Scene, Sources};
use crate::limits::{self, Exceeded};
use crate::playground::Work;
use crate::source::Language;
use serde::Serialize;
use std::collections::BTreeSet;

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Lesson {
    pub title: String,
    pub summary: Prose,
    pub steps: Vec<LessonStep>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LessonStep {
    pub title: String,
    /// Of its heading, from 1.
    pub line: usize,
    pub text: Prose,
    pub scene: Scene,
    pub prediction: Option<Prediction>,
    pub exercise: Option<Exercise>,
    pub hint: Option<Prose>,
    /// For when the prediction has been tried, or the exercise solved.
    pub afterwards: Option<Prose>,
}

impl Lesson {
    /// Shaders that are source are taken on trust.
    pub fn read(markdown: &str) -> Result<Self, Mistake> {
        Self::read_with(markdown, &Sources::default())
    }

    /// Those among the `sources` are held to all that NIR is.
    pub fn read_with(markdown: &str, sources: &Sources) -> Result<Self, Mistake> {
        if markdown.len() > limits::LESSON_BYTES {
            return Err(Mistake::new(1, Exceeded::Lesson));
        }
        let markdown = normalized(markdown);
        let mut lesson =
            Self { title: String::new(), summary: Prose::default(), steps: Vec::new() };
        for chapter in chapters(&markdown)? {
            if lesson.steps.len() == limits::LESSON_STEPS {
                return Err(Mistake::new(chapter.line, Exceeded::Lesson));
            }
            if let Err(flaw) = lesson.add(chapter.clone(), sources) {
                let reread =
                    |mut chapter| LessonStep::read(&mut chapter, lesson.last_work(), sources).err();
                return Err(locate(flaw, &chapter, &markdown, reread));
            }
        }
        if lesson.steps.is_empty() {
            return Err(Mistake::new(markdown.lines().count(), Flaw::NoStep));
        }
        Ok(lesson)
    }

    /// Each text that is source, once.
    pub fn source_texts(&self) -> BTreeSet<&str> {
        let mut texts = BTreeSet::new();
        for LessonStep { scene, prediction, exercise, .. } in &self.steps {
            let trials = prediction.iter().flat_map(|prediction| &prediction.trial);
            texts.extend(trials.map(|it| &it.changed).chain([scene]).map(|it| &*it.work.input));
            texts.extend(exercise.iter().flat_map(Exercise::shaders));
        }
        texts.retain(|text| Language::of(text).is_some());
        texts
    }

    fn last_work(&self) -> Work {
        self.steps.last().map(|step| step.scene.work.clone()).unwrap_or_default()
    }

    fn add(&mut self, mut chapter: Chapter, sources: &Sources) -> Result<(), Flaw> {
        if self.title.is_empty() {
            self.title = chapter.title.into();
            self.summary = Prose::read(chapter.take(PROSE).unwrap_or_default());
        } else if self.steps.iter().any(|step| step.title == chapter.title) {
            return Err(Flaw::SameTitle);
        } else {
            let step = LessonStep::read(&mut chapter, self.last_work(), sources)?;
            return chapter.finish().map(|()| self.steps.push(step));
        }
        chapter.finish()
    }
}

/// Without a byte order mark, carriage returns or blank lines at the end, which depend on the editor.
pub(super) fn normalized(markdown: &str) -> String {
    let text = markdown.trim_start_matches('\u{feff}').trim_end();
    text.replace("\r\n", "\n").replace('\r', "\n")
}

impl LessonStep {
    /// Whether it is of the students' copy, and lacks what it would be graded by.
    pub fn lacks_answers(&self) -> bool {
        self.prediction.as_ref().is_some_and(|prediction| prediction.trial.is_none())
            || self.exercise.as_ref().is_some_and(|exercise| exercise.held_back() > 0)
    }

    /// A step keeps the `work` of the one before it, unless it brings a shader of its own.
    fn read(chapter: &mut Chapter, work: Work, sources: &Sources) -> Result<Self, Flaw> {
        let own =
            chapter.take("shader").map(|input| Work { input: input + "\n", ..Work::default() });
        let mut scene = Scene::of(own.unwrap_or(work));
        scene.set(&chapter.take("show").unwrap_or_default())?;
        if scene.work.input.is_empty() {
            return Err(Flaw::NoShader);
        }
        scene.compile(sources)?;
        let exercise = Exercise::read(chapter, &scene.work, sources)?;
        let prediction = Prediction::read(chapter, &scene, sources)?;
        if exercise.is_some() && prediction.is_some() {
            return Err(Flaw::TwoTasks);
        }
        // Whatever the student is to change must be on view.
        let edit = exercise.as_ref().map(|exercise| exercise.edit);
        let trial = prediction.as_ref().and_then(|prediction| prediction.trial.as_ref());
        let changed = trial.map_or(&scene.work, |trial| &trial.changed.work).clone();
        scene.shows_input |= edit == Some(Editable::Shader) || changed.input != scene.work.input;
        scene.shows_passes |=
            edit.is_some_and(Editable::is_pipeline) || changed.steps != scene.work.steps;
        let has_task = exercise.is_some() || prediction.is_some();
        Ok(Self {
            title: chapter.title.into(),
            line: chapter.line,
            text: Prose::read(chapter.take(PROSE).unwrap_or_default()),
            hint: exercise.as_ref().and_then(|_| chapter.take("### Hint")).map(Prose::read),
            afterwards: has_task.then(|| chapter.take("### Afterwards")).flatten().map(Prose::read),
            prediction,
            scene,
            exercise,
        })
    }
}
