//! The names by which inputs and results know each piece of memory.

use crate::ir::*;
use std::fmt;

/// The kinds of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Space {
    Value,
    Input,
    Uniform,
    System,
    Ubo,
    Ssbo,
    Global,
    Image,
    Texture,
    Counter,
    Constant,
    Shared,
    Variable,
    Output,
    /// What the run did besides storing: each op with an unknown effect, and each emitted vertex.
    Event,
    Printf,
    Scratch,
}

/// One piece of memory: a buffer, an image, a variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name {
    pub space: Space,
    pub key: Key,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    /// A binding, an address, or the number of a value.
    Number(u64),
    Word(Text),
}

impl Space {
    /// The kinds that inputs can fill.
    pub const GIVEN: [Self; 13] = [
        Self::Value,
        Self::Input,
        Self::Uniform,
        Self::System,
        Self::Ubo,
        Self::Ssbo,
        Self::Global,
        Self::Image,
        Self::Texture,
        Self::Counter,
        Self::Constant,
        Self::Shared,
        Self::Variable,
    ];

    /// Where the inputs or results have memory of this kind.
    pub(crate) fn of(storage: Storage) -> Option<Self> {
        Some(match storage {
            Storage::ShaderIn => Self::Input,
            Storage::ShaderOut => Self::Output,
            Storage::Uniform | Storage::PushConst => Self::Uniform,
            Storage::Ubo => Self::Ubo,
            Storage::Ssbo => Self::Ssbo,
            Storage::Shared => Self::Shared,
            Storage::Global | Storage::Constant | Storage::Generic => Self::Global,
            Storage::Scratch => Self::Scratch,
            Storage::Image => Self::Image,
            _ => return None,
        })
    }

    /// The kind of memory that an instruction reaches.
    pub(crate) fn reached_by(shader: &Shader, instr: &Instr) -> Option<Self> {
        match instr.class() {
            _ if matches!(instr.kind, Kind::Tex(_)) => Some(Self::Texture),
            _ if instr.name().starts_with("atomic_counter_") => Some(Self::Counter),
            Some((_, Addressing::Deref)) => {
                Self::of(shader[instr.srcs.first()?.value].deref()?.storage())
            }
            Some((_, Addressing::Image(_))) => Some(Self::Image),
            Some(_) => Self::of(instr.io_storage().or_else(|| Some(Access::of(instr)?.storage))?),
            None => match instr.intrinsic_op()? {
                IntrinsicOp::LoadConstant | IntrinsicOp::LoadKernelInput => Some(Self::Constant),
                _ => None,
            },
        }
    }

    pub fn has_texels(self) -> bool {
        matches!(self, Self::Image | Self::Texture)
    }

    /// Its field in JSON.
    pub fn field(self) -> &'static str {
        self.words().0
    }

    /// Its field in JSON, and what messages call it.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Value => ("values", "value"),
            Self::Input => ("inputs", "input"),
            Self::Uniform => ("uniforms", "uniform"),
            Self::System => ("system", "system value"),
            Self::Ubo => ("ubo", "UBO"),
            Self::Ssbo => ("ssbo", "SSBO"),
            Self::Global => ("global", "global memory at"),
            Self::Image => ("images", "image"),
            Self::Texture => ("textures", "texture"),
            Self::Counter => ("counters", "atomic counter buffer"),
            Self::Constant => ("constants", "constant data"),
            Self::Event => ("events", "the record of"),
            Self::Shared => ("shared", "shared memory"),
            Self::Variable => ("variables", "variable"),
            Self::Output => ("outputs", "output"),
            Self::Printf => ("printf", "the printf buffer"),
            Self::Scratch => ("scratch", "scratch memory"),
        }
    }
}

impl Name {
    pub fn number(space: Space, number: u64) -> Self {
        Self { space, key: Key::Number(number) }
    }

    pub fn word(space: Space, word: impl Into<Text>) -> Self {
        let word = word.into();
        Self { space, key: word.parse().map_or(Key::Word(word), Key::Number) }
    }

