//! Hardware has numbered input, output and uniform slots, and no variables. This pass gives each
//! variable a place, and turns each path into it into a number.
//!
//! ```text
//! %value = @load_deref (&lights[%i].color)        // a Light has 10 components; color starts at 6
//! ```
//! becomes
//! ```text
//! %offset = imul 10, %i
//! %value = @load_uniform (%offset) (base = location of lights + 6)
//! ```
//! `locations.rs` places the variables.
//!
//! - Inputs, outputs and uniforms each count from 0, in order of declaration. A matrix is its columns, a
//!   64-bit component counts twice, and samplers, images and counters take no room.
//! - The outer array of a per-vertex variable takes no locations, since its index is an operand of its own.
//! - At a constant index past an array's end, a store is dropped and a load gives zero.
//! - A mode that the dump has partly lowered keeps its locations and their unit, and so do uniforms that have
//!   moved to a UBO.
//! - Copies, loads of outputs and unsized arrays stay. Under `unit=vec4`, so do single components of a vector
//!   and a dynamic index into a compact array.

mod locations;

use super::{Options, Pass, PassOption, Promise};
use crate::ir::AluOp::*;
use crate::ir::*;
use locations::{Located, Locations};

pub static PASS: Pass = Pass {
    name: "lower_io",
    summary: "Gives inputs, outputs and uniforms numbered locations, and loads and stores them by number.",
    looks_for: "input, output or uniform variable to lower",
    options: &[UNIT],
    applies: |shader| shader.code().any(|(_, instr)| is_lowered(shader, instr)),
    run,
    promise: |options| Promise::Io { counts_slots: options.is(&UNIT, "vec4") },
};

const UNIT: PassOption = PassOption::choice(
    "unit",
    &["scalar", "vec4"],
    "What a location counts: single components, or slots of four.",
);

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    let unit = if options.is(&UNIT, "vec4") { Packing::Slots } else { Packing::Components };
    let layout = Layout::of(shader);
    let locations = Locations::assign(shader, journal, &layout, unit);
    rewrite(shader, journal, |b| {
        let instr = b.instr();
        if is_lowered(b.shader, instr) {
            return lower(b, &layout, &locations);
        }
        if instr.intrinsic().is_some()
            && instr.srcs.iter().any(|src| io_storage(b.shader, *src).is_some())
        {
            return Err(
                "only loads of inputs and uniforms, and stores to outputs, are lowered".into()
            );
        }
        Ok(())
    });
}

/// What a pointer points into, if it is data that this pass places.
fn io_storage(shader: &Shader, pointer: Src) -> Option<Storage> {
    let deref = shader[pointer.value].deref()?;
    Some(deref.storage()).filter(|storage| storage.is_io() && !deref.ty.is_opaque())
}

fn is_lowered(shader: &Shader, instr: &Instr) -> bool {
    let storage = || io_storage(shader, *instr.srcs.first()?);
    match instr.intrinsic_op() {
        Some(IntrinsicOp::LoadDeref) => {
            matches!(storage(), Some(Storage::ShaderIn | Storage::Uniform))
        }
        Some(IntrinsicOp::StoreDeref) => storage() == Some(Storage::ShaderOut),
        _ => false,
    }
}

fn lowered_op(variable: &Variable, is_arrayed: bool) -> IntrinsicOp {
    match (variable.storage, is_arrayed) {
        (Storage::Uniform, _) => IntrinsicOp::LoadUniform,
        (Storage::ShaderIn, false) => IntrinsicOp::LoadInput,
        (Storage::ShaderIn, true) => IntrinsicOp::LoadPerVertexInput,
        (_, false) => IntrinsicOp::StoreOutput,
        _ if variable.is(Qualifiers::PER_VIEW) => IntrinsicOp::StorePerViewOutput,
        _ if variable.is(Qualifiers::PER_PRIMITIVE) => IntrinsicOp::StorePerPrimitiveOutput,
        _ => IntrinsicOp::StorePerVertexOutput,
    }
}

