//! Follows system values and push constants into the registers in which AMD's hardware hands them to a shader.
//! The two sides are walked back in step from their effects. Where the result reads a new argument, it is
//! given what the original reads there.

use super::pairing::{Linear, Places, anchors};
use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::rc::Rc;

/// Some bits of one register.
struct Field {
    register: (i64, u8),
    bits: Range<u64>,
}

/// What takes the place of an instruction of the result.
struct Source {
    load: InstrId,
    offset: Option<Linear>,
    first_component: u8,
}

/// `None` if the two do not line up. The result then stays as it is.
pub fn follow(before: &mut Rc<Shader>, after: &mut Rc<Shader>, places: &mut Places) -> Option<()> {
    let taken = numbers(before);
    if numbers(after).is_subset(&taken) {
        return Some(());
    }
    split_push_constants(Rc::make_mut(before));
    let before = &**before;
    let (mut sources, mut fields) = (FxHashMap::default(), Vec::<Field>::new());
    for [old, new] in partings([before, after])? {
        let (load, instr) = (&before[old.value], &after[new.value]);
        let is_push_constant = load.intrinsic_op() == Some(IntrinsicOp::LoadPushConstant);
        let base = load.indices().number(Index::Base);
        let Some(first_component) = old.swizzle.get(0).checked_sub(new.swizzle.get(0)) else {
            continue;
        };
        if first_component + instr.shape().components > load.shape().components
            || instr.shape().bits != load.shape().bits
        {
            continue;
        }
        let offset = if is_push_constant && instr.intrinsic_op() == Some(IntrinsicOp::LoadGlobal) {
            let (pointer, offset) = Linear::of_address(after, *instr.srcs.first()?)?;
            places.learn("the push constants".into(), format!("at {pointer}"))?;
            let start = base + i64::from(first_component * (load.shape().bits / 8));
            Some(Linear { constant: offset.constant.wrapping_sub(start), ..offset })
        } else if let Some(field) = Field::of(after, new)
            && let Some((thing, offset)) = loaded(before, old)
        {
            let is_in_the_way = |other: &Field| {
                other.register == field.register
                    && other.bits != field.bits
                    && other.bits.start < field.bits.end
                    && field.bits.start < other.bits.end
            };
            if taken.contains(&field.register.0) || fields.iter().any(is_in_the_way) {
                return None;
            }
            places.learn(thing, field.to_string())?;
            fields.push(field);
            offset
        } else {
            continue;
        };
        sources.insert(new.value, Source { load: old.value, offset, first_component });
    }
    rewrite(Rc::make_mut(after), &mut Journal::default(), |b| {
        if let Some(&Source { load, offset, first_component }) = sources.get(&b.id()) {
            let srcs = Vec::from_iter(offset.map(|offset| offset.build(b)));
            let value = b.define(before[load].kind.clone(), &srcs, before[load].shape());
            let count = b.instr().shape().components;
            b.replace_with(value.swizzled(first_component..first_component + count));
        }
        Ok(())
    });
    Some(())
}

/// A register has 32 bits, so a longer push constant arrives in two.
fn split_push_constants(shader: &mut Shader) {
    rewrite(shader, &mut Journal::default(), |b| {
        let load = b.instr().clone();
        if let Shape { bits: 64, components: count @ ..=8 } = load.shape()
            && load.intrinsic_op() == Some(IntrinsicOp::LoadPushConstant)
        {
            let words = b.define(load.kind, &load.srcs, Shape::new(32, 2 * count));
            let pack = |at| b.op(AluOp::Pack64_2x32, [words.swizzled([2 * at, 2 * at + 1])]);
            let packed: Vec<_> = (0..count).map(pack).collect();
            let packed = b.vec(&packed);
            b.replace_with(packed);
        }
        Ok(())
    });
}

fn is_argument(instr: &Instr) -> bool {
    use IntrinsicOp::*;
    matches!(instr.intrinsic_op(), Some(LoadScalarArgAmd | LoadVectorArgAmd))
}

