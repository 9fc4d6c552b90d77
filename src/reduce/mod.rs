//! Shrinks a shader, or two dumps of one, for as long as it stays of interest.
//!
//! This is delta debugging. Each strategy lists the cuts that it could make. The reducer tries them
//! all at once, then each half, and so on down to single ones, and starts over until a whole round
//! finds nothing. A candidate counts only as it reads back from its own text, and only if it is valid,
//! smaller, and no less defined than the original.
//!
//! Of two dumps, code that only one has stays, and so does all that the pass may have relied on there, such
//! as a folded constant or a forwarded store.

mod cut;
mod goal;
mod safety;
mod seams;
mod strategy;
mod twins;

pub use goal::{Goal, ReduceError};

use crate::check::{Check, Subject};
use crate::ir::{AluOp, InstrId, Shader};
use crate::text;
use goal::Referee;
use safety::Hazards;
use std::rc::Rc;
use strategy::STRATEGIES;
use twins::Cuts;

pub struct Reducer<'a> {
    referee: Referee<'a>,
    /// What is wrong with each given shader already. A candidate may have no more.
    hazards: Vec<Hazards>,
    best: Subject,
    /// Whether dead code goes with each cut. It cannot if the point of interest is dead code.
    sweeps: bool,
    /// How many strategies this round has started. The last of them is in use.
    strategy: usize,
    /// The cuts of this strategy that are still to be tried at this size of group.
    pending: Vec<Cuts>,
    /// How many cuts are tried at once.
    group: usize,
    has_progressed: bool,
    pub attempts: u32,
}

impl<'a> Reducer<'a> {
    /// Fails if the subject is not of interest to begin with.
    pub fn new(subject: Subject, goal: Goal<'a>, check: Check) -> Result<Self, ReduceError> {
        let referee = Referee::new(goal, &subject, check)?;
        let hazards = subject.given().map(|shader| Hazards::of(shader, referee.counterexample()));
        let mut reducer = Self {
            hazards: hazards.collect(),
            referee,
            best: subject,
            sweeps: true,
            strategy: 0,
            pending: Vec::new(),
            group: 0,
            has_progressed: false,
            attempts: 0,
        };
        let swept = reducer.after_cuts(&[]);
        reducer.sweeps = !reducer.is_lighter(&swept) || reducer.attempt(&swept);
        Ok(reducer)
    }

    pub fn best(&self) -> &Subject {
        &self.best
    }

    /// The best so far, as a file.
    pub fn reproducer(&self) -> String {
        let mut best = self.best.clone();
        // A fragment's numbers are the names of its inputs, and pair the results of two dumps.
        let is_whole = |shader: &Rc<Shader>| {
            shader.instrs.values().all(|instr| !instr.is_free())
                && (best.pipeline.is_some() || shader.bodies().all(|body| !body.is_fragment))
        };
        if best.given().all(is_whole) {
            for shader in [&mut best.before, &mut best.after] {
                text::renumber(Rc::make_mut(shader));
            }
        }
        crate::reproducer::printed_file(&best)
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
            self.pending = self.possible_cuts();
            self.group = self.group.div_ceil(2).min(self.pending.len());
        }
        // From the end, because what is removed there makes what is before it dead.
        let cuts = self.pending.split_off(self.pending.len().saturating_sub(self.group));
        if self.attempt(&self.after_cuts(&cuts)) {
            // The ids have changed, so the cuts are listed anew, up to about where this size had got.
            let mut fresh = self.possible_cuts();
            fresh.truncate(self.pending.len());
            self.pending = fresh;
        }
        true
    }

    fn possible_cuts(&self) -> Vec<Cuts> {
        debug_assert!((1..=STRATEGIES.len()).contains(&self.strategy));
        let (strategy, Subject { before, after, pipeline, .. }) =
            (STRATEGIES[self.strategy - 1], &self.best);
        match pipeline {
            Some(_) => strategy(before).into_iter().map(|cut| [Some(cut), None]).collect(),
            None => twins::cuts(strategy, before, after),
        }
    }

    /// The given shaders after these cuts.
    fn after_cuts(&self, cuts: &[Cuts]) -> Vec<Rc<Shader>> {
        let cut_side = |(side, shader): (usize, &Rc<Shader>)| {
            let own: Vec<_> = cuts.iter().filter_map(|cuts| cuts[side]).collect();
            Rc::new(cut::apply(shader, &own, self.sweeps))
        };
        self.best.given().enumerate().map(cut_side).collect()
    }

    fn attempt(&mut self, shaders: &[Rc<Shader>]) -> bool {
        self.attempts += 1;
        let Some(candidate) = self.candidate(shaders) else { return false };
        let is_safe = |inputs: Option<&_>| {
            let mut sides = candidate.given().zip(&self.hazards);
            sides.all(|(shader, allowed)| Hazards::of(shader, inputs).is_within(allowed))
        };
        let is_accepted = self.referee.accepts(&candidate, is_safe);
        if is_accepted {
            (self.best, self.has_progressed) = (candidate, true);
        }
        is_accepted
    }

    /// The cut shaders as they read back, if that is progress. Two dumps must not drift apart.
    fn candidate(&self, shaders: &[Rc<Shader>]) -> Option<Subject> {
        if !self.is_lighter(shaders) {
            return None;
        }
        let read_back = |shader: &Rc<Shader>| {
            let reading = text::read(&text::print(shader).text);
            (!reading.has_errors()).then(|| Rc::new(reading.shader))
        };
        let shaders: Vec<_> = shaders.iter().map(read_back).collect::<Option<_>>()?;
        let Subject { before, after, pipeline, terms } = &self.best;
        match (&shaders[..], pipeline) {
            _ if !self.is_lighter(&shaders) => None,
            ([shader], Some(pipeline)) => Some(Subject {
                terms: terms.clone(),
                ..Subject::of_passes(shader.clone(), pipeline.clone())
            }),
            ([old, new], None) if twins::distance(old, new) <= twins::distance(before, after) => {
                Some(Subject::of_dumps(old.clone(), new.clone(), terms.clone()))
            }
            _ => None,
        }
    }

    fn is_lighter(&self, shaders: &[Rc<Shader>]) -> bool {
        let best: usize = self.best.given().map(|shader| weight(shader)).sum();
        shaders.iter().map(|shader| weight(shader)).sum::<usize>() < best
    }
}

/// How much a reader has to take in. Each accepted candidate weighs less, so reducing ends.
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
