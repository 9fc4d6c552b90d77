//! Where a variable lives, or what a deref points into.

use super::Text;
use std::fmt;
use strum::{EnumString, VariantNames};

/// NIR's variable modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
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

/// What a deref may point into, as a dump spells it: `ssbo`, `shared|global`, `shader_in highp`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Modes {
    storage: Storage,
    spelling: Text,
}

impl Storage {
    pub fn named(name: &str) -> Self {
        name.parse().unwrap_or(if name.contains('|') { Self::Generic } else { Self::Other })
    }

    pub fn name(self) -> &'static str {
        Self::VARIANTS[self as usize]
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

impl Modes {
    /// Without the precision.
    pub fn name(&self) -> &str {
        self.spelling.split(' ').next().unwrap_or_default()
    }

    #[inline]
    pub fn storage(&self) -> Storage {
        self.storage
    }
}

impl From<&str> for Modes {
    fn from(spelling: &str) -> Self {
        let name = spelling.split(' ').next().unwrap_or_default();
        Self { storage: Storage::named(name), spelling: spelling.into() }
    }
}

impl From<Storage> for Modes {
    fn from(storage: Storage) -> Self {
        Self { storage, spelling: storage.name().into() }
    }
}

impl fmt::Display for Modes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.spelling)
    }
}
