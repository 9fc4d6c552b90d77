//! Looks up the op of a line, and checks the line against the tables.

use super::indices::name_and_value;
use super::pieces::{mistake, mistake_at};
use super::written::WrittenOp;
use crate::ir::{AluOp, Index, IntrinsicOp, Tex, op_names};
use crate::text::{alu_op_of_any_age, syntax::Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Alu(AluOp),
    /// One such as `u2u`, whose size follows from its uses. This is its form for 32 bits.
    Conversion(AluOp),
    Intrinsic(IntrinsicOp),
    UnknownAlu,
    UnknownIntrinsic,
}

const OTHER_KINDS: [&str; 7] = ["load_const", "phi", "undefined", "call", "return", "halt", "goto"];

impl Op {
    pub fn of(written: &WrittenOp, has_value: bool) -> Result<Self> {
        let op = Self::named(written)?;
        let (name, count) = (written.name, written.operands.len());
        let (gives_value, counts) = match op {
            Self::Alu(op) | Self::Conversion(op) => (true, vec![op.info().operands.len()]),
            // A driver's own ops change from release to release.
            Self::Intrinsic(op) if !op.info().belongs_to_driver => {
                check_index_names(written)?;
                (op.info().has_result, op.info().forms.iter().map(|form| form.len()).collect())
            }
            Self::UnknownAlu if !has_value => {
                return Err(mistake_at(&written.range, "expected an instruction"));
            }
            _ => return Ok(op),
        };
        let message = match counts[..] {
            _ if gives_value && !has_value => format!("`{name}` gives a value: write `%x =` first"),
            _ if has_value && !gives_value => format!("`{name}` gives no value"),
            [wanted, ..] if !counts.contains(&count) => {
                let ending = if wanted == 1 { "" } else { "s" };
                format!("`{name}` takes {wanted} operand{ending}, not {count}")
            }
            _ => return Ok(op),
        };
        Err(mistake_at(&written.range, message))
    }

    fn named(written: &WrittenOp) -> Result<Self> {
        let name = written.name;
        let refuse = |message: String| Err(mistake_at(&written.range, message));
        let is_conversion = matches!(name.as_bytes(), [_, b'2', _]);
        if written.is_intrinsic {
            Ok(IntrinsicOp::named(name).map_or(Self::UnknownIntrinsic, Self::Intrinsic))
        } else if let Some(op) = AluOp::named(&format!("{name}32")).filter(|_| is_conversion) {
            Ok(Self::Conversion(op))
        } else if let Some(op) = alu_op_of_any_age(name) {
            Ok(Self::Alu(op))
        } else if IntrinsicOp::named(name).is_some() {
            refuse(format!("an intrinsic starts with `@`: write `@{name}`"))
        } else if OTHER_KINDS.contains(&name) || name.starts_with("deref_") || Tex::is_op(name) {
            refuse(format!("expected an ALU op or an intrinsic, which `{name}` is not"))
        } else {
            Ok(Self::UnknownAlu)
        }
    }

    pub fn is_known(self) -> bool {
        !matches!(self, Self::UnknownAlu | Self::UnknownIntrinsic)
    }

    /// As a dump spells it today.
    pub fn name(self, written: &str) -> &str {
        if let Self::Alu(op) = self { op.name() } else { written }
    }
}

/// A mistyped index would count as one that is not set.
fn check_index_names(written: &WrittenOp) -> Result<()> {
    for &index in &written.indices {
        if let (name, Some(_)) = name_and_value(index)
            && name.parse::<Index>().is_err()
        {
            return Err(mistake(index, format!("there is no index `{name:.40}`")));
        }
    }
    Ok(())
}

/// The known op that an unknown name is a slip of the finger away from.
pub fn likely_meant(name: &str) -> Option<&'static str> {
    op_names().filter(|known| is_one_slip(name.as_bytes(), known.as_bytes())).min()
}

/// One letter is added, dropped or changed, or two are swapped. An edit distance would take seconds on a
/// text that is full of unknown ops.
fn is_one_slip(a: &[u8], b: &[u8]) -> bool {
    let same = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    match (&a[same..], &b[same..]) {
        ([x, y, a @ ..], [p, q, b @ ..]) if (x, y) == (q, p) && a == b => true,
        (a @ [_, after_a @ ..], b @ [_, after_b @ ..]) => {
            after_a == after_b || after_a == b || a == after_b
        }
        (a, b) => a.len() + b.len() == 1,
    }
}
