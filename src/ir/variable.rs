//! Variables.

use super::{Initializer, Storage, Swizzle, Text, Type};

pub type VarId = la_arena::Idx<Variable>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub name: Text,
    pub storage: Storage,
    pub ty: Type,
    pub(crate) qualifiers: Qualifiers,
    #[doc(hidden)]
    pub location: Option<Location>,
    pub(crate) initializer: Option<Initializer>,
    /// Where it starts in its block. No dump says, but another state of the shader may show it.
    pub(crate) offset: Option<u64>,
    /// What the declaration says besides the type, the name and the location, for printing.
    /// `None` for a variable that a fragment uses and does not declare.
    pub(crate) spelling: Option<Spelling>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Qualifiers: u8 {
        const VOLATILE = 1;
        /// An array of scalars, which lie in consecutive components.
        const COMPACT = 2;
        const PATCH = 4;
        const PER_VERTEX = 8;
        const PER_PRIMITIVE = 16;
        const PER_VIEW = 32;
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spelling {
    /// `patch shader_out INTERP_MODE_NONE none`
    pub before_type: Text,
    /// `compact`, `= { 1.0 }`, `(SYSTEM_VALUE_VERTEX_ID)`
    pub after_location: Text,
}

/// `(VARYING_SLOT_VAR0.xy, 3, 0)`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// With its components.
    pub slot: Text,
    pub driver_location: u32,
    pub binding: u32,
}

impl Variable {
    /// One without a declaration.
    pub(crate) fn new(name: Text, storage: Storage, ty: Type) -> Self {
        let (qualifiers, location, initializer, spelling) = Default::default();
        Self { name, ty, storage, qualifiers, location, initializer, offset: None, spelling }
    }

    /// A declared temporary of a function.
    pub(crate) fn local(name: Text, ty: Type) -> Self {
        let spelling = Spelling {
            before_type: " INTERP_MODE_NONE none".into(),
            after_location: Text::default(),
        };
        Self { spelling: Some(spelling), ..Self::new(name, Storage::FunctionTemp, ty) }
    }

    pub(crate) fn remove_initializer(&mut self) {
        self.initializer = None;
        if let Some(Spelling { after_location, .. }) = &mut self.spelling {
            *after_location =
                after_location.split('=').next().unwrap_or_default().trim_end().into();
        }
    }

    pub(crate) fn is_declared(&self) -> bool {
        self.spelling.is_some()
    }

    pub(crate) fn is(&self, qualifier: Qualifiers) -> bool {
        self.qualifiers.contains(qualifier)
    }

    /// Whether its declaration has this word before the type, such as `centroid`.
    pub(crate) fn says(&self, word: &str) -> bool {
        self.spelling
            .as_ref()
            .is_some_and(|text| text.before_type.split(' ').any(|own| own == word))
    }

    pub(crate) fn is_mediump(&self) -> bool {
        self.says("mediump") || self.says("lowp")
    }

    pub(crate) fn is_counter(&self) -> bool {
        &*self.ty.name == "atomic_uint"
    }

    pub(crate) fn binding(&self) -> u32 {
        self.location.as_ref().map_or(0, |location| location.binding)
    }

    /// A name for messages: an anonymous block goes by its type.
    pub(crate) fn title(&self) -> &str {
        if self.name.is_empty() || self.name.starts_with(['#', '@']) {
            &self.ty.name
        } else {
            &self.name
        }
    }
}

impl Location {
    /// `VARYING_SLOT_VAR0` and `xy`.
    pub(crate) fn slot_and_components(&self) -> (&str, Swizzle) {
        let (slot, letters) = self.slot.split_once('.').unwrap_or((&self.slot, ""));
        (slot, Swizzle::from_letters(letters).unwrap_or_default())
    }
}
