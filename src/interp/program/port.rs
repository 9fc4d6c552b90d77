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
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct IoSlot(pub Text, pub u64);

impl Port {
    pub fn new(shader: &Shader, layout: &Layout, id: VarId, name: Name) -> Self {
        let variable = shader.variables[id].clone();
        let (location, initializer) = (variable.location.as_ref(), variable.initializer.as_ref());
        Self {
            name,
            id: Some(id),
            is_original: true,
            bytes: layout.size(Packing::Tight, &variable.ty).size,
            interpolation: interpolation::of_variable(shader, &variable),
            initial: initializer
                .and_then(|it| it.scalars(layout, Packing::Tight, &variable.ty).ok()),
            io: IoVariable::of(shader, layout, &variable),
            slot: location.and_then(|location| IoSlot::named(location.slot_and_components().0)),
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

    pub(super) fn has_base(&self, unit: Packing, base: i64) -> bool {
        (0..self.io.size(unit)).contains(&(base - self.io.start))
    }

    pub(super) fn has_component(&self, component: u8) -> bool {
        let own = self.io.components;
        self.io.is_compact || own.is_empty() || own.iter().any(|own| own == component)
    }

    /// The usual value of a well-known uniform. Those that Mesa adds get one that changes nothing: no
    /// flip of y, and no offset for the atomic counters. In a picture whose size is `side`, those of
    /// shader playgrounds have one too. Scalars that are left out are zero.
    pub fn usual_state(&self, side: Option<u32>) -> Option<Vec<InitialScalar>> {
        let size = side.map(|side| [side as f32, side as f32, 1.0]);
        let floats: &[f32] = match &*self.variable.name {
            "iResolution" | "u_resolution" | "resolution" => {
                size.as_ref()?.get(..self.bytes as usize / 4)?
            }
            "iTime" | "iFrame" | "iMouse" | "u_time" | "u_mouse" if side.is_some() => &[],
            "gl_FbWposYTransform" | "gl_PntcYTransform" => &[1.0, 0.0, 1.0, 0.0],
            name if bare_name(name) == "offset" && !self.is_original => &[],
            _ => return None,
        };
        let scalar = |(offset, float): (u64, &f32)| InitialScalar {
            offset,
            bits: 32,
            value: Some(float.to_bits().into()),
        };
        Some((0..).step_by(4).zip(floats).map(scalar).collect())
    }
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
    /// Its memory, where no variable covers it.
    pub fn name(&self, space: Space) -> Name {
        Name::word(space, format!("{}{}", self.0, self.1))
    }

    pub fn of(access: &Instr) -> Option<Self> {
        Self::named(access.indices().word(Index::IoLocation)?.split(' ').next()?)
    }

    fn named(name: &str) -> Option<Self> {
        let prefix = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let number = name[prefix.len()..].parse().unwrap_or(0);
        prefix.starts_with(char::is_alphabetic).then(|| Self(prefix.into(), number))
    }
}
