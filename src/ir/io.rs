//! How inputs, outputs and uniforms lie in numbered locations.

use super::{
    Addressing, Index, Instr, Layout, Packing, Qualifiers, Shader, Stage, Storage, Swizzle, Type,
    Variable,
};
use rustc_hash::FxHashSet;

/// Each kind, and the header field with the room that its variables take in all.
pub const IO_TOTALS: [(Storage, &str); 3] = [
    (Storage::ShaderIn, "inputs"),
    (Storage::ShaderOut, "outputs"),
    (Storage::Uniform, "uniforms"),
];

#[derive(Clone, Debug)]
pub struct IoVariable {
    /// The type without the outer array, if that picks a vertex.
    pub ty: Type,
    /// Whether it has such an array. Mesh shaders and views have them too.
    pub is_arrayed: bool,
    /// Whether it is an array of scalars that takes a component an element.
    pub is_compact: bool,
    /// The driver location.
    pub start: i64,
    /// The components of its slots that it takes. Empty if the dump does not say.
    pub components: Swizzle,
    /// In components and in slots.
    pub sizes: [i64; 2],
}

impl IoVariable {
    pub fn of(shader: &Shader, layout: &Layout, variable: &Variable) -> Self {
        let is_arrayed = is_arrayed(shader.header.stage(), variable);
        let ty = variable
            .ty
            .element()
            .filter(|_| is_arrayed)
            .map_or(variable.ty.clone(), |(element, _)| element);
        let is_compact = variable.is(Qualifiers::COMPACT)
            && ty.lengths.len() == 1
            && ty.numeric().is_some_and(|scalar| scalar.rows == 1);
        let location = variable.location.as_ref();
        let components =
            location.map(|location| location.slot_and_components().1).unwrap_or_default();
        let mut sizes = [Packing::Components, Packing::Slots]
            .map(|unit| layout.size(unit, &ty).size.min(1 << 32));
        if is_compact {
            sizes[1] = (u64::from(components.get(0)) + sizes[0]).div_ceil(4);
        }
        let start = location.map_or(0, |location| location.driver_location.into());
        Self { ty, is_arrayed, is_compact, start, components, sizes: sizes.map(u64::cast_signed) }
    }

    /// How many locations it takes.
    pub fn size(&self, unit: Packing) -> i64 {
        self.sizes[usize::from(unit == Packing::Slots)]
    }
}

fn is_arrayed(stage: Option<Stage>, variable: &Variable) -> bool {
    let has_vertices = match variable.storage {
        Storage::ShaderIn => {
            variable.is(Qualifiers::PER_VERTEX)
                || matches!(
                    stage,
                    Some(Stage::Geometry | Stage::TessControl | Stage::TessEvaluation)
                )
        }
        Storage::ShaderOut => matches!(stage, Some(Stage::TessControl | Stage::Mesh)),
        _ => false,
    };
    (has_vertices || variable.is(Qualifiers::PER_VIEW))
        && variable.ty.is_array()
        && !variable.is(Qualifiers::PATCH)
}

impl Instr {
    /// What it reaches by a driver location, if it does.
    pub(crate) fn io_storage(&self) -> Option<Storage> {
        let (_, Addressing::Location(storage) | Addressing::Vertex(storage)) = self.class()? else {
            return None;
        };
        Some(storage)
    }
}

impl Shader {
    /// Whether the driver locations of these variables count components or slots, if the dump shows it.
    /// In the right unit a variable ends where the next starts, or where an access or the header says.
    /// So the unit that makes more of them end at such a place is taken.
    pub(crate) fn io_unit(&self, storage: Storage, variables: &[&IoVariable]) -> Option<Packing> {
        let mut ends: FxHashSet<_> = variables.iter().map(|variable| variable.start).collect();
        let (_, total) = IO_TOTALS.into_iter().find(|(own, _)| *own == storage)?;
        ends.extend(self.header.nonzero(total).map(u64::cast_signed));
        for (_, access) in self.code().filter(|(_, instr)| instr.io_storage() == Some(storage)) {
            if let range @ 1.. = access.indices().number(Index::Range) {
                ends.insert(access.indices().number(Index::Base) + range);
            }
        }
        let score = |unit| {
            variables
                .iter()
                .filter(|variable| ends.contains(&(variable.start + variable.size(unit))))
                .count()
        };
        match score(Packing::Components).cmp(&score(Packing::Slots)) {
            std::cmp::Ordering::Greater => Some(Packing::Components),
            std::cmp::Ordering::Less => Some(Packing::Slots),
            std::cmp::Ordering::Equal => None,
        }
    }
}
