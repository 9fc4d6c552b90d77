//! Decides which calls can be replaced. Callees go first, and each leaves a summary for its callers.

use crate::analysis::Structure;
use crate::ir::*;
use crate::limits::{self, Exceeded};
use crate::passes::common::{FRAGMENT, returns};
use rustc_hash::{FxHashMap, FxHashSet};

/// Functions go by their positions in the shader.
pub struct CallSurvey {
    /// Callees first.
    order: Vec<usize>,
    /// The callee of each call that goes.
    callees: FxHashMap<InstrId, usize>,
    summaries: Vec<Option<Summary>>,
    stays: Vec<bool>,
}

#[derive(Clone, Default)]
struct Summary {
    is_fragment: bool,
    /// The name of a `call` or `return` that it keeps, so that it cannot be copied.
    leftover: Option<Text>,
    /// The position and the shape of each parameter that it reads.
    parameters: FxHashSet<(usize, Shape)>,
    changes_initialized_local: bool,
    /// Its own, and that of all the copies that replace its calls.
    extent: Extent,
    growth: Extent,
}

/// To lower a function's returns puts a loop around it, and an `if` after its own loops.
const LEVELS_FOR_RETURNS: usize = 2;

impl CallSurvey {
    /// Also lowers the returns of each function that is called, and warns of each call that stays.
    pub fn prepare(shader: &mut Shader, journal: &mut Journal, extent: &mut Extent) -> Self {
        let targets = targets(shader);
        let called: FxHashSet<_> = targets.values().copied().collect();
        let stays = |(position, function): (usize, &Function)| {
            function.is_entry_point() || !called.contains(&position)
        };
        let mut survey = Self {
            order: callees_first(shader, &targets),
            callees: FxHashMap::default(),
            summaries: vec![None; shader.functions.len()],
            stays: shader.functions.iter().enumerate().map(stays).collect(),
        };
        for function in survey.order.clone() {
            let Some(body) = &shader.functions[function].body else { continue };
            let mut summary = survey.summarize(shader, journal, body, &targets);
            if called.contains(&function) && !returns::lower(shader, journal, function, extent) {
                summary.leftover = Some("return".into());
            }
            survey.measure(shader, function, &mut summary);
            survey.summaries[function] = Some(summary);
        }
        survey
    }

    /// The function whose copy is to replace this instruction.
    pub fn callee(&self, call: InstrId) -> Option<usize> {
        self.callees.get(&call).copied()
    }

    pub fn stays(&self, function: usize) -> bool {
        self.stays[function]
    }

    /// The functions that stay and have calls to replace, callees first.
    pub fn callers(&self) -> Vec<usize> {
        let has_work =
            |&function: &usize| self.stays(function) && !self.growth(function).is_empty();
        self.order.iter().copied().filter(has_work).collect()
    }

    pub fn growth(&self, function: usize) -> Extent {
        self.summaries[function].as_ref().map_or(Extent::default(), |summary| summary.growth)
    }

    fn summarize(
        &mut self,
        shader: &Shader,
        journal: &mut Journal,
        body: &Body,
        targets: &FxHashMap<InstrId, usize>,
    ) -> Summary {
        let mut summary = Summary { is_fragment: body.is_fragment, ..Summary::default() };
        let (structure, locals) = (Structure::of(shader, body), FxHashSet::from_iter(&body.locals));
        for block in &structure.blocks {
            for id in block.instrs(body) {
                let instr = &shader[id];
                summary
                    .parameters
                    .extend(parameter(instr).map(|position| (position, instr.shape())));
                summary.changes_initialized_local |= changed_variables(shader, instr)
                    .any(|id| shader.variables[id].initializer.is_some() && locals.contains(&id));
                let Kind::Call(call) = &instr.kind else { continue };
                let target = targets.get(&id).copied();
                let callee = target.and_then(|target| self.summaries[target].as_ref());
                let site = CallSite {
                    instr,
                    call,
                    is_in_fragment: body.is_fragment,
                    is_in_loop: block.innermost_loop.is_some(),
                    depth: structure.depth(block),
                };
                match site.admit(shader, callee) {
                    Ok(callee) => {
                        summary.changes_initialized_local |= callee.changes_initialized_local;
                        self.callees.extend(target.map(|target| (id, target)));
                    }
                    Err(reason) => {
                        journal.warn(Some(instr.span), format!("this call stays: {reason}"));
                        summary.leftover.get_or_insert_with(|| call.op.clone());
                        target.into_iter().for_each(|target| self.stays[target] = true);
                    }
                }
            }
        }
        summary
    }

