//! A local variable's initializer becomes a store at the start of its function. Other passes then need to
//! know only about stores:
//!
//! ```text
//! decl_var float gain = { 0.5 }     becomes    decl_var float gain
//!                                              @store_deref (&gain, 0.5)
//! ```

use super::{Options, Pass, Promise};
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "lower_variable_initializers",
    summary: "Turns the initializers of local scalars and vectors into stores.",
    looks_for: "local scalar or vector with an initializer",
    options: &[],
    applies: |shader| {
        shader
            .bodies()
            .flat_map(|body| &body.locals)
            .any(|&id| shader.variables[id].initializer.is_some())
    },
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let (layout, mut lowered) = (Layout::of(shader), Vec::new());
    journal.remark("the variable's initializer is now a store at the start of its function");
    edit_control_flow(shader, journal, |editor| {
        let Some(first) = editor.body().nodes().next().filter(|_| !editor.body().is_fragment)
        else {
            return;
        };
        for id in editor.body().locals.clone() {
            let Some((bits, values)) = initial_value(&layout, &editor.shader.variables[id]) else {
                continue;
            };
            let store = editor.build(first, |b| {
                let (pointer, value) = (b.deref_local(id), b.constant(bits, &values));
                b.store_deref(pointer, value, "none");
            });
            store.nodes().for_each(|new| editor.put_before(editor.body().items[1], new));
            lowered.push(id);
        }
    });
    for id in lowered {
        shader.variables[id].remove_initializer();
        journal.stamp(Subject::Var(id), Subject::Var(id));
    }
}

/// The size of a component, and the bits of each.
fn initial_value(layout: &Layout, variable: &Variable) -> Option<(u8, Vec<u64>)> {
    let Shape { bits, components } = variable.ty.vector()?.shape();
    let scalars =
        variable.initializer.as_ref()?.scalars(layout, Packing::Tight, &variable.ty).ok()?;
    let mut values: Vec<_> = scalars.iter().map(|scalar| scalar.value).collect::<Option<_>>()?;
    values.resize(components.into(), 0);
    Some((bits, values))
}
