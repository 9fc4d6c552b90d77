//! Grades a hand-in, with the grader that the student had.

use super::{Attempt, HandIn, Homework, HomeworkError, StepAnswer, is_task};
use crate::course::{Exercise, LessonStep, LogEnd, Prediction, lowered};
use crate::passes::Pipeline;
use crate::playground::Work;
use crate::source::Compiled;
use std::error::Error;

/// Compiles source, and gives nothing for NIR. It fails only if the compiler cannot be run.
pub type Compile<'a> = &'a dyn Fn(&str) -> Result<Option<Compiled>, Box<dyn Error>>;

#[derive(Debug, PartialEq, Eq, strum::IntoStaticStr)]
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
    /// Fails for a hand-in to another lesson. One to another version of this one is graded, since
    /// most changes leave the tasks as they were.
    pub fn grade(self, hand_in: &HandIn, compiler: Compile) -> Result<Marks, HomeworkError> {
        if hand_in.lesson != self.lesson.title {
            return Err(HomeworkError::OtherLesson(hand_in.lesson.clone()));
        }
        let mut notes = Vec::new();
        if hand_in.fingerprint != self.fingerprint {
            notes.push("it was made for another version of the lesson".into());
        }
        let has_task = |answer: &&StepAnswer| self.tasks().any(|(_, it)| it.title == answer.step);
        let strays: Vec<_> = hand_in.answers.iter().filter(|answer| !has_task(answer)).collect();
        if let [StepAnswer { step, .. }, others @ ..] = &strays[..] {
            let more =
                if others.is_empty() { "".into() } else { format!(" and {} more", others.len()) };
            notes.push(format!("the lesson has no task for its answer to “{step:.100}”{more}"));
        }
        let marks = self.lesson.steps.into_iter().filter(is_task).map(|step| {
            let answer = hand_in.answers.iter().find(|answer| answer.step == step.title);
            answer.map_or(Mark::Blank, |answer| mark(step, answer, compiler))
        });
        Ok(Marks { marks: marks.collect(), notes })
    }
}

fn mark(step: LessonStep, answer: &StepAnswer, compiler: Compile) -> Mark {
    match (step.prediction, step.exercise, &answer.choice, &answer.attempt) {
        (Some(prediction), _, Some(choice), _) => mark_choice(&prediction, choice),
        (_, Some(exercise), _, Some(attempt)) => mark_attempt(exercise, attempt, compiler)
            .unwrap_or_else(|error| Mark::Undecided(error.to_string())),
        (_, _, None, None) => Mark::Blank,
        _ => Mark::Undecided("The answer is to another kind of task.".into()),
    }
}

fn mark_choice(prediction: &Prediction, choice: &str) -> Mark {
    match prediction.choices.iter().position(|known| known.markdown == choice) {
        _ if prediction.choices.get(prediction.answer).is_some_and(|it| it.markdown == choice) => {
            Mark::Right
        }
        Some(_) => Mark::Wrong(format!("The prediction was “{choice}”.")),
        None => Mark::Undecided(format!("“{choice:.100}” is none of the choices.")),
    }
}

/// Fails if the compiler cannot be run.
fn mark_attempt(
    exercise: Exercise,
    attempt: &Attempt,
    compiler: Compile,
) -> Result<Mark, Box<dyn Error>> {
    let start = exercise.start.clone();
    let own = compiler(&start.input)?;
    if let Err(error) = lowered(&start.input, own.clone(), &Pipeline::default(), LogEnd::Last) {
        return Ok(Mark::Undecided(format!("The lesson's own shader has an error: {error}.")));
    }
    let compiled = [(&start.input, own), (&attempt.input, compiler(&attempt.input)?)];
    let sources = compiled.into_iter().filter_map(|(text, it)| Some((text.clone(), it?))).collect();
    let Attempt { input, steps, run_inputs } = attempt.clone();
    let grade = exercise.with_sources(sources).grade(&Work { input, steps, run_inputs, ..start });
    Ok(match grade {
        _ if grade.is_solved => Mark::Right,
        _ if grade.is_undecided => Mark::Undecided(grade.message),
        _ => Mark::Wrong(grade.message),
    })
}
