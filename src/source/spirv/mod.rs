//! SPIR-V to NIR, in the form that Mesa's Vulkan drivers receive it.
//!
//! | File | Job |
//! | --- | --- |
//! | `module`, `types`, `constants` | Read what the module declares |
//! | `error`, `budget` | Say why a module is refused, and bound the work on it |
//! | `translator`, `functions` | Keep each id's value, and hand each instruction to one of the rest |
//! | `blocks`, `flow`, `switch` | Turn branches into `if`s and loops |
//! | `linking` | Assign the locations and bindings that a source left open |
//! | `variables`, `builtins`, `derefs`, `memory`, `counters` | Variables, pointers and accesses |
//! | `simple`, `alu`, `composites`, `matrices`, `glsl_std`, `transcendental` | Computation |
//! | `images`, `intrinsics` | Textures, subgroup ops and the rest |
//!
//! A pointer is a path, and its derefs are built at each use, so no phi has to carry one. What cannot be
//! translated is an error only where it is used, which gives each refusal a line.
//!
//! | SPIR-V | NIR |
//! | --- | --- |
//! | A matrix, array or struct value | Its scalars and vectors |
//! | A function's result | A store through its first parameter |
//! | A phi, or an initializer | Stores to a variable, for `lower_vars_to_ssa` |
//! | A switch | An `if` for each case, in a loop that runs once if a case can be left halfway |
//! | A continue construct | The end of the loop's body if only that leads there, and else `continue { … }` |
//! | A UBO or SSBO | `vulkan_resource_index`, `load_vulkan_descriptor` and a cast |
//! | A block of inputs or outputs | A variable for each member |

mod alu;
mod blocks;
mod budget;
mod builtins;
mod composites;
mod constants;
mod counters;
mod derefs;
mod error;
mod flow;
mod functions;
mod glsl_std;
mod images;
mod intrinsics;
mod linking;
mod matrices;
mod memory;
mod module;
mod names;
mod simple;
mod switch;
mod transcendental;
mod translator;
mod types;
mod variables;

pub use linking::{HIDDEN, Linking};
pub use module::{EntryPoint, HEADER_WORDS, Module, TranslationError};

use crate::ir::{Journal, Shader, Stage, build_function, validate};
use module::*;
use spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};
use translator::{Globals, Translator};

/// Each instruction's span is the position of the SPIR-V instruction that it comes from. An error comes
/// with such a position too.
pub fn translate(module: &Module, entry: &EntryPoint) -> Result<Shader, (TranslationError, usize)> {
    let mut globals = Globals::new(module, stage(entry).map_err(|error| (error, 0))?);
    let mut shader = Shader::default();
    let outcome = globals.translate(entry, &mut shader);
    module.budget.finish_entry_point(shader.instrs.len());
    outcome.map_err(|error| (error, globals.position))?;
    match validate(&shader).into_iter().next() {
        Some(fault) => {
            Err((TranslationError::Damaged(fault.message), shader[fault.instr].span.start as usize))
        }
        None => Ok(shader),
    }
}

/// Does a linker's work on a module from glslang, which has one entry point.
pub fn link(module: &mut Module, linking: &Linking) -> Result<()> {
    module.rename(|name| name.replace(HIDDEN, ""));
    let stage = module.entry_points.first().map_or(Ok(Stage::Unknown), stage)?;
    let mut globals = Globals::new(module, stage);
    globals.read_declarations()?;
    for (variable, decoration, number) in linking.assignments(&globals) {
        module.decorate(variable, decoration, number);
    }
    Ok(())
}

pub fn stage(entry: &EntryPoint) -> Result<Stage> {
    use ExecutionModel::*;
    Ok(match entry.model {
        Vertex => Stage::Vertex,
        TessellationControl => Stage::TessControl,
        TessellationEvaluation => Stage::TessEvaluation,
        Geometry => Stage::Geometry,
        Fragment => Stage::Fragment,
        GLCompute => Stage::Compute,
        TaskEXT => Stage::Task,
        MeshEXT => Stage::Mesh,
        RayGenerationKHR => Stage::RayGeneration,
        IntersectionKHR => Stage::Intersection,
        AnyHitKHR => Stage::AnyHit,
        ClosestHitKHR => Stage::ClosestHit,
        MissKHR => Stage::Miss,
        CallableKHR => Stage::Callable,
        model => return unsupported(format!("the execution model {model:?}")),
    })
}

