//! Has the original hand its outputs to the hardware in the form that the result has just been given.

use crate::interp::program::IoSlot;
use crate::ir::*;
use std::collections::BTreeMap;
use std::rc::Rc;

/// What a shader leaves in each component of each slot.
struct Outputs {
    values: BTreeMap<IoSlot, [Option<Src>; 4]>,
    stores: Vec<InstrId>,
}

impl Outputs {
    /// Drivers first move all stores into the last block, and only that form is read.
    fn of(shader: &Shader) -> Option<Self> {
        let (mut values, mut stores) = (BTreeMap::<_, [_; 4]>::new(), Vec::new());
        for &item in shader.bodies().flat_map(|body| &body.items) {
            if item.is_brace() && !stores.is_empty() {
                return None;
            }
            let Some(id) = item.node() else { continue };
            let store = &shader[id];
            if store.io_storage() != Some(Storage::ShaderOut) {
                continue;
            }
            let (IntrinsicOp::StoreOutput, &[value, offset]) =
                (store.intrinsic_op()?, &store.srcs[..])
            else {
                return None;
            };
            let shape = shader.shape_of(value);
            (shape.bits == 32 && shader[offset.value].constant() == Some(0)).then_some(())?;
            let slot = values.entry(IoSlot::of(store)?).or_default();
            let first = usize::try_from(store.indices().number(Index::Component)).ok()?;
            for at in (0..shape.components).filter(|at| store.write_mask() >> at & 1 == 1) {
                *slot.get_mut(first + usize::from(at))? = Some(value.channel(at));
            }
            stores.push(id);
        }
        Some(Self { values, stores })
    }
}

/// Removes the stores, and builds other code where the last one stood.
fn replace(shader: &mut Rc<Shader>, stores: &[InstrId], build: impl Fn(&mut Builder)) {
    let is_store = |shader: &Shader, id| shader[id].io_storage() == Some(Storage::ShaderOut);
    rewrite_where(Rc::make_mut(shader), &mut Journal::default(), is_store, |b| {
        if stores.last() == Some(&b.id()) {
            build(b);
        }
        b.remove();
        Ok(())
    });
}

fn filled(b: &mut Builder, components: &[Option<Src>; 4]) -> [Src; 4] {
    components.map(|value| value.unwrap_or_else(|| b.undef(Shape::scalar(32))))
}

/// V3D takes a vertex as a row of words: the position on the screen, and then the varyings where the
/// result declares them. `None` if one of them has no word.
pub fn pack_vertex(before: &mut Rc<Shader>, after: &Shader) -> Option<()> {
    let Outputs { mut values, stores } = Outputs::of(before)?;
    let position = values.remove(&IoSlot("VARYING_SLOT_POS".into(), 0))?;
    let mut words = Vec::new();
    for (slot, components) in &values {
        for (value, component) in components.iter().zip(0..) {
            let Some(value) = *value else { continue };
            let mut outputs = after.variables.values().filter(|variable| {
                variable.storage == Storage::ShaderOut
                    && IoSlot::of_variable(variable).as_ref() == Some(slot)
            });
            let word = outputs.find_map(|variable| {
                let location = variable.location.as_ref()?;
                let at = location.slot_and_components().1.iter().position(|it| it == component)?;
                Some(u64::from(location.driver_location) + at as u64)
            });
            words.push((value, word?));
        }
    }
    let count = |shader: &Shader, name| shader.code().filter(|(_, it)| it.name() == name).count();
    let gains = |name| count(after, name) > count(before, name);
    let op = if gains("load_viewport_z_scale") { "store_position_v3d" } else { "bin_position_v3d" };
    let flags = format!("flags={}", u8::from(gains("fround_even")));
    replace(before, &stores, |b| {
        let position = filled(b, &position);
        let position = b.vec(&position);
        b.perform(Kind::intrinsic_named(op, Indices::new(&*flags)), &[position]);
        for &(value, word) in &words {
            let (value, indices) = (b.value(value), Indices::new(format!("base={word}")));
            b.perform(Kind::intrinsic_named("store_word_v3d", indices), &[value]);
        }
    });
    Some(())
}

/// AMD exports the colours in order, each as four words or as four halves. The log does not have the
/// targets' formats, so the result tells which. `None` for any other format or output.
pub fn export_colours(before: &mut Rc<Shader>, after: &Shader) -> Option<()> {
    const PACK: AluOp = AluOp::PackHalf2x16RtzSplit;
    let Outputs { values, stores } = Outputs::of(before)?;
    let is_export = |instr: &&Instr| instr.intrinsic_op() == Some(IntrinsicOp::ExportAmd);
    let exports: Vec<_> = after.code().map(|(_, instr)| instr).filter(is_export).collect();
    let are_colours = values.keys().all(|slot| &*slot.0 == "FRAG_RESULT_DATA");
    (are_colours && exports.len() == values.len()).then_some(())?;
    let mut colours = Vec::new();
    for (colour, export) in values.values().zip(exports) {
        let [old, new] = [(&**before, colour[0]?), (after, *export.srcs.first()?)]
            .map(|(shader, red)| &shader[shader.origin(red).value]);
        let is_packed = old.name() != new.name();
        (!is_packed || new.alu_op() == Some(PACK)).then_some(())?;
        colours.push((colour, export, is_packed.then(|| new.kind.clone())));
    }
    replace(before, &stores, |b| {
        for (colour, export, pack) in &colours {
            let mut words = filled(b, colour);
            if let Some(pack) = pack {
                let halves = [&words[..2], &words[2..]]
                    .map(|pair| Some(b.define(pack.clone(), pair, Shape::scalar(32))));
                words = filled(b, &[halves[0], halves[1], None, None]);
            }
            let words = b.vec(&words);
            b.perform(export.kind.clone(), &[words]);
        }
    });
    Some(())
}
