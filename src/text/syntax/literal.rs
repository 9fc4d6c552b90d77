//! The values in `load_const (…)`.

use super::{Cursor, Result};
use crate::ir::{float_bits, float_value, sign_extend, truncate};
use smallvec::SmallVec;

/// The bit pattern of `0x2a`, `42`, `-1`, `1.5` or `true`, if it fits.
pub fn parse_literal(text: &str, bits: u8) -> Option<u64> {
    let fits = |value: &u64| truncate(*value, bits) == *value;
    match text {
        "true" => Some(truncate(u64::MAX, bits)),
        "false" => Some(0),
        // Old releases pad with spaces instead of zeros.
        _ if text.starts_with("0x") => u64::from_str_radix(text[2..].trim(), 16).ok().filter(fits),
        _ if text.starts_with('-') && !is_float(text) => {
            let value: i64 = text.parse().ok()?;
            (sign_extend(value as u64, bits) == value).then(|| truncate(value as u64, bits))
        }
        _ if is_float(text) => {
            text.parse().ok().filter(|_| bits >= 16).map(|value| float_bits(value, bits))
        }
        _ => text.parse().ok().filter(fits),
    }
}

fn is_float(text: &str) -> bool {
    text.contains(['.', 'e', 'n'])
}

/// Each component's literal, and the other readings that Mesa shows beside a scalar.
pub fn parse_list<'a>(cursor: &mut Cursor<'a>) -> Result<(SmallVec<[&'a str; 4]>, &'a str)> {
    let list = cursor.parenthesized("the constant's value")?;
    while cursor.attempt(|c| c.eat("=").then(|| c.parenthesized_if(|_| true))?).is_some() {}
    let literal = |item: &'a str| item.split(['=', '/']).next().unwrap_or(item).trim();
    let readings = list.split_once('=').filter(|_| !list.contains(',')).unwrap_or_default().1;
    Ok((list.split(',').map(literal).collect(), readings))
}

/// Only the first reading counts, so an edit to one of the others would be lost without a word.
pub fn doubt(literal: &str, readings: &str, bits: u8) -> Option<String> {
    let value = parse_literal(literal, bits)?;
    let agrees = |reading: &&str| match reading.parse::<f64>() {
        Ok(shown) if is_float(reading) => {
            let actual = float_value(value, bits);
            !shown.is_finite() || (shown - actual).abs() <= 1e-6 * actual.abs().max(1.0)
        }
        _ => parse_literal(reading, bits).is_none_or(|shown| shown == value),
    };
    let other = readings.split('=').map(str::trim).find(|reading| !agrees(reading))?;
    Some(format!(
        "{literal} is not {other}; the first one counts, so write `({other})` to change it"
    ))
}
