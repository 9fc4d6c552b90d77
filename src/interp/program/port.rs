//! One input, output or uniform, and where its locations lie in its memory.

use super::interpolation;
use crate::interp::{Name, Space};
use crate::ir::*;

pub struct Port {
    pub name: Name,
    pub variable: Variable,
    /// `None` if the shader does not declare it, and can reach it only by its location.
    pub id: Option<VarId>,
    /// Whether it comes from the application. If not, a driver has added it.
    pub is_original: bool,
    pub bytes: u64,
    /// How a plain load of it is interpolated.
    pub interpolation: Text,
    /// A uniform's initializer.
    pub initial: Option<Vec<InitialScalar>>,
    pub io: IoVariable,
    pub slot: Option<IoSlot>,
}

/// A named location, such as `VARYING_SLOT_VAR` and 3.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct IoSlot(pub Text, pub u64);

impl Port {
    pub const WINDOW_HEIGHT: f32 = 4096.0;

    pub fn new(shader: &Shader, layout: &Layout, id: VarId, name: Name) -> Self {
        let variable = shader.variables[id].clone();
        let initializer = variable.initializer.as_ref();
        Self {
            name,
            id: Some(id),
            is_original: true,
            bytes: layout.size(Packing::Tight, &variable.ty).size,
            interpolation: interpolation::of_variable(shader, &variable),
            initial: initializer
                .and_then(|it| it.scalars(layout, Packing::Tight, &variable.ty).ok()),
            io: IoVariable::of(shader, layout, &variable),
            slot: IoSlot::of_variable(&variable),
            variable,
        }
    }

    /// Finds a component of the location that is `position` units into the variable. Returns its byte,
    /// and how many bytes its vector has from there on.
    pub fn locate(
        &self,
        layout: &Layout,
        unit: Packing,
        vertex: Option<u64>,
        mut position: u64,
        component: u64,
    ) -> Option<(u64, u64)> {
        let (mut ty, mut byte) = (self.io.ty.clone(), 0);
        // Without a header the stage is not known, and only the access shows that there are vertices.
        if let Some(vertex) = vertex.filter(|_| self.variable.ty.is_array())
            && let Some((element, length)) = self.variable.ty.element()
        {
            length.is_none_or(|length| vertex < length).then_some(())?;
            byte = vertex.checked_mul(layout.stride(Packing::Tight, &self.variable.ty))?;
            ty = element;
        }
        if self.io.is_compact {
            let element =
                if unit == Packing::Slots { self.element(position, component)? } else { position };
            let within = element.checked_mul(layout.stride(Packing::Tight, &ty))?;
            let room = layout.size(Packing::Tight, &ty).size.checked_sub(within)?;
            return Some((byte.checked_add(within)?, room));
        }
        for _ in 0..MAX_DEREF_DEPTH {
            if let Some(vector) = ty.vector() {
                let words = position.checked_mul(if unit == Packing::Slots { 4 } else { 1 })?;
                let words = words
                    .checked_add(component.saturating_sub(self.io.components.get(0).into()))?;
                let within = words.checked_mul(vector.component_bytes().min(4))?;
                let room = vector.shape().bytes().checked_sub(within)?;
                return Some((byte.checked_add(within)?, room));
            }
            let (part, start, offset) = part_at(layout, unit, &ty, position)?;
            (ty, position, byte) = (part, position - start, byte.checked_add(offset)?);
        }
        None
    }

    /// The element of a compact array that lies in a component of one of its slots.
    pub(super) fn element(&self, slot: u64, component: u64) -> Option<u64> {
        let first = self.io.components.get(0).into();
        let element = slot.checked_mul(4)?.checked_add(component)?.checked_sub(first)?;
        (element < self.io.size(Packing::Components) as u64).then_some(element)
    }

    /// The named locations that it covers.
    pub fn slots(&self) -> impl Iterator<Item = IoSlot> {
        let steps = 0..self.io.size(Packing::Slots).clamp(1, 64) as u64;
        steps.filter_map(|step| {
            self.slot
                .as_ref()
                .map(|IoSlot(prefix, first)| IoSlot(prefix.clone(), first.saturating_add(step)))
        })
    }

