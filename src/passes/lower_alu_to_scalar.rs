//! Most GPUs compute one component at a time. This pass gives each component its own instruction,
//! so that the unused ones can be dropped:
//!
//! ```text
//! %c = fadd %a, %b     becomes   %c = vec2 (fadd %a.x, %b.x), (fadd %a.y, %b.y)
//! %d = fdot2 %a, %b    becomes   %d = fadd (fmul %a.x, %b.x), (fmul %a.y, %b.y)
//! ```
//! `mov` and `vecN` stay: they are what joins the scalars, and `opt_copy_prop` sees through them.

use super::{Options, Pass, Promise};
use crate::ir::*;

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
    Components,
    /// One op for each pair of components, and one that joins their results.
    Reduction(&'static str, &'static str),
    /// Takes its two halves as separate operands.
    Pack,
    /// Gives each half with an op of its own.
    Unpack,
}

impl Split {
    fn of(instr: &Instr) -> Option<Self> {
        let Kind::Alu(op, _) = &instr.kind else { return None };
        if op.info()?.is_per_component() {
            return (instr.shape().components > 1 && op.name() != "mov")
                .then_some(Self::Components);
        }
        Some(match (op.name(), op.name().trim_end_matches(|c: char| c.is_ascii_digit())) {
            ("pack_64_2x32" | "pack_32_2x16" | "pack_half_2x16", _) => Self::Pack,
            ("unpack_64_2x32" | "unpack_32_2x16" | "unpack_half_2x16", _) => Self::Unpack,
            (_, "fdot") => Self::Reduction("fmul", "fadd"),
            (_, "ball_fequal") => Self::Reduction("feq", "iand"),
            (_, "ball_iequal") => Self::Reduction("ieq", "iand"),
            (_, "bany_fnequal") => Self::Reduction("fneu", "ior"),
            (_, "bany_inequal") => Self::Reduction("ine", "ior"),
            (_, "b32all_fequal") => Self::Reduction("feq32", "iand"),
            (_, "b32all_iequal") => Self::Reduction("ieq32", "iand"),
            (_, "b32any_fnequal") => Self::Reduction("fneu32", "ior"),
            (_, "b32any_inequal") => Self::Reduction("ine32", "ior"),
            _ => return None,
        })
    }
}

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    rewrite(shader, journal, |b| {
        let Some(split) = Split::of(b.instr()) else { return Ok(()) };
        b.shader.alu_info(b.instr()).ok_or("the uses of an operand disagree on its size")?;
        let original = b.instr().clone();
        let (name, srcs) = (original.name(), &original.srcs);
        let channels =
            |component| srcs.iter().map(|src| src.channel(component)).collect::<Vec<_>>();
        match split {
            Split::Components => {
                let Shape { bits, components: count } = original.shape();
                if !matches!(count, 2..=5 | 8 | 16) {
                    return Err(format!("there is no vec{count} to join its components"));
                }
                b.remark(format!("one component of a vector {name}"));
                let scalar = |component| scalar(b, &original, name, &channels(component), bits);
                let scalars: Vec<_> = (0..count).map(scalar).collect();
                join(b, &scalars);
            }
            Split::Reduction(each, joint) => reduce(b, &original, each, joint),
            Split::Pack => {
                b.remark("the split form takes each half as a scalar");
                b.turn_into(&format!("{name}_split"), &[srcs[0].channel(0), srcs[0].channel(1)]);
            }
            Split::Unpack => {
                b.remark("the split form gives one half as a scalar");
                let halves = ["x", "y"].map(|half| b.alu(&format!("{name}_split_{half}"), srcs));
                join(b, &halves);
            }
        }
        Ok(())
    });
}

fn reduce(b: &mut Builder, original: &Instr, each: &str, joint: &str) {
    let name = original.name();
    b.remark(format!("{name} is {each} of each pair of components, joined by {joint}"));
    // Mesa computes a dot product of halves in floats, and rounds once at the end.
    let is_widened = each == "fmul" && original.shape().bits == 16;
    let bits = if is_widened { 32 } else { original.shape().bits };
    let term = |b: &mut Builder, component| {
        let pair = [0, 1].map(|operand| original.srcs[operand].channel(component));
        let pair = pair.map(|src| if is_widened { b.alu("f2f32", [src]) } else { src });
        scalar(b, original, each, &pair, bits)
    };
    let last = b.shape(original.srcs[0]).components - 1;
    let mut total = term(b, 0);
    for component in 1..=last {
        let pair = [total, term(b, component)];
        if component == last && !is_widened {
            return b.turn_into(joint, &pair);
        }
        total = scalar(b, original, joint, &pair, bits);
    }
    b.turn_into("f2f16", &[total]);
}

/// An op with the original's flags. Its size is given, because old booleans have 32 bits.
fn scalar(b: &mut Builder, original: &Instr, name: &str, srcs: &[Src], bits: u8) -> Src {
    let value = b.alu(name, srcs);
    let instr = &mut b.shader[value.value];
    if let (Kind::Alu(_, flags), Kind::Alu(_, wanted), Some(def)) =
        (&mut instr.kind, &original.kind, &mut instr.def)
    {
        (*flags, def.shape.bits) = (*wanted, bits);
    }
    instr.comment.clone_from(&original.comment);
    value
}

fn join(b: &mut Builder, scalars: &[Src]) {
    b.remark("joins the components again, for the code that uses the vector");
    b.turn_into(&AluOp::vec_name(scalars.len()), scalars);
}