/// Those of the arguments that a shader reads. Scalar and vector ones are counted together.
fn numbers(shader: &Shader) -> FxHashSet<i64> {
    let loads = shader.code().filter(|(_, instr)| is_argument(instr));
    loads.map(|(_, load)| load.indices().number(Index::Base)).collect()
}

/// The components that the two sides use alike, and get in different ways.
fn partings(sides @ [before, after]: [&Shader; 2]) -> Option<Vec<[Src; 2]>> {
    let mut waiting = anchors(sides)?;
    let (mut seen, mut partings) = (FxHashSet::default(), Vec::new());
    while let Some([old, new]) = waiting.pop() {
        if !seen.insert(new) {
            continue;
        }
        for (&old, &new) in before[old].srcs.iter().zip(&after[new].srcs) {
            let width = before.shape_of(old).components.min(after.shape_of(new).components);
            for at in 0..width {
                let (old, new) = (before.origin(old.channel(at)), after.origin(new.channel(at)));
                let ops = [&before[old.value], &after[new.value]];
                // One ALU op in the place of another may be a fault, which must not hide what lies behind it.
                if ops[0].name() == ops[1].name() || ops.iter().all(|it| it.alu_op().is_some()) {
                    waiting.push([old.value, new.value]);
                } else {
                    partings.push([old, new]);
                }
            }
        }
    }
    Some(partings)
}

/// Names a component that can arrive in a register. A push constant also has its offset.
fn loaded(shader: &Shader, component: Src) -> Option<(String, Option<Linear>)> {
    let (load, at) = (&shader[component.value], component.swizzle.get(0));
    let name = load.name().strip_prefix("load_").filter(|_| !is_argument(load))?;
    match (load.intrinsic_op()?, &load.srcs[..]) {
        (IntrinsicOp::LoadPushConstant, &[offset]) => {
            let offset = Linear::of(shader, offset).filter(|it| it.term.is_none())?;
            let start = offset.constant.wrapping_add(load.indices().number(Index::Base));
            let byte = start.wrapping_add(i64::from(at * (load.shape().bits / 8)));
            Some((format!("the push constant at {byte}"), Some(offset)))
        }
        (_, []) => {
            let mode = load.indices().word(Index::InterpMode).map(|mode| format!(" ({mode})"));
            let letter = if load.shape().components > 1 { letter(at) } else { "" };
            Some((format!("`{name}{letter}`{}", mode.unwrap_or_default()), None))
        }
        _ => None,
    }
}

fn letter(component: u8) -> &'static str {
    [".x", ".y", ".z", ".w"].get(usize::from(component)).unwrap_or(&".…")
}

impl Field {
    fn of(shader: &Shader, value: Src) -> Option<Self> {
        let instr = &shader[value.value];
        let constant = |at: usize| shader[instr.srcs.get(at)?.value].constant();
        let bits = match instr.alu_op() {
            None => 0..32,
            Some(AluOp::Ubfe) => constant(1)? % 32..constant(1)? % 32 + constant(2)? % 32,
            Some(AluOp::Ushr) => constant(1)? % 32..32,
            Some(AluOp::Iand) => {
                let mask = constant(1).filter(|mask| mask & mask.wrapping_add(1) == 0)?;
                0..mask.count_ones().into()
            }
            Some(_) => return None,
        };
        let register =
            if instr.alu_op().is_some() { shader.origin(*instr.srcs.first()?) } else { value };
        let argument = Some(&shader[register.value]).filter(|it| is_argument(it))?;
        let number = argument.indices().number(Index::Base);
        Some(Self { register: (number, register.swizzle.get(0)), bits })
    }
}

impl std::fmt::Display for Field {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { register: (number, component), bits } = self;
        f.write_str("in ")?;
        if *bits != (0..32) {
            write!(f, "{} bits from bit {} of ", bits.end - bits.start, bits.start)?;
        }
        write!(f, "argument {number}{}", if *component > 0 { letter(*component) } else { "" })
    }
}
