//! How a shader says which buffer, image or texture it means.

use crate::interp::Space;
use crate::ir::*;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Style {
    Variable,
    Descriptor,
    Number,
    /// A driver's own address or descriptor.
    Handle,
}

#[derive(Default)]
pub struct Styles {
    found: FxHashSet<(Space, Style)>,
    /// The kinds of memory that it reaches through derefs. For those, nirlab has to pick the layout.
    by_deref: FxHashSet<Space>,
}

impl Styles {
    pub fn of(shader: &Shader) -> Self {
        let (mut styles, has_descriptors) = (Self::default(), shader.has_descriptors());
        for (_, instr) in shader.code() {
            let Some(space) = Space::reached_by(shader, instr) else { continue };
            let pointer = instr.srcs.iter().find(|src| shader[src.value].deref().is_some());
            let has_handle = match (&instr.kind, selector(instr)) {
                (Kind::Tex(tex), _) => tex.roles.iter().any(is_handle),
                (_, selector) => {
                    selector.is_some_and(|src| shader.shape_of(src) != Shape::scalar(32))
                }
            };
            let style = match pointer {
                _ if has_descriptors && matches!(space, Space::Ubo | Space::Ssbo) => {
                    Style::Descriptor
                }
                Some(pointer) if shader.deref_variable(pointer.value).is_some() => Style::Variable,
                Some(_) => Style::Handle,
                None if has_handle => Style::Handle,
                None => Style::Number,
            };
            styles.found.insert((space, style));
            styles.by_deref.extend(pointer.map(|_| space));
        }
        styles
    }

    pub fn has_variables(&self, space: Space) -> bool {
        self.found.contains(&(space, Style::Variable))
    }

    pub fn has_numbers(&self, space: Space) -> bool {
        self.found.contains(&(space, Style::Number))
    }

    pub fn has_derefs(&self, space: Space) -> bool {
        self.by_deref.contains(&space)
    }

    pub fn reaches(&self, space: Space) -> bool {
        self.found.iter().any(|(own, _)| *own == space)
    }

    /// Whether it picks a buffer or the like by anything but its variable.
    pub fn has_selectors(&self, space: Space) -> bool {
        self.has_numbers(space) || self.found.contains(&(space, Style::Handle))
    }

    /// Whether it reaches this kind of memory in a way that an earlier state did not.
    pub fn is_new_at(&self, space: Space, earlier: &Self) -> bool {
        self.found.difference(&earlier.found).any(|(own, _)| *own == space)
    }
}

fn is_handle(role: &TexRole) -> bool {
    match role {
        TexRole::Other(name) => name.ends_with("_handle"),
        role => matches!(role, TexRole::TextureHandle | TexRole::SamplerHandle),
    }
}

/// The operand that picks a buffer or an image.
pub fn selector(instr: &Instr) -> Option<Src> {
    match instr.class()? {
        (_, Addressing::Image(_)) => instr.srcs.first().copied(),
        _ => Access::of(instr)?.block,
    }
}
