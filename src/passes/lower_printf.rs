//! A GPU has no console. So `printf` appends a record to a buffer, and the host formats it later.
//!
//! ```text
//! %result = @printf (%format_id, %args)
//! ```
//! becomes
//! ```text
//! %offset = atomic_add(counter, 4 + args_size)     // reserve room
//! if %offset < max_buffer_size - args_size - 8 {
//!     buffer[%offset] = %format_id
//!     buffer[%offset + 4 + field_offset] = %args.field, for each field
//! }
//! %result = phi 0, -1
//! ```
//! The hole: a call that fails still advances the counter, and past 2³¹ the signed test passes again.
//!
//! Arguments have OpenCL's sizes, so a 3-vector takes the room of a 4-vector, and each starts at a multiple
//! of 4. Pointers have the header's `ptr_size`, or else the width of `%args`. Members that are named `arg_N`,
//! or have no names, give their own order, and others need a `decl_struct`. Mesa 26.2 writes the call as
//! `@printf (%args) (fmt_idx=N)`.

use super::{Options, Pass, PassOption, Promise};
use crate::ir::AluOp::*;
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "lower_printf",
    summary: "Turns each printf into stores to a buffer that the host reads back.",
    looks_for: "@printf",
    options: &[MAX_BUFFER_SIZE, DOUBLES_AS_FLOATS, UNSIGNED_CHECK],
    applies: |shader| shader.code().any(|(_, instr)| is_printf(instr)),
    run,
    promise: |options| Promise::Printf {
        buffer_size: buffer_size(options),
        doubles_as_floats: options.is_on(&DOUBLES_AS_FLOATS),
    },
};

const DEFAULT_BUFFER_SIZE: u32 = 1 << 20;
const MAX_BUFFER_SIZE: PassOption = PassOption::number(
    "max_buffer_size",
    DEFAULT_BUFFER_SIZE,
    "The buffer's size in bytes; 0 means the default. A call that does not fit returns -1.",
);
const DOUBLES_AS_FLOATS: PassOption = PassOption::flag(
    "treat_doubles_as_floats",
    false,
    "Store each double as a float in its 8-byte slot, for GPUs without doubles.",
);
const UNSIGNED_CHECK: PassOption = PassOption::fix(
    "unsigned_check",
    "Compare the counter as unsigned, so that it cannot pass the test again beyond 2³¹.",
);

/// The size of the counter at the buffer's start, and of a record's format id.
const WORD: i64 = 4;

struct PrintfOptions {
    buffer_size: i64,
    doubles_as_floats: bool,
    is_unsigned: bool,
    pointer_bits: Option<u8>,
}

struct RecordField {
    field: Field,
    vector: Numeric,
    /// From the start of the arguments.
    offset: i64,
}

fn is_printf(instr: &Instr) -> bool {
    instr.intrinsic_op() == Some(IntrinsicOp::Printf)
}

fn buffer_size(options: &Options) -> u32 {
    match options.number(&MAX_BUFFER_SIZE) {
        0 => DEFAULT_BUFFER_SIZE,
        size => size,
    }
}

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    if !(PASS.applies)(shader) {
        return;
    }

    let settings = PrintfOptions {
        buffer_size: buffer_size(options).into(),
        doubles_as_floats: options.is_on(&DOUBLES_AS_FLOATS),
        is_unsigned: options.is_on(&UNSIGNED_CHECK),
        pointer_bits: shader
            .header
            .nonzero("ptr_size")
            .filter(|bits| [16, 32, 64].contains(bits))
            .map(|bits| bits as u8),
    };
    let calls = PrintfArguments::of(shader);
    rewrite_where(
        shader,
        journal,
        |shader, id| is_printf(&shader[id]),
        |b| lower(b, &settings, &calls),
    );
}