    pub(super) fn has_base(&self, unit: Packing, base: i64) -> bool {
        (0..self.io.size(unit)).contains(&(base - self.io.start))
    }

    pub(super) fn has_component(&self, component: u8) -> bool {
        let own = self.io.components;
        self.io.is_compact || own.is_empty() || own.iter().any(|own| own == component)
    }

    /// Whether it is the uniform through which Mesa turns the window upside down.
    pub fn is_y_transform(&self) -> bool {
        !self.is_original && &*self.variable.name == "gl_FbWposYTransform"
    }

    /// What the y transform holds: a factor and a term, for each of the two origins.
    pub fn y_transform(is_flipped: bool) -> Vec<InitialScalar> {
        let [factor, term] = if is_flipped { [-1.0, Self::WINDOW_HEIGHT] } else { [1.0, 0.0] };
        scalars(&[factor, term, factor, term])
    }

    /// Whether it is the uniform in which shader playgrounds count seconds.
    pub fn is_clock(&self) -> bool {
        let is_float = |it: Numeric| it.base == BaseType::Float && it.shape() == Shape::scalar(32);
        self.name.space == Space::Uniform
            && ["iTime", "iGlobalTime", "u_time", "time"].contains(&&*self.variable.name)
            && self.variable.ty.vector().is_some_and(is_float)
    }

    /// In a picture whose size is `side`, the uniforms of shader playgrounds have a usual value, and so
    /// has the y transform. Scalars that are left out are zero.
    pub fn in_picture(&self, side: u32) -> Option<Vec<InitialScalar>> {
        let size = [side as f32, side as f32, 1.0];
        Some(match &*self.variable.name {
            "iResolution" | "u_resolution" | "resolution" => {
                scalars(size.get(..self.bytes as usize / 4)?)
            }
            "iTime" | "iFrame" | "iMouse" | "u_time" | "u_mouse" => Vec::new(),
            "gl_FbWposYTransform" | "gl_PntcYTransform" => Self::y_transform(false),
            _ => return None,
        })
    }
}

fn scalars(floats: &[f32]) -> Vec<InitialScalar> {
    let scalar = |(offset, float): (u64, &f32)| InitialScalar {
        offset,
        bits: 32,
        value: Some(float.to_bits().into()),
    };
    (0..).step_by(4).zip(floats).map(scalar).collect()
}

/// The element or member that a position lies in: its type, its first position and its first byte.
fn part_at(layout: &Layout, unit: Packing, ty: &Type, position: u64) -> Option<(Type, u64, u64)> {
    if let Some((element, length)) = ty.element() {
        let stride = layout.stride(unit, ty).max(1);
        let index = position / stride;
        let byte = index.checked_mul(layout.stride(Packing::Tight, ty))?;
        return length.is_none_or(|length| index < length).then_some((
            element,
            index * stride,
            byte,
        ));
    }
    let offset = |packing, field: &Field| layout.offset(packing, ty, &field.name).ok();
    let fields = layout.fields(ty);
    let field =
        fields[..fields.partition_point(|field| offset(unit, field) <= Some(position))].last()?;
    Some((field.ty.clone(), offset(unit, field)?, offset(Packing::Tight, field)?))
}

impl IoSlot {
    /// V3D packs a vertex into a row of words. Their stores differ only in `base`, and say `no_validate`.
    pub const WORD: &str = "WORD";

    /// Its memory, where no variable covers it.
    pub fn name(&self, space: Space) -> Name {
        Name::word(space, format!("{}{}", self.0, self.1))
    }

    pub fn of(access: &Instr) -> Option<Self> {
        if access.indices().has_io_word("no_validate") {
            return Some(Self(Self::WORD.into(), access.indices().number(Index::Base) as u64));
        }
        Self::named(access.indices().word(Index::IoLocation)?.split(' ').next()?)
    }

    pub fn of_variable(variable: &Variable) -> Option<Self> {
        Self::named(variable.location.as_ref()?.slot_and_components().0)
    }

    fn named(name: &str) -> Option<Self> {
        let prefix = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let number = name[prefix.len()..].parse().unwrap_or(0);
        prefix.starts_with(char::is_alphabetic).then(|| Self(prefix.into(), number))
    }
}
