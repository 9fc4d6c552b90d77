//! The calls of Mesa's that do the work of each pass. `export` writes them as C++.

use super::*;
use crate::ir::{Access, DerefStep, IO_TOTALS, IntrinsicOp, Shape, Stage, Storage, VarId};
use MesaCall::*;

/// One thing that a test for Mesa does. The names of Mesa's functions lack their `nir_`.
pub enum MesaCall {
    /// A pass, with its arguments after the shader.
    Run(String),
    /// A pass that takes a struct of options, with the fields that are set.
    RunWith(&'static str, Vec<(&'static str, u32)>),
    /// A pass that takes a function for the size of a type, with the arguments before and after that.
    RunSized(String, TypeSize, &'static str),
    /// Mesa's bounds checks, for these intrinsics.
    Guard(Vec<&'static str>),
    /// These, over and over until none makes progress.
    Repeat(Vec<MesaCall>),
    /// A function that takes the shader, and is no pass.
    Invoke(&'static str),
    /// A field of the compiler's options, and its value.
    SetOption(&'static str, String),
    /// A field of the shader, and its value.
    SetField(String, u64),
    SetDriverLocation(VarId, u32),
    /// An option of nirlab's that is set, and that Mesa lacks.
    Without(&'static str, Value),
    /// What Mesa cannot do, and why.
    Fail(String, MesaGap),
}

/// What a type's size is counted in.
pub enum TypeSize {
    Bytes,
    Components,
    Slots,
}

#[derive(Debug, thiserror::Error)]
pub enum MesaGap {
    #[error("nirlab knows no pass of Mesa's that does the same")]
    NoSuchPass,
    #[error(
        "Mesa compiles its rules; add these to nir_opt_algebraic.py, and call nir_opt_algebraic"
    )]
    Rules,
    #[error("Mesa counts only 255 of a kind")]
    TooManyBuffers,
    #[error("Mesa's pass follows descriptors, and only its GLSL linker lowers a buffer's variable")]
    BufferVariable,
    #[error(
        "Mesa's pass asserts that a constant block index is a scalar, and one here is a vector"
    )]
    VectorBlockIndex,
    #[error("no address format has pointers of {0} bits")]
    NoAddressFormat(Shape),
}

/// Collects the calls for one step.
struct Planner<'a> {
    name: &'static str,
    /// The step's options that no call has taken yet.
    options: Vec<(&'static str, Value)>,
    /// The shader before and after the whole pipeline.
    before: &'a Shader,
    after: &'a Shader,
    pointer_bits: u8,
    calls: Vec<MesaCall>,
}

type Recipe = fn(&mut Planner);

const LOWER_INITIALIZERS: &str = "lower_variable_initializers, nir_var_function_temp";
const REMOVE_VARIABLES: &str =
    "remove_dead_variables, (nir_variable_mode)(nir_var_function_temp | nir_var_shader_temp), NULL";
const SINK: &str = "opt_sink, (nir_move_options)(nir_move_const_undef | nir_move_alu | nir_move_copies \
    | nir_move_comparisons | nir_move_load_input | nir_move_load_ubo | nir_move_load_uniform)";

