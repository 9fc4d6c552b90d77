//! A counterexample to a rule, as a person wants to see it.

use super::Model;
use super::claim::Claim;
use crate::ir::{AluOp, BaseType, float_bits, float_value, sign_extend, truncate};
use crate::rules::{Pattern, PatternKind, Rule};
use crate::semantics::{Plain, Scalars, Whole};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Witness {
    /// Each expression and its value: the variables, then the parts of each side, with the whole side last.
    pub variables: Vec<(String, String)>,
    pub left: Vec<(String, String)>,
    pub right: Vec<(String, String)>,
    /// A shader for each side, which computes it from these values and stores the result.
    pub shaders: [String; 2],
}

type Subterm<'r> = (&'r Pattern, Scalars<Whole>);

/// The model's values go to the unknowns in the order in which they are read.
pub fn replay<'r>(rule: &'r Rule, sizes: &[u8], model: &[u64]) -> Option<Claim<'r, Plain>> {
    let mut values = model.iter();
    Claim::of(Plain, rule, sizes, &mut |_, bits| {
        Whole(truncate(*values.next().unwrap_or(&0), bits).into())
    })
    .ok()
}

impl Witness {
    pub fn new(
        rule: &Rule,
        sizes: &[u8],
        mut model: Model,
        refutes: impl Fn(&[u64]) -> bool,
    ) -> Option<Self> {
        let unknowns = replay(rule, sizes, &model)?.unknowns;
        for (position, &((variable, _), bits, _)) in
            unknowns.iter().enumerate().cycle().take(2 * unknowns.len())
        {
            simplify(&mut model, position, bits, rule.is_float(variable, sizes), &refutes);
        }
        let claim = replay(rule, sizes, &model)?;
        let (left, right) = claim.parts.split_at(claim.left_parts);
        let row = |(pattern, value): &Subterm, is_float: bool| {
            let how = if claim.splits(pattern) { ", split" } else { "" };
            (rule.show(pattern) + how, show(value, is_float))
        };
        let rows = |parts: &[Subterm], keeps: &dyn Fn(&Pattern) -> bool| {
            let mut rows = Vec::new();
            for part in parts.iter().filter(|(pattern, _)| keeps(pattern)) {
                let row = row(part, part.0.base(rule, sizes) == Some(BaseType::Float));
                rows.extend((!rows.contains(&row)).then_some(row));
            }
            rows
        };
        let side = |parts: &[Subterm]| {
            let (whole, inner) = parts.split_last()?;
            let inner = rows(inner, &|pattern| matches!(pattern.form, PatternKind::Op(..)));
            Some([inner, vec![row(whole, rule.gives_float(sizes))]].concat())
        };
        Some(Self {
            variables: rows(left, &|pattern| matches!(pattern.form, PatternKind::Variable(_))),
            left: side(left)?,
            right: side(right)?,
            shaders: [left, right].map(|parts| shader(&claim, parts, sizes)),
        })
    }
}

/// Takes the first plain value that still refutes the rule, or else clears what bits it can.
fn simplify(
    model: &mut Model,
    position: usize,
    bits: u8,
    is_float: bool,
    refutes: impl Fn(&[u64]) -> bool,
) {
    const FLOATS: [f64; 10] =
        [0.0, 1.0, -1.0, 2.0, 3.0, 0.5, -0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    let plain: Vec<_> = match is_float {
        true => FLOATS.iter().map(|&value| float_bits(value, bits)).collect(),
        false => (0..=8)
            .chain([-1, -2, -3])
            .chain(9..=64)
            .map(|value: i64| truncate(value as u64, bits))
            .collect(),
    };
    let mut accepts = |change: &dyn Fn(u64) -> u64| {
        let old = model[position];
        model[position] = change(old);
        let is_kept = refutes(model);
        if !is_kept {
            model[position] = old;
        }
        is_kept
    };
    if !plain.into_iter().any(|value| accepts(&|_| value)) {
        (0..bits).rev().for_each(|bit| _ = accepts(&|value| value & !(1 << bit)));
    }
}

/// In decimal and in hexadecimal.
fn show((bits, scalars): &Scalars<Whole>, is_float: bool) -> String {
    let one = |value: u64| {
        let decimal = match (*bits, sign_extend(value, *bits)) {
            (1, _) => return (value == 1).to_string(),
            (64, _) if is_float => format!("{:?}", float_value(value, 64)),
            (16 | 32, _) if is_float => format!("{:?}", float_value(value, *bits) as f32),
            (_, signed @ ..0) => format!("{signed} or {value}"),
            _ => value.to_string(),
        };
        format!("{decimal} (0x{value:0digits$x})", digits = usize::from(bits / 4))
    };
    let each = scalars
        .iter()
        .map(|it| if it.is_undefined.0 == 1 { "undefined".into() } else { one(it.bits.0 as u64) });
    each.collect::<Vec<_>>().join(", ")
}

/// The parts come after their operands, so a stack holds the values that are still to be used.
fn shader(claim: &Claim<Plain>, parts: &[Subterm], sizes: &[u8]) -> String {
    let (mut code, mut stack) = (Vec::new(), Vec::<String>::new());
    let define = |code: &mut Vec<String>, bits: u8, components: usize, text: String| {
        let shape = crate::ir::Shape::new(bits, components as u8);
        code.push(format!("{shape} %{} = {text}", code.len()));
        format!("%{}", code.len() - 1)
    };
    let letters = |components: &mut dyn Iterator<Item = u8>| {
        crate::ir::Swizzle::from_iter(components).to_letters(4).collect::<String>()
    };
    for (pattern, (bits, scalars)) in parts {
        let picked = || (0..scalars.len() as u8).map(|component| pattern.component(component));
        let value = match pattern.op(sizes) {
            Some(op) => {
                let op = if claim.splits(pattern) { AluOp::Fmad } else { op };
                let operands = stack
                    .split_off(stack.len().saturating_sub(op.info().operands.len()))
                    .join(", ");
                let components =
                    op.info().result.components.unwrap_or(picked().max().unwrap_or(0) + 1);
                let value = define(
                    &mut code,
                    *bits,
                    components.into(),
                    format!("{} {operands}", op.name()),
                );
                if picked().eq(0..components) {
                    value
                } else {
                    format!("{value}.{}", letters(&mut picked()))
                }
            }
            None => {
                let literal = |value: i128| {
                    if *bits == 1 { (value == 1).to_string() } else { format!("{value:#x}") }
                };
                let values: Vec<_> = scalars.iter().map(|scalar| literal(scalar.bits.0)).collect();
                define(
                    &mut code,
                    *bits,
                    values.len(),
                    format!("load_const ({})", values.join(", ")),
                )
            }
        };
        stack.push(value);
    }
    let (bits, components) =
        parts.last().map_or((32, 1), |(_, (bits, scalars))| (*bits, scalars.len()));
    let mut result = stack.concat();
    if bits == 1 {
        result = define(&mut code, 32, components, format!("b2i32 {result}"));
    } else if result.contains('.') {
        result = define(&mut code, bits, components, format!("mov {result}"));
    }
    let zero = define(&mut code, 32, 1, "load_const (0x0)".into());
    let mask = crate::ir::mask_letters(u32::MAX, components as u8);
    code.push(format!("@store_ssbo ({result}, {zero}, {zero}) (wrmask={mask}, access=none, align_mul=4, align_offset=0)"));
    format!(
        "shader: MESA_SHADER_COMPUTE\nworkgroup_size: 1, 1, 1\nimpl main {{\n    {}\n}}\n",
        code.join("\n    ")
    )
}
