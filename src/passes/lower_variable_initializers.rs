//! A local variable's initializer becomes a store at the start of its function. Other passes then need to
//! know only about stores:
//!
//! ```text
//! decl_var float gain = { 0.5 }     becomes    decl_var float gain
//!                                              @store_deref (&gain, 0.5)
//! ```
//!
//! Mesa's GLSL front end keeps each constant in such a variable. Globals keep their initializers, as do a
//! struct whose members are a guess and a variable that needs over four times `max_elements` stores.

use super::{Options, Pass, PassOption, Promise};
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "lower_variable_initializers",
    summary: "Turns the initializers of local variables into stores.",
    looks_for: "local variable with an initializer that is short enough",
    options: &[MAX_ELEMENTS],
    applies: |shader| {
        shader
            .bodies()
            .flat_map(|body| &body.locals)
            .any(|&id| shader.variables[id].initializer.is_some())
    },
    run,
    promise: |_| Promise::SameBits,
};

const MAX_ELEMENTS: PassOption =
    PassOption::number("max_elements", 16, "A longer array keeps its initializer.");

fn run(shader: &mut Shader, options: &Options, journal: &mut Journal) {
    let (layout, mut lowered) = (Layout::of(shader), Vec::new());
    let longest = u64::from(options.number(&MAX_ELEMENTS).min(u16::MAX.into()));
    journal.remark("the variable's initializer is now a store at the start of its function");
    edit_control_flow(shader, journal, |editor| {
        let Some(first) = editor.body().nodes().next().filter(|_| !editor.body().is_fragment)
        else {
            return;
        };
        for id in editor.body().locals.clone() {
            let variable = &editor.shader.variables[id];
            let Some(parts) = variable
                .initializer
                .as_ref()
                .and_then(|_| parts_of(&layout, &variable.ty, longest))
            else {
                continue;
            };
            let Some(values) = initial_bits(&layout, variable) else { continue };
            let stores = editor.build(first, |b| store(b, id, &parts, &values));
            stores.nodes().for_each(|new| editor.put_before(editor.body().items[1], new));
            lowered.push(id);
        }
    });
    for id in lowered {
        shader.variables[id].remove_initializer();
        journal.stamp(Entity::Var(id), Entity::Var(id));
    }
}

/// A scalar or vector within a variable.
struct Part {
    /// Each step from the variable to it, with the type that it leads to.
    path: Vec<(DerefStep, Type)>,
    shape: Shape,
}

fn store(b: &mut Builder, variable: VarId, parts: &[Part], values: &[u64]) {
    let whole = b.deref_local(variable);
    // What the initializer leaves out is zero.
    let mut values = values.iter().copied().chain(std::iter::repeat(0));
    for Part { path, shape } in parts {
        let mut pointer = whole;
        for (step, ty) in path.iter().cloned() {
            let (modes, settings) = (Storage::FunctionTemp.into(), Text::default());
            pointer = b.deref(Deref { step, modes, ty, settings }, &[pointer]);
        }
        let components: Vec<_> = values.by_ref().take(shape.components.into()).collect();
        let value = b.constant(shape.bits, &components);
        b.store_deref(pointer, value, "none");
    }
}

/// In the order of an initializer: a matrix by columns, and a struct by members. `None` if an array is longer than
/// `longest`, if there are more parts than that many matrices have, or if a struct's members are a guess.
fn parts_of(layout: &Layout, ty: &Type, longest: u64) -> Option<Vec<Part>> {
    const MAX_DEPTH: usize = 8;
    let (mut parts, mut waiting) = (Vec::new(), vec![(Vec::new(), ty.clone())]);
    while let Some((path, ty)) = waiting.pop() {
        if let Some(vector) = ty.vector() {
            parts.push(Part { path, shape: vector.shape() });
            continue;
        }
        let steps: Vec<_> = match ty.element() {
            Some((element, length)) => {
                let length = length.filter(|&length| !ty.is_array() || length <= longest)?;
                (0..length as i64).map(|at| (DerefStep::Array(Some(at)), element.clone())).collect()
            }
            None if layout.is_guess(&ty) => return None,
            None => {
                let members = layout.fields(&ty).iter();
                members.map(|it| (DerefStep::Struct(it.name.clone()), it.ty.clone())).collect()
            }
        };
        let count = parts.len() + waiting.len() + steps.len();
        if steps.is_empty() || path.len() == MAX_DEPTH || count as u64 > 4 * longest.max(1) {
            return None;
        }
        for step in steps.into_iter().rev() {
            let ty = step.1.clone();
            waiting.push(([&path[..], &[step]].concat(), ty));
        }
    }
    Some(parts)
}

fn initial_bits(layout: &Layout, variable: &Variable) -> Option<Vec<u64>> {
    let scalars = variable.initializer.as_ref()?.scalars(layout, Packing::Tight, &variable.ty);
    scalars.ok()?.iter().map(|scalar| scalar.value).collect()
}
