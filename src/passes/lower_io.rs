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

use super::{Options, Pass, PassOption, Promise};
use crate::ir::AluOp::*;
use crate::ir::*;
use la_arena::ArenaMap;

pub static PASS: Pass = Pass {
    name: "lower_io",
    summary: "Gives inputs, outputs and uniforms numbered locations, and loads and stores them by number.",
    looks_for: "input, output or uniform variable to lower",
    options: &[UNIT],
    applies: |shader| shader.code().any(|(_, instr)| lowered_name(shader, instr).is_some()),
    run,
    promise: |options| Promise::Io { counts_slots: options.is(&UNIT, "vec4") },
};

const UNIT: PassOption = PassOption::choice(
    "unit",
    &["scalar", "vec4"],
    "What a location counts: single components, or slots of four.",
);

/// Each mode, and the header field with its total.
const MODES: [(Mode, &str); 3] =
    [(Mode::Input, "inputs"), (Mode::Output, "outputs"), (Mode::Uniform, "uniforms")];

#[derive(Clone, Copy)]
struct Place {
    start: u32,
    size: u32,
}

/// Each variable's place, or why it has none.
type Places = ArenaMap<VarId, Result<Place, String>>;

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    let packing = if options.is(&UNIT, "vec4") { Packing::Slots } else { Packing::Components };
    let (structs, guesses) = (shader.structs.clone(), Guesses::of(shader));
    let mut sizer = Sizer::new(packing, &structs, &guesses);
    let mut slots = Sizer::new(Packing::Slots, &structs, &guesses);

    let mut places = Places::default();
    for (mode, field) in MODES {
        let has_mode = |id: &VarId| shader.variables[*id].mode == mode;
        let variables: Vec<_> = shader.globals.iter().copied().filter(has_mode).collect();
        if variables.is_empty() {
            continue;
        } else if is_partly_lowered(shader, mode) {
            let warning =
                format!("the dump has already lowered some {field}, so their locations stay");
            journal.warn(None, warning);
            for id in variables {
                places.insert(id, keep_location(id, &shader.variables[id], &mut sizer));
            }
        } else {
            let total = assign_locations(shader, journal, &variables, &mut sizer, &mut places);
            set_total(&mut shader.header, journal, field, total);
        }
    }
    for (variable, guess) in &sizer.guesses_used {
        let name = shader.variables[*variable].title();
        let advice = format!("add and correct this line: `{guess}`");
        journal.warn(None, format!("the layout of `{name}` is a guess from its uses; {advice}"));
    }

    rewrite(shader, journal, |b| {
        let instr = b.instr();
        match lowered_name(b.shader, instr) {
            Some(name) => lower(b, name, &places, &mut sizer, &mut slots),
            None if instr.intrinsic().is_some()
                && instr.srcs.iter().any(|src| io_mode(b.shader, *src).is_some()) =>
            {
                Err("only loads of inputs and uniforms, and stores to outputs, are lowered".into())
            }
            None => Ok(()),
        }
    });
}

/// The mode that a pointer points into, if it is data that this pass places.
fn io_mode(shader: &Shader, pointer: Src) -> Option<Mode> {
    let deref = shader[pointer.value].deref().filter(|deref| !deref.ty.is_opaque())?;
    Some(deref.mode()).filter(|mode| MODES.iter().any(|(io, _)| io == mode))
}

fn lowered_name(shader: &Shader, instr: &Instr) -> Option<&'static str> {
    match (instr.intrinsic()?, io_mode(shader, *instr.srcs.first()?)?) {
        ("load_deref", Mode::Input) => Some("load_input"),
        ("load_deref", Mode::Uniform) => Some("load_uniform"),
        ("store_deref", Mode::Output) => Some("store_output"),
        _ => None,
    }
}

/// Whether code already reaches this mode by number, so that the locations must not move.
fn is_partly_lowered(shader: &Shader, mode: Mode) -> bool {
    let mut accesses = shader.code().filter_map(|(_, instr)| instr.intrinsic());
    match mode {
        Mode::Input => accesses.any(|name| name.ends_with("_input") || name == "load_input_vertex"),
        Mode::Output => accesses.any(|name| name.ends_with("_output")),
        _ => {
            accesses.any(|name| name == "load_uniform")
                || shader.header.get("first_ubo_is_default_ubo") == Some("true")
        }
    }
}

/// Lays variables out from 0, in order of declaration, and returns the room that they take.
fn assign_locations(
    shader: &mut Shader,
    journal: &mut Journal,
    variables: &[VarId],
    sizer: &mut Sizer,
    places: &mut Places,
) -> u32 {
    let mut next = 0;
    for &id in variables {
        let variable = &mut shader.variables[id];
        let place = place_at(next, id, variable, sizer);
        let name = variable.title();
        let remark = match &place {
            Ok(Place { size, .. }) => format!("`{name}` starts at {next} and takes {size}"),
            Err(reason) => format!("`{name}` gets no room: {reason}"),
        };
        if place.is_err() {
            journal.warn(None, &remark);
        } else if !variable.is_declared() {
            journal.warn(None, format!("{remark}; it is not declared, so it comes last"));
        }
        let unplaced = Location { slot: "~0".into(), driver_location: 0, binding: 0 };
        let location = variable.location.get_or_insert(unplaced);
        if location.driver_location != next {
            location.driver_location = next;
            journal.remark(remark);
            journal.stamp(Subject::Var(id), Subject::Var(id));
        }
        next += place.as_ref().map_or(0, |place| place.size);
        places.insert(id, place);
    }
    next
}

