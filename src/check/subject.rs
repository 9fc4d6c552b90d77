//! What is being compared: a shader before and after passes, or two dumps.

use super::align::Pair;
use super::checker::{Checker, NoSecondSide};
use super::search::Check;
use super::terms::Terms;
use crate::interp::InputsError;
use crate::ir::Shader;
use crate::passes::Pipeline;
use std::rc::Rc;

#[derive(Clone)]
pub struct Subject {
    pub before: Rc<Shader>,
    pub after: Rc<Shader>,
    /// `None` for two dumps.
    pub pipeline: Option<Pipeline>,
    /// With a pipeline, only their definitions count.
    pub terms: Terms,
}

impl Subject {
    /// The shader must be valid.
    pub fn of_passes(before: Rc<Shader>, pipeline: Pipeline) -> Self {
        let mut after = Shader::clone(&before);
        pipeline.run(&mut after);
        Self { before, after: Rc::new(after), pipeline: Some(pipeline), terms: Terms::default() }
    }

    pub fn of_dumps(before: Rc<Shader>, after: Rc<Shader>, terms: Terms) -> Self {
        Self { before, after, pipeline: None, terms }
    }

    /// The shaders that were given, without one that passes made.
    pub fn given(&self) -> impl Iterator<Item = &Rc<Shader>> {
        [&self.before, &self.after].into_iter().take(if self.pipeline.is_some() { 1 } else { 2 })
    }

    pub fn instruction_count(&self) -> usize {
        self.given().map(|shader| shader.instruction_count()).sum()
    }

    /// A shader always agrees with itself, and that shows nothing.
    pub fn has_two_sides(&self) -> bool {
        match &self.pipeline {
            Some(pipeline) => !pipeline.0.is_empty(),
            None => !Rc::ptr_eq(&self.before, &self.after),
        }
    }

    pub fn pair(&self) -> Pair {
        let terms = match &self.pipeline {
            Some(pipeline) => {
                Terms { shares_ids: true, promises: pipeline.promises(), ..self.terms.clone() }
            }
            None => self.terms.clone(),
        };
        Pair::under(&self.before, &self.after, terms)
    }

    pub fn checker(&self, check: Check) -> Result<Checker, NoSecondSide> {
        match &self.pipeline {
            _ if !self.has_two_sides() => Err(NoSecondSide),
            Some(pipeline) => {
                let mut checker = Checker::of_passes(self.before.clone(), pipeline, check);
                checker.definitions.clone_from(&self.terms.definitions);
                Ok(checker)
            }
            None => Ok(Checker::of_pair(self.pair(), check)),
        }
    }
}

impl Check {
    /// Inputs with a name that matches nothing are an error if they are the only ones. Those that were only
    /// to go first are left out instead, since the Run tab says what is wrong with them.
    pub fn fitted_to(mut self, subject: &Subject) -> Result<Self, InputsError> {
        if self.inputs.is_some() || self.first_inputs.is_some() {
            let pair = subject.pair();
            self.inputs.iter().try_for_each(|inputs| pair.require_known_names(inputs))?;
            self.first_inputs.take_if(|inputs| pair.require_known_names(inputs).is_err());
        }
        Ok(self)
    }
}
