//! Declares variables, each when it is first used.

use super::builtins;
use super::module::*;
use super::translator::*;
use super::types::Ty;
use crate::ir::Stage;
use crate::ir::*;
use spirv::{BuiltIn, Decoration, StorageClass};

/// glslang gathers OpenGL's plain uniforms in a block of this name.
const PLAIN_UNIFORMS: &str = "gl_DefaultUniformBlock";

const ACCESS: [(Decoration, &str); 5] = [
    (Decoration::Coherent, "coherent"),
    (Decoration::Restrict, "restrict"),
    (Decoration::Volatile, "volatile"),
    (Decoration::NonReadable, "writeonly"),
    (Decoration::NonWritable, "readonly"),
];

const AUXILIARY: [(Decoration, &str); 6] = [
    (Decoration::Centroid, "centroid"),
    (Decoration::Sample, "sample"),
    (Decoration::Patch, "patch"),
    (Decoration::Invariant, "invariant"),
    (Decoration::PerPrimitiveEXT, "per_primitive"),
    (Decoration::PerVertexKHR, "per_vertex"),
];

/// Whether the host sees this memory as bytes.
pub fn has_layout(mode: &str) -> bool {
    ["ubo", "ssbo", "push_const", "global", "constant"].contains(&mode)
}

/// The access flags that any of these is decorated with.
pub fn access_flags(module: &Module, targets: &[Target]) -> Vec<&'static str> {
    words_for(module, targets, &ACCESS)
}