fn keep_location(id: VarId, variable: &Variable, sizer: &mut Sizer) -> Result<Place, String> {
    let location = variable.location.as_ref().ok_or("the variable has no location")?;
    place_at(location.driver_location, id, variable, sizer)
}

fn place_at(
    start: u32,
    id: VarId,
    variable: &Variable,
    sizer: &mut Sizer,
) -> Result<Place, String> {
    let size = sizer.size(id, &variable.ty)?.size;
    if size.saturating_add(start.into()) > i32::MAX as u64 {
        return Err(format!("a `{}` is too large to have a location", variable.ty));
    }
    Ok(Place { start, size: size as u32 })
}

fn set_total(header: &mut Header, journal: &mut Journal, field: &str, total: u32) {
    // A fragment has no header to keep up to date.
    if !header.fields.is_empty() && header.nonzero(field).unwrap_or(0) != u64::from(total) {
        journal.remark("the header has the room that each mode's variables take in all");
        journal.stamp(Subject::Header, Subject::Header);
        header.set_total(field, total);
    }
}

fn lower(
    b: &mut Builder,
    name: &str,
    places: &Places,
    sizer: &mut Sizer,
    slots: &mut Sizer,
) -> Result<(), Refusal> {
    let pointer = b.instr().srcs[0].value;
    let id = b.shader.deref_variable(pointer).ok_or("its path does not start at a variable")?;
    let Place { start, size } =
        places.get(id).cloned().ok_or("its variable is no input, output or uniform")??;
    let ty = b.shader[pointer]
        .deref()
        .and_then(|deref| deref.ty.vector())
        .ok_or("it moves no scalar or vector")?;
    let Path { constant, dynamic } = follow_path(b.shader, id, pointer, sizer)?;
    let base = i32::try_from(constant.saturating_add(start.into()))
        .map_err(|_| "its constant offset is too large")?;

    let variable = b.shader.variables[id].clone();
    let title = variable.title();
    let mut offset = None;
    for (stride, index) in dynamic {
        b.remark(format!("each step of this index into `{title}` moves on by {stride}"));
        let (stride, index) = (b.int(32, stride), b.i2i(index, 32));
        let product = b.op(Imul, [stride, index]);
        offset = Some(offset.map_or(product, |sum| b.op(Iadd, [sum, product])));
    }
    let offset = offset.unwrap_or_else(|| {
        b.remark(format!("the path into `{title}` has no dynamic index, so the offset is 0"));
        b.int(32, 0)
    });

    let range = (i64::from(size) - constant).max(0);
    let type_name = format!("{}{}", ty.base.name(), ty.bits);
    let slot = variable.location.as_ref().map_or("~0", |location| &location.slot);
    let (slot, components) = slot.split_once('.').unwrap_or((slot, "x"));
    let component = Swizzle::from_letters(components).map_or(0, |swizzle| swizzle.get(0));
    let semantics = format!("io location={slot} slots={}", slots.size(id, &variable.ty)?.size);
    let extent = format!("base={base}, range={range}");
    let indices = match name {
        "load_uniform" => format!("access=none, {extent}, dest_type={type_name}"),
        "load_input" => {
            format!("{extent}, component={component}, dest_type={type_name}, {semantics}")
        }
        _ => {
            let mask = b.instr().index("wrmask").map(|mask| format!(", wrmask={mask}"));
            let extent = extent + &mask.unwrap_or_default();
            format!("{extent}, component={component}, src_type={type_name}, {semantics}, xfb()")
        }
    };

    b.remark(format!("`{title}` starts at {start}, and the constant parts of the path add {constant}: base={base}"));
    let comment = (constant == 0 && title == &*variable.name).then(|| b.shader.add_comment(title));
    let instr = b.edit();
    instr.kind = Kind::intrinsic_named(name, Indices::new(indices));
    instr.srcs.remove(0);
    instr.srcs.push(offset);
    instr.comment = comment.unwrap_or_default();
    Ok(())
}

/// A path's offset: a constant, plus a stride times each dynamic index.
#[derive(Default)]
struct Path {
    constant: i64,
    dynamic: Vec<(i64, Src)>,
}

fn follow_path(
    shader: &Shader,
    variable: VarId,
    pointer: InstrId,
    sizer: &mut Sizer,
) -> Result<Path, Refusal> {
    let mut path = Path::default();
    let clamped = |size: u64| size.min(u32::MAX.into()) as i64;
    for pair in shader.deref_path(pointer).windows(2) {
        let ((_, parent), (id, deref)) = (pair[0], pair[1]);
        let added = match (&deref.step, shader.array_index(id)) {
            (DerefStep::Struct(member), _) => {
                clamped(sizer.offset(variable, &parent.ty.name, member)?)
            }
            (DerefStep::Array(_), _)
                if parent.ty.vector().is_some() && sizer.packing() == Packing::Slots =>
            {
                return Err("it picks one component, and offsets count whole vec4 slots".into());
            }
            (DerefStep::Array(_), Some(index)) => {
                let stride = clamped(sizer.size(variable, &deref.ty)?.size);
                match index {
                    Ok(literal) => literal.saturating_mul(stride),
                    Err(index) if shader.shape_of(index).components == 1 => {
                        path.dynamic.push((stride, index));
                        0
                    }
                    Err(_) => return Err("an index in its path is a vector".into()),
                }
            }
            _ => return Err("its path has a step that is neither a member nor an element".into()),
        };
        path.constant = path.constant.saturating_add(added);
    }
    Ok(path)
}
