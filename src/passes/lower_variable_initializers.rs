//! A local variable's initializer becomes a store at the start of its function. Other passes then need to
//! know only about stores:
//!
//! ```text
//! decl_var float gain = { 0.5 }     becomes    decl_var float gain
//!                                              @store_deref (&gain, 0.5)
//! ```

use super::{Options, Pass, PassOption, Promise};
use crate::ir::*;

pub static PASS: Pass = Pass {
    name: "lower_variable_initializers",
    summary: "Turns the initializers of local variables into stores.",
    looks_for: "local scalar, vector or short array with an initializer",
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
            let Some((shape, values)) =
                initial_value(&layout, &editor.shader.variables[id], longest)
            else {
                continue;
            };
            let stores = editor.build(first, |b| store(b, id, shape, &values));
            stores.nodes().for_each(|new| editor.put_before(editor.body().items[1], new));
            lowered.push(id);
        }
    });
    for id in lowered {
        shader.variables[id].remove_initializer();
        journal.stamp(Entity::Var(id), Entity::Var(id));
    }
}

fn store(b: &mut Builder, variable: VarId, shape: Shape, values: &[u64]) {
    let (whole, ty) = (b.deref_local(variable), b.shader.variables[variable].ty.clone());
    for (index, vector) in (0..).zip(values.chunks(shape.components.into())) {
        let mut pointer = whole;
        if let Some((element, _)) = ty.element().filter(|_| ty.is_array()) {
            let (step, modes) = (DerefStep::Array(Some(index)), Storage::FunctionTemp.into());
            pointer =
                b.deref(Deref { step, modes, ty: element, settings: Text::default() }, &[whole]);
        }
        let value = b.constant(shape.bits, vector);
        b.store_deref(pointer, value, "none");
    }
}

/// The shape of the vector, or of those in the array, and the bits of all their components.
fn initial_value(layout: &Layout, variable: &Variable, longest: u64) -> Option<(Shape, Vec<u64>)> {
    let (initializer, ty) = (variable.initializer.as_ref()?, &variable.ty);
    let (shape, length) = match ty.element().filter(|_| ty.is_array()) {
        Some((element, length)) => (element.vector()?.shape(), length.filter(|&it| it <= longest)?),
        None => (ty.vector()?.shape(), 1),
    };
    let scalars = initializer.scalars(layout, Packing::Tight, ty).ok()?;
    let mut values: Vec<_> = scalars.iter().map(|scalar| scalar.value).collect::<Option<_>>()?;
    values.resize(length as usize * usize::from(shape.components), 0);
    Some((shape, values))
}