fn words_for(
    module: &Module,
    targets: &[Target],
    table: &[(Decoration, &'static str)],
) -> Vec<&'static str> {
    let applies = |decoration| targets.iter().any(|&target| module.has(target, decoration));
    table.iter().filter(|(decoration, _)| applies(*decoration)).map(|&(_, word)| word).collect()
}

impl Translator<'_, '_, '_> {
    /// The value of an `OpVariable`.
    pub fn pointer_to(&self, variable: &Instruction) -> Result<Value> {
        let (class, root_type) = self.globals.types.pointer(variable.word(0)?)?;
        let root = Root::Variable(variable.word(1)?);
        Ok(Value::Pointer(Pointer { root, class, root_type, indices: Vec::new() }))
    }

    /// NIR's name for the memory that a pointer leads into.
    pub fn mode(&self, pointer: &Pointer) -> Result<&'static str> {
        use StorageClass::*;
        let (module, types) = (self.globals.module, &self.globals.types);
        let (element, _) = types.without_arrays(pointer.root_type)?;
        Ok(match pointer.class {
            UniformConstant if matches!(types.get(element)?, Ty::Image(it) if !it.is_sampled) => {
                "image"
            }
            UniformConstant => "uniform",
            Uniform if module.name((element, None)) == PLAIN_UNIFORMS => "uniform",
            Uniform if module.has((element, None), Decoration::BufferBlock) => "ssbo",
            Uniform => "ubo",
            StorageBuffer => "ssbo",
            PushConstant => "push_const",
            PhysicalStorageBuffer => "global",
            Input => "shader_in",
            Output => "shader_out",
            Workgroup if module.has((element, None), Decoration::Block) => {
                return unsupported("shared blocks with an explicit layout");
            }
            Workgroup => "shared",
            Private | RayPayloadKHR | CallableDataKHR => "shader_temp",
            Function => "function_temp",
            IncomingRayPayloadKHR | IncomingCallableDataKHR => "shader_call_data",
            HitAttributeKHR => "ray_hit_attrib",
            ShaderRecordBufferKHR => "constant",
            TaskPayloadWorkgroupEXT => "task_payload",
            class => return unsupported(format!("the storage class {class:?}")),
        })
    }

    /// Whether it is a block whose members become variables of their own, as Mesa makes them.
    pub fn is_split(&self, pointer: &Pointer) -> Result<bool> {
        let (element, _) = self.globals.types.without_arrays(pointer.root_type)?;
        Ok(self.globals.module.has((element, None), Decoration::Block)
            && ["shader_in", "shader_out", "uniform"].contains(&self.mode(pointer)?))
    }

    /// The variable at a pointer's root, or the one for a member of it.
    pub fn variable(&mut self, pointer: &Pointer, target: Target) -> Result<VarId> {
        if let Some(&variable) = self.globals.variables.get(&target) {
            return Ok(variable);
        }
        let (module, mut mode) = (self.globals.module, self.mode(pointer)?);
        let (block, lengths) = self.globals.types.without_arrays(pointer.root_type)?;
        let (whole, member) = ((target.0, None), (block, target.1));
        let (targets, ty, name) = match (target.1, self.globals.types.get(block)?) {
            (Some(position), Ty::Struct(members)) if (position as usize) < members.len() => {
                let ty = members[position as usize];
                let ty = self.globals.types.glsl(module, ty, false)?;
                let ty = Type::new(&ty.name, [lengths, ty.lengths].concat());
                (vec![member, whole], ty, module.name(member))
            }
            (Some(_), _) => return damaged("a block has no such member"),
            (None, _) => {
                let ty = self.globals.types.glsl(module, pointer.root_type, has_layout(mode))?;
                (vec![whole], ty, module.name(whole))
            }
        };
        let decoration =
            |wanted| targets.iter().find_map(|&target| module.decoration(target, wanted));

        let (mut slot, mut after, mut fallback) = (None, String::new(), mode.to_owned());
        if let Some(word) = decoration(Decoration::BuiltIn) {
            let Some(builtin) = BuiltIn::from_u32(word) else {
                return unsupported(format!("the built-in variable {word}"));
            };
            fallback = format!("gl_{builtin:?}");
            match builtins::place(builtin, self.globals.stage, mode == "shader_in")? {
                builtins::Place::System(name) => {
                    (mode, after) = ("system", format!("(SYSTEM_VALUE_{name})"))
                }
                builtins::Place::Slot(name) => slot = Some(name.to_owned() + &components(&ty, 0)),
                builtins::Place::Compact(name) => {
                    (slot, after) = (Some(format!("{name}.x")), "compact".into())
                }
            }
        } else if mode == "shader_in" || mode == "shader_out" {
            let location = self.location(whole, member, decoration(Decoration::Index))?;
            let prefix = match (self.globals.stage, mode) {
                (Stage::Vertex, "shader_in") => "VERT_ATTRIB_GENERIC",
                (Stage::Fragment, "shader_out") => "FRAG_RESULT_DATA",
                _ if decoration(Decoration::Patch).is_some() => "VARYING_SLOT_PATCH",
                _ => "VARYING_SLOT_VAR",
            };
            let first = decoration(Decoration::Component).unwrap_or(0);
            slot = Some(format!("{prefix}{location}{}", components(&ty, first)));
        } else if ["ubo", "ssbo", "uniform", "image"].contains(&mode) {
            slot = Some("~0".into());
        } else if mode == "shared" && self.has_initializer(target.0) {
            after = "= null".into();
        }
        if matches!(mode, "ubo" | "ssbo") && name.is_empty() {
            fallback = ty.name.to_lowercase();
        }

        let interpolation = match () {
            _ if decoration(Decoration::Flat).is_some() => "INTERP_MODE_FLAT",
            _ if decoration(Decoration::NoPerspective).is_some() => "INTERP_MODE_NOPERSPECTIVE",
            _ => "INTERP_MODE_NONE",
        };
        let mut words = words_for(module, &targets, &AUXILIARY);
        words.extend([if mode.ends_with("_temp") { "" } else { mode }, interpolation]);
        let access = access_flags(module, &targets);
        words.extend(if access.is_empty() { vec!["none"] } else { access });
        let format = self.globals.types.image(block).ok().filter(|_| mode == "image");
        let format = format.map(|image| image.format_name());
        words.extend(format.as_deref());

        let binding = decoration(Decoration::Binding).filter(|_| target.1.is_none()).unwrap_or(0);
        let name = self.globals.variable_names.fresh(name, &fallback);
        let mut variable = Variable::new(name, Storage::named(mode), ty);
        variable.location =
            slot.map(|slot| Location { slot: slot.into(), driver_location: 0, binding });
        variable.spelling =
            Some(Spelling { before_type: words.join(" ").into(), after_location: after.into() });
        let id = self.b.declare(variable);
        self.globals.variables.insert(target, id);
        self.globals.modes.insert(id, mode);
        Ok(id)
    }

    fn has_initializer(&self, variable: Id) -> bool {
        let position = self.globals.declarations.get(&variable);
        position.is_some_and(|&at| self.globals.module.instructions[at].operands.len() > 3)
    }

    /// A member without a location follows the one before it.
    fn location(
        &mut self,
        whole: Target,
        (block, member): Target,
        index: Option<u32>,
    ) -> Result<u64> {
        let module = self.globals.module;
        let stated = |target| module.decoration(target, Decoration::Location).map(u64::from);
        let mut location = stated(whole);
        if let (Some(member), Ty::Struct(members)) = (member, self.globals.types.get(block)?) {
            for position in 0..=member {
                location = stated((block, Some(position))).or(location);
                if position < member {
                    let slots = self.slots(members[position as usize])?;
                    location = location.map(|location| location.saturating_add(slots));
                }
            }
        }
        match location {
            // The second colour of dual-source blending takes the place of a second target.
            Some(location) => Ok(location.saturating_add(index.unwrap_or(0).into())),
            None => damaged("an input or output has no location"),
        }
    }

    fn slots(&self, ty: Id) -> Result<u64> {
        let types = &self.globals.types;
        if let Some(shape) = types.shape(ty) {
            return Ok(shape.bytes().div_ceil(16));
        }
        types.parts(ty)?.into_iter().map(|part| self.slots(part)).sum()
    }

    /// A variable that the translation itself needs.
    pub fn temporary(&mut self, name: &str, ty: Type) -> VarId {
        let name = self.globals.variable_names.fresh(name, "temp");
        self.b.declare(Variable::local(name, ty))
    }
}

/// The components of a slot that a scalar or vector takes, as in `.zw`.
fn components(ty: &Type, first: u32) -> String {
    let words = ty.numeric().map_or(0, |numeric| numeric.rows * numeric.bits.div_ceil(32));
    let letters = "xyzw".get(first.min(4) as usize..).and_then(|rest| rest.get(..words.into()));
    letters
        .filter(|letters| !letters.is_empty())
        .map_or(String::new(), |letters| format!(".{letters}"))
}
