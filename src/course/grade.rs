//! Grades an attempt at an exercise by running it.

use super::exercise::PRINTF_COUNTER;
use super::rules::{self, MOST_RULES, Objection, Proofs};
use super::{Editable, Exercise, LogEnd, ShaderError, Sources, have_same_words};
use crate::check::{Check, Checker, Counterexample, Fault, Pair, Subject, Terms, Verdict};
use crate::interp::{Inputs, InputsError};
use crate::ir::Shader;
use crate::passes::{Chore, Pipeline, RULES_OPTION, StepError};
use crate::playground::{Sides, StepSetting, Work};
use crate::prove::Standing;
use crate::reproducer::{Tab, View, pair_file};
use crate::text::print;
use serde::Serialize;
use std::rc::Rc;

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Grade {
    pub is_solved: bool,
    /// Whether the checker could tell neither that it is right nor that it is wrong.
    #[serde(skip)]
    pub is_undecided: bool,
    pub message: String,
    /// A run in which the attempt goes wrong: a right shader before, and the attempt after.
    pub counterexample: Option<Box<Work>>,
}

impl Grade {
    fn wrong(message: String) -> Self {
        Self { is_solved: false, is_undecided: false, message, counterexample: None }
    }

    fn undecided(message: String) -> Self {
        Self { is_undecided: true, ..Self::wrong(message) }
    }
}

impl From<ShaderError> for Grade {
    fn from(error: ShaderError) -> Self {
        Self::wrong(format!("The shader has an error: {error}."))
    }
}

impl From<StepError> for Grade {
    fn from(error: StepError) -> Self {
        Self::wrong(format!("A pass has an error: {error}."))
    }
}

impl From<InputsError> for Grade {
    fn from(error: InputsError) -> Self {
        Self::wrong(format!("The inputs cannot be read: {error}."))
    }
}

impl From<Objection> for Grade {
    fn from(objection: Objection) -> Self {
        match objection {
            Objection::TooMany => {
                Self::wrong(format!("An answer may have {MOST_RULES} rules at most."))
            }
            Objection::Rule(line, judgement) if judgement.verdict == Standing::Wrong => {
                Self::wrong(format!(
                    "The rule in line {line} is wrong {}. “Edit and prove” shows values that break it.",
                    judgement.reason
                ))
            }
            Objection::Rule(line, judgement) => Self::undecided(format!(
                "The rule in line {line} is not proved, but only {}: {}.",
                <&str>::from(judgement.verdict),
                judgement.reason
            )),
        }
    }
}

impl Exercise {
    /// `sources` has all of its shaders that are source, and the attempt's.
    pub fn grade(&self, attempt: &Work, sources: &Sources) -> Grade {
        match (Grader { exercise: self, sources }).praise(attempt) {
            Ok(praise) => Grade { is_solved: true, ..Grade::wrong(praise) },
            Err(grade) => grade,
        }
    }
}

struct Grader<'a> {
    exercise: &'a Exercise,
    sources: &'a Sources,
}

/// What the checker has done without finding a fault.
struct Evidence {
    runs: u32,
    is_proved: bool,
}