fn lower(b: &mut Builder, layout: &Layout, locations: &Locations) -> Result<(), Refusal> {
    let pointer = b.instr().srcs[0];
    let id =
        b.shader.deref_variable(pointer.value).ok_or("its path does not start at a variable")?;
    let (variable, located) = (b.shader.variables[id].clone(), locations.get(id)?);
    if io_storage(b.shader, pointer) != Some(variable.storage) {
        return Err("its deref and its variable disagree on the mode".into());
    }
    let vector = b.shader[pointer.value]
        .deref()
        .and_then(|deref| deref.ty.vector())
        .ok_or("it moves no scalar or vector")?;
    let path = IoPath::of(b.shader, layout, located, pointer.value)?;
    if path.is_past_array {
        drop_access(b, variable.title());
        return Ok(());
    }
    let (title, start, constant) = (variable.title(), located.io.start, path.constant);
    let base = i32::try_from(constant.saturating_add(start))
        .map_err(|_| "its constant offset is too large")?;

    let mut srcs = b.instr().srcs[1..].to_vec();
    if let Some(vertex) = path.vertex {
        b.remark(format!(
            "the outer index of `{title}` picks the vertex, and is an operand of its own"
        ));
        srcs.push(match vertex {
            Ok(literal) => b.int(32, literal),
            Err(index) => b.i2i(index, 32),
        });
    }
    srcs.push(offset(b, title, &path.dynamic));

    let op = lowered_op(&variable, located.io.is_arrayed);
    let ty = format!("{}{}", vector.base.name(), vector.bits);
    let slot = variable.location.as_ref().map_or("~0", |location| location.slot_and_components().0);
    let indices = Indices::of(
        op,
        &[
            (Index::Access, &"none"),
            (Index::Base, &base),
            (Index::Range, &(located.io.size(located.unit).saturating_sub(constant)).max(0)),
            (Index::Wrmask, &mask_letters(b.instr().write_mask(), vector.rows)),
            (Index::Component, &path.component),
            (Index::DestType, &ty),
            (Index::SrcType, &ty),
            (Index::IoLocation, &format!("{slot} slots={}", located.io.size(Packing::Slots))),
        ],
    );
    // Mesa names the variable that an access starts at.
    let is_named = constant == 0 && title == &*variable.name;
    let comment = if is_named { b.shader.add_comment(title) } else { CommentId::default() };

    b.remark(match constant {
        0 => format!("a number for a name: `{title}` starts at {start}, so base={base}"),
        _ => format!("a number for a name: `{title}` starts at {start}, and the constant parts of the path add {constant}, so base={base}"),
    });
    let instr = b.edit();
    (instr.kind, instr.srcs, instr.comment) = (Kind::Intrinsic(op, indices), srcs.into(), comment);
    Ok(())
}

/// Its location would be that of the next variable.
fn drop_access(b: &mut Builder, title: &str) {
    b.remark(format!("a constant index lies outside `{title}`, so no slot is reached"));
    let outcome = if b.instr().has_value() {
        let zero = b.splat(b.instr().shape(), 0);
        b.replace_with(zero);
        "load gives zero"
    } else {
        b.remove();
        "store is dropped"
    };
    b.warn(format!("a constant index lies outside `{title}`, so this {outcome}"));
}

fn offset(b: &mut Builder, title: &str, dynamic: &[(i64, Src)]) -> Src {
    let mut offset = None;
    for &(stride, index) in dynamic {
        b.remark(format!("each step of this index into `{title}` moves on by {stride}"));
        let (stride, index) = (b.int(32, stride), b.i2i(index, 32));
        let product = b.op(Imul, [stride, index]);
        offset = Some(offset.map_or(product, |sum| b.op(Iadd, [sum, product])));
    }
    offset.unwrap_or_else(|| {
        b.remark(format!("the path into `{title}` has no dynamic index, so the offset is 0"));
        b.int(32, 0)
    })
}

/// Where a path leads within its variable: a constant, plus a stride times each dynamic index.
struct IoPath {
    /// A literal or an operand.
    vertex: Option<Result<i64, Src>>,
    constant: i64,
    dynamic: Vec<(i64, Src)>,
    component: i64,
    is_past_array: bool,
}

impl IoPath {
    fn of(
        shader: &Shader,
        layout: &Layout,
        Located { io, unit }: &Located,
        pointer: InstrId,
    ) -> Result<Self, Refusal> {
        let mut path = Self {
            vertex: None,
            constant: 0,
            dynamic: Vec::new(),
            component: io.components.get(0).into(),
            is_past_array: false,
        };
        let (counts_slots, clamped) =
            (*unit == Packing::Slots, |size: u64| size.min(u32::MAX.into()) as i64);
        for pair in shader.deref_path(pointer).windows(2) {
            let ((_, parent), (id, deref)) = (pair[0], pair[1]);
            if let DerefStep::Struct(member) = &deref.step {
                path.add(clamped(layout.offset(*unit, &parent.ty, member)?));
                continue;
            }
            let index =
                shader.array_index(id).filter(|_| matches!(deref.step, DerefStep::Array(_)));
            let stride = clamped(layout.size(*unit, &deref.ty).size);
            let length = parent.ty.element().and_then(|(_, length)| length);
            match index.ok_or("its path has a step that is neither a member nor an element")? {
                Err(index) if shader.shape_of(index).components != 1 => {
                    return Err("an index in its path is a vector".into());
                }
                index if io.is_arrayed && path.vertex.is_none() => path.vertex = Some(index),
                Ok(element) if length.is_some_and(|length| element as u64 >= length) => {
                    path.is_past_array = true
                }
                Ok(element) if counts_slots && io.is_compact => {
                    let component = path.component.saturating_add(element);
                    (path.constant, path.component) =
                        (component.div_euclid(4), component.rem_euclid(4));
                }
                _ if counts_slots && (io.is_compact || parent.ty.vector().is_some()) => {
                    return Err("it picks one component, and offsets count whole vec4 slots".into());
                }
                Ok(literal) => path.add(literal.saturating_mul(stride)),
                Err(index) => path.dynamic.push((stride, index)),
            }
        }
        if io.is_arrayed && path.vertex.is_none() {
            return Err("its path picks no vertex".into());
        }
        Ok(path)
    }

    fn add(&mut self, locations: i64) {
        self.constant = self.constant.saturating_add(locations);
    }
}
