//! What a shader does, in a form that ignores value numbers, dead code, moves and the order of
//! commuting operands. Two shaders hold the same lowering if these agree.

use nirlab::ir::{DerefStep, Effect, InstrId, Item, Kind, Shader, Src};
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

const COMMUTING: [&str; 6] = ["iadd", "imul", "imul24", "iand", "ior", "fneu"];
const INDICES: [&str; 5] = ["base", "wrmask", "atomic_op", "image_dim", "image_array"];

type Values = HashMap<InstrId, Vec<String>>;

/// The variables' locations, then control flow and ordered operations over symbolic values.
pub fn meaning(shader: &Shader) -> Vec<String> {
    let variables = shader.globals.iter().map(|&id| &shader.variables[id]);
    let mut events: Vec<_> = variables
        .map(|v| format!("{} at {:?}", v.name, v.location.as_ref().map(|l| l.driver_location)))
        .collect();
    events.sort();
    let (mut values, mut phis) = (Values::new(), Vec::new());
    for item in shader.bodies().flat_map(|body| &body.items) {
        let Some(id) = item.node() else {
            events.extend(matches!(item, Item::Else(_) | Item::Close(_)).then(|| "}".into()));
            continue;
        };
        let instr = &shader[id];
        let is_phi = matches!(instr.kind, Kind::Phi(_));
        let operands: Vec<_> =
            instr.srcs.iter().filter(|_| !is_phi).map(|src| read(&values, *src)).collect();
        let lanes = 0..usize::from(instr.shape().components);
        let value = match &instr.kind {
            Kind::Const(constants) => constants.iter().map(u64::to_string).collect(),
            Kind::Alu(..) if instr.name() == "mov" || instr.name().starts_with("vec") => {
                operands.concat()
            }
            Kind::Alu(op, _) if op.info().unwrap().result.components.is_none() => lanes
                .map(|lane| {
                    alu(
                        op.name(),
                        instr.shape().bits,
                        operands.iter().map(|o| o[lane].clone()).collect(),
                    )
                })
                .collect(),
            kind => {
                let mut whole = short(format!("{}{:?}", head(shader, id), operands));
                let is_ordered = match kind {
                    Kind::Intrinsic(op, _) => {
                        op.info().is_none_or(|info| info.effect != Effect::Pure)
                    }
                    _ => is_phi || instr.has_side_effects(),
                };
                if is_ordered {
                    phis.extend(is_phi.then_some((events.len(), id)));
                    events.push(whole);
                    whole = format!("event{}", events.len());
                }
                lanes.map(|lane| format!("{whole}.{lane}")).collect()
            }
        };
        values.insert(id, value);
    }
    for (event, phi) in phis {
        events[event].extend(shader[phi].srcs.iter().flat_map(|src| read(&values, *src)));
    }
    events
}

fn read(values: &Values, src: Src) -> Vec<String> {
    let value = &values[&src.value];
    if src.swizzle.is_empty() {
        value.clone()
    } else {
        src.swizzle.iter().map(|c| value[usize::from(c)].clone()).collect()
    }
}

fn alu(op: &str, bits: u8, mut operands: Vec<String>) -> String {
    if COMMUTING.contains(&op) {
        operands.sort();
    }
    match (op, operands[0].as_str()) {
        ("iadd", "0") | ("imul", "1") => operands.remove(1),
        _ => short(format!("{op}:{bits}{operands:?}")),
    }
}

fn head(shader: &Shader, id: InstrId) -> String {
    let instr = &shader[id];
    match instr.deref() {
        Some(deref) => match deref.step {
            DerefStep::Var(variable) => shader.variables[variable].name.to_string(),
            _ => format!("{:?} {} {}", deref.step, deref.modes, deref.ty),
        },
        None => format!(
            "{} {} {:?}",
            instr.name(),
            instr.shape(),
            INDICES.map(|name| instr.index(name))
        ),
    }
}

fn short(term: String) -> String {
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&term);
    if term.len() < 200 { term } else { format!("{term:.30}…{hash:x}") }
}
