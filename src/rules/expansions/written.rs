//! The parts of an instruction's line. Unlike in a dump, each may hold arithmetic, so they are only cut apart here.

use super::pieces::*;
use crate::ir::AluFlags;
use crate::text::syntax::{Cursor, Result, op_flags};
use std::ops::Range;

/// `32x4 %sum =`
pub struct Destination<'a> {
    pub size: Option<Cursor<'a>>,
    pub name: &'a str,
    pub range: Range<usize>,
}

/// `iadd.nuw %a, 1` or `@load_shared (%offset) (base=4)`
pub struct WrittenOp<'a> {
    pub name: &'a str,
    pub range: Range<usize>,
    pub is_intrinsic: bool,
    pub flags: AluFlags,
    pub operands: Vec<Cursor<'a>>,
    pub indices: Vec<Cursor<'a>>,
}

impl<'a> Destination<'a> {
    pub fn take(line: &mut Cursor<'a>) -> Result<Option<Self>> {
        let Some(mut left) = take_before(line, "=") else { return Ok(None) };
        left.divergence();
        let length = find_outside(left.rest(), |rest| rest.starts_with('%')).unwrap_or(0);
        let size = (length > 0).then(|| left.split_off(length));
        let (range, name) = (range_of(left), value_name(&mut left)?);
        expect_end(left)?;
        Ok(Some(Self { size, name, range }))
    }
}

impl<'a> WrittenOp<'a> {
    pub fn read(mut line: Cursor<'a>) -> Result<Self> {
        let is_intrinsic = line.eat("@");
        if !line.rest().starts_with(|first: char| first.is_ascii_alphabetic()) {
            return Err(line.expected("an op"));
        }
        let name = line.word();
        let range = line.position() - name.len()..line.position();
        let (flags, is_saturated) = op_flags(&mut line)?;
        if is_saturated || is_intrinsic && !flags.is_empty() {
            return Err(line.error_from(range.end, "this op cannot have that flag here"));
        }
        let (mut operands, mut indices) = (Vec::new(), Vec::new());
        if is_intrinsic {
            // Either list may be left out.
            if let Some(list) = line.attempt(|it| bracketed(it).ok().filter(|it| !has_equals(*it)))
            {
                operands = split(list, ",");
            }
            if line.rest().starts_with('(') {
                indices = split(bracketed(&mut line)?, ",");
            }
            expect_end(line)?;
        } else if name == "load_const" {
            // What follows an `=` is another reading of the same bits.
            let first_reading = |mut it| take_before(&mut it, "=").unwrap_or(it);
            operands = split(bracketed(&mut line)?, ",").into_iter().map(first_reading).collect();
            expect_end(first_reading(line))?;
        } else {
            operands = split(line, ",");
        }
        Ok(Self { name, range, is_intrinsic, flags, operands, indices })
    }
}

fn has_equals(mut list: Cursor) -> bool {
    take_before(&mut list, "=").is_some()
}
