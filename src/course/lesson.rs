//! Splits a lesson into steps.

use super::chapter::{Chapter, PROSE, chapters};
use super::locate::locate;
use super::{Editable, Exercise, Flaw, Mistake, Prediction, Prose, Scene};
use crate::limits::{self, Exceeded};
use crate::playground::Work;
use serde::Serialize;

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
    pub fn read(markdown: &str) -> Result<Self, Mistake> {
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
            if let Err(flaw) = lesson.add(chapter.clone()) {
                let reread = |mut chapter| LessonStep::read(&mut chapter, lesson.last_work()).err();
                return Err(locate(flaw, &chapter, &markdown, reread));
            }
        }
        if lesson.steps.is_empty() {
            return Err(Mistake::new(markdown.lines().count(), Flaw::NoStep));
        }
        Ok(lesson)
    }

    fn last_work(&self) -> Work {
        self.steps.last().map(|step| step.scene.work.clone()).unwrap_or_default()
    }

    fn add(&mut self, mut chapter: Chapter) -> Result<(), Flaw> {
        if self.title.is_empty() {
            self.title = chapter.title.into();
            self.summary = Prose::read(chapter.take(PROSE).unwrap_or_default());
        } else if self.steps.iter().any(|step| step.title == chapter.title) {
            return Err(Flaw::SameTitle);
        } else {
            let step = LessonStep::read(&mut chapter, self.last_work())?;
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
    /// A step keeps the `work` of the one before it, unless it brings a shader of its own.
    fn read(chapter: &mut Chapter, work: Work) -> Result<Self, Flaw> {
        let own =
            chapter.take("shader").map(|input| Work { input: input + "\n", ..Work::default() });
        let mut scene = Scene::of(own.unwrap_or(work));
        scene.set(&chapter.take("show").unwrap_or_default())?;
        if scene.work.input.is_empty() {
            return Err(Flaw::NoShader);
        }
        scene.compile()?;
        let exercise = chapter.take("exercise").map(|block| Exercise::read(&block, &scene.work));
        let exercise = exercise.transpose()?;
        let prediction =
            chapter.take("### Predict").map(|list| Prediction::read(&list, chapter, &scene));
        let prediction = prediction.transpose()?;
        if exercise.is_some() && prediction.is_some() {
            return Err(Flaw::TwoTasks);
        }
        // Whatever the student is to change must be on view.
        let edit = exercise.as_ref().map(|exercise| exercise.edit);
        let changed = prediction.as_ref().map_or(&scene.work, |asked| &asked.changed.work).clone();
        scene.shows_input |= edit == Some(Editable::Shader) || changed.input != scene.work.input;
        scene.shows_passes |= edit == Some(Editable::Passes) || changed.steps != scene.work.steps;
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