impl Grader<'_> {
    /// What to say of a solution. Any other attempt fails with its grade.
    fn praise(&self, attempt: &Work) -> Result<String, Grade> {
        self.keep_to_the_task(attempt)?;
        match self.exercise.edit {
            Editable::Shader => {
                let start = &self.exercise.start.input;
                let evidence = self.keeps_meaning(start, &attempt.input, &Pipeline::default())?;
                Ok(self.describe(&[evidence]))
            }
            Editable::Passes | Editable::Rules => self.is_right_pass(&attempt.steps),
            Editable::Inputs => self.breaks_promise(attempt),
        }
    }

    fn is_right_pass(&self, steps: &[StepSetting]) -> Result<String, Grade> {
        let (exercise, passes) = (self.exercise, StepSetting::pipeline(steps)?);
        let mut evidence = Vec::new();
        for (number, text) in exercise.shaders().enumerate() {
            evidence.push(self.keeps_meaning(text, text, &passes).map_err(
                |grade| match number {
                    0 => grade,
                    _ => Grade {
                        message: format!("On shader {}: {}", number + 1, grade.message),
                        ..grade
                    },
                },
            )?);
        }
        let Proofs { proved, left_to_shaders } = rules::prove(steps, &exercise.start.steps)?;
        let mut praise = self.describe(&evidence);
        praise += match proved {
            0 => "",
            1 => " The rule is proved.",
            _ => " The rules are proved.",
        };
        if left_to_shaders > 0 {
            praise += " An expansion of an intrinsic cannot be proved by itself, so only the shaders vouch for it.";
        }
        if exercise.held_back() > 0 {
            praise += " Your teacher also grades it on what is held back.";
        }
        Ok(praise)
    }

    fn describe(&self, evidence: &[Evidence]) -> String {
        let runs: u32 = evidence.iter().map(|it| it.runs).sum();
        let shaders = if evidence.len() > 1 {
            format!(" of {} shaders", evidence.len())
        } else {
            String::new()
        };
        let proof = match (evidence.iter().all(|it| it.is_proved), self.exercise.ranges.is_empty())
        {
            (true, true) => ", and the solver has proved it for every input",
            (true, false) => ", and the solver has proved it for every input in range",
            (false, _) => "",
        };
        format!("The checker found nothing wrong in {runs} runs{shaders}{proof}.")
    }

    fn keep_to_the_task(&self, attempt: &Work) -> Result<(), Grade> {
        let running =
            |work: &Work| Vec::from_iter(work.steps.iter().filter(|step| step.on).cloned());
        let is_listed =
            |step: &StepSetting| self.exercise.start.steps.iter().any(|own| own.pass == step.pass);
        let without_rules = |work: &Work| {
            let mut steps = running(work);
            steps.iter_mut().for_each(|step| drop(step.options.remove(RULES_OPTION)));
            steps
        };
        let complaint = match self.exercise.edit {
            Editable::Shader => return Ok(()),
            _ if !have_same_words(&attempt.input, &self.exercise.start.input) => {
                "The shader must stay as it was"
            }
            Editable::Inputs if running(attempt) != running(&self.exercise.start) => {
                "The passes and their options must stay as they were"
            }
            Editable::Rules if without_rules(attempt) != without_rules(&self.exercise.start) => {
                "Change only the rules, and leave the passes as they were"
            }
            Editable::Passes if !running(attempt).iter().all(is_listed) => {
                "Use only the passes that were listed"
            }
            _ => return Ok(()),
        };
        Err(Grade::wrong(format!("{complaint}. Reset brings that back.")))
    }

    /// Holds `input` after the passes to what `original` means.
    fn keeps_meaning(
        &self,
        original: &str,
        input: &str,
        passes: &Pipeline,
    ) -> Result<Evidence, Grade> {
        let result = self.sources.lowered(input, passes, LogEnd::Last)?;
        let mut live = Shader::clone(&result);
        Chore::RemoveDeadCode.run(&mut live);
        if let Some(complaint) =
            self.exercise.quotas.iter().find_map(|quota| quota.complaint(&result, &live))
        {
            return Err(Grade::wrong(complaint));
        }
        let model = self.sources.lowered(original, &self.exercise.like, LogEnd::First)?;
        let ranges = self.exercise.ranges.clone();
        let terms = Terms { ranges, ..Terms::of_promises(&self.exercise.promise.promises()) };
        let subject = Subject::of_dumps(model, result, terms);
        // A probe names the inputs of the step's own shader.
        let probes = self.exercise.probes.iter().filter(|_| original == self.exercise.start.input);
        let mut evidence = Evidence { runs: 0, is_proved: false };
        for inputs in probes.cloned().map(Some).chain([None]) {
            let mut checker =
                Checker::of_pair(subject.pair(), Check { inputs, ..Check::default() });
            match checker.run_to_end() {
                Verdict::NoDifference { runs, .. } => {
                    evidence =
                        Evidence { runs: evidence.runs + runs, is_proved: checker.is_proved() }
                }
                Verdict::CannotTell(reason) => {
                    return Err(Grade::undecided(format!(
                        "The checker cannot judge this: {reason}."
                    )));
                }
                Verdict::Differs(found) => return Err(self.refute(*found, original, &subject)),
            }
        }
        Ok(evidence)
    }

    fn refute(&self, found: Counterexample, original: &str, subject: &Subject) -> Grade {
        let Subject { before: model, after: result, .. } = subject;
        let Counterexample { fault, message, inputs, .. } = found;
        let key = match fault {
            Fault::WrongValue(_) | Fault::Rounding => {
                " “Before” is what it should be, and “after” is yours."
            }
            _ => "",
        };
        // Showing the model could give the solution away, so the starting shader stands in where it can.
        let start = self.sources.lowered(original, &Pipeline::default(), LogEnd::Last).ok();
        let reference = start.filter(|start| acts_like(start, model, &inputs));
        let [reference, yours] =
            [reference.as_ref().unwrap_or(model), result].map(|shader| print(shader).text);
        let View { shader, against, .. } = Sides::TWO_DUMPS.view();
        let run = Work {
            input: pair_file([("reference", &reference), ("yours", &yours)]),
            view: View { shader, against, tab: Tab::Run, ..self.exercise.start.view },
            run_inputs: inputs.to_string(),
            ..Work::default()
        };
        let message = format!("It goes wrong on some inputs: {message}.{key}");
        Grade { counterexample: Some(Box::new(run)), ..Grade::wrong(message) }
    }

    fn breaks_promise(&self, attempt: &Work) -> Result<String, Grade> {
        let (given, passes) =
            (attempt.run_inputs.parse()?, StepSetting::pipeline(&self.exercise.start.steps)?);
        let before =
            self.sources.lowered(&self.exercise.start.input, &Pipeline::default(), LogEnd::Last)?;
        let after = self.sources.lowered(&self.exercise.start.input, &passes, LogEnd::Last)?;
        let pair = Pair::new(&before, &after, &passes.promises());
        pair.require_known_names(&given)?;
        // The Run panel fills in what inputs lack, so they are compared once filled in.
        let runs = pair.run(given, 0);
        let start = pair.run(self.exercise.start.run_inputs.parse()?, 0).inputs;
        if self.fixed_part(&runs.inputs) != self.fixed_part(&start) {
            let message = format!(
                "Change only `{}`. Reset brings the other inputs back.",
                self.exercise.free
            );
            return Err(Grade::wrong(message));
        }
        let check = Check { inputs: Some(runs.inputs), ..Check::default() };
        match Checker::of_passes(before, &passes, check).finish() {
            Verdict::Differs(found) => Ok(format!("With your inputs, {}.", found.message)),
            Verdict::CannotTell(reason) => {
                Err(Grade::wrong(format!("That run shows nothing: {reason}.")))
            }
            Verdict::NoDifference { .. } => {
                let touches = runs.after.trace.iter().filter_map(|event| event.access.as_ref());
                let last = touches.rev().find(|access| access.is_write);
                let detail = last
                    .map(|access| format!(" The first invocation ends in bounds: it {access}."));
                let detail = detail.unwrap_or_default();
                Err(Grade::wrong(format!("The lowered shader keeps its promise here.{detail}")))
            }
        }
    }

    /// The inputs without the part that the student may change.
    fn fixed_part(&self, inputs: &Inputs) -> Inputs {
        let mut fixed = inputs.clone();
        fixed.data.retain(|name, _| name.part() != self.exercise.free);
        fixed.printf_counter.take_if(|_| self.exercise.free == PRINTF_COUNTER);
        fixed
    }
}

/// Whether a shader leaves all the results that the model does on these inputs, with no more
/// accesses out of bounds or other incidents.
fn acts_like(shader: &Rc<Shader>, model: &Rc<Shader>, inputs: &Inputs) -> bool {
    let pair = Pair::new(model, shader, &[]);
    let runs = pair.run(inputs.clone(), 0);
    runs.after.incidents.len() <= runs.before.incidents.len()
        && pair.differences(&runs.inputs, &runs.before, &runs.after).is_empty()
}
