//! Declares variables, each when it is first used.

use super::builtins::{self, Home};
use super::module::*;
use super::translator::*;
use super::types::Ty;

use crate::ir::*;
use spirv::{BuiltIn, Decoration, StorageClass};

/// Under Vulkan's rules, glslang gathers plain uniforms in a block of this name.
pub const PLAIN_UNIFORMS: &str = "gl_DefaultUniformBlock";

pub const COUNTER: &str = "atomic_uint";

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
pub fn has_layout(storage: Storage) -> bool {
    storage.is_filled_by_host() || storage == Storage::Constant
}

/// How NIR spells a kind of memory. Those that one stage hands to another have no [`Storage`] of their own.
pub fn modes(storage: Storage, class: StorageClass) -> Modes {
    match (storage, class) {
        (Storage::Other, StorageClass::HitAttributeKHR) => "ray_hit_attrib".into(),
        (Storage::Other, StorageClass::TaskPayloadWorkgroupEXT) => "task_payload".into(),
        (Storage::Other, _) => "shader_call_data".into(),
        _ => storage.into(),
    }
}

/// The access flags that any of these is decorated with.
pub fn access_flags(module: &Module, targets: &[IdOrMember]) -> Vec<&'static str> {
    words_for(module, targets, &ACCESS)
}

