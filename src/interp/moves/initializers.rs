//! Mesa prints an initializer's floats with six decimals. Where the other dump has them as constants,
//! those give the missing bits.

use crate::ir::{Guess, Initializer, Instr, IntrinsicOp, Shader, VarId, Variable, float_value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// The size and the bits of a constant.
type Scalar = (u8, u64);

/// Returns why a difference may mean nothing, if an initializer that only `shader` has stays rounded.
pub fn sharpen(shader: &mut Rc<Shader>, other: &Shader) -> Option<String> {
    // What both sides have rounded alike cannot tell them apart.
    let shared: FxHashSet<_> =
        other.variables.values().filter_map(|it| it.initializer.as_ref()).collect();
    let used: FxHashSet<_> =
        shader.code().filter_map(|(id, _)| shader.deref_variable(id)).collect();
    let is_lone = |(id, variable): &(VarId, &Variable)| {
        used.contains(id)
            && variable
                .initializer
                .as_ref()
                .is_some_and(|it| it.is_rounded() && !shared.contains(it))
    };
    let lone: Vec<_> = shader.variables.iter().filter(is_lone).map(|(id, _)| id).collect();
    if lone.is_empty() {
        return None;
    }
    let stored = stored_constants(other);
    let mut by_print: FxHashMap<_, Option<u64>> = FxHashMap::default();
    for scalar @ (bits, value) in other.code().flat_map(|(_, instr)| scalars(instr)) {
        // A small integer prints as a float of zero.
        if value == 0 || float_value(value, bits).abs() >= crate::ir::smallest_normal(bits) {
            let known = by_print.entry((bits, printed(scalar))).or_insert(Some(value));
            known.take_if(|known| *known != value);
        }
    }

    let mut reason = None;
    for id in lone {
        let variable = &mut Rc::make_mut(shader).variables[id];
        let (Some(rounded), Some(numeric)) = (&variable.initializer, variable.ty.numeric()) else {
            reason.get_or_insert(Guess::Initializer(variable).to_string());
            continue;
        };
        let from_list = |list: &Vec<Scalar>| {
            let exact = |position: usize, decimal: f64| {
                let scalar = list
                    .get(position)
                    .filter(|&&scalar| printed(scalar) == format!("{decimal:.6}"))?;
                Some(scalar.1)
            };
            Some(rounded.sharpened(exact))
                .filter(|sharp| list.len() == sharp.count() && !sharp.is_rounded())
        };
        let namesake = stored.iter().filter(|(id, _)| other.variables[*id].name == variable.name);
        let sharp: Initializer =
            namesake.chain(&stored).find_map(|(_, list)| from_list(list)).unwrap_or_else(|| {
                rounded.sharpened(|_, decimal| {
                    *by_print.get(&(numeric.bits, format!("{decimal:.6}")))?
                })
            });
        if sharp.is_rounded() {
            reason.get_or_insert(Guess::Initializer(variable).to_string());
        }
        variable.initializer = Some(sharp);
    }
    reason
}

/// The constants that the code stores into each variable, in order.
fn stored_constants(shader: &Shader) -> Vec<(VarId, Vec<Scalar>)> {
    let (mut lists, mut positions) = (Vec::new(), FxHashMap::default());
    for (_, store) in
        shader.code().filter(|(_, instr)| instr.intrinsic_op() == Some(IntrinsicOp::StoreDeref))
    {
        let [pointer, value] = store.srcs[..] else { continue };
        let Some(variable) = shader.deref_variable(pointer.value) else { continue };
        let position = *positions.entry(variable).or_insert(lists.len());
        if position == lists.len() {
            lists.push((variable, Vec::new()));
        }
        lists[position].1.extend(scalars(&shader[value.value]));
    }
    lists
}

fn scalars(instr: &Instr) -> impl Iterator<Item = Scalar> {
    let bits = instr.shape().bits;
    instr.constants().iter().filter(move |_| bits >= 16).map(move |&value| (bits, value))
}

fn printed((bits, value): Scalar) -> String {
    format!("{:.6}", float_value(value, bits))
}
