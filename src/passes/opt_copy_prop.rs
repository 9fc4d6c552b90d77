//! Copy propagation. A `mov` or a `vecN` computes nothing, so its users can read its source:
//!
//! ```text
//! %v = vec2 %a.z, %b
//! %c = fneg %v.x         becomes   %c = fneg %a.z
//! ```
//! Only ALU ops can swizzle. Other users get the source only if the copy is of a whole value.

use super::{Options, Pass, Promise};
use crate::ir::*;
use rustc_hash::FxHashSet;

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

/// What is known of a value so far.
#[derive(Clone, Copy, PartialEq)]
enum Found {
    NoCopy,
    Copy,
    /// It copies all of one value, and goes.
    WholeCopy,
}

// This builds nothing, and so needs no builder. Each operand is then looked up once, and not twice.
fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let mut found = vec![Found::NoCopy; shader.instrs.len()];
    for function in 0..shader.functions.len() {
        let Some(mut body) = shader.functions[function].body.take() else { continue };
        propagate(shader, journal, &mut body, &mut found);
        shader.functions[function].body = Some(body);
    }
}

fn propagate(shader: &mut Shader, journal: &mut Journal, body: &mut Body, found: &mut [Found]) {
    let outputs = FxHashSet::from_iter(&body.outputs);
    let (mut phis, mut removed) = (Vec::new(), Vec::new());
    // In program order a copy's own operands are done first, so one step is always enough.
    for (position, item) in body.items.iter().enumerate() {
        let Some(id) = item.node() else { continue };
        if shader[id].reads_any(|value| found[index_of(value)] != Found::NoCopy) {
            read_through_copies(shader, journal, id, found);
        }
        if shader[id].is_phi() {
            phis.push(id);
        } else if is_copy(shader, id) {
            found[index_of(id)] = Found::Copy;
            if whole_source(shader, id).is_some() && !outputs.contains(&id) {
                found[index_of(id)] = Found::WholeCopy;
                journal
                    .remark("removed: it copies a whole value, which its users now read directly");
                journal.touch(id);
                removed.push(position);
            }
        }
    }
    // A loop's phi also reads what comes after it.
    for phi in phis {
        if shader[phi].reads_any(|value| found[index_of(value)] == Found::WholeCopy) {
            read_through_copies(shader, journal, phi, found);
        }
    }
    body.remove_items(&removed);
}

#[inline(always)]
fn is_copy(shader: &Shader, id: InstrId) -> bool {
    shader[id].alu_op().is_some_and(|op| op.info().is_copy)
        && shader.alu_info(&shader[id]).is_some()
}

fn read_through_copies(shader: &mut Shader, journal: &mut Journal, id: InstrId, found: &[Found]) {
    let can_swizzle = shader.alu_info(&shader[id]).is_some();
    for position in 0..shader[id].srcs.len() {
        let mut src = shader[id].srcs[position];
        if found[index_of(src.value)] == Found::WholeCopy {
            src.value = shader[src.value].srcs[0].value;
            shader[id].srcs[position] = src;
        }
        if found[index_of(src.value)] == Found::NoCopy || !can_swizzle {
            continue;
        }
        if let Some(source) = source(shader, src) {
            journal.remark("it reads the source of a mov or vec directly");
            journal.touch(id);
            shader[id].srcs[position] = shader.whole_value(source).map_or(source, Src::from);
        } else if let Kind::Alu(AluOp::Mov, flags) = shader[id].kind
            && let Some(vec) = AluOp::vec(shader.shape_of(src).components.into())
        {
            journal.remark("a mov that picks from a vec is a vec of the picked sources");
            journal.touch(id);
            shader[id].srcs = channels(shader, src).collect();
            shader[id].kind = Kind::Alu(vec, flags.inherited_by(vec));
        }
    }
}

/// The value that a copy copies, if that is all of one in order.
fn whole_source(shader: &Shader, copy: InstrId) -> Option<InstrId> {
    match shader[copy].srcs[..] {
        [moved] => shader.whole_value(moved),
        _ => shader.whole_value(source(shader, copy.into())?),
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
