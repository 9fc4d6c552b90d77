//! Mesa prints an initializer's floats with six decimals. Where the other dump has them as constants,
//! those give the missing bits.

use crate::ir::{Instr, IntrinsicOp, Shader, VarId, Variable, float_value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// The size and the bits of a constant.
type SizedBits = (u8, u64);

/// How many of the other dump's variables are tried for one initializer.
const MAX_CANDIDATES: usize = 64;

/// Fills in the missing bits of the initializers that only `shader` has. Returns the variables that
/// stay rounded.
pub fn sharpen(shader: &mut Rc<Shader>, other: &Shader) -> Vec<VarId> {
    // What both sides have rounded alike cannot tell them apart.
    let shared: FxHashSet<_> =
        other.variables.values().filter_map(|it| it.initializer.as_ref()).collect();
    // Nor can the missing bits explain why one variable is printed with other decimals on each side.
    let rounded_there: FxHashSet<_> = (other.variables.values())
        .filter(|it| it.initializer.as_ref().is_some_and(|it| it.is_rounded()))
        .map(|it| (&it.name, &it.ty))
        .collect();
    let used: FxHashSet<_> =
        shader.code().filter_map(|(id, _)| shader.deref_variable(id)).collect();
    let is_lone = |(id, variable): &(VarId, &Variable)| {
        used.contains(id)
            && !rounded_there.contains(&(&variable.name, &variable.ty))
            && variable
                .initializer
                .as_ref()
                .is_some_and(|it| it.is_rounded() && !shared.contains(it))
    };
    let lone: Vec<_> = shader.variables.iter().filter(is_lone).map(|(id, _)| id).collect();
    if lone.is_empty() {
        return lone;
    }
    let stored = stored_constants(other);
    let (mut by_name, mut by_length) =
        (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
    for (id, list) in &stored {
        by_name.entry((other.variables[*id].name.clone(), list.len())).or_default().push(list);
        by_length.entry(list.len()).or_default().push(list);
    }
    // The constant that prints as some text, unless several do.
    let mut by_print: FxHashMap<_, Option<u64>> = FxHashMap::default();
    for scalar @ (bits, value) in other.code().flat_map(|(_, instr)| scalars(instr)) {
        // A small integer prints as a float of zero.
        if value == 0 || float_value(value, bits).abs() >= crate::ir::smallest_normal(bits) {
            let known = by_print.entry((bits, printed(scalar))).or_insert(Some(value));
            known.take_if(|known| *known != value);
        }
    }

    let mut still_rounded = Vec::new();
    for id in lone {
        let variable = &mut Rc::make_mut(shader).variables[id];
        let (Some(rounded), Some(numeric)) = (&variable.initializer, variable.ty.numeric()) else {
            still_rounded.push(id);
            continue;
        };
        let from_list = |list: &&Vec<SizedBits>| {
            let exact = |position: usize, decimal: f64| {
                (printed(list[position]) == format!("{decimal:.6}")).then_some(list[position].1)
            };
            Some(rounded.sharpened(exact)).filter(|sharp| !sharp.is_rounded())
        };
        let by_value = |_, decimal: f64| *by_print.get(&(numeric.bits, format!("{decimal:.6}")))?;
        let lists = [
            by_name.get(&(variable.name.clone(), rounded.count())),
            by_length.get(&rounded.count()),
        ];
        let mut candidates = lists.into_iter().flatten().flatten().take(MAX_CANDIDATES);
        let sharp = candidates.find_map(from_list).unwrap_or_else(|| rounded.sharpened(by_value));
        if sharp.is_rounded() {
            still_rounded.push(id);
        }
        variable.initializer = Some(sharp);
    }
    still_rounded
}

/// The constants that the code stores into each variable, in order.
fn stored_constants(shader: &Shader) -> Vec<(VarId, Vec<SizedBits>)> {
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

fn scalars(instr: &Instr) -> impl Iterator<Item = SizedBits> {
    let bits = instr.shape().bits;
    instr.constants().iter().filter(move |_| bits >= 16).map(move |&value| (bits, value))
}

fn printed((bits, value): SizedBits) -> String {
    format!("{:.6}", float_value(value, bits))
}
