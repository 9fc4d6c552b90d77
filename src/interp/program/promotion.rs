//! Finds the variables that can be kept in registers, where all lanes reach them at once. A front end's
//! code consists mostly of accesses to such variables.

use super::decode::Decoder;
use crate::ir::*;
use crate::semantics::{Component, Vector};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

#[derive(Default)]
pub struct Promoted {
    /// Each deref of such a variable, with the words that it points at. If its index is not a constant,
    /// those are the words of the array's first element.
    derefs: FxHashMap<InstrId, (VarId, Range<u32>)>,
}

const MAX_BYTES: u64 = 256;

/// A variable qualifies if it is small, and only one function loads, stores and copies whole words of it
/// at constant offsets. A load may also pick an element by any index.
pub fn promote(decoder: &Decoder, entry: usize) -> Promoted {
    let shader = decoder.shader;
    let mut promoted = Promoted::default();
    // What a fragment finds in a variable is an input.
    if shader.bodies().any(|body| body.is_fragment) {
        return promoted;
    }
    let (mut unfit, mut copies) = (Vec::new(), FxHashMap::<VarId, Vec<VarId>>::default());
    for (index, function) in shader.functions.iter().enumerate() {
        for id in function.body.iter().flat_map(Body::nodes) {
            let instr = &shader[id];
            let words = promoted.words_of(decoder, id, entry == index);
            let variable_of = |src: &Src| Some(promoted.derefs.get(&src.value)?.0);
            let variables: smallvec::SmallVec<[_; 2]> =
                instr.srcs.iter().filter_map(variable_of).collect();
            let has_words = |value: Shape| [1, 32].contains(&value.bits);
            let is_first = instr.srcs.first().and_then(variable_of).is_some();
            // A row has no room for what a pointer points at.
            let stores_words = || {
                let is_number = |src: Src| shader[src.value].deref().is_none();
                instr
                    .srcs
                    .get(1)
                    .is_some_and(|&src| has_words(shader.shape_of(src)) && is_number(src))
            };
            match (instr.intrinsic_op(), &variables[..]) {
                (Some(IntrinsicOp::LoadDeref), [_]) if has_words(instr.shape()) => {}
                _ if instr.srcs.iter().any(|src| varying_index(shader, src.value).is_some()) => {
                    unfit.extend(variables)
                }
                (Some(IntrinsicOp::StoreDeref), [_]) if is_first && stores_words() => {}
                (Some(IntrinsicOp::CopyDeref), &[to, from]) => {
                    copies.entry(to).or_default().push(from);
                    copies.entry(from).or_default().push(to);
                }
                (_, [_]) if words.is_some() => {}
                _ => unfit.extend(variables),
            }
            match words {
                Some(words) => _ = promoted.derefs.insert(id, words),
                None => unfit.extend(shader.deref_variable(id)),
            }
        }
    }
    // A phi at the top of a loop comes before the derefs that it reads.
    let phis = shader.code().filter(|(_, instr)| instr.is_phi());
    unfit.extend(
        phis.flat_map(|(_, phi)| &phi.srcs).filter_map(|src| shader.deref_variable(src.value)),
    );

    // Both ends of a copy must be in registers, or neither.
    let mut excluded = FxHashSet::default();
    while let Some(variable) = unfit.pop() {
        excluded.insert(variable);
        unfit.extend(copies.remove(&variable).unwrap_or_default());
    }
    promoted.derefs.retain(|_, (variable, _)| !excluded.contains(variable));
    promoted
}

impl Promoted {
    pub fn words(&self, deref: InstrId) -> Option<(VarId, Range<u32>)> {
        self.derefs.get(&deref).cloned()
    }

    /// What a deref points at, as the stepper shows it.
    pub fn label(&self, shader: &Shader, deref: InstrId) -> Option<Text> {
        let (variable, words) = self.derefs.get(&deref)?;
        let name = format!("{:.200}", shader.variables[*variable].name);
        Some(match words.start {
            _ if varying_index(shader, deref).is_some() => format!("an element of {name}").into(),
            0 => name.into(),
            start => format!("{name} + {}", 4 * start).into(),
        })
    }

    /// What a variable starts with, as a component for each of its words.
    pub fn start_of(&self, decoder: &Decoder, variable: VarId) -> Vector {
        let words = bytes_of(decoder, &decoder.shader.variables[variable].ty) / 4;
        let Some(Ok(scalars)) = decoder.memory.initializers.get(variable) else {
            return Vector::undefined(Shape::new(32, words as u8));
        };
        let mut start = Vector::exact(32, (0..words).map(|_| 0));
        for scalar in scalars {
            if let Some(word) = start.components.get_mut(scalar.offset as usize / 4) {
                *word = scalar.value.map_or(Component::UNDEFINED, Component::exact);
            }
        }
        start
    }

    fn words_of(
        &self,
        decoder: &Decoder,
        id: InstrId,
        is_in_entry: bool,
    ) -> Option<(VarId, Range<u32>)> {
        let shader = decoder.shader;
        let deref = shader[id].deref().filter(|deref| !deref.ty.is_opaque())?;
        let bytes = bytes_of(decoder, &deref.ty);
        let parent = || self.derefs.get(&shader[id].srcs.first()?.value).cloned();
        let ((variable, room), offset) = match deref.step {
            DerefStep::Var(id) => {
                let variable = &shader.variables[id];
                let is_own = variable.storage == Storage::FunctionTemp
                    || variable.storage == Storage::ShaderTemp && is_in_entry;
                let size = bytes_of(decoder, &variable.ty);
                let is_word = |scalar: &InitialScalar| [1, 32].contains(&scalar.bits);
                let starts_in_words = || match decoder.memory.initializers.get(id) {
                    Some(Ok(scalars)) => scalars.iter().all(is_word),
                    initializer => initializer.is_none(),
                };
                (is_own && size <= MAX_BYTES && starts_in_words())
                    .then_some(((id, 0..size as u32 / 4), 0))?
            }
            DerefStep::Struct(_) => (parent()?, decoder.step(id).ok()?),
            DerefStep::Array(_) if varying_index(shader, id).is_some() => {
                let (variable, room) = parent()?;
                let whole = decoder.length(id)?.checked_mul(decoder.step(id).ok()?)?;
                let fits = whole <= 4 * room.len() as u64 && decoder.step(id).ok()? == bytes;
                (fits.then_some((variable, room))?, 0)
            }
            DerefStep::Array(_) => {
                let index = u64::try_from(shader.array_index(id)?.ok()?).ok();
                let index = index.filter(|&index| Some(index) < decoder.length(id))?;
                (parent()?, index.checked_mul(decoder.step(id).ok()?)?)
            }
            _ => return None,
        };
        let is_plain =
            deref.ty.explicit_layout().is_none() && bytes > 0 && (offset | bytes).is_multiple_of(4);
        let start = u64::from(room.start) + offset / 4;
        let end = start + bytes / 4;
        (is_plain && end <= room.end.into()).then_some((variable, start as u32..end as u32))
    }
}

/// The index of an array deref, unless it is a constant.
pub fn varying_index(shader: &Shader, deref: InstrId) -> Option<Src> {
    let is_array = matches!(shader[deref].deref()?.step, DerefStep::Array(_));
    let is_varying = is_array && shader.array_index(deref)?.is_err();
    shader[deref].srcs.get(1).copied().filter(|_| is_varying)
}

fn bytes_of(decoder: &Decoder, ty: &Type) -> u64 {
    decoder.memory.layout.size(Packing::usual(Storage::FunctionTemp), ty).size
}
