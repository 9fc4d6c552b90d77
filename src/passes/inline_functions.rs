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
//! Callees go first, so what is copied has no calls left. A function that nothing calls any more is removed.

use super::common::returns;
use super::{Options, Pass, Promise};
use crate::ir::*;
use crate::limits::{self, Exceeded};
use rustc_hash::{FxHashMap, FxHashSet};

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
    let called = called_functions(shader);
    let (mut ready, mut size) = (FxHashMap::default(), shader.instruction_count());
    let mut names = VariableNames::of(shader);
    for function in callees_first(shader) {
        let mut copies = FxHashSet::default();
        edit_function(shader, journal, function, |editor| {
            for (call, is_in_loop) in calls(editor.shader, editor.body()) {
                match callee_of(editor, call, is_in_loop, &ready) {
                    Ok(callee) if size + callee.items.len() > limits::INSTRUCTIONS => {
                        return editor.refuse(Exceeded::Instructions);
                    }
                    Ok(callee) => {
                        size += callee.items.len();
                        copies.extend(inline(editor, call, callee, &mut names));
                    }
                    Err(reason) => editor.warn(call, format!("this call stays: {reason}")),
                }
            }
        });
        forward_arguments(shader, journal, function, &copies);
        if called.contains(&function) {
            edit_function(shader, journal, function, returns::lower);
            let Function { name, body, .. } = &shader.functions[function];
            ready.extend(body.clone().map(|body| (name.clone(), body)));
        }
    }
    remove_uncalled(shader, journal, &called);
}

fn callee_name(instr: &Instr) -> Option<&Text> {
    if let Kind::Call(call) = &instr.kind { Some(&call.callee) } else { None }
}

fn called_functions(shader: &Shader) -> FxHashSet<usize> {
    let positions = shader.callable_functions();
    let position = |instr| positions.get(&**callee_name(instr)?).copied();
    shader.code().filter_map(|(_, instr)| position(instr)).collect()
}

/// The functions in the order in which a depth-first search of the calls leaves them.
fn callees_first(shader: &Shader) -> Vec<usize> {
    let positions = shader.callable_functions();
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    let mut waiting: Vec<_> =
        (0..shader.functions.len()).rev().map(|function| (function, false)).collect();
    while let Some((function, is_left)) = waiting.pop() {
        if is_left {
            order.push(function);
        } else if seen.insert(function) {
            waiting.push((function, true));
            let code = shader.functions[function].body.iter().flat_map(Body::instrs);
            waiting.extend(
                code.filter_map(|id| Some((*positions.get(&**callee_name(&shader[id])?)?, false))),
            );
        }
    }
    order
}

/// Each call, and whether it stands in a loop.
fn calls(shader: &Shader, body: &Body) -> Vec<(InstrId, bool)> {
    let (mut calls, mut loops) = (Vec::new(), 0);
    for &item in &body.items {
        match item {
            Item::Open(id) if shader[id].kind != Kind::If => loops += 1,
            Item::Close(id) if shader[id].kind != Kind::If => loops -= 1,
            Item::Instr(id) if callee_name(&shader[id]).is_some() => calls.push((id, loops > 0)),
            _ => {}
        }
    }
    calls
}

