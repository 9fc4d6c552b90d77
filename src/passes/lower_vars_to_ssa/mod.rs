//! A front end keeps every local in memory. This pass gives each load the value that was stored last,
//! with a phi wherever paths with different stores meet:
//!
//! ```text
//! @store_deref (&x, %a)
//! if %c { @store_deref (&x, %b) }    becomes    if %c { }
//! %x = @load_deref (&x)                         %x = phi %b, %a
//! ```
//! `slots.rs` finds what can leave memory, and `ir/ssa.rs` finds the value that reaches a load.
//!
//! An array with a dynamic index stays in memory, but the other members of its struct do not. A variable
//! stays whole if it has an initializer, or if its address goes to a call, a cast or `printf`. A volatile
//! access keeps what it reaches. A `shader_temp` counts as local if only one function uses it, and nothing
//! calls that.

mod slots;

use super::common::copies::{self, Copies};
use super::{Options, Pass, Promise};
use crate::ir::*;
use slots::{SlotPart, Slots};

pub static PASS: Pass = Pass {
    name: "lower_vars_to_ssa",
    summary: "Turns local variables, their fields and constant-indexed elements into values and phis.",
    looks_for: "local variable whose address stays in its function and whose indices are constant",
    options: &[],
    applies: |shader| shader.code().any(|(_, instr)| touches_temporary(shader, instr)),
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    if !(PASS.applies)(shader) {
        return;
    }
    split_copies(shader, journal);
    let slots = Slots::of(shader, journal);
    let mut ssa = match Ssa::new(shader, shader.bodies(), &slots.variables()) {
        Ok(ssa) => ssa,
        Err(limit) => return journal.warn(None, format!("the variables stay in memory: {limit}")),
    };
    rewrite(shader, journal, |b| {
        let Some(part) = slots.accessed_by(b.instr()) else { return Ok(()) };
        match b.instr().srcs[..] {
            [_, value] => store(b, &slots, &mut ssa, part, value),
            _ => load(b, &slots, &mut ssa, part),
        }
        Ok(())
    });

    let values = ssa.finish(shader);
    for &NewValue { id, variable, origin, .. } in &values {
        let name = &slots[variable].name;
        journal.remark(match shader[id].is_phi() {
            true => format!("paths with different stores to `{name}` meet here"),
            false => format!("on some path, nothing is stored to `{name}` before it is needed"),
        });
        journal.stamp(Entity::Instr(id), Entity::Instr(origin));
        if slots[variable].is_whole_variable() {
            shader.former_variables.insert(id, name.as_str().into());
        }
    }
    NewValue::place_all(shader, &values);
}

/// The value that a slot has at the current instruction.
fn current_value(b: &mut Builder, ssa: &mut Ssa, slot: usize) -> Src {
    let (block, origin) = (b.block(), b.id());
    ssa.read(b.shader, slot, block, origin).into()
}

fn touches_temporary(shader: &Shader, instr: &Instr) -> bool {
    let is_temporary =
        |src: &Src| shader[src.value].deref().is_some_and(|deref| deref.storage().is_temporary());
    matches!(
        instr.intrinsic_op(),
        Some(IntrinsicOp::LoadDeref | IntrinsicOp::StoreDeref | IntrinsicOp::CopyDeref)
    ) && instr.srcs.iter().any(is_temporary)
}

fn split_copies(shader: &mut Shader, journal: &mut Journal) {
    let is_split = |shader: &Shader, instr: &Instr| {
        copies::operands(instr).is_some() && touches_temporary(shader, instr)
    };
    if shader.code().any(|(_, instr)| is_split(shader, instr)) {
        let mut copies = Copies::of(shader);
        rewrite(shader, journal, |b| {
            if is_split(b.shader, b.instr()) { copies.split(b) } else { Ok(()) }
        });
    }
}

fn load(b: &mut Builder, slots: &Slots, ssa: &mut Ssa, SlotPart { slot, component }: SlotPart) {
    let value = current_value(b, ssa, slot);
    b.remark(format!(
        "`{}` is not in memory: this load is the value that it was last given",
        slots[slot].name
    ));
    b.forward(component.map_or(value, |component| value.channel(component)));
}

fn store(b: &mut Builder, slots: &Slots, ssa: &mut Ssa, part: SlotPart, mut value: Src) {
    let SlotPart { slot, component: only_component } = part;
    let (name, components) = (&slots[slot].name, slots[slot].variable.shape.components);
    let written: Vec<_> =
        (0..components).map(|component| part.writes(b.instr(), component)).collect();
    if written.contains(&false) {
        let old = current_value(b, ssa, slot);
        let channel = |component| match (written[usize::from(component)], only_component) {
            (true, Some(_)) => value,
            (true, None) => value.channel(component),
            (false, _) => old.channel(component),
        };
        let channels: Vec<_> = (0..components).map(channel).collect();
        b.remark(format!(
            "the store writes only some components of `{name}`; the others keep their value"
        ));
        value = b.vec(&channels);
    }
    ssa.write(slot, b.block(), value.value);
    if slots[slot].is_whole_variable() {
        b.shader.former_variables.entry(value.value).or_insert_with(|| name.as_str().into());
    }
    b.remark(format!("`{name}` is not in memory: the loads that follow use this value directly"));
    b.remove();
}