fn words_for(
    module: &Module,
    targets: &[IdOrMember],
    table: &[(Decoration, &'static str)],
) -> Vec<&'static str> {
    let applies = |decoration| targets.iter().any(|&target| module.has(target, decoration));
    table.iter().filter(|(decoration, _)| applies(*decoration)).map(|&(_, word)| word).collect()
}

impl Translator<'_, '_, '_> {
    /// The value of an `OpVariable`.
    pub fn pointer_to(&self, variable: &Instruction) -> Result<Translated> {
        let (class, root_type) = self.globals.types.pointer(variable.word(0)?)?;
        let root = Root::Variable(variable.word(1)?);
        Ok(Translated::Pointer(PointerPath { root, class, root_type, indices: Vec::new() }))
    }

    /// The memory that a pointer leads into.
    pub fn storage(&self, pointer: &PointerPath) -> Result<Storage> {
        use StorageClass::*;
        let (module, types) = (self.globals.module, &self.globals.types);
        let (element, _) = types.without_arrays(pointer.root_type)?;
        Ok(match pointer.class {
            UniformConstant if matches!(types.get(element)?, Ty::Image(it) if !it.is_sampled) => {
                Storage::Image
            }
            UniformConstant | AtomicCounter => Storage::Uniform,
            Uniform if module.name((element, None)) == PLAIN_UNIFORMS => Storage::Uniform,
            Uniform if module.has((element, None), Decoration::BufferBlock) => Storage::Ssbo,
            Uniform => Storage::Ubo,
            StorageBuffer => Storage::Ssbo,
            PushConstant => Storage::PushConst,
            PhysicalStorageBuffer => Storage::Global,
            Input => Storage::ShaderIn,
            Output => Storage::ShaderOut,
            Workgroup if module.has((element, None), Decoration::Block) => {
                return unsupported("shared blocks with an explicit layout");
            }
            Workgroup => Storage::Shared,
            Private | RayPayloadKHR | CallableDataKHR => Storage::ShaderTemp,
            Function => Storage::FunctionTemp,
            IncomingRayPayloadKHR | IncomingCallableDataKHR => Storage::Other,
            HitAttributeKHR => Storage::Other,
            ShaderRecordBufferKHR => Storage::Constant,
            TaskPayloadWorkgroupEXT => Storage::Other,
            class => return unsupported(format!("the storage class {class:?}")),
        })
    }

    /// Whether it is a block whose members become variables of their own, as Mesa makes them.
    pub fn is_split(&self, pointer: &PointerPath) -> Result<bool> {
        let (element, _) = self.globals.types.without_arrays(pointer.root_type)?;
        Ok(self.globals.module.has((element, None), Decoration::Block)
            && self.storage(pointer)?.is_io())
    }

    /// The variable at a pointer's root, or the one for a member of it.
    pub fn variable(&mut self, pointer: &PointerPath, target: IdOrMember) -> Result<VarId> {
        if let Some(&variable) = self.globals.variables.get(&target) {
            return Ok(variable);
        }
        let (module, mut storage) = (self.globals.module, self.storage(pointer)?);
        let (block, lengths) = self.globals.types.without_arrays(pointer.root_type)?;
        let (whole, member) = ((target.0, None), (block, target.1));
        let (targets, ty, name) = match (target.1, self.globals.types.get(block)?) {
            (Some(position), Ty::Struct(members)) if (position as usize) < members.len() => {
                let ty = members[position as usize];
                let ty = self.globals.types.glsl(ty, false)?;
                let ty = Type::new(&ty.name, [lengths, ty.lengths].concat());
                (vec![member, whole], ty, module.name(member))
            }
            (Some(_), _) => return damaged("a block has no such member"),
            (None, _) if pointer.class == StorageClass::AtomicCounter => {
                (vec![whole], Type::new(COUNTER, lengths), module.name(whole))
            }
            (None, _) => {
                let ty = self.globals.types.glsl(pointer.root_type, has_layout(storage))?;
                (vec![whole], ty, module.name(whole))
            }
        };
        let decoration =
            |wanted| targets.iter().find_map(|&target| module.decoration(target, wanted));

        let (mut slot, mut after) = (None, String::new());
        let mut fallback = modes(storage, pointer.class).to_string();
        if let Some(word) = decoration(Decoration::BuiltIn) {
            let Some(builtin) = BuiltIn::from_u32(word) else {
                return unsupported(format!("the built-in variable {word}"));
            };
            fallback = format!("gl_{builtin:?}");
            match builtins::home(builtin, self.globals.stage, storage == Storage::ShaderIn)? {
                Home::System(name) => {
                    (storage, after) = (Storage::System, format!("(SYSTEM_VALUE_{name})"))
                }
                Home::Slot(name) => slot = Some(name.to_owned() + &components(&ty, 0)),
                Home::Compact(name) => {
                    (slot, after) = (Some(format!("{name}.x")), "compact".into())
                }
            }
        } else if matches!(storage, Storage::ShaderIn | Storage::ShaderOut) {
            let location = self.location(whole, member, decoration(Decoration::Index))?;
            let prefix = match (self.globals.stage, storage) {
                (Stage::Vertex, Storage::ShaderIn) => "VERT_ATTRIB_GENERIC",
                (Stage::Fragment, Storage::ShaderOut) => "FRAG_RESULT_DATA",
                _ if decoration(Decoration::Patch).is_some() => "VARYING_SLOT_PATCH",
                _ => "VARYING_SLOT_VAR",
            };
            let first = decoration(Decoration::Component).unwrap_or(0);
            slot = Some(format!("{prefix}{location}{}", components(&ty, first)));
        } else if storage.has_blocks() || matches!(storage, Storage::Uniform | Storage::Image) {
            slot = Some("~0".into());
            // A uniform holds its initializer only until the application sets it, so that cannot become stores.
            if let Some(initializer) = self.initializer(target.0) {
                after = format!(
                    "= {}",
                    self.globals.constants.spelled(&self.globals.types, initializer)?
                );
            }
        } else if storage == Storage::Shared && self.initializer(target.0).is_some() {
            after = "= null".into();
        }
        if storage.has_blocks() && name.is_empty() {
            fallback = ty.name.to_lowercase();
        }

        let interpolation = match () {
            _ if decoration(Decoration::Flat).is_some() => "INTERP_MODE_FLAT",
            _ if decoration(Decoration::NoPerspective).is_some() => "INTERP_MODE_NOPERSPECTIVE",
            _ => "INTERP_MODE_NONE",
        };
        let modes = modes(storage, pointer.class);
        let mut words = words_for(module, &targets, &AUXILIARY);
        words.extend([if storage.is_temporary() { "" } else { modes.name() }, interpolation]);
        let access = access_flags(module, &targets);
        words.extend(if access.is_empty() { vec!["none"] } else { access });
        let format = self.globals.types.image(block).ok().filter(|_| storage == Storage::Image);
        let format = format.map(|image| image.format_name());
        words.extend(format.as_deref());

        let binding = decoration(Decoration::Binding).filter(|_| target.1.is_none()).unwrap_or(0);
        let name = self.globals.variable_names.fresh(name, &fallback);
        let mut variable = Variable::new(name, storage, ty);
        variable.location =
            slot.map(|slot| Location { slot: slot.into(), driver_location: 0, binding });
        variable.spelling =
            Some(Spelling { before_type: words.join(" ").into(), after_location: after.into() });
        let id = self.b.declare(variable);
        self.globals.variables.insert(target, id);
        self.globals.modes.insert(id, modes);
        Ok(id)
    }

    fn initializer(&self, variable: Id) -> Option<Id> {
        self.globals.module.instructions[*self.globals.declarations.get(&variable)?].word(3).ok()
    }

    /// A member without a location follows the one before it.
    fn location(
        &mut self,
        whole: IdOrMember,
        (block, member): IdOrMember,
        index: Option<u32>,
    ) -> Result<u64> {
        let module = self.globals.module;
        let stated = |target| module.decoration(target, Decoration::Location).map(u64::from);
        let mut location = stated(whole);
        if let (Some(member), Ty::Struct(members)) = (member, self.globals.types.get(block)?) {
            self.spend(member as usize)?;
            for position in 0..=member {
                location = stated((block, Some(position))).or(location);
                if position < member {
                    let slots = self.globals.types.slots(members[position as usize])?;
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