/// This is no column of the registry, so that the page's first module can leave it out.
static RECIPES: &[(&Pass, Recipe)] = &[
    (&apply_rules::PASS, |plan| plan.give_up(MesaGap::Rules)),
    (&cleanup::PASS, clean_up),
    (&convert_from_ssa::PASS, |plan| plan.run("convert_from_ssa, true, false")),
    (&divergence_analysis::PASS, |plan| plan.calls.push(Invoke(plan.name))),
    (&inline_functions::PASS, |plan| {
        lower_initializers(plan);
        for pass in ["lower_returns", "inline_functions", "opt_copy_prop", "opt_deref"] {
            plan.run(pass);
        }
        plan.calls.push(Invoke("remove_non_entrypoints"));
    }),
    (&lower_alu_to_scalar::PASS, |plan| plan.run("lower_alu_to_scalar, NULL, NULL")),
    (&lower_amul::PASS, lower_multiplications),
    (&lower_explicit_io::PASS, lower_each_memory),
    (&lower_frexp::PASS, same_name),
    (&lower_idiv::PASS, |plan| plan.calls.push(RunWith(plan.name, Vec::new()))),
    (&lower_int64::PASS, |plan| {
        plan.calls.push(SetOption("lower_int64_options", "(nir_lower_int64_options)~0".into()));
        same_name(plan);
    }),
    (&lower_io::PASS, assign_locations_and_lower),
    (&lower_printf::PASS, |plan| plan.run_with("max_buffer_size")),
    (&lower_returns::PASS, same_name),
    (&lower_robust_buffer_access::PASS, guard_buffers),
    (&lower_robust_image_access::PASS, |plan| {
        let ops = vec!["image_load", "image_store", "image_atomic", "image_atomic_swap"];
        plan.calls.push(Guard(ops));
    }),
    (&lower_system_values::PASS, |plan| {
        same_name(plan);
        plan.run("lower_compute_system_values, NULL");
    }),
    (&lower_var_copies::PASS, |plan| {
        plan.run("split_var_copies");
        same_name(plan);
    }),
    (&lower_variable_initializers::PASS, |plan| plan.run(LOWER_INITIALIZERS)),
    (&lower_vars_to_ssa::PASS, |plan| {
        lower_initializers(plan);
        same_name(plan);
    }),
    (&opt_algebraic::PASS, same_name),
    (&opt_constant_folding::PASS, same_name),
    (&opt_copy_prop::PASS, same_name),
    (&opt_cse::PASS, same_name),
    (&opt_dce::PASS, same_name),
    (&opt_dead_cf::PASS, same_name),
    (&opt_idiv_const::PASS, |plan| {
        let bits = plan.take_number("min_bit_size");
        plan.run(&format!("opt_idiv_const, {bits}"));
    }),
    (&opt_licm::PASS, same_name),
    (&opt_loop_unroll::PASS, |plan| {
        let limit = plan.take_number("max_iterations");
        plan.calls.push(SetOption("max_unroll_iterations", limit.to_string()));
        same_name(plan);
    }),
    (&opt_peephole_select::PASS, |plan| plan.run_with("limit")),
    (&opt_remove_phis::PASS, same_name),
    (&opt_sink::PASS, |plan| plan.run(SINK)),
    (&remove_dead_variables::PASS, |plan| plan.run(REMOVE_VARIABLES)),
];

impl Step {
    /// `before` and `after` are the ends of the whole pipeline. `pointer_bits` is the size that Mesa's
    /// builder gives to a pointer at a variable.
    pub(crate) fn in_mesa(
        &self,
        before: &Shader,
        after: &Shader,
        pointer_bits: u8,
    ) -> Vec<MesaCall> {
        let (name, options) = (self.pass.name, self.options.iter().collect());
        let mut plan = Planner { name, options, before, after, pointer_bits, calls: Vec::new() };
        match RECIPES.iter().find(|(pass, _)| pass.name == name) {
            Some((_, recipe)) => recipe(&mut plan),
            None => plan.give_up(MesaGap::NoSuchPass),
        }
        let left = plan.options.into_iter().filter(|&(_, value)| value != Value::Flag(false));
        plan.calls.extend(left.map(|(option, value)| Without(option, value)));
        plan.calls
    }
}

