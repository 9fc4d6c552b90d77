//! The pipeline, as calls of Mesa's own passes.

use super::{Helper, MESA, Writer, cpp};
use crate::check::Subject;
use crate::ir::{Access, DerefStep, IO_TOTALS, IntrinsicOp, Shader, Shape, Stage, Storage};
use crate::passes::{Step, Value};

/// These take only the shader, and have the same name in Mesa after a `nir_`.
const PLAIN: &str = "lower_frexp lower_returns opt_algebraic opt_constant_folding opt_copy_prop \
    opt_cse opt_dce opt_dead_cf opt_licm opt_remove_phis";
const CLEANUP: [&str; 7] = [
    "opt_copy_prop",
    "opt_remove_phis",
    "opt_constant_folding",
    "opt_algebraic",
    "opt_dead_cf",
    "opt_cse",
    "opt_dce",
];
const TEMPORARIES: &str = "(nir_variable_mode)(nir_var_function_temp | nir_var_shader_temp)";

/// The options of a step that have found no place in the call yet.
struct Options(Vec<(&'static str, Value)>);

impl Options {
    fn take(&mut self, name: &str) -> Option<Value> {
        let position = self.0.iter().position(|(own, _)| *own == name)?;
        Some(self.0.remove(position).1)
    }

    fn number(&mut self, name: &str, default: u32) -> u32 {
        if let Some(Value::Number(number)) = self.take(name) { number } else { default }
    }
}

impl Writer<'_> {
    pub(super) fn passes(&mut self, subject: &Subject) {
        self.code.add("nir_validate_shader(b->shader, \"after building\");");
        let steps = subject.pipeline.as_ref().map_or(&[][..], |pipeline| &pipeline.0);
        if subject.pipeline.is_none() {
            self.note(
                "the test builds the first of the two dumps; add the pass that made the second",
            );
        }
        if !steps.is_empty() {
            self.code.end_paragraph();
            self.code.add("UNUSED bool progress = false;");
        }
        if self.adds_continues && !steps.is_empty() {
            self.run("lower_continue_constructs");
        }
        for step in steps {
            self.step(step, &subject.after);
        }
        self.code.end_paragraph();
        self.code
            .add("/* Assert here what the result must be, for example with check_nir_string(). */");
        self.code.add("if (debug_get_bool_option(\"NIR_TEST_DUMP_SHADERS\", false))");
        self.code.add("   nir_print_shader(b->shader, stdout);");
    }

    fn step(&mut self, step: &Step, after: &Shader) {
        let (name, mut options) = (step.pass.name, Options(step.options.iter().collect()));
        if let Err(cause) = self.pass(name, &mut options, after) {
            return self.fail(&format!("`{name}`"), cause);
        }
        for (option, value) in options.0.iter().filter(|(_, value)| *value != Value::Flag(false)) {
            self.note(format!(
                "`{name}` runs without `{option}={value}`, which is no option in {MESA}"
            ));
        }
    }

    /// The rest of the test is of use without a pass, so this one gap lets it compile.
    fn fail(&mut self, what: &str, cause: &str) {
        let message = self.record_gap(what, cause);
        self.code.add(format!("ADD_FAILURE() << {};", cpp::string(&message)));
    }

    /// `call` is the pass's name without `nir_`, and its arguments after the shader.
    fn run(&mut self, call: &str) {
        self.code.add(format!("NIR_PASS(progress, b->shader, nir_{call});"));
    }

    /// Runs a pass that takes a struct of options.
    fn run_with(&mut self, pass: &str, fields: &[(&str, u32)]) {
        self.code.add("{");
        self.code.depth += 1;
        self.code.add(format!("nir_{pass}_options pass_options = {{}};"));
        for (field, value) in fields {
            self.code.add(format!("pass_options.{field} = {value};"));
        }
        self.run(&format!("{pass}, &pass_options"));
        self.code.depth -= 1;
        self.code.add("}");
    }

    fn pass(
        &mut self,
        name: &str,
        options: &mut Options,
        after: &Shader,
    ) -> Result<(), &'static str> {
        match name {
            _ if PLAIN.split(' ').any(|own| own == name) => self.run(name),
            "cleanup" => self.cleanup(),
            "convert_from_ssa" => self.run("convert_from_ssa, true, false"),
            "divergence_analysis" => self.code.add("nir_divergence_analysis(b->shader);"),
            "inline_functions" => {
                self.lower_initializers();
                self.run("lower_returns");
                self.run(name);
                self.run("opt_copy_prop");
                self.run("opt_deref");
                self.code.add("nir_remove_non_entrypoints(b->shader);");
            }
            "lower_alu_to_scalar" => self.run("lower_alu_to_scalar, NULL, NULL"),
            "lower_amul" => {
                self.code.add("options.has_imul24 = true;");
                self.number_buffers(Storage::Ubo, "num_ubos", after);
                self.number_buffers(Storage::Ssbo, "num_ssbos", after);
                let size = self.helper(Helper::CountBytes);
                self.run(&format!("lower_amul, {size}"));
            }
            "lower_explicit_io" => self.lower_explicit_io(),
            "lower_idiv" => self.run_with(name, &[]),
            "lower_int64" => {
                self.code.add("options.lower_int64_options = (nir_lower_int64_options)~0;");
                self.run(name);
            }
            "lower_io" => self.lower_io(options, after),
            "lower_printf" => {
                self.run_with(name, &[("max_buffer_size", options.number("max_buffer_size", 0))])
            }
            "lower_robust_buffer_access" => self.guard_buffers(options),
            "lower_robust_image_access" => {
                self.guard("image_load image_store image_atomic image_atomic_swap")
            }
            "lower_system_values" => {
                self.run(name);
                self.run("lower_compute_system_values, NULL");
            }
            "lower_var_copies" => {
                self.run("split_var_copies");
                self.run(name);
            }
            "lower_vars_to_ssa" => {
                self.lower_initializers();
                self.run(name);
            }
            "lower_variable_initializers" => self.run(&format!("{name}, nir_var_function_temp")),
            "opt_idiv_const" => self.run(&format!("{name}, {}", options.number("min_bit_size", 32))),
            "opt_loop_unroll" => {
                let limit = options.number("max_iterations", 32);
                self.code.add(format!("options.max_unroll_iterations = {limit};"));
                self.run(name);
            }
            "opt_peephole_select" => self.run_with(name, &[("limit", options.number("limit", 8))]),
            "opt_sink" => self.run(
                "opt_sink, (nir_move_options)(nir_move_const_undef | nir_move_alu | nir_move_copies \
                 | nir_move_comparisons | nir_move_load_input | nir_move_load_ubo | nir_move_load_uniform)",
            ),
            "remove_dead_variables" => self.run(&format!("{name}, {TEMPORARIES}, NULL")),
            "apply_rules" => {
                return Err("Mesa compiles its rules; add these to nir_opt_algebraic.py, and call nir_opt_algebraic");
            }
            _ => return Err("nirlab knows no pass of Mesa's that does the same"),
        }
        Ok(())
    }

    fn cleanup(&mut self) {
        self.code.add("do {");
        self.code.depth += 1;
        self.code.add("progress = false;");
        CLEANUP.iter().for_each(|pass| self.run(pass));
        self.run(&format!("remove_dead_variables, {TEMPORARIES}, NULL"));
        self.code.depth -= 1;
        self.code.add("} while (progress);");
    }

    /// Mesa's passes expect this to be done, where nirlab's do it themselves.
    fn lower_initializers(&mut self) {
        let mut locals = self.shader.bodies().flat_map(|body| &body.locals);
        if locals.any(|&id| self.shader.variables[id].initializer.is_some()) {
            self.run("lower_variable_initializers, nir_var_function_temp");
        }
    }

    /// In Mesa the driver assigns the locations first. These are the ones that nirlab's pass chose.
    fn lower_io(&mut self, options: &mut Options, after: &Shader) {
        for &id in &self.shader.globals {
            let location = |shader: &Shader| {
                shader.variables[id].location.as_ref().map_or(0, |it| it.driver_location)
            };
            if location(after) != location(self.shader) {
                let name = self.variable(id, "b->impl");
                self.code.add(format!("{name}->data.driver_location = {};", location(after)));
            }
        }
        for (_, total) in IO_TOTALS {
            if let Some(count) = after.header.nonzero(total) {
                self.code.add(format!("b->shader->num_{total} = {count};"));
            }
        }
        let size = self.helper(match options.take("unit") {
            Some(Value::Choice("vec4")) => Helper::CountSlots,
            _ => Helper::CountComponents,
        });
        let modes = "(nir_variable_mode)(nir_var_shader_in | nir_var_shader_out | nir_var_uniform)";
        self.run(&format!("lower_io, {modes}, {size}, (nir_lower_io_options)0"));
    }

    /// Mesa finds a buffer by its driver location. If no driver has numbered them, that is the binding.
    fn number_buffers(&mut self, storage: Storage, total: &str, after: &Shader) {
        let shader = self.shader;
        let stated = shader.header.nonzero(total);
        let indices = [shader, after].into_iter().flat_map(|state| {
            let accesses = state.code().filter_map(|(_, instr)| Access::of(instr));
            let blocks = accesses.filter(|it| it.storage == storage).filter_map(|it| it.block);
            blocks.filter_map(|block| state[block.value].constant())
        });
        let mut count = indices.map(|index| index.saturating_add(1)).max().unwrap_or(0);
        for &id in shader.globals.iter().filter(|&&id| shader.variables[id].storage == storage) {
            let (name, buffer) = (self.variable(id, "b->impl"), &shader.variables[id]);
            let first = match (stated, &buffer.location) {
                (Some(_), Some(location)) => location.driver_location,
                _ => {
                    self.code.add(format!("{name}->data.driver_location = {};", buffer.binding()));
                    buffer.binding()
                }
            };
            if first == u32::MAX {
                continue;
            }
            let length = buffer.ty.element_count().unwrap_or(1);
            count = count.max(length.saturating_add(first.into()));
        }
        match u8::try_from(count) {
            _ if count <= stated.unwrap_or(0) => {}
            Ok(count) => self.code.add(format!("b->shader->info.{total} = {count};")),
            Err(_) => self.fail("the buffers for `lower_amul`", "Mesa counts only 255 of a kind"),
        }
    }

    /// Mesa lowers a kind of memory at a time, in an address format that fits its pointers.
    fn lower_explicit_io(&mut self) {
        let memories = [
            (Storage::Ubo, "ubo"),
            (Storage::Ssbo, "ssbo"),
            (Storage::PushConst, "push_const"),
            (Storage::Shared, "shared"),
            (Storage::Global, "global"),
        ];
        let shader = self.shader;
        let prints = shader.code().any(|(_, it)| it.intrinsic_op() == Some(IntrinsicOp::Printf));
        for (storage, mode) in memories {
            let pointers = || {
                let derefs = shader.code().filter_map(|(_, it)| Some((it.deref()?, it.shape())));
                derefs.filter(|(deref, _)| deref.storage() == storage)
            };
            let of_printf = (prints && storage == Storage::Global).then(|| self.pointer_bits());
            let shape = pointers().map(|(_, shape)| shape).next().or(of_printf.map(Shape::scalar));
            let Some(shape) = shape else { continue };
            let what = format!("`lower_explicit_io` for `{mode}`");
            let has_variables =
                pointers().any(|(deref, _)| matches!(deref.step, DerefStep::Var(_)));
            if storage.has_blocks() && has_variables {
                self.fail(&what, "Mesa's pass follows descriptors, and only its GLSL linker lowers a buffer's variable");
            } else if let Some(format) = address_format(storage, shape) {
                if storage == Storage::Shared {
                    self.run("lower_vars_to_explicit_types, nir_var_mem_shared, glsl_get_natural_size_align_bytes");
                } else if storage == Storage::Global && shader.header.stage() == Some(Stage::Kernel)
                {
                    self.run("lower_vars_to_explicit_types, nir_var_mem_global, glsl_get_cl_type_size_align");
                }
                self.run(&format!(
                    "lower_explicit_io, nir_var_mem_{mode}, nir_address_format_{format}"
                ));
            } else {
                self.fail(&what, &format!("no address format has pointers of {shape} bits"));
            }
        }
    }

    fn guard_buffers(&mut self, options: &mut Options) {
        let kinds = [
            ("robust_uniform_access", "load_ubo"),
            ("robust_storage_access", "load_ssbo store_ssbo ssbo_atomic ssbo_atomic_swap"),
            ("robust_shared_access", "load_shared store_shared shared_atomic shared_atomic_swap"),
        ];
        options.0.retain(|&option| option != ("environment", Value::Choice("opengl")));
        let guarded = kinds.iter().filter(|(it, _)| options.take(it) == Some(Value::Flag(true)));
        self.guard(&guarded.map(|&(_, ops)| ops).collect::<Vec<_>>().join(" "));
    }

    fn guard(&mut self, ops: &str) {
        self.note(
            "`nir_lower_robust_access` adds the bounds checks, and may do so otherwise than nirlab",
        );
        self.code.add("{");
        self.code.depth += 1;
        self.code.add("auto is_guarded = [](const nir_intrinsic_instr *intr, const void *) {");
        for op in ops.split_whitespace() {
            self.code.add(format!("   if (intr->intrinsic == nir_intrinsic_{op}) return true;"));
        }
        self.code.add("   return false;");
        self.code.add("};");
        self.run("lower_robust_access, is_guarded, NULL");
        self.code.depth -= 1;
        self.code.add("}");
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
