//! Rounding toward zero, on a processor that rounds to nearest.

/// The float next to a value, on the side of zero.
pub fn single_toward_zero(value: f64) -> f64 {
    let nearest = value as f32;
    let overshoots = f64::from(nearest).abs() > value.abs();
    (if overshoots { f32::from_bits(nearest.to_bits() - 1) } else { nearest }).into()
}

/// The double next to `x * y + z`, on the side of zero.
pub fn fused_toward_zero(x: f64, y: f64, z: f64) -> f64 {
    let nearest = libm::fma(x, y, z);
    if nearest.is_infinite() && [x, y, z].iter().all(|operand| operand.is_finite()) {
        return f64::MAX.copysign(nearest);
    }
    // Scaling by a power of two is exact, and keeps a tiny error from vanishing.
    let is_tiny = nearest.abs() < 1e-200 && x.abs() < 1e200 && z.abs() < 1e200;
    let scale = if is_tiny { libm::ldexp(1.0, 300) } else { 1.0 };
    let error = fused_error(x * scale, y, z * scale, nearest * scale);
    let overshoots = nearest > 0.0 && error < 0.0 || nearest < 0.0 && error > 0.0;
    if overshoots { f64::from_bits(nearest.to_bits() - 1) } else { nearest }
}

/// What `rounded` lacks of `x * y + z`. From Boldo and Muller, "Exact and Approximated Error of the FMA".
fn fused_error(x: f64, y: f64, z: f64, rounded: f64) -> f64 {
    let product = x * y;
    let (low, lowest) = two_sum(z, libm::fma(x, y, -product));
    let (high, middle) = two_sum(product, low);
    high - rounded + middle + lowest
}

/// Knuth's sum together with its rounding error.
fn two_sum(x: f64, y: f64) -> (f64, f64) {
    let sum = x + y;
    let part_of_y = sum - x;
    (sum, (x - (sum - part_of_y)) + (y - part_of_y))
}
