//! Grades a hand-in, with the grader that the student had and the shaders that were held back.

use super::{Attempt, HandIn, Homework, HomeworkError, LessonText, StepAnswer, counterpart};
use crate::course::{Editable, Exercise, LessonStep, Prediction, Sources};
use crate::playground::Work;
use crate::source::Compiled;
use serde::{Deserialize, Serialize};
use std::error::Error;

/// Compiles source, and gives nothing for NIR. It fails only if the compiler cannot be run.
pub type Compile<'a> = &'a dyn Fn(&str) -> Result<Option<Compiled>, Box<dyn Error>>;

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "mark", content = "reason", rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Mark {
    Right,
    /// With the reason.
    Wrong(String),
    /// With the reason. A person has to look at it.
    Undecided(String),
    Blank,
}

#[derive(Debug)]
pub struct Marks {
    /// One for each of the lesson's tasks.
    pub marks: Vec<Mark>,
    /// What the teacher should know before trusting them.
    pub notes: Vec<String>,
}

impl Homework {
    /// Fails if there is nothing to grade, or nothing to grade it by.
    pub fn ensure_gradable(&self) -> Result<(), HomeworkError> {
        if self.tasks().next().is_none() {
            Err(HomeworkError::NoTasks)
        } else if self.lesson.steps.iter().any(LessonStep::lacks_answers) {
            Err(HomeworkError::Sealed)
        } else {
            Ok(())
        }
    }

    /// Fails for a hand-in to another lesson. One to another version of this one is graded, since
    /// most changes leave the tasks as they were.
    pub fn grade(&self, hand_in: &HandIn, compiler: Compile) -> Result<Marks, HomeworkError> {
        self.ensure_gradable()?;
        let sealed = LessonText::new(&self.sealed()?);
        let is_revised = ![&self.fingerprint, &sealed.fingerprint].contains(&&hand_in.fingerprint);
        let mut marker = Marker { compiler, is_revised, notes: Vec::new() };
        if is_revised {
            marker.notes.push("it was made for another version of the lesson".into());
        }
        if marker.find(&hand_in.lesson, &[&self.lesson.title]).is_none() {
            return Err(HomeworkError::OtherLesson(hand_in.lesson.clone()));
        }

        let titles: Vec<_> = self.tasks().map(|(_, step)| &*step.title).collect();
        let (mut answers, mut strays) = (vec![None; titles.len()], Vec::new());
        // An answer that names its task exactly comes first.
        let (exact, others): (Vec<_>, Vec<_>) =
            hand_in.answers.iter().partition(|it| titles.contains(&&*it.step));
        for answer in exact.into_iter().chain(others) {
            match marker.find(&answer.step, &titles).filter(|&task| answers[task].is_none()) {
                Some(task) => answers[task] = Some(answer),
                None => strays.push(answer),
            }
        }
        if let [StepAnswer { step, .. }, others @ ..] = &strays[..] {
            let more =
                if others.is_empty() { "".into() } else { format!(" and {} more", others.len()) };
            marker
                .notes
                .push(format!("the lesson has no task for its answer to “{step:.100}”{more}"));
        }
        let marks = self.tasks().zip(answers).map(|((_, step), answer)| {
            answer.map_or(Mark::Blank, |answer| marker.mark(step, answer))
        });
        Ok(Marks { marks: marks.collect(), notes: marker.notes })
    }
}

struct Marker<'a> {
    compiler: Compile<'a>,
    /// Whether the student had another version of the lesson.
    is_revised: bool,
    notes: Vec<String>,
}

impl Marker<'_> {
    /// In another version a typo may have been mended. A note says so.
    fn find(&mut self, text: &str, candidates: &[&str]) -> Option<usize> {
        let position = counterpart(text, candidates.iter().copied())?;
        if candidates[position] != text {
            self.is_revised.then_some(())?;
            self.notes.push(format!("“{text:.100}” is taken for “{:.100}”", candidates[position]));
        }
        Some(position)
    }

    fn mark(&mut self, step: &LessonStep, answer: &StepAnswer) -> Mark {
        match (&step.prediction, &step.exercise, &answer.choice, &answer.attempt) {
            (Some(prediction), _, Some(choice), _) => self.mark_choice(prediction, choice),
            (_, Some(exercise), _, Some(attempt)) => self
                .mark_attempt(exercise, attempt)
                .unwrap_or_else(|error| Mark::Undecided(error.to_string())),
            (_, _, None, None) => Mark::Blank,
            _ => Mark::Undecided("The answer is to another kind of task.".into()),
        }
    }

    fn mark_choice(&mut self, prediction: &Prediction, choice: &str) -> Mark {
        let choices: Vec<_> = prediction.choices.iter().map(|it| &*it.markdown).collect();
        let right = prediction.trial.as_ref().map(|trial| choices[trial.answer]);
        match self.find(choice, &choices) {
            Some(chosen) if Some(choices[chosen]) == right => Mark::Right,
            Some(_) => Mark::Wrong(format!("The prediction was “{choice}”.")),
            None => Mark::Undecided(format!("“{choice:.100}” is none of the choices.")),
        }
    }

    /// Fails if the compiler cannot be run.
    fn mark_attempt(&self, exercise: &Exercise, attempt: &Attempt) -> Result<Mark, Box<dyn Error>> {
        let Attempt { mut input, steps, run_inputs } = attempt.clone();
        // What the student could not edit may have been mended since.
        if self.is_revised && exercise.edit != Editable::Shader {
            input.clone_from(&exercise.start.input);
        }
        let mut sources = Sources::default();
        for text in exercise.shaders().chain([&*input]) {
            if sources.lack(text) {
                sources.0.extend((self.compiler)(text)?.map(|compiled| (text.into(), compiled)));
            }
        }
        if let Some(error) = exercise.broken_shader(&sources) {
            return Ok(Mark::Undecided(format!("The lesson's own shader has an error: {error}.")));
        }
        let grade =
            exercise.grade(&Work { input, steps, run_inputs, ..exercise.start.clone() }, &sources);
        Ok(match grade {
            _ if grade.is_solved => Mark::Right,
            _ if grade.is_undecided => Mark::Undecided(grade.message),
            _ => Mark::Wrong(grade.message),
        })
    }
}
