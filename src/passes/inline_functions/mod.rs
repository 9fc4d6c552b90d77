//! Few GPUs have a call stack, so each call is replaced by a copy of the function:
//!
//! ```text
//! call twice %result, %x          becomes    %1 = fadd %x, %x
//!                                            @store_deref (%result, %1)
//! impl twice {
//!     %0 = @load_param (1)
//!     %1 = fadd %0, %0
//!     @store_deref (@load_param (0), %1)
//! }
//! ```
//! `survey.rs` decides which calls go. Those are replaced only in the functions that stay, and then the
//! calls in each copy are. So a long chain of calls is copied once, and not once for each of its links.
//!
//! A cast of a parameter becomes the caller's deref, so that `lower_vars_to_ssa` sees the variable. Recursive
//! and indirect calls stay, as does a call in a loop to a function that changes a variable with an
//! initializer.

mod survey;

use super::{Options, Pass, Promise};
use crate::ir::*;
use rustc_hash::FxHashSet;
use survey::{CallSurvey, parameter};

pub static PASS: Pass = Pass {
    name: "inline_functions",
    summary: "Replaces each call by a copy of the function that it calls.",
    looks_for: "call",
    options: &[],
    applies: |shader| shader.code().any(|(_, instr)| matches!(instr.kind, Kind::Call(_))),
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    if !(PASS.applies)(shader) {
        return;
    }
    let mut extent = Extent::of(shader);
    let survey = CallSurvey::prepare(shader, journal, &mut extent);
    let mut inliner =
        Inliner { survey, copies: FxHashSet::default(), names: VariableNames::of(shader) };
    let mut is_done = true;
    for function in inliner.survey.callers() {
        let outcome = extent.plus(inliner.survey.growth(function)).within_limits().and_then(|_| {
            try_edit_function(shader, journal, function, &mut extent, |editor| {
                inliner.inline_all(editor)
            })
        });
        if let Err(limit) = outcome {
            journal.warn(
                None,
                format!("the calls in `{}` stay: {limit}", shader.functions[function].name),
            );
            is_done = false;
        }
    }

    // A deref that goes through a `mov` no longer shows its variable, so the arguments are used directly.
    journal.remark("the copy of the function uses the call's operand itself");
    rewrite_where(
        shader,
        journal,
        |_, id| inliner.copies.contains(&id),
        |b| {
            b.forward(b.instr().srcs[0]);
            Ok(())
        },
    );
    if is_done {
        remove_copied(shader, journal, &inliner.survey);
    }
}

struct Inliner {
    survey: CallSurvey,
    /// The `mov`s that only pass an argument on.
    copies: FxHashSet<InstrId>,
    names: VariableNames,
}

impl Inliner {
    fn inline_all(&mut self, editor: &mut Editor) {
        let with_callee = |id| Some((id, self.survey.callee(id)?));
        let mut waiting: Vec<_> = editor.body().instrs().rev().filter_map(with_callee).collect();
        while let Some((call, callee)) = waiting.pop() {
            waiting.extend(self.inline(editor, call, callee).into_iter().rev());
        }
    }

    /// Returns the calls in the copy, each with its callee.
    fn inline(
        &mut self,
        editor: &mut Editor,
        call: InstrId,
        callee: usize,
    ) -> Vec<(InstrId, usize)> {
        let Function { name, body: Some(body), .. } = editor.shader.functions[callee].clone()
        else {
            return Vec::new();
        };
        let mut substitutions = self.arguments(editor.shader, call, &body);
        editor.remark(format!("each copy of `{name}` has variables of its own"));
        for &local in &body.locals {
            let mut copy = editor.shader.variables[local].clone();
            copy.name = self.names.fresh(&copy.name);
            substitutions.variables.insert(local, editor.add_local(copy));
        }
        editor.remark(format!("copied from `{name}`, in place of a call"));
        let (snippet, clones) = editor.clone_snippet(&Snippet::of(&body), &substitutions);
        editor.insert_before(call, snippet);
        editor.remove(call, "replaced by a copy of the function");
        for id in body.instrs() {
            if substitutions.values.contains_key(&id) || self.copies.contains(&id) {
                self.copies.insert(clones[&id]);
            }
        }
        body.instrs().filter_map(|id| Some((clones[&id], self.survey.callee(id)?))).collect()
    }

    /// The call's operand for each parameter, and for each cast of one to the type that it has anyway.
    fn arguments(&self, shader: &Shader, call: InstrId, callee: &Body) -> Substitutions {
        let mut substitutions = Substitutions::default();
        for id in callee.instrs() {
            let instr = &shader[id];
            let argument =
                parameter(instr).map(|position| self.source(shader, shader[call].srcs[position]));
            let pointer = || {
                let (cast, argument) =
                    (instr.deref()?, *substitutions.values.get(&instr.srcs.first()?.value)?);
                let given = shader[argument.value].deref()?;
                let is_same = given.ty.is_like(&cast.ty) && given.modes.name() == cast.modes.name();
                (cast.step == DerefStep::Cast && is_same && cast.pointer_stride().is_none())
                    .then_some(argument)
            };
            if let Some(value) = argument.or_else(pointer) {
                substitutions.values.insert(id, value);
            }
        }
        substitutions
    }

    /// What an operand is, if it was passed down from a caller.
    fn source(&self, shader: &Shader, mut src: Src) -> Src {
        while self.copies.contains(&src.value) {
            src = shader[src.value].srcs[0];
        }
        src
    }
}

fn remove_copied(shader: &mut Shader, journal: &mut Journal, survey: &CallSurvey) {
    for (position, function) in std::mem::take(&mut shader.functions).into_iter().enumerate() {
        if survey.stays(position) {
            shader.functions.push(function);
        } else {
            journal
                .remark(format!("removed: `{}` has been copied to all its callers", function.name));
            function.body.iter().flat_map(Body::nodes).for_each(|id| journal.touch(id));
        }
    }
}

/// Numbers the copies of a variable as Mesa does: `x`, `x#1`, `x#2`.
struct VariableNames {
    taken: FxHashSet<Text>,
    count: usize,
}

impl VariableNames {
    fn of(shader: &Shader) -> Self {
        Self {
            taken: shader.variables.values().map(|variable| variable.name.clone()).collect(),
            count: 0,
        }
    }

    fn fresh(&mut self, name: &str) -> Text {
        loop {
            self.count += 1;
            let numbered: Text = format!("{}#{}", bare_name(name), self.count).into();
            if self.taken.insert(numbered.clone()) {
                return numbered;
            }
        }
    }
}
