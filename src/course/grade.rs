//! Grades an attempt at an exercise by running it.

use super::exercise::PRINTF_COUNTER;
use super::{Editable, Exercise, LogEnd, ShaderError, have_same_words, lowered};
use crate::check::{Check, Checker, Counterexample, Fault, Pair, Verdict};
use crate::interp::{Inputs, InputsError};
use crate::ir::Shader;
use crate::passes::{Chore, Pipeline, StepError};
use crate::playground::{Sides, StepSetting, Work};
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

impl Exercise {
    pub fn grade(&self, attempt: &Work) -> Grade {
        match self.praise(attempt) {
            Ok(praise) => Grade { is_solved: true, ..Grade::wrong(praise) },
            Err(grade) => grade,
        }
    }

    /// What to say of a solution. Any other attempt fails with its grade.
    fn praise(&self, attempt: &Work) -> Result<String, Grade> {
        self.keep_to_the_task(attempt)?;
        match self.edit {
            Editable::Shader => self.keeps_meaning(&attempt.input, &Pipeline::default()),
            Editable::Passes => {
                self.keeps_meaning(&attempt.input, &StepSetting::pipeline(&attempt.steps)?)
            }
            Editable::Inputs => self.breaks_promise(attempt),
        }
    }

    fn keep_to_the_task(&self, attempt: &Work) -> Result<(), Grade> {
        let running =
            |work: &Work| Vec::from_iter(work.steps.iter().filter(|step| step.on).cloned());
        let is_listed =
            |step: &StepSetting| self.start.steps.iter().any(|own| own.pass == step.pass);
        let complaint = match self.edit {
            Editable::Shader => return Ok(()),
            _ if !have_same_words(&attempt.input, &self.start.input) => {
                "The shader must stay as it was"
            }
            Editable::Inputs if running(attempt) != running(&self.start) => {
                "The passes and their options must stay as they were"
            }
            Editable::Passes if !running(attempt).iter().all(is_listed) => {
                "Use only the passes that were listed"
            }
            _ => return Ok(()),
        };
        Err(Grade::wrong(format!("{complaint}. Reset brings that back.")))
    }

    fn keeps_meaning(&self, input: &str, passes: &Pipeline) -> Result<String, Grade> {
        let result = self.lowered(input, passes, LogEnd::Last)?;
        let mut live = Shader::clone(&result);
        Chore::RemoveDeadCode.run(&mut live);
        if let Some(complaint) =
            self.quotas.iter().find_map(|quota| quota.complaint(&result, &live))
        {
            return Err(Grade::wrong(complaint));
        }
        let model = self.lowered(&self.start.input, &self.like, LogEnd::First)?;
        let (mut total, mut is_proved) = (0, false);
        for inputs in self.probes.iter().cloned().map(Some).chain([None]) {
            let check = Check { inputs, ..Check::default() };
            let mut checker = Checker::of_dumps(&model, &result, &self.promise.promises(), check);
            match checker.run_to_end() {
                Verdict::NoDifference { runs, .. } => {
                    (total, is_proved) = (total + runs, checker.is_proved())
                }
                Verdict::CannotTell(reason) => {
                    let message = format!("The checker cannot judge this: {reason}.");
                    return Err(Grade { is_undecided: true, ..Grade::wrong(message) });
                }
                Verdict::Differs(found) => return Err(self.refute(*found, &model, &result)),
            }
        }
        let proof = if is_proved { ", and the solver has proved it for every input" } else { "" };
        Ok(format!("The checker found nothing wrong in {total} runs{proof}."))
    }

    fn refute(&self, found: Counterexample, model: &Rc<Shader>, result: &Rc<Shader>) -> Grade {
        let Counterexample { fault, message, inputs, .. } = found;
        let key = match fault {
            Fault::WrongValue(_) | Fault::Rounding => {
                " “Before” is what it should be, and “after” is yours."
            }
            _ => "",
        };
        // Showing the model could give the solution away, so the starting shader stands in where it can.
        let start = self.lowered(&self.start.input, &Pipeline::default(), LogEnd::Last).ok();
        let reference = start.filter(|start| acts_like(start, model, &inputs));
        let [reference, yours] =
            [reference.as_ref().unwrap_or(model), result].map(|shader| print(shader).text);
        let View { shader, against, .. } = Sides::TWO_DUMPS.view();
        let run = Work {
            input: pair_file([("reference", &reference), ("yours", &yours)]),
            view: View { shader, against, tab: Tab::Run, ..self.start.view },
            run_inputs: inputs.to_string(),
            ..Work::default()
        };
        let message = format!("It goes wrong on some inputs: {message}.{key}");
        Grade { counterexample: Some(Box::new(run)), ..Grade::wrong(message) }
    }

    fn breaks_promise(&self, attempt: &Work) -> Result<String, Grade> {
        let (given, passes) =
            (attempt.run_inputs.parse()?, StepSetting::pipeline(&self.start.steps)?);
        let before = self.lowered(&self.start.input, &Pipeline::default(), LogEnd::Last)?;
        let after = self.lowered(&self.start.input, &passes, LogEnd::Last)?;
        let pair = Pair::new(&before, &after, &passes.promises());
        pair.require_known_names(&given)?;
        // The Run panel fills in what inputs lack, so they are compared once filled in.
        let runs = pair.run(given, 0);
        let start = pair.run(self.start.run_inputs.parse()?, 0).inputs;
        if self.fixed_part(&runs.inputs) != self.fixed_part(&start) {
            let message =
                format!("Change only `{}`. Reset brings the other inputs back.", self.free);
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

    fn lowered(
        &self,
        input: &str,
        passes: &Pipeline,
        end: LogEnd,
    ) -> Result<Rc<Shader>, ShaderError> {
        let source = self.sources.iter().find(|(text, _)| text == input);
        lowered(input, source.map(|(_, compiled)| compiled.clone()), passes, end)
    }

    /// The inputs without the part that the student may change.
    fn fixed_part(&self, inputs: &Inputs) -> Inputs {
        let mut fixed = inputs.clone();
        fixed.data.retain(|name, _| !self.is_free(name));
        fixed.printf_counter.take_if(|_| self.free == PRINTF_COUNTER);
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
