//! Every texture is the same pattern: 16 texels a side, one level, nearest filtering, repeated.
//! The texel at (x, y, z) holds (x, y, z, 16), divided by 16 in a texture of floats.

use crate::ir::{BaseType, Shape, Tex, TexOp, float_bits, float_value, sign_extend};
use crate::semantics::{Component, Vector};

const SIDE: f64 = 16.0;

/// `None` for an op without semantics.
pub fn sample(tex: &Tex, operands: &[Vector], shape: Shape) -> Option<Vector> {
    let all =
        |value: u64| Vector::exact(shape.bits, std::iter::repeat_n(value, shape.components.into()));
    let is_fetch = match tex.op? {
        TexOp::Txs => return Some(all(SIDE as u64)),
        TexOp::QueryLevels | TexOp::TextureSamples => return Some(all(1)),
        TexOp::Lod => return Some(all(0)),
        TexOp::Tex | TexOp::Txb | TexOp::Txl | TexOp::Txd | TexOp::Tg4 => false,
        TexOp::Txf | TexOp::TxfMs => true,
        _ => return None,
    };
    // An operand that is left out has a default. One that is undefined has no value.
    let number = |role: &str, component: usize, is_integer: bool, default: f64| {
        let operand = tex
            .roles
            .iter()
            .position(|own| &**own == role)
            .and_then(|position| operands.get(position));
        let Some(operand) = operand.filter(|operand| component < operand.components.len()) else {
            return Some(default);
        };
        let bits = operand.component(component).known()?;
        Some(if is_integer {
            sign_extend(bits, operand.bits) as f64
        } else {
            float_value(bits, operand.bits)
        })
    };
    let projected = |role: &str, component| {
        Some(number(role, component, is_fetch, 0.0)? / number("projector", 0, false, 1.0)?)
    };
    let channel = |axis: usize, shift: [f64; 2]| {
        let scaled = projected("coord", axis)? * if is_fetch { 1.0 } else { SIDE };
        let shifted = scaled + shift.get(axis).unwrap_or(&0.0);
        let texel = (shifted.floor() + number("offset", axis, true, 0.0)?).rem_euclid(SIDE);
        Some(match axis {
            3.. => SIDE,
            _ if texel.is_nan() => 0.0,
            _ => texel.abs(),
        })
    };
    // A gather gives one channel of the four texels around the point.
    const CORNERS: [[f64; 2]; 4] = [[-0.5, 0.5], [0.5, 0.5], [0.5, -0.5], [-0.5, -0.5]];
    let gathered = tex
        .settings
        .split_once(" (gather_component)")
        .and_then(|(front, _)| front.rsplit(' ').next()?.parse().ok());
    let component = |component: usize| match tex.op? {
        TexOp::Tg4 => channel(gathered.unwrap_or(0), CORNERS[component % 4]),
        _ => channel(component, [0.0; 2]),
    };
    let is_shadow = tex.roles.iter().any(|role| &**role == "comparator");
    let is_float = tex.base_type().is_none_or(|base| base == BaseType::Float);
    let result = |axis: usize| {
        let value = match is_shadow {
            true => {
                f64::from(
                    projected("comparator", 0)?
                        <= component(if tex.op == Some(TexOp::Tg4) { axis } else { 0 })? / SIDE,
                ) * SIDE
            }
            false => component(axis)?,
        };
        Some(if is_float { float_bits(value / SIDE, shape.bits) } else { value as u64 })
    };
    let components = (0..shape.components.into())
        .map(|axis| result(axis).map_or(Component::UNDEFINED, Component::exact));
    Some(Vector { bits: shape.bits, components: components.collect() })
}