fn lower(
    b: &mut Builder,
    settings: &PrintfOptions,
    calls: &PrintfArguments,
) -> Result<(), Refusal> {
    let index = b.instr().indices().stated_number(Index::FmtIdx);
    let (format_id, args) = match (&b.instr().srcs[..], index) {
        (&[format_id, args], _) if b.shape(format_id) == Shape::scalar(32) => (Ok(format_id), args),
        (&[args], Some(index)) => (Err(index), args),
        _ => return Err("it has no 32-bit format id".into()),
    };
    if b.instr().shape() != Shape::scalar(32) {
        return Err("its result is not one 32-bit integer".into());
    }
    let (decl, is_guess) = calls.get(b.shader, args)?;
    if is_guess {
        b.warn(format!(
            "the order of the arguments is a guess; add and correct this line: `{decl}`"
        ));
    }
    let (arguments, args_size) = lay_out(decl.fields)?;
    b.check_nesting()?;
    let pointer_bits = settings.pointer_bits.unwrap_or(b.shape(args).bits);

    b.remark("find the buffer: global memory, seen as an array of bytes");
    let address = b.intrinsic_op(
        IntrinsicOp::LoadPrintfBufferAddress,
        &[],
        Indices::default(),
        Shape::scalar(pointer_bits),
    );
    let bytes = b.deref(global(DerefStep::Cast, Type::new("uint8_t", vec![None]), 0), &[address]);

    b.remark("find its counter: that holds the offset of the next record");
    let first_byte =
        b.deref(global(DerefStep::Array(Some(0)), Type::named("uint8_t"), 0), &[bytes]);
    let counter = b.deref(global(DerefStep::Cast, Type::named("uint"), 4), &[first_byte]);

    b.remark(format!(
        "reserve {} bytes: {WORD} for the format id and {args_size} for the arguments; \
         atomic, because other invocations print too",
        WORD + args_size
    ));
    let record_size = b.int(32, WORD + args_size);
    let indices = Indices::new("access=none, atomic_op=iadd");
    let offset = b.intrinsic_op(
        IntrinsicOp::DerefAtomic,
        &[counter, record_size],
        indices,
        Shape::scalar(32),
    );

    let bound = settings.buffer_size - args_size - 2 * WORD;
    b.remark(format!("does it fit? {}", describe_test(settings, args_size, bound)));
    let fits = if settings.is_unsigned {
        b.op_imm(Ult, offset, bound.max(0))
    } else {
        b.op_imm(Ilt, offset, bound)
    };

    // In a buffer of over 2 GiB, the unsigned test lets offsets through whose top bit is set.
    let has_large_offsets = settings.is_unsigned && bound > i32::MAX.into();
    let store = |b: &mut Builder, position: Src, value: Src, ty: Type| {
        let index = if has_large_offsets {
            b.u2u(position, pointer_bits)
        } else {
            b.i2i(position, pointer_bits)
        };
        let byte =
            b.deref(global(DerefStep::Array(None), Type::named("uint8_t"), 0), &[bytes, index]);
        let slot = b.deref(global(DerefStep::Cast, ty, 4), &[byte]);
        b.store_deref(slot, value, "none");
    };
    let append = |b: &mut Builder| {
        b.remark("printf returns 0 when the record fits");
        let success = b.int(32, 0);
        b.remark("write the record: first the format id; the string itself stays on the host");
        let format_id = format_id.unwrap_or_else(|index| b.int(32, index.into()));
        store(b, offset, format_id, Type::named("uint"));
        for argument in &arguments {
            let (value, ty) = load_argument(b, args, argument, settings);
            let position = b.op_imm(Iadd, offset, WORD + argument.offset);
            store(b, position, value, ty);
        }
        success
    };
    let result = b.if_else(fits, append, |b| {
        b.remark("printf returns -1, and stores nothing, when the record does not fit");
        let failure = b.int(32, -1);
        b.remark("printf's result: 0 if the record was stored, else -1");
        failure
    });
    b.remark(format!(
        "replaced by code that appends a record of {} bytes to the buffer",
        WORD + args_size
    ));
    b.replace_with(result);
    Ok(())
}

fn describe_test(settings: &PrintfOptions, args_size: i64, bound: i64) -> String {
    let sum = format!("{} - {args_size} - 8", settings.buffer_size);
    match (settings.is_unsigned, bound) {
        (true, ..=0) => {
            format!("{sum} leaves no room, so the bound is 0 and no offset is accepted")
        }
        (true, _) => format!("offsets below {sum} = {bound} are accepted; the test is unsigned"),
        (false, 1..=0x7fff_ffff) => format!(
            "offsets below {sum} = {bound} are accepted; the test is signed, so offsets from 2³¹ up are accepted too"
        ),
        (false, _) => format!(
            "the bound is {sum} = {bound}; the test is signed, so only offsets from 2³¹ up, which count as negative, can be below it"
        ),
    }
}

/// Returns the value to store, and its type.
fn load_argument(
    b: &mut Builder,
    args: Src,
    argument: &RecordField,
    settings: &PrintfOptions,
) -> (Src, Type) {
    let RecordField { field: Field { name, ty, .. }, vector, offset } = argument;
    let destination =
        format!("write {name}: this {ty} goes to byte {} of the record", WORD + offset);
    b.remark(destination.clone());
    let modes = b.shader[args.value].deref().map(|deref| deref.modes.clone());
    let modes = modes.unwrap_or_else(|| Storage::FunctionTemp.into());
    let member = Deref {
        step: DerefStep::Struct(name.clone()),
        modes,
        ty: ty.clone(),
        settings: Text::default(),
    };
    let member = b.deref(member, &[args]);
    let value = b.load_deref(member, vector.shape(), "none");
    if !settings.doubles_as_floats || (vector.base, vector.bits) != (BaseType::Float, 64) {
        return (value, ty.clone());
    }
    b.remark(format!(
        "treat_doubles_as_floats: {name} is stored at float precision, and keeps the room of a {ty}"
    ));
    let narrowed = b.op(F2f32, [value]);
    b.remark(destination);
    (narrowed, Numeric { bits: 32, ..*vector }.into())
}

fn global(step: DerefStep, ty: Type, align: u8) -> Deref {
    let settings = match step {
        DerefStep::Cast => format!("ptr_stride=0, align_mul={align}, align_offset=0").into(),
        _ => Text::default(),
    };
    Deref { step, modes: Storage::Global.into(), ty, settings }
}

/// Fields have OpenCL's sizes, where a 3-vector takes the room of a 4-vector, and start at multiples
/// of 4. Returns the size of them all as well.
fn lay_out(fields: Vec<Field>) -> Result<(Vec<RecordField>, i64), Refusal> {
    let mut arguments = Vec::new();
    let mut offset = 0;
    for field in fields {
        let vector = field
            .ty
            .vector()
            .ok_or_else(|| format!("`{}` is a {}, not a scalar or vector", field.name, field.ty))?;
        arguments.push(RecordField { field, vector, offset });
        offset += vector.shape().bytes().next_power_of_two().max(4) as i64;
    }
    Ok((arguments, offset))
}
