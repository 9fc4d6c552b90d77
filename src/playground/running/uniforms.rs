//! The names and types of the numbers in a shader's UBOs. The inputs of a run have only their bytes.

use crate::ir::{BaseType, Layout, Packing, Shader, Storage, Type};
use serde::Serialize;

/// More would get no slider.
const MOST_VISITS: usize = 512;
const WORD: u64 = 4;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct UboMember {
    /// The key of its UBO in the inputs.
    pub block: String,
    /// Its place there, in words of 32 bits.
    pub word: u32,
    /// Such as `gain` or `lights[1].color.x`.
    pub name: String,
    pub element: WordType,
}

/// As the inputs spell it.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum WordType {
    F32,
    I32,
    U32,
}

/// Only of the blocks that are structs, have a binding to themselves and need no guess.
pub fn members(shader: &Shader) -> Vec<UboMember> {
    let variables = shader.globals.iter().map(|&id| &shader.variables[id]);
    let blocks: Vec<_> =
        variables.filter(|it| it.storage == Storage::Ubo).take(MOST_VISITS).collect();
    let (layout, mut members) = (Layout::of(shader), Vec::new());
    for block in &blocks {
        let is_alone =
            blocks.iter().filter(|other| other.binding() == block.binding()).count() == 1;
        let is_struct = !block.ty.is_array() && !layout.fields(&block.ty).is_empty();
        if is_alone && is_struct && !layout.has_guess(&block.ty) {
            let packing = layout.packing(Storage::Ubo, &block.ty);
            members.extend(members_of(&layout, packing, &block.ty, block.binding()));
        }
    }
    members
}

fn members_of(layout: &Layout, packing: Packing, block: &Type, binding: u32) -> Vec<UboMember> {
    let (mut members, mut pending) = (Vec::new(), vec![(String::new(), block.clone(), 0_u64)]);
    for _ in 0..MOST_VISITS {
        let Some((name, ty, offset)) = pending.pop() else { break };
        let first_part = pending.len();
        let vector = ty.vector();
        if let Some(scalar) = vector.filter(|vector| vector.rows == 1) {
            let element = match scalar.base {
                BaseType::Float => WordType::F32,
                BaseType::Int => WordType::I32,
                BaseType::Uint | BaseType::Bool => WordType::U32,
            };
            let word = u32::try_from(offset / WORD).ok().filter(|_| matches!(scalar.bits, 1 | 32));
            members.extend(word.map(|word| UboMember {
                block: binding.to_string(),
                word,
                name,
                element,
            }));
        } else if let Some((element, length)) = ty.element() {
            let stride = layout.stride(packing, &ty);
            for index in 0..length.unwrap_or(0).min(MOST_VISITS as u64) {
                let name = match "xyzw".chars().nth(index as usize).filter(|_| vector.is_some()) {
                    Some(letter) => format!("{name}.{letter}"),
                    None => format!("{name}[{index}]"),
                };
                pending.push((
                    name,
                    element.clone(),
                    offset.saturating_add(stride.saturating_mul(index)),
                ));
            }
        } else {
            let dot = if name.is_empty() { "" } else { "." };
            for (field, start) in layout.members(packing, &ty).take(MOST_VISITS) {
                let name = format!("{name:.40}{dot}{:.40}", field.name);
                pending.push((name, field.ty.clone(), offset.saturating_add(start)));
            }
        }
        pending[first_part..].reverse();
    }
    members
}
