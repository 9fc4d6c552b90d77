//! The pipeline, as calls of Mesa's own passes. The passes say which calls those are.

use super::{Helper, MAX_EXPORTED_LINES, MESA, TooLongToExport, Writer, cpp};
use crate::check::Subject;
use crate::passes::{MesaCall, TypeSize};

impl Writer<'_> {
    pub(super) fn passes(&mut self, subject: &Subject) -> Result<(), TooLongToExport> {
        self.code.add("nir_validate_shader(b->shader, \"after building\");");
        let steps = subject.pipeline.as_ref().map_or(&[][..], |pipeline| &pipeline.0);
        if subject.pipeline.is_none() {
            let pass = match subject.terms.pass() {
                pass if pass.contains('_') => format!("`{pass:.60}`, which"),
                _ => "the pass that".into(),
            };
            self.note(format!(
                "the test builds the first of the two dumps; add {pass} made the second"
            ));
        }
        if !steps.is_empty() {
            self.code.end_paragraph();
            self.code.add("UNUSED bool progress = false;");
            if self.adds_continues {
                self.run("lower_continue_constructs");
            }
        }
        // One step can take a call for each variable.
        let mut room = MAX_EXPORTED_LINES;
        for step in steps {
            let calls = step.in_mesa(self.shader, &subject.after, self.pointer_bits);
            room = room.checked_sub(calls.len()).ok_or(TooLongToExport)?;
            calls.iter().for_each(|call| self.mesa_call(step.pass.name, call));
        }
        self.code.end_paragraph();
        self.code.add("if (debug_get_bool_option(\"NIR_TEST_DUMP_SHADERS\", false))");
        self.code.add("   nir_print_shader(b->shader, stdout);");
        self.assert();
        Ok(())
    }

    /// `step` is the name of the pass of nirlab's that the call stands for.
    fn mesa_call(&mut self, step: &str, call: &MesaCall) {
        match call {
            MesaCall::Run(call) => self.run(call),
            MesaCall::RunWith(pass, fields) => {
                self.code.open("{");
                self.code.add(format!("nir_{pass}_options pass_options = {{}};"));
                for (field, value) in fields {
                    self.code.add(format!("pass_options.{field} = {value};"));
                }
                self.run(&format!("{pass}, &pass_options"));
                self.code.close("}");
            }
            MesaCall::RunSized(start, size, end) => {
                let size = self.helper(match size {
                    TypeSize::Bytes => Helper::CountBytes,
                    TypeSize::Components => Helper::CountComponents,
                    TypeSize::Slots => Helper::CountSlots,
                });
                self.run(&format!("{start}, {size}{end}"));
            }
            MesaCall::Guard(ops) => self.guard(ops),
            MesaCall::Repeat(calls) => {
                self.code.open("do {");
                self.code.add("progress = false;");
                calls.iter().for_each(|call| self.mesa_call(step, call));
                self.code.close("} while (progress);");
            }
            MesaCall::Invoke(function) => self.code.add(format!("nir_{function}(b->shader);")),
            MesaCall::SetOption(field, value) => {
                self.code.add(format!("options.{field} = {value};"))
            }
            MesaCall::SetField(field, value) => {
                self.code.add(format!("b->shader->{field} = {value};"))
            }
            MesaCall::SetDriverLocation(id, location) => {
                let name = self.variable(*id, "b->impl");
                self.code.add(format!("{name}->data.driver_location = {location};"));
            }
            MesaCall::Without(option, value) => self.note(format!(
                "`{step}` runs without `{option}={value}`, which is no option in {MESA}"
            )),
            // The rest of the test is of use without a pass, so this one gap lets it compile.
            MesaCall::Fail(what, cause) => {
                let message = self.record_gap(what, cause);
                self.code.add(format!("ADD_FAILURE() << {};", cpp::string(&message)));
            }
        }
    }

    fn run(&mut self, call: &str) {
        self.code.add(format!("NIR_PASS(progress, b->shader, nir_{call});"));
    }

    fn guard(&mut self, ops: &[&str]) {
        self.note(
            "`nir_lower_robust_access` adds the bounds checks, and may do so otherwise than nirlab",
        );
        self.code.open("{");
        self.code.open("auto is_guarded = [](const nir_intrinsic_instr *intr, const void *) {");
        for op in ops {
            self.code.add(format!("if (intr->intrinsic == nir_intrinsic_{op}) return true;"));
        }
        self.code.add("return false;");
        self.code.close("};");
        self.run("lower_robust_access, is_guarded, NULL");
        self.code.close("}");
    }
}
