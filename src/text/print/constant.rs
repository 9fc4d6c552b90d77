//! Prints constants. Values have no type, so a constant is shown in each way that may be meant.

use super::Printer;
use crate::ir::{BaseType, InstrId, float_value, sign_extend};

#[derive(Clone, Copy, PartialEq)]
enum Notation {
    Bool,
    PaddedHex,
    Hex,
    Float,
    Signed,
    Unsigned,
}

impl Printer<'_> {
    /// `(0xffffffff = -nan = -1 = 4294967295)`, less the readings that say nothing.
    pub(super) fn constant_definition(&mut self, id: InstrId) {
        let (values, bits) = (self.shader[id].constants(), self.shader[id].shape().bits);
        let (only_int, only_float) = (self.usage.is_only_int(id), self.usage.is_only_float(id));
        let readings = [
            (Notation::Float, bits > 8 && !only_int),
            (
                Notation::Signed,
                !only_float && values.iter().any(|&value| sign_extend(value, bits) < 0),
            ),
            (Notation::Unsigned, !only_float && values.iter().any(|&value| value >= 10)),
        ];
        self.push("(");
        self.components(id, if bits == 1 { Notation::Bool } else { Notation::PaddedHex });
        for (notation, _) in readings.into_iter().filter(|&(_, is_useful)| is_useful && bits > 1) {
            self.push(if values.len() == 1 { " = " } else { ") = (" });
            self.components(id, notation);
        }
        self.push(")");
    }

    /// The ` (0x4)` after an operand: one reading, as the instruction sees it.
    pub(super) fn constant_use(&mut self, id: InstrId, seen_as: Option<BaseType>) {
        let inferred = self.usage.is_only_float(id).then_some(BaseType::Float);
        let notation = match (seen_as.or(inferred), self.shader[id].shape().bits) {
            (Some(BaseType::Bool), _) | (_, 1) => Notation::Bool,
            (Some(BaseType::Float), 16..) => Notation::Float,
            _ => Notation::Hex,
        };
        self.push(" (");
        self.components(id, notation);
        self.push(")");
    }

    fn components(&mut self, id: InstrId, notation: Notation) {
        let instr = &self.shader[id];
        let bits = instr.shape().bits;
        for (index, &value) in instr.constants().iter().enumerate() {
            self.push(if index == 0 { "" } else { ", " });
            match notation {
                Notation::Bool => self.write(format_args!("{}", value != 0)),
                Notation::PaddedHex => self.hex(value, (bits / 4).into()),
                Notation::Hex => self.hex(value, 1),
                Notation::Float => {
                    self.float(float_value(value, bits), sign_extend(value, bits) < 0)
                }
                Notation::Signed => self.write(format_args!("{:+}", sign_extend(value, bits))),
                Notation::Unsigned => self.numbered("", value),
            }
        }
    }

    fn hex(&mut self, value: u64, min_digits: u32) {
        let digits = (u64::BITS - value.leading_zeros()).div_ceil(4).max(min_digits);
        let digit = |place: u32| b"0123456789abcdef"[(value >> (4 * place)) as usize & 0xf];
        self.push("0x");
        self.listing.text.extend((0..digits).rev().map(digit).map(char::from));
    }

    /// As C's `%f`, or `%e` from a million up. The sign comes apart, since widening may lose a NaN's.
    fn float(&mut self, value: f64, is_negative: bool) {
        self.push(if is_negative { "-" } else { "" });
        match value.abs() {
            size if size.is_nan() => self.push("nan"),
            size if size.is_infinite() => self.push("inf"),
            // Whole numbers are common, and the general algorithm is at its slowest on them.
            size if size < 1e6 && size == size as u64 as f64 => {
                self.numbered("", size as u64);
                self.push(".000000");
            }
            size if size < 1e6 => self.write(format_args!("{size:.6}")),
            size => {
                let text = format!("{size:.6e}");
                let (digits, exponent) = text.split_once('e').unwrap_or_default();
                self.write(format_args!("{digits}e+{exponent:0>2}"));
            }
        }
    }
}
