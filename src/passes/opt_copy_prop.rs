//! Copy propagation. A `mov` or a `vecN` computes nothing, so its users can read its source:
//!
//! ```text
//! %v = vec2 %a.z, %b
//! %c = fneg %v.x         becomes   %c = fneg %a.z
//! ```
//! Only ALU ops can swizzle. Other users get the source only if the copy is of a whole value.

use super::{Options, Pass, Promise, common};
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "opt_copy_prop",
    summary: "Makes the users of a mov or vec read its source directly.",
    looks_for: "use of a mov or vec that can read its source instead",
    options: &[],
    applies: |shader| common::changes(shader, run),
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    // In program order a copy's own operands are done first, so one step is always enough.
    let mut copies = vec![false; shader.instrs.len()];
    rewrite(shader, journal, |b| {
        let instr = b.instr();
        let Kind::Alu(op, _) = &instr.kind else { return Ok(()) };
        let is_copy = op.info().is_some_and(|info| info.is_copy);
        if is_copy || instr.reads_any(|value| copies[index_of(value)]) {
            propagate(b, &mut copies, is_copy);
        }
        Ok(())
    });
}

fn propagate(b: &mut Builder, copies: &mut [bool], is_copy: bool) {
    if b.shader.alu_info(b.instr()).is_none() {
        return;
    }
    for position in 0..b.instr().srcs.len() {
        let src = b.instr().srcs[position];
        if copies[index_of(src.value)] {
            read_through(b, position, src);
        }
    }
    if is_copy {
        let whole = source(b.shader, b.id().into()).and_then(|src| b.shader.whole_value(src));
        match whole.filter(|_| !b.is_output()) {
            Some(value) => {
                b.remark("removed: it copies a whole value, which its users now read directly");
                b.replace_with(value.into());
            }
            None => copies[index_of(b.id())] = true,
        }
    }
}

fn read_through(b: &mut Builder, position: usize, src: Src) {
    if let Some(source) = source(b.shader, src) {
        b.remark("it reads the source of a mov or vec directly");
        b.edit().srcs[position] = b.shader.whole_value(source).map_or(source, Src::from);
    } else if b.instr().name() == "mov" && matches!(b.shape(src).components, 2..=5 | 8 | 16) {
        b.remark("a mov that picks from a vec is a vec of the picked sources");
        let channels: Vec<_> = channels(b.shader, src).collect();
        b.turn_into(&AluOp::vec_name(channels.len()), &channels);
    }
}

/// Where each component of a use of a copy comes from.
fn channels(shader: &Shader, src: Src) -> impl Iterator<Item = Src> {
    let copied = &shader[src.value].srcs[..];
    (0..shader.shape_of(src).components).map(move |component| {
        match (copied, src.swizzle.get(component)) {
            ([moved], component) => moved.channel(component),
            (joined, component) => joined[usize::from(component)].channel(0),
        }
    })
}

/// The same components without the copy, if they all come from one value.
fn source(shader: &Shader, src: Src) -> Option<Src> {
    let value = channels(shader, src).next()?.value;
    let components = channels(shader, src)
        .map(|channel| (channel.value == value).then(|| channel.swizzle.get(0)));
    Some(Src { value, swizzle: components.collect::<Option<_>>()? })
}
