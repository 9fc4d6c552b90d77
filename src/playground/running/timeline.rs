//! What a timeline shows beyond the result: what each state costs, and what becomes of a pinned value.

use super::{Workbench, WorkbenchError};
use crate::analysis::{Allocation, accessed_local, peak_live_values, variables_of_values};
use crate::interp::End;
use crate::ir::{Entity, Instr, InstrId, IntrinsicOp, Shader, Text, index_of};
use crate::limits;
use crate::playground::loaded::StepResult;
use crate::playground::{PlaygroundError, Request};
use crate::text::LineId;
use rustc_hash::FxHashSet;
use serde::Serialize;

/// Every state is run, so each gets only a part of a run's budget.
const STEPS_FOR_A_STATE: u64 = limits::STEPS / 20;

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Cost {
    /// The instructions that the first invocation executes. Missing if the run does not get to its end.
    pub steps: Option<usize>,
    /// The most that are live at once.
    pub live_values: Option<usize>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Pinned {
    /// Its variable's, or else its number.
    pub name: String,
    /// An instruction of the input that stands for it under any passes, if there is one.
    pub lasting: Option<usize>,
    /// Its lines on each side of the comparison on view.
    pub before: Vec<usize>,
    pub after: Vec<usize>,
    /// What it is at first, and after each step that makes it something else.
    pub history: Vec<Incarnation>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Incarnation {
    /// Missing for the input.
    pub step: Option<usize>,
    /// Such as `variable`, `phi`, `register`, an op or `gone`.
    pub form: String,
}

impl Workbench {
    /// Of the shader that all the request's steps leave, or of the later of its two dumps.
    pub fn cost(&mut self, request: &Request, inputs: &str) -> Result<Cost, WorkbenchError> {
        let subject = self.session.subject(&request.steps, request.view)?;
        let run = inputs.parse().ok().map(|it| subject.pair().follow_after(it, STEPS_FOR_A_STATE));
        let run =
            run.filter(|run| run.end == End::Finished && run.trace.len() < limits::TRACED_STEPS);
        let allocation = Allocation::of(&subject.after);
        Ok(Cost {
            steps: run
                .map(|run| run.trace.iter().filter(|it| !allocation.is_glue(it.instr)).count()),
            live_values: peak_live_values(&subject.after),
        })
    }

    /// `value` is that of an [`crate::playground::Explanation`].
    pub fn follow(&mut self, request: &Request, value: usize) -> Result<Pinned, WorkbenchError> {
        let input = self.session.result(request.view.shader, &Default::default())?;
        let results = self.session.results(request.view.shader, &request.steps)?;
        let last = results.last().map_or(&input, |(_, result)| &result.shader);
        let pinned = last.instrs.iter().nth(value).ok_or(PlaygroundError::NoSuchValue)?.0;
        let family = Family::of(pinned, &input, &results);

        let states = results.iter().map(|(step, result)| (Some(*step), &result.shader));
        let mut history: Vec<_> = ([(None, &input)].into_iter().chain(states))
            .map(|(step, shader)| Incarnation { step, form: family.form_in(shader) })
            .skip_while(|incarnation| incarnation.form == GONE)
            .collect();
        history.dedup_by(|later, earlier| later.form == earlier.form);

        self.session.answer(request);
        let shown = self.session.shown.as_ref().ok_or(PlaygroundError::NoSuchValue)?;
        let [before, after] = [false, true].map(|is_after| {
            let (side, shader) = shown.side(is_after);
            let is_lit = |&line: &usize| match side.listing.lines[line].0 {
                LineId::Var(id) => family.variable.as_ref() == Some(&shader.variables[id].name),
                _ => side.node_at(line).is_some_and(|id| family.members.contains(&id)),
            };
            (0..side.changes.len()).filter(is_lit).collect()
        });
        let first =
            family.line.last().map(|&id| index_of(id)).filter(|&it| it < input.instrs.len());
        Ok(Pinned {
            lasting: first.filter(|&first| first == value || family.variable.is_some()),
            name: (family.variable.as_deref().map(String::from))
                .unwrap_or_else(|| format!("%{}", last[pinned].number)),
            before,
            after,
            history,
        })
    }
}

const GONE: &str = "gone";

/// All the instructions that stand for a value, in any state.
struct Family {
    /// The pinned one, then the one that it was made from, and so on.
    line: Vec<InstrId>,
    variable: Option<Text>,
    members: FxHashSet<InstrId>,
}

impl Family {
    fn of(pinned: InstrId, input: &Shader, results: &[(usize, StepResult)]) -> Self {
        let stamps = results.iter().flat_map(|(_, result)| &result.record.run.journal.stamps);
        let births = stamps.filter_map(|stamp| match (stamp.subject, stamp.source) {
            (Entity::Instr(new), Entity::Instr(old)) if new != old => Some((new, old)),
            _ => None,
        });
        let mut line = vec![pinned];
        for (new, old) in births.clone().rev() {
            line.extend((line.last() == Some(&new)).then_some(old));
        }

        let changed = results.iter().filter(|(_, result)| result.record.run.journal.has_changes());
        let states = [input].into_iter().chain(changed.map(|(_, result)| &*result.shader));
        let mut owners = Vec::new();
        for shader in states {
            let accesses = (shader.code())
                .filter_map(|(id, instr)| Some((id, accessed_local(shader, instr)?.clone())));
            owners.extend(variables_of_values(shader).into_iter().chain(accesses));
        }
        let owner = |id: &InstrId| owners.iter().find(|(own, _)| own == id);
        let variable = line.iter().find_map(owner).map(|(_, name)| name.clone());

        let of_variable = owners.iter().filter(|(_, name)| Some(name) == variable.as_ref());
        let mut members: FxHashSet<_> = of_variable.map(|&(id, _)| id).chain([pinned]).collect();
        for (new, old) in births {
            if members.contains(&old) {
                members.insert(new);
            }
        }
        // They come last, since what else was made from them is not this value.
        members.extend(&line);
        Self { line, variable, members }
    }

    fn form_in(&self, shader: &Shader) -> String {
        let present: Vec<_> = shader.code().filter(|(id, _)| self.members.contains(id)).collect();
        let has = |test: &dyn Fn(&Instr) -> bool| present.iter().any(|(_, instr)| test(instr));
        let has_op = |op| has(&|instr| instr.intrinsic_op() == Some(op));
        let own = self.line.iter().find_map(|id| present.iter().find(|(own, _)| own == id));
        match (own, &present[..]) {
            (_, []) => GONE.into(),
            _ if has(&|instr| accessed_local(shader, instr).is_some()) => "variable".into(),
            _ if has_op(IntrinsicOp::StoreScratch) && has_op(IntrinsicOp::StoreReg) => {
                "spilled".into()
            }
            _ if has_op(IntrinsicOp::DeclReg) || has_op(IntrinsicOp::StoreReg) => "register".into(),
            _ if self.variable.is_some() && has(&Instr::is_phi) => "phi".into(),
            _ if self.variable.is_some() => "value".into(),
            (Some((_, instr)), _) | (None, [(_, instr)]) => instr.name().into(),
            (None, several) => format!("{} instructions", several.len()),
        }
    }
}
