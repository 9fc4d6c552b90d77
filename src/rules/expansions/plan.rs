//! An expansion with all its sizes, numbers and indices filled in. Nothing can fail after this.

use super::expansion::{Action, Expansion, Line, Operand};
use super::formula::Formula;
use super::indices::indices_for;
use super::ops::Op;
use super::pieces::mistake_at;
use super::site::Site;
use super::sizes::{alu_info, infer};
use crate::ir::{AluFlags, AluOp, BaseType, Indices, Kind, Shape, Swizzle};
use crate::rules::Literal;
use crate::text::syntax::Result;

/// One for each line of the expansion.
pub struct PlannedLine {
    /// Of an op, a constant or an undefined value.
    pub kind: Option<Kind>,
    /// It has no components if there is no value.
    pub shape: Shape,
    pub inputs: Vec<Input>,
}

#[derive(Clone, Copy)]
pub enum Input {
    Value(usize, Swizzle),
    /// With the same bits in each component.
    Constant(Shape, u64),
}

pub fn plan(expansion: &Expansion, site: &Site) -> Result<Vec<PlannedLine>> {
    let (shapes, mut lines) = (infer(expansion, site)?, Vec::new());
    for (line, needs) in expansion.body.iter().zip(&shapes.operands) {
        let mut inputs = Vec::new();
        for (position, (operand, &needed)) in line.operands.iter().zip(needs).enumerate() {
            inputs.push(match *operand {
                Operand::Value { value, swizzle, .. } => {
                    Input::Value(value, spread(swizzle, shapes.values[value], needed))
                }
                Operand::Number(ref formula) => {
                    let base = alu_info(line).map(|info| info.operands[position].base);
                    let is_float = base == Some(BaseType::Float);
                    Input::Constant(needed, bits_of(formula, site, needed.bits, is_float)?)
                }
            });
        }
        let shape = line.value.map_or(Shape::new(0, 0), |value| shapes.values[value]);
        let kind = match line.action {
            Action::Constant => Some(constant(&std::mem::take(&mut inputs), shape)),
            Action::Undefined => Some(Kind::Undef),
            _ => op_kind(expansion, line, site, shape)?,
        };
        lines.push(PlannedLine { kind, shape, inputs });
    }
    Ok(lines)
}

/// Repeats a scalar where a vector is needed.
fn spread(swizzle: Swizzle, value: Shape, needed: Shape) -> Swizzle {
    let width = if swizzle.is_empty() { value.components } else { swizzle.len() };
    if width == needed.components {
        return swizzle;
    }
    (0..needed.components).map(|_| swizzle.get(0)).collect()
}

fn bits_of(formula: &Formula, site: &Site, bits: u8, is_float: bool) -> Result<u64> {
    let message = match formula.value(site)? {
        // The 2 of `fmul %x, 2` is a float.
        Literal::Int(whole) if is_float && !formula.is_bit_pattern => {
            return Ok(Literal::Float(whole as f64).bits(bits));
        }
        Literal::Int(whole) if !(-1 << bits..1 << bits).contains(&whole) => {
            format!("{whole} does not fit {bits} bit{}", if bits == 1 { "" } else { "s" })
        }
        Literal::Float(x) if formula.is_quotient && !is_float => {
            format!("{x} is no integer; for a float, write a number with a `.`")
        }
        literal => return Ok(literal.bits(bits)),
    };
    Err(mistake_at(&formula.range, message))
}

/// A single number stands for all components.
fn constant(inputs: &[Input], shape: Shape) -> Kind {
    let numbers = inputs.iter().filter_map(|input| match input {
        Input::Constant(_, bits) => Some(*bits),
        Input::Value(..) => None,
    });
    Kind::constant(&numbers.cycle().take(shape.components.into()).collect::<Vec<_>>())
}

fn op_kind(expansion: &Expansion, line: &Line, site: &Site, shape: Shape) -> Result<Option<Kind>> {
    let Action::Op { op, name, flags, indices } = &line.action else { return Ok(None) };
    // The parts of an exact instruction are exact.
    let alu = |op| Kind::Alu(op, *flags | site.flags.inherited_by(op));
    Ok(Some(match *op {
        Op::Alu(op) => alu(op),
        Op::Conversion(_) => {
            let sized = format!("{name}{}", shape.bits);
            let missing = || mistake_at(&line.range, format!("there is no op `{sized}`"));
            alu(AluOp::named(&sized).ok_or_else(missing)?)
        }
        Op::UnknownAlu => Kind::alu_named(name, *flags | site.flags & AluFlags::EXACT),
        Op::Intrinsic(_) | Op::UnknownIntrinsic => {
            let none = Indices::default();
            let inherited = if expansion.is_same_op(line) { &site.indices } else { &none };
            let indices = indices_for(indices, inherited, site)?;
            if let Some(index) = indices.malformed() {
                let message = format!("`{index}` cannot have the value that it gets here");
                return Err(mistake_at(&line.range, message));
            }
            Kind::intrinsic_named(name, indices)
        }
    }))
}
