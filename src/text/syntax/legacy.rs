//! The syntax from before Mesa 23.2, and the names that have changed since.

use super::cursor::single_spaced;
use super::intrinsic::index_list;
use super::operand::{operand, operand_list};
use super::{Code, Cursor, Dest, Operand, OperandName, Result, WrittenOp};
use crate::ir::{
    ACCESS_BITS, Addressing, AluOp, BaseType, Index, Indices, IntrinsicOp, Kind, Storage,
};
use std::borrow::Cow;

/// The suffix of each per-operation atomic, and its `atomic_op`.
const ATOMICS: [(&str, &str); 18] = [
    ("add", "iadd"),
    ("and", "iand"),
    ("or", "ior"),
    ("xor", "ixor"),
    ("min", "imin"),
    ("max", "imax"),
    ("imin", "imin"),
    ("imax", "imax"),
    ("umin", "umin"),
    ("umax", "umax"),
    ("fadd", "fadd"),
    ("fmin", "fmin"),
    ("fmax", "fmax"),
    ("exchange", "xchg"),
    ("comp_swap", "cmpxchg"),
    ("fcomp_swap", "fcmpxchg"),
    ("inc_wrap", "inc_wrap"),
    ("dec_wrap", "dec_wrap"),
];

/// Mesa used to tell equal names apart as `temp@3`, and now writes `temp#3`.
pub fn variable_name(name: &str) -> Cow<'_, str> {
    match name.rsplit_once('@') {
        Some((stem, count)) if count.parse::<u32>().is_ok() => format!("{stem}#{count}").into(),
        _ => name.into(),
    }
}

/// The op that has this name, or had it once.
pub fn alu_op_of_any_age(name: &str) -> Option<AluOp> {
    match name {
        "fmov" | "imov" => Some(AluOp::Mov),
        "fne" => Some(AluOp::Fneu),
        "fne8" => Some(AluOp::Fneu8),
        "fne16" => Some(AluOp::Fneu16),
        "fne32" => Some(AluOp::Fneu32),
        _ if name.starts_with("fdot_replicated") => {
            AluOp::named(&format!("fdot{}_replicated", &name["fdot_replicated".len()..]))
        }
        _ => AluOp::named(name),
    }
}

pub fn alu_op(name: &str, code: &Code) -> Option<AluOp> {
    // Conversions such as `b2f` have since taken their result's size into their name.
    alu_op_of_any_age(name).or_else(|| {
        let shape = if let Some(Dest::Value { shape, .. }) = code.dest { shape } else { None };
        AluOp::named(&format!("{name}{}", shape.map_or(32, |shape| shape.bits)))
    })
}

fn intrinsic_op(name: &str) -> Option<IntrinsicOp> {
    match name {
        "get_buffer_size" => Some(IntrinsicOp::GetSsboSize),
        "load_local_group_size" => Some(IntrinsicOp::LoadWorkgroupSize),
        "scoped_barrier" => Some(IntrinsicOp::Barrier),
        _ => IntrinsicOp::named(&name.replace("work_group", "workgroup")),
    }
}

/// Whether `-` and `abs` on this operand are `fneg` and `fabs`, rather than `ineg` and `iabs`.
pub fn has_float_modifiers(name: &str, op: Option<AluOp>, index: usize) -> bool {
    let ty = op.and_then(|op| op.info().operands.get(index));
    name == "fmov" || ty.map_or(name.starts_with('f'), |ty| ty.base == BaseType::Float)
}

/// `-abs(ssa_7.x)`, or any operand.
pub fn modified_operand<'a>(cursor: &mut Cursor<'a>, is_float: bool) -> Result<Operand<'a>> {
    let negation = cursor.eat("-").then_some(if is_float { AluOp::Fneg } else { AluOp::Ineg });
    let absolute = cursor.eat("abs(").then_some(if is_float { AluOp::Fabs } else { AluOp::Iabs });
    let operand = Operand { modifiers: [absolute, negation], ..operand(cursor)? };
    if absolute.is_some() {
        cursor.expect(")")?;
    }
    Ok(operand)
}

