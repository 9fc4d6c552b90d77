//! Python's arithmetic on literals.

use crate::rules::Literal::{self, Bool, Float, Int};
use std::f64::consts;

/// What Python would raise an error for.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("this divides by zero")]
    DivisionByZero,
    #[error("this shifts by a negative distance")]
    NegativeShift,
    #[error("only integers can be shifted or combined bit by bit")]
    BitsOfFloat,
}

/// `None` where nirlab cannot be sure of Python's result, as for an integer of over 128 bits.
pub type Outcome = Result<Option<Literal>, Fault>;

pub fn constant(name: &str) -> Option<Literal> {
    Some(match name {
        "True" => Bool(true),
        "False" => Bool(false),
        "NAN" | "math.nan" => Float(f64::NAN),
        "math.inf" => Float(f64::INFINITY),
        "pi" | "math.pi" => Float(consts::PI),
        "math.tau" => Float(consts::TAU),
        "math.e" => Float(consts::E),
        _ => return None,
    })
}

pub fn call(function: &str, argument: Literal) -> Option<Literal> {
    let x = as_float(argument)?;
    Some(match (function, argument) {
        ("int", Int(_)) => argument,
        ("int", _) if x.abs() < i128::MAX as f64 => Int(x as i128),
        ("float", _) => Float(x),
        ("abs", Int(whole)) => Int(whole.checked_abs()?),
        ("abs", _) => Float(x.abs()),
        ("math.sqrt", _) if x >= 0.0 => Float(x.sqrt()),
        // Mesa's own helper.
        ("intBitsToFloat", Int(bits)) => Float(f32::from_bits(bits.try_into().ok()?).into()),
        _ => return None,
    })
}

pub fn unary(sign: &str, operand: Literal) -> Outcome {
    Ok(match (sign, operand) {
        (_, Bool(_)) => None,
        ("~", Float(_)) => return Err(Fault::BitsOfFloat),
        ("~", Int(x)) => Some(Int(!x)),
        ("-", Int(x)) => x.checked_neg().map(Int),
        ("-", Float(x)) => Some(Float(-x)),
        _ => Some(operand),
    })
}

pub fn binary(left: Literal, operator: &str, right: Literal) -> Outcome {
    let (Some(x), Some(y)) = (as_float(left), as_float(right)) else { return Ok(None) };
    if ["/", "//", "%"].contains(&operator) && y == 0.0 || operator == "**" && x == 0.0 && y < 0.0 {
        return Err(Fault::DivisionByZero);
    }
    let is_exact = |whole: i128| whole as f64 as i128 == whole;
    match (left, operator, right) {
        (Int(_), "<<" | ">>", Int(..0)) => Err(Fault::NegativeShift),
        // Python rounds the true quotient once, and floats would round the operands first.
        (Int(i), "/", Int(j)) => Ok((is_exact(i) && is_exact(j)).then_some(Float(x / y))),
        (Int(_), "**", Int(..0)) => Ok(of_floats(x, operator, y).map(Float)),
        (Int(i), _, Int(j)) => Ok(of_integers(i, operator, j).map(Int)),
        (_, "<<" | ">>" | "&" | "|" | "^", _) => Err(Fault::BitsOfFloat),
        _ => Ok(of_floats(x, operator, y).map(Float)),
    }
}

fn as_float(literal: Literal) -> Option<f64> {
    match literal {
        Int(whole) => Some(whole as f64),
        Float(x) => Some(x),
        Bool(_) => None,
    }
}

/// A quotient is rounded down, so a remainder has the divisor's sign.
fn of_integers(x: i128, operator: &str, y: i128) -> Option<i128> {
    let is_rounded_up = || x.checked_rem(y).is_some_and(|rest| rest != 0 && (rest < 0) != (y < 0));
    match operator {
        "+" => x.checked_add(y),
        "-" => x.checked_sub(y),
        "*" => x.checked_mul(y),
        "//" => Some(x.checked_div(y)? - i128::from(is_rounded_up())),
        "%" => Some(x.checked_rem(y)? + if is_rounded_up() { y } else { 0 }),
        "**" => x.checked_pow(y.try_into().ok()?),
        "<<" => x.checked_mul(2_i128.checked_pow(y.try_into().ok()?)?),
        ">>" => Some(x >> y.min(127)),
        "&" => Some(x & y),
        "|" => Some(x | y),
        "^" => Some(x ^ y),
        _ => None,
    }
}

fn of_floats(x: f64, operator: &str, y: f64) -> Option<f64> {
    let rest = x % y;
    let is_rounded_up = rest != 0.0 && (rest < 0.0) != (y < 0.0);
    match operator {
        "+" => Some(x + y),
        "-" => Some(x - y),
        "*" => Some(x * y),
        "/" => Some(x / y),
        "//" => {
            // This is whole but for rounding. Python takes the nearest, and the lower of two.
            let quotient = (x - rest) / y - f64::from(u8::from(is_rounded_up));
            let is_nearer_above = quotient - quotient.floor() > 0.5;
            Some((quotient.floor() + f64::from(u8::from(is_nearer_above))).copysign(x / y))
        }
        "%" => Some(if is_rounded_up { rest + y } else { rest.copysign(y) }),
        "**" => power(x, y),
        _ => None,
    }
}

/// Only a power that takes one rounding, since the last bit of any other depends on Python's C library.
fn power(base: f64, exponent: f64) -> Option<f64> {
    if exponent == 0.5 && base > 0.0 {
        return Some(base.sqrt());
    } else if exponent.fract() != 0.0 || exponent.abs() > f64::MAX_EXP.into() {
        return None;
    }
    let (mut product, mut is_exact) = (1.0, true);
    for _ in 0..exponent.abs() as u32 {
        let next: f64 = product * base;
        if !is_exact || !next.is_normal() {
            return None;
        }
        // Without their exponents, what the product loses cannot underflow.
        let [x, y] = [product, base].map(|factor| libm::frexp(factor).0);
        (product, is_exact) = (next, libm::fma(x, y, -(x * y)) == 0.0);
    }
    if exponent < 0.0 { is_exact.then_some(1.0 / product) } else { Some(product) }
}
