//! What makes a shader of interest.

use crate::check::{Check, Checker, Counterexample, Verdict};
use crate::interp::Inputs;
use crate::ir::{Shader, validate};
use crate::passes::Pipeline;
use std::rc::Rc;

/// Is given a reproducer's text, and says whether to keep it.
pub type Test<'a> = Box<dyn FnMut(&str) -> bool + 'a>;

pub enum Goal<'a> {
    /// The check fails in the same pass, in the same way.
    CheckFails,
    /// This op is there after the passes.
    Keeps(String),
    Passes(Test<'a>),
}

pub struct Judge<'a> {
    goal: Goal<'a>,
    /// The latest one, if the goal is a failing check.
    found: Option<Box<Counterexample>>,
}

impl<'a> Judge<'a> {
    pub fn new(
        mut goal: Goal<'a>,
        shader: &Rc<Shader>,
        pipeline: &Pipeline,
        check: Check,
    ) -> Result<Self, String> {
        let mut found = None;
        match &mut goal {
            Goal::CheckFails => {
                match Checker::of_passes(shader.clone(), pipeline, check).finish() {
                    Verdict::Differs(counterexample) => found = Some(counterexample),
                    verdict => {
                        return Err(format!(
                            "the check does not fail, so there is nothing to keep ({verdict})"
                        ));
                    }
                }
            }
            Goal::Keeps(op) if !keeps(shader, pipeline, op) => {
                return Err(format!("the result has no `{op:.60}` to keep"));
            }
            Goal::Keeps(_) => {}
            Goal::Passes(test) => {
                if !test(&crate::reproducer::file(pipeline, &crate::text::print(shader).text)) {
                    return Err("the test does not keep the input as it is".into());
                }
            }
        }
        Ok(Self { goal, found })
    }

    pub fn counterexample(&self) -> Option<&Inputs> {
        self.found.as_ref().map(|found| &found.inputs)
    }

    /// `is_safe` is asked about the inputs on which the candidate goes wrong, if there are such.
    pub fn accepts(
        &mut self,
        shader: &Rc<Shader>,
        pipeline: &Pipeline,
        file: impl FnOnce() -> String,
        is_safe: impl Fn(Option<&Inputs>) -> bool,
    ) -> bool {
        match &mut self.goal {
            Goal::Keeps(op) => keeps(shader, pipeline, op) && is_safe(None),
            Goal::Passes(test) => is_safe(None) && test(&file()),
            Goal::CheckFails => {
                let Some(old) = &self.found else { return false };
                // The old inputs mostly still do. If an edit has cut out arithmetic, others are needed.
                let replay = Check {
                    inputs: Some(old.inputs.clone()),
                    max_run_steps: super::safety::PATIENCE,
                    ..Check::default()
                };
                let search =
                    Check { max_runs: 150, max_steps: 20_000, shrinks: false, ..Check::default() };
                let new =
                    [replay, search].into_iter().find_map(|check| {
                        match Checker::of_passes(shader.clone(), pipeline, check).finish() {
                            Verdict::Differs(new)
                                if (new.pass, new.fault) == (old.pass, old.fault)
                                    && is_safe(Some(&new.inputs)) =>
                            {
                                Some(new)
                            }
                            _ => None,
                        }
                    });
                new.map(|new| self.found = Some(new)).is_some()
            }
        }
    }
}

fn keeps(shader: &Shader, pipeline: &Pipeline, op: &str) -> bool {
    let mut result = shader.clone();
    pipeline.run(&mut result);
    let is_there = result
        .bodies()
        .flat_map(|body| body.nodes())
        .any(|id| result[id].name() == op.trim_start_matches('@'));
    is_there && validate(&result).is_empty()
}