/// All after `intrinsic`: `load_input (ssa_0) (0, 0) /* base=0 */ /* component=0 */ /* color */`,
/// or the later `load_input (ssa_0) (base=0, component=0) /* color */`.
pub fn intrinsic<'a>(cursor: &mut Cursor<'a>, code: &mut Code<'a>) -> Result<WrittenOp<'a>> {
    let start = cursor.position();
    let name = cursor.word();
    code.op = cursor.position() - name.len()..cursor.position();
    if name.ends_with("_var") || name.contains("var_") {
        let message = format!(
            "`{name}` is from Mesa 18.1 or older, before derefs were instructions; \
             take a dump with a newer Mesa"
        );
        return Err(cursor.error_from(start, message));
    }
    let mut op = intrinsic_op(name);
    let needs_no_list = op.is_some_and(|op| op.system_value().is_some()) && cursor.is_done();
    if !needs_no_list && !cursor.rest().starts_with("...") {
        operand_list(cursor, code)?;
    }
    let (mut indices, mut numbers) = (Vec::new(), Vec::new());
    while cursor.untrimmed().trim_start().starts_with('(') {
        let list = Indices::new(without_comments(&index_list(cursor, code)?));
        for index in list.iter() {
            match index.starts_with(char::is_alphabetic) {
                true => indices.push(modern_index(index, code)),
                false => numbers.push(index.to_owned()),
            }
        }
    }
    let comments_start = cursor.position();
    cursor.rest();
    for comment in
        cursor.consumed()[comments_start..].split("*/").filter_map(|c| c.split_once("/*"))
    {
        match comment.1.trim() {
            index if index.contains('=') => indices.push(modern_index(index, code)),
            variable => code.comment = Some(variable),
        }
    }
    if indices.is_empty() {
        indices = name_numbers(op, &numbers, code);
    }
    // The indices are printed without comments around them, so their parentheses must pair up.
    if !indices.iter().all(|index| is_balanced(index)) {
        return Err(cursor.error_from(start, "an index has a parenthesis without a partner"));
    }

    if let Some((atomic, operation)) = unified_atomic(name) {
        op = IntrinsicOp::named(&atomic);
        indices.push(format!("atomic_op={operation}"));
    }
    let indices = Indices::new(indices.join(", "));
    let has_form = |op: IntrinsicOp, count| op.info().forms.iter().any(|form| form.len() == count);
    let is_image = |op: IntrinsicOp| matches!(op.info().class, Some((_, Addressing::Image(_))));
    let is_shortened = cursor.rest().starts_with("...")
        || code.operands.iter().any(|operand| operand.name == OperandName::LeftOut);
    Ok(match op.filter(|_| indices.is_readable()) {
        Some(op) if is_shortened || has_form(op, code.operands.len()) => {
            WrittenOp::Ready(Kind::Intrinsic(op, indices))
        }
        Some(op) if is_image(op) && has_form(op, code.operands.len() + 1) => {
            WrittenOp::WithoutLod(Kind::Intrinsic(op, indices))
        }
        _ => WrittenOp::Ready(Kind::unknown_intrinsic(name, indices)),
    })
}

/// The indices of a list such as `(1, 0, 4, 0)`, whose comments someone has cut off.
fn name_numbers(op: Option<IntrinsicOp>, numbers: &[String], code: &mut Code) -> Vec<String> {
    let known = op.map_or(&[][..], |op| op.info().indices);
    // An index that is not set is 0, but a store without a mask writes everything.
    if numbers.iter().all(|number| number == "0")
        && (numbers.is_empty() || !known.contains(&Index::Wrmask))
    {
        return Vec::new();
    }
    // Most ops have changed the order of their indices. Loads and stores of buffers and derefs have not,
    // since they got their alignments.
    let has_kept_order = op.and_then(|op| op.info().class).is_some_and(|(_, addressing)| {
        use {Addressing::*, Storage::*};
        matches!(addressing, Deref | Offset(Ubo | Ssbo | Global))
    }) && known.iter().take(2).any(|&index| index == Index::Access);
    let least = known.iter().position(|&index| index == Index::AlignOffset).map_or(1, |at| at + 1);
    if !has_kept_order || !(least..=known.len()).contains(&numbers.len()) || code.is_shortened {
        return vec![format!("{}{}", Indices::UNNAMED, numbers.join(" "))];
    }
    let name = |(index, number)| modern_index(&format!("{index}={number}"), code);
    let named: Vec<_> = known.iter().zip(numbers).map(name).collect();
    let message = format!("these indices have no names; they are taken as `{}`", named.join(", "));
    code.warn(code.op.clone(), message);
    named
}

/// `ssbo_atomic_comp_swap` is now `ssbo_atomic_swap` with `atomic_op=cmpxchg`.
fn unified_atomic(name: &str) -> Option<(String, &'static str)> {
    let (memory, rest) = name.split_once("_atomic_")?;
    ATOMICS.iter().find_map(|&(suffix, operation)| {
        let variant =
            rest.strip_prefix(suffix).filter(|rest| rest.is_empty() || rest.starts_with('_'))?;
        let swap = if suffix.ends_with("swap") { "_swap" } else { "" };
        Some((format!("{memory}_atomic{swap}{variant}"), operation))
    })
}

fn is_balanced(text: &str) -> bool {
    let depth = text.bytes().try_fold(0_usize, |depth, byte| {
        (depth + usize::from(byte == b'(')).checked_sub(usize::from(byte == b')'))
    });
    depth == Some(0)
}

fn without_comments(text: &str) -> String {
    let code = text.split("*/").map(|piece| piece.split("/*").next().unwrap_or(piece));
    single_spaced(&code.collect::<String>()).into_owned()
}

fn modern_index(index: &str, code: &Code) -> String {
    let Some((key, value)) = index.split_once('=') else { return index.to_owned() };
    let key = match key {
        "type" if code.dest.is_some() => "dest_type",
        "type" => "src_type",
        "location" => "io location",
        // Some releases print both under one name.
        "image_dim" if matches!(value, "true" | "false") => "image_array",
        _ => key,
    };
    let value = match value.parse::<u32>() {
        Ok(0) if key == "access" => "none".to_owned(),
        Ok(bits) if key == "access" && bits >> ACCESS_BITS.len() == 0 => {
            let set = ACCESS_BITS.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
            set.map(|(_, flag)| *flag).collect::<Vec<_>>().join("|")
        }
        _ => single_spaced(value).into_owned(),
    };
    format!("{}={value}", key.replace('-', "_"))
}
