//! Most GPUs compute one component at a time. This pass gives each component its own instruction,
//! so that the unused ones can be dropped:
//!
//! ```text
//! %c = fadd %a, %b     becomes   %c = vec2 (fadd %a.x, %b.x), (fadd %a.y, %b.y)
//! %d = fdot2 %a, %b    becomes   %d = fadd (fmul %a.y, %b.y), (fmul %a.x, %b.x)
//! ```
//! `mov` and `vecN` stay: they are what joins the scalars, and `opt_copy_prop` sees through them.
//!
//! As in Mesa 26.2, a dot product is added up from the last component, or from the first if it is exact.

use super::{Options, Pass, Promise};
use crate::ir::AluOp::*;
use crate::ir::*;
use crate::semantics::dot_order;

pub static PASS: Pass = Pass {
    name: "lower_alu_to_scalar",
    summary: "Splits each vector operation into one for each component.",
    looks_for: "ALU operation on vectors",
    options: &[],
    applies: |shader| shader.code().any(|(_, instr)| Split::of(instr).is_some()),
    run,
    promise: |_| Promise::SameBits,
};

enum Split {
    Components(AluOp),
    /// One op for each pair of components, and one that joins their results.
    Reduction(AluOp, AluOp),
    /// The form that takes its two halves as separate operands.
    Pack(AluOp),
    /// The forms that give one half each.
    Unpack([AluOp; 2]),
}

impl Split {
    fn of(instr: &Instr) -> Option<Self> {
        let op = instr.alu_op()?;
        let AluInfo { family, result, .. } = op.info();
        if op.info().is_per_component() {
            return (instr.shape().components > 1 && op != Mov).then_some(Self::Components(op));
        }
        Some(match (family, result.bits) {
            (Pack64_2x32, _) => Self::Pack(Pack64_2x32Split),
            (Pack32_2x16, _) => Self::Pack(Pack32_2x16Split),
            (PackHalf2x16, _) => Self::Pack(PackHalf2x16Split),
            (Unpack64_2x32, _) => Self::Unpack([Unpack64_2x32SplitX, Unpack64_2x32SplitY]),
            (Unpack32_2x16, _) => Self::Unpack([Unpack32_2x16SplitX, Unpack32_2x16SplitY]),
            (UnpackHalf2x16, _) => Self::Unpack([UnpackHalf2x16SplitX, UnpackHalf2x16SplitY]),
            (Fdot2, _) if result.components == Some(1) => Self::Reduction(Fmul, Fadd),
            (BallFequal2, Some(1)) => Self::Reduction(Feq, Iand),
            (BallIequal2, Some(1)) => Self::Reduction(Ieq, Iand),
            (BanyFnequal2, Some(1)) => Self::Reduction(Fneu, Ior),
            (BanyInequal2, Some(1)) => Self::Reduction(Ine, Ior),
            (BallFequal2, Some(32)) => Self::Reduction(Feq32, Iand),
            (BallIequal2, Some(32)) => Self::Reduction(Ieq32, Iand),
            (BanyFnequal2, Some(32)) => Self::Reduction(Fneu32, Ior),
            (BanyInequal2, Some(32)) => Self::Reduction(Ine32, Ior),
            _ => return None,
        })
    }
}

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let mut extent = Extent::of(shader);
    rewrite(shader, journal, |b| {
        let Some(split) = Split::of(b.instr()) else { return Ok(()) };
        b.shader.alu_info(b.instr()).ok_or("the uses of an operand disagree on its size")?;
        let first = b.instr().srcs[0];
        let added = match split {
            Split::Components(_) => b.instr().shape().components,
            Split::Reduction(..) => 2 * b.shape(first).components,
            Split::Pack(_) | Split::Unpack(_) => 2,
        };
        extent.grow(added.into(), b.depth())?;
        match split {
            Split::Components(op) => split_components(b, op)?,
            Split::Reduction(each, joint) => split_reduction(b, each, joint),
            Split::Pack(op) => {
                b.remark("the split form takes each half as a scalar");
                b.turn_into_op(op, &[first.channel(0), first.channel(1)]);
            }
            Split::Unpack(ops) => {
                b.remark("the split form gives one half as a scalar");
                let halves = ops.map(|op| b.op(op, [first]));
                join(b, Vec2, &halves);
            }
        }
        Ok(())
    });
}

fn split_components(b: &mut Builder, op: AluOp) -> Result<(), Refusal> {
    let count = b.instr().shape().components;
    let vec = AluOp::vec(count.into())
        .ok_or_else(|| format!("there is no vec{count} to join its components"))?;
    b.remark(format!("one component of a vector {}", op.name()));
    let mut scalars = Vec::new();
    for component in 0..count {
        scalars.push(scalar(b, op, component));
    }
    join(b, vec, &scalars);
    Ok(())
}

fn split_reduction(b: &mut Builder, each: AluOp, joint: AluOp) {
    let instr = b.instr();
    let order: Vec<_> = dot_order(b.shape(instr.srcs[0]).components, instr.flags()).collect();
    b.remark(format!(
        "{} is {} of each pair of components, joined by {}",
        instr.name(),
        each.name(),
        joint.name()
    ));
    let [first, middle @ .., last] = &order[..] else { return };
    let mut total = scalar(b, each, *first);
    for &component in middle {
        let term = scalar(b, each, component);
        total = b.op(joint, [total, term]);
    }
    let term = scalar(b, each, *last);
    b.turn_into_op(joint, &[total, term]);
}

/// An op on one component of each of the current instruction's operands, with its flags.
fn scalar(b: &mut Builder, op: AluOp, component: u8) -> Src {
    let original = b.instr();
    let srcs: Vec<_> = original.srcs.iter().map(|src| src.channel(component)).collect();
    // The size is the original's, because old booleans have 32 bits under today's op names.
    b.define(Kind::Alu(op, original.flags()), &srcs, Shape::scalar(original.shape().bits))
}

fn join(b: &mut Builder, vec: AluOp, scalars: &[Src]) {
    b.remark("joins the components again, for the code that uses the vector");
    b.turn_into_op(vec, scalars);
}
