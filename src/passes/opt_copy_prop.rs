//! Copy propagation. A `mov` or a `vecN` computes nothing, so its users can read its source:
//!
//! ```text
//! %v = vec2 %a.z, %b
//! %c = fneg %v.x         becomes   %c = fneg %a.z
//! ```
//! Only ALU ops can swizzle. Other users get the source only if the copy is of a whole value.

use super::{Options, Pass, Promise};
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "opt_copy_prop",
    summary: "Makes the users of a mov or vec read its source directly.",
    looks_for: "use of a mov or vec that can read its source instead",
    options: &[],
    applies: |shader| shader.code().any(|(id, instr)| can_propagate(shader, id, instr)),
    run,
    promise: |_| Promise::SameBits,
};

fn can_propagate(shader: &Shader, id: InstrId, instr: &Instr) -> bool {
    let reads_through = |&src: &Src| {
        is_copy(shader, src.value)
            && (instr.alu_op() == Some(AluOp::Mov) || source(shader, src).is_some())
    };
    instr.alu_op().is_some() && instr.srcs.iter().any(reads_through)
        || is_copy(shader, id) && whole_source(shader, id).is_some()
}

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    // In program order a copy's own operands are done first, so one step is always enough.
    let mut copies = vec![false; shader.instrs.len()];
    rewrite(shader, journal, |b| {
        let Some(op) = b.instr().alu_op() else { return Ok(()) };
        if b.instr().reads_any(|value| copies[index_of(value)]) {
            read_through_copies(b, &copies);
        }
        if op.info().is_copy && is_copy(b.shader, b.id()) {
            copies[index_of(b.id())] = true;
            remove_whole_copy(b);
        }
        Ok(())
    });
}

fn is_copy(shader: &Shader, id: InstrId) -> bool {
    shader.alu_info(&shader[id]).is_some_and(|info| info.is_copy)
}

fn read_through_copies(b: &mut Builder, copies: &[bool]) {
    if b.shader.alu_info(b.instr()).is_none() {
        return;
    }
    for position in 0..b.instr().srcs.len() {
        let src = b.instr().srcs[position];
        if !copies[index_of(src.value)] {
            continue;
        }
        if let Some(source) = source(b.shader, src) {
            b.remark("it reads the source of a mov or vec directly");
            b.edit().srcs[position] = b.shader.whole_value(source).map_or(source, Src::from);
        } else if b.instr().alu_op() == Some(AluOp::Mov)
            && let Some(vec) = AluOp::vec(b.shape(src).components.into())
        {
            b.remark("a mov that picks from a vec is a vec of the picked sources");
            let channels: Vec<_> = channels(b.shader, src).collect();
            b.turn_into_op(vec, &channels);
        }
    }
}

fn remove_whole_copy(b: &mut Builder) {
    if let Some(value) = whole_source(b.shader, b.id())
        && !b.is_output()
    {
        b.remark("removed: it copies a whole value, which its users now read directly");
        b.replace_with(value.into());
    }
}

/// The value that a copy copies, if that is all of one in order.
fn whole_source(shader: &Shader, copy: InstrId) -> Option<InstrId> {
    shader.whole_value(source(shader, copy.into())?)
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
    let mut channels = channels(shader, src);
    let mut source = channels.next()?;
    for channel in channels {
        if channel.value != source.value {
            return None;
        }
        source.swizzle.push(channel.swizzle.get(0));
    }
    Some(source)
}