    /// For a kind of memory that comes in one piece, such as shared memory.
    pub fn only(space: Space) -> Self {
        Self::number(space, 0)
    }

    /// `1.0[2]`: a descriptor set, a binding and an array element. A set or element of 0 is left out.
    pub fn resource(space: Space, set: u32, binding: u32, element: u64) -> Self {
        let set = if set == 0 { String::new() } else { format!("{set}.") };
        let element = if element == 0 { String::new() } else { format!("[{element}]") };
        Self::word(space, format!("{set}{binding}{element}"))
    }

    /// Before linking, OpenGL's textures all have binding 0, and only their names tell them apart.
    pub fn texture(variable: &Variable, element: u64) -> Self {
        if variable.title() != &*variable.name {
            return Self::number(Space::Texture, element.wrapping_add(variable.binding().into()));
        }
        // Mesa gives a struct's member a variable of its own, which it names by the member's path.
        Self::element(Space::Texture, variable.name.trim_start_matches("lower@"), element)
    }

    /// `material.noise[2]`: a texture or an image in a struct. The element counts through all arrays on the way.
    pub fn member(space: Space, shader: &Shader, deref: InstrId, element: u64) -> Self {
        let names =
            shader.deref_path(deref).into_iter().filter_map(|(_, deref)| match &deref.step {
                DerefStep::Var(id) => Some(&*shader.variables[*id].name),
                DerefStep::Struct(member) => Some(&**member),
                _ => None,
            });
        Self::element(space, &names.collect::<Vec<_>>().join("."), element)
    }

    fn element(space: Space, array: &str, element: u64) -> Self {
        let name = Self::word(space, array);
        if element == 0 { name } else { name.with(format_args!("[{element}]")) }
    }

    /// The name without what `with` has added after a space, such as ` of invocation 1`.
    pub fn stem(&self) -> Self {
        match &self.key {
            Key::Word(word) => Self::word(self.space, word.split(' ').next().unwrap_or_default()),
            Key::Number(_) => self.clone(),
        }
    }

    /// UBO 0, where a driver has just moved the uniforms into it.
    pub fn default_block() -> Self {
        Self::word(Space::Uniform, "uniform_0")
    }

    /// Another piece of the same kind, such as `uv of invocation 1`.
    pub fn with(&self, ending: impl fmt::Display) -> Self {
        Self::word(self.space, format!("{}{ending}", self.key_text()))
    }

    /// Whether it is what a driver adds to the ids, for a dispatch that does not start at zero.
    pub fn is_dispatch_base(&self) -> bool {
        let is_base =
            |word: &str| ["base_workgroup_id", "base_global_invocation_id"].contains(&word);
        self.space == Space::System && matches!(&self.key, Key::Word(word) if is_base(word))
    }

    /// Whether the inputs choose its size.
    pub fn is_buffer(&self) -> bool {
        use Space::*;
        matches!(self.space, Ubo | Ssbo | Global | Counter | Constant)
    }

    /// What a table's entry with this name counts toward [`crate::limits::RUN_BYTES`].
    pub(crate) fn footprint(&self) -> u64 {
        128 + if let Key::Word(word) = &self.key { word.len() as u64 } else { 0 }
    }

    /// Its key in JSON.
    /// As a lesson names it: `ubo 1`.
    pub fn part(&self) -> String {
        format!("{} {}", self.space.field(), self.key_text())
    }

    pub fn key_text(&self) -> String {
        match &self.key {
            Key::Number(address) if self.space == Space::Global => format!("{address:#x}"),
            Key::Number(number) => number.to_string(),
            Key::Word(word) => word.to_string(),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let noun = self.space.words().1;
        match (self.space, &self.key) {
            (Space::Shared | Space::Printf | Space::Scratch, _) => f.write_str(noun),
            (Space::Value, Key::Number(number)) => write!(f, "%{number}"),
            (_, Key::Number(_)) => write!(f, "{noun} {}", self.key_text()),
            (Space::Ubo | Space::Ssbo, Key::Word(word)) => write!(f, "{noun} {word}"),
            (_, Key::Word(word)) => write!(f, "{noun} `{word:.200}`"),
        }
    }
}
