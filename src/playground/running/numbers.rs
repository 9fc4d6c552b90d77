//! NIR's values have no type, so a view chooses how to read their bits.

use crate::interp::Element;
use crate::ir::{float_value, sign_extend, smallest_normal};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum NumberFormat {
    /// As the shader uses it.
    #[default]
    Auto,
    Hex,
    Integer,
    Float,
}

/// A float taken apart. The three fields are binary digits.
#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct FloatBits {
    pub sign: String,
    pub exponent: String,
    pub mantissa: String,
    /// Such as `1.5 × 2^3 = 12.0`.
    pub meaning: String,
}

impl NumberFormat {
    pub(super) fn reads_float(self, bits: u8, is_float: bool) -> bool {
        bits >= 16 && (self == Self::Float || (self == Self::Auto && is_float))
    }

    pub(super) fn show(self, value: Option<u64>, bits: u8, is_float: bool) -> String {
        let Some(value) = value else { return "undefined".into() };
        let signed = sign_extend(value, bits);
        match self {
            _ if bits == 1 => (value != 0).to_string(),
            _ if self.reads_float(bits, is_float) && float_value(value, bits).is_nan() => {
                "NaN".into()
            }
            _ if self.reads_float(bits, is_float) => Element::new(true, bits).show(value),
            Self::Integer | Self::Float => signed.to_string(),
            // A large number is more likely a mask or an address than a count.
            Self::Auto if (-0x1000..0x10_0000).contains(&signed) => signed.to_string(),
            _ => format!("{value:#0width$x}", width = 2 + usize::from(bits / 4)),
        }
    }
}

impl FloatBits {
    pub(super) fn new(value: u64, bits: u8) -> Self {
        let exponent_bits = match bits {
            16 => 5,
            32 => 8,
            _ => 11,
        };
        let digits = format!("{value:0width$b}", width = usize::from(bits.max(16)));
        let float = float_value(value, bits);
        let text = NumberFormat::Float.show(Some(value), bits, true);
        let meaning = match libm::frexp(float) {
            _ if !float.is_finite() || float == 0.0 => text,
            _ if float.abs() < smallest_normal(bits) => format!("{text}, a denormal"),
            (fraction, exponent) => {
                format!("{text} = {} × 2^{}", (2.0 * fraction) as f32, exponent - 1)
            }
        };
        let (sign, rest) = digits.split_at(1);
        let (exponent, mantissa) = rest.split_at(exponent_bits);
        Self { sign: sign.into(), exponent: exponent.into(), mantissa: mantissa.into(), meaning }
    }
}