impl Planner<'_> {
    fn run(&mut self, call: &str) {
        self.calls.push(Run(call.into()));
    }

    /// For a pass whose one number has the same name in Mesa's struct of options.
    fn run_with(&mut self, option: &'static str) {
        let number = self.take_number(option);
        self.calls.push(RunWith(self.name, vec![(option, number)]));
    }

    fn give_up(&mut self, cause: MesaGap) {
        self.options.clear();
        self.calls.push(Fail(format!("`{}`", self.name), cause));
    }

    fn take(&mut self, option: &str) -> Option<Value> {
        let position = self.options.iter().position(|(own, _)| *own == option);
        debug_assert!(position.is_some(), "{} has no option {option}", self.name);
        Some(self.options.remove(position?).1)
    }

    fn take_number(&mut self, option: &str) -> u32 {
        if let Some(Value::Number(number)) = self.take(option) { number } else { 0 }
    }
}

fn same_name(plan: &mut Planner) {
    plan.run(plan.name);
}

fn clean_up(plan: &mut Planner) {
    let round = [
        "opt_copy_prop",
        "opt_remove_phis",
        "opt_constant_folding",
        "opt_algebraic",
        "opt_dead_cf",
        "opt_cse",
        "opt_dce",
        REMOVE_VARIABLES,
    ];
    plan.calls.push(Repeat(round.map(|call| Run(call.into())).into()));
}

/// Mesa's passes expect this to be done, where nirlab's do it themselves.
fn lower_initializers(plan: &mut Planner) {
    let mut locals = plan.before.bodies().flat_map(|body| &body.locals);
    if locals.any(|&id| plan.before.variables[id].initializer.is_some()) {
        plan.run(LOWER_INITIALIZERS);
    }
}

/// In Mesa the driver assigns the locations first. These are the ones that nirlab's pass chose.
fn assign_locations_and_lower(plan: &mut Planner) {
    for &id in &plan.before.globals {
        let [old, new] = [plan.before, plan.after].map(|shader| {
            shader.variables[id].location.as_ref().map_or(0, |it| it.driver_location)
        });
        if old != new {
            plan.calls.push(SetDriverLocation(id, new));
        }
    }
    for (_, total) in IO_TOTALS {
        if let Some(count) = plan.after.header.nonzero(total) {
            plan.calls.push(SetField(format!("num_{total}"), count));
        }
    }
    let size = match plan.take("unit") {
        Some(Value::Choice("vec4")) => TypeSize::Slots,
        _ => TypeSize::Components,
    };
    let modes = "(nir_variable_mode)(nir_var_shader_in | nir_var_shader_out | nir_var_uniform)";
    plan.calls.push(RunSized(format!("lower_io, {modes}"), size, ", (nir_lower_io_options)0"));
}

fn lower_multiplications(plan: &mut Planner) {
    let has_vector_index = [plan.before, plan.after].into_iter().any(|state| {
        let mut blocks = state.code().filter_map(|(_, instr)| Access::of(instr)?.block);
        blocks.any(|block| state[block.value].constants().len() > 1)
    });
    if has_vector_index {
        return plan.give_up(MesaGap::VectorBlockIndex);
    }
    plan.calls.push(SetOption("has_imul24", "true".into()));
    number_buffers(plan, Storage::Ubo, "num_ubos");
    number_buffers(plan, Storage::Ssbo, "num_ssbos");
    plan.calls.push(RunSized(plan.name.into(), TypeSize::Bytes, ""));
}

/// Mesa finds a buffer by its driver location. If no driver has numbered them, that is the binding.
/// `total` is the field of the header that counts the buffers of this kind.
fn number_buffers(plan: &mut Planner, storage: Storage, total: &str) {
    let shader = plan.before;
    let stated = shader.header.nonzero(total);
    let indices = [shader, plan.after].into_iter().flat_map(|state| {
        let accesses = state.code().filter_map(|(_, instr)| Access::of(instr));
        let blocks = accesses.filter(|it| it.storage == storage).filter_map(|it| it.block);
        blocks.filter_map(|block| state[block.value].constant())
    });
    let mut count = indices.map(|index| index.saturating_add(1)).max().unwrap_or(0);
    for &id in shader.globals.iter().filter(|&&id| shader.variables[id].storage == storage) {
        let buffer = &shader.variables[id];
        let first = match (stated, &buffer.location) {
            (Some(_), Some(location)) => location.driver_location,
            _ => {
                plan.calls.push(SetDriverLocation(id, buffer.binding()));
                buffer.binding()
            }
        };
        if first != u32::MAX {
            let length = buffer.ty.element_count().unwrap_or(1);
            count = count.max(length.saturating_add(first.into()));
        }
    }
    if count > stated.unwrap_or(0) {
        plan.calls.push(match count {
            ..=255 => SetField(format!("info.{total}"), count),
            _ => Fail(format!("the buffers for `{}`", plan.name), MesaGap::TooManyBuffers),
        });
    }
}