    fn measure(&self, shader: &Shader, function: usize, summary: &mut Summary) {
        let Some(body) = &shader.functions[function].body else { return };
        let structure = Structure::of(shader, body);
        for block in &structure.blocks {
            for callee in
                block.instrs(body).filter_map(|id| self.summaries[self.callee(id)?].as_ref())
            {
                summary.growth = summary.growth.plus(callee.extent.within(structure.depth(block)));
            }
        }
        summary.extent = Extent::of_items(&body.items).plus(summary.growth);
    }
}

struct CallSite<'a> {
    instr: &'a Instr,
    call: &'a Call,
    is_in_fragment: bool,
    is_in_loop: bool,
    depth: usize,
}

impl CallSite<'_> {
    /// The callee, if it can be copied here.
    fn admit<'s>(
        &self,
        shader: &Shader,
        callee: Option<&'s Summary>,
    ) -> Result<&'s Summary, Refusal> {
        let name = &self.call.callee;
        if !self.call.is_plain() || self.instr.has_value() {
            return Err("it is no plain call".into());
        }
        let callee = callee
            .ok_or_else(|| format!("`{name}` calls itself, or the dump does not have its body"))?;
        let fits = |&(position, shape): &(usize, Shape)| {
            self.instr.srcs.get(position).is_some_and(|&src| shader.shape_of(src) == shape)
        };
        if callee.is_fragment || self.is_in_fragment {
            Err(FRAGMENT.into())
        } else if !callee.parameters.iter().all(fits) {
            Err(format!("its operands do not fit the parameters of `{name}`"))
        } else if let Some(leftover) = &callee.leftover {
            Err(format!("`{name}` still has a {leftover}"))
        } else if self.is_in_loop && callee.changes_initialized_local {
            Err(format!(
                "`{name}` changes a variable whose initializer would not be applied in each round"
            ))
        } else if callee.extent.depth > 0
            && self.depth + callee.extent.depth + LEVELS_FOR_RETURNS > limits::NESTING
        {
            Err(Exceeded::Nesting.into())
        } else {
            Ok(callee)
        }
    }
}

pub fn parameter(instr: &Instr) -> Option<usize> {
    (instr.intrinsic_op()? == IntrinsicOp::LoadParam)
        .then(|| instr.indices().number(Index::ParamIdx) as usize)
}

/// The variables that an instruction may write to.
fn changed_variables(shader: &Shader, instr: &Instr) -> impl Iterator<Item = VarId> {
    let written = match instr.intrinsic_op() {
        Some(IntrinsicOp::LoadDeref) => 0,
        Some(IntrinsicOp::CopyDeref) => 1,
        _ if instr.deref().is_some_and(|deref| deref.step != DerefStep::Cast) => 0,
        _ => usize::MAX,
    };
    instr.srcs.iter().take(written).filter_map(|src| shader.deref_variable(src.value))
}

/// The function that each call reaches, if the shader has its body.
fn targets(shader: &Shader) -> FxHashMap<InstrId, usize> {
    let positions = shader.callable_functions();
    let target = |(id, instr): (InstrId, &Instr)| match &instr.kind {
        Kind::Call(call) => Some((id, *positions.get(&*call.callee)?)),
        _ => None,
    };
    shader.code().filter_map(target).collect()
}

/// The functions in the order in which a depth-first search of the calls leaves them.
fn callees_first(shader: &Shader, targets: &FxHashMap<InstrId, usize>) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    let mut waiting: Vec<_> =
        (0..shader.functions.len()).rev().map(|function| (function, false)).collect();
    while let Some((function, is_left)) = waiting.pop() {
        if is_left {
            order.push(function);
        } else if seen.insert(function) {
            waiting.push((function, true));
            let code = shader.functions[function].body.iter().flat_map(Body::instrs);
            waiting.extend(code.filter_map(|id| Some((*targets.get(&id)?, false))));
        }
    }
    order
}