impl Globals<'_> {
    fn translate(&mut self, entry: &EntryPoint, shader: &mut Shader) -> Result<()> {
        self.read_declarations()?;
        self.write_header(shader, entry)?;
        self.callees.insert(entry.function, self.function_names.fresh(&entry.name, "main"));
        self.called.push(entry.function);

        let mut done = 0;
        while let Some(&id) = self.called.get(done) {
            let name = self.callee(id);
            let signature = build_function(shader, &mut Journal::default(), &name, |b| {
                let values = Default::default();
                let mut translator =
                    Translator { b, globals: self, values, first_parameter: None, result_type: 0 };
                if done == 0 {
                    translator.prologue(entry)?;
                }
                translator.function(id)
            })?;
            let role = if done == 0 { " (entrypoint)" } else { "" };
            shader.functions[done].signature = Some((signature + role).into());
            done += 1;
        }
        shader.structs = std::mem::take(&mut self.types.structs);
        Ok(())
    }

    fn read_declarations(&mut self) -> Result<()> {
        for (position, it) in self.module.instructions[..self.module.preamble].iter().enumerate() {
            self.position = position;
            self.module.budget.spend(1)?;
            if it.op == Op::Variable {
                self.declarations.insert(it.word(1)?, position);
            } else if it.op.is_type() {
                self.types.define(it, |length| self.constants.scalar(length))?;
            } else if it.op.is_constant() || it.op == Op::Undef {
                self.constants.define(&self.types, it)?;
            }
        }
        Ok(())
    }

    fn write_header(&mut self, shader: &mut Shader, entry: &EntryPoint) -> Result<()> {
        let (module, mut size, mut float_controls) = (self.module, None::<Vec<u64>>, 0);
        let (mut derivative_group, mut has_whole_centres) = (None, false);
        for it in &module.instructions[..module.preamble] {
            let is_mode = matches!(it.op, Op::ExecutionMode | Op::ExecutionModeId);
            // Mesa 26.2 has a flag for each of 16, 32 and 64 bits, in that order.
            let bit = |first: u32| Ok(first * (it.word(2)? / 16).min(4));
            match it.word(1).ok().and_then(ExecutionMode::from_u32).filter(|_| is_mode) {
                Some(_) if it.word(0)? != entry.function => {}
                Some(ExecutionMode::LocalSize) => {
                    size = Some(it.words_from(2).iter().map(|&n| n.into()).collect())
                }
                Some(ExecutionMode::LocalSizeId) => {
                    let sizes = it.words_from(2).iter().map(|&id| self.constants.scalar(id));
                    size = Some(sizes.collect::<Result<_>>()?);
                }
                Some(ExecutionMode::DerivativeGroupQuadsKHR) => derivative_group = Some("1"),
                Some(ExecutionMode::DerivativeGroupLinearKHR) => derivative_group = Some("2"),
                Some(ExecutionMode::PixelCenterInteger) => has_whole_centres = true,
                Some(ExecutionMode::DenormFlushToZero) => float_controls |= bit(0x8)?,
                Some(ExecutionMode::RoundingModeRTZ) => float_controls |= bit(0x200)?,
                _ => {}
            }
            let builtin =
                it.word(1).ok().and_then(|id| module.decoration((id, None), Decoration::BuiltIn));
            if it.op.is_constant() && builtin == Some(BuiltIn::WorkgroupSize as u32) {
                size = Some(self.constants.vector(&self.types, it.word(1)?)?.1);
            }
        }
        let mut field =
            |key: &str, value: String| shader.header.fields.push((key.into(), value.into()));
        field("shader", self.stage.in_mesa().into());
        field("label", crate::ir::Header::SPIRV_LABEL.into());
        if let Some(size) =
            size.filter(|_| matches!(self.stage, Stage::Compute | Stage::Task | Stage::Mesh))
        {
            field("workgroup_size", size.iter().map(u64::to_string).collect::<Vec<_>>().join(", "));
        }
        if let Some(group) = derivative_group {
            field("derivative_group", group.into());
        }
        if has_whole_centres {
            field("pixel_center_integer", "true".into());
        }
        if float_controls != 0 {
            field("float_controls_execution_mode", format!("{float_controls:#06x}"));
        }
        Ok(())
    }
}

impl Translator<'_, '_, '_> {
    /// Declares the inputs and outputs, used or not, and gives the globals their first values.
    fn prologue(&mut self, entry: &EntryPoint) -> Result<()> {
        let module = self.globals.module;
        let interface = rustc_hash::FxHashSet::from_iter(entry.interface);
        for position in
            (0..module.preamble).filter(|&at| module.instructions[at].op == Op::Variable)
        {
            let it = self.go_to(position)?;
            let (id, class) = (it.word(1)?, it.choice(2, StorageClass::from_u32)?);
            let is_io = matches!(class, StorageClass::Input | StorageClass::Output)
                && interface.contains(&id);
            if is_io && !module.has((id, None), Decoration::BuiltIn) {
                let pointer = self.pointer(id)?;
                if !self.is_split(&pointer)? {
                    self.variable(&pointer, (id, None))?;
                }
            }
            if is_io || class == StorageClass::Private {
                self.initialize(&it)?;
            }
        }
        self.declare_counters()
    }
}
