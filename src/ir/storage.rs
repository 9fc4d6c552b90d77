//! Where a variable lives, or what a deref points into.

use strum::{EnumString, VariantNames};

/// NIR's variable modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Storage {
    ShaderIn,
    ShaderOut,
    Uniform,
    Ubo,
    #[strum(to_string = "ssbo", serialize = "shader_storage")]
    Ssbo,
    PushConst,
    Shared,
    Global,
    Constant,
    /// A pointer that may lead into several of the others.
    Generic,
    Scratch,
    System,
    Image,
    ShaderTemp,
    FunctionTemp,
    /// What one stage hands to another, such as a ray payload, and any mode that nirlab does not know.
    #[strum(disabled)]
    Other,
}

/// Where a variable lives. Shared, global and all other memory is [`Mode::Other`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    Input,
    Output,
    Uniform,
    Ubo,
    Ssbo,
    Local,
    Other,
}

/// The released [`Mode`] tells only these apart.
const MODES: [(Mode, Storage); 6] = [
    (Mode::Input, Storage::ShaderIn),
    (Mode::Output, Storage::ShaderOut),
    (Mode::Uniform, Storage::Uniform),
    (Mode::Ubo, Storage::Ubo),
    (Mode::Ssbo, Storage::Ssbo),
    (Mode::Local, Storage::FunctionTemp),
];

impl Storage {
    pub fn named(name: &str) -> Self {
        name.parse().unwrap_or(if name.contains('|') { Self::Generic } else { Self::Other })
    }

    pub fn of(mode: Mode) -> Option<Self> {
        MODES.iter().find(|(own, _)| *own == mode).map(|&(_, storage)| storage)
    }

    pub fn mode(self) -> Mode {
        MODES.iter().find(|(_, own)| *own == self).map_or(Mode::Other, |&(mode, _)| mode)
    }

    /// Whether only the invocation's own code can see it.
    pub fn is_temporary(self) -> bool {
        matches!(self, Self::FunctionTemp | Self::ShaderTemp)
    }

    /// Whether it has several buffers, of which a block index picks one.
    pub fn has_blocks(self) -> bool {
        matches!(self, Self::Ubo | Self::Ssbo)
    }

    /// Whether the host sees it as bytes, so that its layout is part of the shader's interface.
    pub fn is_filled_by_host(self) -> bool {
        matches!(self, Self::Ubo | Self::Ssbo | Self::PushConst | Self::Global)
    }

    /// Whether its variables have driver locations.
    pub fn is_io(self) -> bool {
        matches!(self, Self::ShaderIn | Self::ShaderOut | Self::Uniform)
    }

    /// For messages.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Ubo => "UBO",
            Self::Ssbo => "SSBO",
            Self::PushConst => "the push constants",
            Self::Shared => "shared memory",
            Self::Global => "global memory",
            Self::Scratch => "scratch memory",
            _ => "memory",
        }
    }
}