/// Mesa lowers a kind of memory at a time, in an address format that fits its pointers.
fn lower_each_memory(plan: &mut Planner) {
    use Storage::{Global, PushConst, Shared, Ssbo, Ubo};
    let shader = plan.before;
    let prints = shader.code().any(|(_, it)| it.intrinsic_op() == Some(IntrinsicOp::Printf));
    for storage in [Ubo, Ssbo, PushConst, Shared, Global] {
        let pointers = || {
            let derefs = shader.code().filter_map(|(_, it)| Some((it.deref()?, it.shape())));
            derefs.filter(|(deref, _)| deref.storage() == storage)
        };
        // Lowering a printf makes pointers into global memory.
        let of_printf = (prints && storage == Global).then(|| Shape::scalar(plan.pointer_bits));
        let Some(shape) = pointers().map(|(_, shape)| shape).next().or(of_printf) else { continue };
        let mode = storage.name();
        let what = format!("`{}` for `{mode}`", plan.name);
        let has_variables = pointers().any(|(deref, _)| matches!(deref.step, DerefStep::Var(_)));
        if storage.has_blocks() && has_variables {
            plan.calls.push(Fail(what, MesaGap::BufferVariable));
        } else if let Some(format) = address_format(storage, shape) {
            if storage == Shared {
                plan.run("lower_vars_to_explicit_types, nir_var_mem_shared, glsl_get_natural_size_align_bytes");
            } else if storage == Global && shader.header.stage() == Some(Stage::Kernel) {
                plan.run(
                    "lower_vars_to_explicit_types, nir_var_mem_global, glsl_get_cl_type_size_align",
                );
            }
            plan.run(&format!(
                "lower_explicit_io, nir_var_mem_{mode}, nir_address_format_{format}"
            ));
        } else {
            plan.calls.push(Fail(what, MesaGap::NoAddressFormat(shape)));
        }
    }
}

fn address_format(storage: Storage, Shape { bits, components }: Shape) -> Option<&'static str> {
    let is_offset = matches!(storage, Storage::Shared | Storage::PushConst);
    Some(match (bits, components) {
        (32, 1) if is_offset => "32bit_offset",
        (64, 1) if is_offset => "32bit_offset_as_64bit",
        (32, 1) => "32bit_global",
        (64, 1) => "64bit_global",
        (32, 2) if storage == Storage::Global => "2x32bit_global",
        (32, 2) => "32bit_index_offset",
        (32, 3) => "vec2_index_32bit_offset",
        (32, 4) => "64bit_bounded_global",
        _ => return None,
    })
}

fn guard_buffers(plan: &mut Planner) {
    let kinds = [
        ("robust_uniform_access", "load_ubo"),
        ("robust_storage_access", "load_ssbo store_ssbo ssbo_atomic ssbo_atomic_swap"),
        ("robust_shared_access", "load_shared store_shared shared_atomic shared_atomic_swap"),
    ];
    // The default needs no note.
    plan.options.retain(|&option| option != ("environment", Value::Choice("opengl")));
    let guarded = kinds.iter().filter(|(option, _)| plan.take(option) == Some(Value::Flag(true)));
    let ops = guarded.flat_map(|(_, ops)| ops.split(' ')).collect();
    plan.calls.push(Guard(ops));
}