/// The body to copy, or why there is none.
fn callee_of<'a>(
    editor: &Editor,
    id: InstrId,
    is_in_loop: bool,
    ready: &'a FxHashMap<Text, Body>,
) -> Result<&'a Body, Refusal> {
    let (shader, call) = (&*editor.shader, &editor.shader[id]);
    let Kind::Call(details) = &call.kind else { return Err("it is no call".into()) };
    if !details.is_plain() || call.has_value() {
        return Err("it is no plain call".into());
    }
    let name = &details.callee;
    let callee = ready
        .get(name)
        .ok_or_else(|| format!("`{name}` calls itself, or the dump does not have its body"))?;
    if callee.is_fragment || editor.body().is_fragment {
        return Err(super::common::FRAGMENT.into());
    }
    for instr in callee.instrs().map(|id| &shader[id]) {
        let fits = |position| {
            call.srcs.get(position).is_some_and(|&src| shader.shape_of(src) == instr.shape())
        };
        if parameter(instr).is_some_and(|position| !fits(position)) {
            return Err(format!("its operands do not fit the parameters of `{name}`"));
        } else if callee_name(instr).is_some() || returns::is_return(instr) {
            return Err(format!("`{name}` still has a {}", instr.name()));
        } else if is_in_loop && changes_initialized_local(shader, callee, instr) {
            return Err(format!(
                "`{name}` changes a variable whose initializer would not be applied in each round"
            ));
        }
    }
    Ok(callee)
}

fn parameter(instr: &Instr) -> Option<usize> {
    (instr.intrinsic_op()? == IntrinsicOp::LoadParam)
        .then(|| instr.indices().number(Index::ParamIdx) as usize)
}

fn changes_initialized_local(shader: &Shader, callee: &Body, instr: &Instr) -> bool {
    let written = match instr.intrinsic_op() {
        Some(IntrinsicOp::LoadDeref) => 0,
        Some(IntrinsicOp::CopyDeref) => 1,
        _ if instr.deref().is_some_and(|deref| deref.step != DerefStep::Cast) => 0,
        _ => usize::MAX,
    };
    let mut variables =
        instr.srcs.iter().take(written).filter_map(|src| shader.deref_variable(src.value));
    variables.any(|id| shader.variables[id].initializer.is_some() && callee.locals.contains(&id))
}

/// Returns the copies that only pass an argument on.
fn inline(
    editor: &mut Editor,
    call: InstrId,
    callee: &Body,
    names: &mut VariableNames,
) -> Vec<InstrId> {
    let name = callee_name(&editor.shader[call]).cloned().unwrap_or_default();
    let mut substitutions = Substitutions::default();
    editor.remark(format!("each copy of `{name}` has variables of its own"));
    for &local in &callee.locals {
        let mut copy = editor.shader.variables[local].clone();
        copy.name = names.fresh(&copy.name);
        substitutions.variables.insert(local, editor.add_local(copy));
    }
    for id in callee.instrs() {
        let (shader, instr) = (&*editor.shader, &editor.shader[id]);
        let argument = parameter(instr).map(|position| shader[call].srcs[position]);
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
    editor.remark(format!("copied from `{name}`, in place of a call"));
    let (region, clones) = editor.clone_region(&Region::of(callee), &substitutions);
    editor.insert_before(call, region);
    editor.remove(call, "replaced by a copy of the function");
    substitutions.values.keys().map(|id| clones[id]).collect()
}

/// A deref that goes through a `mov` no longer shows its variable, so the arguments are used directly.
fn forward_arguments(
    shader: &mut Shader,
    journal: &mut Journal,
    function: usize,
    copies: &FxHashSet<InstrId>,
) {
    if copies.is_empty() {
        return;
    }
    rewrite_function(shader, journal, function, |b| {
        if copies.contains(&b.id()) {
            b.remark("the copy of the function uses the call's operand itself");
            b.forward(b.instr().srcs[0]);
        }
        Ok(())
    });
}

fn remove_uncalled(shader: &mut Shader, journal: &mut Journal, once_called: &FxHashSet<usize>) {
    let still_called = called_functions(shader);
    let mut positions = 0..;
    shader.functions.retain(|function| {
        let position = positions.next().unwrap_or_default();
        let is_entry =
            function.signature.as_ref().is_some_and(|signature| signature.contains("entrypoint"));
        let stays =
            is_entry || still_called.contains(&position) || !once_called.contains(&position);
        if !stays {
            journal
                .remark(format!("removed: `{}` has been copied to all its callers", function.name));
            function.body.iter().flat_map(Body::nodes).for_each(|id| journal.touch(id));
        }
        stays
    });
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
