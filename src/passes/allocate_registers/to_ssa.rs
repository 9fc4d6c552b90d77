//! Turns registers back into values and phis, so that the scan meets only values that are written once.

use crate::ir::IntrinsicOp::{DeclReg, LoadReg, StoreReg};
use crate::ir::*;
use crate::limits::Exceeded;
use rustc_hash::FxHashMap;

/// The shape of a register that is no array.
fn declared_shape(instr: &Instr) -> Option<Shape> {
    let number = |index| u8::try_from(instr.indices().number(index)).ok();
    let is_plain = instr.intrinsic_op() == Some(DeclReg) && number(Index::NumArrayElems) == Some(0);
    is_plain.then(|| Some(Shape::new(number(Index::BitSize)?, number(Index::NumComponents)?)))?
}

/// Whether it uses no register, or loads or stores a plain one as it is declared.
pub fn is_convertible(shader: &Shader, instr: &Instr) -> bool {
    let is_register = |value| shader[value].intrinsic_op() == Some(DeclReg);
    let (register, shape) = match (instr.intrinsic_op(), &instr.srcs[..]) {
        (Some(LoadReg), [register]) => (register.value, instr.shape()),
        (Some(StoreReg), [value, register]) if !is_register(value.value) => {
            (register.value, shader.shape_of(*value))
        }
        (op, _) => return !matches!(op, Some(LoadReg | StoreReg)) && !instr.reads_any(is_register),
    };
    let is_default = |index: &str| index.ends_with("=0") || index.starts_with("wrmask=");
    declared_shape(&shader[register]) == Some(shape) && instr.indices().iter().all(is_default)
}

fn writes_all(store: &Instr, shape: Shape) -> bool {
    (0..shape.components).all(|component| store.write_mask() >> component & 1 == 1)
}

pub fn run(shader: &mut Shader, journal: &mut Journal) -> Result<(), Exceeded> {
    if shader.code().all(|(_, instr)| instr.intrinsic_op() != Some(DeclReg)) {
        return Ok(());
    }
    let (mut numbers, mut registers) = (FxHashMap::default(), Vec::new());
    for (block, id) in shader.bodies().flat_map(Body::nodes_in_blocks) {
        let instr = &shader[id];
        if let Some(shape) = declared_shape(instr) {
            numbers.insert(id, registers.len());
            registers.push(SsaVariable::new(shape));
        } else if let Some(&number) = instr.srcs.last().and_then(|src| numbers.get(&src.value)) {
            let register = &mut registers[number];
            if instr.has_value() || !writes_all(instr, register.shape) {
                register.note_read(block);
            }
            if !instr.has_value() {
                register.note_write(block);
            }
        }
    }

    let mut ssa = Ssa::new(shader, shader.bodies(), &Vec::from_iter(&registers))?;
    journal.remark("this register's value gets a place anew, like all others");
    rewrite(shader, journal, |b| {
        let number = b.instr().srcs.last().and_then(|src| numbers.get(&src.value));
        let (block, id) = (b.block(), b.id());
        match (b.instr().intrinsic_op(), number) {
            (Some(DeclReg), _) => b.remove(),
            (Some(LoadReg), Some(&number)) => {
                let value = ssa.read(b.shader, number, block, id);
                b.replace_with(value.into());
            }
            (Some(StoreReg), Some(&number)) => {
                let (mut value, shape) = (b.instr().srcs[0], registers[number].shape);
                if !writes_all(b.instr(), shape) {
                    let sides = [ssa.read(b.shader, number, block, id).into(), value];
                    let mask = b.instr().write_mask();
                    let channel = |at: u8| sides[(mask >> at & 1) as usize].channel(at);
                    value = b.vec(&Vec::from_iter((0..shape.components).map(channel)));
                }
                ssa.write(number, block, value.value);
                b.remove();
            }
            _ => {}
        }
        Ok(())
    });
    let values = ssa.finish(shader);
    for &NewValue { id, origin, .. } in &values {
        journal.stamp(Entity::Instr(id), Entity::Instr(origin));
    }
    NewValue::place_all(shader, &values);
    Ok(())
}
