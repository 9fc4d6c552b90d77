//! Shrinks a shader for as long as it stays of interest.
//!
//! This is delta debugging. Each strategy lists the edits that it could make. The reducer tries them
//! all at once, then each half, and so on down to single ones, and starts over until a whole round
//! finds nothing. A candidate counts only as it reads back from its own text, and only if it is valid,
//! smaller, and no less defined than the original.

mod edit;
mod goal;
mod safety;
mod strategy;

pub use goal::{Goal, Test};

use crate::check::Check;
use crate::ir::{AluOp, InstrId, Shader};
use crate::passes::Pipeline;
use crate::text;
use edit::Edit;
use goal::Judge;
use safety::Hazards;
use std::rc::Rc;
use strategy::STRATEGIES;

pub struct Reducer<'a> {
    pipeline: Pipeline,
    judge: Judge<'a>,
    /// What is wrong with the original already. A candidate may have no more.
    hazards: Hazards,
    best: Rc<Shader>,
    /// Whether dead code goes with each edit. It cannot if the point of interest is dead code.
    sweeps: bool,
    strategy: usize,
    /// The edits of this strategy that are still to be tried at this size of group.
    pending: Vec<Edit>,
    group: usize,
    has_progressed: bool,
    pub attempts: u32,
}

impl<'a> Reducer<'a> {
    /// Fails if the shader is not of interest to begin with.
    pub fn new(
        shader: Rc<Shader>,
        pipeline: Pipeline,
        goal: Goal<'a>,
        check: Check,
    ) -> Result<Self, String> {
        let judge = Judge::new(goal, &shader, &pipeline, check)?;
        let mut reducer = Self {
            hazards: Hazards::of(&shader, judge.counterexample()),
            pipeline,
            judge,
            best: shader,
            sweeps: true,
            strategy: 0,
            pending: Vec::new(),
            group: 0,
            has_progressed: false,
            attempts: 0,
        };
        let swept = edit::apply(&reducer.best, &[], true);
        reducer.sweeps = weight(&swept) == weight(&reducer.best) || reducer.attempt(swept);
        Ok(reducer)
    }

    pub fn best(&self) -> &Shader {
        &self.best
    }

    /// The best shader so far, under a line that names its passes.
    pub fn reproducer(&self) -> String {
        let mut shader = Shader::clone(&self.best);
        // A fragment's numbers are the names of its inputs.
        if shader.instrs.values().all(|instr| !instr.is_free()) {
            text::renumber(&mut shader);
        }
        crate::reproducer::file(&self.pipeline, &text::print(&shader).text)
    }

    /// Tries one candidate. Returns `false` once there is none left.
    pub fn advance(&mut self) -> bool {
        while self.pending.is_empty() {
            if self.group <= 1 {
                if self.strategy == STRATEGIES.len() && !std::mem::take(&mut self.has_progressed) {
                    return false;
                }
                (self.strategy, self.group) = (self.strategy % STRATEGIES.len() + 1, usize::MAX);
            }
            self.pending = STRATEGIES[self.strategy - 1](&self.best);
            self.group = self.group.div_ceil(2).min(self.pending.len());
        }
        // From the end, because what is removed there makes what is before it dead.
        let edits = self.pending.split_off(self.pending.len().saturating_sub(self.group));
        if self.attempt(edit::apply(&self.best, &edits, self.sweeps)) {
            // The ids have changed, but the edits before these are still about as many.
            let mut fresh = STRATEGIES[self.strategy - 1](&self.best);
            fresh.truncate(self.pending.len());
            self.pending = fresh;
        }
        true
    }

    fn attempt(&mut self, candidate: Shader) -> bool {
        self.attempts += 1;
        if weight(&candidate) >= weight(&self.best) {
            return false;
        }
        let printed = text::print(&candidate).text;
        let reading = text::read(&printed);
        if reading.has_errors() || weight(&reading.shader) >= weight(&self.best) {
            return false;
        }
        let candidate = Rc::new(reading.shader);
        let file = || crate::reproducer::file(&self.pipeline, &printed);
        let is_safe = |inputs: Option<&_>| Hazards::of(&candidate, inputs).is_within(&self.hazards);
        let is_accepted = self.judge.accepts(&candidate, &self.pipeline, file, is_safe);
        if is_accepted {
            (self.best, self.has_progressed) = (candidate, true);
        }
        is_accepted
    }
}

/// What there is to read. It falls with each step, so reducing ends.
fn weight(shader: &Shader) -> usize {
    let of_node = |id: InstrId| match &shader[id] {
        instr if instr.is_load_const() => {
            2 + usize::from(instr.constants().iter().any(|&value| value != 0))
        }
        instr if instr.alu_op() == Some(AluOp::Mov) => 4,
        instr => 5 + instr.srcs.len(),
    };
    let code: usize = shader
        .bodies()
        .map(|body| body.locals.len() + body.nodes().map(of_node).sum::<usize>())
        .sum();
    let declarations = [
        shader.header.fields.len(),
        shader.globals.len(),
        shader.structs.len(),
        shader.printf_formats.len(),
        shader.functions.len(),
    ];
    code + declarations.iter().sum::<usize>()
}
