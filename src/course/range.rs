//! The `range` setting of an exercise: `inputs uv from 0.0 to 1.0`.

use super::Flaw;
use crate::interp::inputs::{Bounds, InputRange};

pub fn read(text: &str) -> Result<InputRange, Flaw> {
    let range = || {
        let (part, ends) = text.split_once(" from ")?;
        let (low, high) = ends.split_once(" to ")?;
        let part = part.split_whitespace().collect::<Vec<_>>().join(" ");
        Some(InputRange { part, bounds: bounds(low.trim(), high.trim())? })
    };
    range().ok_or_else(|| Flaw::Malformed(text.into(), "PART from LOW to HIGH"))
}

/// They are floats unless both are written as integers.
fn bounds(low: &str, high: &str) -> Option<Bounds> {
    if let (Ok(low), Ok(high)) = (low.parse::<i64>(), high.parse::<i64>()) {
        let fits = i64::from(i32::MIN) <= low && low <= high && high <= u32::MAX.into();
        return fits.then_some(Bounds::Integers(low, high));
    }
    let (low, high) = (low.parse::<f32>().ok()?, high.parse::<f32>().ok()?);
    let fits = low.is_finite() && high.is_finite() && low.total_cmp(&high).is_le();
    fits.then_some(Bounds::Floats(low, high))
}
