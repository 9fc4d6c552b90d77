//! Grades an attempt at an exercise by running it.

use super::exercise::PRINTF_COUNTER;
use super::{Editable, Exercise, have_same_words, inputs, pipeline};
use crate::check::{Check, Checker, Comparison, Counterexample, Fault, Pair, Verdict};
use crate::interp::Inputs;
use crate::ir::Shader;
use crate::passes::Pipeline;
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

impl From<String> for Grade {
    fn from(message: String) -> Self {
        Self { is_solved: false, is_undecided: false, message, counterexample: None }
    }
}

impl Exercise {
    pub fn grade(&self, attempt: &Work) -> Grade {
        let outcome = self.keep_to_the_task(attempt).and_then(|()| match self.edit {
            Editable::Shader => self.keeps_meaning(&attempt.input, &Pipeline::default()),
            Editable::Passes => self.keeps_meaning(&attempt.input, &passes_of(attempt)?),
            Editable::Inputs => self.breaks_promise(attempt),
        });
        outcome
            .map_or_else(|failure| failure, |message| Grade { is_solved: true, ..message.into() })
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
        Err(format!("{complaint}. Reset brings that back.").into())
    }

    fn keeps_meaning(&self, input: &str, passes: &Pipeline) -> Result<String, Grade> {
        let result = self.compile(input, passes)?;
        let mut live = Shader::clone(&result);
        pipeline("opt_dce")?.run(&mut live);
        if let Some(complaint) =
            self.quotas.iter().find_map(|quota| quota.complaint(&result, &live))
        {
            return Err(complaint.into());
        }
        let model = self.compile_state(&self.start.input, &self.like, 0)?;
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
                    return Err(Grade { is_undecided: true, ..message.into() });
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
            Fault::WrongValue(_) | Fault::Rounding { .. } => {
                " “Before” is what it should be, and “after” is yours."
            }
            _ => "",
        };
        // The model may be the solution. The shader that the student started from mostly does as well.
        let start = self.compile(&self.start.input, &Pipeline::default()).ok();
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
        Grade { counterexample: Some(Box::new(run)), ..message.into() }
    }

    fn breaks_promise(&self, attempt: &Work) -> Result<String, Grade> {
        let given = inputs(&attempt.run_inputs)
            .map_err(|error| format!("The inputs cannot be read: {error}."))?;
        let passes = passes_of(&self.start)?;
        let before = self.compile(&self.start.input, &Pipeline::default())?;
        let pair =
            Pair::new(&before, &self.compile(&self.start.input, &passes)?, &passes.promises());
        // The Run panel fills in what inputs lack, so they are compared once filled in.
        let runs = pair.run(given, 0);
        let start = pair.run(inputs(&self.start.run_inputs)?, 0).inputs;
        if self.fixed_part(&runs.inputs) != self.fixed_part(&start) {
            let free = &self.free;
            return Err(format!("Change only `{free}`. Reset brings the other inputs back.").into());
        }
        let check = Check { inputs: Some(runs.inputs), ..Check::default() };
        match Checker::of_passes(before, &passes, check).finish() {
            Verdict::Differs(found) => Ok(format!("With your inputs, {}.", found.message)),
            Verdict::CannotTell(reason) => Err(format!("That run shows nothing: {reason}.").into()),
            Verdict::NoDifference { .. } => {
                let touches = runs.after.trace.iter().filter_map(|event| event.access.as_ref());
                let last = touches.rev().find(|access| access.is_write);
                let detail = last
                    .map(|access| format!(" The first invocation ends in bounds: it {access}."));
                Err(format!(
                    "The lowered shader keeps its promise here.{}",
                    detail.unwrap_or_default()
                )
                .into())
            }
        }
    }

    fn compile(&self, input: &str, passes: &Pipeline) -> Result<Rc<Shader>, String> {
        self.compile_state(input, passes, usize::MAX)
    }

    fn compile_state(
        &self,
        input: &str,
        passes: &Pipeline,
        state: usize,
    ) -> Result<Rc<Shader>, String> {
        let compiled = self
            .sources
            .iter()
            .find(|(text, _)| text == input)
            .map(|(_, compiled)| compiled.clone());
        super::compile_state(input, compiled, passes, state)
            .map_err(|error| format!("The shader has an error: {error}."))
    }

    /// The inputs without the part that the student may change.
    fn fixed_part(&self, inputs: &Inputs) -> Inputs {
        let mut fixed = inputs.clone();
        fixed.data.retain(|name, _| !self.is_free(name));
        fixed.printf_counter.take_if(|_| self.free == PRINTF_COUNTER);
        fixed
    }
}

/// Whether a shader leaves all the results that the model does on these inputs, and strays no more.
fn acts_like(shader: &Rc<Shader>, model: &Rc<Shader>, inputs: &Inputs) -> bool {
    let pair = Pair::new(model, shader, &[]);
    let runs = pair.run(inputs.clone(), 0);
    runs.after.incidents.len() <= runs.before.incidents.len()
        && !matches!(pair.compare(&runs.inputs, &runs.before, &runs.after), Comparison::Differs(_))
}

fn passes_of(work: &Work) -> Result<Pipeline, String> {
    StepSetting::pipeline(&work.steps).map_err(|error| format!("A pass has an error: {error}."))
}
